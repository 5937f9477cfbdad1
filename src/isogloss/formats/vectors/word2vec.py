"""Writing word2vec's text and binary formats, and reading the binary one."""

import logging
import re
from collections.abc import Iterable, Sequence

import numpy as np

from isogloss import progress
from isogloss.errors import InputError
from isogloss.formats.files import FilePath, replacing
from isogloss.formats.vectors.rows import ByteCursor, VectorRows, check_shape
from isogloss.limits import MAX_WORD_BYTES

logger = logging.getLogger(__name__)

_BATCH = 1024
_SEPARATOR = re.compile(r"[ \t\n\r\v\f\0]")
_HEADER = re.compile(rb"([0-9]{1,30}) +([0-9]{1,30}) *\r?\n")
_TEXT_ROW = re.compile(rb"\s*[^\n]*[ \t][-+]?[0-9.][-+.0-9eE]*\s*")
_NOT_TEXT = re.compile("[\0-\x08\x0e-\x1f\ufffd]")


def write_word2vec(
    path: FilePath, words: Sequence[str], vectors: np.ndarray, *, binary: bool = False
) -> None:
    """Write one row a word, atomically and without loss, compressed if the extension says so.

    Neither format can hold a space inside a word, so it is written as ``_``.
    """
    if vectors.ndim != 2 or len(words) != len(vectors):
        raise InputError(f"need one vector a word, got {len(words)} words and {vectors.shape}")
    if spaced := sum(1 for word in words if _SEPARATOR.search(word)):
        logger.warning("%s: wrote '_' for the spaces in %d words", path, spaced)
        words = [_SEPARATOR.sub("_", word) for word in words]
    # Nine significant digits tell any two float32 values apart.
    template = " ".join(["%.9g"] * vectors.shape[1]).encode()
    with replacing(path) as stream, progress.task("Writing vectors", len(words), "words") as done:
        stream.write(b"%d %d\n" % vectors.shape)
        for start in range(0, len(words), _BATCH):
            batch = np.asarray(vectors[start : start + _BATCH], dtype="<f4")
            rows = (row.tobytes() if binary else template % tuple(row.tolist()) for row in batch)
            labelled = zip(words[start : start + _BATCH], rows, strict=True)
            stream.write(b"".join(b"%s %s\n" % (word.encode(), row) for word, row in labelled))
            done(len(batch))


def is_binary(head: bytes) -> bool:
    """Whether a header is followed by raw floats. A faulty text row must still count as text."""
    header = _HEADER.match(head)
    if not header:
        return False
    body = head[header.end() :].lstrip(b"\r\n")
    row = body.partition(b"\n")[0]
    if len(row.split()) > int(header[2]) and _TEXT_ROW.fullmatch(row):
        return False
    return bool(_NOT_TEXT.search(body[:4096].decode(errors="replace")[:1024]))


def read_binary_vectors(
    blocks: Iterable[bytes], name: FilePath, encoding: str, max_words: int | None
) -> tuple[list[str], np.ndarray]:
    cursor = ByteCursor(blocks)
    header = cursor.until(b"\n", MAX_WORD_BYTES) or b"0 0"
    promised, dimensions = map(int, header.split())
    check_shape(name, promised, dimensions)
    if " ".encode(encoding) != b" ":  # UTF-16 was meant for other files: this one has ASCII spaces.
        encoding = "utf-8"
    rows = VectorRows(name, encoding, max_words, "row")
    first = 1
    while first <= promised and not rows.full:
        count = min(_BATCH, promised + 1 - first, max_words or _BATCH)
        numbers = range(first, first + count)
        words, values = zip(
            *(_read_row(cursor, name, number, promised, dimensions) for number in numbers),
            strict=True,
        )
        rows.add(
            numbers,
            [word.decode(encoding, "surrogateescape") for word in words],
            np.frombuffer(b"".join(values), "<f4").reshape(count, dimensions),
        )
        first += count
    if not rows.full and cursor.has_more():
        logger.warning("%s: skipped all after the %d rows that its header gives", name, promised)
    return rows.finish()


def _read_row(
    cursor: ByteCursor, name: FilePath, number: int, promised: int, dimensions: int
) -> tuple[bytes, bytes]:
    try:
        word = cursor.until(b" ", MAX_WORD_BYTES)
        if word is None or b"\0" in word:
            raise InputError(f"{name}, row {number}: the file is damaged. Download it again.")
        # The C tools end each vector with a newline, and gensim does not.
        return word.lstrip(b"\n"), cursor.take(4 * dimensions)
    except EOFError:
        raise InputError(
            f"{name}, row {number}: the file ends here, but its header promises {promised:,} "
            "rows. Download it again."
        ) from None
