"""The pairs of words that parallel text shows."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from isogloss.inputs.parallel import Bitext
from isogloss.linking.link import batches, count_pairs
from isogloss.text.lexicon import LanguagePair, Lexicon, Pair, lexicon_between

_LEAST_CHANCE = 0.05
_FEWEST_LINKS, _LEAST_SHARE = 1.5, 0.2


def link_counts(bitext: Bitext, known: Lexicon) -> csr_array:
    """Return the expected links of each word of the first side with each of the second."""
    left, right = bitext.sides
    counts = csr_array((len(left.words), len(right.words)), dtype=np.float32)
    for links in batches(left, right, known, _LEAST_CHANCE):
        counts += count_pairs(left, right, links, counts.shape)
    return counts


def with_links(
    lexicons: Mapping[LanguagePair, Lexicon], bitexts: Sequence[Bitext]
) -> dict[LanguagePair, Lexicon]:
    """Add the pairs that are linked in several lines, and in a good share of their words' lines."""
    joined = dict(lexicons)
    for bitext in bitexts:
        known, (left, right) = lexicon_between(lexicons, *bitext.pair), bitext.sides
        pairs = link_counts(bitext, known).tocoo()
        shares = pairs.data / np.sqrt(left.counts[pairs.row] * right.counts[pairs.col])
        sure = (pairs.data >= _FEWEST_LINKS) & (shares >= _LEAST_SHARE)
        columns = left.spell(pairs.row[sure]), right.spell(pairs.col[sure]), shares[sure].tolist()
        both = known | Lexicon.weighted(Pair(*each, "links") for each in zip(*columns, strict=True))
        if bitext.pair[::-1] in joined:
            joined[bitext.pair[::-1]] = both.reversed()
        else:
            joined[bitext.pair] = both
    return joined
