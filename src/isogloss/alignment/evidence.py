"""Telling a real alignment from noise, with no dictionary.

Self-learning finds close mutual neighbours in any two tables, so their cosines prove little.
"""

from dataclasses import dataclass

import numpy as np

from isogloss.alignment.induction import candidates, mutual_pairs
from isogloss.core.neighbours.search import top_k

LEAST_AGREEMENT = 0.2
_STANDARD_ERRORS = 4
_TWIN_DISTANCE = 0.5
_WORDS = 4000
_WORDS_PER_DIMENSION = 3  # With fewer, a rotation can bring any two tables together.


@dataclass(frozen=True)
class Evidence:
    """``agreement`` is the correlation of the frequency ranks of mutual neighbours."""

    agreement: float
    convincing: bool


def weigh_evidence(source: np.ndarray, target: np.ndarray, device: str = "cpu") -> Evidence:
    """Judge two mapped tables of unit rows by what no aligner could have forced on them.

    True translations are about equally frequent. Two copies of one table need no such order,
    because there a word is far nearer to its twin than to any word of its own side.
    """
    source, target = source[:_WORDS], target[:_WORDS]
    if min(len(source), len(target)) < _WORDS_PER_DIMENSION * source.shape[1]:
        return Evidence(0.0, False)
    forward, backward = candidates(source, target, device)
    pairs = mutual_pairs(forward, backward)
    left, right = _unexplained_rank(source)[pairs[:, 0]], _unexplained_rank(target)[pairs[:, 1]]
    agreement = float(left @ right / max(np.linalg.norm(left) * np.linalg.norm(right), 1e-9))
    ranks_agree = agreement >= LEAST_AGREEMENT and agreement * len(pairs) ** 0.5 > _STANDARD_ERRORS

    # Between unit rows, 1 − cosine is half the squared distance.
    within = np.median(1 - top_k(source, source, 2, device=device)[1][:, 1])
    across = np.median(1 - forward.cosines[:, 0])
    return Evidence(agreement, bool(ranks_agree or across + 1e-6 < _TWIN_DISTANCE**2 * within))


def _unexplained_rank(table: np.ndarray) -> np.ndarray:
    """Return log-ranks less their linear fit, which even a wrong map can match."""
    ranks, rows = np.log1p(np.arange(len(table))), np.column_stack([table, np.ones(len(table))])
    return ranks - rows @ np.linalg.lstsq(rows, ranks)[0]
