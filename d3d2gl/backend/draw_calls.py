"""The OpenGL calls for a batch. moderngl makes every draw but those with a base vertex or many ranges, which it lacks.

A batch keeps its primitive type, because the order of a triangle's corners decides the last bit of its depth, and
OpenGL leaves that order to the driver. Only llvmpipe, whose order is known, gets runs of quads as one list.
"""

from __future__ import annotations

import functools
import struct
from collections.abc import Sequence
from ctypes import c_void_p
from itertools import accumulate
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


@functools.cache
def _quad_list(primitive_type: int) -> bytes:
    return (4 * np.arange(_MOST_QUADS)[:, None] + list_order(primitive_type, 4)).astype("<u2").tobytes()


@functools.lru_cache(maxsize=64)
def _counting(count: int) -> bytes:
    return np.arange(count, dtype="<u4").tobytes()


class DrawCalls:
    def __init__(self, gl: GL, calls: CallList, driver: Driver) -> None:
        self._gl, self._calls, self._is_software = gl, calls, driver.is_software
        #: llvmpipe turns the corners of a fan of four that has no indices, and of no other. So its fans get some.
        self.needs_indices = PRIMITIVES[D3DPT_TRIANGLEFAN] if driver.is_llvmpipe else None

    def with_base(self, index_size: int, mode: int, count: int, first: int, base: int, instances: int) -> Call:
        """The vertex array and its program must be bound."""
        start = c_void_p(first * index_size) if first else None
        return self._gl.DrawElementsInstancedBaseVertex, mode, count, _INDEX_TYPES[index_size], start, instances, base

    def for_batch(self, array: VertexArray, primitive: Primitive, ranges: list[Range], instances: int) -> list[Call]:
        """Only a single range has instances."""
        mode, index_size = primitive.mode, array.index_size
        counts, firsts, bases = zip(*ranges, strict=True)
        if not index_size:
            firsts, bases = bases, firsts
        is_one_run = bases.count(bases[0]) == len(bases) and firsts == tuple(accumulate(counts[:-1], initial=firsts[0]))
        if is_one_run and not primitive.extra:
            counts, firsts, bases = (sum(counts),), firsts[:1], bases[:1]
        elif not index_size and primitive.extra and primitive.topology == TRIANGLES:
            if self._is_software and is_one_run and 1 < counts.count(4) == len(counts) <= _MOST_QUADS:
                first = self._calls.put(self._calls.indices, _quad_list(primitive.type)[: 12 * len(counts)], 2)
                return [*array.binding, self.with_base(2, GL_TRIANGLES, 6 * len(counts), first, firsts[0], 1)]
            if primitive is self.needs_indices and 4 in counts:
                first = self._calls.put(self._calls.indices, _counting(max(counts)), 4)
                index_size, firsts, bases = 4, (first,) * len(counts), firsts
        if len(counts) > 1:
            return [*array.binding, self._many(index_size, mode, counts, firsts, bases)]
        count, first, base = counts[0], firsts[0], bases[0]
        parts = [(count, first)]
        if self._is_software and count > SLICE and mode == GL_TRIANGLES and instances == 1:
            parts = [(min(SLICE, count - done), first + done) for done in range(0, count, SLICE)]
        is_raw = bool(base) or index_size != array.index_size
        calls = [*array.binding] if is_raw else []
        for part in parts:
            draw = self.with_base(index_size, mode, *part, base, instances) if is_raw else None
            calls += draw or (array.render, mode, *part, instances), (self._gl.Flush,)
        return calls[:-1]

    def _many(
        self, index_size: int, mode: int, counts: Sequence[int], firsts: Sequence[int], bases: Sequence[int]
    ) -> Call:
        n = len(counts)
        ints = struct.Struct(f"{n}i").pack
        if not index_size:
            return self._gl.MultiDrawArrays, mode, ints(*firsts), ints(*counts), n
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
