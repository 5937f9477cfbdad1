"""Adapts the ranking to one pair of languages on held-out words, and scores and calibrates it."""

from collections.abc import Container, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from isogloss.core.network import Network, descend
from isogloss.core.numerics import blocks
from isogloss.core.threads import in_parallel
from isogloss.words.confidence import RIVALS, calibrate
from isogloss.words.features import Describer
from isogloss.words.ranking import SCORE_PER_LOG_ODDS

FEWEST_TO_ADAPT = 50  # With fewer held-out words there are no confidences either.
_PULL = 15.0  # Towards the usual network, in units of one word's loss.
# A dictionary of so many pairs lacks mostly inflected forms. Its held-out headwords would teach the
# ranking to answer those with base forms.
COMPLETE = 50_000
_WORDS_PER_BLOCK = 64


class Examples(NamedTuple):
    features: np.ndarray  # (words, candidates, features)
    right: np.ndarray
    unseen: np.ndarray
    whole: np.ndarray  # Whether all the forms of the word's lexeme were held out with it.

    @classmethod
    def joined(cls, sets: list["Examples"]) -> "Examples":
        """A tiny vocabulary gives fewer candidates in one trial than in another."""
        width = min(each.right.shape[1] for each in sets)
        cut = [(each.features[:, :width], each.right[:, :width], *each[2:]) for each in sets]
        return cls(*map(np.concatenate, zip(*cut, strict=True)))


class Adapted(NamedTuple):
    network: Network
    score: dict[str, Any]
    calibration: list[float] | None


def examples(
    describer: Describer,
    answers: Mapping[str, list[str]],
    whole: Container[str],
    features: Sequence[str],
) -> Examples:
    words, targets = list(answers), describer.target.words
    some = [words[block] for block in blocks(len(words), _WORDS_PER_BLOCK)]

    def described(words: list[str]) -> tuple[np.ndarray, np.ndarray]:
        found = describer.candidates(words)
        return found.rows, found.stacked(features).astype(np.float16)

    rows, stacked = map(np.concatenate, zip(*in_parallel(described, some), strict=True))
    right = [
        [targets[at] in answers[w] for at in row]
        for w, row in zip(words, rows.tolist(), strict=True)
    ]
    unseen = describer.source.rows(words) < 0
    return Examples(stacked, np.array(right), unseen, np.array([w in whole for w in words]))


def adapt(usual: Network, held: Examples, pairs: int = 0, answerable: float = 1.0) -> Adapted:
    """Each half of the words is scored by a network that has learned only from the other.

    ``pairs`` is the size of the dictionary. The words stand for its ``answerable`` share, and the
    score and confidences allow for the others, whose answers would be wrong.
    """
    inputs, enough = usual.inputs(held.features), len(held.right) >= FEWEST_TO_ADAPT

    def learned(words: slice) -> Network:
        if not enough or pairs >= COMPLETE:
            return usual
        some, count = (inputs[words], held.right[words]), len(held.right[words])
        steps, pull = 60 + count // 8, _PULL / count
        return descend(usual, *some, steps=steps, rate=0.004, pull=pull, towards_start=True)

    odds = np.empty(held.right.shape)
    for half in (0, 1):
        odds[half::2] = learned(slice(1 - half, None, 2)).log_odds(inputs[half::2])
    order = np.argsort(-odds, axis=1)[:, :RIVALS]
    right, odds = (np.take_along_axis(each, order, axis=1) for each in (held.right, odds))
    choices = held.whole & ~held.unseen, held.whole, np.ones(len(right), bool)
    scored = right[next(each for each in choices if each.any())]
    score = {
        "words": len(scored),
        "p_at_1": 100 * answerable * float(scored[:, 0].mean()),
        "p_at_5": 100 * answerable * float(scored[:, :5].any(axis=1).mean()),
    }
    chances = answerable * right
    calibration = calibrate(SCORE_PER_LOG_ODDS * odds, held.unseen, chances) if enough else None
    return Adapted(learned(slice(None)), score, calibration)
