"""Shaders and their constants."""

from typing import Any

from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.frontend.device.base import DeviceBase, referenced
from d3d2gl.frontend.shaders import IDirect3DPixelShader9, IDirect3DVertexShader9
from d3d2gl.state.device_state import Registers


def _register_range(bank: Registers, StartRegister: Any, Count: Any) -> tuple[int, int]:
    start, count = arguments.unsigned(StartRegister, "StartRegister"), arguments.unsigned(Count, "the count")
    if start + count > bank.count:
        raise invalid_call(f"StartRegister {start} and a count of {count} reach past the {bank.count} registers")
    return start, count


class ShaderState(DeviceBase):
    """The constant getters return a numpy array, with a row of four for each float or int register."""

    def CreateVertexShader(self, pFunction: Any) -> IDirect3DVertexShader9:
        return IDirect3DVertexShader9(self, pFunction)

    def SetVertexShader(self, pShader: IDirect3DVertexShader9 | None) -> int:
        return self._set_object("vertex_shader", self._own_or_none(pShader, IDirect3DVertexShader9, "pShader"))

    def GetVertexShader(self) -> IDirect3DVertexShader9 | None:
        return referenced(self._state.objects["vertex_shader"])  # type: ignore[no-any-return]

    def CreatePixelShader(self, pFunction: Any) -> IDirect3DPixelShader9:
        return IDirect3DPixelShader9(self, pFunction)

    def SetPixelShader(self, pShader: IDirect3DPixelShader9 | None) -> int:
        return self._set_object("pixel_shader", self._own_or_none(pShader, IDirect3DPixelShader9, "pShader"))

    def GetPixelShader(self) -> IDirect3DPixelShader9 | None:
        return referenced(self._state.objects["pixel_shader"])  # type: ignore[no-any-return]

    def SetVertexShaderConstantF(self, StartRegister: int, pConstantData: Any, Vector4fCount: int) -> int:
        return self._set_constants("vertex_float", StartRegister, pConstantData, Vector4fCount)

    def GetVertexShaderConstantF(self, StartRegister: int, Vector4fCount: int) -> NDArray[Any]:
        return self._get_constants("vertex_float", StartRegister, Vector4fCount)

    def SetVertexShaderConstantI(self, StartRegister: int, pConstantData: Any, Vector4iCount: int) -> int:
        return self._set_constants("vertex_int", StartRegister, pConstantData, Vector4iCount)

    def GetVertexShaderConstantI(self, StartRegister: int, Vector4iCount: int) -> NDArray[Any]:
        return self._get_constants("vertex_int", StartRegister, Vector4iCount)

    def SetVertexShaderConstantB(self, StartRegister: int, pConstantData: Any, BoolCount: int) -> int:
        return self._set_constants("vertex_bool", StartRegister, pConstantData, BoolCount)

    def GetVertexShaderConstantB(self, StartRegister: int, BoolCount: int) -> NDArray[Any]:
        return self._get_constants("vertex_bool", StartRegister, BoolCount)

    def SetPixelShaderConstantF(self, StartRegister: int, pConstantData: Any, Vector4fCount: int) -> int:
        return self._set_constants("pixel_float", StartRegister, pConstantData, Vector4fCount)

    def GetPixelShaderConstantF(self, StartRegister: int, Vector4fCount: int) -> NDArray[Any]:
        return self._get_constants("pixel_float", StartRegister, Vector4fCount)

    def SetPixelShaderConstantI(self, StartRegister: int, pConstantData: Any, Vector4iCount: int) -> int:
        return self._set_constants("pixel_int", StartRegister, pConstantData, Vector4iCount)

    def GetPixelShaderConstantI(self, StartRegister: int, Vector4iCount: int) -> NDArray[Any]:
        return self._get_constants("pixel_int", StartRegister, Vector4iCount)

    def SetPixelShaderConstantB(self, StartRegister: int, pConstantData: Any, BoolCount: int) -> int:
        return self._set_constants("pixel_bool", StartRegister, pConstantData, BoolCount)

    def GetPixelShaderConstantB(self, StartRegister: int, BoolCount: int) -> NDArray[Any]:
        return self._get_constants("pixel_bool", StartRegister, BoolCount)

    def _set_constants(self, bank_name: str, StartRegister: Any, pConstantData: Any, Count: Any) -> int:
        state = self._written
        bank = state.constants[bank_name]
        start, count = _register_range(bank, StartRegister, Count)
        size = 4 * bank.width
        data = arguments.number_bytes(pConstantData, bank.dtype, "pConstantData")[: count * size]
        if len(data) < count * size:
            raise invalid_call(
                f"pConstantData holds {len(data) // 4} numbers; {count} registers take {count * bank.width}"
            )
        bank.data[start * size : (start + count) * size] = data
        if state is not self._state:
            bank.held[start : start + count] = b"\1" * count
        state.dirty |= bank.dirty_flag
        return D3D_OK

    def _get_constants(self, bank_name: str, StartRegister: Any, Count: Any) -> NDArray[Any]:
        bank = self._state.constants[bank_name]
        start, count = _register_range(bank, StartRegister, Count)
        values = bank.array()[start : start + count].copy()
        return values if bank.width > 1 else values.ravel()
