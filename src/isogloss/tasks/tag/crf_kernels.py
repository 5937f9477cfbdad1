"""A linear-chain conditional random field: scores, posteriors, best paths and one epoch.

A row of ``weights``, ``scores`` or ``moves`` has a column for each tag, one more for the edge of
the sentence, and padding up to a multiple of `LANES`. ``moves[i, j]`` scores tag j after tag i,
so its last row belongs to the edge. ``weights`` opens with a row for each dimension of the
``vectors`` of the word before, the word itself and the word after. ``rows`` count from after those.
"""

import math

import numpy as np

from isogloss.core.native.jit import inlined, kernel
from isogloss.core.native.lanes import LANES, larger, load, row, splat, store, total

_ZERO, _ONE = np.float32(0), np.float32(1)
_LOWEST = np.float32(-18)  # Of a score below the best. Products then stay normal floats.
_NEGLIGIBLE = np.float32(1e-4)  # A token's squared gradient that is not worth an update.


@inlined
def _add(target: np.ndarray, to: int, source: np.ndarray, at: int, factor: float) -> None:
    into, values, scale = row(target, to), row(source, at), splat(factor)
    for lane in range(0, target.shape[1], LANES):
        store(into, lane, load(into, lane) + scale * load(values, lane))


@inlined
def _mix(
    factors: np.ndarray, count: int, table: np.ndarray, first: int, out: np.ndarray, at: int
) -> None:
    """Add ``factors[:count] @ table[first:first + count]`` to a row of ``out``."""
    for lane in range(0, table.shape[1], LANES):
        even, odd = load(row(out, at), lane), splat(_ZERO)  # Two sums, so that neither waits.
        for i in range(0, count - 1, 2):
            even = even + splat(factors[i]) * load(row(table, first + i), lane)
            odd = odd + splat(factors[i + 1]) * load(row(table, first + i + 1), lane)
        if count % 2:
            even = even + splat(factors[count - 1]) * load(row(table, first + count - 1), lane)
        store(row(out, at), lane, even + odd)


@inlined
def _clear(table: np.ndarray, at: int) -> None:
    for lane in range(0, table.shape[1], LANES):
        store(row(table, at), lane, splat(_ZERO))


@inlined
def _multiply(out: np.ndarray, to: int, a: np.ndarray, i: int, b: np.ndarray, j: int) -> float:
    """Store the product of two rows, and return its sum."""
    sums = splat(_ZERO)
    for lane in range(0, out.shape[1], LANES):
        product = load(row(a, i), lane) * load(row(b, j), lane)
        store(row(out, to), lane, product)
        sums = sums + product
    return total(sums)


@inlined
def _scale(table: np.ndarray, at: int, factor: float) -> None:
    for lane in range(0, table.shape[1], LANES):
        store(row(table, at), lane, load(row(table, at), lane) * splat(factor))


@inlined
def _dropped(counter: int, threshold: int) -> bool:
    bits = np.uint32(np.uint32(counter) * np.uint32(0x9E3779B9))
    bits = np.uint32(np.uint32(bits ^ (bits >> np.uint32(15))) * np.uint32(0x85EBCA6B))
    return bool(bits < threshold)


@inlined
def _score_sentence(
    rows: np.ndarray,
    words: np.ndarray,
    vectors: np.ndarray,
    weights: np.ndarray,
    counter: int,
    dropout: float,
    scores: np.ndarray,
) -> None:
    dim, features = vectors.shape[1], rows.shape[1]
    threshold, kept = int(dropout * 2**32), np.float32(1 / (1 - dropout))
    for t in range(len(words)):
        _clear(scores, t)
        for f in range(features):
            factor = _ZERO if _dropped(counter + t * features + f, threshold) else kept
            _add(scores, t, weights, 3 * dim + rows[t, f], factor)
        for near in range(max(t - 1, 0), min(t + 2, len(words))):
            _mix(vectors[words[near]], dim, weights, (near - t + 1) * dim, scores, t)


@inlined
def _exponentiate(scores: np.ndarray, length: int, tags: int) -> None:
    for t in range(length):
        peak = scores[t, 0]
        for j in range(tags):
            peak = max(peak, scores[t, j])
        for j in range(scores.shape[1]):
            scores[t, j] = math.exp(max(scores[t, j] - peak, _LOWEST)) if j < tags else _ZERO


@inlined
def _exponentiate_moves(moves: np.ndarray, odds: np.ndarray) -> None:
    for i in range(len(moves)):
        for j in range(len(moves)):
            odds[0, i, j] = odds[1, j, i] = math.exp(moves[i, j])


@kernel
def _posteriors(
    potentials: np.ndarray,
    length: int,
    odds: np.ndarray,
    out: np.ndarray,
    pairs: np.ndarray,
    sign: float,
    spare: np.ndarray,
) -> None:
    """Forward-backward. ``pairs`` gains ``sign`` times the expected moves, over their odds."""
    edge = len(pairs) - 1
    for t in range(length):
        _clear(out, t)
        if t:
            _mix(out[t - 1], edge, odds[0], 0, out, t)
        else:
            _add(out, t, odds[0], edge, _ONE)
        _scale(out, t, _ONE / _multiply(out, t, out, t, potentials, t))
    ahead, behind, product = 0, 1, 2
    _clear(spare, ahead)
    spare[ahead, edge] = _ONE
    for t in range(length - 1, -1, -1):
        _clear(spare, behind)
        _mix(spare[ahead], edge + 1, odds[1], 0, spare, behind)
        share = _ONE / _multiply(spare, product, out, t, spare, behind)
        for i in range(edge if sign else 0):
            _add(pairs, i, spare, ahead, np.float32(sign * share * out[t, i]))
        _clear(out, t)
        _add(out, t, spare, product, share)
        _scale(spare, ahead, _ONE / _multiply(spare, ahead, spare, behind, potentials, t))
    share = _ONE / _multiply(spare, product, spare, ahead, odds[0], edge)
    _add(pairs, edge, spare, ahead, np.float32(sign * share))


@kernel
def score_tokens(
    starts: np.ndarray,
    rows: np.ndarray,
    words: np.ndarray,
    vectors: np.ndarray,
    weights: np.ndarray,
    scores: np.ndarray,
) -> None:
    for sentence in range(len(starts) - 1):
        a, b = starts[sentence], starts[sentence + 1]
        _score_sentence(rows[a:b], words[a:b], vectors, weights, 0, 0.0, scores[a:b])


@kernel
def find_posteriors(
    starts: np.ndarray,
    scores: np.ndarray,
    moves: np.ndarray,
    odds: np.ndarray,
    spare: np.ndarray,
    out: np.ndarray,
) -> None:
    """Write each token's distribution over tags. ``scores`` is overwritten."""
    _exponentiate_moves(moves, odds)
    for sentence in range(len(starts) - 1):
        a, b = starts[sentence], starts[sentence + 1]
        if b > a:
            _exponentiate(scores[a:b], b - a, len(moves) - 1)
            _posteriors(scores[a:b], b - a, odds, out[a:b], odds[2], 0.0, spare)


@kernel
def find_paths(starts: np.ndarray, scores: np.ndarray, moves: np.ndarray, tags: np.ndarray) -> None:
    """Viterbi. ``scores`` is overwritten with those of the best path to each token and tag."""
    edge = len(moves) - 1
    for sentence in range(len(starts) - 1):
        a, b = starts[sentence], starts[sentence + 1]
        for t in range(a, b):
            for lane in range(0, scores.shape[1], LANES):
                best = load(row(moves, edge), lane) if t == a else splat(np.float32(-np.inf))
                for i in range(edge if t > a else 0):
                    best = larger(best, splat(scores[t - 1, i]) + load(row(moves, i), lane))
                store(row(scores, t), lane, load(row(scores, t), lane) + best)
        following = edge
        for t in range(b - 1, a - 1, -1):
            tag = 0
            for i in range(1, edge):
                if scores[t, i] + moves[i, following] > scores[t, tag] + moves[tag, following]:
                    tag = i
            tags[t] = following = tag


@kernel
def train_epoch(
    order: np.ndarray,
    rates: np.ndarray,
    starts: np.ndarray,
    rows: np.ndarray,
    words: np.ndarray,
    vectors: np.ndarray,
    evidence: np.ndarray,
    weights: np.ndarray,
    moves: np.ndarray,
    squares: np.ndarray,
    counter: int,
    dropout: float,
    odds: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Take a step for each sentence of ``order``, up the log of the expected ``evidence``.

    The gradient is the posterior with the evidence less that without. The step is Adagrad's, with
    one sum of ``squares`` for each row of ``weights`` and then of ``moves``; a word's vector has
    only its first row's.
    """
    dim, features, threshold = vectors.shape[1], rows.shape[1], int(dropout * 2**32)
    potentials, free, slopes, spare, pairs = scratch[0], scratch[1], scratch[2], scratch[3], odds[2]
    for step in range(len(order)):
        a, b, rate = starts[order[step]], starts[order[step] + 1], rates[step]
        length, first = b - a, counter + a * features
        _score_sentence(rows[a:b], words[a:b], vectors, weights, first, dropout, potentials)
        _exponentiate(potentials, length, len(moves) - 1)
        _exponentiate_moves(moves, odds)
        _posteriors(potentials, length, odds, free, pairs, -1.0, spare)
        for t in range(length):
            _multiply(potentials, t, potentials, t, evidence, a + t)
        _posteriors(potentials, length, odds, slopes, pairs, 1.0, spare)

        for i in range(len(moves)):
            _multiply(pairs, i, pairs, i, odds[0], i)
            squares[len(weights) + i] += _multiply(spare, 0, pairs, i, pairs, i)
            _add(moves, i, pairs, i, rate / np.sqrt(squares[len(weights) + i]))
            _clear(pairs, i)
        for t in range(length):
            _add(slopes, t, free, t, -_ONE)
            square = _multiply(spare, 0, slopes, t, slopes, t)
            if square < _NEGLIGIBLE:
                continue
            for f in range(features):
                if not _dropped(first + t * features + f, threshold):
                    at = 3 * dim + rows[a + t, f]
                    squares[at] += square
                    _add(weights, at, slopes, t, rate / np.sqrt(squares[at]))
            for near in range(max(t - 1, 0), min(t + 2, length) if dim else 0):
                at, vector = (near - t + 1) * dim, vectors[words[a + near]]
                squares[at] += square / np.float32(dim)
                size = rate / np.sqrt(squares[at])
                for i in range(dim):
                    _add(weights, at + i, slopes, t, size * vector[i])
