"""A proofreading as one web page, or as a workbook with a row for each finding."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from html import escape
from importlib.resources import files
from pathlib import Path

import regex

from isogloss.core.errors import InputError
from isogloss.formats.tables.write import check_table, workbook
from isogloss.store.files import FilePath
from isogloss.store.outputs import Output, begins_with, writing
from isogloss.tasks.proofread.finding import (
    KINDS,
    Finding,
    KeyTerm,
    Kind,
    Proofreading,
    Spans,
    counted,
    named,
)

TITLES: dict[Kind, str] = {
    "missing": "Missing",
    "mismatch": "Mismatches",
    "omission": "Omissions",
    "addition": "Additions",
    "number": "Numbers",
    "spelling": "Spelling",
    "term": "Terms and names",
}
_NOUN = "a proofreading report"
_OPENING = '<!doctype html>\n<html lang="en" class="isogloss-proofreading">'
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_MOST_SHOWN = 1000  # Of each kind. A browser is slow with many more.
_COLUMNS = ["kind", "place", "score", "words", "message", None, None, "also at", "decision"]
_WIDTHS = 10, 13, 7, 22, 45, 55, 55, 22, 22
_QUOTED = regex.compile("“([^“”]*)”")


def check_report(path: FilePath, inputs: Iterable[object]) -> None:
    suffix = Path(path).suffix.lower()
    if suffix == ".xlsx":
        check_table(path, _COLUMNS, _NOUN, inputs)
    elif suffix in (".html", ".htm"):
        Output(_NOUN, partial(begins_with, pattern=_OPENING.encode())).check(path, inputs)
    else:
        raise InputError(f"{path}: a report is written as .html or .xlsx. Name such a file.")


def write_report(result: Proofreading, path: FilePath) -> None:
    if Path(path).suffix.lower() == ".xlsx":
        data = workbook(_rows(result), path, _WIDTHS)
    else:
        data = "\n".join(_page(result)).encode(errors="replace")
    with writing(path) as file:
        file.write(data)


def _rows(result: Proofreading) -> Iterator[Sequence[object]]:
    codes = iter(result.pair)
    yield [title or next(codes) for title in _COLUMNS]
    for kind in KINDS:
        for each in result.of_kind(kind):
            words = (" " if kind in ("omission", "addition") else ", ").join(each.words)
            also = "; ".join(map(str, each.other_places))
            yield kind, each.place, round(each.score, 3), words, each.message, *each.texts, also


def _page(result: Proofreading) -> Iterator[str]:
    first, second = map(escape, result.pair)
    style = files(__package__).joinpath("report.css").read_text("utf-8")
    yield f'{_OPENING}\n<meta charset="utf-8">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
    yield f"<title>Proofreading {first} against {second}</title>\n<style>{style}</style>"
    yield f"<header><h1>Proofreading {first} against {second}</h1>"
    yield (
        f"<p>{counted(result.lines, 'pair')}, {counted(sum(result.counts.values()), 'finding')}. "
        "These are suggestions, and the surest of each kind come first. A free translation or "
        "another source text differs on purpose.</p></header>\n<nav>"
    )
    kinds = [kind for kind in KINDS if result.counts[kind]]
    for kind in kinds:
        yield f'<a href="#{kind}">{TITLES[kind]} <b>{result.counts[kind]:,}</b></a>'
    yield '<a href="#renderings">Renderings</a></nav>' if result.terms else "</nav>"
    for kind in kinds:
        shown = result.of_kind(kind)[:_MOST_SHOWN]
        yield f'<section id="{kind}"><h2>{TITLES[kind]}</h2>'
        yield from (_finding(each, (first, second)) for each in shown)
        if more := result.counts[kind] - len(shown):
            yield f"<p>{more:,} more are not shown. The workbook has room for more.</p>"
        yield "</section>"
    if result.terms:
        yield '<section id="renderings"><h2>Renderings of key terms</h2><table>'
        yield "<tr><th>Term<th>Places<th>Usual renderings, with their forms<th>Other"
        yield from map(_term, result.terms)
        yield "</table></section>"


def _finding(finding: Finding, codes: tuple[str, str]) -> str:
    # Isolated, a right-to-left word leaves the sentence around it in order.
    message = _QUOTED.sub(r"“<bdi>\1</bdi>”", escape(finding.message))
    if finding.other_places:
        shown = [named(each) for each in finding.other_places[:20]]
        more = " …" * (len(shown) < len(finding.other_places))
        message += f" <small>Also at {escape('; '.join(shown))}{more}</small>"
    texts = "".join(
        f'<p lang="{code}" dir="auto">{_marked(text, spans)}</p>'
        for code, text, spans in zip(codes, finding.texts, finding.marks, strict=True)
    )
    return (
        f'<article><h3>{escape(named(finding.place))} <meter value="{finding.score:.2f}" '
        f'title="Score {finding.score:.2f}"></meter></h3>'
        f'<p class="why">{message}</p>{texts}</article>'
    )


def _marked(text: str, spans: Spans) -> str:
    pieces, done = [], 0
    for start, end in spans:
        pieces.append(f"{escape(text[done:start])}<mark>{escape(text[start:end])}</mark>")
        done = end
    return "".join(pieces) + escape(text[done:])


def _term(term: KeyTerm) -> str:
    def isolated(texts: Iterable[str]) -> str:
        return ", ".join(f"<bdi>{escape(text)}</bdi>" for text in texts)

    renderings = "<br>".join(
        f"<b>{isolated([each.text])}</b> {each.lines:,} <small>{isolated(each.forms[1:])}</small>"
        for each in term.renderings
    )
    cells = isolated([term.term]), f"{term.lines:,}", renderings or "none", f"{term.departures:,}"
    return "<tr>" + "".join(f"<td>{cell}" for cell in cells)
