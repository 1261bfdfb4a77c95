"""The calls that load and save hierarchies and skinned meshes. What does the work is imported on first use."""

from typing import Any

from d3d2gl import IDirect3DDevice9
from d3d2gl.api.aliases import Data, FileName, Null
from d3d2gl.d3dx.animation.controller import ID3DXAnimationController
from d3d2gl.d3dx.animation.frames import D3DXFRAME
from d3d2gl.d3dx.animation.skin import ID3DXSkinInfo
from d3d2gl.d3dx.buffer import BufferList, ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.interfaces import Implementation
from d3d2gl.d3dx.meshes.definitions import D3DXEFFECTINSTANCE, D3DXMATERIAL
from d3d2gl.d3dx.meshes.loading import on_device
from d3d2gl.d3dx.meshes.mesh import ID3DXMesh
from d3d2gl.d3dx.xfile.errors import reported
from d3d2gl.d3dx.xfile.file import ID3DXFileData, mesh_object
from d3d2gl.d3dx.xfile.source import open_file, open_memory

__all__ = [
    "D3DXLoadMeshHierarchyFromX", "D3DXLoadMeshHierarchyFromXA", "D3DXLoadMeshHierarchyFromXInMemory",
    "D3DXLoadMeshHierarchyFromXW", "D3DXLoadSkinMeshFromXof", "D3DXSaveMeshHierarchyToFile",
    "D3DXSaveMeshHierarchyToFileA", "D3DXSaveMeshHierarchyToFileW",
]  # fmt: skip

Hierarchy = tuple[D3DXFRAME, ID3DXAnimationController | Any]
"""The root frame, and the controller, which is None if the file has no animations."""


@explained
def D3DXLoadMeshHierarchyFromX(
    Filename: FileName,
    MeshOptions: int,
    pDevice: IDirect3DDevice9,
    pAlloc: Implementation = None,
    pUserDataLoader: Implementation = None,
) -> Hierarchy:
    """Returns ``root, controller``. Without animations, the controller is None. None does for ``pAlloc``."""
    from d3d2gl.d3dx.animation.hierarchy import load

    return load(open_file(Filename), MeshOptions, pDevice, pAlloc, pUserDataLoader)


@explained
def D3DXLoadMeshHierarchyFromXInMemory(
    Memory: Data,
    SizeOfMemory: int,
    MeshOptions: int,
    pDevice: IDirect3DDevice9,
    pAlloc: Implementation = None,
    pUserDataLoader: Implementation = None,
) -> Hierarchy:
    """Returns ``root, controller``. Without animations, the controller is None. None does for ``pAlloc``."""
    from d3d2gl.d3dx.animation.hierarchy import load

    return load(open_memory(Memory, SizeOfMemory), MeshOptions, pDevice, pAlloc, pUserDataLoader)


@explained
def D3DXLoadSkinMeshFromXof(
    pxofMesh: ID3DXFileData, Options: int, pD3DDevice: IDirect3DDevice9
) -> tuple[ID3DXBuffer, BufferList[D3DXMATERIAL], BufferList[D3DXEFFECTINSTANCE], int, ID3DXSkinInfo, ID3DXMesh]:
    """Returns ``adjacency, materials, effects, count, skin, mesh``."""
    from d3d2gl.d3dx.animation.hierarchy import Skinned

    name, node = mesh_object(pxofMesh, "pxofMesh")
    with reported(name):
        skinned = Skinned.read(node)
    loaded = on_device(skinned.model, Options, pD3DDevice)
    return *loaded[:4], skinned.skin(), loaded[4]


@explained
def D3DXSaveMeshHierarchyToFile(
    pFilename: FileName,
    XFormat: int,
    pFrameRoot: D3DXFRAME,
    pAnimController: ID3DXAnimationController | Null = None,
    pUserDataSaver: Implementation = None,
) -> int:
    from d3d2gl.d3dx.animation.writing import save

    return save(pFilename, XFormat, pFrameRoot, pAnimController, pUserDataSaver)


D3DXLoadMeshHierarchyFromXA = D3DXLoadMeshHierarchyFromXW = D3DXLoadMeshHierarchyFromX
D3DXSaveMeshHierarchyToFileA = D3DXSaveMeshHierarchyToFileW = D3DXSaveMeshHierarchyToFile
