"""Running top-k lists over tiles of scores. One vector comparison dismisses most scores."""

import numpy as np

from isogloss.core.native.jit import kernel
from isogloss.core.native.lanes import LANES, exceeding, load, row, splat, trailing_zeros


@kernel
def keep_row_best(
    tile: np.ndarray, first: int, penalties: np.ndarray, scores: np.ndarray, indices: np.ndarray
) -> None:
    """Merge a tile, whose columns start at key ``first``, into each row's descending list."""
    width, last = tile.shape[1], scores.shape[1] - 1
    costs = row(penalties, 0)
    for i in range(len(tile)):
        values = row(tile, i)
        for at in range(0, width, LANES):
            if at + LANES <= width:
                lanes = load(values, at) - load(costs, first + at)
                chosen = exceeding(lanes, splat(scores[i, last]))
            else:
                chosen = (1 << (width - at)) - 1
            while chosen:
                j, chosen = at + trailing_zeros(chosen), chosen & (chosen - 1)
                score = values[j] - costs[first + j]
                if score > scores[i, last]:
                    place = last
                    while place and scores[i, place - 1] < score:
                        scores[i, place] = scores[i, place - 1]
                        indices[i, place] = indices[i, place - 1]
                        place -= 1
                    scores[i, place], indices[i, place] = score, first + j


@kernel
def keep_column_best(tile: np.ndarray, first: int, floors: np.ndarray, scores: np.ndarray) -> None:
    """Merge a tile into each key's descending list. ``floors`` repeats the lists' last scores."""
    width, last = tile.shape[1], scores.shape[1] - 1
    lowest = row(floors, 0)
    for i in range(len(tile)):
        values = row(tile, i)
        for at in range(0, width, LANES):
            if at + LANES <= width:
                chosen = exceeding(load(values, at), load(lowest, first + at))
            else:
                chosen = (1 << (width - at)) - 1
            while chosen:
                j, chosen = at + trailing_zeros(chosen), chosen & (chosen - 1)
                key = first + j
                if values[j] > lowest[key]:
                    place = last
                    while place and scores[key, place - 1] < values[j]:
                        scores[key, place] = scores[key, place - 1]
                        place -= 1
                    scores[key, place] = values[j]
                    lowest[key] = scores[key, last]
