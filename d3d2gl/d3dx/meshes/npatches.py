"""N-patches: the curved triangles of Vlachos, Peters, Boyd and Mitchell (2001), made from positions and normals."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Numbers
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.meshes import topology
from d3d2gl.d3dx.meshes.base_mesh import contents
from d3d2gl.d3dx.meshes.geometry import Geometry, Indices, unit
from d3d2gl.d3dx.meshes.indices import adjacency_of, dword_buffer
from d3d2gl.d3dx.meshes.mesh import ID3DXMesh, MeshAndAdjacency, build_mesh_like
from d3d2gl.d3dx.meshes.vertices import NORMAL

__all__ = ["D3DXTessellateNPatches"]

MAX_TESSELLATED_FACES = 1 << 23

_UNBLENDABLE = (D3DDECLUSAGE_BLENDINDICES, D3DDECLUSAGE_BLENDWEIGHT)


def _lattice(segments: int) -> tuple[Indices, Indices]:
    """The points of one divided triangle, as whole barycentric coordinates, and its faces."""
    inside = np.add.outer(np.arange(segments + 1), np.arange(segments + 1)) <= segments
    numbers = inside.cumsum().reshape(inside.shape) - 1
    i, j = np.nonzero(inside)
    here, right, up, far = numbers[:-1, :-1], numbers[1:, :-1], numbers[:-1, 1:], numbers[1:, 1:]
    faces = np.stack([here, right, up], -1)[inside[1:, :-1]], np.stack([right, far, up], -1)[inside[1:, 1:]]
    return np.c_[segments - i - j, i, j], np.vstack(faces)


def _numbered(faces: Indices, count: int, lattice: Indices) -> Indices:
    """A number for each point of each face, the same where faces share it. The corners keep theirs."""
    segments = lattice[0].sum()
    ends = np.roll(faces, -1, 1)
    keys = np.minimum(faces, ends) * count + np.maximum(faces, ends)
    edges = np.unique(keys.ravel(), return_inverse=True)[1].reshape(-1, 3)
    numbers = count + faces.size * segments + np.arange(len(faces) * len(lattice)).reshape(len(faces), -1)
    for edge in range(3):
        on_edge = lattice[:, edge - 1] == 0
        steps = np.where((faces < ends)[:, edge, None], lattice[on_edge, edge], segments - lattice[on_edge, edge])
        numbers[:, on_edge] = count + edges[:, edge, None] * segments + steps % segments
    numbers[:, lattice.argmax(0)] = faces
    dense = np.unique(np.r_[np.arange(count), numbers.ravel()], return_inverse=True)[1]
    return dense[count:].reshape(numbers.shape)


def _curved_positions(
    points: NDArray[Any], normals: NDArray[Any], facing: tuple[Indices, Indices], weights: NDArray[Any]
) -> NDArray[Any]:
    def a_third_towards(step: int) -> NDArray[Any]:
        edges = np.roll(points, -step, 1) - points
        return np.asarray(points + (edges - normals * (edges * normals).sum(2, keepdims=True)) / 3)

    ahead, behind = a_third_towards(1), a_third_towards(-1)
    # At a crease the two faces would bend their edge differently and leave a crack, so both take the mean.
    own, theirs = facing[0], topology.next_corners(facing[1])
    mean = (ahead.reshape(-1, 3)[own] + behind.reshape(-1, 3)[theirs]) / 2
    ahead.reshape(-1, 3)[own] = behind.reshape(-1, 3)[theirs] = mean
    middle = (ahead + behind).sum(1, keepdims=True) / 4 - points.sum(1, keepdims=True) / 6
    squares = 3 * weights**2
    bernstein = weights**3, squares * np.roll(weights, -1, 1), squares * np.roll(weights, 1, 1), 6 * weights.prod(1)
    return np.asarray(np.column_stack(bernstein) @ np.concatenate([points, ahead, behind, middle], 1))


def _quadratic_normals(points: NDArray[Any], normals: NDArray[Any], weights: NDArray[Any]) -> NDArray[Any]:
    """In the middle of an edge, the mean of its ends' normals is mirrored in the plane across the edge."""
    edges, sums = unit(np.roll(points, -1, 1) - points), normals + np.roll(normals, -1, 1)
    middles = unit(sums - 2 * edges * (edges * sums).sum(2, keepdims=True))
    return np.asarray(weights**2 @ normals + weights * np.roll(weights, -1, 1) @ middles)


@explained
def D3DXTessellateNPatches(
    pMeshIn: ID3DXMesh, pAdjacencyIn: Numbers | Null, NumSegs: float, QuadraticInterpNormals: int = False
) -> MeshAndAdjacency:
    """Returns ``mesh, adjacency``."""
    source = contents(pMeshIn, "pMeshIn")
    if not (normal := source.element(NORMAL)):
        raise invalid_call("the mesh has no normals; clone it with D3DFVF_NORMAL and call D3DXComputeNormals first")
    if not math.isfinite(NumSegs) or len(source.faces) * max(NumSegs, 1) ** 2 > MAX_TESSELLATED_FACES:
        raise invalid_call(f"NumSegs is {NumSegs}, which gives more than the limit of {MAX_TESSELLATED_FACES:,} faces")
    segments, count, positions = max(int(NumSegs), 1), len(source.vertices), source.positions()
    adjacency = adjacency_of(source, pAdjacencyIn, "pAdjacencyIn")
    lattice, pattern = _lattice(segments)
    weights, numbers = lattice / segments, _numbered(source.faces, count, lattice)
    kept, first_places = np.unique(numbers, return_index=True)
    places = first_places[kept >= count]

    def added(values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each point of each face, those of the new vertices."""
        return values.reshape(numbers.size, -1)[places]

    nearest = added(source.faces[:, lattice.argmax(1)])[:, 0]
    fresh = source.with_vertices(nearest, source.faces)
    with np.errstate(all="ignore"):
        for element in source.elements:
            # Weights belong to their own vertex's bones, so with indices both come from the nearest corner.
            if element.Usage not in _UNBLENDABLE or not source.element((D3DDECLUSAGE_BLENDINDICES, 0)):
                fresh.write(element, added(weights @ source.read(element)[source.faces]))
        points, normals = positions.astype(np.float64)[source.faces], unit(source.read(normal)[:, :3])[source.faces]
        facing = topology.facing_edges(source.faces, adjacency, positions)
        curved = _curved_positions(points, normals, facing, weights).reshape(-1, 3)
        reps = topology.point_reps_from_adjacency(source.faces, adjacency, positions)
        joints = _numbered(reps[source.faces], count, lattice)
        # Both sides of a seam take the very same position.
        fresh.set_positions(added(curved[topology.first_equal_rows(joints.reshape(-1, 1))]))
        is_quadratic = arguments.dword(QuadraticInterpNormals, "QuadraticInterpNormals")
        blended = _quadratic_normals(points, normals, weights) if is_quadratic else weights @ normals
        fresh.write(normal, unit(added(blended)))
    vertices, subsets = np.vstack([source.vertices, fresh.vertices]), np.repeat(source.subsets, len(pattern))
    result = Geometry(source.elements, vertices, numbers[:, pattern].reshape(-1, 3), subsets)
    neighbours = topology.adjacency_from_point_reps(joints[:, pattern].reshape(-1, 3), np.arange(joints.max() + 1))
    return build_mesh_like(pMeshIn, result), dword_buffer(neighbours)
