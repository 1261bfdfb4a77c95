"""Frames, mesh containers, their allocator and the functions that work on a hierarchy."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Numbers, Text
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import D3D_OK
from d3d2gl.d3dx.animation.application import call_back
from d3d2gl.d3dx.animation.definitions import D3DXMESHDATA
from d3d2gl.d3dx.buffer import BufferList
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.interfaces import Implementation
from d3d2gl.d3dx.maths.values import D3DXMATRIX, D3DXVECTOR3, vector3
from d3d2gl.d3dx.meshes.base_mesh import contents
from d3d2gl.d3dx.meshes.definitions import D3DXEFFECTINSTANCE, D3DXMATERIAL
from d3d2gl.d3dx.meshes.indices import Dwords

if TYPE_CHECKING:
    from d3d2gl.d3dx.animation.controller import ID3DXAnimationController
    from d3d2gl.d3dx.animation.skin import ID3DXSkinInfo

__all__ = [
    "D3DXFRAME", "D3DXMESHCONTAINER", "D3DXFrameAppendChild", "D3DXFrameCalculateBoundingSphere", "D3DXFrameDestroy",
    "D3DXFrameFind", "D3DXFrameNumNamedMatrices", "D3DXFrameRegisterNamedMatrices", "ID3DXAllocateHierarchy",
]  # fmt: skip

IDENTITY = np.identity(4, np.float32).tobytes()


FrameOrNone: TypeAlias = "D3DXFRAME | Any"
"""A frame or None. ``Any`` stands for None, so that checkers do not demand a test wherever C has none."""


class _Link:
    """A frame's pointer to another. It has no ``__get__``, so reading it is as quick as reading any attribute."""

    #: Is replaced whenever any frame is unlinked, which outdates all that is remembered about the ends of lists.
    era = object()

    def __set_name__(self, _owner: type, name: str) -> None:
        self._name = name

    def __set__(self, frame: "D3DXFRAME", value: object) -> None:
        if arguments.optional(vars(frame).get(self._name)) is not None:
            _Link.era = object()
        vars(frame)[self._name] = value


class _Extensible:
    """Applications add fields of their own, with or without a subclass."""

    Name: Any

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.Name!r}>"

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...


class D3DXFRAME(_Extensible):
    """May be subclassed, with or without a call of this ``__init__``."""

    Name: "str | Any" = None
    pMeshContainer: "D3DXMESHCONTAINER | Any" = None
    pFrameSibling: FrameOrNone = _Link()
    pFrameFirstChild: FrameOrNone = _Link()
    _last_child: tuple[object, Any] = None, None  # With the era in which it was
    __matrix: D3DXMATRIX

    def __new__(cls, *_values: Any, **_fields: Any) -> Self:
        frame = super().__new__(cls)
        frame.__matrix = D3DXMATRIX.from_buffer_copy(IDENTITY)
        frame.pFrameSibling = frame.pFrameFirstChild = None
        return frame

    def __init__(
        self,
        Name: str | None = None,
        TransformationMatrix: Numbers = IDENTITY,
        pMeshContainer: Any = None,
        pFrameSibling: FrameOrNone = None,
        pFrameFirstChild: FrameOrNone = None,
    ) -> None:
        self.Name, self.TransformationMatrix, self.pMeshContainer = Name, TransformationMatrix, pMeshContainer
        self.pFrameSibling, self.pFrameFirstChild = pFrameSibling, pFrameFirstChild

    @property
    def TransformationMatrix(self) -> D3DXMATRIX:
        """As in C, assigning copies into the frame's own matrix, which is the one that controllers write."""
        return self.__matrix

    @TransformationMatrix.setter
    def TransformationMatrix(self, value: Numbers) -> None:
        memoryview(self.__matrix).cast("B")[:] = arguments.matrix_bytes(value, "TransformationMatrix")

    def __copy__(self) -> Self:
        twin = super().__new__(type(self))
        vars(twin).update(vars(self))
        twin.__matrix = D3DXMATRIX.from_buffer_copy(self.__matrix)
        return twin


class D3DXMESHCONTAINER(_Extensible):
    """May be subclassed, with or without a call of this ``__init__``."""

    Name: "str | Any" = None
    MeshData: D3DXMESHDATA
    pMaterials: "list[D3DXMATERIAL] | Any" = None
    pEffects: "list[D3DXEFFECTINSTANCE] | Any" = None
    NumMaterials = 0
    pAdjacency: "Dwords | Any" = None
    pSkinInfo: "ID3DXSkinInfo | Any" = None
    pNextMeshContainer: "D3DXMESHCONTAINER | Any" = None

    def __new__(cls, *_values: Any, **_fields: Any) -> Self:
        container = super().__new__(cls)
        container.MeshData = D3DXMESHDATA()
        return container

    def __init__(
        self,
        Name: str | None = None,
        MeshData: Any = None,
        pMaterials: Any = None,
        pEffects: Any = None,
        NumMaterials: int = 0,
        pAdjacency: Any = None,
        pSkinInfo: Any = None,
        pNextMeshContainer: Any = None,
    ) -> None:
        self.Name, self.MeshData = Name, MeshData or self.MeshData
        self.pMaterials, self.pEffects, self.NumMaterials = pMaterials, pEffects, NumMaterials
        self.pAdjacency, self.pSkinInfo, self.pNextMeshContainer = pAdjacency, pSkinInfo, pNextMeshContainer


class ID3DXAllocateHierarchy:
    """The default allocator. An application's own may be a subclass, or any object with these four methods."""

    def CreateFrame(self, Name: str | None, /) -> D3DXFRAME:
        """Returns the new frame."""
        return D3DXFRAME(Name)

    def CreateMeshContainer(
        self,
        Name: str,
        pMeshData: D3DXMESHDATA,
        pMaterials: BufferList[D3DXMATERIAL],
        pEffectInstances: BufferList[D3DXEFFECTINSTANCE],
        NumMaterials: int,
        pAdjacency: Dwords,
        pSkinInfo: "ID3DXSkinInfo | None",
        /,
    ) -> "D3DXMESHCONTAINER | Any":
        """Returns the new container, or None to leave the mesh out."""
        data = arguments.record(pMeshData, "a D3DXMESHDATA", "pMesh", "pMeshData")
        container = D3DXMESHCONTAINER(Name, data, pMaterials, pEffectInstances, NumMaterials, pAdjacency, pSkinInfo)
        for held in _held_by(container):
            held.AddRef()
        return container

    def DestroyFrame(self, pFrameToFree: D3DXFRAME, /) -> int | None:
        return D3D_OK

    def DestroyMeshContainer(self, pMeshContainerToFree: D3DXMESHCONTAINER, /) -> int | None:
        container = _checked_container(pMeshContainerToFree, "pMeshContainerToFree")
        for held in _held_by(container):
            held.Release()
        container.MeshData.pMesh = container.pSkinInfo = None
        return D3D_OK


def _checked_frame(value: Any, name: str) -> Any:
    return arguments.record(value, "a D3DXFRAME", "pFrameFirstChild", name)


def _checked_container(value: Any, name: str) -> Any:
    container = arguments.record(value, "a D3DXMESHCONTAINER", "MeshData", name)
    arguments.record(container.MeshData, "a D3DXMESHDATA", "pMesh", "a container's MeshData")
    return container


def _held_by(container: Any) -> list[Any]:
    """Its mesh and its skin, where it has them."""
    held = {"the mesh": container.MeshData.pMesh, "the skin": container.pSkinInfo}
    present = {name: each for name, each in held.items() if arguments.optional(each) is not None}
    return [arguments.record(each, "an object of D3DX", "Release", name) for name, each in present.items()]


def _chain(first: Any, link: str, checked: Callable[[Any, str], Any]) -> list[Any]:
    members: dict[int, Any] = {}
    while arguments.optional(first) is not None:
        if id(first) in members:
            raise invalid_call(f"{link} leads in a circle, back to {first.Name!r}")
        members[id(first)], first = first, getattr(checked(first, f"each link of {link}"), link)
    return list(members.values())


def containers(frame: Any) -> list[Any]:
    return _chain(frame.pMeshContainer, "pNextMeshContainer", _checked_container)


def walk(root: Any, name: str = "pFrameRoot", siblings_first: bool = False) -> Iterator[tuple[Any, int]]:
    """Each frame from the root and its siblings down, with its parent's place in this order, or -1."""
    pending, seen = [(_checked_frame(root, name), -1)], set[int]()
    while pending:
        frame, parent = pending.pop()
        if id(frame) in seen:
            raise invalid_call(f"the frame {frame.Name!r} is in the hierarchy twice")
        _checked_frame(frame, "a frame's sibling or child")
        links = (frame.pFrameSibling, parent), (frame.pFrameFirstChild, len(seen))
        pending += [
            link for link in (links[::-1] if siblings_first else links) if arguments.optional(link[0]) is not None
        ]
        seen.add(id(frame))
        yield frame, parent


def _search_order(root: Any) -> Iterator[Any]:
    """As D3DX searches: a frame, its later siblings with all that hangs from them, and only then its children."""
    return (frame for frame, _parent in walk(root, siblings_first=True))


def name_of(frame: Any) -> str | None:
    return arguments.optional_string(frame.Name, "a frame's Name")


def matrix_of(frame: Any) -> NDArray[np.float32]:
    return np.frombuffer(arguments.matrix_bytes(frame.TransformationMatrix, "TransformationMatrix"), "f4").reshape(4, 4)


@explained
def D3DXFrameFind(pFrameRoot: D3DXFRAME | None, Name: Text | Null) -> FrameOrNone:
    """With ``None`` for the name, the first frame that has none."""
    name, frames = arguments.optional_string(Name, "Name"), () if pFrameRoot is None else _search_order(pFrameRoot)
    return next((frame for frame in frames if name_of(frame) == name), None)


@explained
def D3DXFrameAppendChild(pFrameParent: D3DXFRAME, pFrameChild: D3DXFRAME) -> int:
    parent, child = _checked_frame(pFrameParent, "pFrameParent"), _checked_frame(pFrameChild, "pFrameChild")
    # Walking the whole list for each child would make a wide frame take quadratic time to build.
    era, last = getattr(parent, "_last_child", (None, None))
    if children := _chain(last if era is _Link.era else parent.pFrameFirstChild, "pFrameSibling", _checked_frame):
        children[-1].pFrameSibling = child
        links = [(parent, "pFrameFirstChild"), *((each, "pFrameSibling") for each in children)]
        if all(isinstance(getattr(type(frame), link, None), _Link) for frame, link in links):
            parent._last_child = _Link.era, children[-1]
    else:
        parent.pFrameFirstChild = child
    return D3D_OK


@explained
def D3DXFrameDestroy(pFrameRoot: D3DXFRAME, pAlloc: Implementation = None) -> int:
    """A frame goes after its children and its containers."""
    allocator = ID3DXAllocateHierarchy() if pAlloc is None else pAlloc
    for frame, _parent in reversed(list(walk(pFrameRoot))):
        for container in containers(frame):
            call_back(allocator, "DestroyMeshContainer", container)
        call_back(allocator, "DestroyFrame", frame)
    return D3D_OK


@explained
def D3DXFrameNumNamedMatrices(pFrameRoot: D3DXFRAME | None) -> int:
    return 0 if pFrameRoot is None else sum(name_of(frame) is not None for frame, _parent in walk(pFrameRoot))


@explained
def D3DXFrameRegisterNamedMatrices(pFrameRoot: D3DXFRAME, pAnimController: "ID3DXAnimationController") -> int:
    """Of frames with one name, the last that ``D3DXFrameFind`` would come to is animated, as in D3DX."""
    arguments.record(pAnimController, "an ID3DXAnimationController", "RegisterAnimationOutput", "pAnimController")
    for frame in list(_search_order(pFrameRoot)):
        if (name := name_of(frame)) is not None:
            pAnimController.RegisterAnimationOutput(name, frame.TransformationMatrix, None, None, None)
    return D3D_OK


@explained
def D3DXFrameCalculateBoundingSphere(pFrameRoot: D3DXFRAME) -> tuple[D3DXVECTOR3, float]:
    """Returns ``centre, radius``. Around the mean of all vertices, as their frames place them. Bones do not count."""
    worlds: list[NDArray[Any]] = []
    clouds = []
    with np.errstate(all="ignore"):
        for frame, parent in walk(pFrameRoot):
            worlds.append(world := matrix_of(frame) @ (worlds[parent] if parent >= 0 else np.identity(4)))
            meshes = (arguments.optional(container.MeshData.pMesh) for container in containers(frame))
            for mesh in (each for each in meshes if each is not None):
                clouds.append(contents(mesh, "a container's mesh").positions() @ world[:3, :3] + world[3, :3])
        points = np.concatenate(clouds or [np.zeros((1, 3))])
        centre = points.mean(0)
        radius = np.linalg.norm(points - centre, axis=1).max()
        return vector3(*centre.astype(np.float32)), float(np.float32(radius))
