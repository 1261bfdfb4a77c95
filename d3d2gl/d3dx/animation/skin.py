"""``ID3DXSkinInfo``: the bones of a mesh, and the calls that skin it or prepare it for the device to."""

import ctypes
import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl import IDirect3DIndexBuffer9
from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, Null, Numbers, Struct, Text
from d3d2gl.api.bounds import index_below
from d3d2gl.api.errors import failure, invalid_call, wrong_type
from d3d2gl.api.names import D3D_OK, D3DERR_NOTFOUND, D3DFMT_INDEX32, E_OUTOFMEMORY
from d3d2gl.d3dx.animation.definitions import D3DXBONECOMBINATION
from d3d2gl.d3dx.animation.frames import IDENTITY
from d3d2gl.d3dx.animation.influences import Bone, Influences, remap
from d3d2gl.d3dx.buffer import BufferList, ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.maths.values import D3DXMATRIX
from d3d2gl.d3dx.meshes import storage
from d3d2gl.d3dx.meshes.base_mesh import ID3DXBaseMesh, contents
from d3d2gl.d3dx.meshes.declarations import (
    D3DXDeclaratorFromFVF,
    Elements,
    matching_fvf,
    read_elements,
    terminated,
    vertex_size,
)
from d3d2gl.d3dx.meshes.definitions import D3DXMESH_32BIT
from d3d2gl.d3dx.meshes.indices import Dwords, adjacency_of, dword_buffer, dwords, read_dwords, read_indices
from d3d2gl.d3dx.meshes.mesh import CREATION_OPTIONS, ID3DXMesh, build_derived_mesh
from d3d2gl.d3dx.meshes.topology import reordered_adjacency
from d3d2gl.d3dx.unknown import Unknown

if TYPE_CHECKING:
    from d3d2gl.d3dx.animation.skinning import Skinner

__all__ = ["D3DXCreateSkinInfo", "D3DXCreateSkinInfoFVF", "D3DXCreateSkinInfoFromBlendedMesh", "ID3DXSkinInfo"]

MAX_BONES = 0xFFFF  # A file counts them in a WORD.
MAX_VERTICES = 1 << 26

Converted = tuple[Dwords, Dwords, ID3DXBuffer, int, int, BufferList[D3DXBONECOMBINATION], ID3DXMesh]
"""The adjacency, the face and vertex remaps, a vertex's count of matrices, the table's size, the table and the mesh."""


def _within(value: int, limit: int, name: str) -> int:
    if (count := arguments.unsigned(value, name)) > limit:
        raise failure(E_OUTOFMEMORY, f"{name} is {count}; the limit is {limit:,}")
    return count


def _empty_bones(count: int) -> list[Bone]:
    return [Bone(None, IDENTITY, np.empty(0, np.int64), np.empty(0, np.float32)) for _ in range(count)]


def _layout(declaration: Any) -> Elements:
    storage.check_layout(elements := read_elements(declaration))
    return elements


class ID3DXSkinInfo(Unknown):
    def __init__(self, vertex_count: int, elements: Elements, bones: list[Bone]) -> None:
        self._vertex_count, self._elements, self._bones = vertex_count, elements, bones
        self._least = 0.0

    @functools.cached_property
    def _influences(self) -> Influences:
        return Influences.of(self._bones, self._vertex_count, self._least)

    @functools.cached_property
    def _skinner(self) -> "Skinner":
        from d3d2gl.d3dx.animation.skinning import Skinner

        return Skinner(self._influences, self._elements)

    def _edited(self) -> int:
        for cached in ("_influences", "_skinner"):
            vars(self).pop(cached, None)
        return D3D_OK

    def _bone(self, index: int) -> Bone:
        return self._bones[index_below(index, len(self._bones), "the bone")]

    def _bone_if_any(self, index: int) -> Bone | None:
        """For the calls that have no ``HRESULT`` to fail with."""
        index = arguments.dword(index, "Bone")
        return self._bones[index] if index < len(self._bones) else None

    @explained
    def Clone(self) -> "ID3DXSkinInfo":
        """Returns the new skin."""
        clone = ID3DXSkinInfo(self._vertex_count, self._elements, [bone.copy() for bone in self._bones])
        clone._least = self._least
        return clone

    # Bones

    def GetNumBones(self) -> int:
        return len(self._bones)

    def GetBoneName(self, Bone: int) -> str | None:
        return bone.name if (bone := self._bone_if_any(Bone)) else None

    def SetBoneName(self, Bone: int, pName: Text | Null) -> int:
        self._bone(Bone).name = arguments.optional_string(pName, "pName")
        return D3D_OK

    def GetBoneOffsetMatrix(self, Bone: int) -> D3DXMATRIX | None:
        """The bone's own matrix, as in C, and not a copy."""
        return bone.offset if (bone := self._bone_if_any(Bone)) else None

    def SetBoneOffsetMatrix(self, Bone: int, pBoneTransform: Numbers) -> int:
        memoryview(self._bone(Bone).offset).cast("B")[:] = arguments.matrix_bytes(pBoneTransform, "pBoneTransform")
        return D3D_OK

    # Weights

    def GetNumBoneInfluences(self, bone: int) -> int:
        return len(found.vertices) if (found := self._bone_if_any(bone)) else 0

    @explained
    def GetBoneInfluence(self, Bone: int) -> tuple[Dwords, NDArray[np.float32]]:
        """Returns ``vertices, weights``, as numpy arrays."""
        bone = self._bone(Bone)
        return dwords(bone.vertices), bone.weights.copy()

    @explained
    def SetBoneInfluence(self, Bone: int, numInfluences: int, vertices: Numbers | Null, weights: Numbers | Null) -> int:
        bone, count = self._bone(Bone), arguments.unsigned(numInfluences, "numInfluences")
        indices = read_dwords(vertices if count else b"", count, "vertices")
        floats = arguments.number_array(weights if count else b"", "f4", "weights")[:count].copy()
        if len(floats) < count:
            raise invalid_call(f"numInfluences is {count}, but weights holds {len(floats)}")
        if count and indices.max() >= self._vertex_count:
            raise invalid_call(f"vertices holds {indices.max()}, but the skin has {self._vertex_count} vertices")
        bone.vertices, bone.weights = indices, floats
        return self._edited()

    @explained
    def GetBoneVertexInfluence(self, boneNum: int, influenceNum: int) -> tuple[float, int]:
        """The weight and the vertex."""
        bone = self._bone(boneNum)
        index = index_below(influenceNum, len(bone.vertices), "influenceNum")
        return float(bone.weights[index]), int(bone.vertices[index])

    @explained
    def SetBoneVertexInfluence(self, boneNum: int, influenceNum: int, weight: float) -> int:
        bone = self._bone(boneNum)
        bone.weights = bone.weights.copy()
        bone.weights[index_below(influenceNum, len(bone.vertices), "influenceNum")] = weight
        return self._edited()

    @explained
    def FindBoneVertexInfluenceIndex(self, boneNum: int, vertexNum: int) -> int:
        """Returns the index."""
        found = np.flatnonzero(self._bone(boneNum).vertices == index_below(vertexNum, self._vertex_count, "vertexNum"))
        if not len(found):
            raise failure(D3DERR_NOTFOUND, f"bone {boneNum} does not move vertex {vertexNum}")
        return int(found[0])

    def GetMinBoneInfluence(self) -> float:
        return self._least

    def SetMinBoneInfluence(self, MinInfl: float) -> int:
        self._least = arguments.real(MinInfl, "MinInfl")
        return self._edited()

    @explained
    def GetMaxVertexInfluences(self) -> int:
        """Returns the most bones that list one vertex. As in D3DX, weights that are too small to count are counted."""
        listed = np.concatenate([np.empty(0, np.int64), *(bone.vertices for bone in self._bones)])
        return int(np.bincount(listed).max(initial=0))

    @explained
    def GetMaxFaceInfluences(self, pIB: IDirect3DIndexBuffer9, NumFaces: int) -> int:
        """Returns the most bones that move one face."""
        if pIB is None:
            raise invalid_call("pIB is None")
        if not hasattr(pIB, "Lock") or not hasattr(pIB, "GetDesc"):
            raise wrong_type("pIB", "an IDirect3DIndexBuffer9", pIB)
        data = np.frombuffer(storage.download(pIB), "u4" if pIB.GetDesc().Format == D3DFMT_INDEX32 else "u2")
        corners = read_dwords(data, 3 * arguments.unsigned(NumFaces, "NumFaces"), "pIB")
        if len(corners) and corners.max() >= self._vertex_count:
            raise invalid_call(f"pIB holds {corners.max()}, but the skin has {self._vertex_count} vertices")
        return self._influences.most_on_a_face(corners)

    # Vertices

    @explained
    def Remap(self, NumVertices: int, pVertexRemap: Numbers) -> int:
        """``pVertexRemap`` tells which vertex each new one was, as ``Optimize`` and ``D3DXWeldVertices`` return it."""
        count = arguments.unsigned(NumVertices, "NumVertices")
        remap(self._bones, read_indices(pVertexRemap, count, self._vertex_count, "pVertexRemap"))
        self._vertex_count = count
        return self._edited()

    def GetFVF(self) -> int:
        return matching_fvf(self._elements)

    def SetFVF(self, FVF: int) -> int:
        return self.SetDeclaration(D3DXDeclaratorFromFVF(FVF))

    @explained
    def GetDeclaration(self) -> Elements:
        """Returns a list of elements that ends in ``D3DDECL_END()``."""
        return terminated(self._elements)

    @explained
    def SetDeclaration(self, pDeclaration: Struct) -> int:
        self._elements = _layout(pDeclaration)
        return self._edited()

    # Skinning

    def _matrices(self, value: Any, name: str) -> NDArray[np.float32]:
        if isinstance(value, (list, tuple)) and all(isinstance(item, ctypes.Structure) for item in value):
            value = b"".join(value)
        floats, count = arguments.number_array(value, "f4", name), len(self._bones)
        if len(floats) < 16 * count:
            raise invalid_call(f"{name} holds {len(floats) // 16} matrices, but the skin has {count} bones")
        return floats[: 16 * count].reshape(count, 4, 4)

    @explained
    def UpdateSkinnedMesh(
        self,
        pBoneTransforms: Numbers,
        pBoneInvTransposeTransforms: Numbers | Null,
        pVerticesSrc: Struct,
        pVerticesDst: Data,
    ) -> int:
        """Moves positions, normals, tangents and binormals, and copies the rest. The two buffers may be one."""
        matrices, for_normals = self._matrices(pBoneTransforms, "pBoneTransforms"), None
        if pBoneInvTransposeTransforms is not None:
            for_normals = self._matrices(pBoneInvTransposeTransforms, "pBoneInvTransposeTransforms")
        source, target = (
            arguments.readable(pVerticesSrc, "pVerticesSrc"),
            arguments.writable(pVerticesDst, "pVerticesDst"),
        )
        stride = vertex_size(self._elements)
        size = self._vertex_count * stride
        for name, view in (("pVerticesSrc", source), ("pVerticesDst", target)):
            if len(view) < size:
                cause = f"{name} holds {len(view)} bytes, but the skin has {self._vertex_count} vertices of {stride}"
                raise invalid_call(f"{cause}; Remap and SetFVF tell it of a changed mesh")
        if size:
            target[:size] = source[:size]
            self._skinner.move(target[:size], matrices, for_normals)
        return D3D_OK

    def _check_fits(self, vertex_count: int) -> None:
        if vertex_count != self._vertex_count:
            cause = f"the mesh has {vertex_count} vertices and its skin {self._vertex_count}"
            raise invalid_call(f"{cause}; Remap tells the skin of a changed mesh")

    def _convert(self, mesh: Any, options: int, palette_size: int | None, adjacency: Any) -> Converted:
        from d3d2gl.d3dx.animation.blending import blended

        geometry = contents(mesh)
        self._check_fits(len(geometry.vertices))
        if not self._bones:
            raise invalid_call("the skin has no bones")
        neighbours = adjacency_of(geometry, adjacency, "pAdjacencyIn")
        result, old_faces, old_vertices, influences, table = blended(geometry, self._influences, palette_size)
        options = arguments.dword(options, "Options") & CREATION_OPTIONS or mesh.GetOptions()
        made = build_derived_mesh(mesh._device, options | mesh.GetOptions() & D3DXMESH_32BIT, result)
        remaps = dwords(reordered_adjacency(neighbours, old_faces)), dwords(old_faces), dword_buffer(old_vertices)
        return *remaps, influences, len(table), BufferList(table), made

    @explained
    def ConvertToBlendedMesh(
        self, pMesh: ID3DXBaseMesh, Options: int, pAdjacencyIn: Numbers | Null = None
    ) -> Converted:
        """Returns ``adjacency, face_remap, vertex_remap, influences, count, combinations, mesh``.

        A face keeps its four strongest bones.
        """
        return self._convert(pMesh, Options, None, pAdjacencyIn)

    @explained
    def ConvertToIndexedBlendedMesh(
        self, pMesh: ID3DXBaseMesh, Options: int, paletteSize: int, pAdjacencyIn: Numbers | Null = None
    ) -> Converted:
        """Returns ``adjacency, face_remap, vertex_remap, influences, count, combinations, mesh``.

        A vertex keeps its four strongest bones.
        """
        return self._convert(pMesh, Options, _within(paletteSize, MAX_BONES, "paletteSize"), pAdjacencyIn)


@explained
def D3DXCreateSkinInfo(NumVertices: int, pDeclaration: Struct, NumBones: int) -> ID3DXSkinInfo:
    """Returns the new skin."""
    bones = _empty_bones(_within(NumBones, MAX_BONES, "NumBones"))
    return ID3DXSkinInfo(_within(NumVertices, MAX_VERTICES, "NumVertices"), _layout(pDeclaration), bones)


@explained
def D3DXCreateSkinInfoFVF(NumVertices: int, FVF: int, NumBones: int) -> ID3DXSkinInfo:
    """Returns the new skin."""
    return D3DXCreateSkinInfo(NumVertices, D3DXDeclaratorFromFVF(FVF), NumBones)


@explained
def D3DXCreateSkinInfoFromBlendedMesh(
    pMesh: ID3DXBaseMesh, NumBones: int, pBoneCombinationTable: Sequence[D3DXBONECOMBINATION] | D3DXBONECOMBINATION
) -> ID3DXSkinInfo:
    """Returns the new skin. The skin has ``NumBones`` bones, or as many as the table uses if that is more."""
    from d3d2gl.d3dx.animation.blending import unblended

    geometry, count = contents(pMesh), _within(NumBones, MAX_BONES, "NumBones")
    if pBoneCombinationTable is None:
        raise invalid_call("pBoneCombinationTable is None")
    table = arguments.records(pBoneCombinationTable, "a D3DXBONECOMBINATION", "BoneId", "pBoneCombinationTable")
    bones = unblended(geometry, table, MAX_BONES)
    return ID3DXSkinInfo(len(geometry.vertices), geometry.elements, bones + _empty_bones(count - len(bones)))
