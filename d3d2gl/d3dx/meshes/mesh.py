"""``ID3DXMesh`` and the functions that make an empty one."""

import contextlib
from typing import Any

import numpy as np

from d3d2gl import IDirect3DDevice9
from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Numbers, Struct
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.d3dx.buffer import ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.meshes import storage, topology
from d3d2gl.d3dx.meshes.base_mesh import ID3DXBaseMesh
from d3d2gl.d3dx.meshes.declarations import D3DXDeclaratorFromFVF, read_elements
from d3d2gl.d3dx.meshes.definitions import *
from d3d2gl.d3dx.meshes.geometry import Geometry, Indices
from d3d2gl.d3dx.meshes.indices import Dwords, Remaps, adjacency_of, dword_buffer, dwords
from d3d2gl.d3dx.meshes.ordering import SORTING_FLAGS, optimized
from d3d2gl.observer import tolerate

__all__ = ["D3DXCreateMesh", "D3DXCreateMeshFVF", "ID3DXMesh"]

MeshAndAdjacency = tuple["ID3DXMesh", ID3DXBuffer]

CREATION_OPTIONS = 0x1FFFF


class ID3DXMesh(ID3DXBaseMesh):
    """A mesh whose faces the application may put into subsets and reorder."""

    _attribute_locks = 0

    # Subsets

    @explained
    def LockAttributeBuffer(self, Flags: int = 0) -> memoryview:
        """Returns a writable view of the bytes.

        A DWORD for each face. A lock for writing drops the attribute table, which it may make untrue.
        """
        if not arguments.dword(Flags, "Flags") & D3DLOCK_READONLY:
            self._set_table([])
        self._attribute_locks += 1
        return self._subsets.data.cast("B")

    def UnlockAttributeBuffer(self) -> int:
        if not self._attribute_locks:
            raise invalid_call("the attribute buffer is not locked")
        self._attribute_locks -= 1
        self._draws = None
        return D3D_OK

    @explained
    def SetAttributeTable(self, pAttribTable: Struct | Null, cAttribTableSize: int) -> int:
        size = arguments.unsigned(cAttribTableSize, "cAttribTableSize")
        table = arguments.structures(D3DXATTRIBUTERANGE, pAttribTable, "pAttribTable")[:size] if size else []
        if len(table) < size:
            raise invalid_call(f"cAttribTableSize is {size}, but pAttribTable holds {len(table)} entries")
        for entry in table:
            if entry.FaceStart + entry.FaceCount > len(self._subsets):
                past = f"{entry} reaches past the mesh's {len(self._subsets)} faces"
                tolerate("attribute-table", f"SetAttributeTable: {past}, so only those that exist are drawn")
        self._set_table([D3DXATTRIBUTERANGE.from_buffer_copy(entry) for entry in table])
        return D3D_OK

    # Cloning

    @explained
    def CloneMesh(self, Options: int, pDeclaration: Struct | Null, pDevice: IDirect3DDevice9) -> "ID3DXMesh":
        """Returns the new mesh."""
        options, geometry = arguments.dword(Options, "Options"), self._read_unchecked()
        elements = self._elements if pDeclaration is None else read_elements(pDeclaration)
        shared = None
        if options & D3DXMESH_VB_SHARE:
            if elements != self._elements or pDevice is not self._device:
                raise invalid_call("D3DXMESH_VB_SHARE needs the same vertex format and the same device")
            shared = self._vertex_buffer
        if elements != self._elements:
            geometry = geometry.converted(elements)
        clone = build_mesh(pDevice, options, geometry, shared)
        clone._set_table(self._table)
        return clone

    # Optimising

    @explained
    def Optimize(
        self, Flags: int, pAdjacencyIn: Numbers | Null = None
    ) -> tuple[Dwords, Dwords, ID3DXBuffer, "ID3DXMesh"]:
        """Returns ``adjacency, face_remap, vertex_remap, mesh``.

        ``Flags`` may hold options for the new mesh, which otherwise has this one's.
        """
        flags = arguments.dword(Flags, "Flags")
        options = flags & CREATION_OPTIONS or self._options & ~D3DXMESH_VB_SHARE
        mesh = self.CloneMesh(options | self._options & D3DXMESH_32BIT, None, self._device)
        with contextlib.ExitStack() as undo:
            undo.callback(mesh.Release)
            remaps = mesh.OptimizeInplace(flags, pAdjacencyIn)
            undo.pop_all()
        return *remaps, mesh

    @explained
    def OptimizeInplace(self, Flags: int, pAdjacencyIn: Numbers | Null = None) -> Remaps:
        """Returns ``adjacency, face_remap, vertex_remap``."""
        flags, geometry = arguments.dword(Flags, "Flags"), self._read()
        if flags & D3DXMESHOPT_VERTEXCACHE and flags & D3DXMESHOPT_STRIPREORDER:
            raise invalid_call("D3DXMESHOPT_VERTEXCACHE and D3DXMESHOPT_STRIPREORDER exclude each other")
        return self._reorder(geometry, flags, adjacency_of(geometry, pAdjacencyIn, "pAdjacencyIn"))

    def _reorder(self, geometry: Geometry, flags: int, adjacency: Indices) -> Remaps:
        """Takes the geometry, optimised as the flags say, for its contents."""
        if self._options & D3DXMESH_VB_SHARE:
            flags |= D3DXMESHOPT_IGNOREVERTS
        result, old_faces, old_vertices = optimized(geometry, flags, adjacency)
        if len(result.vertices) > storage.MAX_16_BIT_VERTICES and not self._options & D3DXMESH_32BIT:
            result, old_faces, old_vertices = optimized(geometry, flags | D3DXMESHOPT_DONOTSPLIT, adjacency)
        # As in D3DX, the remap has a place for each vertex that there was, and for each copy that was made.
        unused = len(geometry.vertices) - len(np.unique(old_vertices))
        if not np.array_equal(old_vertices, np.arange(self._vertex_count)):
            # A new buffer even for the same size, because a clone may share the old one.
            self._renew_vertex_buffer(len(old_vertices))
        self._write(result)
        if flags & SORTING_FLAGS:
            self._set_table(result.attribute_table())
        else:
            self._set_table([result.attribute_range(e.AttribId, e.FaceStart, e.FaceCount) for e in self._table])
        return (
            dwords(topology.reordered_adjacency(adjacency, old_faces)),
            dwords(old_faces),
            dword_buffer(np.pad(old_vertices, (0, unused), constant_values=UNUSED32)),
        )


def build_mesh(device: Any, options: int, geometry: Geometry, shared: Any = None) -> ID3DXMesh:
    mesh = ID3DXMesh(device, options, geometry.elements, len(geometry.faces), len(geometry.vertices), shared)
    mesh._write(geometry)
    return mesh


def build_derived_mesh(device: Any, options: int, geometry: Geometry, has_table: bool = True) -> ID3DXMesh:
    """A mesh whose size the application did not choose, so its indices are as wide as they have to be."""
    mesh = build_mesh(device, storage.wide_enough(options & ~D3DXMESH_VB_SHARE, len(geometry.vertices)), geometry)
    if has_table:
        mesh._set_table(geometry.attribute_table())
    return mesh


def build_mesh_like(model: ID3DXBaseMesh, geometry: Geometry) -> ID3DXMesh:
    return build_derived_mesh(model._device, model._options, geometry, bool(model._table))


@explained
def D3DXCreateMesh(
    NumFaces: int, NumVertices: int, Options: int, pDeclaration: Struct, pD3DDevice: IDirect3DDevice9
) -> ID3DXMesh:
    """Returns the new mesh."""
    counts = arguments.unsigned(NumFaces, "NumFaces"), arguments.unsigned(NumVertices, "NumVertices")
    options = arguments.dword(Options, "Options")
    if options & (D3DXMESH_VB_SHARE | ~CREATION_OPTIONS):
        raise invalid_call(f"Options is {options:#x}; only D3DXMESH flags other than D3DXMESH_VB_SHARE apply")
    return ID3DXMesh(pD3DDevice, options, read_elements(pDeclaration), *counts)


@explained
def D3DXCreateMeshFVF(
    NumFaces: int, NumVertices: int, Options: int, FVF: int, pD3DDevice: IDirect3DDevice9
) -> ID3DXMesh:
    """Returns the new mesh."""
    return D3DXCreateMesh(NumFaces, NumVertices, Options, D3DXDeclaratorFromFVF(FVF), pD3DDevice)
