"""Tries every way to cut a run of words out of one side, at every place of the other."""

import math
from typing import NamedTuple

import numpy as np

from isogloss.core.native.jit import inlined, kernel

SHORTEST = 3  # Words of a gap.
_RAGGED = 0.1  # The weight of an end in the middle of a clause, for the gap that is shown.


class Fuller(NamedTuple):
    """The side that may say more. Its arrays have the sums of all tokens before each place."""

    starts: np.ndarray
    lack: np.ndarray  # Log odds that counterparts are gone.
    letters: np.ndarray  # That they would take.
    edges: np.ndarray  # No sums: how likely a clause is to begin with each token.


class Shorter(NamedTuple):
    """The side that may have lost something."""

    starts: np.ndarray
    letters: np.ndarray  # Of all tokens before each place.
    seams: np.ndarray  # The odds of a break before each token.
    partner: np.ndarray
    linked: np.ndarray


class Gaps(NamedTuple):
    """For each line, the odds of a gap, and where it is likeliest. Places count in the line."""

    odds: np.ndarray
    seam: np.ndarray  # What the other side's own wording multiplies them by.
    clause: np.ndarray  # And what it does to ask for a whole clause.
    inner: np.ndarray  # The chance that it is at neither end.
    start: np.ndarray
    end: np.ndarray
    place: np.ndarray  # In the other side.


@inlined
def _agreement(found: float, expected: float, crossing: float, noise: float, order: float) -> float:
    """How well two pieces fit: in length, by Student's t, and by the links that leave them."""
    variance = noise * (0.5 * (found + expected) + 10)
    tail = 1 / (1 + (found - expected) ** 2 / (7 * variance))
    return tail**4 / (1 + order * max(crossing, 0)) ** 2


@kernel
def find_gaps(
    own: Fuller, other: Shorter, noise: float, order: float, work: np.ndarray, gaps: Gaps
) -> None:
    """The words before a gap should answer those before its place, and likewise those after.

    ``noise`` is the variance of a translation's length, for each letter.
    """
    for line in range(len(gaps.odds)):
        first, top = own.starts[line], other.starts[line]
        size, places = own.starts[line + 1] - first, other.starts[line + 1] - top
        # By own token: its links to tokens before the place, those to the others, and more.
        earlier, later, gone, edges = work[0], work[1], work[2], work[3]
        heads, openings = work[4], work[5]
        for at in range(size + 1):
            earlier[at] = later[at] = 0
            edges[at] = own.edges[first + at] if at < size else 1.0
            gone[at] = math.exp(min(max(own.lack[first + at] - own.lack[first], -150), 150))
        for at in range(top, top + places):
            later[max(other.partner[at], 0)] += other.linked[at]
        whole = cut = broken = clause = inner = best = passed = 0.0
        for place in range(places + 1):
            if place:
                partner = max(other.partner[top + place - 1], 0)
                linked = other.linked[top + place - 1]
                earlier[partner] += linked
                later[partner] -= linked
                passed += linked
            seam = other.seams[top + place] if 0 < place < places else 1.0
            before = other.letters[top + place] - other.letters[top]
            after = other.letters[top + places] - other.letters[top + place]
            forward, backward, opened, at_edges, start = 0.0, passed, 0.0, 0.0, 0
            for end in range(size + 1):
                so_far = own.letters[first + end] - own.letters[first]
                to_come = own.letters[first + size] - own.letters[first + end]
                head = _agreement(before, so_far, forward, noise, order)
                tail = _agreement(after, to_come, backward, noise, order)
                whole += head * tail
                heads[end] = head / gone[end]
                openings[end] = heads[end] * (edges[end] + _RAGGED)
                if end >= SHORTEST:
                    opened += heads[end - SHORTEST]
                    at_edges += heads[end - SHORTEST] * edges[end - SHORTEST]
                    if openings[end - SHORTEST] > openings[start]:
                        start = end - SHORTEST
                    closed = tail * gone[end]
                    cut += opened * closed
                    broken += opened * closed * seam
                    clause += at_edges * closed * edges[end]
                    inner += opened * closed * seam * (0 < place < places)
                    weight = openings[start] * closed * (edges[end] + _RAGGED) * seam
                    if weight > best:
                        best = weight
                        gaps.start[line], gaps.end[line], gaps.place[line] = start, end, place
                forward += later[end]
                backward -= earlier[end]
        gaps.odds[line] = cut / whole / size
        gaps.seam[line] = broken / cut if cut else 1.0
        gaps.clause[line] = clause / cut if cut else 1.0
        gaps.inner[line] = inner / broken if cut else 0.0
