"""The fast kernel of `skipgram`.

A centre word is composed once for its whole window, and predicts several words in one step.
"""

import numpy as np

from isogloss.core.native.fetching import expect, fetch
from isogloss.core.native.jit import inlined, kernel
from isogloss.core.native.lanes import items, load, row, splat, store
from isogloss.core.native.vectors import add, read, write
from isogloss.training.kernels.cbow import LOSS_SAMPLE
from isogloss.training.kernels.negatives import (
    expect_turn,
    logistic_lanes,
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
    scatter,
    surprise,
)
from isogloss.training.kernels.state import Batch, Model, Objective, Scratch

WORDS_PER_STEP = 6  # More terms against one stale centre vector would overshoot.


@kernel
def train_skipgram(model: Model, objective: Objective, batch: Batch, scratch: Scratch) -> tuple:
    """Return the summed loss of a sample of predictions, and the size of that sample."""
    tokens, window, outputs = items(batch.tokens), items(scratch.window), model.outputs.table
    reset_pool(batch, scratch)
    loss, sampled = 0.0, 0
    for sentence in range(len(batch.spans)):
        start, end = batch.spans[sentence, 0], batch.spans[sentence, 1]
        for centre in range(start, end):
            vector = compose(model.inputs, tokens[centre], scratch.queue)
            write(scratch.ring, 0, vector)
            write(scratch.ring_before, 0, vector)
            if centre + 1 < len(batch.tokens):
                expect_word(model.inputs, tokens[centre + 1], scratch.queue)
            if centre + 2 < len(batch.tokens):
                fetch_entries(model.inputs, tokens[centre + 2])
            if centre + objective.window + 1 < len(batch.tokens):
                expect(scratch.queue, outputs, tokens[centre + objective.window + 1])
            radius, count = items(batch.radii)[centre], 0
            for at in range(max(start, centre - radius), min(end, centre + radius + 1)):
                window[count] = tokens[at]
                count += at != centre
            reported = centre % LOSS_SAMPLE == 0
            sampled += count * reported
            for first in range(0, count, WORDS_PER_STEP):
                words = min(WORDS_PER_STEP, count - first)
                loss += _predict(model, objective, batch, scratch, first, words, reported)
            change = read(scratch.ring, 0) - read(scratch.ring_before, 0)
            scatter(model.inputs, tokens[centre], change, scratch)
    turn_pool(model, objective, batch, scratch, np.float32(0), True)
    return loss, sampled


@inlined
def _predict(
    model: Model,
    objective: Objective,
    batch: Batch,
    scratch: Scratch,
    first: int,
    words: int,
    reported: bool,
) -> float:
    """Move the hidden vector towards some of the window's words, and from one group of negatives.

    The group is weighted to stand for the negatives of all those words.
    """
    weight, outputs = words * objective.negative_weight, model.outputs.table
    window = items(scratch.window)
    turn_pool(model, objective, batch, scratch, np.float32(0), False)
    expect_turn(model, objective, batch, scratch)
    rate = np.float32(weight * batch.rate)
    negatives, steps = score_negatives(model, objective, scratch, read(scratch.ring, 0), rate)
    loss = weight * scored_loss(objective, scratch) if reported else 0.0
    scores, spared = row(scratch.products, objective.negatives), np.float32(1 / words)
    for at in range(words):
        fetch(scratch.queue, outputs)
        word = window[first + at]
        scores[at] = dot(read(outputs, word), read(scratch.ring, 0))
        loss += surprise(scores[at]) if reported else 0.0
        for i in range(objective.negatives):
            steps[i] -= steps[i] * spared * np.float32(negatives[i] == word)
    store(scores, 0, splat(batch.rate) * logistic_lanes(splat(0) - load(scores, 0)))
    gradient = repulsion(model, objective, scratch, steps)
    for at in range(words):
        gradient += scores[at] * read(outputs, window[first + at])
    add(scratch.ring, 0, gradient)
    hidden = read(scratch.served, served_row(objective, scratch))
    for at in range(words):
        fetch(scratch.queue, outputs)
        add(outputs, window[first + at], scores[at] * hidden)
    return loss
