"""The pairs of words that parallel text shows."""

from collections.abc import Mapping, Sequence

import numpy as np

from isogloss.inputs.linked import LinkedText
from isogloss.text.lexicon import LanguagePair, Lexicon, Pair, lexicon_between

_FEWEST_LINKS, _LEAST_SHARE = 1.5, 0.2


def with_links(
    lexicons: Mapping[LanguagePair, Lexicon], texts: Sequence[LinkedText]
) -> dict[LanguagePair, Lexicon]:
    """Add the pairs that are linked in several lines, and in a good share of their words' lines."""
    joined = dict(lexicons)
    for text in texts:
        known = lexicon_between(lexicons, *text.pair)
        links = text.knowing(known).link_counts()
        pairs = links.counts.tocoo()
        shares = pairs.data / np.sqrt(links.tokens[pairs.row] * links.partner_tokens[pairs.col])
        sure = np.flatnonzero((pairs.data >= _FEWEST_LINKS) & (shares >= _LEAST_SHARE))
        found = zip(pairs.row[sure], pairs.col[sure], shares[sure].tolist(), strict=True)
        linked = (Pair(links.words[i], links.partners[j], share, "links") for i, j, share in found)
        both = known | Lexicon.weighted(linked)
        if text.pair[::-1] in joined:
            joined[text.pair[::-1]] = both.reversed()
        else:
            joined[text.pair] = both
    return joined
