"""How a term of the second language is rendered in the first: by lexeme, and phrases as phrases."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.tasks.proofread.section import Side
from isogloss.tasks.proofread.spelling import Suspects, usual_spelling
from isogloss.tasks.terms.phrases import Phrases

Unit = tuple[int, ...]  # A lexeme, or several in a row.

_MOST_TRIED = 12  # Lexemes that a term is linked to.
_FEWEST_LINES, _LEAST_SHARE = 3, 0.04  # Of a usual rendering, among the term's lines.
_LEAST_LINKED = 0.4  # The share of its lines in which it must be linked to the term.
_LEAST_LIFT = 4.0  # How much commoner it must be there than elsewhere.
_WHOLE = 0.75  # A phrase stands for its word if it is in this share of the word's lines.
_SHORTEST_STEM = 4


@dataclass(frozen=True)
class Concordance:
    """Finds the lexemes and phrases of a side. A misspelling counts as the word that is meant."""

    side: Side
    suspects: Suspects = field(default_factory=dict)

    @cached_property
    def _lexemes(self) -> np.ndarray:
        words = range(len(self.side.corpus.words))
        return self.side.lexemes[[usual_spelling(word, self.suspects) for word in words]]

    @cached_property
    def tokens(self) -> np.ndarray:
        return self._lexemes[self.side.corpus.tokens]

    @cached_property
    def _uses(self) -> csr_array:
        places = np.arange(len(self.tokens))
        return csr_array(
            (np.ones(len(places), bool), (self.tokens, places)),
            (len(self.side.lemmas), len(places)),
        )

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
        ties = self.side.ties_of(self.side.tokenizer(text))
        unit = tuple(self.side.lemmas.get(tie.lemma, -1) for tie in ties)
        return unit if unit and min(unit) >= 0 and len(self.starts(unit)) else None

    @cached_property
    def phrases(self) -> Phrases:
        return Phrases.of(self.side.corpus, self.side.lines, self.side.tokenizer)

    @cached_property
    def phrases_with(self) -> dict[int, list[Unit]]:
        """The phrases that begin or end with each lexeme."""
        lexemes = dict(zip(self.side.corpus.words, self._lexemes.tolist(), strict=True))
        units = (tuple(map(lexemes.__getitem__, each.words)) for each in self.phrases.phrases)
        found = defaultdict[int, list[Unit]](list)
        for unit in dict.fromkeys(each for each in units if len(each) > 1):
            for end in {unit[0], unit[-1]}:
                found[end].append(unit)
        return found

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
    """A rendering, with its first token in each line where it renders the term."""

    length: int
    starts: np.ndarray


def usual_renderings(
    own: Concordance, lines: np.ndarray, linked: np.ndarray, approved: Sequence[Unit] = ()
) -> list[Usual]:
    """Return the renderings in a term's ``lines``, each for those that the ones before it leave.

    ``linked`` are the first side's tokens that have a link with the term. If any renderings are
    ``approved``, there are no others.
    """
    line_of = own.side.line
    is_open = np.zeros(len(own.side.lines), bool)
    is_open[lines] = True
    fewest = min(max(_FEWEST_LINES, _LEAST_SHARE * len(lines)), max(len(lines) - 1, 2))
    found, waiting = [], list(approved)
    while waiting or (not approved and (waiting := _next(own, is_open, linked, fewest))):
        unit = waiting.pop(0)
        starts = np.r_[own.starts(unit), _kindred(own, unit, np.flatnonzero(is_open))]
        starts = starts[is_open[line_of[starts]]]
        starts = starts[np.unique(line_of[starts], return_index=True)[1]]
        is_open[line_of[starts]] = False
        found += [Usual(len(unit), starts)] if len(starts) else []
    return found


def _next(own: Concordance, is_open: np.ndarray, linked: np.ndarray, fewest: float) -> list[Unit]:
    """The lexeme with the most links in the open lines, as the phrase that it mostly stands in."""
    line_of = own.side.line
    linked = linked[is_open[line_of[linked]]]
    links = Counter(
        lexeme
        for lexeme, _ in {*zip(own.tokens[linked].tolist(), line_of[linked].tolist(), strict=True)}
    )

    def open_lines(unit: Unit) -> int:
        return int(is_open[own.lines(unit)].sum())

    def fitting() -> Iterator[Unit]:
        for lexeme, count in sorted(links.items(), key=lambda each: (-each[1], each[0]))[
            :_MOST_TRIED
        ]:
            if count < _LEAST_LINKED * fewest:
                break
            held, uses = open_lines((lexeme,)), len(own.lines((lexeme,)))
            by_chance = is_open.sum() * (uses - held) / len(is_open)
            if held >= max(fewest, _LEAST_LIFT * by_chance) and count >= _LEAST_LINKED * held:
                yield (lexeme,)

    if not (word := next(fitting(), ())):
        return []
    phrases = (
        unit
        for unit in own.phrases_with.get(word[0], ())
        if (held := open_lines(unit)) >= max(fewest, _WHOLE * open_lines(word))
        if min(links[unit[0]], links[unit[-1]]) >= _LEAST_LINKED * held
    )
    return [max(phrases, key=len, default=word)]


def _kindred(own: Concordance, unit: Unit, lines: np.ndarray) -> np.ndarray:
    """The tokens of some lines that have a lexeme's stem. Beside the term, that is no accident."""
    side, places = own.side, own.side.corpus.places(lines)
    if len(unit) > 1:
        return places[:0]
    word = np.bincount(side.corpus.tokens[own.starts(unit)]).argmax()
    pieces = side.morphology.morphemes(side.corpus.words[word], side.ties[word].lemma)
    stem = max((each.text for each in pieces if each.kind == "stem"), key=len, default="")
    if len(stem) < _SHORTEST_STEM:
        return places[:0]
    return places[[stem in each for each in side.corpus.spell(side.corpus.tokens[places])]]
