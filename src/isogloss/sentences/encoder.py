"""A sentence's vector: the weighted sum of its words' vectors, and what parallel text taught."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.numerics import lengths, unit
from isogloss.sentences.whitening import mean_word, word_whitening
from isogloss.space.language import Language
from isogloss.space.subwords import SubwordTable
from isogloss.text.bags import Bag, add_rows, as_texts, bags
from isogloss.text.tokenizer import Tokenizer

MIN_N, MAX_N = 3, 5
_TINY = np.float32(1e-20)
_READABLE = 0.3  # Of a text's letters, this share must be in words that the language could have.


@dataclass(frozen=True)
class NgramGuess:
    """A text's first axes from its letters: the ``rows`` of its n-grams, less an ``offset``."""

    keys: np.ndarray
    rows: np.ndarray
    offset: np.ndarray

    @cached_property
    def table(self) -> SubwordTable:
        places = np.arange(len(self.keys))
        return SubwordTable(
            self.rows, MIN_N, MAX_N, keys=self.keys, key_rows=places, pooling="root"
        )


@dataclass(frozen=True)
class LanguageFit:
    """``length`` is the usual ratio of a line's letters to those of its translation."""

    mean: np.ndarray | None = None
    axes: np.ndarray | None = None
    ngrams: NgramGuess | None = None
    length: float = 1.0


@dataclass(frozen=True)
class SentenceModel:
    """What was fitted for sentences. The rest follows from the vocabularies, or is left out."""

    whitening: np.ndarray | None = None
    axes: np.ndarray | None = None
    languages: dict[str, LanguageFit] = field(default_factory=dict)

    def encoder(self, languages: Mapping[str, Language], code: str) -> "SentenceEncoder":
        own, language = self.languages.get(code, LanguageFit()), languages[code]
        matrix = word_whitening(languages.values()) if self.whitening is None else self.whitening
        mean = mean_word(language) if own.mean is None else own.mean
        axes = self.axes if own.axes is None else own.axes
        return SentenceEncoder(
            language, mean, matrix.astype(np.float32), axes, self.axes, own.ngrams, own.length
        )


class Weighed(NamedTuple):
    """A bag in a language's own spellings. A repeated word counts by the logarithm."""

    words: list[str]
    counts: csr_array
    weights: np.ndarray
    known: np.ndarray

    def ngram_weights(self) -> tuple[csr_array, np.ndarray]:
        """Return what each word's n-grams count for in each text, and the rows' squared lengths."""
        weights = (self.counts * np.sqrt(self.weights)).tocsr()
        return weights, weights.power(2).sum(axis=1)


@dataclass(frozen=True, eq=False)
class SentenceEncoder:
    """A vector is the sum of the words less ``mean``, times ``whitening``, at unit length.

    ``axes`` then turn it into a guess at its translation's vector in the hub, to which ``ngrams``
    add a second guess. ``shared`` are the hub's own axes.
    """

    language: Language
    mean: np.ndarray
    whitening: np.ndarray
    axes: np.ndarray | None
    shared: np.ndarray | None
    ngrams: NgramGuess | None
    length: float

    @property
    def dim(self) -> int:
        return self.whitening.shape[1]

    def encode(self, texts: Iterable[str] | str, tokenizer: Tokenizer | None = None) -> np.ndarray:
        texts, width = as_texts(texts), self.ngrams.rows.shape[1] if self.ngrams else 0
        vectors, spelled = (np.zeros((len(texts), size), np.float32) for size in (self.dim, width))
        totals = np.zeros((3, len(texts)), np.float32)
        masses, squares, readable = totals
        for bag in bags(texts, tokenizer or self.language.tokenizer):
            weighed = self.weigh(bag)
            sums, mass = self.sums(weighed)
            vectors[bag.rows] += (sums - mass * self.mean) @ self.whitening
            masses[bag.rows] += mass[:, 0]
            readable[bag.rows] += self._surplus(weighed)
            if self.ngrams:
                weights, square = weighed.ngram_weights()
                add_rows(spelled[bag.rows], weights, weighed.words, self.ngrams.table.vectors)
                squares[bag.rows] += square
        vectors /= lengths(vectors)[:, None] + _TINY
        if self.axes is not None:
            vectors = vectors @ self.axes
        if self.ngrams:
            vectors[:, :width] += spelled / np.sqrt(squares[:, None] + 1e-12) - self.ngrams.offset
        vectors *= (((masses > 0) & (readable > 0)) / (lengths(vectors) + _TINY))[:, None]
        return vectors

    def weigh(self, bag: Bag) -> Weighed:
        words, rows = self.rows(bag.words)
        counts = bag.counts.copy()
        counts.data = 1 + np.log(counts.data)
        return Weighed(words, counts, self.language.weights(rows), rows >= 0)

    def rows(self, tokens: list[str]) -> tuple[list[str], np.ndarray]:
        """Return the tokens' spellings, and their rows in the vocabulary or -1."""
        words = list(map(self.language.spell, tokens))
        return words, self.language.rows(words)

    def word_vectors(self, words: list[str]) -> np.ndarray:
        """Return each word's unit vector on the sentences' axes, or zero if it has none."""
        vectors = unit(self.language.lookup(words))
        return unit((vectors - self.mean * vectors.any(axis=1, keepdims=True)) @ self._word_map)

    @cached_property
    def _word_map(self) -> np.ndarray:
        return self.whitening if self.shared is None else self.whitening @ self.shared

    def sums(self, weighed: Weighed) -> tuple[np.ndarray, np.ndarray]:
        """Return the weighted sums of unit word vectors, and a column of the weights in each."""
        sums = self.language.sums(weighed.words, (weighed.counts * weighed.weights).tocsr())
        return sums[:, :-1], sums[:, -1:]

    def _surplus(self, weighed: Weighed) -> np.ndarray:
        """Count each text's letters in plausible words, less the number that it needs."""
        letters, plausible = np.array([*map(len, weighed.words)]), weighed.known.copy()
        doubtful = np.flatnonzero(weighed.counts @ (letters * (plausible - _READABLE)) <= 0)
        columns = np.unique(weighed.counts[doubtful].indices)
        if words := [weighed.words[at] for at in columns.tolist()]:
            plausible[columns] |= self.language.letters.plausible(words) | [
                *map(str.isdigit, words)
            ]
        return weighed.counts @ (letters * (plausible - _READABLE))
