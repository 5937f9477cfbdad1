"""Ridge regression on n-gram rows, by coordinate ascent on its dual."""

import numpy as np

from isogloss.native.jit import kernel
from isogloss.native.lanes import row
from isogloss.training.kernels.rows import add, blend, compose, fetch_word
from isogloss.training.kernels.state import Side


@kernel
def sweep(
    side: Side,
    slack: np.ndarray,
    features: np.ndarray,
    squares: np.ndarray,
    ridges: np.ndarray,
    order: np.ndarray,
    work: np.ndarray,
) -> None:
    """Solve exactly for each word in ``order``, with the other words held still.

    ``slack`` starts as the targets, and is kept at target - ridge * dual. ``features`` holds the
    value of each of a word's features, and ``squares`` the squared length of them all.
    """
    step, width = row(work, 0), work.shape[1]
    for at in range(len(order)):
        word = order[at]
        ridge = ridges[word]
        if at + 1 < len(order):
            fetch_word(side, order[at + 1])
        compose(step, side, word)
        share = 1 / (squares[word] + ridge)
        blend(step, share, row(slack, word), -share, step, width)
        add(row(slack, word), -ridge, step, width)
        for entry in range(side.starts[word], side.starts[word + 1]):
            add(row(side.table, side.rows[entry]), features[word], step, width)
