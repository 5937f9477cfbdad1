"""The cards of the lexemes that the dictionary lacks: filled, ordered, filtered and searched."""

import json
import unicodedata
from collections.abc import Iterable, Sequence
from sqlite3 import Connection
from typing import Annotated, Any, Final, Literal, NamedTuple

import msgspec
import regex

from isogloss.apps.review.database import quoted

PAGE = 50

State = Literal["waiting", "accepted", "rejected", "deferred"]
Kind = Literal["lexeme", "term", "name", "form", "misspelling"]
Row = dict[str, Any]

JOINED: Final = "joined"
"""The state of a card whose forms have all gone to others. No list shows it."""

_ORDERS = {
    "useful": "usefulness DESC, id",
    "frequent": "count DESC, id",
    "sure": "confidence DESC, id",
    "alphabetical": "spelling, id",
}
# The tokens that a suggestion can be expected to get right. New forms of a listed word add less.
_USEFULNESS = (
    "coalesce(count, 1.0 / id) * coalesce(confidence, coalesce(suggestion, '') != '') "
    "* iif(guessed_kind = 'form', 0.1, 1)"
)
_ACCENT = regex.compile(r"\p{Block=Combining_Diacritical_Marks}")
# The index holds three letters at a time. Marks before each word let one or two find its start.
_START = "\x02"


class Form(NamedTuple):
    spelling: str
    word: str
    tokens: int | None


class Proposal(NamedTuple):
    """``trust`` is the chance that the forms are a lexeme at all, which ``confidence`` includes."""

    word: str
    spelling: str
    forms: Sequence[Form]
    suggestion: str = ""
    confidence: float | None = None
    trust: float = 1.0
    kind: Kind = "lexeme"
    part_of_speech: str = ""


class Query(msgspec.Struct):
    state: State | Literal["all", "noted"] = "waiting"
    search: Annotated[str, msgspec.Meta(max_length=200)] = ""
    order: Literal["useful", "frequent", "sure", "alphabetical"] = "useful"
    kind: Kind | Literal[""] = ""
    min_confidence: float = 0
    min_count: Annotated[int, msgspec.Meta(ge=0, le=10**9)] = 0
    offset: Annotated[int, msgspec.Meta(ge=0, le=10**9)] = 0


def fill(tables: Connection, proposals: Sequence[Proposal]) -> None:
    """Replace every card. ``proposals`` come most frequent first, and share no word or form."""
    for table in "words", "word_search", "forms":
        tables.execute(f"DELETE FROM {table}")
    tables.executemany(
        "INSERT INTO words (id, word, spelling, forms, count, suggestion, confidence, trust, "
        "kind, part_of_speech, guessed_kind, guessed_part) "
        "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?9, ?10)",
        ((at, *each[:2], *_counted(each.forms), *each[3:]) for at, each in enumerate(proposals, 1)),
    )
    tables.execute(f"UPDATE words SET usefulness = {_USEFULNESS}")
    tables.executemany(
        "INSERT INTO forms (spelling, word, count, home) VALUES (?, ?, ?, ?)",
        ((*form, each.word) for each in proposals for form in each.forms),
    )
    texts = (
        _searchable(each.word, each.suggestion, *(form.word for form in each.forms))
        for each in proposals
    )
    tables.executemany("INSERT INTO word_search (rowid, text) VALUES (?, ?)", enumerate(texts, 1))
    tables.execute("INSERT INTO word_search (word_search) VALUES ('optimize')")


def _counted(forms: Sequence[Form]) -> tuple[str, int | None]:
    return json.dumps([form[1:] for form in forms]), sum(f.tokens or 0 for f in forms) or None


def suggest(tables: Connection, word: str, suggestion: str, confidence: float | None) -> None:
    change = "UPDATE words SET suggestion = ?, confidence = ? WHERE word = ?"
    tables.execute(change, [suggestion, confidence, word])
    refresh(tables, word)


def refresh(tables: Connection, word: str) -> None:
    """Bring up to date all that follows from a card's forms, suggestion and decision."""
    select = "SELECT spelling, word, count FROM forms WHERE card = ? ORDER BY count DESC, rowid"
    forms = [Form(*each) for each in tables.execute(select, [word])]
    tables.execute(
        "UPDATE words SET forms = ?, count = ?, state = iif(revision, state, ?) WHERE word = ?",
        [*_counted(forms), "waiting" if forms else JOINED, word],
    )
    tables.execute(f"UPDATE words SET usefulness = {_USEFULNESS} WHERE word = ?", [word])
    for row in tables.execute("SELECT * FROM words WHERE word = ?", [word]).fetchall():
        typed = row["translation"] or row["suggestion"], row["headword"], row["note"]
        text = _searchable(word, *typed, *(form.word for form in forms))
        tables.execute("REPLACE INTO word_search (rowid, text) VALUES (?, ?)", [row["id"], text])
    tables.execute("DELETE FROM words WHERE word = ? AND NOT queued AND NOT revision", [word])


def spellings(tables: Connection) -> list[str]:
    return [row[0] for row in tables.execute("SELECT spelling FROM forms")]


def most_useful(tables: Connection, count: int) -> list[Row]:
    select = "SELECT * FROM words WHERE state = 'waiting' ORDER BY usefulness DESC LIMIT ?"
    return [*map(_row, tables.execute(select, [count]))]


def named(tables: Connection, word: str, spelling: str) -> Row | None:
    """Return the card that has this word at its head."""
    row = tables.execute(
        "SELECT * FROM words WHERE word = ?1 OR spelling = ?2 ORDER BY word != ?1", [word, spelling]
    ).fetchone()
    return row and _row(row)


def find(tables: Connection, word: str, spelling: str) -> Row | None:
    """Return the card that has this word, at its head or among its forms."""
    own = named(tables, word, spelling)
    if own and own["state"] != JOINED:
        return own
    select = "SELECT words.* FROM forms JOIN words ON words.word = card WHERE forms.spelling = ?"
    row = tables.execute(select, [spelling]).fetchone()
    return _row(row) if row else own


def cards_of(tables: Connection, forms: Iterable[str]) -> dict[str, str]:
    """Return the card of each spelling that is on one."""
    select = "SELECT spelling, card FROM forms WHERE spelling IN (SELECT value FROM json_each(?))"
    return dict(map(tuple, tables.execute(select, [json.dumps(list(forms))])))


def filed_under(tables: Connection, spelling: str) -> list[Row]:
    """Return the cards that were accepted under this headword, though they have another."""
    select = "SELECT * FROM words INDEXED BY words_by_lemma WHERE lemma = ? AND lemma != ''"
    return [*map(_row, tables.execute(f"{select} AND state = 'accepted'", [spelling]))]


def tally(tables: Connection) -> dict[str, int]:
    return dict(map(tuple, tables.execute("SELECT state, words FROM tally")))


def page(tables: Connection, query: Query, spelling: str = "") -> dict[str, Any]:
    """Return a page of cards. A search gives the word's own, then the most frequent matches."""
    states = {"all": f"state != '{JOINED}'", "noted": f"note != '' AND state != '{JOINED}'"}
    conditions = (
        f"{states.get(query.state, 'state = :state')} AND :kind IN ('', kind) "
        "AND coalesce(confidence, 0) >= :min_confidence AND coalesce(count, 0) >= :min_count"
    )
    values = msgspec.structs.asdict(query)
    rows = []
    if wanted := folded(query.search):
        values["own"] = (find(tables, query.search, spelling) or {}).get("id", 0)
        exact = f"SELECT * FROM words WHERE id = :own AND {conditions}"
        rows = tables.execute(exact, values).fetchall()
        values["offset"], rows = max(query.offset - len(rows), 0), rows[query.offset :]
        values["match"] = quoted(wanted.replace(" ", 2 * _START).rjust(3, _START))
        select = (
            "SELECT words.* FROM word_search CROSS JOIN words ON id = word_search.rowid "
            f"WHERE word_search MATCH :match AND id != :own AND {conditions} "
            "ORDER BY word_search.rowid"
        )
    else:
        select = f"SELECT * FROM words WHERE {conditions} ORDER BY {_ORDERS[query.order]}"
    rows += tables.execute(f"{select} LIMIT {PAGE + 1} OFFSET :offset", values)
    return {"words": [*map(_row, rows[:PAGE])], "more": len(rows) > PAGE}


def _row(row: Any) -> Row:
    return dict(zip(row.keys(), row, strict=True), forms=msgspec.json.decode(row["forms"]))


def _searchable(*texts: str | None) -> str:
    words = folded(" ".join(dict.fromkeys(filter(None, texts)))).split()
    return "".join(2 * _START + word for word in words)


def folded(text: str) -> str:
    """Searches ignore case and accents, but not the vowel signs of other scripts."""
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return " ".join(plain.replace("’", "'").split())
