"""Words as strings of sounds, in which the same affix looks the same on every stem.

A syllable's sign becomes a consonant and a vowel, an accent stands after its letter, and what is
said twice becomes one sign for "again".
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from anyascii import anyascii

from isogloss.text.words import code_points

LONG = "\ue000"  # The sound before, again.
REPEATED = "\ue001"  # The stem before, again, as in Malay "anak-anak".
_FIRST_VOWEL = 0xE010

_SYLLABLE = re.compile(
    r"((?:ETHIOPIC SYLLABLE|VAI SYLLABLE|CANADIAN SYLLABICS|CHEROKEE SMALL LETTER"
    r"|HIRAGANA LETTER|KATAKANA LETTER) .*?)(W?[AEIOU]{1,2})"
).fullmatch
_SYLLABARIES = (
    (0x1200, 0x1680),
    (0x2D80, 0x2DE0),
    (0x3040, 0x3100),
    (0xA500, 0xA640),
    (0xAB00, 0xABC0),
)
_HAS_SYLLABLE = re.compile("|".join(f"[{chr(a)}-{chr(b - 1)}]" for a, b in _SYLLABARIES)).search
_TWICE = re.compile(r"([^-]{3,})-\1").sub
_is_plain = re.compile(r"(?!.*(.)\1)[a-z]+").fullmatch
_WITH_VOWEL = re.compile(f".[{chr(_FIRST_VOWEL)}-\ue0ff]")


@cache
def _syllables() -> dict[int, str]:
    """A consonant is written as its first syllable. Unicode's names say which those are."""
    consonants: dict[str, str] = {}
    vowels: dict[str, str] = {}
    table = {}
    for code in (code for block in _SYLLABARIES for code in range(*block)):
        if found := _SYLLABLE(unicodedata.name(chr(code), "")):
            vowel = vowels.setdefault(found[2], chr(_FIRST_VOWEL + len(vowels)))
            table[code] = consonants.setdefault(found[1], chr(code)) + vowel
    return table


def to_sounds(words: Sequence[str]) -> list[str]:
    if not words:
        return []
    text = unicodedata.normalize("NFD", "\n".join(word.replace("\n", " ") for word in words))
    if _HAS_SYLLABLE(text):
        text = text.translate(_syllables())
    if "-" in text:
        lines = text.split("\n")
        text = "\n".join(
            [_TWICE(rf"\1{REPEATED}", each) if "-" in each else each for each in lines]
        )
    codes = code_points(text).copy()
    codes[1:][(codes[1:] == codes[:-1]) & (codes[1:] != ord("\n"))] = ord(LONG)
    return codes.tobytes().decode("utf-32-le", "surrogatepass").split("\n")


def to_letters(sounds: str) -> str | None:
    """Return the word that has these sounds, or None if none can be written."""
    if _is_plain(sounds):
        return sounds
    text = re.sub(f"(.){LONG}+", lambda found: found[1] * len(found[0]), sounds)
    text = re.sub(f"^(.+){REPEATED}", r"\1-\1", text)
    text = _WITH_VOWEL.sub(lambda found: _signs().get(found[0], found[0]), text)
    word = unicodedata.normalize("NFC", text)
    is_sound = not re.search("[\ue000-\ue0ff]", word) and to_sounds([word]) == [sounds]
    return word if is_sound and word[:1].isalpha() else None


@cache
def _signs() -> dict[str, str]:
    return {sounds: chr(code) for code, sounds in _syllables().items()}


@cache
def consonant_of(sound: str) -> int:
    """Return a number that like consonants share, such as s and š, or 0 for any other sound."""
    roman = anyascii(sound).lower()
    if not sound.isalpha() or not roman or roman[0] in "aeiou":
        return 0
    return ord(roman[0] if roman[0].isalpha() else "'")


def first_sounds(word: str) -> str:
    """Return one sound for each letter: a syllable's consonant, or a letter with no accent."""
    return word if word.isascii() else "".join(map(_first_sound, word))


@cache
def _first_sound(letter: str) -> str:
    return to_sounds([letter])[0][:1] or letter
