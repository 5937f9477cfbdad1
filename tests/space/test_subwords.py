import numba  # noqa: F401  # Once it is loaded, a kernel sums the tables of whole numbers.
import numpy as np
import pytest

from isogloss.space.subwords import SubwordTable


@pytest.mark.parametrize("dtype", [np.int8, np.int16, np.float16, np.float32])
def test_many_words_get_the_vectors_that_each_gets_alone(dtype):
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("abcñ"), rng.integers(1, 9))) for _ in range(100)]
    table = SubwordTable(rng.integers(-127, 128, (50, 21)).astype(dtype), 2, 4)
    alone = np.concatenate([table.vectors([word]) for word in words])
    np.testing.assert_allclose(table.vectors(words), alone, rtol=1e-6)
