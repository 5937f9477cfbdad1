"""The usual ways from a form to its lemma, for proposing lemmas that no text or dictionary has."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from isogloss.morphology.spans import Index, Spans, mixed, ranks
from isogloss.morphology.ties import MAX_BACK, MAX_FRONT, RewriteKeys, Rewrites, Ties
from isogloss.store.records import check_array

_LEAST_USES = 2.0
_LEAST_STEM = 3
_PER_AFFIXES = 3


@dataclass(frozen=True)
class Rules:
    """A word with the ``affixes`` of a rule, as a hash, takes its ``prefixes`` and ``suffixes``.

    ``shares`` say of how many such words that is known to be true.
    """

    affixes: np.ndarray
    prefixes: list[str]
    suffixes: list[str]
    shares: np.ndarray

    def __post_init__(self) -> None:
        check_array(self.affixes, "u", len(self.prefixes))
        check_array(self.shares, "f", len(self.suffixes))

    @classmethod
    def of(
        cls,
        ties: Ties,
        rewrites: RewriteKeys,
        chances: np.ndarray,
        words: Spans,
        bases: Spans,
        sounds: list[str],
    ) -> "Rules":
        kinds = rewrites.whole.grouped[1]
        uses = np.bincount(kinds, chances * ~rewrites.is_changed)
        example = np.zeros(len(uses), np.int64)
        example[kinds] = np.arange(len(kinds))
        example, uses = example[uses >= _LEAST_USES], uses[uses >= _LEAST_USES]
        usual = Rewrites(ties.where(example), words, bases)
        affixes = mixed(usual.prefixes[0], usual.suffixes[0])
        order = np.lexsort((-uses, affixes))
        affixes, uses, shown = affixes[order], uses[order], ties.where(example[order])
        fitting = np.bincount(_index(affixes).find(_cut(words)[0])[1], minlength=len(uses))
        lemmas = [sounds[row] for row in shown.base.tolist()]
        return cls(
            affixes,
            [each[:size] for each, size in zip(lemmas, shown.base_front.tolist(), strict=True)],
            [
                each[len(each) - size :]
                for each, size in zip(lemmas, shown.base_back.tolist(), strict=True)
            ],
            (uses / (np.maximum(fitting, uses) + 5)).astype(np.float32),
        )

    @cached_property
    def _sizes(self) -> np.ndarray:
        return np.array([[*map(len, self.prefixes)], [*map(len, self.suffixes)]], np.int64)

    def propose(
        self, sounds: list[str], words: Spans, most: int
    ) -> tuple[Ties, list[str], np.ndarray]:
        """Return each word's likeliest lemmas: the ties to them, their sounds and their shares."""
        affixes, *cuts = _cut(words)
        found, rules = _index(self.affixes).find(affixes)
        kept = ranks(cuts[0][found], self.shares[rules]) < most
        rows, fronts, backs = (each[found[kept]] for each in cuts)
        rules, ends = rules[kept], words.lengths[rows] - backs
        places = zip(*(each.tolist() for each in (rows, fronts, ends, rules)), strict=True)
        lemmas = [
            self.prefixes[rule] + sounds[row][front:end] + self.suffixes[rule]
            for row, front, end, rule in places
        ]
        ties = Ties(rows, fronts, backs, np.arange(len(rows)), *self._sizes[:, rules])
        return ties, lemmas, self.shares[rules]


def _index(affixes: np.ndarray) -> Index:
    return Index(affixes, np.arange(len(affixes)), _PER_AFFIXES)


def _cut(words: Spans) -> tuple[np.ndarray, ...]:
    rows, fronts, backs = words.cuts(words.lengths - _LEAST_STEM, MAX_FRONT, MAX_BACK)
    starts, ends = words.starts[rows], words.ends[rows]
    affixes = mixed(words.key(starts, starts + fronts), words.key(ends - backs, ends))
    return affixes, rows, fronts, backs
