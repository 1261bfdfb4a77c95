"""The states that a pass can set. A state's place in the table is its number in an ``fx_2_0`` binary."""

import struct
from collections.abc import Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from d3d2gl.api import arguments, names
from d3d2gl.api.names import *
from d3d2gl.d3dx.effects.conversions import colour_of, whole
from d3d2gl.d3dx.effects.description import SAMPLERS, TEXTURES, Type
from d3d2gl.d3dx.shaders.names import *


class Takes(Enum):
    """What a state is set to."""

    DWORD = auto()
    FLOAT = auto()
    COLOUR = auto()
    FLOATS = auto()
    """As many as ``State.count`` says."""
    REGISTERS = auto()
    TEXTURE = auto()
    SAMPLER = auto()
    VERTEX_SHADER = auto()
    PIXEL_SHADER = auto()


OBJECT_BASES: dict[Takes, Sequence[int]] = {
    Takes.TEXTURE: TEXTURES,
    Takes.SAMPLER: SAMPLERS,
    Takes.VERTEX_SHADER: [D3DXPT_VERTEXSHADER],
    Takes.PIXEL_SHADER: [D3DXPT_PIXELSHADER],
}


class State(NamedTuple):
    name: str
    method: str
    """The device's method that sets it."""
    number: int
    """Its ``D3DRS_*``, ``D3DTSS_*``, ``D3DSAMP_*`` or ``D3DTS_*``, or its offset in a light or material."""
    takes: Takes
    slots: int = 1
    """How many there are, to be told apart by a number in brackets."""
    prefixes: tuple[str, ...] = ()
    """Its values are the constants with these prefixes, which the effect language leaves out."""
    size: int = 0
    """How many floats or registers it takes; 0 if any number does."""

    def accepts(self, kind: Type) -> bool:
        return kind.base in OBJECT_BASES[self.takes] if self.takes in OBJECT_BASES else kind.is_numeric


# A colon leads the prefixes of a state's values. "f" stands for a float and "c" for a colour.
_RENDER = """
    ZEnable:ZB FillMode:FILL ShadeMode:SHADE ZWriteEnable AlphaTestEnable LastPixel SrcBlend:BLEND DestBlend:BLEND
    CullMode:CULL ZFunc:CMP AlphaRef AlphaFunc:CMP DitherEnable AlphaBlendEnable FogEnable SpecularEnable FogColor:c
    FogTableMode:FOG FogStart:f FogEnd:f FogDensity:f RangeFogEnable StencilEnable StencilFail:STENCILOP
    StencilZFail:STENCILOP StencilPass:STENCILOP StencilFunc:CMP StencilRef StencilMask StencilWriteMask TextureFactor:c
    {wraps} Clipping Lighting Ambient:c FogVertexMode:FOG ColorVertex LocalViewer NormalizeNormals
    DiffuseMaterialSource:MCS SpecularMaterialSource:MCS AmbientMaterialSource:MCS EmissiveMaterialSource:MCS
    VertexBlend:VBF ClipPlaneEnable:CLIPPLANE PointSize:f PointSize_Min:f PointSize_Max:f PointSpriteEnable
    PointScaleEnable PointScale_A:f PointScale_B:f PointScale_C:f MultiSampleAntialias MultiSampleMask
    PatchEdgeStyle:PATCHEDGE DebugMonitorToken:DMT IndexedVertexBlendEnable ColorWriteEnable:COLORWRITEENABLE
    TweenFactor:f BlendOp:BLENDOP PositionDegree:DEGREE NormalDegree:DEGREE ScissorTestEnable SlopeScaleDepthBias:f
    AntialiasedLineEnable MinTessellationLevel:f MaxTessellationLevel:f AdaptiveTess_X:f AdaptiveTess_Y:f
    AdaptiveTess_Z:f AdaptiveTess_W:f EnableAdaptiveTessellation TwoSidedStencilMode CCW_StencilFail:STENCILOP
    CCW_StencilZFail:STENCILOP CCW_StencilPass:STENCILOP CCW_StencilFunc:CMP ColorWriteEnable1:COLORWRITEENABLE
    ColorWriteEnable2:COLORWRITEENABLE ColorWriteEnable3:COLORWRITEENABLE BlendFactor:c SRGBWriteEnable DepthBias:f
    SeparateAlphaBlendEnable SrcBlendAlpha:BLEND DestBlendAlpha:BLEND BlendOpAlpha:BLENDOP
""".format(wraps=" ".join(f"Wrap{index}:WRAP" for index in range(16)))
_STAGE = """
    ColorOp:TOP ColorArg0:TA ColorArg1:TA ColorArg2:TA AlphaOp:TOP AlphaArg0:TA AlphaArg1:TA AlphaArg2:TA ResultArg:TA
    BumpEnvMat00:f BumpEnvMat01:f BumpEnvMat10:f BumpEnvMat11:f TexCoordIndex:TSS_TCI BumpEnvLScale:f BumpEnvLOffset:f
    TextureTransformFlags:TTFF Constant:c
"""
_SAMPLER = """
    AddressU:TADDRESS AddressV:TADDRESS AddressW:TADDRESS BorderColor:c MagFilter:TEXF MinFilter:TEXF MipFilter:TEXF
    MipMapLodBias:f MaxMipLevel MaxAnisotropy SRGBTexture ElementIndex DMapOffset
"""
_MATERIAL = "Diffuse Ambient Specular Emissive Power"
_LIGHT = "Diffuse Specular Ambient Position Direction Range Falloff Attenuation0 Attenuation1 Attenuation2 Theta Phi"

_SAMPLER_SLOTS = D3DVERTEXTEXTURESAMPLER3 + 1
_LIGHT_SLOTS = 1 << 16
MAX_REGISTERS = 8192


def _numbered(table: str, prefix: str, method: str, slots: int) -> list[State]:
    states = []
    for name, _, values in (entry.partition(":") for entry in table.split()):
        takes = {"f": Takes.FLOAT, "c": Takes.COLOUR}.get(values, Takes.DWORD)
        prefixes = (f"D3D{values}",) if values.isupper() else ()
        states.append(State(name, method, getattr(names, prefix + name.upper()), takes, slots, prefixes))
    return states


def _fields(table: str, structure: type, prefix: str, slots: int) -> list[State]:
    fields = {name: getattr(structure, name) for name in table.split()}
    return [
        State(prefix + name, f"Set{prefix}", field.offset, Takes.FLOATS, slots, size=field.size // 4)
        for name, field in fields.items()
    ]


def _constants(stage: str) -> list[State]:
    name = f"{stage}ShaderConstant"
    forms = ("F", "F", 0), ("B", "B", 0), ("I", "I", 0), ("", "F", 0), *((str(n), "F", n) for n in range(1, 5))
    return [
        State(name + suffix, f"Set{name}{bank}", 0, Takes.REGISTERS, MAX_REGISTERS, size=size)
        for suffix, bank, size in forms
    ]


STATES = (
    *_numbered(_RENDER, "D3DRS_", "SetRenderState", 1),
    *_numbered(_STAGE, "D3DTSS_", "SetTextureStageState", 8),
    State("PatchSegments", "SetNPatchMode", 0, Takes.FLOAT),
    State("FVF", "SetFVF", 0, Takes.DWORD, prefixes=("D3DFVF",)),
    State("ProjectionTransform", "SetTransform", D3DTS_PROJECTION, Takes.FLOATS, size=16),
    State("ViewTransform", "SetTransform", D3DTS_VIEW, Takes.FLOATS, size=16),
    State("WorldTransform", "SetTransform", D3DTS_WORLD, Takes.FLOATS, 256, size=16),
    State("TextureTransform", "SetTransform", D3DTS_TEXTURE0, Takes.FLOATS, 8, size=16),
    *_fields(_MATERIAL, D3DMATERIAL9, "Material", 1),
    State("LightType", "SetLight", 0, Takes.DWORD, _LIGHT_SLOTS, ("D3DLIGHT",)),
    *_fields(_LIGHT, D3DLIGHT9, "Light", _LIGHT_SLOTS),
    State("LightEnable", "LightEnable", 0, Takes.DWORD, _LIGHT_SLOTS),
    State("VertexShader", "SetVertexShader", 0, Takes.VERTEX_SHADER),
    State("PixelShader", "SetPixelShader", 0, Takes.PIXEL_SHADER),
    *_constants("Vertex"),
    *_constants("Pixel"),
    State("Texture", "SetTexture", 0, Takes.TEXTURE, _SAMPLER_SLOTS),
    *_numbered(_SAMPLER, "D3DSAMP_", "SetSamplerState", _SAMPLER_SLOTS),
    State("Sampler", "", 0, Takes.SAMPLER, _SAMPLER_SLOTS),
)
BY_NAME = {state.name.lower(): state for state in STATES}
SAMPLER_METHODS = ("SetTexture", "SetSamplerState")


@cache
def words(prefixes: tuple[str, ...]) -> dict[str, int]:
    """The words that a state with these prefixes knows, in upper case."""
    found = {"TRUE": 1, "FALSE": 0}
    for prefix in prefixes:
        # D3DWRAPCOORD_0 is written COORD0, and D3DCLIPPLANE0 is CLIPPLANE0.
        spellings = {"D3DWRAPCOORD_": "COORD", "D3DCLIPPLANE": "CLIPPLANE", f"{prefix}_": ""}
        for name, value in vars(names).items():
            start = next((each for each in spellings if name.startswith(each) and each.startswith(prefix)), None)
            if start and isinstance(value, int) and not name.endswith("FORCE_DWORD"):
                found[spellings[start] + name.removeprefix(start)] = value
    return found


def argument(state: State, kind: Type, numbers: Sequence[float]) -> int | float | bytes:
    """Numbers of this type, as the device takes them for the state."""
    if state.takes is Takes.FLOAT:
        return float(numbers[0])
    if state.takes is Takes.COLOUR and len(numbers) >= 3:
        return colour_of(numbers)
    if state.takes is Takes.REGISTERS:
        return _registers(state, kind, numbers)
    if state.takes is not Takes.FLOATS:
        return whole(numbers[0]) & 0xFFFFFFFF
    if len(numbers) == 1:
        numbers = [numbers[0]] * state.size
    elif kind.is_matrix and state.size == 16:  # The identity fills what a smaller matrix lacks.
        cells = ((row, column) for row in range(4) for column in range(4))
        numbers = [numbers[r * kind.columns + c] if r < kind.rows and c < kind.columns else r == c for r, c in cells]
    return _floats([*numbers, 0, 0, 0][: state.size]).ljust(4 * state.size, b"\0")


def _floats(numbers: Sequence[float]) -> bytes:
    return arguments.number_array(list(numbers), "f4", "a state's value").tobytes()


def register_count(state: State, kind: Type) -> int:
    """How many registers a shader-constant state fills with a value of this type."""
    if state.method.endswith("B"):
        return kind.size // 4
    count = (kind.columns if kind.is_matrix else 1) * (kind.elements or 1)
    return min(count, state.size or count)


def _registers(state: State, kind: Type, numbers: Sequence[float]) -> bytes:
    """Each element takes a register, and so does each column of a matrix, as ``m4x4`` expects."""
    if state.method.endswith("B"):
        return struct.pack(f"<{len(numbers)}i", *map(bool, numbers))
    each, step = kind.element.size // 4, kind.columns if kind.is_matrix else 1
    elements = (numbers[start : start + each] for start in range(0, len(numbers), each))
    vectors = [element[column::step] for element in elements for column in range(step)]
    padded = [number for vector in vectors[: register_count(state, kind)] for number in [*vector, 0, 0, 0][:4]]
    return _floats(padded) if state.method.endswith("F") else struct.pack(f"<{len(padded)}i", *map(whole, padded))
