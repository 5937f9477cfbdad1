"""The chance that a suggestion is right: a logistic model of its score among its rivals."""

from collections.abc import Sequence

import numpy as np

RIVALS = 10
SIGNALS = ("constant", "score", "share", "unseen")
_SHARPNESS = 10.0
_USUAL = np.array([0.0, 8.0, 0.2, 0.0])  # Where few held-out words leave the coefficients.
_LEEWAY = np.array([4.0, 50.0, 4.0, 2.0])


def signals(scores: np.ndarray, unseen: np.ndarray) -> np.ndarray:
    """Describe each word's row of descending scores by `SIGNALS`, in a new last axis.

    A word that is built from n-grams alone scores higher than it deserves, so it has an offset.
    """
    sharp, ones = _SHARPNESS * scores, np.ones_like(scores)
    shares = sharp - np.logaddexp.reduce(sharp[:, :RIVALS], axis=1, keepdims=True)
    return np.stack([ones, scores, shares, ones * unseen[:, None]], axis=-1)


def confidences(
    scores: np.ndarray, unseen: np.ndarray, coefficients: Sequence[float]
) -> np.ndarray:
    return (1 + np.tanh(signals(scores, unseen) @ np.asarray(coefficients) / 2)) / 2


def calibrate(scores: np.ndarray, unseen: np.ndarray, right: np.ndarray) -> list[float]:
    """Fit the coefficients to each word's best scores, and to how often each was right."""
    from scipy.optimize import minimize

    inputs = signals(scores.astype(float), unseen)

    weights = 1 / np.arange(1, scores.shape[1] + 1)  # The first suggestions matter most.

    def loss(coefficients: np.ndarray) -> float:
        odds, prior = inputs @ coefficients, np.sum((coefficients - _USUAL) ** 2 / _LEEWAY)
        return np.sum((np.logaddexp(0, odds) - right * odds) * weights) + prior

    # With no negative slope, confidence cannot contradict the order of the suggestions.
    free, rising = (None, None), (0, None)
    return minimize(loss, _USUAL, bounds=[free, rising, rising, free]).x.tolist()
