"""Delimited text and Excel workbooks as rows of cells, each with its line number."""

import io
import logging
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, islice
from typing import NamedTuple

from isogloss.errors import InputError
from isogloss.formats.files import (
    BLOCK_SIZE,
    FilePath,
    decode,
    join_bytes,
    read_bytes,
    refuse_structured,
)
from isogloss.limits import MAX_LINE_LENGTH, MAX_ROWS, MAX_TABLE_SIZE

logger = logging.getLogger(__name__)

_SAMPLE_LINES = 500
_SHEET_ROWS = 1 << 20  # Excel's own limit.
_DECLARATION = re.compile(r'"?sep=([^\w\n"])"?(?=\n)')
_FENCE = re.compile(r"```\w*")  # Around a table that was pasted from Markdown.
_QUOTED = r'"((?:[^"]++|"")*+)"'
# What people type between columns when the entries hold single spaces.
_GAP = re.compile(r"(?<! ) +(?:[-–—=:|>→]+ +)|  +|(?<=\w)(?:: +|=(?=\w))")


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """A table whose rows are split on demand. A workbook has no ``text`` or ``delimiter``."""

    name: str
    text: str = ""
    delimiter: str = ""
    sheet: tuple[Row, ...] = ()

    def rows(self) -> Iterator[Row]:
        """Yield the rows that hold anything. Cells are trimmed; trailing empty ones are dropped."""
        for row in self.sheet or _split(self.text, self.delimiter):
            while row.cells and not row.cells[-1]:
                row.cells.pop()
            if row.cells and not (len(row.cells) == 1 and _FENCE.fullmatch(row.cells[0])):
                yield row


def read_table(path: FilePath, *, encoding: str = "utf-8") -> Table:
    """Read an ``.xlsx`` workbook, or text with tabs, semicolons, commas, bars or spaces."""
    data = join_bytes(read_bytes(path), path)
    if data.startswith(b"PK\x03\x04"):
        return Table(str(path), sheet=_read_workbook(data, path))
    text = "".join(decode([data], path, encoding))
    refuse_structured(text, path, "Save it as a table, with a tab between the columns.")
    _check_size(text, path)
    if declared := _DECLARATION.match(text):
        return Table(str(path), text[declared.end() :], declared[1])
    return Table(str(path), text, _find_delimiter(text))


def _check_size(text: str, path: FilePath) -> None:
    if text.count("\n") > MAX_ROWS:
        raise InputError(f"{path} is over the limit of {MAX_ROWS:,} lines. Keep fewer rows.")
    start = 0
    while len(text) - start > MAX_LINE_LENGTH:
        end = text.rfind("\n", start, start + MAX_LINE_LENGTH + 1)
        if end < 0:
            line = text.count("\n", 0, start) + 1
            raise InputError(
                f"{path}, line {line}: the line is over the limit of {MAX_LINE_LENGTH:,} "
                "characters. Check that it is the right file, with one row a line."
            )
        start = end + 1


def _find_delimiter(text: str) -> str:
    """The mark that most lines have. A space is the last resort, since phrases hold spaces."""
    sample = re.sub(rf"(?<![^\t\n,;| ]){_QUOTED}", "x", text[: BLOCK_SIZE // 8])
    sample = re.sub(r"(?<=[ ;|]\d),(?=\d)", "", sample)  # A decimal comma.
    filled = (line for line in sample.split("\n") if line.strip() and not line.startswith("# "))
    lines = list(islice(filled, _SAMPLE_LINES))
    if sum("\t" in line.strip() for line in lines) * 2 >= len(lines):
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


def _split(text: str, delimiter: str) -> Iterator[Row]:
    if delimiter == " ":
        yield from _split_at_spaces(text.split("\n"))
        return
    # The csv module would let one stray quote swallow the lines below, and caps a cell's length
    # for the whole process. Here a quote that does not enclose a cell is an ordinary character.
    mark = re.escape(delimiter)
    quoted, plain = re.compile(rf" *{_QUOTED} *(?=[{mark}\n]|\Z)"), re.compile(rf"[^{mark}\n]*")
    start, number = 0, 1
    while start < len(text):
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        line = text[start:end]
        if '"' in line:
            cells, end = _split_quoted(text, start, delimiter, quoted, plain)
        else:
            cells = line.split(delimiter)
        yield Row(number, [cell.strip() for cell in cells])
        number += text.count("\n", start, end) + 1
        start = end + 1


def _split_quoted(
    text: str, start: int, delimiter: str, quoted: re.Pattern[str], plain: re.Pattern[str]
) -> tuple[list[str], int]:
    cells = []
    while True:
        found = quoted.match(text, start)
        if found and not (delimiter == "\t" and 0 < found[1].count("\n") <= found[1].count("\t")):
            cells.append(found[1].replace('""', '"'))
        else:  # Unquoted, or two stray quotes with whole rows between them.
            found = plain.match(text, start)
            assert found
            cells.append(found[0])
        if not text.startswith(delimiter, found.end()):
            return cells, found.end()
        start = found.end() + 1


def _split_at_spaces(lines: list[str]) -> Iterator[Row]:
    sample = [line.strip() for line in lines[:_SAMPLE_LINES] if line.strip()]
    gaps = sum(1 for line in sample if _GAP.search(line)) * 2 > len(sample)
    cell = re.compile(rf"{_QUOTED}(?![^ ])|([^ ]+)")
    for number, line in enumerate(map(str.strip, lines), 1):
        if "\t" in line:
            cells = line.split("\t")
        elif gaps and _GAP.search(line):
            cells = _GAP.split(line)
        elif '"' in line:
            cells = [bare or quoted.replace('""', '"') for quoted, bare in cell.findall(line)]
        else:
            cells = line.split(" ")
        yield Row(number, list(filter(None, map(str.strip, cells))))


def _read_workbook(data: bytes, path: FilePath) -> tuple[Row, ...]:
    try:
        with warnings.catch_warnings(action="ignore"):  # About styles, which are not read.
            sheets = _read_sheets(data, path)
    except InputError:
        raise
    except Exception as error:  # A damaged workbook makes openpyxl raise errors of any type.
        raise InputError(
            f"{path} is a zip archive but not a readable .xlsx workbook ({error}). "
            "Unpack it, or save the table as .xlsx or CSV."
        ) from None
    if not sheets:
        raise InputError(f"{path} is empty: no sheet of the workbook has any text.")
    title = max(sheets, key=lambda title: len(sheets[title]))
    if len(sheets) > 1:
        logger.warning("%s: read only the longest of %d sheets, %r", path, len(sheets), title)
    return tuple(sheets[title])


def _read_sheets(data: bytes, path: FilePath) -> dict[str, list[Row]]:
    import zipfile

    import openpyxl

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_TABLE_SIZE:
            raise InputError(f"{path} unpacks to over {MAX_TABLE_SIZE:,} bytes. Save it as CSV.")
    sheets: dict[str, list[Row]] = {}
    for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True):
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # Some programs record a wrong size.
        for number, values in enumerate(islice(sheet.iter_rows(values_only=True), _SHEET_ROWS), 1):
            cells = ["" if value is None else str(value).strip() for value in values]
            if any(cells):
                sheets.setdefault(sheet.title, []).append(Row(number, cells))
    return sheets
