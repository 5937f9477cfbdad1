"""The one way of a run's dictionaries: read, spelled, cleared of test words, checked, merged."""

import logging
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from isogloss.core.errors import InputError
from isogloss.formats.dictionaries.read import DictionarySource, read_contents
from isogloss.formats.sources import Encoding, Source
from isogloss.inputs.lexicons import Speller, check_coverage, spelled
from isogloss.text.grammar import Listed, respelled, without
from isogloss.text.lexicon import LanguagePair, Lexicon, language_pair

logger = logging.getLogger(__name__)

# A list of (pair, source) may name the same pair of languages more than once.
Dictionaries = Mapping[Any, DictionarySource] | Iterable[tuple[Any, DictionarySource]] | None
PairedSources = list[tuple[LanguagePair, Source]]


@dataclass(frozen=True)
class Dictionary:
    pair: LanguagePair
    name: str
    lexicon: Lexicon
    listed: dict[str, list[Listed]] = field(default_factory=dict)  # By the headwords' language.

    def spelled(self, spellers: Mapping[str, Speller]) -> "Dictionary":
        lexicon = spelled(self.lexicon, self.pair, self.name, spellers)
        listed = {code: respelled(each, spellers[code]) for code, each in self.listed.items()}
        return replace(self, lexicon=lexicon, listed=listed)


@dataclass(frozen=True)
class Supervision:
    """Dictionaries to learn from, and tests whose words must not be learned."""

    training: list[Dictionary]
    tests: list[Dictionary]

    @classmethod
    def read(
        cls, training: PairedSources, tests: PairedSources, codes: Collection[str]
    ) -> "Supervision":
        """Read the entries as they are written, which needs no corpus or vectors."""
        return cls(*([_read(*each, codes) for each in group] for group in (training, tests)))

    @property
    def linked(self) -> list[LanguagePair]:
        return list(dict.fromkeys(each.pair for each in self.training))

    @property
    def fingerprints(self) -> list[list[str]]:
        return [[*each.pair, each.lexicon.fingerprint] for each in self.training]

    def entries(self, code: str) -> dict[str, list[str]]:
        """Return a language's headwords, each with its translations. Test words are left out."""
        tested = {
            w.lower() for each in self.tests if each.pair[0] == code for w in each.lexicon.sources
        }
        entries: dict[str, list[str]] = {}
        for each in (each for each in self.training if code in each.pair):
            for word, other in each.lexicon if each.pair[0] == code else each.lexicon.reversed():
                if not (tested and word.lower() in tested):
                    entries.setdefault(word, []).append(other.lower())
        return entries

    def spelled(self, spellers: Mapping[str, Speller], pairs_only: bool) -> "Supervision":
        """Spell as the languages do, and take out the tests' source words, or just their pairs."""
        training, tests = (
            [each.spelled(spellers) for each in group] for group in (self.training, self.tests)
        )
        return Supervision([_cleared(each, tests, pairs_only) for each in training], tests)

    def checked(
        self, indexes: Mapping[str, Mapping[str, int]], lenient: bool = False, by_word: bool = False
    ) -> dict[LanguagePair, Lexicon]:
        """Refuse a dictionary that does not fit the vocabularies, or else merge them all."""
        for group, may_miss in ((self.training, lenient), (self.tests, True)):
            for each in group:
                lexicon = each.lexicon.word_by_word() if by_word else each.lexicon
                both = indexes[each.pair[0]], indexes[each.pair[1]]
                check_coverage(lexicon, each.name, each.pair, *both, may_be_uncovered=may_miss)
        return self.merged()

    def listed(self, earlier: Mapping[str, list[Listed]] | None = None) -> dict[str, list[Listed]]:
        """Return what the dictionaries say of each language's grammar, after the ``earlier``."""
        merged: dict[str, list[Listed]] = {}
        for by_language in (earlier or {}, *(each.listed for each in self.training)):
            for code, listed in by_language.items():
                merged[code] = list(dict.fromkeys([*merged.get(code, ()), *listed]))
        return merged

    def merged(self) -> dict[LanguagePair, Lexicon]:
        """Return one lexicon for each pair of languages, in the direction first given."""
        lexicons: dict[LanguagePair, Lexicon] = {}
        for each in self.training:
            pair, lexicon = each.pair, each.lexicon
            if pair[::-1] in lexicons:
                pair, lexicon = pair[::-1], lexicon.reversed()
            lexicons[pair] = lexicons[pair] | lexicon if pair in lexicons else lexicon
        return lexicons


def dictionary_sources(given: Dictionaries, encoding: Encoding = "utf-8") -> PairedSources:
    sources = []
    for key, each in keyed(given, 'joins, as in {"de:en": path}'):
        pair = language_pair(key)
        sources.append((pair, Source.of(each, encoding, f"the dictionary {':'.join(pair)}")))
    return sources


def keyed(given: Any, example: str) -> Iterable[tuple[Any, Any]]:
    """The items of a mapping, or of a list in which a key may come again."""
    if (whole := Source.of(given)).path:
        raise InputError(f"say which languages {whole.name} {example}")
    return given.items() if isinstance(given, Mapping) else given or ()


def _read(pair: LanguagePair, source: Source, codes: Collection[str]) -> Dictionary:
    if unknown := [code for code in pair if code not in codes]:
        raise InputError(
            f"the dictionary {':'.join(pair)} names {unknown[0]!r}, "
            f"but the languages are {', '.join(codes)}."
        )
    pairs, grammar = read_contents(source, pair)
    lexicon = spelled(Lexicon.of(pairs), pair, source.name, dict.fromkeys(pair, list))
    listed: dict[str, list[Listed]] = {}
    for each in grammar:
        listed.setdefault(pair[each.glossed_in == pair[0]], []).append(each)
    return Dictionary(pair, source.name, lexicon, listed)


def _cleared(dictionary: Dictionary, tests: list[Dictionary], pairs_only: bool) -> Dictionary:
    lexicon = dictionary.lexicon
    for test in tests:
        if test.pair[0] == dictionary.pair[0]:
            lexicon = _without(lexicon, dictionary.pair[1], test, pairs_only)
        elif test.pair[0] == dictionary.pair[1]:
            lexicon = _without(lexicon.reversed(), dictionary.pair[0], test, pairs_only).reversed()
    if not lexicon:
        raise InputError(f"{dictionary.name}: --exclude leaves none of its pairs.")
    if not tests:
        return dictionary
    removed = len(dictionary.lexicon) - len(lexicon)
    logger.info("%s: excluded %d test pairs", dictionary.name, removed)
    listed = {}
    for code, grammar in dictionary.listed.items():
        # An entry that has lost a pair would give it away by its glosses.
        side = dictionary.pair.index(code)
        words = {pair[side] for pair in set(dictionary.lexicon) - set(lexicon)}
        if not pairs_only:
            words.update(*(test.lexicon.sources for test in tests if test.pair[0] == code))
        listed[code] = without(grammar, words)
    return replace(dictionary, lexicon=lexicon, listed=listed)


def _without(lexicon: Lexicon, target: str, test: Dictionary, pairs_only: bool) -> Lexicon:
    if not pairs_only:
        return lexicon.without_sources(set(test.lexicon.sources))
    test_pairs = set(test.lexicon) if target == test.pair[1] else set()
    return lexicon.where(pair not in test_pairs for pair in lexicon)
