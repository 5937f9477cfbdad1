"""The objectives word by word, with no shortcut. The fast kernels are measured against these.

Each kernel returns its summed loss and the number of predictions in that sum.
"""

import numpy as np

from isogloss.native.jit import inlined, kernel
from isogloss.native.lanes import row
from isogloss.training.kernels.rows import (
    add,
    blend,
    clear,
    compose,
    dot,
    fetch_word,
    logistic,
    scatter,
    surprise,
)
from isogloss.training.kernels.state import (
    CHANGE,
    GRADIENT,
    HIDDEN,
    INPUT,
    OUTPUT,
    QUERY,
    Batch,
    Model,
    Objective,
    Scratch,
)


@inlined
def update_output(
    model: Model, scratch: Scratch, word: int, label: int, rate: float, pull: float
) -> float:
    """Take one logistic step on a word, and draw its two vectors together by ``pull``.

    The step's effect on the hidden vector is added to the gradient row. Returns the score.
    """
    work, width = scratch.work, scratch.work.shape[1]
    hidden, output, change = row(work, HIDDEN), row(work, OUTPUT), row(work, CHANGE)
    compose(output, model.outputs, word)
    score = dot(output, hidden, width)
    step = rate * (np.float32(label) - logistic(score))
    add(row(work, GRADIENT), step, output, width)
    if pull > 0:
        compose(row(work, INPUT), model.inputs, word)
        blend(change, pull, row(work, INPUT), -pull, output, width)
        scatter(model.inputs, word, -1.0, change, scratch)
        add(change, step, hidden, width)
        scatter(model.outputs, word, 1.0, change, scratch)
    else:
        scatter(model.outputs, word, step, hidden, scratch)
    return score


@inlined
def _choose_translation(model: Model, objective: Objective, work: np.ndarray, word: int) -> int:
    width = work.shape[1]
    query, vector = row(work, QUERY), row(work, INPUT)
    compose(vector, model.inputs, word)
    blend(query, 1.0, row(work, HIDDEN), objective.centre_in_choice, vector, width)
    best, best_cosine = -1, -np.inf
    for entry in range(model.translation_starts[word], model.translation_starts[word + 1]):
        compose(vector, model.inputs, model.translations[entry])
        cosine = dot(query, vector, width) / np.sqrt(dot(vector, vector, width))
        if cosine > best_cosine:
            best, best_cosine = model.translations[entry], cosine
    return best


@inlined
def _update_negatives(
    model: Model, scratch: Scratch, noise: np.ndarray, spared: tuple, rate: float, pull: float
) -> float:
    loss = 0.0
    for i in range(len(noise)):
        if i + 1 < len(noise):
            fetch_word(model.outputs, noise[i + 1])
            if pull > 0:
                fetch_word(model.inputs, noise[i + 1])
        if noise[i] != spared[0] and noise[i] != spared[1]:
            loss += surprise(-update_output(model, scratch, noise[i], 0, rate, pull))
    return loss


@kernel
def train_cbow(model: Model, objective: Objective, batch: Batch, scratch: Scratch) -> tuple:
    work, tokens, rate = scratch.work, batch.tokens, batch.rate
    width = work.shape[1]
    hidden, gradient = row(work, HIDDEN), row(work, GRADIENT)
    pull = np.float32(2 * rate * objective.penalty)
    loss, predictions = 0.0, 0
    for sentence in range(len(batch.spans)):
        start, end = batch.spans[sentence, 0], batch.spans[sentence, 1]
        for centre in range(start, end):
            first = max(start, centre - batch.radii[centre])
            last = min(end, centre + batch.radii[centre] + 1)
            clear(hidden, width)
            clear(gradient, width)
            mass = 0.0
            for at in range(first, last):
                if at != centre:
                    compose(row(work, INPUT), model.inputs, tokens[at])
                    add(hidden, model.context_weights[tokens[at]], row(work, INPUT), width)
                    mass += model.context_weights[tokens[at]]
            blend(hidden, 1 / mass, hidden, 0.0, hidden, width)

            word = tokens[centre]
            translation = _choose_translation(model, objective, work, word)
            own_rate = rate if translation < 0 else np.float32(2 * objective.alpha * rate)
            loss += surprise(update_output(model, scratch, word, 1, own_rate, pull))
            if translation >= 0:
                other_rate = np.float32(2 * rate - own_rate)
                loss += surprise(update_output(model, scratch, translation, 1, other_rate, pull))
            drawn = predictions * objective.negatives
            noise = batch.noise[drawn : drawn + objective.negatives]
            loss += _update_negatives(model, scratch, noise, (word, translation), rate, pull)
            predictions += 1

            for at in range(first, last):
                if at != centre:
                    scatter(model.inputs, tokens[at], 1.0, gradient, scratch)
    return loss, predictions


@kernel
def train_skipgram(model: Model, objective: Objective, batch: Batch, scratch: Scratch) -> tuple:
    work, tokens, rate = scratch.work, batch.tokens, batch.rate
    no_pull = np.float32(0)
    loss, predictions = 0.0, 0
    for sentence in range(len(batch.spans)):
        start, end = batch.spans[sentence, 0], batch.spans[sentence, 1]
        for centre in range(start, end):
            radius = batch.radii[centre]
            for at in range(max(start, centre - radius), min(end, centre + radius + 1)):
                if at == centre:
                    continue
                word = tokens[at]
                compose(row(work, HIDDEN), model.inputs, tokens[centre])
                clear(row(work, GRADIENT), work.shape[1])
                loss += surprise(update_output(model, scratch, word, 1, rate, no_pull))
                drawn = predictions * objective.negatives
                noise = batch.noise[drawn : drawn + objective.negatives]
                loss += _update_negatives(model, scratch, noise, (word, word), rate, no_pull)
                predictions += 1
                scatter(model.inputs, tokens[centre], 1.0, row(work, GRADIENT), scratch)
    return loss, predictions
