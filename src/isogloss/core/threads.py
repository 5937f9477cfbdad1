"""How many threads the work may use."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from threading import Event
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController, threadpool_limits

from isogloss.core import progress

_limit: ContextVar[int] = ContextVar("thread_limit", default=0)
_taken = ContextVar[Callable[[], int]]("threads_taken", default=lambda: 0)  # By work beside this.
_blas = cache(ThreadpoolController)
_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_Other = TypeVar("_Other")
# Seconds for which Python code may keep the GIL. A kernel's driver needs it many times a batch.
_SHORT_TURN = 1e-4


def thread_count() -> int:
    """Return how many threads this work may use now. Inside `side_by_side`, that can rise."""
    return max(thread_limit() - _taken.get()(), 1)


def thread_limit() -> int:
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


class _Abandoned(BaseException):
    """The work beside this one has failed. No handler may take it for an error of its own."""


def side_by_side(
    first: Callable[[], _Result], second: Callable[[], _Other]
) -> tuple[_Result, _Other]:
    """Give each half of the threads, and all of them once the other has ended.

    So Python code, which can use only one thread, runs beside a kernel. If one fails or is
    interrupted, the other stops at its next report of progress.
    """
    if (threads := thread_count()) == 1:
        return first(), second()
    shares, failed = [threads - threads // 2, threads // 2], Event()
    taken, listener = _taken.get(), progress.listener()

    @contextmanager
    def watching(description: str, total: float | None, unit: str) -> Iterator[progress.Advance]:
        def advance(amount: float) -> None:
            if failed.is_set():
                raise _Abandoned
            report(amount)

        with listener(description, total, unit) as report:
            advance(0)
            yield advance

    def run(work: Callable[[], Any], side: int) -> Any:
        _taken.set(lambda: taken() + shares[1 - side])
        try:
            with progress.listening(watching):
                return work()
        except _Abandoned:
            if not failed.is_set():  # It comes from an outer pair.
                failed.set()
                raise
        except BaseException:
            failed.set()
            raise
        finally:
            shares[side] = 0

    with _blas().limit(limits=1, user_api="blas"), _short_turns(), ThreadPoolExecutor(1) as spare:
        pending = spare.submit(copy_context().run, run, second, 1)
        try:
            return copy_context().run(run, first, 0), pending.result()
        finally:
            failed.set()


@contextmanager
def _short_turns() -> Iterator[None]:
    usual = sys.getswitchinterval()
    sys.setswitchinterval(min(usual, _SHORT_TURN))
    try:
        yield
    finally:
        sys.setswitchinterval(usual)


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
