"""What looks wrong in parallel text: sides in the wrong order, and lines shuffled or slipped."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from itertools import pairwise

import numpy as np

from isogloss.core.errors import InputError
from isogloss.inputs.linked import LinkedText
from isogloss.linking.correspondence import unrelated_stretch
from isogloss.text.corpus import Corpus

_SHIFTS = (1, -1, 2, -2, 3, -3)
_FEWEST_SLIPPED = 20
_MOST_SLIPS = 20
_SURE = 4.0  # Standard errors.
_LEAST_CORRELATION = 0.5  # Of lengths. Real translations of sentences have over 0.7.


def check_order(text: LinkedText, known: Mapping[str, Container[str]]) -> None:
    """Refuse sides that fit each other's language far better, by the words ``known`` in each."""
    first, second = (known.get(code, ()) for code in text.pair)
    left, right = text.sides
    as_given = _share(left, first) + _share(right, second)
    if _share(left, second) + _share(right, first) > max(2 * as_given, 0.1):
        raise InputError(
            f"the parallel text {':'.join(text.pair)} seems to have its sides in the opposite "
            f"order: what is given as {text.pair[0]} has words such as "
            f"{', '.join(left.spell(left.vocabulary(1, 3)))}. Swap the codes or the sides."
        )


def _share(corpus: Corpus, words: Container[str]) -> float:
    return corpus.counts[[word in words for word in corpus.words]].sum() / len(corpus.tokens)


def paired(text: LinkedText) -> LinkedText:
    """Give lines that have slipped their partners. Refuse lines that then do not correspond."""
    shifts = shifts_of(text)
    if shifts.any():
        partners = (np.arange(len(shifts)) + shifts) % len(shifts)
        (left, right), kept = text.sides, text.lines
        lines = [
            (line, kept[at][1] if at < len(kept) else "")
            for (line, _), at in zip(kept, partners.tolist(), strict=False)
        ]
        text = replace(text, sides=(left, right.sentences(partners)), lines=lines, shifts=shifts)
    if stretch := unrelated_stretch(text.sides, np.flatnonzero(text.lengths.min(axis=0))):
        first, last = map(text.place, stretch)
        raise InputError(
            f"the lines of the parallel text {':'.join(text.pair)} do not correspond: from {first} "
            f"to {last}, many or all fit another line as well as their own. Check that the sides "
            "are the same text, and that neither was sorted or shuffled alone."
        )
    return text


def slips(text: LinkedText) -> Iterator[str]:
    """Say where a text that was `paired` had slipped."""
    (first, second), shifts = text.pair, text.shifts
    if shifts is None:
        return
    for start, end, shift in slipped(shifts):
        yield (
            f"the parallel text {first}:{second} seems to slip at about {text.place(start)}: up to "
            f"{text.place(end - 1)}, each {first} line fits the {second} line {abs(shift)} "
            f"{'below' if shift > 0 else 'above'} it. Look there for a line that was lost or split."
        )


def slipped(shifts: np.ndarray) -> Iterator[tuple[int, int, int]]:
    """Yield the start, end and shift of each stretch that has one."""
    for start, end in pairwise([0, *(np.flatnonzero(np.diff(shifts)) + 1).tolist(), len(shifts)]):
        if shifts[start]:
            yield start, end, int(shifts[start])


def shifts_of(text: LinkedText) -> np.ndarray:
    """Return how many lines below each line of the first side its partner stands."""
    logs = np.where(text.lengths > 0, np.log(text.lengths + 1.0), np.nan)
    left, right = logs - np.nanmean(logs, axis=1, keepdims=True)
    shifts = np.zeros(len(left), np.int64)
    for _ in range(_MOST_SLIPS):
        now = right.take(np.arange(len(left)) + shifts, mode="wrap")
        found = [(*_stretch(left, now, np.roll(right, -shift)), shift) for shift in _SHIFTS]
        sureness, start, end, shift = max(found)
        if sureness <= _SURE:
            break
        shifts[start:end] = shift
    return shifts


def _stretch(left: np.ndarray, now: np.ndarray, moved: np.ndarray) -> tuple[float, int, int]:
    """Return how surely some stretch of lengths is nearer to the moved ones, and its two ends."""
    gains = np.nan_to_num(abs(left - now) - abs(left - moved))  # An empty line tells nothing.
    sums = np.r_[0, np.cumsum(gains)]
    end = int(np.argmax(sums - np.minimum.accumulate(sums)))
    start = int(np.argmin(sums[: end + 1]))
    told = start + np.flatnonzero(gains[start:end])
    if len(told) < _FEWEST_SLIPPED:
        return 0.0, 0, 0
    # Any other line is nearer than a placeholder is, so the moved lines must also fit.
    spreads = np.cov(left[told], moved[told])
    fits = spreads[0, 1] > _LEAST_CORRELATION * np.sqrt(spreads[0, 0] * spreads[1, 1])
    return float(fits * gains[told].sum() / np.linalg.norm(gains[told])), start, end
