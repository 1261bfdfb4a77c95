"""The back end's face to the device: it takes checked draws, and routes each into the batch."""

import dataclasses

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.backend.batch import Batch
from d3d2gl.backend.buffers import IndexBuffer, create_buffer
from d3d2gl.backend.context import Context
from d3d2gl.backend.counters import Counters
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.passes import Passes
from d3d2gl.backend.pipeline import Pipeline
from d3d2gl.backend.queries import SampleCounter
from d3d2gl.backend.vertex_input import VertexInput
from d3d2gl.state import dirty
from d3d2gl.translate.program_key import capture_key
from d3d2gl.translate.shapes import POINTS, Shape

#: Up to this many vertices of a dynamic buffer are copied into the batch, where they merge across locks.
_MOST_COPIED_VERTICES = 1024
_BEYOND_WORLD_AND_MATERIAL = dirty.EVERYTHING & ~(dirty.OBJECT | dirty.BLEND_MATRICES)


class Renderer:
    def __init__(self, context: Context) -> None:
        self.context, self._state = context, context.state
        self.batch = Batch(context)
        self.sample_counter = SampleCounter(context)
        self.passes = Passes(context, self.sample_counter)
        self.pipeline = Pipeline(context, self.batch, self.passes)
        context.counters = Counters()  # Measuring the driver is not the program's work.
        self._input: VertexInput | None = None
        #: The dirty flags that need more than a new instance of the current program.
        self.beyond_object = dirty.EVERYTHING

    def _update(self, topology: int) -> None:
        state, self.batch.run = self._state, None
        if state.dirty & self.beyond_object or topology != self.pipeline.topology:
            if self.pipeline.update(topology) & dirty.STREAMS:
                self._input = None
            self.beyond_object = _BEYOND_WORLD_AND_MATERIAL | self.batch.program.uniform_flags
        else:
            state.dirty = 0
            self.batch.take_object()

    def draw_vertices(self, shape: Shape, vertices: bytes, stride: int) -> None:
        """Draws from exactly the vertices that the shape uses."""
        if self._state.dirty or shape.topology != self.pipeline.topology:
            self._update(shape.topology)
        batch = self.batch
        if stride >= batch.layout.least_stride:
            batch.add_streamed(shape, vertices, stride)
        elif batch.layout.streams - {0}:
            raise invalid_call(
                f"the declaration uses stream {max(batch.layout.streams)}; this call only fills stream 0"
            )
        else:
            self._draw_overlapping(shape, vertices, stride)

    def _draw_overlapping(self, shape: Shape, vertices: bytes, stride: int) -> None:
        """With a stride shorter than the vertex, the last ones read past the data. They get zeros."""
        self.context.sync("short stride")
        self.batch.add_streamed(shape, vertices + bytes(self.batch.layout.size), stride)
        self.context.sync("short stride")

    def draw_buffers(self, shape: Shape, base_vertex: int, indices: IndexBuffer | None = None, start: int = 0) -> None:
        if self._state.dirty or shape.topology != self.pipeline.topology:
            self._update(shape.topology)
        source = self._input or self._read_streams()
        first, count = base_vertex + shape.first_vertex, shape.vertex_count
        if first < 0 or first + count > source.vertex_limit:
            raise source.range_error(first, count)
        if source.copied and count <= _MOST_COPIED_VERTICES:
            memory, offset, stride = source.copied
            offset += first * stride
            self.batch.add_streamed(shape, memory[offset : offset + count * stride], stride)
        elif source.overlapping:
            _, buffer, offset, stride, _, extent = source.overlapping
            offset += first * stride
            self._draw_overlapping(shape, bytes(buffer.memory[offset : offset + count * stride + extent]), stride)
        else:
            instances = source.instances if indices else 1  # Only indexed draws are instanced.
            if instances > 1:
                source.check_instances(instances)
            for feed in source.feeds:
                if feed.buffer.stale:
                    feed.upload(first, count, instances)
            if indices and indices.stale:
                indices.upload(start * indices.index_size, (start + shape.element_count) * indices.index_size)
            span = (shape.element_count, start, base_vertex) if indices else (count, first, 0)
            self.batch.add_resident((source.feeds, shape.primitive_type, indices, instances), span)
            if indices and self.batch.pending_draws == 1:
                # A buffer that is still locked can change with no call to tell of it.
                if not (indices.open_locks or any(feed.buffer.open_locks for feed in source.feeds)):
                    arguments = shape.primitive_type, shape.primitive_count, base_vertex, start, indices
                    self.batch.start_instance_run(arguments)

    def _read_streams(self) -> VertexInput:
        self._input = VertexInput(self._state, self.batch.program, self.batch.layout)
        return self._input

    def process_vertices(self, first: int, count: int, outputs: set[str]) -> dict[str, NDArray[np.float32]]:
        """Runs the vertex stage alone, and returns ``count`` vec4s for each output."""
        context, state = self.context, self._state
        self.pipeline.layout()
        try:
            program = self.pipeline.programs.for_key(capture_key(state, outputs))
            state.dirty |= dirty.PROGRAM
            self.pipeline.update(POINTS, program)
            source = self._read_streams()
            if any(first + count > feed.capacity(feed.extent) for feed in source.feeds if not feed.divisor):
                raise source.range_error(first, count)
            for feed in source.feeds:
                feed.upload(first, count, 1)
            context.sync("ProcessVertices")
            self.batch.prepare_capture(source.feeds)
            buffer, _handle = create_buffer(context, 16 * len(outputs) * count, dynamic=True)
            program.vertex_array.transform(buffer, GL_POINTS, count, first, 1)
        finally:
            state.dirty = dirty.EVERYTHING
        captured = np.frombuffer(buffer.read(), np.float32).reshape(count, len(outputs), 4)
        context.counters.bytes_read_back += captured.nbytes
        return {name: captured[:, index] for index, name in enumerate(sorted(outputs))}

    def counters(self) -> Counters:
        """A copy, in which a pending batch counts as sent. Reading them changes nothing."""
        counters, objects, pending = self.context.counters, self.context.objects, self.batch.pending_draws
        return dataclasses.replace(
            counters,
            draw_calls=counters.draw_calls + pending,
            gl_draws=counters.gl_draws + bool(pending),
            batch_breaks=counters.batch_breaks.copy(),
            gl_objects=len(objects.live) - len(objects.dropped),
        )
