"""A draw from buffers that ``Renderer`` does not know: it is checked, cut to what exists, and its data is brought."""

import ctypes

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.names import *
from d3d2gl.backend.batches import MODES, Draw
from d3d2gl.backend.buffers import UPLOAD_COST, IndexBuffer
from d3d2gl.backend.context import Context
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.meshes import Copy, Feed, Mesh, Request, instance_count
from d3d2gl.backend.renderer import Renderer
from d3d2gl.observer import tolerate
from d3d2gl.state import dirty
from d3d2gl.translate import shapes
from d3d2gl.translate.program_key import capture_key
from d3d2gl.translate.shapes import LINES, MAX_VERTEX_INDEX, POINTS, TRIANGLES, Shape
from d3d2gl.translate.vertex_key import NoPosition, required_layout

#: Up to this many vertices of a freshly written buffer are streamed, so that they merge across locks.
_MOST_COPIED_VERTICES = 1024
#: What streaming a draw costs, and what finding the vertices of its indices does, in the units of ``UPLOAD_COST``.
_COPY_COST, _NEW_SHAPE_COST = UPLOAD_COST // 4, UPLOAD_COST * 2
_KEPT_DRAWS = 16384
#: llvmpipe gets a long list in slices of this many triangles, and draws the pixels of one while it shades the next.
_SLICE = 8192
_LIST_TYPES = {POINTS: D3DPT_POINTLIST, LINES: D3DPT_LINELIST, TRIANGLES: D3DPT_TRIANGLELIST}


class BufferDraws:
    def __init__(self, context: Context, renderer: Renderer) -> None:
        self._context, self._state, self._renderer = context, context.state, renderer
        self._pipeline, self._meshes = renderer.pipeline, renderer.meshes

    def draw(self, plain: Shape, base: int, indices: IndexBuffer | None = None, start: int = 0) -> None:
        """``base`` is the first vertex, or what is added to the indices. Those must exist."""
        pipeline = self._pipeline
        try:
            if self._state.dirty & dirty.SELECTION or plain.topology != pipeline.topology:
                pipeline.select(plain.topology)
            mesh = self._meshes.find(pipeline.source, indices)
            if mesh.only_feed and (copy := _copy_for(mesh, mesh.only_feed, plain, base, start)):
                self._renderer.draw_copy(copy, base, is_new=True)
            else:
                self._draw_resident(mesh, plain, base, start)
        except BaseException:
            self._context.forget_what_is_set()
            raise
        finally:
            if self._context.lease.is_held:
                self._context.lease.give_back()

    def _draw_resident(self, mesh: Mesh, plain: Shape, base: int, start: int) -> None:
        indices, instances = mesh.indices, self._instances(mesh)
        first, count = base, plain.vertex_count
        shape, is_inside = plain, 0 <= first <= mesh.vertex_limit - count
        if indices:
            if indices.stale:
                indices.upload(start * indices.index_size, (start + plain.element_count) * indices.index_size)
            count = indices.highest + 1
            # Drivers need not add a base to the highest indices without overflow.
            is_inside = 0 <= first <= mesh.vertex_limit - count and indices.highest <= MAX_VERTEX_INDEX
            # The highest index of all settles most draws, and saves looking at their own.
            if not is_inside or (not mesh.is_ready and _uploads_by_range(mesh)):
                shape = indices.shape(plain, start)
                first, count = base + shape.first_vertex, shape.vertex_count
                is_inside = 0 <= first <= mesh.vertex_limit - count and shape.first_vertex <= MAX_VERTEX_INDEX
        if not is_inside:
            self._draw_what_exists(mesh, shape, base)
        elif instances:
            if not mesh.is_ready:
                self._bring(mesh, first, count, instances)
            is_long_list = plain.primitive_count > _SLICE and plain.primitive_type == D3DPT_TRIANGLELIST
            if is_long_list and instances == 1 and self._context.driver.is_software:
                self._send_in_slices(mesh, plain.primitive_count, base, start)
            else:
                self._send(mesh, plain, base, start, instances)

    def _send_in_slices(self, mesh: Mesh, triangles: int, base: int, start: int) -> None:
        state, for_next_draw = self._state, 0
        for done in range(0, triangles, _SLICE):
            part = shapes.plain_shape(D3DPT_TRIANGLELIST, min(_SLICE, triangles - done))
            self._send(mesh, part, *((base, start + 3 * done) if mesh.indices else (base + 3 * done, 0)), 1)
            for_next_draw, state.dirty = for_next_draw | state.dirty, 0  # All slices sample one copy of their target.
            self._context.counters.draw_calls -= bool(done)
        state.dirty = for_next_draw

    def _instances(self, mesh: Mesh) -> int:
        # Only indexed draws are instanced.
        wanted = instance_count(self._state, self._pipeline.source) if mesh.indices else 1
        if wanted <= mesh.instance_limit:
            return wanted
        tolerate(
            "draw-past-the-end",
            f"The draw has {wanted} instances, and its streams have data for {mesh.instance_limit}. "
            "The others are not drawn.",
        )
        return mesh.instance_limit

    def _bring(self, mesh: Mesh, first: int, count: int, instances: int) -> None:
        """Gives OpenGL the vertices that a draw reads. It must have the indices."""
        for feed in mesh.feeds.values():
            if feed.buffer.stale:
                feed.upload(first, count, instances)
        if indices := mesh.indices:
            if indices.version != mesh.index_version and indices.highest >= mesh.headroom:
                mesh.forget_draws()
            if not indices.stale:
                mesh.index_version = indices.version
        if not mesh.handle:
            self._meshes.make_array(mesh, self._pipeline.source)
        mesh.check_readiness()

    def _send(self, mesh: Mesh, plain: Shape, base: int, start: int, instances: int) -> None:
        """Teaches the mesh the draw, so that it takes the renderer's one path from now on."""
        gl, calls, indices = self._context.gl, self._context.calls, mesh.indices
        request = _request(mesh, plain, base, start)
        draw = mesh.draws.get(request)
        if draw is None:
            mode, count = MODES[plain.primitive_type], plain.element_count
            draw = Draw(gl, mode, count, start, indices.index_size, base) if indices else Draw(gl, mode, count, base)
            if len(mesh.draws) >= _KEPT_DRAWS:
                mesh.forget_draws()
            mesh.headroom = min(mesh.headroom, mesh.vertex_limit - base if base >= 0 else 0)
        if instances > 1:
            draw.call = draw.instanced(gl, instances)
            calls.end_batch("instancing")
        was_ready = mesh.is_ready
        try:
            mesh.is_ready, mesh.draws[request] = True, draw
            self._renderer.draw_known(request, indices)
        finally:
            mesh.is_ready = was_ready
            if self._pipeline.source.instanced:  # The number of instances is no part of the request.
                del mesh.draws[request]
        if instances > 1:
            calls.end_batch("instancing")

    def _draw_what_exists(self, mesh: Mesh, shape: Shape, base: int) -> None:
        first, limit = base + shape.first_vertex, mesh.vertex_limit
        position = self._pipeline.source.layout.by_semantic.get("position0")
        if position and not self._state.streams[position.stream][0]:
            raise NoPosition(f"stream {position.stream} has no vertex buffer; set one with SetStreamSource")
        tolerate(
            "draw-past-the-end",
            f"The draw reads vertices {first} to {first + shape.vertex_count - 1}, but at their offsets and strides "
            f"the vertex buffers hold {limit}, counted from 0. Primitives with a missing vertex are not drawn.",
        )
        if not mesh.indices:
            if count := shapes.primitives_in(shape.primitive_type, limit - base) * (base >= 0):
                self.draw(shapes.plain_shape(shape.primitive_type, count), base)
        elif -shape.vertex_count < first < limit:
            primitives = (shape.list_indices().astype(np.int64) + first).reshape(-1, shape.topology)
            existing = primitives[((primitives >= 0) & (primitives < limit)).all(1)].astype("u4")
            if len(existing):
                indices = IndexBuffer(self._context, existing.nbytes, dynamic=False, index_size=4)
                indices.memory[:] = existing.tobytes()
                indices.written(0, indices.size, 0)
                try:
                    self.draw(shapes.plain_shape(_LIST_TYPES[shape.topology], len(existing)), 0, indices)
                finally:
                    indices.retire()

    def process_vertices(self, first: int, count: int, outputs: set[str]) -> dict[str, NDArray[np.float32]]:
        """Runs the vertex stage alone. Returns a vec4 of each output for those of the vertices that exist."""
        context, pipeline = self._context, self._pipeline
        required_layout(self._state)
        try:
            pipeline.select(POINTS, pipeline.programs.for_key(capture_key(self._state, outputs), POINTS))
            mesh = self._meshes.find(pipeline.source, None)
            limit = mesh.feeds[0].capacity(mesh.feeds[0].extent) if mesh.overlaps else mesh.vertex_limit
            existing = max(min(count, limit - first), 0) if mesh.instance_limit else 0
            captured = np.zeros((existing, len(outputs), 4), np.float32)
            if existing:
                self._bring(mesh, first, existing, 1)
                pipeline.run(pipeline.plans[self._state.dirty])
                self._capture(mesh, first, captured)
        finally:
            self._state.dirty = dirty.EVERYTHING
        context.counters.bytes_read_back += captured.nbytes
        return {name: captured[:, index] for index, name in enumerate(sorted(outputs))}

    def _capture(self, mesh: Mesh, first: int, captured: NDArray[np.float32]) -> None:
        context, gl, size = self._context, self._context.gl, ctypes.c_ssize_t(captured.nbytes)
        context.sync("ProcessVertices")
        buffer = context.objects.generate("Buffers")
        gl.BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer)
        gl.BufferData(GL_TRANSFORM_FEEDBACK_BUFFER, size, None, GL_STREAM_READ)
        context.calls.add_record(self._pipeline.program.record)
        context.calls.waiting += [
            mesh.bind,
            (gl.Enable, GL_RASTERIZER_DISCARD),
            (gl.BeginTransformFeedback, GL_POINTS),
            (gl.DrawArrays, GL_POINTS, first, len(captured)),
            (gl.EndTransformFeedback,),
            (gl.Disable, GL_RASTERIZER_DISCARD),
        ]
        context.sync("ProcessVertices")
        address = ctypes.c_void_p(captured.ctypes.data)
        gl.GetBufferSubData(GL_TRANSFORM_FEEDBACK_BUFFER, ctypes.c_ssize_t(0), size, address)


def _request(mesh: Mesh, plain: Shape, base: int, start: int) -> Request:
    if mesh.indices:
        return base, plain.primitive_type, plain.primitive_count, start
    return base, plain.primitive_type, plain.primitive_count


def _uploads_by_range(mesh: Mesh) -> bool:
    """Whether to know exactly which vertices a draw reads may save uploading others."""
    for buffer, _, _, divisor, _ in mesh.feeds.values():
        if buffer.stale and not divisor and (buffer.dynamic or buffer.open_locks):
            return True
    return False


def _copy_for(mesh: Mesh, feed: Feed, plain: Shape, base: int, start: int) -> Copy | None:
    """How to stream the draw, if it must be or that is cheaper than uploading."""
    buffer, offset, stride, _, extent = feed
    indices, overlaps = mesh.indices, mesh.overlaps
    cost = _COPY_COST + plain.element_count * stride
    if not overlaps:
        # A buffer that was only ever filled once is likely to stay as it is.
        if not (buffer.stale and (buffer.dynamic or buffer.handle or buffer.open_locks)):
            return None
        if buffer.pays_to_upload(cost + _NEW_SHAPE_COST if indices and (plain, start) not in indices.shapes else cost):
            return None
    shape = indices.shape(plain, start) if indices else plain
    first, count = base + shape.first_vertex, shape.vertex_count
    if not 0 <= first <= mesh.vertex_limit - count or (count > _MOST_COPIED_VERTICES and not overlaps):
        return None
    starts = offset + shape.first_vertex * stride, offset + (mesh.vertex_limit - count) * stride, offset
    copy = shape, buffer, *starts, count * stride + extent * overlaps, stride, cost
    if not overlaps and not (indices and indices.open_locks):
        if len(mesh.copies) >= _KEPT_DRAWS:
            mesh.copies.clear()
        if indices:
            indices.dependants.add(mesh)
        mesh.copies[_request(mesh, plain, base, start)[1:]] = copy
    return copy
