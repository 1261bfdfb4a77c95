"""Where a draw's vertices come from, and pointing a program's attributes there."""

from typing import NamedTuple

from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.backend.buffers import Buffer
from d3d2gl.backend.gl import GL
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.objects import Handle
from d3d2gl.backend.programs import Program
from d3d2gl.state.device_state import DeviceState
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
_COUNT_BITS = D3DSTREAMSOURCE_INDEXEDDATA - 1
#: The divisor of a stream whose first element serves every vertex. To OpenGL, a stride of 0 means tightly packed.
_NEVER_ADVANCES = 1 << 30
_UNLIMITED = 1 << 31


class Feed(NamedTuple):
    """One stream that a draw reads."""

    stream: int
    buffer: Buffer
    offset: int
    stride: int
    divisor: int  # 0 if it advances with each vertex
    extent: int  # the bytes read of each element

    def capacity(self, extent: int) -> int:
        """How many elements lie within the buffer."""
        room = self.buffer.size - self.offset - extent
        return 0 if room < 0 else room // self.stride + 1 if self.stride else _UNLIMITED

    def upload(self, first_vertex: int, vertex_count: int, instances: int) -> None:
        first, count = (0, -(-instances // self.divisor)) if self.divisor else (first_vertex, vertex_count)
        start = self.offset + first * self.stride
        self.buffer.upload(start, start + (count - 1) * self.stride + self.extent)


class VertexInput:
    """The bound streams, as far as one program reads them."""

    __slots__ = ("copied", "feeds", "instances", "overlapping", "vertex_limit")

    def __init__(self, state: DeviceState, program: Program, layout: Layout) -> None:
        extents: dict[int, int] = {}
        for semantic in program.attributes:
            element = layout.by_semantic[semantic]
            if state.stream_buffers[element.stream]:
                extents[element.stream] = max(extents.get(element.stream, 0), element.end)
            elif semantic == "position0":
                raise invalid_call(f"stream {element.stream} has no vertex buffer; set one with SetStreamSource")
        self.feeds = tuple(_feed(state, stream, extent) for stream, extent in extents.items())
        frequency, has_instance_data = state.frequencies[0], any(feed.divisor for feed in self.feeds)
        # Windows draws once when no stream has instance data.
        is_instanced = has_instance_data and frequency & D3DSTREAMSOURCE_INDEXEDDATA
        self.instances = max(frequency & _COUNT_BITS, 1) if is_instanced else 1

        only = self.feeds[0] if len(self.feeds) == 1 and layout.streams == {0} and not self.feeds[0].divisor else None
        #: The stream, if its stride is shorter than its vertex. That reads past the data, where only a copy has zeros.
        self.overlapping = only if only and only.extent > only.stride else None
        #: The memory, offset and stride of a stream whose vertices may be copied into a batch.
        self.copied = None
        if only and only.buffer.dynamic and not self.overlapping:
            self.copied = only.buffer.padded, only.offset, only.stride
        limits = [f.capacity(f.stride if self.overlapping else f.extent) for f in self.feeds if not f.divisor]
        self.vertex_limit = min(limits, default=_UNLIMITED)
        if has_instance_data:
            self.check_instances(1)

    def check_instances(self, instances: int) -> None:
        for feed in self.feeds:
            if feed.divisor and -(-instances // feed.divisor) > feed.capacity(feed.extent):
                raise invalid_call(
                    f"stream {feed.stream} has data for {feed.capacity(feed.extent) * feed.divisor} instances, "
                    f"and the draw has {instances}"
                )

    def range_error(self, first_vertex: int, vertex_count: int) -> D3DError:
        return invalid_call(
            f"the draw reads vertices {first_vertex} to {first_vertex + vertex_count - 1}, but at their offsets and "
            f"strides the vertex buffers hold {self.vertex_limit}, counted from 0"
        )


def _feed(state: DeviceState, stream: int, extent: int) -> Feed:
    (offset, stride), frequency = state.stream_layouts[stream], state.frequencies[stream]
    divisor = 0
    if frequency & D3DSTREAMSOURCE_INSTANCEDATA or not stride:
        # Unless the program asks for instances, the only ones are the batch's, and those share their data.
        advances = stride and state.frequencies[0] & D3DSTREAMSOURCE_INDEXEDDATA
        divisor = (advances and frequency & _COUNT_BITS) or _NEVER_ADVANCES
    return Feed(stream, state.stream_buffers[stream]._storage, offset, stride, divisor, extent)


def point_attributes(
    gl: GL, program: Program, layout: Layout, streams: dict[int, tuple[Handle, int, int, int]]
) -> None:
    """``streams`` has each one's buffer, offset, stride and divisor. The program's vertex array must be bound."""
    bound = None
    for location, semantic in enumerate(program.attributes):
        element, divisor = layout.by_semantic[semantic], None
        if element.stream in streams:
            buffer, offset, stride, divisor = streams[element.stream]
            if buffer is not bound:
                gl.BindBuffer(GL_ARRAY_BUFFER, bound := buffer)
            gl.VertexAttribPointer(location, *_FORMATS[element.type], stride, offset + element.offset)
        if divisor != program.divisors[location]:
            program.divisors[location] = divisor
            gl.VertexAttribDivisor(location, divisor or 0)
            (gl.DisableVertexAttribArray if divisor is None else gl.EnableVertexAttribArray)(location)
