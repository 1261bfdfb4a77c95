"""The draw path: from a draw and the dirty flags to ready OpenGL calls in the call list.

There are two kinds of draw. A *resident* one reads the program's buffers in OpenGL; a *streamed* one has its vertices
copied into the call list. ``BufferDraws`` checks a draw from buffers when it is new, and chooses between them.
"""

from d3d2gl.api.errors import invalid_call
from d3d2gl.backend.batches import DRAW_WEIGHT, MODES, Draw, Instances, MultiDraw, Streamed
from d3d2gl.backend.buffers import IndexBuffer
from d3d2gl.backend.context import Context
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.meshes import NO_MESH, Meshes, Request, VertexInput
from d3d2gl.backend.passes import Passes
from d3d2gl.backend.pipeline import SELECTION, Pipeline
from d3d2gl.backend.programs import Program
from d3d2gl.backend.queries import SampleCounter
from d3d2gl.state.dirty import STREAMS
from d3d2gl.translate.shapes import Shape


class Renderer:
    def __init__(self, context: Context) -> None:
        self._context, self._state, self._calls, self._gl = context, context.state, context.calls, context.gl
        self._waiting, self._lease = context.calls.waiting, context.lease
        self.sample_counter = SampleCounter(context)
        self.passes = Passes(context, self.sample_counter)
        self.pipeline = Pipeline(context, self.passes)
        self.meshes = Meshes(context)
        self._known_meshes = self.meshes.known
        self.merges = True
        #: The mesh of the last resident draw, which is still right unless the streams are dirty.
        self._mesh = NO_MESH
        #: The vertex input and stride of the last streamed draw, and the call that binds their vertex array.
        self._streamed_source: VertexInput | None = None
        self._stride, self._streamed_array = 0, NO_MESH.bind
        context.reset_counters()  # Measuring the driver is not the program's work.

    def draw_resident(self, request: Request, indices: IndexBuffer | None) -> bool:
        """Makes a draw that its mesh knows. For any other it returns False, having drawn nothing."""
        state, pipeline, calls, mesh = self._state, self.pipeline, self._calls, self._mesh
        try:
            if state.dirty & SELECTION and not pipeline.select_known():
                return False
            if state.dirty & STREAMS or mesh.indices is not indices or not mesh.is_ready:
                source = pipeline.source
                mesh = self._known_meshes.get((source, source.read_streams(state.streams), indices), NO_MESH)
                if not mesh.is_ready:
                    return False
            try:
                draw = mesh.draws[request]
            except (KeyError, TypeError):
                return False
            self._mesh = mesh
            if state.dirty:
                pipeline.update()
            if mesh.bind is not calls.vertex_array:
                calls.add(mesh.bind, "vertex source")
                calls.vertex_array = mesh.bind
            program = pipeline.program
            if calls.last_draw is None or not self._join_resident(draw, program):
                if program.record is not program.sent_record:
                    self._waiting.append(program.record_call())
                self._waiting.append(draw.call)
                calls.last_draw = draw
            calls.room -= draw.weight
            if calls.room <= 0:
                self._context.send_burst()
        except BaseException:
            self._context.forget_what_is_set()
            raise
        finally:
            if self._lease.is_held:
                self._lease.give_back()
        return True

    def _join_resident(self, draw: Draw, program: Program) -> bool:
        """Nothing but the record has changed since the last draw. Ends its batch if this one cannot join it."""
        calls = self._calls
        batch, last = calls.batch, calls.last_draw
        if type(batch) is Instances:
            if draw is last and len(batch.records) < program.capacity:
                batch.records.append(program.record)
                return True
        elif not self.merges or not isinstance(last, Draw):
            pass
        elif program.record is program.sent_record:
            if draw.mode == last.mode:
                if type(batch) is not MultiDraw:
                    batch = calls.batch = MultiDraw(self._gl, calls, last)
                batch.draws.append(draw)
                return True
        elif draw is last and batch is None and program.capacity > 1:
            calls.batch = Instances(self._gl, calls, program, draw)
            return True
        calls.end_batch(self._why_not_joined(program, is_repeat=draw is last))
        return False

    def draw_streamed(self, shape: Shape, vertices: bytes | bytearray, stride: int) -> None:
        """Draws from exactly the vertices that the shape uses."""
        state, pipeline, calls = self._state, self.pipeline, self._calls
        try:
            if state.dirty or shape.topology != pipeline.topology:
                if state.dirty & SELECTION or shape.topology != pipeline.topology:
                    pipeline.select(shape.topology)
                self._mesh = NO_MESH
                pipeline.update()
            if stride != self._stride or pipeline.source is not self._streamed_source:
                vertices = self._prepare_streaming(vertices, stride)
            if self._streamed_array is not calls.vertex_array:
                calls.add(self._streamed_array, "vertex source")
                calls.vertex_array = self._streamed_array
            program, batch, stream = pipeline.program, calls.batch, calls.vertices
            if type(batch) is Streamed and program.record is program.sent_record and self.merges:
                stream += vertices
                batch.shapes.append(shape)
            elif calls.last_draw is None or not self._join_streamed(shape, vertices, program):
                if len(stream) % stride:
                    stream += bytes(-len(stream) % stride)
                first = len(stream) // stride
                stream += vertices
                if program.record is not program.sent_record:
                    self._waiting.append(program.record_call())
                # A lone strip or fan needs no indices, unless a geometry shader would see its corners in another order.
                if shape.is_indexed or program.has_geometry_shader:
                    self._waiting.append((self._gl.DrawArrays, GL_POINTS, first, 0))
                    calls.batch = Streamed(self._gl, calls, shape)
                else:
                    self._waiting.append((self._gl.DrawArrays, MODES[shape.primitive_type], first, shape.vertex_count))
                calls.last_draw = shape
                calls.room -= DRAW_WEIGHT
            calls.room -= shape.weight
            if calls.room <= 0:
                self._context.send_burst()
        except BaseException:
            self._context.forget_what_is_set()
            raise
        finally:
            if self._lease.is_held:
                self._lease.give_back()

    def _prepare_streaming(self, vertices: bytes | bytearray, stride: int) -> bytes | bytearray:
        source = self.pipeline.source
        if source.layout.streams - {0}:
            last = max(source.layout.streams)
            raise invalid_call(f"the declaration uses stream {last}; this call only fills stream 0")
        array = self.meshes.streamed_array(source, stride)
        if stride >= source.layout.size:
            self._streamed_source, self._stride, self._streamed_array = source, stride, array
            return vertices
        # The last vertices read past the data, and get zeros. So every such draw must come here, and stand alone.
        self._streamed_source, self._streamed_array = None, array
        self._calls.end_batch("short stride")
        return vertices + bytes(source.layout.size)

    def _join_streamed(self, shape: Shape, vertices: bytes | bytearray, program: Program) -> bool:
        """As ``_join_resident``."""
        calls, gl = self._calls, self._gl
        batch = calls.batch
        is_repeat = shape is calls.last_draw and calls.vertices.endswith(vertices)
        if type(batch) is Instances:
            if is_repeat and len(batch.records) < program.capacity:
                batch.records.append(program.record)
                return True
        elif not self.merges or not isinstance(calls.last_draw, Shape):
            pass
        elif program.record is program.sent_record:
            calls.vertices += vertices
            calls.batch = Streamed(gl, calls, calls.last_draw, shape)
            return True
        elif is_repeat and program.capacity > 1 and (batch is None or batch.size == 1):
            calls.batch = Instances(gl, calls, program, Streamed(gl, calls, shape).draw())
            return True
        calls.end_batch(self._why_not_joined(program, is_repeat))
        return False

    def _why_not_joined(self, program: Program, is_repeat: bool) -> str:
        if not self.merges:
            return "merging"
        if program.record is program.sent_record:
            return "primitive type"
        return "batch full" if is_repeat and program.capacity > 1 else program.record_name
