"""Evidence on plain tags. A word mostly keeps its tag, so all its tokens vote together."""

import numpy as np

from isogloss.core.neighbours.search import top_k
from isogloss.core.numerics import unit
from isogloss.morphology.model import Tie
from isogloss.tasks.tag.carry.lexemes import CAPITAL, Lexemes, shares, sums, totals
from isogloss.tasks.tag.carry.votes import Votes

# English says with nouns, adjectives and auxiliaries much that other languages say with a verb.
_LEANINGS = {"VERB": 2.0, "ADJ": 0.3}
_LISTED, _LEMMA_LISTED = 3.0, 0.5
_FAMILY_VOTES = 3
_FEWEST_TOKENS, _NEIGHBOURS, _FALLOFF, _ENOUGH_VOTES = 10, 10, 0.1, 30


def plain_evidence(
    votes: Votes,
    guesses: np.ndarray,
    target: Lexemes,
    ties: list[Tie],
    tags: list[str],
    usual: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Return each token's shares of the tags, and the number of votes behind them.

    ``guesses`` are for each token, and ``ties`` for each lexeme. ``usual`` is each tag's share of
    the source text.
    """
    left = target.sums(votes.left)
    # Something is left over beside any word. Only what is more than usual stands for this one.
    left = np.maximum(left - totals(left) * shares(left.sum(axis=0, keepdims=True)), 0)
    pooled = target.sums(votes.linked) + left
    listed = _inherited(target.means(votes.listed), target, ties)
    pooled += _LISTED * listed * np.sqrt(1 + totals(pooled))
    pooled += target.means(guesses)
    # A link that is wrong most likely leads to a common tag.
    leanings = np.array([_LEANINGS.get(tag, 1) for tag in tags]) / np.sqrt(usual + 1e-3)
    pooled = shares(pooled * leanings) * totals(pooled)
    pooled = _smoothed(pooled + _from_relatives(pooled, target, ties), target)
    count = totals(pooled)[target.tokens]
    evidence = shares((pooled + 0.05)[target.tokens] * (votes.linked + 1))
    return shares(evidence ** (1 + 0.2 * np.log1p(count))), count


def _inherited(listed: np.ndarray, target: Lexemes, ties: list[Tie]) -> np.ndarray:
    """A form that the dictionary lacks takes some of what that says of its lemma."""
    rows = {spelling: row for row, spelling in enumerate(target.spellings)}
    lemmas = np.pad(listed, ((0, 1), (0, 0)))[[rows.get(tie.lemma, -1) for tie in ties]]
    return np.where(totals(listed) > 0, listed, _LEMMA_LISTED * _chances(ties) * lemmas)


def _from_relatives(pooled: np.ndarray, target: Lexemes, ties: list[Tie]) -> np.ndarray:
    """The other forms of its lemma lend a word a few votes, which matter most to a rare one."""
    lemmas = np.unique([tie.lemma for tie in ties], return_inverse=True)[1]
    families, chances = 2 * lemmas + (target.cases == CAPITAL), _chances(ties)
    voices = chances * _capped(pooled)
    return chances * _capped(np.maximum(sums(families, voices)[families] - voices, 0))


def _capped(votes: np.ndarray) -> np.ndarray:
    return shares(votes) * np.minimum(totals(votes), _FAMILY_VOTES)


def _chances(ties: list[Tie]) -> np.ndarray:
    return np.array([[tie.confidence] for tie in ties], np.float32)


def _smoothed(pooled: np.ndarray, target: Lexemes) -> np.ndarray:
    """Frequent words that stand in the same places, such as the articles, share their votes."""
    letters = np.array([word[0].isalpha() for word in target.spellings])
    rows = np.flatnonzero((target.counts >= _FEWEST_TOKENS) & (target.cases != CAPITAL) & letters)
    if len(rows) > 1:
        usage, own = unit(target.usage[rows]), pooled[rows]
        nearest, cosines = (each[:, 1:] for each in top_k(usage, usage, _NEIGHBOURS + 1))
        voices = shares(own) * np.minimum(totals(own) / _ENOUGH_VOTES, 1)
        weights = np.exp((cosines - 1) / _FALLOFF)
        pooled[rows] += totals(own) * np.einsum("wn,wnk->wk", weights, voices[nearest])
    return pooled
