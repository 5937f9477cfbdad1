"""What a vocabulary alone says about sentences: the mean and the spread of its words."""

from collections.abc import Iterable

import numpy as np

from isogloss.core.numerics import unit, whitening
from isogloss.space.language import Language

_WORDS = 5000
_POWER, _FLOOR = 0.3, 0.3  # Full whitening, by the power 0.5, would raise the noise too.


def _commonest(language: Language) -> tuple[np.ndarray, np.ndarray]:
    """Return unit vectors, and each one's part in an average sentence."""
    rows = np.arange(min(len(language.words), _WORDS))
    parts = language.shares[rows] * language.weights(rows)
    return unit(language.vectors[:_WORDS]), parts / parts.sum()


def mean_word(language: Language) -> np.ndarray:
    vectors, parts = _commonest(language)
    return parts @ vectors


def word_whitening(languages: Iterable[Language]) -> np.ndarray:
    """Shrink the axes on which words vary most, as they make some sentences near to all others.

    The matrix is symmetric, so a small change of the vectors changes it little.
    """
    spreads = []
    for vectors, parts in map(_commonest, languages):
        deviations = (vectors - parts @ vectors) * np.sqrt(parts)[:, None]
        spreads.append(deviations.T @ deviations)
    return shrinking(np.sum(spreads, axis=0), _POWER, _FLOOR)


def shrinking(spread: np.ndarray, power: float, floor: float) -> np.ndarray:
    """A `whitening` whose size does not depend on that of the vectors."""
    return whitening(spread / (spread.diagonal().mean() or 1), power, floor)
