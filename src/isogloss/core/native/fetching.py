"""Brings rows into the cache before they are needed, a few lines at a time.

A core can wait for only about ten lines at once, so asking for all of a word's rows stalls it.
A kernel therefore queues them with `expect`, and its loops call `fetch` between their sums.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from isogloss.core.native.vectors import CACHE_LINE, TableType, aligned_rows, places

_CAPACITY = 512  # A power of two. What waits for longer is overwritten, and not missed.
_MOST_LINES = 5
_WORD, _LONG = ir.IntType(32), ir.IntType(64)


def new_queue() -> np.ndarray:
    """Return addresses, followed by how many were fetched and how many were expected."""
    return aligned_rows(1, _CAPACITY + 2, np.int64)[0]


def _piece(table: TableType) -> int:
    """Return the bytes to fetch at once: an even share of an int16 row of this width."""
    lines = -(-2 * table.row.width // CACHE_LINE)
    return CACHE_LINE * -(-lines // -(-lines // _MOST_LINES))


def _open(context: Any, builder: Any, signature: Any, args: Any) -> tuple[Any, Any, Any]:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    fetched, expected = (builder.gep(data, [_LONG(_CAPACITY + at)]) for at in (0, 1))
    return lambda n: builder.gep(data, [builder.and_(n, _LONG(_CAPACITY - 1))]), fetched, expected


def _prefetch(builder: Any, address: Any) -> None:
    shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _WORD, _WORD, _WORD])
    prefetch = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    builder.call(prefetch, [builder.bitcast(address, cgutils.voidptr_t), *map(_WORD, (0, 2, 1))])


@intrinsic
def fetch_item(typing: Any, array: Any, index: Any) -> Any:
    """Start at once to bring one line of a flat array."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        data = context.make_array(array)(context, builder, args[0]).data
        _prefetch(builder, builder.gep(data, [args[1]]))

    return types.void(array, types.int64), build


@intrinsic
def expect(typing: Any, queue: Any, table: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        slot, _, expected = _open(context, builder, signature, args)
        start = builder.ptrtoint(next(places(builder, table, *args[1:])), _LONG)
        size, piece = table.row.width * (2 if table.short else 4), _piece(table)
        count = builder.load(expected)
        for at in range(0, size, piece):
            builder.store(builder.add(start, _LONG(max(min(at, size - piece), 0))), slot(count))
            count = builder.add(count, _LONG(1))
        builder.store(count, expected)

    return types.void(queue, table, types.int64), build


@intrinsic
def fetch(typing: Any, queue: Any, table: Any) -> Any:
    """Start to bring the oldest waiting lines into the second-level cache."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        slot, fetched, expected = _open(context, builder, signature, args)
        count = builder.load(fetched)
        with builder.if_then(builder.icmp_signed("<", count, builder.load(expected)), likely=True):
            start = builder.inttoptr(builder.load(slot(count)), cgutils.voidptr_t)
            for at in range(0, _piece(table), CACHE_LINE):
                _prefetch(builder, builder.gep(start, [_LONG(at)]))
            builder.store(builder.add(count, _LONG(1)), fetched)

    return types.void(queue, table), build
