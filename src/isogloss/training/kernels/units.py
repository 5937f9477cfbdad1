"""Numbers the units of words: each word's own, and the n-grams that words share."""

import numpy as np

from isogloss.core.native.jit import kernel


@kernel
def number_units(
    hashes: np.ndarray,
    ends: np.ndarray,
    tags: np.ndarray,
    slots: np.ndarray,
    known: int,
    keys: np.ndarray,
    signatures: np.ndarray,
    units: np.ndarray,
) -> int:
    """List each word's own unit and those of its ``hashes``. Return the new count of units.

    ``slots`` is a hash table of the n-grams among the ``known`` units, whose length is a power of
    two. Each unit's hash is kept in ``keys``, and the sum of its words' tags in ``signatures``.
    """
    at = 0
    for word in range(len(ends)):
        units[at + word], signatures[known] = known, tags[word]
        known += 1
        while at < ends[word]:
            mixed = hashes[at] * np.uint64(0x9E3779B97F4A7C15)
            slot = np.int64(mixed >> np.uint64(32)) & (len(slots) - 1)
            while slots[slot] and keys[slots[slot]] != hashes[at]:
                slot = (slot + 1) & (len(slots) - 1)
            if not slots[slot]:
                slots[slot], keys[known] = known, hashes[at]
                known += 1
            units[at + word + 1] = slots[slot]
            signatures[slots[slot]] += tags[word]
            at += 1
    return known
