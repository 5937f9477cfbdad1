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
VECTOR = ir.VectorType(_FLOAT, LANES)
SHORTS = ir.VectorType(ir.IntType(16), LANES)
_ORDER = ir.VectorType(_INT, LANES)
_POINTER = types.CPointer(types.float32)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


LANES_TYPE = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, VECTOR)


def lanes_at(builder: Any, pointer: Any, offset: Any) -> Any:
    vector = ir.VectorType(pointer.type.pointee, LANES)
    return builder.bitcast(builder.gep(pointer, [offset]), vector.as_pointer())


def call_llvm(builder: Any, name: str, *args: Any) -> Any:
    shape = ir.FunctionType(args[0].type, [arg.type for arg in args])
    return builder.call(cgutils.get_or_insert_function(builder.module, shape, f"llvm.{name}"), args)


def _shuffle(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, _ORDER(order))


def in_every_lane(builder: Any, number: Any) -> Any:
    first = builder.insert_element(ir.Constant(VECTOR, None), number, _INT(0))
    return _shuffle(builder, first, [0] * LANES)


@intrinsic
def row(typing: Any, table: Any, index: Any) -> Any:
    """Return a pointer to one row of a matrix."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        array = context.make_array(table)(context, builder, args[0])
        offset = builder.mul(args[1], builder.extract_value(array.strides, 0))
        start = builder.gep(builder.bitcast(array.data, cgutils.voidptr_t), [offset])
        return builder.bitcast(start, context.get_value_type(signature.return_type))

    return types.CPointer(table.dtype)(table, types.int64), build


@intrinsic
def items(typing: Any, array: Any) -> Any:
    """Return a pointer to a flat array, whose indexes are not checked for being negative."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.make_array(array)(context, builder, args[0]).data

    return types.CPointer(array.dtype)(array), build


@intrinsic
def load(typing: Any, pointer: Any, offset: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(lanes_at(builder, *args), align=4)

    return LANES_TYPE(_POINTER, types.int64), build


@intrinsic
def store(typing: Any, pointer: Any, offset: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], lanes_at(builder, args[0], args[1]), align=4)

    return types.void(_POINTER, types.int64, LANES_TYPE), build


@intrinsic
def splat(typing: Any, value: Any) -> Any:
    """Return one number in every lane."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return in_every_lane(builder, args[0])

    return LANES_TYPE(types.float32), build


@intrinsic
def total(typing: Any, value: Any) -> Any:
    """Return the sum of the lanes."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        sums = args[0]
        for half in (8, 4, 2, 1):
            order = [lane ^ half for lane in range(LANES)]
            sums = builder.fadd(sums, _shuffle(builder, sums, order))
        return builder.extract_element(sums, _INT(0))

    return types.float32(LANES_TYPE), build


@intrinsic
def totals(typing: Any, pointer: Any, offset: Any) -> Any:
    """Return the `total` of each of 16 successive values in memory, in a third of the time."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        first = lanes_at(builder, *args)
        sums = [builder.load(builder.gep(first, [_INT(at)]), align=4) for at in range(LANES)]
        for half in (8, 4, 2, 1):
            # Each value has runs of 2 * half lanes, of which it keeps the sum of the two halves.
            own = [lane + (LANES - half) * bool(lane & half) for lane in range(LANES)]
            orders = [_ORDER([lane + shift for lane in own]) for shift in (0, half)]
            sums = [
                builder.fadd(*(builder.shuffle_vector(*pair, order) for order in orders))
                for pair in zip(sums[:half], sums[half:], strict=True)
            ]
        return sums[0]

    return LANES_TYPE(_POINTER, types.int64), build


@intrinsic
def larger(typing: Any, left: Any, right: Any) -> Any:
    """Return the larger value, lane by lane."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args), *args)

    return LANES_TYPE(LANES_TYPE, LANES_TYPE), build


@intrinsic
def exceeding(typing: Any, left: Any, right: Any) -> Any:
    """Return an integer with one bit set for each lane in which ``left`` is the larger."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", *args), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(LANES_TYPE, LANES_TYPE), build


@intrinsic
def trailing_zeros(typing: Any, bits: Any) -> Any:
    """Return the first lane that `exceeding` has marked."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.true_bit)

    return types.int64(types.int64), build


def _define_operator(symbol: Callable[..., Any], instruction: str) -> None:
    @intrinsic
    def apply(typing: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return getattr(builder, instruction)(*args, flags=("contract",))

        return LANES_TYPE(LANES_TYPE, LANES_TYPE), build

    @overload(symbol)
    def select(left, right):  # type: ignore[no-untyped-def]  # Numba compares the signatures.
        if left == LANES_TYPE and right == LANES_TYPE:
            return lambda left, right: apply(left, right)
        return None


_define_operator(operator.add, "fadd")
_define_operator(operator.sub, "fsub")
_define_operator(operator.mul, "fmul")
_define_operator(operator.truediv, "fdiv")
