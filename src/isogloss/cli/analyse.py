"""`isogloss analyse`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import isogloss
from isogloss.cli import options
from isogloss.cli.options import setting
from isogloss.cli.query import batches
from isogloss.cli.terminal import print_json, rounded
from isogloss.core.errors import InputError

if TYPE_CHECKING:
    from isogloss.morphology.model import Analysis


def analyse(
    context: typer.Context,
    language: Annotated[str, setting("The words' language.", "LANG")],
    words: Annotated[list[str] | None, options.typed("[DIR] [WORD]...")] = None,
    corpus: options.Corpora = None,
    headwords: Annotated[
        str | None, setting("With --corpus: one a line, or any dictionary.", "LANG=PATH")
    ] = None,
    segment: options.Segment = None,
    spelling: options.Spelling = None,
    encoding: options.Encodings = None,
    as_json: options.AsJson = False,
) -> None:
    """Give words' lemmas and morphemes, from a space, or learned on the spot from --corpus.

    \b
    Examples:
      isogloss analyse space --language lug tebagenda
      isogloss analyse --language lug --corpus lug=text.txt --headwords lug=words.txt tebagenda
    """
    from isogloss.tasks.analyse import analyser

    corpora = options.corpus_paths(corpus)
    lists = dict(options.assignments([headwords] if headwords else [], "--headwords", "lug=PATH"))
    if others := sorted({*corpora, *lists} - {language}):
        raise InputError(f"the words are in {language}, but a file is given for {others[0]}.")
    space = None
    if words and (not corpora or Path(words[0], "space.json").exists()):
        space, words = isogloss.load(words[0]), words[1:]
    reading: Any = options.arguments(
        context, "language", "words", "corpus", "headwords", "encoding"
    )
    given = corpora.get(language), lists.get(language), options.encodings(encoding)
    analysed = analyser(language, space, *given, reading)
    for batch in batches(words, encoding):
        for each in analysed(batch):
            if as_json:
                print_json(rounded(asdict(each)))
            else:
                typer.echo(_as_text(each))


def _as_text(analysis: "Analysis") -> str:
    pieces = "-".join(each.text for each in analysis.morphemes)
    glosses = ", ".join(f"{each.text} {each.gloss}" for each in analysis.morphemes if each.gloss)
    kind = "headword" if analysis.listed else "family"
    line = f"{analysis.word}: {pieces}, {kind} {analysis.lemma} ({analysis.confidence:.0%})"
    return f"{line} [{glosses}]" if glosses else line
