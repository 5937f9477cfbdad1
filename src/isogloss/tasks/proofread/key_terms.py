"""Key terms and names: which they are, and the places that depart from their usual renderings."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.tasks.proofread.finding import SERIOUS, Finding, KeyTerm, Rendering, counted, quoted
from isogloss.tasks.proofread.numbers import NUMBER_WORDS, numbers_in
from isogloss.tasks.proofread.renderings import NAME, Concordance, Unit, Usual, usual_renderings
from isogloss.tasks.proofread.section import Section
from isogloss.tasks.proofread.spelling import Suspects
from isogloss.tasks.terms.pairing import paired
from isogloss.tasks.terms.phrases import FEWEST_LINES, Phrases
from isogloss.text.capitals import has_capital
from isogloss.text.terms import Term
from isogloss.words.evidence import LinkCounts

logger = logging.getLogger(__name__)

Wanted = Mapping[str, Sequence[str]]  # Terms, each with the renderings that are approved, if any.

_WORDS, _PHRASES = 120, 30  # That are chosen when no terms are given.
_PASSAGE = 30  # Lines.
_FEWEST_USES = 8
_KEY_NAME = 0.002  # A name with this share of the tokens is a key term too.
_BY_MISTAKE = 0.03  # The share of a term's uses that is expected to be rendered wrongly.
_LEAST_ODDS = {"asked": 0, "chosen": 0.4, "name": 0.3, "number": 0.15}  # Of a listed mistake.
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
        return Concordance(self.section.sides[1], names_apart=True)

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
                listed += [summary] if summary else []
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
                found = usual_renderings(self.other, np.unique(lines), linked)
                yield from (_Term(each.unit, "asked") for each in found[:1])
            elif not self.section.before:
                unknown.append(text)
        if unknown:
            logger.warning("some terms are in neither text: %s", ", ".join(unknown[:20]))

    def _chosen(self) -> Iterator[_Term]:
        """Words that crowd into few passages and have a steady rendering, and set phrases."""
        side, tokens = self.other.side, self.other.tokens
        passages = csr_array((np.ones(len(tokens)), (tokens, side.line // _PASSAGE)))
        uses, spread, size = np.bincount(tokens), np.diff(passages.indptr), passages.shape[1]
        by_chance = size * -np.expm1(-uses / size)
        linked = self.partners[1] >= 0
        cells = tokens[linked], self.own.tokens[self.partners[1][linked]]
        links = csr_array((np.ones(linked.sum()), cells), (len(uses), self.own.lexemes.max() + 1))
        steady = (links.max(axis=1).toarray().ravel() + links.sum(axis=1)) / uses
        weights = (
            np.log(uses) ** 1.5 * (1.2 - spread / by_chance) * steady**2 * (uses >= _FEWEST_USES)
        )
        is_plain = np.array(
            [w[0].isalpha() and len(w) > 2 and w not in NUMBER_WORDS for w in side.corpus.words]
        )
        is_fit = np.bincount(tokens, self.other.is_content & is_plain[side.corpus.tokens])
        weights[(2 * is_fit < uses) | (self._is_name & (uses < _KEY_NAME * len(tokens)))] = 0
        for lexeme in np.argsort(-weights, kind="stable")[: min(_WORDS, np.sum(weights > 0))]:
            yield _Term((int(lexeme),), "chosen")
        ours, theirs = (Phrases.of(s.corpus, s.lines, s.tokenizer) for s in self.section.sides)
        phrases = paired(theirs, ours, self._link_counts())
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
        capitals = np.bincount(self.other.lexemes, side.named * side.corpus.counts * is_long)
        return capitals >= NAME * np.bincount(self.other.tokens)

    def _particular(self) -> Iterator[_Term]:
        side, is_repeated = self.other.side, np.bincount(self.other.tokens) >= FEWEST_LINES
        for word, lexeme in zip(side.corpus.words, self.other.lexemes.tolist(), strict=True):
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

    def _check(self, term: _Term, starts: np.ndarray) -> tuple[KeyTerm | None, list[Finding]]:
        own, other = self.section.sides
        lines, linked = np.unique(other.line[starts]), self._linked(1, starts, len(term.unit))
        usual = usual_renderings(self.own, lines, linked, term.approved)
        rendered = np.concatenate([lines[:0], *(each.starts for each in usual)])
        departing = np.setdiff1d(lines, own.line[rendered]).tolist()
        if term.role == "number":  # Digits are compared elsewhere.
            departing = [at for at in departing if not numbers_in(own.lines[at])]
        # Each departure is judged by the term's other lines.
        odds = _BY_MISTAKE * len(lines) / max(len(departing) - 0.5, 0.5)
        least = _LEAST_ODDS[term.role]
        if term.role != "asked" and not (usual and (term.role == "chosen" or odds >= least)):
            return None, []
        text = term.text or self.other.forms(starts, len(term.unit), 1)[0]
        summary = KeyTerm(text, len(lines), tuple(map(self._rendering, usual)), len(departing))
        found = []
        # A line may have the rendering, but for another use of the term, or for another word.
        free = rendered[np.isin(rendered, linked) | (self.partners[0][rendered] < 0)]
        uses, answers = (
            np.bincount(each, minlength=len(own.lines))
            for each in (other.line[starts], own.line[free])
        )
        is_short = (uses > answers) & (term.role == "asked")
        is_short[departing] = False
        for line in [*departing, *np.flatnonzero(is_short).tolist()] if usual else ():
            start, instead = self._departing(term, starts[other.line[starts] == line], usual)
            weight = _DROPPED ** (is_short[line] + (not len(instead)) * 1)
            if odds * weight >= least and (len(instead) or not is_short[line]):
                found.append(self._finding(term, summary, start, instead, odds * weight))
        return summary if term.role in ("asked", "chosen") else None, found

    def _departing(
        self, term: _Term, starts: np.ndarray, usual: list[Usual]
    ) -> tuple[int, np.ndarray]:
        """Of a line's uses of a term, the one that most clearly has other words, and those."""
        found = [(starts[0], starts[:0])]
        for start in starts.tolist():
            linked = self._linked(1, np.array([start]), len(term.unit))
            ranges = (each.starts[:, None] + np.arange(len(each.unit)) for each in usual)
            if not any(np.isin(linked, each).any() for each in ranges):
                steps = self.partners[0][linked] - start
                is_taken = (self.partners[0][linked] >= 0) & (
                    (steps < 0) | (steps >= len(term.unit))
                )
                content = linked[self.own.is_content[linked] & ~is_taken]
                found.append((start, content if len(content) else self._spare(start)))
        return max(found, key=lambda each: len(each[1]))

    def _spare(self, token: int) -> np.ndarray:
        """An unlinked word between the partners of a token's neighbours, if there is just one."""
        line = self.other.side.line[token]
        edges, (start, end) = (side.corpus.starts[line : line + 2] for side in self.section.sides)
        before, after = self.partners[1][start:token], self.partners[1][token + 1 : end]
        low = np.r_[edges[0] - 1, before[before >= 0]][-1]
        between = np.arange(low + 1, np.r_[after[after >= 0], edges[1]][0])
        spare = between[self.own.is_content[between] & (self.partners[0][between] < 0)]
        return spare if len(spare) == 1 else spare[:0]

    def _rendering(self, usual: Usual) -> Rendering:
        forms = self.own.forms(usual.starts, len(usual.unit), _MOST_FORMS)
        return Rendering(forms[0], len(np.unique(self.own.side.line[usual.starts])), tuple(forms))

    def _finding(
        self, term: _Term, summary: KeyTerm, start: int, instead: np.ndarray, odds: float
    ) -> Finding:
        own, other = self.section.sides
        line = other.line[start]
        places, first = (
            (instead - own.corpus.starts[line]).tolist(),
            start - other.corpus.starts[line],
        )
        words = [own.lines[line][slice(*span)] for span in own.spans(line, places)]
        usual = [f"{quoted(each.text)} ({each.lines:,})" for each in summary.renderings[:3]]
        here = f"Not here, where it may be {quoted(' … '.join(words))}." if words else "Not here."
        opening = f"In {counted(summary.lines, 'place')}, {quoted(summary.term)} is mostly"
        message = f"{opening} {' or '.join(usual)}. {here}"
        words = [summary.term, summary.renderings[0].text, *words]
        marked, score = (places, range(first, first + len(term.unit))), odds / (1 + odds)
        if term.role == "number":  # It is no serious finding, as numbers in words are hard to read.
            return self.section.finding("number", line, SERIOUS * score, message, words, marked)
        return self.section.finding("term", line, score, message, words, marked)
