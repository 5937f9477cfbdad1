"""The fast kernel of `skipgram`. A centre word is composed once for its whole window."""

import numpy as np

from isogloss.native.jit import kernel
from isogloss.native.lanes import row
from isogloss.training.kernels.cbow import LOSS_SAMPLE
from isogloss.training.kernels.negatives import (
    drain_pool,
    fill_pool,
    repel,
    repelled_loss,
    turn_pool,
)
from isogloss.training.kernels.rows import (
    add,
    assign,
    blend,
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


@kernel
def train_skipgram(model: Model, objective: Objective, batch: Batch, scratch: Scratch) -> tuple:
    """Return the summed loss of a sample of predictions, and the size of that sample."""
    work, tokens, outputs = scratch.work, batch.tokens, model.outputs.table
    hidden, gradient, before = row(work, HIDDEN), row(work, GRADIENT), row(work, QUERY)
    width, no_pull = work.shape[1], np.float32(0)
    loss, sampled = 0.0, 0
    fill_pool(model, batch, scratch)
    for sentence in range(len(batch.spans)):
        start, end = batch.spans[sentence, 0], batch.spans[sentence, 1]
        for at in range(start, min(end, start + objective.window)):
            fetch(row(outputs, tokens[at]), width)
        for centre in range(start, end):
            compose(hidden, model.inputs, tokens[centre])
            assign(before, 1.0, hidden, width)
            if centre + 1 < end:
                fetch_word(model.inputs, tokens[centre + 1])
            if centre + objective.window < end:
                fetch(row(outputs, tokens[centre + objective.window]), width)
            radius = batch.radii[centre]
            for at in range(max(start, centre - radius), min(end, centre + radius + 1)):
                if at == centre:
                    continue
                output = row(outputs, tokens[at])
                score = dot(output, hidden, width)
                step = batch.rate * logistic(-score)
                assign(gradient, step, output, width)
                add(output, step, hidden, width)
                repel(scratch, objective.negatives, tokens[at], tokens[at], batch.rate)
                add(hidden, 1.0, gradient, width)
                if centre % LOSS_SAMPLE == 0:
                    loss += surprise(score) + repelled_loss(scratch, objective.negatives)
                    sampled += 1
                turn_pool(model, objective, batch, scratch, no_pull)
            blend(gradient, 1.0, hidden, -1.0, before, width)
            scatter(model.inputs, tokens[centre], 1.0, gradient)
    drain_pool(model, scratch, no_pull)
    return loss, sampled
