"""``D3DXCreateEffect`` and its forms. Source and binaries are told apart by their content."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data
from d3d2gl.api.errors import failure, invalid_call, wrong_type
from d3d2gl.d3dx.buffer import ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.effects.description import BINARY_TAG, Description
from d3d2gl.d3dx.effects.effect import ID3DXEffect
from d3d2gl.d3dx.effects.pool import ID3DXEffectPool
from d3d2gl.d3dx.files import FileName
from d3d2gl.d3dx.interfaces import expect
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA
from d3d2gl.d3dx.shaders.compiler import analysed, warnings_of
from d3d2gl.d3dx.shaders.sources import Defines, ID3DXInclude, main_contents, source_text
from d3d2gl.source.budget import one_budget
from d3d2gl.source.files import SourceFile

if TYPE_CHECKING:
    from d3d2gl import IDirect3DDevice9

__all__ = [
    "D3DXCreateEffect", "D3DXCreateEffectEx", "D3DXCreateEffectFromFile", "D3DXCreateEffectFromFileA",
    "D3DXCreateEffectFromFileEx", "D3DXCreateEffectFromFileExA", "D3DXCreateEffectFromFileExW",
    "D3DXCreateEffectFromFileW",
]  # fmt: skip

Created = tuple[ID3DXEffect, ID3DXBuffer | None]

_OTHER_BINARIES = {
    b"DXBC": "it was compiled for Direct3D 10 or later; compile it as fx_2_0",
    b"\x01\x20\xff\xfe": "it was compiled for Direct3D 11; compile it as fx_2_0",
    b"MGFX": "it was compiled for MonoGame; compile it as fx_2_0",
}
_XNA_TAG = b"\xcf\x0b\xf0\xbc"  # XNA 4 puts a header, which starts with this and its size, before the effect.


class _Contents(NamedTuple):
    origin: str
    data: Any
    folders: tuple[Path, ...]


@explained
def D3DXCreateEffect(
    pDevice: "IDirect3DDevice9",
    pSrcData: Data | str,
    SrcDataLen: int | None = None,
    pDefines: Defines = None,
    pInclude: ID3DXInclude | None = None,
    Flags: int = 0,
    pPool: ID3DXEffectPool | None = None,
) -> Created:
    """Returns ``(effect, errors)``. A fault raises ``D3DError``; ``errors`` holds the warnings, or is None."""
    return D3DXCreateEffectEx(pDevice, pSrcData, SrcDataLen, pDefines, pInclude, None, Flags, pPool)


@explained
def D3DXCreateEffectEx(
    pDevice: "IDirect3DDevice9",
    pSrcData: Data | str,
    SrcDataLen: int | None = None,
    pDefines: Defines = None,
    pInclude: ID3DXInclude | None = None,
    pSkipConstants: str | bytes | None = None,
    Flags: int = 0,
    pPool: ID3DXEffectPool | None = None,
) -> Created:
    """``pSkipConstants`` names, between semicolons, the constants that the application sets on the device itself."""
    data = pSrcData if isinstance(pSrcData, str) else arguments.readable(pSrcData, "pSrcData")
    data = data[: None if SrcDataLen is None else arguments.unsigned(SrcDataLen, "SrcDataLen")]
    return _create(pDevice, _Contents("memory", data, ()), pDefines, pInclude, pSkipConstants, Flags, pPool)


@explained
def D3DXCreateEffectFromFile(
    pDevice: "IDirect3DDevice9",
    pSrcFile: FileName,
    pDefines: Defines = None,
    pInclude: ID3DXInclude | None = None,
    Flags: int = 0,
    pPool: ID3DXEffectPool | None = None,
) -> Created:
    """Like ``D3DXCreateEffect``. Without ``pInclude``, includes are found beside the file."""
    return D3DXCreateEffectFromFileEx(pDevice, pSrcFile, pDefines, pInclude, None, Flags, pPool)


@explained
def D3DXCreateEffectFromFileEx(
    pDevice: "IDirect3DDevice9",
    pSrcFile: FileName,
    pDefines: Defines = None,
    pInclude: ID3DXInclude | None = None,
    pSkipConstants: str | bytes | None = None,
    Flags: int = 0,
    pPool: ID3DXEffectPool | None = None,
) -> Created:
    """Returns ``(effect, errors)``."""
    return _create(
        pDevice, _Contents(*main_contents(pSrcFile, pInclude)), pDefines, pInclude, pSkipConstants, Flags, pPool
    )


D3DXCreateEffectFromFileA = D3DXCreateEffectFromFileW = D3DXCreateEffectFromFile
D3DXCreateEffectFromFileExA = D3DXCreateEffectFromFileExW = D3DXCreateEffectFromFileEx


def _create(
    device: Any, contents: _Contents, defines: Defines, include: Any, skip: Any, flags: int, pool: Any
) -> Created:
    expect("IDirect3DDevice9", device, "pDevice")
    if pool is not None and not isinstance(pool, ID3DXEffectPool):
        raise wrong_type("pPool", "an ID3DXEffectPool or None", pool)
    if not contents.data:
        raise invalid_call(f"{'pSrcData' if contents.origin == 'memory' else contents.origin} is empty")
    skipped = frozenset(re.findall(r"\w+", arguments.optional_string(skip, "pSkipConstants") or ""))
    description, warnings = _describe(contents, defines, include, flags)
    return ID3DXEffect(device, description, arguments.dword(flags, "Flags"), pool, skipped), warnings


def _describe(contents: _Contents, defines: Defines, include: Any, flags: int) -> tuple[Description, Any]:
    origin, data, folders = contents
    tag = b"" if isinstance(data, str) else bytes(data[:4])
    if tag in _OTHER_BINARIES:
        raise failure(D3DXERR_INVALIDDATA, f"{origin}: {_OTHER_BINARIES[tag]}")
    if tag in (BINARY_TAG, _XNA_TAG):
        from d3d2gl.d3dx.effects.binary_reader import read_binary

        return read_binary(bytes(data[int.from_bytes(data[4:8], "little") if tag == _XNA_TAG else 0 :]), origin), None
    from d3d2gl.d3dx.effects.source_reader import read_source

    file = SourceFile(origin, source_text(data, None, origin), folders)
    with one_budget():
        unit = analysed(file, defines, include, flags)
        return read_source(unit, origin), warnings_of(unit)
