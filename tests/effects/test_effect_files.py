"""Loading source and binaries, right and wrong, and the effect compiler."""

import contextlib
import random
import re
import struct
from pathlib import Path

import pytest
from drawing import GREEN, WHITE, fill, pixel, refused
from effect_helpers import compiled, in_pass

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.hlsl import Unit

VARIED = """
    shared float4 tint < string note = "x"; > = 1;  struct { int n; float2 at[2]; } thing;  int which;  texture skin;
    sampler map = sampler_state { Texture = <skin>; MaxAnisotropy = (thing.n + 1); };
    float4 Main() : COLOR { return tint * tex2D(map, thing.at[1]); }
    PixelShader shaders[1] = { compile ps_2_0 Main() };
    technique T < int rank = 1; > { pass P {
        PixelShader = (shaders[which]); FogEnd = (sin(tint.x)); LightRange[0] = 2; } }
"""


def test_files_with_includes_defines_and_warnings(device, tmp_path):
    (tmp_path / "Common.fxh").write_text("float4 Main() : COLOR { float3 c = COLOUR; return float4(c, 1); }")
    text = '#include "common.fxh"\r\ntechnique { pass { PixelShader = compile ps_2_0 Main(); } }'
    (tmp_path / "green.fx").write_text(text, encoding="utf-16")
    effect, warnings = D3DXCreateEffectFromFile(
        device, tmp_path / "GREEN.FX", [("COLOUR", "float4(0, 1, 0, 0)")], 0, 0, 0
    )
    assert b"truncat" in bytes(warnings)
    with in_pass(effect):
        fill(device, WHITE)
    assert pixel(device) == GREEN


def test_direct3d_10_is_passed_over(device):
    source = """cbuffer Frame { float time; };  BlendState Off { BlendEnable[0] = false; };
        SamplerState Smooth { Filter = MIN_MAG_MIP_LINEAR; AddressU = Clamp; };
        float4 Main() : SV_Target { return time; }
        technique10 New { pass { SetPixelShader(CompileShader(ps_4_0, Main())); } }  technique Old { pass {} }"""
    effect, _ = D3DXCreateEffect(device, source)
    assert effect.GetDesc()[1:3] == (2, 1) and effect.GetTechniqueDesc(effect.GetTechnique(0)).Name == "Old"


@pytest.mark.parametrize(
    ("state", "words"),
    [
        ("CulMode = None;", ["CulMode", "'CullMode'"]),
        ("CullMode = Nnoe;", ["Nnoe", "'None'"]),
        ("CullMode = D3DCULL_NONE;", ["'None'"]),
        ("ZEnable[1] = true;", ["no index"]),
        ("ColorOp[8] = Add;", ["below 8"]),
        ("Texture[0] = <gain>;", ["Texture", "float"]),
        ("AlphaRef = <skin>;", ["AlphaRef", "texture"]),
        ("Texture[0] = <skn>;", ["'skin'"]),
        ("Sampler[0] = sampler_state { ZEnable = true; };", ["sampler has no state"]),
        ("VertexShader = compile ps_2_0 Main();", ["pixel shader"]),
        ("PixelShader = compile ps_2_0 Missing();", ["Missing"]),
        ("PixelShader = compile ps_2_0 Main(1);", ["Main"]),
        ("PixelShader = asm { ps_2_0 frobnicate r0 };", ["frobnicate"]),
    ],
)
def test_a_fault_in_a_technique_that_is_never_used_is_reported_at_once(device, state, words):
    source = f"""float gain; texture skin; float4 Main() : COLOR {{ return 1; }}
        technique {{}}
        technique {{ pass {{ {state} }} }}"""
    with refused("memory(3", *words, code=D3DXERR_INVALIDDATA):
        D3DXCreateEffect(device, source)


def test_shaders_are_compiled_once_and_only_when_used(device, monkeypatch):
    calls, compile_shader = [], Unit.compile
    monkeypatch.setattr(Unit, "compile", lambda *values: calls.append(1) or compile_shader(*values))
    techniques = (f"technique T{n} {{ pass {{ PixelShader = compile ps_2_0 Main({n // 2}); }} }}" for n in range(40))
    effect, _ = D3DXCreateEffect(device, "float4 Main(uniform int n) : COLOR { return n; }" + "".join(techniques))
    for name, total in ("T6", 1), ("T7", 1), ("T8", 2):
        effect.SetTechnique(name)
        with in_pass(effect):
            assert len(calls) == total


def test_the_compiler_takes_new_defaults_and_literals(device):
    source = """int count = 1; float4 unit = {0, 0.5, 0, 1}; float4 Main() : COLOR { return unit * count; }
        technique { pass { PixelShader = compile ps_2_0 Main(); } }"""
    compiler, _ = D3DXCreateEffectCompiler(source)
    compiler.SetLiteral("count", True), compiler.SetInt("count", 2), compiler.SetVector("unit", (0, 1, 0, 1))
    effect, _ = D3DXCreateEffect(device, compiler.CompileEffect(0)[0])
    assert effect.GetVector("unit") == (0, 1, 0, 1) and effect.GetParameterDesc("count").Flags == D3DX_PARAMETER_LITERAL
    assert compiler.GetLiteral("count") and not effect.IsParameterUsed("count", effect.GetTechnique(0))
    assert compiler.GetFunctionDesc(compiler.GetFunction(0)).Name == "Main"
    _, _, table = compiler.CompileShader("Main", "ps_3_0", 0)
    assert table.GetDesc().Constants == 1


def test_the_compiler_packs_matrices_as_each_call_says():
    compiler, _ = D3DXCreateEffectCompiler(
        "float4x4 m; float4 Main(float4 p : POSITION) : POSITION { return mul(p, m); }"
    )
    tables = (compiler.CompileShader("Main", "vs_2_0", flags)[2] for flags in (0, D3DXSHADER_PACKMATRIX_ROWMAJOR))
    assert [table.GetConstantDesc("m")[0][0].Class for table in tables] == [D3DXPC_MATRIX_COLUMNS, D3DXPC_MATRIX_ROWS]


def test_the_manuals_examples():
    manual = (Path(__file__).parents[2] / "docs/effects.md").read_text(encoding="utf-8")
    exec("".join(re.findall(r"^```python\n(.*?)^```", manual, re.MULTILINE | re.DOTALL)), names := {})
    assert surface_to_array(names["device"])[32, [16, 48], :3].tolist() == [[255, 0, 0], [0, 0, 255]]
    assert names["green"].GetVector("Tint") == (0, 1, 0, 1) and surface_to_array(names["clouds"]).std() > 20


def test_disassembly(device):
    text = bytes(D3DXDisassembleEffect(D3DXCreateEffect(device, compiled(VARIED))[0], False)).decode()
    assert all(part in text for part in ("technique T", "Texture = <skin>;", "LightRange[0] = 2;", "texld"))


def test_other_binaries_are_named_and_xnas_header_is_skipped(device):
    with refused("Direct3D 10", code=D3DXERR_INVALIDDATA):
        D3DXCreateEffect(device, b"DXBC" + bytes(99))
    assert (
        D3DXCreateEffect(device, struct.pack("<3I", 0xBCF00BCF, 12, 0) + compiled(VARIED))[0].GetDesc().Techniques == 1
    )


def test_a_binary_that_is_cut_short_is_refused(device):
    binary = compiled(VARIED)
    for length in range(4, len(binary) - 4, 7):
        with refused("damaged", code=D3DXERR_INVALIDDATA):
            D3DXCreateEffect(device, binary, length)


def test_a_damaged_binary_raises_nothing_but_d3derror(device):
    binary, chance, survivors = compiled(VARIED), random.Random(1), 0
    for _ in range(600):
        data = bytearray(binary)
        word = chance.choice(
            [*range(20), 0xFFFFFFFF, 0x7FFFFFFF, 0x10000, chance.randrange(len(data)), chance.getrandbits(32)]
        )
        struct.pack_into("<I", data, 4 * chance.randrange(1, len(data) // 4), word)
        with contextlib.suppress(D3DError), in_pass(effect := D3DXCreateEffect(device, data)[0]):
            D3DXDisassembleEffect(effect, False)
            survivors += 1
    assert 0 < survivors < 600
