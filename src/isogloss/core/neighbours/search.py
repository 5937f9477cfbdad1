"""Exact nearest neighbours by inner product, in blocks. Retrieval and every aligner use this."""

import numpy as np

from isogloss.core.neighbours.products import multiply
from isogloss.core.numerics import blocks

CSLS_NEIGHBOURS = 10
_SMALL = 2_000_000  # Up to this many scores, NumPy is done before the kernels would have loaded.
_SCORES_PER_BLOCK = 1 << 23


def top_k(
    queries: np.ndarray,
    keys: np.ndarray,
    k: int,
    penalties: np.ndarray | None = None,
    device: str = "cpu",
    scales: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Return (indices, scores) of each query's best ``k`` keys, best first.

    A score is the inner product less the key's penalty. ``k`` is capped at the number of keys.
    On the CPU, the earlier key wins a tie. With ``scales``, key ``i`` is ``keys[i]`` times
    ``scales[i]``, and the CPU holds only a few whole-number keys as floats at a time.
    """
    queries = np.asarray(queries, np.float32)
    keys = np.asarray(keys, np.float32) if scales is None else keys
    penalties = np.asarray(np.zeros(len(keys)) if penalties is None else penalties, np.float32)
    k = min(k, len(keys))
    if device != "cpu":
        from isogloss.core.neighbours.devices import top_k_on

        floats = keys if scales is None else keys * scales[:, None]
        return top_k_on(device, queries, floats, k, penalties)
    if len(queries) * len(keys) > _SMALL:
        from isogloss.core.neighbours.tiles import scan

        return scan(queries, keys, k, penalties, scales=scales)[:2]
    scores = np.empty((len(queries), len(keys)), np.float32)
    multiply(queries, keys, scales, scores)
    scores -= penalties
    best = np.sort(np.argpartition(-scores, k - 1, axis=1)[:, :k], axis=1)
    floors = np.take_along_axis(scores, best, axis=1).min(axis=1, keepdims=True)
    tied = np.count_nonzero(scores >= floors, axis=1) > k  # The partition cuts ties anywhere.
    best[tied] = np.argsort(-scores[tied], axis=1, kind="stable")[:, :k]
    order = np.argsort(-np.take_along_axis(scores, best, axis=1), axis=1, kind="stable")
    best = np.take_along_axis(best, order, axis=1)
    return best, np.take_along_axis(scores, best, axis=1)


def csls_radii(
    source: np.ndarray, target: np.ndarray, k: int = CSLS_NEIGHBOURS, device: str = "cpu"
) -> tuple[np.ndarray, np.ndarray]:
    """Return each source row's, and each target row's, mean product with its ``k`` nearest.

    Neighbours are taken on the other side. On the CPU, one pass over the products gives both.
    """
    if device != "cpu" or len(source) * len(target) <= _SMALL:
        forward = top_k(source, target, k, device=device)[1]
        backward = top_k(target, source, k, device=device)[1]
    else:
        from isogloss.core.neighbours.tiles import scan

        source, target = np.asarray(source, np.float32), np.asarray(target, np.float32)
        no_penalties = np.zeros(len(target), np.float32)
        _, forward, backward = scan(
            source, target, min(k, len(target)), no_penalties, min(k, len(source))
        )
    return forward.mean(axis=1), backward.mean(axis=1)


def soft_maxima(queries: np.ndarray, keys: np.ndarray, beta: float) -> np.ndarray:
    """Return log Σ exp(β · product) / β over the keys: the penalty of inverted softmax."""
    maxima = np.empty(len(queries), np.float32)
    for rows in blocks(len(queries), rows_per_block(len(keys))):
        scores = queries[rows] @ keys.T
        peaks = scores.max(axis=1)
        scores -= peaks[:, None]
        scores *= beta
        maxima[rows] = peaks + np.log(np.exp(scores, out=scores).sum(axis=1)) / beta
    return maxima


def rows_per_block(columns: int) -> int:
    """Return how many rows of scores to hold at a time."""
    return max(1, _SCORES_PER_BLOCK // columns)
