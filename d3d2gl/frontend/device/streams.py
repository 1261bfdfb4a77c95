"""The vertex format, the vertex streams and the indices."""

from threading import get_ident
from typing import Any

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Struct
from d3d2gl.api.bounds import index_below
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.backend.buffers import Buffer
from d3d2gl.frontend.bindings import replace
from d3d2gl.frontend.buffers import IDirect3DIndexBuffer9, IDirect3DVertexBuffer9
from d3d2gl.frontend.declaration import IDirect3DVertexDeclaration9
from d3d2gl.frontend.device.base import NOT_A_KEY, DeviceBase, referenced, whole_number
from d3d2gl.frontend.gate import checks_gate
from d3d2gl.observer import tolerate
from d3d2gl.state.dirty import SHADERS, STREAMS
from d3d2gl.state.tables import STREAM_COUNT
from d3d2gl.state.words import COUNT_BITS, FREQUENCIES, INSTANCE_COUNT
from d3d2gl.translate.layout import MAX_STRIDE, declaration_layout, declaration_to_fvf, fvf_layout

_KEPT_FVF_DECLARATIONS = 256


def _readable_fvf(fvf: int) -> int:
    position = fvf & D3DFVF_POSITION_MASK
    if position > D3DFVF_XYZB5 and position != D3DFVF_XYZW:
        tolerate("odd-fvf", f"FVF {fvf:#x} combines position flags; it is read without the bit of D3DFVF_XYZW.")
        fvf &= ~(D3DFVF_XYZW - D3DFVF_XYZ)
    if fvf & D3DFVF_TEXCOUNT_MASK > D3DFVF_TEX8:
        tolerate("odd-fvf", f"FVF {fvf:#x} combines D3DFVF_TEXn flags to more than 8 sets; it is read as 8.")
        fvf = fvf & ~D3DFVF_TEXCOUNT_MASK | D3DFVF_TEX8
    return fvf


class Streams(DeviceBase):
    @checks_gate
    def SetFVF(self, FVF: int) -> int:
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(Streams.SetFVF, self, FVF)
        try:
            declaration = self._fvf_declarations[FVF]
            if self._binding.declaration[0] is declaration:
                return D3D_OK
        except NOT_A_KEY:
            fvf = whole_number(FVF, "FVF") & 0xFFFFFFFF
            if not fvf:  # Applications say this after setting a declaration, and Windows keeps the declaration.
                return D3D_OK
            declaration = self._fvf_declarations.get(fvf) or self._new_fvf_declaration(fvf)
        return self.SetVertexDeclaration(declaration)

    def _new_fvf_declaration(self, fvf: int) -> IDirect3DVertexDeclaration9:
        known = self._fvf_declarations
        if len(known) >= _KEPT_FVF_DECLARATIONS:
            known.pop(next(iter(known)))._unbind()
        declaration = known[fvf] = IDirect3DVertexDeclaration9(self, fvf_layout(_readable_fvf(fvf)), fvf)
        return declaration

    def GetFVF(self) -> int:
        """0 if no FVF code describes the current declaration."""
        declaration = self._bound.declaration[0]
        return 0 if declaration is None else declaration._fvf or declaration_to_fvf(declaration._storage.declaration())

    def CreateVertexDeclaration(self, pVertexElements: Struct) -> IDirect3DVertexDeclaration9:
        """Returns the declaration. The elements are a sequence that ends in ``D3DDECL_END()``."""
        elements = arguments.structures(D3DVERTEXELEMENT9, pVertexElements, "pVertexElements", MAXD3DDECLLENGTH + 1)
        return IDirect3DVertexDeclaration9(self, declaration_layout(elements))

    @checks_gate
    def SetVertexDeclaration(self, pDecl: IDirect3DVertexDeclaration9 | Null) -> int:
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(Streams.SetVertexDeclaration, self, pDecl)
        if type(pDecl) is not IDirect3DVertexDeclaration9 or pDecl._gate is not self._gate:
            pDecl = self._own_or_none(pDecl, IDirect3DVertexDeclaration9, "pDecl")
        state, layout = self._written, None if pDecl is None else pDecl._storage
        if layout is not state.layout:  # Each mesh has its own declaration, and most share one layout.
            state.dirty |= SHADERS
            state.layout = layout
        replace(self._binding.declaration, 0, pDecl)
        return D3D_OK

    def GetVertexDeclaration(self) -> IDirect3DVertexDeclaration9 | None:
        """Returns the declaration, with a reference added, or None."""
        return referenced(self._bound.declaration[0])

    @checks_gate
    def SetStreamSource(
        self, StreamNumber: int, pStreamData: IDirect3DVertexBuffer9 | Null, OffsetInBytes: int, Stride: int
    ) -> int:
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(Streams.SetStreamSource, self, StreamNumber, pStreamData, OffsetInBytes, Stride)
        state, bound = self._written, self._binding.streams
        if (
            type(pStreamData) is IDirect3DVertexBuffer9 and pStreamData._gate is self._gate
            and type(StreamNumber) is type(OffsetInBytes) is int and StreamNumber in bound and OffsetInBytes >= 0
            and Stride is pStreamData._stride
        ):  # fmt: skip
            source: tuple[Buffer | None, int] = pStreamData._source
        else:
            StreamNumber = index_below(StreamNumber, STREAM_COUNT, "StreamNumber")
            pStreamData = self._own_or_none(pStreamData, IDirect3DVertexBuffer9, "pStreamData")
            OffsetInBytes, stride = _stream_place(OffsetInBytes, Stride)
            if pStreamData is None:  # Windows keeps the offset and the stride.
                OffsetInBytes, source = self._state.offsets[StreamNumber], (None, self._state.streams[StreamNumber][1])
            else:
                source = pStreamData._with_stride(stride)
            bound.setdefault(StreamNumber)
        old = bound[StreamNumber]
        state.dirty |= STREAMS
        state.streams[StreamNumber] = source
        state.offsets[StreamNumber] = OffsetInBytes
        bound[StreamNumber] = pStreamData
        if old is not None and not old._count:
            old._destroy_if_unbound()
        return D3D_OK

    def GetStreamSource(self, StreamNumber: int) -> tuple[IDirect3DVertexBuffer9 | None, int, int]:
        """Returns the buffer, the offset and the stride."""
        stream, state = index_below(StreamNumber, STREAM_COUNT, "StreamNumber"), self._state
        return referenced(self._bound.streams[stream]), state.offsets[stream], state.streams[stream][1]

    @checks_gate
    def SetStreamSourceFreq(self, StreamNumber: int, Setting: int) -> int:
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(Streams.SetStreamSourceFreq, self, StreamNumber, Setting)
        stream, setting = index_below(StreamNumber, STREAM_COUNT, "StreamNumber"), arguments.dword(Setting, "Setting")
        if not setting:
            raise invalid_call("Setting is 0; 1 turns instancing off")
        if setting & D3DSTREAMSOURCE_INSTANCEDATA and (stream == 0 or setting & D3DSTREAMSOURCE_INDEXEDDATA):
            raise invalid_call("D3DSTREAMSOURCE_INSTANCEDATA goes neither with stream 0 nor with _INDEXEDDATA")
        if stream == 0:
            self._written.set_word(INSTANCE_COUNT, setting & COUNT_BITS)
            setting &= ~COUNT_BITS
        self._written.set_word(FREQUENCIES[stream], setting)
        return D3D_OK

    def GetStreamSourceFreq(self, StreamNumber: int) -> int:
        """Returns the setting."""
        stream, words = index_below(StreamNumber, STREAM_COUNT, "StreamNumber"), self._state.words
        return words[FREQUENCIES[stream]] | (0 if stream else words[INSTANCE_COUNT])

    @checks_gate
    def SetIndices(self, pIndexData: IDirect3DIndexBuffer9 | Null) -> int:
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(Streams.SetIndices, self, pIndexData)
        if type(pIndexData) is IDirect3DIndexBuffer9 and pIndexData._gate is self._gate:
            self._written.indices = pIndexData._storage
        else:
            pIndexData = self._own_or_none(pIndexData, IDirect3DIndexBuffer9, "pIndexData")
            self._written.indices = pIndexData._storage if pIndexData else None
        bound = self._binding.indices
        old, bound[0] = bound.get(0), pIndexData
        if old is not None and not old._count:
            old._destroy_if_unbound()
        return D3D_OK

    def GetIndices(self) -> IDirect3DIndexBuffer9 | None:
        """Returns the buffer, with a reference added, or None."""
        return referenced(self._bound.indices[0])


def _stream_place(OffsetInBytes: Any, Stride: Any) -> tuple[int, int]:
    offset, stride = arguments.unsigned(OffsetInBytes, "OffsetInBytes"), arguments.unsigned(Stride, "Stride")
    if stride > MAX_STRIDE:
        tolerate("long-stride", f"Stride is {stride}, above MaxStreamStride, {MAX_STRIDE}. Nothing is drawn from it.")
    return offset, stride
