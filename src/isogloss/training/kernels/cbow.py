"""The fast kernel of `duong`, `subword` and `cbow`.

A word's input vector is composed once, when the window reaches it. It is updated in the thread's
ring while the window passes over it, and its rows get the summed change when the window has left.
"""

import numpy as np

from isogloss.core.native.fetching import expect, fetch, fetch_item
from isogloss.core.native.jit import Row, inlined, kernel
from isogloss.core.native.vectors import add, read, write, zeros
from isogloss.training.kernels.negatives import (
    expect_turn,
    repulsion,
    reset_pool,
    score_negatives,
    scored_loss,
    served_row,
    turn_pool,
)
from isogloss.training.kernels.rows import (
    compose,
    dot,
    expect_word,
    fetch_entries,
    logistic,
    scatter,
    surprise,
)
from isogloss.training.kernels.state import Batch, Model, Objective, Scratch

LOSS_SAMPLE = 16  # The loss is only a report, so it is taken at one position in this many.


@kernel
def train_cbow(model: Model, objective: Objective, batch: Batch, scratch: Scratch) -> tuple:
    """Return the summed loss of a sample of predictions, and the size of that sample."""
    tokens, wrap, reach = batch.tokens, len(scratch.window) - 1, objective.window
    pull = np.float32(2 * batch.rate * objective.penalty)
    reset_pool(batch, scratch)
    loss, sampled, sentence = 0.0, 0, 0
    # One word enters and one leaves at each step, so that rows are fetched at an even pace.
    for centre in range(-reach, len(tokens) + reach):
        if centre + reach < len(tokens):
            vector = compose(model.inputs, tokens[centre + reach], scratch.queue)
            write(scratch.ring, (centre + reach) & wrap, vector)
            write(scratch.ring_before, (centre + reach) & wrap, vector)
        if 0 <= centre <= len(tokens):
            turn_pool(model, objective, batch, scratch, pull, centre == len(tokens))
        if 0 <= centre < len(tokens):
            while batch.spans[sentence, 1] <= centre:
                sentence += 1
            first = max(batch.spans[sentence, 0], centre - batch.radii[centre])
            last = min(batch.spans[sentence, 1], centre + batch.radii[centre] + 1)
            reported = centre % LOSS_SAMPLE == 0
            loss += _predict(model, objective, batch, scratch, first, centre, last, pull, reported)
            sampled += reported
        left = centre - reach
        if left >= 0:
            change = read(scratch.ring, left & wrap) - read(scratch.ring_before, left & wrap)
            scatter(model.inputs, tokens[left], change, scratch)
    return loss, sampled


@inlined
def _predict(
    model: Model,
    objective: Objective,
    batch: Batch,
    scratch: Scratch,
    first: int,
    centre: int,
    last: int,
    pull: np.float32,
    reported: bool,
) -> float:
    word, rate, wrap = batch.tokens[centre], batch.rate, len(scratch.window) - 1
    hidden, mass = zeros(scratch.ring), np.float32(0)
    for at in range(first, last):
        fetch(scratch.queue, scratch.ring)
        weight = model.context_weights[batch.tokens[at]] * np.float32(at != centre)
        hidden += weight * read(scratch.ring, at & wrap)
        mass += weight
    hidden = 1 / mass * hidden
    translation = _choose_translation(model, objective, scratch, word, hidden, centre & wrap)
    if translation >= 0:
        expect_word(model.outputs, translation, scratch.queue)
    _expect_following(model, objective, batch, scratch, centre)

    negatives, steps = score_negatives(model, objective, scratch, hidden, rate)
    for i in range(objective.negatives):
        if (negatives[i] == word) | (negatives[i] == translation):
            steps[i] = 0
            if len(model.touches):  # Its group's uses will be counted as touches.
                model.touches[negatives[i]] -= 1
    loss = scored_loss(objective, scratch) if reported else 0.0
    gradient, use = repulsion(model, objective, scratch, steps), served_row(objective, scratch)

    share = np.float32(1) if translation < 0 else np.float32(2) * objective.alpha
    for _ in range(1 + (translation >= 0)):
        output = compose(model.outputs, word, scratch.queue)
        score = dot(output, read(scratch.served, use))
        step = share * rate * logistic(-score)
        gradient += step * output
        change = step * read(scratch.served, use)
        if pull > 0:
            gap = pull * (output - read(scratch.ring, centre & wrap))
            add(scratch.ring, centre & wrap, gap)
            change = change - gap
        scatter(model.outputs, word, change, scratch)
        loss += surprise(score) if reported else 0.0
        word, share, pull = translation, np.float32(2) - share, np.float32(0)
    if translation >= 0:
        # Its input vector is not at hand, so its penalty waits until it next leaves the pool.
        model.touches[translation] += 1

    for at in range(first, last):
        fetch(scratch.queue, scratch.ring)
        if at != centre:
            add(scratch.ring, at & wrap, gradient)
    return loss


@inlined
def _expect_following(
    model: Model, objective: Objective, batch: Batch, scratch: Scratch, centre: int
) -> None:
    """Queue the rows that are needed up to the next prediction, in that order."""
    for at in (centre - objective.window, centre + objective.window + 1):
        if 0 <= at < len(batch.tokens):
            expect_word(model.inputs, batch.tokens[at], scratch.queue)
    expect_turn(model, objective, batch, scratch)
    if centre + objective.window + 2 < len(batch.tokens):
        fetch_entries(model.inputs, batch.tokens[centre + objective.window + 2])
    if centre + 3 < len(batch.tokens):
        fetch_item(model.translation_starts, batch.tokens[centre + 3])
        fetch_item(model.translations, model.translation_starts[batch.tokens[centre + 2]])
    if centre + 1 < len(batch.tokens):
        word = batch.tokens[centre + 1]
        first, last = model.translation_starts[word], model.translation_starts[word + 1]
        for entry in range(first, last):
            fetch_entries(model.outputs, model.translations[entry])
            if last - first > 1:
                expect(scratch.queue, model.senses, model.translations[entry])
        expect_word(model.outputs, word, scratch.queue)


@inlined
def _choose_translation(
    model: Model, objective: Objective, scratch: Scratch, word: int, hidden: Row, slot: int
) -> int:
    first, last = model.translation_starts[word], model.translation_starts[word + 1]
    if last - first < 2:
        return model.translations[first] if last > first else -1
    query = hidden + objective.centre_in_choice * read(scratch.ring, slot)
    best, best_score = first, np.float32(-np.inf)
    for entry in range(first, last):
        sense = read(model.senses, model.translations[entry])
        score = dot(query, sense) / np.sqrt(dot(sense, sense))
        if score > best_score:
            best, best_score = entry, score
    return model.translations[best]
