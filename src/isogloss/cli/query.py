"""`isogloss translate`, `neighbours` and `induce`."""

import logging
import sys
from collections.abc import Iterator
from itertools import chain, dropwhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.options import setting, switch
from isogloss.cli.terminal import print_json, print_rows, rounded

if TYPE_CHECKING:
    from isogloss.words.suggestions import Suggestion

logger = logging.getLogger(__name__)

Words = Annotated[list[str] | None, options.typed("[WORD]...")]
Count = Annotated[int, typer.Option("-k", metavar="N", help="Suggestions for each word.")]
MinCount = Annotated[int, setting("Leave out rarer words; 1 adds even those seen once.")]


def translate(
    folder: options.SpaceFolder,
    source: options.Source,
    target: options.Target,
    words: Words = None,
    k: Count = 5,
    vectors_only: Annotated[
        bool, switch("--vectors-only", "Do not put the dictionary's entries first.")
    ] = False,
    retrieval: options.Retrieval = "csls",
    device: options.Device = "cpu",
    encoding: options.Encodings = None,
    as_json: options.AsJson = False,
) -> None:
    """Translate words, also forms that the corpus never showed.

    \b
    Example:
      isogloss translate space --from de --to en Häuser gingen
    """
    space = isogloss.load(folder)
    space.translate_all([], source, target, k, retrieval=retrieval, device=device)  # Fails early.
    for batch in batches(words, encoding):
        results = space.translate_all(
            batch, source, target, k, retrieval=retrieval, vectors_only=vectors_only, device=device
        )
        for word, found in zip(batch, results, strict=True):
            if not found and " " in space[source].spell(word):
                logger.warning(
                    "%r has no entry. For a phrase or sentence, use isogloss gloss.", word[:40]
                )
            _show(word, space.knows(word, source), "translations", found, as_json)


def neighbours(
    folder: options.SpaceFolder,
    language: Annotated[str, setting("The words' language.", "LANG")],
    words: Words = None,
    k: Count = 10,
    min_count: MinCount = 0,
    encoding: options.Encodings = None,
    as_json: options.AsJson = False,
) -> None:
    """List the nearest words of the same language, by cosine.

    \b
    Example:
      isogloss neighbours space --language en house
    """
    space = isogloss.load(folder)
    space[language]  # Fails before any input is awaited.
    for batch in batches(words, encoding):
        for word in batch:
            found = space.neighbours(word, language, k, min_count=min_count)
            _show(word, space.knows(word, language), "neighbours", found, as_json)


def induce(
    context: typer.Context,
    folder: options.SpaceFolder,
    source: options.Source,
    target: options.Target,
    out: Annotated[
        Path | None, setting(".xlsx, .csv, .tsv, .lift or .sfm. [default: print]", "FILE")
    ] = None,
    k: Annotated[int, typer.Option("-k", metavar="N", help="Translations for each entry.")] = 5,
    min_count: MinCount = 0,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Only the surest entries.")
    ] = None,
    kind: Annotated[str | None, setting("Only one of lexeme, term, form and name.", "KIND")] = None,
    tagger: Annotated[
        Path | None, setting("Take parts of speech from this tagger.", "FILE")
    ] = None,
    device: options.Device = "cpu",
) -> None:
    """Propose the lexemes, terms and names that the dictionary lacks, the surest first.

    \b
    Example:
      isogloss induce space --from de --to en --out new-entries.csv
    """
    from isogloss.tasks.induce.entry import as_table, written

    entries = isogloss.induce(isogloss.load(folder), **options.arguments(context))
    if out:
        count = len(written(entries, out))
        logger.info("Wrote %s entries to %s", f"{count:,}", out)
    else:
        print_rows(as_table(entries, source, target))


def batches(
    words: list[str] | None, encoding: list[str] | None, keep_empty: bool = False
) -> Iterator[list[str]]:
    """Yield words as they arrive: a typed line at once, and a file in large blocks."""
    if words:
        yield words
        return
    from isogloss.formats.files import split_lines
    from isogloss.formats.sources import Source

    stream: Any = sys.stdin.buffer
    blocks = dropwhile(bytes.isspace, iter(stream.read1, b""))
    if not (first := next(blocks, None)):  # No words is no error.
        return
    typed = Source("standard input", "-", options.encodings(encoding), held=chain([first], blocks))
    for _, lines in split_lines(typed.text_blocks(), typed.name):
        yield [line.strip() for line in lines if keep_empty or line.strip()]


def _show(word: str, known: bool, key: str, found: list["Suggestion"], as_json: bool) -> None:
    if as_json:
        print_json({"word": word, "known": known, key: [rounded(vars(each)) for each in found]})
        return
    listed = ", ".join(_as_text(each, each is found[0]) for each in found) or f"(no {key})"
    typer.echo(f"{word}{'' if known else ' (unseen)'}: {listed}")


def _as_text(suggestion: "Suggestion", explain: bool) -> str:
    if suggestion.in_dictionary:
        return f"{suggestion.word} [dictionary]"
    why = f" [{'; '.join(suggestion.evidence)}]" if explain and suggestion.evidence else ""
    if suggestion.confidence is not None:
        return f"{suggestion.word} {suggestion.confidence:.0%}{why}"
    return suggestion.word + ("" if suggestion.score is None else f" {suggestion.score:.2f}") + why
