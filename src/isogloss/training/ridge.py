"""N-gram rows that predict a given vector for each word of a list."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.native.fetching import new_queue
from isogloss.core.native.vectors import Table
from isogloss.core.numerics import blocks, quantised
from isogloss.core.threads import in_parallel
from isogloss.space.subwords import SubwordTable
from isogloss.space.transform import Step
from isogloss.training.kernels.ridge import sweep
from isogloss.training.kernels.state import Subwords
from isogloss.training.layout import with_subwords

_COLUMNS, _RUN = 64, 16
_TARGET_BITS = 14  # In int16, which leaves room for a row to be four times as large.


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
    random, dim = np.random.default_rng(seed), targets.shape[1]
    shuffled = random.permutation(len(words))
    layout = with_subwords([words[at] for at in shuffled.tolist()], min_n, max_n)
    features, weights = 1 / np.sqrt(layout.sizes), layout.weights
    weights /= np.repeat(features, np.diff(layout.starts))
    squares = features * _self_products(weights, layout.rows, layout.starts)
    ridges = np.full(len(words), ridge, float)[shuffled]
    # Each sweep has its own order, but takes runs of words that lie together in memory.
    runs = np.arange(len(words)) // _RUN
    orders = [random.permutation(len(words))[runs].argsort(kind="stable") for _ in range(sweeps)]

    def fit(columns: slice) -> tuple[np.ndarray, np.ndarray]:
        slack, width = Table(len(words), _COLUMNS, np.int16), targets[:, columns].shape[1]
        slack.values[:, :width], unit = quantised(targets[shuffled, columns], _TARGET_BITS, None)
        table = Table(layout.row_count, _COLUMNS, np.int16)
        side = Subwords(table, layout.starts, layout.rows, weights, np.float32(1))
        for order in orders:
            sweep(side, slack, features, squares, ridges, order, new_queue())
        del slack
        rows, units = quantised(table.values[:, :width], 8, axis=0)
        return rows, units * unit

    # The columns are independent, so only a few of them need ever be held in 16 bits.
    parts = in_parallel(fit, blocks(dim, _COLUMNS))
    rows, units = map(np.hstack, zip(*parts, strict=True))
    chain = (Step("multiply", np.diag(units)),)
    return SubwordTable(
        rows, min_n, max_n, keys=layout.keys, key_rows=layout.key_rows, chain=chain, pooling="root"
    )


def _self_products(weights: np.ndarray, rows: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Return how far each word moves when 1 is added for each of its entries, repeats included."""

    def some(block: slice) -> np.ndarray:
        bounds = starts[block.start : block.stop + 1]
        own = slice(bounds[0], bounds[-1])
        places = rows[own], bounds - bounds[0]
        uses = csr_array((np.ones_like(weights[own]), *places))
        return (csr_array((weights[own], *places)) * uses).sum(axis=1)

    return np.concatenate(in_parallel(some, blocks(len(starts) - 1)))
