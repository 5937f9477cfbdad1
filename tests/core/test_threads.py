import os
import subprocess
import sys
import threading
from itertools import count

import pytest

from isogloss.core import progress
from isogloss.core.threads import in_parallel, limited_to, one_ahead, side_by_side, thread_count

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


def test_work_side_by_side_shares_the_threads_until_one_part_ends():
    both_started = threading.Barrier(2)

    def short():
        count = thread_count()
        both_started.wait(30)
        return count

    def long():
        before = short()
        while thread_count() == before:
            pass
        return before, thread_count()

    interval = sys.getswitchinterval()
    with limited_to(5):
        assert side_by_side(short, long) == (3, (2, 5))
        assert side_by_side(long, short) == ((3, 5), 2)
        assert (thread_count(), sys.getswitchinterval()) == (5, pytest.approx(interval))


def test_on_one_thread_the_parts_take_turns():
    with limited_to(1):
        assert set(side_by_side(threading.get_ident, threading.get_ident)) == {
            threading.get_ident()
        }


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_a_part_that_fails_stops_the_other(order, error):
    def endless():
        with progress.task("Waiting") as advance:
            while True:
                advance(1)

    def failing():
        raise error

    with limited_to(2), pytest.raises(error):
        side_by_side(*(endless, failing)[::order])
