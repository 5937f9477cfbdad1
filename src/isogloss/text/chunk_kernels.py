"""Numbers the runs of non-space bytes in UTF-8 text, so that each is tokenised only once."""

import numpy as np

from isogloss.core.native.jit import inlined, kernel

LINE_END = 0  # The number that stands for a newline.


@inlined
def _is_space(byte: int) -> bool:
    return byte <= 32 and (byte == 32 or 9 <= byte <= 13 or byte == 0)


@kernel
def number_chunks(
    text: np.ndarray,
    at: int,
    hashes: np.ndarray,
    slots: np.ndarray,
    known: int,
    numbers: np.ndarray,
    new_spans: np.ndarray,
) -> tuple[int, int, int]:
    """Write the number of each chunk from ``at`` on, until the text or ``numbers`` ends.

    ``slots`` is a hash table of the ``known`` numbers so far, whose length is a power of two. A
    chunk is known by its 64-bit hash. Returns the new ``at``, and how many numbers and new spans.
    """
    written = new = 0
    while at < len(text) and written < len(numbers):
        if _is_space(text[at]):
            numbers[written] = LINE_END
            written += text[at] == 10
            at += 1
            continue
        start, state = at, np.uint64(0xCBF29CE484222325)
        while at < len(text) and not _is_space(text[at]):
            state = (state ^ np.uint64(text[at])) * np.uint64(0x9E3779B97F4A7C15)
            state ^= state >> np.uint64(32)
            at += 1
        slot = np.int64(state >> np.uint64(1)) & (len(slots) - 1)
        while slots[slot] and hashes[slots[slot]] != state:
            slot = (slot + 1) & (len(slots) - 1)
        if not slots[slot]:
            slots[slot], hashes[known + new] = known + new, state
            new_spans[new, 0], new_spans[new, 1] = start, at
            new += 1
        numbers[written] = slots[slot]
        written += 1
    return at, written, new
