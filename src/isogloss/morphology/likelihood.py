"""A first opinion on each tie, from spelling alone and with no example of any language.

A word is a lemma and a rewrite of it, or else a new string of sounds. Expectation-maximisation
learns the chances of the lemmas and of the rewrites.
"""

import numpy as np

from isogloss.morphology.spans import Spans
from isogloss.morphology.tallies import Book, Keys, Tally
from isogloss.morphology.ties import Rewrites, Ties

_ROUNDS = 4
_NATS_PER_SOUND = 2.0  # What it costs to spell a word out.
_UNLISTED = 0.1  # A word of the text as a lemma, beside a headword.
_NOT_SHORTER = 0.1  # And beside that, one that is as long as its form.
_LONGEST_EDGE = 4


def edges(spans: Spans, rows: np.ndarray, most: int) -> tuple[Keys, Keys, np.ndarray]:
    """Return the strings' first and last 0 to ``most`` sounds, and the row that each is from."""
    at, sizes = np.nonzero(spans.lengths[rows, None] >= np.arange(most + 1))
    return Keys(spans.opening(rows[at], sizes)), Keys(spans.ending(rows[at], sizes)), at


def log_odds(
    ties: Ties, rewrites: Rewrites, words: Spans, bases: Spans, listed: np.ndarray, book: Book
) -> np.ndarray:
    """Return each tie's odds against its word's being a lemma itself."""
    sizes = words.lengths[ties.word]
    unlisted = np.where(bases.lengths[ties.base] < sizes, _UNLISTED, _UNLISTED * _NOT_SHORTER)
    prior = np.where(listed[ties.base], 1, unlisted)
    fixed = np.exp(_NATS_PER_SOUND * sizes.clip(max=30)) / _fitting(rewrites, bases, listed, book)
    stems = sizes - ties.front - ties.back
    odds = prior * np.exp(stems.clip(max=30) - 3.0 - 2 * rewrites.is_changed)
    for _ in range(_ROUNDS if book.learns else 1):
        chances = shares(ties.word, odds)
        total = book.total("first: ties", chances) + 1
        apart = [
            (book.others(f"first: {name}", getattr(rewrites, name), chances) + 1e-3) / total
            for name in ("prefix", "suffix", "inner")
        ]
        together = book.others("first: whole", rewrites.whole, chances) / total
        lemma = prior * (1 + book.others("first: base", rewrites.base, chances)) / total
        odds = fixed * lemma * (together + apart[0] * apart[1] * apart[2])
    return np.log(odds)


def shares(words: np.ndarray, odds: np.ndarray) -> np.ndarray:
    return odds / (1 + np.bincount(words, odds))[words]


def _fitting(rewrites: Rewrites, bases: Spans, listed: np.ndarray, book: Book) -> np.ndarray:
    """Return the share of lemmas that begin and end as each rewrite needs."""
    if book.learns:
        weights = np.where(listed, 1, _UNLISTED)
        openings, endings, rows = edges(bases, np.arange(len(listed)), _LONGEST_EDGE)
        for name, keys in ("first: openings", openings), ("first: endings", endings):
            book.tallies[name] = Tally.of(keys, weights[rows] * 1000 / weights.sum())
    front = book.tallies["first: openings"].at(Keys(rewrites.prefixes[1]))
    back = book.tallies["first: endings"].at(Keys(rewrites.suffixes[1]))
    return (front / 1000 + 0.02) * (back / 1000 + 0.02)
