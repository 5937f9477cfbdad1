"""Writing word2vec's text and binary formats, and reading the binary one."""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, filterfalse, islice

import numpy as np

from isogloss.core import progress
from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_WORD_BYTES
from isogloss.formats.sources import Source
from isogloss.formats.vectors.rows import VectorRows, check_shape
from isogloss.store.files import FilePath
from isogloss.store.outputs import writing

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

    Neither format can hold a space inside a word, so it is written as ``_``, or as more of them
    if that spelling is taken.
    """
    if vectors.ndim != 2 or len(words) != len(vectors):
        raise InputError(f"need one vector a word, got {len(words)} words and {vectors.shape}")
    words = _without_spaces(words)
    with writing(path) as stream, progress.task("Writing vectors", len(words), "words") as done:
        stream.write(b"%d %d\n" % vectors.shape)
        for start in range(0, len(words), _BATCH):
            batch = slice(start, start + _BATCH)
            stream.write(_as_rows(words[batch], vectors[batch], binary))
            done(len(words[batch]))


def _as_rows(words: Sequence[str], vectors: np.ndarray, binary: bool) -> bytes:
    # Nine significant digits tell any two float32 values apart.
    template = " ".join(["%.9g"] * vectors.shape[1]).encode()
    vectors = np.asarray(vectors, dtype="<f4")
    rows = (row.tobytes() if binary else template % tuple(row.tolist()) for row in vectors)
    return b"".join(b"%s %s\n" % (w.encode(), row) for w, row in zip(words, rows, strict=True))


def _without_spaces(words: Sequence[str]) -> list[str]:
    """gensim leaves a hole for a repeated word, which later comes back as a neighbour."""
    taken, written = set(words), list(words)
    for row, word in enumerate(words):
        if _SEPARATOR.search(word):
            spellings = (_SEPARATOR.sub("_" * size, word) for size in count(1))
            written[row] = next(filterfalse(taken.__contains__, spellings))
            taken.add(written[row])
    return written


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
    blocks: Iterator[bytes], source: Source, max_words: int | None, language: str | None
) -> tuple[list[str], np.ndarray]:
    header, _, body = next(blocks).partition(b"\n")
    promised, dimensions = map(int, header.split())
    check_shape(source.name, promised, dimensions)
    if " ".encode(source.encoding) != b" ":  # UTF-16 was meant for other files, not for this one.
        source = replace(source, encodings="utf-8")
    rows = VectorRows(source, max_words, "row", language=language)
    fields = _fields(chain([body], blocks), source.name, promised, dimensions)
    while not rows.full and (batch := list(islice(fields, min(_BATCH, max_words or _BATCH)))):
        numbers, words, values = zip(*batch, strict=True)
        spelled = [word.decode(source.encoding, "surrogateescape") for word in words]
        own = dict(rows.own.pick(spelled))
        vectors = np.frombuffer(b"".join(values[at] for at in own), "<f4").reshape(-1, dimensions)
        rows.add([numbers[at] for at in own], list(own.values()), vectors)
    return rows.finish()


def _fields(
    blocks: Iterator[bytes], name: FilePath, promised: int, dimensions: int
) -> Iterator[tuple[int, bytes, bytes]]:
    # The C tools end each vector with a newline, and gensim does not.
    row = re.compile(rb"(?s)\n*+([^ \0]{0,%d}+) (.{%d})" % (MAX_WORD_BYTES, 4 * dimensions))
    data, at = b"", 0
    for number in range(1, promised + 1):
        while not (found := row.match(data, at)):
            if len(data) - at > MAX_WORD_BYTES + 4 * dimensions + 1:
                raise InputError(f"{name}, row {number}: the file is damaged. Download it again.")
            if (block := next(blocks, None)) is None:
                raise InputError(
                    f"{name}, row {number}: the file ends here, but its header promises "
                    f"{promised:,} rows. Download it again."
                )
            data, at = data[at:] + block, 0
        yield number, found[1], found[2]
        at = found.end()
    if any(map(bytes.strip, chain([data[at:]], blocks))):
        logger.warning("%s: skipped all after the %d rows that its header gives", name, promised)
