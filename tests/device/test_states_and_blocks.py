"""Default states, getters and state blocks."""

import numpy as np
import pytest
from drawing import *

import d3d2gl

ONE, ALL = 0x3F800000, 0xFFFFFFFF
#: By value. Every state that is not listed starts as 0.
RENDER_DEFAULTS = {
    1: "ZENABLE ZWRITEENABLE LASTPIXEL CLIPPING LIGHTING COLORVERTEX LOCALVIEWER MULTISAMPLEANTIALIAS BLENDOP "
    "DESTBLEND DESTBLENDALPHA STENCILFAIL STENCILZFAIL STENCILPASS CCW_STENCILFAIL CCW_STENCILZFAIL CCW_STENCILPASS "
    "BLENDOPALPHA DIFFUSEMATERIALSOURCE NORMALDEGREE",
    2: "SHADEMODE SRCBLEND SRCBLENDALPHA SPECULARMATERIALSOURCE",
    3: "FILLMODE CULLMODE POSITIONDEGREE",
    D3DCMP_LESSEQUAL: "ZFUNC",
    D3DCMP_ALWAYS: "ALPHAFUNC STENCILFUNC CCW_STENCILFUNC",
    0xF: "COLORWRITEENABLE COLORWRITEENABLE1 COLORWRITEENABLE2 COLORWRITEENABLE3",
    ALL: "STENCILMASK STENCILWRITEMASK TEXTUREFACTOR MULTISAMPLEMASK BLENDFACTOR",
    ONE: "FOGEND FOGDENSITY POINTSIZE POINTSIZE_MIN POINTSCALE_A MINTESSELLATIONLEVEL MAXTESSELLATIONLEVEL "
    "ADAPTIVETESS_Z",
}


def states(prefix):
    names = [name for name in dir(d3d2gl) if name.startswith(prefix) and "FORCE" not in name and "_TCI_" not in name]
    return {name.removeprefix(prefix): getattr(d3d2gl, name) for name in names}


def nonzero(getter, prefix, *unit):
    return {name: value for name, state in states(prefix).items() if (value := getter(*unit, state))}


def test_render_state_defaults(device):
    expected = {name: value for value, names in RENDER_DEFAULTS.items() for name in names.split()}
    expected["POINTSIZE_MAX"] = int.from_bytes(pack(device.GetDeviceCaps().MaxPointSize), "little")
    assert nonzero(device.GetRenderState, "D3DRS_") == expected


def test_depth_testing_starts_off_without_an_automatic_depth_surface(device):
    device.Reset(parameters(EnableAutoDepthStencil=False))
    assert device.GetRenderState(D3DRS_ZENABLE) == D3DZB_FALSE


@pytest.mark.parametrize("stage", range(8))
def test_stage_defaults(device, stage):
    expected = dict.fromkeys(["COLORARG0", "COLORARG2", "ALPHAARG0", "ALPHAARG2", "RESULTARG"], D3DTA_CURRENT)
    expected |= {"COLORARG1": D3DTA_TEXTURE, "ALPHAARG1": D3DTA_TEXTURE}
    first = {"COLOROP": D3DTOP_MODULATE, "ALPHAOP": D3DTOP_SELECTARG1}
    later = {"COLOROP": D3DTOP_DISABLE, "ALPHAOP": D3DTOP_DISABLE, "TEXCOORDINDEX": stage}
    assert nonzero(device.GetTextureStageState, "D3DTSS_", stage) == expected | (later if stage else first)


@pytest.mark.parametrize("sampler", [0, 15, D3DDMAPSAMPLER, D3DVERTEXTEXTURESAMPLER3])
def test_sampler_defaults(device, sampler):
    expected = dict.fromkeys(["ADDRESSU", "ADDRESSV", "ADDRESSW"], D3DTADDRESS_WRAP)
    expected |= {"MAGFILTER": D3DTEXF_POINT, "MINFILTER": D3DTEXF_POINT, "MAXANISOTROPY": 1}
    assert nonzero(device.GetSamplerState, "D3DSAMP_", sampler) == expected


def test_other_defaults(device):
    for transform in (D3DTS_VIEW, D3DTS_PROJECTION, D3DTS_TEXTURE7, D3DTS_WORLD, D3DTS_WORLDMATRIX(255)):
        assert bytes(device.GetTransform(transform)) == np.eye(4, dtype="f4").tobytes()
    assert bytes(device.GetViewport()) == pack(WHOLE, 0.0, 1.0)
    assert bytes(device.GetScissorRect()) == pack(WHOLE)
    assert not any(bytes(device.GetMaterial()))
    assert (device.GetFVF(), device.GetStreamSource(15), device.GetStreamSourceFreq(15)) == (0, (None, 0, 0), 1)
    assert device.GetTexture(0) is device.GetIndices() is device.GetVertexDeclaration() is None


def test_every_state_gives_back_what_was_set(device):
    for getter, setter, prefix, unit in (
        (device.GetRenderState, device.SetRenderState, "D3DRS_", ()),
        (device.GetTextureStageState, device.SetTextureStageState, "D3DTSS_", (7,)),
        (device.GetSamplerState, device.SetSamplerState, "D3DSAMP_", (15,)),
    ):
        for state in states(prefix).values():
            setter(*unit, state, 1000 + state)
        assert nonzero(getter, prefix, *unit) == {name: 1000 + state for name, state in states(prefix).items()}


def test_obsolete_states_are_ignored(device):
    zbias, address_u = 47, 13  # Of Direct3D 8
    assert device.SetRenderState(zbias, 8) == device.SetTextureStageState(0, address_u, 3) == D3D_OK
    assert device.GetRenderState(zbias) in (0, 8)


def test_multiply_transform_puts_the_new_matrix_first(device):
    device.SetTransform(D3DTS_WORLD, np.diag([2, 2, 2, 1]))
    device.MultiplyTransform(D3DTS_WORLD, translation(x=3))
    assert np.frombuffer(device.GetTransform(D3DTS_WORLD), "f4")[12] == 6


def test_enabling_an_unknown_light_makes_a_white_directional_one(device):
    device.LightEnable(77, True)
    light = device.GetLight(77)
    assert (light.Type, bytes(light.Diffuse), light.Direction.z) == (D3DLIGHT_DIRECTIONAL, pack(floats(1, 1, 1, 0)), 1)
    assert device.GetLightEnable(77)


def test_an_fvf_and_a_declaration_replace_each_other(device):
    device.SetFVF(COLORED)
    assert device.GetVertexDeclaration().GetDeclaration() == (fvf_to_declaration(COLORED), 3)
    declare(device, (0, 0, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION, 0))
    assert device.GetFVF() == D3DFVF_XYZ
    declare(device, (1, 0, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION, 0))
    assert device.GetFVF() == 0


def snapshot(device):
    return {
        "cull": device.GetRenderState(D3DRS_CULLMODE),
        "light": (device.GetLight(0).Range, bool(device.GetLightEnable(0))),
        "fvf": device.GetFVF(),
        "frequency": device.GetStreamSourceFreq(1),
        "blend": device.GetRenderState(D3DRS_SRCBLEND),
        "operation": device.GetTextureStageState(1, D3DTSS_COLOROP),
        "address": device.GetSamplerState(2, D3DSAMP_ADDRESSU),
        "fog start": device.GetRenderState(D3DRS_FOGSTART),
        "coordinates": device.GetTextureStageState(0, D3DTSS_TEXCOORDINDEX),
        "texture": device.GetTexture(3),
        "stream": device.GetStreamSource(1),
        "indices": device.GetIndices(),
        "transform": bytes(device.GetTransform(D3DTS_VIEW)),
        "material": bytes(device.GetMaterial()),
        "viewport": bytes(device.GetViewport()),
        "scissor": bytes(device.GetScissorRect()),
    }


def set_everything(device, n):
    render_states(device, CULLMODE=n, SRCBLEND=n, FOGSTART=n)
    device.SetLight(0, D3DLIGHT9(D3DLIGHT_POINT, Range=n))
    device.LightEnable(0, n % 2)
    device.SetFVF(D3DFVF_XYZ | n << D3DFVF_TEXCOUNT_SHIFT)
    device.SetStreamSourceFreq(1, n)
    device.SetTextureStageState(1, D3DTSS_COLOROP, n)
    device.SetTextureStageState(0, D3DTSS_TEXCOORDINDEX, n)
    device.SetSamplerState(2, D3DSAMP_ADDRESSU, n)
    device.SetTexture(3, new_texture(device, [[RED]]))
    device.SetStreamSource(1, vertex_buffer(device, [0] * 9), 0, 4 * n)
    device.SetIndices(index_buffer(device, [0]))
    device.SetTransform(D3DTS_VIEW, translation(n))
    device.SetMaterial(D3DMATERIAL9(Power=n))
    device.SetViewport((n, 0, 4, 4, 0.0, 1.0))
    device.SetScissorRect((n, 0, 4, 4))


@pytest.mark.parametrize(
    ("kind", "held"),
    [
        (D3DSBT_VERTEXSTATE, {"cull", "light", "fvf", "frequency", "fog start", "coordinates"}),
        (D3DSBT_PIXELSTATE, {"blend", "operation", "address", "fog start", "coordinates"}),
        (D3DSBT_ALL, None),
    ],
)
@pytest.mark.parametrize("captures_again", [False, True])
def test_a_predefined_block_restores_its_own_states(device, kind, held, captures_again):
    set_everything(device, 3 if captures_again else 1)
    block = device.CreateStateBlock(kind)
    if captures_again:
        set_everything(device, 1)
        block.Capture()
    captured = snapshot(device)
    set_everything(device, 2)
    changed = snapshot(device)
    block.Apply()
    assert snapshot(device) == changed | {name: captured[name] for name in held or captured}


#: What Wine's predefined blocks restore, with CCW_STENCILFUNC, which Microsoft's page lists and Wine leaves out.
PIXEL_STATES = f"""ALPHABLENDENABLE ALPHAFUNC ALPHAREF ALPHATESTENABLE ANTIALIASEDLINEENABLE BLENDFACTOR BLENDOP
BLENDOPALPHA CCW_STENCILFAIL CCW_STENCILFUNC CCW_STENCILPASS CCW_STENCILZFAIL COLORWRITEENABLE COLORWRITEENABLE1
COLORWRITEENABLE2 COLORWRITEENABLE3 DEPTHBIAS DESTBLEND DESTBLENDALPHA DITHERENABLE FILLMODE FOGDENSITY FOGEND FOGSTART
LASTPIXEL SCISSORTESTENABLE SEPARATEALPHABLENDENABLE SHADEMODE SLOPESCALEDEPTHBIAS SRCBLEND SRCBLENDALPHA
SRGBWRITEENABLE STENCILENABLE STENCILFAIL STENCILFUNC STENCILMASK STENCILPASS STENCILREF STENCILWRITEMASK STENCILZFAIL
TEXTUREFACTOR TWOSIDEDSTENCILMODE ZENABLE ZFUNC ZWRITEENABLE {" ".join(f"WRAP{n}" for n in range(16))}""".split()
IN_BOTH = {"FOGDENSITY", "FOGEND", "FOGSTART", "SHADEMODE"}


@pytest.mark.parametrize("kind", [D3DSBT_PIXELSTATE, D3DSBT_VERTEXSTATE, D3DSBT_ALL])
def test_the_whole_membership_of_the_predefined_blocks(device, kind):
    def restored(prefix, setter, getter):
        states = {name[len(prefix) :]: n for name, n in globals().items() if name.startswith(prefix) and 0 < n < 256}
        for number in states.values():
            setter(number, 1)
        block = device.CreateStateBlock(kind)
        for number in states.values():
            setter(number, 2)
        block.Apply()
        return {name for name, number in states.items() if getter(number) == 1}, set(states)

    render, every_render = restored("D3DRS_", device.SetRenderState, device.GetRenderState)
    stage, every_stage = restored(
        "D3DTSS_", lambda *state: device.SetTextureStageState(1, *state), lambda n: device.GetTextureStageState(1, n)
    )
    sampler, every_sampler = restored(
        "D3DSAMP_", lambda *state: device.SetSamplerState(1, *state), lambda n: device.GetSamplerState(1, n)
    )
    assert (render, stage, sampler) == {
        D3DSBT_PIXELSTATE: (set(PIXEL_STATES), every_stage - {"CONSTANT"}, every_sampler - {"DMAPOFFSET"}),
        D3DSBT_VERTEXSTATE: (
            every_render - {*PIXEL_STATES, "DEBUGMONITORTOKEN"} | IN_BOTH,
            {"TEXCOORDINDEX", "TEXTURETRANSFORMFLAGS"},
            {"DMAPOFFSET"},
        ),
        D3DSBT_ALL: (every_render, every_stage, every_sampler),
    }[kind]


def test_unsetting_a_stream_keeps_its_offset_and_stride_and_a_block_restores_them(device):
    block = device.CreateStateBlock(D3DSBT_ALL)
    device.SetStreamSource(2, vertex_buffer(device, [0] * 64), 8, 20)
    device.SetStreamSource(2, None, 0, 0)
    assert device.GetStreamSource(2) == (None, 8, 20)
    block.Apply()
    assert device.GetStreamSource(2) == (None, 0, 0)


@pytest.mark.parametrize("number", [2.0, np.float32(2), 2.5, "2"])
def test_whether_a_call_is_accepted_does_not_depend_on_earlier_ones(number):
    device, data = new_device(), pack(colored_quad(RED))
    device.SetFVF(COLORED)
    calls = [
        lambda n: device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, n, data, 20),
        lambda n: device.SetVertexShaderConstantF(n, bytes(32), n),
        lambda n: device.SetStreamSource(0, buffer, 0, n),
        device.SetFVF,
    ]
    buffer = vertex_buffer(device, [data])

    def is_accepted(call):
        try:
            call(number)
        except TypeError:
            return False
        return True

    for call in calls:
        before = is_accepted(call)
        call(2)
        assert is_accepted(call) == before and not (before and number != 2)


def test_recording_leaves_the_device_alone_until_apply(device):
    set_everything(device, 1)
    before = snapshot(device)
    device.BeginStateBlock()
    set_everything(device, 2)
    block = device.EndStateBlock()
    assert snapshot(device) == before
    block.Apply()
    assert [name for name, value in snapshot(device).items() if value == before[name]] == []


def test_a_recorded_block_holds_just_what_was_set_even_if_it_changed_nothing(device):
    device.BeginStateBlock()
    render_states(device, CULLMODE=D3DCULL_CCW)
    device.SetTexture(0, None)
    block = device.EndStateBlock()
    render_states(device, CULLMODE=D3DCULL_CW, COLORWRITEENABLE=D3DCOLORWRITEENABLE_RED)
    show(device, new_texture(device, [[BLUE]]))
    block.Apply()
    fill(device, WHITE)
    assert colors(device) == {RED}
    render_states(device, CULLMODE=D3DCULL_NONE)
    block.Capture()
    render_states(device, CULLMODE=D3DCULL_CW, COLORWRITEENABLE=7)
    block.Apply()
    assert (device.GetRenderState(D3DRS_CULLMODE), device.GetRenderState(D3DRS_COLORWRITEENABLE)) == (D3DCULL_NONE, 7)


def test_a_block_restores_clip_planes_and_shader_constants(device):
    device.SetClipPlane(2, (1, 2, 3, 4))
    device.SetPixelShaderConstantF(5, (5, 6, 7, 8), 1)
    block = device.CreateStateBlock(D3DSBT_ALL)
    device.SetClipPlane(2, (0, 0, 0, 0))
    device.SetPixelShaderConstantF(5, (0, 0, 0, 0), 1)
    block.Apply()
    assert [*device.GetClipPlane(2), *np.ravel(device.GetPixelShaderConstantF(5, 1))] == [1, 2, 3, 4, 5, 6, 7, 8]


def test_blocks_cannot_be_used_while_recording(device):
    block = device.CreateStateBlock(D3DSBT_PIXELSTATE)
    device.BeginStateBlock()
    for call in (block.Apply, block.Capture, device.BeginStateBlock, lambda: device.CreateStateBlock(D3DSBT_ALL)):
        with refused("EndStateBlock"):
            call()
    assert device.EndStateBlock().Apply() == D3D_OK


@pytest.mark.parametrize("undo", ["Apply", "Reset"])
def test_a_state_can_be_set_again_after_it_was_undone(device, undo):
    block = device.CreateStateBlock(D3DSBT_ALL)
    set_everything(device, 2)
    wanted = snapshot(device)
    block.Apply() if undo == "Apply" else device.Reset(parameters())
    set_everything(device, 2)
    assert [name for name, value in snapshot(device).items() if value != wanted[name]] == [
        "texture",
        "stream",
        "indices",
    ]


def test_stages_that_do_not_exist_may_be_switched_off(device):
    for stage in range(32):
        assert device.SetTexture(stage, None) == D3D_OK
        assert device.SetTextureStageState(stage, D3DTSS_COLOROP, D3DTOP_DISABLE) == D3D_OK
    fill(device, RED)
    assert pixel(device) == RED


def test_capture_sees_that_a_light_was_never_enabled(device):
    device.BeginStateBlock()
    device.LightEnable(3, True)
    saved = device.EndStateBlock()
    device.SetLight(3, D3DLIGHT9(D3DLIGHT_DIRECTIONAL))
    saved.Capture()
    device.LightEnable(3, True)
    saved.Apply()
    assert not device.GetLightEnable(3)
