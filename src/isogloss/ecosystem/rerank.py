"""`search`'s second stage, for candidates that another search engine found."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from isogloss.space.space import Space
from isogloss.tasks.search.clues import gather_clues
from isogloss.tasks.search.evidence import relevance
from isogloss.tasks.search.fitted import fitted
from isogloss.tasks.search.search import query_vectors
from isogloss.text.bags import as_texts


class Ranked(NamedTuple):
    """``position`` is the text's place among the candidates, counted from 0."""

    position: int
    text: str
    score: float


def rerank(
    space: Space, query: str, candidates: Iterable[str], source: str, target: str
) -> list[Ranked]:
    """Order texts in ``target`` for a query in ``source``, best first, with `search`'s scores.

    As there, texts that cannot be read are left out, and such a query has no matches.
    """
    texts = as_texts(candidates, "candidate")
    [asked] = query_vectors(space, as_texts([query], "query"), source, target)
    vectors = space.encode(texts, target)
    readable = np.flatnonzero(vectors.any(axis=1))
    if not (asked.any() and len(readable)):
        return []
    cosines = vectors[readable] @ asked
    [clues] = gather_clues(space, (source, target), ([query], texts), [readable], [cosines])
    scores = zip(readable.tolist(), relevance(clues, fitted()[0]).tolist(), strict=True)
    return sorted((Ranked(at, texts[at], score) for at, score in scores), key=lambda r: -r.score)
