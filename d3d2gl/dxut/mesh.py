"""``CDXUTXFileMesh``: a mesh with its materials and their textures."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.dxut.helpers import SAFE_RELEASE, MaybeNone
from d3d2gl.dxut.media import DXUTFindDXSDKMediaFileCch, file_in

_OPTIMISATIONS = D3DXMESHOPT_COMPACT | D3DXMESHOPT_ATTRSORT | D3DXMESHOPT_VERTEXCACHE
_COINCIDENT = 1e-6


def _texture(device: IDirect3DDevice9, folder: Path, name: str) -> IDirect3DBaseTexture9 | None:
    """A mesh is drawn without a texture that cannot be read."""
    creators: dict[int, Any] = {
        D3DRTYPE_TEXTURE: D3DXCreateTextureFromFile,
        D3DRTYPE_CUBETEXTURE: D3DXCreateCubeTextureFromFile,
        D3DRTYPE_VOLUMETEXTURE: D3DXCreateVolumeTextureFromFile,
    }
    try:
        path = file_in(folder, name) or DXUTFindDXSDKMediaFileCch(name)
        texture: IDirect3DBaseTexture9 = creators[D3DXGetImageInfoFromFile(path).ResourceType](device, path)
    except D3DError as error:
        print(f"CDXUTXFileMesh: a texture is left out. {error}", file=sys.stderr)
        return None
    return texture


class CDXUTXFileMesh:
    def __init__(self, strName: str = "CDXUTXMeshFile_Mesh") -> None:
        self.m_strName, self.m_bUseMaterials = strName, True
        self.m_pMesh: ID3DXMesh | MaybeNone = None
        self.m_pVB: IDirect3DVertexBuffer9 | MaybeNone = None
        self.m_pIB: IDirect3DIndexBuffer9 | MaybeNone = None
        self.m_pDecl: IDirect3DVertexDeclaration9 | MaybeNone = None
        self.m_pMaterials: list[D3DMATERIAL9] = []
        self.m_pTextures: list[IDirect3DBaseTexture9 | None] = []
        self.m_strMaterials: list[str] = []
        self.m_dwNumMaterials = self.m_dwNumVertices = self.m_dwNumFaces = self.m_dwBytesPerVertex = 0

    def Create(
        self, pd3dDevice: IDirect3DDevice9, source: str | os.PathLike[str] | ID3DXFileData | ID3DXMesh,
        pd3dxMaterials: Sequence[D3DXMATERIAL] | None = None, dwMaterials: int | None = None,
    ) -> int:  # fmt: skip
        """``source`` is a file's name, an object in a file, or a mesh, which is copied and comes with its materials."""
        folder = Path()
        if isinstance(source, ID3DXMesh):
            options = D3DXMESH_MANAGED | source.GetOptions() & D3DXMESH_32BIT
            mesh, materials = source.CloneMesh(options, source.GetDeclaration(), pd3dDevice), pd3dxMaterials
            adjacency = mesh.GenerateAdjacency(_COINCIDENT)
            mesh.OptimizeInplace(_OPTIMISATIONS, adjacency)
        else:
            if isinstance(source, ID3DXFileData):
                loaded = D3DXLoadMeshFromXof(source, D3DXMESH_MANAGED, pd3dDevice)
            else:
                path = Path(DXUTFindDXSDKMediaFileCch(source))
                loaded, folder = D3DXLoadMeshFromX(path, D3DXMESH_MANAGED, pd3dDevice), path.parent
            buffer, materials, _, _, mesh = loaded
            SAFE_RELEASE(mesh.OptimizeInplace(_OPTIMISATIONS, buffer)[-1])
            buffer.Release()
        self.Destroy()
        self._adopt(mesh, pd3dDevice)
        for material in (materials or [])[:dwMaterials]:
            name = material.pTextureFilename or ""
            self.m_pMaterials.append(D3DMATERIAL9.from_buffer_copy(material.MatD3D))
            self.m_pTextures.append(_texture(pd3dDevice, folder, name) if name else None)
            self.m_strMaterials.append(name)
        self.m_dwNumMaterials = len(self.m_pMaterials)
        return S_OK

    def _adopt(self, mesh: ID3DXMesh, device: IDirect3DDevice9) -> None:
        self.InvalidateDeviceObjects()
        SAFE_RELEASE(self.m_pMesh)
        self.m_pMesh, self.m_dwBytesPerVertex = mesh, mesh.GetNumBytesPerVertex()
        self.m_dwNumVertices, self.m_dwNumFaces = mesh.GetNumVertices(), mesh.GetNumFaces()
        self.RestoreDeviceObjects(device)

    def RestoreDeviceObjects(self, pd3dDevice: IDirect3DDevice9) -> int:
        if self.m_pMesh and not self.m_pVB:
            self.m_pVB, self.m_pIB = self.m_pMesh.GetVertexBuffer(), self.m_pMesh.GetIndexBuffer()
            self.m_pDecl = pd3dDevice.CreateVertexDeclaration(self.m_pMesh.GetDeclaration())
        return S_OK

    def InvalidateDeviceObjects(self) -> int:
        for each in self.m_pVB, self.m_pIB, self.m_pDecl:
            SAFE_RELEASE(each)
        self.m_pVB = self.m_pIB = self.m_pDecl = None
        return S_OK

    def Destroy(self) -> int:
        self.InvalidateDeviceObjects()
        for each in *self.m_pTextures, self.m_pMesh:
            SAFE_RELEASE(each)
        self.m_pMesh, self.m_pMaterials, self.m_pTextures, self.m_strMaterials = None, [], [], []
        self.m_dwNumMaterials = 0
        return S_OK

    def GetMesh(self) -> "ID3DXMesh | MaybeNone":
        return self.m_pMesh

    def UseMeshMaterials(self, bFlag: bool) -> None:
        self.m_bUseMaterials = bFlag

    def _created(self, call: str) -> ID3DXMesh:
        if not self.m_pMesh:
            raise D3DError(E_FAIL, f"{call}: there is no mesh; call Create first")
        return self.m_pMesh

    def SetFVF(self, pd3dDevice: IDirect3DDevice9, dwFVF: int) -> int:
        return self.SetVertexDecl(pd3dDevice, D3DXDeclaratorFromFVF(dwFVF))

    def SetVertexDecl(
        self, pd3dDevice: IDirect3DDevice9, pDecl: Sequence[D3DVERTEXELEMENT9], bAutoComputeNormals: bool = True,
        bAutoComputeTangents: bool = True, bSplitVertexForOptimalTangents: bool = False,
    ) -> int:  # fmt: skip
        old = self._created("SetVertexDecl")
        new = old.CloneMesh(old.GetOptions(), pDecl, pd3dDevice)
        had, has = ({element.Usage for element in each.GetDeclaration()[:-1]} for each in (old, new))
        self._adopt(new, pd3dDevice)
        if bAutoComputeNormals and D3DDECLUSAGE_NORMAL in has - had:
            D3DXComputeNormals(new, None)
        if bAutoComputeTangents and D3DDECLUSAGE_TANGENT in has - had and D3DDECLUSAGE_NORMAL in has:
            thresholds = (0.01, 0.25, 0.01) if bSplitVertexForOptimalTangents else (-1.01, 0.01, -1.01)
            split, mapping = D3DXComputeTangentFrameEx(
                new, D3DDECLUSAGE_TEXCOORD, 0, D3DDECLUSAGE_TANGENT, 0, D3DX_DEFAULT, 0, D3DDECLUSAGE_NORMAL, 0, 0,
                new.GenerateAdjacency(_COINCIDENT), *thresholds,
            )  # fmt: skip
            SAFE_RELEASE(mapping)
            if split:
                self._adopt(split, pd3dDevice)
        return S_OK

    def _layers(self, bDrawOpaqueSubsets: bool = True, bDrawAlphaSubsets: bool = True) -> Iterator[list[int]]:
        """The opaque subsets, and then the others."""
        is_opaque = [material.Diffuse.a >= 1 or not self.m_bUseMaterials for material in self.m_pMaterials]
        for kind, is_wanted in (True, bDrawOpaqueSubsets), (False, bDrawAlphaSubsets):
            if is_wanted and kind in is_opaque:
                yield [subset for subset, opaque in enumerate(is_opaque) if opaque == kind]

    def Render(self, target: IDirect3DDevice9 | ID3DXEffect, *arguments: Any, **named: Any) -> int:
        """Takes a device and two flags, or an effect, the handles of six of its parameters and the two flags."""
        mesh = self._created("Render")
        if isinstance(target, ID3DXEffect):
            return self._render_with_effect(target, *arguments, **named)
        for layer in self._layers(*arguments, **named):
            for subset in layer:
                if self.m_bUseMaterials:
                    target.SetMaterial(self.m_pMaterials[subset])
                    target.SetTexture(0, self.m_pTextures[subset])
                mesh.DrawSubset(subset)
        return S_OK

    def _render_with_effect(
        self, effect: ID3DXEffect, hTexture: Any = None, hDiffuse: Any = None, hAmbient: Any = None,
        hSpecular: Any = None, hEmissive: Any = None, hPower: Any = None, bDrawOpaqueSubsets: bool = True,
        bDrawAlphaSubsets: bool = True,
    ) -> int:  # fmt: skip
        def set_material(material: D3DMATERIAL9, texture: IDirect3DBaseTexture9 | None) -> None:
            colours = material.Diffuse, material.Ambient, material.Specular, material.Emissive
            for handle, colour in zip((hDiffuse, hAmbient, hSpecular, hEmissive), colours, strict=True):
                if handle:
                    effect.SetVector(handle, D3DXVECTOR4(*D3DXCOLOR(colour)))
            if hTexture:
                effect.SetTexture(hTexture, texture)
            if hPower:
                effect.SetFloat(hPower, material.Power)
            effect.CommitChanges()

        for layer in self._layers(bDrawOpaqueSubsets, bDrawAlphaSubsets):
            for index in range(effect.Begin(0)):
                effect.BeginPass(index)
                for subset in layer:
                    if self.m_bUseMaterials:
                        set_material(self.m_pMaterials[subset], self.m_pTextures[subset])
                    self.m_pMesh.DrawSubset(subset)
                effect.EndPass()
            effect.End()
        return S_OK
