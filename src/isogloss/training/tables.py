"""Allocates the kernels' arrays, and reads word vectors back out of them."""

import math

import numpy as np

from isogloss.native.lanes import LANES
from isogloss.training.kernels.compose import compose_words
from isogloss.training.kernels.state import STRIP, WORK_ROWS, Objective, Scratch, Side
from isogloss.training.layout import Layout
from isogloss.training.options import Options

_POOL_GROUPS = 8
_SKIP_GRAM_NEGATIVES = 25  # At least, for the words of one step together.
_PATIENCE = 4  # Stays in the pool, after which a word's penalty is applied.
_ROWS_PER_BLOCK = 4096


def aligned_rows(count: int, dim: int) -> np.ndarray:
    """Return zero rows that are padded to whole vectors and start on cache lines."""
    width = math.ceil(dim / LANES) * LANES
    memory = np.zeros(count * width + LANES, np.float32)
    skip = -memory.ctypes.data // 4 % LANES
    return memory[skip : skip + count * width].reshape(count, width)


def new_side(layout: Layout, dim: int, spread: float, random: np.random.Generator) -> Side:
    """Return rows drawn uniformly from ±``spread``. The padding is zero, and stays so."""
    table = aligned_rows(layout.row_count, dim)
    for start in range(0, len(table) if spread else 0, _ROWS_PER_BLOCK):
        block = table[start : start + _ROWS_PER_BLOCK]
        random.random(dtype=np.float32, out=block)
        block -= 0.5
        block *= 2 * spread
        block[:, dim:] = 0
    return Side(table, layout.starts, layout.rows, layout.weights)


def word_vectors(side: Side) -> np.ndarray:
    """Return every word's composed vector, with its padding."""
    vectors = aligned_rows(len(side.starts) - 1, side.table.shape[1])
    compose_words(side, vectors)
    return vectors


def new_objective(options: Options, skip_gram: bool) -> Objective:
    shared = skip_gram and not options.exact
    negatives = max(options.negative, _SKIP_GRAM_NEGATIVES) if shared else options.negative
    return Objective(
        negatives,
        np.float32(options.negative / negatives),
        options.window,
        options.reuse,
        _PATIENCE * options.reuse,
        options.max_n > 0,
        np.float32(options.alpha),
        np.float32(options.penalty),
        np.float32(not options.context_only),
    )


def new_scratch(objective: Objective, dim: int, groups: int = _POOL_GROUPS) -> Scratch:
    ring = 1 << (2 * objective.window).bit_length()  # A power of two, so that a mask wraps it.
    group_size = math.ceil(objective.negatives / STRIP) * STRIP
    return Scratch(
        work=aligned_rows(WORK_ROWS, dim),
        scores=aligned_rows(1, group_size),
        ring=aligned_rows(ring, dim),
        ring_before=aligned_rows(ring, dim),
        window_rows=np.zeros(ring, np.int32),
        window_weights=np.zeros(ring, np.float32),
        pool=aligned_rows(groups * group_size, dim),
        pool_words=np.zeros((groups, group_size), np.int32),
        pool_uses=_counters(groups),
        served=aligned_rows(groups * objective.reuse, dim),
        steps=aligned_rows(groups * objective.reuse, group_size),
        pushes=aligned_rows(STRIP, dim),
        counters=_counters(2),
    )


def _counters(count: int) -> np.ndarray:
    """Return zeros that share no cache line with another thread's."""
    return aligned_rows(1, count)[0, :count].view(np.int32)
