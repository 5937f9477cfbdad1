"""Delimited text and Excel workbooks as rows of cells, each with its line number."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile, islice
from typing import NamedTuple

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_TABLE_SIZE
from isogloss.formats.archives import Archive
from isogloss.formats.files import BLOCK_SIZE, check_limit, refuse_structured, split_lines
from isogloss.formats.sources import Source
from isogloss.formats.tables.guards import may_have_guards, unguarded
from isogloss.formats.tables.sheets import Sheet, joined

_SAMPLE_LINES = 500
SHEET_ROWS = 1 << 20  # Excel's own limit.
_DECLARATION = re.compile(r'"?sep=([^\w\n"])"?(?=\n)')
FENCE = re.compile(r"```\w*")  # Around a table that was pasted from Markdown.
_QUOTED = r'"((?:[^"]++|"")*+)"'
# What people type between columns when the entries hold single spaces.
_GAP = re.compile(r"(?<! ) +(?:[-–—=:|>→]+ +)|  +|(?<=\w)(?:: +|=(?=\w))")


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def is_comment(self) -> bool:
        first = self.cells[0]
        return first.startswith(("# ", "##")) or (first == "#" and len(self.cells) != 2)


@dataclass(frozen=True)
class Table:
    """A table whose rows are split on demand. A workbook has no ``text`` or ``delimiter``."""

    name: str
    text: str = ""
    delimiter: str = ""
    sheet: tuple[Row, ...] = ()

    @cached_property
    def lines(self) -> list[str]:
        blocks = (self.text[at : at + BLOCK_SIZE] for at in range(0, len(self.text), BLOCK_SIZE))
        return [line for _, lines in split_lines(blocks, self.name) for line in lines]

    def rows(self) -> Iterator[Row]:
        """Yield the rows that hold anything. Cells are trimmed; trailing empty ones are dropped."""
        is_guarded = bool(self.sheet) or may_have_guards(self.text)
        for row in self.sheet or _split(self):
            if is_guarded:
                row = Row(row.line, list(map(unguarded, row.cells)))
            while row.cells and not row.cells[-1]:
                row.cells.pop()
            if row.cells and not (len(row.cells) == 1 and FENCE.fullmatch(row.cells[0])):
                yield row


def read_table(file: Source) -> Table:
    """Read an ``.xlsx`` workbook, or text with tabs, semicolons, commas, bars or spaces."""
    name = file.name
    if file.is_zip:
        return Table(name, sheet=_read_workbook(file))
    text = file.text
    refuse_structured(text, name, "Save it as a table, with a tab between the columns.")
    check_limit(text.count("\n"), MAX_ROWS, "lines", name)
    if declared := _DECLARATION.match(text):
        return Table(name, text[declared.end() :], declared[1])
    return Table(name, text, find_delimiter(text))


def find_delimiter(text: str) -> str:
    """The mark that most lines have. A space is the last resort, since phrases hold spaces."""
    sample = re.sub(rf"(?<![^\t\n,;| ]){_QUOTED}", "x", text[: BLOCK_SIZE // 8])
    sample = re.sub(r"(?<=[ ;|]\d),(?=\d)", "", sample)  # A decimal comma.
    filled = (line for line in sample.split("\n") if line.strip() and not line.startswith("# "))
    lines = list(islice(filled, _SAMPLE_LINES))
    tabbed = [line for line in lines if "\t" in line]
    inner = sum("\t" in line.strip() for line in tabbed)  # The others have an empty cell.
    if not lines or (inner and len(tabbed) * 2 >= len(lines)):
        return "\t"
    mark = max(";,|", key=lambda mark: _fit(lines, mark))
    spaced = sum(" " in line.strip() or "\t" in line for line in lines)
    marked = sum(mark in line for line in lines)
    unspaced = sum(mark in line and " " not in line.strip() for line in lines)
    if "|||" not in sample and marked and (_fit(lines, mark)[0] >= 0.8 or unspaced * 2 >= spaced):
        return mark
    return " "


def _fit(lines: list[str], mark: str) -> tuple[float, float, float]:
    """The share of lines with ``mark``, how evenly they have it, and how early."""
    marked = [line for line in lines if mark in line]
    if not marked:
        return 0, 0, 0
    # A title may stand above the table, but most of a file is not title.
    below = len(list(dropwhile(lambda line: mark not in line, lines)))
    body = below if len(lines) - below <= min(5, below) else len(lines)
    even = max(Counter(line.count(mark) for line in marked).values())
    return len(marked) / body, even, -sum(line.index(mark) for line in marked) / len(marked)


def _split(table: Table) -> Iterator[Row]:
    if table.delimiter == " ":
        yield from _split_at_spaces(table.lines)
        return
    start = 0
    while start < len(table.lines):
        cells, taken = _record(table.lines, start, table.delimiter)
        yield Row(start + 1, [cell.strip() for cell in cells])
        start += taken


def _record(lines: list[str], start: int, delimiter: str) -> tuple[list[str], int]:
    """The cells of the row that opens at ``start``, and the number of lines that it takes."""
    if '"' in lines[start]:
        csv.field_size_limit(MAX_TABLE_SIZE)  # A cell may hold a whole document.
        padding = re.compile(rf'(?<=[^"]") +(?={re.escape(delimiter)}|$)')
        ahead = (padding.sub("", lines[at]) + "\n" for at in range(start, len(lines)))
        reader = csv.reader(ahead, delimiter=delimiter, skipinitialspace=True, strict=True)
        # A quote that encloses no cell is a letter, as are two with whole rows between them.
        with suppress(csv.Error):
            cells = next(reader)
            if delimiter != "\t" or not any(0 < c.count("\n") <= c.count("\t") for c in cells):
                return cells, reader.line_num
        # The csv module has no way to keep a stray quote and still unquote the other cells.
        mark = re.escape(delimiter)
        found = re.findall(rf"(?:^|{mark})(?: *{_QUOTED} *(?={mark}|$)|([^{mark}]*))", lines[start])
        return [bare or quoted.replace('""', '"') for quoted, bare in found], 1
    return lines[start].split(delimiter), 1


def _split_at_spaces(lines: list[str]) -> Iterator[Row]:
    sample = [line.strip() for line in lines[:_SAMPLE_LINES] if line.strip()]
    gaps = sum(1 for line in sample if _GAP.search(line)) * 2 > len(sample)
    for number, line in enumerate(map(str.strip, lines), 1):
        if "\t" in line:
            cells = line.split("\t")
        elif gaps and _GAP.search(line):
            cells = _GAP.split(line)
        else:
            cells, _ = _record([line], 0, " ")
        yield Row(number, list(filter(None, map(str.strip, cells))))


def _read_workbook(file: Source) -> tuple[Row, ...]:
    path = file.name
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles, which are not read.
            sheets = _read_sheets(file)
    except InputError:
        raise
    except Exception as error:  # A damaged workbook makes openpyxl raise errors of any type.
        raise InputError(
            f"{path} is a zip archive but not a readable .xlsx workbook ({error}). "
            "Unpack it, or save the table as .xlsx or CSV."
        ) from None
    if not sheets:
        raise InputError(f"{path} is empty: no sheet of the workbook has any text.")
    return tuple(map(Row._make, joined(sheets, path)))


def _read_sheets(file: Source) -> dict[str, Sheet]:
    import openpyxl
    from openpyxl.utils.escape import unescape

    archive = Archive(file)
    for part in archive.sizes:
        archive.read(part)  # openpyxl itself has no limits.
    sheets: dict[str, Sheet] = {}
    count = 0
    for sheet in openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True):
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # Some programs record a wrong size.
        for number, row in enumerate(islice(sheet.iter_rows(values_only=True), SHEET_ROWS), 1):
            values = _trimmed(row)
            count += len(values) or 1
            check_limit(count, MAX_CELLS, "cells", file.name)
            cells = ["" if value is None else unescape(str(value)).strip() for value in values]
            if any(cells):
                sheets.setdefault(sheet.title, []).append((number, cells))
    return sheets


def _trimmed(values: Sequence[object]) -> list[object]:
    """A row that was coloured to the sheet's edge ends in thousands of empty cells."""
    far = values[MAX_COLUMNS:]
    kept = list(values[:MAX_COLUMNS] if far.count(None) == len(far) else values)
    while kept and kept[-1] is None:
        kept.pop()
    return kept
