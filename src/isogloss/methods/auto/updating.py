"""Teaches a finished space more pairs: n-gram rows for what it gets wrong about their words.

A language has one table of such rows. Each update fits it anew to all that people have decided,
so that a space does not grow with the number of its updates.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from isogloss.core.numerics import blocks, lengths, unit
from isogloss.methods.auto.parts import WORDS_PER_BLOCK, Own, Translated, scales
from isogloss.methods.auto.teaching import lessons, with_cores
from isogloss.space.language import Language
from isogloss.space.space import Space
from isogloss.space.subwords import SubwordTable
from isogloss.text.lexicon import LanguagePair, Lexicon, lexicon_between
from isogloss.text.ngrams import SOUND
from isogloss.words.blocks import Widths
from isogloss.words.evidence import Evidence, LinkCounts
from isogloss.words.ranking import Ranking

_HELD_STILL, _HELD_STILL_PER_NEW = 2000, 5


class _Lessons(NamedTuple):
    """The pairs of the words that were decided on, by language, and others that should not move."""

    changed: dict[str, Lexicon]
    settled: list[str]


def teach(space: Space, added: Mapping[LanguagePair, Lexicon]) -> Space:
    """``added`` has the new pairs in both directions. ``space`` lists them already."""
    languages, usage = dict(space.languages), dict(space.models.usage)
    pretrained = space.metadata.get("inputs", {}).get("pretrained", ())
    for code in {source for source, _ in added}.difference(pretrained):
        if not (widths := space.models.widths):
            languages[code] = _pulled(space, code)
            continue
        new = [each for (source, _), each in added.items() if source == code]
        languages[code], sums = _corrected(space, code, widths, new)
        usage[code] = replace(usage[code], lengths=sums)
    rankings = tuple(_gathered(space, e) if e.pair in added else e for e in space.models.rankings)
    models = replace(space.models, usage=usage, rankings=rankings)
    return Space(languages, space.metadata, space.lexicons, None, models)


def _known(space: Space, pair: LanguagePair) -> tuple[Lexicon, LinkCounts]:
    words = (space[code].words for code in pair)
    return with_cores(lexicon_between(space.lexicons, *pair), *words), space.link_counts(*pair)


def _gathered(space: Space, ranking: Ranking) -> Ranking:
    evidence = Evidence.gather(*_known(space, ranking.pair), space[ranking.pair[1]])
    return replace(ranking, evidence=evidence)


def _lessons(space: Space, code: str) -> _Lessons:
    changed, decided, others = {}, set[str](), list[str]()
    for target in (each for each in space.languages if each != code):
        listed, links = _known(space, (code, target))
        words = {each.source for each in listed.pairs() if each.origin == "decision"}
        taught = lessons(listed, links)
        changed[target] = taught.where(word in words for word in taught.sources)
        decided |= words
        others += taught.sources
    settled = [word for word in dict.fromkeys(others) if word not in decided]
    step = 1 + len(settled) // (_HELD_STILL + _HELD_STILL_PER_NEW * len(decided))
    return _Lessons(changed, settled[::step])


def _corrected(
    space: Space, code: str, widths: Widths, new: list[Lexicon]
) -> tuple[Language, np.ndarray]:
    """Return the language, and the lengths of its words' sums."""
    (changed, settled), head = _lessons(space, code), slice(widths.translated)
    sums = space[code].vectors * space.models.usage[code].lengths[:, None]
    source = _untaught(space[code], sums)
    sources = [(each, _own(space, to, widths).of, space[to]) for to, each in changed.items()]
    wanted = Translated.of(sources, widths.translated)
    tables = (table for table in source.subwords if table.pooling == "root")
    predicted = sum(table.vectors(wanted.words)[:, head] for table in tables)
    table = _errors(wanted, predicted / scales("n-grams", widths), settled).ngram_table(widths)
    words = {word for each in new for word in with_cores(each, source.words, []).sources}
    known = [word for word in words if word in source.index]
    sums[source.rows(known), head] += wanted.entries(known) * scales("entries", widths)
    source = _taught(source, table)
    return replace(source, vectors=unit(sums)), lengths(sums)


def _pulled(space: Space, code: str) -> Language:
    """In a space of another method, a word and its translation each go about half the way."""
    changed, settled = _lessons(space, code)
    source = _untaught(space[code], np.array(space[code].vectors))
    sources = [
        (each, space[to].phrase_vectors, replace(space[to], counts=np.ones(len(space[to].words))))
        for to, each in changed.items()
    ]
    wanted = Translated.of(sources, space.dim)
    wanted = replace(wanted, vectors=unit(wanted.vectors.astype(np.float32)))
    translated = wanted.vectors.any(axis=1, keepdims=True)
    errors = _errors(wanted, unit(source.lookup(wanted.words)) * translated, settled)
    return _taught(
        source, replace(errors.fitted(), weight=float(np.median(lengths(source.vectors))))
    )


def _errors(wanted: Translated, predicted: np.ndarray, settled: list[str]) -> Translated:
    """Words that were taught before should stay where they are."""
    errors = np.pad(wanted.vectors - predicted, [(0, len(settled)), (0, 0)])
    return Translated(wanted.words + settled, errors, np.r_[wanted.sure, np.ones(len(settled))])


def _untaught(language: Language, sums: np.ndarray) -> Language:
    """Take the table of earlier updates out of the language, and out of ``sums``, its vectors."""
    for table in (each for each in language.subwords if each.from_updates):
        _add(replace(table, weight=-table.weight), language.words, sums)
    others = tuple(each for each in language.subwords if not each.from_updates)
    return replace(language, vectors=sums, subwords=others)


def _taught(language: Language, table: SubwordTable) -> Language:
    """The language's vectors change in place."""
    _add(table, language.words, language.vectors)
    return replace(language, subwords=(*language.subwords, replace(table, from_updates=True)))


def _add(table: SubwordTable, words: list[str], vectors: np.ndarray) -> None:
    for block in blocks(len(words), WORDS_PER_BLOCK):
        vectors[block] += table.vectors(words[block])


def _own(space: Space, code: str, widths: Widths) -> Own:
    language, hub_only = space[code], None
    [table] = (table for table in language.subwords if table.scheme == SOUND)
    spelling = Language([], table.rows[:0], subwords=(replace(table, chain=table.chain[:1]),))
    if code == space.metadata["hub"]:
        columns = slice(widths.meaning + widths.spelling, widths.translated)
        hub_only = replace(language, vectors=language.vectors[:, columns], subwords=())
    meaning = replace(language, vectors=space.models.usage[code].vectors, subwords=())
    return Own(meaning, spelling, hub_only, widths)
