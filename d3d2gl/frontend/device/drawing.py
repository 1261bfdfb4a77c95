"""Scenes and the draw calls. They check what the renderer does not recognise, and hand it on."""

from threading import get_ident
from typing import Any

from numpy import ndarray

from d3d2gl.api import arguments
from d3d2gl.api.arguments import leading_bytes
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.frontend.bindings import replace
from d3d2gl.frontend.device.base import NOT_FOUND, DeviceBase
from d3d2gl.frontend.gate import checks_gate
from d3d2gl.observer import tolerate
from d3d2gl.state import dirty
from d3d2gl.state.device_state import NO_STREAM
from d3d2gl.translate import shapes
from d3d2gl.translate.layout import MAX_STRIDE
from d3d2gl.translate.shapes import INDEX_SIZES, MAX_PRIMITIVE_COUNT, Shape, plain_shapes
from d3d2gl.translate.vertex_key import NoPosition, required_layout

_NO_PATCHES = "patches are not available, as D3DDEVCAPS_RTPATCHES in the caps says; draw triangles"
_KEPT_USER_DRAWS = 1024
#: By primitive type, count and stride: the shape, the size of its vertices, and the stride. Finding them proves them.
_user_draws: dict[tuple[int, int, int], tuple[Shape, int, int]] = {}


def _stride(VertexStreamZeroStride: Any) -> int:
    stride = arguments.integer(VertexStreamZeroStride, "VertexStreamZeroStride")
    if not 0 < stride <= MAX_STRIDE:
        raise invalid_call(f"VertexStreamZeroStride is {stride}; it must be a vertex's size, from 1 to {MAX_STRIDE}")
    return stride


def _user_data(value: Any, count: int, size: int, name: str, items: str, skipped: int = 0) -> bytes:
    """A copy of the first ``count`` items, but for those skipped."""
    data = arguments.readable(value, name) if skipped else leading_bytes(value, count * size, name)
    if len(data) < count * size:
        raise invalid_call(
            f"{name} holds {len(data)} bytes; the draw reads {count} {items} of {size}, {count * size} bytes"
        )
    return bytes(data[skipped * size : count * size])


def _cut_to_indices(plain: Shape, start: int, available: int) -> Shape | None:
    tolerate(
        "draw-past-the-end",
        f"StartIndex {start} and PrimitiveCount {plain.primitive_count} read up to index "
        f"{start + plain.element_count - 1}, but the index buffer holds {available}, counted from 0. "
        "Only the primitives that exist are drawn.",
    )
    count = shapes.primitives_in(plain.primitive_type, available - start) if start >= 0 else 0
    return shapes.plain_shape(plain.primitive_type, count) if count else None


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
    def DrawPrimitive(self, PrimitiveType: int, StartVertex: int, PrimitiveCount: int) -> int:
        if self._gate.thread != get_ident():
            return self._gate.enter(Drawing.DrawPrimitive, self, PrimitiveType, StartVertex, PrimitiveCount)
        if self._renderer.draw_known((StartVertex, PrimitiveType, PrimitiveCount), None):
            return D3D_OK
        if type(StartVertex) is not int:
            StartVertex = arguments.integer(StartVertex, "StartVertex")
        if plain := self._plain_shape(PrimitiveType, PrimitiveCount):
            try:
                self._buffer_draws.draw(plain, StartVertex)
            except NoPosition as error:
                tolerate("no-position", f"Nothing is drawn: {error.cause}.")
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
        indices = self._state.indices
        if self._renderer.draw_known((BaseVertexIndex, PrimitiveType, PrimitiveCount, StartIndex), indices):
            return D3D_OK
        if not type(BaseVertexIndex) is type(StartIndex) is int:
            BaseVertexIndex = arguments.integer(BaseVertexIndex, "BaseVertexIndex")
            StartIndex = arguments.integer(StartIndex, "StartIndex")
        if indices is None:
            raise invalid_call("no index buffer is set; call SetIndices first")
        plain = self._plain_shape(PrimitiveType, PrimitiveCount)
        if plain and not 0 <= StartIndex <= indices.count - plain.element_count:
            plain = _cut_to_indices(plain, StartIndex, indices.count)
        if plain:
            try:
                self._buffer_draws.draw(plain, BaseVertexIndex, indices, StartIndex)
            except NoPosition as error:
                tolerate("no-position", f"Nothing is drawn: {error.cause}.")
        return D3D_OK

    @checks_gate
    def DrawPrimitiveUP(
        self, PrimitiveType: int, PrimitiveCount: int, pVertexStreamZeroData: Any, VertexStreamZeroStride: int
    ) -> int:
        """Copies the data, and leaves stream 0 unset."""
        data, stride = pVertexStreamZeroData, VertexStreamZeroStride
        if self._gate.thread != get_ident():
            return self._gate.enter(Drawing.DrawPrimitiveUP, self, PrimitiveType, PrimitiveCount, data, stride)
        try:
            shape, size, stride = _user_draws[PrimitiveType, PrimitiveCount, stride]
        except NOT_FOUND:
            stride, plain = _stride(stride), self._plain_shape(PrimitiveType, PrimitiveCount)
            if plain is None:
                self._unset_stream_zero()
                return D3D_OK
            if len(_user_draws) >= _KEPT_USER_DRAWS:
                _user_draws.clear()
            shape, size = plain, plain.vertex_count * stride
            _user_draws[shape.primitive_type, shape.primitive_count, stride] = shape, size, stride
        if type(data) is not bytes or len(data) != size:
            if type(data) is ndarray and data.nbytes == size and not data.dtype.hasobject:
                data = data.tobytes()
            else:
                data = _user_data(data, shape.vertex_count, stride, "pVertexStreamZeroData", "vertices")
        self._renderer.draw_streamed(shape, data, stride)
        if self._state.streams[0] is not NO_STREAM:
            self._unset_stream_zero()
        return D3D_OK

    @checks_gate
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
        if self._gate.thread != get_ident():
            return self._gate.enter(
                Drawing.DrawIndexedPrimitiveUP, self, PrimitiveType, MinVertexIndex, NumVertices, PrimitiveCount,
                pIndexData, IndexDataFormat, pVertexStreamZeroData, VertexStreamZeroStride,
            )  # fmt: skip
        stride = _stride(VertexStreamZeroStride)
        index_size = INDEX_SIZES.get(arguments.dword(IndexDataFormat, "IndexDataFormat"))
        if not index_size:
            raise invalid_call(f"IndexDataFormat is {IndexDataFormat}; it must be D3DFMT_INDEX16 or D3DFMT_INDEX32")
        if plain := self._plain_shape(PrimitiveType, PrimitiveCount):
            index_data = _user_data(pIndexData, plain.element_count, index_size, "pIndexData", "indices")
            shape = shapes.indexed_shape(plain, index_data, index_size)
            reach = shape.first_vertex + shape.vertex_count
            data = _user_data(
                pVertexStreamZeroData, reach, stride, "pVertexStreamZeroData", "vertices", shape.first_vertex
            )
            self._renderer.draw_streamed(shape, data, stride)
        if self._state.streams[0] is not NO_STREAM:
            self._unset_stream_zero()
        if self._state.indices:
            self._state.indices = None
            replace(self._bound.indices, 0, None)
        return D3D_OK

    def DrawRectPatch(self, Handle: int, pNumSegs: Any, pRectPatchInfo: Any) -> int:
        raise invalid_call(_NO_PATCHES)

    def DrawTriPatch(self, Handle: int, pNumSegs: Any, pTriPatchInfo: Any) -> int:
        raise invalid_call(_NO_PATCHES)

    def DeletePatch(self, Handle: int) -> int:
        raise invalid_call(_NO_PATCHES)

    def _plain_shape(self, PrimitiveType: Any, PrimitiveCount: Any) -> Shape | None:
        """None for a valid draw of nothing."""
        try:
            return plain_shapes[PrimitiveType][PrimitiveCount]
        except NOT_FOUND:
            pass
        primitive_type = arguments.integer(PrimitiveType, "PrimitiveType")
        count = arguments.integer(PrimitiveCount, "PrimitiveCount")
        if primitive_type not in plain_shapes:
            raise invalid_call(f"PrimitiveType is {primitive_type}; it must be a D3DPT_*, such as D3DPT_TRIANGLELIST")
        if not 0 <= count <= MAX_PRIMITIVE_COUNT:
            raise invalid_call(
                f"PrimitiveCount is {count}; it must be from 0 to MaxPrimitiveCount, {MAX_PRIMITIVE_COUNT}"
            )
        required_layout(self._state)
        return shapes.plain_shape(primitive_type, count) if count else None

    def _unset_stream_zero(self) -> None:
        self._state.dirty |= dirty.STREAMS
        self._state.streams[0] = NO_STREAM
        replace(self._bound.streams, 0, None)
