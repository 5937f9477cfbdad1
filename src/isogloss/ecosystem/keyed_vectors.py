"""To and from gensim's `KeyedVectors`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from isogloss.core.errors import InputError, import_extra
from isogloss.formats.sources import Source
from isogloss.inputs.vectors import read_language
from isogloss.space.language import Language
from isogloss.space.space import Space
from isogloss.space.subwords import SubwordTable
from isogloss.text.ngrams import FASTTEXT


def to_gensim(space: Space, language: str) -> Any:
    """Return a copy of one language's words, vectors and counts as `KeyedVectors`.

    Sub-word tables stay behind: gensim cannot apply a space's transforms to them.
    """
    own = space[language]
    keyed = import_extra("gensim.models", "gensim").KeyedVectors(own.dim)
    keyed.add_vectors(list(own.words), own.vectors)
    if own.counts is not None:
        for row, count in enumerate(own.counts.tolist()):
            keyed.set_vecattr(row, "count", count)
    return keyed


def from_gensim(vectors: Mapping[str, Any]) -> Space:
    """Make a space from ``{"de": keyed_vectors, ...}``, keeping counts and fastText's n-grams.

    Nothing is aligned: pass the result to `align` unless the vectors already share a space.
    """
    if not isinstance(vectors, Mapping) or not vectors:
        raise InputError('name the language of the vectors, as in {"de": keyed_vectors}')
    languages = {code: _language(getattr(each, "wv", each), code) for code, each in vectors.items()}
    return Space(languages, {"method": "gensim"})


def _language(keyed: Any, code: str) -> Language:
    if not hasattr(keyed, "index_to_key"):
        raise InputError(f"the {code} vectors are {type(keyed).__name__}, not KeyedVectors.")
    # gensim leaves a None in place of each word that a file repeats.
    rows = [row for row, word in enumerate(keyed.index_to_key) if word is not None]
    words = [keyed.index_to_key[row] for row in rows]
    language = read_language(
        Source(f"the {code} vectors", content=(words, keyed.vectors[rows])), code
    )
    counts = keyed.expandos.get("count")
    # For a file without counts gensim makes some up, which count down to 1.
    made_up = len(keyed.vectors) - np.array(rows)
    if counts is not None and not np.array_equal(counts[rows], made_up):
        language = replace(language, counts=counts[rows].astype(np.int64))
    if not (getattr(keyed, "bucket", 0) and keyed.max_n >= max(keyed.min_n, 1)):
        return language
    ngrams = np.array(keyed.vectors_ngrams, np.float32)
    table = SubwordTable(ngrams, max(keyed.min_n, 1), keyed.max_n, FASTTEXT)
    return replace(language, subwords=(table,))
