"""The device's objects that hold a mesh."""

from typing import Any

import numpy as np

from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.d3dx.meshes.declarations import Elements, matching_fvf, vertex_size
from d3d2gl.d3dx.meshes.definitions import *

MAX_16_BIT_VERTICES = 0xFFFF
MAX_VERTICES = 1 << 28  # What the largest buffer holds of the smallest vertex

_SHARED_USAGES = {
    D3DXMESH_DONOTCLIP: D3DUSAGE_DONOTCLIP,
    D3DXMESH_POINTS: D3DUSAGE_POINTS,
    D3DXMESH_RTPATCHES: D3DUSAGE_RTPATCHES,
    D3DXMESH_NPATCHES: D3DUSAGE_NPATCHES,
}
_VERTEX_USAGES = _SHARED_USAGES | {
    D3DXMESH_VB_WRITEONLY: D3DUSAGE_WRITEONLY,
    D3DXMESH_VB_DYNAMIC: D3DUSAGE_DYNAMIC,
    D3DXMESH_VB_SOFTWAREPROCESSING: D3DUSAGE_SOFTWAREPROCESSING,
}
_INDEX_USAGES = _SHARED_USAGES | {
    D3DXMESH_IB_WRITEONLY: D3DUSAGE_WRITEONLY,
    D3DXMESH_IB_DYNAMIC: D3DUSAGE_DYNAMIC,
    D3DXMESH_IB_SOFTWAREPROCESSING: D3DUSAGE_SOFTWAREPROCESSING,
}
_VERTEX_POOLS = {D3DXMESH_VB_SYSTEMMEM: D3DPOOL_SYSTEMMEM, D3DXMESH_VB_MANAGED: D3DPOOL_MANAGED}
_INDEX_POOLS = {D3DXMESH_IB_SYSTEMMEM: D3DPOOL_SYSTEMMEM, D3DXMESH_IB_MANAGED: D3DPOOL_MANAGED}


def _usage(options: int, table: dict[int, int]) -> int:
    return sum(usage for option, usage in table.items() if options & option)


def _pool(options: int, table: dict[int, int]) -> int:
    return next((pool for option, pool in table.items() if options & option), D3DPOOL_DEFAULT)


def index_type(options: int) -> np.dtype[Any]:
    return np.dtype("u4" if options & D3DXMESH_32BIT else "u2")


def wide_enough(options: int, vertices: int) -> int:
    return options | D3DXMESH_32BIT if vertices > MAX_16_BIT_VERTICES else options


def create_vertex_buffer(device: Any, options: int, count: int, elements: Elements) -> Any:
    size, usage = count * vertex_size(elements), _usage(options, _VERTEX_USAGES)
    return device.CreateVertexBuffer(size, usage, matching_fvf(elements), _pool(options, _VERTEX_POOLS))


def create_index_buffer(device: Any, options: int, count: int) -> Any:
    size, usage = count * index_type(options).itemsize, _usage(options, _INDEX_USAGES)
    index_format = D3DFMT_INDEX32 if options & D3DXMESH_32BIT else D3DFMT_INDEX16
    return device.CreateIndexBuffer(size, usage, index_format, _pool(options, _INDEX_POOLS))


def check_layout(elements: Elements) -> None:
    if not elements:
        raise invalid_call("the vertex format is empty")
    if any(element.Stream for element in elements):
        raise invalid_call("a mesh keeps its vertices in one buffer, so every element must be in stream 0")


def check_counts(options: int, faces: int, vertices: int) -> None:
    if not faces or not vertices:
        raise invalid_call(f"a mesh needs faces and vertices, and this one would have {faces} and {vertices}")
    if vertices > MAX_16_BIT_VERTICES and not options & D3DXMESH_32BIT:
        raise invalid_call(f"{vertices} vertices need the option D3DXMESH_32BIT")


def download(buffer: Any) -> bytearray:
    data = bytearray(buffer.Lock(0, 0, D3DLOCK_READONLY))
    buffer.Unlock()
    return data


def upload(buffer: Any, data: Any) -> None:
    memcpy(buffer.Lock(0, 0, 0), data)
    buffer.Unlock()
