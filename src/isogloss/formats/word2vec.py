"""Writing vectors in word2vec's text and binary formats."""

import logging
import re
from collections.abc import Sequence

import numpy as np

from isogloss import progress
from isogloss.errors import InputError
from isogloss.formats.files import FilePath, replacing

logger = logging.getLogger(__name__)

_BATCH = 1024
_SEPARATOR = re.compile(r"[ \t\n\r\v\f\0]")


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
