"""Pairs a phrase with the one that shares its lines, where the links of their words agree."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import numpy as np
from scipy.sparse import csr_array

from isogloss.inputs.linked import LinkedText
from isogloss.space.space import Space
from isogloss.tasks.terms.phrases import FEWEST_LINES, INSIDE, Phrases, most_lines_around
from isogloss.text.terms import Term, Terms
from isogloss.words.evidence import LinkCounts

_LEAST_COHESION = 0.2
_LEAST_DICE = 0.35
_LEAST_LINKED = 0.3  # Links of an end word, for each line that the two phrases share.
_FEWEST_LINKS = 0.3
_MOST_TOKENS, _MOST_TERMS = 400_000, 2000


def find_terms(space: Space, bitexts: Sequence[LinkedText]) -> tuple[Terms, ...]:
    """Return the terms of each side of each text."""
    found = []
    for text in bitexts:
        fitting = np.searchsorted(np.cumsum(text.lengths.max(axis=0)), _MOST_TOKENS)
        lines = np.arange(min(int(fitting), len(text.lines)))
        left, right = (
            Phrases.of(
                text.sides[at].sentences(lines),
                [pair[at] for pair in text.lines[: len(lines)]],
                space[code].tokenizer,
            )
            for at, code in enumerate(text.pair)
        )
        (source, target), links = text.pair, _links(space, text)
        found.append(Terms((source, target), paired(left, right, links)))
        found.append(Terms((target, source), paired(right, left, links.reversed())))
    return tuple(found)


def _links(space: Space, text: LinkedText) -> LinkCounts:
    return space.link_counts(*text.pair) if space.is_ranked(*text.pair) else text.link_counts()


def paired(own: Phrases, others: Phrases, links: LinkCounts) -> tuple[Term, ...]:
    rows = [
        row
        for row, phrase in enumerate(own.phrases)
        if len(phrase.words) > 1 and phrase.cohesion >= _LEAST_COHESION
    ]
    pairs = (links.counts * (links.counts >= _FEWEST_LINKS)).tocoo()
    cells = zip(pairs.row.tolist(), pairs.col.tolist(), pairs.data.tolist(), strict=True)
    linked = {(links.words[row], links.partners[at]): count for row, at, count in cells}
    best: dict[int, Term] = {}
    for row, column, lines, shared in _sharing(own.lines[rows], others.lines):
        phrase, other = own.phrases[rows[row]], others.phrases[column]
        if row not in best and _agree(phrase.words, other.words, linked, _LEAST_LINKED * shared):
            sides = " ".join(phrase.words), " ".join(other.words)
            best[row] = Term(*sides, lines, shared, phrase.written, other.written)
    terms = sorted(best.values(), key=lambda term: (-term.shared, term.words))[:_MOST_TERMS]
    parts = [tuple(term.words.split(" ")) for term in terms]
    within = most_lines_around(parts, (term.lines for term in terms))
    return tuple(t for t, own in zip(terms, parts, strict=True) if within[own] < INSIDE * t.lines)


def _sharing(own: csr_array, others: csr_array) -> Iterator[tuple[int, int, int, int]]:
    """Yield two rows, the lines of the first and those of both, by falling Dice coefficient."""
    shared = (own @ others.T).tocoo()
    lines = np.diff(own.indptr)[shared.row]
    dice = 2 * shared.data / (lines + np.diff(others.indptr)[shared.col])
    kept = np.flatnonzero((dice >= _LEAST_DICE) & (shared.data >= FEWEST_LINES))
    # Of equals, the longer phrase is first, which has the later row.
    kept = kept[np.lexsort((-shared.col[kept], -dice[kept]))]
    columns = shared.row, shared.col, lines, shared.data
    return zip(*(column[kept].tolist() for column in columns), strict=True)


def _agree(
    own: Sequence[str], other: Sequence[str], links: Mapping[tuple[str, str], float], least: float
) -> bool:
    """Whether both ends of each phrase have links into the other."""
    ends = [([own[at]], other) for at in (0, -1)] + [(own, [other[at]]) for at in (0, -1)]
    return all(sum(links.get(pair, 0) for pair in product(*end)) >= least for end in ends)
