"""The documents of a transfer task: read, checked against each other and turned into vectors."""

import logging
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from isogloss.core.errors import InputError
from isogloss.formats.labelled.documents import Documents, LabelledSource, read_labelled
from isogloss.formats.sources import Source
from isogloss.formats.vectors.encoders import Encoder
from isogloss.formats.vectors.features import read_features
from isogloss.sentences.seen import count_left_out
from isogloss.space.space import Space
from isogloss.tasks.classify.document_vectors import centred, embed, mean_document, refuse_unread
from isogloss.tasks.classify.perceptron import Examples

logger = logging.getLogger(__name__)

TRAIN, DEV = "train", "dev"
_USUAL_CLASS = 10  # Documents. Among smaller classes, a class of one is no surprise.

Labelled = Mapping[str, LabelledSource]
Vectors = dict[str, np.ndarray]


class Part(NamedTuple):
    language: str
    documents: Documents


@dataclass(frozen=True)
class Task:
    """``parts`` holds TRAIN, perhaps DEV, and each test set under its language's code.

    Labelled documents of a further language are under, say, "train:sw".
    """

    parts: dict[str, Part]
    labels: list[str]

    @property
    def training(self) -> list[str]:
        return [role for role in self.parts if role.partition(":")[0] == TRAIN]

    @property
    def tests(self) -> list[str]:
        return [role for role in self.parts if role not in (*self.training, DEV)]

    def gold(self, role: str) -> np.ndarray:
        numbers = {label: number for number, label in enumerate(self.labels)}
        return np.array([numbers[each] for each in self.parts[role].documents.labels])

    def trained_on(self, role: str) -> np.ndarray:
        """Mark the documents that are also in a training set, but for case and spacing."""
        seen = {_plain(text) for each in self.training for text in self.parts[each].documents.texts}
        return np.array([_plain(text) in seen for text in self.parts[role].documents.texts])

    def centred(self, vectors: Vectors, rows: np.ndarray, language: str, name: str) -> np.ndarray:
        """Take off the training mean in its language, and a set's own mean elsewhere."""
        if language == self.parts[TRAIN].language:
            return rows - mean_document(vectors[TRAIN])
        return centred(rows, name)

    def examples(self, vectors: Vectors, centre: bool) -> dict[str, Examples]:
        return {
            role: Examples(
                self.centred(vectors, vectors[role], code, read.name) if centre else vectors[role],
                self.gold(role),
            )
            for role, (code, read) in self.parts.items()
        }

    def vectors_from_space(
        self, space: Space, pooling: str, segment: Mapping[str, str] | None = None
    ) -> Vectors:
        vectors = {}
        for role, (code, documents) in self.parts.items():
            rows = embed(space, code, documents, pooling, (segment or {}).get(code))
            vectors[role] = refuse_unread(rows, documents.name, code)
        return vectors

    def vectors_from_encoder(self, encoder: Encoder) -> Vectors:
        return {role: encoder.embed(part.documents.texts) for role, part in self.parts.items()}

    def vectors_from_files(self, files: Mapping[str, Source]) -> Vectors:
        if files.keys() != self.parts.keys():
            wanted = " ".join(f"--features {role}=PATH" for role in self.parts)
            raise InputError(f"give features once for each set of documents: {wanted}")
        vectors = {}
        for role, (_, documents) in self.parts.items():
            rows = vectors[role] = read_features(files[role], len(documents.texts))
            if rows.shape[1] != vectors[TRAIN].shape[1]:
                raise InputError(
                    f"{files[role].name} has {rows.shape[1]} values for each of its "
                    f"{len(rows):,} documents, but {files[TRAIN].name} has "
                    f"{vectors[TRAIN].shape[1]}. Make all features with one encoder."
                )
        return vectors


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def only_item(given: Any, name: str, example: str) -> tuple[str, Any]:
    if not isinstance(given, Mapping) or len(given) != 1:
        raise InputError(f'{name} is one language and its data, as in {{"{example}": path}}')
    return next(iter(given.items()))


def paths_of(*given: Mapping[Any, Source]) -> list[object]:
    return [part.path for each in given for source in each.values() for part in source.parts()]


def read_task(train: dict[str, Source], dev: dict[str, Source], test: dict[str, Source]) -> Task:
    if not train:
        raise InputError('train maps language codes to their documents, as in {"en": path}')
    first, *others = train.items()
    sources = {TRAIN: first} | {f"{TRAIN}:{item[0]}": item for item in others}
    sources |= {DEV: only_item(dev, DEV, "en")} if dev else {}
    if test.keys() & {*sources, DEV}:
        raise InputError('test maps language codes to their documents, as in {"sw": path}')
    sources |= {code: (code, source) for code, source in test.items()}
    parts = {role: Part(code, read_labelled(source)) for role, (code, source) in sources.items()}
    training = parts[TRAIN].documents
    labels = sorted(set(training.labels))
    if len(labels) < 2 or len(labels) == len(training.labels) > _USUAL_CLASS:
        raise InputError(
            f"{training.name} has {len(labels):,} different labels for {len(training.labels):,} "
            "documents. Give several documents for each of two or more labels."
        )
    _warn_of_stray_labels(training)
    task = Task(parts, labels)
    for role, (_, documents) in parts.items():
        _refuse_unknown_labels(documents, labels)
        if role not in task.training:
            count_left_out(task.trained_on(role), documents.name, "documents")
    if DEV in parts and parts[DEV].language not in train:
        logger.warning("the dev set is not in the training language, so this is not zero-shot")
    return task


def _warn_of_stray_labels(training: Documents) -> None:
    """A slip in a training label cannot be unknown: it makes a class of its own."""
    counts = Counter(training.labels)
    for label, count in counts.items():
        if count == 1 and len(training.labels) >= _USUAL_CLASS * len(counts):
            place = training.places[training.labels.index(label)]
            logger.warning(
                "%s: the label %.40r occurs once, and is a class of its own", place, label
            )


def _refuse_unknown_labels(documents: Documents, labels: list[str]) -> None:
    known = set(labels)
    for place, label in zip(documents.places, documents.labels, strict=True):
        if label not in known:
            raise InputError(
                f"{place}: the label {label!r:.40} is not in the training set, which has "
                f"{', '.join(labels):.200}. Correct it, or remove the row."
            )
