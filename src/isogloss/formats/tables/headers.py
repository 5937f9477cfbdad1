"""Finding the header of a table. Each reader says which titles it knows."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

from isogloss.formats.tables.columns import column
from isogloss.formats.tables.read import Row

NOTE = "<note>"
"""The role of a column of scores, row numbers or parts of speech."""

ACCEPT_TITLES = frozenset({"accept", "accepted", "approve", "approved", "keep", "ok"})
"""The titles of a column in which a person has marked the rows to use."""

_HEADER_ROWS = 10
_NUMBER = r"[-+−]?(?:\d++[.,]?\d*+|[.,]\d++)(?:e[-+]?\d++)?\s?%?"
_PART_OF_SPEECH = (
    "n|v|a|m|f|nt|nm|nf|vt|vi|vb|noun|verb|adj|adjective|adv|adverb|prep|preposition|pron|pronoun|"
    "conj|conjunction|det|determiner|art|article|num|numeral|part|particle|interj|interjection|"
    "intj|adp|aux|propn|cconj|sconj|proper noun|phrase|masc|fem|neut|pl|sg|nn[sp]?|vb[dgnpz]|jj|rb"
)
_REMARKS = r"(?:\[[^][]+\] ?)+|/[^/]+/"  # A subject or a pronunciation.
_NOTE = re.compile(
    rf"{_NUMBER}|[(\[{{<]?(?:{_PART_OF_SPEECH})\.?[)\]}}>]?|{_REMARKS}", re.IGNORECASE
)


class Header(NamedTuple):
    """``roles`` say what each column holds, or are "" under an unknown title."""

    line: int
    cells: list[str]
    roles: list[str]


NO_HEADER = Header(0, [], [])


def find_header(
    rows: Sequence[Row],
    roles_of: Callable[[list[str]], list[str]],
    is_data: Callable[[list[str]], bool] = lambda cells: False,
    *,
    one_title: bool = False,
) -> Header:
    """The first row with two known titles, or with one known title above a column of notes.

    Of two such rows together, the second counts, unless it has fewer titles. Data ends the search,
    unless a title stands above it and a blank line below. With ``one_title``, any known title in
    the first row will do.
    """
    found = NO_HEADER
    data_rows = 0
    for index, row in enumerate(rows[:_HEADER_ROWS]):
        if not data_rows or (data_rows < index and row.line > rows[index - 1].line + 1):
            roles = roles_of(row.cells)
            is_fuller = sum(map(bool, roles)) >= sum(map(bool, found.roles))
            if is_fuller and _is_header(row.cells, roles, rows[index + 1 : index + 20]):
                found = Header(*row, roles)
                continue
            if found.line:
                break
        data_rows += is_data(row.cells)
    if one_title and rows and not found.line:
        top = Header(*rows[0], roles_of(rows[0].cells))
        # "review" and "article" can be labels too, but a label comes again.
        if any(
            role and top.cells[i] not in column(rows[1:], i) for i, role in enumerate(top.roles)
        ):
            return top
    return found


def titles(cells: list[str]) -> list[str]:
    return [unicodedata.normalize("NFC", cell).lower().strip("#*:? ") for cell in cells]


def is_note(cell: str) -> bool:
    """Whether a cell reads as a score, a part of speech or a remark."""
    return bool(_NOTE.fullmatch(cell))


def is_part_of_speech(cell: str) -> bool:
    return bool(re.fullmatch(_PART_OF_SPEECH, cell.strip("()[]{}<>."), re.IGNORECASE))


def are_notes(cells: list[str]) -> bool:
    return bool(cells) and sum(map(is_note, cells[:200])) >= 0.6 * len(cells[:200])


def are_words(cells: list[str]) -> bool:
    return bool(cells) and not are_notes(cells)


def _is_header(cells: list[str], roles: list[str], below: Sequence[Row]) -> bool:
    if below and cells != below[0].cells and _shape(cells) == _shape(below[0].cells):
        return False  # Numbered words, as in "de7, en7" above "de8, en8".
    for index, role in enumerate(roles):
        if role == NOTE and are_notes(column(below, index)) and not is_note(cells[index]):
            return True
    # Two different roles are needed: "Deutsch, German" and "Wort, word" are pairs of words.
    if len(set(roles) - {"", NOTE}) < 2:
        return False
    # A sentence may hold two titles among its words, but far to the right of any column.
    width = max(index for index, role in enumerate(roles, 1) if role)
    return roles[:width].count("") * 2 <= width or any(len(row.cells) >= width for row in below)


def _shape(cells: list[str]) -> list[str]:
    return [re.sub(r"\d+", "0", cell) for cell in cells]
