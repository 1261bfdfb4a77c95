"""``D3DXLoadMeshFromX``."""

from typing import Any

from d3d2gl.api import arguments
from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.d3dx.buffer import BufferList, ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.files import FileName, file_name, read_file
from d3d2gl.d3dx.meshes.definitions import D3DXEFFECTINSTANCE, D3DXMATERIAL
from d3d2gl.d3dx.meshes.mesh import ID3DXMesh, build_sorted_mesh
from d3d2gl.d3dx.meshes.xfile.scene import load_scene
from d3d2gl.d3dx.meshes.xfile.tree import BadFile
from d3d2gl.d3dx.results import D3DXFERR_FILENOTFOUND

__all__ = ["D3DXLoadMeshFromX", "D3DXLoadMeshFromXA", "D3DXLoadMeshFromXInMemory", "D3DXLoadMeshFromXW"]

Loaded = tuple[ID3DXBuffer, BufferList[D3DXMATERIAL], BufferList[D3DXEFFECTINSTANCE], int, ID3DXMesh]
"""The adjacency, the materials, the effects, the number of materials and the mesh."""


def _load(data: bytes, name: str, options: int, device: Any) -> Loaded:
    try:
        geometry, materials, effects = load_scene(data)
    except BadFile as error:
        raise failure(error.hresult, f"{name}: {error}") from None
    mesh, adjacency = build_sorted_mesh(device, arguments.dword(options, "Options"), geometry)
    return adjacency, BufferList(materials), BufferList(effects), len(materials), mesh


@explained
def D3DXLoadMeshFromX(pFilename: FileName, Options: int, pD3DDevice: Any) -> Loaded:
    return _load(read_file(pFilename, D3DXFERR_FILENOTFOUND), file_name(pFilename), Options, pD3DDevice)


@explained
def D3DXLoadMeshFromXInMemory(Memory: Any, SizeOfMemory: int, Options: int, pD3DDevice: Any) -> Loaded:
    data, size = arguments.readable(Memory, "Memory"), arguments.unsigned(SizeOfMemory, "SizeOfMemory")
    if size > len(data):
        raise invalid_call(f"SizeOfMemory is {size}, but Memory holds {len(data)} bytes")
    return _load(bytes(data[:size]), "the file in memory", Options, pD3DDevice)


D3DXLoadMeshFromXA = D3DXLoadMeshFromXW = D3DXLoadMeshFromX
