"""A classifier to keep: fitted in one language, saved as JSON, and used in any of the space."""

import json
import os
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from isogloss.errors import InputError
from isogloss.formats.files import FilePath, check_replaceable, join_bytes, read_bytes, replacing
from isogloss.formats.labelled.documents import Documents, read_unlabelled
from isogloss.formats.sources import Encoding, encoding_of
from isogloss.space.space import Space
from isogloss.tasks.classify.document_vectors import centred, embed, mean_document
from isogloss.tasks.classify.perceptron import Network, Recipe, mean_probabilities
from isogloss.tasks.classify.transfer import DEV, TRAIN, Labelled, only_item, read_task
from isogloss.threads import limited_to

FORMAT = "isogloss-classifier"
FORMAT_VERSION = 1


class Prediction(NamedTuple):
    """``document`` is its place. The others are None if none of its words has a vector."""

    document: str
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

    def save(self, path: FilePath) -> None:
        check_destination(path)
        content = {"format": FORMAT, "format_version": FORMAT_VERSION} | vars(self)
        content["networks"] = [[layer.tolist() for layer in each.layers] for each in self.networks]
        content["mean"] = None if self.mean is None else self.mean.tolist()
        with replacing(path) as file:
            file.write(json.dumps(content, ensure_ascii=False).encode())


def fit_classifier(
    space: Space,
    train: Labelled,
    dev: Labelled,
    *,
    out: FilePath | None = None,
    hidden: Sequence[int] = Recipe.hidden,
    epochs: int | None = None,
    seeds: int = Recipe.seeds,
    seed: int = Recipe.seed,
    centre: bool = False,
    plain_mean: bool = False,
    threads: int | None = None,
    segment: Mapping[str, str] | None = None,
    encoding: Encoding = "utf-8",
) -> Classifier:
    """Learn from ``{"en": documents}``: a path or (label, text) pairs. ``dev`` picks the epoch."""
    if out:
        check_destination(out)
    recipe = Recipe(hidden, epochs, seeds, seed, centre, plain_mean)
    task = read_task(train, dev, {}, encoding)
    with limited_to(threads):
        vectors = task.vectors_from_space(space, plain_mean, segment)
        examples, networks = task.fit(vectors, recipe)
        answers = mean_probabilities(networks, examples[DEV].vectors).argmax(axis=1)
    accuracy = 100 * float(np.mean(answers == examples[DEV].labels))
    mean = mean_document(vectors[TRAIN]) if centre else None
    [language] = train
    fingerprint = _fingerprint(space, language)
    fitted = Classifier(task.labels, networks, language, fingerprint, mean, plain_mean, accuracy)
    if out:
        fitted.save(out)
    return fitted


def label_documents(
    space: Space,
    classifier: Classifier | FilePath,
    documents: Mapping[str, FilePath | Iterable[str]],
    *,
    segment: Mapping[str, str] | None = None,
    encoding: Encoding = "utf-8",
) -> list[Prediction]:
    """Label ``{"sw": documents}``, which are a path or texts, by a classifier or its file."""
    language, source = only_item(documents, "documents", "sw")
    model = classifier if isinstance(classifier, Classifier) else load_classifier(classifier)
    dim = model.networks[0].layers[0].shape[1] - 1
    fits = model.language in space.languages and dim == space.dim
    if not fits or _fingerprint(space, model.language) != model.fingerprint:
        raise InputError("the classifier was fitted in another space. Use that, or fit again.")
    read = _unlabelled(source, encoding)
    vectors = embed(space, language, read, model.plain_mean, (segment or {}).get(language))
    usable = np.count_nonzero(vectors, axis=1)
    if model.mean is not None and language == model.language:
        vectors -= model.mean
    elif model.mean is not None:
        vectors = centred(vectors, read.name)
    rows = mean_probabilities(model.networks, vectors)
    return [
        Prediction(place, model.labels[row.argmax()], float(row.max()))
        if ok
        else Prediction(place, None, None)
        for place, row, ok in zip(read.places, rows, usable, strict=True)
    ]


def _unlabelled(source: FilePath | Iterable[str], encoding: Encoding) -> Documents:
    if isinstance(source, str | os.PathLike):
        return read_unlabelled(source, encoding=encoding_of(source, encoding))
    texts = list(source)
    if hasattr(source, "columns") or not texts or not all(isinstance(each, str) for each in texts):
        raise InputError("give the documents as a path, or as a list of one or more strings")
    return Documents("the documents", [f"document {n + 1}" for n in range(len(texts))], texts, [])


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
