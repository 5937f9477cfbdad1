"""The dictionaries of a run: read, cleared of test words, checked and merged."""

import logging
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from isogloss.errors import InputError
from isogloss.formats.dictionaries.read import DictionarySource
from isogloss.formats.sources import Encoding, name_of
from isogloss.inputs.lexicons import Speller, check_coverage, read_lexicon
from isogloss.text.lexicon import LanguagePair, Lexicon, language_pair

logger = logging.getLogger(__name__)

# A list of (pair, source) may name the same pair of languages more than once.
Dictionaries = Mapping[Any, DictionarySource] | Iterable[tuple[Any, DictionarySource]] | None


@dataclass(frozen=True)
class Dictionary:
    pair: LanguagePair
    name: str
    lexicon: Lexicon


def read_dictionaries(
    sources: Dictionaries, spellers: Mapping[str, Speller], encoding: Encoding
) -> list[Dictionary]:
    if name_of(sources, ""):
        raise InputError(f'say which languages {sources} joins, as in {{"de:en": path}}')
    dictionaries = []
    for key, source in sources.items() if isinstance(sources, Mapping) else sources or ():
        pair = language_pair(key)
        name = name_of(source, f"the dictionary {':'.join(pair)}")
        dictionaries.append(Dictionary(pair, name, read_lexicon(source, pair, spellers, encoding)))
    return dictionaries


def without_tests(
    dictionaries: list[Dictionary], tests: list[Dictionary], pairs_only: bool
) -> list[Dictionary]:
    """Take the tests' source words out of every dictionary, or else just the tests' pairs."""
    cleared = []
    for dictionary in dictionaries:
        lexicon = dictionary.lexicon
        for test in tests:
            if test.pair[0] == dictionary.pair[0]:
                lexicon = _without(lexicon, dictionary.pair[1], test, pairs_only)
            elif test.pair[0] == dictionary.pair[1]:
                lexicon = _without(lexicon.reversed(), dictionary.pair[0], test, pairs_only)
                lexicon = lexicon.reversed()
        if not lexicon:
            raise InputError(f"{dictionary.name}: --exclude leaves none of its pairs.")
        if tests:
            removed = len(dictionary.lexicon) - len(lexicon)
            logger.info("%s: excluded %d test pairs", dictionary.name, removed)
        cleared.append(replace(dictionary, lexicon=lexicon))
    return cleared


def _without(lexicon: Lexicon, target: str, test: Dictionary, pairs_only: bool) -> Lexicon:
    if not pairs_only:
        return lexicon.without_sources(set(test.lexicon.sources))
    test_pairs = set(test.lexicon) if target == test.pair[1] else set()
    return lexicon.where(pair not in test_pairs for pair in lexicon)


def check_dictionaries(
    dictionaries: list[Dictionary],
    indexes: Mapping[str, Mapping[str, int]],
    may_be_uncovered: bool = False,
) -> None:
    for each in dictionaries:
        both = indexes[each.pair[0]], indexes[each.pair[1]]
        check_coverage(each.lexicon, each.name, each.pair, *both, may_be_uncovered=may_be_uncovered)


def merged(dictionaries: list[Dictionary]) -> dict[LanguagePair, Lexicon]:
    """Return one lexicon for each pair of languages, in the direction first given."""
    lexicons: dict[LanguagePair, Lexicon] = {}
    for dictionary in dictionaries:
        pair, lexicon = dictionary.pair, dictionary.lexicon
        if pair[::-1] in lexicons:
            pair, lexicon = pair[::-1], lexicon.reversed()
        lexicons[pair] = Lexicon.of([*lexicons[pair], *lexicon]) if pair in lexicons else lexicon
    return lexicons
