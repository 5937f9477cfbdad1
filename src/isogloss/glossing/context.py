"""What a word's sentence says about its glosses: a logistic model over hashed clues.

The weights go by the hash of a label and a clue, so they hold no text. They learn by AdaGrad,
which takes one more sentence as it takes the first thousand.
"""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b

import numpy as np

from isogloss.store.records import check_array

_BITS = 21
_SHIFT = np.uint64(64 - _BITS)
_EPOCHS = 3


@lru_cache(1 << 17)
def hashed(text: str) -> int:
    """An odd number of 64 bits, which is the same on every machine."""
    digest = blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "little") | 1


def hashes(texts: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(hashed, texts), np.uint64)


class Lessons:
    """Choices to learn from. Many share their clues, or their labels."""

    def __init__(self) -> None:
        self.choices, self.clues = array("q"), array("Q")
        self.labels, self.priors = array("Q"), array("d")

    def add_clues(self, clues: Iterable[int]) -> tuple[int, int]:
        start = len(self.clues)
        self.clues.extend(clues)
        return start, len(self.clues)

    def add_labels(self, priors: Mapping[str, float]) -> tuple[int, int]:
        """Take the log chances that counts give them. The first is the right one."""
        self.labels.extend(map(hashed, priors))
        self.priors.extend(priors.values())
        return len(self.labels) - len(priors), len(self.labels)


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
        return self._weights[hashes(labels)[:, None] * clues >> _SHIFT].sum(axis=1).tolist()

    def learn(self, lessons: Lessons) -> None:
        from isogloss.glossing.context_kernels import learn_choices  # Glossing needs no Numba.

        choices, random = np.array(lessons.choices).reshape(-1, 4), np.random.default_rng(1)
        table = self._weights, self._squares, _SHIFT
        arrays = [np.array(each) for each in (lessons.clues, lessons.labels, lessons.priors)]
        odds = np.zeros((choices[:, 3] - choices[:, 2]).max(initial=0))
        for _ in range(_EPOCHS):
            learn_choices(*table, random.permutation(choices), *arrays, odds)
