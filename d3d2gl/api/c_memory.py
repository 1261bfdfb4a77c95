"""C's and Win32's calls that copy and fill memory. They take a lock's view, and refuse to run past a buffer's end."""

import ctypes
from typing import Any

import numpy as np

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, Integer, Struct
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.pointers import C_POINTERS

__all__ = ["CopyMemory", "FillMemory", "MoveMemory", "ZeroMemory", "memcpy", "memmove", "memset"]

#: What ctypes' own ``memmove`` takes on trust.
_ADDRESSES = (int, str, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_wchar_p, *C_POINTERS)


def _first(view: memoryview, size: int, name: str, call: str) -> memoryview:
    if size > len(view):
        raise invalid_call(f"{call}: size is {size}, but the {name} holds {len(view)} bytes")
    return view[:size]


def _views(destination: Any, source: Any) -> tuple[memoryview, memoryview]:
    is_alike = (
        isinstance(source, np.ndarray) and isinstance(destination, np.ndarray) and source.dtype == destination.dtype
    )
    return arguments.writable(destination, "destination", is_alike), arguments.readable(source, "source", is_alike)


def memcpy(destination: Data, source: Struct, size: Integer | None = None) -> None:
    """Copies ``size`` bytes, or all of ``source``, to the start of a lock's view or any other writable buffer."""
    target, data = _views(destination, arguments.dereference(source) if size is None else source)
    count = len(data) if size is None else arguments.unsigned(size, "size")
    data = _first(data, count, "source", "memcpy")
    _first(target, count, "destination", "memcpy")[:] = data


CopyMemory = MoveMemory = memcpy


def FillMemory(Destination: Data, Length: Integer, Fill: Integer) -> None:
    count, byte = arguments.unsigned(Length, "Length"), arguments.dword(Fill, "Fill") & 0xFF
    target = _first(arguments.writable(Destination, "Destination", True), count, "destination", "FillMemory")
    np.frombuffer(target, np.uint8).fill(byte)


def ZeroMemory(Destination: Data, Length: Integer | None = None) -> None:
    """Without a length, it clears the whole object."""
    if Length is None:
        Length = len(arguments.writable(arguments.dereference(Destination), "Destination", True))
    FillMemory(Destination, Length, 0)


def _address(value: Any, count: int, name: str, call: str) -> Any:
    if arguments.optional(value) is None and count:
        raise invalid_call(f"{call}: the {name} is NULL")
    if value is None or isinstance(value, _ADDRESSES):
        return value
    view = arguments.readable(value, name) if name == "source" else arguments.writable(value, name, True)
    return np.frombuffer(_first(view, count, name, call), np.uint8).ctypes


def memmove(dst: Data | int, src: Struct | int, count: Integer) -> int | None:
    """Stands in for ``ctypes.memmove``, so it takes bare addresses too, and returns the destination's."""
    size = arguments.unsigned(count, "count")
    return ctypes.memmove(_address(dst, size, "destination", "memmove"), _address(src, size, "source", "memmove"), size)


def memset(dst: Data | int, c: Integer, count: Integer) -> int | None:
    """Stands in for ``ctypes.memset``, so it takes a bare address too, and returns the destination's."""
    size = arguments.unsigned(count, "count")
    return ctypes.memset(_address(dst, size, "destination", "memset"), arguments.dword(c, "c") & 0xFF, size)
