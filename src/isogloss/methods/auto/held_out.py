"""Dictionary words that are kept out of a trial, to adapt, score and calibrate the ranking."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from isogloss.inputs.texts import Text
from isogloss.methods.auto.teaching import with_cores
from isogloss.methods.auto.usage import LARGE
from isogloss.text.lexicon import LanguagePair, Lexicon, lexicon_between

_MOST_WORDS = 1500  # For each direction.
_FEWEST_WORDS = 10
_SHARES = 0.3, 0.1  # Towards the hub, and from it.
_UNSEEN_SHARE = 0.1
_ENOUGH_WORDS, _MOST_TRIALS = 250, 3


class HeldOut(NamedTuple):
    training: dict[LanguagePair, Lexicon]
    gold: dict[LanguagePair, Lexicon]  # For each direction.
    trials: int = 1

    def folds(self, lexicons: Mapping[LanguagePair, Lexicon]) -> Iterator["HeldOut"]:
        """Share the words among the trials, each of which learns from those of the others."""
        for trial in range(self.trials):
            gold = {
                pair: _only(each, list(each.translations())[trial :: self.trials])
                for pair, each in self.gold.items()
            }
            yield HeldOut(_without(lexicons, gold), gold)


def hold_out(
    texts: Mapping[str, Text], lexicons: Mapping[LanguagePair, Lexicon], hub: str, seed: int
) -> HeldOut:
    """Draw single words in both directions of each dictionary, and take out all their pairs.

    A small dictionary gives too few words to calibrate on, unless it serves several trials.
    """
    gold = _draw(texts, lexicons, hub, seed, 1)
    sizes = (len(each.translations()) for pair, each in gold.items() if pair[0] != hub)
    trials = min(-(-_ENOUGH_WORDS // min(sizes, default=_ENOUGH_WORDS)), _MOST_TRIALS)
    gold = _draw(texts, lexicons, hub, seed, trials) if trials > 1 else gold
    return HeldOut(_without(lexicons, gold), gold, trials)


def _draw(
    texts: Mapping[str, Text],
    lexicons: Mapping[LanguagePair, Lexicon],
    hub: str,
    seed: int,
    trials: int,
) -> dict[LanguagePair, Lexicon]:
    random, gold = np.random.default_rng(seed), {}
    removed: dict[str, set[str]] = {code: set() for code in texts}
    for source, target in (each for pair in lexicons for each in (pair, pair[::-1])):
        lexicon, text = lexicon_between(lexicons, source, target), texts[source]
        answerable = _answerable(lexicon, text, texts[target]) - removed[source]
        words = [w for w in dict.fromkeys(lexicon.sources) if w in answerable and " " not in w]
        known, unseen = ([w for w in words if (w in text.index) == seen] for seen in (True, False))
        count = min(round(len(known) * _SHARES[source == hub] * trials), _MOST_WORDS)
        drawn = across_frequencies(known, text, count, random) if count else []
        wanted = round(len(unseen) * _UNSEEN_SHARE * trials)
        wanted = min(wanted, count // 3 if text.index else _MOST_WORDS)
        drawn += [unseen[at] for at in random.permutation(len(unseen))[:wanted]]
        if len(drawn) >= _FEWEST_WORDS:
            gold[source, target] = _only(lexicon, drawn)
            removed[source].update(drawn)
    return gold


def _answerable(lexicon: Lexicon, source: Text, target: Text) -> set[str]:
    """A word whose translations the other text lacks would measure that text, not the space."""
    answers = target.index if len(target.index) > len(source.index) / 2 else None
    pairs = with_cores(lexicon, [], target.words)
    return {word for word, entry in pairs if not answers or entry in answers}


def answerable_share(lexicon: Lexicon, source: Text, target: Text) -> float:
    """The share of the text's listed words that could be held out. People ask about all of them.

    A small text may lack a listed translation only because it has a synonym, which is as good.
    """
    words = {word for word, entry in lexicon if word in source.index and " " not in entry}
    if len(target.corpus.tokens) < LARGE or not words:
        return 1.0
    return len(words & _answerable(_only(lexicon, list(words)), source, target)) / len(words)


def _only(lexicon: Lexicon, words: list[str]) -> Lexicon:
    return lexicon.where(map(set(words).__contains__, lexicon.sources))


def _without(
    lexicons: Mapping[LanguagePair, Lexicon], gold: Mapping[LanguagePair, Lexicon]
) -> dict[LanguagePair, Lexicon]:
    def cleared(pair: LanguagePair, lexicon: Lexicon) -> Lexicon:
        lefts, rights = (
            {word for held, each in gold.items() if held[0] == code for word in each.sources}
            for code in pair
        )
        return lexicon.where(left not in lefts and right not in rights for left, right in lexicon)

    return {pair: cleared(pair, lexicon) for pair, lexicon in lexicons.items()}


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
