"""Numbers that differ. Digits of any script are read, and English words."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from isogloss.tasks.proofread.finding import Finding, Spans, quoted
from isogloss.tasks.proofread.section import Section

_UNITS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
_TEENS = "fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
NUMBER_WORDS = {
    **{word: value for value, word in enumerate(f"{_UNITS} {_TEENS}".split())},
    **{word: 10 * value for value, word in enumerate(_TENS.split(), 2)},
    **{word: value for value, word in enumerate(_ORDINALS.split(), 1)},
    **{"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9},
}
_WORD = rf"\b(?:{'|'.join(NUMBER_WORDS)})\b"
_SCALE = r"(?:hundred|thousand|[mb]illion)\b"
_DIGITS = r"\d{1,30}(?:[.,٫٬'’]\d{1,30}|\s\d{3}(?!\d)){0,9}"
_NUMBER = re.compile(
    rf"{_DIGITS}(?: {_SCALE})?|{_WORD}(?:(?:[ -]|(?<=d) and ){_WORD}){{0,20}}", re.IGNORECASE
)
_has_digit = re.compile(r"\d").search
_SMALL = 12  # Up to here, numbers are often written out where larger ones are not.
_HABIT = 0.85  # A number is missed only if this share of its kind is carried over as a number.


class _Number(NamedTuple):
    """``readings`` are strings of digits. "1 000" may be one number or two, and "1.500" 1.5."""

    span: tuple[int, int]
    text: str
    readings: frozenset[str]

    @property
    def has_digits(self) -> bool:
        return self.text[0].isdecimal()

    @property
    def is_small(self) -> bool:
        return max(map(int, self.readings)) <= _SMALL


def numbers_in(text: str) -> list[_Number]:
    return [_Number(each.span(), each[0], _readings(each[0])) for each in _NUMBER.finditer(text)]


def _readings(text: str) -> frozenset[str]:
    parts = [
        "".join(str(unicodedata.decimal(c)) for c in each) for each in re.findall(r"\d+", text)
    ]
    words = [NUMBER_WORDS[w] for w in re.findall("[a-z]+", text.lower()) if w in NUMBER_WORDS]
    if not parts:
        return frozenset(map(str, [_value(words), _value(words[:-1] or words)]))
    whole = "".join(parts)
    readings = {whole, *(parts if " " in text.strip() and not words else ())}
    if len(parts) > 1 and len(parts[-1]) != 3:  # A fraction, a time or a date.
        readings |= {"".join(parts[:-1]) + parts[-1].rstrip("0"), *(parts * (len(parts) > 2))}
    if words:
        decimals = len(parts[-1]) if len(parts) == 2 and len(parts[-1]) != 3 else 0
        readings.add(str(int(whole) * words[0] // 10**decimals))
    return frozenset(str(int(each)) for each in readings)


def _value(parts: list[int]) -> int:
    total = group = 0
    for part in parts:
        if part < 100:
            group += part
        elif part == 100:
            group = (group or 1) * part
        else:
            total, group = total + (group or 1) * part, 0
    return total + group


def differing_numbers(section: Section, lines: np.ndarray) -> Iterator[Finding]:
    """One side may write a number out, so a lone one counts only where that is not the habit."""
    found = {}
    carried, seen = np.zeros((2, 2, 2))  # By side, and by whether a number is small.
    for line in lines.tolist():
        texts = section.rows[line][:2]
        if not any(map(_has_digit, texts)):
            continue
        both = list(map(numbers_in, texts))
        readings = [{each for number in side for each in number.readings} for side in both]
        lone = [[n for n in both[at] if not n.readings & readings[1 - at]] for at in (0, 1)]
        for at, side in enumerate(both):
            for number in (each for each in side if each.has_digits):
                seen[at, int(number.is_small)] += 1
                carried[at, int(number.is_small)] += number not in lone[at]
        if any(lone):
            found[line] = lone
    habits = (carried + 1) / (seen + 1)
    for line, lone in found.items():
        if finding := _finding(section, line, lone, habits):
            yield finding


def _finding(
    section: Section, line: int, lone: list[list[_Number]], habits: np.ndarray
) -> Finding | None:
    lone = [[n for n in side if n.has_digits or not n.is_small] for side in lone]
    codes, shown = section.text.pair, [", ".join(quoted(n.text) for n in side) for side in lone]
    expected = [habits[at, int(n.is_small)] for at in (0, 1) for n in lone[at] if n.has_digits]
    if not expected:
        return None
    if all(lone):
        score = 0.5 + 0.9 / sum(map(len, lone))
        message = f"The {codes[0]} text has {shown[0]} where the {codes[1]} text has {shown[1]}."
    elif max(expected) >= _HABIT:
        at, score = int(not lone[0]), 0.4 * max(expected)
        message = (
            f"The {codes[at]} text has {shown[at]}, which the {codes[1 - at]} text seems to lack."
        )
    else:
        return None
    left, right = (tuple(number.span for number in side) for side in lone)
    marks: tuple[Spans, Spans] = left, right
    words = [number.text for side in lone for number in side]
    return replace(section.finding("number", line, score, message, words), marks=marks)
