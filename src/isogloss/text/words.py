"""Where words begin and end, in text that is already normalised."""

import re
from collections.abc import Callable

import numpy as np
import regex

from isogloss.text.spelling import LOOK_ALIKES, Spelling, typed

Splitter = Callable[[str], list[str]]

QUOTES = "'\""

_LETTER, _MORE = r"[\p{L}\p{N}]", r"[\p{L}\p{M}\p{N}]"
_JOINERS = (
    rf"['\-_·׳״](?={_LETTER})"
    rf"|[\u200c\u200d]+(?={_MORE})"
    r"|(?<=\p{ccc=Virama})\u200d"  # This spells the last letter of many Malayalam words.
    r"|(?<=\d)[.,](?=\d)"
)
# What Unicode's word boundaries (UAX 29) add: signs that are letters, and marks inside words.
_MODIFIER = r"[[\p{WB=ALetter}&&\p{Sk}]׳]"
_UNICODE_JOINERS = (
    rf"[[\p{{WB=ALetter}}\p{{WB=MidLetter}}\p{{WB=Format}}]--[:\p{{S}}]](?={_LETTER})"
    r"""|(?<=\p{Hebrew})["”](?=\p{Hebrew})"""
    rf"|{_MODIFIER}"
    r"|(?<=\p{L})`(?=\p{L})"  # It is typed for an apostrophe.
)
_AROUND = r"""[\p{Term}\p{Ps}\p{Pe}\p{Pi}\p{Pf}"'-]"""
_MOST_SIGNS = 3  # In a row, as in "||'a".


def with_look_alikes(signs: str) -> str:
    groups = (group for sign, group in LOOK_ALIKES.items() if sign and sign[0] in signs)
    return signs + "".join(each for each in "".join(groups) if not each.isalpha())


def word_pattern(first: str = "", inside: str = "", last: str = "") -> regex.Pattern[str]:
    """Match a word in which these signs are letters."""

    def run(signs: str, least: int) -> str:
        return f"[{regex.escape(with_look_alikes(signs))}]{{{least},{_MOST_SIGNS}}}"

    joiners = f"{_JOINERS}|{_UNICODE_JOINERS}"
    joiners += rf"|(?<!\d){run(inside, 1)}(?=\p{{L}})" if inside else ""
    opening = rf"(?:{run(first, 1)}(?=\p{{L}}))?" if first else ""
    closing = rf"(?:(?<!\d){run(last, 1)})?" if last else ""
    return regex.compile(
        rf"{opening}{_MODIFIER}?{_LETTER}{_MORE}*+(?:(?!\s)(?:{joiners}){_MORE}*+)*+{closing}",
        regex.V1,
    )


def signs_of(word: str) -> tuple[str, str, str]:
    """Return the signs at the start of a word, inside it and at its end."""
    first, middle, last = _EDGES(word).groups()
    return first, "".join(_SIGNS(middle)), last


_EDGES = regex.compile(r"([\p{P}\p{S}]*+)((?:.*[^\p{P}\p{S}])?)(.*)", regex.DOTALL).fullmatch
_SIGNS = regex.compile(r"(?<!\d)[\p{P}\p{S}](?!\d)").findall


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def lone_words(lines: str, signs: str) -> list[str]:
    """For each line, its word if it is only letters with punctuation around them, or else "".

    Most chunks of a corpus are so. The standard module finds them several times as fast as the
    full pattern does, given classes of just the characters that occur.
    """
    codes = np.flatnonzero(np.bincount(code_points(lines))).tolist()
    present = "".join(each for each in map(chr, codes) if each not in signs)
    letters, more, around = (
        re.escape("".join(regex.findall(kind, present)) + always)
        for kind, always in ((_LETTER, "a"), (_MORE, "a"), (_AROUND, " "))
    )
    return re.findall(rf"[{around}]*+(?:([{letters}][{more}]*+)[{around}]*+|.*)\n", lines)


class Alphabet:
    """Splits text by a spelling rule. A word that the rule lists keeps its signs."""

    def __init__(self, rule: Spelling) -> None:
        self._listed = frozenset(rule.listed)
        own = rule.first, rule.inside, rule.last
        places = zip(own, *map(signs_of, rule.listed), strict=True)
        first, inside, last = ("".join(sorted(set("".join(signs)))) for signs in places)
        self.signs = with_look_alikes(first + inside + last)
        self._words = word_pattern(*own).findall
        self._has_sign = re.compile(f"[{re.escape(self.signs)}]" if self.signs else "(?!)").search
        self._widest = word_pattern(first + QUOTES, inside, last + QUOTES).findall

    def __call__(self, text: str) -> list[str]:
        if not self._has_sign(text):
            return self._words(text)
        return [word for widest in self._widest(text) for word in self._within(widest)]

    def _within(self, word: str) -> list[str]:
        if word.isalnum():
            return [word]
        opening, closing = typed(word[0]), typed(word[-1])
        quoted = opening == closing and opening in QUOTES
        readings = [word, word[1:-1]] if quoted else [word]
        readings += [word[1:]] if opening in QUOTES else []
        readings += [word[:-1]] if closing in QUOTES else []
        # Quotation marks come off one at a time, and those that are letters stay.
        usual = self._words(word[1:-1] if quoted else word)
        for reading in readings:
            if typed(reading) in self._listed and (quoted or len(reading) >= len(usual[0])):
                return [reading]
        return usual
