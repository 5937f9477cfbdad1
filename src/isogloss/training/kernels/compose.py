"""Word vectors from the rows of a table."""

import numpy as np

from isogloss.native.jit import kernel
from isogloss.native.lanes import row
from isogloss.training.kernels.rows import assign, compose, dot
from isogloss.training.kernels.state import Side


@kernel
def compose_words(side: Side, vectors: np.ndarray, unit_length: bool) -> None:
    width = vectors.shape[1]
    for word in range(len(vectors)):
        vector = row(vectors, word)
        compose(vector, side, word)
        if unit_length:
            assign(vector, 1 / np.sqrt(dot(vector, vector, width)), vector, width)
