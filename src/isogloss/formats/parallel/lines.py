"""Two sides that answer each other line by line."""

import logging
from array import array
from collections.abc import Iterator, Sequence
from itertools import compress, zip_longest

import numpy as np

from isogloss.core.errors import InputError
from isogloss.formats.field.bibles import EBIBLE_LINES, RANGE, ebible_references
from isogloss.formats.field.projects import kind_of_text
from isogloss.formats.field.verses import warn_of_missing
from isogloss.formats.sources import Source

logger = logging.getLogger(__name__)

# Between two slips neither pairing fits. Favouring the one from the end finds the first slip.
_FROM_END = 0.75
_FEWEST_TO_JUDGE = 20  # Pairs of lines, by their lengths.


def read_pairs(sides: Sequence[Source]) -> Iterator[tuple[str, ...]]:
    """Counts are compared before the first pair, unless a side can be read only once.

    In the eBible layout, each pair is followed by its verse.
    """
    (left, right), names = map(_lines, sides), [side.name for side in sides]
    if not all(map(_can_be_read_twice, sides)):
        return _joined_ranges(_checked_at_the_end(left, right, names))
    lengths = [np.fromiter(map(len, _lines(side)), np.int32) for side in sides]
    if is_stray := _blank_lines_are_stray(lengths):
        logger.warning("%s and %s pair up only without their blank lines; skipped them", *names)
        left, right = filter(None, left), filter(None, right)
    else:
        _check_counts(lengths, names)
    if not len(lengths[0]) == len(lengths[1]) == EBIBLE_LINES:
        return _joined_ranges(zip(left, right, strict=False))
    references = ebible_references()
    books = [dict.fromkeys(verse[:3] for verse in compress(references, each)) for each in lengths]
    for name, ours, theirs in zip(names, books, reversed(books), strict=True):
        if missing := [book for book in theirs if book not in ours]:
            warn_of_missing(name, missing)
    if is_stray:
        return _joined_ranges(zip(left, right, strict=False))
    rows = _joined_ranges(zip(left, right, references, strict=False))
    return (row for row in rows if any(row[:2]))  # Neither side has thousands of the verses.


def _joined_ranges(rows: Iterator[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    """Where one side of an eBible text has a range of verses, join the other's to match."""
    held = None
    for row in rows:
        if held and RANGE in row:
            left, right = ("" if line == RANGE else f" {line}" for line in row[:2])
            held = held[0] + left, held[1] + right, *held[2:]
            continue
        if held:
            yield held
        held = row
    if held:
        yield held


def _checked_at_the_end(
    left: Iterator[str], right: Iterator[str], names: list[str]
) -> Iterator[tuple[str, str]]:
    seen = array("i"), array("i")
    for pair in zip_longest(left, right):
        for line, side_lengths in zip(pair, seen, strict=True):
            if line is not None:
                side_lengths.append(len(line))
        if None not in pair:
            yield pair
    _check_counts([np.array(each) for each in seen], names)


def _can_be_read_twice(side: Source) -> bool:
    if not (side.path or isinstance(side.content, Sequence)):
        return False
    return not any(isinstance(item, Source) and item.is_stream for item in side.items())


def _lines(side: Source) -> Iterator[str]:
    return (line.strip() for _, line in side.lines(_refuse_field_format))


def _refuse_field_format(opening: str, name: str) -> None:
    if kind := kind_of_text(opening, name):
        raise InputError(
            f"{name} is {kind.name}, which is not paired line by line. Give it by its "
            "path, or in a folder of such files, and not through a pipe or among plain text."
        )


def _blank_lines_are_stray(lengths: list[np.ndarray]) -> bool:
    """Whether the sides pair up without their blank lines, which else are missing translations."""
    left, right = map(np.flatnonzero, lengths)
    if len(left) != len(right):
        return False
    if not _counts_agree(lengths):
        return True
    moved = (left != right) & (lengths[1][left] > 0)
    if np.count_nonzero(moved) < _FEWEST_TO_JUDGE:
        return False
    own = np.log(lengths[0][left[moved]])
    skipping, keeping = (np.var(own - np.log(lengths[1][at[moved]])) for at in (right, left))
    return bool(2 * skipping < keeping)


def _counts_agree(lengths: list[np.ndarray]) -> bool:
    """Blank lines at the end of the longer side do not count."""
    shared = min(map(len, lengths))
    return not any(side[shared:].any() for side in lengths)


def _check_counts(lengths: list[np.ndarray], names: list[str]) -> None:
    if _counts_agree(lengths):
        return
    left, right = (np.trim_zeros(side, "b") for side in lengths)
    raise InputError(
        f"{names[0]} has {len(left):,} lines and {names[1]} has {len(right):,}. Judged by the "
        f"lengths of the lines, they part at about line {_parting_line(left, right):,}. Each line "
        "must translate the line of the same number: look there for one that is missing or split."
    )


def _parting_line(left: np.ndarray, right: np.ndarray) -> int:
    """The line before which lengths agree counted from the top, and after it from the end."""
    shared = min(len(left), len(right))
    if not shared:
        return 1
    left, right = (np.log1p(side) - np.log1p(side).mean() for side in (left, right))
    from_top = np.abs(left[:shared] - right[:shared])
    from_end = np.abs(left[-shared:] - right[-shared:])
    return int(np.argmin(np.cumsum(np.r_[0, from_top - _FROM_END * from_end]))) + 1
