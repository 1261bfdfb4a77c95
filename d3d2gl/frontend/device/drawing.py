"""Scenes and the draw calls. They check their arguments, and hand the draw to the renderer."""

from threading import get_ident
from typing import Any

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, Integer, Null, Numbers, Struct
from d3d2gl.api.arguments import leading_bytes
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.backend.draw_state import NO_STREAM
from d3d2gl.backend.primitives import PRIMITIVES, Primitive
from d3d2gl.frontend.bindings import replace
from d3d2gl.frontend.device.base import NOT_A_KEY, DeviceBase, whole_number
from d3d2gl.frontend.gate import checks_gate
from d3d2gl.observer import tolerate
from d3d2gl.state import dirty
from d3d2gl.translate.layout import MAX_STRIDE
from d3d2gl.translate.shapes import INDEX_SIZES, MAX_PRIMITIVE_COUNT, MAX_VERTEX_INDEX, index_extremes

_NO_PATCHES = "patches are not available, as D3DDEVCAPS_RTPATCHES in the caps says; draw triangles"
_TABULATED_COUNTS = 4096
#: By type and ``PrimitiveCount``: the primitive, and the number of vertices or indices.
_SHAPES: dict[object, dict[object, tuple[Primitive, int]]] = {kind: {} for kind in PRIMITIVES}


def _shape(PrimitiveType: Integer, PrimitiveCount: Integer) -> tuple[Primitive, int]:
    """For arguments that the table does not have as they are."""
    kind, n = whole_number(PrimitiveType, "PrimitiveType"), whole_number(PrimitiveCount, "PrimitiveCount")
    if kind not in PRIMITIVES:
        raise invalid_call(f"PrimitiveType is {kind}; it must be a D3DPT_*, such as D3DPT_TRIANGLELIST")
    if not 0 <= n <= MAX_PRIMITIVE_COUNT:
        raise invalid_call(f"PrimitiveCount is {n}; it must be from 0 to MaxPrimitiveCount, {MAX_PRIMITIVE_COUNT}")
    primitive = PRIMITIVES[kind]
    shape = primitive, n and n * primitive.step + primitive.extra
    if n < _TABULATED_COUNTS:
        _SHAPES[kind][n] = shape
    return shape


def _stride(VertexStreamZeroStride: Integer) -> int:
    stride = arguments.integer(VertexStreamZeroStride, "VertexStreamZeroStride")
    if not 0 < stride <= MAX_STRIDE:
        raise invalid_call(f"VertexStreamZeroStride is {stride}; it must be a vertex's size, from 1 to {MAX_STRIDE}")
    return stride


def _user_data(value: Any, count: int, size: int, name: str, items: str, skipped: int = 0) -> bytes:
    """A copy of the first ``count`` items, but for those skipped."""
    is_ready = type(value) is bytes
    data = (
        value if is_ready else arguments.readable(value, name) if skipped else leading_bytes(value, count * size, name)
    )
    if len(data) < count * size:
        raise invalid_call(
            f"{name} holds {len(data)} bytes; the draw reads {count} {items} of {size}, {count * size} bytes"
        )
    data = data[skipped * size : count * size]
    return data if type(data) is bytes else bytes(data)


def _cut_to_indices(primitive: Primitive, count: int, start: int, available: int) -> int:
    tolerate(
        "draw-past-the-end",
        f"StartIndex {start} and PrimitiveCount {(count - primitive.extra) // primitive.step} read up to index "
        f"{start + count - 1}, but the index buffer holds {available}, counted from 0. "
        "Only the primitives that exist are drawn.",
    )
    return primitive.cut_to(available - start) if start >= 0 else 0


class Drawing(DeviceBase):
    def BeginScene(self) -> int:
        if self._in_scene:
            raise invalid_call("a scene is open already; call EndScene first")
        self._context.lease.in_scene = True
        return D3D_OK

    def EndScene(self) -> int:
        if not self._in_scene:
            raise invalid_call("no scene is open; call BeginScene first")
        self._context.lease.end_scene()
        return D3D_OK

    @checks_gate
    def DrawPrimitive(self, PrimitiveType: Integer, StartVertex: Integer, PrimitiveCount: Integer) -> int:
        if self._gate.thread != get_ident():
            return self._gate.enter(Drawing.DrawPrimitive, self, PrimitiveType, StartVertex, PrimitiveCount)
        start = StartVertex if type(StartVertex) is int else arguments.integer(StartVertex, "StartVertex")
        try:
            primitive, count = _SHAPES[PrimitiveType][PrimitiveCount]
        except NOT_A_KEY:
            primitive, count = _shape(PrimitiveType, PrimitiveCount)
        if count:
            self._renderer.draw(primitive, count, 0, start, None, None)
        else:
            self._state.required_layout()
        return D3D_OK

    @checks_gate
    def DrawIndexedPrimitive(
        self,
        PrimitiveType: Integer,
        BaseVertexIndex: Integer,
        MinVertexIndex: Integer,
        NumVertices: Integer,
        StartIndex: Integer,
        PrimitiveCount: Integer,
    ) -> int:
        """``MinVertexIndex`` and ``NumVertices`` are only hints: the indices themselves are checked."""
        if self._gate.thread != get_ident():
            return self._gate.enter(
                Drawing.DrawIndexedPrimitive,
                self, PrimitiveType, BaseVertexIndex, MinVertexIndex, NumVertices, StartIndex, PrimitiveCount,
            )  # fmt: skip
        if type(BaseVertexIndex) is not int or type(StartIndex) is not int:
            BaseVertexIndex = arguments.integer(BaseVertexIndex, "BaseVertexIndex")
            StartIndex = arguments.integer(StartIndex, "StartIndex")
        indices = self._state.indices
        if indices is None:
            raise invalid_call("no index buffer is set; call SetIndices first")
        try:
            primitive, count = _SHAPES[PrimitiveType][PrimitiveCount]
        except NOT_A_KEY:
            primitive, count = _shape(PrimitiveType, PrimitiveCount)
        if (StartIndex < 0 or StartIndex + count > indices.count) and count:
            count = _cut_to_indices(primitive, count, StartIndex, indices.count)
        if count:
            self._renderer.draw(primitive, count, StartIndex, BaseVertexIndex, indices, None)
        else:
            self._state.required_layout()
        return D3D_OK

    @checks_gate
    def DrawPrimitiveUP(
        self,
        PrimitiveType: Integer,
        PrimitiveCount: Integer,
        pVertexStreamZeroData: Struct,
        VertexStreamZeroStride: Integer,
    ) -> int:
        """Copies the data, which is any buffer, and leaves stream 0 unset."""
        data, stride = pVertexStreamZeroData, VertexStreamZeroStride
        if self._gate.thread != get_ident():
            return self._gate.enter(Drawing.DrawPrimitiveUP, self, PrimitiveType, PrimitiveCount, data, stride)
        if type(stride) is not int or not 0 < stride <= MAX_STRIDE:
            stride = _stride(stride)
        try:
            primitive, count = _SHAPES[PrimitiveType][PrimitiveCount]
        except NOT_A_KEY:
            primitive, count = _shape(PrimitiveType, PrimitiveCount)
        if count:
            if type(data) is not bytes or len(data) != count * stride:
                data = _user_data(data, count, stride, "pVertexStreamZeroData", "vertices")
            if self._state.dirty or not self._context.batcher.extend(primitive, count, data, stride):
                self._renderer.draw(primitive, count, 0, 0, None, (data, stride, b"", 0, 0))
        else:
            self._state.required_layout()
        if self._state.streams[0] is not NO_STREAM:
            self._unset_stream_zero()
        return D3D_OK

    @checks_gate
    def DrawIndexedPrimitiveUP(
        self,
        PrimitiveType: Integer,
        MinVertexIndex: Integer,
        NumVertices: Integer,
        PrimitiveCount: Integer,
        pIndexData: Data,
        IndexDataFormat: Integer,
        pVertexStreamZeroData: Struct,
        VertexStreamZeroStride: Integer,
    ) -> int:
        """Copies the data, which are any buffers, and leaves stream 0 and the indices unset."""
        if self._gate.thread != get_ident():
            return self._gate.enter(
                Drawing.DrawIndexedPrimitiveUP, self, PrimitiveType, MinVertexIndex, NumVertices, PrimitiveCount,
                pIndexData, IndexDataFormat, pVertexStreamZeroData, VertexStreamZeroStride,
            )  # fmt: skip
        stride, code = VertexStreamZeroStride, IndexDataFormat
        if type(stride) is not int or type(code) is not int or not 0 < stride <= MAX_STRIDE:
            stride, code = _stride(stride), arguments.dword(code, "IndexDataFormat")
        if not (index_size := INDEX_SIZES.get(code)):
            raise invalid_call(f"IndexDataFormat is {IndexDataFormat}; it must be D3DFMT_INDEX16 or D3DFMT_INDEX32")
        try:
            primitive, count = _SHAPES[PrimitiveType][PrimitiveCount]
        except NOT_A_KEY:
            primitive, count = _shape(PrimitiveType, PrimitiveCount)
        if count:
            indices, data = pIndexData, pVertexStreamZeroData
            if type(indices) is not bytes or len(indices) != count * index_size:
                indices = _user_data(indices, count, index_size, "pIndexData", "indices")
            lowest, highest = index_extremes(indices, index_size)
            if lowest or type(data) is not bytes or len(data) != (highest + 1) * stride:
                lowest = min(lowest, MAX_VERTEX_INDEX)  # Drivers need not add a larger base without overflow.
                data = _user_data(data, highest + 1, stride, "pVertexStreamZeroData", "vertices", lowest)
            self._renderer.draw(primitive, count, 0, 0, None, (data, stride, indices, index_size, lowest))
        else:
            self._state.required_layout()
        if self._state.streams[0] is not NO_STREAM:
            self._unset_stream_zero()
        if self._state.indices:
            self._state.indices = None
            replace(self._bound.indices, 0, None)
        return D3D_OK

    def DrawRectPatch(self, Handle: Integer, pNumSegs: Numbers | Null, pRectPatchInfo: Struct | Null) -> int:
        """Fails: there are no patches."""
        raise invalid_call(_NO_PATCHES)

    def DrawTriPatch(self, Handle: Integer, pNumSegs: Numbers | Null, pTriPatchInfo: Struct | Null) -> int:
        """Fails: there are no patches."""
        raise invalid_call(_NO_PATCHES)

    def DeletePatch(self, Handle: Integer) -> int:
        """Fails: there are no patches."""
        raise invalid_call(_NO_PATCHES)

    def _unset_stream_zero(self) -> None:
        state = self._state
        state.dirty |= dirty.STREAMS
        state.streams[0], state.offsets[0] = NO_STREAM, 0
        replace(self._bound.streams, 0, None)
