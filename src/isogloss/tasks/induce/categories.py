"""Parts of speech for new entries, from those of the lexicon or from a tagger."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.numerics import blocks, evenly
from isogloss.formats.tagged.schemes import PLAIN
from isogloss.space.space import Space
from isogloss.tasks.induce.entry import Entry
from isogloss.text.lexicon import LanguagePair, lexicon_between

if TYPE_CHECKING:
    from isogloss.tasks.tag.tagger import Tagger

_FEWEST, _MOST = 30, 10_000  # Headwords to learn from.
_AFFIX_COLUMNS, _AFFIX_WEIGHT = 512, 0.4
_PENALTY = 1.0
_ACCURACY = 0.8  # Of the least sure answers that are still given.
_FORMS_TAGGED = 5


@dataclass(frozen=True)
class Categories:
    """A ridge regression from a headword's ends, its vector and that of its translation."""

    space: Space
    pair: LanguagePair
    names: list[str]
    weights: np.ndarray
    least_lead: float

    @classmethod
    def learn(
        cls, space: Space, pair: LanguagePair, rows: Sequence[tuple[str, str, str]]
    ) -> Self | None:
        """``rows`` have a headword, its translation and its part of speech."""
        rows = [rows[at] for at in evenly(len(rows), min(len(rows), _MOST))]
        names = sorted({name for _, _, name in rows})
        if len(rows) < _FEWEST or len(names) < 2:
            return None
        inputs = _inputs(space, pair, [row[:2] for row in rows]).astype(np.float64)
        truth = np.array([names.index(name) for _, _, name in rows])
        wanted = np.eye(len(names))[truth]
        solved = np.linalg.solve(inputs.T @ inputs + _PENALTY * np.eye(inputs.shape[1]), inputs.T)
        weights, own = solved @ wanted, np.einsum("ij,ji->i", inputs, solved)[:, None]
        # What each headword would get, had it been left out.
        left_out = (inputs @ weights - own * wanted) / (1 - own)
        least = _least_lead(_leads(left_out), left_out.argmax(axis=1) == truth)
        return cls(space, pair, names, weights, least)

    def of(self, pairs: Sequence[tuple[str, str]]) -> list[str]:
        """Give "" where the lexicon's own headwords would too often get a wrong answer."""
        found = []
        for rows in blocks(len(pairs)):
            scores = _inputs(self.space, self.pair, pairs[rows]) @ self.weights
            best = zip(scores.argmax(axis=1), _leads(scores) >= self.least_lead, strict=True)
            found += [self.names[at] if is_sure else "" for at, is_sure in best]
        return found


def lessons(space: Space, pair: LanguagePair) -> list[tuple[str, str, str]]:
    """Each headword that has a translation, in its first part of speech."""
    senses = lexicon_between(space.lexicons, *pair).entries.translations()
    first = {
        each.headword: each.part_of_speech
        for each in reversed(space.models.listed.get(pair[0], ()))
        if each.kind == "stem" and each.part_of_speech and each.headword in senses
    }
    return [(word, senses[word][0], name) for word, name in first.items()]


def _inputs(space: Space, pair: LanguagePair, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
    sides = [[space[code].spell(each[at]) for each in pairs] for at, code in enumerate(pair)]
    ends = np.zeros((len(pairs), _AFFIX_COLUMNS), np.float32)
    for row, word in enumerate(sides[0]):
        for end in (end for size in (1, 2, 3) for end in (f"<{word[:size]}", f"{word[-size:]}>")):
            ends[row, zlib.crc32(end.encode(errors="replace")) % _AFFIX_COLUMNS] += _AFFIX_WEIGHT
    vectors = (space[code].phrase_vectors(side) for code, side in zip(pair, sides, strict=True))
    return np.hstack([np.ones((len(pairs), 1), np.float32), ends, *vectors])


def _leads(scores: np.ndarray) -> np.ndarray:
    return np.diff(np.sort(scores, axis=1)[:, -2:], axis=1)[:, 0]


def _least_lead(leads: np.ndarray, right: np.ndarray) -> float:
    """The lead down to which the answers are right often enough to be worth their errors."""
    order = np.argsort(-leads)
    gains = np.cumsum(right[order] - _ACCURACY)
    return float(leads[order[gains.argmax()]]) if gains.max() > 0 else np.inf


def check_tagger(tagger: "Tagger", space: Space, language: str) -> None:
    tagger.check(space, language)
    if tagger.scheme != PLAIN:
        raise InputError("the tagger marks spans, such as names. Give one for parts of speech.")


def tagged(tagger: "Tagger", space: Space, language: str, entries: Sequence[Entry]) -> list[str]:
    """The commonest forms vote. A space holds no sentences, so each is tagged by itself."""
    forms = [each.forms[:_FORMS_TAGGED] for each in entries]
    tags = iter(tagger.tag(space, [[form.word] for some in forms for form in some], language))
    found = []
    for some in forms:
        votes: Counter[str] = Counter()
        for form in some:
            votes[next(tags)[0]] += form.tokens or 1
        found.append(votes.most_common(1)[0][0])
    return found
