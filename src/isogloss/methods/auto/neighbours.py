"""For each word, the translated words of its language that are used most like it."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.neighbours.search import top_k
from isogloss.methods.auto.usage import Monolingual

SURE = 0.3  # The strength of a pair from which its word is an anchor.
_KEPT, _SPARE = 20, 8  # The spare ones replace those that a trial holds out.
_NEAR, _FALLOFF, _MOST_ANCHORS = 0.7, 0.15, 10_000


class Neighbours(NamedTuple):
    anchors: list[str]
    nearest: np.ndarray  # A row for each word of the model, with places in ``anchors``.
    weights: np.ndarray

    @classmethod
    def find(cls, model: Monolingual, translated: Collection[str]) -> "Neighbours":
        words = model.language.words
        rows = np.flatnonzero([word in translated for word in words])[:_MOST_ANCHORS]
        if not len(rows):
            return cls([], np.zeros((len(words), 0), np.int32), np.zeros((len(words), 0)))
        usage = np.hstack([model.centred("meaning"), model.centred("context")]) / 2**0.5
        nearest, cosines = top_k(usage, usage[rows], _KEPT + _SPARE)
        weights = np.exp((cosines - _NEAR) / _FALLOFF) * (rows[nearest] != np.c_[: len(words)])
        return cls([words[at] for at in rows], nearest.astype(np.int32), weights)

    def shares(self, usable: np.ndarray) -> csr_array:
        """Weigh the ``usable`` anchors for each word. With none near, the sum stays short."""
        live = usable[self.nearest]
        shares = self.weights * (live & (np.cumsum(live, axis=1) <= _KEPT))
        shares /= 1 + shares.sum(axis=1, keepdims=True)
        starts, shape = np.arange(len(shares) + 1) * shares.shape[1], (len(shares), len(usable))
        return csr_array((shares.ravel(), self.nearest.ravel(), starts), shape)
