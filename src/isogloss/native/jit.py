"""The compiler settings of all kernels."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias

from numba import njit
from numba.core import event

logger = logging.getLogger(__name__)

Pointer: TypeAlias = Any  # The address of a row, as `lanes.row` returns it.

# Without the runtime (_nrt) a kernel cannot allocate, and counts no references to the arrays
# that it passes on. Those counts are atomic, and would be cache lines that all threads fight for.
_SETTINGS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
INLINED = {"forceinline": True, "no_cpython_wrapper": True, **_SETTINGS}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that Python calls. It runs without the GIL and is cached on disk."""
    return njit(nogil=True, cache=True, **_SETTINGS)(function)


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that only kernels call."""
    return njit(**INLINED)(function)


@cache
def _announce() -> None:
    logger.info("Compiling kernels for this processor. They are kept for later runs.")


class _CompilationNotice(event.Listener):
    def on_start(self, compilation: event.Event) -> None:
        if compilation.data["dispatcher"].py_func.__module__.startswith("isogloss."):
            _announce()

    def on_end(self, compilation: event.Event) -> None:
        pass


event.register("numba:compile", _CompilationNotice())
