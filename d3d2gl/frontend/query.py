"""Queries."""

from __future__ import annotations

from typing import TYPE_CHECKING

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, Null
from d3d2gl.api.names import *
from d3d2gl.backend.queries import Fence, Mark, SampleCount
from d3d2gl.frontend.unknown import DeviceChild
from d3d2gl.observer import tolerate

if TYPE_CHECKING:
    from d3d2gl.frontend.device.base import DeviceBase

DATA_SIZES = {
    D3DQUERYTYPE_EVENT: 4,
    D3DQUERYTYPE_OCCLUSION: 4,
    D3DQUERYTYPE_TIMESTAMP: 8,
    D3DQUERYTYPE_TIMESTAMPDISJOINT: 4,
    D3DQUERYTYPE_TIMESTAMPFREQ: 8,
}
#: OpenGL's timer counts nanoseconds, and never changes its rate.
_FIXED_ANSWERS = {D3DQUERYTYPE_TIMESTAMPDISJOINT: FALSE, D3DQUERYTYPE_TIMESTAMPFREQ: 1_000_000_000}
TIMER_TYPES = D3DQUERYTYPE_TIMESTAMP, *_FIXED_ANSWERS
_BRACKETED = D3DQUERYTYPE_OCCLUSION, D3DQUERYTYPE_TIMESTAMPDISJOINT


class IDirect3DQuery9(DeviceChild):
    _storage: Fence | Mark | SampleCount | None

    def __init__(self, device: DeviceBase, query_type: int) -> None:
        super().__init__(device)
        self._type = query_type
        self._is_building = False

    def GetType(self) -> int:
        return self._type

    def GetDataSize(self) -> int:
        return DATA_SIZES[self._type]

    def Issue(self, dwIssueFlags: int) -> int:
        flags = arguments.dword(dwIssueFlags, "dwIssueFlags")
        known = D3DISSUE_BEGIN | D3DISSUE_END if self._type in _BRACKETED else D3DISSUE_END
        if flags & ~known:
            allowed = "D3DISSUE_BEGIN or D3DISSUE_END" if self._type in _BRACKETED else "D3DISSUE_END"
            kind = D3DQUERYTYPE.name_of(self._type)
            tolerate("query-flags", f"dwIssueFlags is {flags}; a {kind} query takes {allowed}. The rest is ignored.")
        if flags & known & D3DISSUE_BEGIN:
            self._begin()
        if flags & D3DISSUE_END:
            self._end()
        return D3D_OK

    def GetData(self, pData: Data | Null = None, dwSize: int = 0, dwGetDataFlags: int = 0) -> int:
        """``S_OK``, with the answer in ``pData``, or ``S_FALSE`` if it is not ready."""
        size = arguments.dword(dwSize, "dwSize")
        arguments.dword(dwGetDataFlags, "dwGetDataFlags")  # Polling always flushes.
        target = memoryview(bytearray()) if arguments.optional(pData) is None else arguments.writable(pData, "pData")
        if size > len(target):
            return D3DERR_INVALIDCALL
        if self._is_building:
            return S_FALSE
        answer = self._storage.result() if self._storage else int(self._type == D3DQUERYTYPE_EVENT)
        if answer is None:
            return S_FALSE
        answer = min(_FIXED_ANSWERS.get(self._type, answer), 256 ** DATA_SIZES[self._type] - 1)
        target[: min(size, 8)] = answer.to_bytes(8, "little")[:size]
        return S_OK

    def _begin(self) -> None:
        self._stop_counting()
        self._is_building = True
        if self._type == D3DQUERYTYPE_OCCLUSION:
            self._storage = self._device._renderer.queries.begin()

    def _end(self) -> None:
        if self._type == D3DQUERYTYPE_TIMESTAMP:
            self._storage = self._device._renderer.queries.timestamp()
        elif self._type != D3DQUERYTYPE_OCCLUSION:
            self._storage = Fence(self._device._context)
        elif not self._is_building:
            self._storage = None  # An end alone counts nothing.
        self._stop_counting()

    def _stop_counting(self) -> None:
        if self._is_building and isinstance(self._storage, SampleCount):
            self._device._renderer.queries.end(self._storage)
        self._is_building = False

    def _destroy(self) -> None:
        self._stop_counting()
        super()._destroy()

    def __del__(self) -> None:
        if self._is_building and isinstance(self._storage, SampleCount) and self._device._count:
            self._device._renderer.queries.abandon(self._storage)
        super().__del__()
