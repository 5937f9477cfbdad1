"""A project's SQLite file. `settings`, `actions` and `changes` are the user's own."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from isogloss.core.errors import InputError

NAME = "review.sqlite"
VERSION = 2

_JOURNAL = """
-- `undone` is 1 while an action can be redone, and 2 after that. Only its `tab` may undo it.
CREATE TABLE actions (
    id INTEGER PRIMARY KEY, tab TEXT, topic TEXT NOT NULL, what TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX actions_by_tab ON actions (tab, undone);

-- What holds for a key is its latest change that is not undone. `follows` is the one before.
CREATE TABLE changes (
    id INTEGER PRIMARY KEY, action INTEGER NOT NULL, topic TEXT NOT NULL, key TEXT NOT NULL,
    value TEXT NOT NULL, follows INTEGER NOT NULL,
    made TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP, undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX changes_by_key ON changes (topic, key, undone);
CREATE INDEX changes_of_action ON changes (action);
"""

_QUEUE = """
-- A card for each lexeme. Each order has an index, and `tally` the counts: size costs little.
CREATE TABLE words (
    id INTEGER PRIMARY KEY, word TEXT NOT NULL UNIQUE, spelling TEXT NOT NULL, count INTEGER,
    forms TEXT NOT NULL DEFAULT '[]', queued INTEGER NOT NULL DEFAULT 1,
    suggestion TEXT, confidence REAL, trust REAL NOT NULL DEFAULT 1,
    usefulness REAL NOT NULL DEFAULT 0,
    guessed_kind TEXT NOT NULL DEFAULT 'lexeme', guessed_part TEXT NOT NULL DEFAULT '',
    state TEXT NOT NULL DEFAULT 'waiting', kind TEXT NOT NULL DEFAULT 'lexeme',
    translation TEXT NOT NULL DEFAULT '', headword TEXT NOT NULL DEFAULT '',
    lemma TEXT NOT NULL DEFAULT '', part_of_speech TEXT NOT NULL DEFAULT '',
    note TEXT NOT NULL DEFAULT '', revision INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX words_by_spelling ON words (spelling);
CREATE INDEX words_by_lemma ON words (lemma) WHERE lemma != '';
CREATE INDEX words_frequent ON words (state, count DESC);
CREATE INDEX words_useful ON words (state, usefulness DESC);
CREATE INDEX words_sure ON words (state, confidence DESC);
CREATE INDEX words_alphabetical ON words (state, spelling);
CREATE VIRTUAL TABLE word_search USING fts5(text, tokenize = 'trigram case_sensitive 1');

-- A form is on the card where a person put it, its `owner`, or else where it was proposed.
CREATE TABLE forms (
    spelling TEXT PRIMARY KEY, word TEXT NOT NULL, count INTEGER, home TEXT, owner TEXT,
    card TEXT AS (coalesce(owner, home))
);
CREATE INDEX forms_by_card ON forms (card);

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

-- The last proofreading, the surest first.
CREATE TABLE findings (id INTEGER PRIMARY KEY, key TEXT NOT NULL, kind TEXT, finding TEXT);
CREATE INDEX findings_by_kind ON findings (kind);
"""

# The script that brings a file of each earlier version to the present one.
_UPGRADES = {
    0: f"""
        CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
        CREATE VIRTUAL TABLE sentences USING fts5(
            source_words, target_words, source UNINDEXED, target UNINDEXED, verse UNINDEXED,
            links UNINDEXED, tokenize = 'ascii'
        );
        {_JOURNAL} {_QUEUE}
    """,
    1: f"""
        DROP TABLE words; DROP TABLE word_search; DROP TABLE tally;
        ALTER TABLE changes RENAME TO earlier;
        {_JOURNAL} {_QUEUE}
        INSERT INTO actions
            SELECT action, '', 'entry', 'an earlier decision', 2 * max(undone)
            FROM earlier GROUP BY action;
        INSERT INTO changes
            SELECT id, action, 'entry', word, json_object(
                'state', state, 'translation', translation, 'headword', headword, 'note', note
            ), coalesce((
                SELECT max(id) FROM earlier AS e
                WHERE e.word = earlier.word AND e.id < earlier.id AND NOT e.undone
            ), 0), made, undone FROM earlier;
        DROP TABLE earlier;
        UPDATE settings SET value = json_remove(value, '$.space') WHERE name = 'prepared';
    """,
}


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
            if upgrade := _UPGRADES.get(version):
                self._connection.executescript(
                    f"BEGIN; {upgrade} PRAGMA user_version = {VERSION}; COMMIT;"
                )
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
