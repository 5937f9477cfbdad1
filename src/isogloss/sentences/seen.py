"""Hashes of the lines of parallel text, by which a test can tell that it was trained on."""

from collections.abc import Sequence
from hashlib import blake2b
from itertools import pairwise

import numpy as np

_LINES_PER_BLOCK = 50_000


def line_hashes(words: Sequence[str], tokens: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Sum the hashes of each line's words, so that case and punctuation make no difference."""
    digests = (blake2b(w.encode(errors="surrogatepass"), digest_size=8).digest() for w in words)
    hashes, sums = np.frombuffer(b"".join(digests), "<u8"), [np.zeros(0, np.uint64)]
    for first, last in pairwise([*range(0, len(starts) - 1, _LINES_PER_BLOCK), len(starts) - 1]):
        totals = np.cumsum(np.r_[np.uint64(0), hashes[tokens[starts[first] : starts[last]]]])
        sums.append(np.diff(totals[starts[first : last + 1] - starts[first]]))
    return np.concatenate(sums)


def count_seen(lines: Sequence[list[str]], seen: np.ndarray) -> int:
    words = [word for line in lines for word in line]
    hashes = line_hashes(words, np.arange(len(words)), np.cumsum([0, *map(len, lines)]))
    return int(np.isin(hashes[hashes > 0], seen).sum())
