"""Ding's layout: ``Hund {m} | Hunde {pl} :: dog; hound | dogs; hounds``."""

import logging
import re

from isogloss.formats.dictionaries import entries
from isogloss.formats.sources import Source

logger = logging.getLogger(__name__)

_SIDES = re.compile(r"\s::\s")
# Abbreviations between slashes, and the marks for "something" and "somebody".
_NOT_ENTRY = re.compile(r" /[^/ ][^/]*/(?=[ ;|]|$)|\b(?:etw|jm?d[mns]?|sth|sb)\.(?:['’]s|/)?")


def read_pairs(file: Source, languages: tuple[str, str]) -> list[entries.Pair] | None:
    if sum(1 for line in file.opening if _SIDES.search(line)) * 2 <= len(file.opening):
        return None
    pairs: list[entries.Pair] = []
    uneven: list[int] = []
    for number, line in enumerate(file.text.split("\n"), 1):
        if not line.strip() or line.startswith("#"):
            continue
        sides = [_parts(side) for side in _SIDES.split(line)]
        if len(sides) != 2 or len(sides[0]) != len(sides[1]):
            uneven.append(number)
            continue
        for source, target in filter(all, zip(*sides, strict=True)):
            pairs += entries.pair_up(source, target, f"{file.name}, line {number}")
    if uneven:
        logger.warning(
            "%s: skipped %d lines whose sides do not pair up (the first is line %d)",
            *(file.name, len(uneven), uneven[0]),
        )
    return pairs


def _parts(side: str) -> list[str]:
    """Remarks go first, since they may hold bars."""
    bare = _NOT_ENTRY.sub("", entries.drop_remarks(side))
    return [" ".join(part.split()) for part in bare.split("|")]
