"""The pairs of words that parallel text shows."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from isogloss.inputs.parallel import Bitext
from isogloss.linking.link import batches, count_pairs
from isogloss.text.lexicon import LanguagePair, Lexicon, Pair, lexicon_between
from isogloss.words.evidence import LinkCounts

_LEAST_CHANCE = 0.05
_FEWEST_LINKS, _LEAST_SHARE = 1.5, 0.2


def link_counts(bitext: Bitext, known: Lexicon) -> LinkCounts:
    """The words are in a vocabulary's order, which tells nothing of the text."""
    left, right = bitext.sides
    counts = csr_array((len(left.words), len(right.words)), dtype=np.float32)
    for links in batches(left, right, known, _LEAST_CHANCE):
        counts += count_pairs(left, right, links, counts.shape)
    rows, columns = left.vocabulary(1), right.vocabulary(1)
    counts = counts[rows][:, columns].sorted_indices()
    words = left.spell(rows), right.spell(columns)
    return LinkCounts(*words, counts, left.counts[rows], right.counts[columns])


def with_links(
    lexicons: Mapping[LanguagePair, Lexicon], bitexts: Sequence[Bitext]
) -> dict[LanguagePair, Lexicon]:
    """Add the pairs that are linked in several lines, and in a good share of their words' lines."""
    joined = dict(lexicons)
    for bitext in bitexts:
        links = link_counts(bitext, known := lexicon_between(lexicons, *bitext.pair))
        pairs = links.counts.tocoo()
        shares = pairs.data / np.sqrt(links.tokens[pairs.row] * links.partner_tokens[pairs.col])
        sure = np.flatnonzero((pairs.data >= _FEWEST_LINKS) & (shares >= _LEAST_SHARE))
        linked = (
            Pair(
                links.words[pairs.row[at]],
                links.partners[pairs.col[at]],
                float(shares[at]),
                "links",
            )
            for at in sure
        )
        both = known | Lexicon.weighted(linked)
        if bitext.pair[::-1] in joined:
            joined[bitext.pair[::-1]] = both.reversed()
        else:
            joined[bitext.pair] = both
    return joined
