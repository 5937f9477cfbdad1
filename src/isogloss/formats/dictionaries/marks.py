"""The column in which a person has marked which rows of a dictionary to use."""

import logging

from isogloss.core.errors import InputError
from isogloss.formats.tables.columns import column
from isogloss.formats.tables.headers import ACCEPT_TITLES, Header, titles
from isogloss.formats.tables.read import Row

logger = logging.getLogger(__name__)

# Spreadsheets write a ticked box as TRUE, in the user's language.
_YES = "yes y 1 true ok accept accepted + ✓ ✔ ✅ oui vrai ja wahr sí si sim verdadero ya да"
_NO = "no n 0 false reject rejected - ✗ ✘ ❌ non faux nein falsch não falso tidak нет"
_MARKS = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)


def find_column(rows: list[Row], header: Header) -> int | None:
    """A column beside the two of words. With no header, its cells must bear its title out."""
    top = header.cells if header.line else rows[0].cells if rows else []
    index = next((i for i, title in enumerate(titles(top)) if title in ACCEPT_TITLES), None)
    if index is None or len(top) < 3:
        return None
    marks = [_mark(cell) for cell in column(rows[1:], index)]
    is_marked = sum(mark in _MARKS or mark == "x" for mark in marks) * 2 > len(marks)
    return index if header.line or is_marked else None


def accepted(rows: list[Row], index: int, name: str) -> list[Row]:
    marks = [_mark(cells[index]) if index < len(cells) else "" for _, cells in rows]
    # An x ticks a box, unless other rows say yes in some other way.
    meanings = _MARKS | {"": False, "x": not any(map(_MARKS.get, marks))}
    kept = [row for row, mark in zip(rows, marks, strict=True) if meanings.get(mark)]
    if not kept:
        raise InputError(
            f"{name}: no row is accepted in column {index + 1}. Write yes in the rows to use, or "
            "remove the column to use them all."
        )
    if unclear := [row for row, mark in zip(rows, marks, strict=True) if mark not in meanings]:
        logger.warning(
            "%s: skipped %d rows whose mark is neither yes nor no (the first is %r, line %d)",
            *(name, len(unclear), unclear[0].cells[index], unclear[0].line),
        )
    logger.info("%s: %d of its %d rows are accepted", name, len(kept), len(rows))
    return kept


def _mark(cell: str) -> str:
    return titles([cell])[0].strip(".!'\ufe0f") or cell
