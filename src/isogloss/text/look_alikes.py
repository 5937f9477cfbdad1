"""Letters that look alike, by Unicode's list of confusables (UTS 39)."""

import json
import unicodedata
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any


def look_alikes(letters: Iterable[str]) -> list[list[str]]:
    """Return the groups of two or more of these letters that a reader cannot tell apart."""
    groups: dict[str, list[str]] = {}
    for letter in letters:
        shape = "".join(map(_prototype, unicodedata.normalize("NFD", letter)))
        # Text is lower-cased before it gets here, and "I" is typed for what looks like "l".
        groups.setdefault(shape.replace("l", "i"), []).append(letter)
    return [group for group in groups.values() if len(group) > 1]


@cache
def _prototype(character: str) -> str:
    """The list has a prototype under each of its look-alikes, and all of those under it."""
    others = _confusables(character)
    if len(others) != 1:
        return character
    if len(_confusables(others[0])) > 1:
        return others[0]
    return min(character, others[0], key=lambda shape: (-len(shape), shape))


def _confusables(character: str) -> list[str]:
    listed = _list()
    # It writes right-to-left letters between two direction marks.
    entries = listed.get(character) or listed.get(f"\u200e{character}\u200e")
    return [each["c"].strip("\u200e") for each in json.loads(bytes(entries))] if entries else []


@cache
def _list() -> dict[str, Any]:
    """Importing the package's module would parse every entry, and load a web client."""
    import msgspec

    data = files("confusable_homoglyphs").joinpath("confusables.json").read_bytes()
    return msgspec.json.decode(data, type=dict[str, msgspec.Raw])
