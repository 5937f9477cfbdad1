"""Fits sentence vectors to what is translated."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array

from isogloss.core.memory import return_gaps
from isogloss.core.numerics import blocks, evenly, unit
from isogloss.core.threads import in_parallel
from isogloss.sentences.encoder import (
    MAX_N,
    MIN_N,
    LanguageFit,
    NgramGuess,
    SentenceEncoder,
    SentenceModel,
    Weighed,
)
from isogloss.sentences.whitening import mean_word, shrinking, word_whitening
from isogloss.space.language import Language
from isogloss.text.bags import whole_bag
from isogloss.text.likeness import sounds
from isogloss.text.ngrams import ngram_hashes

_FEWEST = 100  # Examples that are worth fitting to, and lines that say where a language lies.
_PRIOR = 1.0  # On each axis, so many made-up examples agree. With few real ones, little changes.
_POWER, _FLOOR = 0.3, 0.1
_NGRAM_AXES, _NGRAM_SHARE, _NGRAM_RIDGE = 128, 0.5, 1.0
_ITERATIONS, _TEXTS_PER_BLOCK = 5, 1000
_COLUMNS = 32  # Are solved together, so that their n-gram rows stay in the cache.


class Examples(NamedTuple):
    """A language's texts with their translations in the hub: ``lines``, then dictionary entries."""

    own: Sequence[str]
    hub: Sequence[str]
    lines: int


class Side(NamedTuple):
    words: Weighed
    mean: np.ndarray  # The mean word.
    vectors: np.ndarray


def fit_sentences(
    languages: Mapping[str, Language], hub: str, translated: Mapping[str, Examples]
) -> SentenceModel:
    plain = SentenceModel(word_whitening(languages.values()).astype(np.float16))
    axes, hub_mean, fits = None, mean_word(languages[hub]), dict[str, LanguageFit]()
    for code, examples in sorted(translated.items(), key=lambda item: -item[1].lines):
        if len(examples.own) < _FEWEST:
            continue
        own = _side(plain.encoder(languages, code), examples.own, examples.lines)
        other = _side(plain.encoder(languages, hub), examples.hub, examples.lines)
        spread, shared = _moments(own, own), _moments(own, other)
        if axes is None:  # The language with most lines sets what all share.
            axes = _agreed_axes(spread + _moments(other, other), shared)
            shift, hub_mean = other.mean - hub_mean, other.mean
            fits = {name: LanguageFit(mean_word(each) + shift) for name, each in languages.items()}
        own_axes = np.linalg.solve(spread, shared) @ axes
        if examples.lines < _FEWEST:
            fits[code] = replace(fits[code], axes=own_axes)
            continue
        own_axes[:, :_NGRAM_AXES] *= 1 - _NGRAM_SHARE
        targets = other.vectors @ (_NGRAM_SHARE * axes[:, :_NGRAM_AXES])
        # The two sides say the same, so their means differ by language and not by subject.
        mean, words = own.mean - other.mean + hub_mean, own.words
        length = _letters(own, examples.lines) / _letters(other, examples.lines)
        del own, other
        return_gaps()
        guess = _ngram_guess(words, targets, examples.lines)
        fits[code] = LanguageFit(mean, own_axes, guess, length)
    return replace(plain, axes=axes, languages=fits)


def _moments(first: Side, second: Side) -> np.ndarray:
    prior = _PRIOR * np.eye(first.vectors.shape[1], dtype=np.float32)
    return first.vectors.T @ second.vectors + prior


def _agreed_axes(spread: np.ndarray, shared: np.ndarray) -> np.ndarray:
    """Return canonical axes, best first, each as long as the languages agree on it."""
    white = shrinking(spread, 0.5, _FLOOR)
    agreement, axes = np.linalg.eigh(white @ (shared + shared.T) @ white)
    weights = np.maximum(agreement / agreement.max(), 0)
    return np.ascontiguousarray((shrinking(spread, _POWER, _FLOOR) @ axes * weights)[:, ::-1])


def _side(encoder: SentenceEncoder, texts: Sequence[str], lines: int) -> Side:
    return_gaps()
    words = encoder.weigh(whole_bag(texts, encoder.language.tokenizer))
    sums, masses = encoder.sums(words)
    mean = mean_word(encoder.language)
    if lines >= _FEWEST:
        mean = sums[:lines].sum(axis=0) / (masses[:lines].sum() or 1)
    vectors = sums  # In place, as copies would set the peak of memory.
    for rows in blocks(len(sums), _TEXTS_PER_BLOCK):
        vectors[rows] = unit((sums[rows] - masses[rows] * mean) @ encoder.whitening)
    vectors[lines:] -= vectors[lines:].sum(axis=0) / max(len(vectors) - lines, 1)
    return Side(words, mean, vectors)


def _letters(side: Side, lines: int) -> int:
    sample = side.words.counts[evenly(lines, _FEWEST * 3)]
    return sum(map(len, sounds([side.words.words[at] for at in sample.indices.tolist()])))


def _ngram_guess(weighed: Weighed, targets: np.ndarray, lines: int) -> NgramGuess:
    """Ridge regression from texts' n-grams, weighted by rarity, to ``targets``."""
    owners, hashes = ngram_hashes(weighed.words, MIN_N, MAX_N)
    keys, columns = np.unique(hashes, return_inverse=True)
    ngrams = csr_array(
        (np.ones(len(owners), np.float32), (owners, columns)), (len(weighed.words), len(keys))
    )
    roots, counts = np.sqrt(ngrams.sum(axis=1) + 1), weighed.counts.sum(axis=0) @ ngrams
    kept = np.flatnonzero(counts >= 2)
    rarity = np.log1p(len(targets) / counts[kept])
    rarity /= np.sqrt(counts[kept] @ rarity**2 / counts.sum())
    ngrams = csr_array(
        diags_array(1 / roots) @ ngrams[:, kept] @ diags_array(rarity), dtype=np.float32
    )
    words, squares = weighed.ngram_weights()
    words = csr_array(diags_array(1 / np.sqrt(squares + 1e-12)) @ words, dtype=np.float32)
    problem = _Centred(words, ngrams, words[:lines].mean(axis=0) @ ngrams)

    def solved(columns: slice) -> tuple[np.ndarray, np.ndarray]:
        rows = problem.solve(targets[:, columns].copy())
        return (rows * rarity[:, None].astype(np.float32)).astype(np.float16), problem.mean @ rows

    parts = in_parallel(solved, blocks(targets.shape[1], _COLUMNS))
    return NgramGuess(keys[kept], *map(np.hstack, zip(*parts, strict=True)))


class _Centred:
    """The matrix ``words @ ngrams - mean``, kept as its factors, which are far sparser."""

    def __init__(self, words: csr_array, ngrams: csr_array, mean: np.ndarray) -> None:
        self.mean, self._factors = mean.astype(np.float32), (words, ngrams)
        self._transposed = words.T.tocsr(), ngrams.T.tocsr()
        self._overlaps = words @ (ngrams @ self.mean)

    def solve(self, targets: np.ndarray) -> np.ndarray:
        """Conjugate gradients on the dual problem, which has a row for each text."""
        duals, residual, direction = np.zeros_like(targets), targets, targets.copy()
        error = np.vdot(residual, residual)
        for _ in range(_ITERATIONS):
            if not error:
                break
            image = self._gram(direction) + _NGRAM_RIDGE * direction
            step = error / np.vdot(direction, image)
            duals += step * direction
            residual = residual - step * image
            error, before = np.vdot(residual, residual), error
            direction = residual + error / before * direction
        return self._back(duals) - np.outer(self.mean, duals.sum(axis=0))

    def _back(self, duals: np.ndarray) -> np.ndarray:
        return self._transposed[1] @ (self._transposed[0] @ duals)

    def _gram(self, duals: np.ndarray) -> np.ndarray:
        total, overlaps = duals.sum(axis=0), self._overlaps
        product = self._factors[0] @ (self._factors[1] @ self._back(duals))
        return product - np.outer(overlaps - self.mean @ self.mean, total) - overlaps @ duals
