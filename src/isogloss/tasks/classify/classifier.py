"""A classifier to keep: fitted in one language, saved as JSON, and used in any of the space."""

import json
import logging
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.threads import limited_to
from isogloss.formats.files import join_bytes, read_bytes
from isogloss.formats.labelled.documents import Documents, read_unlabelled
from isogloss.formats.sources import Encoding, by_language
from isogloss.space.probe import Probe
from isogloss.space.space import Space
from isogloss.store.files import FilePath, replacing
from isogloss.store.outputs import Output, begins_with
from isogloss.tasks.classify.document_vectors import centred, embed, mean_document
from isogloss.tasks.classify.fitting import check_corpus_use, fit_task
from isogloss.tasks.classify.perceptron import Network, Recipe, mean_probabilities
from isogloss.tasks.classify.transfer import TRAIN, Labelled, only_item, read_task
from isogloss.tasks.classify.unlabelled import Corpora, encode_samples, sample_lines

logger = logging.getLogger(__name__)

FORMAT = "isogloss-classifier"
FORMAT_VERSION = 2


class Prediction(NamedTuple):
    """``document`` is its place. The others are None if the language cannot read it."""

    document: str
    label: str | None
    probability: float | None


@dataclass(frozen=True, eq=False)
class Classifier:
    """The ``networks`` vote, but for a language that has an ``adapted`` one.

    ``mean`` is the training mean, if documents are centred. ``majority`` is the dev accuracy of
    always giving the commonest label. Both accuracies are None if no document could be held out.
    """

    labels: list[str]
    networks: list[Network]
    language: str
    fingerprint: Probe | str  # Format 1 has a checksum of the language's vectors.
    mean: np.ndarray | None
    pooling: str
    dev_accuracy: float | None
    majority: float | None = None
    adapted: dict[str, Network] = field(default_factory=dict)

    def probabilities(
        self, space: Space, language: str, documents: Documents, segmenter: str | None = None
    ) -> np.ndarray:
        """Return a row for each document. It is zero for one that cannot be read."""
        if not self._fits(space):
            raise InputError("the classifier was fitted in another space. Use that, or fit again.")
        vectors = embed(space, language, documents, self.pooling, segmenter)
        readable = vectors.any(axis=1, keepdims=True)
        if self.mean is not None and language == self.language:
            vectors -= self.mean
        elif self.mean is not None and readable.any():
            vectors = centred(vectors, documents.name)
        voters = [self.adapted[language]] if language in self.adapted else self.networks
        return mean_probabilities(voters, vectors) * readable

    def _fits(self, space: Space) -> bool:
        if isinstance(self.fingerprint, Probe):
            return self.fingerprint.fits(space)
        if self.language not in space.languages or space.dim != self.networks[0].inputs:
            return False
        vectors = np.ascontiguousarray(space[self.language].vectors[:1000])
        return f"{zlib.crc32(vectors.data):08x}" == self.fingerprint

    def save(self, path: FilePath) -> None:
        check_destination(path)
        content = {"format": FORMAT, "format_version": FORMAT_VERSION} | vars(self)
        content["networks"] = [_layers(each) for each in self.networks]
        content["adapted"] = {code: _layers(each) for code, each in self.adapted.items()}
        content["mean"] = None if self.mean is None else self.mean.tolist()
        if isinstance(self.fingerprint, Probe):
            content["fingerprint"] = self.fingerprint.as_dict()
        with replacing(path) as file:
            file.write(json.dumps(content, ensure_ascii=False).encode())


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
    if out:
        check_destination(out)
    recipe = Recipe(hidden, epochs, seeds, seed, centre, plain_mean)
    check_corpus_use(recipe, corpus)
    task = read_task(*(by_language(each, encoding) for each in (train, dev, None)))
    samples = sample_lines(by_language(corpus, encoding, "corpus"), seed)
    with limited_to(threads):
        vectors = task.vectors_from_space(space, recipe.pooling, segment)
        fitted = fit_task(task, vectors, recipe, encode_samples(space, samples, segment))
    accuracy = majority = None
    if len(gold := fitted.dev.labels):
        answers = mean_probabilities(fitted.checked, fitted.dev.vectors).argmax(axis=1)
        accuracy = 100 * float(np.mean(answers == gold))
        majority = 100 * float(np.bincount(gold).max() / len(gold))
        if (
            accuracy - majority <= np.sqrt(majority * (100 - majority) / len(gold))
            and majority < 100
        ):
            logger.warning("the classifier does hardly better than always giving one label")
    language, mean = task.parts[TRAIN].language, mean_document(vectors[TRAIN]) if centre else None
    probe = Probe.of(space, language, encoded=not recipe.is_network)
    classifier = Classifier(
        task.labels,
        fitted.networks,
        language,
        probe,
        mean,
        recipe.pooling,
        accuracy,
        majority,
        fitted.adapted,
    )
    if out:
        classifier.save(out)
    return classifier


def label_documents(
    space: Space,
    classifier: Classifier | FilePath,
    documents: Mapping[str, FilePath | Iterable[str]],
    *,
    segment: Mapping[str, str] | None = None,
    encoding: Encoding = "utf-8",
) -> list[Prediction]:
    """Label ``{"sw": documents}``, which are a path or texts, by a classifier or its file."""
    language, source = only_item(by_language(documents, encoding), "documents", "sw")
    model = classifier if isinstance(classifier, Classifier) else load_classifier(classifier)
    read = read_unlabelled(source)
    rows = model.probabilities(space, language, read, (segment or {}).get(language))
    return [
        Prediction(place, model.labels[row.argmax()], float(row.max()))
        if row.any()
        else Prediction(place, None, None)
        for place, row in zip(read.places, rows, strict=True)
    ]


def check_destination(path: FilePath) -> None:
    """Only an earlier classifier may be replaced."""
    Output("a classifier", lambda file: begins_with(file, b".{0,300}" + FORMAT.encode())).check(
        path
    )


def load_classifier(path: FilePath) -> Classifier:
    data = join_bytes(read_bytes(path), path)
    try:
        content = json.loads(data)
        if content["format"] != FORMAT:
            raise ValueError("another format")
        if content["format_version"] <= FORMAT_VERSION:
            return _from_json(content)
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise InputError(
            f"{path} is damaged or is not a classifier. Name a file that `classify fit` wrote."
        ) from None
    raise InputError(f"{path} needs a newer isogloss.")


def _layers(network: Network) -> list[Any]:
    return [layer.tolist() for layer in network.layers]


def _network(layers: list[Any]) -> Network:
    return Network(tuple(np.array(layer, np.float32) for layer in layers))


def _from_json(content: dict) -> Classifier:
    labels = [str(label) for label in content["labels"]]
    networks = list(map(_network, content["networks"]))
    adapted = {code: _network(layers) for code, layers in dict(content.get("adapted", {})).items()}
    mean = None if content["mean"] is None else np.array(content["mean"], np.float32)
    mark = content["fingerprint"]
    fingerprint = mark if isinstance(mark, str) else Probe.read(mark)
    width = networks[0].inputs if isinstance(fingerprint, str) else len(fingerprint.vector)
    ones = np.ones((1, width), np.float32)
    answer = mean_probabilities(
        [networks[0], *networks, *adapted.values()], ones if mean is None else ones - mean
    )
    if answer.shape != (1, len(labels)) or not np.isfinite(answer).all():
        raise ValueError("the layers do not fit")
    if content["format_version"] == 1:
        content["pooling"] = "plain-mean" if content["plain_mean"] else "weighted-mean"
    names = str(content["language"]), fingerprint
    scores = content["dev_accuracy"], content.get("majority")
    return Classifier(labels, networks, *names, mean, str(content["pooling"]), *scores, adapted)
