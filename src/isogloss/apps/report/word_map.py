"""Frequent words and their translations, laid out in two dimensions."""

from dataclasses import dataclass

import numpy as np

from isogloss.errors import import_extra
from isogloss.space.search import top_k
from isogloss.space.space import Space
from isogloss.space.transform import unit

_SHOWN = 3


@dataclass(frozen=True)
class Point:
    word: str
    side: int  # 0 for the source language, 1 for the target.
    rank: int  # By frequency, from 1.
    nearest: list[str]  # In the other language, by CSLS, whether on the map or not.
    x: float
    y: float


def lay_out(space: Space, source: str, target: str, count: int) -> list[Point]:
    """Place the first ``count`` source words, the best translation of each, and common targets."""
    source_rows = np.arange(min(count, len(space[source].words)))
    forward = _nearest(space, source, target, source_rows)
    target_rows = np.union1d(forward[:, 0], np.arange(min(count // 2, len(space[target].words))))
    backward = _nearest(space, target, source, target_rows)
    sides = (space[source], source_rows, forward), (space[target], target_rows, backward)

    # What all words of one language share would only split the map in two.
    tables = [language.unit_vectors[rows] for language, rows, _ in sides]
    places = iter(_embed(np.vstack([unit(each - each.mean(axis=0)) for each in tables])).tolist())
    return [
        Point(
            own.words[row],
            side,
            row + 1,
            [sides[1 - side][0].words[i] for i in near],
            *next(places),
        )
        for side, (own, rows, nearest) in enumerate(sides)
        for row, near in zip(rows.tolist(), nearest.tolist(), strict=True)
    ]


def _nearest(space: Space, source: str, target: str, rows: np.ndarray) -> np.ndarray:
    queries, keys = space[source].unit_vectors[rows], space[target].unit_vectors
    return top_k(queries, keys, _SHOWN, space.penalties(source, target))[0]


def _embed(vectors: np.ndarray) -> np.ndarray:
    # Starting from principal components fails on one dimension, or if all vectors are alike.
    tsne = import_extra("sklearn.manifold", "plots").TSNE(
        perplexity=min(20, len(vectors) / 3), init="random", max_iter=500, random_state=0
    )
    return tsne.fit_transform(vectors).astype(float).round(3)
