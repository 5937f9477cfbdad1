"""A second look at a doubtful document: its words' translations, read as the training language.

A word's vector blurs all that it might mean, while the ranking also knows its links, spelling and
relatives. But the ranking is far slower, so it is spent where it is likeliest to change a label.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from isogloss.core import progress
from isogloss.core.numerics import blocks, unit
from isogloss.space.space import Space
from isogloss.tasks.classify.document_vectors import tokenizer_of
from isogloss.tasks.classify.perceptron import Network
from isogloss.text.bags import Bag, whole_bag
from isogloss.words.suggestions import Suggestion

_CLEAR = np.log(2)  # The lead in logits from which a label stands.
_SUGGESTIONS = 5
_FALLOFF = 0.15  # Of a suggestion's share, with its score.
_TELLING = 0.5  # A translation counts by this power of how far it tells the classes apart.
_WORDS_PER_BLOCK = 1024


@dataclass(frozen=True)
class SecondLook:
    """``target`` is the training language, and ``mean`` its mean document if they are centred."""

    space: Space
    target: str
    mean: np.ndarray | None
    segment: Mapping[str, str | None]

    def translates(self, language: str) -> bool:
        return language != self.target and self.space.is_ranked(language, self.target)

    def revised(
        self, language: str, texts: Sequence[str], vectors: np.ndarray, regression: Network
    ) -> np.ndarray:
        """Return ``vectors``, with the doubtful ones moved halfway to their texts' translations."""
        if not self.translates(language):
            return vectors
        second, first = np.sort(regression.logits(vectors), axis=1)[:, -2:].T
        doubtful = np.flatnonzero((first - second < _CLEAR) & np.array(list(map(bool, texts))))
        if not len(doubtful):
            return vectors
        tokenizer = tokenizer_of(self.space[language], self.segment.get(language), [], "")
        bag = whole_bag([texts[at] for at in doubtful.tolist()], tokenizer)
        found = self._translated(language, bag, regression.layers[0][:, :-1])
        told = np.flatnonzero(found.any(axis=1))
        if self.mean is not None:
            found -= self.mean
        revised = vectors.copy()
        revised[doubtful[told]] = (vectors[doubtful[told]] + found[told]) / 2
        return revised

    def _translated(self, language: str, bag: Bag, slopes: np.ndarray) -> np.ndarray:
        """Return each text's unit vector, or zeros if none of its words has a translation."""
        weighed = self.space.encoder(language).weigh(bag)
        weights = (weighed.counts * weighed.weights).tocsc()
        sums = np.zeros((weights.shape[0], slopes.shape[1]), np.float32)
        with progress.task("Translating", len(weighed.words), "words") as advance:
            for block in blocks(len(weighed.words), _WORDS_PER_BLOCK):
                words = weighed.words[block]
                sums += weights[:, block] @ self._meanings(language, words, slopes)
                advance(len(words))
        return unit(sums)

    def _meanings(self, language: str, words: list[str], slopes: np.ndarray) -> np.ndarray:
        """Return a row for each word: the weighted sum of its suggestions' vectors."""
        suggested = self.space.translate_all(words, language, self.target, _SUGGESTIONS)
        places: dict[str, int] = {}
        columns = [places.setdefault(each.word, len(places)) for row in suggested for each in row]
        shares = [share for row in suggested for share in _shares(row)]
        starts = np.cumsum([0, *map(len, suggested)])
        table = csr_array((shares, columns, starts), (len(words), len(places)), np.float32)

        encoder = self.space.encoder(self.target)
        vectors, rows = encoder.encode(list(places)), encoder.rows(list(places))[1]
        weights = encoder.language.weights(rows) * (vectors @ slopes.T).std(axis=1) ** _TELLING
        return table @ (weights[:, None] * vectors)


def _shares(suggestions: list[Suggestion]) -> np.ndarray:
    """An entry or a name that was not ranked counts as much as the best guess."""
    best = max((each.score for each in suggestions if each.score is not None), default=0.0)
    lags = np.array([0.0 if each.score is None else each.score - best for each in suggestions])
    powers = np.exp(lags / _FALLOFF)
    return powers / powers.sum()
