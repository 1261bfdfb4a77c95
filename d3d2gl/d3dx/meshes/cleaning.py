"""Finds and mends what keeps a mesh from being a surface: bowties, and faces that lie back to back."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Numbers
from d3d2gl.api.errors import failure
from d3d2gl.d3dx.buffer import ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.meshes import topology
from d3d2gl.d3dx.meshes.base_mesh import contents
from d3d2gl.d3dx.meshes.definitions import *
from d3d2gl.d3dx.meshes.geometry import Geometry, Indices
from d3d2gl.d3dx.meshes.indices import Dwords, adjacency_of, dwords, read_dwords
from d3d2gl.d3dx.meshes.mesh import ID3DXMesh, build_mesh_like
from d3d2gl.d3dx.results import D3DXERR_INVALIDMESH

__all__ = ["D3DXCleanMesh", "D3DXValidMesh"]

Mask = NDArray[np.bool_]


def _repeated(rows: Indices) -> Mask:
    """Where a number stands more than once in its row of three."""
    return np.asarray((rows == np.roll(rows, 1, 1)) | (rows == np.roll(rows, -1, 1)))


def _doubled(adjacency: Indices) -> Mask:
    return np.asarray(_repeated(adjacency) & (adjacency != UNUSED32))


def _one_sided(adjacency: Indices) -> Mask:
    has_neighbour = adjacency != UNUSED32
    answers = adjacency[adjacency * has_neighbour] == np.arange(len(adjacency))[:, None, None]
    return np.asarray(has_neighbour & ~answers.any(2))


def _without_bowties(geometry: Geometry, adjacency: Indices) -> tuple[Indices, Indices]:
    """``split_vertices`` for the fans of faces around each vertex. A face without area is in the first fan."""
    faces = geometry.faces
    fans = topology.least_connected(faces.size, *topology.touching_corners(faces, adjacency, geometry.positions()))
    proper = ~_repeated(faces).any(1)
    split = faces.copy()
    old_vertices, split[proper] = topology.split_vertices(
        faces[proper], fans.reshape(-1, 3)[proper], len(geometry.vertices)
    )
    return old_vertices, split


def _some(kind: str, numbers: Indices, fault: str) -> Iterator[str]:
    if len(numbers):
        yield f"{kind} {numbers[0]} {fault}" + (f" (and {len(numbers) - 1} more)" if len(numbers) > 1 else "")


def _faults(geometry: Geometry, adjacency: Indices | None) -> Iterator[str]:
    def faces(mask: Mask, fault: str) -> Iterator[str]:
        return _some("face", np.flatnonzero(mask.any(1)), fault)

    yield from faces(_repeated(geometry.faces), "uses a vertex twice")
    if adjacency is None:
        return
    if (absent := (adjacency >= len(adjacency)) & (adjacency != UNUSED32)).any():
        yield from faces(absent, "has a neighbour that does not exist")
        return
    yield from faces(_one_sided(adjacency), "has a neighbour that does not name it in turn")
    yield from faces(_doubled(adjacency), "has the same neighbour twice, which D3DXCLEAN_BACKFACING mends")
    bowties = np.unique(_without_bowties(geometry, adjacency)[0][len(geometry.vertices) :])
    yield from _some("vertex", bowties, "is a bowtie, the apex of separate fans, which D3DXCLEAN_BOWTIES mends")


@explained
def D3DXValidMesh(pMeshIn: ID3DXMesh, pAdjacency: Numbers | Null = None) -> None:
    """Every fault is an error, whose message lists them, so there are never warnings to return."""
    geometry = contents(pMeshIn, "pMeshIn")
    adjacency = (
        None if pAdjacency is None else read_dwords(pAdjacency, geometry.faces.size, "pAdjacency").reshape(-1, 3)
    )
    if faults := "; ".join(_faults(geometry, adjacency)):
        raise failure(D3DXERR_INVALIDMESH, faults)


@explained
def D3DXCleanMesh(
    CleanType: int, pMeshIn: ID3DXMesh, pAdjacencyIn: Numbers | Null = None
) -> tuple[ID3DXMesh, Dwords, ID3DXBuffer | None]:
    """The mesh, its adjacency, and a text about the faults that remain. A sound mesh is returned itself."""
    geometry, flags = contents(pMeshIn, "pMeshIn"), arguments.dword(CleanType, "CleanType")
    adjacency, count = adjacency_of(geometry, pAdjacencyIn, "pAdjacencyIn"), len(geometry.vertices)
    adjacency[_one_sided(adjacency)] = UNUSED32
    if flags & D3DXCLEAN_BACKFACING and (doubled := _doubled(adjacency)).any():
        numbers = np.arange(len(adjacency))[:, None]
        is_second = (doubled & (adjacency < numbers)).any(1, keepdims=True)
        groups = np.broadcast_to(numbers * is_second, adjacency.shape)
        geometry = geometry.with_vertices(*topology.split_vertices(geometry.faces, groups, count))
        adjacency[doubled] = UNUSED32
        adjacency[_one_sided(adjacency)] = UNUSED32
    if flags & D3DXCLEAN_BOWTIES:
        geometry = geometry.with_vertices(*_without_bowties(geometry, adjacency))
    remaining = "".join(f"{fault}\n" for fault in _faults(geometry, adjacency))
    if len(geometry.vertices) == count:
        pMeshIn.AddRef()
    mesh = pMeshIn if len(geometry.vertices) == count else build_mesh_like(pMeshIn, geometry)
    return mesh, dwords(adjacency), ID3DXBuffer(remaining.encode() + b"\0") if remaining else None
