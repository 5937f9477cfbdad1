"""The published tagger: a BiLSTM over all pieces, and a CRF over each word's first piece."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn.utils.rnn import pack_sequence, pad_packed_sequence

_DROPOUT = 0.5


class Example(NamedTuple):
    """A row of ``features`` for each piece, the first piece of each word, and its tag if known."""

    features: np.ndarray
    firsts: np.ndarray
    tags: np.ndarray | None = None


class Network(nn.Module):
    def __init__(self, dim: int, units: int, tags: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(_DROPOUT)
        self.lstm = nn.LSTM(dim, units, num_layers=2, bidirectional=True)
        self.states = nn.Linear(2 * units, tags)
        self.moves = nn.Linear(2 * units, (tags + 1) * tags)

    def forward(self, batch: Sequence[Example]) -> tuple[torch.Tensor, torch.Tensor]:
        """Return scores, and which words are no padding.

        The scores are sentences by words by the tag before (last, the start) by the tag.
        """
        pieces = [self.dropout(torch.tensor(each.features).float()) for each in batch]
        hidden, _ = self.lstm(pack_sequence(pieces, enforce_sorted=False))
        hidden, _ = pad_packed_sequence(hidden, batch_first=True)
        firsts = _padded([each.firsts for each in batch])
        words = self.dropout(hidden[torch.arange(len(batch))[:, None], firsts])
        moves = self.moves(words).unflatten(2, (-1, self.states.out_features))
        return moves + self.states(words)[:, :, None], firsts > 0

    def loss(self, batch: Sequence[Example]) -> torch.Tensor:
        """The mean negative log-likelihood of a sentence."""
        scores, real = self(batch)
        tags = _padded([each.tags for each in batch])
        before = nn.functional.pad(tags[:, :-1], (1, 0), value=scores.shape[3])
        gold = scores.flatten(2).gather(2, (before * scores.shape[3] + tags)[..., None])[..., 0]
        first, *rest = scores.unbind(1)
        totals = first[:, -1]
        for word, going in zip(rest, real.T[1:], strict=True):
            further = (totals[:, :, None] + word[:, :-1]).logsumexp(1)
            totals = torch.where(going[:, None], further, totals)
        return (totals.logsumexp(1) - (gold * real).sum(1)).mean()

    def best_tags(self, batch: Sequence[Example]) -> list[list[int]]:
        with torch.inference_mode():
            scores = self(batch)[0].numpy()
        return [
            _viterbi(rows[: len(each.firsts)]) for rows, each in zip(scores, batch, strict=True)
        ]


def _padded(rows: Sequence[np.ndarray | None]) -> torch.Tensor:
    return nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True)


def _viterbi(scores: np.ndarray) -> list[int]:
    best, pointers = scores[0, -1], []
    for word in scores[1:]:
        paths = best[:, None] + word[:-1]
        best = paths.max(axis=0)
        pointers.append(paths.argmax(axis=0))
    path = [int(best.argmax())]
    for before in reversed(pointers):
        path.append(int(before[path[-1]]))
    return path[::-1]
