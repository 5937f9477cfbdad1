"""Hashes of the lines that were trained on, by which a test can leave them out."""

import logging
from collections.abc import Sequence
from hashlib import blake2b
from itertools import pairwise

import numpy as np

from isogloss.core.errors import InputError

logger = logging.getLogger(__name__)

_LINES_PER_BLOCK = 50_000


def line_hashes(words: Sequence[str], tokens: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Sum the hashes of each line's words, so that case and punctuation make no difference."""
    digests = (blake2b(w.encode(errors="surrogatepass"), digest_size=8).digest() for w in words)
    hashes, sums = np.frombuffer(b"".join(digests), "<u8"), [np.zeros(0, np.uint64)]
    for first, last in pairwise([*range(0, len(starts) - 1, _LINES_PER_BLOCK), len(starts) - 1]):
        totals = np.cumsum(np.r_[np.uint64(0), hashes[tokens[starts[first] : starts[last]]]])
        sums.append(np.diff(totals[starts[first : last + 1] - starts[first]]))
    return np.concatenate(sums)


def hashes_of(lines: Sequence[Sequence[str]]) -> np.ndarray:
    words = [word for line in lines for word in line]
    return line_hashes(words, np.arange(len(words)), np.cumsum([0, *map(len, lines)]))


def are_seen(lines: Sequence[Sequence[str]], seen: np.ndarray | None) -> np.ndarray:
    hashes = hashes_of(lines)
    return np.isin(hashes, hashes[:0] if seen is None else seen) & (hashes > 0)


def count_left_out(trained_on: np.ndarray, name: str, items: str) -> int:
    """Say how many of a test's items cannot be scored, and refuse it if none can."""
    if count := int(trained_on.sum()):
        if count == len(trained_on):
            raise InputError(f"{name}: all {count:,} {items} were trained on. Test on others.")
        message = "%s: %d of the %d %s were trained on, and are left out of the score"
        logger.warning(message, name, count, len(trained_on), items)
    return count
