"""From a classifier's raw shares to chances: raise them to a power, its sharpness in a language.

That is temperature scaling (Guo et al. 2017), which changes no label.
"""

from collections.abc import Callable

import numpy as np

from isogloss.formats.labelled.documents import Documents
from isogloss.space.space import Space
from isogloss.text.lexicon import lexicon_between

Shares = Callable[[str, Documents], np.ndarray]
"""A classifier's rows for some documents of a language."""

FEWEST_HELD_OUT = 10
_FLATTEST, _SHARPEST = 0.01, 20.0
_MADE_UP, _WORDS = 400, 12  # Documents, and the dictionary's pairs in each.
_TRUST = 1.2  # Chosen on the five small languages' dev topics.


def sharpened(shares: np.ndarray, sharpness: float) -> np.ndarray:
    powers = np.exp(sharpness * _logs(shares))
    return powers / powers.sum(axis=1, keepdims=True)


def sharpness_by_language(
    space: Space, shares: Shares, language: str, held_out: np.ndarray, gold: np.ndarray
) -> dict[str, float]:
    """``held_out`` are the rows of documents in ``language`` that were not learned from.

    Another language keeps as much of that sharpness as its answers agree with this one's. One
    for which there is no evidence is left out.
    """
    if len(gold) < FEWEST_HELD_OUT:
        return {}
    found = {language: _best_sharpness(held_out, gold)}
    for code in space.languages:
        if code != language and (agreed := _agreement(space, shares, code, language)) is not None:
            found[code] = max(found[language] * min(_TRUST * agreed, 1), _FLATTEST)
    return found


def _best_sharpness(shares: np.ndarray, gold: np.ndarray) -> float:
    """The labels are smoothed (Platt 1999), so that a few right answers do not prove certainty."""
    from scipy.optimize import minimize_scalar

    classes, doubt = shares.shape[1], 2 / (len(gold) + 2)
    targets = (1 - doubt) * np.eye(classes)[gold] + doubt / classes

    def loss(sharpness: float) -> float:
        return -np.sum(targets * np.log(sharpened(shares, sharpness)))

    return float(minimize_scalar(loss, bounds=(_FLATTEST, _SHARPEST)).x)


def _agreement(space: Space, shares: Shares, code: str, other: str) -> float | None:
    """The correlation of the answers to the two sides of random pairs of the dictionary.

    A space can fit as many pairs as it has dimensions, whether or not anything else transfers.
    """
    pairs = lexicon_between(space.lexicons, code, other)
    if len(pairs.sources) <= space.dim:
        return None
    drawn = np.random.default_rng(0).integers(len(pairs.sources), size=(_MADE_UP, _WORDS))
    answers = []
    for language, words in ((code, pairs.sources), (other, pairs.targets)):
        texts = [" ".join(words[at] for at in row) for row in drawn]
        logs = _logs(shares(language, Documents("the dictionary", texts, texts, [])))
        answers.append(logs - logs.mean(axis=0))
    first, second = answers
    return float(np.vdot(first, second) / (np.linalg.norm(first) * np.linalg.norm(second) or 1))


def _logs(shares: np.ndarray) -> np.ndarray:
    logs = np.log(shares.astype(float) + 1e-12)
    return logs - logs.mean(axis=1, keepdims=True)
