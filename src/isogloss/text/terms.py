"""Phrases that are translated as a whole, such as "Roho Mtakatifu" for "Holy Spirit"."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from isogloss.text.lexicon import LanguagePair


@dataclass(frozen=True)
class Term:
    """``words`` are spelled as the corpus is, with spaces. A translation may be a single word."""

    words: str
    translation: str
    lines: int  # That have the term.
    shared: int  # Those of them whose other side has the translation.
    written: str  # With the text's own capitals.
    translation_written: str


@dataclass(frozen=True)
class Terms:
    """The terms of the first language of ``pair``, the commonest first."""

    pair: LanguagePair
    terms: tuple[Term, ...] = ()

    def find(self, words: Sequence[str]) -> Iterator[tuple[int, int, Term]]:
        """Yield the start and end of each term in a sentence. The first and longest one wins."""
        end = 0
        for start, word in enumerate(words):
            for parts, term in self._by_opening.get(word, ()) if start >= end else ():
                if parts == list(words[start : start + len(parts)]):
                    end = start + len(parts)
                    yield start, end, term
                    break

    @cached_property
    def _by_opening(self) -> dict[str, list[tuple[list[str], Term]]]:
        index: dict[str, list[tuple[list[str], Term]]] = {}
        for term in sorted(self.terms, key=lambda term: -term.words.count(" ")):
            parts = term.words.split(" ")
            index.setdefault(parts[0], []).append((parts, term))
        return index
