"""What buffers, textures and surfaces have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, Guid, Null
from d3d2gl.api.counting import guid_bytes
from d3d2gl.api.errors import failure, invalid_call, wrong_type
from d3d2gl.api.names import *
from d3d2gl.frontend.unknown import DeviceChild, IUnknown

if TYPE_CHECKING:
    from d3d2gl.frontend.device.base import DeviceBase


def deliver(data: bytes, pData: object) -> bytes | int:
    """For calls that fill a ``void*``: returns the bytes, or their number if there is a buffer to fill."""
    if arguments.optional(pData) is None:
        return data
    target = arguments.writable(pData, "pData", any_type=True)
    if len(target) < len(data):
        raise failure(D3DERR_MOREDATA, f"pData holds {len(target)} bytes, and {len(data)} are needed")
    target[: len(data)] = data
    return len(data)


class PrivateData(dict[bytes, bytes | IUnknown]):
    def discard(self, guid: bytes) -> None:
        value = self.pop(guid, None)
        if isinstance(value, IUnknown) and value._count:
            value._drop_reference()

    def discard_all(self) -> None:
        for guid in list(self):
            self.discard(guid)


class HasPrivateData(DeviceChild):
    _private_data: PrivateData

    def SetPrivateData(self, refguid: Guid, pData: Data | IUnknown | Null, SizeOfData: int, Flags: int = 0) -> int:
        """``pData`` is any buffer or, with ``D3DSPD_IUNKNOWN``, an object."""
        guid, size = guid_bytes(refguid, "refguid"), arguments.unsigned(SizeOfData, "SizeOfData")
        value: bytes | IUnknown
        if arguments.dword(Flags, "Flags") & D3DSPD_IUNKNOWN:
            if arguments.optional(pData) is None:
                raise invalid_call("pData is NULL; with D3DSPD_IUNKNOWN it must be a Direct3D object")
            if not isinstance(pData, IUnknown):
                raise wrong_type("with D3DSPD_IUNKNOWN, pData", "a Direct3D object", pData)
            pData.AddRef()
            value = pData
        else:
            value = bytes(arguments.readable(pData, "pData", any_type=True)[:size]) if size else b""
            if len(value) < size:
                raise invalid_call(f"SizeOfData is {size}, but pData holds {len(value)} bytes")
        self._private_data.discard(guid)
        self._private_data[guid] = value
        return D3D_OK

    def GetPrivateData(self, refguid: Guid, pData: Data | Null = None) -> bytes | int | IUnknown:
        """Returns the bytes, or the object stored with ``D3DSPD_IUNKNOWN``. Given a buffer, fills it instead."""
        value = self._private_data[self._stored_guid(refguid)]
        return value._referenced() if isinstance(value, IUnknown) else deliver(value, pData)

    def FreePrivateData(self, refguid: Guid) -> int:
        self._private_data.discard(self._stored_guid(refguid))
        return D3D_OK

    def _stored_guid(self, refguid: Any) -> bytes:
        guid = guid_bytes(refguid, "refguid")
        if guid not in self._private_data:
            raise failure(D3DERR_NOTFOUND, "nothing is stored under refguid; call SetPrivateData first")
        return guid

    def _destroy(self) -> None:
        super()._destroy()
        self._private_data.discard_all()


class IDirect3DResource9(HasPrivateData):
    _type: int

    def __init__(self, device: DeviceBase, storage: Any, usage: int, pool: int, *, implicit: bool = False) -> None:
        super().__init__(device, storage, implicit=implicit)
        self._usage, self._pool = usage, pool
        self._priority = 0
        self._private_data = PrivateData()

    def SetPriority(self, PriorityNew: int) -> int:
        """Returns the old priority. OpenGL's driver decides what stays in video memory, so it is only a hint."""
        old, new = self._priority, arguments.dword(PriorityNew, "PriorityNew")
        if self._pool == D3DPOOL_MANAGED and self._type != D3DRTYPE_SURFACE:
            self._priority = new
        return old

    def GetPriority(self) -> int:
        return self._priority

    def PreLoad(self) -> None:
        if self._pool == D3DPOOL_MANAGED:
            self._upload()

    def GetType(self) -> int:
        return self._type

    def _upload(self) -> None:
        raise NotImplementedError
