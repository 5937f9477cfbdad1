"""How a term of the second language is rendered in the first: by lexeme, and phrases as phrases."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.tasks.proofread.section import Side, uses_of
from isogloss.tasks.proofread.spelling import Suspects, usual_spelling
from isogloss.tasks.terms.phrases import LONGEST, function_words

Unit = tuple[int, ...]  # A lexeme, or several in a row.

_FEWEST_LINES, _LEAST_SHARE = 3, 0.04  # Of a usual rendering, among the term's lines.
_LEAST_LINKED = 0.4  # The share of its lines in which it must be linked to the term.
_LEAST_LIFT = 4.0  # How much commoner it must be there than elsewhere.
_WHOLE = 0.75  # A phrase stands for its word if it has this share of the word's uses.
NAME = 0.9  # The share of a name's uses that have a capital.
_SHORTEST_STEM = 4


@dataclass(frozen=True)
class Concordance:
    """Finds the lexemes and phrases of a side. A misspelling counts as the word that is meant."""

    side: Side
    suspects: Suspects = field(default_factory=dict)
    names_apart: bool = False  # So that Satan is no form of "sat".

    @cached_property
    def lexemes(self) -> np.ndarray:
        """Of each word. Every number is in use."""
        meant = [usual_spelling(word, self.suspects) for word in range(len(self.side.corpus.words))]
        keys = 2 * self.side.lexemes + self.names_apart * (self.side.named >= NAME)
        return np.unique(keys[meant], return_inverse=True)[1]

    @cached_property
    def _by_spelling(self) -> tuple[dict[str, int], dict[str, int]]:
        """The lexeme of each word, and of each lemma's commonest word."""
        words, lexemes, order = (
            self.side.corpus.words,
            self.lexemes.tolist(),
            self.side.corpus.counts.argsort(),
        )
        by_lemma = {self.side.ties[word].lemma: lexemes[word] for word in order.tolist()}
        return dict(zip(words, lexemes, strict=True)), by_lemma

    @cached_property
    def tokens(self) -> np.ndarray:
        return self.lexemes[self.side.corpus.tokens]

    @cached_property
    def _uses(self) -> csr_array:
        return uses_of(self.tokens)

    def starts(self, unit: Unit) -> np.ndarray:
        """The first token of each use."""
        found = self._uses.indices[slice(*self._uses.indptr[unit[0] : unit[0] + 2])]
        found = found[found + len(unit) <= self.side.corpus.starts[self.side.line[found] + 1]]
        for step, lexeme in enumerate(unit[1:], 1):
            found = found[self.tokens[found + step] == lexeme]
        return found

    @cached_property
    def lines(self) -> Callable[[Unit], np.ndarray]:
        return cache(lambda unit: np.unique(self.side.line[self.starts(unit)]))

    def unit(self, text: str) -> Unit | None:
        words, (by_word, by_lemma) = self.side.tokenizer(text), self._by_spelling
        ties = zip(words, self.side.ties_of(words), strict=True)
        unit = tuple(by_word.get(word, by_lemma.get(tie.lemma, -1)) for word, tie in ties)
        return unit if unit and min(unit) >= 0 and len(self.starts(unit)) else None

    @cached_property
    def is_content(self) -> np.ndarray:
        """For each token, whether it is no function word, unless that has a capital."""
        side = self.side
        return (~function_words(side.corpus.counts) | (side.named > 0.5))[side.corpus.tokens]

    def forms(self, starts: np.ndarray, length: int, most: int) -> list[str]:
        """The commonest ways in which some uses are written."""
        corpus, opening = self.side.corpus, self.side.typography.opening
        runs = list(map(tuple, corpus.tokens[starts[:, None] + np.arange(length)].tolist()))
        found = []
        for run, _ in Counter(runs).most_common(most):
            uses = starts[[each == run for each in runs]]
            has_capital = opening[uses] % 2 == 1
            typical = uses[has_capital == (has_capital.mean() > 0.5)]
            found.append(self.side.written(typical[0], length))
        return found


class Usual(NamedTuple):
    """A rendering, with the first token of each of its uses in the lines that it answers for."""

    unit: Unit
    starts: np.ndarray


def usual_renderings(
    own: Concordance, lines: np.ndarray, linked: np.ndarray, approved: Sequence[Unit] = ()
) -> list[Usual]:
    """Return the renderings in a term's ``lines``, each for those that the ones before it leave.

    ``linked`` are the first side's tokens that have a link with the term. Any rendering but the
    commonest counts only where it has one. If some are ``approved``, there are no others.
    """
    line_of, found = own.side.line, list[Usual]()
    is_open = np.zeros(len(own.side.lines), bool)
    is_open[lines] = True
    fewest = min(max(_FEWEST_LINES, _LEAST_SHARE * len(lines)), max(len(lines) - 1, 2))

    def learned() -> Iterator[Unit]:
        nonlocal linked
        while lexeme := _most_linked(own, is_open, linked, fewest):
            yield (unit := _grown(own, lexeme, is_open, linked))
            # A piece of a phrase is a departure from it.
            linked = linked[own.is_content[linked] & ~np.isin(own.tokens[linked], unit)]

    for unit in approved or learned():
        starts = np.union1d(own.starts(unit), _kindred(own, unit, np.flatnonzero(is_open), linked))
        starts = starts[is_open[line_of[starts]]]
        if found and not approved:
            starts = starts[np.isin(starts[:, None] + np.arange(len(unit)), linked).any(axis=1)]
            if len(starts) < _FEWEST_LINES:
                continue
        is_open[line_of[starts]] = False
        found += [Usual(unit, starts)] if len(starts) else []
    return found


def _most_linked(own: Concordance, is_open: np.ndarray, linked: np.ndarray, fewest: float) -> Unit:
    """The lexeme in most of the open lines, if that is no accident and it has links there.

    One that is in nearly all needs fewer, as in "chief priests" the links may well be crossed.
    """
    linked, found = linked[is_open[own.side.line[linked]]], [(0.0, Unit())]
    pairs = zip(own.tokens[linked].tolist(), own.side.line[linked].tolist(), strict=True)
    for lexeme, links in Counter(lexeme for lexeme, _ in dict.fromkeys(pairs)).most_common():
        if links < _LEAST_LINKED * fewest:
            break
        lines, size = own.lines((lexeme,)), is_open.sum()
        held = is_open[lines].sum()
        by_chance = size / len(is_open) * (len(lines) - held)
        least = _LEAST_LINKED * held / (2 if held > _WHOLE * size else 1)
        if held >= max(fewest, _LEAST_LIFT * by_chance) and links >= least:
            found.append((held * (links / held) ** 0.15, (lexeme,)))
    return max(found)[1]


def _grown(own: Concordance, unit: Unit, is_open: np.ndarray, linked: np.ndarray) -> Unit:
    """A lexeme with those that nearly always stand beside it, out to the last that is linked.

    An article is often linked too, so a function word ends a phrase only if no other word can.
    """
    line_of, uses, opening = own.side.line, own.starts(unit), own.side.typography.opening
    uses = np.intersect1d(uses[is_open[line_of[uses]]], linked)
    strict, loose = {-1: Unit(), 1: Unit()}, {-1: Unit(), 1: Unit()}
    for step in -1, 1:
        run = Unit()
        for distance in range(1, LONGEST):
            places = (uses + step * distance).clip(0, len(line_of) - 1)
            places = places[(line_of[places] == line_of[uses]) & (places != uses)]
            [(lexeme, count)] = Counter(own.tokens[places].tolist()).most_common(1) or [(0, 0)]
            if count < max(_WHOLE * len(uses), 2):
                break
            run += (lexeme,)
            if np.isin(places, linked).sum() >= _LEAST_LINKED * count:
                loose[step] = run
                if (own.is_content[places] | opening[places] % 2).mean() > 0.5:
                    strict[step] = run
    sides = strict if any(strict.values()) else loose
    return (*sides[-1][::-1], *unit, *sides[1])


def _kindred(own: Concordance, unit: Unit, lines: np.ndarray, linked: np.ndarray) -> np.ndarray:
    """The tokens of some lines that have a lexeme's stem. Beside the term, that is no accident."""
    side, places = own.side, own.side.corpus.places(lines)
    if len(unit) > 1:
        return places[:0]
    word = np.bincount(side.corpus.tokens[own.starts(unit)]).argmax()
    pieces = side.morphology.morphemes(side.corpus.words[word], side.ties[word].lemma)
    stem = max((each.text for each in pieces if each.kind == "stem"), key=len, default="")
    if len(stem) < _SHORTEST_STEM:
        return places[:0]
    if len(stem) == _SHORTEST_STEM:  # Swahili "aliyesulubiwa" has "Yesu".
        places = np.intersect1d(places, linked)
    return places[[stem in each for each in side.corpus.spell(side.corpus.tokens[places])]]
