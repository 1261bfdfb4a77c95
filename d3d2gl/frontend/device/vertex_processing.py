"""Software vertex processing, ``ProcessVertices`` and the clip status."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Struct
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.frontend.buffers import IDirect3DVertexBuffer9
from d3d2gl.frontend.declaration import IDirect3DVertexDeclaration9
from d3d2gl.frontend.device.base import DeviceBase
from d3d2gl.observer import tolerate
from d3d2gl.state.device_state import VIEWPORT_FIELDS, Viewport
from d3d2gl.state.words import SOFTWARE_VERTEX_PROCESSING
from d3d2gl.translate import processed
from d3d2gl.translate.layout import Layout, fvf_layout


class VertexProcessing(DeviceBase):
    def SetSoftwareVertexProcessing(self, bSoftware: int) -> int:
        """Both modes run on the GPU. In software mode, a vertex shader has 8192 float constants."""
        software = bool(arguments.integer(bSoftware, "bSoftware"))
        if self._creation.BehaviorFlags & D3DCREATE_MIXED_VERTEXPROCESSING:
            self._state.set_word(SOFTWARE_VERTEX_PROCESSING, software)
        elif software != self._state.words[SOFTWARE_VERTEX_PROCESSING]:  # Halo does it, and Gallium Nine lets it pass.
            cause = "only a device with D3DCREATE_MIXED_VERTEXPROCESSING has two modes"
            tolerate("vertex-processing", f"SetSoftwareVertexProcessing: {cause}, so this one's stays")
        return D3D_OK

    def GetSoftwareVertexProcessing(self) -> bool:
        return bool(self._state.words[SOFTWARE_VERTEX_PROCESSING])

    def SetNPatchMode(self, nSegments: float) -> int:
        segments = arguments.real(nSegments, "nSegments")
        if segments > 1:
            tolerate("n-patches", f"SetNPatchMode: the caps offer no N-patches, so {segments} segments have no effect")
        self._written.npatch_segments = segments
        return D3D_OK

    def GetNPatchMode(self) -> float:
        return self._state.npatch_segments

    def SetClipStatus(self, pClipStatus: Struct) -> int:
        self._clip_status = D3DCLIPSTATUS9.from_buffer_copy(
            arguments.structure(D3DCLIPSTATUS9, pClipStatus, "pClipStatus")
        )
        return D3D_OK

    def GetClipStatus(self) -> D3DCLIPSTATUS9:
        """``ProcessVertices`` updates it. Draws do not, as with hardware vertex processing."""
        return D3DCLIPSTATUS9.from_buffer_copy(self._clip_status)

    def ProcessVertices(
        self,
        SrcStartIndex: int,
        DestIndex: int,
        VertexCount: int,
        pDestBuffer: IDirect3DVertexBuffer9,
        pVertexDecl: IDirect3DVertexDeclaration9 | Null = None,
        Flags: int = 0,
    ) -> int:
        first = arguments.unsigned(SrcStartIndex, "SrcStartIndex")
        count = arguments.unsigned(VertexCount, "VertexCount")
        buffer = self._own(pDestBuffer, IDirect3DVertexBuffer9, "pDestBuffer")
        layout = self._destination_layout(buffer, pVertexDecl)
        index, held = arguments.unsigned(DestIndex, "DestIndex"), buffer._storage.size // layout.size
        if index + count > held:
            cause = f"DestIndex {index} and VertexCount {count} reach past pDestBuffer's {held} vertices"
            tolerate("draw-past-the-end", f"ProcessVertices: {cause}, so only those are written")
        start, count = index * layout.size, max(min(count, held - index), 0)
        source = self._state.required_layout()
        copies = not arguments.dword(Flags, "Flags") & D3DPV_DONOTCOPYDATA
        if count:
            wanted = processed.wanted_outputs(self._state, source, layout, copies)
            outputs = self._renderer.process_vertices(first, count, wanted)
            existing = len(outputs["position0"])
            if existing < count:
                tolerate("draw-past-the-end", f"Only {existing} of the {count} vertices exist, and are processed.")
            if not (size := existing * layout.size):
                return D3D_OK
            self._update_clip_status(outputs["position0"])
            viewport = Viewport(*VIEWPORT_FIELDS.unpack(self._state.viewport))
            processed.write(outputs, viewport, layout, buffer.Lock(start, size, 0))
            buffer.Unlock()
        return D3D_OK

    def _destination_layout(self, buffer: IDirect3DVertexBuffer9, pVertexDecl: Any) -> Layout:
        declaration = self._own_or_none(pVertexDecl, IDirect3DVertexDeclaration9, "pVertexDecl")
        layout = declaration._storage if declaration else fvf_layout(buffer._fvf)
        if layout.streams != {0}:
            raise invalid_call(
                "the output needs a format: give pDestBuffer an FVF, or pVertexDecl elements in stream 0 only"
            )
        return layout

    def _update_clip_status(self, positions: NDArray[np.float32]) -> None:
        if self._state.render[D3DRS_CLIPPING]:
            codes = processed.clip_codes(positions)
            self._clip_status.ClipUnion |= int(np.bitwise_or.reduce(codes))
            self._clip_status.ClipIntersection &= int(np.bitwise_and.reduce(codes))
