"""What a vocabulary alone says about sentences: its words' weights, their mean and their spread."""

from collections.abc import Iterable

import numpy as np

from isogloss.space.language import Language
from isogloss.space.transform import unit

_HALF_WEIGHT = np.float32(2e-3)  # The share of a corpus at which a word counts half.
_WORDS = 5000
_POWER, _FLOOR = 0.3, 0.3  # Full whitening, by the power 0.5, would raise the noise too.


def word_shares(language: Language) -> np.ndarray:
    counts = language.counts
    if counts is None or not counts.any():  # Imported vectors keep only their order: Zipf's law.
        counts = 1 / np.arange(1, len(language.words) + 1)
    return (counts / counts.sum()).astype(np.float32)


def weights_of(shares: np.ndarray) -> np.ndarray:
    """Smooth inverse frequency (Arora et al. 2017)."""
    return _HALF_WEIGHT / (_HALF_WEIGHT + shares)


def _commonest(language: Language) -> tuple[np.ndarray, np.ndarray]:
    """Return unit vectors, and each one's part in an average sentence."""
    shares = word_shares(language)[:_WORDS]
    parts = shares * weights_of(shares)
    return unit(language.vectors[:_WORDS]), parts / parts.sum()


def mean_word(language: Language) -> np.ndarray:
    vectors, parts = _commonest(language)
    return parts @ vectors


def whitening(languages: Iterable[Language]) -> np.ndarray:
    """Shrink the axes on which words vary most, as they make some sentences near to all others.

    The matrix is symmetric, so a small change of the vectors changes it little.
    """
    spreads = []
    for vectors, parts in map(_commonest, languages):
        deviations = (vectors - parts @ vectors) * np.sqrt(parts)[:, None]
        spreads.append(deviations.T @ deviations)
    return shrinking(np.sum(spreads, axis=0), _POWER, _FLOOR)


def shrinking(spread: np.ndarray, power: float, floor: float) -> np.ndarray:
    """Raise a covariance to ``-power``. The ``floor`` is a share of its mean variance."""
    variances, axes = np.linalg.eigh(spread)
    return (axes * (variances / (variances.mean() or 1) + floor) ** -power) @ axes.T
