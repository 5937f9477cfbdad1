"""The words over which evidence is pooled. A capital makes another: Bill is not bill."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.tasks.tag.usage import MOSTLY_CAPITAL, USAGE_DIM, Usage
from isogloss.tasks.tag.words import Words, shape

LOWER, CAPITAL, CASELESS = range(3)


class Lexemes(NamedTuple):
    """``tokens`` has each token's lexeme. The other arrays have a row for each lexeme."""

    tokens: np.ndarray
    counts: np.ndarray
    cases: np.ndarray
    spellings: np.ndarray
    meanings: np.ndarray
    usage: np.ndarray

    @classmethod
    def of(cls, words: Words, usage: Usage, vectors: np.ndarray) -> "Lexemes":
        """A capital that opens a sentence counts if the word mostly has one elsewhere."""
        text = words.text
        habitual = (usage.habits[usage.rows(words.spellings)] >= MOSTLY_CAPITAL)[text.tokens]
        capital = words.capital[text.tokens] & (~text.opening | habitual)
        _, first, tokens, counts = np.unique(2 * words.forms.tokens + capital, True, True, True)
        rows = text.tokens[first]
        caseless = [shape(words.cores[row]).startswith("o") for row in rows.tolist()]
        cases = np.where(caseless, CASELESS, capital[first])
        spellings = np.array(words.spellings, object)[rows]
        return cls(tokens, counts, cases, spellings, *np.hsplit(vectors[rows], [-USAGE_DIM]))

    def sums(self, values: np.ndarray) -> np.ndarray:
        return sums(self.tokens, values)

    def means(self, values: np.ndarray) -> np.ndarray:
        return means(self.tokens, values)


def sums(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    return csr_array((np.ones(len(keys), np.float32), (keys, np.arange(len(keys))))) @ values


def means(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    return sums(keys, values) / np.maximum(np.bincount(keys), 1).astype(np.float32)[:, None]


def totals(values: np.ndarray) -> np.ndarray:
    return values.sum(axis=1, keepdims=True)


def shares(values: np.ndarray) -> np.ndarray:
    return (values / np.maximum(totals(values), 1e-30)).astype(np.float32)
