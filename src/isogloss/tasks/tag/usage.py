"""What plain text shows of a word: its capitals, and which frequent words stand next to it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from isogloss.core.numerics import rows_in, unit, whitening
from isogloss.tasks.tag.words import Words
from isogloss.text.corpus import by_frequency

USAGE_DIM = 32
MOSTLY_CAPITAL = 4  # The first of the habits with capitals on half of the tokens.
_NEIGHBOURS = 300  # The commonest words. All others count as one.
_MOST_WORDS = 60_000
_CAPITAL_SHARES = 1e-9, 0.13, 0.5, 0.86, 1.0


@dataclass(frozen=True, eq=False)
class Usage:
    """``habits`` (a band for the share of capitals) and ``vectors`` end with a row for no word."""

    words: list[str]
    habits: np.ndarray
    vectors: np.ndarray

    @classmethod
    def of(cls, words: Words) -> "Usage":
        forms, inner = words.forms, ~words.text.opening
        counts = np.bincount(forms.tokens, minlength=len(forms.words))
        order = by_frequency(forms.words, counts)
        kept = order[counts[order] > 1][:_MOST_WORDS]
        seen, capitals = (
            np.bincount(forms.tokens, marked, len(counts))[kept]
            for marked in (inner, inner & words.capital[words.text.tokens])
        )
        habits = (1 + np.digitize(capitals / np.maximum(seen, 1), _CAPITAL_SHARES)) * (seen > 1)

        rank_of = np.full(len(counts), _NEIGHBOURS)
        rank_of[order[:_NEIGHBOURS]] = range(len(order[:_NEIGHBOURS]))
        ranks = rank_of[forms.tokens]
        ones, shape = np.ones(len(ranks), np.float32), (len(counts), _NEIGHBOURS + 2)
        sides = [forms.shifted(ranks, offset, _NEIGHBOURS + 1) for offset in (-1, 1)]
        company = hstack([csr_array((ones, (forms.tokens, side)), shape) for side in sides])
        vectors = _reduced(company.tocsr()[kept], counts[kept])
        return cls(
            [forms.words[at] for at in kept.tolist()],
            np.append(habits, 0).astype(np.uint8),
            np.pad(vectors, ((0, 1), (0, 0))).astype(np.float16),
        )

    def rows(self, spellings: list[str]) -> np.ndarray:
        return rows_in(self._index, spellings)

    @cached_property
    def _index(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}


def _reduced(company: csr_array, counts: np.ndarray) -> np.ndarray:
    """Principal components of the roots of the shares. The first is only frequency."""
    roots = company.sqrt()
    roots = diags_array((2.0 * counts) ** -0.5) @ roots @ diags_array((roots.sum(0) + 1) ** -0.25)
    moments = (roots.T @ diags_array(np.minimum(counts, 50.0)) @ roots).toarray()
    vectors = unit(roots @ whitening(moments, 0.25, 1e-4, 1 + USAGE_DIM)[:, 1:])
    return vectors * np.sqrt(counts / (counts + 2))[:, None]
