"""An interlinear text, whichever file it came from."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

import regex

MorphKind = Literal["stem", "prefix", "suffix", "infix", "proclitic", "enclitic"]

BLANK = "***"
"""Stands for a gloss that nobody knows, as it does in Toolbox."""
CONTINUED = "←"
"""The gloss of a word whose phrase has its gloss under an earlier word."""

_SHORTEST_ROOT = 4  # A shorter form beside a stem is an affix, even if it is glossed with a word.
_GLOSS_WORD = regex.compile(r"(?<![\p{L}\p{M}\d])\p{L}[\p{Ll}\p{Lo}\p{M}'’]+(?![\p{L}\d])")
_SIGN = r"(?:[^\P{P}'’]|[<>|`+=~])"
_EDGES = regex.compile(rf"(?s)({_SIGN}*+)(.*?)({_SIGN}*)").fullmatch
_HAS_LETTER = regex.compile(r"[\p{L}\p{N}]").search


class Morph(NamedTuple):
    """``text`` has no hyphens, and is "" in a text with no morpheme line. ``gloss`` may be too."""

    text: str
    gloss: str
    kind: MorphKind = "stem"
    part_of_speech: str = ""
    headword: str = ""  # The lexicon's entry, as FLEx names it.
    homograph: str = ""


class Parse(NamedTuple):
    """``meaning`` is a gloss of the whole word, beside those of its morphs."""

    morphs: tuple[Morph, ...]
    meaning: str = ""
    part_of_speech: str = ""

    @property
    def gloss(self) -> str:
        return self.joined([each.gloss or BLANK for each in self.morphs])

    @property
    def forms(self) -> str:
        texts = [each.text for each in self.morphs]
        return self.joined([text or "∅" for text in texts]) if any(texts) else ""

    @property
    def categories(self) -> str:
        """The word's part of speech, or else those of its morphs."""
        by_morph = [each.part_of_speech for each in self.morphs]
        has_some = any(by_morph) and not self.part_of_speech
        return (
            self.joined([each or BLANK for each in by_morph]) if has_some else self.part_of_speech
        )

    @property
    def is_glossed(self) -> bool:
        return any(each.gloss for each in self.morphs)

    def joined(self, parts: Sequence[str]) -> str:
        """Put a hyphen between the morphs' parts, or an equals sign beside a clitic."""
        signs = (
            "=" if left.kind == "proclitic" or right.kind == "enclitic" else "-"
            for left, right in pairwise(self.morphs)
        )
        return "".join(sign + part for sign, part in zip(["", *signs], parts, strict=False))


class Word(NamedTuple):
    """An item of the text line, which may be punctuation or have some at its edges.

    A ``parse`` is a person's unless it is ``guessed``, by another program or else ``by_us``.
    Ours is ``repeated`` if a person gave it for this word elsewhere, in a text or a lexicon.
    A person's is ``corrected`` if it was given since the file was read, in place of the file's.
    """

    text: str
    parse: Parse | None = None
    guessed: bool = False
    by_us: bool = False
    confidence: float | None = None
    repeated: bool = False
    corrected: bool = False

    @property
    def is_new(self) -> bool:
        """Whether its file lacks this parse."""
        return self.by_us or self.corrected

    @property
    def is_punctuation(self) -> bool:
        return not edges(self.text)[1]

    @property
    def approved(self) -> Parse | None:
        """The glosses that a person gave."""
        is_given = self.parse and self.parse.is_glossed and not self.guessed
        return self.parse if is_given and not self.is_punctuation else None

    @property
    def is_open(self) -> bool:
        """Whether a guess would overwrite nothing but an earlier one of ours."""
        is_bare = not (self.parse and self.parse.is_glossed)
        return (is_bare or self.by_us) and bool(edges(self.text)[1])


class Sentence(NamedTuple):
    """``reference`` is its verse or its number in the text, and ``times`` are milliseconds.

    One with a ``fault``, which says where and why its tiers do not fit, is left as it is.
    """

    text: str
    words: tuple[Word, ...]
    translation: str = ""
    reference: str = ""
    speaker: str = ""
    times: tuple[int, int] | None = None
    title: str = ""
    fault: str = ""

    @classmethod
    def of(cls, text: str, translation: str = "", reference: str = "") -> "Sentence":
        return cls(text, tuple(map(Word, text.split())), translation, reference)

    @property
    def line(self) -> str:
        """The text if it is the items with spaces between them, and else those."""
        items = [each.text for each in self.words]
        return self.text if self.text.split() == items else " ".join(items)

    @property
    def starts(self) -> list[int]:
        """Where each item stands in the `line`."""
        line, starts, end = self.line, [], 0
        for word in self.words:
            starts.append(line.index(word.text, end))
            end = starts[-1] + len(word.text)
        return starts


@lru_cache(1 << 16)
def edges(item: str) -> tuple[str, str, str]:
    """Part a word from the punctuation around it. An apostrophe stays, as it may be a letter."""
    found = _EDGES(item) if _HAS_LETTER(item) else None
    return (found[1], found[2], found[3]) if found else ("", "", item)


@lru_cache(1 << 16)
def gloss_words(gloss: str) -> tuple[str, ...]:
    """The words in a gloss, without its grammatical labels: ``pull.down.PST`` has two."""
    return tuple(word.lower() for word in _GLOSS_WORD.findall(gloss))


def with_kinds(morphs: Sequence[Morph], signs: Sequence[str]) -> tuple[Morph, ...]:
    """Tell stems from affixes, where a file has only the ``signs`` between the morphs."""
    lexical = [at for at, each in enumerate(morphs) if gloss_words(each.gloss)]
    main = max(lexical or range(len(morphs)), key=lambda at: len(morphs[at].text))

    def kind(at: int) -> MorphKind:
        if at != main and signs[at if at < main else at - 1] == "=":
            return "proclitic" if at < main else "enclitic"
        if at == main or (at in lexical and not 0 < len(morphs[at].text) < _SHORTEST_ROOT):
            return "stem"
        return "prefix" if at < main else "suffix"

    return tuple(each._replace(kind=kind(at)) for at, each in enumerate(morphs))
