"""Whether lines translate each other, told by their words and lengths, with no links.

Two lines that share words have translations that share words. So each line votes on whether its
own partner, or a rival of like length from nearby, resembles the partners of the lines that it
resembles. In shuffled text a vote is a fair coin. That alone is no evidence, as a small text
gives little more. So each side is also paired with a loose copy of itself, which shows what
translations would achieve in this very text.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array

from isogloss.core.numerics import evenly, sampled, unit
from isogloss.text.corpus import Corpus

_FEWEST_LINES = 20
_BLOCK = 100  # A rival stands so near that a shared topic tells little.
_MOST_BLOCKS = 30
_MOST_RIVALRIES = 500
_COMMON = 0.25  # A word in more of the lines says little, and would take most of the time.
_KEPT = 0.6  # The share of its words that a loose copy keeps. Real translations do better.
_NOISE = 0.1  # The variance of a free translation's log ratio of lengths, in long lines.
_LEAST_SHARE = 0.7  # Of what translations would achieve.
_SURE = 3.0  # Standard errors.


def unrelated_stretch(sides: Sequence[Corpus], lines: np.ndarray) -> tuple[int, int] | None:
    """Return the first and last of ``lines``, or of a half of them, if they are no translations."""
    if len(lines) < _FEWEST_LINES:
        return None
    blocks = sampled(np.array_split(lines, -(-len(lines) // _BLOCK)), _MOST_BLOCKS)
    by_length = (block[np.argsort(_letters(sides[1], block), kind="stable")] for block in blocks)
    sample = np.concatenate([block[: len(block) // 2 * 2] for block in by_length])
    rivals = np.arange(len(sample)).reshape(-1, 2)
    rivals = rivals[evenly(len(rivals), _MOST_RIVALRIES)]
    bags = [_bags(side.sentences(sample)) for side in sides]
    lengths = np.array([_letters(side, sample) for side in sides])

    votes = _votes(bags[0], bags[1], rivals)
    if min(half.mean() for half in np.array_split(votes, 2)) >= _LEAST_SHARE:
        return None
    random = np.random.default_rng(0)
    copies = (_votes(_loose(each, random), _loose(each, random), rivals) for each in bags)
    shortfalls = _LEAST_SHARE * min(copies, key=np.sum) - votes

    def is_unrelated(first: int, last: int) -> bool:
        inside = (first <= sample) & (sample <= last)
        voters = inside[rivals].all(axis=1)
        if 2 * voters.sum() < _FEWEST_LINES or votes[voters].mean() >= _LEAST_SHARE:
            return False
        return _is_above_zero(shortfalls[voters]) or _lengths_disagree(lengths[:, inside])

    whole = int(lines[0]), int(lines[-1])
    halves = [(int(half[0]), int(half[-1])) for half in np.array_split(lines, 2)]
    failed = [half for half in halves if is_unrelated(*half)]
    if len(failed) == 1:  # A half is named only if the other one is clearly sound.
        others = (sample[rivals[:, 0]] < failed[0][0]) | (sample[rivals[:, 0]] > failed[0][1])
        return failed[0] if _is_above_zero(votes[others]) else whole
    return whole if failed or is_unrelated(*whole) else None


def _letters(side: Corpus, lines: np.ndarray) -> np.ndarray:
    chosen = side.sentences(lines)
    return np.add.reduceat([*map(len, side.spell(chosen.tokens))], chosen.starts[:-1])


def _bags(side: Corpus) -> csr_array:
    """Mark the words of each line."""
    bags = csr_array((np.ones(len(side.tokens), np.float32), side.tokens, side.starts), copy=True)
    bags.sum_duplicates()
    return bags.sign()


def _loose(bags: csr_array, random: np.random.Generator) -> csr_array:
    copy = bags.copy()
    copy.data *= random.random(bags.nnz) < _KEPT
    return copy


def _votes(left: csr_array, right: csr_array, rivals: np.ndarray) -> np.ndarray:
    """Return the mean vote of each two rivals: 1 for their own partners, -1 for each other's."""
    own, partners = (_resemblances(bags, rivals) for bags in (left, right))
    margins = np.einsum("rvl,rl->rv", own, partners[:, 0] - partners[:, 1]) * [1, -1]
    return np.sign(margins).mean(axis=1)


def _resemblances(bags: csr_array, rivals: np.ndarray) -> np.ndarray:
    """For each of two rivals, how much it resembles each line but those two."""
    lines, uses = bags.shape[0], bags.sum(axis=0)
    weights = np.log(lines / np.maximum(uses, 1)) * (uses > 1) * (uses <= _COMMON * lines)
    weighted = bags @ diags_array(weights.astype(np.float32))
    weighted = diags_array((weighted.power(2).sum(axis=1) + 1) ** -0.5) @ weighted
    alike = (weighted[rivals.ravel()] @ weighted.T).toarray()
    np.put_along_axis(alike, np.repeat(rivals, 2, axis=0), 0, axis=1)
    return unit(alike - alike.mean(axis=1, keepdims=True)).reshape(len(rivals), 2, lines)


def _is_above_zero(values: np.ndarray) -> bool:
    """One more value, of 1, keeps a few that happen to agree from seeming sure."""
    return bool(values.sum() > _SURE * np.sqrt(len(values) * values.var() + 1))


def _lengths_disagree(lengths: np.ndarray) -> bool:
    """Whether they correlate far less than those of translations, which vary as much, would."""
    logs, noise = np.log(lengths), _NOISE + (1 / lengths).sum(axis=0).mean()
    if (variance := 2 * logs.var(axis=1).min()) <= noise:
        return False
    least, found = _LEAST_SHARE * (1 - noise / variance), np.corrcoef(logs)[0, 1]
    # Fisher's transformation, with a standard error of 1 / sqrt(n - 3).
    return bool(found < np.tanh(np.arctanh(least) - _SURE / np.sqrt(logs.shape[1] - 3)))
