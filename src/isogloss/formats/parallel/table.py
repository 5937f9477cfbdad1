"""Parallel text in one table: which two columns hold the sentences."""

import re
from collections.abc import Iterator
from itertools import islice

from isogloss.core.errors import InputError
from isogloss.formats.dictionaries import titles
from isogloss.formats.sources import Source
from isogloss.formats.tables import headers
from isogloss.formats.tables.columns import choose_two, column
from isogloss.formats.tables.read import Row, Table, read_table

_LAYOUT = "Put a sentence and its translation on each line, with a tab between them."
_SAMPLE_ROWS = 500
_BARS = "|||"  # As fast_align writes them.


def read_pairs(file: Source, languages: tuple[str, str]) -> Iterator[tuple[str, str]]:
    table = read_table(file)
    opening = list(islice(_rows(table), _SAMPLE_ROWS))
    if not opening:
        return
    top, roles = _header(opening, languages)
    sample = [row for row in opening if row.line > top]
    left, right = _columns(sample, roles, languages, table.name)
    width = max(len(roles), right + 1, left + 1, _usual_width(sample))
    for line, cells in _rows(table):
        if line <= top:
            continue
        if len(cells) > width and table.delimiter in (",", ";"):
            raise InputError(
                f"{table.name}, line {line}: there are {len(cells)} cells, so it is unclear where "
                f"the translation starts. Put quotes around a sentence that holds "
                f"{table.delimiter!r}, or a tab between the columns."
            )
        cells = cells + [""] * (width - len(cells))
        yield cells[left], cells[right]


def _rows(table: Table) -> Iterator[Row]:
    sample = [line for line in table.text[:100_000].split("\n") if line.strip()]
    if sample and sum(_BARS in line for line in sample) * 2 >= len(sample):
        filled = ((number, line) for number, line in enumerate(table.lines, 1) if line.strip())
        return (Row(number, [c.strip() for c in line.split(_BARS)]) for number, line in filled)
    if table.delimiter == " ":
        raise InputError(
            f"{table.name}, line 1: this is not a table of sentences and translations. {_LAYOUT} "
            "Or give one file for each language."
        )
    return table.rows()


def _header(rows: list[Row], languages: tuple[str, str]) -> tuple[int, list[str]]:
    """The last line that is not data, and the roles of the columns.

    Sentences look unlike titles, so one known title is enough: "Luganda, English" is a header.
    """
    top = 0
    for row, below in zip(rows[:10], [*rows[1:], rows[-1]], strict=False):
        line, cells = row
        if sum(map(bool, cells)) < 2 or cells[0].endswith(":"):
            # A title has a blank line below it. Any other lone cell may lack its translation.
            top = line if row.is_comment or below.line > line + 1 else top
            continue
        roles = titles.column_roles(cells, languages)
        is_short = all(len(cell.split()) <= 3 for cell in cells)
        if is_short and set(roles) - {"", headers.NOTE}:
            return line, roles
        break
    return top, []


def _usual_width(rows: list[Row]) -> int:
    return sorted(len(row.cells) for row in rows)[len(rows) // 2] if rows else 0


def _columns(
    sample: list[Row], roles: list[str], languages: tuple[str, str], name: str
) -> tuple[int, int]:
    found = list(range(max(2, len(roles), _usual_width(sample))))
    if len(found) > 2:
        found = [
            index
            for index in found
            if roles[index : index + 1] != [headers.NOTE] and _are_sentences(column(sample, index))
        ]
    if not (columns := choose_two(roles, titles.wanted_roles(languages), found)):
        raise InputError(
            f"{name}: it is unclear which two columns hold the sentences. Give them the titles "
            f"{languages[0]} and {languages[1]}, in a first row. {_LAYOUT}"
        )
    return columns


def _are_sentences(cells: list[str]) -> bool:
    """Whether cells are more than numbers, references such as "MAT 1:1", or a few labels."""
    numbered = sum(1 for cell in cells if re.search(r"\d", cell))
    return numbered < 0.9 * len(cells) and len(set(cells)) * 4 > len(cells)
