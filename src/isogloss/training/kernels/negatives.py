"""A thread's pool of negatives.

Composing a negative and writing it back costs far more than using it, so a group of them serves
``reuse`` predictions. Its vectors stay as they were composed, and get their summed change from
one matrix product when the group is replaced. Updating them meanwhile would teach them to dodge
the very predictions that they serve, which biases the input vectors and loses a quarter of P@1.

Successive predictions take different groups: a sentence's windows are all alike, so their summed
pushes on one word would overshoot.
"""

import numpy as np

from isogloss.native.jit import Pointer, inlined
from isogloss.native.lanes import LANES, larger, load, row, splat, store, total
from isogloss.training.kernels.rows import (
    add,
    assign,
    blend,
    compose,
    fetch_word,
    scatter,
    surprise,
)
from isogloss.training.kernels.state import (
    CHANGE,
    DRAWN,
    GRADIENT,
    HIDDEN,
    INPUT,
    STRIP,
    TURN,
    Batch,
    Model,
    Objective,
    Scratch,
)


@inlined
def turn_pool(
    model: Model, objective: Objective, batch: Batch, scratch: Scratch, pull: float
) -> int:
    """Return the group that serves the next prediction, with new words if it is spent."""
    group = scratch.counters[TURN]
    scratch.counters[TURN] = group + 1 if group + 1 < len(scratch.pool_uses) else 0
    if scratch.pool_uses[group] == objective.reuse:
        _retire(model, objective, scratch, group, pull)
    if scratch.pool_uses[group] == 0:
        drawn, first = scratch.counters[DRAWN], group * scratch.pool_words.shape[1]
        for i in range(objective.negatives):
            if i + 1 < objective.negatives:
                fetch_word(model.outputs, batch.noise[drawn + i + 1])
            scratch.pool_words[group, i] = batch.noise[drawn + i]
            compose(row(scratch.pool, first + i), model.outputs, batch.noise[drawn + i])
        scratch.counters[DRAWN] += objective.negatives
    return group


@inlined
def drain_pool(model: Model, objective: Objective, scratch: Scratch, pull: float) -> None:
    for group in range(len(scratch.pool_uses)):
        if scratch.pool_uses[group]:
            _retire(model, objective, scratch, group, pull)
    scratch.counters[DRAWN] = scratch.counters[TURN] = 0


@inlined
def _retire(model: Model, objective: Objective, scratch: Scratch, group: int, pull: float) -> None:
    """Write a group back. A word that owes enough gets its penalty, and a fresh sense row."""
    uses, width = scratch.pool_uses[group], scratch.pool.shape[1]
    scratch.pool_uses[group] = 0
    for i in range(objective.negatives):
        if i + 1 < objective.negatives:
            fetch_word(model.outputs, scratch.pool_words[group, i + 1])
        if i % STRIP == 0:
            _sum_pushes(scratch, group * objective.reuse, uses, i)
        word, change = scratch.pool_words[group, i], row(scratch.pushes, i % STRIP)
        if len(model.touches):
            owed = model.touches[word] + uses
            model.touches[word] = owed if owed < objective.patience else 0
            if owed >= objective.patience:
                vector, gap = row(scratch.work, INPUT), row(scratch.work, CHANGE)
                compose(vector, model.inputs, word)
                if objective.copies_senses:
                    assign(row(model.senses, word), 1.0, vector, width)
                compose(gap, model.outputs, word)
                summed_pull = (1 - (1 - 2 * pull) ** owed) / 2
                blend(gap, summed_pull, vector, -summed_pull, gap, width)
                scatter(model.inputs, word, -1.0, gap, scratch)
                add(change, 1.0, gap, width)
        scatter(model.outputs, word, 1.0, change, scratch)


@inlined
def score_negatives(objective: Objective, scratch: Scratch, group: int, rate: float) -> Pointer:
    """Score a group against the hidden row, and return its steps for the caller to adjust."""
    pool, first = scratch.pool, group * scratch.pool_words.shape[1]
    hidden, scores = row(scratch.work, HIDDEN), row(scratch.scores, 0)
    for i in range(0, objective.negatives, STRIP):
        a, b, c, d, e = _strip(pool, first + i)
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
    steps = row(scratch.steps, group * objective.reuse + scratch.pool_uses[group])
    for i in range(0, objective.negatives, LANES):
        store(steps, i, splat(-rate) * _logistic_lanes(load(scores, i)))
    return steps


@inlined
def repel(objective: Objective, scratch: Scratch, group: int) -> None:
    """Add the scored group's steps to the gradient row, and keep the hidden row for its own."""
    pool, first = scratch.pool, group * scratch.pool_words.shape[1]
    use = group * objective.reuse + scratch.pool_uses[group]
    scratch.pool_uses[group] += 1
    steps, gradient = row(scratch.steps, use), row(scratch.work, GRADIENT)
    assign(row(scratch.served, use), 1.0, row(scratch.work, HIDDEN), pool.shape[1])
    # The rows that pad the last strip are zero, so their steps add nothing.
    for i in range(0, objective.negatives, STRIP):
        a, b, c, d, e = _strip(pool, first + i)
        step_a, step_b, step_c = splat(steps[i]), splat(steps[i + 1]), splat(steps[i + 2])
        step_d, step_e = splat(steps[i + 3]), splat(steps[i + 4])
        for at in range(0, pool.shape[1], LANES):
            part = load(gradient, at) + step_a * load(a, at) + step_b * load(b, at)
            part = part + step_c * load(c, at) + step_d * load(d, at)
            store(gradient, at, part + step_e * load(e, at))


@inlined
def scored_loss(objective: Objective, scratch: Scratch) -> float:
    loss = 0.0
    for i in range(objective.negatives):
        loss += surprise(-scratch.scores[0, i])
    return loss


@inlined
def _sum_pushes(scratch: Scratch, first: int, uses: int, i: int) -> None:
    """For a strip of negatives, sum the hidden vectors that they served, times their steps."""
    a, b, c, d, e = _strip(scratch.pushes, 0)
    for at in range(0, scratch.served.shape[1], LANES):
        sum_a = sum_b = sum_c = sum_d = sum_e = splat(0)
        for use in range(first, first + uses):
            h, steps = load(row(scratch.served, use), at), row(scratch.steps, use)
            sum_a = sum_a + h * splat(steps[i])
            sum_b = sum_b + h * splat(steps[i + 1])
            sum_c = sum_c + h * splat(steps[i + 2])
            sum_d = sum_d + h * splat(steps[i + 3])
            sum_e = sum_e + h * splat(steps[i + 4])
        store(a, at, sum_a)
        store(b, at, sum_b)
        store(c, at, sum_c)
        store(d, at, sum_d)
        store(e, at, sum_e)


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
def _strip(table: np.ndarray, first: int) -> tuple:
    return (
        row(table, first),
        row(table, first + 1),
        row(table, first + 2),
        row(table, first + 3),
        row(table, first + 4),
    )
