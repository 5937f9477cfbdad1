"""What the judging networks know of each candidate. No feature names a sound or a language."""

from functools import cached_property

import numpy as np

from isogloss.morphology.spans import Spans, ranks
from isogloss.morphology.tallies import Book, Keys
from isogloss.morphology.ties import MAX_BACK, Rewrites, Ties

Features = dict[str, np.ndarray]

_ENDS = 1, 2, 3, 5  # A form is compared with lemmas by so many first and last sounds.


class Candidates:
    """Ties among ``forms``, of which the first ``count`` are the words that are asked about.

    The first ``count`` ties join each word to itself.
    """

    def __init__(self, ties: Ties, forms: Spans, count: int, book: Book) -> None:
        self.ties, self.forms, self.count, self.book = ties, forms, count, book
        self.rewrites = Rewrites(ties, forms, forms)
        self.wholes = Keys(forms.wholes)
        self.listed = book.tallies["listed"].at(self.wholes) > 0
        self.counts = book.tallies["counts"].at(self.wholes)
        self.is_tie = np.arange(len(ties)) >= count
        self._edges = _edges(forms, count)
        rows = np.arange(len(forms.lengths))
        self._ends = [
            {size: Keys(end(rows, size)) for size in _ENDS} for end in (forms.opening, forms.ending)
        ]
        self._affixes = Keys(self.rewrites.prefixes[0]), Keys(self.rewrites.suffixes[0])

    @cached_property
    def _outer(self) -> tuple[Keys, Keys]:
        """The affixes less the sound at the stem, which may be the joint's, as in stop-p-ed."""
        ties, forms = self.ties, self.forms
        front, back = (np.where(each > 1, each - 1, each) for each in (ties.front, ties.back))
        return Keys(forms.opening(ties.word, front)), Keys(forms.ending(ties.word, back))

    def lasting(self, first: np.ndarray, proposed: np.ndarray) -> Features:
        """The features that no round changes. ``first`` holds the first opinion's chances."""
        ties, book, rewrites = self.ties, self.book, self.rewrites
        word, base, sizes = ties.word, ties.base, self.forms.lengths
        counts, tokens = np.log1p(self.counts), book.total("tokens", self.counts[: self.count])
        headwords = book.total("headwords", self.listed[: self.count].astype(float))
        words = book.total("words", np.ones(self.count))
        features = {
            "itself": ~self.is_tie,
            "first": np.log(first + 1e-4),
            "proposed": np.sqrt(proposed),
            "proposed by others": np.log1p(3 * book.others("proposed", rewrites.base, proposed)),
            "listed": self.listed[base] & self.is_tie,
            "attested": self.counts[base] > 0,
            "word's count": counts[word],
            "base's count": counts[base],
            "commoner": counts[base] - counts[word],
            "word's share": counts[word] - np.log1p(tokens),
            "headwords": np.full(len(ties), np.log1p(headwords)),
            "words": np.full(len(ties), np.log1p(words)),
            "word's length": np.log(sizes[word] + 1),
            "stem's length": np.log(sizes[word] - ties.front - ties.back + 1),
            "shorter": np.tanh((sizes[word] - sizes[base]) / 3),
            "changed": rewrites.is_changed,
        }
        for name in "front", "back", "base_front", "base_back":
            features[name] = np.log1p(getattr(ties, name))
        for name, keys in rewrites.by_name.items():
            features[f"{name}: first"] = _log(book.others(f"{name}: first", keys, first))
        # A rewrite that often joins two headwords makes new lexemes, and not forms of one.
        # But a list in which many do so is a list of forms.
        among = first * self.is_tie * self.listed[word]
        for name, weights in ("tied", among), ("tied to others", among * self.listed[base]):
            share = book.total(f"headwords {name}", weights) / (headwords + 10)
            features[f"headwords {name}"] = np.full(len(ties), share)
        usual = (headwords + 1) / (words + 1)
        for name in "prefix", "suffix", "whole":
            keys = rewrites.by_name[name]
            both = book.others(f"{name}: derives", keys, first * self.listed[word])
            expected = usual * (np.exp(features[f"{name}: first"]) + 5)
            features[f"{name}: derives"] = np.log((both + 0.5) / (expected + 0.5)) * (headwords > 0)
        for side, (own, name) in enumerate(zip(self._edges, ("opening", "ending"), strict=False)):
            having = book.tally(f"{name}s", own, np.ones(len(own.values))).at(self._affixes[side])
            features[f"words with the {name}"] = _log(having)
        for side, name in enumerate(("prefix", "suffix")):
            known = book.tallies[f"listed {name}"]
            is_judged = (getattr(ties, ("front", "back")[side]) > 0) * (len(known.keys) > 0)
            features[f"{name} is listed"] = (known.at(self._affixes[side]) - 0.3) * is_judged
        return features | self._likeness("headwords", self.listed[: self.count], _ENDS)

    def of_round(self, number: int, chances: np.ndarray) -> Features:
        """The features that follow from the ``chances`` of the round before."""
        word, base, book = self.ties.word, self.ties.base, self.book
        alone = np.where(self.listed[: self.count], 1, chances[: self.count])
        tied = chances * (self.is_tie & ~self.listed[word])
        to_listed = tied * self.listed[base]
        features = {"before": np.log(chances + 1e-4), "alone before": np.log(chances[word] + 1e-4)}
        for name, keys in self.rewrites.by_name.items():
            features[name] = _log(book.others(f"{number} {name}", keys, tied))
        for name in "prefix", "suffix", "whole":
            keys = self.rewrites.by_name[name]
            features[f"{name}: listed"] = _log(
                book.others(f"{number} {name}: listed", keys, to_listed)
            )
        for name, own, outer in zip(("prefix", "suffix"), self._affixes, self._outer, strict=True):
            features[f"word's {name}"] = _log(book.others(f"{number} own {name}", own, tied))
            features[f"{name} past its joint"] = _log(
                book.tallies[f"{number} own {name}"].at(outer)
            )
        forms = book.others(f"{number} forms", self.rewrites.base, tied)
        features |= self._company(number, tied)
        is_form = book.tally(f"{number} is form", self._of_words(self.wholes), 1 - alone)
        features |= {
            "base's forms": _log(forms),
            "word's forms": _log(forms[word]),
            "base is a form": is_form.at(self.wholes)[base] * self.is_tie,
            "best headword": _highest(word, chances * (self.is_tie & self.listed[base]))[word],
        }
        covered = book.total(f"{number} listed", to_listed) / (
            book.total(f"{number} tied", tied) + 1
        )
        features["covered"] = np.full(len(word), covered)
        return features | self._likeness(f"{number} lemmas", alone, _ENDS)

    def _company(self, number: int, tied: np.ndarray) -> Features:
        """Rewrites come in sets: does this one go with those of the base's other forms?"""
        book, rewrites, features, name = self.book, self.rewrites, {}, f"{number} company"
        # A base's paradigm is known by the commonest rewrite among its sure forms.
        usual = book.tallies[f"{number} whole"].at(rewrites.whole)
        sure = np.flatnonzero(tied > 0.5)
        first = sure[ranks(self.ties.base[sure], usual[sure]) == 0]
        marks = np.zeros(len(tied), np.float32)
        marks[first] = (rewrites.whole.values[first] >> 9) + 1  # Exact in a float.
        paradigm = book.others(f"{name}: paradigms", rewrites.base, marks).astype(np.int64)
        size = book.others(f"{name}: sizes", Keys(paradigm), tied)
        total = book.total(f"{number} tied", tied) + 1
        for side in "prefix", "suffix":
            keys = rewrites.by_name[side]
            both = book.others(f"{name}: {side}", Keys(keys.values, paradigm), tied)
            expected = size * book.others(f"{number} {side}", keys, tied) / total
            features[f"{side}'s company"] = np.log((both + 0.5) / (expected + 0.5)) * (paradigm > 0)
        return features

    def _of_words(self, keys: Keys) -> Keys:
        return keys.first(self.count)

    def _likeness(self, name: str, weights: np.ndarray, sizes: tuple[int, ...]) -> Features:
        """How much likelier a word that begins or ends as a form does is to have the weight."""
        book, features = self.book, {}
        weights = weights.astype(np.float32)
        usual = (book.total(name, weights) + 1e-3) / (book.total("words", np.ones(self.count)) + 1)
        own = np.zeros((2, len(self.counts)), np.float32)
        own[:, : self.count] = np.stack([weights, np.ones_like(weights)]) * book.learns
        for side, ends in zip(("opening", "ending"), self._ends, strict=True):
            share = usual
            for size in sizes:
                keys, words = ends[size], self._of_words(ends[size])
                having = book.tally(f"{side} {size}", words, np.ones(self.count)).at(keys) - own[1]
                weight = book.tally(f"{name} {side} {size}", words, weights).at(keys) - own[0]
                share = (weight.clip(0) + 3 * share) / (having + 3)
            likeness = np.log(share / usual + 0.02)
            kind = name.split()[-1]
            features[f"word's {side} among {kind}"] = likeness[self.ties.word]
            features[f"base's {side} among {kind}"] = likeness[self.ties.base]
        return features


def _edges(spans: Spans, count: int) -> tuple[Keys, Keys]:
    """Return every opening and every ending of the first strings that could be an affix."""
    rows, sizes = np.nonzero(spans.lengths[:count, None] >= np.arange(MAX_BACK + 1))
    return Keys(spans.opening(rows, sizes)), Keys(spans.ending(rows, sizes))


def _log(counts: np.ndarray) -> np.ndarray:
    return np.log(counts + np.float32(0.1))


def _highest(words: np.ndarray, values: np.ndarray) -> np.ndarray:
    highest = np.zeros(words.max(initial=0) + 1, values.dtype)
    np.maximum.at(highest, words, values)
    return highest
