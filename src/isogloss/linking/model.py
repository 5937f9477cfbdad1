"""Fits the aligner to as many lines as fit in memory. docs/training.md has the method."""

from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from isogloss.core.threads import thread_count
from isogloss.linking.line_kernels import JUMPS, STAY, WIDTH, Chain, Side, weigh_links
from isogloss.linking.pair_kernels import Cut, Grid, Pairs, add_odds, count_links, list_pairs
from isogloss.text.likeness import likeness, romanised, sounds

# How each side's words are cut, and the weight of that view: so many first letters, so many last
# ones if negative, the whole word, or its band of frequency.
CUTS: dict[tuple[int | str, int | str], float] = {
    ("band", "band"): 1,
    (3, 3): 1,
    (4, 4): 1,
    (6, 6): 1,
    ("word", "word"): 1,
    (-4, 4): 0.5,
    (4, -4): 0.5,
    (-2, -2): 0.5,
}
UNORDERED_PASSES, PASSES = 3, 6
_SMOOTHING = 0.35
_PULL = 3.0  # Towards the diagonal, until word order is learned.
_UNLINKED = 0.25
_ALIKE, _SPELLING = 0.42, 10.0
_KINDS = 60  # So many of the commonest words have jumps of their own.
_FAR = 12  # Longer jumps are all alike.
_JUMP_PRIOR = 40.0
_FREQUENT = 400
_OWN_UNLINKED = 0.8  # How far a word's own rate of links moves its odds of having none.
_PIECES = 8  # Of each pass. The number is fixed, so that the threads do not change the result.


@dataclass(frozen=True)
class Lines:
    """Line ``i`` is ``tokens[starts[i]:starts[i + 1]]``. Every word occurs."""

    words: list[str]
    tokens: np.ndarray
    starts: np.ndarray

    @cached_property
    def roman(self) -> list[str]:
        return list(map(romanised, self.words))


def fit(left: Lines, right: Lines, known: np.ndarray) -> Grid:
    """Return the chance of each link. The last lines are pairs of words, with ``known`` links."""
    grid, pairs = lay_out(left, right)
    lines = len(grid.starts) - 1 - len(known)
    grid.shares[grid.starts[lines] :] = known
    lefts = np.repeat(np.arange(len(left.words), dtype=np.int32), np.diff(pairs.starts))
    counts = [_counts(each, lines, known) for each in (left, right)]
    sides = [new_side(left, counts[0]), new_side(right, counts[1])]
    pieces = list(pairwise(_even(grid.starts[: lines + 1])))
    with ThreadPoolExecutor(thread_count()) as threads:
        views = [
            (_cut(left, counts[0], cuts[0]), _cut(right, counts[1], cuts[1]), weight)
            for cuts, weight in CUTS.items()
        ]
        spoken = sounds(left.roman), sounds(right.roman)
        prior = np.exp(_SPELLING * np.maximum(likeness(*spoken, lefts, pairs.rights) - _ALIKE, 0))
        tokens = float(counts[0].sum() + counts[1].sum()) / 2
        for number in range(PASSES):
            pairs.links[:], pairs.odds[:] = 0, 0
            count_links(grid, pairs.links)
            if number:
                _weigh_pairs(pairs, views, tokens, threads.map)
                linked = np.flatnonzero(pairs.links)
                for side, words, count in zip(sides, (lefts, pairs.rights), counts, strict=True):
                    links = np.bincount(words[linked], pairs.links[linked], len(count))
                    side.unlinked[:] = _odds_of_no_link(links, count)
            else:
                pairs.odds[:, 0] = (
                    1 + pairs.links * tokens / counts[0][lefts] / counts[1][pairs.rights]
                )
            pairs.odds[:, 0] *= prior
            pairs.odds[:, 1] *= prior
            if number == UNORDERED_PASSES:
                for side in sides:
                    set_jumps(side, (1 + abs(np.arange(-_FAR, _FAR + 1) - 1.0)) ** -1.5)
            weigh = partial(weigh_lines, grid, pairs, sides, _PULL * (number < UNORDERED_PASSES))
            jumps = np.sum(list(threads.map(weigh, pieces)), axis=0)
            if number >= UNORDERED_PASSES:
                for side, counted in zip(sides, jumps, strict=True):
                    set_jumps(side, _smoothed(counted))
    return grid


def lay_out(left: Lines, right: Lines) -> tuple[Grid, Pairs]:
    heights, widths = np.diff(left.starts), np.diff(right.starts)
    starts = np.r_[0, np.cumsum(heights * widths)]
    order = np.argsort(left.tokens, kind="stable")
    lines = np.repeat(np.arange(len(heights)), heights)[order]
    cells = starts[lines] + (order - left.starts[lines]) * widths[lines]
    rows = np.column_stack([cells, right.starts[lines], right.starts[lines + 1]])
    by_token = (np.zeros((len(side.tokens), 2), np.float32) for side in (left, right))
    grid = Grid(starts, np.empty(starts[-1], np.int32), np.zeros(starts[-1], np.float32), *by_token)
    rights, sizes = np.empty(starts[-1], np.int32), np.zeros(len(left.words), np.int64)
    latest = np.full(len(right.words), -1, np.int32)
    count = list_pairs(left.tokens[order], rows, right.tokens, grid.pairs, rights, sizes, latest)
    links, odds = np.zeros(count, np.float32), np.zeros((count, 2), np.float32)
    return grid, Pairs(np.r_[0, np.cumsum(sizes)], rights[:count], links, odds)


def _counts(side: Lines, lines: int, known: np.ndarray) -> np.ndarray:
    weights = np.r_[np.ones(side.starts[lines]), known]
    return np.maximum(np.bincount(side.tokens, weights), 1)


def new_side(lines: Lines, counts: np.ndarray) -> Side:
    kinds = np.minimum(np.argsort(np.argsort(-counts, kind="stable")), _KINDS)
    jumps = np.zeros((_KINDS + 1, JUMPS), np.float32)
    unlinked = np.full(len(counts), _UNLINKED, np.float32)
    return Side(lines.tokens, lines.starts, unlinked, kinds, jumps + 1, jumps + np.arange(JUMPS))


def _cut(lines: Lines, counts: np.ndarray, how: int | str) -> Cut:
    keys: Iterable[Hashable] = lines.words
    if isinstance(how, int):
        keys = (word[:how] if how > 0 else word[how:] for word in lines.roman)
    elif how == "band":
        frequent = counts * _FREQUENT > counts.sum()
        keys = np.where(frequent, -1 - np.arange(len(counts)), np.log2(counts).astype(int)).tolist()
    numbers: dict[Hashable, int] = {}
    classes = np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int32)
    sizes, starts = np.bincount(classes, counts), np.r_[0, np.cumsum(np.bincount(classes))]
    return Cut(classes, sizes.astype(np.float32), np.argsort(classes, kind="stable"), starts)


def _even(starts: np.ndarray) -> list[int]:
    """Cut items into pieces of about equal work, given the work that comes before each."""
    return [0, *np.searchsorted(starts, np.linspace(0, starts[-1], _PIECES + 1)[1:]).tolist()]


def _weigh_pairs(
    pairs: Pairs, views: list[tuple[Cut, Cut, float]], tokens: float, in_parallel: Callable
) -> None:
    def add(left: Cut, right: Cut, weight: float, classes: tuple[int, int]) -> None:
        shared = np.zeros(len(right.counts), np.float32)
        numbers = np.array([weight / sum(CUTS.values()), tokens, _SMOOTHING], np.float32)
        add_odds(pairs, left, right, *numbers, *classes, shared)

    for view in views:
        work = np.r_[0, np.cumsum(np.bincount(view[0].classes, np.diff(pairs.starts)))]
        list(in_parallel(partial(add, *view), pairwise(_even(work))))


def _odds_of_no_link(links: np.ndarray, counts: np.ndarray) -> np.ndarray:
    usual = np.clip(links.sum() / counts.sum(), 0.05, 0.95)
    rate = np.clip((links + 5 * usual) / (counts + 5), 0.05, 0.95)
    return _UNLINKED * ((1 - rate) / rate * usual / (1 - usual)) ** _OWN_UNLINKED


def weigh_lines(
    grid: Grid, pairs: Pairs, sides: list[Side], pull: float, lines: tuple[int, int]
) -> list[np.ndarray]:
    """Return the jumps that each side made."""
    chains = [_chain(side) for side in sides]
    weigh_links(grid, pairs.odds, *sides, pull, *lines, *chains)
    return [chain.jumps for chain in chains]


def _chain(side: Side) -> Chain:
    odds, chances, places, scales, work = np.zeros((5, WIDTH, WIDTH), np.float32)
    repeats, jumps = np.zeros(WIDTH, np.int64), np.zeros_like(side.jumps)
    return Chain(odds, chances, places, scales, work, repeats, jumps)


def _smoothed(counted: np.ndarray) -> np.ndarray:
    steps = np.add.reduceat(counted, [0, *range(STAY - _FAR + 1, STAY + _FAR + 1)], axis=1)
    usual = steps.sum(axis=0) + 1
    return steps + _JUMP_PRIOR * usual / usual.sum()


def set_jumps(side: Side, steps: np.ndarray) -> None:
    """``steps`` go from -_FAR to _FAR, and the two ends stand for about ten lengths each."""
    lengths = np.clip(np.arange(JUMPS) - STAY, -_FAR, _FAR)
    side.jumps[:] = steps[..., lengths + _FAR] * np.where(abs(lengths) < _FAR, 1, 0.1)
    side.jump_sums[:] = np.cumsum(side.jumps, axis=1, dtype=float) - side.jumps
