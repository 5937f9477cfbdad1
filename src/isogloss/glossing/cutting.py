"""Finds the piece of a word that stands for each of its morphs.

A morpheme line may have underlying forms, which do not spell the word, or there may be none. So
expectation-maximisation learns how each gloss is spelled. A word's own counts are left out, and a
piece needs other words to bear it out.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from isogloss.text.interlinear import Morph, gloss_words

Analysed = tuple[str, tuple[Morph, ...]]
"""A word and its morphs, both spelled in the same way."""

LONGEST_WORD, _MOST_MORPHS = 48, 16
_ROUNDS = 7
_LETTER = 1 / 14  # The chance of each letter of a new piece.
_EDIT = 0.02  # What is left of a piece's chance for each letter that differs from its form.
_EMPTY = 0.05  # And for being empty, which would otherwise explain any affix.
_NEW = 1.0  # As many uses are kept for pieces that a gloss has not had.


@dataclass
class _Batch:
    """Words with as many letters and morphs. The arrays go by word, morph and span."""

    rows: list[int]
    spans: tuple[np.ndarray, np.ndarray]
    pairs: np.ndarray
    base: np.ndarray
    fit: np.ndarray
    shares: np.ndarray


def cut(
    words: Sequence[Analysed], known: Callable[[str], Mapping[str, float]]
) -> list[tuple[str, ...]]:
    """Return each word's pieces, or none if it is too long. ``known`` counts a gloss's pieces."""
    found = [_plain_cut(*each) for each in words]
    shapes: dict[tuple[int, int], list[int]] = defaultdict(list)
    for row, (word, morphs) in enumerate(words):
        if not found[row] and len(word) <= LONGEST_WORD and len(morphs) <= _MOST_MORPHS:
            shapes[len(word), len(morphs)].append(row)
    if not shapes:
        return found
    glosses: dict[str, int] = {}
    pieces: dict[str, int] = {}
    batches = [_batch(words, rows, glosses, pieces) for rows in shapes.values()]
    keys, inverse = np.unique(np.concatenate([b.pairs.ravel() for b in batches]), False, True)
    ends = np.cumsum([each.pairs.size for each in batches])
    for batch, own in zip(batches, np.split(inverse, ends[:-1]), strict=True):
        batch.pairs = own.reshape(batch.pairs.shape)

    sure = [(piece, gloss, n) for gloss in glosses for piece, n in known(gloss).items()]
    for (_, morphs), plain in zip(words, found, strict=True):
        sure += [(piece, each.gloss, 1) for piece, each in zip(plain, morphs, strict=False)]
    given = np.zeros(len(keys))
    for piece, gloss, count in (each for each in sure if each[1] in glosses):
        key = glosses[gloss] << 32 | pieces.get(piece, len(pieces))
        if (at := keys.searchsorted(key)) < len(keys) and keys[at] == key:
            given[at] += count

    counts = given
    for last in (number == _ROUNDS for number in range(1, _ROUNDS + 1)):
        for batch in batches:
            others = np.maximum(counts[batch.pairs] - batch.shares, 0)
            chances = (others + _NEW * batch.base) * batch.fit
            if not last:
                batch.shares = _shares(_tables(chances, batch.spans), batch.spans)
                continue
            bounds = _best_bounds(_tables(chances, batch.spans)).tolist()
            for row, own in zip(batch.rows, bounds, strict=True):
                found[row] = tuple(map(words[row][0].__getitem__, map(slice, own, own[1:])))
        shares = np.concatenate([each.shares.ravel() for each in batches])
        counts = given + np.bincount(inverse, shares, len(keys))
    return found


def _plain_cut(word: str, morphs: tuple[Morph, ...]) -> tuple[str, ...]:
    forms = tuple(each.text for each in morphs)
    return (word,) if len(morphs) == 1 else forms if "".join(forms) == word else ()


def _batch(
    words: Sequence[Analysed], rows: list[int], glosses: dict[str, int], pieces: dict[str, int]
) -> _Batch:
    starts, ends = np.triu_indices(len(words[rows[0]][0]) + 1)
    spans, sizes = list(map(slice, starts.tolist(), ends.tolist())), ends - starts
    as_stem = np.minimum(sizes / 4, 1) ** 2 * 0.8**sizes * _LETTER**sizes + 1e-4 * (sizes == 0)
    as_affix = (0.5 * _LETTER) ** sizes
    labels, numbers, bases, fits = [], [], [], []
    for word, morphs in map(words.__getitem__, rows):
        own = list(map(word.__getitem__, spans))
        numbers.append([pieces.setdefault(piece, len(pieces)) for piece in own])
        labels.append([glosses.setdefault(each.gloss, len(glosses)) for each in morphs])
        if any(forms := [each.text for each in morphs]):
            fits.append(_EDIT ** cdist(forms, own, scorer=Levenshtein.distance, score_cutoff=12))
            bases.append([np.ones(len(own))] * len(morphs))
        else:
            fits.append([np.where(sizes, 1, _EMPTY)] * len(morphs))
            bases.append([as_stem if gloss_words(each.gloss) else as_affix for each in morphs])
    pairs = np.array(labels, np.int64)[:, :, None] << 32 | np.array(numbers)[:, None]
    base, fit = np.array(bases), np.array(fits, np.float32)
    return _Batch(rows, (starts, ends), pairs, base, fit, np.zeros(base.shape, np.float32))


def _tables(chances: np.ndarray, spans: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    """By word, morph, start and end."""
    size = spans[1][-1] + 1
    tables = np.zeros((*chances.shape[:2], size, size))
    tables[:, :, spans[0], spans[1]] = chances
    return tables


def _shares(tables: np.ndarray, spans: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    """Return the share of all cuts in which each morph has each span."""
    words, morphs, size, _ = tables.shape
    before, after = np.zeros((2, words, morphs + 1, size))
    before[:, 0, 0] = after[:, -1, -1] = 1
    for at in range(morphs):
        before[:, at + 1] = np.einsum("ws,wse->we", before[:, at], tables[:, at])
        after[:, -2 - at] = np.einsum("wse,we->ws", tables[:, -1 - at], after[:, -1 - at])
    joint = before[:, :-1, spans[0]] * tables[:, :, spans[0], spans[1]] * after[:, 1:, spans[1]]
    return (joint / np.maximum(before[:, -1, -1], 1e-300)[:, None, None]).astype(np.float32)


def _best_bounds(tables: np.ndarray) -> np.ndarray:
    words, morphs, size, _ = tables.shape
    best, starts = np.eye(1, size).repeat(words, axis=0), []
    for at in range(morphs):
        ways = best[:, :, None] * tables[:, at]
        best = ways.max(axis=1)
        starts.append(ways.argmax(axis=1))
    bounds = [np.full(words, size - 1)]
    for each in reversed(starts):
        bounds.append(each[np.arange(words), bounds[-1]])
    return np.stack(bounds[::-1], axis=1)
