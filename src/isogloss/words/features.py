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
from isogloss.core.numerics import lengths, rows_in, unit
from isogloss.morphology.model import Tie
from isogloss.space.language import Language
from isogloss.text.likeness import likeness, sounds
from isogloss.words.blocks import Widths
from isogloss.words.evidence import Evidence, LinkCounts
from isogloss.words.habits import Habits
from isogloss.words.lexemes import Lexemes

CANDIDATES = 56
_BY_VECTOR, _BY_LINKS, _BY_SPELLING, _BY_USAGE = 24, 10, 6, 6
_BY_FORMS, _WITH_LEMMAS = 5, 5
RELATED_FROM = 0.55  # The likeness of two spellings that may be forms of one word.
_VOWELS = re.compile("[aeiouh]")
_LEADING = (
    *("vector", "usage", "alike", "link share", "log links", "forms vector", "forms usage"),
    *("n-grams meaning", "n-grams spelling", "n-grams pretrained", "pooled link share"),
)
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


class _Asked(NamedTuple):
    """What is known of the words before they have candidates, with a row for each."""

    words: list[str]
    places: np.ndarray  # In the evidence.
    vectors: np.ndarray
    usage: np.ndarray
    strengths: csr_array
    ties: list[Tie]
    forms: csr_array  # The words of its lexeme, in the vocabulary.
    others: csr_array  # The same without itself, in the evidence.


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
    lexemes: tuple[Lexemes, Lexemes]

    def candidates(self, words: list[str], count: int = CANDIDATES) -> Candidates:
        asked = self._ask(words)
        found = self._propose(asked, count)
        features = self._by_vectors(words, asked.vectors, asked.strengths, found)
        features["usage"] = np.einsum("wcd,wd->wc", self._usage_keys[found], asked.usage)
        features |= self._by_links(asked.places, found)
        features |= self._by_words(words, self.source.rows(words)[:, None], found)
        related, relatives = self._by_relatives(words, asked.places, found)
        features |= related | self._by_other_forms(asked, found)
        features |= self._habits.describe(words, found)
        for name in _LEADING:
            features[f"{name} lag"] = features[name] - features[name].max(axis=1, keepdims=True)
        for name in ("vector", "related", "alike"):
            features[f"best {name}"] = features[name].max(axis=1, keepdims=True)
        features |= self._by_lexemes(asked.places, features, found)
        return Candidates(found, features, relatives)

    def _ask(self, words: list[str]) -> _Asked:
        evidence, rows = self.evidence, self.source.rows(words)
        places = rows_in(evidence.index, words)
        usage = (rows >= 0).astype(np.float32)[:, None] * self.usage[0][rows]
        tokens = evidence.tokens[places], evidence.target_tokens
        links = LinkCounts(words, self.target.words, evidence.links[places], *tokens)
        ties = self.lexemes[0].ties(words)
        forms = self.lexemes[0].forms(ties)
        cells = forms.tocoo()
        spellings = [self.source.words[row] for row in cells.col.tolist()]
        # A large dictionary's headwords are not all in the vocabulary.
        lemmas = [each.lemma * (each.lemma not in self.source.index) for each in ties]
        owners = np.r_[cells.row, np.arange(len(words))]
        columns = rows_in(evidence.index, spellings + lemmas) % len(evidence.words)
        chances = np.r_[cells.data, np.ones(len(words), np.float32)] * (columns != places[owners])
        others = csr_array((chances, (owners, columns)), (len(words), len(evidence.words)))
        vectors = unit(self.source.lookup(words))
        return _Asked(words, places, vectors, usage, links.strengths(), ties, forms, others)

    def _propose(self, asked: _Asked, count: int) -> np.ndarray:
        evidence, others, bases = self.evidence, asked.others, self.lexemes[1].bases
        penalties = self.crowding / 2 - 0.02 * np.minimum(self._log_counts[1], 7)
        nearest = top_k(asked.vectors, self.target.vectors, count, penalties)[0]
        spellings = unit(asked.vectors[:, self.widths.columns("spelling")])
        keys, scales = self._spelling_keys
        alike = top_k(spellings, keys, _BY_SPELLING, penalties / 3, scales=scales)[0]
        used_alike = top_k(asked.usage, self._usage_keys, _BY_USAGE, penalties)[0]
        shares = (others @ evidence.links).multiply(1 / (others @ evidence.tokens + 1)[:, None])
        by_forms = csr_array(shares + others @ evidence.entries)
        found = np.empty_like(nearest)
        for at, near in enumerate(nearest):
            linked = _highest(asked.strengths, at, _BY_LINKS)
            shared = _highest(by_forms, at, _BY_FORMS)
            lemmas = bases[np.r_[linked[:_WITH_LEMMAS], near[:_WITH_LEMMAS], shared]]
            lists = near[:_BY_VECTOR], linked, shared, lemmas, alike[at], used_alike[at], near
            found[at] = list(dict.fromkeys(np.concatenate(lists).tolist()))[: len(near)]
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
                features[f"n-grams {block} length"] = lengths(predicted[:, columns])[:, None]
        return features

    def _by_links(self, places: np.ndarray, found: np.ndarray) -> _Features:
        tokens = self.evidence.tokens[places, None]
        target_tokens = self.evidence.target_tokens[found]
        counts = _picked(self.evidence.links[places], found)
        return {
            "links": np.log1p(counts),
            "log links": np.log(counts + 0.01),
            "link share": counts / (tokens + 0.5),
            "reverse link share": counts / (target_tokens + 0.5),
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
        is_name = np.array([[self.source.is_name(word)] for word in words])
        are_names = np.array([self.target.is_name(word) for word in others])[right]
        return {
            "name": is_name,
            "target name": are_names,
            "both names": is_name & are_names,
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
        related = np.maximum(alike - RELATED_FROM, 0) / (1 - RELATED_FROM)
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

    def _by_other_forms(self, asked: _Asked, found: np.ndarray) -> _Features:
        """What the links, entries and vectors of the word's other forms say of each candidate."""
        evidence, theirs, others = self.evidence, self.lexemes[1], asked.others
        numbers, chances = theirs.numbers[found], np.c_[[each.confidence for each in asked.ties]]
        links, tokens = others @ evidence.links, (others @ evidence.tokens)[:, None]
        of_others = _picked(theirs.pooled(links), numbers)
        of_all = of_others + _picked(theirs.pooled(evidence.links[asked.places]), numbers)
        all_tokens = tokens + evidence.tokens[asked.places, None]
        entries, used = others @ evidence.entries, np.unique(asked.forms.indices)
        trust = np.exp(self._log_counts[0][used] / 2).clip(max=17)
        weights = csr_array(asked.forms[:, used].multiply(trust))
        vectors = unit(weights @ self.source.vectors[used] + 0.1 * asked.vectors)
        views = np.stack([vectors, unit(entries @ self.target.vectors)], axis=2)
        cosines = self.target.vectors[found] @ views
        usage = unit(weights @ self.usage[0][used].astype(np.float32))
        own = zip(asked.words, asked.ties, strict=True)
        return {
            "is lemma": np.c_[[word == tie.lemma for word, tie in own]],
            "lemma chance": chances,
            "forms tokens": np.log1p(tokens),
            "forms link share": np.sqrt(_picked(links, found) / (tokens + 0.5)),
            "forms lexeme link share": np.sqrt(of_others / (tokens + 0.5)),
            "pooled link share": np.sqrt(of_all / (all_tokens + 0.5)),
            "pooled reverse share": np.sqrt(of_all / (self._lexeme_totals["tokens"][found] + 0.5)),
            "forms listed": entries.sum(axis=1)[:, None] > 0,
            "forms entry": chances * _picked(entries, found).clip(max=1),
            "forms lexeme entry": chances * _picked(theirs.pooled(entries), numbers).clip(max=1),
            "forms vector": cosines[..., 0],
            "forms entries vector": cosines[..., 1],
            "forms usage": np.einsum("wcd,wd->wc", self._usage_keys[found], usage),
        }

    def _by_lexemes(self, places: np.ndarray, features: _Features, found: np.ndarray) -> _Features:
        """Let `dog` and `dogs` share their evidence, and tell which of them a dictionary gives."""
        evidence, theirs, totals = self.evidence, self.lexemes[1], self._lexeme_totals
        numbers = theirs.numbers[found]
        kin = numbers[:, :, None] == numbers[:, None, :]
        links = _picked(theirs.pooled(evidence.links[places]), numbers)
        shares = links / (evidence.tokens[places, None] + 0.5)
        own_entries = _picked(theirs.pooled(evidence.entries[places]), numbers)

        def best(values: np.ndarray) -> np.ndarray:
            return np.where(kin, values[:, None], -np.inf).max(axis=2)

        citation = features["listed start"] + features["listed end"]
        return {
            "not lemma": ~theirs.is_lemma[found],
            "target lemma chance": theirs.chances[found],
            "lexeme forms": np.log(totals["forms"][found]),
            "lexeme count": np.log(totals["counts"][found]),
            "share of lexeme": np.exp(self._log_counts[1][found]) / totals["counts"][found],
            "lexeme links": np.log(links + 0.01),
            "lexeme link share": shares,
            "lexeme link root": np.sqrt(shares),
            "lexeme reverse share": np.sqrt(links / (totals["tokens"][found] + 0.5)),
            "lexeme entries": np.log1p(totals["entries"][found] - own_entries),
            "lexeme candidates": np.log(kin.sum(axis=2)),
            "citation lag": citation - best(citation),
            "agreement lag": features["agreement"] - best(features["agreement"]),
            **{
                f"lexeme {name}": best(features[name])
                for name in ("vector lag", "usage lag", "related", "related entry")
            },
        }

    @cached_property
    def _lexeme_totals(self) -> dict[str, np.ndarray]:
        values = {
            "forms": np.ones(len(self.target.words)),
            "counts": np.exp(self._log_counts[1]),
            "tokens": self.evidence.target_tokens,
            "entries": self.evidence.entries.sum(axis=0),
        }
        return {name: self.lexemes[1].total(each) for name, each in values.items()}

    @cached_property
    def _habits(self) -> Habits:
        meanings = [self.usage[1]]
        # The vectors of a language that was taught would give away which words are listed.
        if all(table.pooling != "root" for table in self.target.subwords):
            meanings.append(self.target.vectors[:, self.widths.columns("pretrained")])
        return Habits(self.evidence, self.target, meanings)

    @cached_property
    def _spelling_keys(self) -> tuple[np.ndarray, np.ndarray]:
        """A view of that block, and what brings each row to unit length."""
        keys = self.target.vectors[:, self.widths.columns("spelling")]
        return keys, 1 / lengths(keys).clip(1e-9)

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


def _picked(table: csr_array, columns: np.ndarray) -> np.ndarray:
    rows = np.arange(len(columns)).repeat(columns.shape[1])
    return table[rows, columns.ravel()].reshape(columns.shape)


def _highest(table: csr_array, row: int, count: int) -> np.ndarray:
    span = slice(*table.indptr[row : row + 2])
    return table.indices[span][np.argsort(-table.data[span])[:count]]
