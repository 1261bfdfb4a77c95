"""The constants and structures of animation, and the interfaces that an application implements for it."""

import ctypes
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

from d3d2gl.api.names import D3D_OK
from d3d2gl.api.struct_base import Dword, Float, Long, Struct, c_layout
from d3d2gl.d3dx.maths.values import D3DXQUATERNION, D3DXVECTOR3

if TYPE_CHECKING:
    from d3d2gl.d3dx.animation.frames import D3DXFRAME, D3DXMESHCONTAINER
    from d3d2gl.d3dx.meshes.mesh import ID3DXMesh
    from d3d2gl.d3dx.xfile.file import ID3DXFile, ID3DXFileData
    from d3d2gl.d3dx.xfile.saving import ID3DXFileSaveData, ID3DXFileSaveObject

D3DXMESHTYPE_MESH = 1
D3DXMESHTYPE_PMESH = 2
D3DXMESHTYPE_PATCHMESH = 3

D3DXPLAY_LOOP = 0
D3DXPLAY_ONCE = 1
D3DXPLAY_PINGPONG = 2

D3DXCALLBACK_SEARCH_EXCLUDING_INITIAL_POSITION = 1
D3DXCALLBACK_SEARCH_BEHIND_INITIAL_POSITION = 2

D3DXCOMPRESS_DEFAULT = 0
D3DXCOMPRESS_STRONG = 1

D3DXPRIORITY_LOW = 0
D3DXPRIORITY_HIGH = 1

D3DXEVENT_TRACKSPEED = 0
D3DXEVENT_TRACKWEIGHT = 1
D3DXEVENT_TRACKPOSITION = 2
D3DXEVENT_TRACKENABLE = 3
D3DXEVENT_PRIORITYBLEND = 4

D3DXTRANSITION_LINEAR = 0
D3DXTRANSITION_EASEINEASEOUT = 1

_Double = Annotated[float, ctypes.c_double]


@c_layout
class D3DXKEY_VECTOR3(Struct):
    Time: Float
    Value: D3DXVECTOR3


@c_layout
class D3DXKEY_QUATERNION(Struct):
    """As in a file, ``Value`` is the conjugate of the rotation that is played."""

    Time: Float
    Value: D3DXQUATERNION


@c_layout
class D3DXTRACK_DESC(Struct):
    Priority: Dword
    Weight: Float
    Speed: Float
    Position: _Double
    Enable: Long


class _EventValue(ctypes.Union):
    _fields_ = [
        ("Weight", ctypes.c_float), ("Speed", ctypes.c_float), ("Position", ctypes.c_double), ("Enable", ctypes.c_int32)
    ]  # fmt: skip

    def __repr__(self) -> str:
        return f"<Weight or Speed {self.Weight:g}, Position {self.Position:g}, Enable {self.Enable}>"


@c_layout
class D3DXEVENT_DESC(Struct):
    _anonymous_ = ("_value",)
    Type: Dword
    Track: Dword
    StartTime: _Double
    Duration: _Double
    Transition: Dword
    _value: _EventValue


class Record:
    """A structure that holds Python objects. It prints its fields and compares by them."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(self).items())})"

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if type(other) is type(self) else NotImplemented


class D3DXKEY_CALLBACK(Record):
    def __init__(self, Time: float = 0.0, pCallbackData: Any = None) -> None:
        self.Time, self.pCallbackData = Time, pCallbackData


class D3DXMESHDATA(Record):
    def __init__(self, Type: int = D3DXMESHTYPE_MESH, pMesh: Any = None) -> None:
        self.Type = Type
        self.pMesh: ID3DXMesh | Any = pMesh  # Or a progressive mesh, or None


class D3DXBONECOMBINATION(Record):
    """One draw of a blended mesh. ``BoneId`` has the bone for each matrix, or ``UNUSED32``."""

    def __init__(
        self,
        AttribId: int = 0,
        FaceStart: int = 0,
        FaceCount: int = 0,
        VertexStart: int = 0,
        VertexCount: int = 0,
        BoneId: Sequence[int] = (),
    ) -> None:
        self.AttribId, self.FaceStart, self.FaceCount = AttribId, FaceStart, FaceCount
        self.VertexStart, self.VertexCount, self.BoneId = VertexStart, VertexCount, BoneId


# Any object with the methods of one of these will do. A subclass need only write those that it wants.


class ID3DXAnimationCallbackHandler:
    def HandleCallback(self, Track: int, pCallbackData: Any, /) -> int | None:
        return D3D_OK


class ID3DXLoadUserData:
    def LoadTopLevelData(self, pXofChildData: "ID3DXFileData", /) -> int | None:
        return D3D_OK

    def LoadFrameChildData(self, pFrame: "D3DXFRAME", pXofChildData: "ID3DXFileData", /) -> int | None:
        return D3D_OK

    def LoadMeshChildData(self, pMeshContainer: "D3DXMESHCONTAINER", pXofChildData: "ID3DXFileData", /) -> int | None:
        return D3D_OK


class ID3DXSaveUserData:
    def RegisterTemplates(self, pXFileApi: "ID3DXFile", /) -> int | None:
        return D3D_OK

    def SaveTemplates(self, pXofSave: "ID3DXFileSaveObject", /) -> int | None:
        return D3D_OK

    def AddTopLevelDataObjectsPre(self, pXofSave: "ID3DXFileSaveObject", /) -> int | None:
        return D3D_OK

    def AddFrameChildData(
        self, pFrame: "D3DXFRAME", pXofSave: "ID3DXFileSaveObject", pXofFrameData: "ID3DXFileSaveData", /
    ) -> int | None:
        return D3D_OK

    def AddMeshChildData(
        self, pMeshContainer: "D3DXMESHCONTAINER", pXofSave: "ID3DXFileSaveObject", pXofMeshData: "ID3DXFileSaveData", /
    ) -> int | None:
        return D3D_OK

    def AddTopLevelDataObjectsPost(self, pXofSave: "ID3DXFileSaveObject", /) -> int | None:
        return D3D_OK


if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith(("D3DX", "ID3DX"))]
