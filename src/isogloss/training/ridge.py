"""N-gram rows that predict a given vector for each word of a list."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from isogloss.space.subwords import SubwordTable
from isogloss.training.kernels.ridge import sweep
from isogloss.training.kernels.state import Side
from isogloss.training.layout import with_subwords
from isogloss.training.tables import aligned_rows


def fit_subwords(
    words: Sequence[str],
    targets: np.ndarray,
    *,
    min_n: int,
    max_n: int,
    ridge: float | np.ndarray,
    sweeps: int = 5,
    seed: int = 1,
) -> SubwordTable:
    """Minimise the squared error of the table's vectors, plus ``ridge`` times its squared rows.

    The table pools by root, so a word with few known n-grams gets a short vector. A ``ridge``
    for each word divides that word's error instead.
    """
    layout, dim = with_subwords(words, min_n, max_n), targets.shape[1]
    features = 1 / np.sqrt(layout.sizes)
    weights = layout.weights / np.repeat(features, np.diff(layout.starts))
    uses = csr_array((np.ones_like(weights), layout.rows, layout.starts))
    squares = features * (csr_array((weights, layout.rows, layout.starts)) * uses).sum(axis=1)

    table, slack = aligned_rows(layout.row_count, dim), aligned_rows(len(words), dim)
    slack[:, :dim] = targets
    side = Side(table, layout.starts, layout.rows, weights, np.float32(1))
    ridges = np.full(len(words), ridge, float)
    random = np.random.default_rng(seed)
    for _ in range(sweeps):
        order = random.permutation(len(words))
        sweep(side, slack, features, squares, ridges, order, aligned_rows(1, dim))
    del slack
    rows = table[:, :dim].astype(np.float16)
    return SubwordTable(
        rows, min_n, max_n, keys=layout.keys, key_rows=layout.key_rows, pooling="root"
    )
