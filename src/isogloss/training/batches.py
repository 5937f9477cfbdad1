"""Cuts an epoch into batches. Each depends only on the seed and its number, not on threads."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from isogloss.text.corpus import Corpus
from isogloss.training.kernels.sampling import draw_noise, pair_aliases, subsample
from isogloss.training.kernels.state import DITHER_STARTS, Batch
from isogloss.training.options import Options

_TOKENS_PER_BATCH = 100_000
_MIN_BATCHES = 8  # An epoch's; small corpora still get a falling rate and several threads.
_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2


@dataclass(frozen=True)
class Stream:
    """A corpus, the model's id for each of its words (-1 for none), and its passes an epoch."""

    corpus: Corpus
    word_ids: np.ndarray
    repeats: float = 1.0


def balanced_repeats(sizes: Sequence[int], balance: float) -> list[float]:
    """Return the passes that bring each corpus up to ``balance`` times the largest."""
    return [max(1.0, balance * max(sizes) / size) for size in sizes]


def word_counts(streams: Sequence[Stream], word_count: int) -> np.ndarray:
    """Return how often each of the model's words occurs in an epoch."""
    counts = np.zeros(word_count)
    for stream in streams:
        known = stream.word_ids >= 0
        counts[stream.word_ids[known]] += stream.repeats * stream.corpus.counts[known]
    return counts


def grouped(pairs: np.ndarray, word_count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return (starts, partners): each word's distinct partners in ``pairs``, taken both ways."""
    both = np.concatenate([pairs, pairs[:, ::-1]]).astype(np.int64)
    codes = np.sort(both[:, 0] * word_count + both[:, 1])
    words, partners = np.divmod(codes[np.diff(codes, prepend=-1) > 0], word_count)
    starts = np.searchsorted(words, np.arange(word_count + 1))
    return starts.astype(np.int32), partners.astype(np.int32)


class Batches:
    """Sentences of all streams, shuffled together and subsampled, at a linearly falling rate.

    A word with partners in ``replacements`` gives way to one of them half of the time.
    """

    def __init__(
        self,
        streams: Sequence[Stream],
        word_count: int,
        options: Options,
        replacements: np.ndarray | None = None,
    ) -> None:
        self._streams, self._options = streams, options
        self._replacements = None if replacements is None else grouped(replacements, word_count)
        self.tokens_per_epoch = sum(s.repeats * len(s.corpus.tokens) for s in streams)
        self.per_epoch = max(_MIN_BATCHES, round(self.tokens_per_epoch / _TOKENS_PER_BATCH))

        counts = word_counts(streams, word_count)
        rarity = options.sample * counts.sum() / counts if options.sample else np.ones(word_count)
        keep = np.append(np.sqrt(rarity) + rarity, 0).astype(np.float32)
        self._keep = [keep[stream.word_ids] for stream in streams]

        weights = counts**options.noise_power
        self._shares = weights / weights.mean()
        self._aliases = np.arange(word_count, dtype=np.int32)
        pair_aliases(self._shares, self._aliases, np.argsort(self._shares, kind="stable"))
        self._shares = self._shares.astype(np.float32)

    def draw(self, number: int, noise_per_token: float, spare_noise: int) -> Batch:
        options = self._options
        random = np.random.default_rng([options.seed, 0, number])
        spans = [self._sentences(stream, number) for stream in self._streams]
        tokens = np.empty(sum(int(np.diff(part).sum()) for part in spans), np.int32)
        size = 0
        for stream, part, keep in zip(self._streams, spans, self._keep, strict=True):
            corpus, seed = stream.corpus.tokens, random.integers(2**64, dtype=np.uint64)
            size = subsample(corpus, part, stream.word_ids, keep, seed, tokens, size)
        tokens = tokens[:size]
        if self._replacements is not None:
            _replace_half(tokens, *self._replacements, random)

        noise = np.empty(math.ceil(size * noise_per_token) + spare_noise, np.int32)
        draw_noise(self._shares, self._aliases, random.integers(2**64, dtype=np.uint64), noise)
        done = (number + 0.5) / (self.per_epoch * options.epochs)
        sentences = np.concatenate(spans)
        if len(spans) > 1:  # One stream's are in a random order already.
            tokens, sentences = _shuffled(tokens, sentences, random)
        return Batch(
            tokens,
            sentences,
            random.integers(1, options.window + 1, size, np.int32),
            noise,
            np.float32(options.rate * (1 - done)),
            int(random.integers(DITHER_STARTS)),
        )

    def _sentences(self, stream: Stream, number: int) -> np.ndarray:
        """Walk the corpus in strides of about 0.618 of its length: a shuffle with no table."""
        epoch, part = divmod(number, self.per_epoch)
        count = stream.corpus.sentence_count
        random = np.random.default_rng([self._options.seed, 1, epoch])
        stride = int(count * (_GOLDEN_RATIO + random.uniform(0, 0.001))) + 1
        while math.gcd(stride, count) > 1:
            stride += 1
        quota = round(count * stream.repeats)
        steps = np.arange(quota * part // self.per_epoch, quota * (part + 1) // self.per_epoch)
        chosen = (steps % count * stride + random.integers(count)) % count
        return np.stack([stream.corpus.starts[chosen], stream.corpus.starts[chosen + 1]], axis=1)


def _shuffled(
    tokens: np.ndarray, spans: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """Return the tokens and the spans of the sentences in a random order."""
    spans = spans[random.permutation(len(spans))]
    lengths = spans[:, 1] - spans[:, 0]
    ends = np.cumsum(lengths)
    places = np.repeat(spans[:, 1] - ends, lengths) + np.arange(len(tokens))
    return tokens[places], np.stack([ends - lengths, ends], axis=1)


def _replace_half(
    tokens: np.ndarray, starts: np.ndarray, partners: np.ndarray, random: np.random.Generator
) -> None:
    choices = starts[tokens + 1] - starts[tokens]
    chosen = (choices > 0) & (random.random(len(tokens)) < 0.5)
    tokens[chosen] = partners[starts[tokens[chosen]] + random.integers(choices[chosen])]
