"""Ding's layout: ``Hund {m} | Hunde {pl} :: dog; hound | dogs; hounds``."""

import re

from isogloss.formats.dictionaries import entries
from isogloss.formats.sources import Source

_SIDES = re.compile(r"\s::\s")
# Abbreviations between slashes, and the marks for "something" and "somebody".
_NOT_ENTRY = re.compile(r" /[^/ ][^/]*/(?=[ ;|]|$)|\b(?:etw|jm?d[mns]?|sth|sb)\.(?:['’]s|/)?")


def read_pairs(file: Source, languages: tuple[str, str]) -> list[entries.Pair] | None:
    if sum(1 for line in file.opening if _SIDES.search(line)) * 2 <= len(file.opening):
        return None
    return entries.by_line(file, _cells, "whose sides do not pair up")


def _cells(line: str) -> list[entries.Pair] | None:
    sides = [_parts(side) for side in _SIDES.split(line)]
    is_even = len(sides) == 2 and len(sides[0]) == len(sides[1])
    return list(filter(all, zip(*sides, strict=True))) if is_even else None


def _parts(side: str) -> list[str]:
    """Remarks go first, since they may hold bars."""
    bare = _NOT_ENTRY.sub("", entries.drop_remarks(side))
    return [" ".join(part.split()) for part in bare.split("|")]
