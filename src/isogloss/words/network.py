"""Fits the network that ranks translations, from words whose answers are known."""

import numpy as np
from scipy.special import expit, softmax

from isogloss.words.ranking import Network

_WORDS_PER_STEP = 64
_POINTWISE = 0.3  # This share of the loss makes log-odds comparable between words.


def gradients(network: Network, inputs: np.ndarray, right: np.ndarray) -> list[np.ndarray]:
    """Return the mean loss's slopes for the hidden, output and direct weights.

    A word's loss is -log of its right candidates' share of a softmax, if it has any, plus
    `_POINTWISE` times each candidate's logistic loss.
    """
    flat = inputs.reshape(-1, inputs.shape[-1])
    hidden = np.maximum(flat @ network.hidden, 0)
    odds = (hidden @ network.output + flat @ network.direct).reshape(right.shape)
    hopeful = right.any(axis=1, keepdims=True)
    among_right = softmax(np.where(right | ~hopeful, odds, -np.inf), axis=1)
    errors = softmax(odds, axis=1) - among_right + _POINTWISE * (expit(odds) - right)
    errors = errors.ravel() / len(right)
    by_hidden = flat.T @ ((hidden > 0) * errors[:, None]) * network.output
    return [by_hidden, errors @ hidden, errors @ flat]


def descend(
    start: Network,
    inputs: np.ndarray,
    right: np.ndarray,
    *,
    steps: int,
    rate: float,
    pull: float,
    towards_start: bool,
    seed: int = 1,
) -> Network:
    """Run Adam with a falling rate. ``pull`` draws the weights to zero, or to where they began."""
    weights = [start.hidden.copy(), start.output.copy(), start.direct.copy()]
    anchors = [each * towards_start for each in weights]
    means, squares = ([np.zeros_like(each) for each in weights] for _ in range(2))
    network, random = Network(start.mean, start.spread, *weights), np.random.default_rng(seed)
    for step in range(1, steps + 1):
        drawn = random.integers(len(right), size=_WORDS_PER_STEP)
        slopes = gradients(network, inputs[drawn], right[drawn])
        size = rate * (1 - step / steps) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for weight, anchor, slope, mean, square in zip(
            weights, anchors, slopes, means, squares, strict=True
        ):
            slope += pull * (weight - anchor)
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            weight -= size * mean / (np.sqrt(square) + 1e-7)
    return network
