"""What links and the dictionary say of each token of the target language."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.tasks.tag.carry.lexemes import shares, sums, totals
from isogloss.tasks.tag.text import Text
from isogloss.tasks.tag.words import Words
from isogloss.text.lexicon import Lexicon


class Votes(NamedTuple):
    """The tags of a token's ``linked`` words, of those ``left`` over nearby, and ``listed``."""

    linked: np.ndarray
    left: np.ndarray
    listed: np.ndarray


def gather_votes(
    source: Words, kinds: np.ndarray, target: Words, links: csr_array, lexicon: Lexicon
) -> Votes:
    """``kinds`` are those of the source tokens, and ``links`` is target by source tokens."""
    forms, taken = source.forms.tokens, np.minimum(links.sum(axis=0), 1)[:, None]
    translated = np.zeros_like(taken)
    translated[: 1 + links.indices.max(initial=-1)] = 1
    # A word that is mostly left without a link, such as an article, is linked by accident.
    trust = ((sums(forms, taken) + 0.7) / (sums(forms, translated) + 1))[forms]
    linked = links @ (kinds * trust)

    free = _around(source.text, kinds * (1 - taken), {-2: 0.5, -1: 1, 1: 1, 2: 0.5})
    left = _around(target.text, links @ free, {-1: 1, 1: 1})
    left *= np.maximum(1 - links.sum(axis=1), 0)[:, None] / np.maximum(totals(left), 1)
    return Votes(linked, left, _listed(source, kinds, target, lexicon))


def _listed(source: Words, kinds: np.ndarray, target: Words, lexicon: Lexicon) -> np.ndarray:
    usual = shares(sums(source.forms.tokens, kinds))
    indexes = [{w: at for at, w in enumerate(each.forms.words)} for each in (target, source)]
    pairs = lexicon.where(
        x.source in indexes[0] and x.target in indexes[1] for x in lexicon.pairs()
    )
    weights = np.array([pair.weight for pair in pairs.pairs()], np.float32)
    listed = csr_array((weights, pairs.rows(*indexes).T), [*map(len, indexes)]) @ usual
    return (listed / np.sqrt(np.maximum(totals(listed), 1)))[target.forms.tokens]


def _around(text: Text, values: np.ndarray, weights: Mapping[int, float]) -> np.ndarray:
    padded, places = np.pad(values, ((0, 1), (0, 0))), np.arange(len(values))
    return np.sum([w * padded[text.shifted(places, by, -1)] for by, w in weights.items()], axis=0)
