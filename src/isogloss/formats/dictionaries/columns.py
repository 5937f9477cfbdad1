"""Which columns of a dictionary hold its words, and whether it is a dictionary at all."""

import logging
import re
from itertools import groupby

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_COLUMNS
from isogloss.formats.dictionaries import entries, titles
from isogloss.formats.dictionaries.entries import LAYOUT
from isogloss.formats.languages import are_related, language_name
from isogloss.formats.tables import headers
from isogloss.formats.tables.columns import column, titled
from isogloss.formats.tables.read import Row, Table

logger = logging.getLogger(__name__)

_JUDGED_ROWS = 200
_MOST_FIELDS = 30
_NUMBERS = re.compile(r"[-+−\d.,][-+\d.,%e ]*$")
_TAGS = re.compile(r"(?:O|[BIES]-[A-Z]+|NOUN|VERB|ADJ|ADP|DET|PRON|PROPN|PUNCT)$")
_MARKUP = re.compile(r"<[/!?]?\w|[\[{]['\"]|.*(?:\\[A-Za-z]|\w\{\w+[,}]\S|</\w|\w://)")
_NOT_WORDS = (_NUMBERS, "numbers"), (_TAGS, "tags"), (_MARKUP, "markup or code")


def choose_columns(
    sample: list[Row], header: headers.Header, languages: tuple[str, str], table: Table
) -> list[int]:
    """The source column, and then the columns of translations."""
    roles = header.roles
    sides = [titled(roles, side) for side in zip(*titles.wanted_roles(languages), strict=True)]
    if not (all(sides) or any(map(titles.is_language, roles))):
        return _word_columns(sample, roles, table)
    for side, code in zip(sides, languages, strict=True):
        if not side:
            side.append(_untitled(code, sample, header, sides, table.name))
    if sides[1][-1] == len(roles) - 1:  # Further translations may follow, untitled.
        sides[1] += range(len(roles), MAX_COLUMNS)
    return [sides[0][0], *sides[1]]


def _untitled(
    code: str, sample: list[Row], header: headers.Header, sides: list[list[int]], name: str
) -> int:
    """The column of a language that the header does not name. It is never another language's."""
    left = {
        i: role
        for i, role in enumerate(header.roles)
        if role != headers.NOTE and i not in sides[0] + sides[1]
        if headers.are_words(column(sample, i))
    }
    free = [i for i, role in left.items() if not titles.is_language(role)]
    free = [i for i, role in left.items() if i not in free and are_related(code, role)] or free
    if not left:
        raise InputError(f"{name} holds one column of words, but no translations. {LAYOUT}")
    if not free and not language_name(code) and len(left) == sides.count([]):
        return min(left)
    if not free:
        raise InputError(
            f"{name}, line {header.line}: no column is titled {language_name(code) or code}; the "
            f"titles are {', '.join(filter(None, header.cells))}. Check the languages' codes, or "
            f"give the right column the title {code}."
        )
    if len(free) > sides.count([]):
        logger.warning(
            "%s: read column %d, %r, as %s; if that is wrong, give the right one the title %s",
            *(name, free[0] + 1, header.cells[free[0]], code, code),
        )
    return free[0]


def _word_columns(sample: list[Row], roles: list[str], table: Table) -> list[int]:
    """The columns that hold words, judged by their contents."""
    sample = [row for row in sample if len(row.cells) > 1]
    width = min(max((len(row.cells) for row in sample), default=0), MAX_COLUMNS)
    cells = [column(sample, i) for i in range(width)]
    filled = [i for i in range(width) if cells[i]]
    words = [
        i
        for i in filled
        if roles[i : i + 1] != [headers.NOTE]
        and not headers.are_notes(cells[i])
        and (i < 2 or len(set(cells[i])) * 10 > len(cells[i]))  # Or a few labels over and over.
    ]
    if len(words) < 2 or len(cells[words[1]]) * 2 < len(sample):
        words = filled[:2] if len(filled) > 1 else [0, 1]
    extra = words[2:]
    if roles:
        extra = [i for i in extra if i >= len(roles) or roles[i] == titles.TARGET]
    elif extra and table.delimiter != " " and 2 < len(sample) == len(cells[extra[-1]]):
        # Lists of translations differ in length; a full rectangle is some other kind of table.
        logger.warning(
            "%s: read columns %d and %d and skipped %d more; if they hold translations, "
            "give the columns the titles word, translation, translation",
            table.name,
            words[0] + 1,
            words[1] + 1,
            len(extra),
        )
        return words[:2]
    return words[:2] + extra + list(range(max(width, 2), MAX_COLUMNS))


def refuse_junk(sample: list[Row], columns: list[int], name: str) -> None:
    """Any text can be cut into columns. Refuse those that are plainly not words."""
    sample = [row for row in sample[:_JUDGED_ROWS] if len(row.cells) > max(columns[:2])]
    for index in columns[:2]:
        cells = [(line, entries.plain_text(cells[index])) for line, cells in sample]
        for pattern, kind in _NOT_WORDS:
            lines = [line for line, cell in cells if pattern.match(cell[:200])]
            if len(lines) * 2 > max(len(sample), 2):
                raise InputError(
                    f"{name}, line {lines[0]}: column {index + 1} holds {kind}, so there are no "
                    f"translations to read. {LAYOUT}"
                )
    heads, values = (column(sample, index) for index in columns[:2])
    fields, turns = list(dict.fromkeys(heads)), len(list(groupby(heads)))
    if 1 < len(fields) <= _MOST_FIELDS and 3 * len(fields) <= min(turns, 2 * len(set(values))):
        raise InputError(
            f"{name}, line {sample[0].line}: the rows start with the same few labels "
            f"({', '.join(fields[:4])}), not with words. {LAYOUT}"
        )
