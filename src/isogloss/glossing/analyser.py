"""Analyses the words of a sentence as the linguist would."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from heapq import nlargest
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from isogloss.core.network import Network, shipped
from isogloss.glossing.candidates import FEATURES, Candidates, candidates, described
from isogloss.glossing.clues import Token, clues, tokens, translated
from isogloss.glossing.inventory import STEM, Unit
from isogloss.glossing.memory import Memory
from isogloss.glossing.parsing import Parser
from isogloss.glossing.wording import GUESS_FEATURES, Translation
from isogloss.text.interlinear import Parse, Sentence

_CACHED_WORDS = 5000
_ALTERNATIVES = 4
_RIGHT_CUT = 0.5  # A wrong parse with the right number of morphemes is worth so much.
_GIVEN_HERE = 0.97  # A sentence that comes again is now and then glossed otherwise.


class Analysed(NamedTuple):
    """A parse is ``known`` if a person gave it for this word. ``confidence`` is its chance.

    An unknown stem has no gloss there, but ``guesses``, each with its chance if the parse is right.
    """

    parse: Parse
    confidence: float
    known: bool
    alternatives: tuple[Parse, ...] = ()
    guesses: tuple[tuple[str, float], ...] = ()


class Reading:
    """A sentence while its words are settled, from the first to the last."""

    def __init__(self, analyser: "Analyser", sentence: Sentence) -> None:
        self._memory = memory = analyser.memory
        self.tokens = tokens(sentence.words, memory.key)
        self.translation = Translation(translated(sentence.translation))
        self.found = [analyser.candidates(each, sentence) for each in self.tokens]
        self._units: list[tuple[Unit, ...]] = [()] * len(self.tokens)
        self._claims: list[set[int]] = [set() for _ in self.tokens]
        self._claimed = Counter[int]()
        self._unknown = [at for at, each in enumerate(self.found) if not each.is_known]
        for at, each in enumerate(self.found):
            self.settle(at, each.units[0] if each.units else ())

    def settle(self, at: int, units: tuple[Unit, ...]) -> None:
        self._units[at] = units
        if self.translation.words:
            stems = (each.gloss for each in units if each.slot == STEM)
            own = {place for g in stems for part in self.translation.places(g) for place in part}
            self._claimed.subtract(self._claims[at])
            self._claimed.update(own)
            self._claims[at] = own

    def _claimed_by_others(self, at: int) -> set[int]:
        return {place for place, n in self._claimed.items() if n > (place in self._claims[at])}

    def features(self, at: int) -> np.ndarray:
        own = np.sort(
            np.fromiter(clues(self.tokens, self._units, at, self.translation.words), np.uint64)
        )
        about = self.tokens[at], own, self.translation, self._claimed_by_others(at)
        return described(self._memory, self.found[at], *about)

    def guesses(self, at: int, piece: str) -> tuple[list[str], np.ndarray]:
        unknown = sorted({*self._unknown, at})
        ways = (at + 0.5) / len(self.tokens), (unknown.index(at) + 0.5) / len(unknown)
        about = self.translation, self._claimed_by_others(at), (*ways, len(unknown))
        found = list(self._memory.wording.guesses(self.tokens[at], piece, *about))
        return [gloss for gloss, _ in found], np.array([row for _, row in found], np.float32)


class Analyser:
    def __init__(self, memory: Memory, networks: Sequence[Network] = ()) -> None:
        """``networks`` rank the parses and the guesses, in place of those that are shipped."""
        self.memory, self._networks = memory, networks
        self._forget()

    def _forget(self) -> None:
        found = partial(candidates, self.memory, Parser(self.memory.inventory))
        self._candidates = lru_cache(_CACHED_WORDS)(found)

    def learn(self, sentences: Iterable[Sentence]) -> int:
        """As `Memory.learn`. What is learned counts from the next sentence on."""
        words = self.memory.learn(sentences)
        self._forget()
        return words

    def candidates(self, token: Token, sentence: Sentence) -> Candidates:
        word = sentence.words[token.item]
        cut = word.parse.morphs if word.parse and not word.guessed else ()
        forms = tuple(self.memory.spell(each.text) for each in cut)
        return self._candidates(token.key, forms if all(forms) else ())

    def analyse(self, sentence: Sentence) -> Iterator[tuple[Token, Analysed]]:
        """Yield each word that can be parsed. One that has a person's parse keeps it."""
        reading = Reading(self, sentence)
        earlier = self.memory.given_in(reading.tokens)
        for at, (token, found) in enumerate(zip(reading.tokens, reading.found, strict=True)):
            glosses = [each.gloss for each in found.parses]
            if given := sentence.words[token.item].approved:
                reading.settle(at, tuple(Unit.of(each.text, each) for each in given.morphs))
                yield token, Analysed(given, 1.0, True)
            elif found.parses:
                chances = self._chances(0, reading.features(at))
                if found.is_known and (here := earlier[at]) and here.gloss in glosses:
                    chances *= 1 - _GIVEN_HERE
                    chances[glosses.index(here.gloss)] += _GIVEN_HERE
                yield token, self._best(reading, at, chances)

    def _best(self, reading: Reading, at: int, chances: np.ndarray) -> Analysed:
        found = reading.found[at]
        sizes = np.array([len(each) for each in found.units])
        merits = chances + _RIGHT_CUT * (sizes[:, None] == sizes) @ chances
        best, *others = np.argsort(-merits, kind="stable").tolist()
        units, guesses = found.units[best], dict[str, float]()
        if len(unknown := [each.piece for each in units if not each.gloss]) == 1:
            glosses, features = reading.guesses(at, unknown[0])
            for gloss, chance in zip(glosses, self._chances(1, features).tolist(), strict=True):
                guesses[gloss] = guesses.get(gloss, 0) + chance
            gloss = max(guesses, key=guesses.__getitem__)
            units = tuple(each._replace(gloss=each.gloss or gloss) for each in units)
        reading.settle(at, units)
        alternatives = tuple(found.parses[each] for each in others[:_ALTERNATIVES])
        likeliest = tuple(nlargest(_ALTERNATIVES + 1, guesses.items(), key=itemgetter(1)))
        return Analysed(
            found.parses[best], float(chances[best]), found.is_known, alternatives, likeliest
        )

    def _chances(self, which: int, features: np.ndarray) -> np.ndarray:
        """Each row's chance. They add up to less than 1, as none may be right."""
        network = (self._networks or networks())[which]
        odds = np.exp(np.clip(network.log_odds(network.inputs(features)), -30, 30))
        return odds / (1 + odds.sum())


def networks() -> tuple[Network, Network]:
    found = shipped(__package__, "parses.json"), shipped(__package__, "stems.json")
    assert [each.features for each in found] == [list(FEATURES), list(GUESS_FEATURES)]
    return found
