"""A thread's pool of negatives.

Composing a negative and writing it back costs far more than using it, so it serves ``reuse``
predictions. Its vector stays as it was composed, and gets its summed change when it is replaced.
Updating it meanwhile would teach it to dodge the very predictions that it serves, which biases the
input vectors and loses a quarter of P@1. A few are replaced at every step, so that rows are
fetched at an even pace.

Successive predictions take different groups: a sentence's windows are all alike, so their summed
pushes on one word would overshoot.
"""

from isogloss.core.native.fetching import fetch, fetch_item
from isogloss.core.native.jit import Pointer, Row, inlined
from isogloss.core.native.lanes import LANES, items, larger, load, row, splat, store, total, totals
from isogloss.core.native.vectors import products, read, write, zeros
from isogloss.training.kernels.rows import (
    compose,
    expect_word,
    fetch_entries,
    or_for_words,
    scatter,
    surprise,
)
from isogloss.training.kernels.state import (
    DITHER,
    DRAWN,
    GROUP,
    PLACE,
    USE,
    Batch,
    Model,
    Objective,
    Scratch,
    Subwords,
)

NOISE_AHEAD = 2  # Draws that are read before they are due, and that a batch must have to spare.


@or_for_words(lambda outputs, scratch, slot, word: None)
def _hold(outputs: Subwords, scratch: Scratch, slot: int, word: int) -> None:
    write(scratch.pool, slot, compose(outputs, word, scratch.queue))


@or_for_words(lambda outputs, scratch, slot, word: read(outputs.table, word))
def _held(outputs: Subwords, scratch: Scratch, slot: int, word: int) -> Row:
    return read(scratch.pool, slot)


@inlined
def turn_pool(
    model: Model, objective: Objective, batch: Batch, scratch: Scratch, pull: float, last: bool
) -> None:
    """Go on to the group that serves the next prediction, and replace its oldest words.

    After the ``last`` prediction of a batch, write all words back.
    """
    counters, groups = scratch.counters, len(scratch.pool_words)
    for _ in range(groups if last else 1):
        counters[GROUP] = (counters[GROUP] + 1) % groups
        group = counters[GROUP]
        counters[USE] += group == 0
        counters[PLACE] = counters[USE] % objective.reuse
        words, since = row(scratch.pool_words, group), row(scratch.pool_since, group)
        first, end = (0, objective.negatives) if last else _due(objective, counters[USE])
        for i in range(first, end):
            if counters[USE] > 0:
                _retire(model, objective, scratch, words[i], i, counters[USE] - since[i], pull)
            if not last:
                words[i], since[i] = items(batch.noise)[counters[DRAWN]], counters[USE]
                counters[DRAWN] += 1
                _hold(model.outputs, scratch, group * objective.negatives + i, words[i])


@inlined
def reset_pool(batch: Batch, scratch: Scratch) -> None:
    counters = scratch.counters
    counters[DRAWN], counters[GROUP], counters[USE], counters[DITHER] = 0, -1, -1, batch.dither


@inlined
def _due(objective: Objective, use: int) -> tuple[int, int]:
    """Return the range of a group's words that are replaced before one of its uses."""
    if use == 0:
        return 0, objective.negatives
    place, size = use % objective.reuse, objective.negatives
    return place * size // objective.reuse, (place + 1) * size // objective.reuse


@inlined
def expect_turn(model: Model, objective: Objective, batch: Batch, scratch: Scratch) -> None:
    """Queue the rows of the words that the next turn replaces."""
    counters = scratch.counters
    group = (counters[GROUP] + 1) % len(scratch.pool_words)
    first, end = _due(objective, counters[USE] + (group == 0))
    for i in range(first, end):
        word = scratch.pool_words[group, i]
        if len(model.touches):
            fetch_item(model.touches, items(batch.noise)[counters[DRAWN] + i - first])
        expect_word(model.outputs, word, scratch.queue)
        if len(model.touches) and model.touches[word] + objective.reuse >= objective.patience:
            expect_word(model.inputs, word, scratch.queue)
        expect_word(model.outputs, items(batch.noise)[counters[DRAWN] + i - first], scratch.queue)
        fetch_entries(model.outputs, items(batch.noise)[counters[DRAWN] + i - first + NOISE_AHEAD])


@inlined
def _retire(
    model: Model, objective: Objective, scratch: Scratch, word: int, i: int, uses: int, pull: float
) -> None:
    """Write a word back. If it owes enough, it gets its penalty and a fresh sense row."""
    first, place = scratch.counters[GROUP] * objective.reuse, scratch.counters[PLACE]
    change = zeros(scratch.served)
    for _ in range(uses):
        fetch(scratch.queue, scratch.served)
        place = (place if place else objective.reuse) - 1
        change += row(scratch.steps, first + place)[i] * read(scratch.served, first + place)
    if len(model.touches):
        owed = model.touches[word] + uses
        model.touches[word] = owed if owed < objective.patience else 0
        if owed >= objective.patience:
            vector = compose(model.inputs, word, scratch.queue)
            if objective.copies_senses:
                write(model.senses, word, vector)
            summed_pull = (1 - (1 - 2 * pull) ** owed) / 2
            gap = summed_pull * (compose(model.outputs, word, scratch.queue) - vector)
            scatter(model.inputs, word, gap, scratch)
            change = change - gap
    scatter(model.outputs, word, change, scratch)


@inlined
def served_row(objective: Objective, scratch: Scratch) -> int:
    """Return where this turn's hidden vector and steps are kept."""
    return scratch.counters[GROUP] * objective.reuse + scratch.counters[PLACE]


@inlined
def score_negatives(
    model: Model, objective: Objective, scratch: Scratch, hidden: Row, rate: float
) -> tuple[Pointer, Pointer]:
    """Score the group against a hidden vector. Return its words, and steps that may be adjusted."""
    group, use = scratch.counters[GROUP], served_row(objective, scratch)
    write(scratch.served, use, hidden)
    words, sums = row(scratch.pool_words, group), row(scratch.products, 0)
    for i in range(objective.negatives):
        fetch(scratch.queue, scratch.pool)
        output = _held(model.outputs, scratch, group * objective.negatives + i, words[i])
        store(sums, i * LANES, products(hidden, output))
    steps = row(scratch.steps, use)
    for i in range(0, objective.negatives, LANES):
        store(steps, i, splat(-rate) * logistic_lanes(totals(sums, i * LANES)))
    return words, steps


@inlined
def repulsion(model: Model, objective: Objective, scratch: Scratch, steps: Pointer) -> Row:
    """Return the scored group's gradient for the hidden vector."""
    group, gradient = scratch.counters[GROUP], zeros(scratch.pool)
    words = row(scratch.pool_words, group)
    for i in range(objective.negatives - 1, -1, -1):  # The last are still in the first cache.
        fetch(scratch.queue, scratch.pool)
        output = _held(model.outputs, scratch, group * objective.negatives + i, words[i])
        gradient += steps[i] * output
    return gradient


@inlined
def scored_loss(objective: Objective, scratch: Scratch) -> float:
    loss = 0.0
    for i in range(objective.negatives):
        loss += surprise(-total(load(row(scratch.products, i), 0)))
    return loss


@inlined
def logistic_lanes(scores: Pointer) -> Pointer:
    """σ to about 1e-5, with exp(x) as the 64th power of a short series for exp(x / 64)."""
    one, floor = splat(1), splat(-16)
    x = larger(splat(0) - larger(scores, floor), floor) * splat(1 / 64)
    power = one + x * (one + x * (splat(1 / 2) + x * (splat(1 / 6) + x * splat(1 / 24))))
    for _ in range(6):
        power = power * power
    return one / (one + power)
