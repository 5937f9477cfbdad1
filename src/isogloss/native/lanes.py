"""Sixteen float32 values as one Numba value.

Rows are a few hundred floats long, so the alias checks and remainder loops of automatic
vectorisation would cost as much as the work. LLVM lowers this type to the host's own registers:
one of AVX-512, two of AVX2, four of NEON.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16

_FLOAT = ir.FloatType()
_INT = ir.IntType(32)
_VECTOR = ir.VectorType(_FLOAT, LANES)
_SHORTS = ir.VectorType(ir.IntType(16), LANES)
_POINTER = types.CPointer(types.float32)
_SHORT_POINTER = types.CPointer(types.int16)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


_LANES = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


def _lanes_at(builder: Any, pointer: Any, offset: Any) -> Any:
    vector = ir.VectorType(pointer.type.pointee, LANES)
    return builder.bitcast(builder.gep(pointer, [offset]), vector.as_pointer())


def _call(builder: Any, name: str, *args: Any) -> Any:
    shape = ir.FunctionType(args[0].type, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, name), args)


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INT, LANES), order))


@intrinsic
def row(typing: Any, table: Any, index: Any) -> Any:
    """Return a pointer to one row of a float32 or int16 matrix."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(table)(context, builder, args[0])
        offset = builder.mul(args[1], builder.extract_value(array.strides, 0))
        start = builder.gep(builder.bitcast(array.data, cgutils.voidptr_t), [offset])
        return builder.bitcast(start, context.get_value_type(signature.return_type))

    return types.CPointer(table.dtype)(table, types.int64), build


@intrinsic
def load(typing: Any, pointer: Any, offset: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = builder.load(_lanes_at(builder, *args), align=2)
        return values if pointer == _POINTER else builder.sitofp(values, _VECTOR)

    return _LANES(pointer, types.int64), build


@intrinsic
def store(typing: Any, pointer: Any, offset: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _lanes_at(builder, args[0], args[1]), align=4)

    return types.void(_POINTER, types.int64, _LANES), build


@intrinsic
def store_floor(typing: Any, pointer: Any, offset: Any, value: Any) -> Any:
    """Store values rounded down to int16. They must be in its range."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        floors = builder.fptosi(_call(builder, f"llvm.floor.v{LANES}f32", args[2]), _SHORTS)
        builder.store(floors, _lanes_at(builder, args[0], args[1]), align=2)

    return types.void(_SHORT_POINTER, types.int64, _LANES), build


@intrinsic
def add_shorts(typing: Any, target: Any, source: Any, offset: Any) -> Any:
    """Add int16 values in memory. A sum stops at the end of the range."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        places = [_lanes_at(builder, pointer, args[2]) for pointer in args[:2]]
        terms = [builder.load(place, align=2) for place in places]
        builder.store(_call(builder, f"llvm.sadd.sat.v{LANES}i16", *terms), places[0], align=2)

    return types.void(_SHORT_POINTER, _SHORT_POINTER, types.int64), build


@intrinsic
def prefetch(typing: Any, pointer: Any, offset: Any) -> Any:
    """Start to bring the cache line at ``offset`` bytes into the second-level cache."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        address = builder.gep(builder.bitcast(args[0], cgutils.voidptr_t), [args[1]])
        builder.call(function, [address, _INT(0), _INT(2), _INT(1)])

    return types.void(pointer, types.int64), build


@intrinsic
def splat(typing: Any, value: Any) -> Any:
    """Return one number in every lane."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = builder.insert_element(ir.Constant(_VECTOR, None), args[0], _INT(0))
        return _shuffle(builder, first, [0] * LANES)

    return _LANES(types.float32), build


@intrinsic
def total(typing: Any, value: Any) -> Any:
    """Return the sum of the lanes."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums = args[0]
        for half in (8, 4, 2, 1):
            order = [lane ^ half for lane in range(LANES)]
            sums = builder.fadd(sums, _shuffle(builder, sums, order))
        return builder.extract_element(sums, _INT(0))

    return types.float32(_LANES), build


@intrinsic
def larger(typing: Any, left: Any, right: Any) -> Any:
    """Return the larger value, lane by lane."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args), *args)

    return _LANES(_LANES, _LANES), build


@intrinsic
def exceeding(typing: Any, left: Any, right: Any) -> Any:
    """Return an integer with one bit set for each lane in which ``left`` is the larger."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", *args), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(_LANES, _LANES), build


def _define_operator(symbol: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return getattr(builder, instruction)(*args, flags=("contract",))

        return _LANES(_LANES, _LANES), build

    @overload(symbol)
    def select(left, right):  # type: ignore[no-untyped-def]  # Numba compares the signatures.
        if left == _LANES and right == _LANES:
            return lambda left, right: apply(left, right)
        return None


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
