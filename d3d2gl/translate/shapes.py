"""Which vertices a draw joins into which primitives."""

from functools import lru_cache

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

#: In bytes. Below the first, plain Python is quicker than numpy; above the second, hashing costs as much as looking.
_SHORT_LIST, _LONG_LIST = 256, 8192


def element_count(primitive_type: int, primitive_count: int) -> int:
    """How many vertices, or indices, a draw reads."""
    topology, step = PRIMITIVE_TYPES[primitive_type]
    return topology + step * (primitive_count - 1)


def primitives_in(primitive_type: int, elements: int) -> int:
    """How many whole primitives this many vertices, or indices, make."""
    topology, step = PRIMITIVE_TYPES[primitive_type]
    return max((elements - topology) // step + 1, 0)


def list_order(primitive_type: int, elements: int) -> NDArray[np.uint32]:
    """The whole primitives among this many vertices, or indices, as a point, line or triangle list.

    It keeps each primitive's winding, and puts first the vertex whose colour flat shading takes.
    """
    topology, step = PRIMITIVE_TYPES[primitive_type]
    n = np.arange(primitives_in(primitive_type, elements), dtype=np.uint32)
    if primitive_type == D3DPT_TRIANGLESTRIP:
        corners = [n, n + 1 + n % 2, n + 2 - n % 2]
    elif primitive_type == D3DPT_TRIANGLEFAN:
        corners = [n + 1, n + 2, np.zeros_like(n)]
    else:
        corners = [step * n + corner for corner in range(topology)]
    return np.stack(corners, 1).ravel()


def _extremes(indices: bytes, index_size: int) -> tuple[int, int]:
    if len(indices) <= _SHORT_LIST:
        values = sorted(memoryview(indices).cast("H" if index_size == 2 else "I"))
        return values[0], values[-1]
    array = np.frombuffer(indices, f"<u{index_size}")
    return int(array.min()), int(array.max())


_known_extremes = lru_cache(maxsize=512)(_extremes)


def index_extremes(indices: bytes, index_size: int) -> tuple[int, int]:
    """The lowest and the highest. Most applications draw the same few short lists again and again."""
    return (_known_extremes if len(indices) <= _LONG_LIST else _extremes)(indices, index_size)
