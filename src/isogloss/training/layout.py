"""Which rows make up each word.

N-grams that occur in exactly the same words receive exactly the same updates, so one row with
their summed weight stands for them all, and for the word's own row where they occur in one word
only. This changes no result, and saves most of the memory and a third of the rows read.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from isogloss.text.ngrams import ngram_counts, ngram_hashes
from isogloss.training.kernels.units import number_units

_WORDS_PER_BLOCK = 2048


@dataclass(frozen=True)
class Layout:
    """Word ``w`` is the sum of ``rows`` times ``weights`` over ``starts[w]:starts[w + 1]``."""

    starts: np.ndarray
    rows: np.ndarray
    weights: np.ndarray
    row_count: int
    sizes: np.ndarray  # For each word, its n-grams plus one.
    keys: np.ndarray  # Sorted n-gram hashes, and the row of each.
    key_rows: np.ndarray


def whole_words(count: int) -> Layout:
    ids, ones = np.arange(count + 1, dtype=np.int32), np.ones(count, np.float32)
    return Layout(ids, ids[:-1], ones, count, ones, np.zeros(0, np.uint64), ids[:0])


def with_subwords(words: Sequence[str], min_n: int, max_n: int) -> Layout:
    """Lay out words as means of a row of their own and the rows of their n-grams."""
    sizes = 1 + ngram_counts(words, min_n, max_n)
    firsts = np.r_[0, np.cumsum(sizes)]
    units, hashes, signatures = _units(words, min_n, max_n, firsts)
    _, sets, merged = np.unique(signatures, return_inverse=True, return_counts=True)
    leaders = _first_places(sets, len(merged))[sets]
    leads = leaders == np.arange(len(leaders))
    # Units are numbered by first use, so the rows of frequent words lie together in memory.
    unit_rows = (np.cumsum(leads, dtype=np.int32) - 1)[leaders]

    leading = leads[units]
    rows, counts = unit_rows[units[leading]], np.add.reduceat(leading, firsts[:-1], dtype=np.int32)
    sizes = sizes.astype(np.float32)
    weights = merged[sets[leads]].astype(np.float32)[rows] / np.repeat(sizes, counts)
    ngrams = np.delete(np.arange(len(hashes)), units[firsts[:-1]])
    ngrams = ngrams[np.argsort(hashes[ngrams])]
    starts = np.r_[0, np.cumsum(counts)].astype(np.int32)
    return Layout(starts, rows, weights, len(merged), sizes, hashes[ngrams], unit_rows[ngrams])


def _units(
    words: Sequence[str], min_n: int, max_n: int, firsts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the units of each word in turn, and each unit's hash and signature.

    The sum of a random tag for each word that holds a unit identifies that set of words.
    """
    tags, total = np.random.default_rng(0).integers(0, 2**64, len(words), np.uint64), firsts[-1]
    units, slots = np.empty(total, np.int32), np.zeros(1 << int(total).bit_length(), np.int32)
    # Few n-grams are new, and the pages that stay untouched take no memory.
    hashes, signatures, known = np.zeros(total, np.uint64), np.zeros(total, np.uint64), 0
    for start in range(0, len(words), _WORDS_PER_BLOCK):
        block = slice(start, start + _WORDS_PER_BLOCK)
        owners, found = ngram_hashes(words[block], min_n, max_n)
        ends = np.cumsum(np.bincount(owners, minlength=len(tags[block])))
        listed = found[np.argsort(owners.astype(np.int16), kind="stable")], ends, tags[block]
        known = number_units(*listed, slots, known, hashes, signatures, units[firsts[start] :])
    return units, hashes[:known], signatures[:known]


def _first_places(numbers: np.ndarray, count: int) -> np.ndarray:
    """Return where each number first occurs. `np.unique` would need a slow, stable sort."""
    places = np.full(count, len(numbers))
    np.minimum.at(places, numbers, np.arange(len(numbers)))
    return places


def lay_out(words: Sequence[str], min_n: int, max_n: int) -> Layout:
    return with_subwords(words, min_n, max_n) if max_n else whole_words(len(words))


def side_by_side(layouts: Sequence[Layout]) -> Layout:
    """Join layouts that share no row. The result has no keys, as they would be ambiguous."""
    first_rows = np.cumsum([0] + [layout.row_count for layout in layouts])
    entries = np.concatenate([[0], *(np.diff(layout.starts) for layout in layouts)])
    rows = [layout.rows + first for layout, first in zip(layouts, first_rows, strict=False)]
    return Layout(
        np.cumsum(entries).astype(np.int32),
        np.concatenate(rows).astype(np.int32),
        np.concatenate([layout.weights for layout in layouts]),
        int(first_rows[-1]),
        np.concatenate([layout.sizes for layout in layouts]),
        np.zeros(0, np.uint64),
        np.zeros(0, np.int32),
    )
