"""Misspellings, and spellings that compete."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.special import expit

from isogloss.core.network import shipped
from isogloss.tasks.proofread.finding import Finding, counted, quoted
from isogloss.tasks.proofread.judgement import judged
from isogloss.tasks.proofread.neighbours import Neighbours, find_neighbours
from isogloss.tasks.proofread.section import Section, Side
from isogloss.tasks.proofread.spelling_clues import Clues, spelling_clues

Suspects = dict[int, tuple[int, float]]  # Words, each with what is meant and the chance of that.

_LISTED = 0.15
_ALIKE = 0.6  # Of the translations that a word has, those that its other spelling must show.
_JOINS = 0.6
_RARELY = 0.05
_MOST_PLACES = 20
_MOST_SPELLINGS = 8
_ATTESTED = 3  # Uses in a space's other text.


def find_suspects(section: Section, partners: np.ndarray) -> Suspects:
    side = section.sides[0]
    pairs = find_neighbours(side.corpus.words, side.corpus.counts)
    if not len(pairs.suspect):
        return {}
    clues = spelling_clues(section, partners, pairs)
    scores = expit(judged(shipped(__package__, "spelling.json"), clues))
    competing = _competing(side, pairs, clues)
    scores = np.maximum(scores, competing)
    scores[_is_attested(side)[pairs.suspect] | (side.corpus.counts[pairs.meant] < 2)] = 0
    best: Suspects = {}
    for at in np.argsort(-scores, kind="stable")[: np.sum(scores >= _LISTED)].tolist():
        best.setdefault(int(pairs.suspect[at]), (int(pairs.meant[at]), scores[at]))
    # Yohana may be meant for Yohanna and for Yuhana alike. Then those two compete as well.
    for at in np.flatnonzero((competing >= _JOINS) & (scores > 0)).tolist():
        heads = {usual_spelling(int(each[at]), best) for each in pairs[:2]}
        if len(heads) == 2:
            rarer, commoner = sorted(heads, key=side.corpus.counts.__getitem__)
            best[rarer] = commoner, competing[at]
    return best


def usual_spelling(word: int, suspects: Suspects) -> int:
    while word in suspects:
        word = suspects[word][0]
    return word


def misspellings(section: Section, best: Suspects) -> Iterator[Finding]:
    """Yield a finding for each suspect, which names all the spellings of its word."""
    side, groups = section.sides[0], defaultdict[int, list[int]](list)
    for word in sorted(best, key=lambda word: -side.corpus.counts[word]):
        groups[usual_spelling(word, best)].append(word)
    for head, suspects in groups.items():
        spellings = {word: side.shown(word) for word in [head, *suspects]}
        yield from (_finding(section, word, *best[word], spellings) for word in suspects)


def _competing(side: Side, pairs: Neighbours, clues: Clues) -> np.ndarray:
    """Score the spellings that are a habit, which the network would take for the language's own.

    They are translated alike, and differ only in accents or doubling, or are names. Words are
    inflected at their ends, though, so there only accents count, or a name's rare loss of a letter.
    """
    uses, usual = (side.corpus.counts[each] for each in pairs[:2])
    is_inner = (pairs.start > 0) & (pairs.rest > 0)
    is_clipped = clues["shorter"] & (pairs.rest == 0) & (uses < _RARELY * usual)
    is_name = (np.minimum(clues["name"], clues["meant name"]) > 0.5) & (is_inner | is_clipped)
    is_alike = (clues["share of form fit"] > _ALIKE) & (
        clues["same form links"] > _ALIKE * clues["linked"]
    )
    is_alike &= clues["usual form fit"] > 0.5
    is_doubled = clues["same skeleton"] & is_inner
    weights = np.select([clues["accents alone"], is_name, is_doubled], [0.8, 0.7, 0.5])
    return is_alike * (clues["linked"] > 0.5) * weights * uses / (uses + 1)


def _is_attested(side: Side) -> np.ndarray:
    """A space knows a word as a headword, or from other text than this."""
    if not side.space:
        return np.zeros(len(side.corpus.words), bool)
    known, listed = side.space.words(side.code, 1), set(side.space.headwords(side.code))
    uses = zip(side.corpus.words, side.corpus.counts.tolist(), strict=True)
    return np.array([w in listed or (known.get(w) or 0) >= n + _ATTESTED for w, n in uses])


def _finding(
    section: Section, word: int, meant: int, score: float, spellings: dict[int, str]
) -> Finding:
    side = section.sides[0]
    counts, tokens = side.corpus.counts, side.tokens_of(word)

    def with_count(each: int) -> str:
        return f"{quoted(spellings[each])} ({counted(counts[each], 'time')})"

    others = [each for each in spellings if each not in (word, meant)][:_MOST_SPELLINGS]
    verb = "may be meant for" if counts[word] == 1 else "competes with"
    message = f"{with_count(word)} {verb} {with_count(meant)}."
    if others:
        message += f" It is also spelled {', '.join(map(with_count, others))}."
    line, *more = dict.fromkeys(side.line[tokens].tolist())
    places = (tokens[side.line[tokens] == line] - side.corpus.starts[line]).tolist()
    likelier = [spellings[each] for each in others if counts[each] >= counts[word]]
    words = [side.written(tokens[0]), spellings[meant], *likelier]
    found = section.finding("spelling", line, score, message, words, (places, ()))
    return replace(found, other_places=tuple(map(section.place, more[:_MOST_PLACES])))
