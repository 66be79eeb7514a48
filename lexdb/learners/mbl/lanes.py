"""A row of single-precision numbers that kernels keep in vector registers.

Numba would not keep a running sum of arrays in registers. These operations are on LLVM's portable
vectors, which it maps to whatever the processor has. Nothing here checks bounds.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import extending, types

LANES = 32

# Numba's annotations do not describe how an intrinsic is called.
intrinsic: Callable[[Any], Any] = extending.intrinsic
_model: Any = extending.models.PrimitiveModel

_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _Lanes(types.Type):
    """Numba's name for `_VECTOR`."""


_lanes: Any = _Lanes("lanes")
extending.register_model(_Lanes)(lambda manager, kind: _model(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [arguments[1]])


@intrinsic
def load(_: Any, matrix: Any, row: Any) -> Any:
    """A row of a contiguous matrix with `LANES` columns."""
    return _lanes(matrix, types.intp), lambda *call: call[1].load(_address(*call), align=4)


@intrinsic
def store(_: Any, matrix: Any, row: Any, values: Any) -> Any:
    def build(*call: Any) -> None:
        call[1].store(call[3][2], _address(*call), align=4)

    return types.void(matrix, types.intp, values), build


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """One number in every lane."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(_VECTOR(None), arguments[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    return _lanes(types.float32), build


@intrinsic
def if_less(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """In each lane, `then` if a < b, else `otherwise`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered("<", *arguments[:2]), *arguments[2:])

    return _lanes(a, b, then, otherwise), build


def _binary(result: Any, build: Callable[[Any, Any, Any], Any]) -> Any:
    return intrinsic(lambda _, a, b: (result(a, b), lambda *call: build(call[1], *call[3])))


def _less(builder: Any, a: Any, b: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered("<", a, b), ir.IntType(LANES))
    return builder.zext(bits, ir.IntType(64))


plus = _binary(_lanes, lambda builder, a, b: builder.fadd(a, b))
times = _binary(_lanes, lambda builder, a, b: builder.fmul(a, b))
less = _binary(types.int64, _less)  # a bit for each lane in which a < b


@intrinsic
def first_lane(_: Any, bits: Any) -> Any:
    """The lowest bit that is set."""
    return bits(bits), lambda *call: call[1].cttz(call[3][0], ir.IntType(1)(1))
