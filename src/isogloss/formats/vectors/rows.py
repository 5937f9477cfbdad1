"""What the readers of all vector formats share: checked sizes and a growing table of rows."""

import codecs
import logging
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from isogloss.core.errors import InputError, Remedy
from isogloss.core.limits import MAX_DIMENSIONS, MAX_ROWS
from isogloss.formats.sources import Source
from isogloss.formats.vectors.prefixes import OwnRows
from isogloss.store.files import FilePath

logger = logging.getLogger(__name__)


def check_shape(name: FilePath, rows: int, dimensions: int) -> None:
    if not (0 < rows <= MAX_ROWS and 0 < dimensions <= MAX_DIMENSIONS):
        raise InputError(
            f"{name}, line 1: the file claims {rows:,} rows of {dimensions:,} values; the limits "
            f"are 1 to {MAX_ROWS:,} rows of 1 to {MAX_DIMENSIONS:,}. "
            "Correct its header, or download it again."
        )


class VectorRows:
    """Collects usable rows. It grows with what is read, never with what a header promises.

    Words arrive decoded with ``surrogateescape``. ``unit`` is what their numbers count.
    """

    def __init__(
        self, source: Source, max_words: int | None, unit: str, language: str | None = None
    ) -> None:
        self.name, self.encoding = source.name, source.encoding
        self.max_words, self.unit = max_words, unit
        self.own = OwnRows(language)
        self._words: dict[str, None] = {}
        self._values = bytearray()
        self._repeated = self._cut = self._blank = 0
        self._saw_utf8 = False
        self._perhaps_latin: int | None = None

    @property
    def full(self) -> bool:
        return len(self._words) == self.max_words

    def add(self, numbers: Iterable[int], words: Sequence[str], vectors: np.ndarray) -> None:
        kept = []
        finite = np.isfinite(vectors).all(axis=1).tolist()
        for index, (number, word) in enumerate(zip(numbers, words, strict=True)):
            if self.full:
                break
            if not finite[index]:
                raise InputError(
                    f"{self.name}, {self.unit} {number}: the vector of {word!r:.40} holds nan or "
                    "infinity. Remove the row, or train the vectors again."
                )
            if not word.isascii():
                if self._is_cut(word, number):
                    self._cut += 1
                    continue
                word = unicodedata.normalize("NFC", word)
            if not word:
                self._blank += 1
            elif word in self._words:
                self._repeated += 1
            else:
                self._words[word] = None
                kept.append(index)
        self._values += vectors[kept].astype(np.float32, copy=False).tobytes()

    def finish(self) -> tuple[list[str], np.ndarray]:
        if self._perhaps_latin is not None and not self._saw_utf8:
            raise self._wrong_encoding(self._perhaps_latin)
        if not self._words and self.own.found:
            raise InputError(
                f"{self.name} has no word with the prefix of {self.own.language}. Its languages "
                f"include {', '.join(list(self.own.found)[:20])}. Use the code that the file uses."
            )
        if not self._words:
            raise InputError(f"{self.name} holds no word with a vector. Check the path.")
        skipped = [
            f"{count} {kind}"
            for count, kind in (
                (self._repeated, "repeated words (the first row of each is kept)"),
                (self._cut, "words cut in the middle of a UTF-8 character"),
                (self._blank, "rows with no word"),
            )
            if count
        ]
        if skipped:
            logger.warning("%s: skipped %s", self.name, " and ".join(skipped))
        vectors = np.frombuffer(self._values, np.float32).reshape(len(self._words), -1)
        return list(self._words), vectors

    def _is_cut(self, word: str, number: int) -> bool:
        """Whether a word stops inside a character. Any other undecodable word is refused."""
        with suppress(UnicodeEncodeError):
            word.encode()
            self._saw_utf8 = True
            return False
        if not codecs.lookup(self.encoding).name.startswith("utf-8"):
            raise self._wrong_encoding(number)
        raw = word.encode(errors="surrogateescape")
        try:
            codecs.getincrementaldecoder("utf-8")().decode(raw, final=False)
        except UnicodeDecodeError:
            raise self._wrong_encoding(number) from None
        # "café" in Windows-1252 also looks cut. The file's other words settle which it is.
        if raw[-1] >= 0xDF and raw[:-1].isascii() and self._perhaps_latin is None:
            self._perhaps_latin = number
        return True

    def _wrong_encoding(self, number: int) -> InputError:
        cause = f"{self.name}, {self.unit} {number}: the word is not {self.encoding} text."
        return InputError(cause, Remedy.VECTOR_ENCODING)
