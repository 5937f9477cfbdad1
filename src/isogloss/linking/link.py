"""Links for any number of lines, in batches of bounded memory."""

from collections.abc import Iterator
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from isogloss.core import progress
from isogloss.core.limits import MAX_LINKED_WORDS
from isogloss.linking.model import Lines, fit
from isogloss.text.corpus import Corpus
from isogloss.text.lexicon import Lexicon

_CELLS_PER_BATCH = 12_000_000
_MOST_CARRIED = 200_000  # Pairs of words whose links one batch hands to the next.
_Known = tuple[np.ndarray, np.ndarray, np.ndarray]  # Left words, right words, links.


class Links(NamedTuple):
    """Each link's line, its two places in that line, and its chance. They are in that order."""

    line: np.ndarray
    left: np.ndarray
    right: np.ndarray
    weight: np.ndarray


class Batch(NamedTuple):
    """Some ``lines``, with their links, and each side's tokens' odds as a `Grid` has them."""

    lines: np.ndarray
    links: Links
    odds: tuple[np.ndarray, np.ndarray]


def batches(
    left: Corpus,
    right: Corpus,
    known: Lexicon | None,
    least: float,
    wanted: np.ndarray | bool = True,
) -> Iterator[Batch]:
    """Link the ``wanted`` lines of two corpora, but for those that are empty or too long on a side.

    The commonest links of earlier batches are a prior for the next, as ``known`` pairs are.
    """
    lengths = np.diff([left.starts, right.starts])
    fits = (lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= MAX_LINKED_WORDS)
    lines = np.flatnonzero(fits & wanted)
    if not len(lines):
        return
    cells = np.cumsum(lengths.prod(axis=0)[lines])
    ends = np.linspace(0, cells[-1], -(-cells[-1] // _CELLS_PER_BATCH) + 1)
    words, given = _numbered(known or Lexicon([], []), left, right)
    carried = csr_array((len(words[0]), len(words[1])), dtype=np.float32)
    with progress.task("Matching words", len(lines), "lines") as advance:
        for first, last in pairwise(np.searchsorted(cells, ends, "right")):
            prior = _strongest(given + carried)
            sides = [
                _gather(corpus, lines[first:last], spellings, extra)
                for corpus, spellings, extra in zip((left, right), words, prior, strict=False)
            ]
            grid = fit(sides[0], sides[1], prior[2])
            found = np.flatnonzero(grid.shares[: grid.starts[last - first]] > least)
            line = np.searchsorted(grid.starts, found, "right") - 1
            places = np.divmod(found - grid.starts[line], np.diff(sides[1].starts)[line])
            links = Links._make(
                [*np.array([lines[first + line], *places], np.int32), grid.shares[found]]
            )
            carried += count_pairs(left, right, links, carried.shape)
            advance(last - first)
            own, other = (side.starts[last - first] for side in sides)
            yield Batch(lines[first:last], links, (grid.left_odds[:own], grid.right_odds[:other]))


def count_pairs(left: Corpus, right: Corpus, links: Links, shape: tuple[int, int]) -> csr_array:
    """Return the expected number of links of each left word with each right word."""
    lefts = left.tokens[left.starts[links.line] + links.left]
    rights = right.tokens[right.starts[links.line] + links.right]
    return csr_array((links.weight, (lefts, rights)), shape)


def _numbered(known: Lexicon, left: Corpus, right: Corpus) -> tuple[list[list[str]], csr_array]:
    """Return each side's words, then those that only ``known`` has, and its pairs of words.

    An entry with a phrase shares its weight among its pairs of words.
    """
    indexes = [{word: at for at, word in enumerate(each.words)} for each in (left, right)]
    places: list[tuple[int, ...]] = []
    weights = []
    for pair in known.pairs():
        parts = [
            [index.setdefault(word, len(index)) for word in entry.split()]
            for index, entry in zip(indexes, (pair.source, pair.target), strict=True)
        ]
        places += product(*parts)
        weights += [pair.weight / len(parts[0]) / len(parts[1])] * len(parts[0]) * len(parts[1])
    shape, both = (len(indexes[0]), len(indexes[1])), np.array(places, np.int32).reshape(-1, 2).T
    return [list(index) for index in indexes], csr_array(
        (np.array(weights, np.float32), both), shape
    )


def _strongest(counts: csr_array) -> _Known:
    pairs = coo_array(counts)
    kept = np.argsort(-pairs.data, kind="stable")[:_MOST_CARRIED]
    return pairs.row[kept], pairs.col[kept], pairs.data[kept]


def _gather(corpus: Corpus, lines: np.ndarray, words: list[str], extra: np.ndarray) -> Lines:
    """Return some lines of a corpus, then a line for each ``extra`` word."""
    chosen = corpus.sentences(lines)
    used, tokens = np.unique(np.r_[chosen.tokens, extra], return_inverse=True)
    starts = np.r_[chosen.starts, chosen.starts[-1] + 1 + np.arange(len(extra))]
    return Lines([words[at] for at in used.tolist()], tokens.astype(np.int32), starts)
