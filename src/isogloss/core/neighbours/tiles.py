"""Drives the search kernels: each thread multiplies a tile, and scans it while it is in cache."""

import threading

import numpy as np

from isogloss.core.neighbours.kernels import keep_column_best, keep_row_best
from isogloss.core.neighbours.products import multiply
from isogloss.core.threads import in_parallel

_TILE_ROWS, _TILE_COLUMNS = 512, 1024


def scan(
    queries: np.ndarray,
    keys: np.ndarray,
    k: int,
    penalties: np.ndarray,
    column_k: int = 0,
    scales: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each query's best keys and scores, and each key's ``column_k`` best products."""
    indices = np.zeros((len(queries), k), np.int64)
    scores = np.full((len(queries), k), -np.inf, np.float32)
    penalties = np.array(penalties).reshape(1, -1)
    column_scores: list[np.ndarray] = []
    own = threading.local()

    def scan_rows(start: int) -> None:
        if not hasattr(own, "memory"):
            own.memory = np.empty(_TILE_ROWS * _TILE_COLUMNS, np.float32)
            own.columns = np.full((len(keys), column_k), -np.inf, np.float32)
            own.floors = np.full((1, len(keys)), -np.inf, np.float32)
            column_scores.append(own.columns)
        rows = slice(start, start + _TILE_ROWS)
        for first in range(0, len(keys), _TILE_COLUMNS):
            columns = slice(first, first + _TILE_COLUMNS)
            left, right = queries[rows], keys[columns]
            tile = own.memory[: len(left) * len(right)].reshape(len(left), len(right))
            multiply(left, right, None if scales is None else scales[columns], tile)
            keep_row_best(tile, first, penalties, scores[rows], indices[rows])
            if column_k:
                keep_column_best(tile, first, own.floors, own.columns)

    in_parallel(scan_rows, range(0, len(queries), _TILE_ROWS))
    merged = np.sort(np.concatenate(column_scores, axis=1), axis=1)[:, ::-1]
    return indices, scores, merged[:, :column_k]
