"""What kind of word a dictionary gives: its citation forms, and the meanings that it covers."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.numerics import blocks
from isogloss.space.language import Language
from isogloss.words.evidence import Evidence

_EDGE = 4  # So many letters at each end of a word may mark its form.
_MOST_WORDS, _MOST_PAIRS = 15_000, 10_000
_WORDS_PER_BLOCK = 2000
_PRIOR_ENTRIES, _RIDGE = 3.0, 5.0


class _Edges:
    """Numbers the first and last letters of some words. Any other edge has the number 0."""

    def __init__(self, words: Sequence[str]) -> None:
        self._numbers: list[dict[str, int]] = []
        self.count = 1
        for edges in self._cut(words):
            self._numbers.append({e: at for at, e in enumerate(dict.fromkeys(edges), self.count)})
            self.count += len(self._numbers[-1])

    def of(self, words: Sequence[str]) -> np.ndarray:
        """The axes are the words, their two ends, and the number of letters."""
        both = zip(self._numbers, self._cut(words), strict=True)
        found = [[numbers.get(edge, 0) for edge in edges] for numbers, edges in both]
        return np.array(found, np.int64).T.reshape(-1, 2, _EDGE)

    @staticmethod
    def _cut(words: Sequence[str]) -> list[list[str]]:
        sizes = range(1, _EDGE + 1)
        starts = [[word[:size] for word in words] for size in sizes]
        return starts + [[word[-size:] for word in words] for size in sizes]


class Habits:
    """A word is compared with others as frequent, and its own entries never vouch for it.

    ``meanings`` have a row for each word of the target: its usage, and then any block of its
    vector, which is about half as long.
    """

    def __init__(self, evidence: Evidence, target: Language, meanings: list[np.ndarray]) -> None:
        self._words, self._meanings = target.words, meanings
        counts, entries = np.asarray(target.counts), evidence.entries.tocoo()
        listed = np.bincount(entries.col, minlength=len(counts)) > 0
        bands = np.log2(counts + 1).astype(int)
        self._rates = ((np.bincount(bands, listed) + 0.1) / (np.bincount(bands) + 1))[bands]
        # A word that the text lacks is in the vocabulary only because it is listed.
        size = min(int(np.count_nonzero(counts)), _MOST_WORDS)
        teaches = np.arange(len(counts)) < size
        self._listed, self._expected = listed * teaches, self._rates * teaches

        step = 1 + entries.nnz // _MOST_PAIRS
        sources = [evidence.words[row] for row in entries.row[::step].tolist()]
        targets = [target.words[row] for row in entries.col[::step].tolist()]
        self._edges = _Edges(sources), _Edges([*target.words[:size], *targets])
        self._count_edges(self._edges[1].of(target.words[:size]))
        self._count_pairs(self._edges[0].of(sources), self._edges[1].of(targets))
        self._fit_meanings(size)

    def describe(self, words: list[str], found: np.ndarray) -> dict[str, np.ndarray]:
        rows, places = np.unique(found.ravel(), return_inverse=True)
        places, edges = (
            places.reshape(found.shape),
            self._edges[1].of([self._words[r] for r in rows]),
        )
        forms = self._by_edges(rows, edges)[places]
        agreement = self._agreement(self._edges[0].of(words), edges[places])
        return {
            "listing rate": np.log(self._rates[found]),
            "listed start": forms[..., 0],
            "listed end": forms[..., 1],
            "listed meaning": self._by_meaning(rows)[places],
            "agreement": agreement.mean(axis=(2, 3)),
            "starts agree": agreement[..., 0, 0],
            "start and end agree": agreement[..., 0, 1],
            "end and start agree": agreement[..., 1, 0],
            "ends agree": agreement[..., 1, 1],
        }

    def _count_edges(self, edges: np.ndarray) -> None:
        self._edge_entries, self._edge_expected = (
            np.bincount(edges.ravel(), each[: len(edges)].repeat(2 * _EDGE), self._edges[1].count)
            for each in (self._listed, self._expected)
        )

    def _by_edges(self, rows: np.ndarray, edges: np.ndarray) -> np.ndarray:
        """How much oftener words that start or end so are listed. Short edges back up long ones."""
        entries = self._edge_entries[edges] - self._listed[rows, None, None]
        expected = self._edge_expected[edges] - self._expected[rows, None, None]
        ratios = np.ones(edges.shape[:2])
        for size in range(_EDGE):
            ratios = entries[..., size] + _PRIOR_ENTRIES * ratios
            ratios /= expected[..., size] + _PRIOR_ENTRIES
        return np.log(ratios + 0.02)

    def _count_pairs(self, sources: np.ndarray, targets: np.ndarray) -> None:
        shape = self._edges[0].count, self._edges[1].count
        left, right = np.broadcast_arrays(sources[..., None, None], targets[:, None, None])
        ones = np.ones(left.size, np.float32)
        self._pairs = csr_array((ones, (left.ravel(), right.ravel())), shape)
        self._source_uses = np.bincount(sources.ravel(), minlength=shape[0])
        self._target_shares = np.bincount(targets.ravel(), minlength=shape[1]) / (len(targets) + 1)

    def _agreement(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """How much oftener than by chance the entries pair such edges, as a plural with -s."""
        left, right = np.broadcast_arrays(
            sources[:, None, :, :, None, None], targets[:, :, None, None]
        )
        counts = self._pairs[left.ravel(), right.ravel()].reshape(left.shape)
        by_chance = self._source_uses[left] * self._target_shares[right]
        return np.log((counts + 1) / (by_chance + 1)).mean(axis=(3, 5))

    def _vectors(self, rows: np.ndarray) -> np.ndarray:
        usage, *others = (each[rows] for each in self._meanings)
        tables = [usage, *(2 * each for each in others), np.ones((len(rows), 1))]
        return np.hstack(tables, dtype=np.float32)

    def _fit_meanings(self, size: int) -> None:
        """A ridge regression of how much oftener than expected a word is listed, on its vector."""
        width = self._vectors(np.arange(0)).shape[1]
        moments, surplus = _RIDGE * np.eye(width), np.zeros(width)
        for rows in (np.arange(size)[block] for block in blocks(size, _WORDS_PER_BLOCK)):
            vectors, expected = self._vectors(rows), self._expected[rows].astype(np.float32)
            weighted = vectors * np.sqrt(expected[:, None])
            moments += weighted.T @ weighted
            surplus += (self._listed[rows] - expected) @ vectors
        self._inverse = np.linalg.inv(moments).astype(np.float32)
        self._weights = np.linalg.solve(moments, surplus).astype(np.float32)

    def _by_meaning(self, rows: np.ndarray) -> np.ndarray:
        vectors, expected = self._vectors(rows), self._expected[rows]
        reach = np.sum(vectors @ self._inverse * vectors, axis=1)
        own = reach * (self._listed[rows] - expected)
        return (vectors @ self._weights - own) / (1 - reach * expected)
