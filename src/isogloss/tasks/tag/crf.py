"""A conditional random field that learns from tags which are certain, likely or unknown."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from isogloss.core.errors import TrainingError
from isogloss.core.native.lanes import LANES
from isogloss.tasks.tag import crf_kernels

_SLIGHT = 0.01
_FEWEST_STEPS, _MOST_EPOCHS = 5000, 30


class Features(NamedTuple):
    """Token ``t`` has the features ``keys[rows[t]]`` and the vector ``vectors[words[t]]``."""

    keys: np.ndarray
    starts: np.ndarray
    rows: np.ndarray
    words: np.ndarray
    vectors: np.ndarray


class Schedule(NamedTuple):
    epochs: int
    rate: float
    dropout: float

    def long_enough(self, sentences: int) -> "Schedule":
        """A short text gets more epochs."""
        wanted = min(-(-_FEWEST_STEPS // sentences), _MOST_EPOCHS)
        return self._replace(epochs=max(self.epochs, wanted))


@dataclass(frozen=True, eq=False)
class Crf:
    """``weights`` has a row for each of the sorted ``keys``, and a column for each tag.

    ``dense`` weighs the vectors of the word before, the word and the word after. ``moves[i, j]``
    scores tag j after tag i; its last row and column stand for the edge of the sentence.
    """

    keys: np.ndarray
    weights: np.ndarray
    dense: np.ndarray
    moves: np.ndarray

    @classmethod
    def blank(cls, allowed: np.ndarray, dim: int) -> "Crf":
        """A model that knows only which moves are ``allowed``."""
        weights, dense = (np.zeros((rows, len(allowed) - 1), np.float32) for rows in (0, 3 * dim))
        moves = np.where(allowed, 0, -np.inf).astype(np.float32)
        return cls(np.zeros(0, np.uint64), weights, dense, moves)

    def scores(self, features: Features) -> np.ndarray:
        table = self._table(features.keys)
        scores = np.empty((len(features.words), table.shape[1]), np.float32)
        crf_kernels.score_tokens(*features[1:], table, scores)
        return scores

    def best_tags(self, features: Features) -> np.ndarray:
        tags = np.empty(len(features.words), np.int32)
        crf_kernels.find_paths(features.starts, self.scores(features), self._wide(self.moves), tags)
        return tags

    def posteriors(self, features: Features) -> np.ndarray:
        """Return each token's distribution over the tags."""
        scores, moves = self.scores(features), self._wide(self.moves)
        odds, spare = (
            np.zeros(shape, np.float32) for shape in ((3, *moves.shape), (3, self._width))
        )
        out = np.empty_like(scores)
        crf_kernels.find_posteriors(features.starts, scores, moves, odds, spare, out)
        return out[:, : len(moves) - 1]

    def trained(
        self,
        features: Features,
        evidence: np.ndarray,
        schedule: Schedule,
        random: np.random.Generator,
        sentences: np.ndarray | None = None,
    ) -> "Crf":
        """Return this model after more training, on all ``sentences`` or those numbered.

        ``evidence[t, j]`` is the likelihood of what is known of token t, were its tag j. A row with
        a single 1 is an annotation, and a level row teaches nothing.
        """
        table, moves = self._table(features.keys), self._wide(self.moves)
        lengths = np.diff(features.starts)
        sentences = np.flatnonzero(lengths) if sentences is None else sentences
        squares = np.ones(len(table) + len(moves), np.float32)
        odds = np.zeros((3, *moves.shape), np.float32)
        scratch = np.zeros((4, max(lengths.max(), 3), self._width), np.float32)
        fixed = *features[1:], self._wide(evidence)
        falling = np.linspace(schedule.rate, 0, schedule.epochs * len(sentences), False)
        for rates in falling.astype(np.float32).reshape(schedule.epochs, -1):
            order, counter = random.permutation(sentences), int(random.integers(2**32))
            state = table, moves, squares, counter, schedule.dropout, odds, scratch
            crf_kernels.train_epoch(order, rates, *fixed, *state)
        if not np.isfinite(table).all():
            raise TrainingError("the tagger diverged. Check that the space's vectors are finite.")
        dense, weights = np.split(table[:, : len(moves) - 1], [len(self.dense)])
        keys, first = np.unique(np.concatenate([features.keys, self.keys]), return_index=True)
        weights = np.concatenate([weights, self.weights])[first]
        used = weights.any(axis=1)
        return Crf(keys[used], weights[used], dense.copy(), moves[:, : len(moves)].copy())

    def pruned(self) -> "Crf":
        """Return this model in 16 bits, without the features that hardly count."""
        kept = np.abs(self.weights).max(axis=1) >= _SLIGHT
        return replace(self, keys=self.keys[kept], weights=self.weights[kept].astype(np.float16))

    @property
    def _width(self) -> int:
        return -(-len(self.moves) // LANES) * LANES

    def _wide(self, rows: np.ndarray) -> np.ndarray:
        wide = np.zeros((len(rows), self._width), np.float32)
        wide[:, : rows.shape[1]] = rows
        return wide

    def _table(self, keys: np.ndarray) -> np.ndarray:
        """The weights of some features, zero for those not known, laid out for the kernels."""
        places = np.searchsorted(self.keys, keys)
        known = np.flatnonzero(places < len(self.keys))
        known = known[self.keys[places[known]] == keys[known]]
        table = np.zeros((len(self.dense) + len(keys), self._width), np.float32)
        table[: len(self.dense), : self.dense.shape[1]] = self.dense
        table[len(self.dense) + known, : self.dense.shape[1]] = self.weights[places[known]]
        return table
