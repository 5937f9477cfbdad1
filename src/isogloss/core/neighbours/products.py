"""Inner products with keys that are floats, or whole numbers with a scale for each."""

import numpy as np

from isogloss.core.numerics import blocks

_KEYS_PER_BLOCK = 256  # As floats they stay in the processor's cache.


def multiply(
    queries: np.ndarray, keys: np.ndarray, scales: np.ndarray | None, out: np.ndarray
) -> None:
    if keys.dtype == np.float32:
        np.matmul(queries, keys.T, out=out)
    else:
        for block in blocks(len(keys), _KEYS_PER_BLOCK):
            out[:, block] = queries @ keys[block].astype(np.float32).T
    if scales is not None:
        out *= scales
