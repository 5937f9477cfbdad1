"""All that people did, as actions that their own tab can undo and redo.

An action gives new values to some keys of one topic. A key's revision is the number of its latest
change, by which a page shows that it has seen that change.
"""

import json
from collections.abc import Sequence
from sqlite3 import Connection
from typing import Any, Literal, NamedTuple

from isogloss.core.errors import InputError

Topic = Literal["entry", "sentence", "finding"]
Value = dict[str, Any]

_HISTORY = 10


class Changed(NamedTuple):
    topic: Topic
    keys: list[str]
    is_undone: bool = False


class Change(NamedTuple):
    """``revision`` is that of the key as the person saw it."""

    key: str
    revision: int
    value: Value


class ConflictError(InputError):
    """Another tab got there first, with the ``keys``."""

    def __init__(self, cause: str, keys: Sequence[str] = ()) -> None:
        super().__init__(cause)
        self.keys = keys


def record(
    tables: Connection, tab: str, topic: Topic, what: str, changes: Sequence[Change]
) -> Changed:
    """``what`` completes the label "Undo"."""
    keys = [each.key for each in changes]
    if len(set(keys)) < len(keys):
        raise InputError("One action cannot change the same thing twice.")
    if stale := [key for key, seen, _ in changes if latest(tables, topic, key)[0] != seen]:
        subject = f"“{stale[0]}”" if topic == "entry" else f"That {topic}"
        raise ConflictError(f"{subject} was changed in another tab, so nothing was saved.", stale)
    tables.execute("UPDATE actions SET undone = 2 WHERE tab = ? AND undone = 1", [tab])
    add = "INSERT INTO actions (tab, topic, what) VALUES (?, ?, ?)"
    action = tables.execute(add, [tab, topic, what]).lastrowid
    tables.executemany(
        "INSERT INTO changes (action, topic, key, follows, value) VALUES (?, ?, ?, ?, ?)",
        [(action, topic, key, seen, json.dumps(value)) for key, seen, value in changes],
    )
    return Changed(topic, keys)


def latest(tables: Connection, topic: Topic, key: str) -> tuple[int, Value]:
    """Return a key's revision and value, or 0 and an empty one."""
    row = tables.execute(
        "SELECT id, value FROM changes WHERE topic = ? AND key = ? AND undone = 0 "
        "ORDER BY id DESC LIMIT 1",
        [topic, key],
    ).fetchone()
    return (row["id"], json.loads(row["value"])) if row else (0, {})


def standing(tables: Connection, topic: Topic) -> list[Change]:
    """Return what holds for each key, the earliest first."""
    newest = "SELECT max(id) FROM changes WHERE topic = ? AND undone = 0 GROUP BY key"
    select = f"SELECT key, id, value FROM changes WHERE id IN ({newest}) ORDER BY id"
    return [Change(k, at, json.loads(value)) for k, at, value in tables.execute(select, [topic])]


def ever(tables: Connection, topic: Topic) -> list[Change]:
    """Return every change in its order, the undone ones too."""
    select = "SELECT key, id, value FROM changes WHERE topic = ? ORDER BY id"
    return [Change(k, at, json.loads(value)) for k, at, value in tables.execute(select, [topic])]


def history(tables: Connection, topic: Topic, key: str) -> list[Value]:
    select = "SELECT value, made FROM changes WHERE topic = ? AND key = ? AND undone = 0"
    rows = tables.execute(f"{select} ORDER BY id DESC LIMIT {_HISTORY}", [topic, key])
    return [json.loads(value) | {"made": made} for value, made in rows]


def next_action(tables: Connection, tab: str, redo: bool) -> dict[str, Any] | None:
    """Describe what this tab would undo, or redo."""
    select = "SELECT id AS action, topic, what FROM actions WHERE tab = ? AND undone = ?"
    order = "ASC" if redo else "DESC"
    row = tables.execute(f"{select} ORDER BY id {order} LIMIT 1", [tab, redo]).fetchone()
    return row and dict(row)


def turn(tables: Connection, tab: str, action: int, redo: bool) -> Changed:
    """Undo or redo the tab's next action, unless another has since changed any of its keys."""
    found, verb = next_action(tables, tab, redo), "redone" if redo else "undone"
    if not found or found["action"] != action:
        raise InputError(f"That is no longer the next thing to be {verb}.")
    changes = tables.execute("SELECT * FROM changes WHERE action = ?", [action]).fetchall()
    for each in changes:
        if latest(tables, each["topic"], each["key"])[0] != each["follows" if redo else "id"]:
            raise ConflictError(
                f"Another tab has built on {found['what']}, so that cannot be {verb}.",
                [each["key"]],
            )
    tables.execute("UPDATE actions SET undone = ? WHERE id = ?", [not redo, action])
    tables.execute("UPDATE changes SET undone = ? WHERE action = ?", [not redo, action])
    return Changed(found["topic"], [each["key"] for each in changes], not redo)


def let_go(tables: Connection, action: int) -> None:
    """Take an action from its tab, so that the tab can reach those beyond it."""
    tables.execute("UPDATE actions SET tab = NULL WHERE id = ?", [action])
