"""The steps of AdaGrad by which `Context` learns."""

import math

import numpy as np

from isogloss.core.native.jit import kernel

_RATE, _DAMPING = 0.12, 0.5
_LEAST_ERROR = 0.005  # A smaller one is not worth its step.


@kernel
def learn_choices(
    weights: np.ndarray,
    squares: np.ndarray,
    shift: np.uint64,
    choices: np.ndarray,
    clues: np.ndarray,
    labels: np.ndarray,
    priors: np.ndarray,
    odds: np.ndarray,
) -> None:
    """A row of ``choices`` has the span of its clues and that of its labels, the right one first.

    ``odds`` is room for the labels of one choice.
    """
    for row in range(len(choices)):
        start, end, first, last = choices[row, 0], choices[row, 1], choices[row, 2], choices[row, 3]
        total = 0.0
        for label in range(first, last):
            score = priors[label]
            for clue in range(start, end):
                score += weights[labels[label] * clues[clue] >> shift]
            odds[label - first] = math.exp(score)
            total += odds[label - first]
        for label in range(first, last):
            error = odds[label - first] / total - (label == first)
            if abs(error) > _LEAST_ERROR:
                for clue in range(start, end):
                    cell = labels[label] * clues[clue] >> shift
                    squares[cell] += error * error
                    weights[cell] -= _RATE * error / math.sqrt(squares[cell] + _DAMPING)
