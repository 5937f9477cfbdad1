"""What tokens leave out of the lines as they were written: capitals and punctuation."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import NamedTuple

import numpy as np
import regex

from isogloss.core.limits import MAX_TOKEN_LENGTH
from isogloss.text.tokenizer import Tokenizer

MARKS = {
    "quotes": re.compile('["“”«»„]'),
    "brackets": re.compile("[()]"),
    "questions": re.compile("[?？؟፧]"),
    "commas": re.compile("[,،፣，]"),
    "stops": re.compile("[.。።।]"),
}
_OPENING = regex.compile(r"([^\p{L}\p{N}]{0,9})(\p{Lu})?").match
_CLOSING = regex.compile(r"(?r)[^\p{L}\p{M}\p{N}]{0,9}").match
# The first group opens. Languages turn these marks every way, so mostly only the spacing tells.
_PAIRED = [
    regex.compile(pattern)
    for pattern in (r'((?<![^\s(:—‘«-])["“”„](?=\S))|["“”„]', "(«)|»", r"(\()|\)")
]
_COMMA = 1


class Typography(NamedTuple):
    """The first two are by line, and the others have a value for each token."""

    marks: np.ndarray  # How many of each of `MARKS`.
    unpaired: np.ndarray  # How many quotation marks and brackets seem to be lost there.
    opening: np.ndarray  # A number for the signs before it, which is odd if it has a capital.
    closing: np.ndarray  # And one for the signs after it. No signs are 0.

    @classmethod
    def of(cls, lines: Sequence[str], tokenizer: Tokenizer) -> "Typography":
        """Each distinct run of characters between spaces is looked at once."""
        numbers = defaultdict[str, int](count().__next__)
        signs = defaultdict[str, int](count(2).__next__, {"": 0, ",": _COMMA})
        split = chain.from_iterable(map(str.split, lines))
        chunks = np.fromiter(map(numbers.__getitem__, split), np.int32)
        words, ends = tokenizer.by_line("\n".join([*numbers, ""]))
        kept = np.cumsum([0, *(len(word) <= MAX_TOKEN_LENGTH for word in words)])
        sizes = np.diff(kept[[0, *ends]])[chunks]
        before = [found.groups() for found in map(_OPENING, numbers) if found]
        openings = [2 * signs[marks] + bool(capital) for marks, capital in before]
        closings = [signs[found[0]] for found in map(_CLOSING, numbers) if found]
        after, opening, closing = np.cumsum(sizes), *np.zeros((2, sizes.sum()), np.int64)
        alone, worded = (sizes == 0) & (after > 0), sizes > 0
        opening[(after - sizes)[worded]] = np.take(openings, chunks[worded])
        for own in worded, alone:  # A sign that stands alone closes the word before it.
            closing[after[own] - 1] = np.take(closings, chunks[own])
        marks = [[len(mark.findall(line)) for line in lines] for mark in MARKS.values()]
        return cls(np.minimum(marks, 9).T, _unpaired(lines), opening, closing)

    @staticmethod
    def is_running(closing: np.ndarray) -> np.ndarray:
        """Whether a sentence surely goes on after these signs."""
        return closing <= _COMMA


def _unpaired(lines: Sequence[str]) -> np.ndarray:
    """Where two marks open, or close, in a row, the lines from one to the other share the blame."""
    text, ends = "\n".join(lines), np.cumsum([len(line) + 1 for line in lines])
    steps = np.zeros(len(lines) + 1)
    for pattern in _PAIRED:
        found = np.array([(each.start(), bool(each[1])) for each in pattern.finditer(text)], int)
        if len(found) > 1:
            line, again = np.searchsorted(ends, found[:, 0], "right"), np.diff(found[:, 1]) == 0
            first, after = line[:-1][again], line[1:][again] + 1
            blame = (1 - again.mean()) ** 4 / (after - first)  # Some texts repeat them as a rule.
            np.add.at(steps, first, blame)
            np.add.at(steps, after, -blame)
    return np.cumsum(steps)[:-1].clip(0)
