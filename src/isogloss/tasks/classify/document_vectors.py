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
        weights = word_weights(space[code]) if pooling == "weighted-mean" else None
        vectors = replace(space[code], tokenizer=tokenizer).embed(documents.texts, weights)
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


def word_weights(language: Language) -> np.ndarray:
    """Smooth inverse frequency (Arora et al. 2017).

    Function words fill half a text and have no true translations, so in a plain mean they shift
    all of a language's documents, by more than topics differ.
    """
    counts = language.counts
    if counts is None:  # Imported vectors keep only their order, so go by Zipf's law.
        counts = 1 / np.arange(1, len(language.words) + 1)
    return _HALF_WEIGHT / (_HALF_WEIGHT + counts / (counts.sum() or 1))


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
