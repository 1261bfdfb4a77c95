"""The HLSL compiler: its time beside glslangValidator's, how that grows, and how fast its code draws.

Usage: hlsl.py [BasicEffect.fx BasicEffect.fxb]

The two files are FNA's stock effect, as source and as Microsoft's compiler built it. Without them, no draw is timed.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from common import fastest, new_device, new_texture

from d3d2gl import *
from d3d2gl.d3dx import *

BLOOM = Path(__file__).parents[1] / "demos" / "bloom.hlsl"
LIT_AND_TEXTURED = {"for each vertex": 13, "for each pixel": 29}  # Values of BasicEffect's ShaderIndex


def against_glslang():
    if not (program := shutil.which("glslangValidator")):
        print("glslangValidator is not installed")
        return
    command = [program, "-D", "-V", "-S", "vert", "-e", "knot_vertex", "-o", os.devnull, str(BLOOM)]
    ours, theirs = fastest(
        lambda: D3DXCompileShaderFromFile(BLOOM, None, None, "knot_vertex", "vs_2_0"),
        lambda: subprocess.run(command, capture_output=True),
    )
    print(f"One shader: {ours * 1e3:.1f} ms, {ours / theirs:.2f} times glslangValidator's {theirs * 1e3:.1f} ms")


def generated(count):
    functions = "".join(
        f"float4 step{n}(float4 x) {{ if (x.x > {n}) x *= tint; return normalize(x) + dot(x, tint) * {n}.5; }}\n"
        for n in range(count)
    )
    calls = "".join(f"t = step{n}(t);\n" for n in range(count))
    return f"float4 tint;\n{functions}float4 main(float4 t : TEXCOORD) : COLOR {{\n{calls}return t; }}"


def growth():
    for count in (10, 100):
        sources = generated(count), generated(10 * count)
        small, large = fastest(*(lambda s=s: D3DXCompileShader(s, None, None, None, "main", "ps_3_0") for s in sources))
        print(f"{count} functions: {small * 1e3:.1f} ms; ten times as many take {large / small:.1f} times as long")


def draws(*paths):
    device = new_device()
    texture = new_texture(device, np.random.default_rng(1).integers(0, 256, (256, 256, 4), "u1"))
    corners = np.array([(x, y, 0.5, 0.3 * x, 0.3 * y, -1, x, y) for x in (-1, 1) for y in (-1, 1)], "f4")
    device.SetFVF(D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1)
    effects = [D3DXCreateEffectFromFile(device, path, None, None, 0, None)[0] for path in paths]
    for effect in effects:
        effect.SetTexture("Texture", texture)
        for name in ("World", "WorldViewProj", "WorldInverseTranspose"):
            effect.SetMatrix(name, D3DXMatrixIdentity())

    def draw(effect):
        effect.Begin(0)
        effect.BeginPass(0)
        for _ in range(4):
            device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, corners, 32)
        effect.EndPass()
        effect.End()
        return surface_to_array(device.GetRenderTarget(0))

    for name, index in LIT_AND_TEXTURED.items():
        for effect in effects:
            effect.SetInt("ShaderIndex", index)
        ours, theirs = fastest(*(lambda effect=effect: draw(effect) for effect in effects), seconds=3)
        print(f"Full screen, textured and lit {name}: {ours / theirs:.2f} times as long as with Microsoft's bytecode")


if __name__ == "__main__":
    against_glslang()
    growth()
    if len(sys.argv) == 3:
        draws(*sys.argv[1:])
