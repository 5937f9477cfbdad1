"""The fast kernel of `skipgram`.

A centre word is composed once for its whole window, and predicts several words in one step.
"""

import numpy as np

from isogloss.native.jit import inlined, kernel
from isogloss.native.lanes import row
from isogloss.training.kernels.cbow import LOSS_SAMPLE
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
    scatter,
    surprise,
)
from isogloss.training.kernels.state import (
    DITHER,
    GRADIENT,
    HIDDEN,
    QUERY,
    Batch,
    Model,
    Objective,
    Scratch,
)

WORDS_PER_STEP = 6  # More terms against one stale centre vector would overshoot.


@kernel
def train_skipgram(model: Model, objective: Objective, batch: Batch, scratch: Scratch) -> tuple:
    """Return the summed loss of a sample of predictions, and the size of that sample."""
    work, tokens, outputs = scratch.work, batch.tokens, model.outputs.table
    hidden, gradient, before = row(work, HIDDEN), row(work, GRADIENT), row(work, QUERY)
    width = work.shape[1]
    scratch.counters[DITHER] = batch.dither
    loss, sampled = 0.0, 0
    for sentence in range(len(batch.spans)):
        start, end = batch.spans[sentence, 0], batch.spans[sentence, 1]
        for at in range(start, min(end, start + objective.window)):
            fetch(outputs, tokens[at])
        for centre in range(start, end):
            compose(hidden, model.inputs, tokens[centre])
            assign(before, 1.0, hidden, width)
            if centre + 1 < end:
                fetch_word(model.inputs, tokens[centre + 1])
            if centre + objective.window < end:
                fetch(outputs, tokens[centre + objective.window])
            radius, count = batch.radii[centre], 0
            for at in range(max(start, centre - radius), min(end, centre + radius + 1)):
                scratch.window_rows[count] = tokens[at]
                count += at != centre
            reported = centre % LOSS_SAMPLE == 0
            sampled += count * reported
            for first in range(0, count, WORDS_PER_STEP):
                words = min(WORDS_PER_STEP, count - first)
                loss += _predict(model, objective, batch, scratch, first, words, reported)
            blend(gradient, 1.0, hidden, -1.0, before, width)
            scatter(model.inputs, tokens[centre], 1.0, gradient, scratch)
    drain_pool(model, objective, scratch, np.float32(0))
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
    hidden, gradient = row(scratch.work, HIDDEN), row(scratch.work, GRADIENT)
    width, weight = scratch.work.shape[1], words * objective.negative_weight
    group = turn_pool(model, objective, batch, scratch, np.float32(0))
    clear(gradient, width)
    steps = score_negatives(objective, scratch, group, np.float32(weight * batch.rate))
    loss = weight * scored_loss(objective, scratch) if reported else 0.0
    for at in range(first, first + words):
        word = scratch.window_rows[at]
        for i in range(objective.negatives):
            if scratch.pool_words[group, i] == word:
                steps[i] *= np.float32(1 - 1 / words)
        output = row(model.outputs.table, word)
        score = dot(output, hidden, width)
        step = batch.rate * logistic(-score)
        add(gradient, step, output, width)
        add(output, step, hidden, width)
        loss += surprise(score) if reported else 0.0
    repel(objective, scratch, group)
    add(hidden, 1.0, gradient, width)
    return loss
