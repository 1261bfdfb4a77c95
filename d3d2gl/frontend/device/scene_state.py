"""Transforms, the material, lights, clip planes, the viewport and the scissor rectangle."""

import operator
import struct
from collections.abc import Callable
from threading import get_ident
from typing import Any

import numpy as np

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Integer, Numbers, Struct
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.frontend.device.base import DeviceBase
from d3d2gl.frontend.gate import checks_gate, getter
from d3d2gl.observer import tolerate
from d3d2gl.state import dirty
from d3d2gl.state.device_state import IDENTITY, VIEWPORT_FIELDS, ConstantBank, DeviceState
from d3d2gl.state.dirty import LIGHTS, OBJECT, SCISSOR, VIEWPORT
from d3d2gl.state.tables import BONE_COUNT, TRANSFORMS

#: With no bytes in front, it is a quicker way to a structure's than ``bytes``.
_concat: Callable[[Any, Any], Any] = operator.concat
_read_type_and_attenuation = struct.Struct("<I80x3f8x").unpack
_read_rect = struct.Struct("<4i").unpack
_LIGHT_TYPES = D3DLIGHT_POINT, D3DLIGHT_SPOT, D3DLIGHT_DIRECTIONAL
_WORLDS = range(D3DTS_WORLD, D3DTS_WORLD + 1 + BONE_COUNT)
_WORLD_CHANGE = dirty.OBJECT | dirty.BLEND_MATRICES
_VIEWPORT_LIMIT = 32768


def _transform_number(State: Any) -> int:
    number = arguments.integer(State, "State")
    if number not in TRANSFORMS and number not in _WORLDS:
        tolerate(
            "unknown-state",
            f"State is {number}, not D3DTS_VIEW, _PROJECTION, _TEXTUREn or _WORLDMATRIX(n). It has no effect.",
        )
    return number


def _world_place(state: DeviceState, number: int) -> tuple[ConstantBank, int]:
    return (state.world, 0) if number == D3DTS_WORLD else (state.bones, number - D3DTS_WORLD - 1)


def _read_transform(state: DeviceState, State: Integer) -> bytes:
    if type(State) is int and State in TRANSFORMS:
        return state.transforms[State]
    if (number := _transform_number(State)) in _WORLDS:
        bank, index = _world_place(state, number)
        return bank.read(index)
    return state.transforms.get(number, IDENTITY)


def _write_transform(state: DeviceState, number: int, matrix: bytes) -> None:
    if number in TRANSFORMS:
        state.dirty |= TRANSFORMS[number]
        state.transforms[number] = matrix
    elif number in _WORLDS:
        state.write(*_world_place(state, number), matrix)


def _plane_number(Index: Any) -> int:
    index = arguments.dword(Index, "Index")
    if index >= D3DMAXUSERCLIPPLANES:
        tolerate("no-such-plane", f"Index is {index}, and there are {D3DMAXUSERCLIPPLANES} planes. The last is taken.")
    return min(index, D3DMAXUSERCLIPPLANES - 1)


class SceneState(DeviceBase):
    @checks_gate
    def SetTransform(self, State: int, pMatrix: Numbers) -> int:
        """``pMatrix`` is a ``D3DMATRIX``, or any 4x4 or 16 numbers."""
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(SceneState.SetTransform, self, State, pMatrix)
        matrix = _concat(b"", pMatrix) if isinstance(pMatrix, D3DMATRIX) else arguments.matrix_bytes(pMatrix, "pMatrix")
        state = self._written
        if State is D3DTS_WORLD and not state.is_recording:
            state.dirty |= _WORLD_CHANGE
            state.world.data[:] = matrix
        else:
            _write_transform(
                state, State if type(State) is int and State in TRANSFORMS else _transform_number(State), matrix
            )
        return D3D_OK

    @getter
    def GetTransform(self, State: int) -> D3DMATRIX:
        """Returns the matrix."""
        return D3DMATRIX.from_buffer_copy(_read_transform(self._state, State))

    def MultiplyTransform(self, State: int, pMatrix: Numbers) -> int:
        """Sets the transform to ``pMatrix`` times itself. As on Windows, state blocks do not record this."""
        number, state = _transform_number(State), self._state
        factors = arguments.matrix_bytes(pMatrix, "pMatrix"), _read_transform(state, number)
        left, right = (np.frombuffer(factor, "f4").reshape(4, 4) for factor in factors)
        with np.errstate(all="ignore"):
            _write_transform(state, number, (left @ right).tobytes())
        return D3D_OK

    @checks_gate
    def SetMaterial(self, pMaterial: D3DMATERIAL9) -> int:
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(SceneState.SetMaterial, self, pMaterial)
        if type(pMaterial) is not D3DMATERIAL9:
            pMaterial = D3DMATERIAL9.from_buffer_copy(arguments.structure(D3DMATERIAL9, pMaterial, "pMaterial"))
        state = self._written
        if state.is_recording:
            state.write(state.material, 0, bytes(pMaterial))
        else:
            state.dirty |= OBJECT
            state.material.data[:] = _concat(b"", pMaterial)
        return D3D_OK

    @getter
    def GetMaterial(self) -> D3DMATERIAL9:
        """Returns the material."""
        return D3DMATERIAL9.from_buffer_copy(self._state.material.data)

    @checks_gate
    def SetLight(self, Index: int, pLight: D3DLIGHT9) -> int:
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(SceneState.SetLight, self, Index, pLight)
        if type(pLight) is not D3DLIGHT9:
            pLight = arguments.structure(D3DLIGHT9, pLight, "pLight")
        state, light = self._written, _concat(b"", pLight)
        kind, constant, linear, quadratic = _read_type_and_attenuation(light)
        if kind not in _LIGHT_TYPES:
            tolerate("odd-light", f"pLight.Type is {kind}, not a D3DLIGHT_* type. The light gives nothing.")
        elif (constant < 0.0 or linear < 0.0 or quadratic < 0.0) and kind != D3DLIGHT_DIRECTIONAL:
            tolerate("odd-light", "pLight has a negative attenuation. It is used as it is.")
        if type(Index) is not int or Index not in state.lights:
            Index = arguments.dword(Index, "Index")
        state.dirty |= LIGHTS
        old, state.lights[Index] = state.lights.get(Index, light), light
        if old[:4] != light[:4] and not state.is_recording:
            state.sort_lights()
        return D3D_OK

    @getter
    def GetLight(self, Index: int) -> D3DLIGHT9:
        """Returns the light."""
        return D3DLIGHT9.from_buffer_copy(self._state.lights[self._light_number(Index)])

    @checks_gate
    def LightEnable(self, LightIndex: int, bEnable: int) -> int:
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(SceneState.LightEnable, self, LightIndex, bEnable)
        state = self._written
        if type(LightIndex) is not int or state.light_enabled.get(LightIndex, NotImplemented) is not bEnable:
            index, enabled = arguments.dword(LightIndex, "LightIndex"), bool(arguments.integer(bEnable, "bEnable"))
            if state.light_enabled.get(index) is not enabled:
                state.enable_light(index, enabled)
        return D3D_OK

    @getter
    def GetLightEnable(self, Index: int) -> bool:
        """Returns whether it is enabled."""
        return self._light_number(Index) in self._state.lit

    def _light_number(self, Index: Any) -> int:
        index = arguments.dword(Index, "Index")
        if index not in self._state.lights:
            raise invalid_call(f"light {index} does not exist; call SetLight or LightEnable first")
        return index

    def SetClipPlane(self, Index: int, pPlane: Numbers) -> int:
        """``pPlane`` is any four numbers."""
        index, plane = _plane_number(Index), arguments.number_array(pPlane, "f4", "pPlane")
        if len(plane) < 4:
            raise invalid_call(f"pPlane holds {len(plane)} numbers; a plane has 4")
        self._written.clip_planes[index] = plane[:4].tobytes()
        self._written.dirty |= dirty.CLIP_PLANES
        return D3D_OK

    @getter
    def GetClipPlane(self, Index: int) -> tuple[float, ...]:
        """Returns its four numbers."""
        return struct.unpack("4f", self._state.clip_planes[_plane_number(Index)])

    @checks_gate
    def SetViewport(self, pViewport: Struct) -> int:
        """A tuple of its six fields does for the ``D3DVIEWPORT9``."""
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(SceneState.SetViewport, self, pViewport)
        viewport = _concat(b"", arguments.structure(D3DVIEWPORT9, pViewport, "pViewport"))
        x, y, width, height, _, _ = VIEWPORT_FIELDS.unpack(viewport)
        if x | y | width | height > _VIEWPORT_LIMIT and max(area := (x, y, width, height)) > _VIEWPORT_LIMIT:
            tolerate("odd-viewport", f"pViewport's corner and size are {area}, far outside any render target.")
        self._written.dirty |= VIEWPORT
        self._written.viewport = viewport
        return D3D_OK

    @getter
    def GetViewport(self) -> D3DVIEWPORT9:
        """Returns the viewport."""
        return D3DVIEWPORT9.from_buffer_copy(self._state.viewport)

    @checks_gate
    def SetScissorRect(self, pRect: Struct) -> int:
        """A tuple of four numbers does for the ``RECT``."""
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(SceneState.SetScissorRect, self, pRect)
        state = self._written
        state.scissor = _read_rect(pRect if type(pRect) is RECT else arguments.structure(RECT, pRect, "pRect"))
        state.dirty |= SCISSOR
        return D3D_OK

    @getter
    def GetScissorRect(self) -> RECT:
        """Returns the rectangle."""
        return RECT(*self._state.scissor)
