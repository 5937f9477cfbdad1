"""The sheets of a workbook as one table."""

import logging
import re
from statistics import mode

from isogloss.core.errors import InputError

logger = logging.getLogger(__name__)

Sheet = list[tuple[int, list[str]]]
"""The rows that hold anything, with their numbers."""

_REMARKS = re.compile(
    r"\W*(?:read ?me|about|notes?|info\w*|meta\w*|licen[cs]e|credits?|legend|key|instructions?"
    r"|abbreviations?|sources?)\b(?: (?:this|on) .*)?\W*",
    re.IGNORECASE,
)
_FEW_ROWS = 10


def joined(sheets: dict[str, Sheet], file: str) -> Sheet:
    """Join the sheets that have the same titles, and leave out those that are remarks.

    Any other may go on from the first, or hold another language, so it is refused.
    """
    tables = [name for name in sheets if not _REMARKS.fullmatch(name)] or list(sheets)
    main = max(tables, key=lambda name: (_width(sheets[name]) > 1, len(sheets[name])))
    alike = [name for name in sheets if _below_titles(sheets[name], sheets[main]) is not None]
    others = [name for name in sheets if name not in alike]
    for name in others:
        if name in tables and _may_be_data(sheets[name], sheets[main]):
            raise InputError(
                f"{file}: the sheets {main!r} and {name!r} have different first rows, so it is "
                "unclear whether they are one table. Give them the same titles, in a first row, "
                "or hide the one that is not to be read."
            )
    if others:
        names = ", ".join(map(repr, others))
        logger.warning("%s: read %r, and took %s for remarks", file, main, names)
    first = sheets[alike[0]]
    rows = list(first)
    for name in alike[1:]:  # Their lines are counted on, after a gap.
        last = rows[-1][0]
        rows += [(last + line, cells) for line, cells in _below_titles(sheets[name], first) or []]
    return rows


def _below_titles(sheet: Sheet, model: Sheet) -> Sheet | None:
    """The rows in the model's order of columns, or None if its titles are not the model's."""
    for at, model_at in ((_top(sheet), _top(model)), (0, 0)):
        own, wanted = ([c.casefold() for c in row[1]] for row in (sheet[at], model[model_at]))
        if own == wanted:
            return sheet[at + 1 :]
        if sorted(own) == sorted(set(wanted)) and len(own) == len(wanted):
            order, blank = [*map(own.index, wanted)], [""] * len(own)
            return [
                (line, [(cells + blank)[column] for column in order] + cells[len(own) :])
                for line, cells in sheet[at + 1 :]
            ]
    return None


def _top(sheet: Sheet) -> int:
    """A heading may stand above the titles."""
    return next((at for at, (_, cells) in enumerate(sheet[:_FEW_ROWS]) if _filled(cells) > 1), 0)


def _may_be_data(sheet: Sheet, main: Sheet) -> bool:
    is_long = len(sheet) > _FEW_ROWS
    if _width(sheet) == 1:
        return is_long and _width(main) == 1
    return is_long or _width(sheet) == _width(main)


def _width(sheet: Sheet) -> int:
    return mode(_filled(cells) for _, cells in reversed(sheet))


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))
