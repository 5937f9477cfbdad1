"""Which words of a vocabulary are other words with an ending."""

from collections import Counter
from collections.abc import Mapping

import numpy as np

_ENDINGS = 12
_SHORTEST_BASE = 3


def base_rows(index: Mapping[str, int]) -> np.ndarray:
    """Return the row of each word's base, or its own. Only the commonest endings count."""
    cuts = [
        (row, index[word[:-cut]], word[-cut:])
        for word, row in index.items()
        for cut in (3, 2, 1)
        if len(word) - cut >= _SHORTEST_BASE and word[:-cut] in index
    ]
    common = dict(Counter(ending for _, _, ending in cuts).most_common(_ENDINGS))
    bases = np.arange(len(index))
    for row, base, ending in cuts:
        if ending in common and (bases[row] == row or base < bases[row]):
            bases[row] = base
    return bases
