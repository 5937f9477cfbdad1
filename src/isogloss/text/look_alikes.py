"""Letters that look alike, by Unicode's list of confusables (UTS 39)."""

import unicodedata
from collections.abc import Iterable
from functools import cache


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
    from confusable_homoglyphs.confusables import confusables_data

    # It writes right-to-left letters between two direction marks.
    entries = confusables_data.get(character) or confusables_data.get(f"\u200e{character}\u200e")
    return [entry["c"].strip("\u200e") for entry in entries or ()]
