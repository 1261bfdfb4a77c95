"""``ID3DXMesh`` and the functions that make an empty one."""

import contextlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.errors import failure, invalid_call, wrong_type
from d3d2gl.api.names import *
from d3d2gl.d3dx.buffer import ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.meshes import storage, topology
from d3d2gl.d3dx.meshes.declarations import (
    D3DXDeclaratorFromFVF,
    Elements,
    matching_fvf,
    read_elements,
    terminated,
    vertex_size,
)
from d3d2gl.d3dx.meshes.definitions import *
from d3d2gl.d3dx.meshes.geometry import Geometry, Indices, runs
from d3d2gl.d3dx.meshes.ordering import SORTING_FLAGS, optimized
from d3d2gl.d3dx.results import D3DXERR_INVALIDMESH
from d3d2gl.d3dx.unknown import Unknown

__all__ = ["D3DXCreateMesh", "D3DXCreateMeshFVF", "ID3DXBaseMesh", "ID3DXMesh"]

Dwords = NDArray[np.uint32]
Remaps = tuple[Dwords, Dwords, ID3DXBuffer]
"""The new adjacency, which face each face was, and which vertex each vertex was."""

_CREATION_OPTIONS = 0x1FFFF


def _dwords(values: Indices) -> Dwords:
    return values.astype(np.uint32).ravel()


def dword_buffer(values: Indices) -> ID3DXBuffer:
    return ID3DXBuffer(_dwords(values).data)


def _read_indices(value: Any, count: int, limit: int, name: str) -> Indices:
    """``count`` numbers that are below ``limit`` or ``UNUSED32``."""
    values = arguments.number_array(value, "u4", name)[:count].astype(np.int64)
    if len(values) < count:
        raise invalid_call(f"{name} holds {len(values)} DWORDs; this mesh needs {count}")
    if len(wrong := values[(values >= limit) & (values != UNUSED32)]):
        raise invalid_call(f"{name} holds {wrong[0]}; for this mesh its numbers are below {limit}")
    return values


def adjacency_of(geometry: Geometry, given: Any = None, name: str = "pAdjacency") -> Indices:
    """The adjacency that the program gave or, for ``None``, that of equal positions."""
    if given is None:
        return topology.adjacency_from_point_reps(geometry.faces, topology.coincident(geometry.positions(), 0))
    return _read_indices(given, geometry.faces.size, len(geometry.faces), name).reshape(-1, 3)


class ID3DXMesh(Unknown):
    """Indexed triangles in a vertex and an index buffer. Each face belongs to a subset, its attribute."""

    def __init__(
        self, device: Any, options: int, elements: Elements, faces: int, vertices: int, shared: Any = None
    ) -> None:
        """``shared`` is another mesh's vertex buffer to use."""
        if not hasattr(device, "CreateVertexBuffer"):
            if device is None:
                raise invalid_call("the device is None")
            raise wrong_type("the device", "an IDirect3DDevice9", device)
        storage.check_layout(elements)
        storage.check_counts(options, faces, vertices)
        with contextlib.ExitStack() as undo:
            self._declaration = device.CreateVertexDeclaration(terminated(elements))
            undo.callback(self._declaration.Release)
            self._index_buffer = storage.create_index_buffer(device, options, faces)
            undo.callback(self._index_buffer.Release)
            self._vertex_buffer = shared or storage.create_vertex_buffer(device, options, vertices, elements)
            undo.pop_all()
        if shared:
            shared.AddRef()
        self._device, self._options, self._elements = device, options, elements
        self._stride, self._vertex_count = vertex_size(elements), vertices
        self._subsets = np.zeros(faces, np.uint32)
        self._attribute_locks = 0
        self._table: list[D3DXATTRIBUTERANGE] = []
        self._draws: dict[int, list[tuple[int, int]]] | None = None

    def _free(self) -> None:
        for held in (self._declaration, self._index_buffer, self._vertex_buffer):
            held.Release()
        del self._declaration, self._index_buffer, self._vertex_buffer, self._device

    # Drawing

    def DrawSubset(self, AttribId: int) -> int:
        if self._draws is None:
            self._draws = self._plan_draws()
        if draws := self._draws.get(AttribId if type(AttribId) is int else arguments.dword(AttribId, "AttribId")):
            device = self._device
            device.SetVertexDeclaration(self._declaration)
            device.SetStreamSource(0, self._vertex_buffer, 0, self._stride)
            device.SetIndices(self._index_buffer)
            for start, count in draws:
                device.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 0, 0, self._vertex_count, start, count)
        return D3D_OK

    def _plan_draws(self) -> dict[int, list[tuple[int, int]]]:
        """Each subset's first indices and face counts, from the attribute table if there is one."""
        draws: dict[int, list[tuple[int, int]]] = {}
        ranges = [(entry.AttribId, entry.FaceStart, entry.FaceCount) for entry in self._table]
        for subset, start, count in ranges or runs(self._subsets):
            if count:
                draws.setdefault(subset, []).append((3 * start, count))
        return draws

    # What it is made of

    def GetNumFaces(self) -> int:
        return len(self._subsets)

    def GetNumVertices(self) -> int:
        return self._vertex_count

    def GetNumBytesPerVertex(self) -> int:
        return self._stride

    def GetOptions(self) -> int:
        return self._options

    def GetFVF(self) -> int:
        return matching_fvf(self._elements)

    @explained
    def GetDeclaration(self) -> Elements:
        return terminated(self._elements)

    @explained
    def UpdateSemantics(self, Declaration: Any) -> int:
        elements = read_elements(Declaration)
        storage.check_layout(elements)
        if vertex_size(elements) != self._stride:
            raise invalid_call(f"the new vertex has {vertex_size(elements)} bytes and the mesh's has {self._stride}")
        old, self._declaration = self._declaration, self._device.CreateVertexDeclaration(terminated(elements))
        old.Release()
        self._elements = elements
        return D3D_OK

    @explained
    def GetDevice(self) -> Any:
        self._device.AddRef()
        return self._device

    @explained
    def GetVertexBuffer(self) -> Any:
        self._vertex_buffer.AddRef()
        return self._vertex_buffer

    @explained
    def GetIndexBuffer(self) -> Any:
        self._index_buffer.AddRef()
        return self._index_buffer

    # Locks

    @explained
    def LockVertexBuffer(self, Flags: int = 0) -> memoryview:
        view: memoryview = self._vertex_buffer.Lock(0, 0, Flags)
        return view

    def UnlockVertexBuffer(self) -> int:
        return int(self._vertex_buffer.Unlock())

    @explained
    def LockIndexBuffer(self, Flags: int = 0) -> memoryview:
        view: memoryview = self._index_buffer.Lock(0, 0, Flags)
        return view

    def UnlockIndexBuffer(self) -> int:
        return int(self._index_buffer.Unlock())

    @explained
    def LockAttributeBuffer(self, Flags: int = 0) -> memoryview:
        """A DWORD for each face. A lock for writing drops the attribute table, which it may make untrue."""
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

    # The attribute table

    @explained
    def GetAttributeTable(self) -> tuple[list[D3DXATTRIBUTERANGE], int]:
        return [D3DXATTRIBUTERANGE.from_buffer_copy(entry) for entry in self._table], len(self._table)

    @explained
    def SetAttributeTable(self, pAttribTable: Any, cAttribTableSize: int) -> int:
        size = arguments.unsigned(cAttribTableSize, "cAttribTableSize")
        table = arguments.structures(D3DXATTRIBUTERANGE, pAttribTable, "pAttribTable")[:size] if size else []
        if len(table) < size:
            raise invalid_call(f"cAttribTableSize is {size}, but pAttribTable holds {len(table)} entries")
        for entry in table:
            if entry.FaceStart + entry.FaceCount > len(self._subsets):
                raise invalid_call(f"{entry} reaches past the mesh's {len(self._subsets)} faces")
        self._set_table([D3DXATTRIBUTERANGE.from_buffer_copy(entry) for entry in table])
        return D3D_OK

    def _set_table(self, table: list[D3DXATTRIBUTERANGE]) -> None:
        self._table = table
        self._draws = None

    # Cloning

    @explained
    def CloneMesh(self, Options: int, pDeclaration: Any, pDevice: Any) -> "ID3DXMesh":
        options, geometry = arguments.dword(Options, "Options"), self._read()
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

    @explained
    def CloneMeshFVF(self, Options: int, FVF: int, pDevice: Any) -> "ID3DXMesh":
        return self.CloneMesh(Options, D3DXDeclaratorFromFVF(FVF), pDevice)

    # Adjacency

    @explained
    def GenerateAdjacency(self, Epsilon: float) -> Dwords:
        geometry = self._read()
        reps = topology.coincident(geometry.positions(), arguments.real(Epsilon, "Epsilon"))
        return _dwords(topology.adjacency_from_point_reps(geometry.faces, reps))

    @explained
    def ConvertPointRepsToAdjacency(self, pPRep: Any = None) -> Dwords:
        """With ``None``, each vertex stands for itself."""
        reps = np.arange(self._vertex_count)
        if pPRep is not None:
            given = _read_indices(pPRep, len(reps), len(reps), "pPRep")
            reps = np.where(given == UNUSED32, reps, given)
        return _dwords(topology.adjacency_from_point_reps(self._read().faces, reps))

    @explained
    def ConvertAdjacencyToPointReps(self, pAdjacency: Any) -> Dwords:
        geometry = self._read()
        adjacency = adjacency_of(geometry, pAdjacency)
        return _dwords(topology.point_reps_from_adjacency(geometry.faces, adjacency, geometry.positions()))

    # Optimising

    @explained
    def Optimize(self, Flags: int, pAdjacencyIn: Any = None) -> tuple[Dwords, Dwords, ID3DXBuffer, "ID3DXMesh"]:
        """``Flags`` may hold options for the new mesh, which otherwise has this one's."""
        flags = arguments.dword(Flags, "Flags")
        options = flags & _CREATION_OPTIONS or self._options & ~D3DXMESH_VB_SHARE
        mesh = self.CloneMesh(options | self._options & D3DXMESH_32BIT, None, self._device)
        with contextlib.ExitStack() as undo:
            undo.callback(mesh.Release)
            remaps = mesh.OptimizeInplace(flags, pAdjacencyIn)
            undo.pop_all()
        return *remaps, mesh

    @explained
    def OptimizeInplace(self, Flags: int, pAdjacencyIn: Any = None) -> Remaps:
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
        if not np.array_equal(old_vertices, np.arange(self._vertex_count)):
            # A new buffer even for the same size, because a clone may share the old one.
            fresh = storage.create_vertex_buffer(self._device, self._options, len(old_vertices), self._elements)
            self._vertex_buffer.Release()
            self._vertex_buffer, self._vertex_count = fresh, len(old_vertices)
        self._write(result)
        if flags & SORTING_FLAGS:
            self._set_table(result.attribute_table())
        else:
            self._set_table([result.attribute_range(e.AttribId, e.FaceStart, e.FaceCount) for e in self._table])
        return (
            _dwords(topology.reordered_adjacency(adjacency, old_faces)),
            _dwords(old_faces),
            dword_buffer(old_vertices),
        )

    # Its contents as arrays

    def _read(self) -> Geometry:
        vertices = np.frombuffer(storage.download(self._vertex_buffer), np.uint8).reshape(-1, self._stride)
        faces = np.frombuffer(storage.download(self._index_buffer), storage.index_type(self._options))
        if faces.max() >= len(vertices):
            raise failure(D3DXERR_INVALIDMESH, f"a face uses vertex {faces.max()}, but the mesh has {len(vertices)}")
        return Geometry(self._elements, vertices, faces.astype(np.int64).reshape(-1, 3), self._subsets.astype(np.int64))

    def _write(self, geometry: Geometry) -> None:
        storage.upload(self._vertex_buffer, geometry.vertices)
        storage.upload(self._index_buffer, geometry.faces.astype(storage.index_type(self._options)))
        self._subsets[:] = geometry.subsets
        self._draws = None


ID3DXBaseMesh = ID3DXMesh


def build_mesh(device: Any, options: int, geometry: Geometry, shared: Any = None) -> ID3DXMesh:
    mesh = ID3DXMesh(device, options, geometry.elements, len(geometry.faces), len(geometry.vertices), shared)
    mesh._write(geometry)
    return mesh


def build_sorted_mesh(device: Any, options: int, geometry: Geometry) -> tuple[ID3DXMesh, ID3DXBuffer]:
    """A mesh with its attribute table and with indices wide enough, and its adjacency."""
    if len(geometry.vertices) > storage.MAX_16_BIT_VERTICES:
        options |= D3DXMESH_32BIT
    mesh = build_mesh(device, options, geometry)
    mesh._set_table(geometry.attribute_table())
    return mesh, dword_buffer(adjacency_of(geometry))


@explained
def D3DXCreateMesh(NumFaces: int, NumVertices: int, Options: int, pDeclaration: Any, pD3DDevice: Any) -> ID3DXMesh:
    counts = arguments.unsigned(NumFaces, "NumFaces"), arguments.unsigned(NumVertices, "NumVertices")
    options = arguments.dword(Options, "Options")
    if options & (D3DXMESH_VB_SHARE | ~_CREATION_OPTIONS):
        raise invalid_call(f"Options is {options:#x}; only D3DXMESH flags other than D3DXMESH_VB_SHARE apply")
    return ID3DXMesh(pD3DDevice, options, read_elements(pDeclaration), *counts)


@explained
def D3DXCreateMeshFVF(NumFaces: int, NumVertices: int, Options: int, FVF: int, pD3DDevice: Any) -> ID3DXMesh:
    return D3DXCreateMesh(NumFaces, NumVertices, Options, D3DXDeclaratorFromFVF(FVF), pD3DDevice)
