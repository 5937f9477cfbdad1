"""Whether one system is better than another on the same items, or only luckier."""

import math
from collections.abc import Callable, Sequence

import numpy as np

Statistic = Callable[[np.ndarray], float | None]
"""A system's score on the items with the given numbers."""


def mcnemar(wins: int, losses: int) -> float:
    """The one-sided p-value, with continuity correction, that a system is no better than another.

    ``wins`` counts the items that only it got right, and ``losses`` those that only the other did.
    """
    if wins + losses == 0:
        return 1.0
    return math.erfc((wins - losses - 1) / math.sqrt(2 * (wins + losses))) / 2


def bootstrap(statistics: Sequence[Statistic], items: int, samples: int, seed: int) -> np.ndarray:
    """Return a row of scores for each system. All see the same resamples, so rows can be paired."""
    random = np.random.default_rng(seed)
    scores = np.empty((len(statistics), samples))
    for sample in range(samples):
        chosen = random.integers(items, size=items)
        scores[:, sample] = np.array([statistic(chosen) for statistic in statistics], float)
    return scores


def interval(scores: np.ndarray) -> tuple[float, float] | None:
    """The central 95% of the resamples that have a score."""
    scores = scores[~np.isnan(scores)]
    if not len(scores):
        return None
    low, high = np.percentile(scores, [2.5, 97.5]).tolist()
    return low, high
