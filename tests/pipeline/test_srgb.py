"""sRGB is decoded before filtering and blended in linear light, and the stored bytes never depend on how it is held."""

import pytest
from drawing import *

from d3d2gl.backend import views

GREY, DECODED_GREY = 0xFF808080, 0xFF373737


def decoded(value):
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def encoded(value):
    return np.where(value <= 0.0031308, 12.92 * value, 1.055 * value ** (1 / 2.4) - 0.055)


def numbers(color):
    return np.array(channels(color)[1:]) / 255


BLACK_AND_WHITE = {
    D3DFMT_A8R8G8B8: pack(BLACK, WHITE),
    D3DFMT_X8R8G8B8: pack(0, 0xFFFFFF),
    D3DFMT_R5G6B5: bytes([0, 0, 255, 255]),
    D3DFMT_A4R4G4B4: bytes([0, 0xF0, 255, 255]),
    D3DFMT_L8: bytes([0, 255]),
    D3DFMT_A8L8: bytes([0, 255, 255, 255]),
    D3DFMT_R3G3B2: bytes([0, 255]),
    D3DFMT_DXT1: pack(0x0000FFFF, 0x01010101),
}


@pytest.mark.parametrize("code", BLACK_AND_WHITE)
def test_texels_are_decoded_before_they_are_filtered(device, code):
    texture = device.CreateTexture(2, 1, 1, 0, code, D3DPOOL_MANAGED)
    paint(texture, [BLACK_AND_WHITE[code]])
    sampler_states(device, SRGBTEXTURE=True, MAGFILTER=D3DTEXF_LINEAR)
    assert sample(device, texture, 0.5, 0.5, 0) == near(GREY, 2)


def test_every_level_is_decoded_and_alpha_is_not(device):
    texture = device.CreateTexture(16, 16, 1, 0, D3DFMT_A8L8, D3DPOOL_MANAGED)
    levels = np.arange(256, dtype="u1").reshape(16, 16)
    paint(texture, [row.repeat(2).tobytes() for row in levels])
    sampler_states(device, SRGBTEXTURE=True)
    show(device, texture)
    assert abs(surface_to_array(device)[..., 1] - 255 * decoded(levels / 255)).max() <= 1.5
    assert (surface_to_array(device)[..., 3] == levels).all()


@pytest.mark.parametrize("is_target", [False, True])
def test_a_texture_is_read_both_ways_in_turn_and_in_one_draw_and_follows_changes(device, is_target):
    texture = target_texture(device, 1) if is_target else new_texture(device, [[0]])
    for color in GREY, 0xFFC04090:
        device.ColorFill(texture.GetSurfaceLevel(0), None, color) if is_target else paint(texture, [[color]])
        device.SetTexture(1, texture)
        stage_states(device, 1, COLOROP=D3DTOP_SUBTRACT, COLORARG1=D3DTA_CURRENT, COLORARG2=D3DTA_TEXTURE)
        sampler_states(device, 1, SRGBTEXTURE=True)
        assert sample(device, texture, 0, 0, 0) == near(rgba(*numbers(color) - decoded(numbers(color))))
        stage_states(device, 1, COLOROP=D3DTOP_DISABLE)
        for srgb in True, False, True, False:
            sampler_states(device, SRGBTEXTURE=srgb)
            assert sample(device, texture, 0, 0, 0) == (near(rgba(*decoded(numbers(color)))) if srgb else color)


def test_a_texture_that_is_read_both_ways_is_not_uploaded_again(device):
    texture, uploaded = new_texture(device, solid(GREY, 64)), []
    for srgb in True, False, True, False:
        sampler_states(device, SRGBTEXTURE=srgb)
        before = device.counters().bytes_uploaded
        sample(device, texture, 0, 0, 0)
        uploaded.append((device.counters().bytes_uploaded - before) // (64 * 64 * 4))
    assert uploaded == [1, 1, 0, 0]


def test_generated_levels_and_set_lod_do_not_depend_on_earlier_reads(device):
    checks = new_texture(device, [[BLACK, WHITE] * 16] * 32, usage=D3DUSAGE_AUTOGENMIPMAP)
    levels = device.CreateTexture(2, 2, 2, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
    paint(levels, [[GREY]], level=1)
    levels.SetLOD(1)
    for srgb in True, False:
        sampler_states(device, SRGBTEXTURE=srgb, MIPFILTER=D3DTEXF_POINT)
        for texture in checks, levels:
            show(device, texture)
            assert pixel(device) == near(DECODED_GREY if srgb else GREY)


def blend_half_white(device):
    render_states(device, SRGBWRITEENABLE=True, ALPHABLENDENABLE=True)
    render_states(device, SRCBLEND=D3DBLEND_SRCALPHA, DESTBLEND=D3DBLEND_INVSRCALPHA)
    fill(device, 0x80FFFFFF, (0, 0, 8, SIZE))


@pytest.mark.parametrize("code", [D3DFMT_A8R8G8B8, D3DFMT_X8R8G8B8, D3DFMT_A8B8G8R8])
@pytest.mark.parametrize("samples", [0, 4])
def test_blending_is_in_linear_light_and_leaves_the_other_pixels_alone(device, code, samples):
    device.SetRenderTarget(0, new_target(device, pixel_format=code, samples=samples))
    device.SetDepthStencilSurface(None)
    fill(device, 0xFF804020)
    blend_half_white(device)
    render_states(device, SRGBWRITEENABLE=False, ALPHABLENDENABLE=False)
    fill(device, 0xFF102030, (12, 0, SIZE, SIZE))
    row, share = surface_to_array(device)[4, :, :3], 0x80 / 255
    assert row[4].tolist() == pytest.approx(255 * encoded(share + (1 - share) * decoded(numbers(0xFF804020))), abs=1.5)
    assert row[[10, 14]].tolist() == [[0x80, 0x40, 0x20], [0x10, 0x20, 0x30]]


@pytest.mark.parametrize("copies_samples", [True, False])
def test_the_first_srgb_draw_keeps_the_samples_or_at_least_their_mean(device, monkeypatch, copies_samples):
    if not copies_samples:
        monkeypatch.setattr(views, "_copy_samples", lambda *textures: False)
    device.Reset(parameters(MultiSampleType=D3DMULTISAMPLE_4_SAMPLES, EnableAutoDepthStencil=False))
    render_states(device, MULTISAMPLEMASK=0b0011)
    fill(device, WHITE)
    render_states(device, SRGBWRITEENABLE=True)
    fill(device, RED)
    assert surface_to_array(device)[8, 8, :2].tolist() == pytest.approx(
        [128, 0] if copies_samples else [191, 64], abs=1
    )


def test_the_gamma_ramp_takes_the_stored_bytes(device):
    blend_half_white(device)
    back, shown = device.GetRenderTarget(0), new_target(device)
    device.ColorFill(back, None, GREY)
    ramp = np.tile(np.arange(256, dtype="<u2") * 257, 3).tobytes()
    device._gate.admit("test", lambda: device._renderer.passes.apply_gamma(back._storage, shown._storage, ramp))
    assert colors(device, shown) == {GREY}


def test_copies_fills_locks_and_the_front_buffer_keep_the_bytes(device):
    target, other = device.CreateRenderTarget(SIZE, SIZE, D3DFMT_A8R8G8B8, 0, 0, True), new_target(device, 8)
    back = device.GetRenderTarget(0)
    for surface in target, back:
        device.SetRenderTarget(0, surface)
        blend_half_white(device)
    device.ColorFill(target, None, GREY)
    device.StretchRect(target, None, other, None, D3DTEXF_LINEAR)
    device.StretchRect(other, None, back, None, D3DTEXF_LINEAR)
    device.Present()
    front = new_surface(device, solid(0, SIZE))
    device.GetFrontBufferData(0, front)
    assert set(contents(target).ravel()) == colors(device, other) == set(contents(front).ravel()) == {GREY}


def test_a_clear_is_encoded_once(device):
    render_states(device, SRGBWRITEENABLE=True)
    fill(device, RED)
    clear(device, DECODED_GREY)
    assert pixel(device) == near(GREY)


def test_a_float_target_beside_it_is_not_encoded(device):
    device.SetRenderTarget(0, new_target(device, pixel_format=D3DFMT_A32B32G32R32F))
    render_states(device, SRGBWRITEENABLE=True)
    fill(device, GREY)
    assert surface_to_array(device, floats=True)[8, 8, 0] == pytest.approx(0x80 / 255)


@pytest.mark.parametrize(("reads", "writes"), [(True, False), (False, True), (True, True)])
def test_a_target_that_samples_itself(device, reads, writes):
    texture = target_texture(device)
    device.SetRenderTarget(0, texture.GetSurfaceLevel(0))
    clear(device, GREY)
    render_states(device, SRGBWRITEENABLE=writes)
    sampler_states(device, SRGBTEXTURE=reads)
    level = numbers(GREY)
    for _ in range(2):
        show(device, texture)
        level = decoded(level) if reads else level
        level = encoded(level) if writes else level
        assert pixel(device) == near(rgba(*level), 2)


def test_the_caps_say_so(device):
    assert device.GetDeviceCaps().PrimitiveMiscCaps & D3DPMISCCAPS_POSTBLENDSRGBCONVERT
