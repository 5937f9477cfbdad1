"""A scikit-learn transformer from documents to vectors.

It is not in ``isogloss.__all__``, since its base classes need the extra at import.
"""

import os
from collections.abc import Iterable
from typing import Any, Self

import numpy as np

from isogloss.errors import InputError, import_extra
from isogloss.space.space import Space, load

import_extra("sklearn", "sklearn")

from sklearn.base import BaseEstimator, TransformerMixin  # noqa: E402

__all__ = ["DocumentVectorizer"]


class DocumentVectorizer(TransformerMixin, BaseEstimator):
    """Turns each document into the mean of its unit word vectors.

    ``space`` is a `Space` or its folder. A document is a string in ``language``, or a
    ``(language, text)`` pair. Nothing is learned, so a pipeline fitted on one language takes
    another after ``set_params``.
    """

    def __init__(self, space: Space | str | os.PathLike[str], language: str | None = None) -> None:
        self.space = space
        self.language = language

    def fit(self, X: Any = None, y: Any = None) -> Self:
        self._opened()
        return self

    def transform(self, X: Iterable[Any]) -> np.ndarray:
        if isinstance(X, str) or hasattr(X, "columns"):
            raise InputError("give a list or one column of documents, not a string or a table.")
        space, documents = self._opened(), [self._labelled(*each) for each in enumerate(X, 1)]
        vectors = np.zeros((len(documents), space.dim), np.float32)
        for code in dict.fromkeys(code for code, _ in documents):
            rows = [row for row, document in enumerate(documents) if document[0] == code]
            vectors[rows] = space.embed([documents[row][1] for row in rows], code)
        return vectors

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array([f"isogloss{i}" for i in range(self._opened().dim)], object)

    def __sklearn_clone__(self) -> Self:
        # The default would copy every table.
        output = getattr(self, "_sklearn_output_config", {})
        return type(self)(self.space, self.language).set_output(**output)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = tags.input_tags.two_d_array = False
        tags.input_tags.string = True
        return tags

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in super().__getstate__().items() if key != "_loaded"}

    def _opened(self) -> Space:
        if isinstance(self.space, Space):
            return self.space
        if getattr(self, "_loaded", (None,))[0] != self.space:
            self._loaded = self.space, load(self.space)
        return self._loaded[1]

    def _labelled(self, number: int, document: Any) -> tuple[str, str]:
        match document.tolist() if isinstance(document, np.ndarray) else document:
            case str(text) if self.language is not None:
                return self.language, text
            case [str(code), str(text)]:
                return code, text
        raise InputError(
            f"document {number} is {document!r:.40}. Give (language, text) pairs, "
            "or give strings and set language."
        )
