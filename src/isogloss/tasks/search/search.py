"""Queries in one language against documents in another."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.numerics import blocks
from isogloss.formats.sources import Encoding
from isogloss.space.space import Space
from isogloss.tasks.foreign import LanguageGuard
from isogloss.tasks.search.clues import gather_clues
from isogloss.tasks.search.collection import DocumentSource
from isogloss.tasks.search.evidence import relevance
from isogloss.tasks.search.fitted import fitted
from isogloss.tasks.search.index import Index, index_documents
from isogloss.text.bags import as_texts

CANDIDATES = 50  # So many of the nearest documents are compared with a query word by word.
_QUERIES_PER_BATCH = 2048


class Match(NamedTuple):
    """``line`` counts from 1. A document of a folder has its number there, and its ``file``."""

    line: int
    text: str
    score: float
    file: str | None = None


def search(
    space: Space,
    queries: Iterable[str] | str,
    documents: DocumentSource | Index,
    source: str,
    target: str,
    k: int = 5,
    *,
    vectors_only: bool = False,
    encoding: Encoding = "utf-8",
) -> list[list[Match]]:
    """Return the best ``k`` documents in ``target`` for each query in ``source``.

    ``documents`` are a path, texts or an `Index`. A query that cannot be read, or is in another
    language, has no matches. With ``vectors_only`` no words are compared, and a score is a cosine.
    """
    if k < 1:
        raise InputError(f"k must be at least 1, not {k}")
    texts, _ = as_texts(queries, "query"), space[source]
    if not isinstance(documents, Index):
        documents = index_documents(space, documents, target, encoding=encoding)
    elif documents.language != target:
        raise InputError(f"the index holds documents in {documents.language}, not in {target}.")
    elif not documents.probe.fits(space):
        raise InputError("the index was made in another space. Use that, or index again.")
    return [
        matches
        for batch in blocks(len(texts), _QUERIES_PER_BATCH)
        for matches in _search(space, texts[batch], source, documents, k, vectors_only)
    ]


def query_vectors(space: Space, queries: list[str], source: str, target: str) -> np.ndarray:
    """A query that cannot be read, or is in another language, gets zeros."""
    vectors = space.encode(queries, source)
    # A foreign name may look like no word of the query's language, yet stand in the documents.
    unread = np.flatnonzero(~vectors.any(axis=1))
    vectors[unread] = space.encode([queries[at] for at in unread], target)
    LanguageGuard(space, source, refuses=False).blank_foreign(vectors, queries, "the queries")
    return vectors


def _search(
    space: Space, queries: list[str], source: str, index: Index, k: int, vectors_only: bool
) -> list[list[Match]]:
    vectors, documents = query_vectors(space, queries, source, index.language), index.documents
    readable = np.flatnonzero(vectors.any(axis=1))
    rows, scores = index.nearest(vectors[readable], k if vectors_only else max(k, CANDIDATES))
    if not vectors_only and len(readable):
        distinct, numbers = np.unique(rows, return_inverse=True)
        texts = [queries[at] for at in readable], documents.texts(distinct)
        candidates = list(numbers.reshape(rows.shape))
        clues = gather_clues(space, (source, index.language), texts, candidates, list(scores))
        scores = np.array([relevance(each, fitted()[0]) for each in clues])
    results: list[list[Match]] = [[] for _ in queries]
    for query, found, values in zip(readable, rows, scores, strict=True):
        for at in np.lexsort((found, -values))[:k]:
            row, score = found[at], float(values[at])
            line, [text] = int(documents.lines[row]), documents.texts([row])
            results[query].append(Match(line, text, score, documents.file(row)))
    return results
