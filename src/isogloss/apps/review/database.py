"""A project's SQLite file. `settings` and `changes` are the user's; the rest can be rebuilt."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from isogloss.core.errors import InputError

NAME = "review.sqlite"
VERSION = 1

_SCHEMA = f"""
BEGIN;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

-- A word's decision is its latest change that is not undone. An action is undone as a whole.
CREATE TABLE changes (
    id INTEGER PRIMARY KEY, action INTEGER NOT NULL, word TEXT NOT NULL, state TEXT NOT NULL,
    translation TEXT NOT NULL, headword TEXT NOT NULL, note TEXT NOT NULL,
    made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP, undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX changes_by_word ON changes (word, undone);
CREATE INDEX changes_by_action ON changes (undone, action);

-- Ids follow frequency. Each order has an index, and `tally` the counts: size costs little.
CREATE TABLE words (
    id INTEGER PRIMARY KEY, word TEXT NOT NULL UNIQUE, spelling TEXT NOT NULL, count INTEGER,
    suggestion TEXT, confidence REAL, usefulness REAL NOT NULL DEFAULT 0,
    queued INTEGER NOT NULL DEFAULT 1, state TEXT NOT NULL DEFAULT 'waiting',
    translation TEXT NOT NULL DEFAULT '', headword TEXT NOT NULL DEFAULT '',
    note TEXT NOT NULL DEFAULT '', revision INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX words_by_spelling ON words (spelling);
CREATE INDEX words_frequent ON words (state);
CREATE INDEX words_useful ON words (state, usefulness DESC);
CREATE INDEX words_sure ON words (state, confidence DESC);
CREATE INDEX words_alphabetical ON words (state, spelling);
CREATE VIRTUAL TABLE word_search USING fts5(text, tokenize = 'trigram case_sensitive 1');

CREATE TABLE tally (state TEXT PRIMARY KEY, words INTEGER NOT NULL DEFAULT 0);
INSERT INTO tally (state) VALUES ('waiting'), ('accepted'), ('rejected'), ('deferred');
CREATE TRIGGER word_added AFTER INSERT ON words BEGIN
    UPDATE tally SET words = words + 1 WHERE state = new.state;
END;
CREATE TRIGGER word_removed AFTER DELETE ON words BEGIN
    UPDATE tally SET words = words - 1 WHERE state = old.state;
END;
CREATE TRIGGER word_moved AFTER UPDATE OF state ON words BEGIN
    UPDATE tally SET words = words + (state = new.state) - (state = old.state);
END;

CREATE VIRTUAL TABLE sentences USING fts5(
    source_words, target_words, source UNINDEXED, target UNINDEXED, verse UNINDEXED,
    links UNINDEXED, tokenize = 'ascii'
);
PRAGMA user_version = {VERSION};
COMMIT;
"""


class Database:
    """One connection, which threads take in turn. Only that of a new project may be empty."""

    def __init__(self, path: Path, is_new: bool) -> None:
        self._path, self._turn = path, threading.RLock()
        if sqlite3.sqlite_version_info < (3, 34):
            raise InputError(f"review needs SQLite 3.34, and Python has {sqlite3.sqlite_version}.")
        self._connection = sqlite3.connect(path, timeout=30, check_same_thread=False)
        self._connection.row_factory = sqlite3.Row
        try:
            # A commit returns only once the disk has it.
            self._connection.executescript("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")
            version = self._connection.execute("PRAGMA user_version").fetchone()[0]
            verdict = self._connection.execute("PRAGMA quick_check(1)").fetchone()[0]
            if verdict != "ok" or not (version or is_new):
                raise sqlite3.DatabaseError("it is damaged")
            if not version:
                self._connection.executescript(_SCHEMA)
        except sqlite3.Error as error:
            self.close()
            raise InputError(
                f"{path} cannot be opened ({error}), and was left as it is. Restore a copy."
            ) from None
        if version > VERSION:
            self.close()
            raise InputError(f"{path} has version {version}, which needs a newer isogloss.")

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All that the block writes is on disk when it ends, or else none of it."""
        try:
            with self._turn, self._connection:
                yield self._connection
        except sqlite3.DatabaseError as error:
            raise InputError(
                f"{self._path} cannot be used ({error}), so nothing was saved. "
                "Check that the disk has room."
            ) from error

    def setting(self, name: str, default: Any = None) -> Any:
        with self.transaction() as tables:
            row = tables.execute("SELECT value FROM settings WHERE name = ?", [name]).fetchone()
        return json.loads(row[0]) if row else default

    def set(self, **settings: Any) -> None:
        rows = [(name, json.dumps(value)) for name, value in settings.items()]
        with self.transaction() as tables:
            tables.executemany("REPLACE INTO settings VALUES (?, ?)", rows)

    def close(self) -> None:
        with self._turn:
            self._connection.close()


def quoted(text: str) -> str:
    """Write text as one phrase of a full-text query, so that no part of it is an operator."""
    return '"' + text.replace('"', '""').replace("\0", " ") + '"'
