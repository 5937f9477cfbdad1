"""Which versification each book of a translation follows, by what it declares and by its verses."""

from collections.abc import Iterable
from typing import NamedTuple

from isogloss.formats.field.schemes import STANDARD, Book, Place, Scheme, standard_scheme

# Evidence against a scheme. Translators often fold a chapter's last verse into the one before,
# and leave chapters unfinished, but seldom add a verse.
_ONE_SHORT, _UNFINISHED, _TOO_LONG = 1, 2, 6
# What it takes to overrule a declaration, or the scheme of the other books. Many Bibles mix
# schemes, and many projects never change Paratext's default.
_DEPARTURE = 4


class Verse(NamedTuple):
    """A psalm's title has the number 0, unless the translation counts it as a verse."""

    book: str
    chapter: int
    first: int
    last: int
    text: str


class Numbering(NamedTuple):
    """A book's last verse in each chapter, and the book in every scheme that it may follow."""

    ends: dict[int, int]
    candidates: list[Book]

    def places(self, verse: Verse) -> set[Place] | None:
        """Where a verse stands in the originals, or ``None`` if the candidates disagree."""
        own = own_places(verse)
        found = [set().union(*map(book.places, own)) for book in self.candidates]
        return found[0] if found.count(found[0]) == len(found) else None

    def is_like(self, other: "Numbering") -> bool:
        """Whether the same number means the same verse in both, whichever scheme that is."""
        ours, theirs = ([book.moves for book in each.candidates] for each in (self, other))
        if self.ends == other.ends:
            return any(moves in theirs for moves in ours)
        # English Bibles end 2 Corinthians 13 at either verse, and that moves the verse before.
        uneven = {
            chapter for chapter, last in self.ends.items() if other.ends.get(chapter, last) != last
        }
        if any(self.candidates[0].splits_last(chapter) for chapter in uneven):
            return False
        return all(moves == ours[0] for moves in ours + theirs)

    def is_finished(self, chapter: int) -> bool:
        return any(self.ends[chapter] >= book.ends.get(chapter, 0) for book in self.candidates)


def own_places(verse: Verse) -> set[Place]:
    return {(verse.book, verse.chapter, number) for number in range(verse.first, verse.last + 1)}


def find_numberings(verses: Iterable[Verse], declared: Scheme | None) -> dict[str, Numbering]:
    written: dict[str, dict[int, int]] = {}
    numbered: dict[tuple[str, int], int] = {}
    for book, chapter, _, last, text in verses:
        numbered[book, chapter] = max(last, numbered.get((book, chapter), 0))
        if text:
            ends = written.setdefault(book, {})
            ends[chapter] = max(last, ends.get(chapter, 0))

    def misfit(code: str, book: Book) -> int:
        return sum(
            _misfit(last, numbered[code, chapter], book.ends.get(chapter, 0))
            for chapter, last in written[code].items()
        )

    schemes = [*map(standard_scheme, STANDARD), *([declared] if declared else [])]
    misfits = {
        code: {at: misfit(code, each[code]) for at, each in enumerate(schemes) if code in each}
        for code in written
    }
    overall = {at: _DEPARTURE * (scheme is not declared) for at, scheme in enumerate(schemes)}
    for of_book in misfits.values():
        for at, cost in of_book.items():
            overall[at] += cost - min(of_book.values())
    usual = _likeliest(overall)
    numberings = {}
    for code, of_book in misfits.items():
        costs = {at: cost + _DEPARTURE * (at not in usual) for at, cost in of_book.items()}
        candidates = [schemes[at][code] for at in _likeliest(costs)]
        numberings[code] = Numbering(written[code], candidates or [Book()])
    return numberings


def _misfit(written: int, numbered: int, end: int) -> int:
    """A chapter's verses have text up to ``written``, and a number up to ``numbered``."""
    if written > end:
        return _TOO_LONG
    if end in (written, numbered):
        return 0
    return _ONE_SHORT if end - 1 in (written, numbered) else _UNFINISHED


def _likeliest(costs: dict[int, int]) -> list[int]:
    """One folded verse is too little to rule a scheme out."""
    return [at for at, cost in costs.items() if cost <= min(costs.values()) + _ONE_SHORT]
