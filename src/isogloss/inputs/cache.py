"""The folder that keeps what a hub language cost, for the next language and the next try."""

import logging
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from hashlib import blake2b
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from isogloss.core.errors import InputError

logger = logging.getLogger(__name__)


def cache_path(kind: str, identity: str) -> Path:
    folder = os.environ.get("ISOGLOSS_HUB_CACHE") or user_cache_path("isogloss")
    return Path(folder).expanduser() / f"{kind}-{_key(identity).hex()}"


def _key(text: str) -> bytes:
    return blake2b(text.encode(errors="surrogatepass"), digest_size=12).digest()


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
                for (vector,) in database.execute(select, [_key(text)]):
                    found[text] = np.frombuffer(vector, "<f2")
        return found

    def put(self, vectors: Mapping[str, np.ndarray], anew: bool = False) -> None:
        rows = ((_key(text), row.astype("<f2").tobytes()) for text, row in vectors.items())
        with optional(self._path), self._open() as database:
            if anew:
                database.execute("DELETE FROM vectors")
            database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._path, timeout=60)) as database, database:
            database.execute(
                "CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)"
            )
            yield database
