import os
import subprocess
import sys
from itertools import count

import pytest

from isogloss.core.threads import in_parallel, limited_to, one_ahead, thread_count

LOADED_LATE = """
from isogloss.core.threads import limited_to
with limited_to(1):
    import numpy, scipy.optimize, threadpoolctl
    print({pool["num_threads"] for pool in threadpoolctl.threadpool_info()})
"""


def test_the_limit_reaches_a_blas_that_is_first_used_inside_it():
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    shown = subprocess.check_output([sys.executable, "-c", LOADED_LATE], env=environment, text=True)
    assert shown.strip() == "{1}"


@pytest.mark.parametrize("threads", [1, 2])
def test_results_that_are_made_ahead_and_their_errors_come_in_order(threads):
    numbers = count(3, -1)
    with limited_to(threads), one_ahead(lambda: 6 // next(numbers)) as take:
        assert [take(), take(), take()] == [2, 3, 6]
        with pytest.raises(ZeroDivisionError):
            take()


def test_parallel_work_starts_no_threads_of_its_own():
    with limited_to(2):
        assert in_parallel(lambda _: thread_count(), range(3)) == [1, 1, 1]
        assert thread_count() == 2
