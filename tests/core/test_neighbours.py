import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import logsumexp

from isogloss.core.errors import InputError
from isogloss.core.neighbours import devices, products, search, tiles
from isogloss.core.neighbours.search import csls_radii, soft_maxima, top_k
from isogloss.core.threads import limited_to


@pytest.fixture(scope="module", params=["numpy", "tiles", "torch"])
def device(request):
    """Sends small problems down each path, in several ragged blocks."""
    with pytest.MonkeyPatch.context() as patch, limited_to(2):
        patch.setattr(products, "_KEYS_PER_BLOCK", 16)
        if request.param == "tiles":
            patch.setattr(search, "_SMALL", 0)
            patch.setattr(tiles, "_TILE_ROWS", 7)
            patch.setattr(tiles, "_TILE_COLUMNS", 37)
        if request.param == "torch":
            pytest.importorskip("torch")
            patch.setattr(devices, "_SCORES_PER_BLOCK", 500)
        yield "cpu:0" if request.param == "torch" else "cpu"


def problem(seed, rows, columns):
    """Small whole numbers: every product is exact, and ties are common."""
    random = np.random.default_rng(seed)
    shapes = (rows, 5), (columns, 5), columns
    return [random.integers(-3, 4, shape).astype(np.float32) for shape in shapes]


@settings(max_examples=40)
@given(st.integers(0, 99), st.integers(0, 30), st.integers(1, 120), st.integers(1, 15))
def test_top_k_equals_a_full_sort(device, seed, rows, columns, k):
    queries, keys, penalties = problem(seed, rows, columns)
    everything = queries @ keys.T - penalties
    expected = np.argsort(-everything, axis=1, kind="stable")[:, :k]
    indices, scores = top_k(queries, keys, k, penalties, device)
    np.testing.assert_array_equal(scores, np.take_along_axis(everything, expected, axis=1))
    np.testing.assert_array_equal(scores, np.take_along_axis(everything, indices, axis=1))
    if device == "cpu":  # Of equal scores, the earlier key wins.
        np.testing.assert_array_equal(indices, expected)


@settings(max_examples=40)
@given(st.integers(0, 99), st.integers(1, 40), st.integers(1, 120))
def test_radii_are_means_of_the_ten_best_products(device, seed, rows, columns):
    source, target, _ = problem(seed, rows, columns)
    products = source @ target.T
    forward, backward = csls_radii(source, target, device=device)
    np.testing.assert_allclose(forward, np.sort(products)[:, -10:].mean(axis=1), atol=1e-5)
    np.testing.assert_allclose(backward, np.sort(products.T)[:, -10:].mean(axis=1), atol=1e-5)


def test_whole_numbers_with_scales_are_searched_as_the_floats_that_they_stand_for(device):
    queries, keys, penalties = problem(0, 20, 90)
    scales = np.arange(90, dtype=np.float32) % 5 / 4
    found = top_k(queries, keys.astype(np.int8), 7, penalties, device, scales)
    expected = top_k(queries, keys * scales[:, None], 7, penalties, device)
    np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("count", [1, 200])
def test_whole_numbers_are_never_copied_as_floats(count):
    keys, scales = np.ones((40_000, 512), np.int8), np.ones(40_000, np.float32)
    queries = np.ones((count, 512), np.float32)
    top_k(queries, keys, 5, scales=scales)  # Loads the kernels.
    tracemalloc.start()
    try:
        top_k(queries, keys, 5, scales=scales)
        assert tracemalloc.get_traced_memory()[1] < keys.nbytes / 4
    finally:
        tracemalloc.stop()


def test_read_only_and_strided_arrays_are_searched(device):
    queries, keys, penalties = problem(0, 20, 90)
    keys.flags.writeable = penalties.flags.writeable = False
    scores = top_k(queries[::2, :3], keys[::2, :3], 1, penalties[::2], device)[1]
    expected = queries[::2, :3] @ keys[::2, :3].T - penalties[::2]
    np.testing.assert_array_equal(scores[:, 0], expected.max(axis=1))


def test_a_problem_of_several_full_tiles():
    random = np.random.default_rng(0)
    queries, keys = (random.standard_normal((n, 8), np.float32) for n in (1100, 2100))
    products = np.sort(queries @ keys.T)
    np.testing.assert_allclose(top_k(queries, keys, 3)[1], products[:, :-4:-1], atol=1e-5)


def test_soft_maxima_equal_log_sum_exp_and_do_not_overflow(monkeypatch):
    monkeypatch.setattr(search, "_SCORES_PER_BLOCK", 200)
    queries, keys, _ = problem(0, 23, 40)
    expected = logsumexp(30 * (queries @ keys.T).astype(float), axis=1) / 30
    np.testing.assert_allclose(soft_maxima(queries, keys, 30), expected, rtol=1e-5)


def test_an_unknown_device_is_refused():
    pytest.importorskip("torch")
    with pytest.raises(InputError, match="--device abacus cannot be used"):
        top_k(np.eye(2), np.eye(2), 1, device="abacus")
