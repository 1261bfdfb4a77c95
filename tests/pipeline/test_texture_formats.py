"""What a sampler reads from each format, and what a draw writes to it."""

import pytest
from drawing import *

import d3d2gl


def code(name):
    return getattr(d3d2gl, f"D3DFMT_{name}", None) or int.from_bytes(name.encode(), "little")


def bits(size, value):
    return value.to_bytes(size, "little")


def numbers(dtype, *values):
    return np.array(values, dtype).tobytes()


#: One texel's bytes, and its colour. Missing channels read as 1, but the colour of A8 is black.
TEXELS = {
    "R8G8B8": (bits(3, 0x112233), 0xFF112233),
    "A8R8G8B8": (bits(4, 0x44112233), 0x44112233),
    "X8R8G8B8": (bits(4, 0x44112233), 0xFF112233),
    "A8B8G8R8": (bits(4, 0x44112233), 0x44332211),
    "X8B8G8R8": (bits(4, 0x44112233), 0xFF332211),
    "R5G6B5": (bits(2, 31 << 11 | 21 << 5 | 4), rgba(1, 21 / 63, 4 / 31)),
    "X1R5G5B5": (bits(2, 31 << 10 | 21 << 5 | 4), rgba(1, 21 / 31, 4 / 31)),
    "A1R5G5B5": (bits(2, 31 << 10 | 21 << 5 | 4), rgba(1, 21 / 31, 4 / 31, 0)),
    "A4R4G4B4": (bits(2, 0x4123), 0x44112233),
    "X4R4G4B4": (bits(2, 0x4123), 0xFF112233),
    "R3G3B2": (bits(1, 7 << 5 | 2 << 2 | 1), rgba(1, 2 / 7, 1 / 3)),
    "A8R3G3B2": (bits(2, 0x3300 | 7 << 5 | 2 << 2 | 1), rgba(1, 2 / 7, 1 / 3, 0.2)),
    "A8": (bits(1, 0x44), 0x44000000),
    "A2B10G10R10": (bits(4, 1 << 30 | 1023 << 20 | 682 << 10 | 341), 0x5555AAFF),
    "A2R10G10B10": (bits(4, 1 << 30 | 1023 << 20 | 682 << 10 | 341), 0x55FFAA55),
    "G16R16": (bits(4, 0x22221111), 0xFF1122FF),
    "A16B16G16R16": (bits(8, 0x4444333322221111), 0x44112233),
    "L8": (bits(1, 0x11), 0xFF111111),
    "A8L8": (bits(2, 0x4411), 0x44111111),
    "A4L4": (bits(1, 0x41), 0x44111111),
    "L16": (bits(2, 0x1111), 0xFF111111),
    "V8U8": (numbers("i1", 127, 32), rgba(1, 32 / 127, 1)),
    "L6V5U5": (bits(2, 21 << 10 | 3 << 5 | 15), rgba(1, 3 / 15, 21 / 63)),
    "X8L8V8U8": (bytes([127, 32, 204, 9]), rgba(1, 32 / 127, 0.8)),
    "Q8W8V8U8": (numbers("i1", 127, 32, -50, 64), rgba(1, 32 / 127, 0, 64 / 127)),
    "V16U16": (numbers("i2", 32767, 8192), rgba(1, 0.25, 1)),
    "A2W10V10U10": (bits(4, 1 << 30 | 1000 << 20 | 128 << 10 | 511), rgba(1, 0.25, 0, 1 / 3)),
    "Q16W16V16U16": (numbers("i2", 32767, 8192, -50, 16384), rgba(1, 0.25, 0, 0.5)),
    "CxV8U8": (numbers("i1", 76, 0), rgba(0.6, 0, 0.8)),
    "R16F": (numbers("f2", 0.2), 0xFF33FFFF),
    "G16R16F": (numbers("f2", 0.2, 0.4), 0xFF3366FF),
    "A16B16G16R16F": (numbers("f2", 0.2, 0.4, 0.6, 0.8), 0xCC336699),
    "R32F": (numbers("f4", 0.2), 0xFF33FFFF),
    "G32R32F": (numbers("f4", 0.2, 0.4), 0xFF3366FF),
    "A32B32G32R32F": (numbers("f4", 0.2, 0.4, 0.6, 0.8), 0xCC336699),
}
RED_TO_BLUE = numbers("u2", 0xF800, 0x001F) + b"\xaa" * 4  # Every texel is a third of the way.
RAMP = bytes([210, 70]) + bits(6, int("2" * 16, 8))  # Every texel is a seventh of the way: 190.
BLOCKS = {
    "DXT1": (RED_TO_BLUE, 0xFFAA0055),
    "DXT2": (b"\x44" * 8 + RED_TO_BLUE, 0x44AA0055),
    "DXT3": (b"\x44" * 8 + RED_TO_BLUE, 0x44AA0055),
    "DXT4": (RAMP + RED_TO_BLUE, 0xBEAA0055),
    "DXT5": (RAMP + RED_TO_BLUE, 0xBEAA0055),
}


@pytest.mark.parametrize("name", TEXELS)
def test_a_texel_locked_on_its_own_is_sampled_in_its_place(device, name):
    data, expected = TEXELS[name]
    texture = device.CreateTexture(3, 3, 1, 0, code(name), D3DPOOL_MANAGED)
    paint(texture, [bytes(3 * len(data))] * 3)
    blank = sample(device, texture, 0.5, 0.9, 0)
    paint(texture, [data], rect=(1, 2, 2, 3))
    assert sample(device, texture, 0.5, 0.9, 0) == near(expected)
    assert sample(device, texture, 0.1, 0.9, 0) == sample(device, texture, 0.5, 0.5, 0) == blank
    assert bytes(texture.LockRect(0, (1, 2, 2, 3), D3DLOCK_READONLY).pBits[: len(data)]) == data


@pytest.mark.parametrize("name", BLOCKS)
def test_a_block_locked_on_its_own_is_sampled_in_its_place(device, name):
    data, expected = BLOCKS[name]
    texture = device.CreateTexture(8, 8, 1, 0, code(name), D3DPOOL_MANAGED)
    paint(texture, [bytes(2 * len(data))] * 2)
    show(device, texture)
    blank = pixel(device)
    paint(texture, [data], rect=(4, 4, 8, 8))
    show(device, texture)
    assert quarters(device) == [blank, blank, blank, near(expected)]


@pytest.mark.parametrize("name", BLOCKS)
@pytest.mark.parametrize("level", [1, 2])
def test_levels_smaller_than_a_block(device, name, level):
    texture = device.CreateTexture(4, 4, 0, 0, code(name), D3DPOOL_MANAGED)
    paint(texture, [BLOCKS[name][0]], level)
    sampler_states(device, MIPFILTER=D3DTEXF_POINT, MAXMIPLEVEL=level)
    assert sample(device, texture, 0.9, 0.9, 0) == near(BLOCKS[name][1])


def test_dxt1_has_transparent_texels(device):
    texture = device.CreateTexture(4, 4, 1, 0, D3DFMT_DXT1, D3DPOOL_MANAGED)
    paint(texture, [numbers("u2", 0x001F, 0xF800) + b"\xff\xff\xaa\xaa"])
    show(device, texture)
    assert quarters(device) == [0, 0, near(0xFF800080), near(0xFF800080)]


@pytest.mark.parametrize("name", ["R5G6B5", "A8L8", "A4L4", "V8U8", "R8G8B8", "G16R16F"])
def test_cubes_and_volumes_hold_the_same_formats(device, name):
    data, expected = TEXELS[name]
    cube = device.CreateCubeTexture(3, 1, 0, code(name), D3DPOOL_MANAGED)
    write_rows(cube.LockRect(D3DCUBEMAP_FACE_NEGATIVE_Y, 0, (1, 1, 2, 2), 0), [data])
    cube.UnlockRect(D3DCUBEMAP_FACE_NEGATIVE_Y, 0)
    volume = device.CreateVolumeTexture(3, 3, 3, 1, 0, code(name), D3DPOOL_MANAGED)
    volume.LockBox(0, (1, 2, 2, 3, 1, 2), 0).pBits[: len(data)] = data
    volume.UnlockBox(0)
    assert sample(device, cube, 0, -1, 0) == near(expected)
    assert sample(device, volume, 0.5, 0.9, 0.5) == near(expected)


def palette(**entries):
    return [PALETTEENTRY(*entries.get(f"at{index}", (0, 0, 0, 255))) for index in range(256)]


def test_a_paletted_texture_follows_the_current_palette(device):
    texture = device.CreateTexture(1, 1, 1, 0, D3DFMT_P8, D3DPOOL_MANAGED)
    paint(texture, [bytes([200])])
    device.SetPaletteEntries(0, palette(at200=(0x11, 0x22, 0x33, 0x44)))
    device.SetPaletteEntries(9, palette(at200=(0, 255, 0, 255)))
    device.SetCurrentTexturePalette(0)
    show(device, texture, rect=(0, 0, 8, 8))
    device.SetCurrentTexturePalette(9)
    show(device, texture, rect=(8, 0, 16, 8))
    device.SetPaletteEntries(9, palette(at200=(0, 0, 255, 255)))
    show(device, texture, rect=(0, 8, 8, 16))
    assert quarters(device) == [0x44112233, GREEN, BLUE, BLACK]
    assert (device.GetCurrentTexturePalette(), device.GetPaletteEntries(9)[200].peBlue) == (9, 255)


def test_a8p8_has_its_own_alpha_and_colours_are_filtered_after_the_look_up(device):
    texture = device.CreateTexture(2, 1, 1, 0, D3DFMT_A8P8, D3DPOOL_MANAGED)
    paint(texture, [bytes([1, 0x20, 3, 0x60])])
    device.SetPaletteEntries(0, palette(at1=(200, 0, 0, 255), at2=(0, 255, 0, 255), at3=(0, 0, 100, 255)))
    device.SetCurrentTexturePalette(0)
    sampler_states(device, MAGFILTER=D3DTEXF_LINEAR, MINFILTER=D3DTEXF_LINEAR)
    assert sample(device, texture, 0.5, 0.5, 0) == near(0x40640032)


@pytest.mark.parametrize(("name", "data"), [("YUY2", [81, 90, 16, 240]), ("UYVY", [90, 81, 240, 16])])
def test_packed_yuv_is_converted_by_stretch_rect(device, name, data):
    surface = device.CreateOffscreenPlainSurface(2, 2, code(name), D3DPOOL_DEFAULT)
    write_rows(surface.LockRect(None, 0), [bytes(data)] * 2)
    surface.UnlockRect()
    device.StretchRect(surface, None, device.GetRenderTarget(0), None, D3DTEXF_POINT)
    assert quarters(device)[:2] == [near(RED, 2), near(rgba(1.596 * 112 / 255, 0, 0), 2)]  # BT.601


TARGET_FORMATS = (
    "A8R8G8B8 X8R8G8B8 A8B8G8R8 X8B8G8R8 R5G6B5 X1R5G5B5 A1R5G5B5 A4R4G4B4 X4R4G4B4 A2B10G10R10 A2R10G10B10 G16R16 "
    "A16B16G16R16 R16F G16R16F A16B16G16R16F R32F G32R32F A32B32G32R32F A8 L8 L16"
).split()


@pytest.mark.parametrize("name", TARGET_FORMATS)
def test_a_target_gives_back_what_was_drawn(device, name):
    color, back = TEXELS[name][1], device.GetRenderTarget(0)
    texture = target_texture(device, pixel_format=code(name))
    device.SetRenderTarget(0, texture.GetSurfaceLevel(0))
    fill(device, color)
    device.SetRenderTarget(0, back)
    assert sample(device, texture, 0.5, 0.5, 0) == near(color)


def test_float_targets_are_not_clamped(device):
    device.SetRenderTarget(0, new_target(device, pixel_format=D3DFMT_A16B16G16R16F))
    clear(device, 0)
    render_states(device, ALPHABLENDENABLE=True, DESTBLEND=D3DBLEND_ONE)
    for _ in range(3):
        fill(device, RED)
    assert read(device, dtype="f2")[0, :4].tolist() == [3, 0, 0, 3]


def depth_texture(device, name):
    """Drawn with no colour target: 0.25 in the top left quarter, and 0.75 elsewhere."""
    texture = device.CreateTexture(SIZE, SIZE, 1, D3DUSAGE_DEPTHSTENCIL, code(name), D3DPOOL_DEFAULT)
    back, depth = device.GetRenderTarget(0), device.GetDepthStencilSurface()
    device.SetRenderTarget(0, new_target(device, pixel_format=code("NULL")))
    device.SetDepthStencilSurface(texture.GetSurfaceLevel(0))
    device.Clear(0, None, D3DCLEAR_ZBUFFER, 0, 0.75, 0)
    fill(device, WHITE, (0, 0, 8, 8), z=0.25)
    device.SetRenderTarget(0, back)
    device.SetDepthStencilSurface(depth)
    return texture


@pytest.mark.parametrize("name", ["D16", "D24X8", "D24S8"])
def test_a_shadow_map_is_lit_where_the_third_coordinate_is_nearer(device, name):
    texture = depth_texture(device, name)
    places = (0.2, 0.2, 0.2), (0.2, 0.2, 0.5), (0.7, 0.2, 0.5), (0.2, 0.7, 0.8)
    assert [sample(device, texture, *place) | BLACK for place in places] == [WHITE, BLACK, WHITE, BLACK]


def test_a_filtered_shadow_map_mixes_the_comparisons(device):
    texture = depth_texture(device, "D24X8")
    sampler_states(device, MINFILTER=D3DTEXF_LINEAR, MAGFILTER=D3DTEXF_LINEAR)
    assert sample(device, texture, 0.5, 0.5, 0.5) | BLACK == near(grey(0.75))


@pytest.mark.parametrize("name", ["INTZ", "DF16", "DF24"])
def test_vendor_depth_formats_read_as_depth(device, name):
    show(device, depth_texture(device, name))
    assert [channels(color)[1] for color in quarters(device)] == [64, 191, 191, 191]


@pytest.mark.parametrize("name", [name for name in TARGET_FORMATS if name[0] != "X" and name[-1] != "F"])
def test_a_target_is_read_back_in_its_own_format(device, name):
    source = device.CreateTexture(1, 1, 1, 0, code(name), D3DPOOL_MANAGED)
    paint(source, [TEXELS[name][0]])
    device.SetRenderTarget(0, new_target(device, pixel_format=code(name)))
    show(device, source)
    assert read(device, dtype="u1").tobytes() == TEXELS[name][0] * SIZE**2


@pytest.mark.parametrize("name", TARGET_FORMATS)
@pytest.mark.parametrize("samples", [0, 4])
def test_stretch_rect_reads_a_target_as_a_sampler_does(device, name, samples):
    color, source = TEXELS[name][1], new_target(device, 4, code(name), samples)
    device.ColorFill(source, None, color)
    device.StretchRect(source, None, device.GetRenderTarget(0), None, D3DTEXF_POINT)
    assert pixel(device) == near(color)


@pytest.mark.parametrize(("name", "data"), [("ATI1", RAMP), ("ATI2", RAMP + RAMP)])
def test_one_and_two_channel_compression(device, name, data):
    texture = device.CreateTexture(4, 4, 1, 0, code(name), D3DPOOL_MANAGED)
    texture.LockRect(0).pBits[: len(data)] = data
    texture.UnlockRect(0)
    assert channels(sample(device, texture, 0.5, 0.5, 0))[1 : 1 + len(data) // 8] == (190,) * (len(data) // 8)


@pytest.mark.parametrize(("name", "block"), [("ATI1", RAMP), ("ATI2", RAMP + RAMP)])
@pytest.mark.parametrize("pool", [D3DPOOL_MANAGED, D3DPOOL_DEFAULT])
def test_those_lock_as_a_byte_a_texel_and_hold_their_blocks_one_after_another(device, name, block, pool):
    texture = device.CreateTexture(8, 8, 0, 0, code(name), pool)
    locks = [texture.LockRect(level) for level in range(4)]
    assert [lock.Pitch for lock in locks] == [8, 4, 4, 4] and len(locks[0].pBits) == 64
    locks[0].pBits[: 4 * len(block)] = bytes(3 * len(block)) + block
    locks[3].pBits[: len(block)] = block
    for level in range(4):
        texture.UnlockRect(level)
    assert [channels(sample(device, texture, u, 0.75, 0))[1] for u in (0.25, 0.75)] == [0, 190]
    assert len(texture.LockRect(0, (4, 4, 8, 8)).pBits) == 64 - 4 * 8 - 4


@pytest.mark.parametrize("name", ["YV12", "NV12"])
def test_planar_yuv_is_converted_by_stretch_rect(device, name):
    surface = device.CreateOffscreenPlainSurface(8, 2, code(name), D3DPOOL_DEFAULT)
    chroma = [240] * 4 + [90] * 4 if name == "YV12" else [90, 240] * 4
    write_rows(surface.LockRect(None, 0), [bytes([81] * 8)] * 2 + [bytes(chroma)])
    surface.UnlockRect()
    device.StretchRect(surface, None, device.GetRenderTarget(0), None, D3DTEXF_POINT)
    assert quarters(device) == [near(RED, 2)] * 4
