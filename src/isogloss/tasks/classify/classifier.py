"""A classifier to keep: fitted in one language, saved as JSON, and used in any of the space."""

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from isogloss.errors import InputError
from isogloss.formats.files import FilePath, check_replaceable, join_bytes, read_bytes, replacing
from isogloss.formats.labelled.documents import Documents
from isogloss.space.space import Space
from isogloss.tasks.classify.document_vectors import centred, embed, mean_document
from isogloss.tasks.classify.perceptron import Network, Recipe, fit_networks, mean_probabilities
from isogloss.tasks.classify.transfer import DEV, TRAIN, Task

FORMAT = "isogloss-classifier"
FORMAT_VERSION = 1


class Prediction(NamedTuple):
    """Both are None for a document in which no word has a vector."""

    label: str | None
    probability: float | None


@dataclass(frozen=True, eq=False)
class Classifier:
    """The networks of all seeds vote. ``mean`` is the training mean, if documents are centred."""

    labels: list[str]
    networks: list[Network]
    language: str
    fingerprint: str  # Of the training language's vectors.
    mean: np.ndarray | None
    plain_mean: bool
    dev_accuracy: float

    def label(
        self, space: Space, documents: Documents, language: str, segmenter: str | None = None
    ) -> list[Prediction]:
        fits = (
            self.language in space.languages
            and self.networks[0].layers[0].shape[1] == space.dim + 1
        )
        if not fits or _fingerprint(space, self.language) != self.fingerprint:
            raise InputError("the classifier was fitted in another space. Use that, or fit again.")
        vectors = embed(space, language, documents, self.plain_mean, segmenter)
        usable = np.count_nonzero(vectors, axis=1)
        if self.mean is not None and language == self.language:
            vectors -= self.mean
        elif self.mean is not None:
            vectors = centred(vectors, documents.name)
        return [
            Prediction(self.labels[row.argmax()], float(row.max()))
            if ok
            else Prediction(None, None)
            for row, ok in zip(mean_probabilities(self.networks, vectors), usable, strict=True)
        ]

    def save(self, path: FilePath) -> None:
        check_destination(path)
        content = {"format": FORMAT, "format_version": FORMAT_VERSION} | vars(self)
        content["networks"] = [[layer.tolist() for layer in each.layers] for each in self.networks]
        content["mean"] = None if self.mean is None else self.mean.tolist()
        with replacing(path) as file:
            file.write(json.dumps(content, ensure_ascii=False).encode())


def fit_classifier(
    space: Space, task: Task, recipe: Recipe, segment: Mapping[str, str] | None = None
) -> Classifier:
    vectors = task.vectors_from_space(space, recipe.plain_mean, segment)
    language = task.parts[TRAIN].language
    examples = task.examples(vectors, recipe.centre)
    networks = fit_networks(examples[TRAIN], examples[DEV], len(task.labels), recipe)
    answers = mean_probabilities(networks, examples[DEV].vectors).argmax(axis=1)
    accuracy = 100 * float(np.mean(answers == examples[DEV].labels))
    mean = mean_document(vectors[TRAIN]) if recipe.centre else None
    return Classifier(
        task.labels,
        networks,
        language,
        _fingerprint(space, language),
        mean,
        recipe.plain_mean,
        accuracy,
    )


def check_destination(path: FilePath) -> None:
    """Only an earlier classifier may be replaced."""
    check_replaceable(path, FORMAT.encode(), "a classifier")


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


def _from_json(content: dict) -> Classifier:
    labels = [str(label) for label in content["labels"]]
    networks = [
        Network(tuple(np.array(layer, np.float32) for layer in layers))
        for layers in content["networks"]
    ]
    probe = np.ones((1, networks[0].layers[0].shape[1] - 1), np.float32)
    mean = None if content["mean"] is None else np.array(content["mean"], np.float32)
    answer = mean_probabilities(networks, probe if mean is None else probe - mean)
    if answer.shape != (1, len(labels)) or not np.isfinite(answer).all():
        raise ValueError("the layers do not fit")
    names = str(content["language"]), str(content["fingerprint"])
    plain_mean, accuracy = bool(content["plain_mean"]), float(content["dev_accuracy"])
    return Classifier(labels, networks, *names, mean, plain_mean, accuracy)


def _fingerprint(space: Space, language: str) -> str:
    return f"{zlib.crc32(np.ascontiguousarray(space[language].vectors[:1000]).data):08x}"
