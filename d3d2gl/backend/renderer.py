"""The draw path: from a draw and the dirty flags to OpenGL calls in the call list."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.arguments import bits_to_float
from d3d2gl.api.names import *
from d3d2gl.backend.buffers import IndexBuffer
from d3d2gl.backend.context import Context
from d3d2gl.backend.meshes import NO_MESH, Copy, Mesh, Meshes
from d3d2gl.backend.passes import Passes
from d3d2gl.backend.primitives import LISTS, Primitive
from d3d2gl.backend.program_cache import ProgramCache
from d3d2gl.backend.programs import Program, flags_between
from d3d2gl.backend.queries import Queries
from d3d2gl.backend.targets import Targets
from d3d2gl.backend.texture_units import TextureUnits
from d3d2gl.backend.vertex_arrays import Pipeline
from d3d2gl.observer import tolerate
from d3d2gl.state import words
from d3d2gl.state.dirty import *
from d3d2gl.translate.shapes import POINTS, TRIANGLES, list_order
from d3d2gl.translate.vertex_key import NoPosition

_AROUND_THE_PROGRAM = UNKNOWN | TARGETS | DEPTH_BIAS
#: A draw that samples its own target raises these for the next one, which needs another copy.
_FOR_NEXT_DRAW = TEXTURES | TARGETS
_BIAS, _SLOPE = words.render_index(D3DRS_DEPTHBIAS), words.render_index(D3DRS_SLOPESCALEDEPTHBIAS)


class Renderer:
    # The first draw chooses these.
    _pipeline: Pipeline
    _program: Program

    def __init__(self, context: Context) -> None:
        self._context, self._state, self._calls, self._lease = context, context.state, context.calls, context.lease
        self._batcher, self._output = context.batcher, context.output
        self._add: Callable[..., None] = context.batcher.add
        self.queries = Queries(context)
        self.passes = Passes(context, self.queries)
        self.targets = Targets(context)
        self.meshes = Meshes(context)
        self.programs = ProgramCache(context, self.meshes, self.passes.edge_margin())
        self._units = TextureUnits(context, self.targets)
        self._mesh = NO_MESH
        #: 0 while OpenGL's state suits no pipeline.
        self._topology = 0
        context.reset_counters()  # Measuring the driver is not the application's work.

    def draw(
        self, primitive: Primitive, count: int, first: int, base: int, indices: IndexBuffer | None, copy: Copy | None
    ) -> None:
        """Draws ``count`` vertices from ``base`` on, or that many indices from ``first`` on, which must exist.

        The vertices are the streams', unless there is a ``copy``.
        """
        state, lease, add = self._state, self._lease, self._add
        try:
            lease.is_busy = True
            # 1. The framebuffer and the program
            if primitive.topology != self._topology or state.dirty & state.selection:
                self._select(primitive.topology)

            # 2. The vertices: in OpenGL's copy of the buffers, or else in a copy of their own
            if copy is None:
                mesh = self._mesh
                if indices is not mesh.indices or state.dirty & STREAMS:
                    mesh = self._mesh = self.meshes.find(self._pipeline, indices)
                if base < 0 or (base + count if indices is None else base) > mesh.quick_limit:
                    copy = mesh.copy(count, first, base)
                    if copy is None:
                        instances = mesh.instances()
                        if not (instances and mesh.bring(count, first, base, instances)):
                            return self._draw_what_exists(mesh, primitive, count, first, base) if instances else None
                        if instances > 1:
                            add = partial(self._batcher.add_instanced, instances)
            else:
                self._mesh = NO_MESH
            if copy is None:
                array = mesh.array
                base += mesh.shift
            else:
                vertices, stride, _, index_size, _ = copy
                if not (state.dirty or index_size) and self._batcher.extend(primitive, count, vertices, stride):
                    return None
                array = self._pipeline.streamed[index_size].get(stride) or self.meshes.streamed(
                    self._pipeline, stride, index_size
                )

            # 3. Textures, OpenGL's own state and uniforms. Only what really differs adds a call, and so ends the batch.
            flags, program = state.dirty, self._program
            state.dirty = 0
            units, has_new_samplers, updates, has_new_record = program.plans.get(flags) or program.plan(flags)
            if units is not None:
                self._units.bind(units, has_new_samplers)
                if state.dirty:  # It had to upload or copy. Nothing after this may send the burst.
                    flags, state.dirty = flags | state.dirty, state.dirty & _FOR_NEXT_DRAW
                    _, _, updates, has_new_record = program.plan(flags)
            if updates is not None:
                for update in updates:
                    update()

            # 4. The record and the draw
            if copy is not None:
                first, base = self._batcher.put(array, copy, has_new_record)
            add(array, primitive, count, first, base, has_new_record)
            if self._calls.budget <= 0:
                self._context.send_burst()
        except NoPosition as error:
            tolerate("no-position", f"Nothing is drawn: {error.cause}.")
        except BaseException:
            self._context.forget_what_is_set()
            raise
        finally:
            lease.is_busy = False
            if lease.is_held:
                lease.give_back()
        return None

    def _select(self, topology: int) -> None:
        state = self._state
        if state.dirty & _AROUND_THE_PROGRAM or topology != self._topology:
            if state.dirty & UNKNOWN:
                self._topology = 0
                self._units.forget()
            if state.dirty & TARGETS:
                self.targets.update()
            if state.dirty & DEPTH_BIAS or topology != self._topology:
                self._bias_depth(topology)
        pipeline = self.programs.find(topology)
        if topology != self._topology:
            state.dirty |= OUTPUT if self._topology else EVERYTHING & ~SELECTION | DEPTH_BIAS
            self._output.topology = topology
        elif pipeline is self._pipeline:
            return
        program = pipeline.program
        if self._topology and program is not self._program:
            state.dirty |= flags_between(self._program.surroundings, program.surroundings)
            self._calls.label = "shader"
        else:
            state.dirty |= STREAMS
        self._pipeline, self._program, self._output.program = pipeline, program, program.surroundings.traits
        self._topology = topology

    def _bias_depth(self, topology: int) -> None:
        state, depth, slope, units, in_shader = self._state, self.targets.depth, 0.0, 0.0, False
        # Points become triangles in a geometry shader, and those must not be biased.
        if (state.words[_BIAS] or state.words[_SLOPE]) and depth and topology == TRIANGLES:
            slope, bias = bits_to_float(state.words[_SLOPE]), bits_to_float(state.words[_BIAS])
            if bias and (unit := self.passes.depth_unit(depth.texture.format)):
                units = bias / unit
            in_shader = bool(bias and not units)
        state.dirty |= DEPTH_BIAS
        state.set_word(words.BIASES_VERTICES, in_shader)
        self._output.set_polygon_offset(slope, units)

    def _draw_what_exists(self, mesh: Mesh, primitive: Primitive, count: int, first: int, base: int) -> None:
        (start, vertex_count), limit = mesh.span(count, first, base), mesh.vertex_limit
        position = mesh.pipeline.layout.by_semantic.get("position0")
        if position and not self._state.streams[position.stream][0]:
            raise NoPosition(f"stream {position.stream} has no vertex buffer; set one with SetStreamSource")
        tolerate(
            "draw-past-the-end",
            f"The draw reads vertices {start} to {start + vertex_count - 1}, but at their offsets and strides "
            f"the vertex buffers hold {max(limit, 0)}, counted from 0. Primitives with a missing vertex are not drawn.",
        )
        if mesh.indices is None:
            if base >= 0 and (count := primitive.cut_to(limit - base)):
                self.draw(primitive, count, 0, base, None, None)
        elif -vertex_count < start < limit:
            numbers = np.frombuffer(mesh.indices.part(first, count)[2], f"<u{mesh.indices.index_size}").astype(np.int64)
            primitives = (numbers[list_order(primitive.type, count)] + base).reshape(-1, primitive.topology)
            existing = primitives[((primitives >= 0) & (primitives < limit)).all(1)].astype("u4")
            if existing.size:
                indices = IndexBuffer(self._context, existing.nbytes, dynamic=False, index_size=4)
                indices.memory[:] = existing.tobytes()
                indices.written(0, indices.size, 0)
                try:
                    self.draw(LISTS[primitive.topology], existing.size, 0, 0, indices, None)
                finally:
                    indices.retire()

    def process_vertices(self, first: int, count: int, outputs: set[str]) -> dict[str, NDArray[np.float32]]:
        """Runs the vertex stage alone. Returns a vec4 of each output for those of the vertices that exist."""
        state, context = self._state, self._context
        try:
            state.captured, state.dirty = frozenset(outputs), state.dirty | SHADERS
            pipeline = self.programs.find(POINTS)
            existing = max(min(count, self.meshes.find(pipeline, None).vertex_limit - first), 0)
            captured = np.zeros((existing, len(outputs), 4), np.float32)
            with pipeline.program.capturing(captured):
                if existing:
                    self.draw(LISTS[POINTS], existing, 0, first, None, None)
        finally:
            state.captured, state.dirty = frozenset(), state.dirty | SHADERS
        context.counters.bytes_read_back += captured.nbytes
        return {name: captured[:, index] for index, name in enumerate(sorted(outputs))}
