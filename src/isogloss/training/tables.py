"""Allocates the kernels' arrays, and reads word vectors back out of them."""

import math

import numpy as np

from isogloss.core.native.fetching import new_queue
from isogloss.core.native.lanes import LANES
from isogloss.core.native.vectors import Table, aligned_rows
from isogloss.training.kernels.compose import compose_words
from isogloss.training.kernels.state import DITHER_STARTS, Objective, Scratch, Side, Subwords, Words
from isogloss.training.layout import Layout
from isogloss.training.options import Options

_PATIENCE = 4  # Stays in the pool, after which a word's penalty is applied.
_ROWS_PER_BLOCK = 4096
_SHORT_RANGE = 160  # The length of a row whose values all lie at the end of the int16 range.


def new_side(layout: Layout, options: Options, spread: float, random: np.random.Generator) -> Side:
    """Return rows drawn uniformly from ±``spread``. The padding is zero, and stays so.

    N-gram rows are 16-bit fixed-point numbers, since their traffic is what limits the speed.
    """
    dim, short = options.dim, layout.sizes.max() > 1 and not options.exact
    unit = np.float32(_SHORT_RANGE / math.sqrt(dim) / 2**15 if short else 1)
    table = Table(layout.row_count, dim, np.int16 if short else np.float32)
    for start in range(0, layout.row_count if spread else 0, _ROWS_PER_BLOCK):
        block = table.values[start : start + _ROWS_PER_BLOCK, :dim]
        values = (random.random(block.shape, np.float32) - 0.5) * (2 * spread / unit)
        block[:] = np.rint(values) if short else values
    if layout.sizes.max() == 1:
        return Words(table)
    return Subwords(table, layout.starts, layout.rows, layout.weights * unit, unit)


def word_vectors(side: Side) -> Table:
    """Return every word's composed vector, which is the table itself if it has no sub-words."""
    if isinstance(side, Words):
        return side.table
    vectors = Table(len(side.starts) - 1, side.table.values.shape[1])
    compose_words(side, vectors, new_queue())
    return vectors


def new_objective(options: Options, skip_gram: bool) -> Objective:
    shared = skip_gram and not options.exact
    negatives = max(options.negative, options.shared_negatives) if shared else options.negative
    return Objective(
        negatives,
        np.float32(options.negative / negatives),
        options.window,
        options.reuse,
        _PATIENCE * options.reuse,
        options.max_n > 0,
        np.float32(options.alpha),
        np.float32(0 if skip_gram else options.penalty),
        np.float32(not options.context_only),
    )


def new_scratch(objective: Objective, dim: int, groups: int = 0) -> Scratch:
    # Few groups fit the cache better, but long reuse must be spread over more sentences.
    groups = groups or (2 if objective.reuse <= 16 else 8)
    ring = 1 << (2 * objective.window).bit_length()  # A power of two, so that a mask wraps it.
    return Scratch(
        ring=Table(ring, dim),
        ring_before=Table(ring, dim),
        window=np.zeros(ring, np.int32),
        pool=Table(groups * objective.negatives, dim),
        pool_words=np.zeros((groups, objective.negatives), np.int32),
        pool_since=np.zeros((groups, objective.negatives), np.int32),
        products=aligned_rows(objective.negatives + LANES, LANES),
        served=Table(groups * objective.reuse, dim),
        steps=aligned_rows(groups * objective.reuse, objective.negatives),
        dither=_dither(),
        queue=new_queue(),
        counters=aligned_rows(1, LANES, np.int64)[0],
    )


def _dither() -> np.ndarray:
    """Every run of DITHER_STARTS values holds each of as many evenly spaced levels once."""
    levels = (np.random.default_rng(0).permutation(DITHER_STARTS) + 0.5) / DITHER_STARTS
    return np.resize(levels.astype(np.float32), (1, DITHER_STARTS + LANES))
