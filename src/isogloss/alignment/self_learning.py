"""VecMap's self-learning (Artetxe et al. 2018), from a small dictionary or from none."""

import math

import numpy as np

from isogloss.alignment.induction import Candidates, candidates
from isogloss.alignment.maps import Maps
from isogloss.alignment.normalization import CENTRED_UNIT, normalized
from isogloss.alignment.procrustes import orthogonal_map
from isogloss.alignment.vecmap import whitened_maps
from isogloss.core import progress

_KEEP_PROBABILITIES = (0.1, 0.2, 0.4, 0.8, 1.0)
_IMPROVEMENT = 1e-4
_PROFILE_WORDS = 4000
_FINAL_WORDS, _FINAL_ROUNDS = 20_000, 3


def self_learning(
    source: np.ndarray,
    target: np.ndarray,
    pairs: np.ndarray,
    *,
    search_words: int = 4000,
    patience: int = 10,
    seed: int = 1,
    device: str = "cpu",
) -> Maps:
    """Fit and induce by turns, with less noise whenever ``patience`` rounds bring no gain."""
    pairs = pairs if len(pairs) else _first_pairs(source, target, device)
    random, frequent = np.random.default_rng(seed), (source[:search_words], target[:search_words])
    best, rounds = -1.0, 0
    with progress.task("Self-learning", unit="rounds") as advance:
        for keep in _KEEP_PROBABILITIES:
            idle = 0
            while idle < patience:
                maps = Maps(orthogonal_map(source, target, pairs))
                pairs, objective = _induce(*maps(*frequent), keep, random, device)
                best, idle = (objective, 0) if objective > best + _IMPROVEMENT else (best, idle + 1)
                rounds += 1
                advance(1)
        # The search needs only frequent words, but the map is better for having seen rarer ones.
        if search_words < min(_FINAL_WORDS, max(len(source), len(target))):
            for _ in range(_FINAL_ROUNDS):
                maps = Maps(orthogonal_map(source, target, pairs))
                mapped = maps(source[:_FINAL_WORDS], target[:_FINAL_WORDS])
                pairs = _induce(*mapped, 1.0, random, device)[0]
                advance(1)
    maps = whitened_maps(source, target, pairs)
    return Maps(maps.source, maps.target, {"rounds": rounds, "objective": best})


def _first_pairs(source: np.ndarray, target: np.ndarray, device: str) -> np.ndarray:
    """Pair words whose similarities within their own languages are spread alike."""
    count = min(_PROFILE_WORDS, len(source), len(target))
    forward, backward = candidates(_profiles(source[:count]), _profiles(target[:count]), device)
    return np.concatenate([forward.pairs(), backward.pairs()[:, ::-1]])


def _profiles(vectors: np.ndarray) -> np.ndarray:
    """Return the sorted rows of the root of the Gram matrix, which no rotation changes."""
    axes, spreads, _ = np.linalg.svd(vectors, full_matrices=False)
    return normalized(np.sort((axes * spreads) @ axes.T, axis=1), CENTRED_UNIT)[0]


def _induce(
    source: np.ndarray, target: np.ndarray, keep: float, random: np.random.Generator, device: str
) -> tuple[np.ndarray, float]:
    """Return every word's choice, in both directions, and the mean cosine of the first choices."""
    # If each score survives with probability `keep`, the best survivor's place is geometric.
    # Drawing that place needs the first few candidates, and no mask over the whole matrix.
    forward, backward = candidates(source, target, device, math.ceil(3 / keep))

    def choices(side: Candidates) -> np.ndarray:
        return side.pairs((random.geometric(keep, len(side.rows)) - 1) % side.rows.shape[1])

    objective = (forward.cosines[:, 0].mean() + backward.cosines[:, 0].mean()) / 2
    return np.concatenate([choices(forward), choices(backward)[:, ::-1]]), float(objective)
