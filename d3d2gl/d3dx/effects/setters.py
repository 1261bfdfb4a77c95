"""The device's methods that a pass calls, each with all that an effect needs to know of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from d3d2gl.api.names import *
from d3d2gl.d3dx.effects.names import D3DXFX_DONOTSAVESAMPLERSTATE, D3DXFX_DONOTSAVESHADERSTATE
from d3d2gl.d3dx.shaders.names import *

MAX_REGISTERS = 8192
_SAMPLER_SLOTS = D3DVERTEXTEXTURESAMPLER3 + 1
_LIGHT_SLOTS = 1 << 16


@dataclass(frozen=True, eq=False)
class Setter:
    method: str
    place: Callable[[int, int], tuple[int, ...]] = lambda _number, _slot: ()
    """The arguments before the value, from a state's number and slot."""
    slots: int = 1
    """How many there are of each of its states, to be told apart by a number in brackets."""
    placeholder: Any = None
    """A valid value with which to record it in a state block, or that of one register."""
    getter: str | None = None
    """The method that gives such a value, if no one value is valid for all its states."""
    not_saved_with: int = 0
    """The flag of ``Begin`` that keeps it out of the saved states."""
    has_fields: bool = False
    """Its states are the fields of one structure, which starts as the placeholder."""
    register_set: int | None = None


class Stage(NamedTuple):
    shader: Setter
    constants: dict[int, Setter]
    """By ``D3DXRS_*``."""
    first_sampler: int


def _slot(_number: int, slot: int) -> tuple[int, ...]:
    return (slot,)


def _slot_and_number(number: int, slot: int) -> tuple[int, ...]:
    return slot, number


def _stage(name: str, first_sampler: int) -> Stage:
    method, flag = f"Set{name}Shader", D3DXFX_DONOTSAVESHADERSTATE
    banks = (D3DXRS_FLOAT4, "F", 16), (D3DXRS_INT4, "I", 16), (D3DXRS_BOOL, "B", 4)
    constants = {
        bank: Setter(f"{method}Constant{letter}", _slot, MAX_REGISTERS, bytes(size), None, flag, register_set=bank)
        for bank, letter, size in banks
    }
    return Stage(Setter(method, not_saved_with=flag), constants, first_sampler)


RENDER_STATE = Setter("SetRenderState", lambda number, _slot: (number,), getter="GetRenderState")
STAGE_STATE = Setter("SetTextureStageState", _slot_and_number, 8, getter="GetTextureStageState")
SAMPLER_STATE = Setter(
    "SetSamplerState", _slot_and_number, _SAMPLER_SLOTS, None, "GetSamplerState", D3DXFX_DONOTSAVESAMPLERSTATE
)
TEXTURE = Setter("SetTexture", _slot, _SAMPLER_SLOTS)
TRANSFORM = Setter("SetTransform", lambda number, slot: (number + slot,), placeholder=D3DMATRIX())
MATERIAL = Setter("SetMaterial", placeholder=D3DMATERIAL9(), has_fields=True)
LIGHT = Setter("SetLight", _slot, _LIGHT_SLOTS, D3DLIGHT9(Type=D3DLIGHT_DIRECTIONAL), has_fields=True)
LIGHT_ENABLE = Setter("LightEnable", _slot, _LIGHT_SLOTS, False)
N_PATCH_MODE = Setter("SetNPatchMode", placeholder=0.0)
FVF = Setter("SetFVF", placeholder=D3DFVF_XYZ)
STAGES = {
    D3DXPT_VERTEXSHADER: _stage("Vertex", D3DVERTEXTEXTURESAMPLER0),
    D3DXPT_PIXELSHADER: _stage("Pixel", 0),
}
