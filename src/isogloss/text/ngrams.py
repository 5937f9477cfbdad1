"""Character n-grams of ``<word>``, hashed for many words at once."""

from collections.abc import Callable, Sequence

import numpy as np

FNV64 = "fnv1a-64-code-points"
SOUND = "fnv1a-64-sounds"  # Of the word's rough pronunciation.
FASTTEXT = "fasttext-fnv1a-32"


def ngram_hashes(
    words: Sequence[str], min_n: int, max_n: int, scheme: str = FNV64
) -> tuple[np.ndarray, np.ndarray]:
    """Return, for every n-gram, the position of its word in ``words`` and its hash.

    Lengths count characters, brackets included. A repeated n-gram is listed each time.
    """
    if scheme == SOUND:
        from isogloss.text.likeness import sounds  # Only such tables pay for its imports.

        words = sounds(words)
    text = "".join([f"<{word}>" for word in words]).encode("utf-32-le", "surrogatepass")
    characters = np.frombuffer(text, "<u4")
    lengths = np.fromiter(map(len, words), np.int64, len(words)) + 2
    owner = np.repeat(np.arange(len(words), dtype=np.int32), lengths)
    word_ends = np.cumsum(lengths)
    room = word_ends[owner] - np.arange(len(characters))  # Characters left in the word.

    basis, absorb = _SCHEMES[scheme]
    state = np.full(len(characters), basis)
    owners, hashes = [owner[:0]], [state[:0]]
    for n in range(1, min(max_n, len(characters)) + 1):
        state = absorb(state[: len(characters) - n + 1], characters[n - 1 :])
        if n >= min_n:
            fits = room[: len(state)] >= n
            if n == 1:  # A lone bracket is no n-gram.
                fits[word_ends - 1] = fits[word_ends - lengths] = False
            owners.append(owner[: len(state)][fits])
            hashes.append(state[fits])
    return np.concatenate(owners), np.concatenate(hashes).astype(np.uint64, copy=False)


def ngram_counts(words: Sequence[str], min_n: int, max_n: int) -> np.ndarray:
    """Return how many n-grams `ngram_hashes` lists for each word."""
    lengths = np.fromiter(map(len, words), np.int64, len(words))
    counts = np.maximum(lengths[:, None] + 3 - np.arange(min_n, max_n + 1), 0).sum(axis=1)
    return counts - 2 * (min_n == 1)


def _absorb_code_points(state: np.ndarray, characters: np.ndarray) -> np.ndarray:
    return (state ^ characters) * np.uint64(1099511628211)


def _absorb_signed_bytes(state: np.ndarray, characters: np.ndarray) -> np.ndarray:
    """fastText hashes UTF-8 bytes, and sign-extends each one first."""
    trailing = np.searchsorted([0x80, 0x800, 0x10000], characters, side="right")
    for position in range(4):
        shift = 6 * np.maximum(trailing - position, 0)
        bits = characters >> shift
        byte = bits & 0x3F | 0x80 if position else bits | np.array([0, 0xC0, 0xE0, 0xF0])[trailing]
        mixed = (state ^ byte.astype(np.int8).astype(np.uint32)) * np.uint32(16777619)
        state = np.where(trailing >= position, mixed, state)
    return state


_SCHEMES: dict[str, tuple[np.generic, Callable[[np.ndarray, np.ndarray], np.ndarray]]] = {
    FNV64: (np.uint64(14695981039346656037), _absorb_code_points),
    SOUND: (np.uint64(14695981039346656037), _absorb_code_points),
    FASTTEXT: (np.uint32(2166136261), _absorb_signed_bytes),
}
SCHEMES = tuple(_SCHEMES)
