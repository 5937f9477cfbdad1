"""Versifications: where each ends its chapters, and where its verses stand in the originals."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from isogloss.core.errors import InputError

Place = tuple[str, int, int]
"""A book, a chapter and a verse. Verse 0 is a psalm's title."""

STANDARD = {
    "org": "Original",
    "lxx": "Septuagint",
    "vul": "Vulgate",
    "eng": "English",
    "rsc": "Russian Protestant",
    "rso": "Russian Orthodox",
}
"""In the order in which Paratext numbers them, from 1."""

_VERSES = r"(\w{3}) +(\d{1,3}):(\d{1,3})[a-z]*(?:-(\d{1,3})[a-z]*)?"
_MOVE = re.compile(rf"&? *{_VERSES} *= *(?:{_VERSES}|\?)")
_ENDS = re.compile(r"\w{3}(?: +\d{1,3}:\d{1,3})+(?: +END)?")


@dataclass
class Book:
    """``ends`` has each chapter's last verse, and ``moves`` the places of verses that differ."""

    ends: dict[int, int] = field(default_factory=dict)
    moves: dict[Place, set[Place]] = field(default_factory=dict)

    def places(self, verse: Place) -> set[Place]:
        """Where a verse stands in the originals: nowhere, if another has taken its number."""
        return self.moves.get(verse, set() if verse in self._taken else {verse})

    def splits_last(self, chapter: int) -> bool:
        """Whether a chapter's last two verses share a verse of the originals."""
        last = self.ends.get(chapter, 0)
        ending = [
            to for verse, to in self.moves.items() if verse[1] == chapter and verse[2] >= last - 1
        ]
        return len(ending) > 1 and bool(set.intersection(*ending))

    @cached_property
    def _taken(self) -> set[Place]:
        """A verse that is mapped onto its neighbour is merged with it, and takes nothing."""
        return {
            place
            for (book, chapter, number), places in self.moves.items()
            for place in places
            if place[:2] != (book, chapter) or abs(place[2] - number) > 1
            if (place[1] + 1, number) != (chapter, 1)
        }


Scheme = dict[str, Book]


def standard_name(declared: str) -> str:
    """The key in ``STANDARD`` for a scheme's number, name or key, or "" if it is none of them."""
    # Paratext adds a project's identifier to the name of a scheme that it has amended.
    declared = declared.partition("-")[0].replace(" ", "").lower()
    for number, (key, name) in enumerate(STANDARD.items(), 1):
        if declared in (str(number), key, name.replace(" ", "").lower()):
            return key
    return ""


@cache
def standard_scheme(name: str) -> Scheme:
    return own_scheme(name, "", name)


def own_scheme(base: str, vrs: str, file: str) -> Scheme:
    """A standard scheme, amended by the text of a ``.vrs`` file."""
    shared = (facts for names, facts in _table()["published"].items() if base in names.split())
    scheme = _parse(_facts(";".join(shared)), base)
    mended = _parse(_facts(_table()["mended"].get(base, "")), base)
    for code, own in _parse(vrs.splitlines(), file).items():
        book = scheme.setdefault(code, Book())
        book.ends |= own.ends
        # A file that only repeats the published table must not undo its mending.
        changed = {verse: to for verse, to in own.moves.items() if to != book.moves.get(verse)}
        mended.setdefault(code, Book()).moves |= changed
    for code, book in mended.items():
        scheme[code].moves |= book.moves
    return scheme


def book_names() -> dict[str, str]:
    return {fact[:3]: fact[4:] for fact in _facts(_table()["books"])}


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads((files(__package__) / "versifications.toml").read_text("utf-8"))


def _facts(text: str) -> list[str]:
    return [fact.strip() for fact in text.split(";")]


def _parse(lines: Iterable[str], file: str) -> Scheme:
    scheme: Scheme = {}
    for number, whole in enumerate(lines, 1):
        # "#!" hides a line from old versions of Paratext only.
        line = " ".join(whole.strip().removeprefix("#!").partition("#")[0].split())
        if not line or line[0] in "-*":  # Verses that are left out or have parts keep their place.
            continue
        if move := _MOVE.fullmatch(line):
            verses, places = _span(*move.groups()[:4]), _span(*move.groups()[4:])
            moves = scheme.setdefault(move[1].upper(), Book()).moves
            for index, verse in enumerate(verses):
                is_one_each = len(verses) == len(places)
                moves.setdefault(verse, set()).update([places[index]] if is_one_each else places)
        elif _ENDS.fullmatch(line):
            ends = scheme.setdefault(line[:3].upper(), Book()).ends
            ends |= {int(chapter): int(last) for chapter, last in re.findall(r"(\d+):(\d+)", line)}
        else:
            raise InputError(
                f"{file}, line {number}: {line!r:.40} is neither a chapter's last verse, as in "
                "ROM 14:26, nor a mapping, as in ROM 14:24-26 = ROM 16:25-27. Mend or remove it."
            )
    return scheme


def _span(book: str | None, chapter: str, first: str, last: str | None) -> list[Place]:
    if not book:
        return []
    numbers = range(int(first), int(last or first) + 1)
    return [(book.upper(), int(chapter), number) for number in numbers]
