"""A word's vector: a weighted sum of its own parts, and of parts from known translations."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.numerics import blocks, rows_in, unit
from isogloss.core.threads import in_parallel
from isogloss.space.language import Language
from isogloss.space.subwords import SubwordTable
from isogloss.space.transform import Step
from isogloss.text.lexicon import Lexicon
from isogloss.text.ngrams import SOUND
from isogloss.training.ridge import fit_subwords
from isogloss.words.blocks import Widths

# The weight of each part in each block of `Widths`.
WEIGHTS = {
    "own": (0.6, 0.3, 0.6, 0.2, 0.45),
    "own, unseen": (0.15, 0.15, 0, 0, 0),
    "n-grams": (0.6, 0.6, 0.6, 0.3),
    "entries": (0.3, 0.2, 0.3, 0.15),
    "neighbours": (0.35, 0.3, 0.35, 0.15),
}

_SPELLING_ROWS = 1 << 15
_RIDGE, _SWEEPS = 2.0, 4
_LEAST_SURE = 0.08
WORDS_PER_BLOCK = 1200  # Their vectors stay in the processor's cache.
_VectorsOf = Callable[[list[str]], np.ndarray]


def scales(part: str, widths: Widths) -> np.ndarray:
    return np.repeat(np.array(WEIGHTS[part], np.float32), widths[: len(WEIGHTS[part])])


def spelling_table(width: int, seed: int) -> SubwordTable:
    """Return random codes for n-grams. Words of any language that sound alike lie near."""
    signs = np.random.default_rng(seed).integers(0, 2, (_SPELLING_ROWS, width), np.int8) * 2 - 1
    return SubwordTable(signs, 2, 4, SOUND, chain=(Step("unit"),))


def endings(words: Sequence[str], width: int) -> np.ndarray:
    """Mark each word's ending: one of those that most often make a word of another, or none."""
    known = set(words)

    def ending(word: str) -> str:
        cuts = (cut for cut in (1, 2, 3) if len(word) - cut > 2 and word[:-cut] in known)
        return word[-cut:] if (cut := next(cuts, 0)) else ""

    own = list(map(ending, words))
    commonest = Counter(filter(None, own)).most_common(width - 1)
    rows = {end: row for row, (end, _) in enumerate(commonest, 1)}
    # An ending also counts where its base is spelled otherwise, but one letter proves nothing.
    ends = zip(words, own, strict=True)
    found = [rows.get(word[-3:]) or rows.get(word[-2:]) or rows.get(end, 0) for word, end in ends]
    marks = np.eye(width + 1, width, dtype=np.float32)[found]
    return unit(marks - marks.mean(axis=0))


@dataclass(frozen=True)
class Own:
    """What a language has by itself, in the shared axes. ``hub_only`` has the hub's two blocks."""

    meaning: Language
    spelling: Language
    hub_only: Language | None
    widths: Widths

    def of(self, entries: Sequence[str]) -> np.ndarray:
        """Return the blocks that translations can take over."""
        vectors = np.zeros((len(entries), self.widths.translated), np.float32)
        split = self.widths.meaning + self.widths.spelling
        vectors[:, : self.widths.meaning] = self.meaning.phrase_vectors(entries)
        vectors[:, self.widths.meaning : split] = self.spelling.lookup(entries)
        if self.hub_only and self.hub_only.dim:
            filled = 1 + bool(self.widths.pretrained)
            vectors[:, split:] = self.hub_only.phrase_vectors(entries) * filled**0.5
        return vectors


@dataclass(frozen=True)
class Translated:
    """Words with the mean of their translations' vectors, and how sure those translations are."""

    words: list[str]
    vectors: np.ndarray
    sure: np.ndarray

    @classmethod
    def of(
        cls,
        taught: Iterable[tuple[Lexicon, _VectorsOf, Language]],
        width: int,
    ) -> "Translated":
        """Each lexicon comes with the vectors and the counts of its target language."""
        taught = [each for each in taught if each[0]]
        index = _numbered([word for lexicon, _, _ in taught for word in lexicon.sources])
        sure, terms = np.zeros(len(index), np.float32), []
        for lexicon, vectors_of, target in taught:
            translations = _numbered(lexicon.targets)
            words, columns = lexicon.rows(index, translations).T
            weights = np.array(lexicon.weights, np.float32)
            np.maximum.at(sure, words, weights)
            # Of a word's entries, a frequent one is the likelier, and has the better vector.
            rows = target.rows(list(translations))
            counts = np.clip(np.asarray(target.counts)[rows] * (rows >= 0), 0.3, 3000)
            trust = (counts**0.25)[columns] * (weights == 1)
            weights[weights == 1] = (trust / np.bincount(words, trust)[words].clip(1e-9))[
                weights == 1
            ]
            pairs = csr_array((weights, (words, columns)), (len(index), len(translations)))
            spelled = list(translations)
            vectors = np.empty((len(spelled), width), np.float16)
            in_parallel(
                partial(_fill, vectors, vectors_of, spelled), blocks(len(spelled), WORDS_PER_BLOCK)
            )
            terms.append((pairs, vectors))
        kept, spellings = np.flatnonzero(sure >= _LEAST_SURE), list(index)
        means = np.empty((len(kept), width), np.float16)

        def add_up(block: slice) -> None:
            sums = sum(_product(pairs[kept[block]], vectors) for pairs, vectors in terms)
            means[block] = unit(np.asarray(sums)) * 3**0.5

        in_parallel(add_up, blocks(len(kept), WORDS_PER_BLOCK))
        return cls([spellings[at] for at in kept], means, sure[kept])

    @cached_property
    def index(self) -> dict[str, int]:
        return _numbered(self.words)

    def only(self, words: Container[str]) -> "Translated":
        rows = [row for row, word in enumerate(self.words) if word in words]
        return Translated([self.words[row] for row in rows], self.vectors[rows], self.sure[rows])

    def sureness(self, words: Sequence[str]) -> np.ndarray:
        return np.append(self.sure, np.float32(0))[rows_in(self.index, words)]

    def entries(self, words: Sequence[str]) -> np.ndarray:
        """Return the vectors of any words, shortened by their doubt. Most are zero."""
        rows = rows_in(self.index, words)
        vectors, found = np.zeros((len(words), self.vectors.shape[1]), np.float32), rows >= 0
        vectors[found] = self.vectors[rows[found]] * self.sure[rows[found], None]
        return vectors

    def ngram_table(self, widths: Widths) -> SubwordTable:
        return placed(self.fitted(), "n-grams", widths, slice(widths.translated))

    def fitted(self) -> SubwordTable:
        """Return n-gram rows that predict a word's vector."""
        # Each word of a phrase has its own beginning and end.
        spellings, ridges = [word.replace(" ", "><") for word in self.words], _RIDGE / self.sure
        return fit_subwords(spellings, self.vectors, min_n=2, max_n=6, ridge=ridges, sweeps=_SWEEPS)


def placed(table: SubwordTable, part: str, widths: Widths, columns: slice) -> SubwordTable:
    """Return a table whose vectors come out in some columns of the whole, at a part's weights."""
    weights = scales(part, widths)
    matrix = (np.eye(len(weights), sum(widths), dtype=np.float32) * weights[:, None])[columns]
    chain = table.chain
    if chain and chain[-1].kind == "multiply":
        chain, matrix = chain[:-1], chain[-1].operand @ matrix
    return replace(table, chain=(*chain, Step("multiply", matrix)))


def _fill(vectors: np.ndarray, vectors_of: _VectorsOf, words: list[str], block: slice) -> None:
    vectors[block] = vectors_of(words[block])


def _product(pairs: csr_array, vectors: np.ndarray) -> np.ndarray:
    used = np.unique(pairs.indices)
    return pairs[:, used] @ vectors[used].astype(np.float32)


def _numbered(words: list[str]) -> dict[str, int]:
    return {word: number for number, word in enumerate(dict.fromkeys(words))}
