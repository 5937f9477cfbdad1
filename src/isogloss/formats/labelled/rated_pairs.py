"""Word pairs with a similarity rating, as in WordSim-353 and SimLex-999."""

import logging
import math
import os
import re
import statistics
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any, NamedTuple

from isogloss.errors import InputError
from isogloss.formats.files import FilePath
from isogloss.formats.tables.read import Row, Table, read_table

logger = logging.getLogger(__name__)

PairSource = FilePath | Iterable[Sequence[Any]]

_LAYOUT = "Put two words and a score on each line, with tabs between them."
_NUMBER = re.compile(r"[-+−]?(?:\d+[.,．٫]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?")
_PLAIN_MARKS = str.maketrans(",．٫−", "...-")
_SCORE_TITLE = re.compile(
    r"\b(?:scores?|sim|simlex\d*|similarity|relatedness|ratings?|human|mean|average|avg|gold)\b"
)
_HEADER_ROWS = 10
_SAMPLE_ROWS = 200


class RatedPair(NamedTuple):
    first: str
    second: str
    rating: float


def read_rated_pairs(source: PairSource, *, encoding: str = "utf-8") -> list[RatedPair]:
    """Return the pairs in their order, spelled as given. A repeated pair counts each time."""
    if isinstance(source, str | os.PathLike):
        name, pairs = str(source), _from_table(read_table(source, encoding=encoding))
    else:
        name, pairs = "the pairs", [_from_memory(*each) for each in enumerate(source, 1)]
    if len({pair.rating for pair in pairs}) < 2:
        raise InputError(f"{name}: a ranking needs pairs with different scores. {_LAYOUT}")
    return pairs


def parse_number(cell: str) -> float | None:
    """Read a finite number with a decimal point or comma."""
    if not _NUMBER.fullmatch(cell):
        return None
    value = float(cell.translate(_PLAIN_MARKS))
    return value if math.isfinite(value) else None


def _from_memory(number: int, item: Any) -> RatedPair:
    match list(item) if isinstance(item, Iterable) else None:
        case [str(first), str(second), Real() as rating] if math.isfinite(rating):
            return RatedPair(first, second, float(rating))
    raise InputError(f"pair {number} is {item!r:.60}. Each must be two words and a number.")


def _from_table(table: Table) -> list[RatedPair]:
    rows = [row for row in table.rows() if not row.cells[0].startswith(("# ", "##"))]
    if not rows:
        return []
    header, rows = _split_header(rows, table.name)
    if not rows:
        return []
    columns = _columns(rows, header)
    width = statistics.mode(len(row.cells) for row in rows)
    pairs = []
    for line, cells in rows:
        place = f"{table.name}, line {line}"
        if len(cells) <= max(columns) or not all(cells[column] for column in columns):
            raise InputError(f"{place}: a word or the score is missing. {_LAYOUT}")
        first, second, score = (cells[column] for column in columns)
        if table.delimiter == " " and len(cells) > width:
            raise InputError(f"{place}: it is unclear where each word ends. {_LAYOUT}")
        if (rating := parse_number(score)) is None:
            raise InputError(
                f"{place}: the score {score!r:.40} is not a number. Correct it or remove the "
                "line; a header needs the titles word1, word2, score."
            )
        pairs.append(RatedPair(first, second, rating))
    if table.delimiter == "," and len(header) <= columns[2] + 1:
        _refuse_split_decimals(rows, columns[2], table.name)
    return pairs


def _split_header(rows: list[Row], name: str) -> tuple[list[str], list[Row]]:
    """Take off the header, and any title above the table."""
    for index in reversed(range(min(_HEADER_ROWS, len(rows)))):
        # Rows of data end the search, so that a bad score is never taken for a title.
        if _is_header(rows[index].cells) and not any(map(_is_data, rows[: index + 1])):
            return rows[index].cells, rows[index + 1 :]
    titles = next((i for i, row in enumerate(rows[:_HEADER_ROWS]) if len(row.cells) > 1), 0)
    if titles:
        logger.warning("%s: took the text above line %d for a title", name, rows[titles].line)
    return [], rows[titles:]


def _is_data(row: Row) -> bool:
    return (
        len(row.cells) > 2
        and parse_number(row.cells[-1]) is not None
        and not (row.cells[0].endswith(":") or _is_header(row.cells))
    )


def _is_header(cells: list[str]) -> bool:
    titles = _titles(cells)
    if len(titles) < 3 or parse_number(titles[2]) is not None:
        return False
    scored = any(map(_SCORE_TITLE.search, titles[2:]))
    return bool(_numbered(titles)) or (scored and not any(map(_NUMBER.fullmatch, titles)))


def _titles(cells: list[str]) -> list[str]:
    return [cell.lower().replace("_", " ").strip("# ") for cell in cells]


def _numbered(titles: list[str]) -> list[int]:
    """The columns with titles such as word1 and word2, in that order."""
    for column, title in enumerate(titles):
        if title.endswith("1") and title[0].isalpha() and title[:-1] + "2" in titles:
            return [column, titles.index(title[:-1] + "2")]
    return []


def _columns(rows: list[Row], header: list[str]) -> tuple[int, int, int]:
    """The first two columns of words, and the score's: by its title, or the next of numbers."""
    sample = [row.cells for row in rows[:_SAMPLE_ROWS]]
    numbers: list[int] = []
    words: list[int] = []
    for column in range(statistics.mode(map(len, sample))):
        cells = [row[column] for row in sample if column < len(row) and row[column]]
        numeric = sum(parse_number(cell) is not None for cell in cells)
        if cells:
            (numbers if numeric * 2 >= len(cells) else words).append(column)
    if len(words) < 2 or not numbers:
        return 0, 1, 2
    if sorted(numbered := _numbered(_titles(header))) == words[:2]:
        words = numbered
    titled = [i for i in numbers if i < len(header) and _SCORE_TITLE.search(header[i].lower())]
    after = [column for column in numbers if column > max(words[:2])]
    # Whole numbers that count up before the words are row numbers, and the scores are missing.
    before = [i for i in numbers if not _counts_up([row[i : i + 1] for row in sample])]
    return words[0], words[1], (titled or after or before[-1:] or [max(words[:2]) + 1])[0]


def _counts_up(cells: list[list[str]]) -> bool:
    return any(cells == [[str(first + i)] for i in range(len(cells))] for first in (0, 1))


def _refuse_split_decimals(rows: list[Row], column: int, name: str) -> None:
    tails = [row.cells[column:] for row in rows]
    if all(len(tail) <= 2 and all(map(str.isdigit, tail)) for tail in tails):
        for row, tail in zip(rows, tails, strict=True):
            if len(tail) == 2:
                raise InputError(
                    f"{name}, line {row.line}: {','.join(tail)} may be one score or two columns. "
                    "Write decimals with a point, or give every column a title."
                )
