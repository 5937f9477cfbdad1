"""Many strings at once, with a hash of any span of any of them in constant time."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from isogloss.morphology.sounds import consonant_of
from isogloss.text.words import code_points

_BASE = 0x9E3779B97F4A7C15
_END = ord("\n")


def mixed(*columns: np.ndarray) -> np.ndarray:
    """Return one 64-bit hash for each row of whole numbers."""
    total = np.uint64(1)
    for column in columns:
        total = (total ^ column.astype(np.uint64, copy=False)) * np.uint64(_BASE)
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
        return (self._sums[ends] - self._sums[starts]) * self._inverses[starts]

    def bag(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """A hash that ignores order, so that a difference of two is what was lost and gained."""
        return self._bags[ends] - self._bags[starts]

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


def joined(keys: np.ndarray, ordered: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Pair the row of each key with the first ``most`` rows of sorted keys that equal it."""
    if not len(ordered):
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    # Most keys match nothing, and a table of bits says so faster than a search.
    shift = np.uint64(64 - min(len(ordered).bit_length() + 3, 24))
    present = np.zeros(1 << (64 - int(shift)), bool)
    present[ordered >> shift] = True
    rows = np.flatnonzero(present[keys >> shift])
    rows = rows[np.argsort(keys[rows])]
    first = np.searchsorted(ordered, keys[rows])
    found, places = runs(np.minimum(np.searchsorted(ordered, keys[rows], "right") - first, most))
    return rows[found], first[found] + places


def ranks(groups: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return each row's place in its group, from 0 for the highest score."""
    by_score = np.empty(len(scores), np.int64)
    by_score[np.argsort(-scores, kind="stable")] = np.arange(len(scores))
    order = np.argsort(groups.astype(np.int64) * len(scores) + by_score)
    places = np.empty(len(order), np.int64)
    places[order] = runs(np.bincount(groups))[1]
    return places
