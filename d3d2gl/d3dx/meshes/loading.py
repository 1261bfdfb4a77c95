"""Loads a mesh from a ``.x`` file, and saves one. What does the work is imported on first use."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from d3d2gl import IDirect3DDevice9
from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, FileName, Null, Numbers
from d3d2gl.d3dx.buffer import BufferList, ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.meshes.base_mesh import ID3DXBaseMesh, contents
from d3d2gl.d3dx.meshes.definitions import D3DXEFFECTINSTANCE, D3DXMATERIAL
from d3d2gl.d3dx.meshes.indices import dword_buffer
from d3d2gl.d3dx.meshes.mesh import ID3DXMesh, build_derived_mesh
from d3d2gl.d3dx.xfile.errors import reported
from d3d2gl.d3dx.xfile.file import ID3DXFile, ID3DXFileData, mesh_object
from d3d2gl.d3dx.xfile.saving import ID3DXFileSaveObject
from d3d2gl.d3dx.xfile.source import Document, open_file, open_memory

if TYPE_CHECKING:
    from d3d2gl.d3dx.meshes.xfile.scene import Model

__all__ = [
    "D3DXLoadMeshFromX", "D3DXLoadMeshFromXA", "D3DXLoadMeshFromXInMemory", "D3DXLoadMeshFromXW",
    "D3DXLoadMeshFromXof", "D3DXSaveMeshToX", "D3DXSaveMeshToXA", "D3DXSaveMeshToXW",
]  # fmt: skip

Loaded = tuple[ID3DXBuffer, BufferList[D3DXMATERIAL], BufferList[D3DXEFFECTINSTANCE], int, ID3DXMesh]
"""The adjacency, the materials, the effects, the number of materials and the mesh."""


def on_device(model: "Model", options: int, device: Any) -> Loaded:
    mesh = build_derived_mesh(device, arguments.dword(options, "Options"), model.geometry)
    materials, effects = BufferList(model.materials), BufferList(model.effects)
    return dword_buffer(model.adjacency), materials, effects, len(materials), mesh


def _load(document: Document, options: int, device: Any) -> Loaded:
    from d3d2gl.d3dx.meshes.xfile.scene import collapsed

    with reported(document.name):
        return on_device(collapsed(document.root), options, device)


@explained
def D3DXLoadMeshFromX(pFilename: FileName, Options: int, pD3DDevice: IDirect3DDevice9) -> Loaded:
    """Returns ``adjacency, materials, effects, count, mesh``. The materials and the effects are lists."""
    return _load(open_file(pFilename), Options, pD3DDevice)


@explained
def D3DXLoadMeshFromXInMemory(Memory: Data, SizeOfMemory: int, Options: int, pD3DDevice: IDirect3DDevice9) -> Loaded:
    """Returns ``adjacency, materials, effects, count, mesh``. The materials and the effects are lists."""
    return _load(open_memory(Memory, SizeOfMemory), Options, pD3DDevice)


@explained
def D3DXLoadMeshFromXof(pxofMesh: ID3DXFileData, Options: int, pDevice: IDirect3DDevice9) -> Loaded:
    """Returns ``adjacency, materials, effects, count, mesh``. The materials and the effects are lists."""
    from d3d2gl.d3dx.meshes.xfile.scene import single

    name, node = mesh_object(pxofMesh, "pxofMesh")
    with reported(name):
        return on_device(single(node)[0], Options, pDevice)


@explained
def D3DXSaveMeshToX(
    pFilename: FileName,
    pMesh: ID3DXBaseMesh,
    pAdjacency: Numbers | Null,
    pMaterials: Sequence[D3DXMATERIAL] | D3DXMATERIAL | Null,
    pEffectInstances: Sequence[D3DXEFFECTINSTANCE] | D3DXEFFECTINSTANCE | Null,
    NumMaterials: int,
    Format: int,
) -> int:
    from d3d2gl.d3dx.meshes.xfile.writing import add_mesh

    save = ID3DXFileSaveObject(ID3DXFile(), pFilename, Format)
    add_mesh(save, None, contents(pMesh), pAdjacency, pMaterials, pEffectInstances, NumMaterials)
    return save.Save()


D3DXLoadMeshFromXA = D3DXLoadMeshFromXW = D3DXLoadMeshFromX
D3DXSaveMeshToXA = D3DXSaveMeshToXW = D3DXSaveMeshToX
