"""A first opinion on each tie, from spelling alone and with no example of any language.

A word is a lemma and a rewrite of it, or else a new string of sounds. Expectation-maximisation
learns the chances of the lemmas and of the rewrites.
"""

import numpy as np

from isogloss.morphology.spans import Spans
from isogloss.morphology.tallies import Book
from isogloss.morphology.ties import RewriteKeys, Ties

_ROUNDS = 4
_NATS_PER_SOUND = 2.5  # What it costs to spell a word out.
_UNLISTED = 0.05  # A word of the text as a lemma, beside a headword.
_NOT_SHORTER = 0.03  # And beside that, one that is as long as its form.


def log_odds(
    ties: Ties, rewrites: RewriteKeys, words: Spans, bases: Spans, listed: np.ndarray, book: Book
) -> np.ndarray:
    """Return each tie's odds against its word's being a lemma itself."""
    sizes = words.lengths[ties.word]
    unlisted = np.where(bases.lengths[ties.base] < sizes, _UNLISTED, _UNLISTED * _NOT_SHORTER)
    prior = np.where(listed[ties.base], 1, unlisted)
    fixed = prior * np.exp(_NATS_PER_SOUND * words.lengths.clip(max=30))[ties.word]
    stems = sizes - ties.front - ties.back
    odds = prior * np.exp(stems.clip(max=30) - 3.0 - 2 * rewrites.is_changed)
    unseen = {
        "prefix": _unseen(ties.front, ties.base_front),
        "suffix": _unseen(ties.back, ties.base_back),
        "inner": 0.3,
    }
    for _ in range(_ROUNDS if book.learns else 1):
        chances = shares(ties.word, odds)
        total = book.total("first: ties", chances) + 1
        apart = [
            (book.others(f"first: {name}", getattr(rewrites, name), chances) + new) / total
            for name, new in unseen.items()
        ]
        together = book.others("first: whole", rewrites.whole, chances) / total
        lemma = (1 + book.others("first: base", rewrites.base, chances)) / total
        odds = fixed * lemma * (together + apart[0] * apart[1] * apart[2])
    return np.log(odds)


def _unseen(dropped: np.ndarray, added: np.ndarray) -> np.ndarray:
    """The uses granted to any rewrite, so that a new one is likelier the less it changes."""
    return 30 * np.exp(-1.5 * dropped - 3.0 * added)


def shares(words: np.ndarray, odds: np.ndarray) -> np.ndarray:
    return odds / (1 + np.bincount(words, odds))[words]
