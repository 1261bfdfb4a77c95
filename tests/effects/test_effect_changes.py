"""What an effect remembers from one pass, commit or ``Begin`` to the next."""

import numpy as np
from effect_helpers import Recorder, floats_of, in_pass, new_texture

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
