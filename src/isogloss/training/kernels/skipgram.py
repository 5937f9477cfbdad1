"""The fast kernel of `skipgram`.

A centre word is composed once for its whole window, and predicts several words in one step.
"""

import numpy as np

from isogloss.native.jit import inlined, kernel
from isogloss.native.lanes import row
from isogloss.training.kernels.cbow import LOSS_SAMPLE
from isogloss.training.kernels.negatives import (
    drain_pool,
    fill_pool,
    repel,
    repelled_loss,
    score_negatives,
    spare,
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
    GRADIENT,
    HIDDEN,
    QUERY,
    Batch,
    Model,
    Objective,
    Scratch,
)

NEGATIVES_PER_STEP = 30  # More terms against one stale centre vector would overshoot.


@kernel
def train_skipgram(model: Model, objective: Objective, batch: Batch, scratch: Scratch) -> tuple:
    """Return the summed loss of a sample of predictions, and the size of that sample."""
    work, tokens, outputs = scratch.work, batch.tokens, model.outputs.table
    hidden, gradient, before = row(work, HIDDEN), row(work, GRADIENT), row(work, QUERY)
    width, no_pull = work.shape[1], np.float32(0)
    per_step = max(1, NEGATIVES_PER_STEP // objective.negatives)
    loss, sampled = 0.0, 0
    fill_pool(model, batch, scratch)
    for sentence in range(len(batch.spans)):
        start, end = batch.spans[sentence, 0], batch.spans[sentence, 1]
        for at in range(start, min(end, start + objective.window)):
            fetch(row(outputs, tokens[at]))
        for centre in range(start, end):
            compose(hidden, model.inputs, tokens[centre])
            assign(before, 1.0, hidden, width)
            if centre + 1 < end:
                fetch_word(model.inputs, tokens[centre + 1])
            if centre + objective.window < end:
                fetch(row(outputs, tokens[centre + objective.window]))
            radius, count = batch.radii[centre], 0
            for at in range(max(start, centre - radius), min(end, centre + radius + 1)):
                scratch.window_rows[count] = tokens[at]
                count += at != centre
            reported = centre % LOSS_SAMPLE == 0
            sampled += count * reported
            for first in range(0, count, per_step):
                words = min(per_step, count - first)
                loss += _predict(outputs, objective, scratch, first, words, batch.rate, reported)
                turn_pool(model, objective, batch, scratch, words * objective.negatives, no_pull)
            blend(gradient, 1.0, hidden, -1.0, before, width)
            scatter(model.inputs, tokens[centre], 1.0, gradient)
    drain_pool(model, objective, scratch, no_pull)
    return loss, sampled


@inlined
def _predict(
    outputs: np.ndarray,
    objective: Objective,
    scratch: Scratch,
    first: int,
    words: int,
    rate: float,
    reported: bool,
) -> float:
    """Move the hidden vector towards some of the window's words, and from their negatives."""
    hidden, gradient = row(scratch.work, HIDDEN), row(scratch.work, GRADIENT)
    width, negatives = scratch.work.shape[1], objective.negatives
    clear(gradient, width)
    score_negatives(scratch, words * negatives, rate)
    loss = 0.0
    for i in range(words):
        word = scratch.window_rows[first + i]
        spare(scratch, i * negatives, (i + 1) * negatives, word, word)
        output = row(outputs, word)
        score = dot(output, hidden, width)
        step = rate * logistic(-score)
        add(gradient, step, output, width)
        add(output, step, hidden, width)
        loss += surprise(score) if reported else 0.0
    repel(scratch, words * negatives)
    add(hidden, 1.0, gradient, width)
    return loss + repelled_loss(scratch, words * negatives) if reported else 0.0
