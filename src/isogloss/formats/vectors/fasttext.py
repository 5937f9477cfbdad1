"""fastText's ``.bin`` models, with or without the magic number that newer ones start with."""

import struct
from collections.abc import Iterable

import numpy as np

from isogloss.errors import InputError
from isogloss.formats.files import FilePath
from isogloss.formats.vectors.rows import ByteCursor, VectorRows, check_shape
from isogloss.limits import MAX_DIMENSIONS, MAX_ROWS, MAX_TOKEN_LENGTH, MAX_WORD_BYTES
from isogloss.space.subwords import SubwordTable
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
    blocks: Iterable[bytes], name: FilePath, max_words: int | None
) -> tuple[list[str], np.ndarray, tuple[SubwordTable, ...]]:
    """Return the words, their vectors as fastText computes them, and the n-gram table if any."""
    try:
        words, own_rows, table, modern = _read(ByteCursor(blocks), name)
    except EOFError:
        raise InputError(f"{name}: the fastText model is cut short. Download it again.") from None
    # N-grams are hashed as UTF-8, so no other encoding can be honoured.
    remedy = "Use the model's .vec file, and name its encoding with --encoding."
    rows = VectorRows(name, "utf-8", max_words, "word", remedy)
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


def _read(
    cursor: ByteCursor, name: FilePath
) -> tuple[list[str], np.ndarray, SubwordTable | None, bool]:
    opening = cursor.take(4)
    modern = opening == _MAGIC
    version, dimensions = _unpack(cursor, "<2i") if modern else (0, *struct.unpack("<i", opening))
    if version > _NEWEST_VERSION:
        raise InputError(f"{name}: fastText version {version} is unknown. Use the .vec file.")
    *_, model, buckets, min_length, max_length, _, _ = _unpack(cursor, "<11id")
    entries, word_count, _, _ = _unpack(cursor, "<3iq")
    pruned = _unpack(cursor, "<q")[0] if modern else -1
    check_shape(name, word_count, dimensions)
    if not (word_count <= entries <= MAX_ROWS and 0 <= buckets <= MAX_ROWS):
        raise _damaged(name)
    if not (min_length >= 0 and 0 <= max_length <= MAX_TOKEN_LENGTH):
        raise _damaged(name)
    if not buckets or (version == 11 and model == _SUPERVISED):
        max_length = 0

    words = []
    for _ in range(entries):
        if (word := cursor.until(b"\0", MAX_WORD_BYTES)) is None:
            raise _damaged(name)
        words.append(word.decode(errors="surrogateescape"))
        cursor.take(9)  # Its count, and whether it is a label. Labels come last.
    if pruned >= 0 or (modern and cursor.take(1) != b"\0"):
        raise InputError(
            f"{name} is a quantised or pruned fastText model. Use the full .bin or the .vec file."
        )

    if _unpack(cursor, "<2q") != (word_count + buckets, dimensions):
        raise _damaged(name)
    word_rows = _matrix(cursor, word_count, dimensions)
    ngram_rows = _matrix(cursor, buckets, dimensions)
    if buckets and not np.isfinite([ngram_rows.min(), ngram_rows.max()]).all():
        raise InputError(f"{name}: its n-gram rows hold nan or infinity. Train the model again.")
    _skip_output_matrix(cursor, name, modern)
    table = SubwordTable(ngram_rows, max(min_length, 1), max_length, FASTTEXT)
    return words[:word_count], word_rows, table if table.min_n <= table.max_n else None, modern


def _skip_output_matrix(cursor: ByteCursor, name: FilePath, modern: bool) -> None:
    """It is not needed, but a file that ends inside it was not downloaded whole."""
    if modern:
        cursor.take(1)  # "Quantised", which counts only if the input matrix is.
    rows, columns = _unpack(cursor, "<2q")
    if rows < 0 or columns < 0:
        raise _damaged(name)
    for _ in cursor.pieces(4 * rows * columns):
        pass


def _unpack(cursor: ByteCursor, layout: str) -> tuple[int, ...]:
    return struct.unpack(layout, cursor.take(struct.calcsize(layout)))


def _matrix(cursor: ByteCursor, rows: int, columns: int) -> np.ndarray:
    values = bytearray()
    for piece in cursor.pieces(4 * rows * columns):
        values += piece
    return np.frombuffer(values, "<f4").reshape(rows, columns)


def _damaged(name: FilePath) -> InputError:
    return InputError(
        f"{name}: the sizes in this fastText model contradict each other. "
        "Download it again, or use the .vec file."
    )
