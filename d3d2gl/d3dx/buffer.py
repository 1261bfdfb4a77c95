"""``ID3DXBuffer``: the bytes that D3DX functions return."""

from typing import Self, TypeVar

from d3d2gl.api import E_OUTOFMEMORY, arguments
from d3d2gl.api.errors import failure
from d3d2gl.d3dx.unknown import Unknown

__all__ = ["D3DXCreateBuffer", "ID3DXBuffer"]

_T = TypeVar("_T")


class ID3DXBuffer(Unknown, bytearray):
    """Bytes with the buffer protocol. ``ID3DXBuffer(data)`` copies any buffer."""

    def GetBufferPointer(self) -> memoryview:
        return memoryview(self)

    def GetBufferSize(self) -> int:
        return len(self)

    def __repr__(self) -> str:
        return f"<ID3DXBuffer of {len(self)} bytes>"


class BufferList(Unknown, list[_T]):
    """What C returns as an ``ID3DXBuffer`` of structures. The lines that unwrap and release it can stay."""

    def GetBufferPointer(self) -> Self:
        return self


def D3DXCreateBuffer(NumBytes: int) -> ID3DXBuffer:
    size = arguments.unsigned(NumBytes, "NumBytes")
    if size > 0xFFFFFFFF:
        raise failure(E_OUTOFMEMORY, f"NumBytes is {size}; a buffer's size must fit in 32 bits")
    return ID3DXBuffer(size)
