"""The vertex format, the vertex streams and the indices."""

from threading import get_ident
from typing import Any

from d3d2gl.api import arguments
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.frontend.buffers import IDirect3DIndexBuffer9, IDirect3DVertexBuffer9
from d3d2gl.frontend.declaration import IDirect3DVertexDeclaration9
from d3d2gl.frontend.device.base import NOT_FOUND, DeviceBase, index_below, referenced
from d3d2gl.frontend.gate import checks_gate
from d3d2gl.state import dirty
from d3d2gl.state.device_state import rebind
from d3d2gl.state.tables import STREAM_COUNT
from d3d2gl.translate.layout import MAX_STRIDE, declaration_layout, declaration_to_fvf, fvf_layout

_KEPT_FVF_DECLARATIONS = 256


class Streams(DeviceBase):
    @checks_gate
    def SetFVF(self, FVF: int) -> int:
        if self._gate.thread != get_ident():
            return self._gate.enter(Streams.SetFVF, self, FVF)
        try:
            if self._written.objects["declaration"] is self._fvf_declarations[FVF]:
                return D3D_OK
        except NOT_FOUND:
            pass
        fvf = arguments.dword(FVF, "FVF")
        if not fvf:  # Programs say this after setting a declaration, and Windows keeps the declaration.
            return D3D_OK
        return self._set_object("declaration", self._fvf_declarations.get(fvf) or self._new_fvf_declaration(fvf))

    def _new_fvf_declaration(self, fvf: int) -> IDirect3DVertexDeclaration9:
        known, declaration = self._fvf_declarations, IDirect3DVertexDeclaration9(self, fvf_layout(fvf), fvf)
        if len(known) >= _KEPT_FVF_DECLARATIONS:
            known.pop(next(iter(known)))._unbind()
        known[fvf] = declaration
        return declaration

    def GetFVF(self) -> int:
        """0 if no FVF code describes the current declaration."""
        declaration = self._state.objects["declaration"]
        return 0 if declaration is None else declaration._fvf or declaration_to_fvf(declaration._storage.declaration())

    def CreateVertexDeclaration(self, pVertexElements: Any) -> IDirect3DVertexDeclaration9:
        elements = arguments.structures(D3DVERTEXELEMENT9, pVertexElements, "pVertexElements", MAXD3DDECLLENGTH + 1)
        return IDirect3DVertexDeclaration9(self, declaration_layout(elements))

    def SetVertexDeclaration(self, pDecl: IDirect3DVertexDeclaration9 | None) -> int:
        return self._set_object("declaration", self._own_or_none(pDecl, IDirect3DVertexDeclaration9, "pDecl"))

    def GetVertexDeclaration(self) -> IDirect3DVertexDeclaration9 | None:
        return referenced(self._state.objects["declaration"])  # type: ignore[no-any-return]

    def SetStreamSource(
        self, StreamNumber: int, pStreamData: IDirect3DVertexBuffer9 | None, OffsetInBytes: int, Stride: int
    ) -> int:
        stream, state = index_below(StreamNumber, STREAM_COUNT, "StreamNumber"), self._written
        buffer = self._own_or_none(pStreamData, IDirect3DVertexBuffer9, "pStreamData")
        layout = arguments.unsigned(OffsetInBytes, "OffsetInBytes"), index_below(Stride, MAX_STRIDE + 1, "Stride")
        old = state.stream_buffers.setdefault(stream, None)
        if old is not buffer or state.stream_layouts.get(stream) != layout:
            rebind(old, buffer)
            state.stream_buffers[stream], state.stream_layouts[stream] = buffer, layout
            state.dirty |= dirty.STREAMS
        return D3D_OK

    def GetStreamSource(self, StreamNumber: int) -> tuple[IDirect3DVertexBuffer9 | None, int, int]:
        """The buffer, the offset and the stride."""
        stream = index_below(StreamNumber, STREAM_COUNT, "StreamNumber")
        return referenced(self._state.stream_buffers[stream]), *self._state.stream_layouts[stream]

    def SetStreamSourceFreq(self, StreamNumber: int, Setting: int) -> int:
        stream, setting = index_below(StreamNumber, STREAM_COUNT, "StreamNumber"), arguments.dword(Setting, "Setting")
        if not setting:
            raise invalid_call("Setting is 0; 1 turns instancing off")
        if setting & D3DSTREAMSOURCE_INSTANCEDATA and (stream == 0 or setting & D3DSTREAMSOURCE_INDEXEDDATA):
            raise invalid_call("D3DSTREAMSOURCE_INSTANCEDATA goes neither with stream 0 nor with _INDEXEDDATA")
        self._written.frequencies[stream] = setting
        self._written.dirty |= dirty.STREAMS | dirty.PROGRAM
        return D3D_OK

    def GetStreamSourceFreq(self, StreamNumber: int) -> int:
        return self._state.frequencies[index_below(StreamNumber, STREAM_COUNT, "StreamNumber")]

    def SetIndices(self, pIndexData: IDirect3DIndexBuffer9 | None) -> int:
        return self._set_object("indices", self._own_or_none(pIndexData, IDirect3DIndexBuffer9, "pIndexData"))

    def GetIndices(self) -> IDirect3DIndexBuffer9 | None:
        return referenced(self._state.objects["indices"])  # type: ignore[no-any-return]
