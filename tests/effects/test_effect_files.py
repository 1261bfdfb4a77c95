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
from d3d2gl.source import budget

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
        ("Texture[0] = (set.maps[gain]);", ["takes a parameter"]),
        ("Ambient = {};", ["empty list"]),
        ("Texture[0] = sampler_state {};", ["no value for a texture"]),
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
        static struct {{ texture maps[2]; }} set; technique {{}}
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


DAMAGE = [
    ("float3 a;", (D3DXPT_FLOAT, D3DXPC_VECTOR), (D3DXPT_TEXTURE, D3DXPC_VECTOR), "no type 5 of class 1"),
    ("float3 a;", (0, 3, 1), (0, 5, 1), "1 rows and 5 columns"),
    ("float2x3 a;", (0, 2, 3), (0, 0, 3), "0 rows and 3 columns"),
    ("float a[77];", (77, 1, 1), (7777, 1, 1), "cannot hold"),
    ("sampler a = sampler_state { AddressU = Clamp; };", (1, 165, 0), (1, 0, 0), "not a sampler's"),
    ("technique { pass { ColorOp[7] = Add; } }", (103, 7), (179, 7), "no state 179"),
    ("technique { pass { ColorOp[7] = Add; } }", (103, 7), (103, 8), "sets ColorOp[8]"),
    ("texture a; technique { pass { Texture[7] = <a>; } }", (164, 7), (103, 7), "ColorOp[7] to a texture"),
    ("texture a; technique { pass { Texture[0] = <a>; } }", (0, 1, 2), (0, 0, 2), "a value of kind 0"),
    ("VertexShader a = asm { vs_1_1\n mov oPos, c0 };", (0xFFFE0101,), (0xFFFF0101,), "other than its bytecode"),
]


def test_damage_is_named(device):
    for source, *words, cause in DAMAGE:
        right, wrong = (struct.pack(f"<{len(each)}I", *each) for each in words)
        with refused("damaged", cause, code=D3DXERR_INVALIDDATA):
            D3DXCreateEffect(device, compiled(source).replace(right, wrong, 1))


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


@pytest.mark.parametrize("is_binary", [False, True])
@pytest.mark.parametrize(
    ("declarations", "arguments"),
    [
        ("static sampler map = MAP; float4 Main() : COLOR { return tex2D(map, 0); }", ""),
        ("static sampler maps[] = { MAP, MAP }; float4 Main() : COLOR { return tex2D(maps[1], 0); }", ""),
        ("float4 Main() : COLOR { sampler2D map = MAP; return tex2D(map, 0); }", ""),
        ("float4 Main(uniform sampler2D map) : COLOR { return tex2D(map, 0); }", "MAP"),
    ],
)
def test_a_sampler_state_need_not_be_a_parameter(device, declarations, arguments, is_binary):
    source = f"texture skin; {declarations} technique {{ pass {{ PixelShader = compile ps_2_0 Main({arguments}); }} }}"
    source = source.replace("MAP", "sampler_state { Texture = <skin>; AddressU = Mirror; }")
    effect, _ = D3DXCreateEffect(device, compiled(source) if is_binary else source)
    skin = D3DXCreateTexture(device, 1, 1, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
    skin.LockRect(0, None, 0).pBits[:4] = struct.pack("<I", 0xFF00FF00)
    skin.UnlockRect(0)
    effect.SetTexture("skin", skin)
    with in_pass(effect):
        assert device.GetSamplerState(int("maps" in source), D3DSAMP_ADDRESSU) == D3DTADDRESS_MIRROR
        fill(device, WHITE)
    assert pixel(device) == GREEN


@pytest.mark.parametrize("is_binary", [False, True])
def test_a_parameter_chooses_from_a_static_array_where_minus_one_means_the_first(device, is_binary):
    source = """int count;  float4 Main(uniform float red) : COLOR { return float4(red, 1, 0, 1); }
        static PixelShader shaders[] = { compile ps_2_0 Main(0), compile ps_2_0 Main(1) };
        technique { pass { PixelShader = (shaders[count - 1]); } }"""
    with in_pass(D3DXCreateEffect(device, compiled(source) if is_binary else source)[0]):
        fill(device, WHITE)
    assert pixel(device) == GREEN


@pytest.mark.parametrize("is_binary", [False, True])
def test_the_include_handler_supplies_a_file_that_is_not_on_disk(device, is_binary):
    class Archive(dict):
        def Open(self, IncludeType, pFileName, pParentData):
            if pFileName not in self:
                raise FileNotFoundError(pFileName)
            return bytearray(self[pFileName])

        def Close(self, pData):
            pData[:] = bytes(len(pData))

    archive = Archive({"packed.fx": bytes(compiled(VARIED)) if is_binary else b'#include "a"', "a": VARIED.encode()})
    assert D3DXCreateEffectFromFile(device, "packed.fx", 0, archive, 0, 0)[0].GetTechniqueByName("T")
    with pytest.raises(D3DError, match=r"absent\.fx: file not found"):
        D3DXCreateEffectFromFile(device, "absent.fx", 0, archive, 0, 0)


def test_an_include_may_be_named_from_the_current_folder(device, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("fx").mkdir()
    Path("fx/varied.fxh").write_text(VARIED)
    Path("fx/main.fx").write_text(r'#include "fx\\varied.fxh"')
    assert D3DXCreateEffectFromFile(device, "fx/main.fx")[0].GetTechniqueByName("T")


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("n & 1", "only on constants"),
        ("tex2D(maps[n], 0)", "must be known"),
        ("tex2D(maps[2], 0)", "index 2 is outside"),
        ("tex2D(far, 0)", "only 16 samplers"),
        ("a + b", "both use c1"),
    ],
)
def test_what_the_model_cannot_do_is_refused_at_once(device, value, cause):
    source = "int n; sampler maps[2], far : register(s16); float a : register(c1), b : register(c1);"
    source += f"float4 Main() : COLOR {{ return {value}; }}"
    with pytest.raises(D3DError, match=cause):
        D3DXCreateEffect(device, source + "technique { pass { PixelShader = compile ps_3_0 Main(); } }")


def test_a_state_may_be_as_deep_as_other_code(device):
    source = f"float one = 1; technique {{ pass {{ AlphaRef = ({' + '.join(['one / 8'] * 800)}); }} }}"
    with in_pass(D3DXCreateEffect(device, source)[0]):
        assert device.GetRenderState(D3DRS_ALPHAREF) == 100


def test_an_error_names_the_unknown_word_among_several(device):
    with pytest.raises(D3DError, match="'Gren'"):
        D3DXCreateEffect(device, "technique { pass { ColorWriteEnable = Red | Gren; } }")


@pytest.mark.parametrize(
    ("declaration", "cause"),
    [
        ("sampler map = sampler_state { MaxLOD = 2; };", "no state MaxLOD"),
        ("SamplerState map { ComparisonFunc = Less; };", "no state ComparisonFunc"),
        ("SamplerState map { Filter = COMPARISON_MIN_MAG_MIP_LINEAR; };", "no comparison filters"),
        ("technique { pass { BlendOpAlpha = Max; } }", "BlendOpAlpha sets BlendOp"),
        ("int modes[2]; technique { pass { CullMode = <modes>; } }", "only the first element"),
    ],
)
def test_no_state_is_dropped_without_a_message(device, declaration, cause):
    compiler, _ = D3DXCreateEffectCompiler(declaration)
    for warnings in D3DXCreateEffect(device, declaration)[1], compiler.CompileEffect(0)[1]:
        assert bytes(warnings).decode().count(cause) == 1


@pytest.mark.parametrize(
    ("declarations", "cause"),
    [
        ("stateblock block;", "takes a stateblock_state"),
        ("sampler block = sampler_state {};", "takes a stateblock_state"),
        ("stateblock block = stateblock_state { StateBlock = (block); };", "contains itself"),
        ("stateblock block = stateblock_state { ZEnabled = true; };", "'ZEnable'"),
    ],
)
def test_a_wrong_state_block_is_refused(device, declarations, cause):
    with refused(cause, code=D3DXERR_INVALIDDATA):
        D3DXCreateEffect(device, declarations + "technique { pass { StateBlock = (block); } }")


def test_state_blocks_that_double_at_each_level_stay_small(device):
    source = "stateblock b0 { AlphaRef = 7; };"
    source += "".join(f"stateblock b{n + 1} {{ StateBlock = (b{n}); StateBlock = (b{n}); }};" for n in range(60))
    with in_pass(D3DXCreateEffect(device, source + "technique { pass { StateBlock = (b60); } }")[0]):
        assert device.GetRenderState(D3DRS_ALPHAREF) == 7


def test_all_the_defaults_of_an_effect_share_one_budget(device, monkeypatch):
    monkeypatch.setattr(budget, "MAX_STEPS", 20_000)
    source = "float f0(float x) { return x + 1; }"
    source += "".join(f"float f{n + 1}(float x) {{ return f{n}(f{n}(x)); }}" for n in range(6))
    assert D3DXCreateEffect(device, source + "float k = f6(1);")[0].GetFloat("k") == 65
    with refused("steps", code=D3DXERR_INVALIDDATA):
        D3DXCreateEffect(device, source + "".join(f"float k{n} = f6({n});" for n in range(300)))


def test_strings_and_annotations_that_are_set_on_the_compiler_are_written(device):
    compiler, _ = D3DXCreateEffectCompiler('string title < string note = "a"; int rank = 1; > = "old";')
    compiler.SetString("title", "new"), compiler.SetString("title@note", "b"), compiler.SetInt("title@rank", 2)
    effect, _ = D3DXCreateEffect(device, compiler.CompileEffect(0)[0])
    assert (effect.GetString("title"), effect.GetString("title@note"), effect.GetInt("title@rank")) == ("new", "b", 2)


def test_a_listing_has_every_kind_of_value(device):
    source = """float2 at : POSITION = {0.5, 2}; float2x2 unset; string names[2] = {"<a>", "b"};
        int n; PixelShader all[2];
        technique T { pass P { ColorOp[1] = Add; FogEnd = (at.x); Texture[2] = NULL; PixelShader = (all[n]); } }"""
    effect, _ = D3DXCreateEffect(device, source)
    assert " ".join(bytes(D3DXDisassembleEffect(effect, False)).decode().split()) == (
        'float2 at : POSITION = { 0.5, 2 }; float2x2 unset; string names[2] = { "<a>", "b", }; int n; '
        "pixelshader all[2]; technique T { pass P { ColorOp[1] = 7; FogEnd = (/* computed from at */); "
        "Texture[2] = NULL; PixelShader = (all[/* computed from n */]); } } \0"
    )
    assert b"&lt;a&gt;" in bytes(D3DXDisassembleEffect(effect, True))


@pytest.mark.parametrize(
    ("before", "states"),
    [
        ("static texture own = NULL;", "Texture[0] = <own>;"),
        ("struct { texture maps[2]; } set;", "Texture[0] = <set.maps[1]>;"),
        ("", "StateBlock = NULL; Sampler[1] = NULL; Texture[0] = 0;"),
    ],
)
def test_other_ways_to_no_texture(device, before, states):
    device.SetTexture(0, device.CreateTexture(1, 1, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED))
    with in_pass(D3DXCreateEffect(device, compiled(f"{before} technique {{ pass {{ {states} }} }}"))[0]):
        assert device.GetTexture(0) is None


def test_wrong_arguments_are_named(device):
    effect, texture = D3DXCreateEffect(device, VARIED)[0], device.CreateTexture(1, 1, 1, 0, D3DFMT_L8, D3DPOOL_MANAGED)
    effect.SetStateManager(object())
    for cause, call, *values in [
        ("pPool", D3DXCreateEffect, device, VARIED, None, None, None, 0, effect),
        ("pSrcData is empty", D3DXCreateEffect, device, VARIED, 0),
        ("pEffect", D3DXDisassembleEffect, device, False),
        ("pTextureShader is None", D3DXFillTextureTX, texture, None),
        ("what D3DXCreateTextureShader returned", D3DXFillTextureTX, texture, effect),
        ("what EndParameterBlock returned", effect.ApplyParameterBlock, "block"),
        ("a list", effect.GetValue, "skin", bytearray(4), 4),
        ("is not a technique", effect.SetTechnique, effect.GetPass("T", 0)),
        ("the method SetPixelShader", effect.Begin, 0),
        ("no technique", D3DXCreateEffect(device, "float a;")[0].Begin, 0),
        ("no device", D3DXCreateEffectCompiler(VARIED)[0].GetPixelShader, "shaders[0]"),
        ("no parameter", D3DXCreateEffect(device, compiled(VARIED).replace(b"skin", b"hide", 1))[0].Begin, 0),
    ]:
        with pytest.raises((D3DError, TypeError), match=cause):
            call(*values)


def test_validation_finds_a_damaged_shader(device):
    binary = compiled("technique T { pass { VertexShader = asm { vs_1_1\n mov oPos, c0 }; } }")
    effect, _ = D3DXCreateEffect(device, binary.replace(b"\1\1\xfe\xff", b"\0\7\xfe\xff"))
    with refused(code=E_FAIL):
        effect.ValidateTechnique("T")


def test_an_index_that_a_state_does_not_have_is_ignored_in_a_binary(device):
    binary = compiled("technique { pass { ColorOp[7] = 3; } }")
    for entry, read in [
        ((103, 0xFFFFFFFF), lambda: device.GetTextureStageState(0, D3DTSS_COLOROP)),
        ((10, 7), lambda: device.GetRenderState(D3DRS_ALPHAREF)),
    ]:
        with in_pass(
            D3DXCreateEffect(device, binary.replace(struct.pack("<2I", 103, 7), struct.pack("<2I", *entry)))[0]
        ):
            assert read() == 3


def test_a_constant_that_is_no_parameter_has_its_default(device):
    source = "float4 tint : register(c1) = {1, 2, 3, 4}; float4 Main() : COLOR { return tint; }"
    effect, _ = D3DXCreateEffect(device, "PixelShader own; technique { pass { PixelShader = <own>; } }")
    effect.SetValue(
        "own", device.CreatePixelShader(D3DXCreateEffectCompiler(source)[0].CompileShader("Main", "ps_2_0")[0])
    )
    with in_pass(effect):
        assert device.GetPixelShaderConstantF(1, 1).tolist() == [[1, 2, 3, 4]]


def test_a_parameter_is_converted_for_the_registers_that_a_shader_has_for_it(device):
    source = "bool on : register(b1); float4 Main(float4 p : POSITION) : POSITION { if (on) p *= p; return p; }"
    effect, _ = D3DXCreateEffect(
        device, "float on = 0.5; VertexShader own; technique { pass { VertexShader = <own>; } }"
    )
    code = D3DXCreateEffectCompiler(source)[0].CompileShader("Main", "vs_3_0")[0]
    effect.SetValue("own", device.CreateVertexShader(code))
    with in_pass(effect):
        assert device.GetVertexShaderConstantB(0, 2).tolist() == [0, 1]
