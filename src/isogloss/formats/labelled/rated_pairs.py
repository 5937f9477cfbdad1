"""Word pairs with a similarity rating, as in WordSim-353 and SimLex-999."""

import logging
import math
import re
import statistics
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any, NamedTuple

from isogloss.core.errors import InputError
from isogloss.formats.sources import Source, cells_of
from isogloss.formats.tables.columns import choose_two, column, titled
from isogloss.formats.tables.headers import NOTE, Header, find_header, titles
from isogloss.formats.tables.read import Row, Table, read_table
from isogloss.store.files import FilePath

logger = logging.getLogger(__name__)

PairSource = FilePath | Source | Iterable[Sequence[Any]]

_LAYOUT = "Put two words and a score on each line, with tabs between them."
_NUMBER = re.compile(r"[-+−]?(?:\d+[.,．٫]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?")
_PLAIN_MARKS = str.maketrans(",．٫−", "...-")
_SCORE_TITLE = re.compile(
    r"\b(?:scores?|sim|simlex\d*|similarity|relatedness|ratings?|human|mean|average|avg|gold)\b"
)
_FIRST, _SECOND = "<first>", "<second>"
_SAMPLE_ROWS = 200


class RatedPair(NamedTuple):
    first: str
    second: str
    rating: float


def read_rated_pairs(source: Source) -> list[RatedPair]:
    """Return the pairs in their order, spelled as given. A repeated pair counts each time."""
    if source.path:
        pairs = _from_table(read_table(source))
    else:
        pairs = [_from_memory(*each) for each in enumerate(source.content, 1)]
    if len({pair.rating for pair in pairs}) < 2:
        raise InputError(f"{source.name}: a ranking needs pairs with different scores. {_LAYOUT}")
    return pairs


def parse_number(cell: str) -> float | None:
    """Read a finite number with a decimal point or comma."""
    if not _NUMBER.fullmatch(cell):
        return None
    value = float(cell.translate(_PLAIN_MARKS))
    return value if math.isfinite(value) else None


def _from_memory(number: int, item: Any) -> RatedPair:
    match cells_of(item):
        case [str(first), str(second), Real() as rating] if math.isfinite(rating):
            return RatedPair(first, second, float(rating))
    raise InputError(f"pair {number} is {item!r:.60}. Each must be two words and a number.")


def _from_table(table: Table) -> list[RatedPair]:
    rows = [row for row in table.rows() if not row.cells[0].startswith(("# ", "##"))]
    header = find_header(rows, _roles, _is_data)
    rows = [row for row in rows if row.line > header.line]
    if not header.line and (top := next((i for i, r in enumerate(rows[:10]) if r.cells[1:]), 0)):
        logger.warning("%s: took the text above line %d for a title", table.name, rows[top].line)
        del rows[:top]
    if not rows:
        return []
    columns = _columns(rows, header)
    width = statistics.mode(len(row.cells) for row in rows)
    pairs = []
    for line, cells in rows:
        place = f"{table.name}, line {line}"
        if len(cells) <= max(columns) or not all(cells[i] for i in columns):
            raise InputError(f"{place}: a word or the score is missing. {_LAYOUT}")
        first, second, score = (cells[i] for i in columns)
        if table.delimiter == " " and len(cells) > width:
            raise InputError(f"{place}: it is unclear where each word ends. {_LAYOUT}")
        if (rating := parse_number(score)) is None:
            raise InputError(
                f"{place}: the score {score!r:.40} is not a number. Correct it or remove the "
                "line; a header needs the titles word1, word2, score."
            )
        pairs.append(RatedPair(first, second, rating))
    if table.delimiter == "," and len(header.cells) <= columns[2] + 1:
        _refuse_split_decimals(rows, columns[2], table.name)
    return pairs


def _is_data(cells: list[str]) -> bool:
    return len(cells) > 2 and parse_number(cells[-1]) is not None and not cells[0].endswith(":")


def _roles(cells: list[str]) -> list[str]:
    """Titles such as word1 and word2 mark the words. A number in the third cell marks data."""
    names = [title.replace("_", " ") for title in titles(cells)]
    if len(names) < 3 or parse_number(names[2]) is not None:
        return []
    roles = [NOTE if _SCORE_TITLE.search(name) else "" for name in names]
    # Other titles may be numbered too, as pos1 and pos2 are.
    for name in sorted(names, key=lambda name: not name.startswith("w")):
        if name.endswith("1") and name[0].isalpha() and name[:-1] + "2" in names:
            roles[names.index(name)], roles[names.index(name[:-1] + "2")] = _FIRST, _SECOND
            return roles
    return [] if any(map(_NUMBER.fullmatch, names)) else roles


def _columns(rows: list[Row], header: Header) -> tuple[int, int, int]:
    """The words' columns and the score's: by title, or the first of words and then numbers."""
    sample = rows[:_SAMPLE_ROWS]
    numbers: list[int] = []
    words: list[int] = []
    for index in range(statistics.mode(len(row.cells) for row in sample)):
        if cells := column(sample, index):
            numeric = sum(parse_number(cell) is not None for cell in cells)
            (numbers if numeric * 2 >= len(cells) else words).append(index)
    if len(words) < 2 or not numbers:
        return 0, 1, 2
    roles = [role * (index in words) for index, role in enumerate(header.roles)]
    first, second = choose_two(roles, [(_FIRST, _SECOND)], words[:2]) or words[:2]
    scores = [index for index in titled(header.roles, [NOTE]) if index in numbers]
    after = [index for index in numbers if index > max(first, second)]
    # Whole numbers that count up before the words are row numbers, and the scores are missing.
    counting = [[str(start + i) for i in range(len(sample))] for start in (0, 1)]
    before = [index for index in numbers if column(sample, index) not in counting]
    return first, second, (scores or after or before[-1:] or [max(first, second) + 1])[0]


def _refuse_split_decimals(rows: list[Row], score: int, name: str) -> None:
    tails = [row.cells[score:] for row in rows]
    if all(len(tail) <= 2 and all(map(str.isdigit, tail)) for tail in tails):
        for row, tail in zip(rows, tails, strict=True):
            if len(tail) == 2:
                raise InputError(
                    f"{name}, line {row.line}: {','.join(tail)} may be one score or two columns. "
                    "Write decimals with a point, or give every column a title."
                )
