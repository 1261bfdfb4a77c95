"""The process's memory by address, as C sees it."""

import ctypes
import struct
import sys
from ctypes import addressof, c_char, c_size_t, sizeof
from typing import Any

from d3d2gl.api.errors import D3DError, invalid_call

POINTER_SIZE = sizeof(c_size_t)
BYREF = type(ctypes.byref(c_char()))
#: No system maps the first 64 KB, so a smaller address is NULL, a field of NULL, or a number in a pointer's place.
LOWEST_ADDRESS = 0x10000

# One array over all addresses: slicing it is four times as quick as `string_at`. Nothing is touched until it is read.
#: Its slices are copies.
BYTES: Any = (c_char * (sys.maxsize & -POINTER_SIZE)).from_address(0)
#: Its slices are views.
VIEW = memoryview(BYTES).cast("B")
#: ``WORDS[address // POINTER_SIZE]`` is the pointer that lies there.
WORDS = VIEW.cast("P")

_pack_pointer = struct.Struct("P").pack_into
_wrap = (c_char * 0).from_buffer
_from_void_pointer = ctypes.pythonapi["PyLong_FromVoidPtr"]
_from_void_pointer.restype = ctypes.py_object
#: The address in a ``c_void_p``, also where a subclass has another ``value``.
value_of = vars(ctypes.c_void_p.__base__)["value"].__get__


def bad_pointer(address: int, name: str) -> D3DError:
    return invalid_call(f"{name} is {f'{address:#x}, which is no address' if address else 'NULL'}")


def null_only(address: int, name: str) -> None:
    """What stands for a pointer below ``LOWEST_ADDRESS`` where ``NULL`` may do."""
    if address:
        raise bad_pointer(address, name)


def read_pointers(address: int, count: int) -> tuple[int, ...]:
    return struct.unpack_from(f"{count}P", VIEW, address)


def write_pointer(address: int, pointer: int) -> None:
    _pack_pointer(VIEW, address, pointer)


def write_bytes(address: int, data: bytes) -> None:
    VIEW[address : address + len(data)] = data


def address_of_view(view: memoryview) -> int:
    return addressof(_wrap(view))


def write_address_of(address: int, view: memoryview) -> None:
    _pack_pointer(VIEW, address, addressof(_wrap(view)))


def as_word(value: object) -> int:
    """The number that C gets for an argument of ctypes: its value, or the address that it stands for."""
    if isinstance(value, int):
        return value
    if isinstance(value, (BYREF, ctypes._Pointer)):
        return int(_from_void_pointer(value))
    if isinstance(value, ctypes._SimpleCData) and value._type_ not in "PzZO":  # type: ignore[attr-defined]
        return ord(value.value) if isinstance(value.value, (bytes, str)) else int(value.value)
    if isinstance(value, (ctypes.Structure, ctypes.Union)):  # Whoever gives one for a pointer means its address.
        return addressof(value)
    if hasattr(value, "_as_parameter_"):
        return as_word(value._as_parameter_)
    if hasattr(value, "__index__"):
        return int(value.__index__())
    if isinstance(value, float):
        raise ctypes.ArgumentError(f"{value} is a float, where a whole number or a pointer is needed")
    return int(_from_void_pointer(value))
