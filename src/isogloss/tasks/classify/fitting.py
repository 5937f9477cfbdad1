"""From a task's vectors to the networks that label each language."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from isogloss.core.errors import InputError
from isogloss.space.space import Space
from isogloss.tasks.classify.document_vectors import mean_document
from isogloss.tasks.classify.linear import fit_linear, self_trained
from isogloss.tasks.classify.perceptron import (
    Examples,
    Network,
    Recipe,
    fit_networks,
    mean_probabilities,
)
from isogloss.tasks.classify.transfer import DEV, TRAIN, Task, Vectors
from isogloss.tasks.classify.translating import SecondLook

_HELD_OUT = 5  # With no dev set, each fifth document of a class stands in.
_FEW = 500  # Of fewer documents, one fifth is too little to calibrate on.
_ARTICLE = 100  # Words. From this mean length on, documents count as articles.


class Fitted(NamedTuple):
    """``networks`` vote on any language but those that have an ``adapted`` one.

    ``checked`` are the networks as they were before they had seen ``dev``.
    """

    networks: list[Network]
    adapted: dict[str, Network]
    dev: Examples
    checked: list[Network]

    def voters(self, language: str) -> list[Network]:
        return [self.adapted[language]] if language in self.adapted else self.networks


def check_corpus_use(recipe: Recipe, corpus: object) -> None:
    if corpus and recipe.is_network:
        raise InputError(
            "--corpus does not work with --hidden, --epochs or --plain-mean. Drop one."
        )


def suited(recipe: Recipe, space: Space, task: Task, corpus: object) -> Recipe:
    """Articles get the network, unless parallel text has fitted the space's sentence vectors.

    Without that fit, those vectors shift the answers between classes. But only the regression
    can learn from a ``corpus``, and weigh the documents of a further language.
    """
    texts = task.parts[TRAIN].documents.texts
    articles = sum(len(text.split()) for text in texts) >= _ARTICLE * len(texts)
    parallel = any(fit.ngrams for fit in space.models.sentences.languages.values())
    if articles and not (parallel or corpus or task.training != [TRAIN]):
        return replace(recipe, hidden=recipe.sizes)
    return recipe


def second_look(
    space: Space,
    task: Task,
    vectors: Vectors,
    recipe: Recipe,
    segment: Mapping[str, str] | None,
) -> SecondLook | None:
    """The papers' network has none."""
    mean = mean_document(vectors[TRAIN]) if recipe.centre else None
    look = SecondLook(space, task.parts[TRAIN].language, mean, segment or {})
    return None if recipe.is_network else look


def fit_task(
    task: Task,
    vectors: Vectors,
    recipe: Recipe,
    unlabelled: Vectors | None,
    look: SecondLook | None,
) -> Fitted:
    examples = task.examples(vectors, recipe.centre)
    sets, classes = [examples[role] for role in task.training], len(task.labels)
    if DEV in examples:
        dev, rest = examples[DEV].where(~task.trained_on(DEV)), sets
    else:
        held = _every_fifth(examples[TRAIN].labels)
        dev, rest = examples[TRAIN].where(held), [examples[TRAIN].where(~held), *sets[1:]]
    if recipe.is_network:
        train = Examples(*map(np.concatenate, zip(*rest, strict=True)))
        networks = fit_networks(train, dev if len(dev.labels) else train, classes, recipe)
        return Fitted(networks, {}, dev, networks)
    network = fit_linear(sets, classes)
    checked = network if rest is sets else fit_linear(rest, classes)
    if look and DEV in examples:
        code, documents = task.parts[DEV]
        revised = look.revised(code, documents.texts, examples[DEV].vectors, network)
        dev = dev._replace(vectors=revised[~task.trained_on(DEV)])
    adapted = {}
    for code, rows in (unlabelled or {}).items():
        rows = task.centred(vectors, rows, code, f"the corpus of {code}") if recipe.centre else rows
        adapted[code] = self_trained(sets, rows, classes)
    return Fitted([network], adapted, dev, [checked])


def unseen_answers(
    task: Task, vectors: Vectors, recipe: Recipe, fitted: Fitted
) -> tuple[np.ndarray, np.ndarray]:
    """Return the shares for documents that were not learned from, and their labels.

    With no dev set, a regression holds out each fifth of its few documents in turn.
    """
    if DEV in task.parts or recipe.is_network or not _HELD_OUT <= len(vectors[TRAIN]) < _FEW:
        return mean_probabilities(fitted.checked, fitted.dev.vectors), fitted.dev.labels
    examples = task.examples(vectors, recipe.centre)
    train, *others = (examples[role] for role in task.training)
    folds = train.labels.argsort(kind="stable").argsort() % _HELD_OUT
    shares = np.zeros((len(folds), len(task.labels)))
    for held in (folds == fold for fold in range(_HELD_OUT)):
        network = fit_linear([train.where(~held), *others], len(task.labels))
        shares[held] = mean_probabilities([network], train.vectors[held])
    return shares, train.labels


def _every_fifth(labels: np.ndarray) -> np.ndarray:
    held = np.zeros(len(labels), bool)
    for label in np.unique(labels):
        held[np.flatnonzero(labels == label)[_HELD_OUT - 1 :: _HELD_OUT]] = True
    return held
