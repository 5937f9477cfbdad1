"""Sentence retrieval: how often a search finds a sentence's own translation."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.neighbours.search import top_k
from isogloss.core.numerics import unit
from isogloss.core.threads import limited_to
from isogloss.formats.parallel.read import ParallelSource, read_parallel
from isogloss.formats.sources import Encoding, Source
from isogloss.formats.vectors.encoders import Encoder
from isogloss.sentences import seen
from isogloss.space.space import Space
from isogloss.tasks.search.collection import DocumentSource, read_collection
from isogloss.tasks.search.search import search
from isogloss.text.lexicon import LanguagePair
from isogloss.version import __version__

_DEPTH = 10


@dataclass(frozen=True, eq=False)
class RetrievalScore:
    """``ranks`` count from 1, and are infinite where a translation is not among the first ten.

    Queries that were ``trained_on`` have none.
    """

    ranks: np.ndarray = field(repr=False)
    documents: int
    signature: str
    trained_on: int = 0

    @property
    def p_at_1(self) -> float:
        return self.as_dict()["p_at_1"]

    def as_dict(self) -> dict[str, Any]:
        scores = {f"p_at_{k}": 100 * float(np.mean(self.ranks <= k)) for k in (1, 5, _DEPTH)}
        sizes = {
            "queries": len(self.ranks),
            "documents": self.documents,
            "trained_on": self.trained_on,
        }
        mrr = 100 * float(np.mean(1 / self.ranks))
        return scores | {"mrr": mrr, **sizes, "signature": self.signature}


class Haystack(NamedTuple):
    """Each distinct query with the numbers of its translations among the ``documents``."""

    name: str
    pair: LanguagePair
    answers: dict[str, set[int]]
    documents: list[str]
    trained_on: int = 0

    def new_to(self, spaces: Iterable[Space]) -> "Haystack":
        """Leave out the queries that were in the parallel text of any of the spaces."""
        source, known = self.pair[0], np.zeros(len(self.answers), bool)
        for space in spaces:
            queries = [*map(space[source].tokenizer, self.answers)]
            known |= seen.are_seen(queries, space.models.seen_lines.get(source))
        count = seen.count_left_out(known, self.name, "sentences")
        return self._replace(answers=dict(compress(self.answers.items(), ~known)), trained_on=count)

    def searched(self, space: Space, vectors_only: bool = False) -> RetrievalScore:
        queries = list(self.answers)
        found = search(
            space, queries, self.documents, *self.pair, _DEPTH, vectors_only=vectors_only
        )
        rows = [[match.line - 1 for match in matches] for matches in found]
        return self._score(rows, "cosine" if vectors_only else "search")

    def encoded(self, encoder: Encoder) -> RetrievalScore:
        queries = unit(encoder.embed(list(self.answers)))
        documents = unit(encoder.embed(self.documents, searched=True))
        return self._score(top_k(queries, documents, _DEPTH)[0], encoder.signature)

    def _score(self, found: Any, origin: str) -> RetrievalScore:
        ranks = [
            next((rank for rank, row in enumerate(rows, 1) if row in right), np.inf)
            for rows, right in zip(found, self.answers.values(), strict=True)
        ]
        size = len(self.documents)
        signature = f"{'-'.join(self.pair)}|ranking:{origin}|documents:{size}|v:{__version__}"
        return RetrievalScore(np.array(ranks, float), size, signature, self.trained_on)


def read_haystack(
    sentences: Source, pair: LanguagePair, documents: Source | None = None
) -> Haystack:
    numbers: dict[str, int] = {}
    if documents is not None:
        others = read_collection(documents)
        for text in others.texts(range(len(others))):
            numbers.setdefault(" ".join(text.split()), len(numbers))
    answers: dict[str, set[int]] = {}
    for query, translation in read_parallel(sentences, pair):
        if query and translation:
            answers.setdefault(query, set()).add(numbers.setdefault(translation, len(numbers)))
    return Haystack(sentences.name, pair, answers, list(numbers))


def evaluate_retrieval(
    space: Space | None,
    sentences: ParallelSource,
    source: str,
    target: str,
    *,
    documents: DocumentSource | None = None,
    vectors_only: bool = False,
    encoder: str | None = None,
    max_tokens: int | None = None,
    bfloat16: bool = False,
    threads: int | None = None,
    device: str = "cpu",
    encoding: Encoding = "utf-8",
) -> RetrievalScore:
    """Search for each sentence's translation among all the translations and ``documents``.

    ``sentences`` is a path or pairs. An ``encoder`` in place of ``space`` ranks by cosine.
    """
    if (space is None) == (encoder is None):
        raise InputError("give exactly one of a space and --encoder")
    if encoder is None and (max_tokens is not None or bfloat16):
        raise InputError("--max-tokens and --bfloat16 are options of --encoder")
    pairs = Source.of(sentences, encoding, "the sentences")
    others = None if documents is None else Source.of(documents, encoding, "the documents")
    haystack = read_haystack(pairs, (source, target), others)
    with limited_to(threads):
        if space is not None:
            return haystack.new_to([space]).searched(space, vectors_only)
        return haystack.encoded(Encoder(str(encoder), max_tokens, bfloat16, device))
