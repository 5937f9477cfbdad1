"""A small network that ranks a word's candidates, and its fit to words whose answers are known."""

import json
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

import msgspec
import numpy as np

from isogloss.core.numerics import adam

_WORDS_PER_STEP = 64
_POINTWISE = 0.3  # This share of the loss makes log-odds comparable between words.


@dataclass(frozen=True)
class Network:
    """One hidden layer of rectifiers, beside a direct linear path, over the named ``features``."""

    features: list[str]
    mean: np.ndarray
    spread: np.ndarray
    hidden: np.ndarray
    output: np.ndarray
    direct: np.ndarray

    def inputs(self, features: np.ndarray) -> np.ndarray:
        """Standardise the features, bound those that the training never saw, and add a constant."""
        scaled = np.clip((features - self.mean) / self.spread, -8, 8)
        return np.concatenate([scaled, np.ones_like(scaled[..., :1])], axis=-1)

    def log_odds(self, inputs: np.ndarray) -> np.ndarray:
        return np.maximum(inputs @ self.hidden, 0) @ self.output + inputs @ self.direct


@cache
def shipped(package: str, name: str) -> Network:
    """Return the network in a JSON file of the package. It is shared, so change only a copy."""
    text = files(package).joinpath(name).read_bytes()
    return msgspec.json.decode(text, type=Network, dec_hook=lambda _, a: np.array(a, np.float32))


def as_json(network: Network) -> str:
    """Return what `shipped` reads."""
    parts = {name: part for name, part in vars(network).items() if name != "features"}
    rounded = {name: np.round(part.astype(float), 4).tolist() for name, part in parts.items()}
    return json.dumps({"features": network.features} | rounded) + "\n"


def gradients(network: Network, inputs: np.ndarray, right: np.ndarray) -> list[np.ndarray]:
    """Return the mean loss's slopes for the hidden, output and direct weights.

    A word's loss is -log of its right candidates' share of a softmax, if it has any, plus
    `_POINTWISE` times each candidate's logistic loss.
    """
    from scipy.special import expit, softmax  # Slow to import, and translating needs neither.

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
    moments = [np.zeros((2, *each.shape), each.dtype) for each in weights]
    network = replace(start, hidden=weights[0], output=weights[1], direct=weights[2])
    random = np.random.default_rng(seed)
    for step in range(1, steps + 1):
        drawn = random.integers(len(right), size=_WORDS_PER_STEP)
        slopes = gradients(network, inputs[drawn], right[drawn])
        for weight, anchor, slope, own in zip(weights, anchors, slopes, moments, strict=True):
            slope += pull * (weight - anchor)
            direction, own[0], own[1] = adam(slope, own[0], own[1], step, 0.9, 0.99)
            weight -= rate * (1 - step / steps) * direction
    return network
