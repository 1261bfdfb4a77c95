"""Effects, their compiler and texture shaders."""

import functools
import re
from pathlib import Path

from robustness.api_values import shaders
from robustness.api_values.makers import *

from d3d2gl import *
from d3d2gl.d3dx import *

PACKAGES = ("d3d2gl.d3dx.effects",)

EFFECT = """
#include "colours.h"
struct Light { float3 way; int kind; };
shared float4x4 world : WORLD; float3x4 bones[2]; Light lights[2];
float4 tint < string label = "Tint"; float most = 2; > = ORANGE; float4 colours[2];
float shine = 1; float weights[3]; int choice; bool lit = true; string title = "Walk";
texture picture; sampler2D image = sampler_state { Texture = <picture>; MaxMipLevel = (choice); };
float4 Vertex(float4 at : POSITION) : POSITION { return mul(at, world) + mul(bones[1], at).xyzz * lights[1].kind; }
float4 Pixel(float2 uv : TEXCOORD) : COLOR { return lit ? tex2D(image, uv) * tint * weights[2] : colours[1]; }
VertexShader placed = compile vs_2_0 Vertex();
PixelShader painted[2] = { compile ps_2_0 Pixel(), asm { ps_1_1 mov r0, v0 } };
technique Shaded < int rank = 1; > {
    pass First { VertexShader = <placed>; PixelShader = (painted[choice]); AlphaRef = (shine * 255); }
    pass Second { PixelShader = NULL; Sampler[0] = <image>; PixelShaderConstant[1] = <colours>; }
}
technique Fixed { pass First {
    WorldTransform[0] = <world>; MaterialDiffuse = <tint>; Texture[0] = <picture>; Lighting = <lit>;
    LightDirection[0] = (lights[0].way); LightEnable[0] = true; PointSize = (1 / shine); CullMode = <choice>;
} }
"""
TEXTURE_SHADER = """
float shine = 8; float4 colours[2]; float4x4 world;
float4 Clouds(float3 at : POSITION) : COLOR { return noise(at * shine) + mul(colours[1], world); }
"""
#: By a word of the calls that take them
PARAMETERS = {
    "Matrix.*Array": ["bones"],
    "Matrix": ["world", "bones[1]"],
    "VectorArray|ArrayRange": ["colours"],
    "Vector": ["tint", "lights[0].way", "choice"],
    "Array": ["weights", "colours", "bones"],
    "Bool|Int|Float": ["shine", "choice", "lit", "tint@most", "lights[1].kind"],
    "String": ["title", "tint@label"],
    "Texture": ["picture"],
    "VertexShader": ["placed"],
    "PixelShader": ["painted[0]", "painted[1]"],
    "Element": ["lights", "weights", "painted"],
    "Value|Literal": ["tint", "lights", "bones", "choice", "shine"],
    "GetParameter(By.*)?$": [None, None, "lights[0]"],
}
EVERY_PARAMETER = ["image", *(name for names in PARAMETERS.values() for name in names if name)]


def parameter(walk):
    """Mostly one that suits the call, by name or by handle."""
    suitable = (names for word, names in PARAMETERS.items() if re.search(word, walk.call.name))
    names = next(suitable, EVERY_PARAMETER) if walk.random.random() < 0.85 else EVERY_PARAMETER
    if (name := walk.random.choice(names)) and walk.random.random() < 0.4:
        return asked(lambda walk: walk.receiver.GetParameterByName(None, name), name)(walk)
    return name


def value(walk):
    """A buffer, unless the parameter holds objects."""
    description = walk.receiver.GetParameterDesc(walk.earlier[0])
    if description.Class != D3DXPC_OBJECT:
        return noise(4096)(walk)
    held = {D3DXPT_STRING: "text", D3DXPT_TEXTURE: walk.pick(IDirect3DTexture9)}.get(description.Type)
    return [held] * max(description.Elements, 1)


def parameter_block(walk):
    walk.receiver.BeginParameterBlock()
    walk.receiver.SetFloat("shine", walk.random.random())
    walk.receiver.SetTexture("picture", walk.pick(IDirect3DTexture9))
    return walk.receiver.EndParameterBlock()


@functools.cache
def binary():
    return bytes(D3DXCreateEffectCompiler(EFFECT, None, None, shaders.Include())[0].CompileEffect()[0])


@functools.cache
def texture_shader():
    return bytes(D3DXCompileShader(TEXTURE_SHADER, None, None, None, "Clouds", "tx_1_0")[0])


technique = either(one_of("Shaded", "Fixed"), asked(lambda walk: walk.receiver.GetTechnique(0)))
a_pass = asked(lambda walk: walk.receiver.GetPass("Shaded", walk.random.randrange(2)))

RIGHT = shaders.SOURCE | {
    r"Compiler\.pSrcData": one_of(EFFECT),
    r"\.pSrcData": lambda walk: walk.random.choice([EFFECT, binary()]),
    r"Compiler\w+\.pSrcFile": one_of("walk.fx"),
    r"\.pSrcFile": one_of("walk.fx", "walk.fxo"),
    r"\.pSkipConstants": one_of(None, "weights;tint"),
    r"\.pPool": an(ID3DXEffectPool, or_none=True),
    r"\.pEffect": an(ID3DXEffect),
    r"\.pManager": or_null(lambda walk: walk.device),
    r"\.hParameterBlock": asked(parameter_block),
    r"\.hParameter": parameter,
    r"\.hTechnique": technique,
    r"\.hPass": a_pass,
    r"\.hObject": either(one_of("tint"), technique, a_pass),
    r"\.hShader": asked(lambda walk: walk.receiver.GetFunction(0)),
    r"GetConstant(ByName)?\.hConstant": one_of(None),
    r"\.hConstant|GetConstantByName\.pName": one_of("shine", "colours", "world", "colours[1]"),
    r"\.(pName|pSemantic|pString)": one_of("tint", "label", "Shaded", "First", "Pixel", "WORLD", b"way"),
    r"Effect.*[GS]etValue\.pData": asked(value),
    r"\.ByteOffset": one_of(0, 0, 4, 16),
    r"\.Bytes": one_of(4, 16, 64, 4096, D3DX_DEFAULT),
    r"Begin\.Flags": below(8),
    r"\.pFunction": lambda walk: texture_shader(),
    r"\.pTextureShader": an(ID3DXTextureShader),
}


def write_files(device):
    Path("walk.fx").write_text(EFFECT)
    Path("walk.fxo").write_bytes(binary())


def stock(device):
    pool = D3DXCreateEffectPool()
    effects = [D3DXCreateEffectFromFile(device, name, None, None, 0, pool)[0] for name in ("walk.fx", "walk.fxo")]
    return [pool, *effects, D3DXCreateEffectCompilerFromFile("walk.fx")[0], D3DXCreateTextureShader(texture_shader())]
