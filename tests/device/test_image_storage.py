"""What is uploaded and kept for an image, and that nothing is lost on the way."""

import itertools
import sys

import numpy as np
import pytest
from drawing import *

from d3d2gl.api.bounds import Box
from d3d2gl.backend import framebuffers, native, probes
from d3d2gl.backend.regions import Regions
from d3d2gl.formats import yuv


def uploaded(device, work):
    before = device.counters().bytes_uploaded
    work()
    read(device)
    return device.counters().bytes_uploaded - before


def test_far_texels_are_uploaded_without_what_lies_between(device):
    texture = device.CreateTexture(1024, 1024, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
    show(device, texture)
    read(device)
    places = [(0, 0), (1023, 1023), *((20 * n + 3, 1000 - 20 * n) for n in range(40))]
    for x, y in places:
        paint(texture, [[GREEN]], rect=(x, y, x + 1, y + 1))
    assert uploaded(device, texture.PreLoad) == 4 * len(places)
    assert {sample(device, texture, (x + 0.5) / 1024, (y + 0.5) / 1024, 0) for x, y in places} == {GREEN}


def test_regions_cover_all_that_was_added_and_stay_few():
    random, regions, wanted = np.random.default_rng(5), Regions(), np.zeros((256, 256), bool)
    for left, top, width, height in random.integers(1, 120, (200, 4)).tolist():
        regions.add(Box(left, top, left + width // 20, top + height // 20))
        wanted[top : top + height // 20, left : left + width // 20] = True
        held = np.zeros_like(wanted)
        for box in regions:
            held[box.top : box.bottom, box.left : box.right] = True
        assert (held >= wanted).all() and len(regions) <= 33


def test_a_released_level_does_not_keep_its_released_texture(device):
    device.Present()
    before, levels = device.counters().gl_objects, []
    for _ in range(5):
        texture = target_texture(device)
        levels.append(texture.GetSurfaceLevel(0))
        device.ColorFill(levels[-1], None, RED)
        levels[-1].Release()
        texture.Release()
    assert device.counters().gl_objects <= before + 2  # The last framebuffer is still bound.


def interrupted(step, work):
    """Raises KeyboardInterrupt before this line, counted among those that the image code runs."""
    lines = itertools.count()

    def trace(frame, event, _):
        if event == "line" and next(lines) == step:
            raise KeyboardInterrupt
        return trace if frame.f_globals.get("__name__") in watched else None

    watched = {f"d3d2gl.backend.{name}" for name in ("textures", "regions", "transfers", "views")}
    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    except KeyboardInterrupt:
        return True
    finally:
        sys.settrace(previous)
    return False


def paletted(device):
    texture = device.CreateTexture(1, 1, 1, 0, D3DFMT_P8, D3DPOOL_MANAGED)
    device.SetPaletteEntries(0, bytes([255, 0, 0, 255]) * 256)
    device.SetCurrentTexturePalette(0)
    show(device, texture)
    device.SetPaletteEntries(0, bytes([0, 255, 0, 255]) * 256)
    return texture


def updated_target(device):
    texture = target_texture(device, 2, usage=D3DUSAGE_AUTOGENMIPMAP)
    device.UpdateTexture(new_texture(device, solid(GREEN, 2), D3DPOOL_SYSTEMMEM), texture)
    return texture


def filled_target(device):
    texture = target_texture(device, 2)
    device.ColorFill(texture.GetSurfaceLevel(0), None, GREEN)
    return texture


@pytest.mark.parametrize("srgb", [False, True])
@pytest.mark.parametrize("make", [lambda d: new_texture(d, [[GREEN]]), paletted, updated_target, filled_target])
def test_an_interrupt_at_any_line_of_a_first_use_loses_nothing(device, make, srgb):
    for step in itertools.count():
        sampler_states(device, SRGBTEXTURE=False)
        texture = make(device)
        sampler_states(device, SRGBTEXTURE=srgb)
        if not interrupted(step, lambda: show(device, texture)):  # noqa: B023
            break
        clear(device)
        show(device, texture)
        assert pixel(device) == GREEN, step
    assert step > 3


YUV_FORMATS = [D3DFMT_YV12, D3DFMT_NV12, D3DFMT_YUY2, D3DFMT_UYVY]


def noise_surface(device, code, size=64):
    """With BT.601's colours for its texels."""
    random, tall = np.random.default_rng(2), 2 if code in YUV_FORMATS[:2] else 1
    y = random.integers(0, 256, (size, size), np.uint8)
    u, v = random.integers(0, 256, (2, size // tall, size // 2), np.uint8)
    if tall == 2:
        data = y.tobytes() + (v.tobytes() + u.tobytes() if code == D3DFMT_YV12 else np.dstack([u, v]).tobytes())
    else:
        even, odd = y[:, ::2], y[:, 1::2]
        data = np.dstack([even, u, odd, v] if code == D3DFMT_YUY2 else [u, even, v, odd]).tobytes()
    surface = device.CreateOffscreenPlainSurface(size, size, code, D3DPOOL_DEFAULT)
    surface.LockRect().pBits[:] = data
    surface.UnlockRect()
    light, (u, v) = 1.164383 * (y - 16.0), (plane.repeat(tall, 0).repeat(2, 1) - 128.0 for plane in (u, v))
    rgb = light + 1.596027 * v, light - 0.391762 * u - 0.812968 * v, light + 2.017232 * u
    return surface, np.dstack(rgb).clip(0, 255)


@pytest.mark.parametrize("code", YUV_FORMATS)
def test_video_is_converted_in_the_parts_that_are_copied_and_only_once(device, monkeypatch, code):
    monkeypatch.setattr(yuv, "_BAND_TEXELS", 640)  # So that it takes several bands, the last one short.
    (surface, expected), target = noise_surface(device, code), new_target(device, 64)
    for left, top in (5, 7), (40, 3), (9, 9):
        rect = left, top, left + 7, top + 6
        assert 0 < uploaded(device, lambda: device.StretchRect(surface, rect, target, rect)) < 1000  # noqa: B023
        assert abs(surface_to_array(target)[..., :3] - expected)[top : top + 6, left : left + 7].max() < 0.75
    device.StretchRect(surface, None, target, None)
    assert abs(surface_to_array(target)[..., :3] - expected).max() < 0.75
    assert uploaded(device, lambda: device.StretchRect(surface, None, target, None)) == 0


@pytest.mark.parametrize("code", YUV_FORMATS)
def test_video_of_an_odd_size(device, code):
    surface = device.CreateOffscreenPlainSurface(5, 3, code, D3DPOOL_DEFAULT)
    device.ColorFill(surface, None, 0xFF4080C0)
    device.StretchRect(surface, None, device.GetRenderTarget(0), None, D3DTEXF_LINEAR)
    assert all(color == near(0xFF4080C0, 2) for color in colors(device))


def test_a_part_of_a_luminance_or_compressed_surface_is_stretched_from_its_place(device):
    grey_ramp = device.CreateOffscreenPlainSurface(4, 1, D3DFMT_L8, D3DPOOL_DEFAULT)
    grey_ramp.LockRect().pBits[:] = bytes([0x10, 0x20, 0x30, 0x40])
    blocks = device.CreateOffscreenPlainSurface(8, 4, D3DFMT_DXT1, D3DPOOL_DEFAULT)
    blocks.LockRect().pBits[:] = pack(0xF800, 0, 0x001F07E0, 0x04040404)
    for surface, column, expected in (grey_ramp, 2, 0xFF303030), (blocks, 5, BLUE):
        surface.UnlockRect()
        device.StretchRect(surface, (column, 0, column + 1, 1), device.GetRenderTarget(0), None)
        assert colors(device) == {expected}


def test_depth_and_stencil_as_arrays(device):
    clear(device, z=0.25, stencil=7)
    device.Clear(1, [(0, 0, 4, 2)], D3DCLEAR_STENCIL | D3DCLEAR_ZBUFFER, 0, 0.5, 200)
    surface = device.GetDepthStencilSurface()
    assert surface_to_array(surface, stencil=True)[1:3, 3].tolist() == [200, 7]
    assert surface_to_array(surface, depth=True)[1:3, 3].tolist() == pytest.approx([0.5, 0.25])
    assert not surface_to_array(device.CreateDepthStencilSurface(2, 2, D3DFMT_D16), stencil=True).any()
    with refused("no depth or stencil"):
        surface_to_array(device, depth=True)


@pytest.fixture
def strict_device(monkeypatch):
    """On a driver that renders only to the formats that OpenGL 3.3 demands."""
    with monkeypatch.context() as patch:
        patch.setattr(native, "_driver", None)
        patch.setattr(native, "refused_targets", lambda gl: probes.OPTIONAL_TARGETS)
        yield new_device()


def test_without_three_channel_targets_a_missing_alpha_still_reads_as_one(strict_device):
    device = strict_device
    for code in D3DFMT_X8R8G8B8, D3DFMT_X8B8G8R8, D3DFMT_R5G6B5, D3DFMT_X1R5G5B5, D3DFMT_X4R4G4B4:
        target, plain = device.CreateRenderTarget(SIZE, SIZE, code, 0, 0, True), new_target(device)
        device.SetRenderTarget(0, target)
        ways_to_write_alpha = [
            lambda: None,
            lambda: clear(device, 0),
            lambda: fill(device, 0),
            lambda: device.ColorFill(target, None, 0),  # noqa: B023
            lambda: device.StretchRect(plain, None, target, None),  # noqa: B023
            lambda: (memcpy(target.LockRect().pBits, bytes(2 * SIZE * SIZE)), target.UnlockRect()),  # noqa: B023
        ]
        for write in ways_to_write_alpha:
            render_states(device, ALPHABLENDENABLE=False, ZENABLE=False)
            write()
            render_states(device, ALPHABLENDENABLE=True, SRCBLEND=D3DBLEND_DESTALPHA, DESTBLEND=D3DBLEND_ZERO)
            fill(device, 0x0000FF00)
            assert surface_to_array(target)[1, 1].tolist() == [0, 255, 0, 255]


def test_a_framebuffer_that_the_driver_refuses_is_named(device, monkeypatch):
    monkeypatch.setattr(framebuffers, "_complete", set())
    monkeypatch.setattr(device._context.gl, "CheckFramebufferStatus", lambda target: 0x8CDD)
    with refused("cannot draw to G16R16", code=D3DERR_DRIVERINTERNALERROR):
        device.ColorFill(new_target(device, pixel_format=D3DFMT_G16R16), None, RED)
