"""Tables of n-gram rows, which give a vector to a word that the vocabulary lacks."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.numerics import blocks, quantised
from isogloss.space.transform import Chain, Step, apply_chain
from isogloss.text.ngrams import FNV64, ngram_hashes

_WORDS_PER_BLOCK = 20_000
_FEW_WORDS = 64  # Up to here a plain loop is the quickest.


@dataclass(frozen=True)
class SubwordTable:
    """A word's share is ``weight`` times ``chain`` applied to the mean of its n-gram rows.

    The n-gram whose hash is ``keys[i]`` (sorted) has row ``key_rows[i]``, and others have none.
    Without keys, as in fastText, an n-gram's row is its hash modulo the number of rows.
    With "root" ``pooling``, the rows' sum is divided by the root of the number of the word's
    n-grams, known or not, plus one. A table ``from_updates`` has all that `update` has taught.
    """

    rows: np.ndarray
    min_n: int
    max_n: int
    scheme: str = FNV64
    keys: np.ndarray | None = None
    key_rows: np.ndarray | None = None
    chain: Chain = ()
    weight: float = 1.0
    pooling: Literal["mean", "root"] = "mean"
    from_updates: bool = False

    def vectors(self, words: Sequence[str]) -> np.ndarray:
        """Return each word's share. It is zero where none of the word's n-grams is known."""
        parts = blocks(max(len(words), 1), _WORDS_PER_BLOCK)
        found = [self._block(words[part]) for part in parts]
        return np.concatenate(found) if len(found) > 1 else found[0]

    def packed(self, bits: int) -> "SubwordTable":
        """The units are the columns', so that rows can be summed as they are stored."""
        if bits >= 8 * self.rows.itemsize:
            return self
        rows, units = quantised(self.rows, bits, axis=0)
        return replace(self, rows=rows, chain=(Step("multiply", np.diag(units)), *self.chain))

    def _block(self, words: Sequence[str]) -> np.ndarray:
        all_owners, hashes = ngram_hashes(words, self.min_n, self.max_n, self.scheme)
        owners, rows = self._find_rows(all_owners, hashes)
        known = np.bincount(owners, minlength=len(words))
        divisors = np.maximum(known, 1)
        if self.pooling == "root":
            divisors = np.sqrt(np.bincount(all_owners, minlength=len(words)) + 1)
        pooled = self._sum_rows(owners, rows, len(words)) / divisors.astype(np.float32)[:, None]
        return apply_chain(self.chain, pooled) * (np.float32(self.weight) * (known[:, None] > 0))

    def _find_rows(self, owners: np.ndarray, hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if self.keys is None or self.key_rows is None:
            return owners, (hashes % np.uint64(len(self.rows))).astype(np.int64)
        order = np.argsort(hashes)  # In order, the search stays in the cache.
        owners, hashes = owners[order], hashes[order]
        places = np.searchsorted(self.keys, hashes)
        known = places < len(self.keys)
        known[known] = self.keys[places[known]] == hashes[known]
        return owners[known], self.key_rows[places[known]]

    def _sum_rows(self, owners: np.ndarray, rows: np.ndarray, word_count: int) -> np.ndarray:
        sums = np.zeros((word_count, self.rows.shape[1]), np.float32)
        if word_count <= _FEW_WORDS:
            for word in range(word_count):
                sums[word] = self.rows[rows[owners == word]].sum(axis=0, dtype=np.float32)
            return sums
        # Sums of whole numbers are exact either way, and Numba is too slow to load for them alone.
        if self.rows.dtype.kind == "i" and self.rows.flags.c_contiguous and "numba" in sys.modules:
            from isogloss.space.subword_kernels import add_rows

            order = np.argsort(owners.astype(np.int16), kind="stable")
            table = self.rows.view()
            table.flags.writeable = False  # As a mapped table is, so that one kernel serves both.
            add_rows(table, rows[order].astype(np.int64), owners[order], sums)
            return sums
        is_used = np.bincount(rows, minlength=1) > 0
        used, columns = np.flatnonzero(is_used), np.cumsum(is_used)[rows] - 1
        uses = csr_array(
            (np.ones(len(rows), np.float32), (owners, columns)), shape=(word_count, len(used))
        )
        return uses @ self.rows[used].astype(np.float32, copy=False)
