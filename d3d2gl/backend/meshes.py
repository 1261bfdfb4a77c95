"""Where a draw's vertices come from. A ``Mesh`` is one set of bound buffers, with its vertex array and known draws."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from functools import lru_cache
from operator import itemgetter
from typing import Any, NamedTuple

from d3d2gl.api.names import *
from d3d2gl.backend.batches import Draw
from d3d2gl.backend.buffers import Buffer, IndexBuffer
from d3d2gl.backend.calls import Call
from d3d2gl.backend.context import Context
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.objects import Handle
from d3d2gl.state.device_state import DeviceState
from d3d2gl.translate.layout import ELEMENT_TYPES, MAX_STRIDE, Element, Layout
from d3d2gl.translate.shapes import Shape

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
_KEPT_MESHES, _KEPT_STREAMED_ARRAYS = 32768, 1024
#: A ring that is bound at ever new offsets would otherwise push out the meshes that come back.
_KEPT_PER_DYNAMIC_BUFFER = 4096

#: Matches no index buffer, nor the lack of one, so that a mesh which has it is looked for again.
_NO_ONES_INDICES: Any = object()

#: A draw as the program gives it: the base vertex, the primitive type and count, and any start index.
Request = tuple[int, ...]


class VertexInput:
    """What a program reads of a layout. Equal ones are normally one object, so they compare by identity."""

    def __init__(
        self, elements: tuple[Element, ...], layout: Layout, divisors: tuple[int, ...], topology: int, instanced: bool
    ) -> None:
        #: By the attributes' locations.
        self.elements = elements
        self.layout, self.topology = layout, topology
        #: Whether the program asks for instances with ``SetStreamSourceFreq``.
        self.instanced = instanced
        #: By stream: 0 if it advances with each vertex.
        self.divisors = divisors
        #: By stream: the bytes that are read of each vertex.
        self.extents = {e.stream: max(o.end for o in elements if o.stream == e.stream) for e in elements}
        self.read_streams = itemgetter(*self.extents or [0])
        self.has_one_stream = layout.streams == {0}
        #: None if the program reads no position.
        self.position_stream = next((e.stream for e in elements if e.semantic == "position0"), None)


_shared_input = lru_cache(maxsize=4096)(VertexInput)


def vertex_input(state: DeviceState, layout: Layout, semantics: list[str], topology: int) -> VertexInput:
    instanced = bool(state.frequencies[0] & D3DSTREAMSOURCE_INDEXEDDATA)

    def divisor(frequency: int) -> int:
        # Unless the program asks for instances, the only ones are the batch's, and those share their data.
        return frequency & D3DSTREAMSOURCE_INSTANCEDATA and (instanced and frequency & _COUNT_BITS or _NEVER_ADVANCES)

    elements = tuple(layout.by_semantic[semantic] for semantic in semantics)
    return _shared_input(elements, layout, tuple(map(divisor, state.frequencies.values())), topology, instanced)


class Feed(NamedTuple):
    """One stream that a draw reads."""

    buffer: Buffer
    offset: int
    stride: int
    divisor: int
    extent: int

    def capacity(self, extent: int) -> int:
        """How many elements lie within the buffer."""
        room = self.buffer.size - self.offset - extent
        return 0 if room < 0 or self.stride > MAX_STRIDE else room // self.stride + 1 if self.stride else _UNLIMITED

    def upload(self, first_vertex: int, vertex_count: int, instances: int) -> None:
        first, count = (0, -(-instances // self.divisor)) if self.divisor else (first_vertex, vertex_count)
        start = self.offset + first * self.stride
        self.buffer.upload(start, start + (count - 1) * self.stride + self.extent)


#: A draw whose vertices are streamed from a buffer's memory. It has the shape and the buffer; in bytes, where its
#: vertices start for a base of 0, the last and the first place where they may, their size and their stride; and the
#: cost, in the units of ``UPLOAD_COST``.
Copy = tuple[Shape, Buffer, int, int, int, int, int, int]


class Mesh:
    __slots__ = (
        "_buffers", "_cache", "_key", "bind", "copies", "draws", "feeds", "handle", "headroom", "index_version",
        "indices", "instance_limit", "is_ready", "only_feed", "overlaps", "vertex_limit",
    )  # fmt: skip

    def __init__(
        self, cache: dict[Hashable, Mesh], key: Hashable, feeds: dict[int, Feed], indices: IndexBuffer | None
    ) -> None:
        self._cache, self._key = cache, key
        self.feeds, self.indices = feeds, indices
        self.handle: Handle | None = None
        #: The call that binds its vertex array.
        self.bind: Call = ()
        #: Whether OpenGL has the vertex array and the buffers' present contents.
        self.is_ready = False
        #: By the program's arguments. Finding a draw here proves it valid.
        self.draws: dict[Request, Draw] = {}
        #: The draws that were streamed while the vertices were not uploaded. Their requests lack the base vertex, as
        #: a ring has another for each draw.
        self.copies: dict[Request, Copy] = {}
        #: The resident draws stay valid under any new indices that are below this.
        self.headroom, self.index_version = _UNLIMITED, 0
        #: The feed, if stream 0 alone holds the vertices, so that they can be copied into a batch.
        self.only_feed: Feed | None = None
        #: Whether its stride is shorter than its vertex. That reads past the data, where only a copy has zeros.
        self.overlaps = False
        self.vertex_limit = self.instance_limit = _UNLIMITED
        self._buffers: list[Buffer] = [indices] if indices else []
        for feed in feeds.values():
            self._buffers.append(feed.buffer)
            if feed.divisor:
                self.instance_limit = min(self.instance_limit, feed.capacity(feed.extent) * feed.divisor)
            else:
                self.vertex_limit = min(self.vertex_limit, feed.capacity(feed.extent))
        for buffer in self._buffers:
            buffer.meshes.add(self)

    def check_readiness(self) -> None:
        """It must have its vertex array."""
        for buffer in self._buffers:
            if buffer.stale:
                return
            buffer.dependants.add(self)
        self.is_ready = True

    def outdate(self, written: Buffer) -> None:
        self.is_ready = False
        if written is self.indices:
            self.copies.clear()

    def forget_draws(self) -> None:
        self.draws.clear()
        self.headroom = _UNLIMITED

    def discard(self) -> None:
        self.is_ready = False
        self._cache.pop(self._key, None)
        for buffer in self._buffers:
            buffer.meshes.discard(self)
            buffer.dependants.discard(self)
        self._buffers, self.feeds, self.draws, self.copies = [], {}, {}, {}
        self._key = self.only_feed = self.handle = None
        self.indices = _NO_ONES_INDICES


#: Stands for none, and has no draws.
NO_MESH = Mesh({}, None, {}, None)
NO_MESH.indices = _NO_ONES_INDICES


class Meshes:
    def __init__(self, context: Context) -> None:
        self._context = context
        #: By vertex input, streams and indices.
        self.known: dict[Hashable, Mesh] = {}
        #: The vertex arrays of streamed draws and their binding calls, by vertex input and stride.
        self._streamed: dict[tuple[VertexInput, int], tuple[Handle, Call]] = {}
        self._zeros = Buffer(context, MAX_STRIDE, dynamic=False)

    def find(self, source: VertexInput, indices: IndexBuffer | None) -> Mesh:
        streams = self._context.state.streams
        key = source, source.read_streams(streams), indices
        if mesh := self.known.get(key):
            return mesh
        if len(self.known) >= _KEPT_MESHES:
            for old in list(self.known.values())[::2]:
                old.discard()
        feeds = {}
        for stream, extent in source.extents.items():
            buffer, offset, stride = streams[stream]
            if buffer:
                if buffer.dynamic and len(buffer.meshes) >= _KEPT_PER_DYNAMIC_BUFFER:
                    buffer.meshes.pop().discard()
                divisor = source.divisors[stream] if stride else _NEVER_ADVANCES
                feeds[stream] = Feed(buffer, offset, stride, divisor, extent)
        mesh = Mesh(self.known, key, feeds, indices)
        if source.has_one_stream and feeds and not feeds[0].divisor:
            only = mesh.only_feed = feeds[0]
            if only.extent > only.stride:
                mesh.overlaps, mesh.vertex_limit = True, only.capacity(only.stride)
        if source.position_stream is not None and source.position_stream not in feeds:
            mesh.vertex_limit = 0
        self.known[key] = mesh
        return mesh

    def make_array(self, mesh: Mesh, source: VertexInput) -> None:
        """The mesh's buffers must exist in OpenGL."""
        pointers = {stream: (f.buffer.handle, f.offset, f.stride, f.divisor) for stream, f in mesh.feeds.items()}
        mesh.handle, mesh.bind = self._new_array(source, pointers, mesh.indices.handle if mesh.indices else None)

    def streamed_array(self, source: VertexInput, stride: int) -> Call:
        """Returns the call that binds it."""
        if (source, stride) not in self._streamed:
            if len(self._streamed) >= _KEPT_STREAMED_ARRAYS:
                self._streamed.clear()
            calls = self._context.calls
            array = self._new_array(source, {0: (calls.vertex_buffer, 0, stride, 0)}, calls.index_buffer)
            self._streamed[source, stride] = array
        return self._streamed[source, stride][1]

    def _new_array(
        self, source: VertexInput, pointers: Mapping[int, tuple[Handle | None, int, int, int]], indices: Handle | None
    ) -> tuple[Handle, Call]:
        """``pointers`` has each stream's buffer, offset, stride and divisor."""
        context, gl = self._context, self._context.gl
        context.sync("vertex source")
        if source.extents.keys() - pointers.keys():
            self._zeros.preload()  # A stream without a buffer gives zeros. A disabled attribute would be undefined.
        handle = context.objects.generate("VertexArrays")
        context.calls.vertex_array = None
        gl.BindVertexArray(handle)
        gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices or 0)
        for location, element in enumerate(source.elements):
            buffer, offset, stride, divisor = pointers.get(element.stream, (self._zeros.handle, 0, 0, _NEVER_ADVANCES))
            gl.BindBuffer(GL_ARRAY_BUFFER, buffer)
            gl.VertexAttribPointer(location, *_FORMATS[element.type], stride, offset + element.offset)
            if divisor:
                gl.VertexAttribDivisor(location, divisor)
            gl.EnableVertexAttribArray(location)
        return handle, (gl.BindVertexArray, handle.name)


def instance_count(state: DeviceState, source: VertexInput) -> int:
    """What ``SetStreamSourceFreq`` asks of an indexed draw. Windows draws once when no stream has instance data."""
    if source.instanced and any(source.divisors[stream] for stream in source.layout.streams):
        return max(state.frequencies[0] & _COUNT_BITS, 1)
    return 1
