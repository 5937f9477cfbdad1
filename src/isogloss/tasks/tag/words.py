"""What the spelling of a word shows. A saved tagger depends on every rule of this file."""

import unicodedata
import zlib
from collections.abc import Iterable
from functools import cached_property
from itertools import groupby

import numpy as np
import regex

from isogloss.space.language import Language
from isogloss.tasks.tag.text import Text, pieces
from isogloss.text.capitals import has_capital

_AFFIX, _LONG = 5, 8
_POWERS = np.uint64(1_000_003) ** np.arange(1, _AFFIX + 1, dtype=np.uint64)
_LETTERS = {"Lu": "X", "Lt": "X", "Ll": "x", "Lo": "o", "Nd": "d", "No": "d", "Nl": "d"}
_MARKS = regex.compile(r"(\p{Quotation_Mark})|(\p{Sentence_Terminal})|(\p{Terminal_Punctuation})")


class Words:
    """A text in a language, with a value for each of its distinct words.

    A word with a hyphen or an apostrophe inside is known by its longest piece, its core. So it
    matters little whether the text to label cuts ``n'Uganda`` in two.
    """

    def __init__(self, text: Text, language: Language) -> None:
        self.text, self.language = text, language
        self.written = [unicodedata.normalize("NFC", word) for word in text.words]
        self.cores = [max(reversed(pieces(word)), key=len) for word in self.written]
        lowered = map(language.tokenizer.lower, self.cores)
        self.spellings = [language.spell(core) or core for core in lowered]
        self.capital = np.array([*map(has_capital, self.cores)], bool)

    @cached_property
    def forms(self) -> Text:
        """The text, with one word for all that share a spelling."""
        return self.text.respelled(self.spellings)

    @cached_property
    def attributes(self) -> dict[str, np.ndarray]:
        pairs = zip(self.written, self.cores, strict=True)
        found = {
            "any": np.zeros(len(self.cores), np.uint64),
            "word": _hashes(self.spellings),
            "rest": _hashes(_rest(word, core) for word, core in pairs),
            "shape": _hashes(map(shape, self.cores)),
            "script": _hashes(unicodedata.category(core[0])[0] for core in self.cores),
            "length": np.minimum([*map(len, self.spellings)], _LONG).astype(np.uint64),
        }
        found["name"] = found["word"] * self.capital
        for name, step in (("prefix", 1), ("suffix", -1)):
            letters = np.array([word[::step] for word in self.spellings], f"U{_AFFIX}")
            sums = np.cumsum(letters.view(np.uint32).reshape(-1, _AFFIX) * _POWERS, axis=1)
            found |= {f"{name}{size}": column for size, column in enumerate(sums.T, 1)}
        return found


def shape(word: str) -> str:
    """Such as Xx, XX, d.d or o, for letters with no case. Like marks of all scripts are one."""
    if word.isalpha():
        if word.islower():
            return "x"
        if word.isupper():
            return "XX"[: len(word)]
        if word.istitle():
            return "Xx"
    if not word[-1].isalnum() and (mark := _MARKS.match(word)):
        return '"' if mark[1] else "." if mark[2] else ","
    kinds = (
        _LETTERS.get(kind, letter)
        for letter in word
        if (kind := unicodedata.category(letter))[0] not in "MC" and letter not in "'’ʼ"
    )
    return "".join(kind for kind, _ in groupby(kinds))[:4]


def _rest(word: str, core: str) -> str:
    """What stands around the core, and whether an apostrophe opens or closes the word."""
    if word.isalpha():
        return ""
    return word.replace(core.strip("'’ʼ") or core, "_").lower().replace("’", "'").replace("ʼ", "'")


def _hashes(values: Iterable[str]) -> np.ndarray:
    return np.array([zlib.crc32(each.encode(errors="replace")) for each in values], np.uint64)
