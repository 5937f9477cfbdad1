"""The objectives word by word, with no shortcut. The fast kernels are measured against these.

Each kernel returns its summed loss and the number of predictions in that sum.
"""

import numpy as np

from isogloss.core.native.jit import Row, inlined, kernel
from isogloss.core.native.vectors import zeros
from isogloss.training.kernels.rows import compose, dot, expect_word, logistic, scatter, surprise
from isogloss.training.kernels.state import Batch, Model, Objective, Scratch


@inlined
def _update_output(
    model: Model, scratch: Scratch, hidden: Row, word: int, label: int, rate: float, pull: float
) -> tuple[float, Row]:
    """Take one logistic step on a word, and draw its two vectors together by ``pull``.

    Returns the loss, and the step's effect on the hidden vector.
    """
    output = compose(model.outputs, word, scratch.queue)
    score = dot(output, hidden)
    step = rate * (np.float32(label) - logistic(score))
    change = step * hidden
    if pull > 0:
        gap = pull * (compose(model.inputs, word, scratch.queue) - output)
        scatter(model.inputs, word, -1 * gap, scratch)
        change += gap
    scatter(model.outputs, word, change, scratch)
    return surprise(score if label else -score), step * output


@inlined
def _choose_translation(
    model: Model, objective: Objective, scratch: Scratch, hidden: Row, word: int
) -> int:
    query = hidden + objective.centre_in_choice * compose(model.inputs, word, scratch.queue)
    best, best_cosine = -1, -np.inf
    for entry in range(model.translation_starts[word], model.translation_starts[word + 1]):
        vector = compose(model.inputs, model.translations[entry], scratch.queue)
        cosine = dot(query, vector) / np.sqrt(dot(vector, vector))
        if cosine > best_cosine:
            best, best_cosine = model.translations[entry], cosine
    return best


@inlined
def _predict(
    model: Model,
    objective: Objective,
    batch: Batch,
    scratch: Scratch,
    number: int,
    hidden: Row,
    word: int,
    translation: int,
) -> tuple[float, Row]:
    """Update a word, its translation or -1, and then the negatives of prediction ``number``."""
    pull = np.float32(2 * batch.rate * objective.penalty)
    share = np.float32(1) if translation < 0 else np.float32(2) * objective.alpha
    loss, gradient, drawn = 0.0, zeros(scratch.ring), number * objective.negatives
    for i in range(-2, objective.negatives):
        if 0 <= i + 1 < objective.negatives:
            expect_word(model.outputs, batch.noise[drawn + i + 1], scratch.queue)
            if pull > 0:
                expect_word(model.inputs, batch.noise[drawn + i + 1], scratch.queue)
        if i == -2:
            target, weight = word, share
        elif i == -1:
            target, weight = translation, np.float32(2) - share
        else:
            target, weight = batch.noise[drawn + i], np.float32(1)
        if target >= 0 and (i < 0 or (target != word and target != translation)):
            rate = weight * batch.rate
            cost, effect = _update_output(model, scratch, hidden, target, int(i < 0), rate, pull)
            loss += cost
            gradient += effect
    return loss, gradient


@kernel
def train_cbow(model: Model, objective: Objective, batch: Batch, scratch: Scratch) -> tuple:
    tokens, loss, predictions = batch.tokens, 0.0, 0
    for sentence in range(len(batch.spans)):
        start, end = batch.spans[sentence, 0], batch.spans[sentence, 1]
        for centre in range(start, end):
            first = max(start, centre - batch.radii[centre])
            last = min(end, centre + batch.radii[centre] + 1)
            hidden, mass = zeros(scratch.ring), 0.0
            for at in range(first, last):
                if at != centre:
                    hidden += model.context_weights[tokens[at]] * compose(
                        model.inputs, tokens[at], scratch.queue
                    )
                    mass += model.context_weights[tokens[at]]
            hidden, word = 1 / mass * hidden, tokens[centre]
            translation = _choose_translation(model, objective, scratch, hidden, word)
            cost, gradient = _predict(
                model, objective, batch, scratch, predictions, hidden, word, translation
            )
            loss, predictions = loss + cost, predictions + 1
            for at in range(first, last):
                if at != centre:
                    scatter(model.inputs, tokens[at], gradient, scratch)
    return loss, predictions


@kernel
def train_skipgram(model: Model, objective: Objective, batch: Batch, scratch: Scratch) -> tuple:
    tokens, loss, predictions = batch.tokens, 0.0, 0
    for sentence in range(len(batch.spans)):
        start, end = batch.spans[sentence, 0], batch.spans[sentence, 1]
        for centre in range(start, end):
            radius = batch.radii[centre]
            for at in range(max(start, centre - radius), min(end, centre + radius + 1)):
                if at != centre:
                    hidden = compose(model.inputs, tokens[centre], scratch.queue)
                    cost, gradient = _predict(
                        model, objective, batch, scratch, predictions, hidden, tokens[at], -1
                    )
                    loss, predictions = loss + cost, predictions + 1
                    scatter(model.inputs, tokens[centre], gradient, scratch)
    return loss, predictions
