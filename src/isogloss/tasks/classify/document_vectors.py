"""Documents as vectors, and a language's documents about their centre."""

import logging
from dataclasses import replace

import numpy as np

from isogloss.core.errors import InputError
from isogloss.formats.labelled.documents import Documents
from isogloss.space.language import Language
from isogloss.space.space import Space
from isogloss.text.tokenizer import Tokenizer, refuse_unsegmented

logger = logging.getLogger(__name__)

MIN_TO_CENTRE = 10
_HALF_WEIGHT = 3e-3  # The share of a corpus at which a word counts half.


def embed(
    space: Space, code: str, documents: Documents, pooling: str, segmenter: str | None
) -> np.ndarray:
    """Return each document's vector by a `Recipe.pooling`. One that cannot be read has zeros."""
    tokenizer = tokenizer_of(space[code], segmenter, documents.texts, documents.name)
    if pooling == "encoded":
        vectors = space.encoder(code).encode(documents.texts, tokenizer)
    else:
        half_weight = _HALF_WEIGHT if pooling == "weighted-mean" else np.inf
        vectors = replace(space[code], tokenizer=tokenizer).embed(documents.texts, half_weight)
    if len(empty := np.flatnonzero(~vectors.any(axis=1))):
        logger.warning(
            "%d documents cannot be read as %s (the first: %s)",
            *(len(empty), code, documents.places[empty[0]]),
        )
    return vectors


def tokenizer_of(
    language: Language, segmenter: str | None, texts: list[str], name: str
) -> Tokenizer:
    if segmenter:
        return replace(language.tokenizer, pretokenized=False, segmenter=segmenter)
    if not language.tokenizer.segmenter:
        refuse_unsegmented("\n".join(text[:1000] for text in texts[:100]), name)
    return language.tokenizer


def refuse_unread(vectors: np.ndarray, name: str, code: str) -> np.ndarray:
    if not vectors.any():
        raise InputError(f"{name}: none of it can be read as {code}. Check the language.")
    return vectors


def mean_document(vectors: np.ndarray) -> np.ndarray:
    """A document with no vector says nothing about where its language lies."""
    return vectors.sum(axis=0) / max(1, int(vectors.any(axis=1).sum()))


def centred(vectors: np.ndarray, name: str) -> np.ndarray:
    if (usable := vectors.any(axis=1).sum()) < MIN_TO_CENTRE:
        raise InputError(
            f"{name}: centring needs at least {MIN_TO_CENTRE} documents of mixed topics at once, "
            f"not {usable}. Give more, or do without --centre."
        )
    return vectors - mean_document(vectors)
