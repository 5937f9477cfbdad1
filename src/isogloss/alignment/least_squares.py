"""The unconstrained linear map of Mikolov et al. 2013."""

import numpy as np

from isogloss.alignment.maps import Maps


def least_squares(source: np.ndarray, target: np.ndarray, pairs: np.ndarray) -> Maps:
    """Return the W that minimises ‖AW − B‖; with too few pairs to fix it, the smallest such W."""
    return Maps(np.linalg.lstsq(source[pairs[:, 0]], target[pairs[:, 1]], rcond=1e-5)[0])
