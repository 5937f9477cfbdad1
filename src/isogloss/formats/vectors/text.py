"""Vectors as text: word2vec and fastText ``.vec`` with a header, GloVe without one."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, takewhile

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_ROWS
from isogloss.formats.files import decode, split_lines
from isogloss.formats.sources import Source
from isogloss.formats.vectors.rows import VectorRows, check_shape
from isogloss.store.files import FilePath

logger = logging.getLogger(__name__)

Lines = list[tuple[int, str]]

_HEADER = re.compile(r" *([0-9]{1,30}) +([0-9]{1,30})")
_is_number = re.compile(
    r"[-+]?(?:(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:e[-+]?[0-9]++)?|nan|inf|infinity)",
    re.IGNORECASE | re.ASCII,
).fullmatch


def read_text_vectors(
    blocks: Iterable[bytes], source: Source, max_words: int | None, language: str | None
) -> tuple[list[str], np.ndarray]:
    name = source.name
    batches = _filled_lines(decode(blocks, name, source.encoding, "surrogateescape"), name)
    first = next(batches) + next(batches, [])  # A last line with no newline comes on its own.
    if header := _HEADER.fullmatch(first[0][1]):
        del first[0]
        promised, dimensions = int(header[1]), int(header[2])
    else:
        promised, dimensions = MAX_ROWS, _usual_width(first, name)
    check_shape(name, promised if header else 1, dimensions)
    rows = VectorRows(source, max_words, "line", language=language)
    read, last_line = 0, 1
    for lines in chain([first], batches):
        if wanted := lines[: promised - read]:
            if own := rows.own.pick([line for _, line in wanted]):
                _add(rows, [(wanted[at][0], line) for at, line in own], dimensions)
            read, last_line = read + len(wanted), wanted[-1][0]
        if rows.full:
            break
        if len(wanted) < len(lines):
            if not header:
                raise InputError(f"{name} is over the limit of {MAX_ROWS:,} rows. Cap the words.")
            logger.warning("%s: skipped all after the %d rows that its header gives", name, read)
            break
    if header and read < promised and not rows.full:
        raise InputError(
            f"{name}, line {last_line}: the file ends after {read:,} rows, but its header "
            f"promises {promised:,}. Download it again, or correct the header."
        )
    return rows.finish()


def _filled_lines(blocks: Iterable[str], name: FilePath) -> Iterator[Lines]:
    for first, lines in split_lines((block.replace("\t", " ") for block in blocks), name):
        # Only a plain space separates: a no-break space may be a word, or part of one.
        trimmed = enumerate((line.rstrip(" ") for line in lines), first)
        if filled := [(number, line) for number, line in trimmed if line]:
            yield filled


def _fields(line: str) -> list[str]:
    return list(filter(None, line.split(" ")))


def _usual_width(lines: Lines, name: FilePath) -> int:
    widths = Counter(
        len(list(takewhile(_is_number, reversed(_fields(line)[1:])))) for _, line in lines[:25]
    )
    width = widths.most_common(1)[0][0]
    if not width:
        raise InputError(
            f"{name}, line {lines[0][0]}: expected a word and then numbers, with spaces between "
            "them and decimal points. Vectors must be in word2vec, GloVe or fastText format."
        )
    return width


def _add(rows: VectorRows, lines: Lines, dimensions: int) -> None:
    words, _, values = zip(*(line.partition(" ") for _, line in lines), strict=True)
    vectors = _parse(values)
    if vectors is not None and vectors.shape == (len(lines), dimensions):
        rows.add((number for number, _ in lines), words, vectors)
    elif len(lines) > 1:  # Close in on the unusual line, so that the others stay fast.
        for half in (lines[: len(lines) // 2], lines[len(lines) // 2 :]):
            if not rows.full:
                _add(rows, half, dimensions)
    else:
        number, line = lines[0]
        word, vectors = _parse_unusual(line, dimensions, f"{rows.name}, line {number}")
        rows.add([number], [word], vectors)


def _parse(values: tuple[str, ...]) -> np.ndarray | None:
    if not values[0].strip():
        return None
    try:
        return np.loadtxt(values, dtype=np.float32, comments=None, ndmin=2)
    except ValueError:
        return None


def _parse_unusual(line: str, dimensions: int, place: str) -> tuple[str, np.ndarray]:
    """Read a row whose word holds spaces, or say what is wrong with it."""
    fields = _fields(line)
    found = len(list(takewhile(_is_number, reversed(fields[1:]))))
    word, values = fields[:-dimensions], fields[-dimensions:]
    # "route 66" before decimals is a phrase; any other spare number is a value too many.
    numbered = all("." in value for value in values) and all(
        map(str.isdigit, fields[len(fields) - found : -dimensions])
    )
    if found == dimensions or (found > dimensions and numbered):
        vectors = _parse((" ".join(values),))
        assert vectors is not None
        return " ".join(word), vectors
    odd = next((field for field in reversed(fields[1:]) if not _is_number(field)), None)
    if odd and found < dimensions < len(fields):
        fault = f"{odd!r:.40} is not a number"
    else:
        fault = f"the row has {found} values where {dimensions} are due"
    raise InputError(f"{place}: {fault}. Correct or remove the row, or download the file again.")
