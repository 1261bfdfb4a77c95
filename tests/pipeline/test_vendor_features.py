"""What Direct3D 9's drivers added: Fetch4, alpha to coverage, RESZ, and the ways of drawing and reading depth."""

import pytest
from drawing import *

from d3d2gl.backend import textures, transfers
from d3d2gl.d3dx import D3DXAssembleShader

GET4, GET1, ATOC, A2M1, A2M0, RESZ = (MAKEFOURCC(*code) for code in ("GET4", "GET1", "ATOC", "A2M1", "A2M0", "RESZ"))


def pixel_shader(device, instruction="texld r0, t0, s0"):
    code, _ = D3DXAssembleShader(f"ps_2_0\ndcl t0\ndcl_2d s0\n{instruction}\nmov oC0, r0")
    device.SetPixelShader(device.CreatePixelShader(code))


def one_channel(device, code=D3DFMT_L8):
    texture = device.CreateTexture(3, 2, 2, 0, code, D3DPOOL_MANAGED)
    paint(texture, [bytes([0x10, 0x20, 0x30]), bytes([0x40, 0x50, 0x60])])
    return texture


@pytest.mark.parametrize("code", [D3DFMT_L8, D3DFMT_A8])
@pytest.mark.parametrize(
    ("u", "address", "expected"),
    [
        (0.1, D3DTADDRESS_WRAP, 0x10204050),
        (0.9, D3DTADDRESS_WRAP, 0x30106040),
        (0.9, D3DTADDRESS_CLAMP, 0x30306060),
        (0.1, D3DTADDRESS_CLAMP, 0x10204050),
    ],
)
def test_fetch4_gives_a_texel_and_its_three_neighbours(device, code, u, address, expected):
    pixel_shader(device)
    sampler_states(device, MIPMAPLODBIAS=GET4, ADDRESSU=address, ADDRESSV=address, MIPFILTER=D3DTEXF_POINT)
    assert sample(device, one_channel(device, code), u, 0.1, 0) == expected


def test_fetch4_lasts_until_get1_and_needs_point_sampling_and_one_channel(device):
    pixel_shader(device)
    texture, four, one = one_channel(device), 0x20305060, 0xFF202020
    steps = [
        ({"MIPMAPLODBIAS": GET4}, four),
        ({"MIPMAPLODBIAS": -0.5}, four),
        ({"MAGFILTER": D3DTEXF_LINEAR}, one),
        ({"MAGFILTER": D3DTEXF_POINT}, four),
        ({"MIPMAPLODBIAS": GET1}, one),
        ({"MIPMAPLODBIAS": GET4}, four),
    ]
    for states, expected in steps:
        sampler_states(device, **states)
        assert sample(device, texture, 0.5, 0.25, 0) == near(expected), states
    assert sample(device, new_texture(device, [[0x10203040]]), 0, 0, 0) == 0x10203040


def depth_texture(device, code=D3DFMT_INTZ):
    texture = device.CreateTexture(SIZE, SIZE, 1, D3DUSAGE_DEPTHSTENCIL, code, D3DPOOL_DEFAULT)
    device.SetDepthStencilSurface(texture.GetSurfaceLevel(0))
    device.Clear(0, None, D3DCLEAR_ZBUFFER, 0, 0.8, 0)
    return texture


def test_fetch4_of_a_df24_shadow_map_switched_by_a_state_block(device):
    device.BeginStateBlock()
    sampler_states(device, MIPMAPLODBIAS=GET4)
    block, texture = device.EndStateBlock(), depth_texture(device, D3DFMT_DF24)
    fill(device, RED, (0, 0, 8, 8), z=0.2)
    device.SetDepthStencilSurface(None)
    pixel_shader(device)
    assert sample(device, texture, 7.5 / SIZE, 7.5 / SIZE, 0) == 0xFF330000
    block.Apply()
    assert sample(device, texture, 7.5 / SIZE, 7.5 / SIZE, 0) == 0x33CCCCCC


def test_the_attached_depth_texture_is_read_from_a_copy_that_is_renewed_only_after_writes(device, monkeypatch):
    copies = []
    monkeypatch.setattr(transfers, "blit", lambda *arguments: copies.append(textures.blit(*arguments)))
    texture = depth_texture(device)

    def seen(times=1):
        render_states(device, ZWRITEENABLE=False, ZFUNC=D3DCMP_ALWAYS)
        return {sample(device, texture, 0.5, 0.5, 0) & 0xFF for _ in range(times)}

    assert (seen(3), len(copies)) == ({0xCC}, 1)
    render_states(device, ZWRITEENABLE=True)
    device.SetTexture(0, None)
    fill(device, RED, z=0.4)
    assert (seen(3), len(copies)) == ({0x66}, 2)
    device.Clear(0, None, D3DCLEAR_ZBUFFER, 0, 0.2, 0)
    assert seen() == {0x33}
    render_states(device, ZWRITEENABLE=True)
    assert [sample(device, texture, 0.5, 0.5, 0) & 0xFF for _ in range(2)] == [0x33, near(0x80)]


def test_a_masked_one_texel_target_does_not_shrink_a_depth_pass(device):
    back, dummy, depth = device.GetRenderTarget(0), new_target(device, 1), device.GetDepthStencilSurface()
    device.SetRenderTarget(0, dummy)
    device.SetViewport((0, 0, SIZE, SIZE, 0, 1))
    for mask, z, reached in (0xF, 0.8, 1), (0, 0.6, SIZE * SIZE), (0xF, 0.4, 1):
        render_states(device, COLORWRITEENABLE=mask)
        fill(device, grey(z), z=z)
        assert np.isclose(surface_to_array(depth, depth=True), z).sum() == reached
    assert colors(device, dummy) == {grey(0.4)} and colors(device, back) == {BLACK}


@pytest.fixture
def multisampled(device):
    device.Reset(parameters(MultiSampleType=D3DMULTISAMPLE_4_SAMPLES))
    return device


def half_covered(device):
    """The green of a half-transparent quad over black, without blending."""
    clear(device)
    fill(device, 0x7F00FF00)
    return round(surface_to_array(device)[..., 1].mean() / 255, 1)


def test_alpha_to_coverage_by_nvidias_convention_replaces_the_alpha_test(multisampled):
    render_states(multisampled, ADAPTIVETESS_Y=ATOC, ALPHAFUNC=D3DCMP_GREATER, ALPHAREF=200)
    assert half_covered(multisampled) == 1
    render_states(multisampled, ALPHATESTENABLE=True)
    assert half_covered(multisampled) == 0.5
    render_states(multisampled, ADAPTIVETESS_Y=D3DFMT_UNKNOWN)
    assert half_covered(multisampled) == 0
    render_states(multisampled, ADAPTIVETESS_Y=ATOC)
    multisampled.SetRenderTarget(0, new_target(multisampled))
    assert half_covered(multisampled) == 0


def test_alpha_to_coverage_by_amds_convention_leaves_the_point_size_alone(multisampled):
    for value, expected in (A2M1, 0.5), (4.0, 0.5), (A2M0, 1):
        render_states(multisampled, POINTSIZE=value)
        assert half_covered(multisampled) == expected
    clear(multisampled)
    draw(multisampled, COLORED, [(at(7.5, 7.5), WHITE)], D3DPT_POINTLIST)
    assert (surface_to_array(multisampled)[..., 0] == 255).sum() == 16


def test_resz_resolves_depth_into_the_first_texture(multisampled):
    texture = multisampled.CreateTexture(SIZE, SIZE, 1, D3DUSAGE_DEPTHSTENCIL, D3DFMT_INTZ, D3DPOOL_DEFAULT)
    multisampled.SetTexture(0, texture)
    for z in 0.25, 0.75:
        clear(multisampled, z=z)
        render_states(multisampled, POINTSIZE=0x7FA05000)
        assert surface_to_array(texture, depth=True) == pytest.approx(z)


def test_resz_leaves_the_threads_context_as_it_was(device):
    device.SetTexture(0, device.CreateTexture(SIZE, SIZE, 1, D3DUSAGE_DEPTHSTENCIL, D3DFMT_INTZ, D3DPOOL_DEFAULT))
    render_states(device, POINTSIZE=0x7FA05000)
    assert not device._context.native.is_current()


@pytest.mark.parametrize(("code", "usage"), [(ATOC, 0), (RESZ, D3DUSAGE_RENDERTARGET)])
def test_features_are_offered_as_formats_that_cannot_be_created(device, code, usage):
    assert device.GetDirect3D().CheckDeviceFormat(0, 1, D3DFMT_X8R8G8B8, usage, D3DRTYPE_SURFACE, code) == D3D_OK
    with refused("not a format for images"):
        new_target(device, pixel_format=code)


def test_the_depth_unit_is_exact_on_a_driver_that_reads_depth_coarsely(monkeypatch):
    read_depth, device = transfers.read_depth, new_device()
    with monkeypatch.context() as patch:
        patch.setattr(transfers, "read_depth", lambda image: np.floor(read_depth(image) * 65535) / 65535)
        render_states(device, DEPTHBIAS=0.25)
        clear(device)
        fill(device, RED, z=0.5)
    assert surface_to_array(device.GetDepthStencilSurface(), depth=True) == pytest.approx(0.75, abs=2e-4)
