"""Scenes and the draw calls. A draw that was seen before finds its ``Shape`` at once, which proves it valid."""

from threading import get_ident
from typing import Any

from numpy import ndarray

from d3d2gl.api import arguments
from d3d2gl.api.arguments import leading_bytes
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.backend.buffers import IndexBuffer
from d3d2gl.frontend.device.base import NOT_FOUND, DeviceBase
from d3d2gl.frontend.gate import checks_gate
from d3d2gl.state import dirty
from d3d2gl.state.device_state import rebind
from d3d2gl.translate import shapes
from d3d2gl.translate.layout import MAX_STRIDE
from d3d2gl.translate.shapes import INDEX_SIZES, MAX_PRIMITIVE_COUNT, Shape, plain_shapes

_NO_STREAM = 0, 0
_NO_PATCHES = "patches are not available, as D3DDEVCAPS_RTPATCHES in the caps says; draw triangles"


def _stride(VertexStreamZeroStride: Any) -> int:
    stride = arguments.integer(VertexStreamZeroStride, "VertexStreamZeroStride")
    if not 0 < stride <= MAX_STRIDE:
        raise invalid_call(f"VertexStreamZeroStride is {stride}; it must be a vertex's size, from 1 to {MAX_STRIDE}")
    return stride


def _too_short(data: bytes, count: int, size: int, name: str, items: str) -> D3DError:
    return invalid_call(
        f"{name} holds {len(data)} bytes; the draw reads {count} {items} of {size}, {count * size} bytes"
    )


def _user_data(value: Any, count: int, size: int, name: str, items: str) -> bytes:
    data = leading_bytes(value, count * size, name)
    if len(data) < count * size:
        raise _too_short(data, count, size, name, items)
    return data


def _buffer_shape(indices: IndexBuffer, plain: Shape, StartIndex: Any) -> Shape:
    start, available = arguments.unsigned(StartIndex, "StartIndex"), indices.size // indices.index_size
    if start + plain.element_count > available:
        raise invalid_call(
            f"StartIndex {start} and PrimitiveCount {plain.primitive_count} read up to index "
            f"{start + plain.element_count - 1}, but the index buffer holds {available}, counted from 0"
        )
    return indices.shape(plain, start)


class Drawing(DeviceBase):
    def BeginScene(self) -> int:
        if self._in_scene:
            raise invalid_call("a scene is open already; call EndScene first")
        self._in_scene = True
        return D3D_OK

    def EndScene(self) -> int:
        if not self._in_scene:
            raise invalid_call("no scene is open; call BeginScene first")
        self._in_scene = False
        return D3D_OK

    @checks_gate
    def DrawPrimitive(self, PrimitiveType: int, StartVertex: int, PrimitiveCount: int) -> int:
        if self._gate.thread != get_ident():
            return self._gate.enter(Drawing.DrawPrimitive, self, PrimitiveType, StartVertex, PrimitiveCount)
        if type(StartVertex) is not int:
            StartVertex = arguments.integer(StartVertex, "StartVertex")
        try:
            shape: Shape | None = plain_shapes[PrimitiveType][PrimitiveCount]
        except NOT_FOUND:
            shape = self._new_shape(PrimitiveType, PrimitiveCount)
        if shape:
            self._renderer.draw_buffers(shape, StartVertex)
        return D3D_OK

    @checks_gate
    def DrawIndexedPrimitive(
        self,
        PrimitiveType: int,
        BaseVertexIndex: int,
        MinVertexIndex: int,
        NumVertices: int,
        StartIndex: int,
        PrimitiveCount: int,
    ) -> int:
        """``MinVertexIndex`` and ``NumVertices`` are only hints: the indices themselves are checked."""
        if self._gate.thread != get_ident():
            return self._gate.enter(
                Drawing.DrawIndexedPrimitive,
                self, PrimitiveType, BaseVertexIndex, MinVertexIndex, NumVertices, StartIndex, PrimitiveCount,
            )  # fmt: skip
        if not type(BaseVertexIndex) is type(StartIndex) is int:
            BaseVertexIndex = arguments.integer(BaseVertexIndex, "BaseVertexIndex")
            StartIndex = arguments.integer(StartIndex, "StartIndex")
        bound = self._state.objects["indices"]
        if bound is None:
            raise invalid_call("no index buffer is set; call SetIndices first")
        indices: IndexBuffer = bound._storage
        renderer, batch = self._renderer, self._batch
        try:
            is_repeat = (PrimitiveType, PrimitiveCount, BaseVertexIndex, StartIndex, indices) == batch.run
        except NOT_FOUND:
            is_repeat = False
        if is_repeat and not self._state.dirty & renderer.beyond_object and batch.extend_instance_run():
            return D3D_OK
        try:
            shape = indices.shapes[plain_shapes[PrimitiveType][PrimitiveCount], StartIndex]
        except NOT_FOUND:
            plain = self._new_shape(PrimitiveType, PrimitiveCount)
            if not plain:
                return D3D_OK
            shape = _buffer_shape(indices, plain, StartIndex)
        renderer.draw_buffers(shape, BaseVertexIndex, indices, StartIndex)
        return D3D_OK

    @checks_gate
    def DrawPrimitiveUP(
        self, PrimitiveType: int, PrimitiveCount: int, pVertexStreamZeroData: Any, VertexStreamZeroStride: int
    ) -> int:
        """Copies the data, and leaves stream 0 unset."""
        data, stride = pVertexStreamZeroData, VertexStreamZeroStride
        if self._gate.thread != get_ident():
            return self._gate.enter(Drawing.DrawPrimitiveUP, self, PrimitiveType, PrimitiveCount, data, stride)
        batch = self._batch
        try:
            is_repeat = (PrimitiveType, PrimitiveCount, stride) == batch.run and not self._state.dirty
        except NOT_FOUND:
            is_repeat = False
        if is_repeat and type(data) is bytes and len(data) == batch.run_size:
            batch.extend_run(data)
            return D3D_OK
        if type(stride) is not int or not 0 < stride <= MAX_STRIDE:
            stride = _stride(stride)
        try:
            shape: Shape | None = plain_shapes[PrimitiveType][PrimitiveCount]
        except NOT_FOUND:
            shape = self._new_shape(PrimitiveType, PrimitiveCount)
        if shape:
            size = shape.vertex_count * stride
            if type(data) is ndarray and data.nbytes == size and not data.dtype.hasobject:
                data = data.tobytes()
            elif type(data) is not bytes or len(data) != size:
                data = leading_bytes(data, size, "pVertexStreamZeroData")
                if len(data) < size:
                    raise _too_short(data, shape.vertex_count, stride, "pVertexStreamZeroData", "vertices")
            if is_repeat:
                batch.extend_run(data)
                return D3D_OK
            self._renderer.draw_vertices(shape, data, stride)
            batch.start_run(shape, stride)
        if self._state.stream_layouts[0] is not _NO_STREAM:
            self._unset_stream_zero()
        return D3D_OK

    def DrawIndexedPrimitiveUP(
        self,
        PrimitiveType: int,
        MinVertexIndex: int,
        NumVertices: int,
        PrimitiveCount: int,
        pIndexData: Any,
        IndexDataFormat: int,
        pVertexStreamZeroData: Any,
        VertexStreamZeroStride: int,
    ) -> int:
        """Copies the data, and leaves stream 0 and the indices unset."""
        stride = _stride(VertexStreamZeroStride)
        index_size = INDEX_SIZES.get(arguments.dword(IndexDataFormat, "IndexDataFormat"))
        if not index_size:
            raise invalid_call(f"IndexDataFormat is {IndexDataFormat}; it must be D3DFMT_INDEX16 or D3DFMT_INDEX32")
        if plain := self._new_shape(PrimitiveType, PrimitiveCount):
            index_data = _user_data(pIndexData, plain.element_count, index_size, "pIndexData", "indices")
            shape = shapes.indexed_shape(plain, index_data, index_size)
            reach = shape.first_vertex + shape.vertex_count
            data = _user_data(pVertexStreamZeroData, reach, stride, "pVertexStreamZeroData", "vertices")
            self._renderer.draw_vertices(shape, data[shape.first_vertex * stride :], stride)
        state = self._state
        if state.stream_layouts[0] is not _NO_STREAM:
            self._unset_stream_zero()
        if state.objects["indices"]:
            rebind(state.objects["indices"], None)
            state.objects["indices"] = None
        return D3D_OK

    def DrawRectPatch(self, Handle: int, pNumSegs: Any, pRectPatchInfo: Any) -> int:
        raise invalid_call(_NO_PATCHES)

    def DrawTriPatch(self, Handle: int, pNumSegs: Any, pTriPatchInfo: Any) -> int:
        raise invalid_call(_NO_PATCHES)

    def DeletePatch(self, Handle: int) -> int:
        raise invalid_call(_NO_PATCHES)

    def _new_shape(self, PrimitiveType: Any, PrimitiveCount: Any) -> Shape | None:
        """None for a valid draw of nothing."""
        primitive_type = arguments.integer(PrimitiveType, "PrimitiveType")
        count = arguments.integer(PrimitiveCount, "PrimitiveCount")
        if primitive_type not in plain_shapes:
            raise invalid_call(f"PrimitiveType is {primitive_type}; it must be a D3DPT_*, such as D3DPT_TRIANGLELIST")
        if not 0 <= count <= MAX_PRIMITIVE_COUNT:
            raise invalid_call(
                f"PrimitiveCount is {count}; it must be from 0 to MaxPrimitiveCount, {MAX_PRIMITIVE_COUNT}"
            )
        self._renderer.pipeline.layout()
        return shapes.plain_shape(primitive_type, count) if count else None

    def _unset_stream_zero(self) -> None:
        state = self._state
        rebind(state.stream_buffers[0], None)
        state.stream_buffers[0], state.stream_layouts[0] = None, _NO_STREAM
        state.dirty |= dirty.STREAMS
