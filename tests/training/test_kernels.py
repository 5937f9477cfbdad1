"""Every kernel against a plain NumPy statement of its objective."""

from itertools import count, islice

import numpy as np
import pytest

from isogloss.methods.registry import method_named
from isogloss.text.ngrams import ngram_hashes
from isogloss.training.batches import grouped
from isogloss.training.kernels import cbow, exact, skipgram
from isogloss.training.kernels.state import Batch, Model
from isogloss.training.layout import lay_out
from isogloss.training.options import Options
from isogloss.training.tables import new_objective, new_scratch, new_side, word_vectors

WORDS = ["haus", "häuser", "hausen", "maus", "baum", "house", "houses", "mouse", "tree", "banana"]
PAIRS = np.array([[0, 5], [0, 6], [1, 6], [3, 7], [4, 8], [4, 9], [4, 5]])
SPANS = np.array([[0, 21], [21, 30], [30, 32]])
OPTIONS = Options(dim=20, window=4, negative=7, alpha=0.7, penalty=0.3, exact=True)


def sigmoid(score):
    return 1 / (1 + np.exp(-score))


class Vectors:
    """Words as means of a row of their own and one for each n-gram. No rows are merged."""

    def __init__(self, side, max_n, dim):
        owners, hashes = ngram_hashes(WORDS, 3, max_n)
        self.units = [[word, *hashes[owners == i].tolist()] for i, word in enumerate(WORDS)]
        self.start = word_vectors(side).values[:, :dim].astype(float)
        self.moved = {unit: np.zeros(dim) for units in self.units for unit in units}

    def __getitem__(self, word):
        return self.start[word] + np.mean([self.moved[unit] for unit in self.units[word]], axis=0)

    def move(self, word, change):
        for unit in set(self.units[word]):
            self.moved[unit] = self.moved[unit] + change

    def change(self):
        return np.array([self[word] for word in range(len(WORDS))]) - self.start


def logistic_step(v, u, hidden, word, label, rate, pull):
    """Move one output vector, and return the gradient for the hidden vector."""
    output, gap = u[word], v[word] - u[word]
    step = rate * (label - sigmoid(output @ hidden))
    u.move(word, step * hidden + pull * gap)
    v.move(word, -pull * gap)
    return step * output


def windows(batch):
    for start, end in batch.spans:
        for at in range(start, end):
            around = range(max(start, at - batch.radii[at]), min(end, at + batch.radii[at] + 1))
            yield batch.tokens[at], [batch.tokens[i] for i in around if i != at]


def plain_cbow(v, u, batch, options, pairs, negatives):
    rate, pull = float(batch.rate), 2 * float(batch.rate) * options.penalty
    for word, context in windows(batch):
        hidden = np.mean([v[each] for each in context], axis=0)
        query = hidden + (0 if options.context_only else v[word])
        senses = [b if a == word else a for a, b in pairs if word in (a, b)]
        positives = {word: 1.0}
        if senses:
            sense = max(senses, key=lambda each: query @ v[each] / np.linalg.norm(v[each]))
            positives = {word: 2 * options.alpha, sense: 2 * (1 - options.alpha)}
        terms = [(each, 1, weight) for each, weight in positives.items()]
        terms += [(each, 0, 1.0) for each in next(negatives) if each not in positives]
        gradient = sum(
            logistic_step(v, u, hidden, each, label, weight * rate, pull)
            for each, label, weight in terms
        )
        for each in context:
            v.move(each, gradient)


def plain_skipgram(v, u, batch, negatives, words_per_step=1, weight=1.0):
    for word, context in windows(batch):
        for place, target in enumerate(context):
            if place % words_per_step == 0:
                drawn = next(negatives)
            terms = [(target, 1, 1.0), *((each, 0, weight) for each in drawn if each != target)]
            hidden = v[word]
            steps = [
                logistic_step(v, u, hidden, each, label, share * float(batch.rate), 0)
                for each, label, share in terms
            ]
            v.move(word, sum(steps))


def pooled(noise, size, reuse=1, groups=1):
    """Yield each step's negatives. Groups take turns, and renew a share of their words at each."""
    drawn, pool = iter(noise), np.zeros((groups, size), int)
    for step in count():
        use, group = divmod(step, groups)
        first, end = (size * (use % reuse + at) // reuse for at in (0, 1)) if use else (0, size)
        pool[group, first:end] = list(islice(drawn, end - first))
        yield pool[group].copy()


def set_up(options, rate, pairs=PAIRS, skip_gram=False):
    random = np.random.default_rng(5)
    lengths = [options.max_n, 0 if skip_gram else options.max_n]
    sides = [new_side(lay_out(WORDS, 3, n), options, 1.0, random) for n in lengths]
    senses = word_vectors(sides[0])
    touches = np.zeros(0 if skip_gram else len(WORDS), np.int32)
    weights = np.ones(len(WORDS), np.float32)
    model = Model(*sides, weights, *grouped(pairs, len(WORDS)), senses, touches)
    # The last word repeats an n-gram, and serves only as a translation.
    tokens, noise = (random.integers(len(WORDS) - 1, size=n, dtype=np.int32) for n in (32, 5000))
    radii = random.integers(1, options.window + 1, 32, np.int32)
    plain = [Vectors(side, n, options.dim) for side, n in zip(sides, lengths, strict=True)]
    return model, Batch(tokens, SPANS, radii, noise, np.float32(rate)), plain


def assert_same_change(model, plain, tolerance):
    for side, vectors in zip(model[:2], plain, strict=True):
        after, dim = word_vectors(side).values, vectors.start.shape[1]
        error = np.linalg.norm(after[:, :dim] - vectors.start - vectors.change())
        assert error < tolerance * np.linalg.norm(vectors.change())
        assert not after[:, dim:].any()


@pytest.mark.parametrize("changes", [{}, {"max_n": 0}, {"context_only": True}])
def test_exact_cbow_follows_the_objective(changes):
    options = OPTIONS.updated(**changes)
    pairs = PAIRS[PAIRS[:, 1] != 9]
    model, batch, plain = set_up(options, 0.05, pairs)
    objective = new_objective(options, skip_gram=False)
    exact.train_cbow(model, objective, batch, new_scratch(objective, options.dim))
    plain_cbow(*plain, batch, options, pairs, pooled(batch.noise, options.negative))
    assert_same_change(model, plain, 1e-4)


def test_exact_skipgram_follows_the_objective():
    model, batch, plain = set_up(OPTIONS, 0.05, skip_gram=True)
    objective = new_objective(OPTIONS, skip_gram=True)
    exact.train_skipgram(model, objective, batch, new_scratch(objective, OPTIONS.dim))
    plain_skipgram(*plain, batch, pooled(batch.noise, OPTIONS.negative))
    assert_same_change(model, plain, 1e-4)


# The fast kernels only put updates off, so at a low rate they must make the same ones.
@pytest.mark.parametrize(
    ("changes", "pairs", "tolerance"),
    [
        ({"max_n": 0, "penalty": 0.0}, PAIRS, 0.02),
        ({"max_n": 0}, PAIRS[:0], 0.03),
        ({"penalty": 0.0}, PAIRS[PAIRS[:, 1] != 9], 0.02),
    ],
)
def test_fast_cbow_makes_the_same_updates(changes, pairs, tolerance):
    options = OPTIONS.updated(exact=False, reuse=3, **changes)
    model, batch, plain = set_up(options.updated(exact=True), 1e-4, pairs)  # Rows of floats.
    objective = new_objective(options, skip_gram=False)._replace(patience=1)
    cbow.train_cbow(model, objective, batch, new_scratch(objective, options.dim, groups=4))
    plain_cbow(*plain, batch, options, pairs, pooled(batch.noise, options.negative, 3, 4))
    assert_same_change(model, plain, tolerance)


def test_fast_skipgram_makes_the_same_updates():
    options = OPTIONS.updated(exact=False, reuse=3)
    model, batch, plain = set_up(options, 1e-3, skip_gram=True)
    objective = new_objective(options, skip_gram=True)
    skipgram.train_skipgram(model, objective, batch, new_scratch(objective, options.dim, groups=4))
    negatives, weight = pooled(batch.noise, 25, 3, 4), options.negative / 25
    plain_skipgram(*plain, batch, negatives, skipgram.WORDS_PER_STEP, weight)
    assert_same_change(model, plain, 0.1)


def test_changes_far_below_one_unit_of_a_short_row_add_up():
    options = OPTIONS.updated(exact=False)
    model, batch, plain = set_up(options, 0.02, skip_gram=True)
    objective = new_objective(options, skip_gram=True)
    scratch, passes = new_scratch(objective, options.dim), 2000
    assert model.inputs.table.values.dtype == np.int16
    batch = batch._replace(rate=np.float32(1e-3 / passes))
    for start in range(passes):
        skipgram.train_skipgram(model, objective, batch._replace(dither=start), scratch)
    negatives = pooled(batch.noise, 25, options.reuse, len(scratch.pool_words))
    plain_skipgram(*plain, batch._replace(rate=1e-3), negatives, 6, options.negative / 25)
    moved = word_vectors(model.inputs).values[:, : options.dim] - plain[0].start
    wanted = plain[0].change()
    assert np.sum(moved * wanted) / np.sum(wanted**2) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize(("method", "shared"), [("skipgram", 25), ("joint", 25), ("auto", 16)])
def test_only_auto_shares_fewer_negatives(method, shared):
    options = method_named(method).options.updated(dim=24)
    objective = new_objective(options, skip_gram=True)
    assert objective.negatives == shared
    assert objective.negative_weight * shared == pytest.approx(options.negative)
