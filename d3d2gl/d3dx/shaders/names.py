"""The constants and structures of D3DX's shader functions. Structures that hold strings are dataclasses."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from d3d2gl.api.struct_base import Dword, Struct, c_layout
from d3d2gl.api.table_layout import *

D3DXSHADER_DEBUG = 0x1
D3DXSHADER_SKIPVALIDATION = 0x2
D3DXSHADER_SKIPOPTIMIZATION = 0x4
D3DXSHADER_PACKMATRIX_ROWMAJOR = 0x8
D3DXSHADER_PACKMATRIX_COLUMNMAJOR = 0x10
D3DXSHADER_PARTIALPRECISION = 0x20
D3DXSHADER_FORCE_VS_SOFTWARE_NOOPT = 0x40
D3DXSHADER_FORCE_PS_SOFTWARE_NOOPT = 0x80
D3DXSHADER_NO_PRESHADER = 0x100
D3DXSHADER_AVOID_FLOW_CONTROL = 0x200
D3DXSHADER_PREFER_FLOW_CONTROL = 0x400
D3DXSHADER_ENABLE_BACKWARDS_COMPATIBILITY = 0x1000
D3DXSHADER_IEEE_STRICTNESS = 0x2000
D3DXSHADER_OPTIMIZATION_LEVEL0 = 0x4000
D3DXSHADER_OPTIMIZATION_LEVEL1 = 0x0
D3DXSHADER_OPTIMIZATION_LEVEL2 = 0xC000
D3DXSHADER_OPTIMIZATION_LEVEL3 = 0x8000
D3DXSHADER_USE_LEGACY_D3DX9_31_DLL = 0x10000
D3DXCONSTTABLE_LARGEADDRESSAWARE = 0x20000

# D3DXINCLUDE_TYPE
D3DXINC_LOCAL = 0
D3DXINC_SYSTEM = 1


class D3DXMACRO(NamedTuple):
    Name: str | None = None
    Definition: str | None = None


@c_layout
class D3DXSEMANTIC(Struct):
    Usage: Dword
    UsageIndex: Dword


@dataclass
class D3DXCONSTANTTABLE_DESC:
    Creator: str
    Version: int
    Constants: int


@dataclass
class D3DXCONSTANT_DESC:
    Name: str
    RegisterSet: int
    RegisterIndex: int
    RegisterCount: int
    Class: int
    Type: int
    Rows: int
    Columns: int
    Elements: int
    StructMembers: int
    Bytes: int
    DefaultValue: bytes | None


if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith("D3DX")]
