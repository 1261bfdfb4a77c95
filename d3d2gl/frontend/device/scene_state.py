"""Transforms, the material, lights, clip planes, the viewport and the scissor rectangle."""

import struct
from threading import get_ident
from typing import Any

import numpy as np

from d3d2gl.api import arguments
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.frontend.device.base import NOT_FOUND, DeviceBase, index_below
from d3d2gl.frontend.gate import checks_gate
from d3d2gl.state import dirty
from d3d2gl.state.device_state import DEFAULT_LIGHT, Viewport
from d3d2gl.state.tables import TRANSFORMS

_LIGHT_CHANGE = dirty.LIGHTS | dirty.PROGRAM
_VIEWPORT_LIMIT = 32768


def _transform_number(State: Any) -> int:
    number = arguments.integer(State, "State")
    if number not in TRANSFORMS:
        raise invalid_call(f"State is {number}; it must be D3DTS_VIEW, _PROJECTION, _TEXTUREn or _WORLDMATRIX(n)")
    return number


class SceneState(DeviceBase):
    @checks_gate
    def SetTransform(self, State: int, pMatrix: Any) -> int:
        """``pMatrix`` is a ``D3DMATRIX``, or any 4x4 or 16 numbers."""
        if self._gate.thread != get_ident():
            return self._gate.enter(SceneState.SetTransform, self, State, pMatrix)
        matrix = bytes(pMatrix) if isinstance(pMatrix, D3DMATRIX) else arguments.matrix_bytes(pMatrix, "pMatrix")
        state = self._written
        try:
            if state.transforms[State] == matrix:
                return D3D_OK
        except NOT_FOUND:
            State = _transform_number(State)
        state.transforms[State] = matrix
        state.dirty |= TRANSFORMS[State]
        return D3D_OK

    def GetTransform(self, State: int) -> D3DMATRIX:
        return D3DMATRIX.from_buffer_copy(self._state.transforms[_transform_number(State)])

    def MultiplyTransform(self, State: int, pMatrix: Any) -> int:
        """Sets the transform to ``pMatrix`` times itself. As on Windows, state blocks do not record this."""
        number, state = _transform_number(State), self._state
        factors = arguments.matrix_bytes(pMatrix, "pMatrix"), state.transforms[number]
        left, right = (np.frombuffer(factor, "f4").reshape(4, 4) for factor in factors)
        with np.errstate(all="ignore"):
            state.transforms[number] = (left @ right).tobytes()
        state.dirty |= TRANSFORMS[number]
        return D3D_OK

    @checks_gate
    def SetMaterial(self, pMaterial: D3DMATERIAL9) -> int:
        if self._gate.thread != get_ident():
            return self._gate.enter(SceneState.SetMaterial, self, pMaterial)
        if type(pMaterial) is not D3DMATERIAL9:
            pMaterial = arguments.structure(D3DMATERIAL9, pMaterial, "pMaterial")
        state = self._written
        state.values["material"] = bytes(pMaterial)
        state.dirty |= dirty.OBJECT
        return D3D_OK

    def GetMaterial(self) -> D3DMATERIAL9:
        return D3DMATERIAL9.from_buffer_copy(self._state.values["material"])

    def SetLight(self, Index: int, pLight: D3DLIGHT9) -> int:
        index, light = arguments.dword(Index, "Index"), arguments.structure(D3DLIGHT9, pLight, "pLight")
        if light.Type not in (D3DLIGHT_POINT, D3DLIGHT_SPOT, D3DLIGHT_DIRECTIONAL):
            raise invalid_call(f"pLight.Type is {light.Type}; it must be D3DLIGHT_POINT, _SPOT or _DIRECTIONAL")
        if light.Type != D3DLIGHT_DIRECTIONAL and min(light.Attenuation0, light.Attenuation1, light.Attenuation2) < 0:
            raise invalid_call("pLight has a negative attenuation")
        state, data = self._written, bytes(light)
        if state.lights.get(index) != data:
            state.lights[index] = data
            state.dirty |= _LIGHT_CHANGE
        return D3D_OK

    def GetLight(self, Index: int) -> D3DLIGHT9:
        return D3DLIGHT9.from_buffer_copy(self._state.lights[self._light_number(Index)])

    def LightEnable(self, LightIndex: int, bEnable: int) -> int:
        index, enabled = arguments.dword(LightIndex, "LightIndex"), bool(arguments.integer(bEnable, "bEnable"))
        state = self._written
        if state is self._state:
            state.lights.setdefault(index, DEFAULT_LIGHT)
        if state.light_enabled.get(index) is not enabled:
            state.enable_light(index, enabled)
            state.dirty |= _LIGHT_CHANGE
        return D3D_OK

    def GetLightEnable(self, Index: int) -> bool:
        return self._light_number(Index) in self._state.lit

    def _light_number(self, Index: Any) -> int:
        index = arguments.dword(Index, "Index")
        if index not in self._state.lights:
            raise invalid_call(f"light {index} does not exist; call SetLight or LightEnable first")
        return index

    def SetClipPlane(self, Index: int, pPlane: Any) -> int:
        index, plane = index_below(Index, D3DMAXUSERCLIPPLANES, "Index"), arguments.number_array(pPlane, "f4", "pPlane")
        if len(plane) < 4:
            raise invalid_call(f"pPlane holds {len(plane)} numbers; a plane has 4")
        self._written.clip_planes[index] = plane[:4].tobytes()
        self._written.dirty |= dirty.CLIP_PLANES
        return D3D_OK

    def GetClipPlane(self, Index: int) -> tuple[float, ...]:
        return struct.unpack("4f", self._state.clip_planes[index_below(Index, D3DMAXUSERCLIPPLANES, "Index")])

    def SetViewport(self, pViewport: Any) -> int:
        port = arguments.structure(D3DVIEWPORT9, pViewport, "pViewport")
        viewport = Viewport(port.X, port.Y, port.Width, port.Height, port.MinZ, port.MaxZ)
        if max(viewport[:4]) > _VIEWPORT_LIMIT:
            raise invalid_call(
                f"pViewport's corner and size are {viewport[:4]}; each must be from 0 to {_VIEWPORT_LIMIT}"
            )
        self._written.values["viewport"] = viewport
        self._written.dirty |= dirty.VIEWPORT
        return D3D_OK

    def GetViewport(self) -> D3DVIEWPORT9:
        return D3DVIEWPORT9(*self._state.values["viewport"])

    def SetScissorRect(self, pRect: Any) -> int:
        rect = arguments.structure(RECT, pRect, "pRect")
        self._written.values["scissor"] = rect.left, rect.top, rect.right, rect.bottom
        self._written.dirty |= dirty.VIEWPORT
        return D3D_OK

    def GetScissorRect(self) -> RECT:
        return RECT(*self._state.values["scissor"])
