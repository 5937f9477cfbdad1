"""The kernels against sums over every path."""

from itertools import pairwise, product

import numpy as np
import pytest

from isogloss.tasks.tag.crf import Crf, Features, Schedule

DIM, KEYS = 3, np.arange(10, 50, dtype=np.uint64)


def problem(tags, lengths):
    random = np.random.default_rng(tags)
    size = sum(lengths)

    def normal(*shape):
        return random.standard_normal(shape).astype(np.float32) / 2

    model = Crf(KEYS, normal(len(KEYS), tags), normal(3 * DIM, tags), normal(tags + 1, tags + 1))
    model.moves[0, 1] = -np.inf
    rows = random.permutation(len(KEYS))[: 2 * size].reshape(size, 2).astype(np.int32)
    words = random.integers(5, size=size).astype(np.int32)
    return model, Features(KEYS, np.cumsum([0, *lengths]), rows, words, normal(5, DIM))


def all_paths(model, features, sentence, evidence=None):
    """Return every path of a sentence, with its probability given the evidence."""
    span, edge = slice(*features.starts[sentence : sentence + 2]), len(model.moves) - 1
    padded = np.pad(features.vectors[features.words[span]], ((1, 1), (0, 0)))
    windows = np.hstack([padded[:-2], padded[1:-1], padded[2:]])
    scores = model.weights[features.rows[span]].sum(axis=1) + windows @ model.dense
    paths = np.array(list(product(range(edge), repeat=len(scores))))
    closed, places = np.pad(paths, ((0, 0), (1, 1)), constant_values=edge), np.arange(len(scores))
    odds = np.exp(scores[places, paths].sum(1) + model.moves[closed[:, :-1], closed[:, 1:]].sum(1))
    if evidence is not None:
        odds *= evidence[places, paths].prod(axis=1)
    return paths, odds / odds.sum()


def marginals(paths, chances):
    return np.array([np.bincount(column, chances) for column in paths.T])


@pytest.mark.parametrize("tags", [3, 15, 16, 17])
def test_posteriors_and_best_paths_are_those_of_enumeration(tags):
    model, features = problem(tags, [3, 0, 1, 2])
    found = [all_paths(model, features, sentence) for sentence in (0, 2, 3)]
    expected = np.vstack([marginals(*each) for each in found])
    assert model.posteriors(features) == pytest.approx(expected, abs=1e-5)
    best = np.concatenate([paths[chances.argmax()] for paths, chances in found])
    assert model.best_tags(features).tolist() == best.tolist()


@pytest.mark.parametrize("tags", [4, 17])
def test_a_step_follows_the_gradient_of_the_expected_evidence(tags):
    model, features = problem(tags, [3])
    random = np.random.default_rng(0)
    evidence = random.random((3, tags)).astype(np.float32) ** 4
    stepped = model.trained(features, evidence, Schedule(1, 0.5, 0.0), random)

    paths, free = all_paths(model, features, 0)
    change = all_paths(model, features, 0, evidence)[1] - free
    slopes, moves = marginals(paths, change), np.zeros_like(model.moves)
    for path, amount in zip(paths, change, strict=True):
        for move in pairwise([tags, *path, tags]):
            moves[move] += amount

    def step(gradient):
        return 0.5 * gradient / np.sqrt(1 + (gradient**2).sum(axis=1, keepdims=True))

    assert stepped.moves == pytest.approx(model.moves + step(moves), abs=1e-5)
    for column in features.rows.T:
        expected = model.weights[column] + step(slopes)
        assert stepped.weights[column] == pytest.approx(expected, abs=1e-5)
    sizes = 0.5 / np.sqrt(1 + np.cumsum((slopes[:2] ** 2).sum(axis=1)) / DIM)
    ahead = features.vectors[features.words[1:]].T @ (slopes[:2] * sizes[:, None])
    assert stepped.dense[2 * DIM :] == pytest.approx(model.dense[2 * DIM :] + ahead, abs=1e-5)


def test_level_evidence_teaches_nothing():
    model, features = problem(5, [4, 2])
    level, random = np.full((6, 5), 0.3, np.float32), np.random.default_rng(0)
    trained = model.trained(features, level, Schedule(3, 0.5, 0.2), random)
    assert trained.weights == pytest.approx(model.weights, abs=1e-5)
    assert trained.moves == pytest.approx(model.moves, abs=1e-5)
