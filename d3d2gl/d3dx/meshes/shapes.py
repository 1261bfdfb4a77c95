"""D3DX's shapes: managed meshes of positions and normals, clockwise from outside. Round ones lie along the z axis.

Applications edit these meshes and pick on them, so vertices, faces and corners come in D3DX's order.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl import IDirect3DDevice9
from d3d2gl.api import arguments
from d3d2gl.api.errors import invalid_call
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.meshes.definitions import D3DXMESH_MANAGED
from d3d2gl.d3dx.meshes.geometry import Geometry, Indices, grid_faces, unit
from d3d2gl.d3dx.meshes.indices import dword_buffer
from d3d2gl.d3dx.meshes.mesh import MeshAndAdjacency, build_derived_mesh
from d3d2gl.d3dx.meshes.teapot import teapot
from d3d2gl.d3dx.meshes.topology import adjacency_from_point_reps, first_equal_rows

__all__ = [
    "D3DXCreateBox", "D3DXCreateCylinder", "D3DXCreatePolygon", "D3DXCreateSphere", "D3DXCreateTeapot",
    "D3DXCreateTorus",
]  # fmt: skip

MAX_SHAPE_VERTICES = 1 << 22

_UP = np.array([0.0, 0.0, 1.0])
# The corners of the sides at -x, +y, +x, -y, +z and -z, by the signs of their coordinates.
_BOX = """--- --+ -++ -+-   -+- -++ +++ ++-   ++- +++ +-+ +--   --+ --- +-- +-+   --+ +-+ +++ -++   --- -+- ++- +--"""


def read_lengths(**lengths: float) -> list[float]:
    values = [arguments.real(value, name) for name, value in lengths.items()]
    for name, value in zip(lengths, values, strict=True):
        if not 0 <= value < math.inf:
            raise invalid_call(f"{name} is {value}; it must be finite and not negative")
    return values


def _divisions(**counts: tuple[int, int]) -> list[int]:
    """Each count comes with the least that it may be."""
    values = [arguments.unsigned(value, name) for name, (value, _least) in counts.items()]
    for (name, (_given, least)), value in zip(counts.items(), values, strict=True):
        if value < least:
            raise invalid_call(f"{name} is {value}; it must be at least {least}")
    if math.prod(values) > MAX_SHAPE_VERTICES:
        raise invalid_call(f"{' times '.join(counts)} is past the limit of {MAX_SHAPE_VERTICES:,}")
    return values


def _turn(steps: int) -> NDArray[Any]:
    return np.arange(steps) * (2 * math.pi / steps)


def _rings(radii: Any, heights: Any, angles: NDArray[Any]) -> NDArray[Any]:
    """A ring of points about the z axis for each radius and height."""
    radii, heights = np.reshape(radii, (-1, 1)), np.reshape(heights, (-1, 1))
    return np.stack(np.broadcast_arrays(radii * np.cos(angles), radii * np.sin(angles), heights), -1).reshape(-1, 3)


def _closed_grid(first: int, rings: int, size: int) -> Indices:
    """The indices of consecutive rings, each with its first again at its end."""
    return first + size * np.arange(rings)[:, None] + np.arange(size + 1) % size


def _fan(hub: int, ring: Indices) -> Indices:
    return np.stack([np.full(len(ring) - 1, hub), ring[:-1], ring[1:]], 1)


def build_shape(
    device: Any, positions: NDArray[Any], normals: NDArray[Any], *faces: Indices, joints: Any = None
) -> MeshAndAdjacency:
    """Vertices with equal rows of ``joints`` are one point. So adjacency is the same when a length is zero."""
    geometry = Geometry.from_surface(positions, normals, np.vstack(faces))
    reps = np.arange(len(positions)) if joints is None else first_equal_rows(joints)
    adjacency = adjacency_from_point_reps(geometry.faces, reps)
    return build_derived_mesh(device, D3DXMESH_MANAGED, geometry), dword_buffer(adjacency)


@explained
def D3DXCreateBox(pDevice: IDirect3DDevice9, Width: float, Height: float, Depth: float) -> MeshAndAdjacency:
    """Returns ``mesh, adjacency``."""
    signs = np.array([[1 if sign == "+" else -1 for sign in corner] for corner in _BOX.split()])
    normals = np.repeat(signs.reshape(6, 4, 3).mean(1), 4, 0)
    faces: NDArray[Any] = (4 * np.arange(6)[:, None] + [0, 1, 2, 2, 3, 0]).reshape(-1, 3)
    return build_shape(
        pDevice, signs * read_lengths(Width=Width, Height=Height, Depth=Depth) / 2, normals, faces, joints=signs
    )


@explained
def D3DXCreatePolygon(pDevice: IDirect3DDevice9, Length: float, Sides: int) -> MeshAndAdjacency:
    """Returns ``mesh, adjacency``. ``Length`` is that of a side. The polygon lies in the xy plane and faces +z."""
    (length,), (sides,) = read_lengths(Length=Length), _divisions(Sides=(Sides, 3))
    points = np.vstack([0 * _UP, _rings(length / 2 / math.sin(math.pi / sides), 0, _turn(sides))])
    return build_shape(pDevice, points, np.tile(_UP, (sides + 1, 1)), _fan(0, _closed_grid(1, 1, sides)[0]))


@explained
def D3DXCreateSphere(pDevice: IDirect3DDevice9, Radius: float, Slices: int, Stacks: int) -> MeshAndAdjacency:
    """Returns ``mesh, adjacency``."""
    (radius,), (slices, stacks) = read_lengths(Radius=Radius), _divisions(Slices=(Slices, 2), Stacks=(Stacks, 2))
    latitudes = _turn(2 * stacks)[1:stacks]
    normals = np.vstack([_UP, _rings(np.sin(latitudes), np.cos(latitudes), math.pi / 2 - _turn(slices)), -_UP])
    grid = _closed_grid(1, stacks - 1, slices)
    faces = _fan(0, grid[0])[:, [0, 2, 1]], grid_faces(grid), _fan(len(normals) - 1, grid[-1])[:, [1, 2, 0]]
    return build_shape(pDevice, radius * normals, normals, *faces)


@explained
def D3DXCreateCylinder(
    pDevice: IDirect3DDevice9, Radius1: float, Radius2: float, Length: float, Slices: int, Stacks: int
) -> MeshAndAdjacency:
    """Returns ``mesh, adjacency``. ``Radius1`` is at the negative end."""
    low, high, length = read_lengths(Radius1=Radius1, Radius2=Radius2, Length=Length)
    slices, stacks = _divisions(Slices=(Slices, 2), Stacks=(Stacks, 1))
    angles = math.pi / 2 - _turn(slices)
    along = np.r_[0, np.linspace(0, 1, stacks + 1), 1]  # The caps have rings of their own, for their normals.
    rings = _rings(low + along * (high - low), (along - 0.5) * length, angles)
    points = np.vstack([-length / 2 * _UP, rings, length / 2 * _UP])
    cap, side = np.tile(_UP, (slices + 1, 1)), unit(_rings(length, low - high, angles))
    normals = np.vstack([-cap, np.tile(side, (stacks + 1, 1)), cap])
    grid = _closed_grid(1, stacks + 3, slices)
    faces = _fan(0, grid[0]), grid_faces(grid[1:-1])[:, [0, 2, 1]], _fan(len(points) - 1, grid[-1])[:, [1, 0, 2]]
    return build_shape(pDevice, points, normals, *faces, joints=np.vstack([-_UP, _rings(1, along, angles), 2 * _UP]))


@explained
def D3DXCreateTorus(
    pDevice: IDirect3DDevice9, InnerRadius: float, OuterRadius: float, Sides: int, Rings: int
) -> MeshAndAdjacency:
    """Returns ``mesh, adjacency``.

    ``InnerRadius`` is the tube's, and ``OuterRadius`` that of the circle through the tube's middle.
    """
    tube, circle = read_lengths(InnerRadius=InnerRadius, OuterRadius=OuterRadius)
    sides, rings = _divisions(Sides=(Sides, 3), Rings=(Rings, 3))
    outward, upward, angles = np.cos(_turn(sides)), np.sin(_turn(sides)), -_turn(rings)
    points, normals = _rings(circle + tube * outward, tube * upward, angles), _rings(outward, upward, angles)
    by_ring = np.arange(sides * rings).reshape(sides, rings).T.ravel()
    faces = grid_faces(_closed_grid(0, rings + 1, sides) % len(points))
    faces[1::2] = faces[1::2, [2, 0, 1]]
    return build_shape(pDevice, points[by_ring], normals[by_ring], faces)


@explained
def D3DXCreateTeapot(pDevice: IDirect3DDevice9) -> MeshAndAdjacency:
    """Returns ``mesh, adjacency``. Its lid points to +y and its spout to +x."""
    points, normals, faces = teapot()
    return build_shape(pDevice, points, normals, faces, joints=points.astype(np.float32))
