"""Where a draw's vertices come from. A ``Mesh`` is one set of bound buffers, as one pipeline reads them."""

from __future__ import annotations

from collections.abc import Collection, Hashable
from typing import Any

from d3d2gl.api.errors import invalid_call
from d3d2gl.backend.buffers import Buffer, IndexBuffer
from d3d2gl.backend.context import Context
from d3d2gl.backend.programs import Program
from d3d2gl.backend.vertex_arrays import NEVER_ADVANCES, Pipeline, Pointer, VertexArray
from d3d2gl.observer import tolerate
from d3d2gl.state import words
from d3d2gl.translate.layout import MAX_STRIDE
from d3d2gl.translate.shapes import MAX_VERTEX_INDEX

_UNLIMITED = (1 << 31) - 1
_CACHED_MESHES, _CACHED_STREAMED_ARRAYS = 16384, 1024
#: Up to this many bytes of a freshly written buffer are streamed, so that its draws merge across locks.
_MOST_COPIED = 1 << 16
#: Matches no index buffer, nor the lack of one, so that a mesh which has it is looked for again.
_NO_ONES_INDICES: Any = object()

#: A draw's own data: its vertices and their stride; its indices, their size or 0, and the first vertex's index.
Copy = tuple[bytes | bytearray, int, bytes, int, int]


class Feed:
    """One stream that a draw reads."""

    __slots__ = ("buffer", "divisor", "extent", "offset", "stream", "stride")

    def __init__(self, stream: int, buffer: Buffer, stride: int, divisor: int, extent: int) -> None:
        self.stream, self.buffer, self.stride, self.divisor, self.extent = stream, buffer, stride, divisor, extent
        self.offset = 0

    def capacity(self, extent: int) -> int:
        """How many elements lie within the buffer."""
        spare = self.buffer.size - self.offset - extent
        return 0 if spare < 0 or self.stride > MAX_STRIDE else spare // self.stride + 1 if self.stride else _UNLIMITED

    def upload(self, first_vertex: int, vertex_count: int, instances: int) -> None:
        first, count = (0, -(-instances // self.divisor)) if self.divisor else (first_vertex, vertex_count)
        start = self.offset + first * self.stride
        self.buffer.upload(start, start + (count - 1) * self.stride + self.extent)


class Mesh:
    __slots__ = (
        "_buffers", "_cache", "_instance_limit", "_key", "_most_copied", "_overhang", "_pointed", "array", "feeds",
        "indices", "offsets", "only_feed", "overlaps", "pipeline", "quick_limit", "shift", "vertex_limit",
    )  # fmt: skip

    array: VertexArray

    def __init__(self, cache: Meshes, key: Hashable, pipeline: Pipeline, indices: IndexBuffer | None) -> None:
        self._cache, self._key, self.pipeline, self.indices = cache, key, pipeline, indices
        self.feeds: list[Feed] = []
        for stream, extent in pipeline.extents.items():
            buffer, stride = cache.state.streams[stream]
            if buffer:
                divisor = pipeline.divisors[stream] if stride else NEVER_ADVANCES
                self.feeds.append(Feed(stream, buffer, stride, divisor, extent))
        only = self.feeds[0] if pipeline.layout.streams == {0} and self.feeds else None
        #: The feed, if stream 0 alone holds the vertices. They can then be copied, and an offset needs no call.
        self.only_feed = only if only and not only.divisor else None
        #: Whether its stride is shorter than its vertex. That reads past the data, where only a copy has zeros.
        self.overlaps = bool(self.only_feed and self.only_feed.extent > self.only_feed.stride)
        self._overhang, self._most_copied = 0, _MOST_COPIED // only.stride if only and only.stride else 0
        if only and self.overlaps:
            self._overhang, self._most_copied = only.stride * (only.extent // only.stride), _UNLIMITED
        self._buffers: list[Buffer] = [*(feed.buffer for feed in self.feeds), *([indices] if indices else [])]
        #: The streams' offsets, as ``Meshes.find`` reads them, and what the vertex array has of them.
        self.offsets: object = None
        self._pointed: object = None
        #: The whole vertices in the only feed's offset, which are added to each draw's base instead.
        self.shift = 0
        self.vertex_limit, self._instance_limit = 0, _UNLIMITED
        #: While OpenGL has all of the mesh: the highest base, or end of a draw without indices, that needs no closer
        #: look. Otherwise it is negative.
        self.quick_limit = -1
        for buffer in self._buffers:
            buffer.meshes.add(self)

    def move_to(self, offsets: Any) -> None:
        feed = self.only_feed
        if feed and self.quick_limit >= 0 and offsets % feed.stride == self._pointed:
            moved = offsets // feed.stride - self.shift
            self.quick_limit, self.vertex_limit = self.quick_limit - moved, self.vertex_limit - moved
            feed.offset, self.shift = offsets, self.shift + moved
        elif feed:
            feed.offset, self.shift, self.quick_limit = offsets, offsets // feed.stride, -1
            self.vertex_limit = feed.capacity(feed.stride if self.overlaps else feed.extent)
        else:
            has_position = self.pipeline.position_stream in (None, *(feed.stream for feed in self.feeds))
            self.vertex_limit, self._instance_limit, self.quick_limit = _UNLIMITED * has_position, _UNLIMITED, -1
            for feed in self.feeds:
                feed.offset = self._cache.state.offsets[feed.stream]
                if feed.divisor:
                    self._instance_limit = min(self._instance_limit, feed.capacity(feed.extent) * feed.divisor)
                else:
                    self.vertex_limit = min(self.vertex_limit, feed.capacity(feed.extent))
        self.offsets = offsets

    def copy(self, count: int, first: int, base: int) -> Copy | None:
        """The draw's data, if it must be streamed or that is cheaper than uploading."""
        feed = self.only_feed
        if feed is None:
            return None
        buffer, stride = feed.buffer, feed.stride
        if not (buffer.put_off_upload(count * stride) or self.overlaps):
            return None
        if self.indices is None:
            lowest, vertex_count, indices, index_size = 0, count, b"", 0
        else:
            lowest, vertex_count, indices, index_size = self.indices.part(first, count)
            base += lowest
        if base < 0 or base + vertex_count > self.vertex_limit or vertex_count > self._most_copied:
            return None
        start, size = feed.offset + base * stride, vertex_count * stride + self._overhang
        vertices = buffer.data[start : start + size]
        if len(vertices) < size:  # A buffer may end with its last vertex's data, before that vertex's stride does.
            vertices += bytes(size - len(vertices))
        return (vertices, stride, indices, index_size, lowest) if lowest <= MAX_VERTEX_INDEX else None

    def span(self, count: int, first: int, base: int) -> tuple[int, int]:
        """The first vertex that a draw reads, and how many there are up to its last."""
        lowest, vertex_count = (0, count) if self.indices is None else self.indices.part(first, count)[:2]
        return base + lowest, vertex_count

    def instances(self) -> int:
        """What ``SetStreamSourceFreq`` asks for, as far as the streams have data. Only indexed draws have several."""
        is_instanced = self.indices is not None and self.pipeline.is_instanced
        wanted = max(self._cache.state.words[words.INSTANCE_COUNT], 1) if is_instanced else 1
        if wanted <= self._instance_limit:
            return wanted
        tolerate(
            "draw-past-the-end",
            f"The draw has {wanted} instances, and its streams have data for {self._instance_limit}. "
            "The others are not drawn.",
        )
        return self._instance_limit

    def bring(self, count: int, first: int, base: int, instances: int) -> bool:
        """Gives OpenGL what a draw reads. Returns False, if some of its vertices do not exist."""
        indices, start, vertex_count = self.indices, base, count
        if indices is not None:
            if indices.stale:
                indices.upload(first * indices.index_size, (first + count) * indices.index_size)
            # The highest index of all settles most draws, and saves looking at their own.
            vertex_count = indices.highest + 1
            if not 0 <= base <= self.vertex_limit - vertex_count or any(f.buffer.uploads_by_range for f in self.feeds):
                start, vertex_count = self.span(count, first, base)
        # Drivers need not add a base to the highest indices without overflow.
        if not 0 <= start <= self.vertex_limit - vertex_count or base < -MAX_VERTEX_INDEX:
            return False
        for feed in self.feeds:
            if feed.buffer.stale:
                feed.upload(start, vertex_count, instances)
        if self.quick_limit < 0:
            self._point()
            self._set_quick_limit()
        return True

    def _point(self) -> None:
        feed, pipeline, indices = self.only_feed, self.pipeline, self.indices
        place = feed.offset % feed.stride if feed else self.offsets
        if self._pointed is None:
            buffer, index_size = (indices.object, indices.index_size) if indices else (None, 0)
            self.array = VertexArray(self._cache.context, pipeline, buffer, index_size)
        if place != self._pointed:
            pointers = {
                f.stream: (f.buffer.handle, f.offset - self.shift * f.stride, f.stride, f.divisor) for f in self.feeds
            }
            self.array.point({stream: pointers.get(stream) or self._cache.zeros() for stream in pipeline.extents})
            self._pointed = place

    def _set_quick_limit(self) -> None:
        if self.pipeline.is_instanced or self.overlaps:
            return
        for buffer in self._buffers:
            if buffer.stale:
                return
            buffer.dependants.add(self)
        self.quick_limit = self.vertex_limit - (self.indices.highest + 1 if self.indices else 0)

    def discard(self) -> None:
        self._cache.known.pop(self._key, None)
        for buffer in self._buffers:
            buffer.meshes.discard(self)
            buffer.dependants.discard(self)
        self._buffers, self.feeds, self._key, self.only_feed, self.indices = [], [], None, None, _NO_ONES_INDICES
        if self._pointed is not None:
            self._pointed = None
            del self.array


#: Stands for none.
NO_MESH = Mesh.__new__(Mesh)
NO_MESH.indices = _NO_ONES_INDICES


class Meshes:
    def __init__(self, context: Context) -> None:
        self.context, self.state = context, context.state
        #: By pipeline, streams and indices.
        self.known: dict[Hashable, Mesh] = {}
        #: A pipeline for each vertex array of streamed draws.
        self._streaming: list[Pipeline] = []
        self._zeros = Buffer(context, MAX_STRIDE, dynamic=False)

    def find(self, pipeline: Pipeline, indices: IndexBuffer | None) -> Mesh:
        state, which = self.state, pipeline.which_streams
        if which is None:  # As for most draws
            key, offsets = (pipeline, state.streams[0], indices), state.offsets[0]
        else:
            key, offsets = (pipeline, which(state.streams), indices), which(state.offsets)
        mesh = self.known.get(key)
        if mesh is None:
            if len(self.known) >= _CACHED_MESHES:
                for old in list(self.known.values())[::2]:
                    old.discard()
            mesh = self.known[key] = Mesh(self, key, pipeline, indices)
        if offsets != mesh.offsets:
            mesh.move_to(offsets)
        return mesh

    def streamed(self, pipeline: Pipeline, stride: int, index_size: int) -> VertexArray:
        """Gives the pipeline a vertex array that reads the burst's vertices."""
        calls, layout = self.context.calls, pipeline.layout
        if last := max(layout.streams, default=0):
            raise invalid_call(f"the declaration uses stream {last}; this call only fills stream 0")
        while len(self._streaming) >= _CACHED_STREAMED_ARRAYS:
            self._streaming.pop(0).forget_streamed()
        array = VertexArray(self.context, pipeline, calls.indices.buffer, index_size)
        array.point({0: (calls.vertices.handle, 0, stride, 0)})
        array.padding = bytes(stride * (layout.size // stride) if stride < layout.size else 0)
        array.run_stride = 0 if index_size or array.padding else stride
        self._streaming.append(pipeline)
        pipeline.streamed[index_size][stride] = array
        return array

    def zeros(self) -> Pointer:
        """What a stream without a buffer gives. A disabled attribute would be undefined."""
        self._zeros.preload()
        return self._zeros.handle, 0, 0, NEVER_ADVANCES

    def drop(self, programs: Collection[Program]) -> None:
        for mesh in list(self.known.values()):
            if mesh.pipeline.program in programs:
                mesh.discard()
        for pipeline in self._streaming:
            if pipeline.program in programs:
                pipeline.forget_streamed()
        self._streaming = [pipeline for pipeline in self._streaming if pipeline.program not in programs]
