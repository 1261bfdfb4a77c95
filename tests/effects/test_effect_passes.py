"""What passes set, what CommitChanges sets again, and what End puts back."""

import gc
import weakref

import numpy as np
import pytest
from drawing import BLUE, GREEN, RED, WHITE, fill, paint, pixel, refused
from effect_helpers import Recorder, compiled, floats_of, in_pass, new_texture, references

from d3d2gl import *
from d3d2gl.api.arguments import bits_to_float
from d3d2gl.d3dx import *
from d3d2gl.d3dx.effects.activity import active_pass
from d3d2gl.d3dx.effects.states import AS_FLOAT, STATES

SIXTEEN = np.arange(16, dtype="f4").reshape(4, 4)
DRAWING = """
    float4 tint : register(c3) = {1, 0, 0, 1};  float gain : register(c7) = 1;  float idle;  int cull = 1, which;
    texture skin;  sampler map : register(s2) = sampler_state { Texture = <skin>; AddressV = Mirror; };
    float4 Tinted() : COLOR { return tint * gain; }
    float4 Mapped() : COLOR { return tex2D(map, float2(0, 0)); }
    float4 Plain(uniform float4 colour) : COLOR { return colour; }
    PixelShader shaders[] = { compile ps_2_0 Plain(float4(0, 1, 0, 1)),
        compile ps_2_0 Tinted(), compile ps_2_0 Mapped() };
    technique Tint { pass { PixelShader = compile ps_2_0 Tinted(); CullMode = <cull>; } pass { AlphaRef = 5; } }
    technique Map { pass { PixelShader = compile ps_2_0 Mapped(); Lighting = false; } }
    technique Choice { pass { PixelShader = (shaders[which]); AlphaRef = 5; } }
"""


def technique(states, before=""):
    return f"{before} technique {{ pass {{ {states} }} }}"


def drawn(device):
    fill(device, WHITE)
    return pixel(device)


def test_every_numbered_state_is_set_and_put_back(load, device):
    getters = {
        "SetRenderState": lambda _, n: device.GetRenderState(n),
        "SetTextureStageState": device.GetTextureStageState,
        "SetSamplerState": device.GetSamplerState,
    }
    states = [state for state in STATES if state.setter.method in getters and not state.form.bases]
    read = lambda: [getters[state.setter.method](3, state.number) for state in states]  # noqa: E731
    before, source = read(), "".join(f"{state.name.upper()}{'[3]' * (state.slots > 1)} = 2;" for state in states)
    with in_pass(load(technique(source))):
        assert read() == [0x40000000 if state.form is AS_FLOAT else 2 for state in states]
    assert read() == before and len(states) == 103 + 18 + 13


def test_the_table_has_the_numbers_of_real_binaries():
    numbers = {state.name: number for number, state in enumerate(STATES)}
    assert [numbers[name] for name in ("ZEnable", "ColorOp", "VertexShader", "Texture", "Sampler")] == [
        0,
        103,
        146,
        164,
        178,
    ]


@pytest.mark.parametrize(
    ("text", "state", "value"),
    [
        ("srcblend = invSrcAlpha", D3DRS_SRCBLEND, D3DBLEND_INVSRCALPHA),
        ("ColorWriteEnable = Red | ALPHA", D3DRS_COLORWRITEENABLE, 9),
        ("Wrap1 = U | Coord2", D3DRS_WRAP1, 5),
        ("ClipPlaneEnable = ClipPlane0 | CLIPPLANE3", D3DRS_CLIPPLANEENABLE, 9),
        ("VertexBlend = 2Weights", D3DRS_VERTEXBLEND, D3DVBF_2WEIGHTS),
        ("ZEnable = False", D3DRS_ZENABLE, 0),
        ("StencilMask = 0xFFFFFF01", D3DRS_STENCILMASK, 0xFFFFFF01),
        ("Ambient = {1, 0.2, 0, 0.4}", D3DRS_AMBIENT, 0x66FF3300),
        ("Ambient = {{1, 0.2}, {0, {0.4}}}", D3DRS_AMBIENT, 0x66FF3300),
        ("FogColor = <colour>", D3DRS_FOGCOLOR, 0x000033FF),
        ("TextureFactor = <packed>", D3DRS_TEXTUREFACTOR, 0x80123457),
        ("TextureFactor = (float4(colour.bgr, 1))", D3DRS_TEXTUREFACTOR, 0xFFFF3300),
        ("AlphaRef = (255 * colour.g + twice(1))", D3DRS_ALPHAREF, 53),
        ("CullMode = (colour.r > 0.5 ? 2 : 1)", D3DRS_CULLMODE, 1),
        ("StencilRef = <numbers[1]>", D3DRS_STENCILREF, 6),
        ("StencilRef = (numbers[packed < 0])", D3DRS_STENCILREF, 6),
        ("FillMode = (colour.b > 0 ? Wireframe : Solid)", D3DRS_FILLMODE, D3DFILL_WIREFRAME),
        ("CullMode = Cw", D3DRS_CULLMODE, D3DCULL_CW),
        ("CullMode = CW", D3DRS_CULLMODE, D3DCULL_NONE),  # A variable hides the word.
        ("StencilRef = (fixed)", D3DRS_STENCILREF, 12),
    ],
)
def test_the_values_of_states(load, device, text, state, value):
    before = """float3 colour = {0, 0.2, 1}; int CW = 1, packed = 0x80123457, numbers[2] = {5, 6};
        static const int fixed = 3 * 4; float twice(float x) { return 2 * x; }"""
    with in_pass(load(technique(f"{text};", before))):
        assert device.GetRenderState(state) == value


def test_fixed_function(load, device):
    states = """WorldTransform[1] = <world>; ViewTransform = (mul(world, 2)); TextureTransform[2] = <small>;
        MaterialDiffuse = {1, 2, 3, 4}; MaterialPower = <power>; FogEnd = <power>; FVF = XYZ | Normal;
        LightType[1] = Spot; LightDirection[1] = float3(0, 0, 1); LightRange[1] = (power / 2); LightEnable[1] = true;
        ColorArg1[1] = Texture | Complement; TexCoordIndex[1] = CameraSpaceNormal | 1;"""
    effect = load(technique(states, "float4x4 world; float2x2 small = {1, 2, 3, 4}; int power = 9;"))
    effect.SetMatrix("world", SIXTEEN)
    with in_pass(effect):
        assert floats_of(device.GetTransform(D3DTS_WORLDMATRIX(1))) == list(range(16))
        assert floats_of(device.GetTransform(D3DTS_VIEW)) == list(range(0, 32, 2))
        assert floats_of(device.GetTransform(D3DTS_TEXTURE2)) == [1, 2, 0, 0, 3, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
        assert floats_of(device.GetMaterial()) == [1, 2, 3, 4, *[0] * 12, 9]
        assert bits_to_float(device.GetRenderState(D3DRS_FOGEND)) == 9 and device.GetFVF() == D3DFVF_XYZ | D3DFVF_NORMAL
        assert device.GetTextureStageState(1, D3DTSS_COLORARG1) == D3DTA_TEXTURE | D3DTA_COMPLEMENT
        assert device.GetTextureStageState(1, D3DTSS_TEXCOORDINDEX) == D3DTSS_TCI_CAMERASPACENORMAL | 1
        effect.SetInt("power", 4), effect.CommitChanges()
        light = device.GetLight(1)
        assert (light.Type, light.Direction.z, light.Range, device.GetLightEnable(1)) == (D3DLIGHT_SPOT, 1, 2, True)
    assert not device.GetLightEnable(1) and floats_of(device.GetTransform(D3DTS_VIEW)) == np.eye(4).ravel().tolist()


def test_assembly_with_constant_and_sampler_states(load, device):
    before = """float4x3 frame; float2 pairs[2] = {1, 2, 3, 4};
        texture skin; sampler map = sampler_state { Texture = (skin); };"""
    states = """VertexShaderConstant[4] = <frame>; VertexShaderConstantF[9] = <pairs>;
        VertexShaderConstantI[1] = {3, 0, 1, 0};
        VertexShaderConstantB[2] = {true, false, true}; PixelShaderConstant1[0] = {0, 0, 1, 1};
        Sampler[1] = (map); Sampler[2] = sampler_state { MagFilter = Linear; };
        PixelShader = asm { ps_1_1
                            mov r0, c0 };"""
    effect, texture = load(technique(states, before)), new_texture(device)
    effect.SetMatrix("frame", SIXTEEN), effect.SetTexture("skin", texture)
    with in_pass(effect):
        assert np.array_equal(device.GetVertexShaderConstantF(4, 3), SIXTEEN.T[:3])
        assert device.GetVertexShaderConstantF(9, 2).tolist() == [[1, 2, 0, 0], [3, 4, 0, 0]]
        assert device.GetVertexShaderConstantI(1, 1).tolist() == [[3, 0, 1, 0]]
        assert device.GetVertexShaderConstantB(2, 3).tolist() == [1, 0, 1]
        assert device.GetTexture(1) is texture and device.GetSamplerState(2, D3DSAMP_MAGFILTER) == D3DTEXF_LINEAR
        assert drawn(device) == BLUE


def test_parameters_of_every_shape_reach_their_registers(load, device):
    source = """float4x3 columns : register(c0); row_major float2x3 rows : register(c3);
        float4x4 many[5] : register(c10);
        struct { float2 at; int kind; } things[2] : register(c5);
        float4 Main(float4 p : POSITION) : POSITION {
            return (mul(p, columns) + mul(p.xy, rows) + things[1].at.xyy * things[1].kind).xyzz + mul(p, many[4]); }"""
    effect = load(technique("VertexShader = compile vs_2_0 Main();", source))
    effect.SetMatrix("columns", SIXTEEN), effect.SetMatrix("rows", SIXTEEN), effect.SetMatrix("many[4]", SIXTEEN)
    effect.SetVector("things[1].at", (7, 8)), effect.SetInt("things[1].kind", 9)
    with in_pass(effect):
        registers = device.GetVertexShaderConstantF(0, 30)
    assert np.array_equal(registers[:3], SIXTEEN.T[:3]) and np.array_equal(registers[26:], SIXTEEN.T)
    assert registers[[3, 4, 7, 8]].tolist() == [[0, 1, 2, 0], [4, 5, 6, 0], [7, 8, 0, 0], [9, 0, 0, 0]]


def test_sampler_arrays_and_vertex_samplers(load, device):
    source = """texture a, b; sampler maps[2] = { sampler_state { Texture = <a>; }, sampler_state { Texture = <b>; } };
        float4 Vertex(uniform sampler heights) : POSITION { return tex2Dlod(heights, 0); }
        float4 Pixel() : COLOR { return tex2D(maps[0], 0) + tex2D(maps[1], 0); }
        sampler ground = sampler_state { Texture = <b>; };"""
    effect = load(
        technique("VertexShader = compile vs_3_0 Vertex(ground); PixelShader = compile ps_3_0 Pixel();", source)
    )
    a, b = new_texture(device), new_texture(device)
    effect.SetTexture("a", a), effect.SetTexture("b", b)
    with in_pass(effect):
        assert [device.GetTexture(slot) for slot in (0, 1, D3DVERTEXTEXTURESAMPLER0)] == [a, b, b]


def test_direct3d_10_sampling_binds_its_texture(load, device):
    source = """Texture2D skin; SamplerState edge { AddressU = Clamp; };
        float4 Main() : COLOR { return skin.Sample(edge, 0); }"""
    effect, texture = load(technique("PixelShader = compile ps_2_0 Main();", source)), new_texture(device)
    effect.SetTexture("skin", texture)
    with in_pass(effect):
        assert (device.GetTexture(0), device.GetSamplerState(0, D3DSAMP_ADDRESSU)) == (texture, D3DTADDRESS_CLAMP)


def test_only_what_changed_is_set_again(load, device):
    effect, manager = load(DRAWING), Recorder(device)
    effect.SetStateManager(manager)
    with in_pass(effect):
        assert len(manager.take()) == 4 and drawn(device) == RED
        effect.SetVector("tint", (0, 0, 1, 1)), effect.SetFloat("idle", 1.0), effect.SetInt("cull", 1)
        assert drawn(device) == RED
        effect.CommitChanges(), effect.CommitChanges()
        assert manager.take() == [("SetPixelShaderConstantF", 3, np.array([0, 0, 1, 1], "f4").tobytes(), 1)]
        assert drawn(device) == BLUE
    assert manager.take() == [] and device.GetPixelShader() is None


@pytest.mark.parametrize(
    ("flags", "kept"),
    [
        (0, ""),
        (D3DXFX_DONOTSAVESTATE, "shader sampler render"),
        (D3DXFX_DONOTSAVESHADERSTATE, "shader"),
        (D3DXFX_DONOTSAVESAMPLERSTATE, "sampler"),
    ],
)
def test_what_end_puts_back(load, device, flags, kept):
    effect = load(DRAWING)
    effect.SetTechnique("Map")
    with in_pass(effect, flags=flags):
        device.SetRenderState(D3DRS_STENCILREF, 4)
    changed = {
        "shader": device.GetPixelShader() is not None,
        "sampler": device.GetSamplerState(2, D3DSAMP_ADDRESSV) == D3DTADDRESS_MIRROR,
        "render": not device.GetRenderState(D3DRS_LIGHTING),
    }
    assert [name for name in changed if changed[name]] == kept.split() and device.GetRenderState(D3DRS_STENCILREF) == 4


def test_shaders_chosen_within_a_pass_are_put_back_too(load, device):
    effect, texture, manager = load(DRAWING), new_texture(device), Recorder(device)
    paint(texture, [[BLUE]])
    effect.SetTechnique("Choice"), effect.SetTexture("skin", texture), effect.SetStateManager(manager)
    for _ in range(2):
        device.SetPixelShaderConstantF(3, (9, 9, 9, 9), 1)
        with in_pass(effect):
            manager.take()
            for which, colour in (1, RED), (2, BLUE), (0, GREEN), (7, GREEN):
                effect.SetInt("which", which), effect.CommitChanges()
                assert drawn(device) == colour
            assert "SetRenderState" not in [call[0] for call in manager.take()]
        assert device.GetTexture(2) is None and device.GetPixelShaderConstantF(3, 1).tolist() == [[9] * 4]
        effect.Begin(0)
        with refused("element 7", "shaders", code=E_FAIL):
            effect.BeginPass(0)
        effect.End(), effect.SetInt("which", 0)


def test_an_array_of_arrays_is_chosen_from(load, device):
    effect = load(technique("Texture[0] = (grid[row][1]);", "texture grid[2][3]; float row = 1.5;"))
    effect.SetTexture("grid[4]", texture := new_texture(device))
    with in_pass(effect):
        assert device.GetTexture(0) is texture


def test_calls_out_of_order(load):
    effect = load(DRAWING)
    with refused("call Begin first"):
        effect.BeginPass(0)
    assert effect.CommitChanges() == effect.End() == D3D_OK and effect.Begin(0) == 2
    with refused("Pass is 2", "Tint"):
        effect.BeginPass(2)
    with refused("call BeginPass first"):
        effect.EndPass()
    effect.BeginPass(1)
    with refused("call EndPass first"):
        effect.BeginPass(0)


def test_a_pool_reaches_into_a_pass_of_another_effect(load, device):
    pool, shared = D3DXCreateEffectPool(), "shared float4 tint = {1, 0, 0, 1}; float4 Tinted() : COLOR { return tint; }"
    first = load(shared + "shared PixelShader common = compile ps_2_0 Tinted();", pool)
    with in_pass(second := load(technique("PixelShader = <common>;", "shared PixelShader common;"), pool)):
        assert drawn(device) == RED
        first.SetVector("tint", (0, 1, 0, 1)), second.CommitChanges()
        assert drawn(device) == GREEN


def test_skipped_constants_and_array_ranges_are_left_alone(load, device):
    source = (
        "float4 own : register(c0), list[3] : register(c1); float4 Main() : COLOR { return own + list[0] + list[2]; }"
    )
    effect = load(technique("PixelShader = compile ps_2_0 Main();", source), skip="unknown; other,own")
    effect.SetVectorArray("list", np.ones(12), 3), effect.SetArrayRange("list", 1, 1)
    device.SetPixelShaderConstantF(0, np.full(16, 5.0), 4)
    with in_pass(effect):
        assert device.GetPixelShaderConstantF(0, 4)[:, 0].tolist() == [5, 5, 1, 5]
        effect.SetArrayRange("list", 0, 2), effect.CommitChanges()
        assert device.GetPixelShaderConstantF(0, 4)[:, 0].tolist() == [5, 1, 1, 1]
    assert device.GetPixelShaderConstantF(0, 4)[:, 0].tolist() == [5] * 4


def test_validation_and_use(load):
    software = "technique Software { pass { VertexShader = asm { vs_2_sw\n mov oPos, c0 }; } }"
    effect = load(software + DRAWING)
    with refused("software vertex processing", code=E_FAIL):
        effect.ValidateTechnique("Software")
    assert effect.FindNextValidTechnique(None) is effect.GetTechniqueByName("Tint")
    assert effect.FindNextValidTechnique("Choice") is None
    names = "tint gain idle cull which skin map shaders".split()
    assert [name for name in names if effect.IsParameterUsed(name, "Map")] == ["skin", "map"]
    assert [name for name in names if not effect.IsParameterUsed(name, "Choice")] == ["idle", "cull"]
    assert D3DXGetShaderVersion(effect.GetPassDesc(effect.GetPass("Map", 0)).pPixelShaderFunction) == D3DPS_VERSION(
        2, 0
    )
    assert effect.GetPixelShader("shaders[1]").GetFunction() == effect.GetPassDesc(effect.GetPass("Tint", 0))[3]


def test_tools_can_ask_what_is_active(load, device):
    effect = load(DRAWING.replace("float4 tint : register(c3) = {1, 0, 0, 1}", "float1x4 tint"))
    assert active_pass(device) is None
    with in_pass(effect):
        effect.SetFloat("gain", 2.0), effect.SetFloat("idle", 2.0)
        assert active_pass(device)[1:6] == ("memory", "Tint", "0", ["gain"], ["tint"])
        effect.SetMatrix("tint", np.zeros(16)), effect.CommitChanges()
        assert active_pass(device)[4:6] == ([], [])
    effect.SetTechnique("Map")
    with in_pass(effect):
        assert active_pass(device).textures == {2: "skin"}


def test_an_effect_leaves_nothing_behind(load, device):
    gc.collect()
    before, effect = references(device), load(DRAWING)
    with in_pass(effect):
        assert references(device) > before
    effect.Release()
    assert references(device) == before
    with in_pass(dropped := load(DRAWING)):
        watch = weakref.ref(dropped)
    del dropped
    assert watch() is None


def test_a_commit_sets_a_new_texture(load, device):
    effect, first, second = load(DRAWING), new_texture(device), new_texture(device)
    effect.SetTechnique("Map"), effect.SetTexture("skin", first)
    with in_pass(effect):
        for texture in second, None, first:
            before = device.GetTexture(2)
            effect.SetTexture("skin", texture)
            assert device.GetTexture(2) is before
            effect.CommitChanges()
            assert device.GetTexture(2) is texture


def test_a_shader_that_outgrows_its_profile_is_valid(load):
    source = """float4 c[20]; float4 Main(float4 p : POSITION) : POSITION { float4 kept[40];
        for (int i = 0; i < 40; i++) kept[i] = p = p * p + c[i % 20];
        for (int j = 39; j >= 0; j--) p = p * kept[j] + 1;
        return p; }
        technique Software { pass { VertexShader = compile vs_2_sw Main(); } }
        technique Large { pass { VertexShader = compile vs_2_0 Main(); } }"""
    effect = load(source)
    assert effect.FindNextValidTechnique(None) is effect.GetTechniqueByName("Large")


def new_shader(device, register=0):
    source = f"float4 tint : register(c{register}); float4 Main() : COLOR {{ return tint; }}"
    return device.CreatePixelShader(D3DXCompileShader(source, len(source), None, None, "Main", "ps_2_0", 0)[0])


def test_a_shader_parameter_holds_the_applications_own_shader(load, device):
    effect = load(technique("PixelShader = <custom>;", "PixelShader custom; float4 tint = {0, 1, 0, 1};"))
    first, second = new_shader(device, 1), new_shader(device, 2)
    effect.SetValue("custom", first)
    assert references(first) == 2
    with in_pass(effect):
        effect.SetValue("custom", second), effect.CommitChanges()
        assert drawn(device) == GREEN and references(first) == 1
        assert device.GetPixelShader() is effect.GetPixelShader("custom") is second
    held = references(second)
    effect.Release()
    assert references(second) == held - 1


def test_shaders_that_were_set_and_replaced_are_let_go(device):
    effect = D3DXCreateEffect(device, technique("PixelShader = <custom>;", "PixelShader custom;"))[0]
    code, alive = new_shader(device).GetFunction(), weakref.WeakSet()
    for _ in range(600):
        alive.add(shader := device.CreatePixelShader(code))
        effect.SetValue("custom", shader)
        with in_pass(effect, flags=D3DXFX_DONOTSAVESTATE):
            pass
    assert len(alive) < 300


@pytest.mark.parametrize("is_released", [True, False])
def test_a_pool_forgets_an_effect_that_has_gone(load, device, is_released):
    pool, source = D3DXCreateEffectPool(), "shared float gain = %d; shared texture skin;"
    effect, texture = load(source % 1, pool), new_texture(device)
    effect.SetTexture("skin", texture)
    kept_handle, watch = effect.GetParameterByName(None, "gain"), weakref.ref(texture)
    assert load(source % 3, pool).GetFloat("gain") == 1
    if is_released:
        effect.Release()
    del effect, texture
    gc.collect()
    assert load(source % 2, pool).GetFloat(kept_handle) == 2 and watch() is None


def test_only_what_no_one_has_set_is_reported(device):
    source = """shared float pooled; float blocked, raw, part[2], zero = 0, never;
        float4 Main() : COLOR { return pooled + blocked + raw + part[0] + part[1] + zero + never; }"""
    source, pool = technique("PixelShader = compile ps_2_0 Main();", source), D3DXCreateEffectPool()
    effect, other = (D3DXCreateEffect(device, source, None, None, None, 0, pool)[0] for _ in range(2))
    effect.BeginParameterBlock(), effect.SetFloat("blocked", 0.0)
    effect.ApplyParameterBlock(effect.EndParameterBlock())
    other.SetFloat("pooled", 0.0), effect.SetRawValue("raw", bytes(4), 0, 4), effect.SetInt("part[1]", 0)
    with in_pass(effect.CloneEffect(device)):
        assert active_pass(device).never_set == ["never"]
    with in_pass(D3DXCreateEffect(device, compiled(source))[0]):  # A binary does not say which zeros are defaults.
        assert active_pass(device).never_set == []
