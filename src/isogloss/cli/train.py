"""`isogloss train`."""

import logging
from typing import Annotated, Any

import typer

import isogloss
from isogloss.cli import options

logger = logging.getLogger(__name__)


def _setting(text: str, metavar: str = "N") -> Any:
    return typer.Option(metavar=metavar, help=text)


def train(
    context: typer.Context,
    corpus: options.Corpora,
    out: options.Out,
    dictionary: options.Dictionaries = None,
    method: Annotated[
        str | None,
        _setting(
            "auto (the default), subword, duong, skipgram, cbow, joint, joint-replace or "
            "joint-align.",
            "NAME",
        ),
    ] = None,
    exclude: options.Exclude = None,
    exclude_pairs_only: options.ExcludePairsOnly = False,
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the last epoch.")] = False,
    dim: Annotated[int | None, _setting("Dimensions.")] = None,
    window: Annotated[int | None, _setting("Most context words on each side.")] = None,
    negative: Annotated[int | None, _setting("Negatives for each prediction.")] = None,
    epochs: Annotated[int | None, _setting("Passes over the text.")] = None,
    sample: Annotated[float | None, _setting("Subsampling threshold; 0 is off.", "X")] = None,
    min_count: Annotated[int | None, _setting("Rarer words are left out.")] = None,
    max_words: Annotated[int | None, _setting("Most words for each language.")] = None,
    rate: Annotated[float | None, _setting("Learning rate at the start.", "X")] = None,
    noise_power: Annotated[float | None, _setting("Power of counts for negatives.", "X")] = None,
    alpha: Annotated[float | None, _setting("A word's share against its translation.", "X")] = None,
    penalty: Annotated[float | None, _setting("Pull between U and V (delta).", "X")] = None,
    context_only: Annotated[
        bool | None, typer.Option("--context-only", help="Choose translations by context alone.")
    ] = None,
    min_n: Annotated[int | None, _setting("Shortest n-gram.")] = None,
    max_n: Annotated[int | None, _setting("Longest n-gram; 0 is no sub-words.")] = None,
    share_subwords: Annotated[
        bool | None, typer.Option("--share-subwords", help="One n-gram table for all languages.")
    ] = None,
    balance: Annotated[
        float | None, _setting("Repeat corpora up to this share of the largest.", "X")
    ] = None,
    reuse: Annotated[int | None, _setting("Predictions that a negative serves.")] = None,
    exact: Annotated[
        bool | None, typer.Option("--exact", help="Update word by word, with no shortcut (slow).")
    ] = None,
    aligner: Annotated[
        str | None, _setting("A method of align, for skipgram, cbow and joint-align.", "NAME")
    ] = None,
    hub: Annotated[str | None, _setting("The language that others are mapped to.", "LANG")] = None,
    device: Annotated[str | None, _setting("The aligner's PyTorch device.", "NAME")] = None,
    gamma: Annotated[
        float | None, _setting("joint-align: the share that makes a word one language's.", "X")
    ] = None,
    reallocation: Annotated[
        bool | None, typer.Option(help="joint-align: unshare words. [default: on]")
    ] = None,
    refinement: Annotated[
        bool | None, typer.Option(help="joint-align: map unshared words. [default: on]")
    ] = None,
    threads: options.Threads = None,
    seed: options.Seed = None,
    encoding: options.Encodings = None,
    keep_case: options.KeepCase = False,
    pretokenized: options.Pretokenized = False,
    prefixed: options.Prefixed = False,
    segment: options.Segment = None,
) -> None:
    """Train a space from text and dictionaries. Each method has its own defaults.

    \b
    Example:
      isogloss train --corpus de=de.txt --corpus en=en.txt \\
        --dictionary de:en=pairs.tsv --out space
    """
    isogloss.train(**library_arguments(context.params))
    logger.info("Saved the space in %s", out)


def library_arguments(typed: dict[str, Any]) -> dict[str, Any]:
    """Turn the options of `train` into the arguments of `isogloss.train`."""
    given = {name: value for name, value in typed.items() if value is not None}
    parsed = {
        "corpora": options.corpus_paths(given.pop("corpus")),
        "dictionaries": options.dictionary_paths(given.pop("dictionary", None)),
        "exclude": options.dictionary_paths(given.get("exclude"), "--exclude"),
        "encoding": options.encodings(given.get("encoding")),
        "segment": dict(options.assignments(given.get("segment"), "--segment", "LANG=zh")),
    }
    return given | parsed
