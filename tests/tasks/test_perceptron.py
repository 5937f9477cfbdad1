"""The classifier's kernels against the recipe, computed another way."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.special import log_softmax

from isogloss.core.threads import limited_to
from isogloss.tasks.classify.perceptron import Examples, Recipe, fit_networks, network_of
from isogloss.tasks.classify.perceptron_kernels import _drop, add_gradient, train_epoch


def random_parameters(sizes, random):
    count = sum(units * (inputs + 1) for inputs, units in pairwise(sizes))
    return random.uniform(-0.7, 0.7, count).astype(np.float32)


def mask(size, dropout, seed):
    kept = np.empty(size + 1, np.float32)
    _drop(np.ones(size, np.float32), kept, dropout, np.uint32(seed))
    return kept[:-1]


def slopes(parameters, sizes, document, label, masks):
    """The gradient of the cross-entropy, by central differences in double precision."""

    def loss(point):
        values = document.astype(np.float64)
        for depth, layer in enumerate(network_of(point, sizes).layers):
            values = np.tanh(values) if depth else values
            values = layer[:, :-1] @ (values * masks[depth]) + layer[:, -1]
        return -log_softmax(values)[label]

    steps = 1e-6 * np.eye(len(parameters))
    return np.array([loss(parameters + h) - loss(parameters - h) for h in steps]) / 2e-6


@pytest.mark.parametrize("sizes", [(5, 3), (5, 10, 3), (5, 10, 8, 4)])
@pytest.mark.parametrize("dropout", [0.0, 0.2])
def test_the_gradient_is_the_slope_of_the_loss(sizes, dropout):
    random = np.random.default_rng(0)
    parameters, document = random_parameters(sizes, random), random.random(5, np.float32)
    seeds = random.integers(2**32, size=len(sizes) - 1, dtype=np.uint32)
    gradient = np.zeros_like(parameters)
    scratch = np.zeros((3, len(sizes) - 1, max(sizes) + 1), np.float32)
    add_gradient(parameters, np.array(sizes), document, 1, dropout, seeds, scratch, gradient)
    masks = [mask(size, dropout, seed) for size, seed in zip(sizes, seeds, strict=False)]
    np.testing.assert_allclose(gradient, slopes(parameters, sizes, document, 1, masks), atol=1e-5)


def test_dropout_takes_each_unit_independently_and_keeps_the_mean():
    seeds = np.random.default_rng(0).integers(2**32, size=5000)
    masks = np.array([mask(20, 0.2, seed) for seed in seeds])
    assert set(np.unique(masks)) == {0, 1.25}
    np.testing.assert_allclose(masks.mean(axis=0), 1, atol=0.03)
    np.testing.assert_allclose(np.corrcoef(masks.T), np.eye(20), atol=0.06)


def test_epochs_follow_adam_on_the_mean_of_each_batch():
    random, sizes = np.random.default_rng(0), (3, 4, 2)
    documents, labels = random.random((5, 3), np.float32), np.array([0, 1, 1, 0, 1])
    parameters, order = random_parameters(sizes, random), random.permutation(5)
    expected, mean, square = parameters.astype(np.float64), 0, 0
    for step, rows in enumerate([order[:3], order[3:]] * 3, 1):
        each = [slopes(expected, sizes, documents[row], labels[row], [1, 1]) for row in rows]
        gradient = np.mean(each, axis=0)
        mean, square = 0.9 * mean + 0.1 * gradient, 0.999 * square + 0.001 * gradient**2
        expected -= 1e-3 * mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.999**step)) + 1e-8)

    moments, step = np.zeros((2, len(parameters)), np.float32), 0
    data = np.array(sizes), documents, labels, order, 3, 0.0, np.zeros((5, 2), np.uint32)
    for _ in range(3):
        step = train_epoch(parameters, *data, moments, step)
    np.testing.assert_allclose(parameters, expected, atol=2e-6)


@pytest.fixture
def blobs():
    random = np.random.default_rng(0)
    labels = np.arange(120) % 2
    return Examples((random.normal(size=(120, 4)) + 2 * labels[:, None] - 1).astype("f4"), labels)


def test_the_epoch_is_chosen_on_dev(blobs):
    [usual] = fit_networks(blobs, blobs, 2, Recipe(epochs=60, seeds=1))
    contrary = Examples(blobs.vectors, 1 - blobs.labels)
    [early] = fit_networks(blobs, contrary, 2, Recipe(epochs=60, seeds=1))
    assert usual.accuracy(blobs) > 95
    assert early.accuracy(contrary) > usual.accuracy(contrary) + 5


@pytest.mark.parametrize(("documents", "epochs"), [(30, 500), (1000, 100), (10**6, 10)])
def test_the_default_epochs_follow_the_training_set(documents, epochs):
    assert Recipe().epochs_for(documents) == epochs
    assert Recipe(epochs=7).epochs_for(documents) == 7


def test_a_seed_gives_the_same_network_on_any_number_of_threads(blobs):
    with limited_to(3):
        several = fit_networks(blobs, blobs, 2, Recipe(epochs=5, seeds=3))
    with limited_to(1):
        [last] = fit_networks(blobs, blobs, 2, Recipe(epochs=5, seeds=1, seed=3))
    np.testing.assert_array_equal(several[2].layers[0], last.layers[0])
    assert not np.array_equal(several[0].layers[0], last.layers[0])
