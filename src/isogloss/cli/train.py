"""`isogloss train` and `update`."""

import logging
from pathlib import Path
from typing import Annotated, Any

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.options import setting, switch

logger = logging.getLogger(__name__)

_RESUME = "Fail if the unfinished run in --out had other inputs or settings."


def train(
    context: typer.Context,
    out: options.Out,
    corpus: options.Corpora = None,
    dictionary: options.Dictionaries = None,
    parallel: options.Parallel = None,
    interlinear: options.Interlinear = None,
    pretrained: options.Pretrained = None,
    method: Annotated[
        str | None,
        setting(
            "auto (the default), subword, duong, skipgram, cbow, joint, joint-replace or "
            "joint-align.",
            "NAME",
        ),
    ] = None,
    exclude: options.Exclude = None,
    exclude_pairs_only: options.ExcludePairsOnly = False,
    resume: Annotated[bool, switch("--resume", _RESUME)] = False,
    bits: Annotated[int | None, setting("Save 16 or 8 bits a value, for a smaller space.")] = None,
    dim: Annotated[int | None, setting("Dimensions.")] = None,
    window: Annotated[int | None, setting("Most context words on each side.")] = None,
    negative: Annotated[int | None, setting("Negatives for each prediction.")] = None,
    epochs: Annotated[int | None, setting("Passes over the text.")] = None,
    sample: Annotated[float | None, setting("Subsampling threshold; 0 is off.", "X")] = None,
    min_count: Annotated[int | None, setting("Rarer words are left out.")] = None,
    max_words: Annotated[int | None, setting("Most words for each language.")] = None,
    rate: Annotated[float | None, setting("Learning rate at the start.", "X")] = None,
    noise_power: Annotated[float | None, setting("Power of counts for negatives.", "X")] = None,
    alpha: Annotated[float | None, setting("A word's share against its translation.", "X")] = None,
    penalty: Annotated[float | None, setting("Pull between U and V (delta).", "X")] = None,
    context_only: Annotated[
        bool | None, switch("--context-only", "Choose translations by context alone.")
    ] = None,
    min_n: Annotated[int | None, setting("Shortest n-gram.")] = None,
    max_n: Annotated[int | None, setting("Longest n-gram; 0 is no sub-words.")] = None,
    share_subwords: Annotated[
        bool | None, switch("--share-subwords", "One n-gram table for all languages.")
    ] = None,
    balance: Annotated[
        float | None, setting("Repeat corpora up to this share of the largest.", "X")
    ] = None,
    reuse: Annotated[int | None, setting("Predictions that a negative serves.")] = None,
    exact: Annotated[
        bool | None, switch("--exact", "Update word by word, with no shortcut (slow).")
    ] = None,
    aligner: Annotated[
        str | None, setting("A method of align, for skipgram, cbow and joint-align.", "NAME")
    ] = None,
    hub: Annotated[str | None, setting("The language that others are mapped to.", "LANG")] = None,
    device: Annotated[str | None, setting("The aligner's PyTorch device.", "NAME")] = None,
    gamma: Annotated[
        float | None, setting("joint-align: the share that makes a word one language's.", "X")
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
    spelling: options.Spelling = None,
) -> None:
    """Train a space from text, dictionaries and translated lines. Each method has its own defaults.

    A run that was stopped goes on from its last checkpoint when the command is repeated.

    \b
    Example:
      isogloss train --corpus de=de.txt --corpus en=en.txt \\
        --dictionary de:en=pairs.tsv --out space
    """
    isogloss.train(**library_arguments(context))
    logger.info("Saved the space in %s", out)


def update(
    folder: options.SpaceFolder,
    dictionary: options.Dictionaries = None,
    out: Annotated[Path | None, setting("Save here. [default: in place]", "DIR")] = None,
    interlinear: options.Interlinear = None,
    lemmas: Annotated[
        list[str] | None, setting("A table of forms, each with its headword.", "LANG=PATH")
    ] = None,
    encoding: options.Encodings = None,
) -> None:
    """Add accepted pairs or corrected glosses to a space. They count with no retraining.

    \b
    Example:
      isogloss update space --dictionary lug:en=accepted.xlsx
    """
    pairs = options.dictionary_paths(dictionary)
    forms = dict(options.assignments(lemmas, "--lemmas", "lug=PATH"))
    texts, names = (
        options.dictionary_paths(interlinear, "--interlinear"),
        options.encodings(encoding),
    )
    isogloss.update(folder, pairs, interlinear=texts, lemmas=forms, out=out, encoding=names)
    logger.info("Saved the space in %s", out or folder)


def library_arguments(context: typer.Context, *others: str) -> dict[str, Any]:
    """Turn the options of `train` into the arguments of `isogloss.train`."""
    return options.arguments(context, "corpus", "dictionary", *others) | {
        "corpora": options.corpus_paths(context.params["corpus"]),
        "dictionaries": options.dictionary_paths(context.params["dictionary"]),
    }
