"""Dictionary words that are kept out of a trial, to adapt, score and calibrate the ranking."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from isogloss.inputs.texts import Text
from isogloss.text.lexicon import LanguagePair, Lexicon, lexicon_between

_MOST_WORDS = 1500  # For each direction.
_FEWEST_WORDS = 10
_SHARES = 0.3, 0.1  # Towards the hub, and from it.
_UNSEEN_SHARE = 0.1


class HeldOut(NamedTuple):
    training: dict[LanguagePair, Lexicon]
    gold: dict[LanguagePair, Lexicon]  # For each direction.


def hold_out(
    texts: Mapping[str, Text], lexicons: Mapping[LanguagePair, Lexicon], hub: str, seed: int
) -> HeldOut:
    """Draw single words in both directions of each dictionary, and take out all their pairs."""
    random, held = np.random.default_rng(seed), HeldOut({}, {})
    removed: dict[str, set[str]] = {code: set() for code in texts}
    for source, target in (each for pair in lexicons for each in (pair, pair[::-1])):
        lexicon, text = lexicon_between(lexicons, source, target), texts[source]
        # A word whose translations the other text lacks would measure that text, not the space.
        answers = texts[target].index if len(texts[target].index) > len(text.index) / 2 else None
        words = [
            word
            for word, entries in lexicon.translations().items()
            if " " not in word
            and word not in removed[source]
            and (not answers or any(each in answers for e in entries for each in e.split()))
        ]
        known, unseen = ([w for w in words if (w in text.index) == seen] for seen in (True, False))
        count = min(round(len(known) * _SHARES[source == hub]), _MOST_WORDS)
        drawn = across_frequencies(known, text, count, random) if count else []
        wanted = min(round(len(unseen) * _UNSEEN_SHARE), count // 3 if text.index else _MOST_WORDS)
        drawn += [unseen[at] for at in random.permutation(len(unseen))[:wanted]]
        if len(drawn) >= _FEWEST_WORDS:
            chosen = set(drawn)
            held.gold[source, target] = lexicon.where(word in chosen for word in lexicon.sources)
            removed[source] |= chosen
    for (source, target), lexicon in lexicons.items():
        kept = (
            left not in removed[source] and right not in removed[target] for left, right in lexicon
        )
        held.training[source, target] = lexicon.where(kept)
    return held


def across_frequencies(
    words: list[str], text: Text, count: int, random: np.random.Generator
) -> list[str]:
    """Draw each band of frequency by the root of its size in the vocabulary, not in ``words``.

    Most of a vocabulary is rare, but most of the words that people ask about are not.
    """
    bands = np.log2(text.counts).astype(int)
    own = bands[[text.index[word] for word in words]]
    odds = np.bincount(bands)[own] ** 0.5 / np.bincount(own)[own]
    return [
        words[at] for at in random.choice(len(words), count, replace=False, p=odds / odds.sum())
    ]
