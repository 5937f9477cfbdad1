"""Two translations of scripture, paired by verse."""

import logging
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

logger = logging.getLogger(__name__)

_FEWEST_COMPARED = 4


class Verse(NamedTuple):
    book: str
    chapter: int
    first: int
    last: int
    text: str


Chapters = dict[tuple[str, int], list[Verse]]


def pair_verses(left: Iterable[Verse], right: Iterable[Verse]) -> Iterator[tuple[str, str, str]]:
    """Yield both texts and their reference, such as "MAT 5:3".

    Where one side has a range, the other's verses are joined. A lone verse pairs with "".
    """
    lefts, rights = _chapters(left), _chapters(right)
    shifted = []
    for key in lefts | rights:
        ours, theirs = lefts.get(key, []), rights.get(key, [])
        if _is_shifted(ours, theirs):
            shifted.append(f"{key[0]} {key[1]}")
            yield from _pair_chapter(ours, [])
            yield from _pair_chapter([], theirs)
        else:
            yield from _pair_chapter(ours, theirs)
    if shifted:
        logger.warning(
            "left %d chapters unpaired, whose verses seem to be numbered differently on the two "
            "sides (%s); export both in one versification to use them",
            len(shifted),
            ", ".join(shifted[:5]),
        )


def _chapters(verses: Iterable[Verse]) -> Chapters:
    chapters: Chapters = {}
    for verse in verses:
        if verse.text:
            chapters.setdefault((verse.book, verse.chapter), []).append(verse)
    return chapters


def _pair_chapter(left: list[Verse], right: list[Verse]) -> Iterator[tuple[str, str, str]]:
    sided = [(verse, 0) for verse in left] + [(verse, 1) for verse in right]
    groups: list[list[tuple[Verse, int]]] = []
    end = -1
    for verse, side in sorted(sided, key=lambda item: item[0].first):
        if verse.first > end:
            groups.append([])
        groups[-1].append((verse, side))
        end = max(end, verse.last)
    for group in groups:
        ours, theirs = (" ".join(v.text for v, side in group if side == own) for own in (0, 1))
        (book, chapter, first, *_), last = group[0][0], max(verse.last for verse, _ in group)
        yield ours, theirs, f"{book} {chapter}:{first}" + f"-{last}" * (last > first)


def _is_shifted(left: list[Verse], right: list[Verse]) -> bool:
    """Whether the verses' lengths agree better counted from the chapter's end than by number.

    That is so where one side numbers a psalm's title, or opens the chapter a verse earlier.
    """
    if not (left and right):
        return False
    shift = max(verse.last for verse in right) - max(verse.last for verse in left)
    return bool(shift) and _misfit(left, right, shift) < _misfit(left, right, 0) < np.inf


def _misfit(left: list[Verse], right: list[Verse], shift: int) -> float:
    lengths = {(verse.first - shift, verse.last - shift): len(verse.text) for verse in right}
    ratios = [
        len(verse.text) / lengths[verse.first, verse.last]
        for verse in left
        if (verse.first, verse.last) in lengths
    ]
    if len(ratios) < max(_FEWEST_COMPARED, min(len(left), len(right)) / 2):
        return np.inf
    return float(np.std(np.log(ratios)))
