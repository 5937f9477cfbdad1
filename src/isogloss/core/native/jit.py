"""The compiler settings of all kernels."""

import hashlib
import logging
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from numba import njit
from numba.core import event

logger = logging.getLogger(__name__)

Pointer: TypeAlias = Any  # The address of a row, as `lanes.row` returns it.
Row: TypeAlias = Any  # A row's values, as `vectors.read` returns them.

# Without the runtime (_nrt) a kernel cannot allocate, and counts no references to the arrays
# that it passes on. Those counts are atomic, and would be cache lines that all threads fight for.
_SETTINGS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
INLINED = {"forceinline": True, "no_cpython_wrapper": True, **_SETTINGS}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that Python calls. It runs without the GIL and is cached on disk."""
    return cached(njit(nogil=True, **_SETTINGS)(function))


def cached(compiled: Any) -> Any:
    """Keep a function's machine code until its file, or one that it imports from, is edited."""
    try:
        compiled.enable_caching()
    except RuntimeError:
        _say("No cache folder can be written, so each run compiles anew. Set NUMBA_CACHE_DIR.")
    # Numba's stamp covers only the function's file, and it has no public way to widen it. Its own
    # does for an installed package, whose files change together, so only a test insists on ours.
    with suppress(AttributeError):
        index = compiled._cache._cache_file
        index._source_stamp = _stamp(compiled.__module__)
        # Only the version is compared before the index is unpickled, which needs its old types.
        index._version += index._source_stamp
    return compiled


@cache
def _stamp(module: str) -> str:
    source = Path(str(sys.modules[module].__file__)).read_text("utf-8")
    package = module.partition(".")[0]
    imports = re.findall(rf"^from ({package}\S*) import (\w*)", source, re.MULTILINE)
    names = [f"{a}.{b}" if f"{a}.{b}" in sys.modules else a for a, b in imports]
    return hashlib.sha256("".join([source, *map(_stamp, names)]).encode()).hexdigest()


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function that only kernels call."""
    return njit(**INLINED)(function)


@cache
def _say(message: str) -> None:
    """Log a message once."""
    logger.info(message)


class _CompilationNotice(event.Listener):
    def on_start(self, compilation: event.Event) -> None:
        if compilation.data["dispatcher"].py_func.__module__.startswith("isogloss."):
            _say("Compiling kernels for this processor. They are kept for later runs.")

    def on_end(self, compilation: event.Event) -> None:
        pass


event.register("numba:compile", _CompilationNotice())
