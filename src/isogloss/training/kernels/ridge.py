"""Ridge regression on n-gram rows, by coordinate ascent on its dual."""

import numpy as np

from isogloss.core.native.fetching import expect, fetch
from isogloss.core.native.jit import kernel
from isogloss.core.native.lanes import splat
from isogloss.core.native.vectors import Table, add, read, rounded
from isogloss.training.kernels.rows import compose, expect_word
from isogloss.training.kernels.state import Subwords


@kernel
def sweep(
    side: Subwords,
    slack: Table,
    features: np.ndarray,
    squares: np.ndarray,
    ridges: np.ndarray,
    order: np.ndarray,
    queue: np.ndarray,
) -> None:
    """Solve exactly for each word in ``order``, with the other words held still.

    ``slack`` starts as the targets, and is kept at target - ridge * dual. ``features`` holds the
    value of each of a word's features, and ``squares`` the squared length of them all.
    """
    for at in range(len(order)):
        word = order[at]
        ridge = ridges[word]
        if at + 1 < len(order):
            expect_word(side, order[at + 1], queue)
            expect(queue, slack, order[at + 1])
        step = 1 / (squares[word] + ridge) * (read(slack, word) - compose(side, word, queue))
        add(slack, word, rounded(slack, -ridge * step, splat(0.5)))
        change = rounded(side.table, features[word] * step, splat(0.5))
        for entry in range(side.starts[word], side.starts[word + 1]):
            fetch(queue, slack)
            add(side.table, side.rows[entry], change)
