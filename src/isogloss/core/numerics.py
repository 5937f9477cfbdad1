"""Arithmetic that several layers need. Each piece stands here once."""

from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import Any, TypeVar

import numpy as np

_ROWS_PER_BLOCK = 4096
_Item = TypeVar("_Item")


def blocks(count: int, size: int = _ROWS_PER_BLOCK) -> list[slice]:
    return [slice(at, at + size) for at in range(0, count, size)]


def evenly(total: int, most: int) -> np.ndarray:
    """Return at ``most`` so many places among ``total``, at even steps."""
    count = min(total, most)
    return np.arange(count) * total // max(count, 1)


def sampled(items: Sequence[_Item], most: int) -> list[_Item]:
    return [items[at] for at in evenly(len(items), most)]


def rows_in(index: Mapping[str, int], words: Sequence[str]) -> np.ndarray:
    """Return each word's row, or -1 for one that is not indexed."""
    return np.fromiter(map(index.get, words, repeat(-1)), np.int64, len(words))


def lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def unit(vectors: np.ndarray) -> np.ndarray:
    """Return the rows at length 1. A zero row stays zero."""
    sizes = lengths(vectors)[..., None]
    return vectors / np.where(sizes > 0, sizes, 1)


def whitening(
    covariance: np.ndarray, power: float, floor: float, width: int | None = None
) -> np.ndarray:
    """Raise a covariance to ``-power``, after adding ``floor`` times its mean variance to each.

    The power 0.5 whitens in full. With a ``width``, rows come out on so many main axes, and are
    not turned back to their own.
    """
    variances, axes = (each[..., ::-1] for each in np.linalg.eigh(covariance))
    scaled = axes * (variances.clip(0) + floor * (variances.mean() or 1)) ** -power
    return scaled @ axes.T if width is None else np.ascontiguousarray(scaled[:, :width])


def quantised(values: np.ndarray, bits: int, axis: int | None = 1) -> tuple[np.ndarray, np.ndarray]:
    """Return whole numbers of so many bits, and what a 1 stands for.

    Each row has a unit of its own; with ``axis`` 0 each column, and with None the whole table.
    """
    # In blocks, as a copy of all as floats would set the peak of memory.
    parts = blocks(max(len(values), 1))
    sizes = (abs(values[rows].astype(np.float32)) for rows in parts)
    largest = np.concatenate([each.max(axis, keepdims=True, initial=0) for each in sizes])
    units = (largest if axis == 1 else largest.max(0, keepdims=True)) / (2 ** (bits - 1) - 1)
    divisors = np.broadcast_to(np.where(units > 0, units, 1), values.shape)
    whole = np.empty(values.shape, np.int8 if bits <= 8 else np.int16)
    for rows in parts:
        whole[rows] = np.rint(values[rows] / divisors[rows])
    return whole, units.ravel()


def adam(
    slope: Any, mean: Any, square: Any, step: int, decay: float, square_decay: float
) -> tuple[Any, Any, Any]:
    """Return Adam's direction (Kingma and Ba 2015) and its new moments, for arrays or scalars."""
    mean = decay * mean + (1 - decay) * slope
    square = square_decay * square + (1 - square_decay) * slope * slope
    correction = (1 - square_decay**step) ** 0.5 / (1 - decay**step)
    return correction * mean / (np.sqrt(square) + 1e-8), mean, square
