"""A whole row of a table as one Numba value, so that kernels can write ``a + step * b``.

A row's width is part of its type. Its arithmetic then needs no loop, and a sum over many rows
stays in the registers. The price is that a kernel is compiled once for each width.
"""

import math
import operator
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import (
    NativeValue,
    intrinsic,
    lower_builtin,
    models,
    register_model,
    type_callable,
    typeof_impl,
    unbox,
)

from isogloss.core.native.lanes import (
    LANES,
    LANES_TYPE,
    SHORTS,
    VECTOR,
    call_llvm,
    in_every_lane,
    lanes_at,
)

CACHE_LINE = 64
_SUMS = 4  # A dot product keeps so many, as each multiply-add waits for the one before it.


def aligned_rows(count: int, dim: int, dtype: type = np.float32) -> np.ndarray:
    """Return zero rows that are padded to whole vectors and start on cache lines."""
    width = math.ceil(dim / LANES) * LANES
    memory: np.ndarray = np.zeros(count * width + CACHE_LINE, dtype)
    skip = -memory.ctypes.data % CACHE_LINE // memory.itemsize
    return memory[skip : skip + count * width].reshape(count, width)


class Table:
    """Padded rows of float32 or int16. In a kernel, ``table[i]`` is a row as floats."""

    def __init__(self, count: int, dim: int, dtype: type = np.float32) -> None:
        self.values = aligned_rows(count, dim, dtype)
        self.address = self.values.ctypes.data


class TableType(types.Type):
    def __init__(self, width: int, short: bool) -> None:
        self.row, self.short = _RowType(width, False), short
        super().__init__(f"Table{width}{'i' if short else 'f'}")


class _RowType(types.Type):
    def __init__(self, width: int, short: bool) -> None:
        self.width, self.short = width, short
        super().__init__(f"Row{width}{'i' if short else 'f'}")


@typeof_impl.register(Table)
def _type_of_table(table: Table, context: Any) -> TableType:
    return TableType(table.values.shape[1], table.values.dtype == np.int16)


@register_model(TableType)
class _TableModel(models.PrimitiveModel):
    def __init__(self, manager: Any, table: TableType) -> None:
        super().__init__(manager, table, (SHORTS if table.short else VECTOR).element.as_pointer())


@register_model(_RowType)
class _RowModel(models.PrimitiveModel):
    def __init__(self, manager: Any, row: _RowType) -> None:
        parts = ir.ArrayType(SHORTS if row.short else VECTOR, row.width // LANES)
        super().__init__(manager, row, parts)


@unbox(TableType)
def _unbox_table(table: TableType, value: Any, unboxer: Any) -> NativeValue:
    number = unboxer.pyapi.object_getattr_string(value, "address")
    address = unboxer.pyapi.long_as_voidptr(number)
    unboxer.pyapi.decref(number)
    return NativeValue(unboxer.builder.bitcast(address, unboxer.context.get_value_type(table)))


def places(builder: Any, table: TableType, address: Any, index: Any) -> Iterator[Any]:
    start = builder.gep(address, [builder.mul(index, index.type(table.row.width))])
    return (lanes_at(builder, start, index.type(at)) for at in range(0, table.row.width, LANES))


def _parts(builder: Any, value: Any, count: int) -> list[Any]:
    """Split a row into its lanes. A number is the same in all of them."""
    if isinstance(value.type, ir.ArrayType):
        return cgutils.unpack_tuple(builder, value)
    return [value if value.type == VECTOR else in_every_lane(builder, value)] * count


@intrinsic
def read(typing: Any, table: Any, index: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        parts = [builder.load(place, align=2) for place in places(builder, table, *args)]
        floats = [builder.sitofp(part, VECTOR) for part in parts] if table.short else parts
        return cgutils.pack_array(builder, floats)

    return table.row(table, types.int64), build


@intrinsic
def write(typing: Any, table: Any, index: Any, row: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        for at, place in enumerate(places(builder, table, *args[:2])):
            builder.store(builder.extract_value(args[2], at), place, align=4)

    return types.void(table, types.int64, _RowType(table.row.width, table.short)), build


@intrinsic
def add(typing: Any, table: Any, index: Any, row: Any) -> Any:
    """Add to a row in memory. A sum of int16 values stops at the end of their range."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        for at, place in enumerate(places(builder, table, *args[:2])):
            terms = builder.load(place, align=2), builder.extract_value(args[2], at)
            if table.short:
                builder.store(call_llvm(builder, f"sadd.sat.v{LANES}i16", *terms), place, align=2)
            else:
                builder.store(builder.fadd(*terms, flags=("contract",)), place, align=4)

    return types.void(table, types.int64, _RowType(table.row.width, table.short)), build


@intrinsic
def rounded(typing: Any, table: Any, row: Any, dither: Any) -> Any:
    """Return a row as a table holds it: for int16, rounded down after adding lanes of dither."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        def shorts(part: Any) -> Any:
            part = builder.fadd(part, args[2], flags=("contract",))
            for comparison, limit in ((">", -32767), ("<", 32767)):
                end = VECTOR([limit] * LANES)
                part = builder.select(builder.fcmp_ordered(comparison, part, end), part, end)
            return builder.fptosi(call_llvm(builder, f"floor.v{LANES}f32", part), SHORTS)

        parts = cgutils.unpack_tuple(builder, args[1])
        return cgutils.pack_array(builder, [*map(shorts, parts)]) if table.short else args[1]

    return _RowType(row.width, table.short)(table, row, LANES_TYPE), build


@intrinsic
def zeros(typing: Any, table: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.get_constant_null(table.row)

    return table.row(table), build


@intrinsic
def products(typing: Any, left: Any, right: Any) -> Any:
    """Return lanes whose total is the dot product of two rows."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pairs = zip(*(cgutils.unpack_tuple(builder, each) for each in args), strict=True)
        sums = [builder.fmul(*pair, flags=("contract",)) for pair in pairs]
        chains = min(_SUMS, -(-len(sums) // 8))
        for at in range(1, len(sums)):
            if at >= chains:
                sums[at % chains] = builder.fadd(sums[at % chains], sums[at], flags=("contract",))
        for chain in sums[1:chains]:
            sums[0] = builder.fadd(sums[0], chain)
        return sums[0]

    return LANES_TYPE(left, left), build


def _define_operator(symbol: Callable[..., Any], instruction: str, first: type) -> None:
    @type_callable(symbol)
    def select(context: Any) -> Any:
        def typer(left, right):  # type: ignore[no-untyped-def]
            return right if isinstance(left, first) and isinstance(right, _RowType) else None

        return typer

    @lower_builtin(symbol, first, _RowType)
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, count = args[0], signature.return_type.width // LANES
        if first is not _RowType:
            left = context.cast(builder, left, signature.args[0], types.float32)
        pairs = zip(*(_parts(builder, each, count) for each in (left, args[1])), strict=True)
        apply = getattr(builder, instruction)
        return cgutils.pack_array(builder, [apply(*pair, flags=("contract",)) for pair in pairs])


_define_operator(operator.add, "fadd", _RowType)
_define_operator(operator.iadd, "fadd", _RowType)
_define_operator(operator.sub, "fsub", _RowType)
_define_operator(operator.mul, "fmul", types.Number)
