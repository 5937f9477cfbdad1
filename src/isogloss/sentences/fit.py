"""Fits a finished space's sentence vectors to what is translated: see docs/sentences.md."""

from collections import Counter
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array
from threadpoolctl import threadpool_limits

from isogloss.core.threads import thread_count
from isogloss.inputs.parallel import Bitext
from isogloss.sentences import seen
from isogloss.sentences.encoder import MAX_N, MIN_N, MODEL, SentenceEncoder, Weighed
from isogloss.sentences.whitening import mean_word, shrinking, whitening
from isogloss.space.space import Space
from isogloss.space.storage import Model
from isogloss.space.transform import unit
from isogloss.text.bags import whole_bag
from isogloss.text.lexicon import lexicon_between
from isogloss.text.likeness import sounds
from isogloss.text.ngrams import ngram_hashes

_FEWEST = 100  # Examples that are worth fitting to, and lines that say where a language lies.
_MOST_LINES, _MOST_WORDS, _MOST_ENTRIES = 12_000, 250_000, 6000  # For each language.
_LONGEST = 250  # Words in a line.
_PRIOR = 1.0  # On each axis, so many made-up examples agree. With few real ones, little changes.
_POWER, _FLOOR = 0.3, 0.1
_NGRAM_AXES, _NGRAM_SHARE, _NGRAM_RIDGE = 128, 0.5, 1.0
_ITERATIONS = 5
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
    space: Space, bitexts: Sequence[Bitext], pretrained: Collection[str]
) -> dict[str, Model]:
    """Return the entry of `Space.models` that `Space.encode` reads."""
    model: Model = {"whitening": whitening(space.languages.values()).astype(np.float16)}
    hub = _hub(space, bitexts, pretrained)
    found = {code: _examples(space, bitexts, code, hub) for code in space.languages if code != hub}
    axes, hub_mean = None, mean_word(space[hub])
    for code, examples in sorted(found.items(), key=lambda item: -item[1].lines):
        if len(examples.own) < _FEWEST:
            continue
        encoders = [SentenceEncoder.of(space.languages, each, model) for each in (code, hub)]
        own, other = (
            _side(*each, examples.lines) for each in zip(encoders, examples[:2], strict=True)
        )
        spread, shared = _moments(own, own), _moments(own, other)
        if axes is None:  # The language with most lines sets what all share.
            axes = model["axes"] = _agreed_axes(spread + _moments(other, other), shared)
            shift, hub_mean = other.mean - hub_mean, other.mean
            model |= {f"mean:{c}": mean_word(space[c]) + shift for c in space.languages}
        parts = {"axes": np.linalg.solve(spread, shared) @ axes}
        if examples.lines >= _FEWEST:
            # The two sides say the same, so their means differ by language and not by subject.
            parts["mean"] = own.mean - other.mean + hub_mean
            ratio = _letters(own, examples.lines) / _letters(other, examples.lines)
            parts["length"] = np.array([ratio])
            parts["axes"][:, :_NGRAM_AXES] *= 1 - _NGRAM_SHARE
            targets = other.vectors @ (_NGRAM_SHARE * axes[:, :_NGRAM_AXES])
            parts |= _ngram_rows(own.words, targets, examples.lines)
        model |= {f"{name}:{code}": part for name, part in parts.items()}
    return {MODEL: model, seen.MODEL: _line_hashes(bitexts)}


def _moments(first: Side, second: Side) -> np.ndarray:
    prior = _PRIOR * np.eye(first.vectors.shape[1], dtype=np.float32)
    return first.vectors.T @ second.vectors + prior


def _agreed_axes(spread: np.ndarray, shared: np.ndarray) -> np.ndarray:
    """Return canonical axes, best first, each as long as the languages agree on it."""
    white = shrinking(spread, 0.5, _FLOOR)
    agreement, axes = np.linalg.eigh(white @ (shared + shared.T) @ white)
    weights = np.maximum(agreement / agreement.max(), 0)
    return np.ascontiguousarray((shrinking(spread, _POWER, _FLOOR) @ axes * weights)[:, ::-1])


def _line_hashes(bitexts: Sequence[Bitext]) -> Model:
    hashes: Model = {}
    for bitext in bitexts:
        for code, side in zip(bitext.pair, bitext.sides, strict=True):
            new = seen.line_hashes(side.words, side.tokens, side.starts)
            hashes[code] = np.union1d(hashes.get(code, new), new)
    return hashes


def _hub(space: Space, bitexts: Sequence[Bitext], pretrained: Collection[str]) -> str:
    """Of the languages that others are translated into, the one with the best vectors."""
    lines = Counter(code for bitext in bitexts for code in bitext.pair)
    uses = lines or Counter(code for pair in space.lexicons for code in pair)

    def merit(code: str) -> tuple[bool, int, int]:
        tokens = space.metadata.get("tokens", {}).get(code, 0)
        return code in uses and code in pretrained, uses[code], tokens

    return max(reversed(space.languages), key=merit)


def _examples(space: Space, bitexts: Sequence[Bitext], code: str, hub: str) -> Examples:
    pairs = next((_lines(each, hub) for each in bitexts if {*each.pair} == {code, hub}), [])
    lines, entries = len(pairs), lexicon_between(space.lexicons, code, hub).entries
    chosen = _spread(len(entries.sources), min(len(entries.sources), _MOST_ENTRIES))
    pairs += [(entries.sources[at], entries.targets[at]) for at in chosen]
    return Examples([own for own, _ in pairs], [other for _, other in pairs], lines)


def _lines(bitext: Bitext, hub: str) -> list[tuple[str, ...]]:
    order = 1 if bitext.pair[1] == hub else -1
    lengths = bitext.lengths[:, : len(bitext.lines)]
    usable = np.flatnonzero((lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= _LONGEST))
    share = min(_MOST_WORDS / max(lengths[:, usable].sum(axis=1).max(), 1), 1)
    count = min(int(share * len(usable)), _MOST_LINES)
    return [bitext.lines[at][::order] for at in usable[_spread(len(usable), count)]]


def _spread(total: int, count: int) -> np.ndarray:
    return np.arange(count) * total // max(count, 1)


def _side(encoder: SentenceEncoder, texts: Sequence[str], lines: int) -> Side:
    words = encoder.weigh(whole_bag(texts, encoder.language.tokenizer))
    sums, masses = encoder.sums(words)
    mean = mean_word(encoder.language)
    if lines >= _FEWEST:
        mean = sums[:lines].sum(axis=0) / (masses[:lines].sum() or 1)
    sums -= masses * mean
    vectors = unit(sums @ encoder.whitening)
    vectors[lines:] -= vectors[lines:].sum(axis=0) / max(len(vectors) - lines, 1)
    return Side(words, mean, vectors)


def _letters(side: Side, lines: int) -> int:
    sample = side.words.counts[_spread(lines, _FEWEST * 3)]
    return sum(map(len, sounds([side.words.words[at] for at in sample.indices.tolist()])))


def _ngram_rows(weighed: Weighed, targets: np.ndarray, lines: int) -> Model:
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
    blocks = [targets[:, at : at + _COLUMNS].copy() for at in range(0, targets.shape[1], _COLUMNS)]
    with threadpool_limits(1), ThreadPoolExecutor(min(thread_count(), 4)) as threads:
        rows = np.hstack(list(threads.map(problem.solve, blocks)))
    stored = (rows * rarity[:, None]).astype(np.float16)
    return {"n-grams": keys[kept], "rows": stored, "offset": problem.mean @ rows}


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
