"""fastText's ``.bin`` models, with or without the magic number that newer ones start with."""

import struct
from collections.abc import Iterable
from dataclasses import replace
from mmap import mmap

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_DIMENSIONS, MAX_ROWS, MAX_TOKEN_LENGTH, MAX_WORD_BYTES
from isogloss.formats.files import map_bytes
from isogloss.formats.sources import Source
from isogloss.formats.vectors.rows import VectorRows, check_shape
from isogloss.space.subwords import SubwordTable
from isogloss.store.files import FilePath
from isogloss.text.ngrams import FASTTEXT

_MAGIC = struct.pack("<i", 793712314)
_NEWEST_VERSION = 12
_SUPERVISED = 3
_END_OF_LINE = "</s>"
_BATCH = 4096


def is_fasttext(head: bytes) -> bool:
    if head.startswith(_MAGIC):
        return True
    if len(head) < 32:
        return False
    dimensions, *_, loss, model = struct.unpack_from("<8i", head)
    return 0 < dimensions <= MAX_DIMENSIONS and 1 <= loss <= 4 and 1 <= model <= 3


def read_fasttext(
    blocks: Iterable[bytes], source: Source, max_words: int | None
) -> tuple[list[str], np.ndarray, tuple[SubwordTable, ...]]:
    """Return the words, their vectors as fastText computes them, and the n-gram table if any."""
    name = source.name
    try:
        words, own_rows, table, modern = _read(map_bytes(source.path, blocks), name)
    except (EOFError, struct.error):
        raise InputError(f"{name}: the fastText model is cut short. Download it again.") from None
    # N-grams are hashed as UTF-8, so no other encoding can be honoured.
    rows = VectorRows(replace(source, encodings="utf-8"), max_words, "word")
    for start in range(0, len(words), _BATCH):
        batch, vectors = words[start : start + _BATCH], own_rows[start : start + _BATCH]
        if table:
            with np.errstate(all="ignore"):  # A row that is not finite is refused next.
                vectors = _with_ngrams(batch, vectors, table, modern)
        rows.add(range(start + 1, start + 1 + len(batch)), batch, vectors)
        if rows.full:
            break
    return *rows.finish(), (table,) if table else ()


def _with_ngrams(
    words: list[str], own_rows: np.ndarray, table: SubwordTable, modern: bool
) -> np.ndarray:
    """The mean of each word's own row and its n-gram rows."""
    bare = _END_OF_LINE if modern else None  # Only old models give this token n-grams.
    lengths = np.array([0 if word == bare else len(word) + 2 for word in words])[:, None]
    sizes = np.arange(table.min_n, table.max_n + 1)
    # A lone bracket is no n-gram.
    fitting = np.maximum(lengths - sizes + 1 - 2 * (sizes == 1), 0)
    counts = fitting.sum(axis=1, keepdims=True).astype(np.float32)
    return (own_rows + counts * table.vectors(words)) / (counts + 1)


def _read(file: mmap, name: FilePath) -> tuple[list[str], np.ndarray, SubwordTable | None, bool]:
    modern = file[:4] == _MAGIC
    version = _unpack(file, "<2i")[1] if modern else 0
    if version > _NEWEST_VERSION:
        raise InputError(f"{name}: fastText version {version} is unknown. Use the .vec file.")
    dimensions, *_, model, buckets, min_length, max_length, _, _ = _unpack(file, "<12id")
    entries, word_count, _, _ = _unpack(file, "<3iq")
    pruned = _unpack(file, "<q")[0] if modern else -1
    check_shape(name, word_count, dimensions)
    if not (word_count <= entries <= MAX_ROWS and 0 <= buckets <= MAX_ROWS):
        raise _damaged(name)
    if not (min_length >= 0 and 0 <= max_length <= MAX_TOKEN_LENGTH):
        raise _damaged(name)
    if not buckets or (version == 11 and model == _SUPERVISED):
        max_length = 0

    words = []
    for _ in range(entries):
        end = file.find(b"\0", file.tell(), file.tell() + MAX_WORD_BYTES + 1)
        if end < 0:
            raise _damaged(name) if len(file) - file.tell() > MAX_WORD_BYTES else EOFError
        # A word ends with a NUL, its count, and whether it is a label. Labels come last.
        words.append(file.read(end - file.tell()).decode(errors="surrogateescape"))
        file.read(10)
    if pruned >= 0 or (modern and _unpack(file, "?")[0]):
        raise InputError(
            f"{name} is a quantised or pruned fastText model. Use the full .bin or the .vec file."
        )

    if _unpack(file, "<2q") != (word_count + buckets, dimensions):
        raise _damaged(name)
    matrix = _matrix(file, word_count + buckets, dimensions)
    word_rows, ngram_rows = matrix[:word_count], matrix[word_count:]
    if buckets and not np.isfinite([ngram_rows.min(), ngram_rows.max()]).all():
        raise InputError(f"{name}: its n-gram rows hold nan or infinity. Train the model again.")
    # The output matrix is not needed, but a file that ends inside it was not downloaded whole.
    _matrix(file, *_unpack(file, "<x2q" if modern else "<2q"))
    table = SubwordTable(ngram_rows, max(min_length, 1), max_length, FASTTEXT)
    return words[:word_count], word_rows, table if table.min_n <= table.max_n else None, modern


def _unpack(file: mmap, layout: str) -> tuple[int, ...]:
    return struct.unpack(layout, file.read(struct.calcsize(layout)))


def _matrix(file: mmap, rows: int, columns: int) -> np.ndarray:
    """A view of the file, not a copy."""
    start, size = file.tell(), 4 * rows * columns
    if not (0 <= rows <= len(file) and 0 <= columns <= len(file) and start + size <= len(file)):
        raise EOFError
    file.seek(start + size)
    return np.frombuffer(file, "<f4", rows * columns, start).reshape(rows, columns)


def _damaged(name: FilePath) -> InputError:
    return InputError(
        f"{name}: the sizes in this fastText model contradict each other. "
        "Download it again, or use the .vec file."
    )
