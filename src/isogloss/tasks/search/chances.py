"""The chance that a mined pair is a translation.

It may instead be a partial one, with much of a side missing or different, or be unrelated.
"""

import numpy as np

from isogloss.tasks.proofread import judgement
from isogloss.tasks.search.clues import PAIR_CLUES, TEXT_CLUES, WORD_CLUES, Clues
from isogloss.tasks.search.evidence import word_odds
from isogloss.tasks.search.fitted import Weights

_LINEAR = 4.0  # Margins count less and less beyond this: a long shared phrase makes a huge one.
_PARTICULAR = [WORD_CLUES.index(name) for name in ("name", "number")]


def pair_clues(clues: Clues, weights: Weights, margin: float, verdicts: np.ndarray) -> list[float]:
    """Return the `PAIR_CLUES` of a query and its only candidate.

    ``verdicts`` are what proofreading makes of the pair. They only count against it: they compare
    it with the other pairs, so where all are false, all seem sound. Words count from -1 to 1 here,
    so that a few shared names cannot make up for the rest.
    """
    asked, offered = (np.tanh(each.ravel()) for each in word_odds(clues, weights))
    halves = [half for side in (asked, offered) for half in np.array_split(side, 2) if len(half)]
    words = np.r_[asked, offered]
    particular = np.r_[clues.asked, clues.offered][:, _PARTICULAR].any(axis=1)
    found = dict(zip(TEXT_CLUES, clues.texts[0], strict=True)) | {
        "constant": 1,
        "margin": np.arcsinh(margin / _LINEAR),
        "gap": np.arcsinh(max(np.logaddexp(verdicts[1], verdicts[2]), 0) / _LINEAR),
        "mismatch": np.arcsinh(max(verdicts[3], 0) / _LINEAR),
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
    """Piles that have no translations yield none, as the share of each kind is estimated too."""
    return judgement.chances(log_likelihoods(clues, calibration))[:, 0]
