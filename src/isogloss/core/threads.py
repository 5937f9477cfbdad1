"""How many threads the work may use."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController, threadpool_limits

_limit: ContextVar[int] = ContextVar("thread_limit", default=0)
_blas = cache(ThreadpoolController)
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def thread_count() -> int:
    """Return the limit in force, or else the number of cores open to this process."""
    if _limit.get():
        return _limit.get()
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_parallel(function: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
    """Map on all threads, for work that mostly runs without the GIL. None of them starts more."""
    pool = ThreadPoolExecutor(thread_count(), initializer=lambda: _limit.set(1))
    with _blas().limit(limits=1, user_api="blas"), pool as threads:
        return list(threads.map(function, items))


@contextmanager
def one_ahead(make: Callable[[], _Result]) -> Iterator[Callable[[], _Result]]:
    """Yield ``make``, with each result made on a spare thread while the one before is used."""
    if thread_count() == 1:
        yield make
        return
    with ThreadPoolExecutor(1) as spare:
        pending = spare.submit(make)

        def take() -> _Result:
            nonlocal pending
            result = pending.result()
            pending = spare.submit(make)
            return result

        yield take


@contextmanager
def limited_to(threads: int | None) -> Iterator[None]:
    """Limit isogloss and BLAS inside this block. 0 or None leaves both as they are."""
    if threads := max(threads or 0, 0):
        # Only loaded libraries can be limited, and NumPy and SciPy each bring their own BLAS.
        import scipy.linalg  # noqa: F401
    token = _limit.set(threads or _limit.get())
    try:
        with threadpool_limits(threads or None):
            yield
    finally:
        _limit.reset(token)
