"""The chance that a mined pair is a translation.

It may instead be a partial one, with much of a side missing or different, or be unrelated.
"""

import numpy as np
from scipy.special import softmax

from isogloss.tasks.search.clues import PAIR_CLUES, TEXT_CLUES, WORD_CLUES, Clues
from isogloss.tasks.search.evidence import word_odds
from isogloss.tasks.search.fitted import Weights

_LINEAR = 4.0  # Margins count less and less beyond this: a long shared phrase makes a huge one.
_ROUNDS = 100
PRIOR_PAIRS = 0.5  # Of each kind: Jeffreys' prior, which assumes nothing about the piles.
_PARTICULAR = [WORD_CLUES.index(name) for name in ("name", "number")]


def pair_clues(clues: Clues, weights: Weights, margin: float) -> list[float]:
    """Return the `PAIR_CLUES` of a query and its only candidate.

    Words count from -1 to 1 here, so that a few shared names cannot make up for the rest.
    """
    asked, offered = (np.tanh(each.ravel()) for each in word_odds(clues, weights))
    halves = [half for side in (asked, offered) for half in np.array_split(side, 2) if len(half)]
    words = np.r_[asked, offered]
    particular = np.r_[clues.asked, clues.offered][:, _PARTICULAR].any(axis=1)
    found = dict(zip(TEXT_CLUES, clues.texts[0], strict=True)) | {
        "constant": 1,
        "margin": np.arcsinh(margin / _LINEAR),
        "size": np.log(len(words)),
        "better side": max(asked.mean(), offered.mean()),
        "worst half": min(half.mean() for half in halves),
        "lone names": np.log1p(np.sum(particular & (words < 0))),
    }
    return [found[name] for name in PAIR_CLUES]


def log_likelihoods(clues: np.ndarray, calibration: np.ndarray) -> np.ndarray:
    """Return a column for each of `KINDS`, and one of zeros for pairs that are neither."""
    return np.c_[clues @ calibration.T, np.zeros(len(clues))]


def chances(clues: np.ndarray, calibration: np.ndarray) -> np.ndarray:
    """How many pairs of each kind these piles hold is estimated too (Saerens et al. 2002).

    Piles that have no translations would otherwise yield their luckiest pairs.
    """
    evidence = log_likelihoods(clues, calibration)
    counts = np.ones(evidence.shape[1])
    for _ in range(_ROUNDS):
        kinds = softmax(evidence + np.log(counts), axis=1)
        counts = kinds.sum(axis=0) + PRIOR_PAIRS
    return kinds[:, 0]
