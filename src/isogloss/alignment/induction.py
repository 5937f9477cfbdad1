"""Dictionaries read off a shared space by CSLS, and a measure of a map that needs no dictionary."""

from dataclasses import dataclass

import numpy as np

from isogloss.space.search import CSLS_NEIGHBOURS, top_k


@dataclass(frozen=True)
class Candidates:
    """Each word's nearest words on the other side, best first by 2·cosine less their radius."""

    rows: np.ndarray
    scores: np.ndarray
    cosines: np.ndarray

    def pairs(self, places: np.ndarray | int = 0) -> np.ndarray:
        """Pair each word with its candidate at the given place."""
        words = np.arange(len(self.rows))
        return np.stack([words, self.rows[words, places]], axis=1)


def candidates(
    source: np.ndarray, target: np.ndarray, device: str = "cpu", count: int = CSLS_NEIGHBOURS
) -> tuple[Candidates, Candidates]:
    """Return the forward and backward candidates of two tables of unit rows.

    Ranking only the ``count`` nearest by cosine lets one search give radii and candidates both.
    """
    forward = top_k(source, target, count, device=device)
    backward = top_k(target, source, count, device=device)
    return _ranked(*forward, backward[1]), _ranked(*backward, forward[1])


def _ranked(rows: np.ndarray, cosines: np.ndarray, other_side: np.ndarray) -> Candidates:
    scores = 2 * cosines - other_side[:, :CSLS_NEIGHBOURS].mean(axis=1)[rows]
    order = np.argsort(-scores, axis=1, kind="stable")
    return Candidates(*(np.take_along_axis(each, order, 1) for each in (rows, scores, cosines)))


def mutual_pairs(forward: Candidates, backward: Candidates) -> np.ndarray:
    """Return the pairs in which each word is the other's first choice."""
    pairs = forward.pairs()
    return pairs[backward.rows[pairs[:, 1], 0] == pairs[:, 0]]


def mean_cosine(forward: Candidates, limit: int = 10_000) -> float:
    """Return the criterion of Conneau et al. 2018: the mean cosine of frequent induced pairs."""
    frequent = forward.rows[:limit, 0] < limit
    return float(forward.cosines[:limit, 0][frequent].sum() / max(frequent.sum(), 1))
