"""What `gloss` answers."""

from dataclasses import dataclass, replace
from functools import lru_cache

from isogloss.text.interlinear import Morph, Parse, edges


@dataclass(frozen=True)
class Gloss:
    """A word or phrase, written as ``text`` from ``start`` to ``end`` of its sentence.

    ``basis`` is "analysis" (a person's, of this word), "parse" (into a person's morphemes),
    "dictionary", "form" (of ``headword``), "phrase" (of the parallel text), "guess", "name" or
    "number" (both copied), or "unknown". ``confidence`` is the chance that it is right, where that
    was measured. ``usual`` is how the parallel text mostly translates a listed word, if its entry
    lacks that.
    """

    text: str
    start: int
    end: int
    gloss: str | None
    basis: str
    headword: str | None = None
    confidence: float | None = None
    alternatives: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()
    usual: str | None = None
    morphemes: tuple[Morph, ...] = ()
    part_of_speech: str | None = None

    @classmethod
    def of(cls, item: str, start: int, parse: Parse, basis: str) -> "Gloss":
        """For an item of a text line, which starts at ``start`` and may have punctuation."""
        before, text, _ = edges(item)
        start += len(before)
        found = cls(text, start, start + len(text), parse.gloss, basis, morphemes=parse.morphs)
        return replace(found, part_of_speech=parse.part_of_speech or None)

    @property
    def guessed(self) -> bool:
        return self.basis in ("parse", "form", "phrase", "guess", "name")

    @property
    def parse(self) -> Parse | None:
        if self.gloss is None:
            return None
        return _parse(
            self.morphemes or (Morph(self.text, self.gloss),), self.gloss, self.part_of_speech
        )


@lru_cache(1 << 14)
def _parse(morphs: tuple[Morph, ...], gloss: str, part_of_speech: str | None) -> Parse:
    own = Parse(morphs, "", part_of_speech or "")
    return own if own.gloss == gloss else own._replace(meaning=gloss)
