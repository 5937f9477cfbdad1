"""What the space says about a word or a card, once it has learned from the decisions."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import isogloss
from isogloss.apps.review.families import Families
from isogloss.apps.review.lessons import Lessons, spelled, without
from isogloss.apps.review.queue import Row
from isogloss.apps.review.wording import plain_reason
from isogloss.space.space import Space, Suggestion
from isogloss.tasks.induce.headwords import Filer
from isogloss.tasks.induce.known import Known
from isogloss.tasks.induce.meanings import Meanings
from isogloss.text.lexicon import LanguagePair

SUGGESTIONS = 5
_FORMS_TRANSLATED = 12
_SAMPLE = 30  # The commonest words, which show whether the space gives confidences.


class Advice(NamedTuple):
    word: str
    confidence: float | None
    listed: bool
    evidence: tuple[str, ...]


@dataclass(frozen=True)
class Trained:
    """What decisions do not change. The ``space`` lists only what the person's own files do.

    ``capitals`` has each side's names as they are written, and ``bases`` the glosses' base forms.
    """

    space: Space
    pair: LanguagePair
    families: Sequence[Families]
    capitals: Sequence[Mapping[str, str]]
    bases: Mapping[str, str]

    @cached_property
    def filer(self) -> Filer:
        return Filer(self.space, self.pair)

    @cached_property
    def known(self) -> Known:
        return Known(self.space, self.pair)

    @cached_property
    def counts(self) -> dict[str, int | None]:
        return self.space.words(self.pair[0], int(self.space[self.pair[0]].counts is not None))

    @cached_property
    def parts_of_speech(self) -> list[str]:
        listed = self.space.models.listed.get(self.pair[0], ())
        return sorted({each.part_of_speech for each in listed if not each.is_bound} - {""})

    def meaning(self, translation: str) -> frozenset[str]:
        """What stays the same in "eat", "to eat" and "eats"."""
        words = self.space[self.pair[1]].spell(translation.replace(".", " "))
        return frozenset(self.known.lemmas([words]))


class Advisor:
    """Starts from the space as it was trained, so that an undone decision leaves no trace."""

    def __init__(self, trained: Trained, lessons: Lessons, before: "Advisor | None" = None) -> None:
        self.trained, self.pair, self._lessons = trained, trained.pair, lessons
        self.languages = source, _ = trained.space[self.pair[0]], trained.space[self.pair[1]]
        self._taught = lessons.pairs, lessons.lemmas, lessons.retired
        is_same = before and before._taught == self._taught
        self.space: Space = before.space if before and is_same else self._updated()
        self._lemmas = {source.spell(form): source.spell(head) for form, head in lessons.lemmas}
        # For each word, what people have said that it means, and does not, and how they said so.
        self._given: dict[str, dict[str, str]] = defaultdict(dict)
        self._refused: dict[str, dict[frozenset[str], str]] = defaultdict(dict)
        for pairs, how in (lessons.accepted, "you accepted it"), (lessons.glossed, "your gloss"):
            for word, sense in pairs:
                self._given[source.spell(word)].setdefault(sense, how)
        for pairs, how in (
            (lessons.rejected, "you rejected it"),
            (lessons.retired, "you retired it"),
        ):
            for word, sense in pairs:
                self._refused[source.spell(word)][trained.meaning(sense)] = how

    def _updated(self) -> Space:
        lessons, source = self._lessons, self.pair[0]
        space = without(self.trained.space, self.pair, lessons.retired)
        pairs = spelled(space, self.pair, lessons.pairs)
        lemmas = spelled(space, (source, source), lessons.lemmas)
        if not (pairs or lemmas):
            return space
        return isogloss.update(
            space,
            {self.pair: pairs} if pairs else None,
            lemmas={source: lemmas} if lemmas else None,
        )

    @cached_property
    def meanings(self) -> Meanings:
        trained, asked = self.trained, self.languages[0].words[:_SAMPLE]
        return Meanings(self.space, self.pair, trained.counts, asked, {}, bases=trained.bases)

    def senses(self, word: str) -> dict[str, str]:
        """Return what people say that a spelling or its headword means, each with who said so."""
        head = self._lemmas.get(word, word)
        listed = (s for s in self.trained.known.senses.get(head, ()) if not self.refusal(head, s))
        written = (self._written(sense) for sense in listed)
        return dict.fromkeys(written, "in your dictionary") | self._given.get(head, {})

    def can_place(self, pairs: Sequence[Sequence[str]]) -> bool:
        """Training refuses a dictionary of which no pair has both its words in the texts."""
        source, target = self.languages
        spelled_pairs = spelled(self.space, self.pair, pairs)
        return any(a in source.index and b in target.index for a, b in spelled_pairs)

    def is_decided(self, word: str) -> bool:
        """Whether a person has put this spelling under a headword."""
        return word in self._lemmas

    def refusal(self, word: str, translation: str) -> str | None:
        """Say how a person has refused this translation for a spelling or its headword."""
        if not (self._refused and translation):
            return None
        head = self._lemmas.get(word) or self.trained.families[0].lemmas([word])[0]
        refused = self._refused.get(word) or {
            meaning: how
            for meaning, how in self._refused.get(head, {}).items()
            if head in self.trained.known.senses  # A form that was moved out may look like one.
        }
        meaning = self.trained.meaning(translation) if refused else frozenset()
        return next((how for own, how in refused.items() if own and own <= meaning), None)

    def suggestions(self, word: str, side: int = 0) -> list[Advice]:
        """Translate one form, of either language."""
        spelling = self.languages[side].spell_query(word)
        found = self.space.translate(spelling, self.pair[side], self.pair[1 - side], SUGGESTIONS)
        advice = [self._advice(each, each.word, each.confidence, side) for each in found]
        return advice if side else self._heeded(self.languages[0].spell(word), advice)

    def for_cards(self, cards: Sequence[Row]) -> list[list[Advice]]:
        """Pool what each card's forms are given. Ask about many at once, which is quicker."""
        spell = self.languages[0].spell
        forms = [[spell(form) for form, _ in card["forms"]] for card in cards]
        self.meanings.ask([form for own in forms for form in own[:_FORMS_TRANSLATED]])
        return [
            self._heeded(spell(card["word"]), self._pooled(card, own))
            for card, own in zip(cards, forms, strict=True)
        ]

    def _pooled(self, card: Row, forms: list[str]) -> list[Advice]:
        meanings, found = self.meanings, []
        for each in meanings.of(forms)[:SUGGESTIONS]:
            best = meanings.suggestion(forms, each.lemma)
            is_rated = meanings.calibrated and (best.score is not None or meanings.is_linked)
            chance = each.chance * card["trust"] if is_rated else None
            is_name = card["guessed_kind"] == "name"
            word = best.word if is_name else meanings.wording(forms, each.lemma)
            found.append(self._advice(best, word, chance))
        if " " in card["word"] and card["suggestion"]:
            found.insert(0, Advice(card["suggestion"], None, False, ("matched as a whole",)))
        return found

    def _heeded(self, word: str, found: list[Advice]) -> list[Advice]:
        """What people gave comes first, and what they refused last."""
        spell = self.languages[1].spell
        said = [Advice(sense, None, True, (how,)) for sense, how in self.senses(word).items()]
        kept, doubted = list(said), []
        for each in (e for e in found if all(spell(e.word) != spell(s.word) for s in said)):
            if how := self.refusal(word, each.word):
                doubted.append(Advice(each.word, None, False, (how, *each.evidence)))
            else:
                kept.append(each)
        return (kept + doubted)[: max(SUGGESTIONS, len(said))]

    def _advice(self, each: Suggestion, word: str, chance: float | None, side: int = 0) -> Advice:
        reasons = tuple(map(plain_reason, each.evidence))
        return Advice(self._written(word, 1 - side), chance, each.in_dictionary, reasons)

    def _written(self, word: str, side: int = 1) -> str:
        return self.trained.capitals[side].get(word, word)
