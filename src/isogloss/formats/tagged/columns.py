"""The tokens and tags of a file: CoNLL-U, or columns with a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

from isogloss.core.errors import InputError
from isogloss.formats.sources import Source
from isogloss.formats.tables.read import Table, read_table
from isogloss.formats.tagged.schemes import OUTSIDE, are_spans
from isogloss.store.files import FilePath

LAYOUT = "Give CoNLL-U, or a token and its tag on each line and a blank line after each sentence."

_TOKEN_TITLES = {"token", "tokens", "word", "words", "form", "text"}
_TAG_TITLES = {"tag", "tags", "label", "labels", "pos", "upos", "ner", "ner_tags", "entity"}
_CONLLU_COLUMNS, _FORM, _UPOS, _XPOS, _MISC = 10, 1, 3, 4, 9
_ID = re.compile(r"\d+(?:[-.]\d+)?")  # With a second number, it is no word's.
_CONLLU = re.compile(r"\s*(?:#.*\n)*+1(?:-\d)?\t")
_SPAN_IN_MISC = re.compile(r"(?:^|\|)(?:NE|NER|name)=([^|]+)")
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')
_METADATA = re.compile(r"#[^\t=]*\w *=")

_Cells = tuple[str, ...]


class Words(NamedTuple):
    """For each token: its line, whether it opens a sentence, itself and its tag."""

    lines: Sequence[int]
    opens: Sequence[bool]
    tokens: Sequence[str]
    tags: Sequence[str]


def read_words(file: Source) -> Words:
    name, rows = file.name, [row for row in _rows(file) if row[1][0] != "-DOCSTART-"]
    widths = Counter(len(cells) for _, cells in rows if cells[0][:1] != "#")
    width = max(widths, key=widths.__getitem__, default=0)
    if width < 2:
        raise InputError(f"{name}, line {rows[0][0] if rows else 1}: there is no tag. {LAYOUT}")
    rows = [row for row in rows if len(row[1]) == width or row[1][0][:1] != "#"]
    for line, cells in rows:
        if len(cells) != width or not cells[0]:
            raise InputError(
                f"{name}, line {line}: {sum(map(bool, cells))} of the columns are filled here, "
                f"and {width} on most lines. Give each token the same columns."
            )
    titles = [cell.lower() for cell in rows[0][1]]
    token_at, tag_at = (
        [at for at, title in enumerate(titles) if title in known]
        for known in (_TOKEN_TITLES, _TAG_TITLES)
    )
    titled = bool(token_at and tag_at and len(rows) > 1)
    lines = [line for line, _ in rows[titled:]]
    columns = [[cells[at] for _, cells in rows[titled:]] for at in range(width)]
    numbered = width > 2 and all(map(_ID.fullmatch, set(columns[0])))
    if numbered and width == _CONLLU_COLUMNS:
        return _from_conllu(lines, columns, name)
    if width > 2 and not (numbered or titled):
        _refuse_numbers(lines, columns[0], name)
    if not titled:  # The tag is in the last column of spans, or else in the last.
        token_at, others = [int(numbered)], range(numbered + 1, width)
        tag_at = [at for at in others if are_spans(set(columns[at]))] or [width - 1]
    opens = [line > before + 1 for line, before in zip(lines, [-1, *lines], strict=False)]
    return _filled(Words(lines, opens, columns[token_at[0]], columns[tag_at[-1]]), "", name)


def _refuse_numbers(lines: list[int], cells: list[str], name: FilePath) -> None:
    """With one damaged cell, a column of numbers would be read as the tokens."""
    if sum(cell[0].isdigit() for cell in cells) > 0.9 * len(cells):
        at = next(at for at, cell in enumerate(cells) if not _ID.fullmatch(cell))
        raise InputError(f"{name}, line {lines[at]}: {cells[at]!r:.40} is no number. Correct it.")


def _rows(file: Source) -> Iterator[tuple[int, _Cells]]:
    """Quotes and commas are tokens here, so only a spreadsheet's file is read as a table."""
    is_conllu = not file.is_zip and _CONLLU.match(file.text)
    table = Table(file.name, file.text, "\t") if is_conllu else read_table(file)
    if table.delimiter not in ("\t", " "):
        yield from ((line, tuple(cells)) for line, cells in table.rows())
        return
    for number, line in enumerate(table.lines, 1):
        line = line.lstrip(" ").rstrip()
        if not line or (line[0] == "#" and _METADATA.match(line)):
            continue
        cells = line.split("\t") if "\t" in line else filter(None, line.split(" "))
        if "\t" in line and ('"' in line or " " in line):
            cells = [_unquoted(cell.strip()) for cell in cells]
        yield number, tuple(cells)


def _unquoted(cell: str) -> str:
    return found[1].replace('""', '"') if (found := _QUOTED.fullmatch(cell)) else cell


def _from_conllu(lines: list[int], columns: list[list[str]], name: FilePath) -> Words:
    """Read UPOS. Where that is blank throughout, read what `tag label` writes in its place."""
    tags = columns[_UPOS]
    if set(tags) == {"_"}:
        spans = [_SPAN_IN_MISC.search(cell) for cell in columns[_MISC]]
        tags = [each[1] if each else OUTSIDE for each in spans] if any(spans) else columns[_XPOS]
    opens, is_word = [cell == "1" for cell in columns[0]], [*map(str.isdigit, columns[0])]
    parts: list[list] = [lines, opens, columns[_FORM], tags]
    return _filled(Words(*([*compress(part, is_word)] for part in parts)), "_", name)


def _filled(words: Words, blank: str, name: FilePath) -> Words:
    for cells, nothing, part in ((words.tokens, "", "token"), (words.tags, blank, "tag")):
        for empty in {"", nothing}.intersection(cells):
            line = words.lines[cells.index(empty)]
            raise InputError(f"{name}, line {line}: the {part} is missing. Fill it in.")
    return words
