"""Glosses as aligned lines of text, as JSON objects and as a page."""

from collections.abc import Iterable, Iterator
from typing import Any

from rich.cells import cell_len

from isogloss.formats.field.interlinear import page
from isogloss.tasks.gloss.record import Gloss
from isogloss.text.interlinear import Morph, Sentence, Word


def label(each: Gloss) -> str:
    """A guess is marked by a question mark, which alone stands for an unknown word."""
    usual = f" ({each.usual}?)" if each.usual else ""
    return (each.gloss or "") + "?" * (each.guessed or each.gloss is None) + usual


def as_text(glosses: list[Gloss], width: int) -> str:
    """Return lines of words, morphemes, headwords and glosses, in columns. None is empty."""
    blocks: list[list[Gloss]] = [[]]
    used = 0
    for each in glosses:
        if blocks[-1] and used + _width(each) > width:
            blocks.append([])
            used = 0
        blocks[-1].append(each)
        used += _width(each) + 2
    return "\n\n".join("\n".join(_lines(block)) for block in blocks)


def _cells(each: Gloss) -> tuple[str, ...]:
    """Only a line of morphemes' glosses needs the morphemes above it."""
    parse, headword = each.parse, f"<{each.headword}" if each.headword else ""
    forms = parse.forms if parse and len(parse.morphs) > 1 and not parse.meaning else ""
    return " ".join(each.text.split()), forms, headword, label(each)


def _width(each: Gloss) -> int:
    return max(map(cell_len, _cells(each)))


def _lines(block: list[Gloss]) -> Iterator[str]:
    for row in zip(*map(_cells, block), strict=True):
        if any(row):
            cells = zip(row, map(_width, block), strict=True)
            yield "  ".join(cell + " " * (size - cell_len(cell)) for cell, size in cells).rstrip()


def as_object(text: str, glosses: list[Gloss]) -> dict[str, Any]:
    return {
        "text": text,
        "glosses": [
            vars(each)
            | {"confidence": each.confidence and round(each.confidence, 4), "guessed": each.guessed}
            | {"morphemes": list(map(_morpheme, each.morphemes))}
            for each in glosses
        ],
    }


def _morpheme(morph: Morph) -> dict[str, str | None]:
    about = {"gloss": morph.gloss or None, "part_of_speech": morph.part_of_speech or None}
    return {"text": morph.text, "kind": morph.kind, **about}


def as_html(sentences: Iterable[list[Gloss]], source: str, target: str) -> Iterator[str]:
    """Yield the lines of a page that needs no other file."""
    words = (
        tuple(Word(e.text, e.parse, True, True, e.confidence, not e.guessed) for e in glosses)
        for glosses in sentences
    )
    return page.lines((Sentence("", each) for each in words), (source, target))
