"""Builds a file's frames through the application's allocator, and the controller for its animations."""

import contextlib
import copy
from typing import Any, NamedTuple

import numpy as np

from d3d2gl.api import arguments
from d3d2gl.api.errors import failure
from d3d2gl.api.names import E_OUTOFMEMORY
from d3d2gl.d3dx.animation.application import call_back
from d3d2gl.d3dx.animation.controller import ID3DXAnimationController
from d3d2gl.d3dx.animation.definitions import D3DXMESHDATA, D3DXMESHTYPE_MESH, D3DXPRIORITY_LOW
from d3d2gl.d3dx.animation.frames import *
from d3d2gl.d3dx.animation.influences import Bone
from d3d2gl.d3dx.animation.reading import read_bones, read_sets
from d3d2gl.d3dx.animation.sets import KeyedSet
from d3d2gl.d3dx.animation.skin import ID3DXSkinInfo
from d3d2gl.d3dx.buffer import BufferList
from d3d2gl.d3dx.maths.values import D3DXMATRIX
from d3d2gl.d3dx.meshes.indices import dwords
from d3d2gl.d3dx.meshes.mesh import build_derived_mesh
from d3d2gl.d3dx.meshes.xfile.scene import MAX_MESH_BYTES, Model, Placed, check_limit, placed_objects, single
from d3d2gl.d3dx.results import D3DXERR_LOADEDMESHASNODATA
from d3d2gl.d3dx.xfile.errors import BadFile, reported
from d3d2gl.d3dx.xfile.file import ID3DXFile, ID3DXFileEnumObject
from d3d2gl.d3dx.xfile.source import Document
from d3d2gl.d3dx.xfile.tree import REFERABLE, Node

#: What D3DX gives the controller of a loaded file.
_TRACKS, _EVENTS = 2, 30

#: What the loader reads itself, inside each kind of object. The application's ``ID3DXLoadUserData`` is given the rest.
_ANIMATION = ("animationset", "compressedanimationset", "animation", "animtickspersecond")
_READ = {
    "file": (*REFERABLE["frame"], *_ANIMATION, "template"),
    "frame": (*REFERABLE["frame"], *_ANIMATION),
    "mesh": (*REFERABLE["mesh"], "xskinmeshheader"),
}


class Skinned(NamedTuple):
    model: Model
    bones: list[Bone]

    @staticmethod
    def read(mesh: Node) -> "Skinned":
        model, part = single(mesh)
        return Skinned(model, read_bones(mesh, part))

    def skin(self) -> ID3DXSkinInfo:
        geometry, bones = self.model.geometry, [bone.copy() for bone in self.bones]
        return ID3DXSkinInfo(len(geometry.vertices), geometry.elements, bones)

    def size(self) -> int:
        """Roughly the bytes that each use of it takes."""
        geometry = self.model.geometry
        return geometry.vertices.nbytes + 32 * len(geometry.faces) + 512 * (len(self.bones) + len(self.model.materials))


def _read_meshes(placed: list[Placed]) -> dict[Node, Skinned]:
    """Those without triangles, which exporters write for helpers and lights, are left out."""
    meshes = {}
    for node in dict.fromkeys(each.node for each in placed if each.node.kind == "mesh"):
        try:
            meshes[node] = Skinned.read(node)
        except BadFile as error:
            if error.hresult != D3DXERR_LOADEDMESHASNODATA:
                raise
    check_limit(
        sum(meshes[each.node].size() for each in placed if each.node in meshes), MAX_MESH_BYTES, "bytes of mesh"
    )
    return meshes


class _Builder:
    def __init__(self, document: Document, options: int, device: Any, allocator: Any, user_data: Any) -> None:
        self._options, self._device, self._allocator, self._user_data = options, device, allocator, user_data
        self._enum = None if user_data is None else ID3DXFileEnumObject(ID3DXFile(), document)
        self._last_child: dict[int, Any] = {}
        self._last_container: dict[int, Any] = {}
        self.root: Any = None

    def offer(self, node: Node, method: str, *owner: Any) -> None:
        """Gives the application the children that are its own data."""
        for index, child in enumerate(node.children if self._enum else ()):
            if self._enum and child.kind not in _READ[node.kind]:
                call_back(self._user_data, method, *owner, self._enum._child(node, index))

    def frame(self, name: str | None, matrix: Any, parent: Any) -> Any:
        frame = arguments.optional(call_back(self._allocator, "CreateFrame", name))
        if frame is None:
            raise failure(E_OUTOFMEMORY, "the application's CreateFrame returned no frame")
        with np.errstate(all="ignore"):
            frame.TransformationMatrix = D3DXMATRIX.from_buffer_copy(matrix.astype(np.float32))
        frame.pMeshContainer = frame.pFrameSibling = frame.pFrameFirstChild = None
        if parent is None:
            self.root = frame
        elif id(parent) in self._last_child:
            self._last_child[id(parent)].pFrameSibling = frame
        else:
            parent.pFrameFirstChild = frame
        self._last_child[id(parent)] = frame
        return frame

    def container(self, node: Node, skinned: Skinned, frame: Any) -> None:
        model, skin = skinned.model, skinned.skin() if skinned.bones else None
        mesh = build_derived_mesh(self._device, self._options, model.geometry)
        materials = BufferList(copy.deepcopy(model.materials)), BufferList(model.effects), len(model.materials)
        given = node.name, D3DXMESHDATA(D3DXMESHTYPE_MESH, mesh), *materials, dwords(model.adjacency), skin
        try:
            container = arguments.optional(call_back(self._allocator, "CreateMeshContainer", *given))
        finally:
            # An allocator that keeps one without AddRef, as Python allows, takes over this reference.
            for held in (mesh, skin):
                if held is not None and held._count > 1:
                    held.Release()
        if container is None:  # The application does not want this mesh.
            return
        container.pNextMeshContainer = None
        if id(frame) in self._last_container:
            self._last_container[id(frame)].pNextMeshContainer = container
        else:
            frame.pMeshContainer = container
        self._last_container[id(frame)] = container
        self.offer(node, "LoadMeshChildData", container)

    def build(self, placed: list[Placed], meshes: dict[Node, Skinned]) -> None:
        """A file with anything but one frame at its top gets a root without a name."""
        has_root = [each.node.kind for each in placed if each.parent < 0] == ["frame"]
        frames = {-1: None if has_root else self.frame(None, np.identity(4), None)}
        for place, (node, parent, local, _inherited) in enumerate(placed):
            if node.kind == "frame":
                frames[place] = self.frame(node.name or None, local, frames[parent])
                self.offer(node, "LoadFrameChildData", frames[place])
            elif node in meshes:
                self.container(node, meshes[node], frames[parent])


def _controller(root: Any, sets: list[KeyedSet]) -> ID3DXAnimationController:
    """As in D3DX, the sets are numbered from the file's last, which is the one that plays."""
    controller = ID3DXAnimationController(D3DXFrameNumNamedMatrices(root), len(sets), _TRACKS, _EVENTS)
    D3DXFrameRegisterNamedMatrices(root, controller)
    for animation_set in reversed(sets):
        controller.RegisterAnimationSet(animation_set)
        animation_set.Release()
    controller.SetTrackAnimationSet(0, sets[-1])
    controller.SetTrackDesc(0, (D3DXPRIORITY_LOW, 1.0, 1.0, 0.0, True))
    return controller


def load(
    document: Document, options: int, device: Any, allocator: Any, user_data: Any
) -> tuple[Any, ID3DXAnimationController | None]:
    """The whole file is read before the application is called, and what was made is destroyed if anything fails."""
    with reported(document.name):
        placed = placed_objects(document.root)
        meshes, sets = _read_meshes(placed), read_sets(document.root)
        if not placed and not sets and user_data is None:
            raise BadFile("it holds no frame, mesh or animation", D3DXERR_LOADEDMESHASNODATA)
    allocator = ID3DXAllocateHierarchy() if allocator is None else allocator
    builder = _Builder(document, arguments.dword(options, "MeshOptions"), device, allocator, user_data)
    try:
        builder.offer(document.root, "LoadTopLevelData")
        builder.build(placed, meshes)
        return builder.root, _controller(builder.root, sets) if sets else None
    except BaseException:
        if builder.root is not None:
            with contextlib.suppress(Exception):  # The first failure is the one to tell of.
                D3DXFrameDestroy(builder.root, allocator)
        raise
