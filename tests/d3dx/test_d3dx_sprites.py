import math

import numpy as np
import pytest
from d3dx_pictures import *

from d3d2gl import *
from d3d2gl.d3dx import *

PICTURE = noise(8, 6, 3) | 1
RED, GREEN = 0xFFFF0000, 0xFF00FF00


@pytest.fixture
def texture(device):
    return load(device, image_file(PICTURE), levels=0)


@pytest.fixture
def white(device):
    return load(device, image_file(np.full((8, 8, 3), 255)))


@pytest.fixture
def sprite(device):
    return D3DXCreateSprite(device)


def batch(device, sprite, draws, flags=0, background=0):
    def draw():
        sprite.Begin(flags)
        for arguments in draws:
            sprite.Draw(*arguments)
        sprite.End()

    return drawn(device, draw, background)


def test_texels_land_on_pixels(device, sprite, texture):
    expected = np.zeros((64, 64, 3))
    expected[:6, :8], expected[19:22, 28:32] = PICTURE, PICTURE[1:4, 2:6]
    draws = [
        (texture, None, None, None, 0xFFFFFFFF),
        (texture, RECT(2, 1, 6, 4), (2, 1, 0), D3DXVECTOR3(30, 20, 0), -1),
    ]
    assert np.abs(batch(device, sprite, draws) - expected).max() <= 1


def test_positions_are_the_targets_whatever_the_viewport(device, sprite, white):
    device.Clear(0, None, D3DCLEAR_TARGET, 0, 1.0, 0)
    device.SetViewport((10, 20, 30, 30, 0.0, 1.0))
    assert ink_box(batch(device, sprite, [(white, None, None, (6, 22, 0))])) == (10, 22, 14, 30)


@pytest.mark.parametrize("flags, expected", [(0, (255, 0, 0)), (D3DXSPRITE_ALPHABLEND, (51, 0, 204))])
def test_colour_and_blending(device, sprite, white, flags, expected):
    draws = [(white, None, None, None, D3DXCOLOR(1, 0, 0, 0.2))]
    assert batch(device, sprite, draws, flags, background=0xFF)[4, 4] == pytest.approx(expected, abs=1)


def test_each_draw_keeps_the_transform_that_it_was_made_under(device, sprite, texture):
    quarter_turn = D3DXMatrixRotationZ(math.pi / 2) * D3DXMatrixTranslation(40, 10, 0)

    def draw():
        sprite.Begin(0)
        sprite.Draw(texture)
        sprite.SetTransform(quarter_turn)
        sprite.Draw(texture)
        sprite.End()

    rgb = drawn(device, draw)
    assert np.abs(rgb[:6, :8] - PICTURE).max() <= 1
    assert np.abs(rgb[10:18, 34:40] - np.rot90(PICTURE, -1)).max() <= 1
    assert sprite.GetTransform() == quarter_turn


@pytest.mark.parametrize(
    "flags, hand, expected",
    [
        (0, "LH", [0, 0, 255]),
        (D3DXSPRITE_OBJECTSPACE | D3DXSPRITE_SORT_DEPTH_BACKTOFRONT, "LH", [255, 0, 0]),
        (D3DXSPRITE_OBJECTSPACE | D3DXSPRITE_SORT_DEPTH_FRONTTOBACK | D3DXSPRITE_SORT_TEXTURE, "LH", [0, 255, 0]),
        (D3DXSPRITE_OBJECTSPACE | D3DXSPRITE_SORT_DEPTH_BACKTOFRONT, "RH", [0, 255, 0]),
        (D3DXSPRITE_SORT_DEPTH_BACKTOFRONT, "LH", [0, 255, 0]),
        (D3DXSPRITE_SORT_DEPTH_FRONTTOBACK, "LH", [255, 0, 0]),
        (D3DXSPRITE_BILLBOARD | D3DXSPRITE_SORT_DEPTH_BACKTOFRONT, "LH", [0, 255, 0]),
    ],
)
def test_depth_sorting(device, sprite, white, flags, hand, expected):
    device.SetRenderState(D3DRS_ZENABLE, False)
    device.SetTransform(D3DTS_PROJECTION, D3DXMatrixOrthoOffCenterLH(0, 64, 64, 0, 0, 1))
    getattr(sprite, f"SetWorldView{hand}")(None, 0)
    draws = [(white, None, None, (0, 0, z), colour) for z, colour in ((0.1, RED), (0.9, GREEN), (0.5, 0xFF0000FF))]
    assert batch(device, sprite, draws, flags)[4, 4].tolist() == expected


@pytest.mark.parametrize("flags, draws", [(0, 200), (D3DXSPRITE_SORT_TEXTURE, 2)])
def test_one_device_draw_for_each_run_of_a_texture(device, texture, white, flags, draws):
    counter = DrawCounter(device)
    batch(device, D3DXCreateSprite(counter), ([(texture,)] * 20 + [(white,)] * 20) * 100, flags)
    assert counter.draws == draws


def test_a_batch_larger_than_one_draw_is_all_drawn(device, sprite, white):
    draws = [(white, (0, 0, 1, 1))] * 40000 + [(white, None, None, (50, 50, 0))]
    assert ink_box(batch(device, sprite, draws)) == (0, 0, 58, 58)


def test_a_billboard_faces_the_viewer(device, sprite, white):
    view = D3DXMatrixLookAtLH((10, 0, 0), (0, 0, 0), (0, 1, 0))
    device.SetTransform(D3DTS_VIEW, view)
    device.SetTransform(D3DTS_PROJECTION, D3DXMatrixOrthoLH(64, 64, 1, 100))
    sprite.SetWorldViewLH(None, view)
    draws = [(white, (0, 0, 8, 4), (4, 2, 0), (0, 0.25, 10.25))]
    assert not batch(device, sprite, draws, D3DXSPRITE_OBJECTSPACE).any()
    assert ink_box(batch(device, sprite, draws, D3DXSPRITE_OBJECTSPACE | D3DXSPRITE_BILLBOARD)) == (39, 30, 47, 34)


@pytest.mark.parametrize(
    "transform, box",
    [
        (D3DXMatrixRotationZ(1), (32, 28, 40, 32)),
        (D3DXMatrixScaling(2, 3, 1) * D3DXMatrixRotationY(1), (32, 20, 48, 32)),
        (D3DXMatrixScaling(1, -1, 1), (32, 32, 40, 36)),
    ],
)
def test_a_billboard_takes_its_transforms_scale_but_not_its_rotation(device, sprite, white, transform, box):
    device.SetTransform(D3DTS_PROJECTION, D3DXMatrixOrthoOffCenterLH(-31.5, 32.5, -32.5, 31.5, -10, 10))
    sprite.SetTransform(transform)
    assert ink_box(batch(device, sprite, [(white, (0, 0, 8, 4))], D3DXSPRITE_BILLBOARD)) == box


def test_z_runs_from_0_to_1_whatever_the_viewports_range(device, sprite, white):
    device.SetViewport((0, 0, 64, 64, 0.5, 1))
    assert ink_box(batch(device, sprite, [(white, None, None, (4, 4, 0.25))])) == (4, 4, 12, 12)


def test_a_squeezed_sprite_stays_sharp_along_its_other_axis(device, sprite):
    if device.GetDeviceCaps().MaxAnisotropy < 8:
        pytest.skip("the driver has no anisotropic filtering")
    stripes = load(device, image_file(np.tile(np.repeat([0, 255], 4)[:, None, None], (8, 64, 3))), levels=0)
    sprite.SetTransform(D3DXMatrixScaling(1 / 8, 1, 1))
    column = batch(device, sprite, [(stripes,)])[8:56, 4, 0]
    assert column.max() - column.min() > 200


def test_zero_is_null(device, sprite, white):
    assert ink_box(batch(device, sprite, [(white, 0, 0, 0, RED)])) == (0, 0, 8, 8)


def test_states_set_after_begin_apply_and_end_with_it(device, sprite, white):
    def draw():
        sprite.Begin(D3DXSPRITE_ALPHABLEND)
        device.SetRenderState(D3DRS_DESTBLEND, D3DBLEND_ONE)
        sprite.Draw(white, None, None, None, RED)
        sprite.End()

    assert drawn(device, draw, background=GREEN)[4, 4].tolist() == [255, 255, 0]
    assert device.GetRenderState(D3DRS_DESTBLEND) == D3DBLEND_ZERO


def test_the_applications_render_states_can_be_kept(device, sprite, white):
    device.SetRenderState(D3DRS_LIGHTING, False)
    device.SetRenderState(D3DRS_COLORWRITEENABLE, D3DCOLORWRITEENABLE_GREEN)
    assert batch(device, sprite, [(white,)], D3DXSPRITE_DONOTMODIFY_RENDERSTATE)[4, 4].tolist() == [0, 255, 0]


def test_the_state_need_not_be_saved(device, sprite, white):
    batch(device, sprite, [(white,)], D3DXSPRITE_DONOTSAVESTATE)
    assert device.GetRenderState(D3DRS_CULLMODE) == D3DCULL_NONE


def test_a_texture_lives_until_its_sprites_are_drawn(device, sprite, white):
    def draw():
        sprite.Begin(0)
        sprite.Draw(white)
        assert white.Release() == 1
        sprite.End()

    assert ink_box(drawn(device, draw)) == (0, 0, 8, 8)


def test_calls_out_of_order_are_refused_and_a_bad_draw_loses_nothing(device, sprite, white):
    for call in (lambda: sprite.Draw(white), sprite.Flush, sprite.End):
        with pytest.raises(D3DError, match="call Begin first"):
            call()

    def draw():
        sprite.Begin(0)
        sprite.Draw(white)
        with pytest.raises(D3DError, match="already begun"):
            sprite.Begin(0)
        with pytest.raises(D3DError, match="pTexture is None"):
            sprite.Draw(None)
        with pytest.raises(TypeError, match="pPosition"):
            sprite.Draw(white, None, None, ("a", 0, 0))
        sprite.End()

    assert ink_box(drawn(device, draw)) == (0, 0, 8, 8)


def draw_with_sprite(device, white):
    sprite = D3DXCreateSprite(device)
    return sprite, lambda: (sprite.Begin(D3DXSPRITE_ALPHABLEND), sprite.Draw(white), sprite.End())


def draw_with_font(device, _):
    font = D3DXCreateFont(device, 20, 0, 0, 1, False, 0, 0, 0, 0, "Arial")
    return font, lambda: font.DrawText(None, "Hello", -1, (0, 0, 64, 64), 0, 0xFFFFFFFF)


def draw_with_line(device, _):
    line = D3DXCreateLine(device)
    return line, lambda: line.Draw([(1, 1), (30, 20)], 2, 0xFFFFFFFF)


every_kind = pytest.mark.parametrize("make", [draw_with_sprite, draw_with_font, draw_with_line])


@every_kind
def test_the_applications_state_neither_shows_nor_changes(device, texture, white, make):
    _, draw = make(device, white)
    plain = drawn(device, draw)
    buffer = device.CreateVertexBuffer(64, 0, 0, D3DPOOL_MANAGED)
    render_states = {D3DRS_FILLMODE: D3DFILL_POINT, D3DRS_CULLMODE: D3DCULL_CW, D3DRS_FOGENABLE: 1, D3DRS_WRAP0: 3}
    for state, value in render_states.items():
        device.SetRenderState(state, value)
    device.SetTextureStageState(0, D3DTSS_COLOROP, D3DTOP_SUBTRACT)
    device.SetSamplerState(0, D3DSAMP_ADDRESSU, D3DTADDRESS_MIRROR)
    device.SetTransform(D3DTS_VIEW, D3DXMatrixScaling(3, 3, 3))
    device.SetTexture(0, texture)
    device.SetFVF(D3DFVF_XYZ)
    device.SetStreamSource(0, buffer, 4, 12)
    assert plain.any() and np.array_equal(drawn(device, draw), plain)
    assert {state: device.GetRenderState(state) for state in render_states} == render_states
    assert not device.GetRenderState(D3DRS_ALPHABLENDENABLE)
    assert device.GetTextureStageState(0, D3DTSS_COLOROP) == D3DTOP_SUBTRACT
    assert device.GetSamplerState(0, D3DSAMP_ADDRESSU) == D3DTADDRESS_MIRROR
    assert (device.GetTransform(D3DTS_VIEW)._11, device.GetTransform(D3DTS_PROJECTION)._11) == (3, 1)
    assert (device.GetTexture(0), device.GetFVF(), device.GetStreamSource(0)) == (texture, D3DFVF_XYZ, (buffer, 4, 12))


@every_kind
def test_drawing_goes_on_after_a_reset(device, white, make):
    drawer, draw = make(device, white)
    before = drawn(device, draw)
    drawer.OnLostDevice()
    device.Reset(device.GetSwapChain(0).GetPresentParameters())
    drawer.OnResetDevice()
    assert before.any() and np.array_equal(drawn(device, draw), before)


@every_kind
def test_release_gives_back_every_reference(device, white, make):
    before = device.AddRef()
    drawer, draw = make(device, white)
    device.BeginScene()
    draw()
    device.EndScene()
    assert drawer.GetDevice().Release() > before
    assert drawer.Release() == 0
    assert device.AddRef() == before + 1


@pytest.mark.parametrize("flags", [0, D3DXSPRITE_SORT_TEXTURE, D3DXSPRITE_SORT_DEPTH_BACKTOFRONT])
def test_sorting_keeps_each_sprite_with_its_texture_and_transform(device, sprite, texture, white, flags):
    def draw(indices, flags):
        sprite.Begin(flags)
        for index in indices:
            if index != 3:  # This one keeps the transform before it.
                sprite.SetTransform(D3DXMatrixTranslation(0, 10 * index, 0))
            sprite.Draw((texture, white)[index % 2], (0, 0, 4, 4), (1, 0, 0), (1 + 10 * index, 0, index * 7 % 5 / 5))
        sprite.End()

    apart = drawn(device, lambda: [draw([index], 0) for index in range(5)])
    assert ink_box(apart) == (0, 0, 44, 44)
    assert (drawn(device, lambda: draw(range(5), flags)) == apart).all()
