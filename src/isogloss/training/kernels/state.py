"""The arrays that the training kernels receive."""

from typing import NamedTuple

import numpy as np


class Side(NamedTuple):
    """Input or output vectors. A word is a weighted sum of rows, which all get its updates.

    Word ``w`` owns entries ``starts[w]:starts[w + 1]`` of ``rows`` and ``weights``.
    """

    table: np.ndarray
    starts: np.ndarray
    rows: np.ndarray
    weights: np.ndarray
    unit: np.float32  # What a 1 in an int16 table stands for. The weights include it.


class Model(NamedTuple):
    """What all threads share. They take no locks: a rare lost update is only noise."""

    inputs: Side
    outputs: Side
    context_weights: np.ndarray  # Each word's weight in the mean of a window.
    translation_starts: np.ndarray  # As `Side.starts`, into `translations`.
    translations: np.ndarray
    senses: np.ndarray  # Input vectors to choose translations by: copies, if they have sub-words.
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
    spans: np.ndarray  # (start, end) of each sentence, in the order of training.
    radii: np.ndarray
    noise: np.ndarray
    rate: np.float32
    dither: int = 0  # Where rounding starts in `Scratch.dither`.


class Scratch(NamedTuple):
    """One thread's own memory. ``ring_before`` is what a row held when it was composed."""

    work: np.ndarray
    scores: np.ndarray
    ring: np.ndarray  # Input vectors of the words around the centre.
    ring_before: np.ndarray
    window_rows: np.ndarray
    window_weights: np.ndarray
    pool: np.ndarray  # Output vectors of the current negatives, in groups.
    pool_words: np.ndarray  # One row for each group.
    pool_uses: np.ndarray
    served: np.ndarray  # The hidden vectors that each group has served, and its steps for each.
    steps: np.ndarray
    pushes: np.ndarray
    dither: np.ndarray  # Uniform on [0, 1), for rounding without bias.
    rounded: np.ndarray
    counters: np.ndarray


# Rows of `Scratch.work`.
HIDDEN, GRADIENT, OUTPUT, INPUT, CHANGE, QUERY = range(6)
WORK_ROWS = 6

# Entries of `Scratch.counters`.
DRAWN, TURN, DITHER = range(3)

DITHER_STARTS = 1024
STRIP = 5  # Negatives that are handled at once. Their sums fill most of AVX2's registers.
