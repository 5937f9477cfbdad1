"""A corpus as integers in memory-mapped files, so that memory follows the vocabulary."""

import logging
import re
import tempfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import IO

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_TOKEN_LENGTH
from isogloss.text.chunks import NEWLINE, TOO_LONG, ChunkEncoder
from isogloss.text.tokenizer import Tokenizer

logger = logging.getLogger(__name__)

MAX_SENTENCE_LENGTH = 1000  # Longer lines are cut into sentences of this many tokens.
_TOKENS_PER_BLOCK = 1 << 20
_is_long_number = re.compile(r"(?:\D*+\d){6}").match  # As of a telephone or an account.


@dataclass(frozen=True)
class Corpus:
    """Sentence ``i`` is ``tokens[starts[i]:starts[i + 1]]``, and a token indexes ``words``."""

    words: list[str]
    counts: np.ndarray
    tokens: np.ndarray
    starts: np.ndarray
    fingerprint: str

    @property
    def sentence_count(self) -> int:
        return len(self.starts) - 1

    def vocabulary(self, min_count: int, max_words: int | None = None) -> np.ndarray:
        """Return the ids of the words that occur often enough, most frequent first."""
        return self._ranked[: np.count_nonzero(self.counts[self._ranked] >= min_count)][:max_words]

    @cached_property
    def _ranked(self) -> np.ndarray:
        return by_frequency(self.words, self.counts)

    def counted(self) -> dict[str, int]:
        """Return every word with its count, the commonest first. The result is shared."""
        return self._counted

    @cached_property
    def _counted(self) -> dict[str, int]:
        ranked = self.vocabulary(1)
        return dict(zip(self.spell(ranked), self.counts[ranked].tolist(), strict=True))

    def spell(self, ids: np.ndarray) -> list[str]:
        return [self.words[index] for index in ids.tolist()]

    def respelled(self, spellings: list[str]) -> "Corpus":
        """Give each word a new spelling. Words that then agree become one."""
        if spellings == self.words:
            return self
        ids: dict[str, int] = {}
        new = np.array([ids.setdefault(word, len(ids)) for word in spellings], np.int32)
        with tempfile.TemporaryFile() as file:
            for start in range(0, len(self.tokens), _TOKENS_PER_BLOCK):
                file.write(new.take(self.tokens[start : start + _TOKENS_PER_BLOCK]).data)
            tokens = _map(file, np.int32)
        counts = np.bincount(new, self.counts).astype(np.int64)
        checksum = zlib.crc32("\n".join([self.fingerprint, *spellings]).encode())
        return Corpus(list(ids), counts, tokens, self.starts, f"{len(tokens)}:{checksum:08x}")

    def opening(self, tokens: int) -> "Corpus":
        """Return the sentences within the first ``tokens``, as if nothing had followed them."""
        starts = self.starts[: np.searchsorted(self.starts, tokens, "right")]
        kept = self.tokens[: starts[-1]]
        words = self.words[: int(kept.max()) + 1]
        return Corpus(words, _count(kept, len(words)), kept, starts, f"{self.fingerprint}:{tokens}")

    def sentences(self, numbers: np.ndarray) -> "Corpus":
        """Return some of the sentences, in memory. The words and their counts stay."""
        starts = np.r_[0, np.cumsum(self.starts[numbers + 1] - self.starts[numbers])]
        return replace(self, tokens=self.tokens[self.places(numbers)], starts=starts)

    def places(self, numbers: np.ndarray) -> np.ndarray:
        """Return where the tokens of some sentences stand."""
        lengths = self.starts[numbers + 1] - self.starts[numbers]
        shifts = self.starts[numbers + 1] - np.cumsum(lengths)
        return np.repeat(shifts, lengths) + np.arange(lengths.sum())


def by_frequency(words: list[str], counts: np.ndarray) -> np.ndarray:
    """Return the ids of the words that may be saved, most frequent first.

    What is saved must not give the text away, so ties go by a hash and long numbers are left out.
    """
    hashes = np.array([zlib.crc32(word.encode(errors="surrogatepass")) for word in words])
    ranked = np.lexsort((hashes, -counts))
    return ranked[np.array([not _is_long_number(word) for word in words], bool)[ranked]]


def encode_corpus(
    blocks: Iterable[str], tokenizer: Tokenizer, name: str = "the corpus", keep_lines: bool = False
) -> Corpus:
    """Tokenise text in one pass. A newline ends a sentence, which may span several blocks.

    With ``keep_lines``, each line is one sentence, however long or empty.
    """
    encoder = ChunkEncoder(tokenizer)
    written = sentence_start = too_long = checksum = 0
    with tempfile.TemporaryFile() as token_file, tempfile.TemporaryFile() as start_file:
        start_file.write(np.zeros(1, np.int64).data)
        for ids in chain.from_iterable(map(encoder.encode, blocks)):
            tokens, gaps = ids[ids >= 0], np.flatnonzero(ids < 0)
            too_long += int(np.count_nonzero(ids[gaps] == TOO_LONG))
            line_ends = written + (gaps - np.arange(len(gaps)))[ids[gaps] == NEWLINE]
            written += len(tokens)
            ends = line_ends if keep_lines else _sentence_ends(sentence_start, line_ends, written)
            sentence_start = int(ends[-1]) if len(ends) else sentence_start
            token_file.write(tokens.data)
            start_file.write(ends.data)
            checksum = zlib.crc32(tokens.data, checksum)
        if too_long and not written:
            raise InputError(
                f"{name} has only words over the limit of {MAX_TOKEN_LENGTH} characters. "
                "Put spaces between them."
            )
        if not written:
            raise InputError(f"{name} holds no words. Give plain text, one sentence a line.")
        if sentence_start < written:
            start_file.write(np.array([written], np.int64).data)
        all_tokens, starts = _map(token_file, np.int32), _map(start_file, np.int64)
    if too_long:
        logger.warning(
            "%s: skipped %d words of more than %d characters", name, too_long, MAX_TOKEN_LENGTH
        )
    words = list(encoder.word_ids)
    checksum = zlib.crc32("\n".join(words).encode(), zlib.crc32(starts.data, checksum))
    counts = _count(all_tokens, len(words))
    return Corpus(words, counts, all_tokens, starts, f"{written}:{checksum:08x}")


def _count(tokens: np.ndarray, words: int) -> np.ndarray:
    counts = np.zeros(words, np.int64)
    for start in range(0, len(tokens), _TOKENS_PER_BLOCK):
        counts += np.bincount(tokens[start : start + _TOKENS_PER_BLOCK], minlength=words)
    return counts


def _sentence_ends(start: int, line_ends: np.ndarray, written: int) -> np.ndarray:
    """Return where the non-empty sentences after ``start`` end, with long lines cut up."""
    bounds = np.concatenate([[start], line_ends, [written]])
    cuts = [
        np.arange(bounds[line] + MAX_SENTENCE_LENGTH, bounds[line + 1], MAX_SENTENCE_LENGTH)
        for line in np.flatnonzero(np.diff(bounds) > MAX_SENTENCE_LENGTH)
    ]
    ends = np.sort(np.concatenate([line_ends, *cuts])).astype(np.int64)
    return ends[np.diff(ends, prepend=start) > 0]


def _map(file: IO[bytes], dtype: type) -> np.ndarray:
    # The mapping outlives the file's name and handle, so nothing is left behind after a kill.
    file.flush()
    return np.asarray(np.memmap(file, dtype, mode="r"))
