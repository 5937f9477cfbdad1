"""One language of a space: its words, their vectors, and its way to vectors for other words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.limits import MAX_WORD_BYTES
from isogloss.core.numerics import lengths, rows_in, unit
from isogloss.space.subwords import SubwordTable
from isogloss.space.transform import Chain, apply_chain
from isogloss.text.bags import add_rows, as_texts, bags
from isogloss.text.capitals import has_capital
from isogloss.text.letters import Letters
from isogloss.text.tokenizer import Tokenizer, refuse_long

HALF_WEIGHT = 2e-3  # The share of a corpus at which a word counts half.
HALF_WEIGHT_IN_PHRASE = 1e-3


@dataclass(frozen=True, eq=False, repr=False)
class Language:
    """Distinct ``words``, most frequent first, and one float32 row of ``vectors`` for each.

    ``counts`` are corpus frequencies, where known. ``chain`` is the map that alignment applied
    to the original vectors, kept so that more vectors can follow them.
    """

    words: list[str]
    vectors: np.ndarray
    tokenizer: Tokenizer = field(default_factory=Tokenizer)
    counts: np.ndarray | None = None
    subwords: tuple[SubwordTable, ...] = ()
    chain: Chain = ()

    def __repr__(self) -> str:
        return f"Language({len(self.words)} words, {self.dim} dimensions)"

    @property
    def dim(self) -> int:
        return self.vectors.shape[1]

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def unit_vectors(self) -> np.ndarray:
        return unit(self.vectors)

    @cached_property
    def letters(self) -> Letters:
        return Letters(self.words)

    def spell(self, entry: str) -> str:
        """Return the spelling under which a query or a dictionary entry is looked up."""
        if entry in self.index:
            return entry
        word = self.tokenizer.word(entry)
        if word in self.index or word in self._apart or not self.tokenizer.keep_case:
            return word
        # Imported vectors keep their case, and many were trained on lower-cased text.
        for spelling in (word, word.replace(" ", "_"), word.lower()):
            if spelling in self.index:
                return spelling
        key = self.tokenizer.spelling.loose_key(word.replace(" ", "_"))
        found = [each for each in (key, self._by_key.get(key, key)) if each in self.index]
        return min(found, key=self.index.__getitem__, default=word)

    def spell_query(self, query: str) -> str:
        """As `spell`, for what a user asks about: a word past the limit is refused."""
        if query not in self.index:
            refuse_long(query)
        return self.spell(query)

    @cached_property
    def _apart(self) -> frozenset[str]:
        return frozenset(self.tokenizer.spelling.apart)

    @cached_property
    def _by_key(self) -> dict[str, str]:
        """The commonest word for each key, leaving out the many words that are their own."""
        fold, normalize = self.tokenizer.spelling.loose_key, self.tokenizer.normalize
        words = reversed(self.words)
        return {key: word for word in words if (key := fold(normalize(word))) != word}

    def is_name(self, word: str) -> bool:
        """Whether the text is known to give the word a capital, wherever it stands."""
        return self._has_capital.get(word.lower(), False)

    def is_common(self, word: str) -> bool:
        """Whether the text is known to give the word no capital."""
        return not self._has_capital.get(word.lower(), True)

    @cached_property
    def _has_capital(self) -> dict[str, bool]:
        return {form.lower(): has_capital(form) for form in self.tokenizer.spelling.cased}

    def rows(self, words: Sequence[str]) -> np.ndarray:
        """Return each spelling's row in the vocabulary, or -1."""
        return rows_in(self.index, words)

    def lookup(self, words: Sequence[str]) -> np.ndarray:
        """Return a vector for each spelling. A word that can get none has a zero row."""
        rows = self.rows(words)
        vectors = np.zeros((len(words), self.dim), np.float32)
        vectors[rows >= 0] = self.vectors[rows[rows >= 0]]
        fits = np.fromiter(map(len, words), np.int64, len(words)) <= MAX_WORD_BYTES
        unseen = np.flatnonzero((rows < 0) & fits)
        if len(unseen):
            for table in self.subwords:
                vectors[unseen] += table.vectors([words[at] for at in unseen.tolist()])
        return vectors

    @cached_property
    def shares(self) -> np.ndarray:
        """Each word's share of the corpus, and last that of an unseen word."""
        counts = self.counts
        if counts is None or not counts.any():  # Imported vectors have only an order: Zipf's law.
            counts = 1 / np.arange(1, len(self.words) + 1)
        return np.append(counts / counts.sum(), 0).astype(np.float32)

    def weights(self, rows: np.ndarray, half_weight: float = HALF_WEIGHT) -> np.ndarray:
        """Smooth inverse frequency (Arora et al. 2017). An infinite ``half_weight`` gives ones.

        Function words fill half a text and have no true translations, so in a plain mean they
        shift all of a language's texts, by more than topics differ.
        """
        return 1 / (1 + self.shares[rows] / np.float32(half_weight))

    def sums(self, words: list[str], weights: csr_array) -> np.ndarray:
        """For each row of ``weights``, sum the words' unit vectors, and in a last column theirs."""

        def with_one(some: list[str]) -> np.ndarray:
            vectors, rows = self.lookup(some), np.empty((len(some), self.dim + 1), np.float32)
            sizes = lengths(vectors)[:, None]
            np.divide(vectors, np.where(sizes > 0, sizes, 1), out=rows[:, :-1])  # With no copy.
            rows[:, -1] = vectors.any(axis=1)
            return rows

        sums = np.zeros((weights.shape[0], self.dim + 1), np.float32)
        add_rows(sums, weights, words, with_one)
        return sums

    def embed(self, texts: Iterable[str], half_weight: float = np.inf) -> np.ndarray:
        """Return, for each text, the weighted mean of the unit vectors of its words."""
        texts = as_texts(texts)
        sums = np.zeros((len(texts), self.dim + 1), np.float32)
        for bag in bags(texts, self.tokenizer):
            words = list(map(self.spell, bag.words))
            weights = self.weights(self.rows(words), half_weight)
            sums[bag.rows] += self.sums(words, (bag.counts * weights).tocsr())
        return sums[:, :-1] / np.where(sums[:, -1:] > 0, sums[:, -1:], 1)

    def phrase_vectors(self, entries: Sequence[str]) -> np.ndarray:
        """Return a unit vector for each spelling. In a phrase, the commonest words count least."""
        phrases = {at: e for at, e in enumerate(entries) if " " in e and e not in self.index}
        vectors = self.lookup(["" if at in phrases else each for at, each in enumerate(entries)])
        vectors[list(phrases)] = self.embed(phrases.values(), HALF_WEIGHT_IN_PHRASE)
        return unit(vectors)

    def transformed(self, chain: Chain) -> "Language":
        """Return this language moved by ``chain``. Its unseen words move with it."""
        return replace(
            self,
            vectors=apply_chain(chain, self.vectors),
            subwords=tuple(replace(table, chain=table.chain + chain) for table in self.subwords),
            chain=self.chain + chain,
        )
