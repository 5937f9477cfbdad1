"""Translations by the vectors alone: CSLS, the cosine or inverted softmax."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from isogloss.core.neighbours.search import CSLS_NEIGHBOURS, top_k
from isogloss.core.numerics import unit
from isogloss.space.language import Language

RETRIEVALS = ("csls", "nn", "isf")
ISF_BETA = 30.0


class Retrieval(NamedTuple):
    """A rule, with what it takes off each target word's cosine."""

    name: str
    penalties: np.ndarray
    device: str


def nearest(
    words: list[str],
    source: Language,
    target: Language,
    count: int,
    entries: Mapping[str, list[str]],
    rule: Retrieval,
) -> list[dict[str, float]]:
    """Score each word's nearest words, and after them its other ``entries``."""
    queries, keys = unit(source.lookup(words)), target.unit_vectors
    found, margins = top_k(queries, keys, count, rule.penalties, rule.device)
    scale, offsets = 1, np.zeros(len(queries))
    if rule.name == "csls":
        scale, offsets = (
            2,
            top_k(queries, keys, CSLS_NEIGHBOURS, device=rule.device)[1].mean(axis=1),
        )
    lists: list[dict[str, float]] = [{} for _ in words]
    for at in np.flatnonzero(queries.any(axis=1)):
        near = {target.words[row]: each for row, each in zip(found[at], margins[at], strict=True)}
        others = [word for word in entries.get(words[at], []) if word not in near]
        near |= _margins(queries[at], others, target, rule.penalties) if others else {}
        lists[at] = {word: float(scale * margin - offsets[at]) for word, margin in near.items()}
    return lists


def _margins(
    query: np.ndarray, words: list[str], target: Language, penalties: np.ndarray
) -> dict[str, float]:
    """Score a few target words. Those outside the vocabulary get the typical penalty."""
    index, vectors = target.index, unit(target.lookup(words))
    return {
        word: query @ vector - (penalties[index[word]] if word in index else penalties.mean())
        for word, vector in zip(words, vectors, strict=True)
        if vector.any()
    }
