"""A sentence's vector: the weighted sum of its words' vectors, and what parallel text taught."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from isogloss.sentences.letters import Letters
from isogloss.sentences.whitening import mean_word, weights_of, whitening, word_shares
from isogloss.space.language import Language
from isogloss.space.storage import Model
from isogloss.space.subwords import SubwordTable
from isogloss.space.transform import unit
from isogloss.text.bags import Bag, add_rows, as_texts, bags
from isogloss.text.tokenizer import Tokenizer

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MODEL = "sentences"
MIN_N, MAX_N = 3, 5
_READABLE = 0.3  # Of a text's letters, this share must be in words that the language could have.


class Weighed(NamedTuple):
    """A bag in a language's own spellings. A repeated word counts by the logarithm."""

    words: list[str]
    counts: "csr_array"
    weights: np.ndarray
    known: np.ndarray

    def ngram_weights(self) -> tuple["csr_array", np.ndarray]:
        """Return what each word's n-grams count for in each text, and the rows' squared lengths."""
        weights = (self.counts * np.sqrt(self.weights)).tocsr()
        return weights, weights.power(2).sum(axis=1)


@dataclass(frozen=True, eq=False)
class SentenceEncoder:
    """A vector is the sum of the words less ``mean``, times ``whitening``, at unit length.

    ``axes`` then turn it into a guess at its translation's vector in the hub. On the first axes,
    ``ngrams`` add a second guess from the words' letters, less an ``offset``. ``shared`` are the
    hub's own axes.
    """

    language: Language
    mean: np.ndarray
    whitening: np.ndarray
    axes: np.ndarray | None = None
    shared: np.ndarray | None = None
    ngrams: SubwordTable | None = None
    offset: np.ndarray | None = None

    @classmethod
    def of(cls, languages: Mapping[str, Language], code: str, model: Model) -> "SentenceEncoder":
        """What the ``model`` lacks is worked out from the vocabularies, or is left out."""

        def part(name: str) -> np.ndarray | None:
            found = model.get(f"{name}:{code}", model.get(name))
            return None if found is None else np.asarray(found, np.float32)

        mean, matrix, ngrams = part("mean"), part("whitening"), None
        if (keys := model.get(f"n-grams:{code}")) is not None:
            rows, places = model[f"rows:{code}"], np.arange(len(keys))
            ngrams = SubwordTable(rows, MIN_N, MAX_N, keys=keys, key_rows=places, pooling="root")
        mean = mean_word(languages[code]) if mean is None else mean
        matrix = whitening(languages.values()) if matrix is None else matrix
        return cls(
            languages[code], mean, matrix, part("axes"), model.get("axes"), ngrams, part("offset")
        )

    @property
    def dim(self) -> int:
        return self.whitening.shape[1]

    @cached_property
    def shares(self) -> np.ndarray:
        """Each word's share of the corpus, and last that of an unseen word."""
        return np.append(word_shares(self.language), np.float32(0))

    @cached_property
    def _letters(self) -> Letters:
        return Letters(self.language.words)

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
                add_rows(spelled[bag.rows], weights, weighed.words, self.ngrams.vectors)
                squares[bag.rows] += square
        vectors /= _lengths(vectors)
        if self.axes is not None:
            vectors = vectors @ self.axes
        if self.ngrams:
            vectors[:, :width] += spelled / np.sqrt(squares[:, None] + 1e-12) - self.offset
        vectors *= ((masses > 0) & (readable > 0))[:, None] / _lengths(vectors)
        return vectors

    def weigh(self, bag: Bag) -> Weighed:
        words, rows = self.rows(bag.words)
        counts = bag.counts.copy()
        counts.data = 1 + np.log(counts.data)
        return Weighed(words, counts, weights_of(self.shares[rows]), rows >= 0)

    def rows(self, tokens: list[str]) -> tuple[list[str], np.ndarray]:
        """Return the tokens' spellings, and their rows in the vocabulary or -1."""
        words, index = list(map(self.language.spell, tokens)), self.language.index
        return words, np.array([index.get(word, -1) for word in words], np.int64)

    def word_vectors(self, words: list[str]) -> np.ndarray:
        """Return each word's unit vector on the sentences' axes, or zero if it has none."""
        vectors = unit(self.language.lookup(words))
        return unit((vectors - self.mean * vectors.any(axis=1, keepdims=True)) @ self._word_map)

    @cached_property
    def _word_map(self) -> np.ndarray:
        return self.whitening if self.shared is None else self.whitening @ self.shared

    def sums(self, weighed: Weighed) -> tuple[np.ndarray, np.ndarray]:
        """Return the weighted sums of unit word vectors, and a column of the weights in each."""

        def with_one(words: list[str]) -> np.ndarray:
            rows = np.empty((len(words), self.language.dim + 1), np.float32)
            vectors = self.language.lookup(words)
            np.divide(vectors, _lengths(vectors), out=rows[:, :-1])
            rows[:, -1] = vectors.any(axis=1)
            return rows

        sums = np.zeros((weighed.counts.shape[0], self.language.dim + 1), np.float32)
        add_rows(sums, (weighed.counts * weighed.weights).tocsr(), weighed.words, with_one)
        return sums[:, :-1], sums[:, -1:]

    def _surplus(self, weighed: Weighed) -> np.ndarray:
        """Count each text's letters in plausible words, less the number that it needs."""
        letters, plausible = np.array([*map(len, weighed.words)]), weighed.known.copy()
        doubtful = np.flatnonzero(weighed.counts @ (letters * (plausible - _READABLE)) <= 0)
        columns = np.unique(weighed.counts[doubtful].indices)
        if words := [weighed.words[at] for at in columns.tolist()]:
            plausible[columns] |= self._letters.plausible(words) | [*map(str.isdigit, words)]
        return weighed.counts @ (letters * (plausible - _READABLE))


def _lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + np.float32(1e-20)
