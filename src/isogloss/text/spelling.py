"""A language's spelling rule: which signs are letters, and which spellings are one word."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from isogloss.text.look_alikes import look_alikes

LOOK_ALIKES = {
    "'": "’‘ʼʻʽꞌꞋ´`′ʹˈ׳՚",
    '"': "”“״ʺˮ″",
    ":": "꞉ː˸∶",
    "!": "ǃ",
    "|": "ǀ",
    "||": "ǁ‖",
    "#": "ǂ≠",
    "=": "꞊",
    "-": "\u2010\u2011֊־˗",
    "·": "‧ꞏ∙",
    "་": "༌",
    **dict(zip("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹", strict=True)),  # As for tones.
    "": "\u200c\u180b\u180c\u180d\u180e\u180f",  # These only choose the shapes of letters.
}
"""What a keyboard has, and the characters that it is typed for, in every language."""

TYPED = {ord(each): sign for sign, group in LOOK_ALIKES.items() for each in group}
_LOOK_ALIKE = re.compile(f"[{''.join(LOOK_ALIKES.values())}]")
_FEW_WORDS = 100

Folds = tuple[tuple[str, str], ...]
"""Characters, each with what it counts as: another character, or nothing."""


def typed(word: str) -> str:
    return word.translate(TYPED) if _LOOK_ALIKE.search(word) else word


class Fold:
    """Gives the key that a word shares with its other spellings. A key is its own key."""

    def __init__(self, folds: Folds = (), caseless: bool = False) -> None:
        self._caseless = caseless
        table = _closed(TYPED | {ord(character): other for character, other in folds})
        # A Latin letter or a digit stands for one of another script only there, as in "к1уэ".
        in_ascii = {code: to for code, to in table.items() if to.isascii()}
        self._tables = table, in_ascii
        self._applies = re.compile(f"[{re.escape(''.join(map(chr, table)))}]").search

    def __call__(self, word: str) -> str:
        word = word.casefold() if self._caseless else word
        return word.translate(self._tables[word.isascii()]) if self._applies(word) else word

    def of_all(self, words: Sequence[str]) -> list[str]:
        """Return the keys of many words at once."""
        text = "\n".join(words).casefold() if self._caseless else "\n".join(words)
        if len(words) < _FEW_WORDS or text.count("\n") >= len(words):
            return list(map(self, words))
        if not (self._caseless or self._applies(text)):
            return list(words)
        for code, other in self._tables[0].items():
            if chr(code).isascii() and not other.isascii():
                return list(map(self, words))
            text = text.replace(chr(code), other)
        return text.split("\n")

    def first_by_key(self, words: Sequence[str]) -> dict[str, str]:
        return dict(zip(reversed(self.of_all(words)), reversed(words), strict=True))


def _closed(table: Mapping[int, str]) -> dict[int, str]:
    """Follow each chain of replacements to its end. In a circle, the first character stays."""
    closed: dict[int, str] = {}
    for code, other in table.items():
        if chr(code) not in (other := other.translate(closed)):
            closed = {key: to.replace(chr(code), other) for key, to in closed.items()}
            closed[code] = other
    return closed


@dataclass(frozen=True, repr=False)
class Spelling:
    """``first``, ``inside`` and ``last`` are the signs that are letters at those places of a word.

    Spellings that differ by ``same`` are one word. Those that differ by ``similar``, or by case,
    are two, but one answers for the other where that is unknown. The word is written as in
    ``usual``, which is in order of frequency. Words in ``apart`` stand only for themselves.

    ``headwords`` are the dictionary's own spellings, where one has other letters than the usual.
    ``cased`` has words as they are written inside a sentence, if the text has capitals.
    """

    first: str = ""
    inside: str = ""
    last: str = ""
    listed: tuple[str, ...] = ()  # Headwords that keep their signs, even where others do not.
    same: Folds = ()
    similar: Folds = ()
    usual: tuple[str, ...] = ()
    apart: tuple[str, ...] = ()
    headwords: tuple[str, ...] = ()
    cased: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"Spelling({self.describe()})"

    @cached_property
    def key(self) -> Fold:
        return Fold(self.same)

    @cached_property
    def loose_key(self) -> Fold:
        return Fold(self.same + self.similar, caseless=True)

    @cached_property
    def letters(self) -> Fold:
        """The key of the same letters in any encoding, with or without a dictionary's aids."""

        def is_encoding(one: str, other: str) -> bool:
            bare = unicodedata.normalize("NFD", one)[0]
            return other in ("", " ", bare) or bool(look_alikes([one, other]))

        return Fold(tuple(fold for fold in self.same if is_encoding(*fold)), caseless=True)

    def is_variant(self, word: str, other: str) -> bool:
        """Whether the rule takes one for the other, although their letters differ."""
        is_joined = word != other and self.loose_key(word) == self.loose_key(other)
        return is_joined and self.letters(word) != self.letters(other)

    def find(self, word: str) -> str | None:
        """Return the known spelling of a word. An exact match always wins."""
        if word in self._known:
            return word
        return self._by_key.get(self.key(word)) or self._by_loose_key.get(self.loose_key(word))

    def respelled(self, words: Sequence[str]) -> list[str]:
        """Return `find` of each word, or the word itself."""
        if len(words) < _FEW_WORDS:
            return [self.find(word) or word for word in words]
        known, keys = self._known, self.key.of_all(words)
        found = [w if w in known else self._by_key.get(k) for w, k in zip(words, keys, strict=True)]
        if all(found):
            return found  # type: ignore[return-value]
        loose = map(self._by_loose_key.get, self.loose_key.of_all(words), words)
        return [exact or other for exact, other in zip(found, loose, strict=True)]

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self.usual + self.apart)

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return self.key.first_by_key(self.usual)

    @cached_property
    def _by_loose_key(self) -> dict[str, str]:
        return self.loose_key.first_by_key(self.usual)

    def describe(self) -> str:
        """Say what is particular to this language, in the notation of ``--spelling``."""
        places = {"{}a": self.first, "a{}a": self.inside, "a{}": self.last}
        items = [form.format(sign) for form, signs in places.items() for sign in signs]
        for between, folds in (("=", self.same), ("~", self.similar)):
            items += [f"{_shown(one)}{between}{_shown(other)}" for one, other in folds]
        return " ".join(items) or "plain"


def _shown(character: str) -> str:
    """Marks and spaces cannot be seen on their own, nor typed."""
    visible = not character or character.isalnum() or "!" <= character <= "~"
    return character if visible else f"U+{ord(character):04X}"
