"""The chance that a suggestion is right: a logistic model of its CSLS score among its rivals."""

from collections.abc import Sequence

import numpy as np

RIVALS = 10
_SHARPNESS = 10.0
_USUAL = np.array([0.0, 4.0, 0.8])  # Where few held-out words leave the coefficients.


def signals(scores: np.ndarray) -> np.ndarray:
    """Describe descending scores, in the last axis: a constant, each one, and its log share."""
    sharp = _SHARPNESS * scores
    shares = sharp - np.logaddexp.reduce(sharp[..., :RIVALS], axis=-1, keepdims=True)
    return np.stack([np.ones_like(scores), scores, shares], axis=-1)


def confidences(scores: np.ndarray, coefficients: Sequence[float]) -> np.ndarray:
    return (1 + np.tanh(signals(scores) @ np.asarray(coefficients) / 2)) / 2


def calibrate(scores: np.ndarray, right: np.ndarray) -> list[float]:
    """Fit the coefficients to each word's best scores, and to which of them were right."""
    from scipy.optimize import minimize

    inputs = signals(scores.astype(float))

    def loss(coefficients: np.ndarray) -> float:
        odds = inputs @ coefficients
        return (
            np.sum(np.logaddexp(0, odds) - right * odds) + np.sum((coefficients - _USUAL) ** 2) / 4
        )

    # With no negative slope, confidence cannot contradict the order of the suggestions.
    return minimize(loss, _USUAL, bounds=[(None, None), (0, None), (0, None)]).x.tolist()
