"""What the space says about a word, once it has learned from the decisions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import isogloss
from isogloss.apps.review.decisions import senses
from isogloss.apps.review.families import Families
from isogloss.apps.review.queue import Proposal, Row
from isogloss.apps.review.wording import isolated, plain_reason
from isogloss.formats.dictionaries.entries import Accepted
from isogloss.space.space import Space, Suggestion
from isogloss.tasks.gloss.glosser import Gloss, Glosser
from isogloss.tasks.induce.headwords import Filer
from isogloss.text.lexicon import LanguagePair, lexicon_between

SUGGESTIONS = 5
_RANKED = 20
_FORMS = 8


class Advice(NamedTuple):
    word: str
    confidence: float | None
    listed: bool
    evidence: tuple[str, ...]


def proposals(space: Space, pair: LanguagePair, capitals: Mapping[str, str]) -> Iterator[Proposal]:
    """Yield the words that the dictionary lacks, the most frequent first, down to those seen once.

    They have no suggestions yet: ranking them all can take minutes, so the `Learner` does it.
    """
    language = space[pair[0]]
    listed = lexicon_between(space.lexicons, *pair).entries.translations()
    counts = space.words(pair[0], min_count=int(language.counts is not None))
    for word, count in sorted(counts.items(), key=lambda each: -(each[1] or 0)):
        if word not in listed and any(map(str.isalpha, word)):
            yield Proposal(capitals.get(word, word), language.spell(word), count)


@dataclass(frozen=True)
class Trained:
    """What decisions do not change. ``capitals`` has each side's names as they are written."""

    space: Space
    pair: LanguagePair
    families: Sequence[Families]
    capitals: Sequence[Mapping[str, str]]

    @cached_property
    def filer(self) -> Filer:
        return Filer(self.space, self.pair)


class Advisor:
    """Starts from the space as it was trained, so that an undone decision leaves no trace."""

    def __init__(
        self, trained: Trained, decided: Sequence[Row] = (), before: "Advisor | None" = None
    ) -> None:
        self._trained, self.pair, self.space = trained, trained.pair, trained.space
        self.families = trained.families
        self.languages = source, target = self.space[self.pair[0]], self.space[self.pair[1]]
        # For each verdict, the words about which it was given, by their translation.
        self._verdicts: dict[str, dict[str, list[str]]] = {"accepted": {}, "rejected": {}}
        for each in (each for each in decided if each["state"] in self._verdicts):
            words = [*filter(None, map(source.spell, (each["word"], each["headword"])))]
            for sense in filter(None, map(target.spell, senses(each["translation"]))):
                self._verdicts[each["state"]].setdefault(sense, []).extend(words)
        accepted = self._verdicts["accepted"]
        if before and before._verdicts["accepted"] == accepted:
            self.space = before.space
        elif pairs := [(word, sense) for sense, words in accepted.items() for word in words]:
            self.space = isogloss.update(trained.space, {self.pair: pairs})

    def suggestions(self, words: Sequence[str], side: int = 0) -> list[list[Advice]]:
        """What was rejected for one form of a word comes last for the others."""
        spellings, results = [*map(self.languages[side].spell_query, words)], []
        lists = self.space.translate_all(spellings, self.pair[side], self.pair[1 - side], _RANKED)
        if not side and any(self._verdicts.values()):
            self.families[0].lemmas(spellings)  # In one batch, for `_form`.
        for word, found in zip(spellings, lists, strict=True):
            kept, doubted = [], []
            for each in (found if side else self._upheld(word, found))[:SUGGESTIONS]:
                rejected = None if side else self._form("rejected", word, each.word)
                if rejected and not each.in_dictionary:
                    reason = f"you rejected it for {isolated(rejected)}"
                    doubted.append(self._advice(word, each, side, reason))
                else:
                    kept.append(self._advice(word, each, side))
            results.append(kept + doubted)
        return results

    def _form(self, verdict: str, word: str, translation: str) -> str | None:
        """Return a form of the word for which the translation got this verdict."""
        if not (forms := self._verdicts[verdict].get(translation)):
            return None
        own, *lemmas = self.families[0].lemmas([word, *forms])
        return forms[lemmas.index(own)] if own in lemmas else None

    def _upheld(self, word: str, found: list[Suggestion]) -> list[Suggestion]:
        """Accepting a translation for one form must not lower it for the others.

        It could: a ranking may have learned that a word which has an entry seldom gets another.
        """
        guesses = [each for each in found if not each.in_dictionary]
        backed = {each.word for each in guesses if self._form("accepted", word, each.word)}
        if not backed:
            return found
        earlier = self._trained.space.translate(word, *self.pair, _RANKED, vectors_only=True)
        both = [*guesses, *(each for each in earlier if each.word in backed)]
        best: dict[str, Suggestion] = {}
        for each in sorted(both, key=lambda each: (-(each.confidence or 0), -(each.score or 0))):
            best.setdefault(each.word, each)
        return [*(each for each in found if each.in_dictionary), *best.values()]

    def _advice(self, word: str, each: Suggestion, side: int, *more: str) -> Advice:
        own, other = (each.word, word) if side else (word, each.word)
        reasons = [*more, *map(plain_reason, each.evidence)]
        if own in self._verdicts["accepted"].get(other, ()):
            reasons[:1] = ["you accepted it"]  # In place of the dictionary.
        elif form := self._form("accepted", own, other):
            others = (plain_reason(reason) for reason in each.evidence if reason.detail != form)
            reasons = [f"you accepted it for {isolated(form)}", *more, *others]
        written = self._trained.capitals[1 - side].get(each.word, each.word)
        return Advice(written, each.confidence, each.in_dictionary, tuple(reasons))

    @cached_property
    def _glossers(self) -> tuple[Glosser, Glosser]:
        return Glosser(self.space, *self.pair), Glosser(self.space, *self.pair[::-1])

    def glosses(self, lines: Sequence[str], side: int) -> list[list[Gloss]]:
        """Gloss the lines that have words. Names get back their capitals."""
        names = self._trained.capitals[1 - side]

        def written(word: str | None) -> str | None:
            return word and names.get(word, word)

        return [
            [replace(each, gloss=written(each.gloss), usual=written(each.usual)) for each in line]
            for line in filter(None, self._glossers[side](lines))
        ]

    def forms(self, spelling: str) -> list[dict[str, Any]]:
        """Return the commonest other forms of a word's lexeme."""
        names = self._trained.capitals[0]
        others = [names.get(word, word) for word in self.families[0].forms(spelling)[1:][:_FORMS]]
        return [
            {"word": word, "translation": found[0].word, "listed": found[0].listed}
            for word, found in zip(others, self.suggestions(others), strict=True)
            if found
        ]

    def headword(self, word: str, translation: str) -> str:
        """Return the headword that an export would put this pair under, or "" for the word."""
        [filed] = self._trained.filer.filed([Accepted(word, translation)])
        return filed.word if filed.forms else ""
