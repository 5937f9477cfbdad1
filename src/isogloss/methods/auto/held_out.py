"""Dictionary words that are kept out of a trial run, to tune and to score it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from isogloss.inputs.texts import Text
from isogloss.text.lexicon import LanguagePair, Lexicon, lexicon_between

_MOST_WORDS = 2000  # For each direction.
_SHARE, _SHARE_OF_FEW = 0.1, 0.2
_FEWEST_TO_SCORE, _FEWEST_TO_TUNE = 10, 200


@dataclass
class HeldOut:
    """For each direction, words with those of their translations that can be retrieved."""

    training: dict[LanguagePair, Lexicon]
    tuning: dict[LanguagePair, Lexicon] = field(default_factory=dict)
    scoring: dict[LanguagePair, Lexicon] = field(default_factory=dict)


def hold_out(
    texts: Mapping[str, Text], lexicons: Mapping[LanguagePair, Lexicon], seed: int
) -> HeldOut:
    """Draw words in both directions of each dictionary. No word both tunes and scores."""
    random, held = np.random.default_rng(seed), HeldOut({})
    removed: dict[str, set[str]] = {code: set() for code in texts}
    for source, target in (each for pair in lexicons for each in (pair, pair[::-1])):
        lexicon = lexicon_between(lexicons, source, target)
        lexicon = lexicon.where(word in texts[target].index for word in lexicon.targets)
        words = [word for word in dict.fromkeys(lexicon.sources) if word not in removed[source]]
        known = [word for word in words if word in texts[source].index]
        count = min(round(len(known) * _SHARE), _MOST_WORDS)
        tunes = count >= _FEWEST_TO_TUNE
        count = count if tunes else min(round(len(known) * _SHARE_OF_FEW), _FEWEST_TO_TUNE)
        if count < _FEWEST_TO_SCORE:
            continue
        drawn = like_the_corpus(known, texts[source], count, random)
        unseen = [word for word in words if word not in texts[source].index]
        chosen = random.permutation(len(unseen))[: min(round(len(unseen) * _SHARE), count // 2)]
        drawn += [unseen[at] for at in chosen]
        scoring, tuning = set(drawn[:: 2 if tunes else 1]), set(drawn[1::2] if tunes else [])
        if tunes:
            held.tuning[source, target] = lexicon.where(word in tuning for word in lexicon.sources)
        held.scoring[source, target] = lexicon.where(word in scoring for word in lexicon.sources)
        removed[source] |= scoring | tuning
    for (source, target), lexicon in lexicons.items():
        kept = (
            left not in removed[source] and right not in removed[target] for left, right in lexicon
        )
        held.training[source, target] = lexicon.where(kept)
    return held


def like_the_corpus(
    words: list[str], text: Text, count: int, random: np.random.Generator
) -> list[str]:
    """Draw so that each band of frequency has its share of the vocabulary, not of ``words``."""
    bands = np.log2(text.counts).astype(int)
    own = bands[[text.index[word] for word in words]]
    odds = np.bincount(bands)[own] / np.bincount(own)[own]
    return [
        words[at] for at in random.choice(len(words), count, replace=False, p=odds / odds.sum())
    ]
