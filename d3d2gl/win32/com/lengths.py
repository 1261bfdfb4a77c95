"""What the lengths in ``signatures.txt`` may call."""

from typing import Any

from d3d2gl.api.names import *

__all__ = ["corners", "edges", "index_size", "span", "vertices"]

#: How many vertices each primitive adds, and how many more the first one needs.
_CORNERS = {
    D3DPT_POINTLIST: (1, 0),
    D3DPT_LINELIST: (2, 0),
    D3DPT_LINESTRIP: (1, 1),
    D3DPT_TRIANGLELIST: (3, 0),
    D3DPT_TRIANGLESTRIP: (1, 2),
    D3DPT_TRIANGLEFAN: (1, 2),
}


def corners(primitive_type: int, count: int) -> int:
    each, more = _CORNERS.get(primitive_type, (0, 0))
    return count and each * count + more


def index_size(index_format: int) -> int:
    return 4 if index_format == D3DFMT_INDEX32 else 2


def span(count: int, stride: int, size: int) -> int:
    """The bytes from the first of some vectors to the end of the last."""
    return count and (count - 1) * stride + size


def edges(mesh: Any) -> int:
    return 3 * mesh.GetNumFaces() if mesh else 0


def vertices(mesh: Any) -> int:
    return mesh.GetNumVertices() if mesh else 0
