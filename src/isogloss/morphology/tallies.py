"""Sums by key, which learning makes and stores, and which a later question only reads."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from isogloss.morphology.spans import mixed
from isogloss.store.records import check_array

_NEGLIGIBLE = 0.05


class Keys:
    """A key for each row, made of one or more columns."""

    def __init__(self, *columns: np.ndarray) -> None:
        self.values = (mixed(*columns) >> np.uint64(32)).astype(np.uint32)

    @classmethod
    def known(cls, values: np.ndarray) -> "Keys":
        keys = cls.__new__(cls)
        keys.values = values
        return keys

    def first(self, count: int) -> "Keys":
        """Return the keys of the first rows, which need no sorting of their own."""
        part, (distinct, places) = self.known(self.values[:count]), self.grouped
        part.grouped = distinct, places[:count]
        return part

    @cached_property
    def grouped(self) -> tuple[np.ndarray, np.ndarray]:
        """The distinct keys in order, and each row's place among them."""
        # With the row in its low half, a plain sort does the work of a slower `argsort`.
        halves = np.empty((len(self.values), 2), "<u4")
        halves[:, 0], halves[:, 1] = np.arange(len(halves), dtype=np.uint32), self.values
        halves.view("<u8").ravel().sort()
        rows, ordered = halves.T
        is_first = np.ones(len(halves), bool)
        np.not_equal(ordered[1:], ordered[:-1], out=is_first[1:])
        places = np.empty(len(halves), np.int64)
        places[rows] = is_first.cumsum(dtype=np.int32) - 1
        return ordered[is_first], places


@dataclass(frozen=True)
class Tally:
    keys: np.ndarray
    sums: np.ndarray

    @classmethod
    def of(cls, keys: Keys, weights: np.ndarray) -> "Tally":
        distinct, places = keys.grouped
        return cls(distinct, np.bincount(places, weights, len(distinct)).astype(np.float32))

    def at(self, keys: Keys) -> np.ndarray:
        distinct, places = keys.grouped
        if distinct is self.keys:
            return self.sums[places]
        if not len(self.keys):
            return np.zeros(len(places), np.float32)
        rows = np.searchsorted(self.keys, distinct).clip(max=len(self.keys) - 1)
        return np.where(self.keys[rows] == distinct, self.sums[rows], 0)[places]

    def compact(self) -> "Tally":
        kept = self.sums > _NEGLIGIBLE
        return Tally(self.keys[kept], self.sums[kept])


class Book:
    """Named tallies. With none given it learns them, so one code serves both uses."""

    def __init__(self, tallies: dict[str, Tally] | None = None) -> None:
        self.learns = tallies is None
        self.tallies = {} if tallies is None else tallies

    def tally(self, name: str, keys: Keys, weights: np.ndarray) -> Tally:
        if self.learns:
            self.tallies[name] = Tally.of(keys, weights)
        return self.tallies[name]

    def others(self, name: str, keys: Keys, weights: np.ndarray) -> np.ndarray:
        """Return what the other rows of each key weigh: a rule needs other words to bear it out."""
        sums = self.tally(name, keys, weights).at(keys)
        return np.maximum(sums - weights, 0, dtype=np.float32) if self.learns else sums

    def total(self, name: str, weights: np.ndarray) -> float:
        nothing = Keys(np.zeros(1, np.int64))
        return float(self.tally(name, nothing, weights.sum(keepdims=True)).at(nothing)[0])

    def shelved(self) -> "Shelf":
        kept = [each.compact() for each in self.tallies.values()]
        ends = np.cumsum([len(each.keys) for each in kept]).tolist()
        keys, sums = ([getattr(each, part) for each in kept] for part in ("keys", "sums"))
        return Shelf(list(self.tallies), ends, np.concatenate(keys), np.concatenate(sums))


@dataclass(frozen=True)
class Shelf:
    """A book's tallies end to end, so that they are stored as two arrays."""

    names: list[str]
    ends: list[int]
    keys: np.ndarray
    sums: np.ndarray

    def __post_init__(self) -> None:
        check_array(self.keys, "u", self.ends[len(self.names) - 1])
        check_array(self.sums, "f", len(self.keys))

    def opened(self) -> Book:
        spans = map(slice, [0, *self.ends], self.ends)
        tallies = (Tally(self.keys[span], self.sums[span]) for span in spans)
        return Book(dict(zip(self.names, tallies, strict=True)))
