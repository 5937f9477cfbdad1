"""Arithmetic on rows whose width is a multiple of LANES."""

import math

import numpy as np
from numba import types
from numba.extending import overload

from isogloss.native.jit import INLINED, Pointer, inlined
from isogloss.native.lanes import (
    LANES,
    add_shorts,
    larger,
    load,
    prefetch,
    row,
    splat,
    store,
    store_floor,
    total,
)
from isogloss.training.kernels.state import DITHER, DITHER_STARTS, Scratch, Side

_FETCHED = 256  # Bytes


@inlined
def dot(left: Pointer, right: Pointer, width: int) -> float:
    sums = splat(0)
    for at in range(0, width, LANES):
        sums = sums + load(left, at) * load(right, at)
    return total(sums)


@inlined
def projection(query: Pointer, onto: Pointer, width: int) -> float:
    """Return the cosine of two rows, times the length of the first."""
    products = squares = splat(0)
    for at in range(0, width, LANES):
        value = load(onto, at)
        products = products + load(query, at) * value
        squares = squares + value * value
    return total(products) / np.sqrt(total(squares))


@inlined
def clear(target: Pointer, width: int) -> None:
    for at in range(0, width, LANES):
        store(target, at, splat(0))


@inlined
def assign(target: Pointer, scale: float, source: Pointer, width: int) -> None:
    for at in range(0, width, LANES):
        store(target, at, splat(scale) * load(source, at))


@inlined
def blend(target: Pointer, a: float, first: Pointer, b: float, second: Pointer, width: int) -> None:
    """Set ``target`` to ``a * first + b * second``."""
    for at in range(0, width, LANES):
        store(target, at, splat(a) * load(first, at) + splat(b) * load(second, at))


@inlined
def add(target: Pointer, scale: float, source: Pointer, width: int) -> None:
    for at in range(0, width, LANES):
        store(target, at, load(target, at) + splat(scale) * load(source, at))


@inlined
def fetch(table: np.ndarray, index: int) -> None:
    """Ask for the start of a row. The processor streams the rest; asking for more stalls it."""
    for at in range(0, _FETCHED, 64):
        prefetch(row(table, index), at)


@inlined
def weighted_sum(
    target: Pointer, table: np.ndarray, rows: np.ndarray, weights: np.ndarray, start: int, end: int
) -> None:
    """Sum ``weights[i] * table[rows[i]]`` over a non-empty range, four rows to a store."""
    width = table.shape[1]
    assign(target, weights[start], row(table, rows[start]), width)
    i = start + 1
    while i + 4 <= end:
        a, b = row(table, rows[i]), row(table, rows[i + 1])
        c, d = row(table, rows[i + 2]), row(table, rows[i + 3])
        wa, wb = splat(weights[i]), splat(weights[i + 1])
        wc, wd = splat(weights[i + 2]), splat(weights[i + 3])
        for at in range(0, width, LANES):
            half = load(target, at) + wa * load(a, at) + wb * load(b, at)
            store(target, at, half + wc * load(c, at) + wd * load(d, at))
        i += 4
    for rest in range(i, end):
        add(target, weights[rest], row(table, rows[rest]), width)


@inlined
def compose(target: Pointer, side: Side, word: int) -> None:
    weighted_sum(
        target, side.table, side.rows, side.weights, side.starts[word], side.starts[word + 1]
    )


def scatter(side: Side, word: int, scale: float, change: Pointer, scratch: Scratch) -> None:
    """Add ``scale * change`` to every row of a word. Only kernels can call this."""
    raise NotImplementedError


@overload(scatter, jit_options=INLINED)
def _choose_scatter(side, word, scale, change, scratch):  # type: ignore[no-untyped-def]
    def to_floats(side, word, scale, change, scratch):  # type: ignore[no-untyped-def]
        for entry in range(side.starts[word], side.starts[word + 1]):
            add(row(side.table, side.rows[entry]), scale, change, side.table.shape[1])

    def to_shorts(side, word, scale, change, scratch):  # type: ignore[no-untyped-def]
        width, rounded = side.table.shape[1], _round(scale / side.unit, change, scratch)
        for entry in range(side.starts[word], side.starts[word + 1]):
            target = row(side.table, side.rows[entry])
            for at in range(0, width, LANES):
                add_shorts(target, rounded, at)

    return to_floats if side[0].dtype == types.float32 else to_shorts


@inlined
def _round(scale: float, change: Pointer, scratch: Scratch) -> Pointer:
    """Round up or down at random, so that a change far below one unit still counts on average."""
    rounded, dither = row(scratch.rounded, 0), row(scratch.dither, 0)
    start = scratch.counters[DITHER] = (5 * scratch.counters[DITHER] + 1) & (DITHER_STARTS - 1)
    zero, lowest = splat(0), splat(-32767)
    for at in range(0, scratch.rounded.shape[1], LANES):
        value = splat(scale) * load(change, at) + load(dither, start + at)
        store_floor(rounded, at, zero - larger(zero - larger(value, lowest), lowest))
    return rounded


@inlined
def fetch_word(side: Side, word: int) -> None:
    for entry in range(side.starts[word], side.starts[word + 1]):
        fetch(side.table, side.rows[entry])


@inlined
def logistic(score: float) -> float:
    return np.float32(1) / (np.float32(1) + math.exp(-score))  # type: ignore[return-value]


@inlined
def surprise(score: float) -> float:
    """Return -log σ(score), without overflow."""
    return max(-score, 0.0) + math.log1p(math.exp(-abs(score)))
