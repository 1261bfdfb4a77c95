"""Turns one ``Mesh`` object into triangles whose vertices each have one normal."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.names import *
from d3d2gl.d3dx.meshes.declarations import D3DXDeclaratorFromFVF
from d3d2gl.d3dx.meshes.definitions import UNUSED32
from d3d2gl.d3dx.meshes.geometry import unit
from d3d2gl.d3dx.meshes.topology import first_equal_rows, split_vertices
from d3d2gl.d3dx.meshes.vertices import DIFFUSE, NORMAL, POSITION, TYPE_SIZES, Channel, Semantic, decode, widen
from d3d2gl.d3dx.results import D3DXFERR_BADARRAYSIZE, D3DXFERR_BADVALUE
from d3d2gl.d3dx.xfile.errors import BadFile
from d3d2gl.d3dx.xfile.fields import Fields
from d3d2gl.d3dx.xfile.tree import Node

_MAX_TEXTURE_SETS = 8


@dataclass
class Part:
    channels: dict[Semantic, Channel]
    faces: NDArray[np.int64]
    subsets: NDArray[np.int64]
    materials: list[Node]
    source_count: int
    sources: NDArray[np.int64]  # Which of the file's vertices each vertex is
    point_reps: NDArray[np.int64]
    adjacency: NDArray[np.int64] | None  # If the file spells it out
    declared: list[Semantic]  # Those of ``DeclData``, which keep their order


def _fans(sizes: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Each triangle's polygon and three corners. Points and lines give none."""
    counts = np.maximum(sizes - 2, 0)
    polygon = np.repeat(np.arange(len(sizes)), counts)
    hub = (np.cumsum(sizes) - sizes)[polygon]
    second = hub + 1 + np.arange(len(polygon)) - (np.cumsum(counts) - counts)[polygon]
    return polygon, np.stack([hub, second, second + 1], 1)


def _texture_coordinates(node: Node, count: int) -> Channel | None:
    fields = Fields(node)
    values = fields.counted_rows(2, "texture coordinates")
    fields.finish()
    if len(values) not in (0, count):
        raise BadFile(f"{node} has {len(values)} texture coordinates for {count} vertices", D3DXFERR_BADARRAYSIZE)
    return Channel(D3DDECLTYPE_FLOAT2, widen(values)) if len(values) else None


def _colours(node: Node, count: int) -> Channel:
    fields = Fields(node)
    listed = fields.counted_rows(5, "colours")
    fields.finish()
    colours = np.ones((count, 4), np.float32)
    colours[fields.indices(listed[:, 0], count, "vertex indices")] = listed[:, 1:]
    return Channel(D3DDECLTYPE_D3DCOLOR, colours)


def _packed_channels(mesh: Node, kind: str, count: int) -> dict[Semantic, Channel]:
    """``DeclData`` and ``FVFData`` hold further vertex elements as raw DWORDs."""
    if not (found := mesh.find(kind)):
        return {}
    fields = Fields(node := found[0])
    if kind == "decldata":
        described = fields.dwords(4 * fields.count(), "vertex element fields", 17).reshape(-1, 4).tolist()
        layout = [(kind, (usage, index)) for kind, _method, usage, index in described]
    else:
        try:
            elements = D3DXDeclaratorFromFVF(fields.count())[:-1]
        except D3DError:
            raise BadFile(f"{node} has flags that are not a vertex format", D3DXFERR_BADVALUE) from None
        layout = [(element.Type, (element.Usage, element.UsageIndex)) for element in elements]
        layout = [(kind, semantic) for kind, semantic in layout if semantic != POSITION]  # Named, but not stored
    if any(usage > D3DDECLUSAGE_SAMPLE or index > 15 for _kind, (usage, index) in layout):
        raise BadFile(f"{node} has a vertex element with an unknown usage", D3DXFERR_BADVALUE)
    data = fields.dwords(fields.count(), "DWORDs").astype("<u4").view(np.uint8)
    offsets = np.cumsum([0, *(TYPE_SIZES[kind] for kind, _semantic in layout)])
    if len(data) != count * offsets[-1]:
        cause = f"{node} has {len(data)} bytes for {count} vertices of {offsets[-1]} bytes"
        raise BadFile(cause, D3DXFERR_BADARRAYSIZE)
    columns = np.split(data.reshape(count, offsets[-1]), offsets[1:], axis=1)
    return {semantic: Channel(kind, decode(raw, kind)) for (kind, semantic), raw in zip(layout, columns, strict=False)}


def _vertex_channels(
    mesh: Node, positions: NDArray[np.float64], declared: dict[Semantic, Channel]
) -> dict[Semantic, Channel]:
    count = len(positions)
    channels = _packed_channels(mesh, "fvfdata", count) | declared
    sets = (_texture_coordinates(node, count) for node in mesh.find("meshtexturecoords")[:_MAX_TEXTURE_SETS])
    for index, channel in enumerate(filter(None, sets)):
        # FVFData counts its sets from 0 even when they come after MeshTextureCoords'.
        if (D3DDECLUSAGE_TEXCOORD, index) in channels:
            channels = {(u, i + (u == D3DDECLUSAGE_TEXCOORD and i >= index)): c for (u, i), c in channels.items()}
        channels[D3DDECLUSAGE_TEXCOORD, index] = channel
    for node in mesh.find("meshvertexcolors")[:1]:
        channels[DIFFUSE] = _colours(node, count)
    channels[POSITION] = Channel(D3DDECLTYPE_FLOAT3, widen(positions))
    return channels


def _corner_normals(
    node: Node, count: int, sizes: NDArray[np.int64], corners: NDArray[np.int64]
) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
    """The normals, and which of them each corner has. Equal ones count as one."""
    fields = Fields(node)
    normals = fields.counted_rows(3, "normals")
    normal_sizes, chosen = fields.polygons(len(normals), "normal indices")
    if not len(normals):
        return widen(normals), chosen
    if not len(normal_sizes) and len(normals) == count:
        chosen = corners
    elif not np.array_equal(normal_sizes, sizes):
        raise BadFile(f"the faces of {node} differ from its mesh's in number or size", D3DXFERR_BADARRAYSIZE)
    # Those that have unit length keep their bits, so that a saved mesh loads back the same.
    is_unit = abs(np.linalg.norm(normals, axis=1, keepdims=True) - 1) < 1e-6
    wide = widen(np.where(is_unit, normals, unit(normals)))
    return wide, first_equal_rows(wide)[chosen]


def _point_reps(mesh: Node, positions: NDArray[np.float32]) -> NDArray[np.int64]:
    """Which vertices are one point: as the file says, or else those at one position."""
    for node in mesh.find("vertexduplicationindices")[:1]:
        listed = Fields(node).remaining[2:]
        if len(listed) == len(positions):  # Tools that change a mesh may leave a stale list.
            return first_equal_rows(listed[:, None])
    return first_equal_rows(positions)


def _adjacency(mesh: Node, faces: int) -> NDArray[np.int64] | None:
    for node in mesh.find("faceadjacency")[:1]:
        listed = Fields(node).remaining[1:]
        if len(listed) == 3 * faces:
            return np.where((listed >= 0) & (listed < faces), listed, UNUSED32).astype(np.int64).reshape(-1, 3)
    return None


def _materials(mesh: Node, polygons: int) -> tuple[list[Node], NDArray[np.int64]]:
    """The materials and each polygon's. A list that is too short gives its last to the other polygons."""
    for node in mesh.find("meshmateriallist")[:1]:
        fields, materials = Fields(node), node.find("material")
        claimed = fields.count()
        chosen = fields.dwords(fields.count(), "material indices", max(claimed, 1))[:polygons]
        if len(materials) < claimed:
            raise BadFile(f"{node} claims {claimed} materials and has {len(materials)}", D3DXFERR_BADARRAYSIZE)
        if claimed:
            rest = np.full(polygons - len(chosen), chosen[-1] if len(chosen) else 0)
            return materials[:claimed], np.concatenate([chosen, rest])
    return [], np.zeros(polygons, np.int64)


def read_part(mesh: Node) -> Part:
    fields = Fields(mesh)
    positions = fields.counted_rows(3, "vertices")
    sizes, corners = fields.polygons(len(positions), "vertex indices")
    count = len(positions)
    declared = _packed_channels(mesh, "decldata", count)
    channels = _vertex_channels(mesh, positions, declared)
    order = [semantic for semantic, channel in channels.items() if any(channel is own for own in declared.values())]
    materials, subsets = _materials(mesh, len(sizes))
    polygon, triangles = _fans(sizes)
    has_area = (corners[triangles] != np.roll(corners[triangles], 1, 1)).all(1)  # D3DX drops the others.
    polygon, triangles = polygon[has_area], triangles[has_area]
    sources, faces = np.arange(count), corners[triangles]
    for node in mesh.find("meshnormals")[:1]:
        normals, chosen = _corner_normals(node, count, sizes, corners)
        if len(normals):
            sources, faces = split_vertices(faces, chosen[triangles], count)
            channels = {semantic: Channel(kind, values[sources]) for semantic, (kind, values) in channels.items()}
            channels[NORMAL] = Channel(D3DDECLTYPE_FLOAT3, np.zeros((len(sources), 4), np.float32))
            if len(normals) == count:  # A vertex that no face uses still has its own.
                channels[NORMAL].values[:count] = normals
            channels[NORMAL].values[faces] = normals[chosen[triangles]]
            order = [semantic for semantic in order if semantic != NORMAL]
    point_reps = _point_reps(mesh, channels[POSITION].values[:count])[sources]
    return Part(
        channels, faces, subsets[polygon], materials, count, sources, point_reps, _adjacency(mesh, len(faces)), order
    )
