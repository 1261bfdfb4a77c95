"""``ID3DXPMesh``: a mesh whose level of detail can be changed at any time."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np

from d3d2gl import IDirect3DDevice9
from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Struct
from d3d2gl.api.errors import invalid_call, wrong_type
from d3d2gl.api.names import D3D_OK
from d3d2gl.d3dx.buffer import BufferList, ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.interfaces import released
from d3d2gl.d3dx.meshes import storage
from d3d2gl.d3dx.meshes.base_mesh import ID3DXBaseMesh
from d3d2gl.d3dx.meshes.declarations import D3DXDeclaratorFromFVF, read_elements
from d3d2gl.d3dx.meshes.definitions import *
from d3d2gl.d3dx.meshes.detail.history import History
from d3d2gl.d3dx.meshes.geometry import Geometry
from d3d2gl.d3dx.meshes.indices import Dwords, dwords
from d3d2gl.d3dx.meshes.materials import read_effect_instances, read_materials
from d3d2gl.d3dx.meshes.mesh import ID3DXMesh, build_derived_mesh
from d3d2gl.d3dx.meshes.ordering import face_order

__all__ = ["D3DXCreatePMeshFromStream", "ID3DXPMesh"]


def in_layout(geometry: Geometry, declaration: Any) -> Geometry:
    return geometry if declaration is None else geometry.converted(read_elements(declaration))


class ID3DXPMesh(ID3DXBaseMesh):
    """The buffers are as large as the finest level, and the current one fills their start."""

    def __init__(self, device: Any, options: int, history: History, level: int) -> None:
        finest = history.finest
        finest.positions()  # Raises if there are none.
        # A change of level can move vertices, so they cannot be shared.
        options = storage.wide_enough(options & ~D3DXMESH_VB_SHARE, len(finest.vertices))
        super().__init__(device, options, finest.elements, len(finest.faces), len(finest.vertices))
        self._start(history, level)

    def _start(self, history: History, level: int) -> None:
        storage.upload(self._vertex_buffer, history.finest.vertices)
        self._history, self._level = history, 0
        self._show(level)

    def _all_vertices(self) -> Geometry:
        """The finest level's faces, with the vertex buffer as it is now."""
        vertices = np.frombuffer(storage.download(self._vertex_buffer), np.uint8).reshape(-1, self._stride)
        return replace(self._history.finest, elements=self._elements, vertices=vertices)

    def _moved_to(self, level: int) -> Geometry | None:
        """``_all_vertices`` in their places at that level, or None if none moves. The application's changes stay."""
        before, after = self._history.positions_at(self._level), self._history.positions_at(level)
        moves = (before != after).any(1, keepdims=True)
        if not moves.any():
            return None
        geometry = self._all_vertices()
        geometry.set_positions(np.where(moves, after, geometry.positions()))
        return geometry

    def _current_history(self) -> History:
        return replace(self._history, finest=self._moved_to(0) or self._all_vertices())

    def _show(self, level: int) -> None:
        history = self._history
        if moved := self._moved_to(level):
            storage.upload(self._vertex_buffer, moved.vertices)
        subsets = history.finest.subsets[history.faces_at(level)]
        shown = replace(history.finest, faces=history.corners_at(level), subsets=subsets)
        storage.upload(self._index_buffer, shown.faces.astype(storage.index_type(self._options)))
        self._level, self._vertex_count, self._subsets = level, history.vertex_count(level), dwords(subsets)
        self._set_table(shown.attribute_table())

    # The level of detail

    def GetMaxFaces(self) -> int:
        return len(self._history.face_ends)

    def GetMinFaces(self) -> int:
        return len(self._history.faces_at(self._history.coarsest))

    def GetMaxVertices(self) -> int:
        return self._history.vertex_count(0)

    def GetMinVertices(self) -> int:
        return self._history.vertex_count(self._history.coarsest)

    @explained
    def SetNumFaces(self, Faces: int) -> int:
        """A collapse usually takes two faces, so there may be one less than asked for."""
        return self._set_level(self._level_for(Faces, "Faces", counts_faces=True))

    @explained
    def SetNumVertices(self, Vertices: int) -> int:
        return self._set_level(self._level_for(Vertices, "Vertices", counts_faces=False))

    def _level_for(self, count: int, name: str, counts_faces: bool) -> int:
        """A negative count wraps around, as C's DWORD does."""
        return self._history.level_for(arguments.dword(count, name), counts_faces)

    def _set_level(self, level: int) -> int:
        if level != self._level:
            self._show(level)
        return D3D_OK

    @explained
    def TrimByFaces(self, NewFacesMin: int, NewFacesMax: int) -> tuple[Dwords, Dwords]:
        """Returns which face each face was, and which vertex each vertex was."""
        return self._trim(
            self._level_for(NewFacesMax, "NewFacesMax", True), self._level_for(NewFacesMin, "NewFacesMin", True)
        )

    @explained
    def TrimByVertices(self, NewVerticesMin: int, NewVerticesMax: int) -> tuple[Dwords, Dwords]:
        """Returns ``face_remap, vertex_remap``."""
        finest = self._level_for(NewVerticesMax, "NewVerticesMax", counts_faces=False)
        return self._trim(finest, self._level_for(NewVerticesMin, "NewVerticesMin", counts_faces=False))

    def _trim(self, finest: int, coarsest: int) -> tuple[Dwords, Dwords]:
        if finest > coarsest:
            raise invalid_call("the new minimum is above the new maximum")
        history, old_faces, old_vertices = self._current_history().trimmed(finest, coarsest)
        smaller = storage.create_index_buffer(self._device, self._options, 3 * len(old_faces))
        self._renew_vertex_buffer(len(old_vertices))
        self._index_buffer.Release()
        self._index_buffer = smaller
        self._start(history, min(max(self._level, finest), coarsest) - finest)
        return dwords(old_faces), dwords(old_vertices)

    # The current level

    @explained
    def GetAdjacency(self) -> Dwords:
        """Returns the adjacency, as a numpy array."""
        return dwords(self._history.adjacency_at(self._level))

    @explained
    def GenerateVertexHistory(self) -> Dwords:
        """For each vertex of the finest level, the one of this level that it has become: where a geomorph starts."""
        return dwords(self._history.ancestors_at(self._level))

    @explained
    def CloneMesh(self, Options: int, pDeclaration: Struct | Null, pDevice: IDirect3DDevice9) -> ID3DXMesh:
        """Returns the new mesh."""
        return build_derived_mesh(pDevice, arguments.dword(Options, "Options"), in_layout(self._read(), pDeclaration))

    @explained
    def Optimize(self, Flags: int) -> tuple[Dwords, Dwords, ID3DXBuffer, ID3DXMesh]:
        """Returns ``adjacency, face_remap, vertex_remap, mesh``."""
        with released(self.CloneMesh(self._options, None, self._device)) as plain:
            return ID3DXMesh.Optimize(plain, Flags, self.GetAdjacency())

    # All levels

    @explained
    def OptimizeBaseLOD(self, Flags: int) -> Dwords:
        """Reorders the faces of the coarsest level among themselves. Returns which face each face was."""
        history, base = self._history, self._history.coarsest
        places, old_faces = history.faces_at(base), np.arange(self.GetMaxFaces())
        order = face_order(history.geometry_at(base), arguments.dword(Flags, "Flags"), history.adjacency_at(base))
        old_faces[places] = places[order]
        self._history = history.with_face_order(old_faces)
        self._show(self._level)
        return dwords(old_faces)

    @explained
    def ClonePMesh(self, Options: int, pDeclaration: Struct | Null, pDevice: IDirect3DDevice9) -> "ID3DXPMesh":
        """Returns the new mesh."""
        history = self._current_history()
        history = replace(history, finest=in_layout(history.finest, pDeclaration))
        return ID3DXPMesh(pDevice, arguments.dword(Options, "Options"), history, self._level)

    @explained
    def ClonePMeshFVF(self, Options: int, FVF: int, pDevice: IDirect3DDevice9) -> "ID3DXPMesh":
        """Returns the new mesh."""
        return self.ClonePMesh(Options, D3DXDeclaratorFromFVF(FVF), pDevice)

    @explained
    def Save(
        self,
        pStream: BinaryIO,
        pMaterials: Sequence[D3DXMATERIAL] | D3DXMATERIAL | Null = None,
        pEffectInstances: Sequence[D3DXEFFECTINSTANCE] | D3DXEFFECTINSTANCE | Null = None,
        NumMaterials: int = 0,
    ) -> int:
        """``pStream`` is a file that is open for writing bytes."""
        from d3d2gl.d3dx.meshes.detail.streams import Saved, to_bytes

        count = arguments.unsigned(NumMaterials, "NumMaterials")
        materials, effects = read_materials(pMaterials, count), read_effect_instances(pEffectInstances, count)
        _stream(pStream, "write").write(to_bytes(Saved(self._current_history(), materials, effects)))
        return D3D_OK


def _stream(given: Any, method: str) -> Any:
    if given is None:
        raise invalid_call("pStream is None")
    if not hasattr(given, method) or hasattr(given, "encoding"):
        raise wrong_type("pStream", "a file opened in binary mode, or an io.BytesIO", given)
    return given


@explained
def D3DXCreatePMeshFromStream(
    pStream: BinaryIO, Options: int, pD3DDevice: IDirect3DDevice9
) -> tuple[BufferList[D3DXMATERIAL], BufferList[D3DXEFFECTINSTANCE], int, ID3DXPMesh]:
    """The materials, the effects, the number of materials, and the mesh at its coarsest level."""
    from d3d2gl.d3dx.meshes.detail.streams import from_stream

    history, materials, effects = from_stream(_stream(pStream, "read"))
    mesh = ID3DXPMesh(pD3DDevice, arguments.dword(Options, "Options"), history, history.coarsest)
    return BufferList(materials), BufferList(effects), len(materials), mesh
