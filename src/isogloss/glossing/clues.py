"""A sentence as the glosser sees it, and the clues to each word's glosses that it holds."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

from isogloss.glossing.context import hashed
from isogloss.glossing.inventory import STEM, Unit
from isogloss.text.capitals import has_capital, is_opener
from isogloss.text.interlinear import Word, edges

_TRANSLATED = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*").findall
_REACH = 3
_CACHED = 30_000
_MOST_TRANSLATED = 60


class Token(NamedTuple):
    """``item`` is its place among the items of the line, and ``pause`` the punctuation after it."""

    item: int
    key: str
    written: str
    pause: str
    is_name: bool


def tokens(words: Sequence[Word], key: Callable[[str], str]) -> list[Token]:
    found: list[Token] = []
    for item, word in enumerate(words):
        before, written, after = edges(word.text)
        if found and (between := before if written else after):
            found[-1] = found[-1]._replace(pause=found[-1].pause + between)
        if written:
            is_inside = bool(found) and not any(map(is_opener, found[-1].pause))
            found.append(
                Token(item, key(written), written, after, is_inside and has_capital(written))
            )
    return found


def translated(translation: str) -> list[str]:
    return _TRANSLATED(translation)


def clues(
    sentence: Sequence[Token],
    parses: Sequence[tuple[Unit, ...]],
    at: int,
    translation: tuple[str, ...],
) -> set[int]:
    """``parses`` has the best that is known of each word, and ``translation`` is in lower case."""
    own, size = sentence[at], len(sentence)
    key, pause = own.key, own.pause[:1] if at + 1 < size else "end"
    found = {*_of_word(key, pause, own.is_name), *_of_place(min(at, 2), min(size - at, 4))}
    for side in -1, 1:
        if not 0 <= at + side < size:
            found.update(map(hashed, (f"{side} edge", f"{side} edge {key}")))
            continue
        other, gap = sentence[at + side].key, sentence[min(at, at + side)].pause[:1]
        found.update(_of_neighbour(side, other, gap, parses[at + side]))
        found.add(hashed(f"{side} {other} {key}"))
        if 0 <= at + 2 * side < size:
            found.add(hashed(f"{2 * side} {sentence[at + 2 * side].key}"))
    for near in range(max(at - _REACH, 0), min(at + _REACH + 1, size)):
        if near != at:
            found.update(_of_near(near > at, parses[near]))
    if len(translation) <= _MOST_TRANSLATED:
        anywhere, here = _of_translation(translation)
        middle = int((at + 0.5) / size * len(translation))
        found.update(anywhere, here[max(middle - 2, 0) : middle + 3])
    return found


@lru_cache(_CACHED)
def _of_word(key: str, pause: str, is_name: bool) -> list[int]:
    found = ["", f"word {key}", f"pause {pause}", f"name {is_name}", f"word {key} {pause}"]
    found += [f"first {key[:2]}", f"opens {key[:4]}", f"last {key[-2:]}", f"ends {key[-4:]}"]
    return list(map(hashed, found))


@lru_cache(_CACHED)
def _of_place(before: int, rest: int) -> list[int]:
    return [hashed(f"at {before}"), hashed(f"rest {rest}")]


@lru_cache(_CACHED)
def _of_neighbour(side: int, key: str, gap: str, units: tuple[Unit, ...]) -> list[int]:
    found = [key, f"gap {gap}", f"last {key[-2:]}", f"first {key[:1]}"]
    if units:
        found += [f"opens {units[0].slot} {gap}", f"ends {units[-1].slot} {gap}"]
        found += [f"has {each.gloss}" for each in units]
    return [hashed(f"{side} {each}") for each in found]


@lru_cache(_CACHED)
def _of_near(is_after: bool, units: tuple[Unit, ...]) -> list[int]:
    return [hashed(f"near {'' if each.slot == STEM else is_after} {each.gloss}") for each in units]


@lru_cache(1)
def _of_translation(words: tuple[str, ...]) -> list[list[int]]:
    return [[hashed(f"{where} {word}") for word in words] for where in ("means", "here")]
