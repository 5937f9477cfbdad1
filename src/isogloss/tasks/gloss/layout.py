"""Glosses as aligned lines of text, as JSON objects and as a page."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from html import escape
from typing import Any

from rich.cells import cell_len

from isogloss.tasks.gloss.glosser import Gloss

_STYLE = """
body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem; font: 17px/1.4 system-ui, sans-serif }
p { display: flex; flex-wrap: wrap; gap: .8rem 1.1rem; padding: 1rem 0; border-top: 1px solid #ccc }
p > span { display: flex; flex-direction: column; align-items: flex-start; break-inside: avoid }
small, footer { color: #555; font-size: .85rem }
.guessed { color: #8a4b00; font-style: italic }
"""


def label(each: Gloss) -> str:
    """A guess is marked by a question mark, which alone stands for an unknown word."""
    usual = f" ({each.usual}?)" if each.usual else ""
    return (each.gloss or "") + "?" * (each.guessed or each.gloss is None) + usual


def as_text(glosses: list[Gloss], width: int) -> str:
    """Return lines of words, their headwords if any has one, and their glosses, in columns."""
    blocks: list[list[Gloss]] = [[]]
    used = 0
    for each in glosses:
        if blocks[-1] and used + _width(each) > width:
            blocks.append([])
            used = 0
        blocks[-1].append(each)
        used += _width(each) + 2
    return "\n\n".join("\n".join(_lines(block)) for block in blocks)


def _cells(each: Gloss) -> tuple[str, str, str]:
    return " ".join(each.text.split()), f"<{each.headword}" if each.headword else "", label(each)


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
            asdict(each)
            | {"confidence": each.confidence and round(each.confidence, 4), "guessed": each.guessed}
            for each in glosses
        ],
    }


def as_html(sentences: Iterable[list[Gloss]], source: str, target: str) -> Iterator[str]:
    """Yield the lines of a page that needs no other file."""
    yield '<!doctype html>\n<meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>Glosses, {escape(source)} to {escape(target)}</title>\n<style>{_STYLE}</style>"
    for glosses in sentences:
        columns = "\n".join(_column(each, escape(source), escape(target)) for each in glosses)
        yield f'<p dir="auto">{columns}</p>'
    yield "<footer>A question mark follows a guess. &lt; points to a headword.</footer>"


def _column(each: Gloss, source: str, target: str) -> str:
    word, headword, meaning = map(escape, _cells(each))
    others = f' title="or {escape(", ".join(each.alternatives))}"' if each.alternatives else ""
    kind = ' class="guessed"' if each.guessed else ""
    return (
        f'<span><b lang="{source}">{word}</b> <bdi lang="{target}"{kind}{others}>{meaning}</bdi>'
        + (f' <small lang="{source}">{headword}</small>' if headword else "")
        + "</span>"
    )
