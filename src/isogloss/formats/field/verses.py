"""Two translations of scripture, paired by verse, however each numbers them."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from isogloss.formats.field.numbering import Numbering, Verse, find_numberings, own_places
from isogloss.formats.field.schemes import Place, Scheme, book_names

logger = logging.getLogger(__name__)

_FEWEST_COMPARED = 4
# The lengths of a chapter's verses and of their translations correlate at about 0.9.
_FEWEST_CORRELATED, _LEAST_CORRELATION = 10, 0.3


class Translation(NamedTuple):
    name: str
    verses: list[Verse]
    declared: Scheme | None = None


class _Placed(NamedTuple):
    """A verse of one side, and its places in a numbering that the two sides share."""

    side: int
    verse: Verse
    places: set[Place]


def pair_verses(left: Translation, right: Translation) -> Iterator[tuple[str, str, str]]:
    """Yield both texts and their reference, such as "MAT 5:3", as the left side has it.

    Where one side has a range or a merged verse, the other's are joined. A lone one pairs with "".
    """
    sides = left, right
    ours, theirs = numberings = [find_numberings(side.verses, side.declared) for side in sides]
    alike = {book for book in ours if book in theirs and ours[book].is_like(theirs[book])}
    placed = [
        _Placed(side, verse, places)
        for side, translation in enumerate(sides)
        for verse, places in _place(translation, numberings[side], alike)
    ]
    _report_missing_books(sides, placed)
    for group in _groups(_without_shifted_chapters(placed, numberings)):
        halves = [_verses_of(group, side) for side in (0, 1)]
        # A title is a heading, except where the other side counts it as a verse.
        if any(each.verse.last for each in group):
            first, second = (" ".join(verse.text for verse in half) for half in halves)
            yield first, second, _reference(halves[0] or halves[1])


def _verses_of(group: list[_Placed], side: int) -> list[Verse]:
    return sorted((each.verse for each in group if each.side == side), key=lambda verse: verse[:3])


def _place(
    translation: Translation, numberings: dict[str, Numbering], alike: set[str]
) -> Iterator[tuple[Verse, set[Place]]]:
    found = [
        (verse, own_places(verse) if verse.book in alike else numberings[verse.book].places(verse))
        for verse in translation.verses
        if verse.text
    ]
    if unsure := [verse for verse, places in found if places is None and verse.last]:
        logger.warning(
            "%s: left %d verses unpaired (%s), which the versifications that fit the text number "
            "differently; give more of the text, or the project with its Settings.xml",
            translation.name,
            len(unsure),
            _chapter_names(verse[:2] for verse in unsure),
        )
    # Of a passage that stands twice, as in the Hebrew and the Greek Daniel, one is paired.
    at_home = {place for verse, to in found for place in to or () if place[0] == verse.book}
    for verse, places in found:
        away = {place for place in places or () if place[0] != verse.book}
        is_twice = any(place in at_home or place[0] in alike for place in away)
        yield verse, set() if is_twice or not places else places


def _groups(placed: list[_Placed]) -> list[list[_Placed]]:
    """The verses that share places, in the order of the books as given, and then of the text."""
    from scipy.cluster.hierarchy import DisjointSet

    joined = DisjointSet(range(len(placed)))
    holders: dict[Place, int] = {}
    for index, each in enumerate(placed):
        for place in each.places:
            joined.merge(index, holders.setdefault(place, index))
    books = {book: at for at, book in enumerate(dict.fromkeys(each.verse.book for each in placed))}
    groups = [[placed[index] for index in sorted(group)] for group in joined.subsets()]
    return sorted(groups, key=lambda group: (books[group[0].verse.book], group[0].verse[1:3]))


def _reference(verses: list[Verse]) -> str:
    (book, chapter, first, *_), last = verses[0], max(verses, key=lambda v: (v.chapter, v.last))
    if last.chapter != chapter:
        return f"{book} {chapter}:{first}-{last.chapter}:{last.last}"
    return f"{book} {chapter}:{first}" + f"-{last.last}" * (last.last > first)


def _without_shifted_chapters(
    placed: list[_Placed], numberings: list[dict[str, Numbering]]
) -> list[_Placed]:
    """No table knows every Bible, so the verses' lengths check a chapter that ends elsewhere."""
    lengths: dict[tuple[str, int], tuple[dict[int, float], dict[int, float]]] = {}
    drafts = set()
    for side, verse, places in placed:
        if not numberings[side][verse.book].is_finished(verse.chapter):
            drafts |= {place[:2] for place in places}
        for book, chapter, number in places if verse.last else ():
            shares = lengths.setdefault((book, chapter), ({}, {}))[side]
            shares[number] = shares.get(number, 0) + len(verse.text) / len(places)
    shifted = [
        chapter
        for chapter, (left, right) in lengths.items()
        if left and right and max(left) != max(right)
        if _is_shifted(left, right) or (chapter not in drafts and _is_unrelated(left, right))
    ]
    if shifted:
        logger.warning(
            "left %d chapters unpaired (%s), whose verses seem to be numbered in a way that no "
            "versification describes; map them in the project's custom.vrs to use them",
            len(shifted),
            _chapter_names(shifted),
        )
    return [
        each._replace(places=set()) if any(place[:2] in shifted for place in each.places) else each
        for each in placed
    ]


def _is_shifted(left: dict[int, float], right: dict[int, float]) -> bool:
    """Whether lengths agree better counted from the chapter's end than by number."""
    shift = max(right) - max(left)
    by_number, from_end = (_log_lengths(left, right, each) for each in (0, shift))
    enough = max(_FEWEST_COMPARED, min(len(left), len(right)) / 2)
    can_compare = min(len(by_number), len(from_end)) >= enough
    return can_compare and bool(np.diff(from_end).std() < np.diff(by_number).std())


def _is_unrelated(left: dict[int, float], right: dict[int, float]) -> bool:
    """As where the Septuagint has two chapters in the other order, which its table omits."""
    by_number = _log_lengths(left, right, 0)
    if len(by_number) < _FEWEST_CORRELATED or not np.ptp(by_number, axis=0).all():
        return False
    return bool(np.corrcoef(by_number.T)[0, 1] < _LEAST_CORRELATION)


def _log_lengths(left: dict[int, float], right: dict[int, float], shift: int) -> np.ndarray:
    return np.log([(left[at], right[at + shift]) for at in left if at + shift in right])


def _chapter_names(chapters: Iterable[tuple[str, int]]) -> str:
    names = [f"{book} {chapter}" for book, chapter in dict.fromkeys(chapters)]
    return ", ".join(names[:5]) + " and more" * (len(names) > 5)


def _report_missing_books(sides: Sequence[Translation], placed: list[_Placed]) -> None:
    # A book may stand in another, as Nehemiah does in the Greek Ezra.
    codes: list[dict[str, set[str]]] = [{}, {}]
    for side, verse, places in placed:
        codes[side].setdefault(verse.book, {verse.book}).update(place[0] for place in places)
    for translation, ours, theirs in zip(sides, codes, reversed(codes), strict=True):
        held = set().union(*ours.values())
        if missing := [book for book, parts in theirs.items() if held.isdisjoint(parts)]:
            warn_of_missing(translation.name, missing)


def warn_of_missing(name: str, books: list[str]) -> None:
    logger.warning("%s lacks %s, which the other side has", name, _book_list(books))


def _book_list(codes: list[str]) -> str:
    """Name the books, and a long run of them by its ends."""
    names, parts = book_names(), []
    for is_listed, run in groupby(names, codes.__contains__):
        books = [f"{names[code]} ({code})" for code in run if is_listed]
        parts += [f"{books[0]} to {books[-1]}"] if len(books) > 5 else books
    return ", ".join(parts + [code for code in codes if code not in names])
