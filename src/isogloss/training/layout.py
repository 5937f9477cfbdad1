"""Which rows make up each word.

N-grams that occur in exactly the same words receive exactly the same updates, so one row with
their summed weight stands for them all, and for the word's own row where they occur in one word
only. This changes no result, and saves most of the memory and a third of the rows read.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from isogloss.text.ngrams import ngram_hashes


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
    owners, hashes = ngram_hashes(words, min_n, max_n)
    keys, units = np.unique(hashes, return_inverse=True)
    everyone = np.arange(len(words), dtype=np.int32)
    owners = np.concatenate([everyone, owners])
    units = np.concatenate([len(keys) + everyone, units], dtype=np.int32)

    # The sum of a random tag for each word that holds a unit identifies that set of words.
    tags = np.random.default_rng(0).integers(0, 2**64, len(words), np.uint64)
    signatures = np.zeros(len(keys) + len(words), np.uint64)
    np.add.at(signatures, units, tags[owners])
    _, unit_rows, merged = np.unique(signatures, return_inverse=True, return_counts=True)
    leaders = _first_places(unit_rows, len(merged))

    sizes = np.bincount(owners).astype(np.float32)
    leading = np.flatnonzero(leaders[unit_rows[units]] == units)
    leading = leading[np.argsort(owners[leading], kind="stable")]
    owners, rows = owners[leading], unit_rows[units[leading]]
    weights = (merged[rows] / sizes[owners]).astype(np.float32)

    # Numbering rows by first use keeps those of frequent words together in memory.
    first_use = _first_places(rows, len(leaders))
    renumbered = np.empty(len(leaders), np.int32)
    renumbered[np.argsort(first_use)] = np.arange(len(leaders))
    starts = np.searchsorted(owners, np.arange(len(words) + 1)).astype(np.int32)
    key_rows = renumbered[unit_rows[: len(keys)]]
    return Layout(starts, renumbered[rows], weights, len(leaders), sizes, keys, key_rows)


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
