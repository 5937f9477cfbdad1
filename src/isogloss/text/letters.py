"""Whether an unseen word could belong to a language, by the letters of its vocabulary."""

from collections.abc import Sequence

import numpy as np

from isogloss.text.words import code_points

_WORDS = 20_000  # The model learns from the commonest.
_SMOOTHING = 2.0
_BITS = 21  # Of a code point.


class Letters:
    """A model of each letter after the two before it, smoothed towards shorter histories."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        grams = _grams(vocabulary[:_WORDS])[1]
        self._total = len(grams[0])
        self._grams = [np.unique(each, return_counts=True) for each in grams]
        self._histories = [np.unique(each >> _BITS, return_counts=True) for each in grams[1:]]

    def plausible(self, words: Sequence[str]) -> np.ndarray:
        """Mark the words whose letters are known, and likelier in that order than shuffled."""
        owners, grams = _grams(words)
        seen = _counts(self._grams[0], grams[0])
        chance = alone = (seen + 0.5) / (self._total + 1)
        for each, table, histories in zip(grams[1:], self._grams[1:], self._histories, strict=True):
            before = _counts(histories, each >> _BITS)
            chance = (_counts(table, each) + _SMOOTHING * chance) / (before + _SMOOTHING)
        gains = np.log(chance / alone) - (seen == 0)
        return np.bincount(owners, gains, len(words)) > 0


def _grams(words: Sequence[str]) -> tuple[np.ndarray, list[np.ndarray]]:
    """For each letter and each word's end: the word, and the last one, two and three letters."""
    text = "".join([f"  {word} " for word in words]).lower()
    letters = code_points(text).astype(np.int64)
    lengths = np.array([len(word.lower()) + 3 for word in words], np.int64)
    owners = np.repeat(np.arange(len(words)), lengths)
    at = np.flatnonzero(np.arange(len(owners)) - (np.cumsum(lengths) - lengths)[owners] >= 2)
    pairs = letters[at - 1] << _BITS | letters[at]
    return owners[at], [letters[at], pairs, letters[at - 2] << 2 * _BITS | pairs]


def _counts(table: tuple[np.ndarray, np.ndarray], wanted: np.ndarray) -> np.ndarray:
    keys, counts = table
    places = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    return counts[places] * (keys[places] == wanted)
