"""The documents to search or mine, each with the number that results give for it."""

import os
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from isogloss.core.errors import InputError
from isogloss.formats import files
from isogloss.formats.labelled.documents import read_unlabelled
from isogloss.formats.sources import Encoding, encoding_of, name_of
from isogloss.text.bags import as_texts

DocumentSource = files.FilePath | Iterable[str]

_TABLES = {".csv", ".tsv", ".xlsx"}


@dataclass(frozen=True, eq=False)
class Collection:
    """Text ``i`` is the UTF-8 in ``data[starts[i]:starts[i + 1]]``, so that it can be mapped.

    ``lines`` count from 1. A folder's documents are numbered in order, and have ``files``.
    """

    name: str
    data: np.ndarray
    starts: np.ndarray
    lines: np.ndarray
    files: list[str]

    def __len__(self) -> int:
        return len(self.lines)

    def texts(self, rows: Iterable[int]) -> list[str]:
        data, starts = self.data.data, self.starts
        return [str(data[starts[row] : starts[row + 1]], "utf-8", "replace") for row in rows]

    @property
    def checksum(self) -> int:
        checksum = zlib.crc32("\n".join(self.files).encode(errors="replace"))
        for part in (self.data, self.starts, self.lines):
            checksum = zlib.crc32(part.data, checksum)
        return checksum


def read_collection(source: DocumentSource, encoding: Encoding = "utf-8") -> Collection:
    """Read a document a line, a table's text column, a folder of files, or texts in memory."""
    name, names = name_of(source, "the documents"), []
    numbered: Iterable[tuple[int, str]]
    if not isinstance(source, str | os.PathLike):
        numbered = enumerate(as_texts(source, "document"), 1)
    elif files.local_path(source).is_dir():
        read = read_unlabelled(source, encoding=encoding_of(source, encoding))
        numbered, names = enumerate(read.texts, 1), read.places
    elif _TABLES.intersection(map(str.lower, Path(source).suffixes)):
        read = read_unlabelled(source, encoding=encoding_of(source, encoding))
        numbered = zip([int(at.rpartition(":")[2]) for at in read.places], read.texts, strict=True)
    else:
        numbered = _lines(source, encoding_of(source, encoding))
    data, starts, lines = bytearray(), [0], []
    for line, text in numbered:
        if text := text.strip():
            data += text.encode(errors="replace")
            starts.append(len(data))
            lines.append(line)
    if not lines:
        raise InputError(f"{name} holds no documents. Put one on each line.")
    return Collection(name, np.frombuffer(data, np.uint8), np.array(starts), np.array(lines), names)


def _lines(path: files.FilePath, encoding: str) -> Iterator[tuple[int, str]]:
    blocks = files.read_text(path, encoding=encoding)
    first = next(blocks)
    files.refuse_structured(first, path, "Extract its text into a plain file, a document a line.")
    for number, lines in files.split_lines(chain([first], blocks), path):
        yield from enumerate(lines, number)
