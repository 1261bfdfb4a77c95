"""Clears, depth, stencil, the alpha test, blending and write masks."""

import operator

import numpy as np
import pytest
from drawing import *

COMPARISONS = {
    D3DCMP_NEVER: lambda a, b: False, D3DCMP_LESS: operator.lt, D3DCMP_EQUAL: operator.eq,
    D3DCMP_LESSEQUAL: operator.le, D3DCMP_GREATER: operator.gt, D3DCMP_NOTEQUAL: operator.ne,
    D3DCMP_GREATEREQUAL: operator.ge, D3DCMP_ALWAYS: lambda a, b: True,
}  # fmt: skip


def column(x):
    return x, 0, x + 1, SIZE


def assert_depth(device, expected, margin=0.002):
    """Brackets the depth at the centre between two test draws."""
    render_states(device, ZFUNC=D3DCMP_LESS, ZWRITEENABLE=False, DEPTHBIAS=0.0, SLOPESCALEDEPTHBIAS=0.0)
    fill(device, GREEN, z=expected - margin)
    fill(device, RED, z=expected + margin)
    assert pixel(device) == GREEN


def has_stencil(device, value):
    render_states(device, ZENABLE=False, STENCILENABLE=True, TWOSIDEDSTENCILMODE=False, STENCILWRITEMASK=0)
    render_states(device, STENCILFUNC=D3DCMP_EQUAL, STENCILREF=value, STENCILMASK=255)
    fill(device, MAGENTA)
    return covered(device, MAGENTA)


def test_clear_takes_the_first_count_rectangles(device):
    rects = [(1, 1, 3, 4), (12, 13, 99, 99), (9, 9, 7, 7), (5, 5, 7, 7)]
    device.Clear(3, rects, D3DCLEAR_TARGET, RED, 1.0, 0)
    assert covered(device) == area(1, 1, 3, 4) | area(12, 13, 16, 16)


def test_clear_stays_within_viewport_and_scissor(device):
    device.SetViewport((2, 2, 8, 8, 0.0, 1.0))
    device.SetScissorRect((4, 0, 16, 7))
    render_states(device, SCISSORTESTENABLE=True)
    clear(device, RED)
    assert covered(device) == area(4, 2, 10, 7)


def test_a_large_partial_clear_comes_in_its_turn_and_stays_in_its_image(device):
    cube = device.CreateCubeTexture(512, 2, D3DUSAGE_RENDERTARGET, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT)
    target, neighbour = cube.GetCubeMapSurface(3, 1), cube.GetCubeMapSurface(0, 1)
    device.SetDepthStencilSurface(None)
    device.SetRenderTarget(0, target)
    fill(device, RED, (0, 0, 256, 256))
    device.SetViewport((3, 5, 900, 240, 0.0, 1.0))
    device.Clear(0, None, D3DCLEAR_TARGET, 0x12345678, 1.0, 0)
    fill(device, GREEN, (10, 10, 20, 20))
    expected = np.full((256, 256), RED)
    expected[5:245, 3:], expected[10:20, 10:20] = 0x12345678, GREEN
    assert (read(device, target) == expected).all() and colors(device, neighbour) == {0}


def test_clear_ignores_write_masks(device):
    render_states(device, COLORWRITEENABLE=0, ZWRITEENABLE=False, STENCILWRITEMASK=0, STENCILENABLE=True)
    fill(device, RED)
    clear(device, 0x12345678, 0.25, 7)
    assert colors(device) == {0x12345678}
    render_states(device, COLORWRITEENABLE=15)
    assert_depth(device, 0.25)
    assert has_stencil(device, 7) == area(*WHOLE)


def test_depth_and_stencil_are_cleared_apart_and_in_parts(device):
    device.Clear(1, [(0, 0, 4, 4)], D3DCLEAR_ZBUFFER, RED, 0.0, 9)
    device.Clear(1, [(2, 2, 6, 6)], D3DCLEAR_STENCIL, RED, 0.0, 9)
    fill(device, GREEN)
    assert covered(device, BLACK) == area(0, 0, 4, 4)
    assert has_stencil(device, 9) == area(2, 2, 6, 6)


@pytest.mark.parametrize("function", COMPARISONS)
def test_depth_functions(device, function):
    fill(device, BLACK, z=0.5)
    render_states(device, ZFUNC=function)
    for x, z in enumerate((0.25, 0.5, 0.75)):
        fill(device, RED, column(x), z)
        assert (pixel(device, x) == RED) == COMPARISONS[function](z, 0.5)


@pytest.mark.parametrize("function", COMPARISONS)
def test_stencil_functions_compare_the_masked_reference_with_the_buffer(device, function):
    clear(device, stencil=0x35)
    render_states(device, STENCILENABLE=True, STENCILFUNC=function, STENCILMASK=0x0F)
    for x, reference in enumerate((0x84, 0x15, 0x06)):
        render_states(device, STENCILREF=reference)
        fill(device, RED, column(x))
        assert (pixel(device, x) == RED) == COMPARISONS[function](reference & 15, 5)


@pytest.mark.parametrize("function", COMPARISONS)
def test_alpha_functions_take_the_low_byte_of_the_reference(device, function):
    render_states(device, ALPHATESTENABLE=True, ALPHAFUNC=function, ALPHAREF=0x1280)
    for x, alpha in enumerate((0x7F, 0x80, 0x81)):
        fill(device, alpha << 24 | 0xFF, column(x))
        assert (pixel(device, x) != BLACK) == COMPARISONS[function](alpha, 0x80)


def test_the_viewport_maps_depth_into_its_range(device):
    device.SetViewport((*WHOLE, 0.2, 0.6))
    render_states(device, LIGHTING=False)
    draw(device, D3DFVF_XYZ, [floats(x, y, 0.25) for x, y in CORNERS])
    device.SetViewport((*WHOLE, 0.0, 1.0))
    assert_depth(device, 0.3)


def test_pretransformed_depth_ignores_the_range_of_the_viewport(device):
    device.SetViewport((*WHOLE, 0.2, 0.6))
    fill(device, WHITE, z=0.25)
    device.SetViewport((*WHOLE, 0.0, 1.0))
    assert_depth(device, 0.25)


@pytest.mark.parametrize("z", [-3.0, 7.0])
def test_without_a_depth_test_pretransformed_depth_never_clips(device, z):
    render_states(device, ZENABLE=False)
    fill(device, RED, z=z)
    assert colors(device) == {RED}


@pytest.mark.parametrize(("z", "expected"), [(-0.01, BLACK), (0.0, WHITE), (1.0, WHITE), (1.01, BLACK)])
def test_transformed_depth_clips_outside_zero_to_one(device, z, expected):
    render_states(device, LIGHTING=False, ZENABLE=False)
    draw(device, D3DFVF_XYZ, [floats(x, y, z) for x, y in CORNERS])
    assert colors(device) == {expected}


@pytest.mark.parametrize("depth_format", [D3DFMT_D16, D3DFMT_D24S8, D3DFMT_D24X8, D3DFMT_D32])
@pytest.mark.parametrize(("bias", "slope"), [(0.125, 0.0), (-0.125, 0.0), (0.0, 3.0), (0.0625, -1.0)])
def test_depth_bias_is_added_with_the_slope_per_pixel(device, depth_format, bias, slope):
    device.SetDepthStencilSurface(device.CreateDepthStencilSurface(SIZE, SIZE, depth_format, 0, 0, False))
    device.Clear(0, None, D3DCLEAR_ZBUFFER, 0, 1.0, 0)
    render_states(device, DEPTHBIAS=bias, SLOPESCALEDEPTHBIAS=slope)
    draw(device, COLORED, [(at(x, y, 0.25 + x / 32), WHITE) for y in (0, 16) for x in (0, 16)])
    assert_depth(device, 0.5 + bias + slope / 32)


@pytest.mark.parametrize(
    ("operation", "before", "after"),
    [
        (D3DSTENCILOP_KEEP, 5, 5), (D3DSTENCILOP_ZERO, 5, 0), (D3DSTENCILOP_REPLACE, 5, 0x42),
        (D3DSTENCILOP_INCRSAT, 5, 6), (D3DSTENCILOP_INCRSAT, 255, 255), (D3DSTENCILOP_INCR, 255, 0),
        (D3DSTENCILOP_DECRSAT, 5, 4), (D3DSTENCILOP_DECRSAT, 0, 0), (D3DSTENCILOP_DECR, 0, 255),
        (D3DSTENCILOP_INVERT, 5, 250),
    ],
)  # fmt: skip
def test_stencil_operations(device, operation, before, after):
    clear(device, stencil=before)
    render_states(device, STENCILENABLE=True, STENCILPASS=operation, STENCILREF=0x142)
    fill(device, RED)
    assert has_stencil(device, after) == area(*WHOLE)


def test_the_stencil_write_mask(device):
    clear(device, stencil=0x55)
    render_states(device, STENCILENABLE=True, STENCILPASS=D3DSTENCILOP_INVERT, STENCILWRITEMASK=0x0F)
    fill(device, RED)
    assert has_stencil(device, 0x5A) == area(*WHOLE)


@pytest.mark.parametrize("two_sided", [True, False])
@pytest.mark.parametrize(
    ("outcome", "function", "z"),
    [("PASS", D3DCMP_ALWAYS, 0.25), ("ZFAIL", D3DCMP_ALWAYS, 0.75), ("FAIL", D3DCMP_NEVER, 0.25)],
)
def test_counter_clockwise_triangles_have_their_own_stencil_states(device, two_sided, outcome, function, z):
    clear(device, z=0.5, stencil=5)
    render_states(device, STENCILENABLE=True, TWOSIDEDSTENCILMODE=two_sided, CULLMODE=D3DCULL_NONE)
    render_states(device, STENCILFUNC=function, CCW_STENCILFUNC=function)
    render_states(device, **{f"STENCIL{outcome}": D3DSTENCILOP_INCR, f"CCW_STENCIL{outcome}": D3DSTENCILOP_DECR})
    fill(device, RED, (0, 0, 8, 16), z)
    fill(device, RED, (16, 0, 8, 16), z)
    assert has_stencil(device, 6) == area(0, 0, 8 if two_sided else 16, 16)
    assert has_stencil(device, 4) == area(*WHOLE)


def test_points_and_lines_take_the_clockwise_stencil_states(device):
    render_states(device, STENCILENABLE=True, TWOSIDEDSTENCILMODE=True, CCW_STENCILFUNC=D3DCMP_NEVER, LASTPIXEL=False)
    draw(device, COLORED, [(at(3, 3), WHITE)], D3DPT_POINTLIST)
    draw(device, COLORED, [(at(3, 5), WHITE), (at(6, 5), WHITE)], D3DPT_LINELIST)
    assert covered(device) == {(3, 3)} | area(3, 5, 6, 6)


SOURCE, DESTINATION, FACTOR = 0xC0804020, 0x60306090, 0x20F08010
S, D, F = (np.array(channels(color)) / 255 for color in (SOURCE, DESTINATION, FACTOR))
BLEND_FACTORS = {
    D3DBLEND_ZERO: 0, D3DBLEND_ONE: 1, D3DBLEND_SRCCOLOR: S, D3DBLEND_INVSRCCOLOR: 1 - S, D3DBLEND_SRCALPHA: S[0],
    D3DBLEND_INVSRCALPHA: 1 - S[0], D3DBLEND_DESTALPHA: D[0], D3DBLEND_INVDESTALPHA: 1 - D[0], D3DBLEND_DESTCOLOR: D,
    D3DBLEND_INVDESTCOLOR: 1 - D, D3DBLEND_BLENDFACTOR: F, D3DBLEND_INVBLENDFACTOR: 1 - F,
}  # fmt: skip


@pytest.mark.parametrize(
    ("states", "expected"),
    [
        *(({"SRCBLEND": code}, S * factor) for code, factor in BLEND_FACTORS.items()),
        *(({"SRCBLEND": D3DBLEND_ZERO, "DESTBLEND": code}, D * factor) for code, factor in BLEND_FACTORS.items()),
        ({"SRCBLEND": D3DBLEND_SRCALPHASAT}, S * [1, *[min(S[0], 1 - D[0])] * 3]),
        ({"SRCBLEND": D3DBLEND_BOTHSRCALPHA}, S * S[0] + D * (1 - S[0])),
        ({"SRCBLEND": D3DBLEND_BOTHINVSRCALPHA}, S * (1 - S[0]) + D * S[0]),
        ({"DESTBLEND": D3DBLEND_ONE, "BLENDOP": D3DBLENDOP_SUBTRACT}, S - D),
        ({"DESTBLEND": D3DBLEND_ONE, "BLENDOP": D3DBLENDOP_REVSUBTRACT}, D - S),
        ({"BLENDOP": D3DBLENDOP_MIN}, np.minimum(S, D)),
        ({"BLENDOP": D3DBLENDOP_MAX}, np.maximum(S, D)),
        ({"SRCBLENDALPHA": D3DBLEND_ZERO}, S),
        (
            {"SEPARATEALPHABLENDENABLE": True, "DESTBLENDALPHA": D3DBLEND_ONE, "BLENDOPALPHA": D3DBLENDOP_SUBTRACT},
            [S[0] - D[0], *S[1:]],
        ),
        ({"COLORWRITEENABLE": D3DCOLORWRITEENABLE_RED | D3DCOLORWRITEENABLE_ALPHA}, [*S[:2], *D[2:]]),
    ],
)
def test_blending(device, states, expected):
    clear(device, DESTINATION)
    render_states(device, ALPHABLENDENABLE=True, BLENDFACTOR=FACTOR, **states)
    fill(device, SOURCE)
    assert pixel(device) == near(rgba(*expected[1:], expected[0]))


def test_a_target_without_alpha_blends_as_if_it_were_opaque(device):
    device.SetRenderTarget(0, new_target(device, pixel_format=D3DFMT_X8R8G8B8))
    clear(device, 0)
    render_states(device, ALPHABLENDENABLE=True, SRCBLEND=D3DBLEND_DESTALPHA)
    fill(device, SOURCE)
    assert pixel(device) | BLACK == SOURCE | BLACK


def test_srgb_writes_encode_colour_but_not_alpha(device):
    render_states(device, SRGBWRITEENABLE=True)
    fill(device, 0x80800200)
    assert pixel(device) == near(0x80BC1600)  # 1.055 * x ** (1 / 2.4) - 0.055


def test_depth_bias_leaves_points_and_lines_alone(device):
    clear(device, z=0.5)
    render_states(device, DEPTHBIAS=0.25, LASTPIXEL=False)
    draw(device, COLORED, [(at(3, 3, 0.4), WHITE)], D3DPT_POINTLIST)
    draw(device, COLORED, [(at(3, 5, 0.4), WHITE), (at(6, 5, 0.4), WHITE)], D3DPT_LINELIST)
    assert covered(device) == {(3, 3)} | area(3, 5, 6, 6)


@pytest.mark.parametrize("depth_format", [D3DFMT_D24S8, D3DFMT_D32F_LOCKABLE])
@pytest.mark.parametrize("bias", [0.001, -0.001])
@pytest.mark.parametrize("pretransformed", [True, False])
def test_the_depth_bias_adds_a_constant_at_every_depth_and_clips_nothing(device, depth_format, bias, pretransformed):
    device.SetDepthStencilSurface(depth := device.CreateDepthStencilSurface(SIZE, SIZE, depth_format, 0, 0, False))
    device.SetViewport((0, 0, SIZE, SIZE, 0, 0.5))
    render_states(device, DEPTHBIAS=bias, ZFUNC=D3DCMP_ALWAYS, LIGHTING=False)
    for z in (0.9, 0.3, 0.02, 0.0):
        device.Clear(0, None, D3DCLEAR_ZBUFFER, 0, 1.0, 0)
        if pretransformed:
            fill(device, RED, z=z)
        else:
            draw(device, D3DFVF_XYZ, [floats(x, y, z) for x, y in CORNERS])
        expected = max(z * (1 if pretransformed else 0.5) + bias, 0)
        assert surface_to_array(depth, depth=True)[8, 8] == pytest.approx(expected, abs=2e-6)
