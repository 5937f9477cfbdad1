"""The weights of the parts, fitted so that held-out words rank their translations first."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from isogloss.methods.auto.parts import PARTS, TRAITS, Parts
from isogloss.space.search import CSLS_NEIGHBOURS, top_k
from isogloss.space.transform import unit
from isogloss.text.lexicon import LanguagePair, Lexicon

# One row for each of PARTS, one column for each of TRAITS. A small dictionary keeps these.
# `benchmarks/auto.py DATA usual_weights` fits them.
USUAL_WEIGHTS = np.array(
    [
        [0.3, 0.1, -0.1, 0.1],
        [0.2, 0.05, 0.05, 0.1],
        [0.3, 0.05, -0.1, 0.0],
        [0.55, 0.05, -0.05, 0.6],
        [0.7, 0.0, -0.2, 0.7],
        [0.35, 0.2, -0.1, 0.0],
        [0.4, 0.2, 0.05, 0.0],
    ]
)

_ROUNDS = 2
_CANDIDATES = 40
_SAMPLED_WORDS = 6000  # Of the source language, for estimates of the CSLS radii.
_PRIOR = 10.0  # The pull towards the usual weights, in units of one word's loss.
_SHARPNESS = 20.0
# Translation alone would drown a word's own usage, which similarity and classification need.
OWN_MEANING_BOOST = 2.0


@dataclass(frozen=True)
class Lists:
    """Words with their candidates, as the products of their parts: enough to rank them anew."""

    across: np.ndarray  # (words, candidates, parts, parts)
    within_words: np.ndarray  # (words, 1, parts, parts)
    within_candidates: np.ndarray
    word_traits: np.ndarray  # (words, 1, traits)
    candidate_traits: np.ndarray
    penalties: np.ndarray
    right: np.ndarray


def fit_weights(
    parts: Mapping[str, Parts], tuning: Mapping[LanguagePair, Lexicon]
) -> dict[str, np.ndarray]:
    """Return each language's weights. Candidates and radii are held still within a round."""
    codes = list(parts)
    usual = np.stack([USUAL_WEIGHTS] * len(codes))
    weights, sharpness = usual, np.log(_SHARPNESS)

    def loss(flat: np.ndarray, lists: Mapping[tuple[int, int], Lists]) -> tuple[float, np.ndarray]:
        trial = flat[1:].reshape(usual.shape)
        total, slopes = _PRIOR * np.sum((trial - usual) ** 2), 2 * _PRIOR * (trial - usual)
        slope = 0.0
        for (i, j), each in lists.items():
            value, by_source, by_target, by_sharpness = ranking_loss(
                each, trial[i], trial[j], flat[0]
            )
            total, slope = total + value, slope + by_sharpness
            slopes[i] += by_source
            slopes[j] += by_target
        return total, np.r_[slope, slopes.ravel()]

    for _ in range(_ROUNDS if tuning else 0):
        lists = {}
        for (source, target), gold in tuning.items():
            i, j = codes.index(source), codes.index(target)
            lists[i, j] = _lists(parts[source], parts[target], weights[i], weights[j], gold)
        start = np.r_[sharpness, weights.ravel()]
        best = minimize(loss, start, (lists,), "L-BFGS-B", jac=True, options={"maxiter": 40}).x
        sharpness, weights = best[0], best[1:].reshape(usual.shape)
    weights[:, PARTS.index(("own", "meaning")), : TRAITS.index("unseen")] *= OWN_MEANING_BOOST
    return dict(zip(codes, weights, strict=True))


def ranking_loss(
    lists: Lists, source_weights: np.ndarray, target_weights: np.ndarray, log_sharpness: float
) -> tuple[float, np.ndarray, np.ndarray, float]:
    """Return -log of the right candidates' share of a softmax, and its three gradients."""
    left = lists.word_traits @ source_weights.T.astype(lists.across.dtype)
    right = lists.candidate_traits @ target_weights.T.astype(lists.across.dtype)
    left_squared, right_squared = (
        _times(lists.within_words, left),
        _times(lists.within_candidates, right),
    )
    left_length = (left * left_squared).sum(-1, keepdims=True) + 1e-9
    right_length = (right * right_squared).sum(-1, keepdims=True) + 1e-9
    scale = 1 / np.sqrt(left_length * right_length)
    by_left = scale * _times(lists.across, right)
    by_right = scale * _times(lists.across.swapaxes(-1, -2), left)
    cosines = (left * by_left).sum(-1, keepdims=True)

    scores = np.exp(log_sharpness) * (cosines[..., 0] - lists.penalties).astype(float)
    right_scores = np.where(lists.right, scores, -np.inf)
    errors = softmax(scores, axis=1) - softmax(right_scores, axis=1)
    pulls = np.exp(log_sharpness) * errors[..., None]
    by_left = (pulls * (by_left - cosines * left_squared / left_length)).sum(axis=1)
    by_right = pulls * (by_right - cosines * right_squared / right_length)
    return (
        float(np.sum(logsumexp(scores, axis=1) - logsumexp(right_scores, axis=1))),
        by_left.T @ lists.word_traits[:, 0],
        np.tensordot(by_right, lists.candidate_traits, ([0, 1], [0, 1])),
        float(np.sum(errors * scores)),
    )


def _times(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return np.einsum("...ij,...j->...i", matrices, vectors)


def _lists(
    source: Parts,
    target: Parts,
    source_weights: np.ndarray,
    target_weights: np.ndarray,
    gold: Lexicon,
) -> Lists:
    answers, spellings = gold.translations(), target.meaning.words
    keys = unit(target.vectors(spellings, target_weights))
    stride = -(-len(source.counts) // _SAMPLED_WORDS)
    sample = unit(source.vectors(source.meaning.words[::stride], source_weights))
    penalties = top_k(keys, sample, max(2, round(CSLS_NEIGHBOURS / stride)))[1].mean(axis=1) / 2
    words = list(answers)
    found = top_k(unit(source.vectors(words, source_weights)), keys, _CANDIDATES, penalties)[0]
    right = np.array(
        [[spellings[at] in answers[w] for at in row] for w, row in zip(words, found, strict=True)]
    )
    hopeful = right.any(axis=1)
    found, distinct = found[hopeful], np.unique(found[hopeful])
    places = np.searchsorted(distinct, found)
    lefts, word_traits = source.of([words[at] for at in np.flatnonzero(hopeful)])
    rights, traits = target.of([spellings[at] for at in distinct])
    across = [
        _products([x[:, None] for x in lefts], [y[p, None] for y in rights]) for p in places.T
    ]
    return Lists(
        np.concatenate(across, axis=1),
        _products(lefts, lefts)[:, None],
        _products(rights, rights)[places],
        word_traits[:, None],
        traits[places],
        penalties[found],
        right[hopeful],
    )


def _products(lefts: list[np.ndarray], rights: list[np.ndarray]) -> np.ndarray:
    """Multiply each part with each other, row by row. Parts of different blocks give zero."""
    products = np.zeros((*rights[0].shape[:-1], len(PARTS), len(PARTS)), np.float32)
    for i, j in np.ndindex(products.shape[-2:]):
        if PARTS[i][1] == PARTS[j][1]:
            products[..., i, j] = np.einsum("...d,...d->...", lefts[i], rights[j])
    return products
