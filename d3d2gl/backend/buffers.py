"""Vertex and index data. Programs lock a copy in ordinary memory; OpenGL gets what a draw needs of it."""

from typing import Any

from d3d2gl.api.errors import D3DError
from d3d2gl.backend.context import Context
from d3d2gl.backend.objects import Handle
from d3d2gl.state import dirty
from d3d2gl.translate import shapes
from d3d2gl.translate.layout import MAX_STRIDE
from d3d2gl.translate.shapes import Shape

_STREAM_SIZE = 2 << 20
_MOST_RANGES = 64
#: One index buffer's cached shapes are bounded by their indices, not their number: a level may draw thousands of short
#: ranges from it. A shape's own memory counts as the least, and long shapes copy nothing.
_CACHED_INDICES, _LEAST_PER_SHAPE = 1 << 22, 128


def create_buffer(context: Context, size: int, dynamic: bool) -> tuple[Any, Handle]:
    buffer = context.mgl.buffer(reserve=size, dynamic=dynamic)

    def delete() -> None:
        buffer.orphan(1)  # Vertex arrays that still point to it would keep its memory.
        buffer.release()

    return buffer, context.objects.own(buffer.glo, delete)


class Stream:
    """A buffer that is only appended to, so that no write waits for a draw. When full, it gets fresh memory."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._buffer, self.handle = create_buffer(context, _STREAM_SIZE, dynamic=True)
        self._size, self._end = _STREAM_SIZE, 0
        #: For users to note what lies where. It is cleared with the memory.
        self.contents: dict[Any, Any] = {}

    def append(self, data: Any, size: int, alignment: int) -> int:
        offset = self._end + -self._end % alignment
        if offset + size > self._size:
            self._size, offset = max(size, _STREAM_SIZE), 0
            self._buffer.orphan(self._size)
            self.contents.clear()
        self._buffer.write(data, offset)
        self._end = offset + size
        self._context.counters.bytes_uploaded += size
        return offset


class Ranges(list[tuple[int, int]]):
    """Disjoint byte ranges. Too many become one that covers them all."""

    def add(self, start: int, end: int) -> None:
        for other in [r for r in self if (r[0] <= end and start <= r[1]) or len(self) >= _MOST_RANGES]:
            self.remove(other)
            start, end = min(start, other[0]), max(end, other[1])
        self.append((start, end))

    def take(self, start: int, end: int) -> list[tuple[int, int]]:
        """Removes and returns the parts that lie between these bounds."""
        taken = [(max(low, start), min(high, end)) for low, high in self if low < end and start < high]
        if taken:
            outside = [part for low, high in self for part in ((low, min(high, start)), (max(low, end), high))]
            self[:] = [(low, high) for low, high in outside if low < high]
        return taken


class Buffer:
    def __init__(self, context: Context, size: int, dynamic: bool) -> None:
        self._context = context
        self.size, self.dynamic = size, dynamic
        #: With zeros after the end, as a buffer may end with its last vertex's data, before that vertex's stride does.
        self.padded = bytearray(size + dynamic * MAX_STRIDE)
        #: What locks give. Views of it keep it alive, so they never dangle.
        self.memory = memoryview(self.padded)[:size]
        self.open_locks = 0
        #: The OpenGL buffer. Small draws from a dynamic buffer go through a stream, and never make one.
        self.handle: Handle | None = None
        self.stale = Ranges([(0, size)])
        #: Whether ``written`` must be called. Until the first upload, everything is stale anyway.
        self.tracks_writes = False
        self._buffer: Any = None
        self._discarded = False
        self._uploads_from = self.memory

    def written(self, start: int, end: int, discard: bool) -> None:
        if discard and self.dynamic:
            self._discarded, start, end = True, 0, self.size
        self.stale.add(start, end)
        if self.handle:
            self._context.state.dirty |= dirty.BUFFER_CONTENTS

    def preload(self) -> None:
        self.upload(0, self.size)

    def upload(self, start: int, end: int) -> None:
        """Brings at least these bytes up to date in OpenGL."""
        ranges = self.stale.take(start, end) if self.dynamic else self.stale.take(0, self.size)
        if not ranges:
            return
        context = self._context
        context.sync("buffer upload")
        if not self.handle:
            self._allocate()
        elif self._discarded:
            self._buffer.orphan()  # Draws in flight keep the old memory, so nothing waits for them.
        self._discarded = False
        for low, high in ranges:
            self._buffer.write(self._uploads_from[low:high], low)
            context.counters.bytes_uploaded += high - low
            if self.open_locks:  # Programs do draw from a buffer that they go on writing.
                self.stale.add(low, high)

    def _allocate(self) -> None:
        buffer, handle = create_buffer(self._context, self.size, self.dynamic)
        try:
            self._context.check_memory(self.size, f"a buffer of {self.size} bytes")
        except D3DError:
            self.stale.add(0, self.size)  # So that the next draw tries again.
            raise
        self._buffer, self.handle, self.tracks_writes = buffer, handle, True


class IndexBuffer(Buffer):
    """Draws check and use a second copy, so that writing through an old lock's view cannot get past the check."""

    def __init__(self, context: Context, size: int, dynamic: bool, index_size: int) -> None:
        super().__init__(context, size, dynamic)
        self.index_size, self.tracks_writes = index_size, True
        self._uploads_from = memoryview(bytearray(size))
        self._unchecked = Ranges()
        #: By plain shape and start index.
        self.shapes: dict[tuple[Shape, int], Shape] = {}
        self._room = 0

    def written(self, start: int, end: int, discard: bool) -> None:
        super().written(start, end, discard)
        self._unchecked.add(start, end)
        self.shapes.clear()

    def preload(self) -> None:
        self._copy_writes()
        super().preload()

    def shape(self, plain: Shape, start_index: int) -> Shape:
        if self._unchecked:
            self._copy_writes()
        start = start_index * self.index_size
        data = self._uploads_from[start : start + plain.element_count * self.index_size]
        shape = shapes.indexed_shape(plain, data, self.index_size)
        if not self.open_locks:
            if self._room <= 0:
                self.shapes.clear()
                self._room = _CACHED_INDICES
            count = plain.element_count
            self._room -= count if _LEAST_PER_SHAPE < count <= shapes.LARGEST_CACHED_LIST else _LEAST_PER_SHAPE
            self.shapes[plain, start_index] = shape
        return shape

    def _copy_writes(self) -> None:
        for low, high in self._unchecked:
            self._uploads_from[low:high] = self.memory[low:high]
            if self.open_locks:
                self.stale.add(low, high)
        if not self.open_locks:
            self._unchecked.clear()
