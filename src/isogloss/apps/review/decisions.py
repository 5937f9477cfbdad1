"""What a person decided: recorded, undone, and laid over a new queue."""

from collections.abc import Callable, Sequence
from sqlite3 import Connection
from typing import Annotated, Any

import msgspec

from isogloss.apps.review import queue
from isogloss.apps.review.queue import Row, State
from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.entries import rejoined

MAX_TEXT = 2000
MAX_AT_ONCE = 1000

Text = Annotated[str, msgspec.Meta(max_length=MAX_TEXT)]
Speller = Callable[[str], str]

_UNDECIDED = {"state": "waiting", "translation": "", "headword": "", "note": ""}


class ConflictError(InputError):
    """Another tab got there first."""


class Decision(msgspec.Struct, forbid_unknown_fields=True):
    """``revision`` is that of the word as the person saw it. Without a state, this is a note.

    ``translation`` is what was accepted, with semicolons between senses, or what was rejected.
    """

    word: Text
    revision: int
    state: State | None = None
    translation: Text = ""
    headword: Text = ""
    note: Text | None = None


def senses(translation: str) -> list[str]:
    parts = rejoined(translation.split(";"), ";")
    return list(dict.fromkeys(filter(None, map(_one_line, parts))))


def record(tables: Connection, decisions: Sequence[Decision], spell: Speller) -> list[Row]:
    """Record the decisions as one action, and return their words as they now stand."""
    action = tables.execute("SELECT coalesce(max(id), 0) + 1 FROM changes").fetchone()[0]
    rows = []
    for each in decisions:
        if not (spelling := spell(each.word)):
            raise InputError(f"“{each.word}” holds no word.")
        row = queue.find(tables, each.word, spelling) or blank(_one_line(each.word))
        if row["revision"] != each.revision:
            raise ConflictError(
                f"“{row['word']}” was changed in another tab, so nothing was saved. "
                "It is now shown as it stands."
            )
        if each.state:
            # The translation comes from the page alone: no suggestion is ever filled in here.
            row |= {
                "state": each.state,
                "translation": "; ".join(senses(each.translation)),
                "headword": _one_line(each.headword),
            }
        if row["state"] == "accepted" and not row["translation"]:
            raise InputError(f"Type a translation for “{row['word']}” first.")
        if each.note is not None:
            row["note"] = _one_line(each.note)
        tables.execute(
            "INSERT INTO changes (action, word, state, translation, headword, note) "
            "VALUES (:action, :word, :state, :translation, :headword, :note)",
            row | {"action": action},
        )
        rows.append(_show(tables, row["word"], spelling))
    return rows


def last_action(tables: Connection) -> int | None:
    return tables.execute("SELECT max(action) FROM changes WHERE undone = 0").fetchone()[0]


def undo(tables: Connection, action: int, spell: Speller) -> list[Row]:
    """Undo the last action, which the page names to show that it knows which that is."""
    if action != last_action(tables):
        raise ConflictError("Another tab has decided something since, so nothing was undone.")
    among = "WHERE undone = 0 AND action = ?"
    words = [row[0] for row in tables.execute(f"SELECT word FROM changes {among}", [action])]
    tables.execute(f"UPDATE changes SET undone = 1 {among}", [action])
    return [_show(tables, word, spell(word)) for word in words]


def standing(tables: Connection) -> list[Row]:
    """Return each word's decision, the earliest first."""
    latest = "SELECT max(id) FROM changes WHERE undone = 0 GROUP BY word"
    return [*map(dict, tables.execute(f"SELECT * FROM changes WHERE id IN ({latest}) ORDER BY id"))]


def restore(tables: Connection, spell: Speller) -> None:
    """Lay the decisions over a new queue, which may lack their words or spell them otherwise."""
    for word in (change["word"] for change in standing(tables)):
        row = queue.find(tables, word, spell(word))
        if row and not row["revision"]:
            tables.execute("UPDATE words SET word = ? WHERE id = ?", [word, row["id"]])
        _show(tables, word, spell(word))


def history(tables: Connection, word: str) -> list[Row]:
    select = "SELECT state, translation, note, made FROM changes WHERE word = ? AND undone = 0"
    return [*map(dict, tables.execute(f"{select} ORDER BY id DESC LIMIT 10", [word]))]


def blank(word: str) -> Row:
    """Describe a word that is not in the queue."""
    unknown = dict.fromkeys(["count", "suggestion", "confidence"])
    return {"word": word, "queued": 0, "revision": 0, **unknown, **_UNDECIDED}


def _show(tables: Connection, word: str, spelling: str) -> Row:
    """Copy a word's decision into the queue. A word from outside is there only while it has one."""
    change = tables.execute(
        "SELECT id AS revision, state, translation, headword, note FROM changes "
        "WHERE word = ? AND undone = 0 ORDER BY id DESC LIMIT 1",
        [word],
    ).fetchone()
    values: dict[str, Any] = dict(change) if change else {"revision": 0, **_UNDECIDED}
    add = "INSERT OR IGNORE INTO words (word, spelling, queued) VALUES (?, ?, 0)"
    tables.execute(add, [word, spelling])
    tables.execute(
        "UPDATE words SET state = :state, translation = :translation, headword = :headword, "
        "note = :note, revision = :revision WHERE word = :word",
        values | {"word": word},
    )
    queue.index(tables, word)
    tables.execute("DELETE FROM words WHERE word = ? AND NOT queued AND NOT revision", [word])
    return queue.find(tables, word, spelling) or blank(word)


def _one_line(text: str) -> str:
    """Spreadsheets and XML cannot hold control characters, and in SFM a line break is markup."""
    return " ".join("".join(" " if c < " " or c in "\ufffe\uffff" else c for c in text).split())
