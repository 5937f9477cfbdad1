"""Where a line breaks off and goes on elsewhere, as when a typist's eye skips.

The text teaches this itself: two words that follow each other are set against two of the same
line that do not.
"""

import numpy as np
from scipy.special import expit

from isogloss.tasks.proofread.typography import Typography
from isogloss.text.corpus import Corpus

_WHOLE, _NOTHING = slice(None), slice(0)
# The letters that are compared of the words before and after, and how far off each stands.
_VIEWS = (
    (_WHOLE, _WHOLE, 0, 0),
    (_WHOLE, slice(3), 0, 0),
    (_WHOLE, slice(1), 0, 0),
    (_WHOLE, slice(-2, None), 0, 0),
    (slice(-2, None), _WHOLE, 0, 0),
    (slice(2), _WHOLE, 0, 0),
    (slice(2), slice(2), 0, 0),
    (slice(-2, None), slice(2), 0, 0),
    (slice(-2, None), slice(-2, None), 0, 0),
    (_NOTHING, _WHOLE, 0, 0),
    (_NOTHING, _NOTHING, 0, 0),
    (_WHOLE, _WHOLE, 1, 0),
    (_WHOLE, _WHOLE, 0, 1),
)
_SMOOTHING = 0.2
_TAUGHT = 20_000
_STEPS = 6
_PULL = 10.0


def seam_odds(text: Corpus, typography: Typography) -> np.ndarray:
    """Return for each token the log odds that it was not meant to follow the one before it."""
    sizes, places = np.diff(text.starts), np.arange(len(text.tokens))
    firsts, ends = np.repeat(text.starts[:-1], sizes), np.repeat(text.starts[1:], sizes)
    inner, random = places[places > firsts], np.random.default_rng(0)
    able, odds = inner[inner + 2 < ends[inner]], np.zeros(len(places))
    if not len(able):
        return odds
    taught = random.choice(able, min(len(able), _TAUGHT), replace=False)
    befores = np.r_[inner, taught] - 1
    afters = np.r_[inner, random.integers(taught + 2, ends[taught])]
    used, tokens = np.unique(text.tokens, return_inverse=True)
    words, cuts = text.spell(used), {}
    for cut in {(each.start, each.stop) for view in _VIEWS for each in view[:2]}:
        cuts[cut] = np.unique([word[slice(*cut)] for word in words], return_inverse=True)[1][tokens]

    def keys(cut: slice, signs: np.ndarray, at: np.ndarray) -> np.ndarray:
        return (cuts[cut.start, cut.stop] * (signs.max() + 1) + signs)[at]

    columns = [
        _attraction(
            keys(left, typography.closing, np.maximum(befores - back, 0)),
            keys(right, typography.opening, np.minimum(afters + on, len(places) - 1)),
            len(inner),
        )
        for left, right, back, on in _VIEWS
    ]
    clues = np.array([np.ones(len(befores)), *columns, *np.minimum(columns, 0)], np.float32).T
    weights = _logistic(clues[len(inner) :], clues[np.searchsorted(inner, taught)])
    odds[inner] = clues[: len(inner)] @ weights
    return odds


def _attraction(lefts: np.ndarray, rights: np.ndarray, real: int) -> np.ndarray:
    """How much more often than by chance each pair is among the first ``real``, but for itself."""
    is_real = np.arange(len(lefts)) < real

    def counts(keys: np.ndarray) -> np.ndarray:
        return np.bincount(keys[:real], minlength=keys.max() + 1)[keys]

    pairs = np.unique(lefts * (rights.max() + 1) + rights, return_inverse=True)[1]
    # A made-up pair's words have their own real pairs, which say nothing of it.
    chance = (counts(lefts) - 1).clip(0) * (counts(rights) - 1).clip(0) / real
    return np.log((counts(pairs) - is_real + _SMOOTHING) / (chance + _SMOOTHING), dtype=np.float32)


def _logistic(yes: np.ndarray, no: np.ndarray) -> np.ndarray:
    """Newton's method, with a pull towards zero."""
    clues, weights = np.r_[yes, -no], np.zeros(yes.shape[1], np.float32)
    for _ in range(_STEPS):
        wrong = expit(-clues @ weights)
        curve = (clues.T * (wrong * (1 - wrong))) @ clues + _PULL * np.eye(len(weights))
        weights += np.linalg.solve(curve, wrong @ clues - _PULL * weights)
    return weights
