"""Evidence on spans. Most names are in no parallel line, so they are judged by names like them."""

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist
from scipy.sparse import csr_array

from isogloss.core.neighbours.search import top_k
from isogloss.core.numerics import blocks, unit
from isogloss.tasks.tag.carry.lexemes import CAPITAL, CASELESS, Lexemes, means, shares, sums
from isogloss.tasks.tag.carry.votes import Votes
from isogloss.tasks.tag.text import Text
from isogloss.text.likeness import sounds

# "Nepali" is no name, and a gloss has lost its capital: many names get votes for no span.
_LINKED_OUTSIDE, _LISTED_OUTSIDE = 0.3, 0.1
_GUESS, _NAMESAKE = 0.5, 5.0
_NEIGHBOURS, _FALLOFF = 20, 0.05
_LEAST_LIKENESS, _LIKENESS_FALLOFF, _NAMES_PER_BLOCK = 0.7, 0.08, 500


def span_evidence(
    votes: Votes,
    guesses: np.ndarray,
    odds: np.ndarray,
    target: Lexemes,
    text: Text,
    outside: np.ndarray,
) -> np.ndarray:
    """``guesses`` are for each token, and ``odds`` each lexeme. ``outside`` marks the kind O.

    A word in a run of capitals is kept apart from the same word alone, and takes the odds of the
    whole run: Uganda is a place, but not in Uganda Revenue Authority.
    """
    cases = target.cases[target.tokens]
    capital = cases == CAPITAL
    continues = capital & text.shifted(capital, -1, False)
    runs, in_run = np.cumsum(~continues) - 1, continues | np.roll(continues, -1)
    guesses = np.where(in_run[:, None], guesses, target.means(guesses)[target.tokens])
    guesses[cases == CASELESS] = 1  # They rest on capitals.
    guesses = shares((guesses + 1e-3) * np.exp(means(runs, np.log(odds)[target.tokens]))[runs])

    linked, keys = votes.linked * np.where(outside, _LINKED_OUTSIDE, 1), 2 * target.tokens + in_run
    listed = votes.listed * np.where(outside, _LISTED_OUTSIDE, 1) * ~in_run[:, None]
    return shares((sums(keys, linked)[keys] + listed + _GUESS * guesses) * (linked + 0.1))


def odds_by_likeness(target: Lexemes, source: Lexemes, kinds: np.ndarray) -> np.ndarray:
    """Judge what may be a name by source words near it, in the space or in sound.

    ``kinds`` has a row for each source lexeme.
    """
    odds = np.ones((len(target.counts), kinds.shape[1]), np.float32)
    names, known = target.cases == CAPITAL, source.cases == CAPITAL
    for asked, among in ((names, known), (target.cases == CASELESS, np.ones_like(known))):
        if asked.any() and among.any():
            vectors = _centred(target.meanings[asked]), _centred(source.meanings[among])
            nearest, cosines = top_k(*vectors, _NEIGHBOURS)
            weights = np.exp((cosines - cosines[:, :1]) / _FALLOFF)
            weights *= np.sqrt(np.minimum(source.counts[among], 10))[nearest]
            near = shares(np.einsum("wn,wnk->wk", weights, kinds[among][nearest]))
            found = np.sqrt((near + 0.03) / (kinds[among].mean(axis=0) + 0.01) ** 0.75)
            odds[asked] = np.where(target.meanings[asked].any(axis=1, keepdims=True), found, 1)
    spoken, rows = sounds(source.spellings[known].tolist()), np.flatnonzero(names)
    for block in (rows[each] for each in blocks(len(rows), _NAMES_PER_BLOCK)):
        some, scorer = sounds(target.spellings[block].tolist()), Indel.normalized_similarity
        alike = csr_array(cdist(some, spoken, scorer=scorer, score_cutoff=_LEAST_LIKENESS))
        alike.data = np.exp((alike.data - 1) / _LIKENESS_FALLOFF)
        odds[block] *= 1 + _NAMESAKE * (alike @ kinds[known])
    return odds


def _centred(vectors: np.ndarray) -> np.ndarray:
    return unit(vectors - vectors.mean(axis=0))
