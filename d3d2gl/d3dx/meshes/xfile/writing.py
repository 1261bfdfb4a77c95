"""Writes a mesh as a ``Mesh`` object, from which the loader makes the same vertices and faces."""

from typing import Any

import numpy as np

from d3d2gl.api import arguments
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.d3dx.meshes.declarations import Elements, laid_out, matching_fvf
from d3d2gl.d3dx.meshes.definitions import *
from d3d2gl.d3dx.meshes.geometry import Geometry, Indices
from d3d2gl.d3dx.meshes.indices import adjacency_of
from d3d2gl.d3dx.meshes.materials import read_effect_instances, read_materials
from d3d2gl.d3dx.meshes.topology import adjacency_from_point_reps, point_reps_from_adjacency
from d3d2gl.d3dx.meshes.vertices import DIFFUSE, NORMAL, POSITION
from d3d2gl.d3dx.meshes.xfile.materials import read_material
from d3d2gl.d3dx.meshes.xfile.scene import MAX_PLACED_OBJECTS
from d3d2gl.d3dx.xfile.saving import ID3DXFileSaveData, Parent
from d3d2gl.source.files import decoded

_TEXCOORD = (D3DDECLUSAGE_TEXCOORD, 0)
#: The elements that have a template of their own, if they are of these types.
_STANDARD = {NORMAL: D3DDECLTYPE_FLOAT3, DIFFUSE: D3DDECLTYPE_D3DCOLOR, _TEXCOORD: D3DDECLTYPE_FLOAT2}


def _polygons(faces: Indices) -> tuple[int, Indices]:
    return len(faces), np.insert(faces, 0, 3, axis=1)


def _add_other_elements(node: ID3DXFileSaveData, geometry: Geometry, others: Elements) -> None:
    """As ``FVFData`` if the vertex has a flexible vertex format, which keeps it; otherwise as ``DeclData``."""
    types = {(element.Usage, element.UsageIndex): element.Type for element in others}
    dwords = geometry.converted(laid_out(types)).vertices.view("<u4")
    # FVFData counts its sets of texture coordinates from 0, even when they follow MeshTextureCoords'.
    skipped = _TEXCOORD not in types
    renumbered = {(u, i - (skipped and u == D3DDECLUSAGE_TEXCOORD)): kind for (u, i), kind in types.items()}
    if matching_fvf(geometry.elements) and (fvf := matching_fvf(laid_out({POSITION: D3DDECLTYPE_FLOAT3} | renumbered))):
        node.add("FVFData", fvf, dwords.size, dwords)
    else:
        described = [(element.Type, element.Method, element.Usage, element.UsageIndex) for element in others]
        node.add("DeclData", len(others), described, dwords.size, dwords)


def _add_elements(node: ID3DXFileSaveData, geometry: Geometry) -> None:
    count, others = len(geometry.vertices), []
    for element in geometry.elements:
        semantic = element.Usage, element.UsageIndex
        if _STANDARD.get(semantic) != element.Type:
            others += [] if semantic == POSITION else [element]
        elif semantic == NORMAL:
            node.add("MeshNormals", count, geometry.read(element)[:, :3], *_polygons(geometry.faces))
        elif semantic == DIFFUSE:
            node.add("MeshVertexColors", count, np.column_stack([np.arange(count), geometry.read(element)]))
        else:
            node.add("MeshTextureCoords", count, geometry.read(element)[:, :2])
    if others:
        _add_other_elements(node, geometry, others)


def _add_effect(node: ID3DXFileSaveData, effect: D3DXEFFECTINSTANCE) -> None:
    instance = node.add("EffectInstance", strings=[effect.pEffectFilename or ""])
    for default in effect.pDefaults:
        name, value = default.pParamName, default.pValue
        if default.Type == D3DXEDT_STRING:
            instance.add("EffectParamString", strings=[name, decoded(value.partition(b"\0")[0])])
        elif default.Type == D3DXEDT_DWORD:
            instance.add("EffectParamDWord", int.from_bytes(value[:4], "little"), strings=[name])
        else:
            floats = np.frombuffer(value, "<f4", len(value) // 4)
            instance.add("EffectParamFloats", len(floats), floats, strings=[name])


def _add_material(node: ID3DXFileSaveData, material: D3DXMATERIAL, effect: D3DXEFFECTINSTANCE | None) -> None:
    values = np.frombuffer(bytes(material.MatD3D), "f4")
    diffuse, _ambient, specular, emissive = values[:16].reshape(4, 4)
    written = node.add("Material", diffuse, values[16], specular[:3], emissive[:3])
    if material.pTextureFilename:
        written.add("TextureFilename", strings=[material.pTextureFilename])
    if effect is not None and effect.pEffectFilename:  # One without a file only repeats the material.
        _add_effect(written, effect)


def _add_materials(node: ID3DXFileSaveData, subsets: Indices, materials: Any, effects: Any, count: int) -> None:
    """Subsets that were given no material get the default one, so that they stay apart."""
    given = [] if materials is None else read_materials(materials, count)
    instances = read_effect_instances(effects, count)
    total = max(len(given), len(instances), int(subsets.max()) + 1)
    if total > MAX_PLACED_OBJECTS:
        raise invalid_call(f"subset {total - 1} is past the limit of {MAX_PLACED_OBJECTS:,} materials in a file")
    if given or instances or total > 1:
        listing = node.add("MeshMaterialList", total, len(subsets), subsets)
        for index in range(total):
            material = given[index] if index < len(given) else read_material(None)
            _add_material(listing, material, instances[index] if index < len(instances) else None)


def _add_adjacency(node: ID3DXFileSaveData, geometry: Geometry, adjacency: Indices) -> None:
    """Saying which vertices are one point is enough, unless more than two faces meet at an edge."""
    reps = point_reps_from_adjacency(geometry.faces, adjacency, geometry.positions())
    node.add("VertexDuplicationIndices", len(reps), len(np.unique(reps)), reps)
    if not np.array_equal(adjacency_from_point_reps(geometry.faces, reps), adjacency):
        node.add("FaceAdjacency", adjacency.size, adjacency)


def add_mesh(
    parent: Parent, name: Any, geometry: Geometry, adjacency: Any, materials: Any, effects: Any, count: int
) -> ID3DXFileSaveData:
    positions = geometry.positions()
    node = parent.add("Mesh", len(positions), positions, *_polygons(geometry.faces), name=name)
    _add_elements(node, geometry)
    _add_materials(node, geometry.subsets, materials, effects, arguments.unsigned(count, "NumMaterials"))
    if adjacency is not None:
        _add_adjacency(node, geometry, adjacency_of(geometry, adjacency))
    return node
