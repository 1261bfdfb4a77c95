"""Functions that work on a whole mesh: normals, picking and welding."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Numbers, Struct
from d3d2gl.api.errors import invalid_call, wrong_type
from d3d2gl.api.names import *
from d3d2gl.d3dx.buffer import BufferList
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.maths.values import read_vector3
from d3d2gl.d3dx.meshes import storage, topology
from d3d2gl.d3dx.meshes.base_mesh import ID3DXBaseMesh, contents
from d3d2gl.d3dx.meshes.definitions import *
from d3d2gl.d3dx.meshes.geometry import Geometry, Indices, smooth_normals
from d3d2gl.d3dx.meshes.indices import Remaps, adjacency_of, point_reps_of
from d3d2gl.d3dx.meshes.mesh import ID3DXMesh
from d3d2gl.d3dx.meshes.vertices import NORMAL, field_for

__all__ = ["D3DXComputeNormals", "D3DXIntersect", "D3DXIntersectSubset", "D3DXWeldVertices"]

Hits = tuple[bool, int, float, float, float, BufferList[D3DXINTERSECTINFO], int]
"""``hit, face, u, v, distance`` for the nearest hit, then all the hits and their number."""

_DEFAULT_EPSILON = 1e-6
_MOST_ROUNDS = 32


@explained
def D3DXComputeNormals(pMesh: ID3DXBaseMesh, pAdjacency: Numbers | Null = None) -> int:
    """With adjacency, vertices that are one point get one normal."""
    geometry = contents(pMesh)
    element, positions = geometry.element(NORMAL), geometry.positions()
    if element is None:
        raise invalid_call("the mesh's vertices have no normal; clone it with D3DFVF_NORMAL first")
    reps = np.arange(len(positions)) if pAdjacency is None else point_reps_of(geometry, pAdjacency)
    with np.errstate(all="ignore"):
        geometry.write(element, smooth_normals(positions, geometry.faces, reps))
    storage.upload(pMesh._vertex_buffer, geometry.vertices)
    return D3D_OK


def _intersect(geometry: Geometry, faces: Indices, position: Numbers, direction: Numbers) -> Hits:
    """``D3DXIntersectTri`` for many faces at once."""
    start, ray = np.array([read_vector3(position, "pRayPos"), read_vector3(direction, "pRayDir")], np.float64)
    origin, second, third = geometry.positions().astype(np.float64)[geometry.faces[faces].T]
    with np.errstate(all="ignore"):
        edge1, edge2, offset = second - origin, third - origin, start - origin
        p, q = np.cross(ray, edge2), np.cross(offset, edge1)
        u, v, distance = np.array([(offset * p).sum(1), q @ ray, (edge2 * q).sum(1)]) / (edge1 * p).sum(1)
        hit = np.flatnonzero((u >= 0) & (v >= 0) & (u + v <= 1) & (distance >= 0))
    hits = BufferList(D3DXINTERSECTINFO(faces[i], u[i], v[i], distance[i]) for i in hit)
    nearest = min(hits, key=lambda info: info.Dist, default=D3DXINTERSECTINFO(UNUSED32))
    return bool(hits), nearest.FaceIndex, nearest.U, nearest.V, nearest.Dist, hits, len(hits)


@explained
def D3DXIntersect(pMesh: ID3DXBaseMesh, pRayPos: Numbers, pRayDir: Numbers) -> Hits:
    """Returns ``hit, face, u, v, distance, all_hits, count``."""
    geometry = contents(pMesh)
    return _intersect(geometry, np.arange(len(geometry.faces)), pRayPos, pRayDir)


@explained
def D3DXIntersectSubset(pMesh: ID3DXBaseMesh, AttribId: int, pRayPos: Numbers, pRayDir: Numbers) -> Hits:
    """Returns ``hit, face, u, v, distance, all_hits, count``."""
    geometry = contents(pMesh)
    faces = np.flatnonzero(geometry.subsets == arguments.dword(AttribId, "AttribId"))
    return _intersect(geometry, faces, pRayPos, pRayDir)


def _epsilon(epsilons: D3DXWELDEPSILONS | None, usage: int, index: int) -> float:
    return _DEFAULT_EPSILON if epsilons is None else field_for(epsilons, (usage, index))


def _first_match(reps: Indices, values: NDArray[Any], tolerances: Any) -> Indices:
    """For each vertex, the first at the same point whose values are within the tolerances of its own."""
    result, left = np.arange(len(reps)), np.argsort(reps, kind="stable")
    for _ in range(_MOST_ROUNDS):
        leaders = left[np.searchsorted(reps[left], reps[left])]
        matched = (np.abs(values[left] - values[leaders]) <= tolerances).all(1) | (left == leaders)
        result[left[matched]] = leaders[matched]
        if not len(left := left[~matched]):
            return result
    # Each round settles one kind of vertex at each point, which is too slow where thousands of kinds meet.
    finite = left[np.isfinite(values[left]).all(1)]
    reaches = np.broadcast_to(tolerances, values.shape[1]).astype(np.float64)
    limits = reaches.tolist()

    def is_near(a: list[float], b: list[float]) -> bool:
        return all(abs(x - y) <= limit for x, y, limit in zip(a, b, limits, strict=True))

    if (reaches >= 0).all():
        result[finite] = finite[
            topology.first_nearby(reps[finite], values[finite].astype(np.float64), reaches, is_near)
        ]
    return result


def _weld(geometry: Geometry, reps: Indices, flags: int, epsilons: D3DXWELDEPSILONS | None) -> Indices:
    """The vertex that takes each one's place."""
    if flags & D3DXWELDEPSILONS_WELDALL:
        return reps
    tolerances = [_epsilon(epsilons, element.Usage, element.UsageIndex) for element in geometry.elements]
    if flags & D3DXWELDEPSILONS_WELDPARTIALMATCHES:
        for element, tolerance in zip(geometry.elements, tolerances, strict=True):
            values = geometry.read(element)
            geometry.write(element, values[_first_match(reps, values, tolerance)])
    return _first_match(reps, np.hstack([*map(geometry.read, geometry.elements)]), np.repeat(tolerances, 4))


@explained
def D3DXWeldVertices(
    pMesh: ID3DXMesh, Flags: int, pEpsilons: Struct | Null = None, pAdjacencyIn: Numbers | Null = None
) -> Remaps:
    """Returns ``adjacency, face_remap, vertex_remap``."""
    geometry, flags = contents(pMesh), arguments.dword(Flags, "Flags")
    if not isinstance(pMesh, ID3DXMesh):
        raise wrong_type("pMesh", "an ID3DXMesh", pMesh)
    epsilons = None if pEpsilons is None else arguments.structure(D3DXWELDEPSILONS, pEpsilons, "pEpsilons")
    adjacency = adjacency_of(geometry, pAdjacencyIn, "pAdjacencyIn")
    reps = topology.point_reps_from_adjacency(geometry.faces, adjacency, geometry.positions())
    with np.errstate(all="ignore"):
        replacements = _weld(geometry, reps, flags, epsilons)
    if flags & D3DXWELDEPSILONS_DONOTREMOVEVERTICES:
        geometry.vertices = geometry.vertices[replacements]
        return pMesh._reorder(geometry, 0, adjacency)
    geometry.faces = replacements[geometry.faces]
    # A sorted mesh stays sorted, and each of its subsets keeps vertices of its own unless the flag says otherwise.
    sorting = D3DXMESHOPT_ATTRSORT if pMesh.GetAttributeTable()[1] else 0
    sharing = D3DXMESHOPT_DONOTSPLIT if flags & D3DXWELDEPSILONS_DONOTSPLIT else 0
    return pMesh._reorder(geometry, D3DXMESHOPT_COMPACT | sorting | sharing, adjacency)
