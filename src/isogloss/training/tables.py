"""Allocates the kernels' arrays, and reads word vectors back out of them."""

import math

import numpy as np

from isogloss.native.lanes import LANES
from isogloss.training.kernels.compose import compose_words
from isogloss.training.kernels.state import (
    DITHER_STARTS,
    STRIP,
    WORK_ROWS,
    Objective,
    Scratch,
    Side,
)
from isogloss.training.layout import Layout
from isogloss.training.options import Options

_POOL_GROUPS = 8
_SKIP_GRAM_NEGATIVES = 25  # At least, for the words of one step together.
_PATIENCE = 4  # Stays in the pool, after which a word's penalty is applied.
_ROWS_PER_BLOCK = 4096
_CACHE_LINE = 64
_SHORT_RANGE = 160  # The length of a row whose values all lie at the end of the int16 range.


def aligned_rows(count: int, dim: int, dtype: type = np.float32) -> np.ndarray:
    """Return zero rows that are padded to whole vectors and start on cache lines."""
    width = math.ceil(dim / LANES) * LANES
    memory: np.ndarray = np.zeros(count * width + _CACHE_LINE, dtype)
    skip = -memory.ctypes.data % _CACHE_LINE // memory.itemsize
    return memory[skip : skip + count * width].reshape(count, width)


def new_side(layout: Layout, options: Options, spread: float, random: np.random.Generator) -> Side:
    """Return rows drawn uniformly from ±``spread``. The padding is zero, and stays so.

    N-gram rows are 16-bit fixed-point numbers, since their traffic is what limits the speed.
    """
    dim, short = options.dim, layout.sizes.max() > 1 and not options.exact
    unit = np.float32(_SHORT_RANGE / math.sqrt(dim) / 2**15 if short else 1)
    table = aligned_rows(layout.row_count, dim, np.int16 if short else np.float32)
    for start in range(0, len(table) if spread else 0, _ROWS_PER_BLOCK):
        block = table[start : start + _ROWS_PER_BLOCK, :dim]
        values = (random.random(block.shape, np.float32) - 0.5) * (2 * spread / unit)
        block[:] = np.rint(values) if short else values
    return Side(table, layout.starts, layout.rows, layout.weights * unit, unit)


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
    rounded = aligned_rows(1, dim, np.int16)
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
        dither=_dither(rounded.shape[1]),
        rounded=rounded,
        counters=_counters(3),
    )


def _dither(width: int) -> np.ndarray:
    """Every run of DITHER_STARTS values holds each of as many evenly spaced levels once."""
    levels = (np.random.default_rng(0).permutation(DITHER_STARTS) + 0.5) / DITHER_STARTS
    return np.resize(levels.astype(np.float32), (1, DITHER_STARTS + width))


def _counters(count: int) -> np.ndarray:
    """Return zeros that share no cache line with another thread's."""
    return aligned_rows(1, count)[0, :count].view(np.int32)
