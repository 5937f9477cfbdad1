"""Word vectors from the rows of a table."""

import numpy as np

from isogloss.native.jit import kernel
from isogloss.native.lanes import row
from isogloss.training.kernels.rows import compose
from isogloss.training.kernels.state import Side


@kernel
def compose_words(side: Side, vectors: np.ndarray) -> None:
    for word in range(len(vectors)):
        compose(row(vectors, word), side, word)
