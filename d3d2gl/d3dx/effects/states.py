"""The states that a pass can set. A state's place in the table is its number in an ``fx_2_0`` binary."""

import dataclasses
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from d3d2gl.api import names
from d3d2gl.api.names import *
from d3d2gl.d3dx.effects import arguments, setters
from d3d2gl.d3dx.effects.setters import Setter
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.types import SAMPLERS, TEXTURES, Type


@dataclasses.dataclass(frozen=True, eq=False)
class Form:
    """What a state is set to: numbers, or an object of one of ``bases``."""

    base: int = D3DXPT_VOID
    """The ``D3DXPT_*`` that its constants have."""
    rows: int = 0
    """0 if it takes either one number or four."""
    columns: int = 1
    """0 if it takes any number of them."""
    argument: Callable[[Type, Sequence[float]], Any] = arguments.floats
    bases: Sequence[int] = ()


AS_DWORD = Form(D3DXPT_INT, argument=arguments.dword)
AS_FLOAT = Form(D3DXPT_FLOAT, 1, argument=arguments.real_bits)
AS_COLOUR = Form(D3DXPT_FLOAT, argument=arguments.colour)
_MATRIX = Form(D3DXPT_FLOAT, 4, 4, arguments.matrix)
_FIELDS = {4: Form(D3DXPT_FLOAT, 1), 12: Form(D3DXPT_FLOAT, 3), 16: AS_COLOUR}  # By their sizes
_REGISTERS = {
    D3DXRS_FLOAT4: Form(D3DXPT_FLOAT, 4, 0),
    D3DXRS_INT4: Form(D3DXPT_INT, 4, 0, arguments.integers),
    D3DXRS_BOOL: Form(D3DXPT_BOOL, 1, 0, arguments.booleans),
}


class State(NamedTuple):
    name: str
    setter: Setter
    form: Form
    number: int = 0
    """Its ``D3DRS_*``, ``D3DTSS_*``, ``D3DSAMP_*`` or ``D3DTS_*``, or its offset in a light or material."""
    prefixes: tuple[str, ...] = ()
    """Its values are the constants with these prefixes, which the effect language leaves out."""

    @property
    def slots(self) -> int:
        return self.setter.slots

    def accepts(self, kind: Type) -> bool:
        return kind.base in self.form.bases if self.form.bases else kind.is_numeric


# A colon leads the prefixes of a state's values. "f" stands for a float.
_RENDER = """
    ZEnable:ZB FillMode:FILL ShadeMode:SHADE ZWriteEnable AlphaTestEnable LastPixel SrcBlend:BLEND DestBlend:BLEND
    CullMode:CULL ZFunc:CMP AlphaRef AlphaFunc:CMP DitherEnable AlphaBlendEnable FogEnable SpecularEnable FogColor
    FogTableMode:FOG FogStart:f FogEnd:f FogDensity:f RangeFogEnable StencilEnable StencilFail:STENCILOP
    StencilZFail:STENCILOP StencilPass:STENCILOP StencilFunc:CMP StencilRef StencilMask StencilWriteMask TextureFactor
    {wraps} Clipping Lighting Ambient FogVertexMode:FOG ColorVertex LocalViewer NormalizeNormals
    DiffuseMaterialSource:MCS SpecularMaterialSource:MCS AmbientMaterialSource:MCS EmissiveMaterialSource:MCS
    VertexBlend:VBF ClipPlaneEnable:CLIPPLANE PointSize:f PointSize_Min:f PointSize_Max:f PointSpriteEnable
    PointScaleEnable PointScale_A:f PointScale_B:f PointScale_C:f MultiSampleAntialias MultiSampleMask
    PatchEdgeStyle:PATCHEDGE DebugMonitorToken:DMT IndexedVertexBlendEnable ColorWriteEnable:COLORWRITEENABLE
    TweenFactor:f BlendOp:BLENDOP PositionDegree:DEGREE NormalDegree:DEGREE ScissorTestEnable SlopeScaleDepthBias:f
    AntialiasedLineEnable MinTessellationLevel:f MaxTessellationLevel:f AdaptiveTess_X:f AdaptiveTess_Y:f
    AdaptiveTess_Z:f AdaptiveTess_W:f EnableAdaptiveTessellation TwoSidedStencilMode CCW_StencilFail:STENCILOP
    CCW_StencilZFail:STENCILOP CCW_StencilPass:STENCILOP CCW_StencilFunc:CMP ColorWriteEnable1:COLORWRITEENABLE
    ColorWriteEnable2:COLORWRITEENABLE ColorWriteEnable3:COLORWRITEENABLE BlendFactor SRGBWriteEnable DepthBias:f
    SeparateAlphaBlendEnable SrcBlendAlpha:BLEND DestBlendAlpha:BLEND BlendOpAlpha:BLENDOP
""".format(wraps=" ".join(f"Wrap{index}:WRAP" for index in range(16)))
_STAGE = """
    ColorOp:TOP ColorArg0:TA ColorArg1:TA ColorArg2:TA AlphaOp:TOP AlphaArg0:TA AlphaArg1:TA AlphaArg2:TA ResultArg:TA
    BumpEnvMat00:f BumpEnvMat01:f BumpEnvMat10:f BumpEnvMat11:f TexCoordIndex:TSS_TCI BumpEnvLScale:f BumpEnvLOffset:f
    TextureTransformFlags:TTFF Constant
"""
_SAMPLER = """
    AddressU:TADDRESS AddressV:TADDRESS AddressW:TADDRESS BorderColor MagFilter:TEXF MinFilter:TEXF MipFilter:TEXF
    MipMapLodBias:f MaxMipLevel MaxAnisotropy SRGBTexture ElementIndex DMapOffset
"""
MISDIRECTED = {"BlendOpAlpha": "BlendOp", "CCW_StencilFail": "StencilFail"}
"""D3DX sets another state for these, and effects were tuned on what it draws."""
_MATERIAL = "Diffuse Ambient Specular Emissive Power"
_LIGHT = "Diffuse Specular Ambient Position Direction Range Falloff Attenuation0 Attenuation1 Attenuation2 Theta Phi"


def _numbered(table: str, prefix: str, setter: Setter) -> list[State]:
    states = []
    for name, _, values in (entry.partition(":") for entry in table.split()):
        prefixes = (f"D3D{values}",) if values.isupper() else ()
        number = getattr(names, prefix + MISDIRECTED.get(name, name).upper())
        states.append(State(name, setter, AS_FLOAT if values == "f" else AS_DWORD, number, prefixes))
    return states


def _fields(table: str, prefix: str, setter: Setter) -> list[State]:
    fields = {name: getattr(type(setter.placeholder), name) for name in table.split()}
    return [State(prefix + name, setter, _FIELDS[field.size], field.offset) for name, field in fields.items()]


def _transform(name: str, number: int, slots: int) -> State:
    return State(f"{name}Transform", dataclasses.replace(setters.TRANSFORM, slots=slots), _MATRIX, number)


def _shader(name: str, base: int) -> State:
    return State(name, setters.STAGES[base].shader, Form(bases=[base]))


def _constants(name: str, base: int) -> list[State]:
    """D3DX ignores the count that a name may end in: the value says how many registers are set."""
    banks = {"F": D3DXRS_FLOAT4, "B": D3DXRS_BOOL, "I": D3DXRS_INT4} | dict.fromkeys(["", *"1234"], D3DXRS_FLOAT4)
    return [State(name + end, setters.STAGES[base].constants[bank], _REGISTERS[bank]) for end, bank in banks.items()]


_OF_SAMPLERS = (
    State("Texture", setters.TEXTURE, Form(bases=TEXTURES)),
    *_numbered(_SAMPLER, "D3DSAMP_", setters.SAMPLER_STATE),
)
STATES = (
    *_numbered(_RENDER, "D3DRS_", setters.RENDER_STATE),
    *_numbered(_STAGE, "D3DTSS_", setters.STAGE_STATE),
    State("PatchSegments", setters.N_PATCH_MODE, Form(D3DXPT_FLOAT, 1, argument=arguments.real)),
    State("FVF", setters.FVF, AS_DWORD, prefixes=("D3DFVF",)),
    _transform("Projection", D3DTS_PROJECTION, 1),
    _transform("View", D3DTS_VIEW, 1),
    _transform("World", D3DTS_WORLD, 256),
    _transform("Texture", D3DTS_TEXTURE0, 8),
    *_fields(_MATERIAL, "Material", setters.MATERIAL),
    State("LightType", setters.LIGHT, AS_DWORD, prefixes=("D3DLIGHT",)),
    *_fields(_LIGHT, "Light", setters.LIGHT),
    State("LightEnable", setters.LIGHT_ENABLE, AS_DWORD),
    _shader("VertexShader", D3DXPT_VERTEXSHADER),
    _shader("PixelShader", D3DXPT_PIXELSHADER),
    *_constants("VertexShaderConstant", D3DXPT_VERTEXSHADER),
    *_constants("PixelShaderConstant", D3DXPT_PIXELSHADER),
    *_OF_SAMPLERS,
    State("Sampler", setters.SAMPLER_STATE, Form(bases=SAMPLERS)),
)
OF_SAMPLERS = {state.name.lower(): state for state in _OF_SAMPLERS}
OF_SAMPLERS["miplodbias"] = OF_SAMPLERS["mipmaplodbias"]
BY_NAME = {state.name.lower(): state for state in STATES} | OF_SAMPLERS

# A sampler that also serves Direct3D 10 may have these states and words.
DIRECT3D_10_SAMPLER_STATES = {"comparisonfunc", "minlod", "maxlod"}
FILTERS = BY_NAME["magfilter"], BY_NAME["minfilter"], BY_NAME["mipfilter"]
FILTER_WORDS = {
    "MIN_MAG_MIP_POINT": (D3DTEXF_POINT, D3DTEXF_POINT, D3DTEXF_POINT),
    "MIN_MAG_POINT_MIP_LINEAR": (D3DTEXF_POINT, D3DTEXF_POINT, D3DTEXF_LINEAR),
    "MIN_POINT_MAG_LINEAR_MIP_POINT": (D3DTEXF_LINEAR, D3DTEXF_POINT, D3DTEXF_POINT),
    "MIN_POINT_MAG_MIP_LINEAR": (D3DTEXF_LINEAR, D3DTEXF_POINT, D3DTEXF_LINEAR),
    "MIN_LINEAR_MAG_MIP_POINT": (D3DTEXF_POINT, D3DTEXF_LINEAR, D3DTEXF_POINT),
    "MIN_LINEAR_MAG_POINT_MIP_LINEAR": (D3DTEXF_POINT, D3DTEXF_LINEAR, D3DTEXF_LINEAR),
    "MIN_MAG_LINEAR_MIP_POINT": (D3DTEXF_LINEAR, D3DTEXF_LINEAR, D3DTEXF_POINT),
    "MIN_MAG_MIP_LINEAR": (D3DTEXF_LINEAR, D3DTEXF_LINEAR, D3DTEXF_LINEAR),
    "ANISOTROPIC": (D3DTEXF_ANISOTROPIC, D3DTEXF_ANISOTROPIC, D3DTEXF_ANISOTROPIC),
}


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
