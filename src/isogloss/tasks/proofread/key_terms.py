"""Key terms and names: which they are, and the places that depart from their usual renderings."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.tasks.proofread.finding import Finding, KeyTerm, Rendering, quoted
from isogloss.tasks.proofread.numbers import NUMBER_WORDS, numbers_in
from isogloss.tasks.proofread.renderings import Concordance, Unit, Usual, usual_renderings
from isogloss.tasks.proofread.section import Section
from isogloss.tasks.proofread.spelling import Suspects
from isogloss.tasks.terms.pairing import paired
from isogloss.tasks.terms.phrases import FEWEST_LINES, function_words
from isogloss.text.capitals import has_capital
from isogloss.text.terms import Term
from isogloss.words.evidence import LinkCounts

logger = logging.getLogger(__name__)

Wanted = Mapping[str, Sequence[str]]  # Terms, each with the renderings that are approved, if any.

_WORDS, _PHRASES = 100, 30  # That are chosen when no terms are given.
_PASSAGE = 30  # Lines.
_FEWEST_USES = 8
_NAME = 0.9
_BY_MISTAKE = 0.03  # The share of a term's uses that is expected to be rendered wrongly.
_LISTED = 0.25  # For a term that nobody asked about.
_DROPPED = 0.3  # A term that is only left out, as for a pronoun, is so much less suspect.
_MOST_FORMS = 6


def _is_titled(phrase: Term) -> int:
    """1 for "Son of Man", 0 for "high priest", and -1 for "Jesus answered", which is no term."""
    first, last = (has_capital(phrase.written.split()[at]) for at in (0, -1))
    return first * (2 * last - 1)


class _Term(NamedTuple):
    unit: Unit
    role: Literal["asked", "chosen", "name", "number"]
    text: str = ""
    approved: Sequence[Unit] = ()


@dataclass(frozen=True)
class TermCheck:
    """``partners`` are those of each side's tokens. Only the ``sound`` lines are looked at."""

    section: Section
    partners: tuple[np.ndarray, np.ndarray]
    sound: np.ndarray
    suspects: Suspects

    @cached_property
    def own(self) -> Concordance:
        return Concordance(self.section.sides[0], self.suspects)

    @cached_property
    def other(self) -> Concordance:
        return Concordance(self.section.sides[1])

    def __call__(self, wanted: Wanted | None) -> tuple[list[KeyTerm], list[Finding]]:
        """Names and number words are always checked, but are listed only if they were asked for."""
        terms = [*(self._chosen() if wanted is None else self._asked(wanted)), *self._particular()]
        distinct = {term.unit: term for term in reversed(terms)}
        listed, findings = [], []
        # A phrase answers for its words: "Holy Spirit" says nothing of "holy".
        is_free = self.sound[self.other.side.line]
        for term in sorted(distinct.values(), key=lambda term: -len(term.unit)):
            starts = self.other.starts(term.unit)
            starts = starts[is_free[starts]]
            is_free[starts[:, None] + np.arange(len(term.unit))] = False
            if len(starts):
                summary, found = self._check(term, starts)
                findings += found
                if term.role == "asked" or (term.role == "chosen" and summary.renderings):
                    listed.append(summary)
        return sorted(listed, key=lambda each: -each.lines), findings

    def _asked(self, wanted: Wanted) -> Iterator[_Term]:
        """A term of the first language stands for the one that it mostly renders."""
        unknown = []
        for text, renderings in wanted.items():
            approved = [unit for each in renderings if (unit := self.own.unit(each))]
            if unit := self.other.unit(text):
                yield _Term(unit, "asked", text, approved)
            elif unit := self.own.unit(text):
                starts = self.own.starts(unit)
                lines, linked = self.own.side.line[starts], self._linked(0, starts, len(unit))
                for length, found in usual_renderings(self.other, np.unique(lines), linked)[:1]:
                    yield _Term(tuple(self.other.tokens[found[0] :][:length].tolist()), "asked")
            elif not self.section.before:
                unknown.append(text)
        if unknown:
            logger.warning("some terms are in neither text: %s", ", ".join(unknown[:20]))

    def _chosen(self) -> Iterator[_Term]:
        """The words that crowd into few passages, and the phrases that are translated as wholes."""
        side, tokens = self.other.side, self.other.tokens
        passages = csr_array((np.ones(len(tokens)), (tokens, side.line // _PASSAGE)))
        uses, spread, size = np.bincount(tokens), np.diff(passages.indptr), passages.shape[1]
        by_chance = size * -np.expm1(-uses / size)
        weights = np.sqrt(uses) * (1.1 - spread / by_chance) * (uses >= _FEWEST_USES)
        is_plain = np.array([word.isalpha() and len(word) > 2 for word in side.corpus.words])
        is_function = function_words(side.corpus.counts) & (side.named < 0.5)
        is_apart = np.bincount(side.lexemes, side.corpus.counts * (is_function | ~is_plain))
        weights[(2 * is_apart > uses) | self._is_name] = 0
        for lexeme in np.argsort(-weights, kind="stable")[: min(_WORDS, np.sum(weights > 0))]:
            yield _Term((int(lexeme),), "chosen")
        phrases = paired(self.other.phrases, self.own.phrases, self._link_counts())
        for phrase in sorted(phrases, key=_is_titled, reverse=True)[:_PHRASES]:
            if unit := self.other.unit(phrase.words):
                yield _Term(unit, "chosen")

    def _link_counts(self) -> LinkCounts:
        (own, other), (ours, theirs) = self.section.text.sides, self.partners
        left, right = np.flatnonzero(ours >= 0), np.flatnonzero(theirs >= 0)
        cells = other.tokens[np.r_[ours[left], right]], own.tokens[np.r_[left, theirs[right]]]
        shape = len(other.words), len(own.words)
        counts = csr_array((np.full(len(cells[0]), 0.5), cells), shape)
        return LinkCounts(other.words, own.words, counts, other.counts, own.counts)

    @cached_property
    def _is_name(self) -> np.ndarray:
        side = self.other.side
        is_long = np.array([len(word) > 2 for word in side.corpus.words])
        capitals = np.bincount(side.lexemes, side.named * side.corpus.counts * is_long)
        return capitals >= _NAME * np.bincount(self.other.tokens)

    def _particular(self) -> Iterator[_Term]:
        side, is_repeated = self.other.side, np.bincount(self.other.tokens) >= FEWEST_LINES
        for word, lexeme in zip(side.corpus.words, side.lexemes.tolist(), strict=True):
            if NUMBER_WORDS.get(word, 0) > 2 and is_repeated[lexeme]:
                yield _Term((lexeme,), "number")
        for lexeme in np.flatnonzero(self._is_name & is_repeated).tolist():
            yield _Term((lexeme,), "name")

    def _linked(self, side: int, starts: np.ndarray, length: int) -> np.ndarray:
        """The other side's tokens that have a link with some uses of a term on this one."""
        tokens = (starts[:, None] + np.arange(length)).ravel()
        around = self.section.sides[1 - side].corpus.places(
            np.unique(self.section.sides[side].line[starts])
        )
        chosen = self.partners[side][tokens]
        return np.union1d(
            chosen[chosen >= 0], around[np.isin(self.partners[1 - side][around], tokens)]
        )

    def _check(self, term: _Term, starts: np.ndarray) -> tuple[KeyTerm, list[Finding]]:
        own, other, length = self.own.side, self.other.side, len(term.unit)
        lines, linked = np.unique(other.line[starts]), self._linked(1, starts, length)
        usual = usual_renderings(self.own, lines, linked, term.approved)
        rendered = np.concatenate([lines[:0], *(own.line[each.starts] for each in usual)])
        departing = np.setdiff1d(lines, rendered).tolist()
        if term.role == "number":  # Digits are compared elsewhere.
            departing = [at for at in departing if not numbers_in(own.lines[at])]
        # Each departure is judged by the term's other lines.
        rate = (len(departing) - 0.5) / len(lines)
        score = _BY_MISTAKE / (_BY_MISTAKE + rate)
        is_listed = term.role == "asked" or (bool(usual) and score >= _LISTED)
        if not (is_listed and departing) and term.role in ("name", "number"):
            return KeyTerm("", len(lines), (), len(departing)), []
        text = term.text or self.other.forms(starts, length, 1)[0]
        summary = KeyTerm(text, len(lines), tuple(map(self._rendering, usual)), len(departing))
        found = (
            self._departure(term, summary, line, starts, linked, score)
            for line in (departing if is_listed and usual else ())
        )
        return summary, [each for each in found if term.role == "asked" or each.score >= _LISTED]

    @cached_property
    def _is_content(self) -> np.ndarray:
        side = self.own.side
        return (~function_words(side.corpus.counts) | (side.named > 0.5))[side.corpus.tokens]

    def _instead(self, line: int, first: int, linked: np.ndarray) -> np.ndarray:
        """The words that a term is linked to, or else a spare one between its neighbours'."""
        if self._is_content[linked].any():
            return linked[self._is_content[linked]]
        (start, end), edges = (
            side.corpus.starts[line : line + 2] for side in self.section.sides[::-1]
        )
        before, after = self.partners[1][start:first], self.partners[1][first + 1 : end]
        low, high = (
            np.r_[edges[0] - 1, before[before >= 0]][-1],
            np.r_[after[after >= 0], edges[1]][0],
        )
        between = np.arange(low + 1, high)
        spare = between[self._is_content[between] & (self.partners[0][between] < 0)]
        return spare if len(spare) == 1 else spare[:0]

    def _rendering(self, usual: Usual) -> Rendering:
        forms = self.own.forms(usual.starts, usual.length, _MOST_FORMS)
        return Rendering(forms[0], len(usual.starts), tuple(forms))

    def _departure(
        self,
        term: _Term,
        summary: KeyTerm,
        line: int,
        starts: np.ndarray,
        linked: np.ndarray,
        score: float,
    ) -> Finding:
        own, other = self.section.sides
        first = starts[other.line[starts] == line][0]
        instead = self._instead(line, first, linked[own.line[linked] == line])
        places = (instead - own.corpus.starts[line]).tolist()
        words = [own.lines[line][slice(*span)] for span in own.spans(line, places)]
        usual = " or ".join(
            f"{quoted(each.text)} ({each.lines:,})" for each in summary.renderings[:3]
        )
        here = f"Here it seems to be {quoted(' … '.join(words))}." if words else "Not here."
        message = (
            f"In its {summary.lines:,} places, {quoted(summary.term)} is mostly {usual}. {here}"
        )
        odds = score / (1 - score) * (1 if words else _DROPPED)
        start = first - other.corpus.starts[line]
        marked = places, range(start, start + len(term.unit))
        words = [summary.term, summary.renderings[0].text, *words]
        if term.role == "number":
            return self.section.finding(
                "number", line, odds / (1 + odds) / 2, message, words, marked
            )
        return self.section.finding("term", line, odds / (1 + odds), message, words, marked)
