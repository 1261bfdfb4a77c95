"""Small questions about bytecode, and about what a device can run."""

from collections.abc import Iterable
from typing import Any

from d3d2gl.api import arguments
from d3d2gl.api.names import *
from d3d2gl.bytecode import decode
from d3d2gl.bytecode.form import USAGE_NAMES, Bank, Semantic
from d3d2gl.bytecode.profiles import PROFILES
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.interfaces import expect
from d3d2gl.d3dx.shaders.compiled import find_comment, read_shader
from d3d2gl.d3dx.shaders.names import D3DXSEMANTIC
from d3d2gl.d3dx.shaders.variables import read_table
from d3d2gl.translate.programmable import translate

__all__ = [
    "D3DXFindShaderComment", "D3DXGetPixelShaderProfile", "D3DXGetShaderInputSemantics",
    "D3DXGetShaderOutputSemantics", "D3DXGetShaderSamplers", "D3DXGetShaderSize", "D3DXGetShaderVersion",
    "D3DXGetVertexShaderProfile",
]  # fmt: skip

_PROFILE_NAMES = {profile.token: profile.name for profile in PROFILES}
_IMPLIED_USAGES = {Bank.TEXTURE: D3DDECLUSAGE_TEXCOORD, Bank.INPUT: D3DDECLUSAGE_COLOR}


@explained
def D3DXGetShaderSize(pFunction: Any) -> int:
    """In bytes, through the END token."""
    return 0 if pFunction is None else len(read_shader(pFunction).code)


@explained
def D3DXGetShaderVersion(pFunction: Any) -> int:
    return 0 if pFunction is None else int.from_bytes(arguments.readable(pFunction, "pFunction")[:4], "little")


@explained
def D3DXFindShaderComment(pFunction: Any, FourCC: int) -> tuple[bytes | None, int]:
    """The comment's data and size, or ``(None, 0)`` where C returns ``S_FALSE``."""
    data = find_comment(read_shader(pFunction), arguments.dword(FourCC, "FourCC").to_bytes(4, "little"))
    return data, len(data or b"")


@explained
def D3DXGetShaderSamplers(pFunction: Any) -> tuple[list[str], int]:
    """The samplers' names from the constant table, and their count."""
    data = find_comment(read_shader(pFunction), b"CTAB")
    names = [variable.name for variable in read_table(data).variables if variable.type.is_sampler] if data else []
    return names, len(names)


@explained
def D3DXGetShaderInputSemantics(pFunction: Any) -> tuple[list[D3DXSEMANTIC], int]:
    shader = read_shader(pFunction, decode)
    if shader.profile.is_ps_1:
        return _counted(map(_named, translate(shader).inputs))
    declared = sorted(
        (pair for bank in _IMPLIED_USAGES for pair in shader.declarations(bank)), key=lambda p: p[1].offset
    )
    return _counted(
        dcl.semantic or Semantic(_IMPLIED_USAGES[target.register.bank], target.register.number)
        for target, dcl in declared
    )


@explained
def D3DXGetShaderOutputSemantics(pFunction: Any) -> tuple[list[D3DXSEMANTIC], int]:
    shader = read_shader(pFunction, decode)
    declared = [dcl.semantic for _, dcl in shader.declarations(Bank.OUTPUT) if dcl.semantic]
    return _counted(declared or map(_named, translate(shader).outputs))


@explained
def D3DXGetVertexShaderProfile(pDevice: Any) -> str | None:
    """The highest profile that the device runs."""
    return None if pDevice is None else _PROFILE_NAMES.get(_caps(pDevice).VertexShaderVersion)


@explained
def D3DXGetPixelShaderProfile(pDevice: Any) -> str | None:
    return None if pDevice is None else _PROFILE_NAMES.get(_caps(pDevice).PixelShaderVersion)


def _caps(pDevice: Any) -> Any:
    return expect("IDirect3DDevice9", pDevice, "pDevice").GetDeviceCaps()


def _named(name: str) -> Semantic:
    usage = name.rstrip("0123456789")
    return Semantic(USAGE_NAMES.index(usage), int(name[len(usage) :]))


def _counted(semantics: Iterable[Semantic]) -> tuple[list[D3DXSEMANTIC], int]:
    found = [D3DXSEMANTIC(*semantic) for semantic in semantics]
    return found, len(found)
