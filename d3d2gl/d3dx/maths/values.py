"""D3DX's value types. Each is a C structure of floats with the C++ constructors and operators.

There are no in-place operators on purpose: after ``a = b; a += c``, ``b`` is unchanged, as it is in C++.
"""

import contextvars
import ctypes
import numbers
import struct
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, ClassVar, Self, SupportsIndex, TypeAlias, TypeVar, overload

import numpy as np

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Integer, Numbers
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import D3DCOLORVALUE, D3DMATRIX, D3DVECTOR
from d3d2gl.api.struct_base import Float, Struct, c_layout
from d3d2gl.d3dx.maths import algebra
from d3d2gl.d3dx.maths.algebra import Floats
from d3d2gl.d3dx.maths.forms import copied_whole
from d3d2gl.d3dx.maths.halves import read_floats

__all__ = [
    "D3DXCOLOR", "D3DXMATRIX", "D3DXMATRIXA16", "D3DXPLANE", "D3DXQUATERNION", "D3DXVECTOR2", "D3DXVECTOR3",
    "D3DXVECTOR4",
]  # fmt: skip

Colour: TypeAlias = Numbers | Integer
"""Four floats, or a ``D3DCOLOR``."""

_SCALARS: Any = (float, int, numbers.Real, ctypes.c_float, ctypes.c_double)
_set_fields = ctypes.Structure.__init__

if TYPE_CHECKING:
    _Mixin = Struct
else:
    _Mixin = object  # A ctypes structure can have only one structure among its bases.


class _Value(_Mixin):
    """What all the types share. As C++'s cast to ``float*`` allows, each can be indexed."""

    __array_ufunc__ = None  # Makes ``numpy.float32(2) * vector`` come to __rmul__.
    _size: ClassVar[int]
    _read: ClassVar[Callable[[Any, str], Floats]]
    _make: ClassVar[Callable[..., Self]]

    def __init__(self, *values: Any, **fields: float) -> None:
        if len(values) == 1 and not fields:
            source = values[0]
            if isinstance(source, (_Value, ctypes.Array)) and len(source) > self._size:
                source = source[: self._size]  # C++ makes a value from the first floats of a longer one.
            values = tuple(type(self)._read(source, f"{type(self).__name__}'s argument"))
        elif values and len(values) + len(fields) != self._size:
            raise TypeError(f"{type(self).__name__} takes {self._size} numbers, not {len(values)}")
        try:
            _set_fields(self, *values, **fields)
        except TypeError:  # Such as a D3DXFLOAT16, which ctypes takes for a structure
            _set_fields(self, *(arguments.real(value, "each component") for value in values), **fields)

    def _floats(self) -> Floats:
        return type(self)._read(self, "self")

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[float]:
        return iter(self._floats())

    @overload
    def __getitem__(self, index: SupportsIndex) -> float: ...
    @overload
    def __getitem__(self, index: slice) -> Floats: ...
    def __getitem__(self, index: Any) -> Any:
        return self._floats()[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        (ctypes.c_float * self._size).from_buffer(self)[index] = value

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Struct) and other._fields_ == self._fields_:
            return self._floats() == type(self)._read(other, "the other operand")
        if isinstance(other, (tuple, list)) and len(other) == self._size:
            return self == type(self)(other)
        return NotImplemented

    def __pos__(self) -> Self:
        return type(self).from_buffer_copy(self)

    def __neg__(self) -> Self:
        return self * -1.0

    def __add__(self, other: Numbers) -> Self:
        kind = type(self)
        return kind._make(*algebra.add(self._floats(), kind._read(other, "the other operand")))

    __radd__ = __add__

    def __sub__(self, other: Numbers) -> Self:
        kind = type(self)
        return kind._make(*algebra.subtract(self._floats(), kind._read(other, "the other operand")))

    def __rsub__(self, other: Numbers) -> Self:
        kind = type(self)
        return kind._make(*algebra.subtract(kind._read(other, "the other operand"), self._floats()))

    def __mul__(self, factor: Any) -> Self:
        if not isinstance(factor, _SCALARS):
            return NotImplemented
        return type(self)._make(*algebra.scale(self._floats(), getattr(factor, "value", factor)))

    __rmul__ = __mul__

    def __truediv__(self, divisor: Any) -> Self:
        if not isinstance(divisor, _SCALARS):
            return NotImplemented
        return self * algebra.divide(1.0, getattr(divisor, "value", divisor))


@c_layout
class D3DXVECTOR2(_Value, Struct):
    x: Float
    y: Float


class D3DXVECTOR3(_Value, D3DVECTOR):
    pass


@c_layout
class D3DXVECTOR4(_Value, Struct):
    x: Float
    y: Float
    z: Float
    w: Float

    def __init__(self, *values: Any, **fields: float) -> None:
        if len(values) == 2 and not fields:
            values = (*read_vector3(values[0], "xyz"), values[1])
        super().__init__(*values, **fields)


@c_layout
class D3DXQUATERNION(_Value, Struct):
    x: Float
    y: Float
    z: Float
    w: Float

    def __mul__(self, other: Any) -> "D3DXQUATERNION":
        if isinstance(other, _SCALARS):
            return super().__mul__(other)
        return quaternion(*algebra.concatenate(self._floats(), read_quaternion(other, "the right operand")))


@c_layout
class D3DXPLANE(_Value, Struct):
    a: Float
    b: Float
    c: Float
    d: Float


class D3DXCOLOR(_Value, D3DCOLORVALUE):
    """Calls take it as a ``D3DCOLOR`` too. A structure's ``D3DCOLOR`` field needs ``int(colour)``."""

    def __index__(self) -> int:
        # The products are rounded to single precision, as in C, where 0.7 gives 179.
        scaled = (ctypes.c_float(min(x, 1.0) * 255).value if x > 0 else 0 for x in self)
        red, green, blue, alpha = (int(x + 0.5) for x in scaled)
        return alpha << 24 | red << 16 | green << 8 | blue

    def __bytes__(self) -> bytes:
        return memoryview(self).tobytes()  # Or bytes() would take the colour for a length.

    def __eq__(self, other: object) -> bool:
        return int(self) == other if isinstance(other, int) else super().__eq__(other)


class D3DXMATRIX(_Value, D3DMATRIX):
    """``m(row, column)`` and ``m[row, column]`` are ``m.m[row][column]``."""

    def __call__(self, row: int, column: int) -> float:
        return float(self.m[row][column])

    @overload
    def __getitem__(self, index: SupportsIndex | tuple[int, int]) -> float: ...
    @overload
    def __getitem__(self, index: slice) -> Floats: ...
    def __getitem__(self, index: Any) -> Any:
        return self(*index) if isinstance(index, tuple) else super().__getitem__(index)

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(index, tuple):
            self.m[index[0]][index[1]] = value
        else:
            super().__setitem__(index, value)

    def __mul__(self, other: Any) -> "D3DXMATRIX":
        if type(other) is not D3DXMATRIX:
            if isinstance(other, _SCALARS):
                return super().__mul__(other)
            other = matrix(*read_matrix(other, "the right operand"))
        try:
            workspace = _idle_workspaces.pop()
        except IndexError:
            workspace = _new_workspace()
        operands, quietly, left_times, right, product, product_bytes = workspace
        try:
            operands[:] = _join((self, other))
        except ValueError:  # A subclass with more fields
            return D3DXMATRIX(self).__mul__(other)
        quietly(left_times, right, product)
        result = _matrix_from_bytes(product_bytes)
        _idle_workspaces.append(workspace)
        return result

    def __rmul__(self, other: Any) -> "D3DXMATRIX":
        return self * other if isinstance(other, _SCALARS) else matrix(*read_matrix(other, "the left operand")) * self

    __matmul__, __rmatmul__ = __mul__, __rmul__


D3DXMATRIXA16 = D3DXMATRIX


def _new_workspace() -> tuple[Any, ...]:
    """Arrays for one product at a time. Copying two matrices in takes a fifth of the time of making arrays of them."""
    operands, product = bytearray(128), bytearray(64)
    left, right = np.frombuffer(operands, np.float32).reshape(2, 4, 4)
    # A minimised window's projection holds infinities, which numpy would warn of. errstate is slow to enter.
    with np.errstate(all="ignore"):
        quietly = contextvars.copy_context().run
    return memoryview(operands), quietly, left.dot, right, np.ndarray((4, 4), np.float32, product), product


#: A product takes one out while it works, so that threads and signal handlers never share one.
_idle_workspaces: list[tuple[Any, ...]] = []
_matrix_from_bytes, _join = D3DXMATRIX.from_buffer_copy, b"".join
_V = TypeVar("_V", bound=_Value)


def _read_other(value: Any, kind: type[_Value], name: str) -> Floats:
    if kind is D3DXCOLOR and isinstance(value, (numbers.Integral, ctypes.c_uint32)):
        packed = arguments.dword(value, name)
        return [(packed >> shift & 255) / 255 for shift in (16, 8, 0, 24)]
    values: list[float] = read_floats(value, name).tolist()
    if arguments.is_c_pointer(value):  # As after C's cast, it may point to the first of several, or into a longer one.
        del values[kind._size :]
    if len(values) != kind._size:
        raise invalid_call(f"{name} holds {len(values)} numbers; a {kind.__name__} has {kind._size}")
    return values


def _equip(kind: type[_V], base: type[Struct]) -> tuple[Callable[[Any, str], Floats], Callable[..., _V]]:
    """Gives a type its fast ways out and in: ``read(value, name)`` for the floats, and ``make(*floats)``."""
    size = kind._size = len(kind._fields_)
    layout = struct.Struct(f"{size}f")
    pack, unpack, from_bytes = layout.pack, layout.unpack_from, kind.from_buffer_copy

    def read(value: Any, name: str) -> Floats:
        if type(value) is kind or isinstance(value, base):  # ctypes makes isinstance slow.
            return unpack(value)
        if type(value) is tuple and len(value) == size:
            return value
        if type(target := arguments.dereference(value)) is kind:
            return unpack(target)
        return _read_other(value, kind, name)

    def make(*values: float) -> _V:
        return from_bytes(pack(*values))

    kind._read, kind._make = read, make
    copied_whole(kind)
    return read, make


read_vector2, vector2 = _equip(D3DXVECTOR2, D3DXVECTOR2)
read_vector3, vector3 = _equip(D3DXVECTOR3, D3DVECTOR)
read_vector4, vector4 = _equip(D3DXVECTOR4, D3DXVECTOR4)
read_quaternion, quaternion = _equip(D3DXQUATERNION, D3DXQUATERNION)
read_plane, plane = _equip(D3DXPLANE, D3DXPLANE)
read_colour, colour = _equip(D3DXCOLOR, D3DCOLORVALUE)
read_matrix, matrix = _equip(D3DXMATRIX, D3DMATRIX)
