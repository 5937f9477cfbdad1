"""Learns `Frames` from translated lines.

Links seldom give "not" to the verb that holds it. So each small word of a translation is shared
among the words whose own translations stand near it, by how well their features foretell it. That
is expectation-maximisation, with a step of AdaGrad for each block of lines.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from isogloss.glossing.context import hashed, hashes
from isogloss.glossing.frame_kernels import add_weights, step_weights
from isogloss.glossing.frames import (
    NEGATIONS,
    NEIGHBOURS,
    Frames,
    feature_table,
    neighbour_features,
    neighbours,
    own_features,
    uncontracted,
)
from isogloss.morphology.model import Morphology
from isogloss.text.corpus import Corpus
from isogloss.text.lexicon import LanguagePair

_MOST_WORDS, _LEAST_SHARE, _FEWEST_USES = 110, 8e-4, 12
_ENDINGS = 10
_COMMON = 40  # Uses.
_LINES_PER_STEP, _EPOCHS = 60, 3
_NEAR = {-2: 0.05, -1: 0.2, 1: 1.0, 2: 0.7, 3: 0.4, 4: 0.15}  # From a small word to a stem's.
_BESIDE, _ANYWHERE = 0.3, 0.03  # For the neighbours of the word that has that stem, and for any.
_UNLINKED = 0.003
_UNEXPLAINED = 0.01
_LEAST_WEIGHT = 0.2


class _Block(NamedTuple):
    """Some lines. A cell joins a token with a use of a small word, and says how near they are."""

    by_token: tuple[np.ndarray, np.ndarray]  # The starts of each token's features, and those.
    by_feature: tuple[np.ndarray, ...]  # The features that it has, their starts, and their tokens.
    tokens: np.ndarray
    uses: np.ndarray
    nearness: np.ndarray
    labels: np.ndarray  # Of each use, as are the places.
    places: np.ndarray
    stem_places: np.ndarray  # Of each token's own translation, or -1.
    endings: np.ndarray  # Its last letter's label, or -1.


def learn_frames(
    pair: LanguagePair, source: Corpus, target: Corpus, links: csr_array, morphology: Morphology
) -> Frames | None:
    """``links`` has the share of each source word's uses that is linked to each target word."""
    uses = Counter[str]()
    for word, count in zip(target.words, np.bincount(target.tokens).tolist(), strict=False):
        uses.update(dict.fromkeys(uncontracted(word), count))
    least = max(_FEWEST_USES, _LEAST_SHARE * uses.total())
    ranked = sorted(uses, key=lambda word: (-uses[word], word))
    needed = NEGATIONS.union(*(own for own in map(uncontracted, target.words) if len(own) > 1))
    words = [word for word in ranked[:_MOST_WORDS] if uses[word] >= least]
    words += [w for w in ranked[len(words) :] if w in needed and uses[w] >= _FEWEST_USES]
    if not words:
        return None
    last_letters = Counter(word[-1] for word in ranked[len(words) :])
    endings = [letter for letter, _ in last_letters.most_common(_ENDINGS)]
    counts = np.bincount(source.tokens)
    common = sorted(source.spell(np.flatnonzero(counts >= _COMMON)))
    keys, features = _features(source, morphology, set(common))
    blocks = list(_blocks(source, target, links, features, words, endings))
    weights, bias, usual, orders = _fit(blocks, len(keys), len(words), len(endings))
    table = csr_array(weights * (np.abs(weights) >= _LEAST_WEIGHT))
    kept = np.flatnonzero(np.diff(table.indptr))
    if not (table := table[kept]).nnz:
        return None
    arrays = table.indptr, table.indices.astype(np.uint8), table.data.astype(np.float16)
    return Frames(pair, words, endings, common, keys[kept], *arrays, bias, usual, *orders)


def _features(
    source: Corpus, morphology: Morphology, common: set[str]
) -> tuple[np.ndarray, csr_array]:
    """The hashes of those that come twice or more, and a row for each token."""
    used, tokens = np.unique(source.tokens, return_inverse=True)
    words = source.spell(used)
    groups = [([own_features(each, common) for each in morphology.analyse(words)], tokens)]
    for side in NEIGHBOURS:
        own = [neighbour_features(word, side, common) for word in [*words, ""]]
        groups.append((own, neighbours(tokens, source.starts, side, len(words))))
    keys = np.unique(hashes({each for lists, _ in groups for row in lists for each in row}))
    first, *others = (feature_table(lists, keys)[rows] for lists, rows in groups)
    hashed.cache_clear()
    table = sum(others, first)
    kept = np.flatnonzero(np.bincount(table.indices, minlength=len(keys)) > 1)
    return keys[kept], table[:, kept]


def _blocks(
    source: Corpus,
    target: Corpus,
    links: csr_array,
    features: csr_array,
    words: list[str],
    endings: list[str],
) -> Iterator[_Block]:
    index = {word: at for at, word in enumerate(words)}
    parts = [(*uncontracted(word), "")[:2] for word in target.words]
    labels = np.array([[index.get(part, -1) for part in each] for each in parts])
    last = np.array([endings.index(w[-1]) if w[-1] in endings else -1 for w in target.words])
    # Lines of like length go together, so that little of a block is padding.
    lengths = np.diff([source.starts, target.starts])
    order = np.argsort(lengths.max(axis=0), kind="stable")
    for first, end in pairwise([*range(0, len(order), _LINES_PER_STEP), len(order)]):
        (rows, has_left), (at, has_right) = (_padded(s, order[first:end]) for s in (source, target))
        left, right = source.tokens[rows], target.tokens[at]
        is_cell = has_left[:, :, None] & has_right[:, None]
        shares = np.zeros(is_cell.shape, np.float32)
        cells = np.nonzero(is_cell)
        shares[cells] = links[left[cells[0], cells[1]], right[cells[0], cells[2]]]
        is_small = (labels[right] >= 0).any(axis=2)
        linked, nearness = _nearness(shares, has_left, has_right)
        line, place, part = np.nonzero((labels[right] >= 0) & has_right[:, :, None])
        near = (nearness * is_cell)[line, :, place]
        use, token = np.nonzero(near > 0.03 * near.max(axis=1, keepdims=True, initial=0))
        numbers = np.cumsum(has_left).reshape(has_left.shape) - 1
        linked *= ~is_small[:, None]
        best, has_stem = linked.argmax(axis=2), (linked.max(axis=2) > 0.5)[has_left]
        own = features[rows[has_left]]
        uses = own.data.astype(np.int64)  # A token may have a feature twice.
        starts, columns = np.r_[0, uses.cumsum()][own.indptr], own.indices.repeat(uses)
        ranked, owners = columns.argsort(), np.arange(own.shape[0]).repeat(np.diff(starts))
        used, firsts = np.unique(columns[ranked], return_index=True)
        yield _Block(
            (starts, columns.astype(np.int32)),
            (used.astype(np.int32), np.r_[firsts, len(columns)], owners[ranked].astype(np.int32)),
            *(numbers[line[use], token], use, near[use, token]),
            *(labels[right[line, place], part], place + part / 2),
            np.where(has_stem, best[has_left], -1),
            np.where(has_stem, last[np.take_along_axis(right, best, 1)][has_left], -2),
        )


def _padded(corpus: Corpus, lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """By line and place: the token's number, and whether there is one."""
    starts, ends = corpus.starts[lines, None], corpus.starts[lines + 1, None]
    rows = starts + np.arange((ends - starts).max())
    return np.minimum(rows, ends - 1), rows < ends


def _nearness(
    shares: np.ndarray, has_left: np.ndarray, has_right: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """By line, source place and target place: the chance of a link, and how near to one it is."""
    left, right = (
        ((each.cumsum(axis=1) - 0.5) / each.sum(axis=1, keepdims=True)).astype(np.float32)
        for each in (has_left, has_right)
    )
    diagonal = np.exp(-5 * np.abs(left[:, :, None] - right[:, None]))
    linked = shares * diagonal
    linked /= linked.sum(axis=1, keepdims=True) + _UNLINKED
    near = np.zeros_like(linked)
    for step, weight in _NEAR.items():
        to, of = (
            (slice(None, -step), slice(step, None))
            if step > 0
            else (slice(-step, None), slice(step))
        )
        near[:, :, to] += weight * linked[:, :, of]
    spread = near + linked + _ANYWHERE * diagonal
    spread[:, 1:] += _BESIDE * near[:, :-1]
    spread[:, :-1] += _BESIDE * near[:, 1:]
    return linked, spread


def _fit(blocks: list[_Block], features: int, words: int, endings: int) -> tuple[np.ndarray, ...]:
    """Return the weights, the bias, each label's share of the tokens, and the tables of order."""
    tokens = sum(len(each.endings) for each in blocks)
    last = np.concatenate([each.endings for each in blocks])
    counts = np.bincount(np.concatenate([each.labels for each in blocks]), minlength=words)
    by_ending = (np.bincount(last[last >= 0], minlength=endings) + 1) / ((last > -2).sum() + 2)
    usual = np.r_[np.minimum((counts + 1) / tokens, 0.5), by_ending].astype(np.float32)
    bias = np.log(usual / (1 - usual))
    weights, squares = np.zeros((2, features, words + endings), np.float32)
    orders, random = np.zeros((2, words + 1, words + 1), np.float32), np.random.default_rng(1)
    for epoch in range(1, _EPOCHS + 1):
        for block in map(blocks.__getitem__, random.permutation(len(blocks))):
            odds = np.tile(bias, (len(block.endings), 1))
            add_weights(*block.by_token, weights, odds)
            errors = 1 / (1 + np.exp(-odds.clip(-30, 30)))
            cells = block.tokens, block.labels[block.uses]
            shares = errors[cells] * block.nearness
            shares /= np.bincount(block.uses, shares)[block.uses] + _UNEXPLAINED * usual[cells[1]]
            np.subtract.at(errors, cells, shares)
            errors[block.endings == -2, words:] = 0
            errors[block.endings >= 0, words + block.endings[block.endings >= 0]] -= 1
            step_weights(*block.by_feature, errors, weights, squares, np.empty_like(bias))
            if epoch == _EPOCHS:
                _count_order(orders, block, shares > 0.5)
    return weights, bias, usual, orders


def _count_order(orders: np.ndarray, block: _Block, is_sure: np.ndarray) -> None:
    stems, uses = np.flatnonzero(block.stem_places >= 0), block.uses[is_sure]
    tokens, places = (
        np.r_[block.tokens[is_sure], stems],
        np.r_[block.places[uses], block.stem_places[stems]],
    )
    order = np.lexsort((places, tokens))
    labels = np.r_[block.labels[uses], np.full(len(stems), -1)][order]
    tokens, places = tokens[order], places[order]
    np.add.at(orders[0], (labels, labels), 1)
    for step in range(1, 5):
        at = np.flatnonzero((tokens[:-step] == tokens[step:]) & (labels[:-step] != labels[step:]))
        for table, reach in zip(orders, (4, 1), strict=True):
            near = at[places[at + step] - places[at] <= reach]
            np.add.at(table, (labels[near], labels[near + step]), 1)
