"""Finds the words that share a stem with a given one, without reading them all."""

from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz import fuzz, process

from isogloss.tasks.gloss.forms import SHORTEST_STEM, stem_share

_NEAREST = 20


class Stems:
    def __init__(self, words: Iterable[str]) -> None:
        self._having: dict[str, list[str]] = defaultdict(list)
        for word in set(words):
            for part in _parts(word):
                self._having[part].append(word)

    def sharing(self, word: str) -> list[str]:
        """Return the most alike first."""
        others = {other for part in _parts(word) for other in self._having.get(part, ())} - {word}
        near = process.extract(word, sorted(others), scorer=fuzz.ratio, limit=_NEAREST)
        return [other for other, *_ in near if stem_share(word, other)]


def _parts(word: str) -> set[str]:
    return {word[at : at + SHORTEST_STEM] for at in range(len(word) - SHORTEST_STEM + 1)}
