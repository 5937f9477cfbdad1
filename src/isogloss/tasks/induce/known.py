"""What the dictionary has already, and whether a word is a form of one of its headwords."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from isogloss.morphology.morphemes import stem_of
from isogloss.space.space import Space
from isogloss.text.lexicon import LanguagePair, lexicon_between

COMPARED = 5  # Meanings of a form, of which one must be its lexeme's.
_FUNCTION_WORDS = 30
_LEAST_STEM, _LEAST_SHARE = 3, 0.75  # What a form has of a headword, where nothing else ties them.


class Known:
    """``senses`` has the headwords with a gloss in the target language, be it only PREP."""

    def __init__(self, space: Space, pair: LanguagePair) -> None:
        source, target = pair
        self._morphology = space.morphology(target)
        self._lemmas: dict[str, str] = {}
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

    def analyse(self, senses: Iterable[str]) -> None:
        """Prepare `lemmas` for many translations at once, which is far quicker."""
        words = dict.fromkeys(word for sense in senses for word in sense.split())
        if new := [word for word in words if word not in self._lemmas]:
            self._lemmas.update(zip(new, self._morphology.lemmas(new), strict=True))

    def lemmas(self, senses: Sequence[str]) -> set[str]:
        """The target's lexemes in some translations. "to eat" gives only "eat"."""
        self.analyse(senses)
        return {self._lemmas[word] for word in self._content_words(senses)}

    def _content_words(self, senses: Sequence[str]) -> list[str]:
        found: list[str] = []
        for words in map(str.split, senses):
            found += [each for each in words if each not in self._function_words] or words
        return found

    @cached_property
    def glosses(self) -> dict[str, list[str]]:
        """The words that carry the meaning of each headword of one word."""
        return {word: self._content_words(e) for word, e in self.senses.items() if " " not in word}

    @cached_property
    def _meanings(self) -> dict[str, set[str]]:
        self.analyse(word for words in self.glosses.values() for word in words)
        return {word: self.lemmas(words) for word, words in self.glosses.items()}

    def inside(self, word: str, meant: set[str]) -> list[str]:
        """The headwords with one of these meanings that the word holds, or nearly."""
        shares = {}
        for other in (other for other, own in self._meanings.items() if own & meant):
            start, end = stem_of(other, word)
            if end - start >= _LEAST_STEM and other[start:end] in word:
                shares[self.headword(other)] = (end - start) / len(other)
        found = sorted(shares, key=shares.__getitem__, reverse=True)
        return [each for each in found if shares[each] >= _LEAST_SHARE and each in self.senses]
