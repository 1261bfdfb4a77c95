"""The ways to simplify a mesh: at once, step by step with ``ID3DXSPMesh``, or into a progressive mesh."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from d3d2gl import IDirect3DDevice9
from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Numbers, Struct
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import D3D_OK
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.meshes.base_mesh import contents
from d3d2gl.d3dx.meshes.declarations import D3DXDeclaratorFromFVF, Elements, matching_fvf, terminated
from d3d2gl.d3dx.meshes.definitions import *
from d3d2gl.d3dx.meshes.detail.history import NEVER, History
from d3d2gl.d3dx.meshes.detail.progressive import ID3DXPMesh, in_layout
from d3d2gl.d3dx.meshes.geometry import Indices
from d3d2gl.d3dx.meshes.indices import Dwords, dwords, point_reps_of
from d3d2gl.d3dx.meshes.mesh import ID3DXMesh, build_derived_mesh
from d3d2gl.d3dx.unknown import Unknown

__all__ = ["D3DXCreateSPMesh", "D3DXGeneratePMesh", "D3DXSimplifyMesh", "ID3DXSPMesh"]


class _Weights(NamedTuple):
    attributes: D3DXATTRIBUTEWEIGHTS
    vertices: NDArray[np.float32]


def _read_weights(mesh: ID3DXMesh, attributes: Any, vertices: Any) -> _Weights:
    count = len(contents(mesh).vertices)
    by_attribute = D3DXATTRIBUTEWEIGHTS(Position=1, Boundary=1, Normal=1)
    if attributes is not None:
        given = arguments.structure(D3DXATTRIBUTEWEIGHTS, attributes, "pVertexAttributeWeights")
        by_attribute = D3DXATTRIBUTEWEIGHTS.from_buffer_copy(given)
    by_vertex = np.ones(count, "f4") if vertices is None else arguments.number_array(vertices, "f4", "pVertexWeights")
    if len(by_vertex) < count:
        raise invalid_call(f"pVertexWeights holds {len(by_vertex)} numbers; the mesh has {count} vertices")
    if not np.isfinite(np.r_[np.frombuffer(bytes(by_attribute), "f4"), by_vertex[:count]]).all():
        raise invalid_call("a weight is infinite or NaN")
    return _Weights(by_attribute, by_vertex[:count].copy())


def _history(mesh: ID3DXMesh, adjacency: Any, weights: _Weights, least: int, options: int) -> tuple[History, Indices]:
    """The levels down to the first with ``least`` faces or vertices, and which vertex each of their vertices was."""
    from d3d2gl.d3dx.meshes.detail.decimation import decimate

    least, options = arguments.dword(least, "MinValue"), arguments.dword(options, "Options")
    if options not in (D3DXMESHSIMP_FACE, D3DXMESHSIMP_VERTEX):
        raise invalid_call(f"Options is {options:#x}; it must be D3DXMESHSIMP_FACE or D3DXMESHSIMP_VERTEX")
    geometry, counts_faces = contents(mesh), options == D3DXMESHSIMP_FACE

    def is_enough(faces: Indices) -> bool:
        return bool((len(faces) if counts_faces else np.count_nonzero(np.bincount(faces.ravel()))) <= least)

    reps = point_reps_of(geometry, adjacency)
    history = decimate(geometry, reps, weights.attributes, weights.vertices.astype(np.float64), is_enough)
    history, _old_faces, old_vertices = history.trimmed(0, history.level_for(least, counts_faces))
    return history, old_vertices


@explained
def D3DXSimplifyMesh(
    pMesh: ID3DXMesh,
    pAdjacency: Numbers | Null,
    pVertexAttributeWeights: Struct | Null,
    pVertexWeights: Numbers | Null,
    MinValue: int,
    Options: int,
) -> ID3DXMesh:
    """Returns the new mesh."""
    weights = _read_weights(pMesh, pVertexAttributeWeights, pVertexWeights)
    history, _old_vertices = _history(pMesh, pAdjacency, weights, MinValue, Options)
    return build_derived_mesh(pMesh._device, pMesh._options, history.geometry_at(history.coarsest))


@explained
def D3DXGeneratePMesh(
    pMesh: ID3DXMesh,
    pAdjacency: Numbers | Null,
    pVertexAttributeWeights: Struct | Null,
    pVertexWeights: Numbers | Null,
    MinValue: int,
    Options: int,
) -> ID3DXPMesh:
    """Returns the new mesh. The progressive mesh starts at its coarsest level."""
    weights = _read_weights(pMesh, pVertexAttributeWeights, pVertexWeights)
    history, _old_vertices = _history(pMesh, pAdjacency, weights, MinValue, Options)
    return ID3DXPMesh(pMesh._device, pMesh._options, history, history.coarsest)


class ID3DXSPMesh(Unknown):
    """A mesh on its way down. It cannot be drawn, only cloned."""

    def __init__(self, mesh: ID3DXMesh, adjacency: Any, weights: _Weights) -> None:
        self._history, self._old_vertices = _history(mesh, adjacency, weights, 0, D3DXMESHSIMP_FACE)
        self._device, self._options, self._weights, self._level = mesh.GetDevice(), mesh.GetOptions(), weights, 0

    def _free(self) -> None:
        self._device.Release()

    def GetNumFaces(self) -> int:
        return len(self._history.faces_at(self._level))

    def GetNumVertices(self) -> int:
        return self._history.vertex_count(self._level)

    def GetMaxFaces(self) -> int:
        return len(self._history.face_ends)

    def GetMaxVertices(self) -> int:
        return len(self._old_vertices)

    def GetOptions(self) -> int:
        return self._options

    def GetFVF(self) -> int:
        return matching_fvf(self._history.finest.elements)

    @explained
    def GetDeclaration(self) -> Elements:
        """Returns a list of elements that ends in ``D3DDECL_END()``."""
        return terminated(self._history.finest.elements)

    @explained
    def GetDevice(self) -> IDirect3DDevice9:
        """Returns the device, with one more reference."""
        self._device.AddRef()
        return self._device

    @explained
    def GetVertexAttributeWeights(self) -> D3DXATTRIBUTEWEIGHTS:
        """Returns the weights."""
        return D3DXATTRIBUTEWEIGHTS.from_buffer_copy(self._weights.attributes)

    @explained
    def GetVertexWeights(self) -> NDArray[np.float32]:
        """Returns the weights, as a numpy array."""
        return self._weights.vertices.copy()

    @explained
    def ReduceFaces(self, Faces: int) -> int:
        self._level = max(self._level, self._history.level_for(arguments.dword(Faces, "Faces"), True))
        return D3D_OK

    @explained
    def ReduceVertices(self, Vertices: int) -> int:
        self._level = max(self._level, self._history.level_for(arguments.dword(Vertices, "Vertices"), False))
        return D3D_OK

    @explained
    def CloneMesh(
        self, Options: int, pDeclaration: Struct | Null, pD3DDevice: IDirect3DDevice9
    ) -> tuple[Dwords, Dwords, ID3DXMesh]:
        """The adjacency, which vertex of the original each vertex is, and the mesh."""
        geometry = in_layout(self._history.geometry_at(self._level), pDeclaration)
        mesh = build_derived_mesh(pD3DDevice, arguments.dword(Options, "Options"), geometry)
        old_vertices = self._old_vertices[: len(geometry.vertices)]
        return dwords(self._history.adjacency_at(self._level)), dwords(old_vertices), mesh

    @explained
    def CloneMeshFVF(self, Options: int, FVF: int, pD3DDevice: IDirect3DDevice9) -> tuple[Dwords, Dwords, ID3DXMesh]:
        """Returns ``adjacency, vertex_remap, mesh``."""
        return self.CloneMesh(Options, D3DXDeclaratorFromFVF(FVF), pD3DDevice)

    @explained
    def ClonePMesh(
        self, Options: int, pDeclaration: Struct | Null, pD3DDevice: IDirect3DDevice9
    ) -> tuple[Dwords, NDArray[np.float32], ID3DXPMesh]:
        """Which vertex of the original each vertex is, the error with each number of faces, and the mesh."""
        history, _old_faces, old_vertices = self._history.trimmed(0, self._level)
        history = replace(history, finest=in_layout(history.finest, pDeclaration))
        mesh = ID3DXPMesh(pD3DDevice, arguments.dword(Options, "Options"), history, history.coarsest)
        levels = np.r_[np.sort(history.face_ends)[::-1], 0]
        errors = np.maximum.accumulate(np.r_[0, history.errors])[np.where(levels == NEVER, history.coarsest, levels)]
        return dwords(self._old_vertices[old_vertices]), errors.astype(np.float32), mesh

    @explained
    def ClonePMeshFVF(
        self, Options: int, FVF: int, pD3DDevice: IDirect3DDevice9
    ) -> tuple[Dwords, NDArray[np.float32], ID3DXPMesh]:
        """Returns ``vertex_remap, errors_by_face_count, mesh``."""
        return self.ClonePMesh(Options, D3DXDeclaratorFromFVF(FVF), pD3DDevice)


@explained
def D3DXCreateSPMesh(
    pMesh: ID3DXMesh,
    pAdjacency: Numbers | Null = None,
    pVertexAttributeWeights: Struct | Null = None,
    pVertexWeights: Numbers | Null = None,
) -> ID3DXSPMesh:
    """Returns the new mesh."""
    return ID3DXSPMesh(pMesh, pAdjacency, _read_weights(pMesh, pVertexAttributeWeights, pVertexWeights))
