import re
from pathlib import Path

import numpy as np
import pytest

from isogloss.core.memory import page_out

MAPS = Path("/proc/self/smaps")


def resident_kilobytes(file):
    return int(re.search(r"Rss: +(\d+)", MAPS.read_text().partition(str(file))[2])[1])


@pytest.mark.skipif(not MAPS.exists(), reason="only Linux lists the pages that a mapping holds")
def test_paging_out_frees_the_pages_and_loses_nothing(tmp_path):
    values = np.arange(100_000, dtype=np.int32)
    mapped = np.memmap(tmp_path / "tokens", np.int32, "w+", shape=values.shape)
    mapped[:] = values
    assert resident_kilobytes(tmp_path / "tokens") > 380
    for array in (mapped[10:], values[10:]):
        page_out(array)
    assert resident_kilobytes(tmp_path / "tokens") == 0
    np.testing.assert_array_equal([mapped, values], [np.arange(100_000)] * 2)
