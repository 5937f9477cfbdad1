"""The one rule that turns corpora, dictionaries, queries and documents into words."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, NamedTuple, Self

import regex

from isogloss.core.errors import InputError, Remedy, import_extra
from isogloss.core.limits import MAX_TOKEN_LENGTH
from isogloss.text.spelling import Spelling
from isogloss.text.words import Alphabet, Splitter, lone_words

SEGMENTERS = ("zh", "ja", "icu")

# Latin, Greek and Cyrillic letters that need nothing but lower-casing.
_is_plain_word = re.compile(r"[0-9A-Za-zÀ-ÖØ-öø-įı-ľŁ-ɏΑ-ΡΣ-ώЀ-ҁ]+").fullmatch
_UNSPACED_RUN = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー]{1,1000}")
_THAI_LIKE_RUN = regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{1,1000}")
_DOTLESS_CODE = re.compile(r"(?:tr|tur|az|az[ej]|crh|gag)(?:[-_].*)?", re.IGNORECASE)
_DOTLESS_SHARE = 0.1  # Turkish has ı or İ for 40% of its i's, and names in English far fewer.
_CODE_WEIGHT = 100  # A language's code counts as so many of those letters.

# Typography that does not change which word is meant.
_PUNCTUATION = dict(zip("’‘\u2010\u2011", "''--", strict=True))
_INVISIBLE = re.compile(  # Soft hyphens, direction marks, Arabic stretching, glyph selectors.
    "[\u00ad\u061c\u0640\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufe00-\ufe0f\ufeff]"
)
_PRESENTATION_FORM = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\uff01-\uff9f]")  # Such as "ﬁ", "Ａ".
_DOTTED_I = re.compile("i\u0307+")
_INNER_ACCENT = regex.compile(r"(?<=[\p{L}\p{M}])´(?=\p{L})")
_INTONATION = re.compile("[՛՜՞՟]")  # Armenian writes these over a word's stressed vowel.
# Letters that Unicode encodes in two ways, which composing does not join.
_RECODED = {"ŀ": "l·", "Ŀ": "L·", "ত্\u200d": "ৎ"} | {
    f"{letter}്\u200d": chillu for letter, chillu in zip("ണനരലളക", "ൺൻർൽൾൿ", strict=True)
}
_OLD_CODING = re.compile("|".join(_RECODED))
_has_typography = re.compile(
    "[´ŀĿ\u200d"
    + "".join(each.pattern[1:-1] for each in (_INVISIBLE, _PRESENTATION_FORM, _INTONATION))
    + "]"
).search
_LONG_RUN = re.compile(rf"\S{{{MAX_TOKEN_LENGTH + 1}}}")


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
    ``"ja"``, finds the words of Chinese or Japanese, and ``"icu"`` those of Thai, Lao, Khmer or
    Burmese. No token depends on text beyond the nearest white space, so a corpus can be tokenised
    one distinct chunk at a time.

    ``spelling`` is the language's own rule. With ``dotless``, I is the capital of ı, as in Turkish.
    """

    keep_case: bool = False
    pretokenized: bool = False
    segmenter: str | None = None
    spelling: Spelling = field(default_factory=Spelling)
    dotless: bool = False

    @classmethod
    def of_vectors(cls) -> "Tokenizer":
        """For words that another tool spelled."""
        return cls(keep_case=True)

    def __post_init__(self) -> None:
        if self.segmenter not in (None, *SEGMENTERS):
            raise InputError(f"there is no segmenter {self.segmenter!r}. Choose zh, ja or icu.")
        if self.segmenter and self.pretokenized:
            raise InputError("text that is already tokenised needs no segmenter. Drop one option.")

    def for_code(self, code: str) -> Self:
        """Expect the capitals of the language that has this code."""
        return replace(self, dotless=bool(_DOTLESS_CODE.fullmatch(code)))

    def for_text(self, sample: str) -> Self:
        """Take the capitals that a language's own text shows. They outweigh what was expected."""
        signs = sample.count("ı") + sample.count("İ") + _CODE_WEIGHT * self.dotless
        return replace(self, dotless=signs > _DOTLESS_SHARE * (signs + sample.count("i")))

    def settings(self) -> dict[str, Any]:
        """Return what makes it differ from others, for the record of a run."""
        return {
            "keep_case": self.keep_case,
            "pretokenized": self.pretokenized,
            "segmenter": self.segmenter,
            "spelling": self.spelling.describe(),
        } | ({"dotless": True} if self.dotless else {})

    def lower(self, text: str) -> str:
        if self.dotless:  # Composing makes one letter of an I and its dot or accent.
            text = unicodedata.normalize("NFC", text).replace("I", "ı")
        return text.lower()

    def __call__(self, text: str) -> list[str]:
        return self.usual(self.split(text))

    def usual(self, words: list[str]) -> list[str]:
        """Give each word the spelling under which the language keeps it."""
        return self.spelling.respelled(words) if self.spelling.usual else words

    def split(self, text: str) -> list[str]:
        """Return the words as this text spells them."""
        if _is_plain_word(text):
            return [text if self.keep_case else self.lower(text)]
        return self._splitter(self._segmented(self.normalize(text)))

    def by_line(self, text: str) -> tuple[list[str], list[int]]:
        """Return the words of many short lines, and where among them each line ends."""
        text, split = self._segmented(self.normalize(text)), self._splitter
        lines = text.split("\n")[:-1]
        signs = split.signs if isinstance(split, Alphabet) else ""
        lone = [""] * len(lines) if self.pretokenized else lone_words(text, signs)
        words, ends = [], []
        for word, line in zip(lone, lines, strict=True):
            if word:
                words.append(word)
            else:
                words += split(line)
            ends.append(len(words))
        return self.usual(words), ends

    def _segmented(self, text: str) -> str:
        if not self.segmenter:
            return text
        segment = _load_segmenter(self.segmenter)
        runs = _THAI_LIKE_RUN if self.segmenter == "icu" else _UNSPACED_RUN
        return runs.sub(lambda run: f" {segment(run[0]).strip()} ", text)

    @cached_property
    def _splitter(self) -> Splitter:
        return str.split if self.pretokenized else Alphabet(self.spelling)

    def tokens(self, text: str) -> Iterator[Token]:
        """Yield the words of a call, each with its place in the text as it was given."""
        for number, line in enumerate(text.split("\n")):
            for chunk in re.finditer(r"\S+", line):
                normal, at = self.normalize(chunk[0]), 0
                bounds = self._bounds(chunk[0])
                words = self.split(chunk[0])
                for written, word in zip(words, self.usual(words), strict=True):
                    start = max(normal.find(written, at), at)
                    at = start + len(written)
                    first, last = (bounds[min(i, len(bounds) - 1)] for i in (start, at - 1))
                    yield Token(word, number, chunk.start() + first[0], chunk.start() + last[1])

    def _bounds(self, chunk: str) -> list[tuple[int, int]]:
        """For each character of the normalised chunk, the span of the letter that it came from."""
        letters = regex.finditer(r"\X", chunk)
        return [letter.span() for letter in letters for _ in self.normalize(letter[0])]

    def word(self, entry: str) -> str:
        """Spell a query or dictionary entry as the corpus would. A phrase keeps single spaces."""
        if (entry.isascii() and entry.isalnum()) or _is_plain_word(entry):
            return self.usual([entry if self.keep_case else self.lower(entry)])[0]
        rule = self.spelling
        if not rule.usual:
            return " ".join(self(entry))
        # Standing alone, "ja'" is the "jaʼ" of a text in which ' is a quotation mark.
        if known := rule.find(self.normalize(entry).strip()):
            return known
        phrase = " ".join(self(entry))
        return rule.find(phrase) or phrase

    def words(self, entries: list[str]) -> list[str]:
        """Return `word` of each of many entries."""
        found = self.usual(entries if self.keep_case else list(map(self.lower, entries)))
        pairs = zip(entries, found, strict=True)
        return [word if _is_plain_word(entry) else self.word(entry) for entry, word in pairs]

    def normalize(self, text: str) -> str:
        """Undo the typography of a text, and keep its punctuation."""
        if text.isascii():
            return text if self.keep_case else self.lower(text)
        text = unicodedata.normalize("NFC", text)
        if not self.pretokenized:
            for typographic, plain in _PUNCTUATION.items():
                text = text.replace(typographic, plain)
            if _has_typography(text):
                text = self._without_typography(text)
        if not self.keep_case:
            text = self.lower(text)
            # Unicode lowers the Turkish İ to an i with a second dot, which nobody types.
            text = _DOTTED_I.sub("i", text) if "\u0307" in text else text
        return unicodedata.normalize("NFC", text)

    def _without_typography(self, text: str) -> str:
        text = _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)
        text = _INVISIBLE.sub("", text)
        text = _OLD_CODING.sub(lambda old: _RECODED[old[0]], text)
        return _INNER_ACCENT.sub("'", _INTONATION.sub("", text))


def refuse_long(query: str) -> None:
    if len(query) > MAX_TOKEN_LENGTH and _LONG_RUN.search(query):
        raise InputError(
            f"{query[:20]!r}... is over the limit of {MAX_TOKEN_LENGTH} characters for a word. "
            "Put spaces between its words."
        )


def refuse_unsegmented(sample: str, name: str) -> None:
    """Refuse text with no spaces between its words, in which a whole clause would be one token."""
    sample = sample[:100_000]
    # Words average under two characters in the first scripts, and four to six in the others.
    for pattern, longest, languages, remedy in (
        (_UNSPACED_RUN, 3, "Chinese or Japanese", Remedy.SEGMENT),
        (_THAI_LIKE_RUN, 10, "in Thai, Lao, Khmer or Burmese script", Remedy.SEGMENT_ICU),
    ):
        runs = pattern.findall(sample)
        characters = sum(map(len, runs))
        if characters > longest * len(runs) and characters * 3 > sum(map(str.isalpha, sample)):
            cause = f"{name} is {languages} with no spaces between its words. Put them in."
            raise InputError(cause, remedy)


@cache
def _load_segmenter(name: str) -> Callable[[str], str]:
    """A function that puts spaces between words."""
    if name == "zh":
        cut = import_extra("rjieba", "cjk").cut
        return lambda text: " ".join(cut(text))
    if name == "icu":  # It chooses its dictionary by the script, whatever the locale.
        breaker = import_extra("icu4py.breakers", "icu").WordBreaker
        return lambda text: " ".join(breaker(text, ""))
    # Name the dictionary, so that another one on the machine cannot change the words.
    folder = import_extra("unidic_lite", "cjk").DICDIR
    options = f'-Owakati -d "{folder}" -r "{folder}/mecabrc"'
    return import_extra("fugashi", "cjk").GenericTagger(options).parse
