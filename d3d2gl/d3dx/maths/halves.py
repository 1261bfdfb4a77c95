"""Half floats. D3DX's have no infinity or NaN: the top exponent holds ordinary numbers, up to 131,008."""

import ctypes
import numbers
import struct
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Numbers, Real
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.struct_base import Struct, Word, c_layout
from d3d2gl.d3dx.maths.forms import with_out

D3DX_16F_DIG = 3
D3DX_16F_EPSILON = 4.8875809e-4
D3DX_16F_MANT_DIG = 11
D3DX_16F_MAX = 65504.0
D3DX_16F_MAX_10_EXP = 4
D3DX_16F_MAX_EXP = 15
D3DX_16F_MIN = 6.1035156e-5
D3DX_16F_MIN_10_EXP = -4
D3DX_16F_MIN_EXP = -14
D3DX_16F_RADIX = 2
D3DX_16F_ROUNDS = 1

_SIGN, _EXPONENT, _DOUBLING = 0x8000, 0x7C00, 0x0400
_GREATEST = 131008.0
_IEEE_HALF, _BITS = struct.Struct("e"), struct.Struct("H")


def _narrow(values: Any) -> NDArray[np.uint16]:
    """The bits. A large number is converted at half its size, which IEEE's halves can hold, and then doubled."""
    with np.errstate(all="ignore"):
        floats = np.asarray(values, np.float32)
        sizes = np.where(np.abs(floats) < _GREATEST, np.abs(floats), _GREATEST)
    is_large = sizes > D3DX_16F_MAX
    bits = np.where(is_large, sizes / 2, sizes).astype(np.float16).view(np.uint16)
    result: NDArray[np.uint16] = (bits + _DOUBLING * is_large + _SIGN * np.signbit(floats)).astype(np.uint16)
    return result


def _widen(data: Any) -> NDArray[np.float32]:
    bits = np.frombuffer(data, np.uint16, len(data) // 2)
    is_large = bits & _EXPONENT == _EXPONENT
    halved = np.where(is_large, bits - _DOUBLING, bits).view(np.float16).astype(np.float32)
    return np.where(is_large, 2 * halved, halved)


@c_layout
class D3DXFLOAT16(Struct):
    """Is made from a number and does for one. ``value`` holds the bits."""

    value: Word

    def __init__(self, number: Real = 0.0) -> None:
        single = arguments.real(number, "D3DXFLOAT16's argument")
        self.value = _BITS.unpack(_IEEE_HALF.pack(single))[0] if abs(single) <= D3DX_16F_MAX else int(_narrow(single))

    def __float__(self) -> float:
        number: float = _IEEE_HALF.unpack(self)[0]
        # Only the top exponent, which IEEE keeps for infinity and NaN, needs numpy's slower way.
        return number if -D3DX_16F_MAX <= number <= D3DX_16F_MAX else float(_widen(bytes(self))[0])

    def __eq__(self, other: object) -> bool:
        return float(self) == float(D3DXFLOAT16(other)) if isinstance(other, numbers.Real) else NotImplemented

    def __repr__(self) -> str:
        return f"D3DXFLOAT16({float(self)})"


numbers.Real.register(D3DXFLOAT16)


class _HalfVector(Struct):
    """Its fields take and give floats."""

    def __init__(self, *values: Any) -> None:
        size = len(self)
        if len(values) == 1:
            values = tuple(read_floats(values[0], f"{type(self).__name__}'s argument")[:size])
        elif len(values) == 2 and size == 4:
            values = (*read_floats(values[0], "xyz"), values[1])
        if values and len(values) != size:
            raise TypeError(f"{type(self).__name__} takes {size} numbers, not {len(values)}")
        super().__init__(*map(D3DXFLOAT16, values))

    def __len__(self) -> int:
        return len(self._fields_)

    def __iter__(self) -> Iterator[float]:
        return map(float, (D3DXFLOAT16 * len(self)).from_buffer_copy(self))

    @overload
    def __getitem__(self, index: SupportsIndex) -> float: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[float, ...]: ...
    def __getitem__(self, index: Any) -> Any:
        return tuple(self)[index]

    def __setitem__(self, index: int, value: Any) -> None:
        (D3DXFLOAT16 * len(self)).from_buffer(self)[index] = D3DXFLOAT16(value)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, (type(self), tuple, list)) and len(other) == len(self):
            return tuple(self) == tuple(type(self)(*other))
        return NotImplemented


def _component(index: int) -> Any:
    return property(lambda vector: vector[index], lambda vector, value: vector.__setitem__(index, value))


class D3DXVECTOR2_16F(_HalfVector):
    _fields_ = [(name, D3DXFLOAT16) for name in "xy"]


class D3DXVECTOR3_16F(_HalfVector):
    _fields_ = [(name, D3DXFLOAT16) for name in "xyz"]


class D3DXVECTOR4_16F(_HalfVector):
    _fields_ = [(name, D3DXFLOAT16) for name in "xyzw"]


for _kind in (D3DXVECTOR2_16F, D3DXVECTOR3_16F, D3DXVECTOR4_16F):
    for _index, (_name, *_) in enumerate(_kind._fields_):
        setattr(_kind, _name, _component(_index))


def _half_bytes(value: Any) -> bytes | None:
    """The bytes of one of the types above, or of an array or a sequence of them."""
    items = value if isinstance(value, (ctypes.Array, list, tuple)) and len(value) else [value]
    if not isinstance(items[0], (D3DXFLOAT16, _HalfVector)):
        return None
    return b"".join(bytes(item if isinstance(item, _HalfVector) else D3DXFLOAT16(item)) for item in items)


def read_floats(value: Any, name: str) -> NDArray[np.float32]:
    """``number_array`` that also knows the half types."""
    halves = _half_bytes(arguments.dereference(value))
    return arguments.number_array(value, "f4", name) if halves is None else _widen(halves)


def _first(values: NDArray[Any], n: int) -> NDArray[Any]:
    if arguments.unsigned(n, "n") > len(values):
        raise invalid_call(f"n is {n}, but pIn holds {len(values)} numbers")
    return values[: arguments.unsigned(n, "n")]


@with_out
def D3DXFloat32To16Array(pIn: Numbers, n: int) -> NDArray[np.float16]:
    """Returns a numpy array, or writes to C's ``pOut``."""
    return _narrow(_first(read_floats(pIn, "pIn"), n)).view(np.float16)


@with_out
def D3DXFloat16To32Array(pIn: Numbers, n: int) -> NDArray[np.float32]:
    """``pIn`` is a buffer of half floats, or a sequence of the half types."""
    return _first(_widen(_half_bytes(pIn) or arguments.readable(pIn, "pIn")), n)


if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith("D3DX")]
