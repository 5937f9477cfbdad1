"""Frequent words and their translations, laid out in two dimensions."""

from dataclasses import dataclass
from itertools import chain

import numpy as np

from isogloss.core.errors import import_extra
from isogloss.core.numerics import unit
from isogloss.space.space import Space
from isogloss.text.tokenizer import Tokenizer
from isogloss.words.suggestions import Suggestion

_SHOWN = 3


@dataclass(frozen=True)
class Point:
    word: str
    side: int  # 0 for the source language, 1 for the target.
    rank: int  # By frequency, from 1.
    suggestions: list[Suggestion]  # As `translate` gives them, whether on the map or not.
    x: float
    y: float


def lay_out(space: Space, source: str, target: str, count: int) -> list[Point]:
    """Place the first ``count`` source words, the best translation of each, and common targets."""
    sources, index = space[source].words[:count], space[target].index
    forward = space.translate_all(sources, source, target, _SHOWN)
    best = {found[0].word for found in forward if found}
    chosen = best.intersection(index).union(space[target].words[: count // 2])
    targets = sorted(chosen, key=index.__getitem__)
    backward = space.translate_all(targets, target, source, _SHOWN)
    sides = (space[source], sources, forward), (space[target], targets, backward)

    # What all words of one language share would only split the map in two.
    tables = [unit(language.lookup(words)) for language, words, _ in sides if words]
    places = iter(_embed(np.vstack([unit(each - each.mean(axis=0)) for each in tables])).tolist())
    return [
        Point(word, side, language.index[word] + 1, found, *next(places))
        for side, (language, words, lists) in enumerate(sides)
        for word, found in zip(words, lists, strict=True)
    ]


def folds(tokenizer: Tokenizer) -> dict[str, str]:
    """What each character counts as, so that the page can search by a language's spelling rule."""
    rule = tokenizer.spelling
    characters = list(map(chr, chain(range(0x20, 0xD800), range(0xF900, 0x10000))))
    keys = rule.loose_key.of_all(tokenizer.normalize("\n".join(characters)).split("\n"))
    changed = {each: key for each, key in zip(characters, keys, strict=True) if each != key}
    return dict(rule.same) | changed  # A digit that stands for a letter does not when alone.


def _embed(vectors: np.ndarray) -> np.ndarray:
    if len(vectors) == 1:
        return np.zeros((1, 2))
    # Starting from principal components fails on one dimension, or if all vectors are alike.
    tsne = import_extra("sklearn.manifold", "plots").TSNE(
        perplexity=min(20, len(vectors) / 3), init="random", max_iter=500, random_state=0
    )
    return tsne.fit_transform(vectors).astype(float).round(3)
