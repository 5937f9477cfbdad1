"""Word vectors from the rows of a table."""

import numpy as np

from isogloss.core.native.jit import kernel
from isogloss.core.native.vectors import Table, write
from isogloss.training.kernels.rows import compose
from isogloss.training.kernels.state import Subwords


@kernel
def compose_words(side: Subwords, vectors: Table, queue: np.ndarray) -> None:
    for word in range(len(side.starts) - 1):
        write(vectors, word, compose(side, word, queue))
