"""Maps that bring separately trained languages into one space, along their dictionaries."""

import logging
from collections.abc import Collection, Iterator, Mapping

import numpy as np

from isogloss.alignment.evidence import weigh_evidence
from isogloss.alignment.induction import candidates, mutual_pairs
from isogloss.alignment.maps import Maps
from isogloss.alignment.methods import align_arrays
from isogloss.alignment.vecmap import whitened_maps
from isogloss.core.numerics import unit
from isogloss.methods.auto.parts import spelling_table
from isogloss.methods.auto.usage import Monolingual
from isogloss.text.lexicon import LanguagePair, Lexicon

logger = logging.getLogger(__name__)

_SEARCH_WORDS = 10_000
_FEWEST_SEEDS = 10
_ROUNDS = ((1000, 8), (5000, 2))  # Of self-learning, below so many dictionary pairs.
_LEAST_WEIGHT = 0.15
_GUESS_WEIGHT = 0.5  # Of a pair that is only spelled alike, or was induced.
_SPELLING_WEIGHT = 0.4  # Beside the mapped vectors, when pairs are induced.


def place(
    models: Mapping[str, Monolingual], lexicons: Mapping[LanguagePair, Lexicon], hub: str
) -> dict[str, dict[str, np.ndarray]]:
    """Return the matrix of each block ("meaning", "context") and language, for centred rows."""
    links = {
        (child, parent): _pairs(models[child], models[parent], (child, parent), lexicons)
        for child, parent in _tree(models, lexicons, hub)
    }
    placed = {}
    for block in ("meaning", "context"):
        maps = {
            (child, parent): whitened_maps(
                models[child].centred(block), models[parent].centred(block), *weighted
            )
            for (child, parent), weighted in links.items()
        }
        placed[block] = _in_one_frame(maps, hub, models[hub].language.dim)
    return placed


def _tree(
    codes: Collection[str], linked: Collection[LanguagePair], hub: str
) -> Iterator[LanguagePair]:
    """Yield (child, parent) from the hub outwards. Without a dictionary, the hub is the parent."""
    placed, waiting = [hub], [code for code in codes if code != hub]
    while waiting:
        edges = ((c, p) for p in placed for c in waiting if (c, p) in linked or (p, c) in linked)
        child, parent = next(edges, (waiting[0], hub))
        yield child, parent
        placed.append(child)
        waiting.remove(child)


def _in_one_frame(maps: Mapping[LanguagePair, Maps], hub: str, dim: int) -> dict[str, np.ndarray]:
    """Turn every pair's maps to the first one's axes, on which the languages agree best first."""
    frames: dict[str, np.ndarray] = {}
    matrices, for_hub = {}, []
    for (child, parent), found in maps.items():
        own = np.eye(dim) if found.target is None else found.target
        turn = _rotation(own).T @ frames.setdefault(parent, _rotation(own))
        matrices[child] = found.source @ turn
        frames[child] = _rotation(matrices[child])
        if parent == hub:
            for_hub.append(own @ turn)
    matrices[hub] = np.mean(for_hub or [np.eye(dim)], axis=0)
    return {code: matrix.astype(np.float32) for code, matrix in matrices.items()}


def _rotation(matrix: np.ndarray) -> np.ndarray:
    left, _, right = np.linalg.svd(matrix)
    return left @ right


def _pairs(
    source: Monolingual,
    target: Monolingual,
    pair: LanguagePair,
    lexicons: Mapping[LanguagePair, Lexicon],
) -> tuple[np.ndarray, np.ndarray]:
    """Return pairs of rows and their weights. Where the dictionary is small, guesses join it."""
    indexes, words = (source.language.index, target.language.index), source.language.words
    lexicon = lexicons.get(pair, Lexicon([], [], []))
    rows, strengths = lexicon.all_rows(*indexes), np.array(lexicon.weights or [])
    usable = (strengths >= _LEAST_WEIGHT) & (rows >= 0).all(axis=1)
    listed = rows[usable]
    if not (source.counts.any() and target.counts.any()):  # A language with no text has no usage.
        return np.zeros((1, 2), np.int64), np.ones(1)
    tables = source.centred("meaning"), target.centred("meaning")

    def with_guesses(guesses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        pairs = np.concatenate([listed, guesses[~np.isin(guesses[:, 0], listed[:, 0])]])
        left, right = pairs.T
        # A rare word's vector is noisy, and a word with many translations is near none of them.
        evidence = np.minimum(np.minimum(source.counts[left], target.counts[right]), 1000) ** 0.25
        weights = evidence / np.sqrt(np.bincount(left)[left] * np.bincount(right)[right])
        weights[: len(listed)] *= strengths[usable]
        weights[len(listed) :] *= _GUESS_WEIGHT
        return pairs, weights

    rounds = next((count for limit, count in _ROUNDS if len(listed) < limit), 0)
    guesses = Lexicon(words, words).rows(*indexes) if rounds else listed[:0]
    if not len(listed) and len(guesses) < _FEWEST_SEEDS:
        found = align_arrays(*tables, method="vecmap-unsupervised")
        guesses = _induced((found.map_source(tables[0]), found.map_target(tables[1])))
    spelling = spelling_table(source.language.dim, 1)
    codes = [
        spelling.vectors(each.language.words[: _SEARCH_WORDS * bool(rounds)])
        for each in (source, target)
    ]
    for _ in range(rounds):
        mapped = whitened_maps(*tables, *with_guesses(guesses))(
            *(t[:_SEARCH_WORDS] for t in tables)
        )
        spelled = zip(mapped, codes, strict=True)
        guesses = _induced([np.hstack([rows, _SPELLING_WEIGHT * code]) for rows, code in spelled])
    if not len(listed) and not weigh_evidence(*mapped).convincing:
        logger.warning("%s and %s did not align: expect only like spellings to translate", *pair)
    return with_guesses(guesses)


def _induced(tables: Collection[np.ndarray]) -> np.ndarray:
    source, target = (unit(table[:_SEARCH_WORDS]) for table in tables)
    return mutual_pairs(*candidates(source, target))
