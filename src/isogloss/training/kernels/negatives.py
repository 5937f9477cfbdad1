"""A thread's pool of negatives.

Composing a negative and writing it back costs far more than using it, so each serves several
predictions. It is updated at once in the pool, and its rows get the summed change when it
leaves. Successive predictions take different groups of the pool: if one sentence, whose windows
are all alike, kept hitting the same words, their vectors would be far noisier.
"""

import numpy as np

from isogloss.native.jit import Pointer, inlined
from isogloss.native.lanes import LANES, larger, load, row, splat, store, total
from isogloss.training.kernels.rows import (
    add,
    assign,
    blend,
    compose,
    dot,
    fetch_word,
    scatter,
    surprise,
)
from isogloss.training.kernels.state import (
    CHANGE,
    CREDIT,
    DRAWN,
    GRADIENT,
    GROUP,
    HIDDEN,
    INPUT,
    OLDEST,
    Batch,
    Model,
    Objective,
    Scratch,
)


@inlined
def fill_pool(model: Model, batch: Batch, scratch: Scratch) -> None:
    for counter in range(len(scratch.counters)):
        scratch.counters[counter] = 0
    for slot in range(len(scratch.pool)):
        _admit(model, batch, scratch, slot)


@inlined
def drain_pool(model: Model, objective: Objective, scratch: Scratch, pull: float) -> None:
    for slot in range(len(scratch.pool)):
        _retire(model, objective, scratch, slot, pull)


@inlined
def turn_pool(
    model: Model, objective: Objective, batch: Batch, scratch: Scratch, used: int, pull: float
) -> None:
    """Move past the ``used`` negatives of a step, and replace those that are due."""
    counters, size = scratch.counters, len(scratch.pool)
    counters[GROUP] += used
    counters[CREDIT] += used
    while counters[CREDIT] >= objective.reuse:
        counters[CREDIT] -= objective.reuse
        slot = counters[OLDEST]
        counters[OLDEST] = slot + 1 if slot + 1 < size else 0
        fetch_word(model.outputs, batch.noise[counters[DRAWN] + 1])
        _retire(model, objective, scratch, slot, pull)
        _admit(model, batch, scratch, slot)


@inlined
def _admit(model: Model, batch: Batch, scratch: Scratch, slot: int) -> None:
    word = batch.noise[scratch.counters[DRAWN]]
    scratch.counters[DRAWN] += 1
    scratch.pool_words[slot] = word
    scratch.pool_uses[slot] = 0
    compose(row(scratch.pool, slot), model.outputs, word)
    assign(row(scratch.pool_before, slot), 1.0, row(scratch.pool, slot), scratch.pool.shape[1])


@inlined
def _retire(model: Model, objective: Objective, scratch: Scratch, slot: int, pull: float) -> None:
    """Write a negative back. If enough is owed, apply its penalty and refresh its sense row."""
    word, width = scratch.pool_words[slot], scratch.pool.shape[1]
    output, change = row(scratch.pool, slot), row(scratch.work, CHANGE)
    if len(model.touches):
        owed = model.touches[word] + scratch.pool_uses[slot]
        model.touches[word] = owed if owed < objective.patience else 0
        if owed >= objective.patience:
            vector = row(scratch.work, INPUT)
            compose(vector, model.inputs, word)
            if objective.copies_senses:
                assign(row(model.senses, word), 1.0, vector, width)
            summed_pull = (1 - (1 - 2 * pull) ** owed) / 2
            blend(change, summed_pull, vector, -summed_pull, output, width)
            scatter(model.inputs, word, -1.0, change)
            add(output, 1.0, change, width)
    blend(change, 1.0, output, -1.0, row(scratch.pool_before, slot), width)
    scatter(model.outputs, word, 1.0, change)


@inlined
def score_negatives(scratch: Scratch, count: int, rate: float) -> None:
    """Take the pool's next ``count`` negatives, and work out each one's step."""
    if scratch.counters[GROUP] + count > len(scratch.pool):
        scratch.counters[GROUP] = 0
    pool, first = scratch.pool, scratch.counters[GROUP]
    scores, steps = row(scratch.scores, 0), row(scratch.scores, 1)
    hidden, in_fives = row(scratch.work, HIDDEN), count - count % 5
    for i in range(0, in_fives, 5):
        _score_five(scores, i, pool, first + i, hidden)
    for i in range(in_fives, count):
        scores[i] = dot(row(pool, first + i), hidden, pool.shape[1])
    for i in range(0, count, LANES):
        store(steps, i, splat(-rate) * _logistic_lanes(load(scores, i)))


@inlined
def spare(scratch: Scratch, start: int, end: int, word: int, translation: int) -> None:
    """Cancel the steps of the negatives in a range that are the very words to be predicted."""
    first, steps = scratch.counters[GROUP], row(scratch.scores, 1)
    for i in range(start, end):
        slot = np.uint64(first + i)
        if (scratch.pool_words[slot] == word) | (scratch.pool_words[slot] == translation):
            steps[i] = 0
        else:
            scratch.pool_uses[slot] += 1


@inlined
def repel(scratch: Scratch, count: int) -> None:
    """Push the scored negatives away from the hidden vector, and add to the gradient row."""
    pool, first, steps = scratch.pool, scratch.counters[GROUP], row(scratch.scores, 1)
    hidden, gradient = row(scratch.work, HIDDEN), row(scratch.work, GRADIENT)
    width, in_fives = pool.shape[1], count - count % 5
    for i in range(0, in_fives, 5):
        _update_five(steps, i, pool, first + i, hidden, gradient)
    for i in range(in_fives, count):
        add(gradient, steps[i], row(pool, first + i), width)
        add(row(pool, first + i), steps[i], hidden, width)


@inlined
def repelled_loss(scratch: Scratch, count: int) -> float:
    loss = 0.0
    for i in range(count):
        if scratch.scores[1, i] != 0:
            loss += surprise(-scratch.scores[0, i])
    return loss


@inlined
def _logistic_lanes(scores: Pointer) -> Pointer:
    """σ to about 1e-5, with exp(x) as the 64th power of a short series for exp(x / 64)."""
    one, floor = splat(1), splat(-16)
    x = larger(splat(0) - larger(scores, floor), floor) * splat(1 / 64)
    power = one + x * (one + x * (splat(1 / 2) + x * (splat(1 / 6) + x * splat(1 / 24))))
    for _ in range(6):
        power = power * power
    return one / (one + power)


@inlined
def _five_rows(pool: np.ndarray, first: int) -> tuple:
    return (
        row(pool, first),
        row(pool, first + 1),
        row(pool, first + 2),
        row(pool, first + 3),
        row(pool, first + 4),
    )


@inlined
def _score_five(scores: Pointer, i: int, pool: np.ndarray, first: int, hidden: Pointer) -> None:
    a, b, c, d, e = _five_rows(pool, first)
    sum_a = sum_b = sum_c = sum_d = sum_e = splat(0)
    for at in range(0, pool.shape[1], LANES):
        h = load(hidden, at)
        sum_a = sum_a + h * load(a, at)
        sum_b = sum_b + h * load(b, at)
        sum_c = sum_c + h * load(c, at)
        sum_d = sum_d + h * load(d, at)
        sum_e = sum_e + h * load(e, at)
    scores[i], scores[i + 1], scores[i + 2] = total(sum_a), total(sum_b), total(sum_c)
    scores[i + 3], scores[i + 4] = total(sum_d), total(sum_e)


@inlined
def _update_five(
    steps: Pointer, i: int, pool: np.ndarray, first: int, hidden: Pointer, gradient: Pointer
) -> None:
    a, b, c, d, e = _five_rows(pool, first)
    step_a, step_b, step_c = splat(steps[i]), splat(steps[i + 1]), splat(steps[i + 2])
    step_d, step_e = splat(steps[i + 3]), splat(steps[i + 4])
    for at in range(0, pool.shape[1], LANES):
        h = load(hidden, at)
        ua, ub, uc, ud, ue = load(a, at), load(b, at), load(c, at), load(d, at), load(e, at)
        partial = load(gradient, at) + step_a * ua + step_b * ub
        store(gradient, at, partial + step_c * uc + step_d * ud + step_e * ue)
        store(a, at, ua + step_a * h)
        store(b, at, ub + step_b * h)
        store(c, at, uc + step_c * h)
        store(d, at, ud + step_d * h)
        store(e, at, ue + step_e * h)
