"""What an effect remembers from one pass, commit or ``Begin`` to the next."""

import random

import numpy as np
import pytest
from effect_helpers import Recorder, floats_of, in_pass, new_texture, references

from d3d2gl import *
from d3d2gl.d3dx import *


def test_a_commit_repeats_nothing_that_was_set_before(load, device):
    pool, source = D3DXCreateEffectPool(), "shared int common; int own;"
    effect = load(source + "technique { pass { AlphaRef = <common>; StencilRef = <own>; } }", pool)
    other = load(source, pool)
    effect.SetStateManager(manager := Recorder(device)), effect.SetInt("own", 3)
    with in_pass(effect):
        manager.take(), effect.CommitChanges()
        assert manager.take() == []
        other.SetInt("common", 4), effect.CommitChanges(), effect.CommitChanges()
        assert manager.take() == [("SetRenderState", D3DRS_ALPHAREF, 4)]


def test_each_begin_saves_what_its_own_flags_say(load, device):
    effect = load("technique { pass { AddressU[0] = Clamp; } }")
    for flags, left in (0, D3DTADDRESS_WRAP), (D3DXFX_DONOTSAVESAMPLERSTATE, D3DTADDRESS_CLAMP), (0, D3DTADDRESS_WRAP):
        device.SetSamplerState(0, D3DSAMP_ADDRESSU, D3DTADDRESS_WRAP)
        with in_pass(effect, flags=flags):
            pass
        assert device.GetSamplerState(0, D3DSAMP_ADDRESSU) == left


def test_end_puts_back_a_state_that_two_late_shaders_both_set(load, device):
    effect = load("""int which; float4 tint : register(c0) = 1;
        float4 Main(uniform float gain) : COLOR { return gain ? tint * gain : 0; }
        PixelShader all[] = { compile ps_2_0 Main(0), compile ps_2_0 Main(1), compile ps_2_0 Main(2) };
        technique { pass { PixelShader = (all[which]); } }""")
    device.SetPixelShaderConstantF(0, (9, 9, 9, 9), 1)
    with in_pass(effect):
        for which in 1, 2:
            effect.SetInt("which", which), effect.CommitChanges()
    assert device.GetPixelShaderConstantF(0, 1).tolist() == [[9] * 4]


def test_a_material_keeps_what_the_effects_other_passes_last_set(load, device):
    effect = load("technique { pass { MaterialPower = 2; } pass { MaterialDiffuse = {1, 1, 1, 1}; } }")
    for index in 0, 1, 0:
        with in_pass(effect, index, D3DXFX_DONOTSAVESTATE):
            pass
    assert floats_of(device.GetMaterial()) == [1, 1, 1, 1, *[0] * 12, 2]


def test_an_array_range_counts_elements_not_registers(load, device):
    effect = load("""float4x2 bones[3] : register(c0); float4 Main(float4 p : POSITION) : POSITION {
        return mul(p, bones[p.w]).xyxy; } technique { pass { VertexShader = compile vs_2_0 Main(); } }""")
    effect.SetMatrixArray("bones", np.ones(48), 3), effect.SetArrayRange("bones", 1, 1)
    with in_pass(effect):
        assert device.GetVertexShaderConstantF(0, 6)[:, 0].tolist() == [0, 0, 1, 1, 0, 0]


def test_samplers_that_a_shader_does_not_reach_are_left_alone(load, device):
    effect = load("""sampler maps[2] = { sampler_state { AddressU = Clamp; }, sampler_state { AddressU = Mirror; } };
        float4 Main() : COLOR { return tex2D(maps[0], 0); }
        technique { pass { PixelShader = compile ps_2_0 Main(); } }""")
    with in_pass(effect):
        assert [device.GetSamplerState(n, D3DSAMP_ADDRESSU) for n in (0, 1)] == [D3DTADDRESS_CLAMP, D3DTADDRESS_WRAP]


def test_a_clone_on_another_device_keeps_shaders_but_not_textures(load, device):
    effect = load("texture skin; PixelShader custom;")
    shader = device.CreatePixelShader(D3DXAssembleShader("ps_2_0\n mov oC0, c0")[0])
    effect.SetTexture("skin", new_texture(device)), effect.SetValue("custom", shader)
    settings = D3DPRESENT_PARAMETERS(4, 4, D3DFMT_X8R8G8B8, SwapEffect=D3DSWAPEFFECT_DISCARD, Windowed=True)
    other = device.GetDirect3D().CreateDevice(0, D3DDEVTYPE_HAL, None, D3DCREATE_HARDWARE_VERTEXPROCESSING, settings)
    clone = effect.CloneEffect(other)
    copy = clone.GetPixelShader("custom")
    assert clone.GetTexture("skin") is None
    assert copy.GetDevice() is other and copy.GetFunction() == shader.GetFunction()


MIXED = """
    shared float4 tint; float4x3 bones[2]; struct { int count; bool is_lit; float2 at; } lamps[2]; int which; float fog;
    texture skin; sampler map = sampler_state { Texture = <skin>; MaxMipLevel = (which + 1); };
    float4 Move(float4 p : POSITION) : POSITION {
        for (int i = 0; i < lamps[1].count; i++) p.xyz = mul(p, bones[1]);
        return lamps[0].is_lit ? p * lamps[1].at.y : p; }
    float4 Paint(uniform bool is_mapped) : COLOR { return is_mapped ? tex2D(map, tint.xy) : tint * fog; }
    PixelShader all[] = { compile ps_2_0 Paint(false), compile ps_2_0 Paint(true) };
    technique { pass {
        VertexShader = compile vs_3_0 Move(); PixelShader = (all[which]); FogEnd = (fog + lamps[0].count);
        TextureFactor = <tint>; WorldTransform[1] = <bones[0]>; MaterialDiffuse = <tint>; MaterialPower = <fog>;
        LightType[0] = Point; LightRange[0] = (fog * 2); LightEnable[0] = <lamps[1].is_lit>; PatchSegments = 2;
        FVF = XYZW; ColorOp[1] = Add; VertexShaderConstantB[9] = (which == 0); Texture[3] = <skin>; } }
"""


def snapshot(device):
    """All that MIXED sets."""
    registers = [
        getattr(device, f"Get{stage}ShaderConstant{bank}")(0, 16).tolist()
        for stage in ("Vertex", "Pixel")
        for bank in "FIB"
    ]
    structures = device.GetTransform(D3DTS_WORLDMATRIX(1)), device.GetMaterial(), device.GetLight(0)
    shaders = device.GetVertexShader(), device.GetPixelShader()
    return [
        *registers,
        *map(bytes, structures),
        *(shader and shader.GetFunction() for shader in shaders),
        *map(device.GetRenderState, (D3DRS_FOGEND, D3DRS_TEXTUREFACTOR)),
        *map(device.GetTexture, (0, 3)),
        device.GetSamplerState(0, D3DSAMP_MAXMIPLEVEL),
        device.GetTextureStageState(1, D3DTSS_COLOROP),
        device.GetLightEnable(0),
        device.GetNPatchMode(),
        device.GetFVF(),
    ]


def random_change(chance, textures):
    numbers, lamp = [chance.randrange(1, 9) / 8 for _ in range(32)], f"lamps[{chance.randrange(2)}]"
    return chance.choice([
        ("SetVector", "tint", numbers[:4]),
        ("SetMatrix", f"bones[{chance.randrange(2)}]", numbers[:16]),
        ("SetMatrixArray", "bones", numbers, 2),
        ("SetRawValue", "bones", np.array(numbers, "f4"), 64, 48),
        ("SetInt", f"{lamp}.count", chance.randrange(4)),
        ("SetBool", f"{lamp}.is_lit", chance.randrange(2)),
        ("SetFloatArray", f"{lamp}.at", numbers, 2),
        ("SetInt", "which", chance.randrange(2)),
        ("SetFloat", "fog", numbers[0]),
        ("SetTexture", "skin", chance.choice(textures)),
    ])  # fmt: skip


@pytest.mark.parametrize("seed", range(3))
def test_commits_and_blocks_leave_what_a_new_pass_would_set_and_end_puts_all_back(load, device, seed):
    chance, textures = random.Random(seed), [None, new_texture(device), new_texture(device)]
    effect, twin = load(MIXED, D3DXCreateEffectPool()), load(MIXED)
    device.SetLight(0, D3DLIGHT9(Type=D3DLIGHT_SPOT, Range=7)), device.SetFVF(D3DFVF_XYZ | D3DFVF_NORMAL)
    before = snapshot(device)
    with in_pass(effect):
        for _ in range(40):
            if is_recorded := chance.random() < 0.4:
                effect.BeginParameterBlock()
            for method, *values in (random_change(chance, textures) for _ in range(chance.randrange(1, 3))):
                getattr(effect, method)(*values), getattr(twin, method)(*values)
            if is_recorded:
                effect.ApplyParameterBlock(effect.EndParameterBlock())
            effect.CommitChanges()
            committed = snapshot(device)
            with in_pass(twin):
                assert snapshot(device) == committed
    assert snapshot(device) == before


def test_a_state_manager_may_come_and_go_between_passes_and_within_one(load, device):
    effect, manager = load("int level; technique { pass { AlphaRef = <level>; } }"), Recorder(device)
    with in_pass(effect):
        effect.SetStateManager(manager), effect.SetInt("level", 1), effect.CommitChanges()
    with in_pass(effect):
        effect.SetStateManager(None), effect.SetInt("level", 2), effect.CommitChanges()
        assert device.GetRenderState(D3DRS_ALPHAREF) == 2
    assert manager.take() == [("SetRenderState", D3DRS_ALPHAREF, 1)] * 2


def test_the_saved_states_go_with_a_lost_device_and_are_made_again(load, device):
    effect, texture = load("technique { pass { Texture[0] = NULL; } }"), new_texture(device, D3DPOOL_DEFAULT)
    device.SetTexture(0, texture)
    with in_pass(effect):
        held = references(device)
    effect.OnLostDevice()
    assert references(device) == held - 1
    effect.OnResetDevice()
    with in_pass(effect):
        assert device.GetTexture(0) is None
    assert device.GetTexture(0) is texture


def test_a_shared_texture_stays_until_the_last_of_its_effects_goes(load, device):
    pool, texture = D3DXCreateEffectPool(), new_texture(device)
    first, second = load("shared texture skin;", pool), load("shared texture skin;", pool)
    first.SetTexture("skin", texture), first.Release()
    assert references(texture) == 2
    second.Release()
    assert references(texture) == 1


def test_a_lost_texture_is_unset_by_the_next_commit(load, device):
    effect = load("texture skin; technique { pass { Texture[0] = <skin>; } }")
    effect.SetTexture("skin", new_texture(device, D3DPOOL_DEFAULT))
    with in_pass(effect):
        effect.OnLostDevice(), effect.CommitChanges()
        assert device.GetTexture(0) is None


def test_an_index_out_of_range_fails_neither_validation_nor_begin(load, device):
    effect = load("""int which = 2; PixelShader all[2]; technique A { pass {} }
        technique B { pass { PixelShader = (all[which]); AlphaRef = 5; } }""")
    assert effect.FindNextValidTechnique("A") is effect.GetTechniqueByName("B")
    effect.SetTechnique(b"B"), effect.Begin(0), effect.SetInt("which", 1), effect.BeginPass(0)
    assert device.GetRenderState(D3DRS_ALPHAREF) == 5 and effect.GetCurrentTechnique() is effect.GetTechnique(1)
    effect.EndPass(), effect.End()
    assert device.GetRenderState(D3DRS_ALPHAREF) == 0


def test_end_puts_back_what_any_pass_of_any_technique_set(load, device):
    effect = load("""technique A { pass { AlphaRef = 1; } pass { StencilRef = 2; PatchSegments = 3; } }
        technique B { pass { FogColor = 4; } }""")
    effect.Begin(D3DXFX_DONOTSAVESHADERSTATE | D3DXFX_DONOTSAVESAMPLERSTATE)
    for name, index in ("A", 1), ("B", 0):
        effect.SetTechnique(name), effect.BeginPass(index), effect.EndPass()
    effect.End()
    assert [*map(device.GetRenderState, (D3DRS_STENCILREF, D3DRS_FOGCOLOR)), device.GetNPatchMode()] == [0] * 3


def test_neighbouring_registers_are_set_in_one_call(load, device):
    effect = load("""float4 a : register(c0) = 1, b : register(c1) = 2, c : register(c2) = 3, far : register(c4) = 4;
        float4 Main() : COLOR { return a * b + c * far; }
        technique { pass { PixelShader = compile ps_2_0 Main(); } }""")
    effect.SetStateManager(manager := Recorder(device))
    runs = lambda: [(call[1], floats_of(call[2])[::4], call[3]) for call in manager.take() if call[2:]]  # noqa: E731
    with in_pass(effect):
        assert runs() == [(0, [1, 2, 3], 3), (4, [4], 1)]
        effect.SetVector("c", [5] * 4), effect.SetVector("b", [6] * 4), effect.CommitChanges()
        assert runs() == [(1, [6, 5], 2)]


def test_an_effect_that_is_not_cloneable_shows_no_bytecode(load):
    source = "technique T { pass { VertexShader = asm { vs_1_1\n mov oPos, c0 }; } }"
    effects = load(source), load(source, flags=D3DXFX_NOT_CLONEABLE)
    functions = [[bool(code) for code in each.GetPassDesc(each.GetPass("T", 0))[2:]] for each in effects]
    assert functions == [[True, False], [False, False]]
