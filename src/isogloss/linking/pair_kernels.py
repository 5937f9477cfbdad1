"""The distinct pairs of words that meet in a line, and the odds that they translate each other.

Pairs are listed by their left word, so that no step needs a hash table.
"""

from typing import NamedTuple

import numpy as np

from isogloss.core.native.jit import kernel


class Grid(NamedTuple):
    """A cell for each left token with each right token of a line, row by row."""

    starts: np.ndarray  # Of each line's cells.
    pairs: np.ndarray
    shares: np.ndarray  # The chance that the two tokens are linked.
    # For each left token, and each right one: how many times likelier the other side makes it,
    # and its best odds with any one token there, wherever that stands.
    left_odds: np.ndarray
    right_odds: np.ndarray


class Pairs(NamedTuple):
    """A pair's odds in a line are ``odds[:, 0]``, less ``odds[:, 1]`` for each link there."""

    starts: np.ndarray  # Of each left word's pairs.
    rights: np.ndarray
    links: np.ndarray
    odds: np.ndarray


class Cut(NamedTuple):
    """The words of one side in classes, such as those that begin alike."""

    classes: np.ndarray
    counts: np.ndarray  # Tokens of each class.
    members: np.ndarray  # Words, by class.
    starts: np.ndarray  # Of each class's members.


@kernel
def list_pairs(
    words: np.ndarray,
    rows: np.ndarray,
    right_tokens: np.ndarray,
    cells: np.ndarray,
    rights: np.ndarray,
    sizes: np.ndarray,
    latest: np.ndarray,
) -> int:
    """Number the pairs, and return their count.

    For each left token, in the order of ``words``, ``rows`` has its first cell and the span of its
    line's right tokens. ``latest`` starts at -1 for each right word.
    """
    count = first = 0
    for at in range(len(words)):
        if at and words[at] != words[at - 1]:
            first = count
        cell = rows[at, 0]
        for token in range(rows[at, 1], rows[at, 2]):
            right = right_tokens[token]
            if latest[right] < first:
                latest[right], rights[count] = count, right
                count += 1
            cells[cell] = latest[right]
            cell += 1
        sizes[words[at]] = count - first
    return count


@kernel
def count_links(grid: Grid, links: np.ndarray) -> None:
    for cell in range(len(grid.shares)):
        if grid.shares[cell]:
            links[grid.pairs[cell]] += grid.shares[cell]


@kernel
def add_odds(
    pairs: Pairs,
    left: Cut,
    right: Cut,
    weight: float,
    tokens: float,
    smoothing: float,
    first: int,
    last: int,
    shared: np.ndarray,
) -> None:
    """Add how much likelier than chance the two classes are linked, for a range of left classes.

    The rarer class has all the evidence there is, less the token in hand. ``shared`` has a zero
    for each right class.
    """
    for group in range(first, last):
        members = range(left.starts[group], left.starts[group + 1])
        for member in members:
            word = left.members[member]
            for pair in range(pairs.starts[word], pairs.starts[word + 1]):
                shared[right.classes[pairs.rights[pair]]] += pairs.links[pair]
        for member in members:
            word = left.members[member]
            for pair in range(pairs.starts[word], pairs.starts[word + 1]):
                other = right.classes[pairs.rights[pair]]
                counts = left.counts[group], right.counts[other]
                scale = weight / ((min(counts) - 1 + smoothing) * max(counts))
                pairs.odds[pair, 0] += scale * (shared[other] * tokens + smoothing * max(counts))
                pairs.odds[pair, 1] += scale * tokens
        for member in members:
            word = left.members[member]
            for pair in range(pairs.starts[word], pairs.starts[word + 1]):
                shared[right.classes[pairs.rights[pair]]] = 0
