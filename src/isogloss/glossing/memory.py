"""All that a linguist's analyses have taught, and its stored form, which holds no running text."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import islice, starmap
from math import log
from typing import NamedTuple

import msgspec
import numpy as np

from isogloss.glossing.clues import Token, clues, tokens, translated
from isogloss.glossing.context import Context, Lessons, Weights, hashed
from isogloss.glossing.cutting import cut
from isogloss.glossing.inventory import STEM, Inventory, Unit, frame
from isogloss.glossing.tally import Tally
from isogloss.glossing.wording import Translation, Wording
from isogloss.store.records import check_array
from isogloss.text.interlinear import Morph, Parse, Sentence
from isogloss.text.lexicon import LanguagePair

_CUT_AT_ONCE = 12_000  # Words.
_SENTENCES_AT_ONCE = 4000
_RIVALS = 6
_LISTED = 0.5  # A lexicon's morph counts as if so many words had it.
_APOSTROPHES = "'’"


class Entry(NamedTuple):
    word: str
    parse: Parse
    pieces: tuple[str, ...]
    uses: int


@dataclass(frozen=True)
class Analyses:
    """What is stored: each analysed word, in the order of the alphabet.

    ``places`` are hashes of a sentence and a place in it, and ``chosen`` the entries given there.
    """

    pair: LanguagePair
    entries: list[Entry]
    places: np.ndarray
    chosen: np.ndarray
    weights: Weights
    wording: Wording

    def __post_init__(self) -> None:
        check_array(self.places, "u", None)
        check_array(self.chosen, "u", len(self.places))
        if len(self.chosen) and self.chosen.max() >= len(self.entries):
            raise ValueError("a place names an analysis that does not exist")
        if any(len(each.pieces) not in (0, len(each.parse.morphs)) for each in self.entries):
            raise ValueError("an analysis has not as many pieces as morphs")


Question = tuple[str, str]
"""What is asked, and of which letters: the glosses of a word or of a piece, or how a word ends."""


@lru_cache(1 << 14)
def questions(word: str, units: tuple[Unit, ...]) -> list[tuple[Question, str]]:
    """Return each question that a parse answers, with its answer."""
    return [
        (("word", word), "-".join(each.gloss for each in units) + " "),
        (("end", word[-2:]), units[-1].slot + " ends"),
        *((("piece", each.like), each.gloss) for each in units if each.gloss and each.piece),
    ]


class Memory:
    """``spell`` folds a word's capitals and typography."""

    def __init__(self, spell: Callable[[str], str], stored: Analyses | None = None) -> None:
        self.spell = lru_cache(1 << 16)(spell)
        self._inventory = Inventory()
        self._uncounted: list[tuple[str, Parse, int]] = []
        self.context = Context(stored.weights if stored else None)
        self.wording = _copied(stored.wording) if stored else Wording()
        self.parses = Tally()  # By word.
        self.answers = Tally()  # By question.
        self.categories = Tally()  # Words' parts of speech, by their stems and their frames.
        self.units: dict[tuple[str, Parse], tuple[Unit, ...]] = {}
        self._pieces: dict[tuple[str, Parse], tuple[str, ...]] = {}
        self._places: dict[int, tuple[str, Parse]] = {}
        if stored:
            for word, parse, pieces, uses in stored.entries:
                self._pieces[word, parse] = pieces
                self._count(word, parse, uses)
            chosen = (stored.entries[at][:2] for at in stored.chosen.tolist())
            self._places = dict(zip(stored.places.tolist(), chosen, strict=True))

    @property
    def inventory(self) -> Inventory:
        """It is counted when it is asked for, as training has no use for it."""
        for word, parse, weight in self._uncounted:
            forms = [self.spell(each.text) for each in parse.morphs]
            self._inventory.add(self.units[word, parse], parse.morphs, forms, weight)
        self._uncounted.clear()
        return self._inventory

    def stored(self, pair: LanguagePair) -> Analyses:
        # A word's own parses stay in their order, as the latest of equals is preferred.
        words = sorted({word for word, _ in self.units})
        keys = [(word, parse) for word in words for parse in self.parses[word]]
        entries = [Entry(w, p, self._pieces[w, p], int(self.parses[w][p])) for w, p in keys]
        rows, places = {key: row for row, key in enumerate(keys)}, sorted(self._places)
        chosen = np.array([rows[self._places[place]] for place in places], np.uint32)
        weights, wording = self.context.stored(), _copied(self.wording)
        return Analyses(pair, entries, np.array(places, np.uint64), chosen, weights, wording)

    def key(self, written: str) -> str:
        """An apostrophe at a word's edge is a quotation mark if only the word without is known."""
        word = self.spell(written)
        bare = word.strip(_APOSTROPHES)
        return bare if bare != word and self.parses[bare] and not self.parses[word] else word

    def given_in(self, sentence: Sequence[Token]) -> list[Parse | None]:
        """The parses that a person gave in this very sentence."""
        found = map(self._places.get, self._hashed_places(sentence))
        return [each and each[1] for each in found]

    def _hashed_places(self, sentence: Sequence[Token]) -> list[int]:
        """Each is hashed anew, so that the places of one sentence cannot be told from others."""
        digest = hashed.__wrapped__
        whole = digest(" ".join(self.spell(each.written) for each in sentence))
        return [digest(f"{whole} {at}") for at in range(len(sentence))]

    def add_listed(self, morphs: Iterable[Morph]) -> set[str]:
        """Know a lexicon's stems and affixes, and return the forms that the texts did not have."""
        listed = ((self.spell(each.text), each) for each in morphs if each.text and each.gloss)
        new = [(f, m) for f, m in listed if not (self.inventory.by_form[f] or self.parses[f])]
        for form, morph in new:
            self.inventory.add_morph(Unit.of(form, morph), morph, form, _LISTED)
        return {form for form, _ in new}

    def learn(self, sentences: Iterable[Sentence]) -> int:
        """Take in what people have analysed, and return how many words that is.

        The time depends on these sentences, and not on how many came before. One that came before
        is a correction, and its earlier analyses are forgotten.
        """
        read = [(each, tokens(each.words, self.spell)) for each in sentences]
        given = [[each.words[token.item].approved for token in own] for each, own in read]
        self._cut(
            (token.key, parse)
            for (_, own), parses in zip(read, given, strict=True)
            for token, parse in zip(own, parses, strict=True)
            if parse
        )
        new = [
            (own, parses, sentence.translation)
            for (sentence, own), parses in zip(read, given, strict=True)
            if self._remember(own, parses)
        ]
        for start in range(0, len(new) + 1, _SENTENCES_AT_ONCE):  # Even none load the kernel.
            lessons = Lessons()
            labels = cache(partial(self._labels, lessons))
            for own, parses, translation in new[start : start + _SENTENCES_AT_ONCE]:
                self._study(own, parses, Translation(translated(translation)), lessons, labels)
            self.context.learn(lessons)
        return sum(parse is not None for parses in given for parse in parses)

    def _cut(self, analysed: Iterable[tuple[str, Parse]]) -> None:
        new = iter([each for each in dict.fromkeys(analysed) if each not in self._pieces])
        while block := list(islice(new, _CUT_AT_ONCE)):
            spelled = [
                (word, tuple(each._replace(text=self.spell(each.text)) for each in parse.morphs))
                for word, parse in block
            ]
            pieces = cut(spelled, self.inventory.pieces.__getitem__)
            self._pieces.update(zip(block, pieces, strict=True))

    def _remember(self, sentence: Sequence[Token], parses: Sequence[Parse | None]) -> bool:
        """Return whether anything was new."""
        is_new = False
        for token, parse, place in zip(
            sentence, parses, self._hashed_places(sentence), strict=True
        ):
            if parse and (earlier := self._places.get(place)) != (token.key, parse):
                if earlier:
                    self._count(*earlier, -1)
                self._places[place], is_new = (token.key, parse), True
                self._count(token.key, parse, 1)
        return is_new

    def _count(self, word: str, parse: Parse, uses: int) -> None:
        had, pieces = parse in self.parses[word], self._pieces[word, parse]
        self.parses.add(word, parse, uses)
        units = self.units.get((word, parse)) or self._units(word, parse)
        self.units[word, parse] = units
        for question, answer in questions(word, units):
            self.answers.add(question, answer, uses)
        if pieces and had != (parse in self.parses[word]):
            weight = -1 if had else 1
            self._uncounted.append((word, parse, weight))
            for about in category_clues(units) if parse.part_of_speech else ():
                self.categories.add(about, parse.part_of_speech, weight)

    def _units(self, word: str, parse: Parse) -> tuple[Unit, ...]:
        pieces = self._pieces[word, parse] or [""] * len(parse.morphs)
        return tuple(map(Unit.of, pieces, parse.morphs))

    def usual_units(self, word: str) -> tuple[Unit, ...]:
        return self.units[word, parse] if (parse := self.parses.commonest(word)) else ()

    def _labels(self, lessons: Lessons, question: Question, answer: str) -> tuple[int, int] | None:
        """The answer, less this use of it, and its commonest rivals if it has any."""
        counts = self.answers[question]
        if len(counts) < 2 or answer not in counts:
            return None
        rivals = sorted(counts.keys() - {answer}, key=lambda each: (-counts[each], each))[:_RIVALS]
        priors = {each: log(counts[each] + 0.5) for each in rivals}
        return lessons.add_labels({answer: log(counts[answer] - 0.5)} | priors)

    def _study(
        self,
        sentence: Sequence[Token],
        parses: Sequence[Parse | None],
        translation: Translation,
        lessons: Lessons,
        labels: Callable[[Question, str], tuple[int, int] | None],
    ) -> None:
        """As in glossing, the words before are settled and those after have their usual parse."""
        around, stems = [self.usual_units(each.key) for each in sentence], set()
        for at, (token, parse) in enumerate(zip(sentence, parses, strict=True)):
            if not parse:
                continue
            units = self.units[token.key, parse]
            if asked := list(filter(None, starmap(labels, questions(token.key, units)))):
                span = lessons.add_clues(clues(sentence, around, at, translation.words))
                lessons.choices.extend(number for each in asked for number in (*span, *each))
            around[at] = units
            for unit in (each for each in units if each.slot == STEM and each.gloss):
                stems.add(unit.gloss)
                if token.is_name:
                    self.wording.add_name(unit.piece.capitalize(), unit.gloss)
        self.wording.add(sorted(stems), translation)


def category_clues(units: Sequence[Unit]) -> list[object]:
    """What shows a word's part of speech, the surest first."""
    stems = tuple(each.gloss for each in units if each.slot == STEM)
    slots = frame(units)
    return [(stems, slots), *([(stems, ())] if stems else []), *([((), slots)] * (len(slots) > 1))]


def _copied(wording: Wording) -> Wording:
    """With its words sorted, as the order in which they were met would spell out sentences."""
    return msgspec.json.decode(msgspec.json.encode(wording, order="sorted"), type=Wording)
