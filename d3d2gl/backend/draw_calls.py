"""The OpenGL calls for a batch. moderngl makes every draw but those with a base vertex or many ranges, which it lacks.

A batch keeps its primitive type, because the order of a triangle's corners decides the last bit of its depth, and
OpenGL leaves that order to the driver. Only llvmpipe, whose order is known, gets runs of quads as one list.
"""

from __future__ import annotations

import functools
import struct
from collections.abc import Iterator, Sequence
from ctypes import c_ssize_t
from itertools import accumulate, repeat
from typing import TYPE_CHECKING

import numpy as np

from d3d2gl.api.names import *
from d3d2gl.backend.calls import Call, CallList
from d3d2gl.backend.gl import GL
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.native import Driver
from d3d2gl.backend.primitives import PRIMITIVES, Primitive
from d3d2gl.translate.shapes import TRIANGLES, list_order

if TYPE_CHECKING:
    from d3d2gl.backend.vertex_arrays import VertexArray

#: A count of indices, the first of them, and what is added to each; or a count of vertices, 0 and the first of them.
Range = tuple[int, int, int]
_INDEX_TYPES = {2: GL_UNSIGNED_SHORT, 4: GL_UNSIGNED_INT}
#: llvmpipe gets a long list in slices of this many indices, and draws the pixels of one while it shades the next.
SLICE = 3 * 8192
_MOST_QUADS = 4096
#: A bare int would have 32 bits.
_offset = c_ssize_t.from_param


@functools.cache
def _quad_list(primitive_type: int) -> bytes:
    return (4 * np.arange(_MOST_QUADS)[:, None] + list_order(primitive_type, 4)).astype("<u2").tobytes()


def ranges_after(last: Range, counts: list[int]) -> Iterator[Range]:
    """For draws without indices whose vertices follow one another."""
    return zip(counts, repeat(0), accumulate(counts, initial=last[2] + last[0]), strict=False)


def _are_one_run(starts: tuple[int, ...], counts: tuple[int, ...]) -> bool:
    return starts == tuple(accumulate(counts[:-1], initial=starts[0]))


class DrawCalls:
    def __init__(self, gl: GL, calls: CallList, driver: Driver) -> None:
        self._gl, self._calls, self._is_software = gl, calls, driver.is_software
        #: llvmpipe turns the corners of a fan of four that has no indices, and of no other. So its fans get some.
        self.needs_indices = PRIMITIVES[D3DPT_TRIANGLEFAN] if driver.is_llvmpipe else None

    def with_base(self, index_size: int, mode: int, count: int, first: int, base: int, instances: int) -> Call:
        """The vertex array and its program must be bound."""
        start = _offset(first * index_size) if first else None
        return self._gl.DrawElementsInstancedBaseVertex, mode, count, _INDEX_TYPES[index_size], start, instances, base

    def for_range(self, array: VertexArray, primitive: Primitive, part: Range, instances: int) -> list[Call]:
        (count, first, base), mode, index_size = part, primitive.mode, array.index_size
        if self._is_software and count > SLICE and mode == GL_TRIANGLES and instances == 1:
            return self._slices(array, primitive, part)
        if not index_size:
            if primitive is not self.needs_indices or count != 4:
                return [(array.render, mode, count, base, instances)]
            index_size, first = 4, self._put_counting(count)
        elif not base:
            return [(array.render, mode, count, first, instances)]
        return [*array.binding, self.with_base(index_size, mode, count, first, base, instances)]

    def for_run(self, array: VertexArray, primitive: Primitive, part: Range, more: Sequence[int]) -> list[Call]:
        """For a range and the counts of more, each of which starts where the last one ends."""
        (count, first, base), n = part, len(more) + 1
        if not primitive.extra:
            return self.for_range(array, primitive, (count + sum(more), first, base), 1)
        is_quads = count == 4 and more.count(4) == n - 1 and primitive.topology == TRIANGLES and not array.index_size
        if is_quads and self._is_software and n <= _MOST_QUADS:
            first = self._calls.put(self._calls.indices, _quad_list(primitive.type)[: 12 * n], 2)
            return [*array.binding, self.with_base(2, GL_TRIANGLES, 6 * n, first, base, 1)]
        counts = count, *more
        starts = tuple(accumulate(counts[:-1], initial=first if array.index_size else base))
        firsts, bases = (starts, (base,) * n) if array.index_size else ((0,) * n, starts)
        return self._apart(array, primitive, counts, firsts, bases)

    def for_ranges(self, array: VertexArray, primitive: Primitive, ranges: list[Range]) -> list[Call]:
        counts, firsts, bases = zip(*ranges, strict=True)
        starts, others = (firsts, bases) if array.index_size else (bases, firsts)
        if starts[1] == starts[0] + counts[0] and len(set(others)) == 1 and _are_one_run(starts, counts):
            return self.for_run(array, primitive, ranges[0], counts[1:])
        return self._apart(array, primitive, counts, firsts, bases)

    def _apart(
        self,
        array: VertexArray,
        primitive: Primitive,
        counts: Sequence[int],
        firsts: Sequence[int],
        bases: Sequence[int],
    ) -> list[Call]:
        index_size, n = array.index_size, len(counts)
        if primitive is self.needs_indices and not index_size and 4 in counts:
            index_size, firsts = 4, (self._put_counting(max(counts)),) * n
        return [*array.binding, self._many(index_size, primitive.mode, counts, firsts, bases)]

    def _slices(self, array: VertexArray, primitive: Primitive, part: Range) -> list[Call]:
        count, first, base = part
        calls: list[Call] = []
        for done in range(0, count, SLICE):
            start = (first + done, base) if array.index_size else (0, base + done)
            calls += *self.for_range(array, primitive, (min(SLICE, count - done), *start), 1), (self._gl.Flush,)
        return calls

    def _put_counting(self, count: int) -> int:
        return self._calls.put(self._calls.indices, struct.pack(f"{count}I", *range(count)), 4)

    def _many(
        self, index_size: int, mode: int, counts: Sequence[int], firsts: Sequence[int], bases: Sequence[int]
    ) -> Call:
        n = len(counts)
        ints = struct.Struct(f"{n}i").pack
        if not index_size:
            return self._gl.MultiDrawArrays, mode, ints(*bases), ints(*counts), n
        starts = struct.pack(f"{n}P", *[first * index_size for first in firsts])
        return (
            self._gl.MultiDrawElementsBaseVertex,
            mode,
            ints(*counts),
            _INDEX_TYPES[index_size],
            starts,
            n,
            ints(*bases),
        )
