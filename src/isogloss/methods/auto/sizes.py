"""The settings of `auto` that follow from the amount of text."""

from collections.abc import Sequence

from isogloss.core.errors import InputError
from isogloss.words.blocks import Widths

_USUAL_TOKENS, _USUAL_EPOCHS, _MOST_EPOCHS, _FEWEST_EPOCHS = 10_000_000, 5, 30, 2
_LEAST_DIM = 7
_USUAL_SAMPLE, _COMMON, _MOST_THINNING = 1e-4, 200, 8


def widths_of(dim: int, pretrained: bool) -> Widths:
    if dim < _LEAST_DIM:
        raise InputError(f"auto needs --dim {_LEAST_DIM} or more, not {dim}")
    rest = dim - dim * 12 // 33 * pretrained
    meaning, ending, context = rest * 8 // 21, rest // 21, max(rest * 4 // 21, 1)
    return Widths(meaning, rest - meaning - ending - context, dim - rest, ending, context)


def sized_settings(tokens: Sequence[int], pretrained: bool) -> dict[str, float]:
    """The smallest corpus sets how rare a word may be, and the largest how long a pass takes."""
    least, most = min(filter(None, tokens), default=0), max(*tokens, 1)
    # Where all corpora are large, time is better spent on rare words than on common ones.
    thinning = min(max(least * _USUAL_SAMPLE / _COMMON, 1), _MOST_THINNING)
    epochs = round(_USUAL_EPOCHS * extra_passes(most, _USUAL_TOKENS) * thinning ** (1 / 3))
    return {
        "dim": 528 if pretrained else 336,
        "min_count": 5 if least >= 1_000_000 else 3 if least >= 200_000 else 2,
        "sample": _USUAL_SAMPLE / round(thinning),
        "epochs": min(max(epochs, _FEWEST_EPOCHS), _MOST_EPOCHS),
    }


def extra_passes(tokens: int, other_tokens: int) -> float:
    """Return how many passes a corpus gets for each pass over another."""
    return (other_tokens / max(tokens, 1)) ** (1 / 3)
