"""``D3DXCreateEffect`` and its forms. Source and binaries are told apart by their content."""

from typing import Any

from d3d2gl.api import arguments
from d3d2gl.api.errors import wrong_type
from d3d2gl.d3dx.buffer import ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.effects.effect import ID3DXEffect
from d3d2gl.d3dx.effects.pool import ID3DXEffectPool
from d3d2gl.d3dx.files import FileName, find_file, read_file
from d3d2gl.d3dx.interfaces import expect

__all__ = ["D3DXCreateEffectFromFile"]


@explained
def D3DXCreateEffectFromFile(pDevice, pSrcFile, pDefines=None, pInclude=None, Flags=0, pPool=None):  # type: ignore
    from d3d2gl.d3dx.effects.binary_reader import read_binary

    return ID3DXEffect(pDevice, read_binary(read_file(pSrcFile), str(pSrcFile)), Flags, pPool, frozenset()), None
