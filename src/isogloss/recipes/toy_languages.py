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
_NOUN_FORMS = (("", ""), ("s", "lar"))  # The English suffix, and Toy's.
_VERB_FORMS = (("s", "ti"), ("ed", "mun"), ("ing", "sko"))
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
    dictionary += [(world.stems[adjective], adjective) for adjective in world.adjectives]
    return ToyData(corpora, dictionary, held_out, unseen)


def _written(words: list[str]) -> str:
    return " ".join(filter(None, words)).capitalize() + "."


class _World:
    def __init__(self, random: np.random.Generator) -> None:
        self.random = random
        topics = [words.split() for words in _TOPICS.values()]
        self.nouns = [noun for topic in topics for noun in topic]
        self.adjectives, self.verbs = _ADJECTIVES.split(), _VERBS.split()
        syllables = [consonant + vowel for consonant in "bfghjkprvz" for vowel in "aeiou"]
        self.stems: dict[str, str] = {}
        for word in self.nouns + self.adjectives + self.verbs:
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
            for plural, number in _NOUN_FORMS
            for _, case in _CASES
        ]

    def verb_pairs(self) -> Pairs:
        forms = [(verb, *form) for verb in self.verbs for form in _VERB_FORMS]
        return [(self.stems[verb] + suffix, verb + ending) for verb, ending, suffix in forms]

    def sentence(self) -> tuple[list[str], list[str]]:
        """Return the words of one event in Toy, and in English."""
        subject = self._any(self.nouns)
        _, verbs, friends = self.company[subject]
        verb, (ending, suffix) = self._any(verbs), self._any(_VERB_FORMS)
        doer = self._phrase(subject, _CASES[0])
        other = self._phrase(self._any(friends), self._any(_CASES))
        toy = [*doer[0], *other[0], self.stems[verb] + suffix]
        return toy, [*doer[1], verb + ending, *other[1]]

    def _phrase(self, noun: str, case: tuple[str, str]) -> tuple[list[str], list[str]]:
        adjective, (plural, number) = self._any(self.company[noun][0]), self._any(_NOUN_FORMS)
        toy = [self.stems[adjective], self.stems[noun] + number + case[1]]
        return toy, [case[0], "the", adjective, noun + plural]

    def _any(self, choices: Sequence[_Choice]) -> _Choice:
        return choices[int(self.random.random() * len(choices))]
