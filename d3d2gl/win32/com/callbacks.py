"""What the application implements in C's way, as the Python objects that D3DX calls."""

import ctypes
from collections.abc import Callable
from ctypes import byref, c_char_p, c_float, c_int32, c_size_t, c_uint32, c_void_p
from typing import Any

from d3d2gl import d3dx
from d3d2gl.api import arguments
from d3d2gl.api.errors import failure
from d3d2gl.win32.callers import STDCALL, untyped
from d3d2gl.win32.com import objects
from d3d2gl.win32.com.signatures import Parameter, table
from d3d2gl.win32.memory import read_pointers


class _Foreign:
    def __init__(self, address: int) -> None:
        self.address = address

    def _call(self, slot: int, *values: Any) -> int:
        """Each value is of ctypes, and so says its own type."""
        function = read_pointers(read_pointers(self.address, 1)[0], slot + 1)[slot]
        return int(untyped(c_int32)(function)(c_void_p(self.address), *values))

    def _check(self, name: str, slot: int, *values: Any) -> int:
        if (result := self._call(slot, *values)) < 0:
            raise failure(result & 0xFFFFFFFF, f"the application's {name} failed")
        return result


class _Included(bytes):
    address: int | None


class Include(_Foreign):
    def Open(self, IncludeType: int, pFileName: str, pParentData: Any) -> _Included:
        data, size = c_void_p(), c_uint32()
        name, parent = c_char_p(arguments.utf8(pFileName, "the name")), c_void_p(getattr(pParentData, "address", None))
        self._check("ID3DXInclude::Open", 0, c_uint32(IncludeType), name, parent, byref(data), byref(size))
        included = _Included(ctypes.string_at(data, size.value) if data else b"")
        included.address = data.value
        return included

    def Close(self, pData: _Included) -> None:
        self._call(1, c_void_p(pData.address))


class Stream(_Foreign):
    """An ``IStream`` as a binary file."""

    def read(self, size: int) -> bytes:
        data, count = ctypes.create_string_buffer(size), c_uint32()
        self._check("IStream::Read", 3, data, c_uint32(size), byref(count))
        return data.raw[: count.value]

    def write(self, data: bytes) -> None:
        self._check("IStream::Write", 4, c_char_p(bytes(data)), c_uint32(len(data)), byref(c_uint32()))


class StateManager(_Foreign):
    """Has the methods that the table gives ``ID3DXEffectStateManager``."""

    def __getattr__(self, name: str) -> Callable[..., int]:
        for slot, signature in enumerate(table()["ID3DXEffectStateManager"]):
            if signature.name == name:
                return lambda *values: self._call(slot, *map(_in_c, signature.parameters, values))  # noqa: B023
        raise AttributeError(name)


def _in_c(parameter: Parameter, value: Any) -> Any:
    if parameter.direction:
        return c_char_p(arguments.number_bytes(value, "i4" if parameter.kind.endswith("int") else "f4", "the state"))
    if parameter.kind == "uint":
        return c_uint32(arguments.state_value(value, "the state"))
    return c_float(value) if parameter.kind == "float" else c_size_t(objects.address_of(value))


def fill_function(address: int) -> Callable[[Any, Any, int], Any]:
    function = STDCALL(None, c_void_p, c_void_p, c_void_p, c_void_p)(address)

    def fill(place: Any, texel_size: Any, data: int | None) -> Any:
        colour = d3dx.D3DXVECTOR4()
        function(byref(colour), byref(place), byref(texel_size), data)
        return colour

    return fill
