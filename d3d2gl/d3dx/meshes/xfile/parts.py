"""Turns one ``Mesh`` object into triangles whose vertices each have one normal."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.names import *
from d3d2gl.d3dx.meshes.declarations import D3DXDeclaratorFromFVF
from d3d2gl.d3dx.meshes.topology import first_equal_rows
from d3d2gl.d3dx.meshes.vertices import DIFFUSE, NORMAL, POSITION, TYPE_SIZES, Channel, Semantic, decode, widen
from d3d2gl.d3dx.meshes.xfile.fields import Fields
from d3d2gl.d3dx.meshes.xfile.tree import BadFile, Node
from d3d2gl.d3dx.results import D3DXFERR_BADARRAYSIZE, D3DXFERR_BADVALUE

_MAX_TEXTURE_SETS = 8


@dataclass
class Part:
    channels: dict[Semantic, Channel]
    faces: NDArray[np.int64]
    subsets: NDArray[np.int64]
    materials: list[Node]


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


def _packed_channels(node: Node, count: int) -> dict[Semantic, Channel]:
    """``DeclData`` and ``FVFData`` hold further vertex elements as raw DWORDs."""
    fields = Fields(node)
    if node.kind == "decldata":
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


def _vertex_channels(mesh: Node, positions: NDArray[np.float64]) -> dict[Semantic, Channel]:
    count, channels = len(positions), {}
    for node in mesh.find("fvfdata")[:1] + mesh.find("decldata")[:1]:
        channels.update(_packed_channels(node, count))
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


def _add_normals(
    node: Node, channels: dict[Semantic, Channel], sizes: NDArray[np.int64], corners: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Normals have indices of their own. A vertex with several is copied to the end; returns the new corners."""
    fields, count = Fields(node), len(channels[POSITION].values)
    normals = widen(fields.counted_rows(3, "normals"))
    normal_sizes, chosen = fields.polygons(len(normals), "normal indices")
    if not len(normals):
        return corners
    if not len(normal_sizes) and len(normals) == count:
        chosen = corners
    elif not np.array_equal(normal_sizes, sizes):
        raise BadFile(f"the faces of {node} differ from its mesh's in number or size", D3DXFERR_BADARRAYSIZE)
    pairs, corner_pair = np.unique(corners * len(normals) + first_equal_rows(normals)[chosen], return_inverse=True)
    vertex, normal = np.divmod(pairs, len(normals))
    copied = np.diff(vertex, prepend=-1) == 0
    place = np.where(copied, count + np.cumsum(copied) - 1, vertex)
    sources = np.concatenate([np.arange(count), vertex[copied]])
    channels.update({semantic: Channel(kind, values[sources]) for semantic, (kind, values) in channels.items()})
    channels[NORMAL] = Channel(D3DDECLTYPE_FLOAT3, np.zeros((len(sources), 4), np.float32))
    channels[NORMAL].values[place] = normals[normal]
    return place[corner_pair]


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
    channels = _vertex_channels(mesh, positions)
    for node in mesh.find("meshnormals")[:1]:
        corners = _add_normals(node, channels, sizes, corners)
    materials, subsets = _materials(mesh, len(sizes))
    polygon, triangles = _fans(sizes)
    return Part(channels, corners[triangles], subsets[polygon], materials)
