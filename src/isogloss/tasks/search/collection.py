"""The documents to search or mine, each with the number that results give for it."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from isogloss.core.errors import InputError
from isogloss.formats.labelled.documents import read_unlabelled
from isogloss.formats.sources import Source
from isogloss.store.files import FilePath, local_path
from isogloss.text.bags import as_texts

DocumentSource = FilePath | Source | Iterable[str]

_TABLES = {".csv", ".tsv", ".xlsx"}


@dataclass(frozen=True, eq=False)
class Collection:
    """Text ``i`` is the UTF-8 in ``data[starts[i]:starts[i + 1]]``, so that it can be mapped.

    ``lines`` count from 1. A folder's documents are numbered in order, and have ``files``.
    Those are named from the ``folder``, which is never saved.
    """

    data: np.ndarray
    starts: np.ndarray
    lines: np.ndarray
    files: list[str]
    folder: str = ""

    def __len__(self) -> int:
        return len(self.lines)

    def texts(self, rows: Iterable[int]) -> list[str]:
        data, starts = self.data.data, self.starts
        return [str(data[starts[row] : starts[row + 1]], "utf-8", "replace") for row in rows]

    def file(self, row: int) -> str | None:
        return str(Path(self.folder, self.files[self.lines[row] - 1])) if self.files else None

    @property
    def checksum(self) -> int:
        checksum = zlib.crc32("\n".join(self.files).encode(errors="replace"))
        for part in (self.data, self.starts, self.lines):
            checksum = zlib.crc32(part.data, checksum)
        return checksum


def read_collection(source: Source) -> Collection:
    """Read a document a line, a table's text column, a folder of files, or texts in memory."""
    folder, names = "", []
    numbered: Iterable[tuple[int, str]]
    if not source.path:
        numbered = enumerate(as_texts(source.content, "document"), 1)
    elif source.is_folder:
        read = read_unlabelled(source)
        numbered, folder = enumerate(read.texts, 1), str(local_path(source.path))
        names = [Path(place).relative_to(folder).as_posix() for place in read.places]
    elif _TABLES.intersection(map(str.lower, Path(source.path).suffixes)):
        read = read_unlabelled(source)
        numbered = zip([int(at.rpartition(":")[2]) for at in read.places], read.texts, strict=True)
    else:
        numbered = source.lines()
    data, starts, lines = bytearray(), [0], []
    for line, text in numbered:
        if text := text.strip():
            data += text.encode(errors="replace")
            starts.append(len(data))
            lines.append(line)
    if not lines:
        raise InputError(f"{source.name} holds no documents. Put one on each line.")
    arrays = np.frombuffer(data, np.uint8), np.array(starts), np.array(lines)
    return Collection(*arrays, names, folder)
