"""Findings about whole pairs: a side that is missing, untranslated, different, short or long."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from isogloss.formats.field.schemes import book_names
from isogloss.inputs.parallel import Row
from isogloss.inputs.parallel_checks import slipped
from isogloss.linking.correspondence import unrelated_stretch
from isogloss.tasks.proofread.finding import SERIOUS, Finding, counted, named, quoted
from isogloss.tasks.proofread.judgement import VERDICTS, Comparison, chances, evidence
from isogloss.tasks.proofread.section import Section, Side

_LISTED = 0.25  # The least chance of a fault that is worth a reader's time.
_LEAST_SHARE = 0.01  # Of the pairs, that is expected to have each fault even in a careful text.
_PRESUMED_SOUND = 10  # Pairs. Without them, a text of a few lines is expected to be faulty.
_LONGEST_LISTED = 5  # More missing lines in a row are one finding.
_FEWEST_WORDS = 3  # Fewer may well be the same in two languages.
_FOREIGN_TIMES, _FOREIGN_SHARE = 3.0, 0.75
_LONE, _JOINED = 0.98, 0.6  # Scores of a missing line.
_MOST_SOUND = 0.8
_MOST_QUOTED = 12


def has_words(text: str) -> bool:
    return any(map(str.isalnum, text))


def lacking(row: Row) -> int | None:
    """Which side has nothing for the other's words, if either."""
    own, other = map(has_words, row[:2])
    return None if own == other else int(own)


def missing(section: Section) -> Iterator[Finding]:
    rows = section.rows
    books = [row[2].partition(" ")[0] for row in rows]
    sizes = Counter(books)
    for (side, book), group in groupby(range(len(rows)), lambda at: (lacking(rows[at]), books[at])):
        if side is None:
            continue
        lines, unit = list(group), "verse" if book else "line"
        lacks, first = f"The {section.sides[side].code} text lacks", lines[0]
        size = counted(len(lines), unit)
        if book and len(lines) == sizes[book]:
            name = book_names().get(book, book)
            found = section.finding("missing", first, 1, f"{lacks} {name} ({size}).", [name])
            yield replace(found, place=book)
        elif len(lines) > _LONGEST_LISTED:
            start, end = (named(section.place(at)) for at in (first, lines[-1]))
            found = section.finding("missing", first, 0.99, f"{lacks} {size}: {start} to {end}.")
            yield replace(found, other_places=tuple(map(section.place, lines[1:])))
        else:
            yield from (
                section.finding("missing", at, _LONE, f"{lacks} this {unit}.") for at in lines
            )


def untranslated(section: Section) -> Iterator[Finding]:
    """Lines that are the same on both sides, or in the other side's language."""
    left, right = section.sides
    is_same = np.array([own == other for own, other, _ in section.rows])
    sizes = section.text.lengths.min(axis=0)
    for line in np.flatnonzero(is_same & (sizes > 0)).tolist():
        words = sum(word[0].isalpha() for word in left.tokenizer(left.lines[line]))
        if words:
            score, message = 1 if words >= _FEWEST_WORDS else 0.3, "Both sides are the same."
            yield section.finding("mismatch", line, score, f"{message} It may be untranslated.")
    told = is_same | (sizes == 0)
    for own, other in (left, right), (right, left):
        is_foreign = _is_foreign(own, other, ~is_same) & ~told
        told |= is_foreign
        for line in np.flatnonzero(is_foreign).tolist():
            message = f"The {own.code} side seems to be in {other.code}. It may be untranslated."
            yield section.finding("mismatch", line, 0.95, message)


def _is_foreign(own: Side, other: Side, differ: np.ndarray) -> np.ndarray:
    """Whether most of a line's words are far commoner on the other side than elsewhere on this."""
    here, there = (np.bincount(side.corpus.tokens, differ[side.line]) for side in (own, other))
    abroad = dict(zip(other.corpus.words, there.tolist(), strict=True))
    elsewhere = np.array([abroad.get(word, 0) for word in own.corpus.words])
    is_foreign = (elsewhere > _FOREIGN_TIMES * here)[own.corpus.tokens]
    is_native = (here > elsewhere)[own.corpus.tokens]
    foreign, native = (
        np.bincount(own.line, each, len(own.lines)) for each in (is_foreign, is_native)
    )
    return (foreign >= _FEWEST_WORDS) & (foreign >= _FOREIGN_SHARE * (foreign + native))


def slips(section: Section, shifts: np.ndarray) -> Iterator[Finding]:
    first, second = section.text.pair
    for start, end, shift in slipped(shifts):
        message = (
            f"From about here to {named(section.place(end - 1))}, each {first} line fits the "
            f"{second} line {abs(shift)} {'below' if shift > 0 else 'above'} it. Look for a line "
            "that was lost or split. Until then these lines are not compared."
        )
        yield section.finding("mismatch", start, 1, message)


def unrelated(section: Section, sound: np.ndarray, were: np.ndarray) -> Iterator[Finding]:
    """Links show nothing where no line is a translation, so those lines would pass as sound.

    ``were`` marks the lines that were compared. A stretch that is found is unmarked in ``sound``.
    """
    if not (stretch := unrelated_stretch(section.text.sides, np.flatnonzero(were))):
        return
    lines = slice(stretch[0], stretch[1] + 1)
    if sound[lines].sum() > _MOST_SOUND * were[lines].sum():
        sound[lines] = False
        message = (
            f"From here to {named(section.place(stretch[1]))}, many or all lines fit another as "
            "well as their own. Check that neither side was sorted or shuffled alone."
        )
        yield section.finding("mismatch", stretch[0], 1, message)


def with_joins(findings: list[Finding]) -> list[Finding]:
    """A missing line beside one that says too much has probably been joined to that."""
    longer: dict[tuple[int, str], Finding] = {(each.line, each.kind): each for each in findings}
    found, told = [], set()
    for each in findings:
        if each.kind == "missing" and each.score == _LONE:
            kind = "omission" if has_words(each.texts[0]) else "addition"
            if beside := longer.get((each.line - 1, kind)) or longer.get((each.line + 1, kind)):
                message = f"{each.message} It may have been joined to {named(beside.place)}."
                each = replace(each, message=message, score=_JOINED)
                told.add(beside)
        found.append(each)
    return [each for each in found if each not in told]


def differences(section: Section, comparison: Comparison) -> Iterator[Finding]:
    """A pair has one finding at most, whose score is the chance that the pair is not sound."""
    found = chances(evidence(comparison), _LEAST_SHARE, _PRESUMED_SOUND)
    for row in np.flatnonzero(1 - found[:, 0] >= _LISTED).tolist():
        line, score = comparison.lines[row], 1 - found[row, 0]
        verdict = VERDICTS[1 + found[row, 1:].argmax()]
        if verdict == "mismatch":
            verb = "do not seem to" if score >= SERIOUS else "may not"
            yield section.finding("mismatch", line, score, f"The two sides {verb} say the same.")
        else:
            side = int(verdict == "omission")
            yield _gap(section, line, score, side, range(*comparison.gaps[side, row]))


def _gap(section: Section, line: int, score: float, side: int, places: range) -> Finding:
    own, other = section.sides[side], section.sides[1 - side]
    start = own.corpus.starts[line]
    words = own.written(start + places.start, len(places)).split()
    half = _MOST_QUOTED // 2
    shown = words if len(words) <= _MOST_QUOTED else [*words[:half], "…", *words[-half:]]
    message = f"Nothing in the {other.code} text seems to answer {quoted(' '.join(shown))}."
    bare = [
        own.lines[line][slice(*each)]
        for each in own.bounds(line, places[-1])[places.start : places.stop]
    ]
    if side:
        return section.finding("omission", line, score, message, bare, ((), places))
    return section.finding("addition", line, score, message, bare, (places, ()))
