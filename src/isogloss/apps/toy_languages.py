"""Generates two inflecting languages that talk about the same world, in different sentences."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

_TOPICS = {
    "farm": "horse cow goat barn field farmer tractor meadow pig hen",
    "sea": "ship sailor harbour island whale anchor storm wave captain boat",
    "town": "street market baker bridge tower mayor shop garden lamp clock",
    "school": "teacher pupil book pencil lesson letter desk poem map ruler",
    "forest": "tree owl hunter mushroom river bear path cabin bird stone",
    "kitchen": "cook kettle spoon onion oven plate apple cake bowl lemon",
}
_ADJECTIVES = "old new big small red green dark bright warm cold quiet loud heavy light"
_VERBS = "help follow visit want need pull lift call paint greet guard clean"
# Each form has words that agree with it, as in real text. Nothing else could tell forms apart.
_NUMBERS = (  # The English suffix, Toy's, and the determiners.
    ("", "", ("this", "that", "one", "each")),
    ("s", "lar", ("these", "those", "two", "many")),
)
_TENSES = (  # For a singular subject, then a plural one: auxiliary, suffix, Toy's suffix, adverb.
    (("", "s", "ti", "often"), ("", "ed", "mun", "yesterday"), ("is", "ing", "sko", "now")),
    (("", "", "wel", "often"), ("", "ed", "mun", "yesterday"), ("are", "ing", "sko", "now")),
)
_CASES = (("", ""), ("near", "da"), ("with", "nen"), ("from", "sta"))
_FRIENDS = 5  # Words of each class that a noun keeps company with.

Pairs = list[tuple[str, str]]
_Choice = TypeVar("_Choice")


@dataclass(frozen=True)
class ToyData:
    """``held_out`` words are in the text but not the dictionary; ``unseen`` are in neither."""

    corpora: dict[str, list[str]]
    dictionary: Pairs
    held_out: Pairs
    unseen: Pairs


def generate(sentences: int = 20_000, seed: int = 0) -> ToyData:
    """Return generated text in "toy", which has cases and puts its verb last, and in "en"."""
    world = _World(np.random.default_rng(seed))
    random = world.random
    nouns, verbs = world.noun_pairs(), world.verb_pairs()
    unseen = [nouns[i] for i in sorted(random.choice(len(nouns), len(nouns) // 12, replace=False))]
    banned = {form for form, _ in unseen}
    toy = (world.sentence()[0] for _ in range(sentences))
    corpora = {
        "toy": [_written(words) for words in toy if banned.isdisjoint(words)],
        "en": [_written(world.sentence()[1]) for _ in range(sentences)],
    }
    seen = [pair for pair in nouns + verbs if pair[0] not in banned]
    held_out = [seen[i] for i in sorted(random.choice(len(seen), len(seen) // 5, replace=False))]
    dictionary = [pair for pair in seen if pair not in held_out]
    dictionary += [(world.stems[word], word) for word in world.uninflected]
    return ToyData(corpora, dictionary, held_out, unseen)


def _written(words: list[str]) -> str:
    return " ".join(filter(None, words)).capitalize() + "."


class _World:
    def __init__(self, random: np.random.Generator) -> None:
        self.random = random
        topics = [words.split() for words in _TOPICS.values()]
        self.nouns = [noun for topic in topics for noun in topic]
        self.adjectives, self.verbs = _ADJECTIVES.split(), _VERBS.split()
        determiners = [word for *_, words in _NUMBERS for word in words]
        self.uninflected = self.adjectives + determiners + [adverb for *_, adverb in _TENSES[0]]
        syllables = [consonant + vowel for consonant in "bfghjkprvz" for vowel in "aeiou"]
        self.stems: dict[str, str] = {}
        for word in self.nouns + self.verbs + self.uninflected:
            while word not in self.stems:
                stem = "".join(random.choice(syllables, 3))
                if stem not in self.stems.values():
                    self.stems[word] = stem
        self.company = {
            noun: [
                random.choice(group, size, replace=False).tolist()
                for group, size in ((self.adjectives, 3), (self.verbs, 3), (topic, _FRIENDS))
            ]
            for topic in topics
            for noun in topic
        }

    def noun_pairs(self) -> Pairs:
        return [
            (self.stems[noun] + number + case, noun + plural)
            for noun in self.nouns
            for plural, number, _ in _NUMBERS
            for _, case in _CASES
        ]

    def verb_pairs(self) -> Pairs:
        endings = {suffix: ending for tenses in _TENSES for _, ending, suffix, _ in tenses}
        return [
            (self.stems[verb] + suffix, verb + ending)
            for verb in self.verbs
            for suffix, ending in endings.items()
        ]

    def sentence(self) -> tuple[list[str], list[str]]:
        """Return the words of one event in Toy, and in English."""
        subject = self._any(self.nouns)
        _, verbs, friends = self.company[subject]
        verb, number = self._any(verbs), self._any((0, 1))
        auxiliary, ending, suffix, adverb = self._any(_TENSES[number])
        doer = self._phrase(subject, number, _CASES[0])
        other = self._phrase(self._any(friends), self._any((0, 1)), self._any(_CASES))
        toy = [*doer[0], *other[0], self.stems[adverb], self.stems[verb] + suffix]
        return toy, [*doer[1], auxiliary, verb + ending, *other[1], adverb]

    def _phrase(self, noun: str, number: int, case: tuple[str, str]) -> tuple[list[str], list[str]]:
        plural, suffix, determiners = _NUMBERS[number]
        modifiers = [self._any(determiners), self._any(self.company[noun][0])]
        toy = [*(self.stems[word] for word in modifiers), self.stems[noun] + suffix + case[1]]
        return toy, [case[0], *modifiers, noun + plural]

    def _any(self, choices: Sequence[_Choice]) -> _Choice:
        return choices[int(self.random.random() * len(choices))]
