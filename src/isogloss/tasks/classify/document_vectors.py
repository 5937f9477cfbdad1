"""A document as the mean of its word vectors, and a language's documents about their centre."""

import logging
from dataclasses import replace

import numpy as np

from isogloss.errors import InputError
from isogloss.formats.labelled.documents import Documents
from isogloss.space.language import Language
from isogloss.space.space import Space
from isogloss.text.tokenizer import refuse_unsegmented

logger = logging.getLogger(__name__)

MIN_TO_CENTRE = 10
_HALF_WEIGHT = 3e-3  # The share of a corpus at which a word counts half.


def embed(
    space: Space, code: str, documents: Documents, plain_mean: bool, segmenter: str | None
) -> np.ndarray:
    """Return the mean unit word vector of each document, weighted unless ``plain_mean``."""
    language = space[code]
    if segmenter:
        tokenizer = replace(language.tokenizer, pretokenized=False, segmenter=segmenter)
        language = replace(language, tokenizer=tokenizer)
    if not language.tokenizer.segmenter:
        refuse_unsegmented("\n".join(documents.texts[:100]), documents.name)
    vectors = language.embed(documents.texts, None if plain_mean else word_weights(language))
    empty = np.flatnonzero(~vectors.any(axis=1))
    if len(empty) == len(vectors):
        raise InputError(
            f"{documents.name}: none of its words has a vector in {code}. Check the language."
        )
    if len(empty):
        logger.warning(
            "%d documents have no word with a vector (the first: %s)",
            *(len(empty), documents.places[empty[0]]),
        )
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
