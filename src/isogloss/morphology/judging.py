"""From words to the chances of their candidates, alike for learning and for a later question."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from isogloss.core.network import Network, shipped
from isogloss.core.numerics import blocks
from isogloss.morphology import likelihood
from isogloss.morphology.features import Candidates, Features
from isogloss.morphology.rules import Rules
from isogloss.morphology.sounds import to_sounds
from isogloss.morphology.spans import Spans
from isogloss.morphology.tallies import Book
from isogloss.morphology.ties import RewriteKeys, Stems, Ties, best

_KEPT = 8  # The ties of a word that the networks judge.
_PROPOSED = 2
_LONGEST_WORD = 40
_NO_WORD = re.compile(r"[\s\d\ue000-\ue0ff]").search
ROUNDS = 2


def networks() -> list[Network]:
    """The judges of each round. `benchmarks/morphology_fit.py` fits them, for all languages."""
    return [shipped("isogloss.morphology", f"round_{each}.json") for each in range(ROUNDS)]


def is_analysable(word: str) -> bool:
    """Numbers, signs and phrases are their own lemmas."""
    if len(word) > _LONGEST_WORD:
        return False
    return word.isalpha() or (any(map(str.isalpha, word)) and not _NO_WORD(word))


class Bases:
    """The headwords and common words, to which any word may be tied."""

    def __init__(self, words: Sequence[str], listed: np.ndarray) -> None:
        self.sounds, self.listed = to_sounds(words), listed
        self.spans = Spans.of(self.sounds)
        self.stems = Stems(self.spans, listed)


class Trial:
    """Some words, their candidates, and the chances that those have so far.

    ``forms`` holds the sounds of the words, and then those of their other candidates.
    """

    def __init__(self, words: Sequence[str], bases: Bases, book: Book, rules: Rules | None) -> None:
        self.bases, sounds = bases, to_sounds(words)
        spans, count = Spans.of(sounds), len(sounds)
        ties = bases.stems.ties(spans)
        rewrites = RewriteKeys(ties, spans, bases.spans)
        odds = likelihood.log_odds(ties, rewrites, spans, bases.spans, bases.listed, book)
        chances = likelihood.shares(ties.word, np.exp(odds))
        kept = best(ties, chances, _KEPT)
        found = ties.where(kept)
        self.rules = rules or Rules.of(ties, rewrites, chances, spans, bases.spans, bases.sounds)
        del ties, rewrites, odds
        proposed, lemmas, shares = self.rules.propose(sounds, spans, _PROPOSED)

        rows = dict(zip(sounds, range(count), strict=True)) if book.learns else {}
        self.forms = list(sounds)

        def rows_of(strings: list[str]) -> np.ndarray:
            new = [each for each in dict.fromkeys(strings) if each not in rows]
            rows.update(zip(new, range(len(self.forms), len(self.forms) + len(new)), strict=True))
            self.forms += new
            return np.fromiter(map(rows.__getitem__, strings), np.int64, len(strings))

        used, places = np.unique(found.base, return_inverse=True)
        found = replace(found, base=rows_of([bases.sounds[row] for row in used.tolist()])[places])
        proposed = replace(proposed, base=rows_of(lemmas))
        none, each = np.zeros(count, np.int64), np.arange(count)
        ties = Ties(each, none, none, each, none, none) + found + proposed
        alone = 1 - np.bincount(found.word, chances[kept], count)
        first = np.r_[alone.clip(0), chances[kept], np.zeros(len(proposed))]
        shares = np.r_[np.zeros(count + len(found)), shares]
        _, distinct, same = np.unique(ties.word << 32 | ties.base, True, True)
        shares = np.bincount(same, shares)[same]
        distinct.sort()
        self.ties, self.first = ties.where(distinct), first[distinct].astype(np.float32)
        self.candidates = Candidates(self.ties, Spans.of(self.forms), count, book)
        self._lasting = self.candidates.lasting(self.first, shares[distinct])
        self.chances, self._round = self.first, 0

    def features(self) -> Features:
        return self._lasting | self.candidates.of_round(self._round, self.chances)

    def judge(self, network: Network) -> None:
        features = self.features()
        table = np.array([features[name] for name in network.features], np.float32).T
        odds = [network.log_odds(network.inputs(table[rows])) for rows in blocks(len(table))]
        weights = np.exp(np.concatenate([np.zeros(0), *odds]).clip(-30, 30))
        totals = np.bincount(self.ties.word, weights)[self.ties.word]
        self.chances, self._round = (weights / totals).astype(np.float32), self._round + 1
