"""Many strings at once, with a hash of any span of any of them in constant time."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from isogloss.morphology.sounds import consonant_of
from isogloss.text.words import code_points

_BASE = 0x9E3779B97F4A7C15
_END = ord("\n")
_ROWS = np.uint64((1 << 24) - 1)  # The bits that hold a row, while hashes are sorted.


def mixed(*columns: np.ndarray) -> np.ndarray:
    """Return one 64-bit hash for each row of whole numbers."""
    total = np.array(1, np.uint64)
    for column in columns:
        total = total ^ column.astype(np.uint64, copy=False)
        total *= np.uint64(_BASE)
        total ^= total >> np.uint64(29)
    return np.asarray(total)


class Spans:
    """String ``i`` is ``codes[starts[i]:ends[i]]``, and a line end stands on each side of it."""

    def __init__(self, codes: np.ndarray) -> None:
        self.codes = codes
        bounds = np.flatnonzero(codes == _END)
        self.starts, self.ends = bounds[:-1] + 1, bounds[1:]
        self.lengths = self.ends - self.starts
        values = mixed(codes, codes)
        self._bags = np.r_[np.uint64(0), values.cumsum()]
        self._sums = np.r_[np.uint64(0), (values * self._powers(_BASE)).cumsum()]
        self._inverses = self._powers(pow(_BASE, -1, 1 << 64))

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Spans":
        return cls(code_points("\n".join(["", *strings, ""])))

    def _powers(self, base: int) -> np.ndarray:
        return np.full(len(self.codes), base, np.uint64).cumprod()

    def key(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        return (self._sums.take(ends) - self._sums.take(starts)) * self._inverses.take(starts)

    def bag(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """A hash that ignores order, so that a difference of two is what was lost and gained."""
        return self._bags.take(ends) - self._bags.take(starts)

    def opening(self, rows: np.ndarray, sizes: np.ndarray | int) -> np.ndarray:
        starts = self.starts[rows]
        return self.key(starts, starts + np.minimum(sizes, self.lengths[rows]))

    def ending(self, rows: np.ndarray, sizes: np.ndarray | int) -> np.ndarray:
        ends = self.ends[rows]
        return self.key(ends - np.minimum(sizes, self.lengths[rows]), ends)

    def middle(self, rows: np.ndarray, fronts: np.ndarray, backs: np.ndarray) -> np.ndarray:
        return self.key(self.starts[rows] + fronts, self.ends[rows] - backs)

    @cached_property
    def wholes(self) -> np.ndarray:
        return self.key(self.starts, self.ends)

    def cuts(self, spare: np.ndarray, front: int, back: int) -> tuple[np.ndarray, ...]:
        """Return the row, front and back of each way to cut off at most ``spare`` sounds."""
        fronts, backs = np.indices((front + 1, back + 1)).reshape(2, -1)
        order = np.argsort(fronts + backs, kind="stable")
        rows, ways = runs(np.searchsorted((fronts + backs)[order], spare, "right"))
        return rows, fronts[order][ways], backs[order][ways]

    @cached_property
    def skeleton(self) -> tuple["Spans", np.ndarray]:
        """The strings' consonants, and the place that each has among all the sounds."""
        distinct, inverse = np.unique(self.codes, return_inverse=True)
        kinds = [each if each == _END else consonant_of(chr(each)) for each in distinct.tolist()]
        codes = np.array(kinds, np.uint32)[inverse]
        places = np.flatnonzero(codes)
        return Spans(codes[places]), places


def runs(sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For sizes 2, 0, 1 return the rows 0, 0, 2 and the places 0, 1, 0."""
    rows = np.repeat(np.arange(len(sizes)), sizes)
    return rows, np.arange(len(rows)) - (sizes.cumsum() - sizes)[rows]


class Index:
    """Finds the rows of some hashes by their value: the first ``most`` in the given ``order``."""

    def __init__(self, keys: np.ndarray, order: np.ndarray, most: int) -> None:
        # A bucket for each value of the first bits, so that a look-up needs no search.
        bits = min(len(keys).bit_length() + 1, 24)
        self._shift = np.uint64(64 - bits)
        packed = (keys[order] & ~_ROWS) | np.arange(len(order), dtype=np.uint64)
        packed.sort()
        is_first = np.diff(packed & ~_ROWS, prepend=_ROWS) != 0
        kept = runs(np.diff(np.r_[np.flatnonzero(is_first), len(packed)]))[1] < most
        self._rows = order[(packed[kept] & _ROWS).astype(np.int64)]
        self._keys = keys[self._rows]
        sizes = np.bincount((self._keys >> self._shift).astype(np.int64), minlength=1 << bits)
        self._starts = np.r_[0, sizes.cumsum()].astype(np.int32)

    def find(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return pairs of a row of ``keys`` and a row of the index, in the order of the former."""
        buckets = (keys >> self._shift).astype(np.int64)
        starts = self._starts[buckets]
        own, places = runs(self._starts[buckets + 1] - starts)
        places += starts[own]
        same = np.flatnonzero(self._keys[places] == keys[own])
        return own[same], self._rows[places[same]]


def ranks(groups: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return each row's place in its group, from 0 for the highest score. None is negative."""
    # Such floats sort as their bits do, so one sort does it all. Equals keep their order.
    worse = ~scores.astype(np.float32).view(np.uint32) >> np.uint32(11)
    return _places(groups, np.argsort(groups.astype(np.int64) << 21 | worse, kind="stable"))


def arrivals(groups: np.ndarray) -> np.ndarray:
    """Return how many earlier rows each row's group has. Groups of 16 bits sort fastest."""
    return _places(groups, np.argsort(groups, kind="stable"))


def _places(groups: np.ndarray, order: np.ndarray) -> np.ndarray:
    places = np.empty(len(order), np.int64)
    places[order] = runs(np.bincount(groups))[1]
    return places
