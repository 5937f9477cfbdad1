"""Rough time and memory for a training run. The constants are fitted to runs on one x86 core."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from isogloss.inputs.texts import Text
from isogloss.methods.auto.sizes import Widths, extra_passes
from isogloss.text.lexicon import LanguagePair, Lexicon
from isogloss.threads import thread_count
from isogloss.training.batches import balanced_repeats
from isogloss.training.options import Options

_TWO_SIDED = ("subword", "duong")  # CBOW with sub-words on both sides, and a second positive.
_MIXED = (*_TWO_SIDED, "joint", "joint-replace", "joint-align")  # These repeat a small corpus.
_CBOW = (*_TWO_SIDED, "cbow")

_START_SECONDS = 2.0
_TOKEN_SECONDS = 1e-6
_ROW_SECONDS = 0.3e-9  # To read and update one value of a row, anywhere in a table.
_PRODUCT_SECONDS = 0.25e-9  # One value of a shared negative, which is in cache.
_SEARCH_SECONDS = 0.03e-9  # One multiplication of the search for CSLS radii.
_ROWS_PER_TOKEN, _ROWS_PER_WORD = 16, 2.5
_BASE_BYTES, _STRING_BYTES = 180e6, 150
# What `auto` adds: searches, and the time and table rows for each pair of the dictionary.
_AUTO_SEARCHES, _AUTO_PAIR_SECONDS, _AUTO_PAIR_ROWS = 3, 0.5e-6, 2.5


@dataclass(frozen=True)
class Estimate:
    seconds: float
    memory_bytes: int
    threads: int


def estimate(
    method: str,
    options: Options,
    texts: Mapping[str, Text],
    lexicons: Mapping[LanguagePair, Lexicon],
) -> Estimate:
    """Leaves out reading the inputs, compiling on the first run, and the slow aligners."""
    sizes = [len(text.corpus.tokens) for text in texts.values()]
    words, pairs = [len(text.index) for text in texts.values()], sum(map(len, lexicons.values()))
    repeats = balanced_repeats(sizes, options.balance if method in _MIXED else 0)
    search = sum(a * b for a, b in combinations(words, 2)) * _SEARCH_SECONDS * options.dim
    sides = 2 if method in _TWO_SIDED else 1
    table_rows = sum(words) * (3 + sides * (_ROWS_PER_WORD if options.max_n else 0))
    trained, serial = options, _START_SECONDS
    if method == "auto":
        repeats = [extra_passes(size, max(sizes)) for size in sizes]
        trained, search = (
            options.updated(dim=Widths.of(options.dim).meaning),
            _AUTO_SEARCHES * search,
        )
        serial += pairs * options.dim * _AUTO_PAIR_SECONDS
        table_rows += pairs * _AUTO_PAIR_ROWS
    kept = np.dot(repeats, [_kept_tokens(text, options.sample) for text in texts.values()])
    threads = min(options.threads or thread_count(), thread_count())
    work = options.epochs * kept * _token_seconds(method, trained) + search

    strings = sum(len(text.corpus.words) for text in texts.values()) + 2 * pairs
    memory = _BASE_BYTES + 4 * (options.dim * table_rows + sum(sizes)) + _STRING_BYTES * strings
    return Estimate(float(serial + work / threads), int(memory), threads)


def _token_seconds(method: str, options: Options) -> float:
    rows_per_word = _ROWS_PER_TOKEN if options.max_n else 1
    if method in _TWO_SIDED and options.exact:
        return options.dim * _ROW_SECONDS * rows_per_word * 2 * (options.negative + 10)
    predictions = 1 if method in _CBOW else options.window
    if options.exact:
        return options.dim * _ROW_SECONDS * predictions * 2 * (options.negative + rows_per_word)
    rows = rows_per_word * (4 if method in _TWO_SIDED else 1)
    negatives = options.negative if method in _CBOW else 5 * predictions
    return _TOKEN_SECONDS + options.dim * (rows * _ROW_SECONDS + negatives * _PRODUCT_SECONDS)


def machine_memory() -> float:
    """Return the bytes of physical memory, or infinity where the system does not tell."""
    if not hasattr(os, "sysconf"):
        return math.inf
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")


def _kept_tokens(text: Text, sample: float) -> float:
    counts = text.counts
    rarity = sample * counts.sum() / counts if sample else 1.0
    return float((counts * np.minimum(np.sqrt(rarity) + rarity, 1)).sum())
