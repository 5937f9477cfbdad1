"""The two passes over a block's features by which `Frames` are fitted."""

import numpy as np

from isogloss.core.native.jit import kernel
from isogloss.core.native.lanes import row

_RATE, _DAMPING = np.float32(0.3), np.float32(0.4)


@kernel
def add_weights(
    starts: np.ndarray, features: np.ndarray, weights: np.ndarray, odds: np.ndarray
) -> None:
    """Add to each token's ``odds`` the weights of its features."""
    for token in range(len(odds)):
        sums = row(odds, token)
        for entry in range(starts[token], starts[token + 1]):
            own = row(weights, features[entry])
            for label in range(odds.shape[1]):
                sums[label] += own[label]


@kernel
def step_weights(
    features: np.ndarray,
    starts: np.ndarray,
    tokens: np.ndarray,
    errors: np.ndarray,
    weights: np.ndarray,
    squares: np.ndarray,
    slopes: np.ndarray,
) -> None:
    """Take a step of AdaGrad for each of the ``features``, by the errors of its ``tokens``."""
    for at in range(len(features)):
        for label in range(len(slopes)):
            slopes[label] = 0
        for entry in range(starts[at], starts[at + 1]):
            error = row(errors, tokens[entry])
            for label in range(len(slopes)):
                slopes[label] += error[label]
        own, sums = row(weights, features[at]), row(squares, features[at])
        for label in range(len(slopes)):
            sums[label] += slopes[label] * slopes[label]
            own[label] -= _RATE * slopes[label] / np.sqrt(sums[label] + _DAMPING)
