"""The constants and structures of D3DX's effects."""

from typing import TYPE_CHECKING, NamedTuple

D3DXFX_DONOTSAVESTATE = 0x1
D3DXFX_DONOTSAVESHADERSTATE = 0x2
D3DXFX_DONOTSAVESAMPLERSTATE = 0x4
D3DXFX_NOT_CLONEABLE = 0x800
D3DXFX_LARGEADDRESSAWARE = 0x20000

D3DX_PARAMETER_SHARED = 0x1
D3DX_PARAMETER_LITERAL = 0x2
D3DX_PARAMETER_ANNOTATION = 0x4


class D3DXEFFECT_DESC(NamedTuple):
    Creator: str
    Parameters: int
    Techniques: int
    Functions: int


class D3DXPARAMETER_DESC(NamedTuple):
    Name: str
    Semantic: str | None
    Class: int
    Type: int
    Rows: int
    Columns: int
    Elements: int
    Annotations: int
    StructMembers: int
    Flags: int
    Bytes: int


class D3DXTECHNIQUE_DESC(NamedTuple):
    Name: str
    Passes: int
    Annotations: int


class D3DXPASS_DESC(NamedTuple):
    Name: str
    Annotations: int
    pVertexShaderFunction: bytes | None
    pPixelShaderFunction: bytes | None


class D3DXFUNCTION_DESC(NamedTuple):
    Name: str
    Annotations: int


if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith("D3DX")]
