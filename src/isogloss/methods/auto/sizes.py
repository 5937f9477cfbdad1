"""The settings of `auto` that follow from the amount of text."""

from collections.abc import Sequence
from typing import NamedTuple

from isogloss.errors import InputError

_USUAL_TOKENS, _USUAL_EPOCHS, _MOST_EPOCHS, _FEWEST_EPOCHS = 10_000_000, 10, 40, 3
_LEAST_DIM = 7


class Widths(NamedTuple):
    """The blocks of a vector, in order."""

    meaning: int
    spelling: int
    context: int

    @classmethod
    def of(cls, dim: int) -> "Widths":
        if dim < _LEAST_DIM:
            raise InputError(f"auto needs --dim {_LEAST_DIM} or more, not {dim}")
        return cls(dim * 3 // 7, dim * 3 // 7, dim - 2 * (dim * 3 // 7))

    def columns(self, block: str) -> slice:
        start = sum(self[: self._fields.index(block)])
        return slice(start, start + getattr(self, block))


def sized_settings(tokens: Sequence[int]) -> dict[str, int]:
    """The smallest corpus sets how much can be learned, and the largest how long a pass takes."""
    least, epochs = min(tokens), round(_USUAL_EPOCHS * extra_passes(max(tokens), _USUAL_TOKENS))
    return {
        "dim": 448 if least >= 500_000 else 224,
        "min_count": 5 if least >= 1_000_000 else 3 if least >= 200_000 else 2,
        "epochs": min(max(epochs, _FEWEST_EPOCHS), _MOST_EPOCHS),
    }


def extra_passes(tokens: int, other_tokens: int) -> float:
    """Return how many passes a corpus gets for each pass over another."""
    return (other_tokens / tokens) ** (1 / 3)
