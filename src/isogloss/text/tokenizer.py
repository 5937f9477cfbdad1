"""The one rule that turns corpora, dictionaries, queries and documents into words."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import regex

from isogloss.errors import InputError, import_extra

SEGMENTERS = ("zh", "ja")

_JOINER = (
    r"['\-_·׳״](?=[\p{L}\p{N}])"
    r"|[\u200c\u200d]+(?=[\p{L}\p{M}\p{N}])"
    r"|(?<=\p{ccc=Virama})\u200d"  # This spells the last letter of many Malayalam words.
    r"|(?<=\d)[.,](?=\d)"
)
_WORD = regex.compile(
    rf"[\p{{L}}\p{{N}}][\p{{L}}\p{{M}}\p{{N}}]*+(?:(?:{_JOINER})[\p{{L}}\p{{M}}\p{{N}}]*+)*+"
)
# Latin, Greek and Cyrillic letters that need nothing but lower-casing.
_is_plain_word = re.compile(r"[0-9A-Za-zÀ-ÖØ-öø-įı-ɏΑ-ΡΣ-ώЀ-ҁ]+").fullmatch
_UNSPACED_RUN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]{1,1000}")

# Typography that does not change which word is meant.
_PUNCTUATION = str.maketrans("’‘\u2010\u2011", "''--")
_INVISIBLE = re.compile(  # Soft hyphens, direction marks, Arabic stretching, glyph selectors.
    "[\u00ad\u061c\u0640\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufe00-\ufe0f\ufeff]"
)
_PRESENTATION_FORM = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\uff01-\uff9f]")  # Such as "ﬁ", "Ａ".
_DOTTED_I = re.compile("i\u0307+")
_INNER_APOSTROPHE = regex.compile(r"(?<=[\p{L}\p{M}])[ʼ´](?=\p{L})")


class Token(NamedTuple):
    """A word, its line from 0, and where that line writes it."""

    word: str
    line: int
    start: int
    end: int


@dataclass(frozen=True)
class Tokenizer:
    """Composes text (NFC), lower-cases it, keeps words and numbers and drops punctuation.

    With ``pretokenized``, whatever stands between spaces is a token. A ``segmenter``, ``"zh"`` or
    ``"ja"``, finds the words of Chinese or Japanese. No token depends on text beyond the nearest
    white space, so a corpus can be tokenised one distinct chunk at a time.
    """

    keep_case: bool = False
    pretokenized: bool = False
    segmenter: str | None = None

    def __post_init__(self) -> None:
        if self.segmenter not in (None, *SEGMENTERS):
            raise InputError(f"there is no segmenter {self.segmenter!r}. Choose zh or ja.")
        if self.segmenter and self.pretokenized:
            raise InputError("text that is already tokenised needs no segmenter. Drop one option.")

    def __call__(self, text: str) -> list[str]:
        if _is_plain_word(text):
            return [text if self.keep_case else text.lower()]
        text = self._normalize(text)
        if self.pretokenized:
            return text.split()
        if self.segmenter:
            segment = _load_segmenter(self.segmenter)
            text = _UNSPACED_RUN.sub(lambda run: f" {segment(run[0])} ", text)
        return _WORD.findall(text)

    def tokens(self, text: str) -> Iterator[Token]:
        """Yield the words of a call, each with its place in the text as it was given."""
        for number, line in enumerate(text.split("\n")):
            for chunk in re.finditer(r"\S+", line):
                normal, at = self._normalize(chunk[0]), 0
                bounds = self._bounds(chunk[0])
                for word in self(chunk[0]):
                    start = max(normal.find(word, at), at)
                    at = start + len(word)
                    first, last = (bounds[min(i, len(bounds) - 1)] for i in (start, at - 1))
                    yield Token(word, number, chunk.start() + first[0], chunk.start() + last[1])

    def _bounds(self, chunk: str) -> list[tuple[int, int]]:
        """For each character of the normalised chunk, the span of the letter that it came from."""
        letters = regex.finditer(r"\X", chunk)
        return [letter.span() for letter in letters for _ in self._normalize(letter[0])]

    def word(self, entry: str) -> str:
        """Spell a query or dictionary entry as the corpus would. A phrase keeps single spaces."""
        if (entry.isascii() and entry.isalnum()) or _is_plain_word(entry):
            return entry if self.keep_case else entry.lower()
        return " ".join(self(entry))

    def _normalize(self, text: str) -> str:
        if text.isascii():
            return text if self.keep_case else text.lower()
        text = unicodedata.normalize("NFC", text)
        if not self.pretokenized:
            text = _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)
            text = _INVISIBLE.sub("", text).translate(_PUNCTUATION)
            text = _INNER_APOSTROPHE.sub("'", text)
        if not self.keep_case:
            # Unicode lowers the Turkish İ to an i with a second dot, which nobody types.
            text = _DOTTED_I.sub("i", text.lower())
        return unicodedata.normalize("NFC", text)


def refuse_unsegmented(sample: str, name: str) -> None:
    """Refuse Chinese or Japanese without spaces, in which a whole clause would be one token."""
    sample = sample[:100_000]
    runs = _UNSPACED_RUN.findall(sample)
    characters = sum(map(len, runs))
    # The words of both languages average under two characters.
    if characters > 3 * len(runs) and characters * 3 > sum(map(str.isalpha, sample)):
        raise InputError(
            f"{name} is Chinese or Japanese with no spaces between its words. Add "
            "--segment LANG=zh or --segment LANG=ja, which need the 'cjk' extra. "
            'In a clone of isogloss, run: pip install ".[cjk]"'
        )


@cache
def _load_segmenter(name: str) -> Callable[[str], str]:
    """A function that puts spaces between words."""
    if name == "zh":
        cut = import_extra("rjieba", "cjk").cut
        return lambda text: " ".join(cut(text))
    # Name the dictionary, so that another one on the machine cannot change the words.
    folder = import_extra("unidic_lite", "cjk").DICDIR
    options = f'-Owakati -d "{folder}" -r "{folder}/mecabrc"'
    return import_extra("fugashi", "cjk").GenericTagger(options).parse
