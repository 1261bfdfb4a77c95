"""Joins meshes into one, and cuts one into several."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl import IDirect3DDevice9
from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Numbers, Struct
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.d3dx.buffer import BufferList
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.meshes import topology
from d3d2gl.d3dx.meshes.base_mesh import contents
from d3d2gl.d3dx.meshes.declarations import Elements, read_elements
from d3d2gl.d3dx.meshes.geometry import Geometry, Indices, unit
from d3d2gl.d3dx.meshes.indices import Dwords, adjacency_of, dwords
from d3d2gl.d3dx.meshes.mesh import ID3DXMesh, build_derived_mesh
from d3d2gl.d3dx.meshes.vertices import Channel, Semantic
from d3d2gl.translate.layout import ELEMENT_TYPES

__all__ = ["D3DXConcatenateMeshes", "D3DXSplitMesh"]


def _matrices(value: Any, count: int, name: str) -> list[NDArray[Any] | None]:
    if value is None:
        return [None] * count
    numbers = arguments.number_array(value, "f4", name)
    if len(numbers) < 16 * count:
        raise invalid_call(f"{name} holds {len(numbers) // 16} matrices; there are {count} meshes")
    return list(numbers[: 16 * count].reshape(-1, 4, 4).astype(np.float64))


def _union(parts: list[Geometry]) -> Elements:
    """Every element that any part has. Where parts store one differently, floats hold them all."""
    kinds: dict[Semantic, set[int]] = {}
    for element in (element for part in parts for element in part.elements):
        kinds.setdefault((element.Usage, element.UsageIndex), set()).add(element.Type)
    channels = {}
    for semantic, seen in kinds.items():
        widest = D3DDECLTYPE_FLOAT1 + max(ELEMENT_TYPES[kind].components for kind in seen) - 1
        channels[semantic] = Channel(widest if len(seen) > 1 else seen.pop(), np.zeros((1, 4), np.float32))
    return Geometry.from_channels(channels, parts[0].faces, parts[0].subsets).elements


def _transform(part: Geometry, world: NDArray[Any] | None, texture: NDArray[Any] | None) -> None:
    for element in part.elements:
        values: NDArray[Any] = part.read(element)
        if element.Usage == D3DDECLUSAGE_TEXCOORD and texture is not None:
            values = values @ texture
        elif world is None:
            continue
        elif element.Usage == D3DDECLUSAGE_POSITION:
            values = values @ world
            values[:, :3] /= values[:, 3:] if element.Type == D3DDECLTYPE_FLOAT3 else 1
        elif element.Usage == D3DDECLUSAGE_NORMAL:
            values[:, :3] = unit(values[:, :3] @ np.linalg.pinv(np.nan_to_num(world[:3, :3])).T)
        elif element.Usage in (D3DDECLUSAGE_TANGENT, D3DDECLUSAGE_BINORMAL):
            values[:, :3] = unit(values[:, :3] @ world[:3, :3])
        else:
            continue
        part.write(element, values)


@explained
def D3DXConcatenateMeshes(
    ppMeshes: Sequence[ID3DXMesh] | ID3DXMesh,
    NumMeshes: int,
    Options: int,
    pGeomXForms: Numbers | Null,
    pTextureXForms: Numbers | Null,
    pDecl: Struct | Null,
    pD3DDevice: IDirect3DDevice9,
) -> ID3DXMesh:
    """Returns the new mesh.

    Each mesh's subsets are numbered on from those of the meshes before it, as their materials would be.
    """
    count = arguments.unsigned(NumMeshes, "NumMeshes")
    meshes = arguments.items([ppMeshes] if isinstance(ppMeshes, ID3DXMesh) else ppMeshes, "ppMeshes")
    if not 0 < count <= len(meshes):
        raise invalid_call(f"NumMeshes is {count}; it must be from 1 to the {len(meshes)} that ppMeshes holds")
    parts = [contents(mesh, f"ppMeshes[{index}]") for index, mesh in enumerate(meshes[:count])]
    if pDecl is not None:
        elements = read_elements(pDecl)
    else:
        elements = parts[0].elements if all(part.elements == parts[0].elements for part in parts) else _union(parts)
    transforms = _matrices(pGeomXForms, count, "pGeomXForms"), _matrices(pTextureXForms, count, "pTextureXForms")
    vertices, faces, subsets = [], [], []
    first_vertex = first_subset = 0
    for part, world, texture in zip(parts, *transforms, strict=True):
        with np.errstate(all="ignore"):
            _transform(part, world, texture)
        vertices.append(part.converted(elements).vertices)
        faces.append(part.faces + first_vertex)
        subsets.append(part.subsets + first_subset)
        first_vertex, first_subset = first_vertex + len(part.vertices), int(subsets[-1].max()) + 1
    whole = Geometry(elements, np.vstack(vertices), np.vstack(faces), np.concatenate(subsets))
    has_table = bool((np.diff(whole.subsets) >= 0).all())
    return build_derived_mesh(pD3DDevice, arguments.dword(Options, "Options"), whole, has_table)


def _batches(faces: Indices, most_vertices: int) -> Iterator[Indices]:
    """The longest runs of faces that use no more than so many vertices."""
    start, reach = 0, most_vertices
    while start < len(faces):
        window = faces[start : start + reach]
        first_uses = np.sort(np.unique(window, return_index=True)[1])
        if len(first_uses) <= most_vertices and start + reach < len(faces):
            reach *= 2
            continue
        length = first_uses[most_vertices] // 3 if len(first_uses) > most_vertices else len(window)
        yield np.arange(start, start + length)
        start, reach = start + length, most_vertices


@explained
def D3DXSplitMesh(
    pMeshIn: ID3DXMesh, pAdjacencyIn: Numbers | Null, MaxSize: int, Options: int
) -> tuple[int, BufferList[ID3DXMesh], BufferList[Dwords], BufferList[Dwords], BufferList[Dwords]]:
    """The number of meshes, the meshes, and for each its adjacency and which faces and vertices it has."""
    geometry, size = contents(pMeshIn, "pMeshIn"), arguments.unsigned(MaxSize, "MaxSize")
    if size < 3:
        raise invalid_call(f"MaxSize is {size}; a face needs 3 vertices")
    adjacency, options = adjacency_of(geometry, pAdjacencyIn, "pAdjacencyIn"), arguments.dword(Options, "Options")
    order = np.argsort(geometry.subsets, kind="stable")
    meshes = BufferList[ID3DXMesh]()
    adjacencies, face_remaps, vertex_remaps = (BufferList[Dwords]() for _ in range(3))
    with contextlib.ExitStack() as undo:
        for old_faces in (order[batch] for batch in _batches(geometry.faces[order], size)):
            old_vertices, corners = np.unique(geometry.faces[old_faces].ravel(), return_inverse=True)
            part = geometry.with_vertices(old_vertices, corners.reshape(-1, 3))
            part.subsets = geometry.subsets[old_faces]
            meshes.append(build_derived_mesh(pMeshIn._device, options, part))
            undo.callback(meshes[-1].Release)
            adjacencies.append(dwords(topology.reordered_adjacency(adjacency, old_faces)))
            face_remaps.append(dwords(old_faces))
            vertex_remaps.append(dwords(old_vertices))
        undo.pop_all()
    return len(meshes), meshes, adjacencies, face_remaps, vertex_remaps
