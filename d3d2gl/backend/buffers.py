"""Vertex and index data. Programs lock a copy in ordinary memory; OpenGL gets what a draw needs of it."""

from __future__ import annotations

import ctypes
from bisect import bisect_left, bisect_right
from ctypes import c_ssize_t
from typing import TYPE_CHECKING

import numpy as np

from d3d2gl.api.names import *
from d3d2gl.backend.context import Context
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.objects import Handle
from d3d2gl.translate import shapes
from d3d2gl.translate.shapes import Shape

if TYPE_CHECKING:
    from d3d2gl.backend.meshes import Mesh

#: What one more upload costs beside its data, as the number of bytes that could be copied in that time.
UPLOAD_COST = 128 << 10
_MOST_RANGES = 64
#: One index buffer's cached shapes are bounded by their indices, not their number: a level may draw thousands of short
#: ranges from it. A shape's own memory counts as the least.
_CACHED_INDICES, _LEAST_PER_SHAPE = 1 << 22, 128
_UNWAITING_WRITE = GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT | GL_MAP_UNSYNCHRONIZED_BIT
_start_of = (ctypes.c_char * 0).from_buffer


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

    def within(self, start: int, end: int) -> list[tuple[int, int]]:
        low, high = bisect_right(self, start), bisect_left(self, end)
        edges = iter([start] * (low & 1) + self[low:high] + [end] * (high & 1))
        return list(zip(edges, edges))  # noqa: B905

    def byte_count(self) -> int:
        return sum(self[1::2]) - sum(self[::2])


class Buffer:
    def __init__(self, context: Context, size: int, dynamic: bool) -> None:
        self._context = context
        self.size, self.dynamic = size, dynamic
        self.data = bytearray(size)
        #: What locks give. Views of it keep it alive, so they never dangle.
        self.memory = memoryview(self.data)
        self.open_locks = 0
        #: The OpenGL buffer. A dynamic buffer that is rewritten for each small draw never gets one.
        self.handle: Handle | None = None
        #: Where memory is newer than OpenGL's copy.
        self.stale = Ranges((0, size))
        #: What uploading all of that would cost, in the units of ``UPLOAD_COST``; 0 if there is none.
        self.upload_price = size + UPLOAD_COST
        #: Whether ``written`` must be called. While everything is stale, it would add nothing.
        self.tracks_writes = False
        #: What drawing without a full upload has cost since the last lock, in the units of ``UPLOAD_COST``.
        self.rent = 0
        self.meshes: set[Mesh] = set()
        #: Those of them that rely on the present contents. A ring's offsets make thousands, of which few do.
        self.dependants: set[Mesh] = set()
        self._needs_fresh_memory = True
        #: Whether draws in flight may read the stale bytes.
        self._overwrites = False

    def written(self, start: int, end: int, flags: int) -> None:
        if self.dependants:  # First, so that an interrupt leaves none that is wrong.
            for mesh in tuple(self.dependants):
                mesh.outdate(self)
            self.dependants.clear()
        if self._needs_fresh_memory:  # Everything is stale already.
            return
        if self.dynamic and flags & D3DLOCK_DISCARD or end - start >= self.size:
            self.stale[:], self.upload_price = (0, self.size), self.size + UPLOAD_COST
            self._needs_fresh_memory = True
            self.tracks_writes = isinstance(self, IndexBuffer)
        else:
            self._overwrites |= not (self.dynamic and flags & D3DLOCK_NOOVERWRITE)
            self.stale.add(start, end)
            self.upload_price = self.stale.byte_count() + UPLOAD_COST

    def make_room(self, size: int) -> None:
        """Gives locks memory past the end, which no draw uses. Views of the old memory are left behind."""
        if size > len(self.data):
            self.data = self.data.ljust(max(size, 2 * len(self.data) - self.size), b"\0")
            self.memory = memoryview(self.data)

    def retire(self) -> None:
        """Lets go of what is cached about it. No draw may use it afterwards."""
        for mesh in tuple(self.meshes):
            mesh.discard()

    def pays_to_upload(self, cost: int) -> bool:
        """Whether going without, once more at this cost, would have cost more in all than a full upload."""
        self.rent += cost
        return self.rent > self.upload_price and not self.open_locks  # An open lock would outdate it at once.

    def preload(self) -> None:
        self.upload(0, self.size)

    def upload(self, start: int, end: int) -> None:
        """Brings at least these bytes up to date in OpenGL."""
        ranges = self.stale.within(start, end)
        is_cheap = not self.open_locks and (not self.dynamic or self.upload_price <= 2 * UPLOAD_COST)
        if is_cheap or (ranges and self.pays_to_upload(end - start + UPLOAD_COST)):
            start, end = 0, self.size
            ranges = self.stale.within(start, end)
        if not ranges:
            return
        context, is_whole = self._context, ranges[0] == (0, self.size)
        context.sync("buffer upload")
        handle = self.handle or context.objects.generate("Buffers")
        context.gl.BindBuffer(GL_ARRAY_BUFFER, handle)
        if is_whole or self._needs_fresh_memory:  # Draws in flight keep the old memory, so nothing waits for them.
            data = self._uploaded(0, self.size) if is_whole else None
            usage = GL_DYNAMIC_DRAW if self.dynamic else GL_STATIC_DRAW
            context.gl.BufferData(GL_ARRAY_BUFFER, c_ssize_t(self.size), data, usage)
            if not self.handle:
                context.check_memory(self.size, f"a buffer of {self.size} bytes")
            self.handle, self.tracks_writes, self._overwrites, self._needs_fresh_memory = handle, True, False, False
        for low, high in ranges:
            if not is_whole:
                self._write(low, high)
            context.counters.bytes_uploaded += high - low
        if self.open_locks:  # Programs do draw from a buffer that they go on writing.
            self._overwrites = True
        else:
            self.stale.cut(start, end)
            if self.stale:
                self.upload_price = self.stale.byte_count() + UPLOAD_COST
            else:
                self.upload_price, self._overwrites = 0, False

    def _uploaded(self, low: int, high: int) -> ctypes.Array[ctypes.c_char]:
        """Where the bytes for OpenGL start."""
        return _start_of(self.data, low)

    def _write(self, low: int, high: int) -> None:
        gl, data, size = self._context.gl, self._uploaded(low, high), high - low
        # Apple's driver stalls on glBufferSubData if any part of the buffer is in use.
        if not self._overwrites and (address := gl.MapBufferRange(GL_ARRAY_BUFFER, low, size, _UNWAITING_WRITE)):
            try:
                ctypes.memmove(address, data, size)
            finally:
                gl.UnmapBuffer(GL_ARRAY_BUFFER)
        else:
            gl.BufferSubData(GL_ARRAY_BUFFER, c_ssize_t(low), c_ssize_t(size), data)


class IndexBuffer(Buffer):
    """Draws check and use a second copy, so that writing through an old lock's view cannot get past the check."""

    def __init__(self, context: Context, size: int, dynamic: bool, index_size: int) -> None:
        super().__init__(context, size, dynamic)
        self.index_size, self.count, self.tracks_writes = index_size, size // index_size, True
        #: No index in OpenGL's copy is higher. Most draws need no closer look.
        self.highest = 0
        #: Counts the writes.
        self.version = 0
        #: By plain shape and start index.
        self.shapes: dict[tuple[Shape, int], Shape] = {}
        self._checked = bytearray(size)
        self._unchecked = Ranges()
        self._room = 0

    def written(self, start: int, end: int, flags: int) -> None:
        self._unchecked.add(start, end)
        self.version += 1
        self.shapes.clear()
        super().written(start, end, flags)

    def upload(self, start: int, end: int) -> None:
        self._copy_writes()
        super().upload(start, end)

    def shape(self, plain: Shape, start_index: int) -> Shape:
        if shape := self.shapes.get((plain, start_index)):
            return shape
        self._copy_writes()
        start = start_index * self.index_size
        data = bytes(self._checked[start : start + plain.element_count * self.index_size])
        shape = shapes.indexed_shape(plain, data, self.index_size)
        if not self.open_locks:
            if self._room <= 0:
                self.shapes.clear()
                self._room = _CACHED_INDICES
            self._room -= max(plain.element_count, _LEAST_PER_SHAPE)
            self.shapes[plain, start_index] = shape
        return shape

    def _uploaded(self, low: int, high: int) -> ctypes.Array[ctypes.c_char]:
        first, end = low // self.index_size, min(-(-high // self.index_size), self.count)
        indices = np.frombuffer(self._checked, f"<u{self.index_size}", end - first, first * self.index_size)
        self.highest = int(indices.max(initial=0 if high - low == self.size else self.highest))
        return _start_of(self._checked, low)

    def _copy_writes(self) -> None:
        for low, high in self._unchecked.within(0, self.size) if self._unchecked else ():
            self._checked[low:high] = self.memory[low:high]
            if self.open_locks:
                self.version += 1
                super().written(low, high, 0)
        if not self.open_locks:
            self._unchecked.clear()
