"""VecMap's supervised map (Artetxe et al. 2018): whiten, rotate, re-weight, de-whiten."""

import numpy as np

from isogloss.alignment.maps import Maps
from isogloss.alignment.procrustes import orthogonal_map

_WORDS_PER_DIMENSION = 2  # With fewer, the covariances that whitening inverts are mostly noise.
_RIDGE = 1e-6  # Of the mean variance, for tables that do not fill their dimensions.


def vecmap(source: np.ndarray, target: np.ndarray, pairs: np.ndarray) -> Maps:
    """Move both sides, stressing the directions in which the dictionary's rows agree."""
    dim = source.shape[1]
    if min(len(np.unique(column)) for column in pairs.T) < _WORDS_PER_DIMENSION * dim:
        return Maps(orthogonal_map(source, target, pairs), np.eye(dim), {"whitened": False})
    left, right = source[pairs[:, 0]].astype(np.float64), target[pairs[:, 1]].astype(np.float64)
    whiten_left, restore_left = _roots(left.T @ left)
    whiten_right, restore_right = _roots(right.T @ right)
    u, correlations, vt = np.linalg.svd(whiten_left @ (left.T @ right) @ whiten_right)
    weights = np.sqrt(correlations)
    return Maps(
        whiten_left @ (u * weights) @ u.T @ restore_left @ u,
        whiten_right @ (vt.T * weights) @ vt @ restore_right @ vt.T,
    )


def _roots(covariance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the symmetric inverse square root, and the square root."""
    variances, axes = np.linalg.eigh(covariance)
    spreads = np.sqrt(np.maximum(variances, _RIDGE * variances.mean() + 1e-30))
    return (axes / spreads) @ axes.T, (axes * spreads) @ axes.T
