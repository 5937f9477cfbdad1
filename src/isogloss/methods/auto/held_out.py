"""Dictionary words that are kept out of a trial, to adapt, score and calibrate the ranking."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from isogloss.inputs.texts import Text
from isogloss.methods.auto.teaching import with_cores
from isogloss.methods.auto.usage import LARGE
from isogloss.text.lexicon import LanguagePair, Lexicon, lexicon_between
from isogloss.words.adapting import COMPLETE

_MOST_WORDS = 1500  # For each direction.
_TO_CALIBRATE = 800  # The same for a complete dictionary, to which nothing is adapted.
_MOST_ORPHANS, _FEWEST_WORDS = 700, 10
_SHARES = 0.3, 0.1  # Towards the hub, and from it.
_UNSEEN_SHARE = 0.1
_ENOUGH_WORDS, _MOST_TRIALS = 250, 3
_WHOLE = 2 / 3  # The share of the lexemes with several listed forms that are never parted.


class Groups(NamedTuple):
    """The listed words of one language that are held out together, under the lemma of each.

    A word that is not among the ``lemmas`` goes alone, and leaves its other forms behind.
    """

    lemmas: dict[str, str]

    @classmethod
    def of(cls, lemmas: Mapping[str, str], random: np.random.Generator) -> "Groups":
        sizes = Counter(lemmas.values())
        whole = {each for each, size in sizes.items() if size == 1 or random.random() < _WHOLE}
        return cls({word: lemma for word, lemma in lemmas.items() if lemma in whole})

    def key(self, word: str) -> tuple[str, bool]:
        return self.lemmas.get(word, word), word in self.lemmas

    def among(self, words: Iterable[str]) -> list[list[str]]:
        groups: dict[tuple[str, bool], list[str]] = {}
        for word in dict.fromkeys(words):
            groups.setdefault(self.key(word), []).append(word)
        return list(groups.values())


class HeldOut(NamedTuple):
    training: dict[LanguagePair, Lexicon]
    gold: dict[LanguagePair, Lexicon]  # For each direction.
    groups: Mapping[str, Groups]
    trials: int = 1

    def folds(self, lexicons: Mapping[LanguagePair, Lexicon]) -> Iterator["HeldOut"]:
        """Share the words among the trials, each of which learns from those of the others."""
        for trial in range(self.trials):
            gold = {}
            for pair, each in self.gold.items():
                own = self.groups[pair[0]].among(each.sources)[trial :: self.trials]
                gold[pair] = _only(each, [*chain(*own)])
            yield HeldOut(_without(lexicons, gold, self.groups), gold, self.groups)


def hold_out(
    texts: Mapping[str, Text],
    lexicons: Mapping[LanguagePair, Lexicon],
    lemmas: Mapping[str, Mapping[str, str]],
    hub: str,
    seed: int,
) -> HeldOut:
    """Draw single words in both directions of each dictionary, and take out all their pairs.

    Most go with their whole lexeme, and only those are scored. The others teach the ranking what
    a listed form says about an unlisted one. A small dictionary gives too few words to calibrate
    on, unless it serves several trials.
    """
    random = np.random.default_rng(seed)
    groups = {code: Groups.of(lemmas[code], random) for code in texts}
    gold = _draw(texts, lexicons, groups, hub, seed, 1)
    sizes = (len(each.translations()) for pair, each in gold.items() if pair[0] != hub)
    trials = min(-(-_ENOUGH_WORDS // min(sizes, default=_ENOUGH_WORDS)), _MOST_TRIALS)
    gold = _draw(texts, lexicons, groups, hub, seed, trials) if trials > 1 else gold
    return HeldOut(_without(lexicons, gold, groups), gold, groups, trials)


def _draw(
    texts: Mapping[str, Text],
    lexicons: Mapping[LanguagePair, Lexicon],
    groups: Mapping[str, Groups],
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
        most = _MOST_WORDS if len(lexicon) < COMPLETE else _TO_CALIBRATE
        count = min(round(len(known) * _SHARES[source == hub] * trials), most)
        drawn = _in_groups(groups[source].among(known), text, count, random) if count else []
        wanted = round(len(unseen) * _UNSEEN_SHARE * trials)
        wanted = min(wanted, count // 3 if text.index else most)
        drawn += [unseen[at] for at in random.permutation(len(unseen))[:wanted]]
        if len(drawn) >= _FEWEST_WORDS:
            gold[source, target] = _only(lexicon, drawn)
            removed[source].update(drawn)
    return gold


def _in_groups(
    groups: list[list[str]], text: Text, count: int, random: np.random.Generator
) -> list[str]:
    """Any one word stands for its group, so that a lexeme with many forms is drawn no oftener."""
    by_word = {group[random.integers(len(group))]: group for group in groups}
    drawn = across_frequencies(list(by_word), text, min(count, len(groups)), random)
    return [*islice(chain(*map(by_word.__getitem__, drawn)), count)]


def orphans(
    texts: Mapping[str, Text],
    lexicons: Mapping[LanguagePair, Lexicon],
    held: HeldOut,
    pair: LanguagePair,
) -> Lexicon:
    """Return the pairs of words that were not drawn, but lost every entry with those that were.

    They cost the trial nothing more, and are as many again to adapt on.
    """
    lexicon, text = lexicon_between(lexicons, *pair), texts[pair[0]]
    accounted = {*lexicon_between(held.training, *pair).sources, *held.gold[pair].sources}
    lost = lexicon.where(word in text.index and word not in accounted for word in lexicon.sources)
    words = sorted(_answerable(lost, text, texts[pair[1]]))
    return _only(lost, words[:: 1 + len(words) // _MOST_ORPHANS])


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
    lexicons: Mapping[LanguagePair, Lexicon],
    gold: Mapping[LanguagePair, Lexicon],
    groups: Mapping[str, Groups],
) -> dict[LanguagePair, Lexicon]:
    def is_kept(code: str, words: list[str]) -> np.ndarray:
        own = groups[code]
        drawn = {w for pair, each in gold.items() if pair[0] == code for w in each.sources}
        keys = set(map(own.key, drawn))
        held = drawn | {word for word in own.lemmas if own.key(word) in keys}
        return ~np.fromiter(map(held.__contains__, words), bool, len(words))

    return {
        pair: each.where(is_kept(pair[0], each.sources) & is_kept(pair[1], each.targets))
        for pair, each in lexicons.items()
    }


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
