"""Dictionaries read off a shared space by CSLS, and a measure of a map that needs no dictionary."""

from dataclasses import dataclass

import numpy as np

from isogloss.core.neighbours.search import csls_radii, top_k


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
    source: np.ndarray, target: np.ndarray, device: str = "cpu", count: int = 1
) -> tuple[Candidates, Candidates]:
    """Return each word's best ``count``, forwards and backwards, in two tables of unit rows."""
    source_radii, target_radii = csls_radii(source, target, device=device)

    def best(queries: np.ndarray, keys: np.ndarray, radii: np.ndarray) -> Candidates:
        rows, margins = top_k(queries, keys, count, radii / 2, device)
        return Candidates(rows, 2 * margins, margins + radii[rows] / 2)

    return best(source, target, target_radii), best(target, source, source_radii)


def mutual_pairs(forward: Candidates, backward: Candidates) -> np.ndarray:
    """Return the pairs in which each word is the other's first choice."""
    pairs = forward.pairs()
    return pairs[backward.rows[pairs[:, 1], 0] == pairs[:, 0]]


def mean_cosine(forward: Candidates, limit: int = 10_000) -> float:
    """Return the criterion of Conneau et al. 2018: the mean cosine of frequent induced pairs."""
    frequent = forward.rows[:limit, 0] < limit
    return float(forward.cosines[:limit, 0][frequent].sum() / max(frequent.sum(), 1))
