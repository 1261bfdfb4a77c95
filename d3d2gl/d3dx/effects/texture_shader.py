"""Texture shaders: HLSL functions that fill a texture. They run on the CPU, for many texels at once."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data
from d3d2gl.api.errors import failure, invalid_call, wrong_type
from d3d2gl.api.names import D3D_OK
from d3d2gl.d3dx.buffer import ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.interfaces import expect
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA
from d3d2gl.d3dx.shaders.compiled import TEXTURE_SHADER_MARK
from d3d2gl.d3dx.shaders.constant_table import ID3DXConstantTable
from d3d2gl.d3dx.shaders.names import D3DXRS_BOOL, D3DXRS_INT4
from d3d2gl.d3dx.textures.computing import fill_levels
from d3d2gl.d3dx.unknown import Unknown

if TYPE_CHECKING:
    from d3d2gl import IDirect3DCubeTexture9, IDirect3DTexture9, IDirect3DVolumeTexture9

__all__ = [
    "D3DXCreateTextureShader", "D3DXFillCubeTextureTX", "D3DXFillTextureTX", "D3DXFillVolumeTextureTX",
    "ID3DXTextureShader",
]  # fmt: skip

_P = ParamSpec("_P")
_R = TypeVar("_R")

_TEXELS_AT_ONCE = 1 << 13  # Few enough for the intermediate arrays to stay in the cache


class _ConstantFile:
    """Stands where a constant table expects its device."""

    def __init__(self, count: int) -> None:
        self.values = np.zeros((count, 4), np.float32)

    def SetVertexShaderConstantF(self, first: int, registers: Any, count: int) -> None:
        self.values[first : first + count] = arguments.number_array(registers, "f4", "the data").reshape(-1, 4)


def _lookup(
    look: Callable[Concatenate[ID3DXConstantTable, _P], _R],
) -> Callable[Concatenate["ID3DXTextureShader", _P], _R]:
    def method(self: "ID3DXTextureShader", /, *values: _P.args, **keywords: _P.kwargs) -> _R:
        return look(self._table, *values, **keywords)

    method.__doc__ = look.__doc__
    return method


def _setter(
    store: Callable[Concatenate[ID3DXConstantTable, Any, _P], int],
) -> Callable[Concatenate["ID3DXTextureShader", _P], int]:
    def method(self: "ID3DXTextureShader", /, *values: _P.args, **keywords: _P.kwargs) -> int:
        return store(self._table, self._constants, *values, **keywords)

    return method


class ID3DXTextureShader(Unknown):
    """Its lookups and setters are those of ``ID3DXConstantTable``, without the device. It starts with its defaults."""

    def __init__(self, code: bytes) -> None:
        from d3d2gl.d3dx.effects import preshader

        if code[2:4] != TEXTURE_SHADER_MARK:
            raise failure(D3DXERR_INVALIDDATA, "pFunction is not a texture shader; compile it as tx_1_0")
        self._code, self._graph = code, preshader.decode(code)
        if self._graph.constant_table is None:
            raise preshader.damaged("it has no constant table")
        if any(variable.register_set in (D3DXRS_BOOL, D3DXRS_INT4) for variable in self._graph.variables):
            raise preshader.damaged("it has a constant outside the float registers")
        self._table = ID3DXConstantTable(self._graph.constant_table, is_pixel=False)
        self._constants = _ConstantFile(self._graph.register_count)
        self.SetDefaults()

    def GetFunction(self) -> ID3DXBuffer:
        """Returns a buffer with the code."""
        return ID3DXBuffer(self._code)

    def GetConstantBuffer(self) -> ID3DXBuffer:
        """A copy of the constants, as registers of four floats."""
        return ID3DXBuffer(self._constants.values.tobytes())

    GetDesc = _lookup(ID3DXConstantTable.GetDesc)
    GetConstantDesc = _lookup(ID3DXConstantTable.GetConstantDesc)
    GetConstant = _lookup(ID3DXConstantTable.GetConstant)
    GetConstantByName = _lookup(ID3DXConstantTable.GetConstantByName)
    GetConstantElement = _lookup(ID3DXConstantTable.GetConstantElement)
    SetDefaults = _setter(ID3DXConstantTable.SetDefaults)
    SetValue = _setter(ID3DXConstantTable.SetValue)
    SetBool = _setter(ID3DXConstantTable.SetBool)
    SetBoolArray = _setter(ID3DXConstantTable.SetBoolArray)
    SetInt = _setter(ID3DXConstantTable.SetInt)
    SetIntArray = _setter(ID3DXConstantTable.SetIntArray)
    SetFloat = _setter(ID3DXConstantTable.SetFloat)
    SetFloatArray = _setter(ID3DXConstantTable.SetFloatArray)
    SetVector = _setter(ID3DXConstantTable.SetVector)
    SetVectorArray = _setter(ID3DXConstantTable.SetVectorArray)
    SetMatrix = _setter(ID3DXConstantTable.SetMatrix)
    SetMatrixArray = _setter(ID3DXConstantTable.SetMatrixArray)
    SetMatrixPointerArray = _setter(ID3DXConstantTable.SetMatrixPointerArray)
    SetMatrixTranspose = _setter(ID3DXConstantTable.SetMatrixTranspose)
    SetMatrixTransposeArray = _setter(ID3DXConstantTable.SetMatrixTransposeArray)
    SetMatrixTransposePointerArray = _setter(ID3DXConstantTable.SetMatrixTransposePointerArray)

    def _colours(self, centres: NDArray[Any], texel_size: Sequence[float], dimensions: int) -> NDArray[Any]:
        from d3d2gl.d3dx.effects.evaluation import evaluate
        from d3d2gl.d3dx.effects.preshader import Table

        graph, colours = self._graph, np.empty((len(centres), 4), np.float32)
        roots = [graph.results.get((Table.FLOAT_RESULT, channel), graph.zero) for channel in range(4)]
        constants, unused = self._constants.values.ravel().tolist(), [0.0] * (4 - dimensions)
        for start in range(0, len(centres), _TEXELS_AT_ONCE):
            part = slice(start, start + _TEXELS_AT_ONCE)
            inputs = [*centres[part].T[:dimensions], *unused, *texel_size[:dimensions], *unused]
            for channel, values in enumerate(evaluate(graph, roots, {"constant": constants, "input": inputs})):
                with np.errstate(over="ignore"):
                    colours[part, channel] = values
        return colours


@explained
def D3DXCreateTextureShader(pFunction: Data) -> ID3DXTextureShader:
    """``pFunction`` is a function that was compiled as ``tx_1_0``."""
    return ID3DXTextureShader(bytes(arguments.readable(pFunction, "pFunction")))


def _fill(interface: str, texture: Any, shader: Any, dimensions: int) -> int:
    if shader is None:
        raise invalid_call("pTextureShader is None")
    if not isinstance(shader, ID3DXTextureShader):
        raise wrong_type("pTextureShader", "what D3DXCreateTextureShader returned", shader)
    fill_levels(
        expect(interface, texture, "pTexture"), lambda centres, size: shader._colours(centres, size, dimensions)
    )
    return D3D_OK


@explained
def D3DXFillTextureTX(pTexture: "IDirect3DTexture9", pTextureShader: ID3DXTextureShader) -> int:
    return _fill("IDirect3DTexture9", pTexture, pTextureShader, dimensions=2)


@explained
def D3DXFillCubeTextureTX(pTexture: "IDirect3DCubeTexture9", pTextureShader: ID3DXTextureShader) -> int:
    return _fill("IDirect3DCubeTexture9", pTexture, pTextureShader, dimensions=3)


@explained
def D3DXFillVolumeTextureTX(pTexture: "IDirect3DVolumeTexture9", pTextureShader: ID3DXTextureShader) -> int:
    return _fill("IDirect3DVolumeTexture9", pTexture, pTextureShader, dimensions=3)
