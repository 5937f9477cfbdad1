"""The folder that keeps what a hub language cost, for the next language and the next try."""

import json
import logging
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import numpy as np

from isogloss.core.errors import InputError
from isogloss.formats.files import visible_files
from isogloss.formats.vectors.encoder_files import downloaded
from isogloss.store.cache import cache_path, text_key
from isogloss.store.files import local_path, replacing

logger = logging.getLogger(__name__)


def model_identity(name: str, downloads: str | None = None) -> str:
    """What changes with any file of a model: of its folder, or of its downloaded revision.

    Loading may download files, so ask again after that. Nothing here uses the network.
    """
    if (folder := local_path(name)).is_dir():
        return _listing(folder.resolve())
    # What was cached of a model outlasts its download.
    record, last = cache_path("model", name), name
    with suppress(OSError):
        last = record.read_text("ascii")
    identity = _listing(snapshot) if (snapshot := downloaded(name, downloads)) else last
    if identity != last:
        with optional(record), replacing(record) as file:
            file.write(identity.encode())
    return identity


def _listing(folder: Path) -> str:
    """Copying can keep a file's size and its time of writing, but not its time of change."""
    found = ((file, file.stat()) for file in visible_files(folder) if file.exists())
    return json.dumps([[str(f), s.st_size, s.st_mtime_ns, s.st_ctime_ns] for f, s in found])


@contextmanager
def optional(path: Path) -> Iterator[None]:
    """A cache that cannot be used costs time, and stops nothing."""
    try:
        yield
    except (InputError, OSError, sqlite3.Error) as error:
        logger.warning("the cache %s cannot be used (%s). Set ISOGLOSS_HUB_CACHE.", path, error)


class VectorCache:
    """Float16 vectors of texts. It holds hashes, not the texts, and processes can share it."""

    def __init__(self, identity: str) -> None:
        self._path = cache_path("vectors", identity).with_suffix(".sqlite")

    def get(self, texts: Sequence[str]) -> dict[str, np.ndarray]:
        found, select = {}, "SELECT vector FROM vectors WHERE key = ?"
        with optional(self._path), self._open() as database:
            database.execute("BEGIN")  # Or each query would lock the file anew.
            for text in texts:
                for (vector,) in database.execute(select, [text_key(text)]):
                    found[text] = np.frombuffer(vector, "<f2")
        return found

    def put(self, vectors: Mapping[str, np.ndarray]) -> None:
        rows = ((text_key(text), row.astype("<f2").tobytes()) for text, row in vectors.items())
        with optional(self._path), self._open() as database:
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._path, timeout=60)) as database, database:
            database.execute(
                "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)"
            )
            yield database
