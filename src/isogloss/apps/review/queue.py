"""The table of missing words: filled, ordered, filtered and searched."""

import unicodedata
from collections.abc import Iterable
from sqlite3 import Connection
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
import regex

from isogloss.apps.review.database import quoted

PAGE = 50

State = Literal["waiting", "accepted", "rejected", "deferred"]
Row = dict[str, Any]

_ORDERS = {
    "useful": "usefulness DESC, id",
    "frequent": "id",
    "sure": "confidence DESC, id",
    "alphabetical": "spelling, id",
}
_ACCENT = regex.compile(r"\p{Block=Combining_Diacritical_Marks}")
# The index holds three letters at a time. Marks before each word let one or two find its start.
_START = "\x02"


class Proposal(NamedTuple):
    word: str
    spelling: str
    occurrences: int | None
    suggestion: str | None = None
    confidence: float | None = None


class Query(msgspec.Struct):
    state: State | Literal["all", "noted"] = "waiting"
    search: Annotated[str, msgspec.Meta(max_length=200)] = ""
    order: Literal["useful", "frequent", "sure", "alphabetical"] = "useful"
    min_confidence: float = 0
    min_count: Annotated[int, msgspec.Meta(ge=0, le=10**9)] = 0
    offset: Annotated[int, msgspec.Meta(ge=0, le=10**9)] = 0


def fill(tables: Connection, proposals: Iterable[Proposal]) -> None:
    """Replace every word. ``proposals`` come most frequent first.

    A word's suggestion is NULL until it is ranked, and empty if it then has none.
    """
    tables.execute("DELETE FROM words")
    tables.execute("DELETE FROM word_search")
    rows = [(number, *each) for number, each in enumerate(proposals, 1)]
    tables.executemany(
        "INSERT INTO words (id, word, spelling, count, suggestion, confidence, usefulness) "
        "VALUES (?1, ?2, ?3, ?4, ?5, ?6, coalesce(?4, 1.0 / ?1) * coalesce(?6, 0))",
        rows,
    )
    texts = ((row[0], _searchable(row[1], row[4])) for row in rows)
    tables.executemany("INSERT INTO word_search (rowid, text) VALUES (?, ?)", texts)
    tables.execute("INSERT INTO word_search (word_search) VALUES ('optimize')")


def suggest(tables: Connection, word: str, suggestion: str, confidence: float | None) -> None:
    """A word is as useful as the tokens that its suggestion can be expected to get right."""
    old = tables.execute("SELECT suggestion FROM words WHERE word = ?", [word]).fetchone()
    tables.execute(
        "UPDATE words SET suggestion = ?2, confidence = ?3, "
        "usefulness = coalesce(count, 1.0 / id) * coalesce(?3, ?2 != '') WHERE word = ?1",
        [word, suggestion, confidence],
    )
    if old and old[0] != suggestion:
        index(tables, word)


def spellings(tables: Connection) -> list[str]:
    return [row[0] for row in tables.execute("SELECT spelling FROM words")]


def unranked(tables: Connection) -> dict[str, None]:
    select = "SELECT word FROM words WHERE suggestion IS NULL AND queued ORDER BY id"
    return dict.fromkeys(row[0] for row in tables.execute(select))


def most_useful(tables: Connection, count: int) -> list[Row]:
    select = "SELECT * FROM words WHERE state = 'waiting' ORDER BY usefulness DESC LIMIT ?"
    return [*map(dict, tables.execute(select, [count]))]


def index(tables: Connection, word: str) -> None:
    for row in tables.execute("SELECT * FROM words WHERE word = ?", [word]).fetchall():
        shown = row["translation"] or row["suggestion"]
        text = _searchable(word, shown, row["headword"], row["note"])
        tables.execute("REPLACE INTO word_search (rowid, text) VALUES (?, ?)", [row["id"], text])


def find(tables: Connection, word: str, spelling: str) -> Row | None:
    row = tables.execute(
        "SELECT * FROM words WHERE word = ?1 OR spelling = ?2 ORDER BY word != ?1", [word, spelling]
    ).fetchone()
    return row and dict(row)


def tally(tables: Connection) -> dict[str, int]:
    return dict(map(tuple, tables.execute("SELECT state, words FROM tally")))


def page(tables: Connection, query: Query, spelling: str = "") -> dict[str, Any]:
    """Return a page of words. A search gives the word itself, then the most frequent matches."""
    kinds = {"all": "1", "noted": "note != ''"}
    conditions = (
        f"{kinds.get(query.state, 'state = :state')} "
        "AND coalesce(confidence, 0) >= :min_confidence AND coalesce(count, 0) >= :min_count"
    )
    values = msgspec.structs.asdict(query) | {"spelling": spelling}
    rows = []
    if wanted := _folded(query.search):
        exact = "SELECT * FROM words INDEXED BY words_by_spelling WHERE spelling = :spelling"
        rows = tables.execute(f"{exact} AND {conditions}", values).fetchall()
        values["offset"], rows = max(query.offset - len(rows), 0), rows[query.offset :]
        values["match"] = quoted(wanted.replace(" ", 2 * _START).rjust(3, _START))
        select = (
            "SELECT words.* FROM word_search CROSS JOIN words ON id = word_search.rowid "
            f"WHERE word_search MATCH :match AND spelling != :spelling AND {conditions} "
            "ORDER BY word_search.rowid"
        )
    else:
        select = f"SELECT * FROM words WHERE {conditions} ORDER BY {_ORDERS[query.order]}"
    rows += tables.execute(f"{select} LIMIT {PAGE + 1} OFFSET :offset", values)
    names = rows[0].keys() if rows else ()
    return {
        "words": [dict(zip(names, row, strict=True)) for row in rows[:PAGE]],
        "more": len(rows) > PAGE,
    }


def _searchable(*texts: str | None) -> str:
    return "".join(2 * _START + word for text in texts for word in _folded(text or "").split())


def _folded(text: str) -> str:
    """Searches ignore case and accents, but not the vowel signs of other scripts."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return " ".join(plain.replace("’", "'").split())
