"""The fast kernel of `duong`, `subword` and `cbow`.

A word's input vector is composed once, when the window reaches it. It is updated in the thread's
ring while the window passes over it, and its rows get the summed change when the window has left.
"""

import numpy as np

from isogloss.native.jit import Pointer, inlined, kernel
from isogloss.native.lanes import row
from isogloss.training.kernels.negatives import (
    drain_pool,
    repel,
    score_negatives,
    scored_loss,
    turn_pool,
)
from isogloss.training.kernels.rows import (
    add,
    assign,
    blend,
    clear,
    compose,
    dot,
    fetch,
    fetch_word,
    logistic,
    projection,
    scatter,
    surprise,
    weighted_sum,
)
from isogloss.training.kernels.state import (
    CHANGE,
    DITHER,
    GRADIENT,
    HIDDEN,
    OUTPUT,
    QUERY,
    Batch,
    Model,
    Objective,
    Scratch,
)

LOSS_SAMPLE = 16  # The loss is only a report, so it is taken at one position in this many.


@kernel
def train_cbow(model: Model, objective: Objective, batch: Batch, scratch: Scratch) -> tuple:
    """Return the summed loss of a sample of predictions, and the size of that sample."""
    tokens, wrap = batch.tokens, len(scratch.ring) - 1
    pull = np.float32(2 * batch.rate * objective.penalty)
    scratch.counters[DITHER] = batch.dither
    loss, sampled = 0.0, 0
    for sentence in range(len(batch.spans)):
        start, end = batch.spans[sentence, 0], batch.spans[sentence, 1]
        entered = left = start
        for centre in range(start, end):
            while entered < min(end, centre + objective.window + 1):
                if entered + 1 < end:
                    fetch_word(model.inputs, tokens[entered + 1])
                _enter(model, scratch, tokens[entered], entered & wrap)
                entered += 1
            reported = centre % LOSS_SAMPLE == 0
            loss += _predict(model, objective, batch, scratch, start, centre, end, pull, reported)
            sampled += reported
            while left < (end if centre + 1 == end else centre + 1 - objective.window):
                _leave(model, scratch, tokens[left], left & wrap)
                left += 1
    drain_pool(model, objective, scratch, pull)
    return loss, sampled


@inlined
def _enter(model: Model, scratch: Scratch, word: int, slot: int) -> None:
    compose(row(scratch.ring, slot), model.inputs, word)
    assign(row(scratch.ring_before, slot), 1.0, row(scratch.ring, slot), scratch.ring.shape[1])


@inlined
def _leave(model: Model, scratch: Scratch, word: int, slot: int) -> None:
    change, width = row(scratch.work, CHANGE), scratch.ring.shape[1]
    blend(change, 1.0, row(scratch.ring, slot), -1.0, row(scratch.ring_before, slot), width)
    scatter(model.inputs, word, 1.0, change, scratch)


@inlined
def _predict(
    model: Model,
    objective: Objective,
    batch: Batch,
    scratch: Scratch,
    start: int,
    centre: int,
    end: int,
    pull: float,
    reported: bool,
) -> float:
    work, word, rate = scratch.work, batch.tokens[centre], batch.rate
    width, gradient = work.shape[1], row(work, GRADIENT)
    own_input = row(scratch.ring, centre & (len(scratch.ring) - 1))
    group = turn_pool(model, objective, batch, scratch, pull)
    fetch_word(model.outputs, word)
    neighbours = _average_window(model, batch, scratch, start, centre, end)
    translation = _choose_translation(model, objective, work, word, own_input)
    if translation >= 0:
        fetch_word(model.outputs, translation)

    # The negatives need no memory traffic, so the rows just asked for arrive meanwhile.
    clear(gradient, width)
    steps = score_negatives(objective, scratch, group, rate)
    for i in range(objective.negatives):
        if (scratch.pool_words[group, i] == word) | (scratch.pool_words[group, i] == translation):
            steps[i] = 0
            if len(model.touches):  # Its group's uses will be counted as touches.
                model.touches[scratch.pool_words[group, i]] -= 1
    repel(objective, scratch, group)
    own_rate = rate if translation < 0 else np.float32(2 * objective.alpha * rate)
    score = _attract(model, scratch, word, own_input, own_rate, pull)
    loss = surprise(score) + scored_loss(objective, scratch) if reported else 0.0
    if translation >= 0:
        # Its input vector is not at hand, so its penalty waits until it next leaves the pool.
        model.touches[translation] += 1
        other_rate = np.float32(2 * rate - own_rate)
        score = _attract(model, scratch, translation, own_input, other_rate, np.float32(0))
        loss += surprise(score) if reported else 0.0

    if centre + 1 < end:
        following = batch.tokens[centre + 1]
        first, last = model.translation_starts[following], model.translation_starts[following + 1]
        for entry in range(first, last if last - first > 1 else first):
            fetch(model.senses, model.translations[entry])
    for i in range(neighbours):
        add(row(scratch.ring, scratch.window_rows[i]), 1.0, gradient, width)
    return loss


@inlined
def _average_window(
    model: Model, batch: Batch, scratch: Scratch, start: int, centre: int, end: int
) -> int:
    """Set the hidden row, list the window's slots of the ring, and return their number."""
    slots, weights, radius = scratch.window_rows, scratch.window_weights, batch.radii[centre]
    count, mass = 0, np.float32(0)
    for at in range(max(start, centre - radius), min(end, centre + radius + 1)):
        if at != centre:
            slots[count] = at & (len(scratch.ring) - 1)
            weights[count] = model.context_weights[batch.tokens[at]]
            mass += weights[count]
            count += 1
    hidden = row(scratch.work, HIDDEN)
    weighted_sum(hidden, scratch.ring, slots, weights, 0, count)
    assign(hidden, 1 / mass, hidden, scratch.ring.shape[1])
    return count


@inlined
def _choose_translation(
    model: Model, objective: Objective, work: np.ndarray, word: int, own_input: Pointer
) -> int:
    first, last = model.translation_starts[word], model.translation_starts[word + 1]
    if last - first < 2:
        return model.translations[first] if last > first else -1
    query, width = row(work, QUERY), work.shape[1]
    blend(query, 1.0, row(work, HIDDEN), objective.centre_in_choice, own_input, width)
    best, best_score = first, np.float32(-np.inf)
    for entry in range(first, last):
        score = projection(query, row(model.senses, model.translations[entry]), width)
        if score > best_score:
            best, best_score = entry, score
    return model.translations[best]


@inlined
def _attract(
    model: Model, scratch: Scratch, word: int, own_input: Pointer, rate: float, pull: float
) -> float:
    """Take a positive step on a word, and draw it and ``own_input`` together by ``pull``."""
    work, width = scratch.work, scratch.work.shape[1]
    hidden, output, change = row(work, HIDDEN), row(work, OUTPUT), row(work, CHANGE)
    compose(output, model.outputs, word)
    score = dot(output, hidden, width)
    step = rate * logistic(-score)
    add(row(work, GRADIENT), step, output, width)
    if pull > 0:
        blend(change, pull, own_input, -pull, output, width)
        add(own_input, -1.0, change, width)
        add(change, step, hidden, width)
        scatter(model.outputs, word, 1.0, change, scratch)
    else:
        scatter(model.outputs, word, step, hidden, scratch)
    return score
