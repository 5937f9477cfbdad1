"""Length and mean normalisation, recorded so that later vectors can take the same steps."""

import numpy as np

from isogloss.space.transform import Chain, Step

UNIT = ("unit",)
CENTRED = ("unit", "centre")
CENTRED_UNIT = ("unit", "centre", "unit")
ITERATIVE = UNIT + 5 * ("centre", "unit")  # Zhang et al. 2019.


def normalized(vectors: np.ndarray, sequence: tuple[str, ...]) -> tuple[np.ndarray, Chain]:
    """Return the rows after each operation of ``sequence``, and the chain that replays it."""
    chain: Chain = ()
    for operation in sequence:
        step = Step("unit")
        if operation == "centre":
            step = Step("subtract", vectors.mean(axis=0, dtype=np.float64).astype(np.float32))
        vectors, chain = step(vectors), (*chain, step)
    return vectors, chain
