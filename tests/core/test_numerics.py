import numpy as np
import pytest

from isogloss.core.numerics import adam, quantised, sampled, whitening


def test_whitened_rows_have_the_covariance_that_the_power_leaves():
    random = np.random.default_rng(0)
    rows = random.standard_normal((500, 6)) @ random.standard_normal((6, 6))
    covariance = rows.T @ rows
    white = rows @ whitening(covariance, 0.5, 0)
    np.testing.assert_allclose(white.T @ white, np.eye(6), atol=1e-9)
    main = rows @ whitening(covariance, 0.25, 0, width=2)
    largest = np.linalg.eigvalsh(covariance)[:-3:-1]
    np.testing.assert_allclose(main.T @ main, np.diag(largest**0.5), atol=1e-9)
    assert np.isfinite(whitening(np.zeros((3, 3)), 0.5, 1e-3)).all()


@pytest.mark.parametrize(("axis", "shape"), [(1, (-1, 1)), (0, (1, -1)), (None, (1, 1))])
@pytest.mark.parametrize("bits", [8, 14, 16])
def test_whole_numbers_fill_their_range_and_err_by_half_a_unit(axis, shape, bits):
    values = np.random.default_rng(0).standard_normal((5000, 7)).astype(np.float32)
    values[3] = values[:, 2] = 0
    whole, units = quantised(values, bits, axis)
    units = units.reshape(shape)
    assert abs(whole).max() == 2 ** (bits - 1) - 1
    assert (abs(whole * units - values) <= 0.51 * units).all()


def test_the_lowest_whole_number_does_not_overflow():
    whole, units = quantised(np.array([[-32768, 16384]], np.int16), 8)
    assert whole.tolist() == [[-127, 64]] and units[0] == pytest.approx(32768 / 127)


def test_a_steady_slope_makes_adam_take_steps_of_one():
    slope, mean, square = np.array([3.0, -0.01]), 0, 0
    for step in range(1, 5):
        direction, mean, square = adam(slope, mean, square, step, 0.9, 0.999)
        np.testing.assert_allclose(direction, [1, -1], rtol=1e-4)


def test_a_sample_goes_from_end_to_end_and_repeats_nothing():
    assert sampled("abcdefgh", 4) == list("aceg")
    assert sampled("abc", 10) == list("abc") and sampled("", 10) == []
