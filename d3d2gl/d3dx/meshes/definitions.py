"""The constants and structures of D3DX's meshes."""

import ctypes
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any

from d3d2gl.api.names import D3DMATERIAL9
from d3d2gl.api.struct_base import Dword, Float, Struct, c_layout

MAX_FVF_DECL_SIZE = 65
UNUSED16 = 0xFFFF
UNUSED32 = 0xFFFFFFFF

D3DXMESH_32BIT = 0x1
D3DXMESH_DONOTCLIP = 0x2
D3DXMESH_POINTS = 0x4
D3DXMESH_RTPATCHES = 0x8
D3DXMESH_NPATCHES = 0x4000
D3DXMESH_VB_SYSTEMMEM = 0x10
D3DXMESH_VB_MANAGED = 0x20
D3DXMESH_VB_WRITEONLY = 0x40
D3DXMESH_VB_DYNAMIC = 0x80
D3DXMESH_VB_SOFTWAREPROCESSING = 0x8000
D3DXMESH_IB_SYSTEMMEM = 0x100
D3DXMESH_IB_MANAGED = 0x200
D3DXMESH_IB_WRITEONLY = 0x400
D3DXMESH_IB_DYNAMIC = 0x800
D3DXMESH_IB_SOFTWAREPROCESSING = 0x10000
D3DXMESH_VB_SHARE = 0x1000
D3DXMESH_USEHWONLY = 0x2000
D3DXMESH_SYSTEMMEM = 0x110
D3DXMESH_MANAGED = 0x220
D3DXMESH_WRITEONLY = 0x440
D3DXMESH_DYNAMIC = 0x880
D3DXMESH_SOFTWAREPROCESSING = 0x18000

D3DXMESHOPT_DEVICEINDEPENDENT = 0x00400000
D3DXMESHOPT_COMPACT = 0x01000000
D3DXMESHOPT_ATTRSORT = 0x02000000
D3DXMESHOPT_VERTEXCACHE = 0x04000000
D3DXMESHOPT_STRIPREORDER = 0x08000000
D3DXMESHOPT_IGNOREVERTS = 0x10000000
D3DXMESHOPT_DONOTSPLIT = 0x20000000

D3DXWELDEPSILONS_WELDALL = 0x1
D3DXWELDEPSILONS_WELDPARTIALMATCHES = 0x2
D3DXWELDEPSILONS_DONOTREMOVEVERTICES = 0x4
D3DXWELDEPSILONS_DONOTSPLIT = 0x8

D3DXCLEAN_BACKFACING = 0x1
D3DXCLEAN_BOWTIES = 0x2
D3DXCLEAN_SKINNING = 0x1
D3DXCLEAN_OPTIMIZATION = 0x1
D3DXCLEAN_SIMPLIFICATION = 0x3

D3DXMESHSIMP_VERTEX = 1
D3DXMESHSIMP_FACE = 2

D3DXTANGENT_WRAP_U = 0x1
D3DXTANGENT_WRAP_V = 0x2
D3DXTANGENT_WRAP_UV = 0x3
D3DXTANGENT_DONT_NORMALIZE_PARTIALS = 0x4
D3DXTANGENT_DONT_ORTHOGONALIZE = 0x8
D3DXTANGENT_ORTHOGONALIZE_FROM_V = 0x10
D3DXTANGENT_ORTHOGONALIZE_FROM_U = 0x20
D3DXTANGENT_WEIGHT_BY_AREA = 0x40
D3DXTANGENT_WEIGHT_EQUAL = 0x80
D3DXTANGENT_WIND_CW = 0x100
D3DXTANGENT_CALCULATE_NORMALS = 0x200
D3DXTANGENT_GENERATE_IN_PLACE = 0x400

D3DXEDT_STRING = 1
D3DXEDT_FLOATS = 2
D3DXEDT_DWORD = 3


@c_layout
class D3DXATTRIBUTERANGE(Struct):
    AttribId: Dword
    FaceStart: Dword
    FaceCount: Dword
    VertexStart: Dword
    VertexCount: Dword


@c_layout
class D3DXINTERSECTINFO(Struct):
    FaceIndex: Dword
    U: Float
    V: Float
    Dist: Float


@c_layout
class D3DXWELDEPSILONS(Struct):
    Position: Float
    BlendWeights: Float
    Normal: Float
    PSize: Float
    Specular: Float
    Diffuse: Float
    Texcoord: Annotated[Any, ctypes.c_float * 8]
    Tangent: Float
    Binormal: Float
    TessFactor: Float


@c_layout
class D3DXATTRIBUTEWEIGHTS(Struct):
    Position: Float
    Boundary: Float
    Normal: Float
    Diffuse: Float
    Specular: Float
    Texcoord: Annotated[Any, ctypes.c_float * 8]
    Tangent: Float
    Binormal: Float


@dataclass
class D3DXMATERIAL:
    MatD3D: D3DMATERIAL9 = field(default_factory=D3DMATERIAL9)
    pTextureFilename: str | None = None


@dataclass(frozen=True)
class D3DXEFFECTDEFAULT:
    """``pValue`` is bytes, whatever the ``Type``. A string ends in a zero."""

    pParamName: str
    Type: int
    pValue: bytes

    @property
    def NumBytes(self) -> int:
        return len(self.pValue)


@dataclass(frozen=True)
class D3DXEFFECTINSTANCE:
    pEffectFilename: str | None
    pDefaults: list[D3DXEFFECTDEFAULT]

    @property
    def NumDefaults(self) -> int:
        return len(self.pDefaults)


if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith(("D3DX", "MAX_FVF", "UNUSED"))]
