"""N-gram rows that predict a given vector for each word of a list."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from isogloss.native.fetching import new_queue
from isogloss.native.vectors import Table
from isogloss.space.subwords import SubwordTable
from isogloss.space.transform import Step
from isogloss.threads import in_parallel
from isogloss.training.kernels.ridge import sweep
from isogloss.training.kernels.state import Subwords
from isogloss.training.layout import with_subwords

_COLUMNS = 48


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
    for each word divides that word's error instead. The rows are rounded to 8 bits.
    """
    layout, dim = with_subwords(words, min_n, max_n), targets.shape[1]
    features = 1 / np.sqrt(layout.sizes)
    weights = layout.weights / np.repeat(features, np.diff(layout.starts))
    uses = csr_array((np.ones_like(weights), layout.rows, layout.starts))
    squares = features * (csr_array((weights, layout.rows, layout.starts)) * uses).sum(axis=1)

    ridges, random = np.full(len(words), ridge, float), np.random.default_rng(seed)
    orders = [random.permutation(len(words)) for _ in range(sweeps)]
    rows, units = np.empty((layout.row_count, dim), np.int8), np.empty(dim, np.float32)

    def fit(columns: slice) -> None:
        width = len(units[columns])
        slack = Table(len(words), _COLUMNS)
        slack.values[:, :width] = targets[:, columns]
        side = Subwords(
            Table(layout.row_count, _COLUMNS), layout.starts, layout.rows, weights, np.float32(1)
        )
        for order in orders:
            sweep(side, slack, features, squares, ridges, order, new_queue())
        table = side.table.values[:, :width]
        units[columns] = np.maximum(table.max(axis=0), -table.min(axis=0)) / 127
        table /= units[columns].clip(1e-30)
        rows[:, columns] = np.rint(table, out=table)

    # The columns are independent, so only a few of them need ever be held as floats.
    in_parallel(fit, [slice(at, at + _COLUMNS) for at in range(0, dim, _COLUMNS)])
    chain = (Step("multiply", np.diag(units)),)
    return SubwordTable(
        rows, min_n, max_n, keys=layout.keys, key_rows=layout.key_rows, chain=chain, pooling="root"
    )
