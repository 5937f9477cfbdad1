"""One language of a space: its words, their vectors, and its way to vectors for other words."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from isogloss.core.limits import MAX_WORD_BYTES
from isogloss.space.subwords import SubwordTable
from isogloss.space.transform import Chain, apply_chain, unit
from isogloss.text.bags import add_rows, as_texts, bags
from isogloss.text.spelling import Spelling
from isogloss.text.tokenizer import Tokenizer, refuse_long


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

    def spell(self, entry: str) -> str:
        """Return the spelling under which a query or a dictionary entry is looked up."""
        if entry in self.index:
            return entry
        word = self.tokenizer.word(entry)
        rule = self.tokenizer.spelling
        if rule and (word in self.index or word in self._apart or not self.tokenizer.keep_case):
            return word
        # Imported vectors keep their case, and many were trained on lower-cased text.
        for spelling in (word, word.replace(" ", "_"), word.lower()):
            if spelling in self.index:
                return spelling
        if rule is None:
            return word
        key = rule.loose_key(word.replace(" ", "_"))
        found = [each for each in (key, self._by_key.get(key, key)) if each in self.index]
        return min(found, key=self.index.__getitem__, default=word)

    def spell_query(self, query: str) -> str:
        """As `spell`, for what a user asks about: a word past the limit is refused."""
        if query not in self.index:
            refuse_long(query)
        return self.spell(query)

    @cached_property
    def _apart(self) -> frozenset[str]:
        return frozenset(self.tokenizer.spelling.apart if self.tokenizer.spelling else ())

    @cached_property
    def _by_key(self) -> dict[str, str]:
        """The commonest word for each key, leaving out the many words that are their own."""
        fold, normalize = (
            (self.tokenizer.spelling or Spelling()).loose_key,
            self.tokenizer.normalize,
        )
        words = reversed(self.words)
        return {key: word for word in words if (key := fold(normalize(word))) != word}

    def lookup(self, words: Sequence[str]) -> np.ndarray:
        """Return a vector for each spelling. A word that can get none has a zero row."""
        rows = np.array([self.index.get(word, -1) for word in words], np.int64)
        vectors = np.zeros((len(words), self.dim), np.float32)
        vectors[rows >= 0] = self.vectors[rows[rows >= 0]]
        fits = np.fromiter(map(len, words), np.int64, len(words)) <= MAX_WORD_BYTES
        unseen = np.flatnonzero((rows < 0) & fits)
        if len(unseen):
            for table in self.subwords:
                vectors[unseen] += table.vectors([words[at] for at in unseen.tolist()])
        return vectors

    def embed(self, texts: Iterable[str], weights: np.ndarray | None = None) -> np.ndarray:
        """Return, for each text, the mean of the unit vectors of the words that have one.

        ``weights`` has one for each word of the vocabulary. Other words weigh 1.
        """

        def weighted(tokens: list[str]) -> np.ndarray:
            """Each word's vector and then 1, times its share."""
            spellings = [self.spell(token) for token in tokens]
            vectors = unit(self.lookup(spellings))
            shares = np.array(vectors.any(axis=1), np.float32)
            if weights is not None:
                shares *= [weights[self.index[s]] if s in self.index else 1.0 for s in spellings]
            return np.column_stack([vectors * shares[:, None], shares])

        texts = as_texts(texts)
        sums = np.zeros((len(texts), self.dim + 1), np.float32)
        for bag in bags(texts, self.tokenizer):
            add_rows(sums[bag.rows], bag.counts, bag.words, weighted)
        return sums[:, :-1] / np.where(sums[:, -1:] > 0, sums[:, -1:], 1)

    def transformed(self, chain: Chain) -> "Language":
        """Return this language moved by ``chain``. Its unseen words move with it."""
        return replace(
            self,
            vectors=apply_chain(chain, self.vectors),
            subwords=tuple(replace(table, chain=table.chain + chain) for table in self.subwords),
            chain=self.chain + chain,
        )
