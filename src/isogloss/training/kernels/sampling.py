"""The random draws of training: which tokens are kept, and which words serve as negatives."""

import numpy as np

from isogloss.core.native.fetching import fetch_item
from isogloss.core.native.jit import inlined, kernel
from isogloss.core.native.lanes import items

_AHEAD = 8  # Sentences lie scattered, so each is asked for this many before it is read.


@inlined
def _random_bits(seed: np.uint64, draw: int) -> np.uint64:
    """Return draw number ``draw`` of the SplitMix64 generator."""
    bits = seed + np.uint64(draw) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def _fraction(bits: np.uint64) -> np.float32:
    return np.float32(bits & np.uint64(0xFFFFFF)) * np.float32(2.0**-24)


@kernel
def subsample(
    corpus: np.ndarray,
    spans: np.ndarray,
    word_ids: np.ndarray,
    keep: np.ndarray,
    seed: np.uint64,
    kept: np.ndarray,
    size: int,
) -> int:
    """Append the kept tokens of each span to ``kept[:size]``, and return the new size.

    Each span is rewritten to where its tokens now lie. A lone token has no context, and goes.
    """
    draw, first, tokens, chances, out = 0, size, items(corpus), items(keep), items(kept)
    for sentence in range(len(spans)):
        if sentence + _AHEAD < len(spans):
            fetch_item(corpus, spans[sentence + _AHEAD, 0])
            fetch_item(corpus, spans[sentence + _AHEAD, 1] - 1)
        start = size
        for at in range(spans[sentence, 0], spans[sentence, 1]):
            draw += 1
            out[size] = token = tokens[at]
            size += _fraction(_random_bits(seed, draw)) < chances[token]
        if size - start < 2:
            size = start
        spans[sentence, 0], spans[sentence, 1] = start, size
    for at in range(first, size):
        out[at] = items(word_ids)[out[at]]
    return size


@kernel
def draw_noise(shares: np.ndarray, aliases: np.ndarray, seed: np.uint64, noise: np.ndarray) -> None:
    for draw in range(len(noise)):
        bits = _random_bits(seed, draw + 1)
        word = np.int64(((bits >> np.uint64(32)) * np.uint64(len(shares))) >> np.uint64(32))
        alias = items(aliases)[word]  # With no branch, which would be guessed wrong half the time.
        noise[draw] = alias + (word - alias) * (_fraction(bits) < items(shares)[word])


@kernel
def pair_aliases(shares: np.ndarray, aliases: np.ndarray, order: np.ndarray) -> None:
    """Turn weights of mean 1, with their ascending ``order``, into Walker's alias table."""
    poor, rich = 0, len(order) - 1
    needy = order[0]
    while poor < rich:
        donor = order[rich]
        aliases[needy] = donor
        shares[donor] -= 1 - shares[needy]
        if shares[donor] < 1:
            needy = donor
            rich -= 1
        else:
            poor += 1
            needy = order[poor]
