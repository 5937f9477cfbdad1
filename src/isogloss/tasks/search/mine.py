"""The sentences of two piles that translate each other."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from typing import NamedTuple

import numpy as np

from isogloss.core import progress
from isogloss.core.errors import InputError
from isogloss.core.limits import MAX_LINKED_WORDS
from isogloss.core.numerics import blocks
from isogloss.formats.sources import Encoding, Source, by_language
from isogloss.formats.tables.write import check_table, write_rows
from isogloss.space.space import Space
from isogloss.store.files import FilePath
from isogloss.tasks.foreign import LanguageGuard
from isogloss.tasks.proofread.judgement import judge_pairs
from isogloss.tasks.search.chances import chances, pair_clues
from isogloss.tasks.search.clues import CHARACTERS_PER_WORD, gather_clues
from isogloss.tasks.search.collection import DocumentSource
from isogloss.tasks.search.evidence import translation
from isogloss.tasks.search.fitted import Weights, fitted
from isogloss.tasks.search.index import Index, index_documents

logger = logging.getLogger(__name__)

_CANDIDATES = 12  # For each sentence of either pile.
_AT_ONCE = 32  # Candidates, whose every word is set beside each of the sentence's.
_WHOLE = MAX_LINKED_WORDS, MAX_LINKED_WORDS


class MinedPair(NamedTuple):
    """``lines`` count from 1. ``score`` is the chance that the texts translate each other."""

    lines: tuple[int, int]
    texts: tuple[str, str]
    score: float


class Candidates(NamedTuple):
    """Pairs of rows, with their `PAIR_CLUES`."""

    left: np.ndarray
    right: np.ndarray
    clues: np.ndarray


def mine(
    space: Space,
    documents: Mapping[str, DocumentSource],
    *,
    min_score: float = 0.5,
    out: FilePath | None = None,
    encoding: Encoding = "utf-8",
) -> list[MinedPair]:
    """Pair the sentences of ``{"lug": pile, "en": pile}``, which are paths or texts, best first.

    A sentence is in one pair at most. ``out`` gets a table that `train` takes as parallel text.
    """
    if not isinstance(documents, Mapping) or len(documents) != 2:
        raise InputError("give the documents of two languages: --documents LANG=PATH for each")
    if not 0 <= min_score <= 1:
        raise InputError(f"--min-score is a chance, from 0 to 1, not {min_score}")
    if out:
        check_table(out, [*documents, "score"], "a table of mined pairs", documents.values())
    first, second = documents
    space[second]  # Fails before the first pile is encoded.
    sources = by_language(documents, encoding)
    left, right = (distinct_pile(space, source, code) for code, source in sources.items())
    weights, calibration = fitted()
    found = best_pairs(space, left, right, weights)
    scores = chances(found.clues, calibration)
    order = np.argsort(-scores, kind="stable")
    sides = (left.documents, found.left[order]), (right.documents, found.right[order])
    lines = zip(*(pile.lines[rows].tolist() for pile, rows in sides), strict=True)
    texts = zip(*(pile.texts(rows) for pile, rows in sides), strict=True)
    ranked = map(MinedPair, lines, texts, scores[order].tolist())
    pairs = [each for each in ranked if each.score >= min_score and len(set(each.texts)) == 2]
    if out:
        write_rows(as_table(pairs, first, second), out)
    return pairs


def as_table(pairs: Sequence[MinedPair], first: str, second: str) -> list[Sequence[object]]:
    rows = [
        [*(" ".join(text.split()) for text in each.texts), round(each.score, 4)] for each in pairs
    ]
    return [[first, second, "score"], *rows]


def distinct_pile(space: Space, documents: DocumentSource, language: str) -> Index:
    """Leave out foreign and overlong lines, and repeated ones, each of which would be a rival."""
    source = Source.of(documents, name="the documents")
    pile, guard = (
        index_documents(space, source, language),
        LanguageGuard(space, language, refuses=False),
    )
    scales, seen = pile.scales.copy(), set[int]()
    for row, code in enumerate(pile.codes):
        scales[row] *= (key := hash(code.tobytes())) not in seen
        seen.add(key)
    texts, tokenizer = pile.documents.texts(range(len(pile))), space[language].tokenizer
    for rows in blocks(len(pile)):
        guard.blank_foreign(scales[rows, None], texts[rows], source.name)
    too_long = [
        row
        for row, text in enumerate(texts)
        if len(text) > MAX_LINKED_WORDS
        if len(text) > CHARACTERS_PER_WORD * MAX_LINKED_WORDS
        or len(tokenizer(text)) > MAX_LINKED_WORDS
    ]
    scales[too_long] = 0
    if not scales.any():
        raise InputError(
            f"{source.name} has no line in {language} of up to {MAX_LINKED_WORDS} words. "
            "Put a sentence on each line."
        )
    if too_long:
        message = "%s: left out %d lines of over %d words, which cannot be parallel text"
        logger.warning(message, source.name, len(too_long), MAX_LINKED_WORDS)
    return replace(pile, scales=scales)


def best_pairs(space: Space, pile: Index, other: Index, weights: Weights) -> Candidates:
    """Return the pairs in which each sentence is the other's best."""
    forward, backward = _nearest(pile, other), _nearest(other, pile)
    pairs, first = np.unique(np.hstack([forward[0], backward[0][::-1]]), axis=1, return_index=True)
    (left, right), cosines = pairs, np.r_[forward[1], backward[1]][first]
    starts = np.flatnonzero((np.arange(len(left)) - np.searchsorted(left, left)) % _AT_ONCE == 0)
    texts = pile.documents.texts(left[starts]), other.documents.texts(range(len(other)))
    candidates, nearness = np.split(right, starts[1:]), np.split(cosines, starts[1:])
    pair, scores = (pile.language, other.language), []
    with progress.task("Comparing", len(starts), "sentences") as advance:
        for clues in gather_clues(space, pair, texts, candidates, nearness, _WHOLE):
            scores.append(translation(clues, weights))
            advance(1)
    odds = np.concatenate(scores)
    (best, rivals), (also_best, more) = _rivals(left, odds), _rivals(right, odds)
    chosen = np.intersect1d(best, also_best)
    rivals = np.logaddexp(rivals[left[chosen]], more[right[chosen]])
    margins = odds[chosen] - np.logaddexp(rivals, 0)  # To have no partner is one more rival.
    left, right = left[chosen], right[chosen]
    texts = pile.documents.texts(left), texts[1]
    alone = gather_clues(space, pair, texts, [*right[:, None]], [*cosines[chosen, None]], _WHOLE)
    verdicts = judge_pairs(zip(texts[0], (texts[1][at] for at in right), strict=True), pair, space)
    found = map(pair_clues, alone, repeat(weights), margins, verdicts)
    return Candidates(left, right, np.array([*found]))


def _nearest(pile: Index, other: Index) -> tuple[np.ndarray, np.ndarray]:
    """Return two rows of numbers, those in ``pile`` and in ``other``, and the pairs' cosines."""
    rows = np.flatnonzero(pile.scales)
    nearest = (other.nearest(pile.vectors(rows[at]), _CANDIDATES) for at in blocks(len(rows)))
    found, cosines = map(np.concatenate, zip(*nearest, strict=True))
    return np.array([rows.repeat(found.shape[1]), found.ravel()]), cosines.ravel()


def _rivals(rows: np.ndarray, odds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's best pair, and by row the summed odds of its others, as a logarithm."""
    order = np.lexsort((-odds, rows))
    leads = np.diff(rows[order], prepend=-1) > 0
    rivals = np.full(rows.max() + 1, -np.inf)
    np.logaddexp.at(rivals, rows[order[~leads]], odds[order[~leads]])
    return order[leads], rivals
