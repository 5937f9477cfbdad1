"""VecMap's supervised map (Artetxe et al. 2018): whiten, rotate, re-weight, de-whiten."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from isogloss.alignment.held_out import hold_out
from isogloss.alignment.induction import candidates, mutual_pairs
from isogloss.alignment.maps import Maps
from isogloss.alignment.procrustes import orthogonal_map
from isogloss.core import progress
from isogloss.core.numerics import blocks, whitening

_WORDS_PER_DIMENSION = 2  # With fewer, the covariances that whitening inverts are mostly noise.
_RIDGE = 1e-7  # Of the mean variance, for tables that do not fill their dimensions.
# In refinement: mutual neighbours are cleaner than a dictionary's pairs, and so many that some
# of the whitening can stay.
_INDUCED_WEIGHT, _REFINED_DEWHITENING = 3.0, 0.75


def vecmap(
    source: np.ndarray,
    target: np.ndarray,
    pairs: np.ndarray,
    *,
    refine: int = 0,
    search_words: int = 10_000,
    seed: int = 1,
    device: str = "cpu",
) -> Maps:
    """Fit on the dictionary. Of up to ``refine`` rounds, take as many as help held-out words.

    A round adds mutual neighbours to the dictionary, where self-learning would replace it.
    """
    if not refine:
        return whitened_maps(source, target, pairs)
    frequent = source[:search_words], target[:search_words]

    def fits(given: np.ndarray, rounds: int) -> Iterator[Maps]:
        yield (maps := whitened_maps(source, target, given))
        with progress.task("Refining", rounds, "rounds") as advance:
            for _ in range(rounds):
                found = mutual_pairs(*candidates(*maps(*frequent), device))
                both = np.concatenate([given, found])
                weights = np.repeat([1, _INDUCED_WEIGHT], [len(given), len(found)])
                yield (maps := whitened_maps(source, target, both, weights, _REFINED_DEWHITENING))
                advance(1)

    if held := hold_out(source, target, pairs, search_words, seed, device):
        refine = int(np.argmax([held.score(maps) for maps in fits(held.training, refine)]))
    *_, maps = fits(pairs, refine)
    return replace(maps, notes=maps.notes | {"refinements": refine})


def whitened_maps(
    source: np.ndarray,
    target: np.ndarray,
    pairs: np.ndarray,
    weights: np.ndarray | None = None,
    dewhitening: float = 1.0,
) -> Maps:
    """Move both sides, stressing the directions in which the dictionary's rows agree."""
    dim = source.shape[1]
    if min(len(np.unique(column)) for column in pairs.T) < _WORDS_PER_DIMENSION * dim:
        return Maps(orthogonal_map(source, target, pairs), np.eye(dim), {"whitened": False})
    moments = np.zeros((2 * dim, 2 * dim))
    for block in blocks(len(pairs)):
        both = np.hstack([source[pairs[block, 0]], target[pairs[block, 1]]], dtype=np.float64)
        both *= 1 if weights is None else np.sqrt(weights[block, None])
        moments += both.T @ both
    whiten_left, restore_left = _roots(moments[:dim, :dim], dewhitening)
    whiten_right, restore_right = _roots(moments[dim:, dim:], dewhitening)
    u, correlations, vt = np.linalg.svd(whiten_left @ moments[:dim, dim:] @ whiten_right)
    stress = np.sqrt(correlations)
    return Maps(
        whiten_left @ (u * stress) @ u.T @ restore_left @ u,
        whiten_right @ (vt.T * stress) @ vt @ restore_right @ vt.T,
    )


def _roots(covariance: np.ndarray, power: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the symmetric inverse square root, and the square root to ``power``."""
    return whitening(covariance, 0.5, _RIDGE), whitening(covariance, -power / 2, _RIDGE)
