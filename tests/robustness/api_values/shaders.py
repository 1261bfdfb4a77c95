"""The compiler, the assembler and constant tables."""

from pathlib import Path

from robustness.api_values.makers import *
from robustness.drawing_kit import PIXEL_SHADERS, VERTEX_SHADERS, assembled
from shaders.ctab import EVERY_KIND, shader_with

from d3d2gl import *
from d3d2gl.d3dx import *

PACKAGES = ("d3d2gl.d3dx.shaders",)

HLSL = """
#include "colours.h"
float4x4 world; sampler2D image; int count = 2;
float4 Vertex(float4 at : POSITION) : POSITION { return mul(at, world); }
float4 Pixel(float2 uv : TEXCOORD) : COLOR { return tex2D(image, uv) * ORANGE * count; }
"""
INCLUDED = "#define ORANGE float4(1, 0.5, 0, 1)\n"
PROFILES = {"Vertex": ["vs_1_1", "vs_2_0", "vs_3_0"], "Pixel": ["ps_1_4", "ps_2_0", "ps_3_0"]}
FLAGS = 0, 0, D3DXSHADER_DEBUG, D3DXSHADER_PACKMATRIX_ROWMAJOR, D3DXSHADER_SKIPOPTIMIZATION


class Include:
    def Open(self, *_):
        return INCLUDED.encode()

    def Close(self, *_):
        return S_OK


constant_name = one_of(*(row[0] for row in EVERY_KIND), "lights[1].kind")

#: For whatever reads source, effects too
SOURCE = {
    r"\.pDefines": or_null(lambda walk: [D3DXMACRO("SHINE", "2"), D3DXMACRO("EMPTY", "")]),
    r"\.pInclude": or_null(lambda walk: Include()),
    r"\.SrcDataLen": length_of_last,
    r"\.(pProfile|pTarget)": lambda walk: walk.random.choice(PROFILES.get(walk.earlier[-1], ["vs_2_0"])),
    r"\.(pFunctionName|hFunction)": one_of(*PROFILES),
    r"(Compile|Assemble|CreateEffect)\w*\.Flags": one_of(*FLAGS),
}
RIGHT = SOURCE | {
    r"Assemble.*\.pSrcData": one_of(*VERTEX_SHADERS, *PIXEL_SHADERS),
    r"Assemble.*\.pSrcFile": one_of("shader.vsh"),
    r"\.pSrcData": one_of(HLSL, HLSL.encode()),
    r"\.pSrcFile": one_of("shader.hlsl"),
    r"\.pFunction|\.pShader": lambda walk: walk.random.choice([shader_with(EVERY_KIND), assembled(VERTEX_SHADERS[1])]),
    r"\.pComments": one_of(None, "a comment"),
    r"\.FourCC": one_of(MAKEFOURCC(*"CTAB")),
    r"GetConstant(ByName)?\.hConstant": or_null(constant_name),
    r"\.(hConstant|pName)": constant_name,
}


def write_files(device):
    for name, text in {"shader.vsh": VERTEX_SHADERS[0], "shader.hlsl": HLSL, "colours.h": INCLUDED}.items():
        Path(name).write_text(text)


def stock(device):
    return [D3DXGetShaderConstantTable(shader_with(EVERY_KIND))]
