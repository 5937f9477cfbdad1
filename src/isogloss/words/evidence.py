"""What a dictionary and parallel text say about translating one language into another."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array, csr_array

from isogloss.space.language import Language
from isogloss.text.lexicon import Lexicon

_MOST_RELATIVES = 24
_SURE_SHARE = 0.2


@dataclass(frozen=True)
class LinkCounts:
    """``counts`` has the expected links of each of ``words`` with each of ``partners``."""

    words: list[str]
    partners: list[str]
    counts: csr_array
    tokens: np.ndarray  # Of each word in the parallel text.
    partner_tokens: np.ndarray

    @classmethod
    def none(cls) -> "LinkCounts":
        return cls([], [], csr_array((0, 0), dtype=np.float32), np.zeros(0), np.zeros(0))

    def reversed(self) -> "LinkCounts":
        counts = csr_array(self.counts.T)
        return LinkCounts(self.partners, self.words, counts, self.partner_tokens, self.tokens)

    def strengths(self) -> csr_array:
        """A word's share of links with each partner, less for a partner that goes with anything."""
        pairs = self.counts.tocoo()
        shares = pairs.data / (self.tokens[pairs.row] + 0.5)
        shares *= (pairs.data / (self.partner_tokens[pairs.col] + 0.5)) ** 0.25
        return csr_array((shares.astype(np.float32), (pairs.row, pairs.col)), pairs.shape)


@dataclass(frozen=True)
class Evidence:
    """Tables over the source ``words`` that are linked or listed, and the target's vocabulary.

    The last of ``words`` is "", which stands for any other word. A target's relatives are the
    source words that it translates: with a strength of 1 in the dictionary, or less by links.
    """

    words: list[str]
    tokens: np.ndarray
    link_starts: np.ndarray
    link_targets: np.ndarray
    link_counts: np.ndarray
    target_tokens: np.ndarray
    relative_starts: np.ndarray
    relatives: np.ndarray
    relative_strengths: np.ndarray

    @classmethod
    def gather(cls, lexicon: Lexicon, links: LinkCounts, target: Language) -> "Evidence":
        words = [*dict.fromkeys([*links.words, *lexicon.sources]), ""]
        shape, index = (len(words), len(target.words)), {w: at for at, w in enumerate(words)}
        columns = target.rows(links.partners)
        pairs, tokens = links.counts.tocoo(), np.zeros(shape[0], np.float32)
        kept = columns[pairs.col] >= 0
        counts = csr_array((pairs.data[kept], (pairs.row[kept], columns[pairs.col[kept]])), shape)
        tokens[: len(links.words)] = links.tokens
        target_tokens = np.zeros(shape[1], np.float32)
        target_tokens[columns[columns >= 0]] = links.partner_tokens[columns >= 0]

        shares = csr_array(counts.multiply(1 / (tokens[:, None] + 0.5)))
        listed = lexicon.rows(index, target.index).T
        entries = csr_array((np.ones(listed.shape[1], np.float32), listed), shape)
        relatives = _strongest((shares * (shares > _SURE_SHARE)).minimum(0.99).maximum(entries))
        linked = counts.indptr, counts.indices, counts.data
        return cls(words, tokens, *linked, target_tokens, *relatives)

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def links(self) -> csr_array:
        arrays = self.link_counts, self.link_targets, self.link_starts
        return csr_array(arrays, (len(self.words), len(self.target_tokens)))

    @cached_property
    def entries(self) -> csr_array:
        """The relatives that are in the dictionary, in a table like that of the links."""
        arrays = self.relative_strengths == 1, self.relatives, self.relative_starts
        shape = len(self.words), len(self.target_tokens)
        entries = csc_array(arrays, shape, dtype=np.float32).tocsr()
        entries.eliminate_zeros()
        return entries

    def link_counts_to(self, target: Language) -> LinkCounts:
        return LinkCounts(
            self.words[:-1], target.words, self.links[:-1], self.tokens[:-1], self.target_tokens
        )


def _strongest(strengths: csr_array) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the starts, rows and values of each column's highest entries."""
    pairs = strengths.tocoo()
    order = np.lexsort((-pairs.data, pairs.col))
    columns = pairs.col[order]
    order = order[np.arange(len(order)) - np.searchsorted(columns, columns) < _MOST_RELATIVES]
    starts = np.searchsorted(pairs.col[order], np.arange(pairs.shape[1] + 1))
    return starts, pairs.row[order], pairs.data[order].astype(np.float32)
