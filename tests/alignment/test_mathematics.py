"""Each method against its published formula, written out the slow way."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rotations import accuracy, clustered, rotated, rotation, twins
from scipy.linalg import orthogonal_procrustes, sqrtm
from scipy.special import logsumexp, softmax

from isogloss.alignment import contrastive, dema, muse
from isogloss.alignment.evidence import weigh_evidence
from isogloss.alignment.geomm import geomm
from isogloss.alignment.held_out import hold_out
from isogloss.alignment.induction import candidates, mutual_pairs
from isogloss.alignment.least_squares import least_squares
from isogloss.alignment.maps import Maps
from isogloss.alignment.normalization import CENTRED_UNIT, ITERATIVE, normalized
from isogloss.alignment.procrustes import orthogonal_map, procrustes
from isogloss.alignment.rcsls import rcsls, subgradient
from isogloss.alignment.vecmap import vecmap
from isogloss.core.numerics import unit
from isogloss.space.transform import apply_chain

Z = unit(clustered(80, 5))
X = unit(rotated(Z, noise=0.2))
PAIRS = np.concatenate([twins(40), [(0, 41), (0, 42), (43, 1)]])
A, B = X[PAIRS[:, 0]].astype(float), Z[PAIRS[:, 1]].astype(float)


def numeric_gradient(loss, matrix, step=1e-6):
    nudges = step * np.eye(matrix.size).reshape(-1, *matrix.shape)
    slopes = [(loss(matrix + nudge) - loss(matrix - nudge)) / (2 * step) for nudge in nudges]
    return np.reshape(slopes, matrix.shape)


def mean_of_best(scores):
    return np.sort(scores, axis=1)[:, -10:].mean(axis=1)


def test_iterative_normalization_centres_unit_rows_and_can_be_replayed():
    table = clustered() + 2
    once, (often, chain) = normalized(table, CENTRED_UNIT)[0], normalized(table, ITERATIVE)
    np.testing.assert_allclose(np.linalg.norm(often, axis=1), 1, atol=1e-6)
    assert np.linalg.norm(often.mean(axis=0)) < np.linalg.norm(once.mean(axis=0)) / 50
    np.testing.assert_allclose(apply_chain(chain, table[:3]), often[:3], atol=1e-6)


@settings(max_examples=25)
@given(st.integers(0, 1000), st.integers(1, 12), st.integers(1, 30))
def test_procrustes_is_orthogonal_and_optimal(seed, dim, count):
    source, target = np.random.default_rng(seed).standard_normal((2, count, dim))
    ours, best = orthogonal_map(source, target, twins(count)), orthogonal_procrustes(source, target)
    np.testing.assert_allclose(ours.T @ ours, np.eye(dim), atol=1e-9)
    assert np.vdot(source @ ours, target) == pytest.approx(best[1])


def test_least_squares_recovers_a_map_that_is_no_rotation():
    matrix = np.random.default_rng(0).standard_normal((5, 5))
    np.testing.assert_allclose(least_squares(X, X @ matrix, twins(20)).source, matrix, atol=1e-5)


def test_vecmap_follows_the_formula():
    p, q = np.linalg.inv(sqrtm(A.T @ A)), np.linalg.inv(sqrtm(B.T @ B))
    u, correlations, vt = np.linalg.svd((A @ p).T @ (B @ q))
    root = np.diag(np.sqrt(correlations))
    left = p @ u @ root @ u.T @ np.linalg.inv(p) @ u
    right = q @ vt.T @ root @ vt @ np.linalg.inv(q) @ vt.T
    maps = vecmap(X, Z, PAIRS)
    np.testing.assert_allclose(maps.source @ maps.target.T, left @ right.T, atol=1e-6)
    np.testing.assert_allclose(maps.source @ maps.source.T, left @ left.T, atol=1e-6)


@pytest.mark.parametrize("method", [procrustes, vecmap])
@pytest.mark.parametrize(("pairs", "wrong"), [(30, 15), (150, 100)])  # 30: none is held out.
def test_refinement_mends_a_dictionary_with_errors(method, pairs, wrong):
    target = normalized(clustered(), CENTRED_UNIT)[0]
    source, noisy = unit(rotated(target, noise=0.02)), twins(pairs)
    noisy[:wrong, 1] = np.random.default_rng(0).integers(500, size=wrong)
    before, after = (
        accuracy(*method(source, target, noisy, refine=rounds)(source, target)) for rounds in (0, 4)
    )
    assert before < 0.95 < after


def test_the_one_sided_form_keeps_the_stretch_of_the_source():
    stretch, turn = np.diag([2, 1, 1, 1, 0.1]), rotation(5)
    maps = Maps(stretch @ turn, stretch @ turn).one_sided()
    assert maps.target is None
    np.testing.assert_allclose(maps.source, stretch, atol=1e-9)


def test_candidates_are_ranked_by_csls():
    cosines = X @ Z.T
    csls = 2 * cosines - mean_of_best(cosines)[:, None] - mean_of_best(cosines.T)
    forward, backward = candidates(X, Z, count=3)
    np.testing.assert_array_equal(forward.rows, np.argsort(-csls, axis=1)[:, :3])
    np.testing.assert_array_equal(backward.rows, np.argsort(-csls.T, axis=1)[:, :3])
    np.testing.assert_allclose(
        forward.cosines, np.take_along_axis(cosines, forward.rows, 1), atol=1e-6
    )
    mutual = [[i, j] for i, j in enumerate(csls.argmax(axis=1)) if csls[:, j].argmax() == i]
    assert mutual_pairs(forward, backward).tolist() == mutual


def test_rcsls_has_the_gradient_of_its_loss():
    def loss(matrix):
        radii = mean_of_best(A @ matrix @ Z.T) + mean_of_best(B @ (X @ matrix).T)
        return np.mean(radii - 2 * np.sum(A @ matrix * B, axis=1))

    matrix = rotation(5, seed=3)
    expected = numeric_gradient(loss, matrix)
    np.testing.assert_allclose(subgradient(X, Z, PAIRS, matrix, 80), expected, atol=1e-5)
    start, end = orthogonal_map(X, Z, PAIRS), rcsls(X, Z, PAIRS, rate=1, steps=5).source
    assert loss(end) < loss(start)


def test_spectral_rcsls_stretches_nothing():
    free, clipped = (rcsls(X, Z, PAIRS, rate=50, spectral=on).source for on in (False, True))
    assert np.linalg.norm(clipped, 2) < 1.0001 < np.linalg.norm(free, 2)


def test_geomm_is_the_minimum_of_its_objective():
    marks = np.zeros((80, 80))
    marks[tuple(PAIRS.T)] = 1
    rows, columns = marks.any(axis=1), marks.any(axis=0)

    def loss(matrix):
        errors = X[rows] @ matrix @ Z[columns].T - marks[rows][:, columns]
        return np.sum(errors**2) + 3 / 2 * np.sum(matrix**2)

    maps = geomm(X, Z, PAIRS, penalty=3)
    np.testing.assert_allclose(numeric_gradient(loss, maps.source @ maps.target.T), 0, atol=1e-4)
    np.testing.assert_allclose(maps.source.T @ maps.source, maps.target.T @ maps.target, atol=1e-9)


def test_contrastive_has_the_gradient_of_its_loss_with_lengths_held():
    maps, rows = vecmap(X, Z, PAIRS), (X[PAIRS[:, 0]], Z[PAIRS[:, 1]])
    negatives = contrastive._mine(maps, (X, Z), rows, PAIRS, 6, "cpu")
    assert not any((negatives[side] == PAIRS[:, side, None]).any() for side in (0, 1))
    lengths = np.outer(*(np.linalg.norm(m, axis=1) for m in (X @ maps.source, Z @ maps.target)))

    def loss(left, right):
        cosines, (i, j) = X @ left @ (Z @ right).T / lengths, PAIRS.T[:, :, None]
        scores = np.hstack([cosines[i, j], cosines[negatives[0], j], cosines[i, negatives[1]]])
        return np.mean(logsumexp(scores, axis=1) - scores[:, 0])

    ours = contrastive.gradients(maps, (X, Z), rows, negatives)
    by_left = numeric_gradient(lambda matrix: loss(matrix, maps.target), maps.source)
    by_right = numeric_gradient(lambda matrix: loss(maps.source, matrix), maps.target)
    np.testing.assert_allclose(ours, (by_left, by_right), atol=1e-5)


def test_dema_has_the_density_of_its_mixture():
    torch = pytest.importorskip("torch")
    points = np.random.default_rng(0).standard_normal((6, 5)).astype(np.float32)
    weights = softmax(-np.abs(np.log(7) - np.log(np.arange(1, 81))) / 2)
    distances = np.square(points[:, None] - Z).sum(axis=2)
    expected = logsumexp(-distances / (2 * 0.3), b=weights, axis=1)
    ours = dema.log_density(torch.tensor(points), torch.full((6,), 7.0), torch.tensor(Z), 0.3)
    assert np.ptp(ours.numpy() - expected) < 1e-4  # They differ by a constant.


def test_the_adversarial_game_alone_turns_the_map_towards_the_truth():
    torch = pytest.importorskip("torch")
    target = normalized(clustered(dim=6), CENTRED_UNIT)[0]
    truth = rotation(6)
    tables = [torch.tensor(table, dtype=torch.float32) for table in (target @ truth.T, target)]
    left, _, right = np.linalg.svd(truth + 0.3 * np.random.default_rng(0).standard_normal((6, 6)))
    *_, end = muse._play(tables, left @ right, 300, 0.02, 128, 32, np.random.default_rng(0))
    assert np.linalg.norm(end - truth) < np.linalg.norm(left @ right - truth) / 2
    np.testing.assert_allclose(end.T @ end, np.eye(6), atol=0.1)


def test_held_out_words_are_not_trained_on():
    target = unit(clustered())
    pairs = np.concatenate([twins(200), twins(200) + np.array([0, 200])])
    held = hold_out(target, target, pairs, 500, 1, "cpu")
    assert len(held.pairs) == 80 == len(pairs) - len(held.training)
    assert not set(held.pairs[:, 0]) & set(held.training[:, 0])
    assert held.score(Maps(np.eye(10))) > 0.95 > 0.2 > held.score(Maps(rotation(10)))
    assert hold_out(target, target, twins(50), 500, 1, "cpu") is None


def test_evidence_comes_from_frequency_or_from_twins():
    target = unit(clustered(1000))
    near, far = (unit(rotated(target, noise) @ rotation(10).T) for noise in (0.01, 0.12))
    shuffle = np.random.default_rng(0).permutation(1000)
    assert weigh_evidence(far, target).convincing
    assert not weigh_evidence(far[shuffle], target).convincing
    assert weigh_evidence(near[shuffle], target).convincing
