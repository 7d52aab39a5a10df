"""Vectors of 16 numbers inside Numba kernels, for loops that LLVM cannot vectorise by itself.

LLVM maps them onto whatever registers the CPU has, and never fuses or reorders their arithmetic.
The second operand of an operation may be a scalar. A comparison gives an int, one bit per lane.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
_INT32, _INT64, _MASK = ir.IntType(32), ir.IntType(64), ir.IntType(LANES)


class LanesType(types.Type):
    """Numba's type for 16 numbers of `dtype`."""

    def __init__(self, dtype: types.Number) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: LanesType) -> None:
        number = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(number, LANES))


def _address(context: Any, builder: Any, kind: Any, array: Any, row: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    vector = context.get_value_type(LanesType(kind.dtype))
    return builder.bitcast(
        builder.gep(data, [builder.mul(row, _INT64(LANES))]), vector.as_pointer()
    )


def _shuffle(builder: Any, a: Any, b: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(_INT32, LANES)(lanes))


def _spread(context: Any, builder: Any, value: Any, kind: Any, lanes: LanesType) -> Any:
    """`value` as a vector: a scalar is repeated."""
    if isinstance(kind, LanesType):
        return value
    blank = context.get_value_type(lanes)(None)
    scalar = context.cast(builder, value, kind, lanes.dtype)
    return _shuffle(builder, builder.insert_element(blank, scalar, _INT32(0)), blank, [0] * LANES)


def _compare(builder: Any, relation: str, a: Any, b: Any) -> Any:
    is_integer = isinstance(a.type.element, ir.IntType)
    return (builder.icmp_signed if is_integer else builder.fcmp_ordered)(relation, a, b)


def _binary(emit: Callable[..., Any], result: Any = None) -> Any:
    @intrinsic
    def operation(_: Any, a: Any, b: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return emit(builder, args[0], _spread(context, builder, args[1], b, a))

        return (result or a)(a, b), generate

    return operation


def _operator(symbol: Any, instruction: str) -> None:
    operation = _binary(lambda builder, a, b: getattr(builder, instruction)(a, b))
    overload(symbol)(
        lambda a, b: (lambda a, b: operation(a, b)) if isinstance(a, LanesType) else None
    )


def _comparison(relation: str) -> Any:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        return builder.zext(builder.bitcast(_compare(builder, relation, a, b), _MASK), _INT64)

    return _binary(emit, types.int64)


def _choice(relation: str) -> Any:
    return _binary(lambda builder, a, b: builder.select(_compare(builder, relation, a, b), a, b))


def _reduction(relation: str) -> Any:
    @intrinsic
    def reduce(_: Any, a: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            best = args[0]
            for step in (8, 4, 2, 1):
                other = _shuffle(builder, best, best, [lane ^ step for lane in range(LANES)])
                best = builder.select(_compare(builder, relation, best, other), best, other)
            return builder.extract_element(best, _INT32(0))

        return a.dtype(a), generate

    return reduce


_operator(operator.add, "fadd")
_operator(operator.sub, "fsub")
_operator(operator.mul, "fmul")
less, equal = _comparison("<"), _comparison("==")
minimum, maximum = _choice("<"), _choice(">")  # a NaN in the first operand gives the second
smallest, largest = _reduction("<"), _reduction(">")
# shift_in(a, b): the lanes of a, moved up by one, after the last lane of b.
shift_in = _binary(
    lambda builder, a, b: _shuffle(builder, b, a, [*range(LANES - 1, 2 * LANES - 1)])
)


@intrinsic
def load(_: Any, array: Any, row: Any) -> Any:
    """Row `row` of a contiguous array, taken as (-1, 16)."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, *args), align=4)

    return LanesType(array.dtype)(array, types.int64), generate


@intrinsic
def store(_: Any, array: Any, row: Any, value: Any) -> Any:
    """Set row `row` of a contiguous array, taken as (-1, 16)."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        vector = _spread(context, builder, args[2], value, LanesType(array.dtype))
        builder.store(vector, _address(context, builder, array, *args[:2]), align=4)

    return types.void(array, types.int64, value), generate


@intrinsic
def where(_: Any, mask: Any, a: Any, b: Any) -> Any:
    """`a` in the lanes whose bit is set in `mask`, and the vector `b` elsewhere."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(builder.trunc(args[0], _MASK), ir.VectorType(ir.IntType(1), LANES))
        return builder.select(bits, _spread(context, builder, args[1], a, b), args[2])

    return b(types.int64, a, b), generate


@intrinsic
def key_of(_: Any, distance: Any, tie: Any) -> Any:
    """int64 keys that sort by `distance`, a float32 of at least 0, then by 32 bits of `tie`."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        narrow, wide = ir.VectorType(_INT32, LANES), ir.VectorType(_INT64, LANES)
        low = _spread(context, builder, args[1], tie, LanesType(types.int32))
        high = builder.zext(builder.bitcast(args[0], narrow), wide)
        low = builder.zext(builder.trunc(low, narrow), wide)
        return builder.or_(builder.shl(high, wide([32] * LANES)), low)

    return LanesType(types.int64)(distance, tie), generate


@intrinsic
def first_lane(_: Any, mask: Any) -> Any:
    """The lowest set bit of a mask that has one."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.true_bit)

    return types.int64(types.int64), generate


@intrinsic
def lane_count(_: Any, mask: Any) -> Any:
    """How many bits of a mask are set."""
    return types.int64(types.int64), lambda context, builder, _, args: builder.ctpop(args[0])
