"""The draw path: from a draw and the dirty flags to ready OpenGL calls in the call list.

There are two kinds of draw. A *resident* one reads the program's buffers in OpenGL; a *streamed* one has its vertices
copied into the call list. ``BufferDraws`` checks a draw from buffers when it is new, and chooses between them.
"""

from operator import index

from d3d2gl.api.errors import invalid_call
from d3d2gl.backend.batches import DRAW_WEIGHT, MODES, Draw, Instances, MultiDraw, Streamed
from d3d2gl.backend.buffers import IndexBuffer
from d3d2gl.backend.context import Context
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.meshes import NO_MESH, Copy, Meshes, Request
from d3d2gl.backend.passes import Passes
from d3d2gl.backend.pipeline import Pipeline
from d3d2gl.backend.programs import Program
from d3d2gl.backend.queries import SampleCounter
from d3d2gl.state.dirty import OBJECT
from d3d2gl.translate.shapes import Shape


class Renderer:
    def __init__(self, context: Context) -> None:
        self._context, self._state, self._calls, self._gl = context, context.state, context.calls, context.gl
        self._lease = context.lease
        self._draw_arrays = context.gl.DrawArrays
        self.sample_counter = SampleCounter(context)
        self.passes = Passes(context, self.sample_counter)
        self.pipeline = Pipeline(context, self.passes)
        self.meshes = Meshes(context)
        self._known_meshes = self.meshes.known
        self.merges = True
        #: The mesh of the last draw from buffers, which is still right unless the streams are dirty.
        self._mesh = NO_MESH
        #: The stride of the last streamed draw, and the call that binds its vertex array.
        self._stride, self._streamed_array = 0, NO_MESH.bind
        context.reset_counters()  # Measuring the driver is not the program's work.

    def draw_known(self, request: Request, indices: IndexBuffer | None) -> bool:
        """Makes a draw from buffers that their mesh knows. For any other it returns False, having drawn nothing."""
        state, pipeline, calls, mesh = self._state, self.pipeline, self._calls, self._mesh
        try:
            plan = pipeline.plans[state.dirty]
            if plan.may_change_mesh or mesh.indices is not indices:
                if plan.selects:
                    if not pipeline.select_known():
                        return False
                    plan = pipeline.plans[state.dirty]
                source = pipeline.source
                mesh = self._mesh = self._known_meshes[source, source.read_streams(state.streams), indices]
            if not mesh.is_ready:
                return self.draw_copy(mesh.copies[request[1:]], index(request[0]))
            draw = mesh.draws[request]
        except (KeyError, TypeError, ValueError):
            self._mesh = NO_MESH
            return False
        except BaseException:
            self._context.forget_what_is_set()
            raise
        try:
            state.dirty = 0
            for step in plan.steps:
                step()
            if state.dirty:
                pipeline.end_detour()
            if mesh.bind is not calls.vertex_array:
                calls.waiting.append(mesh.bind)
                calls.vertex_array, calls.change = mesh.bind, calls.change or "vertex source"
            if not calls.change:
                batch = calls.batch
                if type(batch) is Instances and draw is calls.last_draw and batch.size < batch.capacity:
                    batch.add()
                else:
                    self._join_resident(draw, plan.has_new_record)
            if calls.change:
                if plan.has_new_record or not calls.has_record:
                    calls.add_record(pipeline.program.record)
                calls.waiting.append(draw.call)
                calls.changes.append(calls.change)
                calls.change, calls.last_draw, calls.batch = "", draw, None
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

    def _join_resident(self, draw: Draw, has_new_record: bool) -> None:
        """Nothing but the record has changed since the last draw. Ends its batch if this one cannot join it."""
        calls, program = self._calls, self.pipeline.program
        batch, last = calls.batch, calls.last_draw
        if self.merges and isinstance(last, Draw) and type(batch) is not Instances:
            if not has_new_record or calls.records.endswith(program.record):
                if draw.mode == last.mode:
                    if type(batch) is not MultiDraw:
                        batch = calls.start_batch(MultiDraw(self._gl, calls, last))
                    return batch.draws.append(draw)
            elif draw is last and batch is None and program.capacity > 1:
                return calls.start_batch(Instances(self._gl, calls, draw, program)).add()
        return calls.end_batch(self._why_not_joined(program, has_new_record, is_repeat=draw is last))

    def draw_copy(self, copy: Copy, base: int, is_new: bool = False) -> bool:
        """Returns False, having drawn nothing, if a vertex is missing, or the buffer is uploaded or now worth it."""
        shape, buffer, start, last_start, offset, size, stride, cost = copy
        start += base * stride
        if not is_new:
            buffer.rent += cost
            if buffer.rent > buffer.upload_price or start > last_start or start < offset:
                return False
        vertices = buffer.data[start : start + size]
        # A buffer may end with its last vertex's data, before that vertex's stride does.
        self.draw_streamed(shape, vertices if len(vertices) == size else vertices.ljust(size, b"\0"), stride)
        return True

    def draw_streamed(self, shape: Shape, vertices: bytes | bytearray, stride: int) -> None:
        """Draws from exactly the vertices that the shape uses."""
        calls = self._calls
        batch = calls.batch
        if type(batch) is Streamed and not (self._state.dirty or calls.change) and calls.room > shape.weight:
            if stride == self._stride and shape.topology == batch.topology:
                calls.room -= shape.weight
                calls.vertices += vertices
                batch.shapes.append(shape)
                return
        state, pipeline = self._state, self.pipeline
        try:
            plan = pipeline.plans[state.dirty]
            if plan.may_change_mesh or shape.topology != pipeline.topology:
                self._mesh, self._stride = NO_MESH, 0
                if plan.selects or shape.topology != pipeline.topology:
                    pipeline.select(shape.topology)
                    plan = pipeline.plans[state.dirty]
            state.dirty = 0
            for step in plan.steps:
                step()
            if state.dirty:
                pipeline.end_detour()
            if stride != self._stride or calls.vertex_array is not self._streamed_array:
                vertices = self._start_streaming(vertices, stride)
            if not calls.change:
                self._join_streamed(shape, vertices, plan.has_new_record)
            if calls.change:
                first = len(calls.vertices) // stride
                calls.vertices += vertices
                if plan.has_new_record or not calls.has_record:
                    calls.add_record(pipeline.program.record)
                calls.changes.append(calls.change)
                # A lone strip or fan needs no indices, unless a geometry shader would see its corners in another order.
                if shape.is_indexed or pipeline.program.has_geometry_shader:
                    self._start_listed(shape, first)
                else:
                    calls.waiting.append((self._draw_arrays, MODES[shape.primitive_type], first, shape.vertex_count))
                    calls.change, calls.last_draw, calls.batch = "", shape, None
                calls.room -= shape.weight + DRAW_WEIGHT
            if calls.room <= 0:
                self._context.send_burst()
        except BaseException:
            self._context.forget_what_is_set()
            raise
        finally:
            if self._lease.is_held:
                self._lease.give_back()

    def _start_streaming(self, vertices: bytes | bytearray, stride: int) -> bytes | bytearray:
        """Binds the vertex array for this stride, and has the next vertices start at a multiple of it."""
        source, calls = self.pipeline.source, self._calls
        if any(source.layout.streams):
            last = max(source.layout.streams)
            raise invalid_call(f"the declaration uses stream {last}; this call only fills stream 0")
        self._stride, self._streamed_array = stride, self.meshes.streamed_array(source, stride)
        if calls.vertex_array is not self._streamed_array:
            calls.add(self._streamed_array, "vertex source")
            calls.vertex_array = self._streamed_array
        calls.vertices += bytes(-len(calls.vertices) % stride)
        if stride >= source.layout.size:
            return vertices
        # The last vertices read past the data, and get zeros. So every such draw must come here, and stand alone.
        self._stride = 0
        calls.end_batch("short stride")
        return vertices + bytes(source.layout.size)

    def _start_listed(self, shape: Shape, first: int) -> None:
        """Adds a streamed draw that gets its indices when the burst is sent."""
        calls = self._calls
        calls.waiting.append((self._draw_arrays, GL_POINTS, first, 0))
        calls.start_batch(Streamed(self._gl, calls, shape))
        calls.change, calls.last_draw = "" if self.merges else "merging", shape

    def _join_streamed(self, shape: Shape, vertices: bytes | bytearray, has_new_record: bool) -> None:
        """As ``_join_resident``."""
        calls, gl, program = self._calls, self._gl, self.pipeline.program
        batch, last = calls.batch, calls.last_draw
        is_repeat = shape is last and calls.vertices.endswith(vertices)
        calls.room -= shape.weight
        if type(batch) is Instances:
            if is_repeat and batch.size < batch.capacity:
                return batch.add()
        elif self.merges and isinstance(last, Shape):
            if not has_new_record or calls.records.endswith(program.record):
                if type(batch) is not Streamed:
                    batch = calls.start_batch(Streamed(gl, calls, last))
                calls.vertices += vertices
                return batch.shapes.append(shape)
            if is_repeat and program.capacity > 1 and (batch is None or batch.size == 1):
                return calls.start_batch(Instances(gl, calls, Streamed(gl, calls, shape).draw(), program)).add()
        return calls.end_batch(self._why_not_joined(program, has_new_record, is_repeat))

    def _why_not_joined(self, program: Program, has_new_record: bool, is_repeat: bool) -> str:
        if not self.merges:
            return "merging"
        if is_repeat and program.capacity > 1:
            return "batch full"
        if has_new_record or type(self._calls.batch) is Instances:
            return "world or material" if program.record_flag == OBJECT else "uniform"
        return "primitive type"
