"""A scikit-learn classifier of documents, and a transformer from documents to vectors.

They are not in ``isogloss.__all__``, since their base classes need the extra at import.
"""

import os
from collections.abc import Callable, Iterable
from copy import copy
from pathlib import Path
from typing import Any, Self

import numpy as np

from isogloss.core.errors import InputError, import_extra
from isogloss.formats.labelled.documents import is_missing, label_text, read_unlabelled
from isogloss.formats.sources import Source
from isogloss.space.space import Space, load
from isogloss.space.storage import SPACE
from isogloss.store.migrations import pickles
from isogloss.tasks.classify.classifier import CLASSIFIER, fit_classifier
from isogloss.tasks.classify.unlabelled import Corpora
from isogloss.tasks.foreign import LanguageGuard

import_extra("sklearn", "sklearn")

from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin  # noqa: E402
from sklearn.utils.validation import check_is_fitted  # noqa: E402

__all__ = ["DocumentClassifier", "DocumentVectorizer"]

SpaceSource = Space | str | os.PathLike[str]


class _Reader(BaseEstimator):
    """Reads documents through a space, which it opens once and does not copy."""

    space: SpaceSource
    language: str | None
    _found: tuple[Any, Path] | None = None  # A path as it was given, and where it then led.

    def __sklearn_clone__(self) -> Self:
        # The default would copy every table.
        twin = type(self)(**self.get_params(deep=False))
        kept = {"_found", "_loaded", "_sklearn_output_config"} & vars(self).keys()
        twin.__dict__.update({name: copy(vars(self)[name]) for name in kept})
        return twin

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.string = False, True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        if not isinstance(self.space, Space):
            self._folder(self.space)
        state = {key: value for key, value in super().__getstate__().items() if key != "_loaded"}
        if "classifier_" in state:
            state["classifier_"] = CLASSIFIER.taken_apart(state["classifier_"])
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state := pickles.estimator(state))
        if "classifier_" in state:
            self.classifier_ = CLASSIFIER.put_together(*state["classifier_"])

    def _folder(self, given: str | os.PathLike[str]) -> Path:
        """A relative path leads where it first did, unless that space is gone."""
        found = self._found
        if not (found and found[0] == given and (SPACE.is_at(found[1]) or not SPACE.is_at(given))):
            found = self._found = given, Path(given).expanduser().absolute()
        return found[1]

    def _opened(self) -> Space:
        if isinstance(self.space, Space):
            return self.space
        if getattr(self, "_loaded", (None,))[0] != self.space:
            self._loaded = self.space, load(self._folder(self.space))
        return self._loaded[1]

    def _documents(self, X: Any) -> list[tuple[str, str]]:
        if isinstance(X, str):
            raise InputError("give a list or a column of documents, not one string.")
        if hasattr(X, "columns"):
            X = np.asarray(
                X[["language", "text"]] if {"language", "text"} <= {*X.columns} else X, object
            )
        return [self._labelled(*each) for each in enumerate(X, 1)]

    def _labelled(self, number: int, document: Any) -> tuple[str, str]:
        match document.tolist() if isinstance(document, np.ndarray) else document:
            case str(text) | [str(text)] if self.language is not None:
                return self.language, text
            case [str(code), str(text)]:
                return code, text
        raise InputError(
            f"document {number} is {document!r:.40}. Give (language, text) pairs, "
            "or give strings and set language."
        )

    def _rows(self, X: Any, width: int, of: Callable[[list[str], str], np.ndarray]) -> np.ndarray:
        documents = self._documents(X)
        found = np.zeros((len(documents), width), np.float32)
        for code in dict.fromkeys(code for code, _ in documents):
            rows = [row for row, document in enumerate(documents) if document[0] == code]
            texts, guard = [documents[row][1] for row in rows], LanguageGuard(self._opened(), code)
            foreign = guard.foreign_lines(guard.openings(texts), "the input")
            found[rows] = np.where(foreign[:, None], 0, of(texts, code))
        return found


class DocumentVectorizer(TransformerMixin, _Reader):
    """Turns each document into its row of `Space.embed`, or with ``encode`` of `Space.encode`.

    ``space`` is a `Space` or its folder. A document is a string in ``language``, or a
    ``(language, text)`` pair. Nothing is learned, so a pipeline fitted on one language takes
    another after ``set_params``.
    """

    def __init__(
        self, space: SpaceSource, language: str | None = None, encode: bool = False
    ) -> None:
        self.space = space
        self.language = language
        self.encode = encode

    def fit(self, X: Any = None, y: Any = None) -> Self:
        self._opened()
        return self

    def transform(self, X: Iterable[Any]) -> np.ndarray:
        space = self._opened()
        return self._rows(X, self._width(), space.encode if self.encode else space.embed)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array([f"isogloss{i}" for i in range(self._width())], object)

    def _width(self) -> int:
        space = self._opened()
        return space.encoder(next(iter(space.languages))).dim if self.encode else space.dim

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


class DocumentClassifier(ClassifierMixin, _Reader):
    """The classifier of `isogloss classify`, on documents as `DocumentVectorizer` takes them.

    ``corpus`` maps languages to unlabelled text. A document that cannot be read, or is foreign,
    gets each class's share of the training documents. `predict_proba` is calibrated where
    `classify label` gives a probability, and elsewhere only orders the classes. A call may
    ``translate`` the words of doubtful documents.
    """

    translate = True  # For a pickle that has none.

    def __init__(
        self,
        space: SpaceSource,
        language: str | None = None,
        corpus: Corpora | None = None,
        seed: int = 1,
        translate: bool = True,
    ) -> None:
        self.space = space
        self.language = language
        self.corpus = corpus
        self.seed = seed
        self.translate = translate

    def fit(self, X: Iterable[Any], y: Any) -> Self:
        documents, labels = self._documents(X), np.ravel(y)
        if len(documents) != len(labels):
            raise InputError(f"there are {len(documents):,} documents, but {len(labels):,} labels")
        train: dict[str, list[tuple[Any, str]]] = {}
        for number, ((code, text), label) in enumerate(zip(documents, labels, strict=True), 1):
            if is_missing(label):
                raise InputError(
                    f"document {number} has no label. Drop or fill the missing values."
                )
            train.setdefault(code, []).append((label, text))
        self.classes_, counts = np.unique(labels, return_counts=True)
        self.class_prior_ = counts / counts.sum()
        train = dict(sorted(train.items(), key=lambda item: -len(item[1])))
        self.classifier_ = fit_classifier(self._opened(), train, corpus=self.corpus, seed=self.seed)
        return self

    def predict_proba(self, X: Iterable[Any]) -> np.ndarray:
        check_is_fitted(self)
        space, model = self._opened(), self.classifier_

        def of_texts(texts: list[str], code: str) -> np.ndarray:
            documents = read_unlabelled(Source("the documents", content=texts))
            return model.probabilities(space, code, documents, translate=self.translate)

        columns = [model.labels.index(label_text(each)) for each in self.classes_]
        rows = self._rows(X, len(model.labels), of_texts)[:, columns]
        rows[~rows.any(axis=1)] = self.class_prior_
        return rows

    def predict(self, X: Iterable[Any]) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]
