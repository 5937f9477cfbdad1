"""The chance of each link in a line, by a hidden Markov model in each direction."""

import math
from typing import NamedTuple

import numpy as np

from isogloss.core.limits import MAX_LINKED_WORDS
from isogloss.core.native.jit import inlined, kernel
from isogloss.core.native.lanes import LANES, load, row, splat, store, total
from isogloss.linking.pair_kernels import Grid

STAY = MAX_LINKED_WORDS  # The column of a jump of length 0.
JUMPS = 2 * STAY + 2 * LANES
WIDTH = (MAX_LINKED_WORDS // LANES + 2) * LANES
_LEAST = np.float32(1e-12)  # No path is impossible, so no sum underflows.
_NEGLIGIBLE = np.float32(1e-3)


class Side(NamedTuple):
    """The lines of one language, and how its words choose their partners."""

    tokens: np.ndarray
    starts: np.ndarray
    unlinked: np.ndarray  # Each word's odds of having no partner.
    kinds: np.ndarray  # Each word's row of ``jumps``.
    jumps: np.ndarray  # The weight of each step from the last partner to the next.
    jump_sums: np.ndarray  # Of the columns before each one.


class Chain(NamedTuple):
    """Room for one direction: a row for each token, and a column for each possible partner."""

    odds: np.ndarray
    chances: np.ndarray
    places: np.ndarray  # Where the last partner was, before each token.
    scales: np.ndarray  # What makes the jumps from each place sum to 1.
    work: np.ndarray
    repeats: np.ndarray  # The first token of the line with the same word.
    jumps: np.ndarray  # Counted.


@inlined
def _forward(side: Side, first: int, length: int, partners: int, chain: Chain) -> None:
    places, chances = chain.places, chain.chances
    for at in range(0, partners, LANES):
        store(row(places, 0), at, splat(0))
    places[0, 0] = 1
    for token in range(length):
        word = side.tokens[first + token]
        kind, stay = side.kinds[word], STAY + (token == 0)
        for place in range(partners):
            start = stay - place
            reach = side.jump_sums[kind, start + partners] - side.jump_sums[kind, start]
            chain.scales[token, place] = 1 / reach
        sums = splat(side.unlinked[word] / LANES)
        for at in range(0, partners, LANES):
            arrivals = splat(0)
            for place in range(partners):
                weight = splat(places[token, place] * chain.scales[token, place])
                arrivals = arrivals + weight * load(row(side.jumps, kind), stay - place + at)
            arrivals = arrivals * load(row(chain.odds, token), at)
            store(row(chances, token), at, arrivals)
            sums = sums + arrivals
        scale = chain.work[2, token] = 1 / total(sums)
        for at in range(0, partners, LANES):
            linked = splat(scale) * load(row(chances, token), at)
            waiting = splat(scale * side.unlinked[word]) * load(row(places, token), at)
            store(row(chances, token), at, linked)
            store(row(places, token + 1), at, linked + waiting + splat(_LEAST))


@inlined
def _backward(side: Side, first: int, length: int, partners: int, chain: Chain) -> None:
    ahead, onward = row(chain.work, 0), row(chain.work, 1)
    for at in range(0, partners, LANES):
        store(ahead, at, splat(1))
    for token in range(length - 1, -1, -1):
        word, scale = side.tokens[first + token], chain.work[2, token]
        kind, stay, chances = side.kinds[word], STAY + (token == 0), row(chain.chances, token)
        jumps, counted = row(side.jumps, kind), row(chain.jumps, kind)
        for at in range(0, partners, LANES):
            store(chances, at, load(chances, at) * load(ahead, at))
            store(onward, at, splat(scale) * load(ahead, at) * load(row(chain.odds, token), at))
        for place in range(partners):
            sums, start = splat(0), stay - place
            for at in range(0, partners, LANES):
                sums = sums + load(jumps, start + at) * load(onward, at)
            leaving = total(sums) * chain.scales[token, place]
            chain.work[0, place] = leaving + chain.work[0, place] * side.unlinked[word] * scale
            if chain.places[token, place] * leaving > 10 * _NEGLIGIBLE:
                weight = splat(chain.places[token, place] * chain.scales[token, place])
                for at in range(0, partners, LANES):
                    steps = weight * load(jumps, start + at) * load(onward, at)
                    store(counted, start + at, load(counted, start + at) + steps)


@inlined
def _prepare(side: Side, first: int, length: int, partners: int, pull: float, chain: Chain) -> None:
    for token in range(length):
        for at in range(0, partners, LANES):
            store(row(chain.odds, token), at, splat(0))
            store(row(chain.chances, token), at, splat(0))
        earliest = 0
        while side.tokens[first + earliest] != side.tokens[first + token]:
            earliest += 1
        chain.repeats[token] = earliest
        chain.work[3, token] = math.exp(pull * (token + 0.5) / length)
        chain.work[4, token] = 1 / chain.work[3, token]


@inlined
def _record(
    side: Side, first: int, length: int, partners: int, chain: Chain, odds: np.ndarray
) -> None:
    for token in range(length):
        unlinked, best = side.unlinked[side.tokens[first + token]], np.float32(0)
        for place in range(partners):
            best = max(best, chain.odds[token, place])
        odds[first + token, 0] = 1 / (chain.work[2, token] * (1 + unlinked))
        odds[first + token, 1] = best


@kernel
def weigh_links(
    grid: Grid,
    odds: np.ndarray,
    left: Side,
    right: Side,
    pull: float,
    first: int,
    last: int,
    rows: Chain,
    columns: Chain,
) -> None:
    """Set the shares of a range of lines to the geometric mean of the two directions' chances.

    A line's own earlier links are no evidence for it, or rare words would confirm any guess.
    ``pull`` favours the diagonal.
    """
    neutral = np.float32(math.exp(pull / 4))
    for line in range(first, last):
        top, start, cell = left.starts[line], right.starts[line], grid.starts[line]
        height, width = left.starts[line + 1] - top, right.starts[line + 1] - start
        _prepare(left, top, height, width, pull, rows)
        _prepare(right, start, width, height, pull, columns)
        own = rows.chances
        for i in range(height):
            for j in range(width):
                own[rows.repeats[i], columns.repeats[j]] += grid.shares[cell + i * width + j]
        for i in range(height):
            for j in range(width):
                pair = grid.pairs[cell + i * width + j]
                value = odds[pair, 0] - odds[pair, 1] * own[rows.repeats[i], columns.repeats[j]]
                near = min(
                    rows.work[3, i] * columns.work[4, j], rows.work[4, i] * columns.work[3, j]
                )
                rows.odds[i, j] = columns.odds[j, i] = max(value, _NEGLIGIBLE) * near * neutral
        _forward(left, top, height, width, rows)
        _backward(left, top, height, width, rows)
        _forward(right, start, width, height, columns)
        _backward(right, start, width, height, columns)
        _record(left, top, height, width, rows, grid.left_odds)
        _record(right, start, width, height, columns, grid.right_odds)
        for i in range(height):
            for j in range(width):
                share = math.sqrt(rows.chances[i, j] * columns.chances[j, i])
                grid.shares[cell + i * width + j] = share if share > _NEGLIGIBLE else 0
