"""The morphs of the analysed words: how each is spelled, and what it may follow.

Each distinct word counts once, as a new word is more like a rare one than like a common one.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import log
from typing import NamedTuple

from isogloss.glossing.tally import Tally
from isogloss.text.interlinear import Morph, gloss_words

STEM, EDGE = "<stem>", "<edge>"
SHORTEST_NEAR = 3  # Letters of a stem that is still known with one of them changed.
_UNDERLYING = 0.2  # A morph's own form counts as a piece of so many words.


class Unit(NamedTuple):
    """A ``piece`` of a word with its ``gloss``, which is "" for an unknown stem.

    ``slot`` is the gloss again, or `STEM` for all of an open class. ``like`` is the known piece.
    """

    piece: str
    gloss: str
    slot: str
    like: str

    @classmethod
    def of(cls, piece: str, morph: Morph) -> "Unit":
        is_open = morph.kind == "stem" and (gloss_words(morph.gloss) or not morph.gloss)
        return cls(piece, morph.gloss, STEM if is_open else morph.gloss, piece)


BOUNDARY = Unit("", EDGE, EDGE, "")


def frame(units: Sequence[Unit]) -> tuple[str, ...]:
    return tuple(each.slot for each in units)


def shortened(piece: str) -> Iterator[str]:
    """The piece, and it less each letter. Two pieces that differ by one letter share one."""
    yield piece
    if len(piece) > SHORTEST_NEAR:
        yield from (piece[:at] + piece[at + 1 :] for at in range(len(piece)))


class Inventory:
    def __init__(self) -> None:
        self.words = 0.0
        self.units = Tally()  # By piece.
        self.by_form = Tally()  # Units, by their underlying form.
        self.near = Tally()  # Stems, by what `shortened` gives.
        self.silent = Tally()  # Units with no letters, by the slot before them.
        self.morphs = Tally()  # By piece and gloss.
        self.pieces = Tally()  # By gloss, and by gloss and the letter before.
        self.slots = Tally()  # By all that may stand before them.
        self.stems = Tally()  # By the slot before them.
        self.letters = Tally()  # Of stems, by the letter before.
        self.joints = Tally()  # The letter after a piece.
        self.frames = Tally()
        self.endings = Tally()  # The slots after the stem, by a word's last letters.
        self.openings = Tally()  # Its stems, by its first letters.
        self.neighbours = Tally()  # The slots on each side of a stem.
        self.paradigms = Tally()  # For each of those, the others that its stems also have.

    def add_morph(self, unit: Unit, morph: Morph, form: str, weight: float) -> None:
        """``form`` is the morph's text, spelled as pieces are."""
        self.morphs.add((unit.piece, unit.gloss), morph, weight)
        self.pieces.add(unit.gloss, unit.piece, weight)
        self.slots.add((), unit.slot, weight)
        self.by_form.add(form or unit.piece, unit, weight)
        if unit.piece:
            self.units.add(unit.piece, unit, weight)
        if unit.slot == STEM:
            self.stems.add((), unit.gloss, weight)
            for before, letter in pairwise(f" {unit.piece} "):
                self.letters.add(before, letter, weight)
                self.letters.add((), letter, weight)
            for key in shortened(unit.piece) if len(unit.piece) >= SHORTEST_NEAR else ():
                self.near.add(key, unit, weight)

    def add(
        self, units: Sequence[Unit], morphs: Sequence[Morph], forms: Sequence[str], weight: float
    ) -> None:
        """Count a word, or with a ``weight`` of -1 forget it."""
        self.words += weight
        word = "".join(each.piece for each in units)
        for unit, morph, form in zip(units, morphs, forms, strict=True):
            if unit.gloss:
                self.add_morph(unit, morph, form, weight)
            if unit.gloss and form and form != unit.piece:
                own = unit._replace(piece=form, like=form)
                self.add_morph(own, morph, form, _UNDERLYING * weight)
        earlier, before, at = EDGE, BOUNDARY, 0
        for unit in (*units, BOUNDARY):
            for context in (before.slot, (earlier, before.slot), before):
                self.slots.add(context, unit.slot, weight)
            self.pieces.add((unit.gloss, word[at - 1 : at]), unit.piece, weight)
            self.joints.add(before, word[at : at + 1], weight)
            self.joints.add((), word[at : at + 1], weight)
            if unit.slot == STEM and unit.gloss:
                self.stems.add(before.slot, unit.gloss, weight)
                self._add_neighbour(unit.gloss, "<" + before.slot, weight)
            elif unit.gloss and not unit.piece and unit is not BOUNDARY:
                self.silent.add(before.slot, unit, weight)
            if before.slot == STEM and before.gloss:
                self._add_neighbour(before.gloss, ">" + unit.slot, weight)
            earlier, before, at = before.slot, unit, at + len(unit.piece)
        self.slots.add((), EDGE, weight)
        self.frames.add((), frame(units), weight)
        for size in range(1, 6):
            self.endings.add(word[-size:], _ending(units), weight)
            self.openings.add(word[: size + 1], _opening(units), weight)

    def _add_neighbour(self, stem: str, slot: str, weight: float) -> None:
        had = slot in self.neighbours[stem]
        self.neighbours.add(stem, slot, weight)
        if had != (slot in self.neighbours[stem]):
            for other in self.neighbours[stem].keys() - {slot}:
                self.paradigms.add(other, slot, weight)
                self.paradigms.add(slot, other, weight)
                self.paradigms.add((), slot, weight)
                self.paradigms.add((), other, weight)

    def slot_chance(self, earlier: str, before: Unit, slot: str) -> float:
        chance = self.slots.chance((), slot, 0.02)
        chance = self.slots.chance(before.slot, slot, chance)
        chance = self.slots.chance((earlier, before.slot), slot, chance)
        return self.slots.chance(before, slot, chance)

    def spelling_chance(self, before: str, letter: str, unit: Unit) -> float:
        """The chance of a unit in its slot, after the slot ``before`` and a ``letter``."""
        if not unit.gloss:
            kinds = len(self.stems[()]) + 1
            chance = kinds / (self.stems.total(()) + kinds)
            for left, right in pairwise(f" {unit.piece} "):
                chance *= self.letters.chance(left, right, self.letters.chance((), right, 0.03))
            return chance
        chance = self.pieces.chance(unit.gloss, unit.like, 0)
        chance = self.pieces.chance((unit.gloss, letter), unit.like, chance)
        if unit.slot == STEM:
            chance *= self.stems.chance(before, unit.gloss, self.stems.chance((), unit.gloss, 0))
        return chance

    def paradigm_fit(self, units: Sequence[Unit]) -> float:
        """How much likelier its neighbours are for stems that inflect as each stem does."""
        fit, padded = 0.0, [BOUNDARY, *units, BOUNDARY]
        for before, unit, after in zip(padded, units, padded[2:], strict=False):
            if unit.slot == STEM and (had := self.neighbours[unit.gloss]):
                for slot in "<" + before.slot, ">" + after.slot:
                    usual = self.paradigms.chance((), slot, 0.01)
                    each = (n * self.paradigms.chance(o, slot, usual) for o, n in had.items())
                    chance = sum(each) / self.neighbours.total(unit.gloss)
                    fit += log(self.neighbours.chance(unit.gloss, slot, chance) / usual)
        return fit

    def joint_fit(self, units: Sequence[Unit]) -> float:
        """How much likelier than usual the letter after each piece is."""
        fit, rest = 0.0, "".join(each.piece for each in units)
        for unit in units:
            rest = rest[len(unit.piece) :]
            usual = self.joints.chance((), rest[:1], 0.03)
            fit += log(self.joints.chance(unit, rest[:1], usual) / usual)
        return fit

    def analogies(self, word: str, units: Sequence[Unit]) -> tuple[float, float]:
        """The log chances of the parse's ending and opening, among words that are spelled alike."""
        ending = opening = 0.01
        last, first = _ending(units), _opening(units)
        for size in range(1, 6):
            ending = self.endings.chance(word[-size:], last, ending)
            opening = self.openings.chance(word[: size + 1], first, opening)
        return log(ending), log(opening)


def _ending(units: Sequence[Unit]) -> tuple[str, ...]:
    slots = frame(units)
    return slots[slots.index(STEM) + 1 :] if STEM in slots else slots[1:]


def _opening(units: Sequence[Unit]) -> tuple[str, ...]:
    slots = frame(units)
    return tuple(each.gloss for each in units[: slots.index(STEM) + 1 if STEM in slots else 1])
