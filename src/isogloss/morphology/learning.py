"""From a language's words, their counts and its headwords to its `Morphology`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product

import numpy as np

from isogloss.morphology.clitics import Clitics
from isogloss.morphology.families import lemmas_of
from isogloss.morphology.judging import Bases, Trial, is_analysable, networks
from isogloss.morphology.model import Morphology
from isogloss.morphology.sounds import to_letters, to_sounds
from isogloss.morphology.spans import Spans
from isogloss.morphology.tallies import Book, Keys
from isogloss.text.grammar import Listed
from isogloss.text.lexicon import LanguagePair, Lexicon

_COMMON = 12_000  # The words that teach. Any other is analysed when it is asked about.
_HEADWORDS = 16_000  # A rarer one is reached only where a usual rewrite proposes it.
_PAIRED = 200
_COUNTED = 100_000  # The words that are known to occur.


def learn(
    counts: Mapping[str, int],
    headwords: Iterable[str] = (),
    listed: Sequence[Listed] = (),
    decided: Mapping[str, str] | None = None,
) -> Morphology:
    """``counts`` has the commonest words first.

    ``listed`` is what a lexicon says of its entries, and ``decided`` has the lemmas that a person
    gave to some forms. Both are repeated, and the latter outrank the former.
    """
    stems = [each for each in listed if not each.is_bound]
    entries = {each.headword for each in stems}
    forms = {form: each.headword for each in stems for form in each.forms if form not in entries}
    forms |= decided or {}
    given = dict.fromkeys([*headwords, *(each.headword for each in stems), *forms.values()])
    bound = [each for each in listed if each.is_bound]
    clitics = Clitics.of({*islice(counts, _COUNTED), *given})
    # A listed form is a base too, as it may be an allomorph, and it leads on to its headword.
    words, trial = first_trial(counts, [*given, *forms], bound, clitics)
    for network in networks():
        trial.judge(network)
    taught = set(words)
    stated = {word: word for word in given if word not in taught and " " not in word} | forms
    return replace(concluded(words, trial, clitics), given=stated, affixes=bound)


def headwords_in(lexicons: Mapping[LanguagePair, Lexicon], code: str, hub: str | None) -> list[str]:
    """Glosses are no headwords, as they inflect freely, and a ``hub``'s words are all glosses."""
    sides = (
        each.entries.sources if pair[0] == code else each.entries.targets
        for pair, each in lexicons.items()
        if code != hub and (pair[0] == code or pair == (hub, code))
    )
    return [word for side in sides for word in side]


def concluded(words: list[str], trial: Trial, clitics: Clitics) -> Morphology:
    found = lemmas_of(trial, lambda _: None)
    rows = {sounds: row for row, sounds in enumerate(trial.forms[: len(words)])}
    spellings = list(words)
    for row, lemma in enumerate(found):
        if lemma.sounds not in rows:
            spelled = to_letters(lemma.sounds)
            rows[lemma.sounds] = len(spellings) if spelled else row
            spellings += [spelled] if spelled else []
    return Morphology(
        "\n".join(spellings),
        trial.candidates.listed[: len(words)],
        np.array([rows[each.sounds] for each in found], np.int32),
        np.array([each.chance for each in found], np.float16),
        trial.candidates.book.shelved(),
        trial.rules,
        clitics,
    )


def first_trial(
    counts: Mapping[str, int], headwords: Sequence[str], bound: Sequence[Listed], clitics: Clitics
) -> tuple[list[str], Trial]:
    """Choose the words that teach, and find their candidates."""
    listed = dict.fromkeys(filter(is_analysable, headwords))
    hosts: dict[str, int] = {}
    for word, count in islice(counts.items(), _COUNTED):
        if is_analysable(word):
            host = word if word in listed else clitics.split(word)[1]
            hosts[host] = hosts.get(host, 0) + count
    chosen = sorted(listed, key=lambda word: -hosts.get(word, 0))[:_HEADWORDS]
    words = list(dict.fromkeys([*islice(hosts, _COMMON), *chosen]))
    bases = Bases(words, np.array([word in listed for word in words], bool))
    book = Book()
    seen = Keys(Spans.of(to_sounds(list(hosts))).wholes)
    book.tally("counts", seen, np.array(list(hosts.values()), float))
    book.tally("listed", Keys(bases.spans.wholes), bases.listed)
    for side in "prefix", "suffix":
        chains = _chains(bound, side)
        keys = Keys(Spans.of(to_sounds(list(chains))).wholes)
        book.tally(f"listed {side}", keys, np.array(list(chains.values()), float))
    return words, Trial(words, bases, book, None)


def _chains(bound: Sequence[Listed], side: str) -> dict[str, float]:
    """A lexicon's affixes of one side, and at half the weight any two of them in a row."""
    entries = (each for each in bound if each.kind in (side, "clitic"))
    affixes = dict.fromkeys(form for each in entries for form in (each.headword, *each.forms))
    pairs = product(islice(affixes, _PAIRED), repeat=2)
    return dict.fromkeys(map("".join, pairs), 0.5) | dict.fromkeys(affixes, 1.0)
