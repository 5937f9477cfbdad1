"""Text as word ids. A run of non-space characters is tokenised on first sight only."""

from array import array
from collections.abc import Iterator

import numpy as np

from isogloss.core.limits import MAX_TOKEN_LENGTH
from isogloss.text.chunk_kernels import number_chunks
from isogloss.text.tokenizer import Tokenizer

NEWLINE, TOO_LONG = -1, -2

_MOST_CHUNKS = 1 << 20  # Past this the cache starts anew, so that its memory is bounded.
_CHUNKS_PER_CALL = 1 << 16


class ChunkEncoder:
    """``word_ids`` numbers the words in the order in which they first occur."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.word_ids: dict[str, int] = {}
        self._tokenizer = tokenizer
        self._hashes = np.empty(_MOST_CHUNKS + _CHUNKS_PER_CALL, np.uint64)
        self._numbers = np.empty(_CHUNKS_PER_CALL, np.int32)
        self._new_spans = np.empty((_CHUNKS_PER_CALL, 2), np.int64)
        self._forget()

    def _forget(self) -> None:
        self._slots = np.zeros(1 << len(self._hashes).bit_length(), np.int32)
        # Chunk n is the words _ids[_starts[n]:_starts[n + 1]], and chunk 0 is a newline.
        self._ids, self._starts = array("i", [NEWLINE]), array("q", [0, 1])

    def encode(self, text: str) -> Iterator[np.ndarray]:
        """Yield word ids, with NEWLINE for a line's end and TOO_LONG for a token past the limit."""
        data, at = text.encode(errors="surrogatepass"), 0
        while at < len(data):
            if len(self._starts) > _MOST_CHUNKS:
                self._forget()
            table = self._hashes, self._slots, len(self._starts) - 1
            at, count, new = number_chunks(
                np.frombuffer(data, np.uint8), at, *table, self._numbers, self._new_spans
            )
            spans = map(slice, *self._new_spans[:new].T.tolist())
            self._learn(b"\n".join([*map(data.__getitem__, spans), b""]))
            yield self._words_of(self._numbers[:count])

    def _learn(self, chunks: bytes) -> None:
        words, ends = self._tokenizer.by_line(chunks.decode(errors="surrogatepass"))
        ids, first = self.word_ids, len(self._ids)
        self._starts.extend([first + end for end in ends])
        self._ids.extend(
            [ids.setdefault(w, len(ids)) if len(w) <= MAX_TOKEN_LENGTH else TOO_LONG for w in words]
        )

    def _words_of(self, chunks: np.ndarray) -> np.ndarray:
        starts = np.frombuffer(self._starts, np.int64)
        ends = starts[1:].take(chunks)
        lengths = ends - starts.take(chunks)
        shifts = np.repeat(ends - np.cumsum(lengths), lengths)
        return np.frombuffer(self._ids, np.int32).take(shifts + np.arange(len(shifts)))
