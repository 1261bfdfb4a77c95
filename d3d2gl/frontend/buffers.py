"""Vertex and index buffers."""

from __future__ import annotations

from threading import get_ident
from typing import TYPE_CHECKING, Any

from d3d2gl.api import arguments
from d3d2gl.api.names import *
from d3d2gl.backend.buffers import Buffer, IndexBuffer
from d3d2gl.frontend.gate import c_style_call, checks_gate
from d3d2gl.frontend.resource import IDirect3DResource9
from d3d2gl.observer import tolerate
from d3d2gl.translate.layout import MAX_STRIDE
from d3d2gl.translate.shapes import INDEX_SIZES

if TYPE_CHECKING:
    from d3d2gl.frontend.device.base import DeviceBase

_LONGEST_OVERHANG = 1 << 20


class _Buffer(IDirect3DResource9):
    _storage: Buffer

    @checks_gate
    def Lock(self, OffsetToLock: int = 0, SizeToLock: int = 0, Flags: int = 0, c_style: object = None) -> memoryview:
        """Returns the bytes, writable. A size of 0 locks to the end."""
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(_Buffer.Lock, self, OffsetToLock, SizeToLock, Flags, c_style)
        storage, start = self._storage, OffsetToLock
        if type(start) is type(SizeToLock) is type(Flags) is int and c_style is None:
            end = start + SizeToLock if SizeToLock else storage.size
        else:
            end = start = 0
        if start < 0 or end <= start or end > storage.size:
            start, end, Flags = self._checked_lock(OffsetToLock, SizeToLock, Flags, c_style)
        storage.spent = 0
        if storage.tracks_writes and not Flags & D3DLOCK_READONLY and start < storage.size:
            storage.written(start, min(end, storage.size), Flags)
        storage.open_locks += 1
        return storage.memory[start:end]

    @checks_gate
    def Unlock(self) -> int:
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(_Buffer.Unlock, self)
        if self._storage.open_locks:
            self._storage.open_locks -= 1
        else:
            tolerate("not-locked", "The buffer is not locked. The call has no effect.")
        return D3D_OK

    def _checked_lock(self, offset: Any, size: Any, flags: Any, c_style: Any) -> tuple[int, int, int]:
        if c_style is not None or arguments.is_c_pointer(flags):
            raise c_style_call(_Buffer.Lock)
        offset, size = arguments.unsigned(offset, "OffsetToLock"), arguments.unsigned(size, "SizeToLock")
        storage, flags = self._storage, arguments.dword(flags, "Flags")
        if offset + size > storage.size:
            tolerate(
                "lock-past-the-end",
                f"OffsetToLock {offset} and SizeToLock {size} reach past the buffer's {storage.size} bytes. "
                "What is written there is lost.",
            )
            # The view has the size asked for, unless that is absurd or other locks hold the present memory.
            if offset + size <= 2 * storage.size + _LONGEST_OVERHANG and not storage.open_locks:
                storage.extend(offset + size)
        return offset, offset + size if size else storage.size, flags

    def _upload(self) -> None:
        self._storage.preload()

    def _destroy(self) -> None:
        self._storage.retire()
        super()._destroy()

    def __del__(self) -> None:
        if self._storage:
            self._storage.retire()
        super().__del__()


def _is_dynamic(usage: int, pool: int) -> bool:
    return bool(usage & D3DUSAGE_DYNAMIC) or pool == D3DPOOL_SYSTEMMEM


class IDirect3DVertexBuffer9(_Buffer):
    _type = D3DRTYPE_VERTEXBUFFER

    def __init__(self, device: DeviceBase, length: int, usage: int, fvf: int, pool: int) -> None:
        super().__init__(device, Buffer(device._context, length, _is_dynamic(usage, pool)), usage, pool)
        self._fvf = fvf
        self._with_stride(0)

    def _with_stride(self, stride: int) -> tuple[Buffer, int]:
        """What a stream holds of it. A buffer nearly always has the same stride, so the last one is kept."""
        source = self._storage, stride
        if stride <= MAX_STRIDE:
            self._stride, self._source = stride, source
        return source

    def _destroy(self) -> None:
        super()._destroy()
        del self._source

    def GetDesc(self) -> D3DVERTEXBUFFER_DESC:
        """Returns the description."""
        return D3DVERTEXBUFFER_DESC(
            D3DFMT_VERTEXDATA, self._type, self._usage, self._pool, self._storage.size, self._fvf
        )


class IDirect3DIndexBuffer9(_Buffer):
    _type = D3DRTYPE_INDEXBUFFER
    _storage: IndexBuffer

    def __init__(self, device: DeviceBase, length: int, usage: int, index_format: int, pool: int) -> None:
        storage = IndexBuffer(device._context, length, _is_dynamic(usage, pool), INDEX_SIZES[index_format])
        super().__init__(device, storage, usage, pool)
        self._format = index_format

    def GetDesc(self) -> D3DINDEXBUFFER_DESC:
        """Returns the description."""
        return D3DINDEXBUFFER_DESC(self._format, self._type, self._usage, self._pool, self._storage.size)
