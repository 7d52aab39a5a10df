"""A SIMD vector of float32 for Numba, whose vectoriser cannot keep a block of sums in registers."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic, models, overload, register_model

_FEATURES = getattr(config, "CPU_FEATURES", None)
# Eight vectors must fit the registers with room to spare: two of AVX-512's each, or one of AVX2's.
LANES = 32 if "+avx512f" in (get_host_cpu_features() if _FEATURES is None else _FEATURES) else 8
_IR = ir.VectorType(ir.FloatType(), LANES)


class VectorType(types.Type):
    def __init__(self) -> None:
        super().__init__(name=f"float32x{LANES}")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: VectorType) -> None:
        super().__init__(manager, numba_type, _IR)


_VECTOR = VectorType()


def _as_vector(context: Any, builder: Any, value: Any, numba_type: Any) -> Any:
    if numba_type == _VECTOR:
        return value
    scalar = context.cast(builder, value, numba_type, types.float32)
    first = builder.insert_element(_IR(ir.Undefined), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _lanewise(arguments: tuple[Any, ...], emit: Callable[..., Any]) -> Any:
    """The signature and code of an operation on vectors, to which scalars are broadcast."""

    def codegen(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(values, signature.args, strict=True)
        return emit(builder, *(_as_vector(context, builder, *pair) for pair in pairs))

    return _VECTOR(*arguments), codegen


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array_type, index_types = signature.args[:2]
    array = context.make_array(array_type)(context, builder, values[0])
    pairs = zip(cgutils.unpack_tuple(builder, values[1]), index_types, strict=True)
    index = [context.cast(builder, value, kind, types.intp) for value, kind in pairs]
    item = cgutils.get_item_pointer(context, builder, array_type, array, index, wraparound=False)
    return builder.bitcast(item, _IR.as_pointer())


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The vector that starts at `array[index]` and runs along the last axis."""

    def codegen(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return (_VECTOR(array, index), codegen) if array.dtype == types.float32 else None


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write the vector that `load` would read."""

    def codegen(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return (types.void(array, index, vector), codegen) if array.dtype == types.float32 else None


@intrinsic
def splat(_: Any, scalar: Any) -> Any:
    """A vector with `scalar` in every lane."""
    return _lanewise((scalar,), lambda builder, vector: vector)


@intrinsic
def if_greater(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """`then` in the lanes where a > b, and `otherwise` in the rest."""

    def emit(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", a, b), then, otherwise)

    return _lanewise((a, b, then, otherwise), emit)


@intrinsic
def lanes_greater(_: Any, a: Any, b: Any) -> Any:
    """An integer with a bit set for each lane where a > b."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        bits = builder.bitcast(builder.fcmp_ordered(">", a, b), ir.IntType(LANES))
        return builder.zext(bits, ir.IntType(64))

    return types.int64(a, b), _lanewise((a, b), emit)[1]


@intrinsic
def square(_: Any, vector: Any) -> Any:
    """Rounded on its own, never fused with a sum, so that distances agree between backends."""
    return _lanewise((vector,), lambda builder, value: builder.fmul(value, value))


def _define(python_operator: Callable[..., Any], instruction: str) -> None:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        return getattr(builder, instruction)(a, b, flags=("contract",))

    apply = intrinsic(lambda _, a, b: _lanewise((a, b), emit))
    overload(python_operator)(
        lambda a, b: (lambda a, b: apply(a, b)) if _VECTOR in (a, b) else None
    )


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
