"""Small questions about bytecode, and about what a device can run."""

from typing import TYPE_CHECKING, Any

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, Numbers
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.interfaces import expect
from d3d2gl.d3dx.shaders.compiled import comment_of, read_shader
from d3d2gl.d3dx.shaders.names import D3DXSEMANTIC
from d3d2gl.d3dx.shaders.types import SAMPLERS
from d3d2gl.d3dx.shaders.variables import read_table

if TYPE_CHECKING:
    from d3d2gl import IDirect3DDevice9

__all__ = [
    "D3DXFindShaderComment", "D3DXGetPixelShaderProfile", "D3DXGetShaderInputSemantics",
    "D3DXGetShaderOutputSemantics", "D3DXGetShaderSamplers", "D3DXGetShaderSize", "D3DXGetShaderVersion",
    "D3DXGetVertexShaderProfile",
]  # fmt: skip


@explained
def D3DXGetShaderSize(pFunction: Numbers | None) -> int:
    """In bytes, through the END token."""
    return 0 if pFunction is None else len(read_shader(pFunction).code)


@explained
def D3DXGetShaderVersion(pFunction: Data | None) -> int:
    return 0 if pFunction is None else int.from_bytes(arguments.readable(pFunction, "pFunction")[:4], "little")


@explained
def D3DXFindShaderComment(pFunction: Numbers, FourCC: int) -> tuple[bytes | None, int]:
    """The comment's data and size, or ``(None, 0)`` where C returns ``S_FALSE``."""
    data = comment_of(pFunction, arguments.dword(FourCC, "FourCC").to_bytes(4, "little"))
    return data, len(data or b"")


@explained
def D3DXGetShaderSamplers(pFunction: Numbers) -> tuple[list[str], int]:
    """The samplers' names from the constant table, and their count."""
    data = comment_of(pFunction, b"CTAB")
    names = [variable.name for variable in read_table(data).variables if variable.type.base in SAMPLERS] if data else []
    return names, len(names)


@explained
def D3DXGetShaderInputSemantics(pFunction: Numbers) -> tuple[list[D3DXSEMANTIC], int]:
    """Returns ``(semantics, count)``."""
    from d3d2gl.d3dx.shaders.semantics import input_semantics

    found = input_semantics(read_shader(pFunction, validate=True))
    return found, len(found)


@explained
def D3DXGetShaderOutputSemantics(pFunction: Numbers) -> tuple[list[D3DXSEMANTIC], int]:
    """Returns ``(semantics, count)``."""
    from d3d2gl.d3dx.shaders.semantics import output_semantics

    found = output_semantics(read_shader(pFunction, validate=True))
    return found, len(found)


@explained
def D3DXGetVertexShaderProfile(pDevice: "IDirect3DDevice9 | None") -> str | None:
    """The highest profile that the device runs."""
    return None if pDevice is None else _profile_name(_caps(pDevice).VertexShaderVersion)


@explained
def D3DXGetPixelShaderProfile(pDevice: "IDirect3DDevice9 | None") -> str | None:
    return None if pDevice is None else _profile_name(_caps(pDevice).PixelShaderVersion)


def _caps(pDevice: "IDirect3DDevice9") -> Any:
    return expect("IDirect3DDevice9", pDevice, "pDevice").GetDeviceCaps()


def _profile_name(token: int) -> str | None:
    from d3d2gl.bytecode.profiles import PROFILES

    return {profile.token: profile.name for profile in PROFILES}.get(token)
