"""The one rule that turns corpora, dictionaries, queries and documents into words."""

import unicodedata
from dataclasses import dataclass

import regex

_LETTERS = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*"
_JOINER = r"(?:['\-_·\u200c\u200d]\p{M}*|(?<=\d)[.,](?=\d))"
_WORD = regex.compile(rf"{_LETTERS}(?:{_JOINER}{_LETTERS})*")

# Typography that does not change which word is meant.
_PLAIN = str.maketrans(
    {"’": "'", "‘": "'", "\u2010": "-", "\u2011": "-", "\u00ad": None, "\ufeff": None}
)


@dataclass(frozen=True)
class Tokenizer:
    """Composes text (NFC), lower-cases it, keeps words and numbers and drops punctuation.

    With ``pretokenized``, whatever stands between spaces is a token.
    """

    keep_case: bool = False
    pretokenized: bool = False

    def __call__(self, text: str) -> list[str]:
        text = self._normalize(text)
        return text.split() if self.pretokenized else _WORD.findall(text)

    def word(self, entry: str) -> str:
        """Spell a query or dictionary entry as the corpus would. A phrase keeps single spaces."""
        return " ".join(self(entry))

    def _normalize(self, text: str) -> str:
        if not (self.pretokenized or text.isascii()):
            text = text.translate(_PLAIN)
        if not self.keep_case:
            text = text.lower()
        return unicodedata.normalize("NFC", text)
