"""What shows whether two lines say the same: their words' links, their lengths and their marks."""

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import lsqr

from isogloss.tasks.proofread.coverage import Coverage, Runs
from isogloss.tasks.proofread.gap_kernels import Fuller, Gaps, Shorter, find_gaps
from isogloss.tasks.proofread.seams import seam_odds
from isogloss.tasks.proofread.typography import MARKS

Clues = dict[str, np.ndarray]

_TRUST = 0.6
_NOISES = (2.5, 1.5), (8.0, 0.3)
_PASSAGE = 121  # Lines.
_FOLDS = 5
_DAMPING = 0.3
_SHORT = 20.0  # Letters that are added to a line, so that ratios of short ones stay tame.


def side_clues(own: Coverage, other: Coverage, adjoin: np.ndarray) -> tuple[Clues, np.ndarray]:
    """What speaks for ``own`` having words that ``other`` lacks, in each line.

    ``adjoin`` says which lines the next one follows.
    """
    sizes, gap, inside = own.sizes, own.gap, own.inside(own.gap)
    letters = own.sums(own.letters)
    each_expected = _expected_letters(own, other)
    expected = own.sums(each_expected)
    short = expected - other.sums(other.letters)
    shortfall = np.log((expected + _SHORT) / (expected - short + _SHORT))
    spread = short / np.sqrt(expected + _SHORT)
    spread = spread / (1.5 * np.median(abs(spread)) + 0.1)
    beside = _beside(spread, adjoin)
    evidence = np.tanh(own.evidence / 2)
    outside = np.maximum(sizes - gap.end + gap.start, 1)
    seams = np.exp(seam_odds(other.text, other.typography).clip(-5, 5))
    cut = _cuts(own, other, each_expected, seams, *_NOISES[0])
    loose = _cuts(own, other, each_expected, seams, *_NOISES[1])
    at_end = np.array([cut.place == 0, cut.place == other.sizes])
    wanted = (1 - own.linked) * own.usual(own.found)
    spare = _spare(own, other)
    in_cut = wanted * own.inside(Runs(cut.odds, cut.start, cut.end))
    nearby = _found_beside(own.bags(in_cut), spare, adjoin) / (own.sums(in_cut) + 0.5)
    clues = {
        "words": np.log(sizes),
        "evidence": np.arcsinh(own.sums(own.evidence) / 4),
        "mean evidence": own.sums(evidence) / sizes,
        "usual evidence": own.sums(own.usual(evidence)) / sizes,
        "evidence outside": own.sums(evidence * ~inside) / outside,
        "linked": own.sums(own.linked) / sizes,
        "usually linked": own.sums(own.usual(own.linked)) / sizes,
        "found": own.sums(own.found) / sizes,
        "usually found": own.sums(own.usual(own.found)) / sizes,
        "lack": np.arcsinh(own.sums(own.lack(own.linked)) / 3),
        "lack of words": np.arcsinh(own.sums(own.lack(own.found)) / 3),
        "gap": np.arcsinh(gap.total / 3),
        "gap's share": own.sums(own.letters * inside) / letters,
        "gap in links": np.arcsinh(own.runs(own.lack(own.linked)).total / 2),
        "gap in evidence": np.arcsinh(own.runs(-own.evidence).total / 2),
        "unlinked run": np.log1p(own.runs(1 - 2.5 * own.linked).total.clip(0)),
        "cut": np.arcsinh(np.log(cut.odds + 1e-9) / 3),
        "cut's seam": np.log(cut.seam),
        "cut's share": (cut.end - cut.start) / sizes,
        "loose cut": np.arcsinh(np.log(loose.odds + 1e-9) / 3),
        "loose cut's seam": np.log(loose.seam),
        "inner cut": cut.inner,
        "whole clause": np.log(cut.clause),
        "loose whole clause": np.log(loose.clause),
        "unpaired marks": np.sqrt(other.typography.unpaired),
        "cut at a pause": _pauses(other, cut.place),
        "seam at the cut": np.log(seams[(other.text.starts[:-1] + cut.place) % len(seams)])
        * ~at_end.any(axis=0),
        "spread at the cut": np.arcsinh((beside * at_end).sum(axis=0) / 2),
        "cut found beside": np.sqrt((nearby * at_end).sum(axis=0)),
        "cut found nearby": np.sqrt(nearby.max(axis=0)),
        "any seam": np.log(other.sums(seams) / other.sizes),
        "gap at an end": (gap.start == 0) | (gap.end == sizes),
        "shortfall": shortfall,
        "spread": np.arcsinh(spread / 2),
        "spread beside": np.arcsinh(beside.min(axis=0) / 2),
        "found beside": np.log1p(_found_beside(own.bags(wanted), spare, adjoin).max(axis=0)),
    }
    marks = own.typography.marks - other.typography.marks
    usual = marks - marks.mean(axis=0)
    scaled = usual / (usual.std(axis=0) + 0.3)
    clues |= dict(zip(MARKS, np.arcsinh(scaled).T, strict=True))
    return clues, np.where(cut.end > 0, [cut.start, cut.end], [gap.start, gap.end]).T


def _expected_letters(own: Coverage, other: Coverage) -> np.ndarray:
    """How many letters each token should take on the other side, as its word usually does."""
    letters, wanted = own.sums(own.letters), other.sums(other.letters)
    plain = letters * np.median(wanted / letters)
    weights = (plain + _SHORT) ** -0.5
    errors = (wanted - plain) * weights
    limit = 3 * np.median(abs(errors))  # So that the faults themselves teach little.
    bags = diags_array(weights) @ own.bags(np.ones(len(own.line)))
    folds, more = np.arange(len(plain)) % _FOLDS, np.zeros(len(own.line))
    for held in (folds == fold for fold in range(_FOLDS)):
        fitted = lsqr(bags[~held], errors[~held].clip(-limit, limit), _DAMPING, iter_lim=20)[0]
        more[held[own.line]] = fitted[own.text.tokens[held[own.line]]]
    expected = np.maximum(own.letters * (plain / letters)[own.line] + more, 0.5)
    # Some passages are translated more fully than others.
    style = np.log(wanted / own.sums(expected)).clip(-0.3, 0.3)
    around = uniform_filter1d(style, _PASSAGE, mode="constant") - style / _PASSAGE
    return expected * np.exp(around)[own.line]


def _cuts(
    own: Coverage,
    other: Coverage,
    expected: np.ndarray,
    seams: np.ndarray,
    noise: float,
    order: float,
) -> Gaps:
    def so_far(values: np.ndarray) -> np.ndarray:
        return np.r_[0.0, np.cumsum(values)]

    lack = _TRUST * (own.lack(own.linked) + own.lack(own.found))
    fuller = Fuller(own.text.starts, so_far(lack), so_far(expected), own.edges)
    shorter = Shorter(other.text.starts, so_far(other.letters), seams, other.partner, other.linked)
    gaps = Gaps(*np.zeros((4, len(own.sizes))), *np.zeros((3, len(own.sizes)), np.int64))
    find_gaps(fuller, shorter, noise, order, np.zeros((6, own.sizes.max() + 1)), gaps)
    return gaps


def _beside(values: np.ndarray, adjoin: np.ndarray) -> np.ndarray:
    """The values of the line before, and of the line after."""
    return np.array([np.r_[0, values[:-1] * adjoin], np.r_[values[1:] * adjoin, 0]])


def _pauses(side: Coverage, places: np.ndarray) -> np.ndarray:
    """Whether each line has punctuation, or its start or end, before a place."""
    closing = side.typography.closing[side.text.starts[:-1] + places - 1]
    return (places == 0) | (places == side.sizes) | (closing > 0)


def _spare(own: Coverage, other: Coverage) -> csr_array:
    """For each line, the words of ``own`` that the other side's unlinked words could stand for."""
    sure = np.flatnonzero(own.linked > 0.5)
    partners = other.text.tokens[other.text.starts[own.line[sure]] + own.partner[sure]]
    shape = len(other.text.words), len(own.text.words)
    table = csr_array((np.ones(len(sure)), (partners, own.text.tokens[sure])), shape)
    table = diags_array(1 / (np.bincount(other.text.tokens, minlength=shape[0]) + 1)) @ table
    return (other.bags(1 - other.linked) @ (table * (table >= 0.05))).minimum(1)


def _found_beside(wanted: csr_array, spare: csr_array, adjoin: np.ndarray) -> np.ndarray:
    """How much of what a line lacks is in the one before, and after, as verses often have it."""
    before = (wanted[1:] * spare[:-1]).sum(axis=1) * adjoin
    after = (wanted[:-1] * spare[1:]).sum(axis=1) * adjoin
    return np.array([np.r_[0, before], np.r_[after, 0]])
