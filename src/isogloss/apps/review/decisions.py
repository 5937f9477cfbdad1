"""What a person decided about a card: recorded, and laid over the queue."""

from collections.abc import Callable, Iterable, Sequence
from sqlite3 import Connection
from typing import Annotated, Literal

import msgspec
from msgspec.structs import asdict, replace

from isogloss.apps.review import journal, queue
from isogloss.apps.review.journal import Change, Changed, ConflictError
from isogloss.apps.review.queue import JOINED, Kind, Row, State
from isogloss.apps.review.wording import in_quotes
from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.entries import rejoined

MAX_TEXT = 2000
MAX_AT_ONCE = 1000

Text = Annotated[str, msgspec.Meta(max_length=MAX_TEXT)]
Speller = Callable[[str], str]

OF_ANOTHER = "form", "misspelling"
"""The kinds of card that are no entry themselves, and mean what their headword does."""

_DOING = {
    "accepted": "accepting",
    "rejected": "rejecting",
    "deferred": "setting aside",
    "waiting": "reopening",
}


class Decided(msgspec.Struct, frozen=True):
    """A card's decision as it is stored. One from before cards had forms has no ``kind``.

    ``translation`` is what was accepted, with semicolons between senses, or what was rejected.
    ``retired`` are senses that the dictionary wrongly lists.
    """

    state: State | Literal["joined"] = "waiting"
    translation: str = ""
    headword: str = ""
    note: str = ""
    kind: Kind | Literal[""] = ""
    part_of_speech: str = ""
    forms: Sequence[str] = ()
    retired: Sequence[str] = ()


class Seen(msgspec.Struct, forbid_unknown_fields=True):
    """A card, with its revision as the person saw it."""

    word: Text
    revision: int


class Decision(Seen, forbid_unknown_fields=True):
    """What is left out stays as it was. Nothing is filled in from a suggestion."""

    state: State | None = None
    translation: Text | None = None
    headword: Text | None = None
    note: Text | None = None
    kind: Kind | None = None
    part_of_speech: Text | None = None
    forms: list[Text] | None = None
    retired: list[Text] | None = None


def senses(translation: str) -> list[str]:
    parts = rejoined(translation.split(";"), ";")
    return list(dict.fromkeys(filter(None, map(one_line, parts))))


def record(tables: Connection, tab: str, decisions: Sequence[Decision], spell: Speller) -> Changed:
    changes = []
    for each in decisions:
        word = _card(tables, each, spell)["word"]
        given = {name: value for name, value in asdict(each).items() if value is not None}
        given = {name: one_line(v) if isinstance(v, str) else v for name, v in given.items()}
        del given["word"], given["revision"]
        new = replace(decided(tables, word), **given)
        new = replace(new, translation="; ".join(senses(new.translation)))
        if new.state == "accepted" and not (new.translation or new.kind in OF_ANOTHER):
            raise InputError(f"Type a translation for “{word}” first.")
        cards = queue.cards_of(tables, map(spell, each.forms or ()))
        if any(card != word and decided(tables, card).forms for card in set(cards.values())):
            raise ConflictError(f"A form of “{word}” is now on another card.", [word])
        changes.append(Change(word, each.revision, asdict(new)))
    first = decisions[0]
    about = f"{len(changes):,} words" if len(changes) > 1 else in_quotes(changes[0].key)
    doing = "the note on" if first.retired is None else "the change to"
    return journal.record(
        tables, tab, "entry", f"{_DOING.get(first.state or '', doing)} {about}", changes
    )


def split(tables: Connection, tab: str, seen: Seen, form: str, spell: Speller) -> Changed:
    """Give a form a card of its own. If the card is named after it, the other forms leave."""
    card = _card(tables, seen, spell)
    word, forms = card["word"], _forms(card)
    if form not in forms or [*map(spell, forms)] == [spell(word)]:
        raise ConflictError(f"“{form}” is no longer among the forms of “{word}”.", [word])
    parts = [each for each in forms if each != form], [form]
    kept, moved = parts[::-1] if spell(form) == spell(word) else parts
    head = (queue.named(tables, moved[0], spell(moved[0])) or {"word": moved[0]})["word"]
    own = replace(decided(tables, word), forms=kept)
    if not (kept or own.note or own.translation):  # Its headword alone is nothing to review.
        own = replace(own, state=JOINED)
    changes = [
        Change(word, seen.revision, asdict(own)),
        Change(head, journal.latest(tables, "entry", head)[0], asdict(Decided(forms=moved))),
    ]
    return journal.record(tables, tab, "entry", f"moving out {in_quotes(form)}", changes)


def join(tables: Connection, tab: str, both: tuple[Seen, Seen], spell: Speller) -> Changed:
    """The first card takes in the second, unless only that one is accepted. Nothing typed goes."""
    cards = [(each, _card(tables, each, spell)) for each in both]
    cards.sort(key=lambda each: each[1]["state"] != "accepted")
    (seen, card), (other_seen, other) = cards
    if card["word"] == other["word"]:
        raise InputError(f"That is already a form of “{card['word']}”.")
    own, theirs = (decided(tables, each["word"]) for each in (card, other))
    meanings = [own.translation, theirs.translation * (theirs.state == "accepted")]
    own = replace(
        own,
        forms=[*_forms(card), *_forms(other)],
        translation="; ".join(senses(";".join(meanings))),
        note="; ".join(dict.fromkeys(filter(None, (own.note, theirs.note)))),
    )
    changes = [
        Change(card["word"], seen.revision, asdict(own)),
        Change(other["word"], other_seen.revision, asdict(Decided(JOINED, retired=theirs.retired))),
    ]
    what = f"joining {in_quotes(other['word'])} to {in_quotes(card['word'])}"
    return journal.record(tables, tab, "entry", what, changes)


def _card(tables: Connection, seen: Seen, spell: Speller) -> Row:
    if not (spelling := spell(seen.word)):
        raise InputError(f"“{seen.word}” holds no word.")
    return queue.named(tables, seen.word, spelling) or blank(one_line(seen.word))


def _forms(card: Row) -> list[str]:
    return [form for form, _ in card["forms"]]


def decided(tables: Connection, word: str) -> Decided:
    return Decided(**journal.latest(tables, "entry", word)[1])


def standing(tables: Connection) -> dict[str, Decided]:
    """Return each card's decision, the earliest first."""
    return {each.key: Decided(**each.value) for each in journal.standing(tables, "entry")}


def restore(tables: Connection, spell: Speller) -> None:
    """Lay the decisions over a new queue, which may spell, group or name their words otherwise.

    A proposed card whose head, or commonest form, was accepted on another card goes with that.
    """
    all_decided = standing(tables)
    for word in all_decided:
        row = queue.named(tables, word, spell(word))
        if row and row["word"] not in all_decided:
            tables.execute("UPDATE words SET word = ? WHERE id = ?", [word, row["id"]])
            tables.execute("UPDATE forms SET home = ? WHERE card = ?", [word, row["word"]])
    emptied = []
    for word, each in all_decided.items():
        for spelling in map(spell, each.forms):
            row = queue.find(tables, spelling, spelling)
            if row and row["word"] not in all_decided and row["forms"]:
                leads = each.state == "accepted" and spelling == spell(_forms(row)[0])
                if leads or spelling == row["spelling"]:
                    tables.execute("UPDATE forms SET home = ? WHERE card = ?", [word, row["word"]])
                    tables.execute("UPDATE words SET queued = 0 WHERE id = ?", [row["id"]])
                    tables.execute(_ADD_CARD, [word, spell(word), True])
                    emptied.append(row["word"])
    show(tables, [*all_decided, *emptied], spell)


_ADD_CARD = "INSERT OR IGNORE INTO words (word, spelling, queued) VALUES (?, ?, ?)"


def show(tables: Connection, words: Sequence[str], spell: Speller) -> list[Row]:
    """Copy the decisions into the queue, and return all the cards that changed, theirs first.

    A card from outside the queue is there only while it has a decision.
    """
    touched = dict.fromkeys(words)
    for word in words:
        revision, value = journal.latest(tables, "entry", word)
        own = Decided(**value)
        tables.execute(_ADD_CARD, [word, spell(word), False])
        tables.execute(
            "UPDATE words SET state = :state, translation = :translation, headword = :headword, "
            "lemma = :lemma, note = :note, revision = :revision, "
            "kind = iif(:kind = '', guessed_kind, :kind), "
            "part_of_speech = iif(:kind = '', guessed_part, :part_of_speech) WHERE word = :word",
            asdict(own) | {"word": word, "revision": revision, "lemma": spell(own.headword)},
        )
        is_bare = revision and own.state != JOINED and not _is_queued(tables, word)
        forms = own.forms or [word] * bool(is_bare)
        touched |= dict.fromkeys(_claim(tables, word, {spell(form): form for form in forms}))
    for word in touched:
        queue.refresh(tables, word)
    return [queue.named(tables, word, "") or blank(word) | {"state": JOINED} for word in touched]


def _is_queued(tables: Connection, word: str) -> bool:
    return tables.execute("SELECT queued FROM words WHERE word = ?", [word]).fetchone()[0]


def _claim(tables: Connection, word: str, forms: dict[str, str]) -> Iterable[str]:
    """Make these forms the card's own, and no others. Return the cards that gain or lose some."""
    own = "card = ?1 AND owner = ?1"
    homes = [row[0] for row in tables.execute(f"SELECT home FROM forms WHERE {own}", [word])]
    tables.execute(f"DELETE FROM forms WHERE {own} AND home IS NULL", [word])
    tables.execute(f"UPDATE forms SET owner = NULL WHERE {own}", [word])
    earlier = queue.cards_of(tables, forms).values()
    tables.executemany(
        "INSERT INTO forms (spelling, word, owner) VALUES (?1, ?2, ?3) "
        "ON CONFLICT (spelling) DO UPDATE SET owner = ?3",
        [(spelling, form, word) for spelling, form in forms.items() if spelling],
    )
    return filter(None, [*homes, *earlier])


def blank(word: str) -> Row:
    """Describe a word that is not in the queue."""
    row = dict.fromkeys(["count", "suggestion", "confidence"]) | asdict(Decided(kind="lexeme"))
    about = {"word": word, "forms": [[word, None]], "guessed_kind": "lexeme"}
    return row | about | {"queued": 0, "revision": 0, "trust": 1.0}


def one_line(text: str) -> str:
    """Spreadsheets and XML cannot hold control characters, and in SFM a line break is markup."""
    return " ".join("".join(" " if c < " " or c in "\ufffe\uffff" else c for c in text).split())
