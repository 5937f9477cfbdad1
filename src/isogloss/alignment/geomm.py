"""GeoMM (Jawanpuria et al. 2019): two rotations and a shared metric, solved in closed form."""

import numpy as np

from isogloss.alignment.held_out import hold_out
from isogloss.alignment.maps import Maps

_PENALTIES = (1e1, 1e2, 1e3, 1e4)
_USUAL_PENALTY = 1e2


def geomm(
    source: np.ndarray,
    target: np.ndarray,
    pairs: np.ndarray,
    *,
    penalty: float | None = None,
    search_words: int = 50_000,
    seed: int = 1,
    device: str = "cpu",
) -> Maps:
    """Map both sides into the latent space. ``penalty`` (λ) is chosen on held-out words."""
    if penalty is None and (held := hold_out(source, target, pairs, search_words, seed, device)):
        scores = [held.score(_solve(source, target, held.training, each)) for each in _PENALTIES]
        penalty = _PENALTIES[int(np.argmax(scores))]
    return _solve(source, target, pairs, penalty or _USUAL_PENALTY)


def _solve(source: np.ndarray, target: np.ndarray, pairs: np.ndarray, penalty: float) -> Maps:
    """Minimise ‖XWZᵀ − Y‖² + λ‖W‖²/2, which is diagonal in the two covariances' eigenbases."""
    left = source[np.unique(pairs[:, 0])].astype(np.float64)
    right = target[np.unique(pairs[:, 1])].astype(np.float64)
    left_variances, left_axes = np.linalg.eigh(left.T @ left)
    right_variances, right_axes = np.linalg.eigh(right.T @ right)
    cross = left_axes.T @ (source[pairs[:, 0]].T @ target[pairs[:, 1]]) @ right_axes
    cross /= np.outer(left_variances, right_variances) + penalty / 2
    u, metric, vt = np.linalg.svd(left_axes @ cross @ right_axes.T)
    return Maps(u * np.sqrt(metric), vt.T * np.sqrt(metric), {"penalty": penalty})
