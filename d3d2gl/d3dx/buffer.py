"""``ID3DXBuffer``: the bytes that D3DX functions return."""

from typing import Self, TypeVar

from d3d2gl.api import arguments
from d3d2gl.api.errors import failure
from d3d2gl.api.names import E_OUTOFMEMORY
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.unknown import Unknown

__all__ = ["D3DXCreateBuffer", "ID3DXBuffer"]

MAX_BUFFER_BYTES = 1 << 30

_T = TypeVar("_T")


class ID3DXBuffer(Unknown, bytearray):
    """Bytes with the buffer protocol. ``ID3DXBuffer(data)`` copies any buffer."""

    def GetBufferPointer(self) -> memoryview:
        """Returns a view of the bytes. C's cast to ``DWORD*`` is ``.cast("I")``."""
        return memoryview(self)

    def GetBufferSize(self) -> int:
        return len(self)

    def __repr__(self) -> str:
        return f"<ID3DXBuffer of {len(self)} bytes>"


class BufferList(Unknown, list[_T]):
    """What C returns as an ``ID3DXBuffer`` of structures. The lines that unwrap and release it can stay."""

    def _as_interface(self, riid: object) -> Self:
        ID3DXBuffer()._as_interface(riid)
        return self._referenced()

    def GetBufferPointer(self) -> Self:
        """Returns the list itself."""
        return self


@explained
def D3DXCreateBuffer(NumBytes: int) -> ID3DXBuffer:
    """Returns the buffer."""
    size = arguments.unsigned(NumBytes, "NumBytes")
    if size > MAX_BUFFER_BYTES:
        raise failure(E_OUTOFMEMORY, f"NumBytes is {size}; the limit is {MAX_BUFFER_BYTES} bytes")
    return ID3DXBuffer(size)
