"""How much likelier two texts' words are if one translates the other than if they are unrelated."""

from typing import Any

import numpy as np

from isogloss.tasks.search.clues import Clues
from isogloss.tasks.search.fitted import Weights

_BENEFIT_OF_DOUBT = 6.0
_SENTENCE = 20  # Words in those that the weights were fitted on.
_SCALE = 16  # Brings log odds to about the size of a cosine, for the reader.


def word_odds(clues: Clues, weights: Weights, xp: Any = np) -> tuple[Any, Any]:
    """Return the log odds of the query's words for each candidate, and those of the candidates'.

    As in IBM's model 1, a word comes from a random word of the other text, or else from nowhere.
    ``xp`` is NumPy, or PyTorch to fit the weights.
    """
    cells, asked, offered, owners, _, _ = clues

    def evidence(odds: Any, traits: Any) -> Any:
        prior = xp.exp(traits @ weights.linked)
        return xp.log((1 + odds * xp.exp(traits @ weights.word) * prior) / (1 + prior))

    odds = xp.exp(cells @ weights.cells)
    forward = (odds * xp.exp(offered @ weights.partner)) @ owners / owners.sum(0)
    backward = xp.exp(asked @ weights.partner) @ odds / len(asked)
    return evidence(forward.T, asked), evidence(backward, offered)


def sides(clues: Clues, weights: Weights, xp: Any = np) -> tuple[Any, Any]:
    """Return each candidate's log odds from how well it covers the query, and from the rest."""
    asked, offered = word_odds(clues, weights, xp)
    return (
        weights.blend[0] * asked.sum(1),
        weights.blend[0] * offered @ clues.owners + clues.texts @ weights.texts,
    )


def translation(clues: Clues, weights: Weights) -> np.ndarray:
    """Return the log odds, up to a constant, that each candidate translates the query."""
    covered, rest = sides(clues, weights)
    return covered + rest + weights.blend[1] * clues.cosines


def relevance(clues: Clues, weights: Weights) -> np.ndarray:
    """Score candidates that may translate the query or may only contain it.

    Saying much more than the query therefore costs a document little. The few words of a short
    query count for more, as they do in a cosine.
    """
    covered, rest = sides(clues, weights)
    covered *= max(_SENTENCE / len(clues.asked), 1) ** 0.5
    rest = np.logaddexp(rest, -_BENEFIT_OF_DOUBT)
    return (covered + rest + weights.blend[1] * clues.cosines) / _SCALE
