"""Texts as counts of their words, in batches whose size does not depend on a text's length."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_TOKEN_LENGTH
from isogloss.core.numerics import blocks
from isogloss.core.threads import thread_count
from isogloss.text.tokenizer import Tokenizer

_PIECE = 100_000  # Characters that are tokenised at once.
_SHORT_TAIL = re.compile(rf"\S{{1,{MAX_TOKEN_LENGTH}}}(?!\S)")
_CHARACTERS_PER_BAG, _PIECES_PER_BAG = 2_000_000, 16_384
_FEW_WORDS, _WORDS_AT_ONCE, _TEXTS_AT_ONCE = 1000, 8000, 1000
_MOST_THREADS = 2


class Bag(NamedTuple):
    """``counts`` has a column for each word, and a row for each text from ``first`` on.

    A long text may go on in the next bag.
    """

    first: int
    words: list[str]
    counts: csr_array

    @property
    def rows(self) -> slice:
        return slice(self.first, self.first + self.counts.shape[0])


def as_texts(texts: Any, noun: str = "text") -> list[str]:
    """Accept a string, any iterable of strings, or a table with one column of them."""
    if isinstance(texts, str):
        return [texts]
    if getattr(texts, "ndim", 1) == 2:
        if (width := texts.shape[1]) != 1:
            raise InputError(f"the table has {width} columns. Give only the column of {noun}s.")
        texts = np.asarray(texts, object)[:, 0]
    if isinstance(texts, bytes) or not isinstance(texts, Iterable):
        raise InputError(f"{texts!r:.40} is not a list of {noun}s.")
    listed = list(texts)
    for number, text in enumerate(listed, 1):
        if not isinstance(text, str):
            raise InputError(
                f"{noun} {number} (counted from 1) is {text!r:.40}, not a string. "
                "Drop or fill the missing values."
            )
    return listed


def bags(texts: Sequence[str], tokenizer: Tokenizer) -> Iterator[Bag]:
    batch: list[tuple[int, str]] = []
    size = 0
    for number, text in enumerate(texts):
        for piece in _pieces(text):
            if size >= _CHARACTERS_PER_BAG or len(batch) >= _PIECES_PER_BAG:
                yield _counted(batch, tokenizer)
                batch, size = [], 0
            batch.append((number, piece))
            size += len(piece)
    if batch:
        yield _counted(batch, tokenizer)


def whole_bag(texts: Sequence[str], tokenizer: Tokenizer) -> Bag:
    """Return one bag, for a bounded number of short texts."""
    return _counted(list(enumerate(texts)), tokenizer)


def _pieces(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > _PIECE:
        gap = max(text.rfind(space, start + 1, start + _PIECE) for space in " \n")
        end = gap if gap > 0 else start + _PIECE
        if gap < 0 and (tail := _SHORT_TAIL.match(text, end)):
            end = tail.end()  # Or the last letters of an overlong token would pass for a word.
        yield text[start:end]
        start = end
    yield text[start:]


def _counted(batch: list[tuple[int, str]], tokenizer: Tokenizer) -> Bag:
    ids: dict[str, int] = defaultdict(count().__next__)
    first, columns = batch[0][0], list[int]()
    ends = [0] * (batch[-1][0] - first + 2)
    for number, piece in batch:
        columns += map(ids.__getitem__, tokenizer.split(piece))
        ends[number - first + 1] = len(columns)
    # Each distinct word is respelled once, and not each time that it occurs.
    written, ids = list(ids), defaultdict(count().__next__)
    respelled = np.array([ids[word] for word in tokenizer.usual(written)], np.int32)
    entries = (
        np.ones(len(columns), np.float32),
        respelled[columns],
        np.array(ends, np.int32),
    )
    counts = csr_array(entries, (len(ends) - 1, len(ids)))
    counts.sum_duplicates()
    kept = [at for word, at in ids.items() if len(word) <= MAX_TOKEN_LENGTH]
    words = [word for word in ids if len(word) <= MAX_TOKEN_LENGTH]
    return Bag(first, words, counts if len(kept) == len(ids) else counts[:, kept])


def add_rows(
    sums: np.ndarray,
    weights: csr_array,
    words: list[str],
    rows_of: Callable[[list[str]], np.ndarray],
) -> None:
    """Add ``weights @ rows_of(words)`` to ``sums``, holding few words' rows at a time."""
    if len(words) <= _FEW_WORDS:
        sums += weights @ rows_of(words)
        return

    def looked_up(block: np.ndarray) -> tuple[csr_array, np.ndarray]:
        return weights[:, block], rows_of([words[at] for at in block.tolist()])

    def add(parts: list[tuple[csr_array, np.ndarray]], texts: slice) -> None:
        for own, rows in parts:
            sums[texts] += own[texts] @ rows

    # Words that begin alike share n-grams, whose rows are then read once.
    order = np.array(sorted(range(len(words)), key=words.__getitem__))
    threads = min(thread_count(), _MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        for some in np.array_split(order, 1 + len(words) // _WORDS_AT_ONCE):
            parts = list(pool.map(looked_up, np.array_split(some, _MOST_THREADS)))
            list(pool.map(partial(add, parts), blocks(len(sums), _TEXTS_AT_ONCE)))
            del parts
