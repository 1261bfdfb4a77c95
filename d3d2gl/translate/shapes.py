"""Which vertices a draw joins into which primitives. As plain lists, draws of any type can be merged."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.names import *

#: A topology is the number of vertices in one primitive.
POINTS, LINES, TRIANGLES = 1, 2, 3
MAX_PRIMITIVE_COUNT = 0x555555
MAX_VERTEX_INDEX = 0xFFFFFF

#: For each primitive type: its topology, and the vertices that each further primitive takes.
PRIMITIVE_TYPES = {
    D3DPT_POINTLIST: (POINTS, 1),
    D3DPT_LINELIST: (LINES, 2),
    D3DPT_LINESTRIP: (LINES, 1),
    D3DPT_TRIANGLELIST: (TRIANGLES, 3),
    D3DPT_TRIANGLESTRIP: (TRIANGLES, 1),
    D3DPT_TRIANGLEFAN: (TRIANGLES, 1),
}
INDEX_SIZES = {D3DFMT_INDEX16: 2, D3DFMT_INDEX32: 4}

_CACHED_SHAPES = 1024
_LARGEST_CACHED_LIST = 3072
_LARGEST_REPEATED = 8
_NO_INDICES = np.zeros(0, np.uint32)


def element_count(primitive_type: int, primitive_count: int) -> int:
    """How many vertices, or indices, a draw reads."""
    topology, step = PRIMITIVE_TYPES[primitive_type]
    return topology + step * (primitive_count - 1)


def primitives_in(primitive_type: int, elements: int) -> int:
    """How many whole primitives this many vertices, or indices, make."""
    topology, step = PRIMITIVE_TYPES[primitive_type]
    return max((elements - topology) // step + 1, 0)


def _list_order(primitive_type: int, primitive_count: int) -> NDArray[np.uint32]:
    """Keeps each primitive's winding, and puts first the vertex whose colour flat shading takes."""
    n = np.arange(primitive_count, dtype=np.uint32)
    if primitive_type == D3DPT_TRIANGLESTRIP:
        corners = [n, n + 1 + n % 2, n + 2 - n % 2]
    elif primitive_type == D3DPT_TRIANGLEFAN:
        corners = [n + 1, n + 2, np.zeros_like(n)]
    else:
        corners = [n, n + 1]
    return np.stack(corners, 1).ravel()


class Shape:
    """The primitives of one draw, which use ``vertex_count`` vertices from ``first_vertex`` on."""

    __slots__ = (
        "_indices", "_list", "_repeated", "element_count", "first_vertex", "is_indexed", "is_list", "primitive_count",
        "primitive_type", "topology", "vertex_count", "weight",
    )  # fmt: skip

    def __init__(self, primitive_type: int, primitive_count: int, indices: NDArray[Any] | None = None) -> None:
        self.primitive_type = primitive_type
        self.primitive_count = primitive_count
        self.topology, step = PRIMITIVE_TYPES[primitive_type]
        self.element_count = element_count(primitive_type, primitive_count)
        self.is_list = step == self.topology
        self.is_indexed = indices is not None
        self.first_vertex = 0 if indices is None else int(indices.min())
        self.vertex_count = self.element_count if indices is None else int(indices.max()) + 1 - self.first_vertex
        self.weight = max(self.vertex_count, self.element_count)
        self._indices = indices
        self._list: NDArray[np.uint32] | None = None
        self._repeated = _NO_INDICES

    def list_indices(self) -> NDArray[np.uint32]:
        """The same primitives as a point, line or triangle list, counted from ``first_vertex``."""
        if self._list is not None:
            return self._list
        if self._indices is None:
            indices = np.arange(self.element_count, dtype=np.uint32)
        else:
            indices = self._indices.astype(np.uint32) - np.uint32(self.first_vertex)
        if not self.is_list:
            indices = indices[_list_order(self.primitive_type, self.primitive_count)]
        if len(indices) <= _LARGEST_CACHED_LIST:
            self._list = indices
        return indices

    def repeated_indices(self, copies: int) -> NDArray[np.uint32]:
        """``merged_indices`` for draws that all have this shape. Runs of quads are so common that theirs are kept."""
        if copies == 1:
            return self.list_indices()
        indices, count = self._repeated, copies * self.primitive_count * self.topology
        if len(indices) < count:
            starts = np.arange(copies, dtype=np.uint32) * np.uint32(self.vertex_count)
            indices = (starts[:, None] + self.list_indices()).ravel()
            if self.vertex_count <= _LARGEST_REPEATED:
                self._repeated = indices
        return indices[:count]


def _remember(cache: dict[Any, Shape], key: object, shape: Shape) -> Shape:
    if len(cache) >= _CACHED_SHAPES:
        cache.clear()
    cache[key] = shape
    return shape


#: Shapes without indices, by primitive type and count. Finding a draw here also proves its arguments valid.
plain_shapes: dict[int, dict[int, Shape]] = {primitive_type: {} for primitive_type in PRIMITIVE_TYPES}
_indexed_shapes: dict[tuple[int, int, bytes], Shape] = {}


def plain_shape(primitive_type: int, primitive_count: int) -> Shape:
    known = plain_shapes[primitive_type]
    return known.get(primitive_count) or _remember(known, primitive_count, Shape(primitive_type, primitive_count))


def indexed_shape(plain: Shape, index_data: bytes, index_size: int) -> Shape:
    """The shape that these indices give to a draw."""
    if plain.element_count > _LARGEST_CACHED_LIST:
        return Shape(plain.primitive_type, plain.primitive_count, np.frombuffer(index_data, f"<u{index_size}"))
    key = plain.primitive_type, index_size, index_data
    if shape := _indexed_shapes.get(key):
        return shape
    shape = Shape(plain.primitive_type, plain.primitive_count, np.frombuffer(index_data, f"<u{index_size}"))
    return _remember(_indexed_shapes, key, shape)


def merged_indices(shapes: list[Shape]) -> NDArray[np.uint32]:
    """One index list for draws whose vertices lie one after another."""
    lists = [shape.list_indices() for shape in shapes]
    starts = np.cumsum([0] + [shape.vertex_count for shape in shapes[:-1]], dtype=np.uint32)
    return np.concatenate(lists) + np.repeat(starts, [len(indices) for indices in lists])
