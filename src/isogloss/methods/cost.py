"""Rough time and memory of training. The constants are fitted to runs on one x86 core."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from isogloss.core.threads import thread_count
from isogloss.inputs.texts import Text
from isogloss.methods.method import Estimate, Run
from isogloss.training.options import Options

_START_SECONDS = 2.0
_TOKEN_SECONDS = 1e-6
_ROW_SECONDS = 0.3e-9  # To read and update one value of a row, anywhere in a table.
_PRODUCT_SECONDS = 0.25e-9  # One value of a shared negative, which is in cache.
_SEARCH_SECONDS = 0.03e-9  # One multiplication of the search for CSLS radii.
_ROWS_PER_TOKEN, _ROWS_PER_WORD = 16, 2.5
_BASE_BYTES, _STRING_BYTES = 180e6, 150


def training_cost(
    run: Run, passes: Sequence[float], per_token: float, *, sides: int = 1, searches: float = 1
) -> Estimate:
    """Each corpus gets its ``passes`` an epoch, and ``sides`` tables have sub-words.

    Leaves out reading the inputs, compiling on the first run, and the slow aligners.
    """
    options, texts = run.options, run.texts.values()
    words, pairs = [len(text.index) for text in texts], sum(map(len, run.lexicons.values()))
    search = sum(a * b for a, b in combinations(words, 2)) * _SEARCH_SECONDS * options.dim
    kept = np.dot(passes, [_kept_tokens(text, options.sample) for text in texts])
    work = options.epochs * kept * per_token + searches * search
    threads = min(options.threads or thread_count(), thread_count())

    rows = sum(words) * (3 + sides * (_ROWS_PER_WORD if options.max_n else 0))
    strings = sum(len(text.corpus.words) for text in texts) + 2 * pairs
    memory = _BASE_BYTES + 4 * (options.dim * rows + sum(run.sizes)) + _STRING_BYTES * strings
    return Estimate(float(_START_SECONDS + work / threads), int(memory), threads)


def token_seconds(options: Options, *, skip_gram: bool, sides: int = 1) -> float:
    rows_per_word = _ROWS_PER_TOKEN if options.max_n else 1
    predictions = options.window if skip_gram else 1
    if options.exact and sides == 2:
        return options.dim * _ROW_SECONDS * rows_per_word * 2 * (options.negative + 10)
    if options.exact:
        return options.dim * _ROW_SECONDS * predictions * 2 * (options.negative + rows_per_word)
    rows, negatives = rows_per_word * sides**2, 5 * predictions if skip_gram else options.negative
    return _TOKEN_SECONDS + options.dim * (rows * _ROW_SECONDS + negatives * _PRODUCT_SECONDS)


def _kept_tokens(text: Text, sample: float) -> float:
    counts = text.counts
    rarity = sample * counts.sum() / counts if sample else 1.0
    return float((counts * np.minimum(np.sqrt(rarity) + rarity, 1)).sum())
