"""Draws that wait to be sent as one.

OpenGL's state is already right for them: whoever would change it sends them first, through ``Context.sync``. A batch
is one of three things:

- *streamed* draws, whose vertices were copied and are joined by one index list;
- *resident* draws, which are ranges of the same buffers and become one multi-draw;
- one draw of either kind, repeated as instances with other world matrices and materials.
"""

from typing import Any

import numpy as np

from d3d2gl.api.names import *
from d3d2gl.backend.buffers import IndexBuffer, Stream
from d3d2gl.backend.context import Context
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.objects import Handle
from d3d2gl.backend.programs import Program
from d3d2gl.backend.vertex_input import Feed, point_attributes
from d3d2gl.translate.layout import Layout
from d3d2gl.translate.shapes import LINES, POINTS, TRIANGLES, Shape, merged_indices, repeated_indices

_TOPOLOGY_MODES = {POINTS: GL_POINTS, LINES: GL_LINES, TRIANGLES: GL_TRIANGLES}
_PRIMITIVE_MODES = {
    D3DPT_POINTLIST: GL_POINTS,
    D3DPT_LINELIST: GL_LINES,
    D3DPT_LINESTRIP: GL_LINE_STRIP,
    D3DPT_TRIANGLELIST: GL_TRIANGLES,
    D3DPT_TRIANGLESTRIP: GL_TRIANGLE_STRIP,
    D3DPT_TRIANGLEFAN: GL_TRIANGLE_FAN,
}
_INDEX_TYPES = {2: GL_UNSIGNED_SHORT, 4: GL_UNSIGNED_INT}

#: A batch is sent when its draws have this many vertices and indices. That bounds its memory, and lets the driver
#: start while the program is still calling.
_BATCH_ELEMENTS = 2048
#: llvmpipe shades vertices on the calling thread, and its other threads only start on pixels at a glFlush. So it gets
#: one this often, and long lists in slices. On a GPU, flushing would only cost.
_ELEMENTS_BETWEEN_GL_FLUSHES = 2048
_SLICE_ELEMENTS = 3 * 8192
_NO_MATERIAL = bytes(D3DMATERIAL9())
_OBJECT_PADDING = bytes(12)  # after the material's power


#: What resident draws must share to be merged: their streams, primitive type, indices and number of instances.
Resident = tuple[tuple[Feed, ...], int, IndexBuffer | None, int]
#: One resident draw: its number of vertices or indices, the first of them, and the base vertex.
Span = tuple[int, int, int]


class Batch:
    # What the next draw uses. ``Pipeline`` sets them, once the draws that used others are sent.
    program: Program
    layout: Layout
    _run_shape: Shape

    def __init__(self, context: Context) -> None:
        self._context, self._gl, self._state = context, context.gl, context.state
        self._vertex_stream, self._index_stream = Stream(context), Stream(context)
        self.merges = True
        #: The world matrix and material for the next draw; empty if the program takes neither.
        self._object = b""
        #: The stride of streamed draws, or the ``Resident`` of resident ones.
        self._source: int | Resident = 0
        #: The same, while a draw can join with no further check.
        self._joinable: int | Resident = 0
        #: The arguments of a pending draw, while the same call again needs no checks. None after any change of state.
        self.run: tuple[object, ...] | None = None
        self.run_size = 0
        self._draws: list[Any] = []  # shapes or spans
        self._vertices: list[bytes | bytearray] = []
        self._objects: list[bytes] = []
        self._room = 0
        self._unflushed = 0

    @property
    def pending_draws(self) -> int:
        return len(self._draws) * len(self._objects)

    def take_object(self) -> None:
        """Reads the world matrix and the material, as far as the program uses them."""
        state, program, record = self._state, self.program, b""
        if program.objects_location >= 0:
            material = state.values["material"] if program.uses_material else _NO_MATERIAL
            record = state.transforms[D3DTS_WORLD] + material
        if record != self._object:
            self._object, self._joinable = record, 0

    def add_streamed(self, shape: Shape, vertices: bytes | bytearray, stride: int) -> None:
        if stride != self._joinable:
            if self._draws == [shape] and stride == self._source and vertices == self._vertices[0] and self._object:
                return self._add_instance()
            self._join(stride)
        self._draws.append(shape)
        self._vertices.append(vertices)
        self._room -= shape.weight
        if self._room <= 0:
            self._context.sync("batch full")
        return None

    def start_run(self, shape: Shape, stride: int) -> None:
        """Follows the ``add_streamed`` of a draw that others may repeat."""
        if stride == self._joinable:
            self.run, self.run_size = (shape.primitive_type, shape.primitive_count, stride), shape.vertex_count * stride
            self._run_shape = shape

    def extend_run(self, vertices: bytes) -> None:
        self._draws.append(self._run_shape)
        self._vertices.append(vertices)
        self._room -= self._run_shape.weight
        if self._room <= 0:
            self._context.sync("batch full")

    def add_resident(self, source: Resident, span: Span) -> None:
        if source != self._joinable:
            if len(self._draws) == 1 and span == self._draws[0] and source == self._source and self._object:
                return self._add_instance()
            self._join(source)
        self._draws.append(span)
        self._room -= 4  # It costs us no memory, however large.
        if self._room <= 0 or source[3] > 1:  # A multi-draw has no instances.
            self._context.sync("batch full")
        return None

    def start_instance_run(self, arguments: tuple[object, ...]) -> None:
        """Follows the ``add_resident`` of a batch's first draw, which other objects may repeat."""
        if self._object:
            self.run = arguments

    def extend_instance_run(self) -> bool:
        """Fails if another draw has joined since."""
        if len(self._draws) > 1:
            return False
        self.take_object()
        self._state.dirty = self._joinable = 0
        self._add_instance()
        return True

    def _add_instance(self) -> None:
        self._objects.append(self._object)
        if len(self._objects) >= self.program.object_capacity:
            self._context.sync("batch full")

    def _join(self, source: int | Resident) -> None:
        """Starts a new batch, unless the draw fits the pending one after all."""
        context = self._context
        if self._draws:
            if source != self._source:
                context.sync("vertex source")
            elif self._objects != [self._object]:
                context.sync("world or material")
        if not self._draws:
            self._source, self._objects = source, [self._object]
            # A program that cannot take a second object must not be left with a draw to repeat.
            self._room = _BATCH_ELEMENTS if self.merges and not self.program.takes_one_object else 0
            context.pending = self._send
        self._joinable = source

    def _send(self, reason: str) -> None:
        context, source = self._context, self._source
        draws, vertices, objects = self._draws, self._vertices, self._objects
        context.pending = self.run = None
        self._joinable, self._draws, self._vertices = 0, [], []
        counters, instances = context.counters, len(objects)
        counters.draw_calls += len(draws) * instances
        counters.gl_draws += 1
        counters.batch_breaks[reason] = counters.batch_breaks.get(reason, 0) + 1
        if objects[0]:
            self._upload_objects(objects)
        if isinstance(source, int):
            self._unflushed += instances * self._send_streamed(draws, b"".join(vertices), source, instances)
        else:
            self._unflushed += instances * self._send_resident(draws, source, instances)
        if self._unflushed >= _ELEMENTS_BETWEEN_GL_FLUSHES:
            self._start_pixels()

    def _start_pixels(self) -> None:
        self._unflushed = 0
        if self._context.driver.is_software:
            self._gl.Flush()

    def prepare_capture(self, feeds: tuple[Feed, ...]) -> None:
        """Sets up what a draw would, for a caller that runs the program itself."""
        self._point_at_buffers(feeds)
        if self._object:
            self._upload_objects([self._object])

    def _upload_objects(self, objects: list[bytes]) -> None:
        program, data = self.program, _OBJECT_PADDING.join(objects) + _OBJECT_PADDING
        if data != program.objects:
            program.objects = data
            self._gl.Uniform4fv(program.objects_location, len(data) >> 4, data)

    def _point_at_buffers(self, feeds: tuple[Feed, ...]) -> None:
        streams = {f.stream: (f.buffer.handle, f.offset, f.stride, f.divisor) for f in feeds if f.buffer.handle}
        pointers = self.layout, [(stream, handle.serial, *rest) for stream, (handle, *rest) in streams.items()]
        if self.program.pointers != pointers:
            self.program.pointers = pointers
            point_attributes(self._gl, self.program, self.layout, streams)

    def _bind_indices(self, buffer: Handle) -> None:
        if self.program.index_buffer != buffer.serial:
            self.program.index_buffer = buffer.serial
            self._gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer)

    def _send_streamed(self, shapes: list[Shape], vertices: bytes, stride: int, instances: int) -> int:
        program, shape, copies = self.program, shapes[0], len(shapes)
        if program.pointers != (self.layout, stride):
            program.pointers = self.layout, stride
            point_attributes(self._gl, program, self.layout, {0: (self._vertex_stream.handle, 0, stride, 0)})
        first = self._vertex_stream.append(vertices, len(vertices), stride) // stride
        # A lone strip or fan needs no indices, unless a geometry shader would see its corners in another order.
        if copies == 1 and not shape.is_indexed and not program.sources.geometry:
            self._gl.DrawArraysInstanced(_PRIMITIVE_MODES[shape.primitive_type], first, shape.vertex_count, instances)
            return shape.vertex_count
        mode, stream = _TOPOLOGY_MODES[shape.topology], self._index_stream
        if shapes.count(shape) != copies:
            indices = merged_indices(shapes)
            offset, count = stream.append(indices, indices.nbytes, 4), len(indices)
        elif shape.is_list and not shape.is_indexed:
            program.vertex_array.render(mode, copies * shape.vertex_count, first, instances)
            return copies * shape.vertex_count
        else:
            # Runs of one shape, such as quads, are so common that their indices are kept.
            offset, stored_copies = stream.contents.get(shape, (0, 0))
            if stored_copies < copies:
                stored_copies = 1 << (copies - 1).bit_length()
                indices = repeated_indices(shape, stored_copies)
                offset = stream.append(indices, indices.nbytes, 4)
                if len(stream.contents) < 256:
                    stream.contents[shape] = offset, stored_copies
            count = copies * shape.primitive_count * shape.topology
        self._bind_indices(stream.handle)
        self._gl.DrawElementsInstancedBaseVertex(mode, count, GL_UNSIGNED_INT, offset, instances, first)
        return count

    def _send_resident(self, spans: list[Span], source: Resident, objects: int) -> int:
        feeds, primitive_type, indices, instances = source
        gl, mode, instances = self._gl, _PRIMITIVE_MODES[primitive_type], instances * objects
        self._point_at_buffers(feeds)
        if indices and indices.handle:
            self._bind_indices(indices.handle)
        if len(spans) == 1:
            count, first, base = spans[0]
            if count > _SLICE_ELEMENTS and instances == 1 and mode == GL_TRIANGLES and self._context.driver.is_software:
                while count > _SLICE_ELEMENTS:
                    self._draw_span(mode, indices, _SLICE_ELEMENTS, first, base, 1)
                    self._start_pixels()
                    self._context.counters.gl_draws += 1
                    count, first = count - _SLICE_ELEMENTS, first + _SLICE_ELEMENTS
            self._draw_span(mode, indices, count, first, base, instances)
            return count
        counts, firsts, bases = np.array(spans, np.int32).T.copy()
        if indices:
            offsets, index_type = firsts.astype(np.intp) * indices.index_size, _INDEX_TYPES[indices.index_size]
            gl.MultiDrawElementsBaseVertex(
                mode, counts.ctypes.data, index_type, offsets.ctypes.data, len(spans), bases.ctypes.data
            )
        else:
            gl.MultiDrawArrays(mode, firsts.ctypes.data, counts.ctypes.data, len(spans))
        return int(counts.sum())

    def _draw_span(
        self, mode: int, indices: IndexBuffer | None, count: int, first: int, base: int, instances: int
    ) -> None:
        if indices:
            size = indices.index_size
            self._gl.DrawElementsInstancedBaseVertex(mode, count, _INDEX_TYPES[size], first * size, instances, base)
        else:
            self.program.vertex_array.render(mode, count, first, instances)
