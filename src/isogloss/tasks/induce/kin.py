"""Joins words that the morphology leaves apart, where they share a stem and a meaning.

The morphology reads only spelling, so it must be wary. Among words that are translated alike, a
likeness of spelling is seldom chance.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from isogloss.morphology.morphemes import stem_of
from isogloss.morphology.sounds import to_sounds

_COMPARED = 20  # The first words of a meaning, with which any other is compared.
_SAMPLE = 20_000  # The words that show how often a stem has another meaning.
_LEAST_STEM = 3
REGULAR = 3  # Meanings that must show a change, before it counts as one of the grammar's.
_COVERED = 0.6  # The stem's share of the shorter word, where the change is not regular.
_PURE = 0.2  # Of the words with that stem, those that have the meaning.

Change = tuple[str, str]


class Cut(NamedTuple):
    """Two words' shared stem, what stands before it in each, and what stands after it."""

    stem: str
    front: Change
    back: Change


def cut(one: str, other: str) -> Cut | None:
    start, end = stem_of(one, other)
    if end - start < 2 or (at := other.find(stem := one[start:end])) < 0:
        return None
    front, back = (one[:start], other[:at]), (one[end:], other[at + len(stem) :])
    return Cut(stem, (min(front), max(front)), (min(back), max(back)))


def _covers(found: Cut, one: str, other: str) -> bool:
    return len(found.stem) >= max(_LEAST_STEM, _COVERED * min(len(one), len(other)))


class Member(NamedTuple):
    """A family, as one of its words and its likely meanings."""

    word: str
    meanings: Sequence[str]
    is_listed: bool = False


def leaders(members: Sequence[Member]) -> list[int]:
    """Return for each member the earlier one whose lexeme it belongs to, or else its own place.

    The two have a meaning in common. Either they differ as words of other meanings do too, like
    Swahili mji and miji, or they share a long stem that mostly has this meaning.
    """
    sounds = to_sounds([each.word for each in members])
    holders: dict[str, list[int]] = defaultdict(list)
    pairs: list[tuple[int, int, str, Cut]] = []
    for at, member in enumerate(members):
        for meaning in member.meanings:
            for other in () if member.is_listed else islice(holders[meaning], _COMPARED):
                if found := cut(sounds[at], sounds[other]):
                    pairs.append((at, other, meaning, found))
        for meaning in member.meanings if member.is_listed else member.meanings[:1]:
            holders[meaning].append(at)
    fronts, backs = _regular(pairs, 1), _regular(pairs, 2)
    sample, spread = "\n".join(sounds[:_SAMPLE]), dict[str, int]()

    def is_pure(stem: str, meaning: str) -> bool:
        if stem not in spread:
            spread[stem] = sample.count(stem)
        return 1 + sum(stem in sounds[at] for at in holders[meaning]) >= _PURE * spread[stem]

    found_for: list[int] = list(range(len(members)))
    for at, other, meaning, found in pairs:
        if found_for[at] == at and (
            (found.front in fronts and found.back in backs)
            or (_covers(found, sounds[at], sounds[other]) and is_pure(found.stem, meaning))
        ):
            found_for[at] = found_for[other]
    return found_for


def _regular(pairs: list[tuple[int, int, str, Cut]], side: int) -> set[object]:
    """The changes at one end that are enough, by themselves, to relate words of many meanings."""
    alone = {(found[side], meaning) for *_, meaning, found in pairs if not any(found[3 - side])}
    uses = Counter(change for change, _ in alone)
    return {("", ""), *(change for change, count in uses.items() if count >= REGULAR)}
