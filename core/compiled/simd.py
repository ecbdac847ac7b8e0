"""SIMD vectors for kernels: one instruction works on many unsigned integers at once.

Each integer of a vector is called a *lane*. The operations are written in LLVM's intermediate representation,
and LLVM compiles them to the instructions that the processor has, such as AVX, SSE or NEON.

A vector exists only inside a kernel, and Python cannot hold one. It is loaded from and stored to a record of
type `storage(...)`. That type fixes the number and width of the lanes, so a kernel is compiled once for each
such type. Vectors support &, |, ^ and ~. The shifts << and >> shift each lane separately, and the amount must
be less than the width of a lane.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, models, overload, register_model

Vector = Any

ALIGNMENT = 64  # a cache line
INT32, INT64 = ir.IntType(32), ir.IntType(64)


def storage(lane: type[np.unsignedinteger], lanes: int) -> np.dtype:
    """The record type that holds one vector. Its size must be a multiple of 64 bits."""
    return np.dtype([("lanes", lane, lanes)], align=True)


def aligned(fields: np.dtype) -> np.ndarray:
    """An array of one uninitialised record that starts on a cache line, which only matters for speed."""
    memory = np.empty(fields.itemsize + ALIGNMENT, np.uint8)
    return np.ndarray(1, fields, memory, -memory.__array_interface__["data"][0] % ALIGNMENT)


class _VectorType(types.Type):
    def __init__(self, bits: int, lanes: int) -> None:
        self.bits, self.lanes = bits, lanes
        super().__init__(f"Vector{lanes}x{bits}")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _VectorType) -> None:
        super().__init__(manager, vector, ir.VectorType(ir.IntType(vector.bits), vector.lanes))


def _typed(signature: Any, emit: Callable[..., Any]) -> Any:
    """What an intrinsic returns, given a function from the IR builder and the arguments to the result."""
    return signature, lambda context, builder, signature, arguments: emit(builder, *arguments)


def _call(builder: Any, name: str, result: Any, operand: Any, *flags: Any) -> Any:
    """Call one of LLVM's own intrinsics, which are named after their operand's type."""
    kind = operand.type
    suffix = f"v{kind.count}{kind.element}" if isinstance(kind, ir.VectorType) else kind
    prototype = ir.FunctionType(result, [kind, *(flag.type for flag in flags)])
    function = cgutils.get_or_insert_function(builder.module, prototype, f"llvm.{name}.{suffix}")
    return builder.call(function, [operand, *flags])


def _shuffled(builder: Any, first: Any, second: Any, order: Any) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(INT32, first.type.count)(list(order)))


def _splat(builder: Any, kind: Any, number: Any) -> Any:
    """A vector with the number in every lane."""
    single = builder.insert_element(kind(None), builder.trunc(number, kind.element), INT32(0))
    return _shuffled(builder, single, single, [0] * kind.count)


def _words(builder: Any, vector: Any) -> Any:
    """The same bits as a vector of 64-bit lanes."""
    return builder.bitcast(vector, ir.VectorType(INT64, vector.type.count * vector.type.element.width // 64))


def _trailing_zeros(builder: Any, number: Any) -> Any:
    return builder.zext(_call(builder, "cttz", number.type, number, cgutils.false_bit), INT64)


@intrinsic
def load(typer: Any, record: Any) -> Any:
    lanes = record.typeof("lanes")
    vector = _VectorType(lanes.dtype.bitwidth, lanes.shape[0])
    kind = ir.VectorType(ir.IntType(vector.bits), vector.lanes)
    return _typed(
        vector(record),
        lambda builder, address: builder.load(builder.bitcast(address, kind.as_pointer()), align=1),
    )


@intrinsic
def store(typer: Any, record: Any, vector: Any) -> Any:
    def emit(builder: Any, address: Any, lanes: Any) -> None:
        builder.store(lanes, builder.bitcast(address, lanes.type.as_pointer()), align=1)

    return _typed(types.void(record, vector), emit)


@intrinsic
def from_next(typer: Any, vector: Any) -> Any:
    """Each lane takes the value of the next, and the last is 0."""
    order = range(1, vector.lanes + 1)
    return _typed(vector(vector), lambda builder, lanes: _shuffled(builder, lanes, lanes.type(None), order))


@intrinsic
def from_previous(typer: Any, vector: Any) -> Any:
    """Each lane takes the value of the one before, and the first is 0."""
    order = range(vector.lanes - 1, 2 * vector.lanes - 1)
    return _typed(vector(vector), lambda builder, lanes: _shuffled(builder, lanes.type(None), lanes, order))


@intrinsic
def band(typer: Any, like: Any, start: Any, length: Any, bits: Any) -> Any:
    """A vector shaped as `like`, with `bits` in the `length` lanes from `start`, and 0 in the others."""

    def emit(builder: Any, like: Any, start: Any, length: Any, bits: Any) -> Any:
        kind = like.type
        offsets = builder.sub(kind(list(range(kind.count))), _splat(builder, kind, start))
        inside = builder.icmp_unsigned("<", offsets, _splat(builder, kind, length))
        return builder.select(inside, _splat(builder, kind, bits), kind(None))

    return _typed(like(like, types.int64, types.int64, types.int64), emit)


@intrinsic
def any_set(typer: Any, vector: Any) -> Any:
    def emit(builder: Any, lanes: Any) -> Any:
        merged = _call(builder, "vector.reduce.or", INT64, _words(builder, lanes))
        return builder.icmp_unsigned("!=", merged, INT64(0))

    return _typed(types.boolean(vector), emit)


@intrinsic
def count_set(typer: Any, vector: Any) -> Any:
    def emit(builder: Any, lanes: Any) -> Any:
        words = _words(builder, lanes)
        return _call(builder, "vector.reduce.add", INT64, _call(builder, "ctpop", words.type, words))

    return _typed(types.int64(vector), emit)


@intrinsic
def occupied_lanes(typer: Any, vector: Any) -> Any:
    """An integer with a bit for each lane that is not 0."""

    def emit(builder: Any, lanes: Any) -> Any:
        occupied = builder.icmp_unsigned("!=", lanes, lanes.type(None))
        return builder.zext(builder.bitcast(occupied, ir.IntType(vector.lanes)), INT64)

    return _typed(types.int64(vector), emit)


@intrinsic
def lowest_bits(typer: Any, vector: Any) -> Any:
    """Only the lowest set bit of each lane."""
    return _typed(
        vector(vector), lambda builder, lanes: builder.and_(lanes, builder.sub(lanes.type(None), lanes))
    )


@intrinsic
def trailing_zeros(typer: Any, number: Any) -> Any:
    """The index of an integer's lowest set bit."""
    return _typed(types.int64(number), _trailing_zeros)


def _define_binary(operation: Callable[[Any, Any], Any], instruction: str) -> None:
    @intrinsic
    def apply(typer: Any, vector: Any, other: Any) -> Any:
        def emit(builder: Any, lanes: Any, operand: Any) -> Any:
            spread = operand if other == vector else _splat(builder, lanes.type, operand)
            return getattr(builder, instruction)(lanes, spread)

        return _typed(vector(vector, other if other == vector else types.int64), emit)

    def implementation(vector: Any, other: Any) -> Any:
        return (lambda vector, other: apply(vector, other)) if isinstance(vector, _VectorType) else None

    for form in (operation, getattr(operator, f"i{operation.__name__.rstrip('_')}")):
        overload(form, jit_options={"forceinline": True}, strict=False)(implementation)


_define_binary(operator.and_, "and_")
_define_binary(operator.or_, "or_")
_define_binary(operator.xor, "xor")
_define_binary(operator.lshift, "shl")
_define_binary(operator.rshift, "lshr")


@overload(operator.invert, jit_options={"forceinline": True}, strict=False)
def _invert(vector: Any) -> Any:
    return (lambda vector: vector ^ -1) if isinstance(vector, _VectorType) else None
