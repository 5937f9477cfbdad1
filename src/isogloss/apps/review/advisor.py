"""What the space says about a word, once it has learned from the decisions."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import isogloss
from isogloss.apps.review.decisions import senses
from isogloss.apps.review.queue import Proposal, Row
from isogloss.apps.review.stems import Stems
from isogloss.apps.review.wording import isolated, plain_reason
from isogloss.space.space import Space, Suggestion
from isogloss.tasks.gloss.forms import same_meaning, stem_share
from isogloss.tasks.gloss.glosser import Glosser
from isogloss.text.lexicon import LanguagePair, lexicon_between

SUGGESTIONS = 5
_FORMS = 8
_SAME_WORD = 0.7


class Advice(NamedTuple):
    word: str
    confidence: float | None
    listed: bool
    evidence: tuple[str, ...]


def proposals(space: Space, pair: LanguagePair) -> Iterator[Proposal]:
    """Yield the words that the dictionary lacks, the most frequent first, down to those seen once.

    They have no suggestions yet: ranking them all can take minutes, so the `Learner` does it.
    """
    language = space[pair[0]]
    listed = lexicon_between(space.lexicons, *pair).entries.translations()
    counts = space.words(pair[0], min_count=int(language.counts is not None))
    for word, count in sorted(counts.items(), key=lambda each: -(each[1] or 0)):
        if word not in listed and any(map(str.isalpha, word)):
            yield Proposal(word, language.spell(word), count)


class Advisor:
    """Starts from the space as it was trained, so that an undone decision leaves no trace."""

    def __init__(
        self,
        trained: Space,
        pair: LanguagePair,
        stems: Stems,
        decided: Sequence[Row],
        before: "Advisor | None" = None,
    ) -> None:
        self.pair, self.languages = pair, (trained[pair[0]], trained[pair[1]])
        self.stems = stems
        spelled = (
            (self.languages[0].spell(word), self.languages[1].spell(sense))
            for each in decided
            if each["state"] == "accepted"
            for word in (each["word"], each["headword"])
            for sense in senses(each["translation"])
        )
        self._accepted: set[tuple[str, str]] = set(filter(all, spelled))
        self.space: Space = trained
        if before and before._accepted == self._accepted:
            self.space = before.space
        elif self._accepted:
            self.space = isogloss.update(trained, {pair: sorted(self._accepted)})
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
                    reason = f"you rejected it for {isolated(forms[0])}"
                    doubted.append(self._advice(word, each, side, reason))
                else:
                    kept.append(self._advice(word, each, side))
            results.append(kept + doubted)
        return results

    def _advice(self, word: str, each: Suggestion, side: int, *more: str) -> Advice:
        both = self.languages[side].spell(word), each.word
        is_own = (both[::-1] if side else both) in self._accepted
        reasons = ("you accepted it" if is_own and r == "dictionary" else r for r in each.evidence)
        evidence = *more, *map(plain_reason, reasons)
        return Advice(each.word, each.confidence, each.in_dictionary, evidence)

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
