import numpy as np

from isogloss.core.memory import page_out


def test_paging_out_loses_nothing_that_was_written(tmp_path):
    values = np.arange(100_000, dtype=np.int32)
    mapped = np.memmap(tmp_path / "tokens", np.int32, "w+", shape=values.shape)
    mapped[:] = values
    for array in (mapped[10:], values[10:]):
        page_out(array)
        np.testing.assert_array_equal(array, np.arange(10, 100_000))
