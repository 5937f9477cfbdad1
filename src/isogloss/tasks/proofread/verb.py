"""The verb `proofread`. It reads a section at a time, so memory does not follow the text."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, compress
from pathlib import Path

import numpy as np

from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_LINKED_WORDS
from isogloss.core.threads import limited_to
from isogloss.formats.dictionaries.term_lists import TermSource, read_term_list
from isogloss.formats.parallel.write import check_parallel, parallel_writer
from isogloss.formats.sources import Encoding, Source
from isogloss.inputs.parallel import Parallel, Row, parallel_sources, read_rows
from isogloss.inputs.parallel_checks import check_order, shifts_of
from isogloss.space.space import Space, load
from isogloss.store.files import FilePath
from isogloss.tasks.proofread import pairs
from isogloss.tasks.proofread.finding import KINDS, Finding, KeyTerm, Kind, Proofreading
from isogloss.tasks.proofread.judgement import compare
from isogloss.tasks.proofread.key_terms import TermCheck, Wanted
from isogloss.tasks.proofread.numbers import differing_numbers
from isogloss.tasks.proofread.report import check_report, write_report
from isogloss.tasks.proofread.section import Section, in_sections
from isogloss.tasks.proofread.spelling import find_suspects, misspellings
from isogloss.text.lexicon import LanguagePair

logger = logging.getLogger(__name__)

MOST_FINDINGS = 20_000  # Of each kind.


def proofread(
    parallel: Parallel,
    *,
    space: Space | FilePath | None = None,
    terms: TermSource | None = None,
    out: FilePath | None = None,
    keep: FilePath | None = None,
    segment: Mapping[str, str] | None = None,
    encoding: Encoding = "utf-8",
    threads: int | None = None,
) -> Proofreading:
    """Check the first language of ``{"swh": text, "en": text}`` against the second.

    ``terms`` are the key terms: a list, a file, or a mapping to their approved renderings. ``out``
    gets a report, as .html or .xlsx, and ``keep`` the pairs that have no serious finding.
    """
    sources = parallel_sources(parallel, encoding)
    if len({frozenset(pair) for pair, _ in sources}) != 1:
        raise InputError("give a translation and its source: --parallel LANG=PATH for each.")
    pair = sources[0][0]
    sides = (
        each.content if isinstance(each.content, tuple) else [each.path] for _, each in sources
    )
    inputs = [terms, *chain.from_iterable(sides)]
    if out and keep and Path(out).absolute() == Path(keep).absolute():
        raise InputError("--out and --keep name the same file. Choose another for one of them.")
    if out:
        check_report(out, inputs)
    if keep:
        check_parallel(keep, pair, inputs)
    wanted = (
        None if terms is None else read_term_list(Source.of(terms, encoding, "the terms"), pair)
    )
    opened = space if space is None or isinstance(space, Space) else load(space)
    tally = _Tally(pair, wanted)
    with limited_to(threads), ExitStack() as files:
        write = files.enter_context(parallel_writer(keep, pair)) if keep else None
        for rows in in_sections(read_rows(sources, pair)):
            sound = tally.add(rows, opened, segment)
            if write:
                write(row[:2] for row in compress(rows, sound))
    result = tally.result()
    if out:
        write_report(result, out)
    return result


def proofread_rows(rows: Iterable[Row], pair: LanguagePair, space: Space | None) -> Proofreading:
    """For text that has been read already, with its references."""
    tally = _Tally(pair, None)
    for section in in_sections(iter(rows)):
        tally.add(section, space, None)
    return tally.result()


@dataclass(frozen=True)
class _Checked:
    findings: list[Finding]
    terms: list[KeyTerm]
    sound: np.ndarray


def _check(section: Section, wanted: Wanted | None) -> _Checked:
    """A line with a serious finding about the whole pair gets none about its terms or numbers."""
    if not any(all(map(pairs.has_words, row[:2])) for row in section.rows):
        return _Checked(list(pairs.missing(section)), [], np.zeros(len(section.rows), bool))
    text, sides = section.text, section.sides
    if space := sides[0].space:
        check_order(text, {code: space[code].index for code in text.pair})
    if long := text.counts()["too_long"]:
        logger.warning("%d lines of over %d words were not compared", long, MAX_LINKED_WORDS)
    shifts = shifts_of(text)
    sound = (text.lengths.min(axis=0) > 0) & (shifts == 0)
    findings = [*pairs.missing(section), *pairs.slips(section, shifts)]

    def note(found: Iterator[Finding]) -> None:
        for each in found:
            findings.append(each)
            sound[each.line - 1 - section.before] &= not each.is_serious

    note(pairs.untranslated(section))
    compared = sound & [own != other for own, other, _ in section.rows]
    comparison = compare(section, compared)
    note(pairs.differences(section, comparison))
    findings = pairs.with_joins([*findings, *pairs.unrelated(section, sound, compared)])
    note(differing_numbers(section, np.flatnonzero(sound)))
    suspects = find_suspects(section, comparison.partners[0])
    findings += misspellings(section, suspects)
    terms, departures = TermCheck(section, comparison.partners, sound, suspects)(wanted)
    return _Checked(findings + departures, terms, sound)


class _Tally:
    """Holds the surest findings so far. A term's renderings are those of the first section."""

    def __init__(self, pair: LanguagePair, wanted: Wanted | None) -> None:
        self._pair, self._wanted = pair, wanted
        self._findings: dict[Kind, list[Finding]] = {kind: [] for kind in KINDS}
        self._counts = Counter[Kind]()
        self._terms: list[KeyTerm] = []
        self._lines = self._sound = 0

    def add(
        self, rows: list[Row], space: Space | None, segment: Mapping[str, str] | None
    ) -> np.ndarray:
        """Check a section, and return which of its lines are sound."""
        checked = _check(Section.of(rows, self._pair, space, segment, self._lines), self._wanted)
        suspects = {each.words[0].lower() for each in self._findings["spelling"]}
        for each in checked.findings:
            if each.kind != "spelling" or each.words[0].lower() not in suspects:
                self._findings[each.kind].append(each)
                self._counts[each.kind] += 1
        for found in self._findings.values():
            found[:] = sorted(found, key=_surest_first)[:MOST_FINDINGS]
        self._terms = self._terms or checked.terms
        self._lines += len(rows)
        self._sound += int(checked.sound.sum())
        return checked.sound

    def result(self) -> Proofreading:
        for kind, count in self._counts.items():
            if count > MOST_FINDINGS:
                message = "only the surest %d of the %d findings of the kind %s are listed"
                logger.warning(message, MOST_FINDINGS, count, kind)
        findings = sorted((f for each in self._findings.values() for f in each), key=_surest_first)
        counts = {kind: self._counts[kind] for kind in KINDS}
        return Proofreading(self._pair, findings, self._terms, counts, self._lines, self._sound)


def _surest_first(finding: Finding) -> tuple[float, int]:
    return -finding.score, finding.line
