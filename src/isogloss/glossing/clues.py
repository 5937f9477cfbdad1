"""A sentence as the glosser sees it, and the clues to each word's glosses that it holds."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import regex

from isogloss.glossing.context import hashes
from isogloss.glossing.inventory import STEM, Unit
from isogloss.text.capitals import has_capital, is_opener
from isogloss.text.interlinear import Word, edges

_TRANSLATED = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*").findall
_REACH = 3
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
    sentence: Sequence[Token], parses: Sequence[Sequence[Unit]], at: int, translation: Sequence[str]
) -> np.ndarray:
    """``parses`` has the best that is known of each word, and ``translation`` is in lower case."""
    own = sentence[at]
    key, pause = own.key, own.pause[:1] if at + 1 < len(sentence) else "end"
    found = ["", f"word {key}", f"pause {pause}", f"rest {min(len(sentence) - at, 4)}"]
    found += [f"first {key[:2]}", f"opens {key[:4]}", f"last {key[-2:]}", f"ends {key[-4:]}"]
    found += [f"name {own.is_name}", f"word {key} {pause}", f"at {min(at, 2)}"]
    for side in -1, 1:
        if not 0 <= at + side < len(sentence):
            found += [f"{side} edge", f"{side} edge {key}"]
            continue
        other, units = sentence[at + side], parses[at + side]
        gap = sentence[min(at, at + side)].pause[:1]
        found += [f"{side} {other.key}", f"{side} {other.key} {key}", f"{side} gap {gap}"]
        found += [f"{side} last {other.key[-2:]}", f"{side} first {other.key[:1]}"]
        if units:
            found += [f"{side} opens {units[0].slot} {gap}", f"{side} ends {units[-1].slot} {gap}"]
            found += [f"{side} has {each.gloss}" for each in units]
        if 0 <= at + 2 * side < len(sentence):
            found.append(f"{2 * side} {sentence[at + 2 * side].key}")
    for near in range(max(at - _REACH, 0), min(at + _REACH + 1, len(sentence))):
        for each in parses[near] if near != at else ():
            found.append(f"near {'' if each.slot == STEM else near > at} {each.gloss}")
    if len(translation) <= _MOST_TRANSLATED:
        found += [f"means {word}" for word in translation]
        middle = int((at + 0.5) / len(sentence) * len(translation))
        found += [f"here {word}" for word in translation[max(middle - 2, 0) : middle + 3]]
    return hashes(dict.fromkeys(found))
