"""The candidates for a word's lemma: forms that share a stem with it."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from isogloss.core.numerics import blocks
from isogloss.morphology.spans import Index, Spans, arrivals, ranks
from isogloss.morphology.tallies import Keys

MAX_FRONT, MAX_BACK = 9, 10  # The sounds that a word may have before and after its stem.
LEAST_STEM = 2
_BASE_AFFIX = 4  # The same for a base.
_PER_STEM = 14  # The bases that are tried for one stem.
_EXACT, _LOOSE = (8, 3), (12, 2)  # A word's ties of each shape, to headwords and to other words.
_BLOCK = 1000  # Words whose candidates fit in the processor's cache.
_TIES_PER_BLOCK = 16_000
_LONGER_BY = 1  # A base that is not listed may be so much longer than its word.


@dataclass(frozen=True)
class Ties:
    """A ``word`` less its ``front`` and ``back`` sounds is like a ``base`` less its own."""

    word: np.ndarray
    front: np.ndarray
    back: np.ndarray
    base: np.ndarray
    base_front: np.ndarray
    base_back: np.ndarray

    def __len__(self) -> int:
        return len(self.word)

    @property
    def columns(self) -> list[np.ndarray]:
        return [getattr(self, each.name) for each in fields(self)]

    def where(self, kept: np.ndarray) -> "Ties":
        rows = np.flatnonzero(kept) if kept.dtype == bool else kept
        return Ties(*(column[rows] for column in self.columns))

    def __add__(self, other: "Ties") -> "Ties":
        return Ties.joined([self, other])

    @classmethod
    def joined(cls, parts: Iterable["Ties"]) -> "Ties":
        columns = zip(_NONE.columns, *(each.columns for each in parts), strict=True)
        return cls(*map(np.concatenate, columns))


_NONE = Ties(*(np.zeros(0, kind) for kind in 2 * (np.int64, np.int16, np.int16)))


class Rewrites:
    """What ties change, as keys that all ties with the same change share."""

    def __init__(self, ties: Ties, words: Spans, bases: Spans) -> None:
        start, end = words.starts[ties.word], words.ends[ties.word]
        base_start, base_end = bases.starts[ties.base], bases.ends[ties.base]
        stem = start + ties.front, end - ties.back
        base_stem = base_start + ties.base_front, base_end - ties.base_back
        self.prefixes = words.key(start, stem[0]), bases.key(base_start, base_stem[0])
        self.suffixes = words.key(stem[1], end), bases.key(base_stem[1], base_end)
        self.is_changed = words.key(*stem) != bases.key(*base_stem)
        self._change = words.bag(*stem) - bases.bag(*base_stem) + self.is_changed
        self.edges = words.codes[stem[0]], words.codes[stem[1] - 1]
        self._whole_spans = (words, start, end), (bases, base_start, base_end)
        self.prefix, self.suffix = Keys(*self.prefixes), Keys(*self.suffixes)
        self.inner = Keys(self._change)
        self.whole = Keys(*self.prefixes, *self.suffixes, self._change)
        self.base = Keys(bases.wholes[ties.base])

    @cached_property
    def by_name(self) -> dict[str, Keys]:
        own, base = (spans.bag(start, end) for spans, start, end in self._whole_spans)
        return {
            "prefix": self.prefix,
            "suffix": self.suffix,
            "inner": self.inner,
            "whole": self.whole,
            "prefix at joint": Keys(*self.prefixes, self.edges[0]),
            "suffix at joint": Keys(*self.suffixes, self.edges[1]),
            "gained": Keys(own - base),  # An infix gains the same sounds in every word.
        }


class RewriteKeys:
    """The main keys of `Rewrites` for very many ties, whose other arrays would fill the memory."""

    def __init__(self, ties: Ties, words: Spans, bases: Spans) -> None:
        names = "prefix", "suffix", "inner", "whole", "base"
        values = np.empty((len(names), len(ties)), np.uint32)
        self.is_changed = np.empty(len(ties), bool)
        for rows in blocks(len(ties), _TIES_PER_BLOCK):
            some = Rewrites(Ties(*(column[rows] for column in ties.columns)), words, bases)
            values[:, rows] = [getattr(some, name).values for name in names]
            self.is_changed[rows] = some.is_changed
        self.prefix, self.suffix, self.inner, self.whole, self.base = map(Keys.known, values)


class Cuts:
    """Ways to cut some strings to a stem, each with its hash and the sounds on its two sides."""

    def __init__(
        self, spans: Spans, rows: np.ndarray, fronts: np.ndarray, backs: np.ndarray
    ) -> None:
        self.columns = rows, fronts, backs
        starts, ends = spans.starts[rows] + fronts, spans.ends[rows] - backs
        self.shapes = (fronts > 0) + 2 * (backs > 0)
        self.keys = spans.key(starts, ends)
        self.before, self.after = spans.codes[starts - 1], spans.codes[ends]


class Stems:
    """The stems of some bases, by their sounds and by their consonants alone."""

    def __init__(self, bases: Spans, listed: np.ndarray) -> None:
        self._bases, self._listed = bases, listed
        sizes, consonants = bases.lengths, bases.skeleton[0].lengths
        spare = np.where(listed, sizes * 2 // 3, (sizes - 1) // 2)
        self._exact = self._index(bases, np.minimum(spare, sizes - LEAST_STEM), _BASE_AFFIX)
        spare = np.minimum(np.where(listed, 2, 1), consonants - np.where(listed, 2, 3))
        self._loose = self._index(bases.skeleton[0], spare, 2)

    def _index(self, spans: Spans, spare: np.ndarray, most: int) -> tuple[Cuts, Index]:
        """Among the bases of one stem, headwords and those that add little to it come first."""
        rows, fronts, backs = spans.cuts(spare, most, most)
        cuts = Cuts(spans, rows, fronts, backs)
        worse = (fronts + backs + 2 * ~self._listed[rows]).astype(np.uint8)
        return cuts, Index(cuts.keys, np.argsort(worse, kind="stable"), _PER_STEM)

    def ties(self, words: Spans) -> Ties:
        """Each stem is the longest that its word and base share at that place."""
        found = (self._ties(words, rows) for rows in blocks(len(words.lengths), _BLOCK))
        return Ties.joined(found)

    def _ties(self, words: Spans, rows: slice) -> Ties:
        loose = self._shared(words.skeleton[0], rows, self._loose, (4, 5), _LOOSE)
        loose = _widened(_in_sounds(loose, words, self._bases), words, self._bases)
        stems = words.middle(loose.word, loose.front, loose.back)
        is_changed = stems != self._bases.middle(loose.base, loose.base_front, loose.base_back)
        ties = self._shared(words, rows, self._exact, (MAX_FRONT, MAX_BACK), _EXACT)
        ties += loose.where(is_changed & (loose.front <= MAX_FRONT) & (loose.back <= MAX_BACK))
        is_short = self._bases.lengths[ties.base] <= words.lengths[ties.word] + _LONGER_BY
        is_other = words.wholes[ties.word] != self._bases.wholes[ties.base]
        kept = ties.where(is_other & (is_short | self._listed[ties.base]))
        kinds = zip(kept.columns, _NONE.columns, strict=True)
        return Ties(*(column.astype(kind.dtype, copy=False) for column, kind in kinds))

    def _shared(
        self,
        words: Spans,
        rows: slice,
        index: tuple[Cuts, Index],
        affixes: tuple[int, int],
        most: tuple[int, int],
    ) -> Ties:
        """Keep ``most`` ties of each shape to headwords and to others, with the longest stems.

        A shape says on which sides the base has affixes. Words that only share an affix, as
        "using" and "rising" do, would else crowd out the true base.
        """
        local, fronts, backs = words.cuts(words.lengths[rows] - LEAST_STEM, *affixes)
        cuts, stems = Cuts(words, local + rows.start, fronts, backs), index[0]
        own, other = index[1].find(cuts.keys)
        grows = (cuts.before[own] == stems.before[other]) & (fronts[own] > 0)
        grows |= (cuts.after[own] == stems.after[other]) & (backs[own] > 0)
        kept = np.flatnonzero(~grows)
        own, other = own[kept], other[kept]
        listed = self._listed[stems.columns[0][other]]
        kinds = (local[own] * 8 + listed * 4 + stems.shapes[other]).astype(np.uint16)
        kept = np.flatnonzero(arrivals(kinds) < np.where(listed, *most))
        own, other = own[kept], other[kept]
        return Ties(*(each[own] for each in cuts.columns), *(e[other] for e in stems.columns))


def _could_grow(ties: Ties, words: Spans, bases: Spans) -> tuple[np.ndarray, np.ndarray]:
    before = words.codes[words.starts[ties.word] + ties.front - 1]
    before = before == bases.codes[bases.starts[ties.base] + ties.base_front - 1]
    after = words.codes[words.ends[ties.word] - ties.back]
    after = after == bases.codes[bases.ends[ties.base] - ties.base_back]
    return before & (ties.front > 0), after & (ties.back > 0)


def _in_sounds(ties: Ties, words: Spans, bases: Spans) -> Ties:
    """Turn counts of consonants into counts of sounds."""

    def side(spans: Spans, rows: np.ndarray, fronts: np.ndarray, backs: np.ndarray) -> list:
        skeleton, places = spans.skeleton
        first, last = (
            places[skeleton.starts[rows] + fronts],
            places[skeleton.ends[rows] - backs - 1],
        )
        return [rows, first - spans.starts[rows], spans.ends[rows] - last - 1]

    return Ties(*side(words, *ties.columns[:3]), *side(bases, *ties.columns[3:]))


def _widened(ties: Ties, words: Spans, bases: Spans) -> Ties:
    """Add to each stem the vowels around it that both sides have."""
    for _ in range(2):
        before, after = _could_grow(ties, words, bases)
        own = ties.word, ties.front - before, ties.back - after
        ties = Ties(*own, ties.base, ties.base_front - before, ties.base_back - after)
    return ties


def best(ties: Ties, chances: np.ndarray, most: int) -> np.ndarray:
    """Return the rows of each word's ``most`` best ties, with one for each base."""
    rows = np.flatnonzero(ranks(ties.word, chances) < 2 * most)
    rows = rows[np.argsort(-chances[rows], kind="stable")]
    rows = rows[np.unique(ties.word[rows] << 32 | ties.base[rows], return_index=True)[1]]
    return rows[ranks(ties.word[rows], chances[rows]) < most]
