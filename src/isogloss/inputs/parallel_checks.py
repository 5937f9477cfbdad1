"""What looks wrong in parallel text: sides in the wrong order, and lines shuffled or slipped."""

from collections.abc import Container, Iterator, Mapping

import numpy as np

from isogloss.core.errors import InputError
from isogloss.inputs.linked import LinkedText
from isogloss.linking.correspondence import unrelated_stretch
from isogloss.text.corpus import Corpus

_SHIFTS = (1, -1, 2, -2, 3, -3)
_FEWEST_SLIPPED = 20
_SURE = 4.0  # Standard errors.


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


def check_correspondence(text: LinkedText) -> None:
    """Refuse lines that are shown to be no translations. A slip is left for `slips` to place."""
    usable = text.lengths.min(axis=0) > 0
    start, end, _ = _slip(text)
    usable[start:end] = False
    if stretch := unrelated_stretch(text.sides, np.flatnonzero(usable)):
        first, last = map(text.place, stretch)
        raise InputError(
            f"the lines of the parallel text {':'.join(text.pair)} do not correspond: from {first} "
            f"to {last}, many or all fit another line as well as their own. Check that the sides "
            "are the same text, and that neither was sorted or shuffled alone."
        )


def slips(text: LinkedText) -> Iterator[str]:
    start, end, shift = _slip(text)
    if shift:
        first, second = text.pair
        yield (
            f"the parallel text {first}:{second} seems to slip at about {text.place(start)}: up to "
            f"{text.place(end - 1)}, each {first} line fits the {second} line {abs(shift)} "
            f"{'below' if shift > 0 else 'above'} it. Look there for a line that was lost or split."
        )


def _slip(text: LinkedText) -> tuple[int, int, int]:
    """Return the stretch whose lengths are far nearer to those some lines away, and how many."""
    logs = np.log(text.lengths + 1.0)
    left, right = logs - logs.mean(axis=1, keepdims=True)
    best = _SURE, 0, 0, 0
    for shift in _SHIFTS:
        gains = abs(left - right) - abs(left - np.roll(right, -shift))
        sums = np.r_[0, np.cumsum(gains)]
        end = int(np.argmax(sums - np.minimum.accumulate(sums)))
        start = int(np.argmin(sums[: end + 1]))
        if end - start >= _FEWEST_SLIPPED:
            sureness = (sums[end] - sums[start]) / np.sqrt(np.sum(gains[start:end] ** 2))
            best = max(best, (sureness, start, end, shift))
    return best[1:]
