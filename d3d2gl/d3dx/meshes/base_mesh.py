"""``ID3DXBaseMesh``: what plain and progressive meshes share."""

import contextlib
from typing import TYPE_CHECKING, Any

import numpy as np

from d3d2gl import IDirect3DDevice9, IDirect3DIndexBuffer9, IDirect3DVertexBuffer9
from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Numbers, Struct
from d3d2gl.api.errors import failure, invalid_call, wrong_type
from d3d2gl.api.names import *
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.interfaces import expect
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
from d3d2gl.d3dx.meshes.geometry import Geometry, runs
from d3d2gl.d3dx.meshes.indices import Dwords, dwords, point_reps_of, read_indices
from d3d2gl.d3dx.results import D3DXERR_INVALIDMESH
from d3d2gl.d3dx.unknown import Unknown

if TYPE_CHECKING:
    from d3d2gl.d3dx.meshes.mesh import ID3DXMesh

__all__ = ["ID3DXBaseMesh"]


class ID3DXBaseMesh(Unknown):
    """Indexed triangles in a vertex and an index buffer. Each face belongs to a subset, its attribute."""

    def __init__(
        self, device: Any, options: int, elements: Elements, faces: int, vertices: int, shared: Any = None
    ) -> None:
        """``shared`` is another mesh's vertex buffer to use."""
        expect("IDirect3DDevice9", device, "the device")
        storage.check_layout(elements)
        storage.check_counts(options, faces, vertices)
        with contextlib.ExitStack() as undo:
            self._declaration = device.CreateVertexDeclaration(terminated(elements))
            undo.callback(self._declaration.Release)
            self._index_buffer: IDirect3DIndexBuffer9 = storage.create_index_buffer(device, options, 3 * faces)
            undo.callback(self._index_buffer.Release)
            vertex_buffer = shared or storage.create_vertex_buffer(device, options, vertices, elements)
            undo.pop_all()
        if shared:
            shared.AddRef()
        self._device: IDirect3DDevice9 = device
        self._vertex_buffer: IDirect3DVertexBuffer9 = vertex_buffer
        self._options, self._elements = options, elements
        self._stride, self._vertex_count = vertex_size(elements), vertices
        self._subsets = np.zeros(faces, np.uint32)
        self._table: list[D3DXATTRIBUTERANGE] = []
        self._draws: dict[int, list[tuple[int, int]]] | None = None

    def _free(self) -> None:
        for held in (self._declaration, self._index_buffer, self._vertex_buffer):
            held.Release()
        del self._declaration, self._index_buffer, self._vertex_buffer, self._device

    def _renew_vertex_buffer(self, count: int) -> None:
        fresh = storage.create_vertex_buffer(self._device, self._options, count, self._elements)
        self._vertex_buffer.Release()
        self._vertex_buffer, self._vertex_count = fresh, count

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
            if (present := min(count, len(self._subsets) - start)) > 0:
                draws.setdefault(subset, []).append((3 * start, present))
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
        """Returns a list of elements that ends in ``D3DDECL_END()``."""
        return terminated(self._elements)

    @explained
    def UpdateSemantics(self, Declaration: Struct) -> int:
        elements = read_elements(Declaration)
        storage.check_layout(elements)
        if vertex_size(elements) != self._stride:
            raise invalid_call(f"the new vertex has {vertex_size(elements)} bytes and the mesh's has {self._stride}")
        old, self._declaration = self._declaration, self._device.CreateVertexDeclaration(terminated(elements))
        old.Release()
        self._elements = elements
        return D3D_OK

    @explained
    def GetDevice(self) -> IDirect3DDevice9:
        """Returns the device, with one more reference."""
        self._device.AddRef()
        return self._device

    @explained
    def GetVertexBuffer(self) -> IDirect3DVertexBuffer9:
        """Returns the buffer, with one more reference."""
        self._vertex_buffer.AddRef()
        return self._vertex_buffer

    @explained
    def GetIndexBuffer(self) -> IDirect3DIndexBuffer9:
        """Returns the buffer, with one more reference."""
        self._index_buffer.AddRef()
        return self._index_buffer

    # Locks

    @explained
    def LockVertexBuffer(self, Flags: int = 0) -> memoryview:
        """Returns a writable view of the bytes."""
        view: memoryview = self._vertex_buffer.Lock(0, 0, Flags)
        return view

    def UnlockVertexBuffer(self) -> int:
        return int(self._vertex_buffer.Unlock())

    @explained
    def LockIndexBuffer(self, Flags: int = 0) -> memoryview:
        """Returns a writable view of the bytes."""
        view: memoryview = self._index_buffer.Lock(0, 0, Flags)
        return view

    def UnlockIndexBuffer(self) -> int:
        return int(self._index_buffer.Unlock())

    # The attribute table

    @explained
    def GetAttributeTable(self) -> tuple[list[D3DXATTRIBUTERANGE], int]:
        """Returns ``ranges, count``."""
        return [D3DXATTRIBUTERANGE.from_buffer_copy(entry) for entry in self._table], len(self._table)

    def _set_table(self, table: list[D3DXATTRIBUTERANGE]) -> None:
        self._table = table
        self._draws = None

    # Cloning

    def CloneMesh(self, Options: int, pDeclaration: Struct | Null, pDevice: IDirect3DDevice9) -> "ID3DXMesh":
        """Returns the new mesh."""
        raise NotImplementedError

    @explained
    def CloneMeshFVF(self, Options: int, FVF: int, pDevice: IDirect3DDevice9) -> "ID3DXMesh":
        """Returns the new mesh."""
        return self.CloneMesh(Options, D3DXDeclaratorFromFVF(FVF), pDevice)

    # Adjacency

    @explained
    def GenerateAdjacency(self, Epsilon: float) -> Dwords:
        """Returns the adjacency, as a numpy array."""
        geometry = self._read()
        reps = topology.coincident(geometry.positions(), arguments.real(Epsilon, "Epsilon"))
        return dwords(topology.adjacency_from_point_reps(geometry.faces, reps))

    @explained
    def ConvertPointRepsToAdjacency(self, pPRep: Numbers | Null = None) -> Dwords:
        """Returns the adjacency, as a numpy array. With ``None``, each vertex stands for itself."""
        reps = np.arange(self._vertex_count)
        if pPRep is not None:
            given = read_indices(pPRep, len(reps), len(reps), "pPRep")
            reps = np.where(given == UNUSED32, reps, given)
        return dwords(topology.adjacency_from_point_reps(self._read().faces, reps))

    @explained
    def ConvertAdjacencyToPointReps(self, pAdjacency: Numbers | Null) -> Dwords:
        """Returns the point representatives, as a numpy array."""
        return dwords(point_reps_of(self._read(), pAdjacency))

    # Its contents as arrays

    def _read_unchecked(self) -> Geometry:
        """The part of the buffers that is in use, whatever its indices are."""
        vertices = np.frombuffer(storage.download(self._vertex_buffer), np.uint8).reshape(-1, self._stride)
        indices = np.frombuffer(storage.download(self._index_buffer), storage.index_type(self._options))
        faces = indices.astype(np.int64).reshape(-1, 3)[: len(self._subsets)]
        return Geometry(self._elements, vertices[: self._vertex_count], faces, self._subsets.astype(np.int64))

    def _read(self) -> Geometry:
        """A face that is marked as unused reads as one without area."""
        geometry = self._read_unchecked()
        geometry.faces[(geometry.faces == np.iinfo(storage.index_type(self._options)).max).all(1)] = 0
        if (last := geometry.faces.max()) >= self._vertex_count:
            raise failure(D3DXERR_INVALIDMESH, f"a face uses vertex {last}, but the mesh has {self._vertex_count}")
        return geometry

    def _write(self, geometry: Geometry) -> None:
        storage.upload(self._vertex_buffer, geometry.vertices)
        storage.upload(self._index_buffer, geometry.faces.astype(storage.index_type(self._options)))
        self._subsets[:] = geometry.subsets
        self._draws = None


def live_mesh(mesh: Any, name: str) -> ID3DXBaseMesh:
    if arguments.optional(mesh) is None:
        raise invalid_call(f"{name} is None")
    if not isinstance(mesh, ID3DXBaseMesh):
        raise wrong_type(name, "an ID3DXMesh", mesh)
    mesh.GetNumFaces()  # Raises if the mesh has been released.
    return mesh


def contents(mesh: Any, name: str = "pMesh") -> Geometry:
    """What an argument draws: where it has an attribute table, that gives the subsets."""
    geometry = live_mesh(mesh, name)._read()
    for entry in mesh._table:
        geometry.subsets[entry.FaceStart : entry.FaceStart + entry.FaceCount] = entry.AttribId
    return geometry
