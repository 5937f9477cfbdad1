"""One direction of translation: from words as they are typed to suggestions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np

from isogloss.core.network import Network
from isogloss.space.language import Language
from isogloss.words.confidence import RIVALS, confidences
from isogloss.words.features import Describer
from isogloss.words.headwords import Headwords
from isogloss.words.names import Names
from isogloss.words.ranking import rank
from isogloss.words.reasons import Ground, Reason
from isogloss.words.retrieval import Retrieval, nearest
from isogloss.words.suggestions import Suggestion, as_variant, with_entries


@dataclass(frozen=True)
class Translator:
    """It guesses by a learned ranking, or by the vectors alone."""

    source: Language
    target: Language
    headwords: Headwords
    names: Names
    guesser: tuple[Describer, Network] | Retrieval
    calibration: Sequence[float] | None

    def translate(self, typed: list[str], k: int) -> list[list[Suggestion]]:
        """What is no word has no translation, and a phrase has only its dictionary entries."""
        spellings, index = list(map(self.source.spell_query, typed)), self.source.index
        asked = [
            word
            for word in dict.fromkeys(spellings)
            if word in index or (any(map(str.isalnum, word)) and " " not in word)
        ]
        guesses = dict(zip(asked, self._guesses(asked, max(k, RIVALS)), strict=True))
        entries, results = self.headwords.entries.translations(), []
        for word, spelling in zip(typed, spellings, strict=True):
            found = with_entries(guesses.get(spelling, []), entries.get(spelling, []))
            if spelling in entries and (headword := self.headwords.varied_by(word, spelling)):
                found = as_variant(found, headword, self.headwords.chance)
            elif spelling in guesses and self.source is not self.target:
                found = self.names.lead(found, word, spelling)
            results.append(found[:k])
        return results

    def _guesses(self, words: list[str], count: int) -> list[list[Suggestion]]:
        lists: list[list[tuple[str, float, tuple[Reason, ...]]]]
        if isinstance(self.guesser, Retrieval):
            entries, use = self.headwords.entries.translations(), (Reason(Ground.USE),)
            near = nearest(words, self.source, self.target, count, entries, self.guesser)
            lists = [[(word, score, use) for word, score in each.items()] for each in near]
        else:
            lists = [
                [*zip((self.target.words[at] for at in rows), scores.tolist(), why, strict=True)]
                for rows, scores, why in rank(*self.guesser, words, count)
            ]
        chances = self._chances(words, [[each[1] for each in found[:count]] for found in lists])
        return [
            [
                Suggestion(answer, score, False, chance, why)
                for (answer, score, why), chance in zip_longest(found, chances.get(word, ()))
            ]
            for word, found in zip(words, lists, strict=True)
        ]

    def _chances(self, words: list[str], scores: list[list[float]]) -> dict[str, list[float]]:
        scored = {word: row for word, row in zip(words, scores, strict=True) if row}
        if not (self.calibration and scored):
            return {}
        unseen = self.source.rows(list(scored)) < 0
        chances = confidences(np.array(list(scored.values())), unseen, self.calibration)
        return dict(zip(scored, chances.tolist(), strict=True))
