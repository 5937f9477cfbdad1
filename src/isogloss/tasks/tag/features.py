"""The features of each token. A saved tagger depends on how they are numbered here."""

import re
import zlib
from dataclasses import dataclass
from functools import cache, reduce

import numpy as np

from isogloss.core.numerics import blocks, unit, whitening
from isogloss.space.language import Language
from isogloss.tasks.tag.crf import Features
from isogloss.tasks.tag.usage import Usage
from isogloss.tasks.tag.words import Words

# A template joins attributes of a token and of its neighbours. "case" is the shape, with a capital
# that opens a sentence told apart. These mean the same in any language, and carry over to it.
SHARED = (
    *("any", "script", "shape", "case", "habit case", "name", "name-1", "name+1"),
    *("case-1 case", "case case+1", "case-1 case case+1"),
    *("case-2 case-1 case", "case case+1 case+2", "habit-1 case-1 case", "habit+1 case+1 case"),
)
OWN = (
    *("word", "rest", "length", "word-1", "word+1", "word-2", "word+2", "word-1 case"),
    *("word+1 case", "prefix1", "prefix2", "prefix3", "prefix4", "prefix5", "suffix1", "suffix2"),
    *("suffix3", "suffix4", "prefix2-1", "prefix2+1", "suffix2-1", "suffix2+1"),
)
_MEANING_DIM, _AXIS_WORDS = 64, 5000
_OUTSIDE = 7  # The value of every attribute beyond the edge of a sentence.
_MIX = np.uint64(0x9E3779B97F4A7C15)

_Column = tuple[np.ndarray, np.ndarray]  # Distinct values, and each token's place among them.


@dataclass(frozen=True, eq=False)
class View:
    """How one language is seen. A unit vector of the space is reduced by ``(v - mean) @ axes``."""

    templates: list[str]
    usage: Usage
    mean: np.ndarray
    axes: np.ndarray

    def features(self, words: Words) -> Features:
        text, known = words.text, self.usage.rows(words.spellings)
        attributes = words.attributes | {"habit": self.usage.habits[known].astype(np.uint64)}

        @cache
        def own(name: str) -> _Column:
            values, places = np.unique(attributes[name], return_inverse=True)
            return np.append(values, np.uint64(_OUTSIDE)), places[text.tokens]

        @cache  # It must not call itself: that cycle would keep each batch until a collection.
        def column(part: str) -> _Column:
            name, offset = re.findall(r"(\w+)([-+]\d)?", part)[0]
            values, places = own("shape" if name == "case" else name)
            if name == "case":
                first = text.opening & words.capital[text.tokens]
                values, places = np.r_[values + np.uint64(1), values], places + ~first * len(values)
            return values, text.shifted(places, int(offset or 0), len(values) - 1)

        keys: list[np.ndarray] = []
        rows = np.empty((len(self.templates), len(text.tokens)), np.int32)
        for number, template in enumerate(self.templates):
            name = template.partition("@")[0]
            values, places = reduce(_joined, map(column, name.split()))
            rows[number] = places + sum(map(len, keys))
            keys.append(values + (np.uint64(zlib.crc32(template.encode())) << np.uint64(32)))
        column.cache_clear()
        own.cache_clear()
        meanings = self.meanings(words.language, words.spellings)
        vectors = np.hstack([meanings, self.usage.vectors[known]], dtype=np.float32)
        return Features(np.concatenate(keys), text.starts, rows.T.copy(), text.tokens, vectors)

    def meanings(self, language: Language, spellings: list[str]) -> np.ndarray:
        reduced = np.zeros((len(spellings), self.axes.shape[1]), np.float32)
        for rows in blocks(len(spellings)):
            vectors = unit(language.lookup(spellings[rows]))
            reduced[rows] = (vectors - self.mean) @ self.axes * vectors.any(axis=1, keepdims=True)
        return reduced


def templates_of(code: str, spelling_only: bool = False) -> list[str]:
    own = [f"{each}@{code}" for each in OWN if each.isalnum() or not spelling_only]
    return own if spelling_only else [*SHARED, *own]


def axes_of(languages: list[Language]) -> tuple[list[np.ndarray], np.ndarray]:
    """Return each language's mean, and principal axes that give a word a length of about 1."""
    samples = [unit(each.lookup(each.words[:_AXIS_WORDS])) for each in languages]
    means = [sample.mean(axis=0) for sample in samples]
    rows = np.vstack([sample - mean for sample, mean in zip(samples, means, strict=True)])
    covariance = rows.T @ rows / len(rows)
    axes = whitening(covariance, 0.25, 1e-4, _MEANING_DIM)
    return means, axes / (np.sqrt(np.vdot(axes, covariance @ axes)) or 1)


def check_templates(templates: list[str]) -> None:
    if not templates or {each.partition("@")[0] for each in templates} - {*SHARED, *OWN}:
        raise ValueError("unknown templates")


def _joined(first: _Column, second: _Column) -> _Column:
    width = len(second[0])
    pairs = first[1].astype(np.int64) * width + second[1]
    if len(first[0]) * width < 16 * len(pairs):  # Marking is quicker than sorting.
        marked = np.zeros(len(first[0]) * width, bool)
        marked[pairs] = True
        found, places = np.flatnonzero(marked), (np.cumsum(marked) - 1)[pairs]
    else:
        found, places = np.unique(pairs, return_inverse=True)
    return first[0][found // width] * _MIX + second[0][found % width], places
