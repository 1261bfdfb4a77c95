"""The arrays of DWORDs that applications give and get: adjacency, point representatives and remaps."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.errors import invalid_call
from d3d2gl.d3dx.buffer import ID3DXBuffer
from d3d2gl.d3dx.meshes import topology
from d3d2gl.d3dx.meshes.definitions import UNUSED32
from d3d2gl.d3dx.meshes.geometry import Geometry, Indices

Dwords = NDArray[np.uint32]
Remaps = tuple[Dwords, Dwords, ID3DXBuffer]
"""The new adjacency, which face each face was, and which vertex each vertex was."""


def dwords(values: Indices) -> Dwords:
    return values.astype(np.uint32).ravel()


def dword_buffer(values: Indices) -> ID3DXBuffer:
    return ID3DXBuffer(dwords(values).data)


def read_dwords(value: Any, count: int, name: str) -> Indices:
    values: Indices = arguments.number_array(value, "u4", name)[:count].astype(np.int64)
    if len(values) < count:
        raise invalid_call(f"{name} holds {len(values)} DWORDs; this mesh needs {count}")
    return values


def read_indices(value: Any, count: int, limit: int, name: str) -> Indices:
    """``count`` numbers that are below ``limit`` or ``UNUSED32``."""
    values = read_dwords(value, count, name)
    if len(wrong := values[(values >= limit) & (values != UNUSED32)]):
        raise invalid_call(f"{name} holds {wrong[0]}; for this mesh its numbers are below {limit}")
    return values


def adjacency_of(geometry: Geometry, given: Any = None, name: str = "pAdjacency") -> Indices:
    """The adjacency that the application gave or, for ``NULL``, that of equal positions."""
    if arguments.optional(given) is None:
        return topology.adjacency_from_point_reps(geometry.faces, topology.coincident(geometry.positions(), 0))
    return read_indices(given, geometry.faces.size, len(geometry.faces), name).reshape(-1, 3)


def point_reps_of(geometry: Geometry, given: Any = None, name: str = "pAdjacency") -> Indices:
    """For each vertex, the first that ``adjacency_of`` makes one point with it."""
    return topology.point_reps_from_adjacency(geometry.faces, adjacency_of(geometry, given, name), geometry.positions())
