"""An orthogonal map for each layer, fitted to the linked words of parallel text."""

from collections.abc import Iterable, Sequence
from itertools import islice, pairwise

import numpy as np

from isogloss.core.errors import InputError
from isogloss.research.contextual.layers import LAYERS, Encoded, Layers
from isogloss.tasks.tag.text import Text, splitter
from isogloss.tasks.tag.translations import link_tokens
from isogloss.text.tokenizer import Tokenizer

MOST_PAIRS, _MOST_WORDS, _MOST_PIECES = 30_000, 99, 175

Places = list[tuple[int, int]]


def fit_maps(layers: Layers, lines: Sequence[tuple[str, str]], encoded_pairs: int) -> np.ndarray:
    """Return layers by source by target values. All lines are linked, and the first are encoded."""
    tokenizer = Tokenizer()
    split = splitter(tokenizer, fine=True)
    pairs = ((split(source), split(target)) for source, target in lines)
    short = list(islice((x for x in pairs if max(map(len, x)) <= _MOST_WORDS), MOST_PAIRS))
    if not short:
        raise InputError(f"no parallel line has 1 to {_MOST_WORDS} words a side. Give sentences.")
    sides = [[pair[side] for pair in short] for side in (0, 1)]

    def fit() -> np.ndarray:
        texts = [*map(Text.of, sides)]
        texts = [text.respelled([tokenizer.word(w) or w for w in text.words]) for text in texts]
        links = link_tokens(texts[0], texts[1], len(short), None).T.tocsr()
        sizes = [[sum(map(len, each)) for each in layers.pieces(side)] for side in sides]
        kept = np.flatnonzero(np.max(sizes, axis=0) <= _MOST_PIECES)[:encoded_pairs]
        source, target = ([slice(*each) for each in pairwise(text.starts)] for text in texts)
        places = [
            one_to_one(zip(*links[source[i], target[i]].nonzero(), strict=True)) for i in kept
        ]
        states = [layers.encode([side[i] for i in kept], keep=False) for side in sides]
        return rotations(zip(states[0], states[1], places, strict=True), layers.dim)

    return layers.cached(["maps", sides, encoded_pairs], fit)


def one_to_one(links: Iterable[tuple[int, int]]) -> Places:
    """Drop each link that repeats a place of the last one kept."""
    kept: Places = []
    for link in sorted(links):
        if not kept or (link[0] != kept[-1][0] and link[1] != kept[-1][1]):
            kept.append(link)
    return kept


def rotations(sentences: Iterable[tuple[Encoded, Encoded, Places]], dim: int) -> np.ndarray:
    """Procrustes, with a row for each link: the means of its words' pieces, as they are."""
    products = np.zeros((LAYERS, dim, dim))
    for *sides, links in sentences:
        source, target = (
            _word_means(side)[[link[number] for link in links]] for number, side in enumerate(sides)
        )
        products += source.transpose(1, 2, 0) @ target.transpose(1, 0, 2)
    left, _, right = np.linalg.svd(products)
    return (left @ right).astype(np.float32)


def _word_means(sentence: Encoded) -> np.ndarray:
    sums = np.add.reduceat(sentence.states.astype(np.float32), sentence.bounds)[:-1]
    return sums / np.diff(sentence.bounds).astype(np.float32)[:, None, None]
