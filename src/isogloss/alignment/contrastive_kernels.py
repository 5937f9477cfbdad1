"""The softmax over each word's own negatives, without gathering them into one large array."""

import math

import numpy as np

from isogloss.core.native.jit import kernel
from isogloss.core.native.lanes import LANES, load, row, splat, store, total


@kernel
def weigh_negatives(
    queries: np.ndarray,
    keys: np.ndarray,
    negatives: np.ndarray,
    totals: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add exp(query · key) to ``totals``, and that multiple of the key to ``sums``.

    The width of the rows is a multiple of LANES.
    """
    width = queries.shape[1]
    for i in range(len(queries)):
        query, weighted = row(queries, i), row(sums, i)
        for j in range(negatives.shape[1]):
            key, products = row(keys, negatives[i, j]), splat(0)
            for at in range(0, width, LANES):
                products = products + load(query, at) * load(key, at)
            weight = math.exp(total(products))
            totals[i] += weight
            for at in range(0, width, LANES):
                store(weighted, at, load(weighted, at) + splat(weight) * load(key, at))
