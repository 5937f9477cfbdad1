"""What the space says about a word, once it has learned from the decisions."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import Any, NamedTuple

import isogloss
from isogloss.apps.review.decisions import senses
from isogloss.apps.review.queue import Proposal, Row
from isogloss.apps.review.stems import Stems
from isogloss.space.space import Space, Suggestion
from isogloss.tasks.gloss.forms import same_meaning, stem_share
from isogloss.tasks.gloss.glosser import Glosser
from isogloss.text.lexicon import LanguagePair, Lexicon, lexicon_between

SUGGESTIONS = 5
_FORMS = 8
_SAME_WORD = 0.7


class Advice(NamedTuple):
    word: str
    confidence: float | None
    listed: bool
    evidence: tuple[str, ...]


def _advice(each: Suggestion, *reasons: str) -> Advice:
    evidence = (*reasons, *getattr(each, "evidence", ()))
    return Advice(each.word, each.confidence, each.in_dictionary, evidence)


def proposals(space: Space, pair: LanguagePair) -> Iterator[Proposal]:
    """Yield the words that the dictionary lacks, the most frequent first."""
    language, entries = space[pair[0]], isogloss.induce(space, *pair, k=1)
    spelled = [(language.spell(entry.word), entry) for entry in entries]
    spelled.sort(key=lambda each: (-(each[1].count or 0), language.index.get(each[0], 0)))
    for spelling, entry in spelled:
        yield Proposal(entry.word, spelling, entry.count, entry.translation, entry.confidence)


def _with_pairs(space: Space, pair: LanguagePair, accepted: list[tuple[str, str]]) -> Space:
    spell_source, spell_target = (space[code].spell for code in pair)
    added = Lexicon.of((spell_source(word), spell_target(sense)) for word, sense in accepted)
    others = {key: each for key, each in space.lexicons.items() if set(key) != set(pair)}
    learned = copy(space)
    learned.lexicons = others | {pair: lexicon_between(space.lexicons, *pair) | added}
    return learned


class Advisor:
    """Starts from the space as it was trained, so that an undone decision leaves no trace."""

    def __init__(
        self, trained: Space, pair: LanguagePair, stems: Stems, decided: Sequence[Row]
    ) -> None:
        self.pair, self.languages = pair, (trained[pair[0]], trained[pair[1]])
        accepted = [
            (word, sense)
            for each in decided
            if each["state"] == "accepted"
            for word in filter(None, (each["word"], each["headword"]))
            for sense in senses(each["translation"])
            if self.languages[0].spell(word) and self.languages[1].spell(sense)
        ]
        self.space = _with_pairs(trained, pair, accepted) if accepted else trained
        self.stems = stems
        self._rejected: dict[str, list[str]] = {}
        for each in decided:
            if each["state"] == "rejected":
                self._rejected.setdefault(each["translation"], []).append(each["word"])

    def suggestions(self, words: Sequence[str], side: int = 0) -> list[list[Advice]]:
        """What was rejected for one form of a word comes last for the others."""
        results = []
        lists = self.space.translate_all(words, self.pair[side], self.pair[1 - side], SUGGESTIONS)
        for word, found in zip(words, lists, strict=True):
            kept, doubted = [], []
            for each in found:
                rejected = () if side else self._rejected.get(each.word, ())
                forms = [f for f in rejected if f == word or stem_share(f, word) >= _SAME_WORD]
                if forms and not each.in_dictionary:
                    doubted.append(_advice(each, f"you rejected it for {forms[0]}"))
                else:
                    kept.append(_advice(each))
            results.append(kept + doubted)
        return results

    @cached_property
    def glossers(self) -> tuple[Glosser, Glosser]:
        return Glosser(self.space, *self.pair), Glosser(self.space, *self.pair[::-1])

    def forms(self, spelling: str, meanings: Sequence[str]) -> list[dict[str, Any]]:
        """Return the words that share a stem with this one, and one of these meanings."""
        alike = self.stems.sharing(spelling)
        return [
            {"word": word, "translation": found[0].word, "listed": found[0].listed}
            for word, found in zip(alike, self.suggestions(alike), strict=True)
            if found
            and same_meaning(
                meanings, [each.word for each in found if each.listed] or [found[0].word]
            )
        ][:_FORMS]
