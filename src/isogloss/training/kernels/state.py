"""The arrays that the training kernels receive."""

from typing import NamedTuple

import numpy as np

from isogloss.core.native.vectors import Table


class Subwords(NamedTuple):
    """Vectors in which a word is a weighted sum of rows, which all get its updates.

    Word ``w`` owns entries ``starts[w]:starts[w + 1]`` of ``rows`` and ``weights``.
    """

    table: Table
    starts: np.ndarray
    rows: np.ndarray
    weights: np.ndarray
    unit: np.float32  # What a 1 in an int16 table stands for. The weights include it.


class Words(NamedTuple):
    """Vectors with one row for each word."""

    table: Table


Side = Subwords | Words
"""Input or output vectors."""


class Model(NamedTuple):
    """What all threads share. They take no locks: a rare lost update is only noise."""

    inputs: Side
    outputs: Side
    context_weights: np.ndarray  # Each word's weight in the mean of a window.
    translation_starts: np.ndarray  # As `Subwords.starts`, into `translations`.
    translations: np.ndarray
    senses: Table  # Input vectors to choose translations by: copies, if they have sub-words.
    touches: np.ndarray  # For each word, the updates for which it still owes the penalty.


class Objective(NamedTuple):
    negatives: int  # Drawn for each step.
    negative_weight: np.float32  # Of each, for one predicted word.
    window: int
    reuse: int  # Predictions that one negative serves before it is replaced.
    patience: int  # Touches that a word collects before its penalty is applied.
    copies_senses: bool
    alpha: np.float32  # The centre word's share of the positive weight.
    penalty: np.float32
    centre_in_choice: np.float32  # 1 to choose a translation by h + v, 0 by h alone.


class Batch(NamedTuple):
    """Subsampled sentences, with every random draw that training on them needs."""

    tokens: np.ndarray
    spans: np.ndarray  # (start, end) of each sentence. Each starts where the one before ends.
    radii: np.ndarray
    noise: np.ndarray
    rate: np.float32
    dither: int = 0  # Where rounding starts in `Scratch.dither`.


class Scratch(NamedTuple):
    """One thread's own memory. ``ring_before`` is what a row held when it was composed."""

    ring: Table  # Input vectors of the words around the centre.
    ring_before: Table
    window: np.ndarray
    pool: Table  # Output vectors of the current negatives in groups, if they have sub-words.
    pool_words: np.ndarray  # One row for each group.
    pool_since: np.ndarray  # For each of those words, the group's use at which it came.
    products: np.ndarray
    served: Table  # The hidden vectors that each group has served, and its steps for each.
    steps: np.ndarray
    dither: np.ndarray  # Uniform on [0, 1), for rounding without bias.
    queue: np.ndarray  # Of `native.fetching`.
    counters: np.ndarray


# Entries of `Scratch.counters`.
DRAWN, GROUP, USE, PLACE, DITHER = range(5)

DITHER_STARTS = 1024
