"""Triangle strips, and better orders for an application's own index lists."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from d3d2gl import IDirect3DIndexBuffer9
from d3d2gl.api import arguments
from d3d2gl.api.aliases import Numbers
from d3d2gl.api.errors import invalid_call
from d3d2gl.d3dx.buffer import ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.meshes import storage, topology
from d3d2gl.d3dx.meshes.base_mesh import ID3DXBaseMesh, contents
from d3d2gl.d3dx.meshes.definitions import D3DXMESH_32BIT, UNUSED32
from d3d2gl.d3dx.meshes.geometry import Indices
from d3d2gl.d3dx.meshes.indices import Dwords, dword_buffer, dwords
from d3d2gl.d3dx.meshes.ordering import OLDEST_CACHE_SIZE, cache_order

__all__ = [
    "D3DXConvertMeshSubsetToSingleStrip", "D3DXConvertMeshSubsetToStrips", "D3DXOptimizeFaces", "D3DXOptimizeVertices",
]  # fmt: skip


def _strips(faces: Indices, vertex_count: int) -> Iterator[list[int]]:
    """From each face that is left, the longest of the three strips that start there."""
    corners = faces.tolist()
    neighbours = topology.adjacency_from_point_reps(faces, np.arange(vertex_count)).tolist()
    done = {UNUSED32}

    def walk(face: int, first: int) -> tuple[list[int], set[int]]:
        strip, taken = corners[face][first:] + corners[face][:first], {face}
        while True:
            # A strip's faces run one way and the other in turn, so its last edge starts at one end or the other.
            face = neighbours[face][corners[face].index(strip[-2 if len(strip) % 2 else -1])]
            if face in done or face in taken:
                return strip, taken
            taken.add(face)
            strip.append(sum(corners[face]) - strip[-1] - strip[-2])

    for start in range(len(corners)):
        if start not in done:
            strip, taken = max((walk(start, first) for first in range(3)), key=lambda result: len(result[0]))
            done |= taken
            yield strip


def _subset_strips(mesh: ID3DXBaseMesh, subset: int) -> list[list[int]]:
    geometry = contents(mesh, "MeshIn")
    faces = geometry.faces[geometry.subsets == arguments.dword(subset, "AttribId")]
    if not len(faces):
        raise invalid_call(f"the mesh has no faces in subset {subset}")
    return list(_strips(faces, len(geometry.vertices)))


def _index_buffer(mesh: ID3DXBaseMesh, options: int, indices: list[int]) -> Any:
    options = arguments.dword(options, "IBOptions") & ~D3DXMESH_32BIT | mesh.GetOptions() & D3DXMESH_32BIT
    buffer = storage.create_index_buffer(mesh._device, options, len(indices))
    storage.upload(buffer, np.array(indices, storage.index_type(options)))
    return buffer


@explained
def D3DXConvertMeshSubsetToStrips(
    MeshIn: ID3DXBaseMesh, AttribId: int, IBOptions: int = 0
) -> tuple[IDirect3DIndexBuffer9, int, ID3DXBuffer, int]:
    """The index buffer, its number of indices, the number of triangles in each strip, and the number of strips."""
    strips = _subset_strips(MeshIn, AttribId)
    indices, lengths = [index for strip in strips for index in strip], np.array([len(strip) - 2 for strip in strips])
    return _index_buffer(MeshIn, IBOptions, indices), len(indices), dword_buffer(lengths), len(strips)


@explained
def D3DXConvertMeshSubsetToSingleStrip(
    MeshIn: ID3DXBaseMesh, AttribId: int, IBOptions: int = 0
) -> tuple[IDirect3DIndexBuffer9, int]:
    """The index buffer and its number of indices. Faces without area lead from one strip to the next."""
    indices, *others = _subset_strips(MeshIn, AttribId)
    for strip in others:
        indices += [indices[-1]] * (1 + len(indices) % 2) + [strip[0], *strip]
    return _index_buffer(MeshIn, IBOptions, indices), len(indices)


def _read_faces(indices: Any, face_count: int, vertex_count: int, is_wide: int) -> tuple[Indices, int]:
    wanted, limit = 3 * arguments.unsigned(face_count, "NumFaces"), arguments.unsigned(vertex_count, "NumVertices")
    dtype = "u4" if arguments.dword(is_wide, "Indices32Bit") else "u2"
    if dtype == "u2" and wanted > 3 * 0xFFFF:
        raise invalid_call(f"NumFaces is {face_count}; with 16-bit indices the limit is 65535")
    corners = arguments.number_array(indices, dtype, "pIndices")[:wanted].astype(np.int64)
    if len(corners) < wanted:
        raise invalid_call(f"pIndices holds {len(corners)} indices; {face_count} faces need {wanted}")
    if corners.max(initial=-1) >= limit:
        raise invalid_call(f"pIndices holds {corners.max()}, but NumVertices is {limit}")
    return corners.reshape(-1, 3), limit


@explained
def D3DXOptimizeFaces(pIndices: Numbers, NumFaces: int, NumVertices: int, Indices32Bit: int = False) -> Dwords:
    """Which face each face of the better order is."""
    faces, _count = _read_faces(pIndices, NumFaces, NumVertices, Indices32Bit)
    return np.array(cache_order(faces, OLDEST_CACHE_SIZE), np.uint32)


@explained
def D3DXOptimizeVertices(pIndices: Numbers, NumFaces: int, NumVertices: int, Indices32Bit: int = False) -> Dwords:
    """Which vertex each vertex of the better order is. They come as the faces use them, and then ``UNUSED32``s."""
    faces, count = _read_faces(pIndices, NumFaces, NumVertices, Indices32Bit)
    if count > storage.MAX_VERTICES:
        raise invalid_call(f"NumVertices is {count}; the limit is {storage.MAX_VERTICES}")
    used, first_uses = np.unique(faces, return_index=True)
    return dwords(np.pad(used[np.argsort(first_uses)], (0, count - len(used)), constant_values=UNUSED32))
