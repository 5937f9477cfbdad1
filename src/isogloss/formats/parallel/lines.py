"""Two sides that answer each other line by line."""

import logging
import os
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, zip_longest

import numpy as np

from isogloss.core.errors import InputError
from isogloss.formats import files
from isogloss.formats.field.bibles import EBIBLE_LINES, RANGE
from isogloss.formats.field.projects import find_streamed
from isogloss.formats.files import FilePath
from isogloss.formats.sources import Encoding, encoding_of

Side = FilePath | Iterable[FilePath | Sequence[str]]

logger = logging.getLogger(__name__)

# Between two slips neither pairing fits. Favouring the one from the end finds the first slip.
_FROM_END = 0.75


def read_pairs(
    sides: tuple[Side, Side], names: list[str], encoding: Encoding
) -> Iterator[tuple[str, str]]:
    """Counts are compared before the first pair, unless a side can be read only once."""
    left, right = (_lines(side, encoding) for side in sides)
    if not all(map(_can_be_read_twice, sides)):
        return _joined_ranges(_checked_at_the_end(left, right, names))
    lengths = [np.fromiter(map(len, _lines(side, encoding)), np.int32) for side in sides]
    if not _counts_agree(lengths) and np.count_nonzero(lengths[0]) == np.count_nonzero(lengths[1]):
        logger.warning("%s and %s pair up only without their blank lines; skipped them", *names)
        left, right = filter(None, left), filter(None, right)
    else:
        _check_counts(lengths, names)
    pairs = _joined_ranges(zip(left, right, strict=False))
    # In that layout, the books that neither side has are thousands of blank lines.
    return filter(any, pairs) if len(lengths[0]) == len(lengths[1]) == EBIBLE_LINES else pairs


def _joined_ranges(pairs: Iterator[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    """Where one side of an eBible text has a range of verses, join the other's to match."""
    held = None
    for pair in pairs:
        if held and RANGE in pair:
            left, right = ("" if line == RANGE else f" {line}" for line in pair)
            held = held[0] + left, held[1] + right
            continue
        if held:
            yield held
        held = pair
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


def _can_be_read_twice(side: Side) -> bool:
    if isinstance(side, str | os.PathLike):
        return not files.is_stream(side)
    return isinstance(side, Sequence) and not any(
        isinstance(item, os.PathLike) and files.is_stream(item) for item in side
    )


def _lines(side: Side, encoding: Encoding) -> Iterator[str]:
    if isinstance(side, str | os.PathLike):
        is_folder = files.local_path(side).is_dir()
        for path in files.visible_files(side) if is_folder else [side]:
            yield from _file_lines(path, encoding_of(side, encoding))
        return
    if isinstance(side, bytes | Mapping) or not isinstance(side, Iterable):
        raise InputError(f"a side of parallel text is a path or sentences, not {side!r:.40}.")
    for number, item in enumerate(side, 1):
        if isinstance(item, os.PathLike):
            yield from _lines(item, encoding)
            continue
        try:
            yield (item if isinstance(item, str) else " ".join(item)).strip()
        except TypeError:
            raise InputError(
                f"item {number} of the parallel text is {item!r:.40}. "
                "Each must be a sentence or a list of tokens."
            ) from None


def _file_lines(path: FilePath, encoding: str) -> Iterator[str]:
    blocks = files.read_text(path, encoding=encoding)
    first = next(blocks)
    if project := find_streamed(first, blocks, path):
        raise InputError(
            f"{path} is {project.kind.name}, which is not paired line by line. Give it by its "
            "path, or in a folder of such files, and not through a pipe or among plain text."
        )
    files.refuse_structured(first, path, "Extract its text into a plain file, one sentence a line.")
    for _, batch in files.split_lines(chain([first], blocks), path):
        yield from map(str.strip, batch)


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
