"""The calls that load and save hierarchies and skinned meshes. What does the work is imported on first use."""

from typing import Any

from d3d2gl.d3dx.animation.controller import ID3DXAnimationController
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.files import FileName
from d3d2gl.d3dx.meshes.loading import on_device
from d3d2gl.d3dx.xfile.errors import reported
from d3d2gl.d3dx.xfile.file import mesh_object
from d3d2gl.d3dx.xfile.source import open_file, open_memory

__all__ = [
    "D3DXLoadMeshHierarchyFromX", "D3DXLoadMeshHierarchyFromXA", "D3DXLoadMeshHierarchyFromXInMemory",
    "D3DXLoadMeshHierarchyFromXW", "D3DXLoadSkinMeshFromXof", "D3DXSaveMeshHierarchyToFile",
    "D3DXSaveMeshHierarchyToFileA", "D3DXSaveMeshHierarchyToFileW",
]  # fmt: skip

Hierarchy = tuple[Any, ID3DXAnimationController | None]
"""The root frame, and the controller if the file has animations."""


@explained
def D3DXLoadMeshHierarchyFromX(
    Filename: FileName, MeshOptions: int, pDevice: Any, pAlloc: Any = None, pUserDataLoader: Any = None
) -> Hierarchy:
    from d3d2gl.d3dx.animation.hierarchy import load

    return load(open_file(Filename), MeshOptions, pDevice, pAlloc, pUserDataLoader)


@explained
def D3DXLoadMeshHierarchyFromXInMemory(
    Memory: Any, SizeOfMemory: int, MeshOptions: int, pDevice: Any, pAlloc: Any = None, pUserDataLoader: Any = None
) -> Hierarchy:
    from d3d2gl.d3dx.animation.hierarchy import load

    return load(open_memory(Memory, SizeOfMemory), MeshOptions, pDevice, pAlloc, pUserDataLoader)


@explained
def D3DXLoadSkinMeshFromXof(pxofMesh: Any, Options: int, pD3DDevice: Any) -> tuple[Any, ...]:
    """The adjacency, the materials, the effects, the number of materials, the skin or ``None``, and the mesh."""
    from d3d2gl.d3dx.animation.hierarchy import Skinned

    name, node = mesh_object(pxofMesh, "pxofMesh")
    with reported(name):
        skinned = Skinned.read(node)
    *first, mesh = on_device(skinned.model, Options, pD3DDevice)
    return *first, skinned.skin(), mesh


@explained
def D3DXSaveMeshHierarchyToFile(
    pFilename: FileName, XFormat: int, pFrameRoot: Any, pAnimController: Any = None, pUserDataSaver: Any = None
) -> int:
    from d3d2gl.d3dx.animation.writing import save

    return save(pFilename, XFormat, pFrameRoot, pAnimController, pUserDataSaver)


D3DXLoadMeshHierarchyFromXA = D3DXLoadMeshHierarchyFromXW = D3DXLoadMeshHierarchyFromX
D3DXSaveMeshHierarchyToFileA = D3DXSaveMeshHierarchyToFileW = D3DXSaveMeshHierarchyToFile
