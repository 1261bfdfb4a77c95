"""Names for the kinds of argument that the calling convention allows, for annotations."""

import ctypes
import os
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, Protocol, SupportsFloat, SupportsIndex, SupportsInt, TypeAlias

import numpy as np

from d3d2gl.api.struct_base import WindowHandle

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

    _Scalar: TypeAlias = ctypes._SimpleCData[Any]
    _Array: TypeAlias = ctypes.Array[Any]
    _Path: TypeAlias = os.PathLike[str]
    #: Memory: bytes, an array, a view, or anything of ctypes or numpy, also behind ``byref`` or ``pointer``.
    Data: TypeAlias = ReadableBuffer | np.ndarray[Any, Any] | ctypes._CArgObject
else:  # Real types, not strings, so that an annotation can join them with ``|``.
    _Scalar, _Array, _Path = ctypes._SimpleCData, ctypes.Array, os.PathLike
    Data = bytes | bytearray | memoryview | np.ndarray | ctypes.Structure | ctypes.Array


class _Surface(Protocol):
    """pygame's display surface."""

    def get_bitsize(self) -> int: ...


class _Uuid(Protocol):
    @property
    def bytes_le(self) -> bytes: ...


#: ``NULL``.
Null: TypeAlias = None | Literal[0]
#: A count, an index, flags or a member of an enumeration.
Integer: TypeAlias = SupportsIndex | _Scalar
#: A ``float``, or a state that may hold one.
Real: TypeAlias = SupportsFloat | SupportsIndex | _Scalar
#: A vector, a matrix, a colour or an array of numbers: in memory, or as a sequence, which may be nested.
Numbers: TypeAlias = Data | Sequence[Any]
#: A structure or an array of them. A tuple of its fields does too, as does another library's structure.
Struct: TypeAlias = Data | Sequence[Any]
#: An ``HWND``: a ``Window``, or what a toolkit gives for one of its own.
Hwnd: TypeAlias = WindowHandle | SupportsInt | Integer | _Surface
#: A ``GUID``, a ``uuid.UUID``, 16 bytes, or an interface's class.
Guid: TypeAlias = Data | _Uuid | type
Text: TypeAlias = str | bytes | _Array | ctypes.c_char_p | ctypes.c_wchar_p
FileName: TypeAlias = Text | _Path
