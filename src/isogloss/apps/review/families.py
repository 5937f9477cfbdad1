"""The forms of a lexeme among a project's words, found without analysing them all."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice

from isogloss.apps.review.queue import folded
from isogloss.morphology.model import Morphology
from isogloss.morphology.sounds import first_sounds
from isogloss.space.space import Space

_STEMS = 10  # The commonest forms, whose stems find the rare ones.
_ANALYSED = 3000  # Of the words that have such a stem.


class Families:
    """``read`` gives the project's words, the commonest first. It is called on first use."""

    def __init__(self, space: Space, code: str, read: Callable[[], Iterable[str]]) -> None:
        self._space, self._code, self._read = space, code, read
        self._lemmas: dict[str, str] = {}

    @cached_property
    def _morphology(self) -> Morphology:
        return self._space.morphology(self._code)

    @cached_property
    def _sounds(self) -> dict[str, str]:
        return {word: first_sounds(word) for word in self._read()}

    @cached_property
    def _compounds(self) -> dict[str, list[str]]:
        having: dict[str, list[str]] = {}
        for word in (word for word in self._sounds if "-" in word):
            for part in filter(None, word.split("-")):
                having.setdefault(part, []).append(word)
        return having

    def lemmas(self, words: Sequence[str]) -> list[str]:
        if new := [word for word in dict.fromkeys(words) if word not in self._lemmas]:
            self._lemmas.update(zip(new, self._morphology.lemmas(new), strict=True))
        return [self._lemmas[word] for word in words]

    def forms(self, word: str) -> list[str]:
        """Return the words with this one's lemma, itself first."""
        [lemma], common = self.lemmas([word]), self._morphology.family(word)
        stems = {
            first_sounds(each.text)
            for form in (word, lemma, *common[:_STEMS])
            for each in self._morphology.morphemes(form, lemma)
            if each.kind == "stem"
        }
        found = (
            islice((each for each, sounds in self._sounds.items() if stem in sounds), _ANALYSED)
            for stem in sorted(stems)
        )
        alike = [each for some in found for each in some]
        rare = (each for each, own in zip(alike, self.lemmas(alike), strict=True) if own == lemma)
        return list(dict.fromkeys([word, *common, *rare]))

    def with_compounds(self, forms: Sequence[str]) -> set[str]:
        """Add the compounds that have one of the forms, as Saint-Esprit has "esprit"."""
        return {*forms, *(each for form in forms for each in self._compounds.get(form, ()))}

    @cached_property
    def _unaccented(self) -> dict[str, str]:
        return {folded(word): word for word in reversed(self._sounds)}

    def nearest(self, word: str) -> str:
        """Return the word if it is there, or else the commonest that differs only in accents."""
        return word if word in self._sounds else self._unaccented.get(folded(word), word)
