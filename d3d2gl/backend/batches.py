"""The three ways in which neighbouring draws become one OpenGL draw.

A draw is always added to the call list as if it were alone. If the next one comes before any change of state, a batch
is made, which later replaces that call. Either way it is the same program, so merging cannot change a pixel.
"""

from array import array
from ctypes import c_void_p

from d3d2gl.api.names import *
from d3d2gl.backend.calls import Call, CallList
from d3d2gl.backend.gl import GL
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.programs import Program
from d3d2gl.translate.shapes import LINES, POINTS, TRIANGLES, Shape, merged_indices

MODES = {
    D3DPT_POINTLIST: GL_POINTS,
    D3DPT_LINELIST: GL_LINES,
    D3DPT_LINESTRIP: GL_LINE_STRIP,
    D3DPT_TRIANGLELIST: GL_TRIANGLES,
    D3DPT_TRIANGLESTRIP: GL_TRIANGLE_STRIP,
    D3DPT_TRIANGLEFAN: GL_TRIANGLE_FAN,
}
#: What an OpenGL draw takes of a burst, beside its vertices.
DRAW_WEIGHT = 22
#: Meshes have fewer pixels to a vertex than sprites, and take no memory in the list.
_RESIDENT_PER_STREAMED = 6
_LIST_MODES = {POINTS: GL_POINTS, LINES: GL_LINES, TRIANGLES: GL_TRIANGLES}
_INDEX_TYPES = {2: GL_UNSIGNED_SHORT, 4: GL_UNSIGNED_INT}


class Draw:
    """``count`` vertices from ``first`` on or, if there is an ``index_size``, that many indices."""

    __slots__ = ("base", "call", "count", "first", "index_size", "mode", "weight")

    def __init__(self, gl: GL, mode: int, count: int, first: int, index_size: int = 0, base: int = 0) -> None:
        self.mode, self.count, self.first, self.index_size, self.base = mode, count, first, index_size, base
        self.weight = count // _RESIDENT_PER_STREAMED + DRAW_WEIGHT
        self.call: Call
        if not index_size:
            self.call = gl.DrawArrays, mode, first, count
        elif base:
            self.call = gl.DrawElementsBaseVertex, mode, count, *self._indices(), base
        else:
            self.call = gl.DrawElements, mode, count, *self._indices()

    def _indices(self) -> tuple[int, c_void_p | None]:
        return _INDEX_TYPES[self.index_size], c_void_p(self.first * self.index_size) if self.first else None

    def instanced(self, gl: GL, instances: int) -> Call:
        if self.index_size:
            return gl.DrawElementsInstancedBaseVertex, self.mode, self.count, *self._indices(), instances, self.base
        return gl.DrawArraysInstanced, self.mode, self.first, self.count, instances


class _Batch:
    def __init__(self, gl: GL, calls: CallList) -> None:
        self._gl, self._calls, self._place = gl, calls, len(calls.waiting) - 1


class MultiDraw(_Batch):
    """Ranges of one mesh, with one primitive type."""

    def __init__(self, gl: GL, calls: CallList, first: Draw) -> None:
        super().__init__(gl, calls)
        self.mode, self.draws = first.mode, [first]

    @property
    def size(self) -> int:
        return len(self.draws)

    def finish(self) -> None:
        gl, draws, index_size = self._gl, self.draws, self.draws[0].index_size
        counts = array("i", [draw.count for draw in draws]).tobytes()
        call: Call
        if index_size:
            offsets = bytes((c_void_p * len(draws))(*[draw.first * index_size for draw in draws]))
            bases = array("i", [draw.base for draw in draws]).tobytes()
            index_type = _INDEX_TYPES[index_size]
            call = gl.MultiDrawElementsBaseVertex, self.mode, counts, index_type, offsets, len(draws), bases
        else:
            firsts = array("i", [draw.first for draw in draws]).tobytes()
            call = gl.MultiDrawArrays, self.mode, firsts, counts, len(draws)
        self._calls.waiting[self._place] = call


class Instances(_Batch):
    """One draw, repeated with the records that follow its own."""

    def __init__(self, gl: GL, calls: CallList, draw: Draw, program: Program) -> None:
        super().__init__(gl, calls)
        self._draw, self._records, self._record = draw, calls.records, program.record
        self.size, self.capacity = 1, program.capacity
        calls.has_record = False  # The first instance's stays bound.

    def add(self) -> None:
        self._records += self._record
        self.size += 1

    def finish(self) -> None:
        self._calls.waiting[self._place] = self._draw.instanced(self._gl, self.size)


class Streamed(_Batch):
    """Draws whose vertices were copied one after another, joined by one index list whatever their primitive types."""

    def __init__(self, gl: GL, calls: CallList, shape: Shape) -> None:
        super().__init__(gl, calls)
        self.shapes, self.topology = [shape], shape.topology
        _, _, self._first_vertex, _ = calls.waiting[-1]  # a glDrawArrays

    @property
    def size(self) -> int:
        return len(self.shapes)

    def draw(self) -> Draw:
        shapes, shape, stream = self.shapes, self.shapes[0], self._calls.indices
        mode, is_uniform = _LIST_MODES[shape.topology], shapes.count(shape) == len(shapes)
        if is_uniform and shape.is_list and not shape.is_indexed:
            return Draw(self._gl, mode, len(shapes) * shape.vertex_count, self._first_vertex)
        indices = shape.repeated_indices(len(shapes)) if is_uniform else merged_indices(shapes)
        first = len(stream) // 4
        stream += indices.data
        return Draw(self._gl, mode, len(indices), first, 4, self._first_vertex)

    def finish(self) -> None:
        self._calls.waiting[self._place] = self.draw().call
