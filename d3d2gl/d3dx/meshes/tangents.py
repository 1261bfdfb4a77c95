"""Tangent frames.

Each corner of each face has a share in a normal and in the two directions in which u and v grow. Corners that touch
and agree form a group, which gets the mean. A vertex whose corners end up in several groups is split.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Numbers
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.d3dx.buffer import ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.meshes import storage, topology
from d3d2gl.d3dx.meshes.base_mesh import contents
from d3d2gl.d3dx.meshes.definitions import *
from d3d2gl.d3dx.meshes.geometry import Geometry, Indices, corner_angles, face_normals, sums_by, unit
from d3d2gl.d3dx.meshes.indices import adjacency_of, dword_buffer
from d3d2gl.d3dx.meshes.mesh import ID3DXMesh, build_mesh_like
from d3d2gl.d3dx.meshes.vertices import NORMAL
from d3d2gl.d3dx.textures.names import D3DX_DEFAULT

__all__ = ["D3DXComputeTangent", "D3DXComputeTangentFrame", "D3DXComputeTangentFrameEx"]

Vectors = NDArray[Any]

_EXCLUSIVE_OPTIONS = {
    "DONT_ORTHOGONALIZE, ORTHOGONALIZE_FROM_U and ORTHOGONALIZE_FROM_V": (
        D3DXTANGENT_DONT_ORTHOGONALIZE | D3DXTANGENT_ORTHOGONALIZE_FROM_U | D3DXTANGENT_ORTHOGONALIZE_FROM_V
    ),
    "WEIGHT_BY_AREA and WEIGHT_EQUAL": D3DXTANGENT_WEIGHT_BY_AREA | D3DXTANGENT_WEIGHT_EQUAL,
}
_NO_LENGTH = 1e-6


def _dot(a: Vectors, b: Vectors) -> Vectors:
    return np.asarray(np.einsum("...i,...i", a, b))


def _across(vectors: Vectors, normals: Vectors) -> Vectors:
    """Unit vectors in the normals' planes, or zero. ``vectors`` has two for each normal, none longer than 1."""
    flat = vectors - normals[:, None] * _dot(vectors, normals[:, None])[..., None]
    return np.where(_dot(flat, flat)[..., None] > _NO_LENGTH**2, unit(flat), 0)


def _face_directions(corners: Vectors, coordinates: Vectors, options: int) -> tuple[Vectors, Vectors]:
    """For each face, the directions of the gradients of u and v, and the lengths of the partial derivatives.

    The reference speaks of partial derivatives throughout, but Microsoft's library gives the gradients' directions.
    """
    edges, steps = corners[:, 1:] - corners[:, :1], coordinates[:, 1:] - coordinates[:, :1]
    wraps = np.array([options & D3DXTANGENT_WRAP_U, options & D3DXTANGENT_WRAP_V], bool)
    steps = steps - np.round(steps) * wraps
    normals = face_normals(corners)
    duals = np.stack([np.cross(edges[:, 1], normals), np.cross(normals, edges[:, 0])], 1)
    (u1, v1), (u2, v2) = steps.transpose(1, 2, 0)
    partials = np.array([[v2, -v1], [-u2, u1]]).transpose(2, 0, 1) @ edges / (u1 * v2 - u2 * v1)[:, None, None]
    lengths = np.nan_to_num(np.linalg.norm(partials, axis=2), posinf=0)
    return np.nan_to_num(unit(steps.transpose(0, 2, 1) @ duals)), lengths


def _corner_weights(corners: Vectors, options: int) -> Vectors:
    if options & D3DXTANGENT_WEIGHT_BY_AREA:
        return np.repeat(np.nan_to_num(np.linalg.norm(face_normals(corners), axis=1)), 3)
    if options & D3DXTANGENT_WEIGHT_EQUAL:
        return np.ones(3 * len(corners))
    return np.asarray(np.nan_to_num(corner_angles(corners).ravel()))


@dataclass
class _Corners:
    """The corners of a mesh's faces, and the pairs of them that may share a vector."""

    weights: Vectors
    own: Indices
    theirs: Indices

    @staticmethod
    def of(geometry: Geometry, adjacency: Indices, weights: Vectors) -> "_Corners":
        own, theirs = topology.touching_corners(geometry.faces, adjacency, geometry.positions())
        # Fans that share only a vertex are compared too, through one corner of each.
        vertices, fans = geometry.faces.reshape(-1, 1), topology.least_connected(len(weights), own, theirs)
        leaders = np.unique(topology.first_equal_rows(np.c_[vertices, fans]))
        return _Corners(weights, np.r_[own, leaders], np.r_[theirs, topology.first_equal_rows(vertices)[leaders]])

    def part_where_unlike(self, vectors: Vectors, least_cosine: float) -> None:
        """A zero vector has no direction, and so is like every other."""
        present = _dot(vectors, vectors) > 0
        alike = _dot(vectors[self.own], vectors[self.theirs]) > least_cosine
        kept = alike | ~present[self.own] | ~present[self.theirs]
        self.own, self.theirs = self.own[kept], self.theirs[kept]

    def groups(self) -> Indices:
        return topology.least_connected(len(self.weights), self.own, self.theirs)

    def means(self, groups: Indices, values: Vectors) -> Vectors:
        """For each corner, the weighted mean of the rows in its group that are not zero."""
        weights = self.weights * values.any(1)
        totals = np.bincount(groups, weights, len(groups))[:, None]
        sums = sums_by(groups, values * weights[:, None], len(groups))
        return np.asarray(sums / np.where(totals > 0, totals, 1))[groups]


def _orthogonal(partials: Vectors, normals: Vectors, options: int) -> Vectors:
    """Where the coordinates give no direction, any frame about the normal is better than none."""
    u, v = partials[:, 0], partials[:, 1]
    u_from_v = np.cross(v, normals)
    spare = unit(np.cross(normals, np.eye(3)[np.abs(normals).argmin(1)]))
    hand = np.ones((len(u), 1))
    if options & D3DXTANGENT_ORTHOGONALIZE_FROM_U:
        choices = [u, u_from_v]
    elif options & D3DXTANGENT_ORTHOGONALIZE_FROM_V:
        choices = [u_from_v, u]
    else:  # Both turn by the same angle, and a mirrored frame stays mirrored.
        hand[_dot(u, u_from_v) < 0] = -1
        choices = [u + hand * u_from_v]
    u = unit(np.select([choice.any(1, keepdims=True) for choice in choices], choices, spare))
    return np.stack([u, hand * np.cross(normals, u)], 1)


def _frames(
    geometry: Geometry, coordinates: Vectors | None, adjacency: Indices, options: int, thresholds: list[float]
) -> tuple[Indices, Vectors]:
    """Each corner's group, and its normal followed, if there are coordinates, by its two partials."""
    partial_threshold, singular_threshold, normal_threshold = thresholds
    points = geometry.positions().astype(np.float64)[geometry.faces]
    corners = _Corners.of(geometry, adjacency, _corner_weights(points, options))
    if options & D3DXTANGENT_CALCULATE_NORMALS:
        normals = np.repeat(np.nan_to_num(unit(face_normals(points))), 3, 0)
        corners.part_where_unlike(normals, normal_threshold)
        normals = unit(corners.means(corners.groups(), normals)) * (-1 if options & D3DXTANGENT_WIND_CW else 1)
    elif element := geometry.element(NORMAL):
        normals = np.nan_to_num(unit(geometry.read(element)[:, :3].astype(np.float64)))[geometry.faces.ravel()]
        corners.part_where_unlike(normals, normal_threshold)
    else:
        raise invalid_call("the mesh has no normals; give it some, or add D3DXTANGENT_CALCULATE_NORMALS")
    if coordinates is None:
        return corners.groups(), normals[:, None]

    directions, lengths = (np.repeat(x, 3, 0) for x in _face_directions(points, coordinates[geometry.faces], options))
    shares = _across(directions, normals)
    for axis in range(2):
        corners.part_where_unlike(shares[:, axis], partial_threshold)
    groups = corners.groups()
    means = np.stack([corners.means(groups, shares[:, axis]) for axis in range(2)], 1)
    # Where directions cancel out, as at the pole of a sphere, each face keeps its own.
    cancels = (np.linalg.norm(means, axis=2) <= singular_threshold) & shares.any(2)
    is_singular = np.isin(groups, groups[cancels.any(1)])
    groups = np.where(is_singular, np.arange(len(groups)), groups)
    partials = _across(np.where(is_singular[:, None, None], shares, means), normals)
    if not options & D3DXTANGENT_DONT_ORTHOGONALIZE:
        partials = _orthogonal(partials, normals, options)
    if options & D3DXTANGENT_DONT_NORMALIZE_PARTIALS:
        partials = partials * corners.means(groups, lengths)[..., None]
    return groups, np.concatenate([normals[:, None], partials], 1)


def _element(geometry: Geometry, usage: int, index: int, purpose: str) -> D3DVERTEXELEMENT9 | None:
    semantic = arguments.dword(usage, f"the usage for {purpose}"), arguments.dword(index, f"the index for {purpose}")
    if semantic[0] == D3DX_DEFAULT:
        return None
    if element := geometry.element(semantic):
        return element
    missing = f"no element of usage {semantic[0]} and index {semantic[1]} for {purpose}"
    raise invalid_call(f"the mesh's vertices have {missing}; clone it with a declaration that has one")


@explained
def D3DXComputeTangentFrameEx(
    pMesh: ID3DXMesh,
    dwTextureInSemantic: int,
    dwTextureInIndex: int,
    dwUPartialOutSemantic: int,
    dwUPartialOutIndex: int,
    dwVPartialOutSemantic: int,
    dwVPartialOutIndex: int,
    dwNormalOutSemantic: int,
    dwNormalOutIndex: int,
    dwOptions: int,
    pdwAdjacency: Numbers | Null,
    fPartialEdgeThreshold: float,
    fSingularPointThreshold: float,
    fNormalEdgeThreshold: float,
) -> tuple[ID3DXMesh | None, ID3DXBuffer]:
    """The new mesh, which is ``None`` in place, and which vertex each of its vertices was."""
    geometry, options = contents(pMesh), arguments.dword(dwOptions, "dwOptions")
    for names, flags in _EXCLUSIVE_OPTIONS.items():
        if (options & flags).bit_count() > 1:
            raise invalid_call(f"the D3DXTANGENT options {names} exclude each other")
    source = _element(geometry, dwTextureInSemantic, dwTextureInIndex, "the texture coordinates")
    targets = [
        _element(geometry, dwNormalOutSemantic, dwNormalOutIndex, "the normal"),
        _element(geometry, dwUPartialOutSemantic, dwUPartialOutIndex, "the partial along u"),
        _element(geometry, dwVPartialOutSemantic, dwVPartialOutIndex, "the partial along v"),
    ]
    if not any(targets):
        raise invalid_call("every output is D3DX_DEFAULT, so there is nothing to compute")
    if source is None and not options & D3DXTANGENT_CALCULATE_NORMALS:
        raise invalid_call("without texture coordinates, only D3DXTANGENT_CALCULATE_NORMALS can be done")
    count = len(geometry.vertices)
    if arguments.optional(pdwAdjacency) is None:
        adjacency = topology.adjacency_from_point_reps(geometry.faces, np.arange(count))
    else:
        adjacency = adjacency_of(geometry, pdwAdjacency, "pdwAdjacency")
    thresholds = [fPartialEdgeThreshold, fSingularPointThreshold, fNormalEdgeThreshold]
    with np.errstate(all="ignore"):
        coordinates = geometry.read(source)[:, :2].astype(np.float64) if source and any(targets[1:]) else None
        groups, frames = _frames(geometry, coordinates, adjacency, options, thresholds)

    old_vertices, faces = topology.split_vertices(geometry.faces, groups, count)
    if options & D3DXTANGENT_GENERATE_IN_PLACE and len(old_vertices) > count:
        needed = f"seams, mirrors or poles need {len(old_vertices) - count} more vertices"
        raise invalid_call(f"{needed}; call D3DXComputeTangentFrameEx without D3DXTANGENT_GENERATE_IN_PLACE")
    result = geometry.with_vertices(old_vertices, faces)
    for element, vectors in zip(targets, frames.swapaxes(0, 1), strict=False):
        if element:
            values = result.read(element)
            values[faces.ravel()] = np.c_[vectors, np.ones(len(vectors))]
            result.write(element, values)
    if options & D3DXTANGENT_GENERATE_IN_PLACE:
        storage.upload(pMesh._vertex_buffer, result.vertices)
        return None, dword_buffer(old_vertices)
    return build_mesh_like(pMesh, result), dword_buffer(old_vertices)


@explained
def D3DXComputeTangentFrame(pMesh: ID3DXMesh, dwOptions: int = 0) -> int:
    """As in D3DX, the partial along u goes into the binormal."""
    semantics = D3DDECLUSAGE_TEXCOORD, 0, D3DDECLUSAGE_BINORMAL, 0, D3DDECLUSAGE_TANGENT, 0, D3DDECLUSAGE_NORMAL, 0
    options = arguments.dword(dwOptions, "dwOptions") | D3DXTANGENT_GENERATE_IN_PLACE
    D3DXComputeTangentFrameEx(pMesh, *semantics, options, None, 0.01, 0.25, 0.01)
    return D3D_OK


@explained
def D3DXComputeTangent(
    Mesh: ID3DXMesh,
    TexStageIndex: int,
    TangentIndex: int,
    BinormIndex: int,
    Wrap: int = 0,
    pAdjacency: Numbers | Null = None,
) -> int:
    """As in D3DX, the partial along u goes into the binormal, and a mesh may lack one of the two elements."""
    geometry = contents(Mesh, "Mesh")

    def output(usage: int, index: int, name: str) -> tuple[int, int]:
        return (usage, index) if geometry.element((usage, arguments.dword(index, name))) else (D3DX_DEFAULT, 0)

    u = output(D3DDECLUSAGE_BINORMAL, BinormIndex, "BinormIndex")
    v = output(D3DDECLUSAGE_TANGENT, TangentIndex, "TangentIndex")
    if u == v:
        raise invalid_call(
            "the mesh has no such tangent and no such binormal; clone it with a declaration that has one"
        )
    options = D3DXTANGENT_GENERATE_IN_PLACE | D3DXTANGENT_ORTHOGONALIZE_FROM_U
    options |= D3DXTANGENT_WRAP_UV if arguments.dword(Wrap, "Wrap") else 0
    semantics = D3DDECLUSAGE_TEXCOORD, TexStageIndex, *u, *v, D3DX_DEFAULT, 0
    D3DXComputeTangentFrameEx(Mesh, *semantics, options, pAdjacency, -1.01, -0.01, -1.01)
    return D3D_OK
