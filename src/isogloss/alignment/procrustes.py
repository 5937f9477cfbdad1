"""The orthogonal map (Xing et al. 2015), and its refinement (Conneau et al. 2018)."""

from collections.abc import Iterator

import numpy as np

from isogloss.alignment.held_out import hold_out
from isogloss.alignment.induction import candidates, mean_cosine, mutual_pairs
from isogloss.alignment.maps import Maps
from isogloss.core import progress

_RANK_LIMIT = 10_000


def orthogonal_map(source: np.ndarray, target: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Return the orthogonal W that brings the paired rows of ``source @ W`` and ``target`` near."""
    left, _, right = np.linalg.svd(source[pairs[:, 0]].T @ target[pairs[:, 1]])
    return left @ right


def procrustes(
    source: np.ndarray,
    target: np.ndarray,
    pairs: np.ndarray,
    *,
    refine: int = 0,
    search_words: int = 20_000,
    seed: int = 1,
    device: str = "cpu",
) -> Maps:
    """Fit on the dictionary. Of up to ``refine`` rounds, take as many as help held-out words."""
    start = orthogonal_map(source, target, pairs)
    if not refine:
        return Maps(start)
    frequent = source[:search_words], target[:search_words]
    held = hold_out(source, target, pairs, search_words, seed, device)
    if held is None:
        return refined(*frequent, start, refine, device)
    trial = _rounds(*frequent, orthogonal_map(source, target, held.training), refine, device)
    best = int(np.argmax([held.score(Maps(matrix)) for matrix, _ in trial]))
    if best:
        *_, (start, _) = _rounds(*frequent, start, best, device)
    return Maps(start, notes={"refinements": best})


def refined(
    source: np.ndarray, target: np.ndarray, start: np.ndarray, rounds: int, device: str
) -> Maps:
    """Refine until the mean cosine of the induced pairs stops rising, and return the best map."""
    best = Maps(start, notes={"criterion": -1.0})
    for number, (matrix, criterion) in enumerate(_rounds(source, target, start, rounds, device)):
        if criterion > best.notes["criterion"] + 1e-4:
            best = Maps(matrix, notes={"criterion": criterion, "refinements": number})
        elif number > best.notes.get("refinements", 0) + 1:
            break
    return best


def _rounds(
    source: np.ndarray, target: np.ndarray, matrix: np.ndarray, rounds: int, device: str
) -> Iterator[tuple[np.ndarray, float]]:
    """Yield the start and each refit on mutual neighbours, with their criteria."""
    with progress.task("Refining", rounds + 1, "rounds") as advance:
        for _ in range(rounds + 1):
            forward, backward = candidates(*Maps(matrix)(source, target), device)
            advance(1)
            yield matrix, mean_cosine(forward)
            pairs = mutual_pairs(forward, backward)
            pairs = pairs[(pairs < _RANK_LIMIT).all(axis=1)]
            if not len(pairs):
                return
            matrix = orthogonal_map(source, target, pairs)
