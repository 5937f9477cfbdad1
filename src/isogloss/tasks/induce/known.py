"""What the dictionary has already, and whether a word is a form of one of its headwords."""

from collections.abc import Iterable

from isogloss.space.space import Space
from isogloss.text.lexicon import LanguagePair, lexicon_between

COMPARED = 5  # Meanings of a form, of which one must be its lexeme's.
_FUNCTION_WORDS = 30
_AGREEING, _DIFFERING = 6.0, 0.7  # What the meanings do to the odds that two words are one lexeme.


def belongs(confidence: float, agrees: bool, other: float) -> bool:
    """Weigh the morphology's ``confidence`` in a tie against the meanings of its two words.

    ``other`` is the chance of the word's own meaning, which counts against it if they differ.
    """
    return confidence * (_AGREEING if agrees else _DIFFERING * (1 - other)) >= 1 - confidence


class Known:
    """``senses`` has the headwords with a gloss in the target language, be it only PREP."""

    def __init__(self, space: Space, pair: LanguagePair) -> None:
        source, target = pair
        self._morphology = space.morphology(target)
        self._function_words = set(space[target].words[:_FUNCTION_WORDS])
        self.senses = dict(lexicon_between(space.lexicons, *pair).entries.translations())
        stems = [each for each in space.models.listed.get(source, ()) if not each.is_bound]
        self._entries = {each.headword: each for each in reversed(stems)}
        self._headwords = {form: each.headword for each in stems for form in each.forms}
        for each in (each for each in stems if each.glossed_in == target and each.glosses):
            senses = self.senses.setdefault(each.headword, list(each.glosses))
            self.senses |= {form: senses for form in each.forms if form not in self.senses}

    def headword(self, word: str) -> str:
        """The headword under which a word is listed, as an allomorph or a plural may be."""
        return word if word in self._entries else self._headwords.get(word, word)

    def written(self, headword: str) -> str:
        return entry.written if (entry := self._entries.get(headword)) else headword

    def part_of_speech(self, headword: str) -> str:
        return entry.part_of_speech if (entry := self._entries.get(headword)) else ""

    def lemmas(self, senses: Iterable[str]) -> set[str]:
        """The target's lexemes in some translations. "to eat" gives only "eat"."""
        words = [
            word
            for sense in senses
            for word in sense.split()
            if word == sense or word not in self._function_words
        ]
        return set(self._morphology.lemmas(words))
