"""How much memory there is, and keeping a process from holding what it no longer uses."""

import ctypes
import mmap
import os
import sys
from typing import Any

# Settings of the GNU allocator, by their numbers in malloc.h.
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8


def machine_memory() -> int:
    """Return the bytes of physical memory."""
    if sys.platform == "win32":
        status = (ctypes.c_uint64 * 8)(64)  # A MEMORYSTATUSEX, which opens with its size.
        ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return status[1]
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")


def return_freed_arrays() -> None:
    """By default each thread keeps freed blocks of up to 32 MB, which others cannot reuse.

    This sets the whole process's policy, so only the command line calls it.
    """
    if sys.platform == "linux" and (setting := getattr(ctypes.CDLL(None), "mallopt", None)):
        setting(_MMAP_THRESHOLD, 4 << 20)
        setting(_TRIM_THRESHOLD, 32 << 20)
        setting(_ARENA_MAX, 1)


def return_gaps() -> None:
    """Hand back the small freed blocks that lie between live ones, after a stage that made many."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def page_out(array: Any) -> None:
    """Let go of the pages of an array that maps a file. They come back if it is read again."""
    while hasattr(array, "base"):
        array = array.base
    if isinstance(array, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
        array.madvise(mmap.MADV_DONTNEED)
