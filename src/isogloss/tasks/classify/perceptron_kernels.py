"""One epoch of a small perceptron: tanh layers, dropout before each layer, softmax and Adam.

``sizes`` holds the width of the input and of each layer. ``parameters`` holds the layers in
order, each as one row of weights for each unit, with the unit's bias at the end of its row.
"""

import math

import numpy as np
from numba import njit

from isogloss.core.native.jit import cached
from isogloss.core.numerics import adam

_compiled = njit(nogil=True, fastmath=True, error_model="numpy")
_adam = njit(fastmath=True, error_model="numpy", inline="always")(adam)

_RATE, _DECAY, _SQUARE_DECAY = 1e-3, 0.9, 0.999


@cached
@_compiled
def _drop(values: np.ndarray, kept: np.ndarray, dropout: float, seed: int) -> None:
    """Hashing a counter, unlike stepping a generator, compiles to vector instructions."""
    threshold, scale = np.uint32(dropout * 2**32), np.float32(1 / (1 - dropout))
    for i in range(values.size):
        bits = np.uint32(np.uint32(seed) + np.uint32(i) * np.uint32(0x9E3779B9))
        bits = np.uint32(np.uint32(bits ^ (bits >> np.uint32(16))) * np.uint32(0x85EBCA6B))
        bits = np.uint32(np.uint32(bits ^ (bits >> np.uint32(13))) * np.uint32(0xC2B2AE35))
        kept[i] = values[i] * (scale if bits >= threshold else np.float32(0))
    kept[values.size] = 1  # Meets the bias.


@cached
@_compiled
def add_gradient(
    parameters: np.ndarray,
    sizes: np.ndarray,
    document: np.ndarray,
    label: int,
    dropout: float,
    seeds: np.ndarray,
    scratch: np.ndarray,
    gradient: np.ndarray,
) -> None:
    """Add the gradient of one document's cross-entropy. ``seeds`` has one seed for each layer."""
    inputs, outputs, errors = scratch[0], scratch[1], scratch[2]
    last, start = len(sizes) - 2, 0
    for layer in range(last + 1):
        width, kept = sizes[layer] + 1, inputs[layer]
        _drop(outputs[layer - 1, : width - 1] if layer else document, kept, dropout, seeds[layer])
        for unit in range(sizes[layer + 1]):
            weights, total = parameters[start : start + width], np.float32(0)
            for i in range(weights.size):
                total += weights[i] * kept[i]
            outputs[layer, unit] = total if layer == last else math.tanh(total)
            start += width

    classes, peak, total = sizes[-1], outputs[last, : sizes[-1]].max(), np.float32(0)
    for unit in range(classes):
        errors[last, unit] = math.exp(outputs[last, unit] - peak)
        total += errors[last, unit]
    for unit in range(classes):
        errors[last, unit] = errors[last, unit] / total - (unit == label)

    for layer in range(last, -1, -1):
        width, kept = sizes[layer] + 1, inputs[layer]
        start -= width * sizes[layer + 1]
        for unit in range(sizes[layer + 1]):
            row, error = gradient[start + unit * width :][:width], errors[layer, unit]
            for i in range(row.size):
                row[i] += error * kept[i]
        for i in range(width - 1 if layer else 0):
            total, output = np.float32(0), outputs[layer - 1, i]
            for unit in range(sizes[layer + 1]):
                total += errors[layer, unit] * parameters[start + unit * width + i]
            dropped = kept[i] == 0 and output != 0
            errors[layer - 1, i] = 0 if dropped else total * (1 - output**2) / (1 - dropout)


@cached
@_compiled
def train_epoch(
    parameters: np.ndarray,
    sizes: np.ndarray,
    documents: np.ndarray,
    labels: np.ndarray,
    order: np.ndarray,
    batch: int,
    dropout: float,
    seeds: np.ndarray,
    moments: np.ndarray,
    step: int,
) -> int:
    """Take one Adam step for each batch of ``order``. Return the number of steps so far."""
    scratch = np.zeros((3, len(sizes) - 1, sizes.max() + 1), np.float32)
    gradient, mean, square = np.zeros_like(parameters), moments[0], moments[1]
    for start in range(0, len(order), batch):
        rows = order[start : start + batch]
        for row in rows:
            add_gradient(
                parameters,
                sizes,
                documents[row],
                labels[row],
                dropout,
                seeds[row],
                scratch,
                gradient,
            )
        step += 1
        time = float(step)  # A whole power is a loop, which the compiler leaves inside this one.
        for i in range(parameters.size):
            slope = gradient[i] / np.float32(len(rows))
            way, mean[i], square[i] = _adam(slope, mean[i], square[i], time, _DECAY, _SQUARE_DECAY)
            parameters[i] -= _RATE * way
            gradient[i] = 0
    return step
