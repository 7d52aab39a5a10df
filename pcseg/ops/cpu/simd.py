"""SIMD vectors inside Numba kernels, for the loops that LLVM cannot vectorise by itself.

LLVM spreads a vector over as many registers as the CPU needs. Scalar operands are repeated in
every lane. A comparison gives a mask: an int with one bit per lane. Arithmetic is never reordered,
and only `fma` fuses it, so that distances agree between backends.
"""

import operator
import os
from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from pcseg.errors import check_choice
from pcseg.ops.cpu.memory import CACHE_LINE


class Registers(NamedTuple):
    """The block of sums that a matrix product keeps in registers: `rows` vectors of `lanes`."""

    lanes: int
    rows: int


# A step loads one vector and `rows` scalars. It needs registers for them beside the sums, and
# more multiply-adds than loads.
REGISTERS = {
    "avx512": Registers(32, 8),  # 16 of 32 registers
    "avx2": Registers(16, 6),  # 12 of 16
    "neon": Registers(16, 6),  # 24 of 32
}


def _instruction_set() -> str:
    if chosen := os.environ.get("PCSEG_SIMD"):
        check_choice("PCSEG_SIMD", chosen, list(REGISTERS))
        return chosen
    features = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
    if "+avx512f" in features:
        return "avx512"
    return "avx2" if "+sse2" in features or "+avx2" in features else "neon"


INSTRUCTION_SET = _instruction_set()
LANES, BLOCK = REGISTERS[INSTRUCTION_SET]
ROW = 16  # lanes on every CPU, for structures whose layout is fixed
_INT32, _INT64 = ir.IntType(32), ir.IntType(64)


class Vector(types.Type):
    """Numba's type for `lanes` numbers of `dtype`."""

    def __init__(self, dtype: types.Number, lanes: int) -> None:
        self.dtype, self.lanes = dtype, lanes
        super().__init__(f"{dtype}x{lanes}")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        number = manager.lookup(vector.dtype).get_value_type()
        super().__init__(manager, vector, ir.VectorType(number, vector.lanes))


_FLOATS = Vector(types.float32, LANES)


def _vector_among(kinds: Any) -> Any:
    return next((kind for kind in kinds if isinstance(kind, Vector)), None)


def _shuffle(builder: Any, a: Any, b: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(_INT32, a.type.count)(list(lanes)))


def _repeat(context: Any, builder: Any, value: Any, kind: Any, vector: Vector) -> Any:
    """`value` as a vector, if it is a scalar."""
    if isinstance(kind, Vector):
        return value
    blank = context.get_value_type(vector)(None)
    scalar = context.cast(builder, value, kind, vector.dtype)
    first = builder.insert_element(blank, scalar, _INT32(0))
    return _shuffle(builder, first, blank, [0] * vector.lanes)


def _lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    """Code that calls `emit(builder, *operands)` with every operand as a vector."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = _vector_among(signature.args) or _FLOATS
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_repeat(context, builder, *pair, vector) for pair in pairs))

    return generate


def _is_integer(vector: Any) -> bool:
    return isinstance(vector.type.element, ir.IntType)


def _compare(builder: Any, relation: str, a: Any, b: Any) -> Any:
    return (builder.icmp_signed if _is_integer(a) else builder.fcmp_ordered)(relation, a, b)


def _choose(builder: Any, relation: str, a: Any, b: Any) -> Any:
    return builder.select(_compare(builder, relation, a, b), a, b)


def _fused(builder: Any, a: Any, b: Any, c: Any) -> Any:
    return builder.fadd(builder.fmul(a, b, flags=["contract"]), c, flags=["contract"])


# Operators


def _operator(symbols: list[Any], emit: Callable[..., Any], result: Any = None) -> None:
    def result_type(a: Any, b: Any) -> Any:
        vector = _vector_among((a, b))
        return vector and (result or vector)

    for symbol in symbols:
        type_callable(symbol)(lambda _: result_type)
        for operands in ((Vector, Vector), (Vector, types.Number), (types.Number, Vector)):
            lower_builtin(symbol, *operands)(_lanewise(emit))


def _mask(relation: str) -> Callable[..., Any]:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        bits = builder.bitcast(_compare(builder, relation, a, b), ir.IntType(a.type.count))
        return builder.zext(bits, _INT64)

    return emit


def _add(builder: Any, a: Any, b: Any) -> Any:
    return builder.add(a, b) if _is_integer(a) else builder.fadd(a, b)


_operator([operator.add, operator.iadd], _add)
_operator([operator.sub, operator.isub], ir.IRBuilder.fsub)
_operator([operator.mul, operator.imul], ir.IRBuilder.fmul)
_operator([operator.truediv], ir.IRBuilder.fdiv)
_operator([operator.lt], _mask("<"), types.int64)
_operator([operator.gt], _mask(">"), types.int64)
_operator([operator.eq], _mask("=="), types.int64)


@intrinsic
def splat(_: Any, scalar: Any) -> Any:
    """LANES float32 with this value."""
    return _FLOATS(scalar), _lanewise(lambda builder, vector: vector)


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, in one instruction where the CPU has it."""
    return _vector_among((a, b, c))(a, b, c), _lanewise(_fused)


@intrinsic
def minimum(_: Any, a: Any, b: Any) -> Any:
    """The lower of each pair of lanes. If either is NaN, it gives b."""
    return _vector_among((a, b))(a, b), _lanewise(lambda builder, a, b: _choose(builder, "<", a, b))


@intrinsic
def maximum(_: Any, a: Any, b: Any) -> Any:
    """The higher of each pair of lanes. If either is NaN, it gives b."""
    return _vector_among((a, b))(a, b), _lanewise(lambda builder, a, b: _choose(builder, ">", a, b))


@intrinsic
def relu(_: Any, a: Any) -> Any:
    """Zero in place of what is below it. NaN stays."""
    return a(a), _lanewise(lambda builder, a: _choose(builder, ">", a.type(None), a))


@intrinsic
def where(_: Any, mask: Any, a: Any, b: Any) -> Any:
    """`a` in the lanes whose bit is set in `mask`, and `b` in the others."""
    vector = _vector_among((a, b)) or _FLOATS

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = builder.trunc(values[0], ir.IntType(vector.lanes))
        chosen = builder.bitcast(bits, ir.VectorType(ir.IntType(1), vector.lanes))
        pairs = zip(values[1:], (a, b), strict=True)
        return builder.select(chosen, *(_repeat(context, builder, *p, vector) for p in pairs))

    return vector(types.int64, a, b), generate


@intrinsic
def shift_in(_: Any, a: Any, b: Any) -> Any:
    """The lanes of `a`, moved up by one, after the last lane of `b`."""
    lanes = range(a.lanes - 1, 2 * a.lanes - 1)
    return a(a, b), _lanewise(lambda builder, a, b: _shuffle(builder, b, a, lanes))


@intrinsic
def key_of(_: Any, distance: Any, tie: Any) -> Any:
    """int64 keys that sort by `distance`, a float32 of at least 0, then by 32 bits of `tie`."""
    narrow, wide = (ir.VectorType(number, distance.lanes) for number in (_INT32, _INT64))

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        low = _repeat(context, builder, values[1], tie, Vector(types.int32, distance.lanes))
        high = builder.zext(builder.bitcast(values[0], narrow), wide)
        low = builder.zext(builder.trunc(low, narrow), wide)
        return builder.or_(builder.shl(high, wide([32] * distance.lanes)), low)

    return Vector(types.int64, distance.lanes)(distance, tie), generate


# From all lanes to one number


def _reduction(combine: Callable[..., Any]) -> Any:
    def emit(builder: Any, vector: Any) -> Any:
        lanes = range(vector.type.count)
        for level in reversed(range(len(lanes).bit_length() - 1)):
            other = _shuffle(builder, vector, vector, (lane ^ 1 << level for lane in lanes))
            vector = combine(builder, vector, other)
        return builder.extract_element(vector, _INT32(0))

    return intrinsic(lambda _, vector: (vector.dtype(vector), _lanewise(emit)))


smallest = _reduction(lambda builder, a, b: _choose(builder, "<", a, b))
largest = _reduction(lambda builder, a, b: _choose(builder, ">", a, b))
lane_sum = _reduction(_add)


@intrinsic
def first_lane(_: Any, mask: Any) -> Any:
    """The lowest set bit of a mask that has one."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.true_bit)

    return types.int64(types.int64), generate


@intrinsic
def lane_count(_: Any, mask: Any) -> Any:
    """How many bits of a mask are set."""
    return types.int64(types.int64), lambda context, builder, _, values: builder.ctpop(values[0])


# Memory. An index is a tuple with an entry for each axis, or an int: a row of the array taken as
# (-1, ROW).


def _address(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    """Of the first number that `values`, an array and an index of these `kinds`, point to."""
    array = context.make_array(kinds[0])(context, builder, values[0])
    if isinstance(kinds[1], types.Integer):
        row = context.cast(builder, values[1], kinds[1], types.int64)
        return builder.gep(array.data, [builder.mul(row, _INT64(ROW))])
    pairs = zip(cgutils.unpack_tuple(builder, values[1]), kinds[1], strict=True)
    index = [context.cast(builder, value, kind, types.intp) for value, kind in pairs]
    return cgutils.get_item_pointer(context, builder, kinds[0], array, index, wraparound=False)


def _vector_at(array: Any, index: Any) -> Vector:
    return Vector(array.dtype, ROW if isinstance(index, types.Integer) else LANES)


def _pointer(context: Any, builder: Any, kinds: Any, values: Any) -> Any:
    vector = context.get_value_type(_vector_at(*kinds[:2]))
    return builder.bitcast(_address(context, builder, kinds, values), vector.as_pointer())


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """LANES numbers from `array[index]` on or, if `index` is an int, that row of ROW numbers."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_pointer(context, builder, signature.args, values), align=4)

    return _vector_at(array, index)(array, index), generate


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    """Write the vector that `load` would read."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        vector = _repeat(context, builder, values[2], value, _vector_at(array, index))
        builder.store(vector, _pointer(context, builder, signature.args, values), align=4)

    return types.void(array, index, value), generate


@intrinsic
def add_to(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Add to the vector that `load` would read."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer = _pointer(context, builder, signature.args, values)
        builder.store(_add(builder, builder.load(pointer, align=4), values[2]), pointer, align=4)

    return types.void(array, index, vector), generate


@intrinsic
def add_product_to(_: Any, array: Any, index: Any, vector: Any, scalar: Any) -> Any:
    """`add_to` of `vector` times `scalar`, as `fma` does it."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        pointer = _pointer(context, builder, signature.args, values)
        factor = _repeat(context, builder, values[3], scalar, vector)
        total = _fused(builder, values[2], factor, builder.load(pointer, align=4))
        builder.store(total, pointer, align=4)

    return types.void(array, index, vector, scalar), generate


@intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to fetch the vector that `load` would read. It may lie beyond the array."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        first = _address(context, builder, signature.args, values)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[_INT32] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for line in range(0, 4 * LANES, CACHE_LINE):
            address = cgutils.pointer_add(builder, first, line, cgutils.voidptr_t)
            builder.call(function, [address, *map(_INT32, (0, 2, 1))])  # to read, into L2, data

    return types.void(array, index), generate


# Blocks: tuples of vectors


@intrinsic(prefer_literal=True)
def zero_block(_: Any, rows: Any) -> Any:
    """A constant number of vectors of zeros."""
    block = types.UniTuple(_FLOATS, rows.literal_value)
    return block(rows), lambda context, builder, *_: context.get_constant_null(block)


@intrinsic
def add_outer(_: Any, block: Any, array: Any, index: Any, step: Any, vector: Any) -> Any:
    """`block` plus a column times `vector`. The column starts at `array[index]`, `step` apart."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first, sums = _address(context, builder, (array, index), values[1:3]), []
        for row, total in enumerate(cgutils.unpack_tuple(builder, values[0])):
            scalar = builder.load(builder.gep(first, [builder.mul(values[3], _INT64(row))]))
            factor = _repeat(context, builder, scalar, array.dtype, vector)
            sums.append(_fused(builder, factor, values[4], total))
        return context.make_tuple(builder, block, sums)

    return block(block, array, index, types.int64, vector), generate


@intrinsic
def block_of_rows(_: Any, rows: Any, first: Any) -> Any:
    """`rows[first : first + BLOCK]` as a tuple. LLVM would read an array again in each step."""
    block = types.UniTuple(rows.dtype, BLOCK)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        start = builder.gep(context.make_array(rows)(context, builder, values[0]).data, [values[1]])
        loaded = [builder.load(builder.gep(start, [_INT64(slot)])) for slot in range(BLOCK)]
        return context.make_tuple(builder, block, loaded)

    return block(rows, types.int64), generate


@intrinsic
def add_outer_of_rows(_: Any, block: Any, matrix: Any, rows: Any, column: Any, vector: Any) -> Any:
    """`add_outer` of the column `matrix[rows, column]`, for a tuple of `rows`."""
    index_type = types.Tuple((rows.dtype, column))

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        totals, listed = (cgutils.unpack_tuple(builder, values[i]) for i in (0, 2))
        sums = []
        for total, row in zip(totals, listed, strict=True):
            index = context.make_tuple(builder, index_type, [row, values[3]])
            address = _address(context, builder, (matrix, index_type), (values[1], index))
            factor = _repeat(context, builder, builder.load(address), matrix.dtype, vector)
            sums.append(_fused(builder, factor, values[4], total))
        return context.make_tuple(builder, block, sums)

    return block(block, matrix, rows, column, vector), generate
