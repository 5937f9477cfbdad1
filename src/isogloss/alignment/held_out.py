"""Choosing settings on words held out of the training dictionary."""

from dataclasses import dataclass

import numpy as np

from isogloss.alignment.maps import Maps
from isogloss.core.neighbours.search import CSLS_NEIGHBOURS, top_k

_SHARE, _FEWEST_WORDS, _MOST_WORDS = 0.2, 20, 1000
_SHORTLIST = 10


@dataclass(frozen=True)
class HeldOut:
    """``training`` and ``pairs`` share no source word."""

    source: np.ndarray
    target: np.ndarray
    training: np.ndarray
    pairs: np.ndarray
    device: str

    def score(self, maps: Maps) -> float:
        """Return the held-out words' mean reciprocal rank by CSLS, which is steadier than P@1.

        Only each word's nearest targets by cosine are ranked, so few radii are needed.
        """
        source, target = maps(self.source, self.target)
        words = np.unique(self.pairs[:, 0])
        rows, cosines = top_k(source[words], target, _SHORTLIST, device=self.device)
        distinct, places = np.unique(rows, return_inverse=True)
        radii = top_k(target[distinct], source, CSLS_NEIGHBOURS, device=self.device)[1].mean(axis=1)
        rows = np.take_along_axis(rows, np.argsort(radii[places] - 2 * cosines, axis=1), 1)
        right = np.isin(words[:, None] * len(target) + rows, self.pairs @ [len(target), 1])
        return float((right.any(axis=1) / (1 + right.argmax(axis=1))).mean())


def hold_out(
    source: np.ndarray,
    target: np.ndarray,
    pairs: np.ndarray,
    search_words: int,
    seed: int,
    device: str,
) -> HeldOut | None:
    """Set aside a fifth of the frequent source words, or return None if they are too few."""
    frequent = (pairs < search_words).all(axis=1)
    words = np.unique(pairs[frequent, 0])
    count = min(int(_SHARE * len(words)), _MOST_WORDS)
    if count < _FEWEST_WORDS:
        return None
    held = np.isin(pairs[:, 0], np.random.default_rng(seed).choice(words, count, replace=False))
    tables = source[:search_words], target[:search_words]
    return HeldOut(*tables, pairs[~held], pairs[held & frequent], device)
