"""What links and translations say of the tags of text that nobody annotated.

All of it is by kind of tag (see `TagSet.kind`), with a row for each token.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.tasks.tag.tagset import TagSet
from isogloss.tasks.tag.text import Text
from isogloss.tasks.tag.words import Words
from isogloss.text.lexicon import Lexicon
from isogloss.text.likeness import romanised

# Links lose verbs: English says with nouns, adjectives and auxiliaries much that other languages
# say with one verb. And a short, frequent word is seldom of the open class that it was linked to.
_CONTENT_WORDS = {"VERB": 3.0, "ADJ": 0.6}
_FUNCTION_WORDS = {"NOUN": 0.5, "PROPN": 0.5, "ADJ": 0.5}
_FREQUENT, _SHORT = 5e-4, 4
_LEFTOVER = 0.3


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
    trust = ((_sums(forms, taken) + 0.7) / (_sums(forms, translated) + 1))[forms]
    linked = links @ (kinds * trust)

    free = _around(source.text, kinds * (1 - taken), {-2: 0.5, -1: 1, 1: 1, 2: 0.5})
    left = _around(target.text, links @ free, {-1: 1, 1: 1})
    left *= np.maximum(1 - links.sum(axis=1), 0)[:, None] / np.maximum(_totals(left), 1)
    return Votes(linked, left, _listed(source, kinds, target, lexicon))


def _listed(source: Words, kinds: np.ndarray, target: Words, lexicon: Lexicon) -> np.ndarray:
    usual = shares(_sums(source.forms.tokens, kinds))
    indexes = [{w: at for at, w in enumerate(each.forms.words)} for each in (target, source)]
    pairs = lexicon.where(
        x.source in indexes[0] and x.target in indexes[1] for x in lexicon.pairs()
    )
    weights = np.array([pair.weight for pair in pairs.pairs()], np.float32)
    listed = csr_array((weights, pairs.rows(*indexes).T), [*map(len, indexes)]) @ usual
    return (listed / np.sqrt(np.maximum(_totals(listed), 1)))[target.forms.tokens]


def plain_evidence(votes: Votes, target: Words, tagset: TagSet, usual: np.ndarray) -> np.ndarray:
    """A word mostly keeps its tag, so the votes of all its tokens weigh on each."""
    own = votes.linked + _LEFTOVER * votes.left
    pooled = by_word(target, own)
    pooled += votes.listed * np.sqrt(1 + _totals(pooled))
    forms = target.forms
    is_short = np.array([len(romanised(word)) <= _SHORT for word in forms.words])
    is_function = is_short & (np.bincount(forms.tokens) > _FREQUENT * len(forms.tokens))
    leanings = np.array(
        [[each.get(tag, 1) for tag in tagset.tags] for each in (_CONTENT_WORDS, _FUNCTION_WORDS)],
        np.float32,
    )
    pooled *= (leanings / np.sqrt(usual + 1e-3))[is_function[forms.tokens].astype(int)]
    return shares((pooled + 0.2) * (own + 0.2))


def span_evidence(votes: Votes, target: Words) -> np.ndarray:
    return shares(votes.linked + 0.05)


def by_word(words: Words, values: np.ndarray) -> np.ndarray:
    """Give each token the sum over its word's tokens. A capital in mid-sentence tells two words."""
    keys = 2 * words.forms.tokens + (words.capital[words.text.tokens] & ~words.text.opening)
    return _sums(keys, values)[keys]


def shares(values: np.ndarray) -> np.ndarray:
    return (values / np.maximum(_totals(values), 1e-30)).astype(np.float32)


def _totals(values: np.ndarray) -> np.ndarray:
    return values.sum(axis=1, keepdims=True)


def _sums(keys: np.ndarray, values: np.ndarray) -> np.ndarray:
    return csr_array((np.ones(len(keys), np.float32), (keys, np.arange(len(keys))))) @ values


def _around(text: Text, values: np.ndarray, weights: Mapping[int, float]) -> np.ndarray:
    padded, places = np.pad(values, ((0, 1), (0, 0))), np.arange(len(values))
    return np.sum([w * padded[text.shifted(places, by, -1)] for by, w in weights.items()], axis=0)
