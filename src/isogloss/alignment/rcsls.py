"""RCSLS (Joulin et al. 2018): subgradient steps on the CSLS score of the dictionary's pairs."""

from collections.abc import Iterator

import numpy as np

from isogloss.alignment.held_out import HeldOut, hold_out
from isogloss.alignment.maps import Maps, checked_finite
from isogloss.alignment.procrustes import orthogonal_map
from isogloss.core import progress
from isogloss.core.neighbours.search import CSLS_NEIGHBOURS, top_k

_RATES = (1.0, 10.0, 25.0, 50.0)
_STEPS = (10, 20)
_USUAL_RATE, _USUAL_STEPS = 10.0, 10
_LOWEST_RATE = 1e-4


def rcsls(
    source: np.ndarray,
    target: np.ndarray,
    pairs: np.ndarray,
    *,
    rate: float | None = None,
    steps: int | None = None,
    spectral: bool = False,
    search_words: int = 50_000,
    seed: int = 1,
    device: str = "cpu",
) -> Maps:
    """Descend from Procrustes. ``rate`` and ``steps``, if not given, are chosen on held-out words.

    The loss has no minimum, so those two are all that keeps the map from overfitting.
    """

    def descend(pairs: np.ndarray, rate: float, steps: int) -> Iterator[np.ndarray]:
        matrix, previous = orthogonal_map(source, target, pairs), np.inf
        with progress.task(f"RCSLS at rate {rate:g}", steps) as advance:
            for _ in range(steps):
                if rate >= _LOWEST_RATE:
                    gradient = subgradient(source, target, pairs, matrix, search_words, device)
                    loss = np.vdot(gradient, matrix)  # The loss is linear in the map.
                    rate, previous = rate / 2 if loss > previous else rate, loss
                    matrix = checked_finite(matrix - rate * gradient)
                    matrix = _clipped(matrix) if spectral else matrix
                advance(1)
                yield matrix

    def trials(held: HeldOut) -> Iterator[tuple[float, float, int]]:
        lengths = (steps,) if steps else _STEPS
        for each in (rate,) if rate else _RATES:
            for step, matrix in enumerate(descend(held.training, each, lengths[-1]), 1):
                if step in lengths:
                    yield held.score(Maps(matrix)), each, step

    if not (rate and steps) and (
        held := hold_out(source, target, pairs, search_words, seed, device)
    ):
        _, rate, steps = max(trials(held), key=lambda trial: trial[0])
    rate, steps = rate or _USUAL_RATE, steps or _USUAL_STEPS
    *_, matrix = descend(pairs, rate, steps)
    return Maps(matrix, notes={"rate": rate, "steps": steps})


def subgradient(
    source: np.ndarray,
    target: np.ndarray,
    pairs: np.ndarray,
    matrix: np.ndarray,
    search_words: int,
    device: str = "cpu",
) -> np.ndarray:
    """Return the gradient of the loss, with each word's neighbours under ``matrix`` held fixed."""
    near_targets = _neighbourhoods(source, pairs[:, 0], matrix, target[:search_words], device)
    near_sources = _neighbourhoods(target, pairs[:, 1], matrix.T, source[:search_words], device)
    left, right = source[pairs[:, 0]], target[pairs[:, 1]]
    return (left.T @ (near_targets - 2 * right) + near_sources.T @ right) / len(pairs)


def _neighbourhoods(
    table: np.ndarray, rows: np.ndarray, matrix: np.ndarray, keys: np.ndarray, device: str
) -> np.ndarray:
    """Return the mean of the keys nearest to each mapped row, searching once for each word."""
    distinct, places = np.unique(rows, return_inverse=True)
    nearest = top_k(table[distinct] @ matrix, keys, CSLS_NEIGHBOURS, device=device)[0]
    return np.asarray(sum(keys[column] for column in nearest.T) / nearest.shape[1])[places]


def _clipped(matrix: np.ndarray) -> np.ndarray:
    left, values, right = np.linalg.svd(matrix)
    return (left * np.minimum(values, 1)) @ right
