"""Vertex and index data. Applications lock a copy in ordinary memory; OpenGL gets what a draw needs of it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np

from d3d2gl.api.names import *
from d3d2gl.backend.context import Context
from d3d2gl.backend.index_parts import IndexPart
from d3d2gl.backend.objects import Handle
from d3d2gl.translate.shapes import index_extremes

if TYPE_CHECKING:
    from d3d2gl.backend.meshes import Mesh

#: What one more upload costs beside its data, as the number of bytes that could be copied in that time.
UPLOAD_COST = 128 << 10
#: What streaming a draw costs beside its data.
_COPY_COST = UPLOAD_COST // 4
#: More bytes than this are sent at once, which saves copying them into the burst.
MOST_QUEUED_BYTES = 64 << 10
_MOST_RANGES = 64
_versions = count()


class Ranges(list[int]):
    """Disjoint byte ranges, as their starts and ends in order. So a place is inside one if it follows an odd number."""

    __slots__ = ()

    def add(self, start: int, end: int) -> None:
        """Too many become one that covers them all."""
        low, high = bisect_left(self, start), bisect_right(self, end)
        self[low:high] = (start, end)[low & 1 : 2 - (high & 1)]
        if len(self) > 2 * _MOST_RANGES:
            del self[1:-1]

    def cut(self, start: int, end: int) -> None:
        low, high = bisect_left(self, start), bisect_right(self, end)
        self[low:high] = (start, end)[1 - (low & 1) : 1 + (high & 1)]

    def covers(self, start: int, end: int) -> bool:
        after = bisect_right(self, start)
        return bool(after & 1) and end <= self[after]

    def within(self, start: int, end: int) -> list[tuple[int, int]]:
        low, high = bisect_right(self, start), bisect_left(self, end)
        edges = iter([start] * (low & 1) + self[low:high] + [end] * (high & 1))
        return list(zip(edges, edges))  # noqa: B905

    def byte_count(self) -> int:
        return sum(self[1::2]) - sum(self[::2])


class Buffer:
    """A lock makes bytes ``stale``. Draws then copy those that they read, until an upload would be cheaper."""

    def __init__(self, context: Context, size: int, dynamic: bool) -> None:
        self._context = context
        self.size, self.dynamic = size, dynamic
        self.data = bytearray(size)
        #: What locks give. Views of it keep it alive, so they never dangle.
        self.memory = memoryview(self.data)
        self.open_locks = 0
        #: moderngl's buffer. A dynamic buffer that is rewritten for each small draw never gets one.
        self.object: Any = None
        self.handle: Handle | None = None
        #: Where memory is newer than OpenGL's copy.
        self.stale = Ranges((0, size))
        #: Whether ``written`` must be called. While everything is stale, it would add nothing.
        self.tracks_writes = False
        #: What drawing without a full upload has cost since the last lock, in the units of ``UPLOAD_COST``.
        self.spent = 0
        self.meshes: set[Mesh] = set()
        #: Those of them that rely on OpenGL having the present contents.
        self.dependants: set[Mesh] = set()
        #: Whether nothing in OpenGL's copy is wanted any more, so that an upload need not wait for draws from it.
        self._needs_fresh_memory = True

    def written(self, start: int, end: int, flags: int) -> None:
        if self.dependants:  # First, so that an interrupt leaves none that is wrong.
            for mesh in tuple(self.dependants):
                mesh.quick_limit = -1
            self.dependants.clear()
        if self._needs_fresh_memory:  # Everything is stale already.
            return
        if self.dynamic and flags & D3DLOCK_DISCARD or end - start >= self.size:
            self.stale[:], self._needs_fresh_memory = (0, self.size), True
            self.tracks_writes = isinstance(self, IndexBuffer)
        elif not self.stale.covers(start, end):
            self.stale.add(start, end)

    def extend(self, size: int) -> None:
        """Gives locks memory past the end, which no draw uses. Views of the old memory are left behind."""
        if size > len(self.data):
            self.data = self.data.ljust(max(size, 2 * len(self.data) - self.size), b"\0")
            self.memory = memoryview(self.data)

    def retire(self) -> None:
        """Lets go of what is cached about it. No draw may use it afterwards."""
        for mesh in tuple(self.meshes):
            mesh.discard()

    @property
    def uploads_by_range(self) -> bool:
        """Whether to know exactly which bytes a draw reads may save uploading others."""
        return bool(self.stale and (self.dynamic or self.open_locks))

    def put_off_upload(self, size: int) -> bool:
        """Charges a draw that would copy this many bytes. Returns False once such draws have cost a full upload."""
        # A buffer that was only ever filled once is likely to stay as it is.
        if not (self.stale and (self.dynamic or self.handle or self.open_locks)):
            return False
        self.spent += size + _COPY_COST
        if self.spent <= UPLOAD_COST or self.open_locks:  # An open lock would outdate an upload at once.
            return True
        return self.spent <= UPLOAD_COST + self.stale.byte_count()

    def preload(self) -> None:
        self.upload(0, self.size)

    def upload(self, start: int, end: int) -> None:
        """Brings at least these bytes up to date in OpenGL."""
        ranges = self.stale.within(start, end)
        is_cheap = not self.open_locks and (not self.dynamic or self.stale.byte_count() <= UPLOAD_COST)
        if is_cheap or (ranges and not self.put_off_upload(end - start + UPLOAD_COST)):
            start, end = 0, self.size
            ranges = self.stale.within(start, end)
        for low, high in ranges:
            self._write(low, self._uploaded(low, high))
            self._context.counters.bytes_uploaded += high - low
        if not self.open_locks:  # Applications do draw from a buffer that they go on writing.
            self.stale.cut(start, end)

    def _uploaded(self, low: int, high: int) -> memoryview:
        return self.memory[low:high]

    def _write(self, offset: int, data: memoryview) -> None:
        """No write touches memory that an earlier draw reads: that would stall some drivers, and race on others."""
        context, calls = self._context, self._context.calls
        if self.object is None:
            context.sync("buffer upload")
            made = context.mgl.buffer(reserve=self.size, dynamic=self.dynamic)
            self.handle = context.objects.adopt(made)
            context.check_memory(self.size, f"a buffer of {self.size} bytes")
            self.object = made
        buffer = self.object.mglo
        if not (self._needs_fresh_memory or len(data) == self.size):  # The GPU copies it, in its turn among the draws.
            source = calls.uploads.buffer.mglo, len(data), calls.put(calls.uploads, data, 1)
            context.queue("buffer upload", (context.mgl.mglo.copy_buffer, buffer, *source, offset))
        elif len(data) <= MOST_QUEUED_BYTES:
            context.queue("buffer upload", (buffer.orphan, -1), (buffer.write, bytes(data), offset), size=len(data))
        else:
            context.sync("buffer upload")
            buffer.orphan(-1)
            buffer.write(data, offset)
        self.tracks_writes, self._needs_fresh_memory = True, False


class IndexBuffer(Buffer):
    """Draws check and use a second copy, so that writing through an old lock's view cannot get past the check."""

    def __init__(self, context: Context, size: int, dynamic: bool, index_size: int) -> None:
        super().__init__(context, size, dynamic)
        self.index_size, self.count, self.tracks_writes = index_size, size // index_size, True
        #: No index in OpenGL's copy is higher. Most draws need no closer look.
        self.highest = 0
        #: Names these contents of this buffer.
        self._version = next(_versions)
        self._parts = context.index_parts
        self._checked = memoryview(bytearray(size))
        self._unchecked = Ranges()

    def written(self, start: int, end: int, flags: int) -> None:
        self._unchecked.add(start, end)
        super().written(start, end, flags)

    def upload(self, start: int, end: int) -> None:
        self._copy_writes()
        super().upload(start, end)

    def part(self, first: int, count: int) -> IndexPart:
        if self._unchecked:
            self._copy_writes()
        return self._parts.get((self._version, first, count)) or self._new_part(first, count)

    def _new_part(self, first: int, count: int) -> IndexPart:
        indices = self._checked[first * self.index_size : (first + count) * self.index_size].tobytes()
        lowest, highest = index_extremes(indices, self.index_size)
        part = lowest, highest + 1 - lowest, indices, self.index_size
        self._parts.keep((self._version, first, count), part)
        return part

    def _uploaded(self, low: int, high: int) -> memoryview:
        first, end = low // self.index_size, min(-(-high // self.index_size), self.count)
        indices = np.frombuffer(self._checked, f"<u{self.index_size}", end - first, first * self.index_size)
        self.highest = int(indices.max(initial=0 if high - low == self.size else self.highest))
        return self._checked[low:high]

    def _copy_writes(self) -> None:
        for low, high in self._unchecked.within(0, self.size) if self._unchecked else ():
            self._version = next(_versions)
            self._checked[low:high] = self.memory[low:high]
            if self.open_locks:
                super().written(low, high, 0)
        if not self.open_locks:
            self._unchecked.clear()
