"""What a word's sentence says about its glosses: a logistic model over hashed clues.

The weights go by the hash of a label and a clue, so they hold no text. They learn by AdaGrad,
which takes one more sentence as it takes the first thousand.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from isogloss.store.records import check_array

_BITS = 21
_RATE, _DAMPING = 0.12, 0.5
_EPOCHS = 3
_CHOICES_PER_STEP = 128


@lru_cache(1 << 17)
def hashed(text: str) -> int:
    """An odd number of 64 bits, which is the same on every machine."""
    digest = blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little") | 1


def hashes(texts: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(hashed, texts), np.uint64)


class Choice(NamedTuple):
    """Labels with the log chances that counts give them. The first is the right one."""

    clues: np.ndarray
    labels: list[str]
    priors: list[float]


@dataclass(frozen=True)
class Weights:
    """The cells that are in use, each with its weight and the sum of its squared slopes."""

    cells: np.ndarray
    values: np.ndarray

    def __post_init__(self) -> None:
        check_array(self.cells, "u", None)
        check_array(self.values, "f", len(self.cells), 2)
        if self.cells.max(initial=0) >> _BITS:
            raise ValueError("a weight lies outside its table")


class Context:
    def __init__(self, stored: Weights | None = None) -> None:
        self._weights, self._squares = np.zeros((2, 1 << _BITS), np.float32)
        if stored:
            self._weights[stored.cells], self._squares[stored.cells] = stored.values.T

    def stored(self) -> Weights:
        cells = np.flatnonzero(np.abs(self._weights) > 2e-3).astype(np.uint32)
        values = np.stack([self._weights[cells], np.minimum(self._squares[cells], 6e4)], axis=1)
        return Weights(cells, values.astype(np.float16))

    def scores(self, labels: Sequence[str], clues: np.ndarray) -> list[float]:
        return self._weights[_cells(hashes(labels)[:, None], clues)].sum(axis=1).tolist()

    def learn(self, choices: Sequence[Choice]) -> None:
        random = np.random.default_rng(1)
        for _ in range(_EPOCHS):
            order = random.permutation(len(choices)).tolist()
            for start in range(0, len(order), _CHOICES_PER_STEP):
                self._step([choices[at] for at in order[start : start + _CHOICES_PER_STEP]])

    def _step(self, choices: list[Choice]) -> None:
        sizes = np.array([len(each.labels) for each in choices])
        firsts = np.cumsum(sizes) - sizes
        widths = np.repeat([len(each.clues) for each in choices], sizes)
        labels = hashes(label for each in choices for label in each.labels)
        clues = np.concatenate([each.clues for each in choices for _ in each.labels])
        cells = _cells(labels.repeat(widths), clues)
        scores = np.add.reduceat(self._weights[cells], np.cumsum(widths) - widths)
        scores += [prior for each in choices for prior in each.priors]
        odds = np.exp(scores - np.maximum.reduceat(scores, firsts).repeat(sizes))
        errors = odds / np.add.reduceat(odds, firsts).repeat(sizes)
        errors[firsts] -= 1
        slopes = errors.repeat(widths)
        np.add.at(self._squares, cells, slopes * slopes)
        np.add.at(self._weights, cells, -_RATE * slopes / np.sqrt(self._squares[cells] + _DAMPING))


def _cells(labels: np.ndarray, clues: np.ndarray) -> np.ndarray:
    return (labels * clues >> np.uint64(64 - _BITS)).astype(np.intp)
