"""Reading and changing a word's vector, with or without sub-words. Only kernels can call these."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.extending import overload

from isogloss.core.native.fetching import expect, fetch, fetch_item
from isogloss.core.native.jit import INLINED, Row, inlined
from isogloss.core.native.lanes import items, load, row, total
from isogloss.core.native.vectors import add, products, read, rounded, zeros
from isogloss.training.kernels.state import DITHER, DITHER_STARTS, Scratch, Subwords, Words


def or_for_words(plain: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Compile the decorated function for `Subwords`, and ``plain`` in its place for `Words`."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        def choose(side: Any, *others: Any) -> Callable[..., Any]:
            return plain if side.instance_class is Words else function

        overload(function, jit_options=INLINED, strict=False)(choose)
        return function

    return decorate


@or_for_words(lambda side, word, queue: read(side.table, word))
def compose(side: Subwords, word: int, queue: np.ndarray) -> Row:
    vector = zeros(side.table)
    for entry in range(items(side.starts)[word], items(side.starts)[word + 1]):
        fetch(queue, side.table)
        vector += items(side.weights)[entry] * read(side.table, items(side.rows)[entry])
    return vector


@or_for_words(lambda side, word, change, scratch: add(side.table, word, change))
def scatter(side: Subwords, word: int, change: Row, scratch: Scratch) -> None:
    """Add a change to every row of a word."""
    start = scratch.counters[DITHER] = (5 * scratch.counters[DITHER] + 1) & (DITHER_STARTS - 1)
    # Rounding up or down at random lets a change far below one unit count on average.
    stored = rounded(side.table, (1 / side.unit) * change, load(row(scratch.dither, 0), start))
    for entry in range(items(side.starts)[word], items(side.starts)[word + 1]):
        fetch(scratch.queue, side.table)
        add(side.table, items(side.rows)[entry], stored)


@or_for_words(lambda side, word, queue: expect(queue, side.table, word))
def expect_word(side: Subwords, word: int, queue: np.ndarray) -> None:
    for entry in range(items(side.starts)[word], items(side.starts)[word + 1]):
        expect(queue, side.table, items(side.rows)[entry])


@or_for_words(lambda side, word: None)
def fetch_entries(side: Subwords, word: int) -> None:
    """Fetch the list of a word's rows, a step before `expect_word` reads it."""
    for entry in (np.int64(side.starts[word]), side.starts[word + 1] - 1):
        fetch_item(side.rows, entry)
        fetch_item(side.weights, entry)


@inlined
def dot(left: Row, right: Row) -> float:
    return total(products(left, right))


@inlined
def logistic(score: float) -> float:
    return np.float32(1) / (np.float32(1) + math.exp(-score))  # type: ignore[return-value]


@inlined
def surprise(score: float) -> float:
    """Return -log σ(score), without overflow."""
    return max(-score, 0.0) + math.log1p(math.exp(-abs(score)))
