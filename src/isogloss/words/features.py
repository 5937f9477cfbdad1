"""A word's likeliest translations, each described by all the evidence for it.

A network finds its inputs by name, so a new feature is one more entry here and harms no saved
space. What an existing name means must never change: give the new meaning a new name.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.errors import InputError
from isogloss.core.neighbours.search import top_k
from isogloss.core.numerics import rows_in, unit
from isogloss.space.language import Language
from isogloss.text.likeness import likeness, sounds
from isogloss.words.blocks import Widths
from isogloss.words.evidence import Evidence, LinkCounts
from isogloss.words.forms import base_rows

CANDIDATES = 48
_BY_VECTOR, _BY_LINKS, _BY_SPELLING, _BY_USAGE = 24, 10, 6, 6
_RELATED_FROM = 0.55  # The likeness of two spellings that may be forms of one word.
_VOWELS = re.compile("[aeiouh]")
_Features = dict[str, np.ndarray]


class Candidates(NamedTuple):
    """A row for each word, and a column for each candidate."""

    rows: np.ndarray  # In the target's vocabulary.
    features: _Features
    relatives: np.ndarray  # The likest other word that the candidate translates, in the evidence.

    def stacked(self, names: Sequence[str]) -> np.ndarray:
        """Return the features that a network was fitted to, in a new last axis."""
        if unknown := [name for name in names if name not in self.features]:
            raise InputError(f"the ranking reads {unknown[0]!r}, which needs a newer isogloss.")
        columns = [np.broadcast_to(self.features[name], self.rows.shape) for name in names]
        return np.stack(columns, axis=-1, dtype=np.float32, casting="unsafe")


@dataclass(frozen=True)
class Describer:
    """``usage`` has each language's vectors from its text alone, mapped into one space.

    ``crowding`` is how near each target word lies to source words in general.
    """

    source: Language
    target: Language
    usage: tuple[np.ndarray, np.ndarray]
    crowding: np.ndarray
    widths: Widths
    evidence: Evidence

    def candidates(self, words: list[str], count: int = CANDIDATES) -> Candidates:
        rows = self.source.rows(words)
        places = rows_in(self.evidence.index, words)
        vectors = unit(self.source.lookup(words))
        usage = (rows >= 0).astype(np.float32)[:, None] * self.usage[0][rows]
        links = self.evidence.links[places]
        tokens = self.evidence.tokens[places], self.evidence.target_tokens
        strengths = LinkCounts(words, self.target.words, links, *tokens).strengths()
        found = self._propose(vectors, usage, strengths, count)

        features = self._by_vectors(words, vectors, strengths, found)
        features["usage"] = np.einsum("wcd,wd->wc", self._usage_keys[found], usage)
        features |= self._by_links(links, tokens[0][:, None], found)
        features |= self._by_words(words, rows[:, None], found)
        related, relatives = self._by_relatives(words, places, found)
        features |= related
        leading = "vector", "usage", "alike", "link share", "log links"
        for name in (*leading, "n-grams meaning", "n-grams spelling", "n-grams pretrained"):
            features[f"{name} lag"] = features[name] - features[name].max(axis=1, keepdims=True)
        features |= self._by_forms(features, found)
        return Candidates(found, features, relatives)

    def _propose(
        self, vectors: np.ndarray, usage: np.ndarray, strengths: csr_array, count: int
    ) -> np.ndarray:
        penalties = self.crowding / 2 - 0.02 * np.minimum(self._log_counts[1], 7)
        nearest = top_k(vectors, self.target.vectors, count, penalties)[0]
        spellings = unit(vectors[:, self.widths.columns("spelling")])
        alike = top_k(spellings, self._spelling_keys, _BY_SPELLING, penalties / 3)[0]
        used_alike = top_k(usage, self._usage_keys, _BY_USAGE, penalties)[0]
        found = np.empty_like(nearest)
        for at, near in enumerate(nearest):
            span = slice(*strengths.indptr[at : at + 2])
            linked = strengths.indices[span][np.argsort(-strengths.data[span])[:_BY_LINKS]]
            lists = np.concatenate([near[:_BY_VECTOR], linked, alike[at], used_alike[at], near])
            found[at] = list(dict.fromkeys(lists.tolist()))[: len(near)]
        return found

    def _by_vectors(
        self, words: list[str], vectors: np.ndarray, strengths: csr_array, found: np.ndarray
    ) -> _Features:
        """Compare, block by block, the word's vector and two of its parts with each candidate."""
        tables = (table for table in self.source.subwords if table.pooling == "root")
        predicted = sum((table.vectors(words) for table in tables), np.zeros_like(vectors))
        views = np.stack([vectors, predicted, strengths @ self.target.vectors], axis=1)
        keys = self.target.vectors[found]
        features = {"vector": np.einsum("wcd,wd->wc", keys, vectors)}
        features["crowding"] = self.crowding[found]
        for block in Widths._fields:
            columns = self.widths.columns(block)
            cosines = unit(views[..., columns]) @ unit(keys[..., columns]).swapaxes(1, 2)
            features[block] = cosines[:, 0]
            if block != "context":
                features[f"n-grams {block}"], features[f"links {block}"] = (
                    cosines[:, 1],
                    cosines[:, 2],
                )
                lengths = np.linalg.norm(predicted[:, columns], axis=1, keepdims=True)
                features[f"n-grams {block} length"] = lengths
        return features

    def _by_links(self, links: csr_array, tokens: np.ndarray, found: np.ndarray) -> _Features:
        stems, target_tokens = self.evidence.stems, self.evidence.target_tokens[found]
        words, pairs = np.arange(len(found)).repeat(found.shape[1]), links.tocoo()
        by_stem = csr_array((pairs.data, (pairs.row, stems[pairs.col])), links.shape)
        counts = links[words, found.ravel()].reshape(found.shape)
        return {
            "links": np.log1p(counts),
            "log links": np.log(counts + 0.01),
            "link share": counts / (tokens + 0.5),
            "reverse link share": counts / (target_tokens + 0.5),
            "stem link share": by_stem[words, stems[found].ravel()].reshape(found.shape)
            / (tokens + 0.5),
            "parallel tokens": np.log1p(tokens),
            "target parallel tokens": np.log1p(target_tokens),
        }

    def _by_words(self, words: list[str], rows: np.ndarray, found: np.ndarray) -> _Features:
        used, right = np.unique(found.ravel(), return_inverse=True)
        others, left = [self.target.words[row] for row in used], np.indices(found.shape)[0].ravel()
        spoken = sounds(words), sounds(others)
        firsts, seconds = ([_VOWELS.sub("", word) for word in side] for side in spoken)
        right, counts = right.reshape(found.shape), self._log_counts[0][rows] * (rows >= 0)
        gap = counts - self._log_counts[1][found] - self._log_size_ratio
        return {
            "alike": likeness(*spoken, left, right.ravel()).reshape(found.shape),
            "consonants alike": likeness(firsts, seconds, left, right.ravel()).reshape(found.shape),
            "same": np.array(words, object)[:, None] == np.array(others, object)[right],
            "letters": np.log1p([[len(word)] for word in spoken[0]]),
            "target letters": np.log1p([len(word) for word in spoken[1]])[right],
            "phrase": np.array([" " in word for word in others])[right],
            "unseen": rows < 0,
            "count": counts,
            "target count": self._log_counts[1][found],
            "target rank": np.log(found + 10),
            "count gap": np.minimum(abs(gap), 8),
            "share of stem": self._share_of_stem[found],
        }

    def _by_relatives(
        self, words: list[str], places: np.ndarray, found: np.ndarray
    ) -> tuple[_Features, np.ndarray]:
        """Compare the word with the other words that each candidate is known to translate."""
        evidence, starts = self.evidence, self.evidence.relative_starts[found.ravel()]
        sizes = evidence.relative_starts[found.ravel() + 1] - starts
        cells = np.arange(found.size).repeat(sizes)
        entries = np.arange(len(cells)) + (starts - np.cumsum(sizes) + sizes)[cells]
        other = evidence.relatives[entries] != places[cells // found.shape[1]]
        cells, entries = cells[other], entries[other]
        relatives, strengths = evidence.relatives[entries], evidence.relative_strengths[entries]
        used, right = np.unique(relatives, return_inverse=True)
        alike = likeness(words, [evidence.words[at] for at in used], cells // found.shape[1], right)
        related = np.maximum(alike - _RELATED_FROM, 0) / (1 - _RELATED_FROM)
        best, likest = np.zeros((3, found.size), np.float32), np.full(found.size, -1)
        for row, values in zip(best, (related * (strengths == 1), related, strengths), strict=True):
            np.maximum.at(row, cells, values)
        winners = (related > 0) & (related == best[1, cells])
        likest[cells[winners]] = relatives[winners]
        features = {
            "related entry": best[0],
            "related": best[1],
            "all related": np.log1p(np.bincount(cells, related * strengths, found.size)),
            "taken": best[2],
            "entries": np.log1p(np.bincount(cells, strengths == 1, found.size)),
        }
        shaped = {name: values.reshape(found.shape) for name, values in features.items()}
        return shaped, likest.reshape(found.shape)

    def _by_forms(self, features: _Features, found: np.ndarray) -> _Features:
        """Let `dog` and `dogs` share their evidence, and tell which of them is the base."""
        bases = self._bases[found]
        kin = bases[:, :, None] == bases[:, None, :]
        shares = kin @ features["link share"][..., None]
        described = {
            "inflected": bases != found,
            "forms": np.log(np.bincount(self._bases)[bases]),
            "family link share": np.sqrt(shares[..., 0]),
            "family candidates": np.log(kin.sum(axis=2)),
        }
        for name in ("vector lag", "usage lag", "related", "related entry"):
            described[f"family {name}"] = np.where(kin, features[name][:, None], -2).max(axis=2)
        return described

    @cached_property
    def _bases(self) -> np.ndarray:
        return base_rows(self.target.index)

    @cached_property
    def _spelling_keys(self) -> np.ndarray:
        return unit(self.target.vectors[:, self.widths.columns("spelling")])

    @cached_property
    def _usage_keys(self) -> np.ndarray:
        return self.usage[1].astype(np.float32)

    @cached_property
    def _log_counts(self) -> list[np.ndarray]:
        return [
            np.log1p(np.asarray(each.counts), dtype=np.float32)
            for each in (self.source, self.target)
        ]

    @cached_property
    def _log_size_ratio(self) -> float:
        return float(np.log(np.exp(self._log_counts[0]).sum() / np.exp(self._log_counts[1]).sum()))

    @cached_property
    def _share_of_stem(self) -> np.ndarray:
        counts, stems = np.exp(self._log_counts[1]), self.evidence.stems
        return counts / np.bincount(stems, counts)[stems]
