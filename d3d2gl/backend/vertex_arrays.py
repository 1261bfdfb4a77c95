"""A program with what it reads of a layout, and moderngl's vertex arrays for it."""

from collections.abc import Mapping
from operator import itemgetter
from typing import Any

from d3d2gl.api.names import *
from d3d2gl.backend.calls import Call
from d3d2gl.backend.context import Context
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.objects import Handle
from d3d2gl.backend.programs import Program
from d3d2gl.state.words import COUNT_BITS
from d3d2gl.translate.layout import ELEMENT_TYPES, Layout

_COMPONENT_TYPES = {
    "f4": GL_FLOAT,
    "f2": GL_HALF_FLOAT,
    "u1": GL_UNSIGNED_BYTE,
    "i2": GL_SHORT,
    "u2": GL_UNSIGNED_SHORT,
}
#: Size, type and whether it is normalised, as ``glVertexAttribPointer`` takes them.
_FORMATS = {
    **{code: (kind.items, _COMPONENT_TYPES.get(kind.dtype), kind.scale != 1) for code, kind in ELEMENT_TYPES.items()},
    D3DDECLTYPE_D3DCOLOR: (GL_BGRA, GL_UNSIGNED_BYTE, True),
    D3DDECLTYPE_UDEC3: (4, GL_UNSIGNED_INT_2_10_10_10_REV, False),
    D3DDECLTYPE_DEC3N: (4, GL_INT_2_10_10_10_REV, True),
}
#: The divisor of a stream whose first element serves every vertex. To OpenGL, a stride of 0 means tightly packed.
NEVER_ADVANCES = 1 << 30

#: A stream's buffer, offset, stride and divisor.
Pointer = tuple[Handle | None, int, int, int]


class Pipeline:
    """A program, and where its attributes lie in the streams."""

    def __init__(self, program: Program, layout: Layout, frequencies: tuple[int, ...]) -> None:
        self.program, self.layout = program, layout
        #: By the attributes' locations.
        self.elements = elements = [layout.by_semantic[semantic] for semantic in program.attributes]
        is_asked = frequencies[0] & D3DSTREAMSOURCE_INDEXEDDATA
        #: By stream: 0 if it advances with each vertex. The instances of a batch share their data.
        self.divisors = [
            each & D3DSTREAMSOURCE_INSTANCEDATA and (is_asked and each & COUNT_BITS or NEVER_ADVANCES)
            for each in frequencies
        ]
        #: Windows draws once, whatever stream 0 asks for, when no stream has instance data.
        self.is_instanced = bool(is_asked) and any(self.divisors[stream] for stream in layout.streams)
        #: By stream: the bytes that are read of each vertex.
        self.extents = {e.stream: max(o.end for o in elements if o.stream == e.stream) for e in elements}
        #: Picks the streams that are read, unless that is just the first.
        self.which_streams = itemgetter(*self.extents) if any(self.extents) else None
        #: The vertex arrays of its streamed draws, by index size and stride.
        self.streamed: dict[int, dict[int, VertexArray]] = {0: {}, 2: {}, 4: {}}
        #: None if the program reads no position.
        self.position_stream = next((e.stream for e in elements if e.semantic == "position0"), None)

    def forget_streamed(self) -> None:
        for arrays in self.streamed.values():
            arrays.clear()


class VertexArray:
    __slots__ = (
        "_context",
        "_handle",
        "_pipeline",
        "binding",
        "capacity",
        "index_size",
        "padding",
        "record",
        "record_name",
        "render",
        "run_stride",
    )

    def __init__(self, context: Context, pipeline: Pipeline, indices: Any, index_size: int) -> None:
        """``indices`` is a buffer of moderngl's, which is left out if ``index_size`` is 0."""
        self._context, self._pipeline, self.index_size = context, pipeline, index_size
        gl, program = context.gl, pipeline.program
        self.record, self.capacity = program.record, program.capacity
        self.record_name = "world or material" if program.key.vertex.fixed else "uniform"
        context.sync("vertex source")
        array = context.mgl.vertex_array(program.object, [], indices if index_size else None, index_size or 4)
        self._handle = context.objects.adopt(array)
        #: What ``render`` does first, for the draws that it cannot make.
        self.binding: list[Call] = [(gl.UseProgram, program.object.glo), (gl.BindVertexArray, array.glo)]
        #: The C method behind ``VertexArray.render``, which an interrupt cannot cut.
        self.render = program.capture(array) if program.key.pixel is None else array.mglo.render
        #: For copies: the zeros that they read past their data if their stride is too short, and that stride if they
        #: need neither those nor indices.
        self.padding, self.run_stride = b"", 0
        if not index_size:  # A batch may bring indices of its own.
            element_buffer = gl.BindBuffer, GL_ELEMENT_ARRAY_BUFFER, context.calls.indices.handle
            context.queue("vertex source", self.binding[1], element_buffer)

    def point(self, pointers: Mapping[int, Pointer]) -> None:
        """moderngl has no BGRA, packed or normalised attributes, so these calls are raw."""
        gl, calls = self._context.gl, [self.binding[1]]
        for location, element in enumerate(self._pipeline.elements):
            buffer, offset, stride, divisor = pointers[element.stream]
            calls += (
                (gl.BindBuffer, GL_ARRAY_BUFFER, buffer),
                (gl.VertexAttribPointer, location, *_FORMATS[element.type], stride, offset + element.offset),
                (gl.VertexAttribDivisor, location, divisor),
                (gl.EnableVertexAttribArray, location),
            )
        self._context.queue("vertex source", *calls)
