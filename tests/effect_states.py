"""Notes all that an effect's first pass sets, in a form that JSON keeps. It uses nothing but the public calls."""

import numpy as np

from d3d2gl import *
from d3d2gl.d3dx import *


class _Notes:
    """A state manager."""

    def __init__(self, textures):
        self.textures, self.states = textures, {}

    def __getattr__(self, method):
        if not method.startswith(("Set", "Light")):
            raise AttributeError(method)
        return lambda *values: self._note(method.removeprefix("Set"), *values)

    def _note(self, name, *values):
        *place, value = values
        if "Constant" in name:
            registers = np.frombuffer(place[1], "f4" if name.endswith("F") else "i4").reshape(value, -1)
            registers = (registers != 0) * 1 if name.endswith("B") else registers
            self.states |= {f"{name} {number}": each.tolist() for number, each in enumerate(registers, place[0])}
            return
        if name == "Texture":
            value = self.textures.get(value)
        elif name.endswith("Shader") or name == "LightEnable":
            value = bool(value)
        elif name in ("Transform", "Material", "Light"):
            numbers = np.frombuffer(bytes(value), "f4").tolist()
            value = [int(value.Type), *numbers[1:]] if name == "Light" else numbers
        self.states[" ".join([name, *(str(int(each)) for each in place)])] = value


def states_of(device, data):
    """Each texture parameter is given a texture, which is noted by the parameter's name."""
    effect, textures = D3DXCreateEffect(device, data, len(data), None, None, 0, None)[0], {}
    for handle in (effect.GetParameter(None, index) for index in range(effect.GetDesc().Parameters)):
        if (desc := effect.GetParameterDesc(handle)).Type == D3DXPT_TEXTURE:
            texture = device.CreateTexture(1, 1, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
            textures[texture] = desc.Name
            effect.SetTexture(handle, texture)
    effect.SetStateManager(notes := _Notes(textures))
    effect.Begin(D3DXFX_DONOTSAVESTATE)
    effect.BeginPass(0)
    effect.EndPass()
    effect.End()
    return notes.states
