"""A classifier to keep: fitted in one language, saved as JSON, and used in any of the space."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.threads import limited_to
from isogloss.formats.labelled.documents import Documents, read_unlabelled
from isogloss.formats.sources import Encoding, by_language
from isogloss.space.probe import Probe
from isogloss.space.space import Space
from isogloss.store.files import FilePath
from isogloss.store.kinds import Kind
from isogloss.store.migrations.classifiers import MIGRATIONS
from isogloss.store.records import check_array
from isogloss.tasks.classify.calibration import FEWEST_HELD_OUT, sharpened, sharpness_by_language
from isogloss.tasks.classify.document_vectors import centred, embed, mean_document
from isogloss.tasks.classify.fitting import (
    Fitted,
    check_corpus_use,
    fit_task,
    second_look,
    suited,
    unseen_answers,
)
from isogloss.tasks.classify.perceptron import Network, Pooling, Recipe, mean_probabilities
from isogloss.tasks.classify.transfer import DEV, TRAIN, Labelled, only_item, paths_of, read_task
from isogloss.tasks.classify.translating import SecondLook
from isogloss.tasks.classify.unlabelled import Corpora, encode_samples, sample_lines
from isogloss.tasks.foreign import LanguageGuard

logger = logging.getLogger(__name__)


class Prediction(NamedTuple):
    """``document`` is its place. The others are None if it cannot be read as the language.

    ``probability`` is the chance that the label is right, and also None where that is not known.
    """

    document: str
    label: str | None
    probability: float | None


@dataclass(frozen=True, eq=False)
class Classifier:
    """The ``networks`` vote, but for a language that has an ``adapted`` one.

    ``mean`` is the training mean, if documents are centred. ``majority`` is the dev accuracy of
    always giving the commonest label. Both accuracies are None if no document could be held out.
    ``sharpness`` has the languages that could be calibrated, and is None if that was never tried.
    One that ``translates`` takes a `SecondLook` at doubtful documents.
    """

    labels: list[str]
    networks: list[Network]
    adapted: dict[str, Network]
    probe: Probe
    mean: np.ndarray | None
    pooling: Pooling
    dev_accuracy: float | None
    majority: float | None
    sharpness: dict[str, float] | None = None
    translates: bool = False

    def __post_init__(self) -> None:
        check_array(self.mean, "f", width := len(self.probe.vector))
        networks = [self.networks[0], *self.networks, *self.adapted.values()]
        answer = mean_probabilities(networks, np.ones((1, width), np.float32))
        if answer.shape != (1, len(self.labels)) or not np.isfinite(answer).all():
            raise ValueError("the layers do not fit")

    @property
    def language(self) -> str:
        return self.probe.language

    def probabilities(
        self,
        space: Space,
        language: str,
        documents: Documents,
        segmenter: str | None = None,
        guard: LanguageGuard | None = None,
        translate: bool = True,
    ) -> np.ndarray:
        """Return a row for each document. It is zero if unreadable, or foreign to a ``guard``.

        The rows are chances only in a language that has a ``sharpness``.
        """
        if not self.probe.fits(space):
            raise InputError("the classifier was fitted in another space. Use that, or fit again.")
        vectors = embed(space, language, documents, self.pooling, segmenter)
        readable = vectors.any(axis=1).reshape(-1, 1)
        if guard:
            guard.blank_foreign(readable, documents.texts, documents.name)
        if self.mean is not None and language == self.language:
            vectors -= self.mean
        elif self.mean is not None and readable.any():
            vectors = centred(vectors, documents.name)
        voters = [self.adapted[language]] if language in self.adapted else self.networks
        if self.translates and translate:
            texts = [text if ok else "" for text, ok in zip(documents.texts, readable, strict=True)]
            look = SecondLook(space, self.language, self.mean, {language: segmenter})
            vectors = look.revised(language, texts, vectors, voters[0])
        shares = mean_probabilities(voters, vectors)
        if self.sharpness and language in self.sharpness:
            shares = sharpened(shares, self.sharpness[language])
        return shares * readable

    def save(self, path: FilePath) -> None:
        CLASSIFIER.save(path, self)


CLASSIFIER = Kind("isogloss-classifier", "a classifier", Classifier, MIGRATIONS)


def fit_classifier(
    space: Space,
    train: Labelled,
    dev: Labelled | None = None,
    *,
    corpus: Corpora | None = None,
    out: FilePath | None = None,
    hidden: Sequence[int] | None = None,
    epochs: int | None = None,
    seeds: int = Recipe.seeds,
    seed: int = Recipe.seed,
    centre: bool = False,
    plain_mean: bool = False,
    threads: int | None = None,
    segment: Mapping[str, str] | None = None,
    encoding: Encoding = "utf-8",
) -> Classifier:
    """Learn from ``{"en": documents, ...}``: paths, tables or (label, text) pairs.

    It is checked on ``dev``, or else on a fifth of the first language's documents. It then
    teaches itself on the unlabelled text of each language of ``corpus``.
    """
    recipe = Recipe(hidden, epochs, seeds, seed, centre, plain_mean)
    check_corpus_use(recipe, corpus)
    labelled, held_out = by_language(train, encoding), by_language(dev, encoding)
    texts = by_language(corpus, encoding, "corpus")
    if out:
        CLASSIFIER.check_output(out, paths_of(labelled, held_out, texts))
    task, samples = read_task(labelled, held_out, {}), sample_lines(texts, seed)
    recipe = suited(recipe, space, task, samples)
    with limited_to(threads):
        vectors = task.vectors_from_space(space, recipe.pooling, segment)
        look = second_look(space, task, vectors, recipe, segment)
        fitted = fit_task(task, vectors, recipe, encode_samples(space, samples, segment), look)
    mean = mean_document(vectors[TRAIN]) if centre else None
    probe = Probe.of(space, task.parts[TRAIN].language, encoded=not recipe.is_network)
    raw = Classifier(
        task.labels, fitted.networks, fitted.adapted, probe, mean, recipe.pooling, *_checked(fitted)
    )
    language = task.parts.get(DEV, task.parts[TRAIN]).language
    with limited_to(threads):
        held, gold = unseen_answers(task, vectors, recipe, fitted)
        # With no second look, which would only copy one side of a pair to the other.
        shares = partial(raw.probabilities, space)
        sharpness = sharpness_by_language(space, shares, language, held, gold)
    classifier = replace(raw, sharpness=sharpness, translates=look is not None)
    if out:
        classifier.save(out)
    return classifier


def _checked(fitted: Fitted) -> tuple[float | None, float | None]:
    """Return the accuracy on the dev set, and that of always giving its commonest label."""
    if not len(gold := fitted.dev.labels):
        return None, None
    answers = mean_probabilities(fitted.checked, fitted.dev.vectors).argmax(axis=1)
    accuracy, majority = float(np.mean(answers == gold)), float(np.bincount(gold).max() / len(gold))
    if majority < 1 and accuracy - majority <= np.sqrt(majority * (1 - majority) / len(gold)):
        logger.warning("the classifier does hardly better than always giving one label")
    return 100 * accuracy, 100 * majority


def label_documents(
    space: Space,
    classifier: Classifier | FilePath,
    documents: Mapping[str, FilePath | Iterable[str]],
    *,
    translate: bool = True,
    segment: Mapping[str, str] | None = None,
    encoding: Encoding = "utf-8",
) -> list[Prediction]:
    """Label ``{"sw": documents}``, which are a path or texts, by a classifier or its file.

    It may ``translate`` the words of doubtful documents, which is slower and more often right.
    """
    language, source = only_item(by_language(documents, encoding), "documents", "sw")
    model = classifier if isinstance(classifier, Classifier) else load_classifier(classifier)
    read, guard = read_unlabelled(source), LanguageGuard(space, language)
    rows = model.probabilities(
        space, language, read, (segment or {}).get(language), guard, translate
    )
    shown = _has_probabilities(model, language)
    return [
        Prediction(place, model.labels[row.argmax()], float(row.max()) if shown else None)
        if row.any()
        else Prediction(place, None, None)
        for place, row in zip(read.places, rows, strict=True)
    ]


def _has_probabilities(model: Classifier, language: str) -> bool:
    if model.sharpness is None:
        logger.warning("this classifier's probabilities are not calibrated. Fit it again.")
    elif language not in model.sharpness:
        logger.warning(
            "the labels have no probability. That takes %d held-out documents in %s, or in a "
            "language with which the space has a large enough dictionary.",
            *(FEWEST_HELD_OUT, language),
        )
        return False
    return True


def load_classifier(path: FilePath) -> Classifier:
    """Open what `fit_classifier` saved. No code is run."""
    return CLASSIFIER.load(path)
