"""Shaders and their constants."""

from threading import get_ident
from typing import Any

import numpy as np
from numpy import ndarray
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Numbers
from d3d2gl.api.arguments import number_bytes
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.frontend.bindings import replace
from d3d2gl.frontend.device.base import NOT_A_KEY, DeviceBase, referenced, whole_number
from d3d2gl.frontend.gate import checks_gate
from d3d2gl.frontend.shaders import IDirect3DPixelShader9, IDirect3DVertexShader9
from d3d2gl.observer import tolerate
from d3d2gl.state.device_state import ConstantBank, DeviceState
from d3d2gl.state.dirty import PIXEL_CONSTANTS, SHADERS, VERTEX_CONSTANTS

_FLOAT32 = np.dtype("f4")
_ALL = slice(None)


def _register_range(bank: ConstantBank, StartRegister: Any, Count: Any) -> tuple[int, int]:
    start = arguments.unsigned(whole_number(StartRegister, "StartRegister"), "StartRegister")
    count = arguments.unsigned(whole_number(Count, "the count"), "the count")
    if start + count > bank.count:
        raise invalid_call(f"StartRegister {start} and a count of {count} reach past the {bank.count} registers")
    return start, count


def _set_constants(state: DeviceState, bank: ConstantBank, StartRegister: Any, pConstantData: Any, Count: Any) -> int:
    start, count = _register_range(bank, StartRegister, Count)
    if count:
        data = number_bytes(pConstantData, bank.dtype, "pConstantData")
        state.write(bank, start, _fitted(data, count * bank.item_size, bank.item_size))
    return D3D_OK


def _float_bytes(values: Any) -> bytes:
    return values if type(values) is bytes else number_bytes(values, "f4", "pConstantData")


def _fitted(data: bytes, size: int, item_size: int) -> bytes:
    if len(data) < size:
        shortfall = f"pConstantData holds {len(data) // 4} numbers; {size // item_size} registers take {size // 4}"
        if len(data) <= size - item_size:
            raise invalid_call(shortfall)
        # Applications pass a D3DXVECTOR3 or one float for a register, and Windows reads on into whatever follows.
        tolerate("short-constant", f"{shortfall}. The rest are zeros.")
    return data[:size].ljust(size, b"\0")


def _existing_part(bank: ConstantBank, StartRegister: Any, Count: Any) -> tuple[int, int]:
    """Windows lets a vertex shader's ints and bools run past the end, as software processing has more."""
    start, count = arguments.unsigned(StartRegister, "StartRegister"), arguments.unsigned(Count, "the count")
    if start + count > bank.count:
        tolerate(
            "no-such-constant",
            f"StartRegister {start} and a count of {count} reach past the {bank.count} registers. The rest is ignored.",
        )
    return min(start, bank.count), max(min(count, bank.count - start), 0)


def _get_constants(bank: ConstantBank, StartRegister: Any, Count: Any) -> NDArray[Any]:
    values = np.frombuffer(bank.read(*_register_range(bank, StartRegister, Count)), bank.dtype).copy()
    return values.reshape(-1, 4) if bank.item_size == 16 else values


class ShaderState(DeviceBase):
    def CreateVertexShader(self, pFunction: Numbers) -> IDirect3DVertexShader9:
        """Returns the shader. ``pFunction`` is any buffer, or a list of tokens."""
        return IDirect3DVertexShader9(self, pFunction)

    @checks_gate
    def SetVertexShader(self, pShader: IDirect3DVertexShader9 | Null) -> int:
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(ShaderState.SetVertexShader, self, pShader)
        if pShader is not None and (type(pShader) is not IDirect3DVertexShader9 or pShader._gate is not self._gate):
            pShader = self._own_or_none(pShader, IDirect3DVertexShader9, "pShader")
        state, shader = self._written, None if pShader is None else pShader._storage
        if shader is not state.vertex_shader:
            state.dirty |= SHADERS
            state.vertex_shader = shader
        replace(self._binding.vertex_shader, 0, pShader)
        return D3D_OK

    def GetVertexShader(self) -> IDirect3DVertexShader9 | None:
        """Returns the shader, with a reference added, or None."""
        return referenced(self._bound.vertex_shader[0])

    def CreatePixelShader(self, pFunction: Numbers) -> IDirect3DPixelShader9:
        """Returns the shader. ``pFunction`` is any buffer, or a list of tokens."""
        return IDirect3DPixelShader9(self, pFunction)

    @checks_gate
    def SetPixelShader(self, pShader: IDirect3DPixelShader9 | Null) -> int:
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(ShaderState.SetPixelShader, self, pShader)
        if pShader is not None and (type(pShader) is not IDirect3DPixelShader9 or pShader._gate is not self._gate):
            pShader = self._own_or_none(pShader, IDirect3DPixelShader9, "pShader")
        state, shader = self._written, None if pShader is None else pShader._storage
        if shader is not state.pixel_shader:
            state.dirty |= SHADERS
            state.pixel_shader = shader
        replace(self._binding.pixel_shader, 0, pShader)
        return D3D_OK

    def GetPixelShader(self) -> IDirect3DPixelShader9 | None:
        """Returns the shader, with a reference added, or None."""
        return referenced(self._bound.pixel_shader[0])

    @checks_gate
    def SetVertexShaderConstantF(self, StartRegister: int, pConstantData: Numbers, Vector4fCount: int) -> int:
        """``pConstantData`` is any buffer or sequence of numbers."""
        state, data = self._written, pConstantData
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(ShaderState.SetVertexShaderConstantF, self, StartRegister, data, Vector4fCount)
        try:
            part, size = state.vertex_floats.parts[Vector4fCount][StartRegister]
        except NOT_A_KEY:
            return _set_constants(state, state.vertex_floats, StartRegister, data, Vector4fCount)
        data = data.tobytes() if type(data) is ndarray and data.dtype is _FLOAT32 else _float_bytes(data)
        state.dirty |= VERTEX_CONSTANTS
        part[_ALL] = data if len(data) == size else _fitted(data, size, 16)
        return D3D_OK

    def GetVertexShaderConstantF(self, StartRegister: int, Vector4fCount: int) -> NDArray[Any]:
        """Returns a numpy array, with four floats for each register."""
        return _get_constants(self._state.vertex_floats, StartRegister, Vector4fCount)

    def SetVertexShaderConstantI(self, StartRegister: int, pConstantData: Numbers, Vector4iCount: int) -> int:
        """``pConstantData`` is any buffer or sequence of numbers."""
        bank = self._written.vertex_ints
        start, count = _existing_part(bank, StartRegister, Vector4iCount)
        return _set_constants(self._written, bank, start, pConstantData, count)

    def GetVertexShaderConstantI(self, StartRegister: int, Vector4iCount: int) -> NDArray[Any]:
        """Returns a numpy array, with four ints for each register."""
        return _get_constants(self._state.vertex_ints, StartRegister, Vector4iCount)

    def SetVertexShaderConstantB(self, StartRegister: int, pConstantData: Numbers, BoolCount: int) -> int:
        """``pConstantData`` is any buffer or sequence of numbers."""
        bank = self._written.vertex_bools
        start, count = _existing_part(bank, StartRegister, BoolCount)
        return _set_constants(self._written, bank, start, pConstantData, count)

    def GetVertexShaderConstantB(self, StartRegister: int, BoolCount: int) -> NDArray[Any]:
        """Returns a numpy array, with an int for each register."""
        return _get_constants(self._state.vertex_bools, StartRegister, BoolCount)

    @checks_gate
    def SetPixelShaderConstantF(self, StartRegister: int, pConstantData: Numbers, Vector4fCount: int) -> int:
        """``pConstantData`` is any buffer or sequence of numbers."""
        state, data = self._written, pConstantData
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(ShaderState.SetPixelShaderConstantF, self, StartRegister, data, Vector4fCount)
        try:
            part, size = state.pixel_floats.parts[Vector4fCount][StartRegister]
        except NOT_A_KEY:
            return _set_constants(state, state.pixel_floats, StartRegister, data, Vector4fCount)
        data = data.tobytes() if type(data) is ndarray and data.dtype is _FLOAT32 else _float_bytes(data)
        state.dirty |= PIXEL_CONSTANTS
        part[_ALL] = data if len(data) == size else _fitted(data, size, 16)
        return D3D_OK

    def GetPixelShaderConstantF(self, StartRegister: int, Vector4fCount: int) -> NDArray[Any]:
        """Returns a numpy array, with four floats for each register."""
        return _get_constants(self._state.pixel_floats, StartRegister, Vector4fCount)

    def SetPixelShaderConstantI(self, StartRegister: int, pConstantData: Numbers, Vector4iCount: int) -> int:
        """``pConstantData`` is any buffer or sequence of numbers."""
        return _set_constants(self._written, self._written.pixel_ints, StartRegister, pConstantData, Vector4iCount)

    def GetPixelShaderConstantI(self, StartRegister: int, Vector4iCount: int) -> NDArray[Any]:
        """Returns a numpy array, with four ints for each register."""
        return _get_constants(self._state.pixel_ints, StartRegister, Vector4iCount)

    def SetPixelShaderConstantB(self, StartRegister: int, pConstantData: Numbers, BoolCount: int) -> int:
        """``pConstantData`` is any buffer or sequence of numbers."""
        return _set_constants(self._written, self._written.pixel_bools, StartRegister, pConstantData, BoolCount)

    def GetPixelShaderConstantB(self, StartRegister: int, BoolCount: int) -> NDArray[Any]:
        """Returns a numpy array, with an int for each register."""
        return _get_constants(self._state.pixel_bools, StartRegister, BoolCount)
