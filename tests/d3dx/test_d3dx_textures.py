import ctypes
import io
import struct

import numpy as np
import pytest
from d3dx_pictures import *
from PIL import Image

from d3d2gl import *
from d3d2gl.d3dx import *

RGBA = noise(8, 8)
PNG = image_file(RGBA)
POOLS = [D3DPOOL_DEFAULT, D3DPOOL_MANAGED, D3DPOOL_SYSTEMMEM, D3DPOOL_SCRATCH]


def grey(*rows):
    return image_file(np.array(rows))


def saved(texture):
    """The texels of a texture's DDS file."""
    return bytes(D3DXSaveTextureToFileInMemory(D3DXIFF_DDS, texture))[128:]


def shape_of(texture):
    desc = texture.GetLevelDesc(0)
    return desc.Width, desc.Height, texture.GetLevelCount(), desc.Format


@pytest.mark.parametrize(
    "data, options, expected",
    [
        (image_file(noise(5, 3, 3), "BMP"), {}, (8, 4, 4, D3DFMT_X8R8G8B8)),
        (image_file(noise(5, 3, 3), "BMP"), {"ColorKey": 0xFFFF00FF}, (8, 4, 4, D3DFMT_A8R8G8B8)),
        (image_file(Image.new("P", (4, 4))), {}, (4, 4, 3, D3DFMT_A8R8G8B8)),
        (grey([1, 2, 3]), {"size": D3DX_DEFAULT_NONPOW2}, (3, 1, 2, D3DFMT_L8)),
        (grey([1, 2, 3]), {"size": (16, 0), "levels": 2, "ColorKey": 1}, (16, 1, 2, D3DFMT_A8L8)),
        (dds_file(6, 6, bytes(32), fourcc(b"DXT1")), {"size": -2, "levels": D3DX_FROM_FILE}, (8, 8, 1, D3DFMT_DXT1)),
        (PNG, {"Usage": D3DUSAGE_AUTOGENMIPMAP}, (8, 8, 1, D3DFMT_A8R8G8B8)),
    ],
    ids=["24-bit", "keyed", "paletted", "any size", "given size", "whole blocks", "automatic mipmaps"],
)
def test_default_size_levels_and_format(device, data, options, expected):
    defaults = {"size": D3DX_DEFAULT, "levels": D3DX_DEFAULT, "format": D3DFMT_UNKNOWN}
    assert shape_of(load(device, data, **defaults | options)) == expected


def test_from_file_fails_if_the_size_would_change(device):
    with pytest.raises(D3DError, match="its width is 6") as caught:
        load(device, dds_file(6, 8, bytes(32), fourcc(b"DXT1")), D3DX_FROM_FILE, format=D3DFMT_FROM_FILE)
    assert caught.value.hresult == D3DERR_NOTAVAILABLE


def test_requirements(device):
    largest, default = device.GetDeviceCaps().MaxTextureWidth, D3DX_DEFAULT

    def check(*arguments, usage=0, format=D3DFMT_UNKNOWN):
        return D3DXCheckTextureRequirements(device, *arguments, usage, format, D3DPOOL_DEFAULT)

    assert check(default, default, default) == (256, 256, 9, D3DFMT_A8R8G8B8)
    assert check(None, 63, 20)[:3] == (63, 63, 6)
    assert check(0, 1 << 20, 1)[:3] == (1, largest, 1)
    assert check(5, 2, 1, format=D3DFMT_DXT5) == (8, 4, 1, D3DFMT_DXT5)
    assert check(4, 4, 1, usage=D3DUSAGE_RENDERTARGET, format=D3DFMT_DXT5)[3] == D3DFMT_A8R8G8B8
    assert D3DXCheckCubeTextureRequirements(device, 0, 0, 0, 0, D3DPOOL_MANAGED) == (256, 9, D3DFMT_A8R8G8B8)
    assert D3DXCheckVolumeTextureRequirements(device, 2, 2, 16, 0, 0, D3DFMT_L8, 1) == (2, 2, 16, 5, D3DFMT_L8)
    assert shape_of(D3DXCreateTexture(device, 16, 4, 0, 0, D3DFMT_R5G6B5, 1)) == (16, 4, 5, D3DFMT_R5G6B5)
    assert shape_of(D3DXCreateCubeTexture(device, 4, 0, 0, 0, 1)) == (4, 4, 3, D3DFMT_A8R8G8B8)
    assert D3DXCreateVolumeTexture(device, 2, 2, 8, 0, 0, 0, 1).GetLevelDesc(1).Depth == 4


@pytest.mark.parametrize(
    "filter, source, expected",
    [
        (D3DX_FILTER_NONE, [10, 20], [10, 20, 0, 0]),
        (D3DX_FILTER_NONE, [10, 20, 30], [10, 20]),
        (D3DX_FILTER_POINT, [10, 20], [10, 10, 20, 20]),
        (D3DX_FILTER_LINEAR, [0, 200], [50, 50, 150, 150]),
        (D3DX_FILTER_LINEAR | D3DX_FILTER_MIRROR_U, [0, 200], [0, 50, 150, 200]),
        (D3DX_FILTER_LINEAR, [200, 0, 40, 200], [20]),
        (D3DX_FILTER_TRIANGLE, [160, 0, 0, 0], [70, 10]),
        (D3DX_FILTER_TRIANGLE | D3DX_FILTER_MIRROR, [160, 0, 0, 0], [80, 0]),
        (D3DX_FILTER_BOX, [10, 30, 100, 200], [20, 150]),
        (D3DX_FILTER_BOX, [0, 30, 90], [15]),
        (D3DX_FILTER_BOX, [0, 200], [50, 50, 150, 150]),
        (D3DX_FILTER_BOX | D3DX_FILTER_SRGB, [0, 255], [round(255 * 0.5 ** (1 / 2.2))]),
    ],
)
def test_filters_along_both_axes(device, filter, source, expected):
    across = load(device, grey(source), (len(expected), 1), filter=filter)
    assert rgba_of(across)[0, :, 0].tolist() == expected
    down_filter = filter | (filter & D3DX_FILTER_MIRROR_U) << 1
    down = load(device, grey(*zip(source)), (1, len(expected)), filter=down_filter)
    assert rgba_of(down)[:, 0, 0].tolist() == expected


def test_a_large_picture_is_the_same_across_its_bands(device):
    picture = noise(1024, 600)
    texture = load(device, image_file(picture, "TGA"), levels=2)
    assert np.abs(rgba_of(texture, 1) - picture.reshape(300, 2, 512, 2, 4).mean(axis=(1, 3))).max() <= 0.501


def test_no_filter_leaves_the_rest_transparent(device):
    expected = np.pad(RGBA[:5, :6], ((0, 11), (0, 10), (0, 0)))
    assert np.array_equal(rgba_of(load(device, image_file(RGBA[:5, :6]), 16, filter=D3DX_FILTER_NONE)), expected)


def test_dithering_keeps_the_mean_of_a_colour_between_two_levels(device):
    flat = image_file(np.full((4, 4, 3), 4))
    blues = [
        locked_bytes(load(device, flat, format=D3DFMT_R5G6B5, filter=filter).GetSurfaceLevel(0), 2)[..., 0] & 31
        for filter in (D3DX_FILTER_POINT, D3DX_DEFAULT)
    ]
    assert (blues[0].sum(), blues[1].sum()) == (0, round(16 * 4 / 255 * 31))


def test_the_colour_key_is_applied_before_filtering(device):
    data = image_file([[[255, 0, 255], [0, 200, 0]]], "BMP")
    texture = load(device, data, levels=2, ColorKey=0xFFFF00FF)
    assert rgba_of(texture).tolist() == [[[0, 0, 0, 0], [0, 200, 0, 255]]]
    assert rgba_of(texture, 1).tolist() == [[[0, 100, 0, 128]]]


@pytest.mark.parametrize("mode, alpha", [("RGB", 0), ("RGBA", 255), ("P", 255)])
def test_a_colour_keys_alpha_counts_only_where_the_source_has_alpha_or_a_palette(device, mode, alpha):
    data = image_file(Image.new("RGB", (1, 1), "magenta").convert(mode))
    assert rgba_of(load(device, data, ColorKey=0x00FF00FF))[0, 0, 3] == alpha


def test_a_colour_key_is_rounded_to_the_sources_format(device):
    data = dds_file(2, 1, struct.pack("<2H", 0xF81F, 0xF01F), (0x40, 0, 16, 0xF800, 0x07E0, 0x001F, 0))
    assert rgba_of(load(device, data, ColorKey=0xFFFD00FD))[0, :, 3].tolist() == [0, 255]


@pytest.mark.parametrize("size", [(3, 11), (16, 5), (7, 2)])
def test_the_triangle_filter_averages_the_interpolated_source(device, size):
    picture, fine = noise(7, 5).astype(float), 200
    expected = picture
    for axis, count in enumerate(size[::-1]):
        length = expected.shape[axis]
        places = (np.arange(count * fine) + 0.5) * length / (count * fine) - 0.5

        def averaged(line, places=places, length=length):
            return np.interp(places, np.arange(length), line, period=length).reshape(-1, fine).mean(axis=1)

        expected = np.apply_along_axis(averaged, axis, expected)
    assert abs(rgba_of(load(device, image_file(picture), size, filter=D3DX_FILTER_TRIANGLE)) - expected).max() < 0.6


def test_a_multisampled_surface_can_be_loaded(device):
    surface = device.CreateRenderTarget(4, 4, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_4_SAMPLES, 0, False)
    D3DXLoadSurfaceFromFileInMemory(surface, 0, 0, data := image_file(RGBA[:4, :4]), len(data), 0, D3DX_DEFAULT, 0, 0)
    assert np.array_equal(rgba_of(load(device, D3DXSaveSurfaceToFileInMemory(D3DXIFF_PNG, surface))), RGBA[:4, :4])


def test_rows_may_overlap_in_memory(device):
    surface = device.CreateOffscreenPlainSurface(2, 2, D3DFMT_L8, D3DPOOL_SYSTEMMEM)
    D3DXLoadSurfaceFromMemory(surface, 0, 0, b"\1\2", D3DFMT_L8, 0, 0, (0, 0, 2, 2), D3DX_FILTER_NONE, 0)
    assert locked_bytes(surface, 1)[..., 0].tolist() == [[1, 2], [1, 2]]


def test_sixteen_bits_survive_a_png(device):
    texels = noise(3, 2, 8)
    wide = load(device, dds_file(3, 2, texels, fourcc(D3DFMT_A16B16G16R16)), format=D3DFMT_UNKNOWN)
    again = load(device, D3DXSaveTextureToFileInMemory(D3DXIFF_PNG, wide), format=D3DFMT_UNKNOWN)
    assert np.array_equal(locked_bytes(again.GetSurfaceLevel(0), 8), texels)


def test_unsigned_colours_span_a_signed_format(device):
    texture = load(device, image_file([[[255, 0, 0], [128, 64, 0]]]), format=D3DFMT_V8U8)
    assert struct.unpack("4b", saved(texture)) == (127, -127, 0, -63)


def test_dxt2_is_premultiplied(device):
    texture = load(device, image_file(np.full((4, 4, 4), (255, 255, 255, 85))), format=D3DFMT_DXT2)
    as_dxt3 = dds_file(4, 4, saved(texture), fourcc(b"DXT3"))
    assert rgba_of(load(device, as_dxt3))[0, 0].tolist() == pytest.approx([85] * 4, abs=4)
    as_dxt2 = dds_file(4, 4, saved(texture), fourcc(b"DXT2"))
    assert rgba_of(load(device, as_dxt2))[0, 0].tolist() == pytest.approx([255, 255, 255, 85], abs=9)


def test_source_info_and_palette_are_filled_in(device):
    info, palette, image = D3DXIMAGE_INFO(), (PALETTEENTRY * 256)(), Image.fromarray(RGBA[..., :3]).quantize(9)
    texture = load(device, image_file(image), format=D3DFMT_P8, Pool=D3DPOOL_SCRATCH, pSrcInfo=info, pPalette=palette)
    assert info == D3DXIMAGE_INFO(8, 8, 1, 1, D3DFMT_P8, D3DRTYPE_TEXTURE, D3DXIFF_PNG)
    indices = locked_bytes(texture.GetSurfaceLevel(0), 1)[..., 0]
    assert np.array_equal(np.frombuffer(palette, np.uint8).reshape(256, 4)[indices], image.convert("RGBA"))


def test_a_palette_is_made_for_a_true_colour_file(device):
    palette, colours = (PALETTEENTRY * 256)(), [[[255, 0, 0, 255], [0, 0, 255, 128]]]
    texture = load(device, image_file(colours), format=D3DFMT_P8, Pool=D3DPOOL_SCRATCH, pPalette=palette)
    assert [list(bytes(palette[index])) for index in saved(texture)[1024:]] == colours[0]


@pytest.mark.parametrize(
    "create, options, length",
    [
        (D3DXCreateTextureFromFileInMemory, {"pixel_format": fourcc(b"DXT5")}, 64 + 16 * 3),
        (D3DXCreateTextureFromFileInMemory, {"pixel_format": fourcc(b"ATI2")}, 64 + 16 * 3),
        (D3DXCreateTextureFromFileInMemory, {"pixel_format": fourcc(113)}, 85 * 8),
        (D3DXCreateCubeTextureFromFileInMemory, {"caps2": CUBE}, 85 * 4 * 6),
        (D3DXCreateVolumeTextureFromFileInMemory, {"caps2": VOLUME, "depth": 4}, (256 + 32 + 4 + 1) * 4),
    ],
)
def test_dds_keeps_its_format_mips_faces_and_slices(device, create, options, length):
    content = np.random.default_rng(1).bytes(length)
    file = dds_file(8, 8, content, levels=4, **options)
    again = D3DXSaveTextureToFileInMemory(D3DXIFF_DDS, create(device, file, len(file)))
    assert bytes(again)[128:] == content
    assert D3DXGetImageInfoFromFileInMemory(again) == D3DXGetImageInfoFromFileInMemory(file)


def test_missing_levels_are_made_and_top_levels_can_be_skipped(device):
    file, info = dds_file(4, 4, bytes([10] * 64 + [20] * 8 + [40] * 8), levels=2), D3DXIMAGE_INFO()
    assert rgba_of(D3DXCreateTextureFromFileInMemory(device, file), 2).tolist() == [[[30] * 4]]
    smaller = load(device, file, MipFilter=D3DX_SKIP_DDS_MIP_LEVELS(1, D3DX_DEFAULT), pSrcInfo=info)
    assert (rgba_of(smaller)[..., 0].tolist(), info.Width, info.MipLevels) == ([[20, 20], [40, 40]], 2, 1)


def test_a_volume_is_filtered_in_depth(device):
    file = dds_file(1, 1, [0] * 4 + [100] * 4, depth=2, caps2=VOLUME)
    assert list(saved(D3DXCreateVolumeTextureFromFileInMemory(device, file))[8:]) == [50] * 4


def test_a_flat_picture_is_not_a_cube(device):
    with pytest.raises(D3DError, match="not a cube map"):
        D3DXCreateCubeTextureFromFileInMemory(device, PNG)


def sampled(device, texture, coordinates, level=0):
    """The RGB that a draw takes from the texture."""
    device.SetTexture(0, texture)
    device.SetFVF(D3DFVF_XYZRHW | D3DFVF_TEX1 | D3DFVF_TEXCOORDSIZE3(0))
    device.SetSamplerState(0, D3DSAMP_MIPFILTER, D3DTEXF_POINT)
    device.SetSamplerState(0, D3DSAMP_MAXMIPLEVEL, level)
    corners = np.array([(x, y, 0, 1, *coordinates) for x, y in ((0, 0), (9, 0), (0, 9))], "f4")
    return drawn(device, lambda: device.DrawPrimitiveUP(D3DPT_TRIANGLELIST, 1, corners, 28))[2, 2].tolist()


@pytest.mark.parametrize("usage", [0, D3DUSAGE_DYNAMIC, D3DUSAGE_RENDERTARGET])
def test_the_default_pool_gets_every_level(device, usage):
    texture = load(device, PNG, levels=0, Pool=D3DPOOL_DEFAULT, Usage=usage)
    assert sampled(device, texture, (0.3, 0.05, 0)) == RGBA[0, 2, :3].tolist()
    assert sampled(device, texture, (0, 0, 0), level=3) == pytest.approx(RGBA[..., :3].mean(axis=(0, 1)), abs=0.6)
    assert saved(texture) == saved(load(device, PNG, levels=0))


def test_compressed_cube_and_volume_textures_in_the_default_pool(device):
    options = 0, 0, D3DFMT_UNKNOWN, D3DPOOL_DEFAULT, D3DX_DEFAULT, D3DX_DEFAULT
    file = dds_file(4, 4, (bytes(8) * 5) + b"\xe0\x07" + bytes(6), fourcc(b"DXT1"), caps2=CUBE)
    cube = D3DXCreateCubeTextureFromFileInMemoryEx(device, file, len(file), 0, *options)
    assert [sampled(device, cube, (0, 0, z), level=2) for z in (1, -1)] == [[0, 0, 0], [0, 255, 0]]
    file = dds_file(1, 1, [1, 2, 3, 4, 5, 6, 7, 8], depth=2, caps2=VOLUME)
    volume = D3DXCreateVolumeTextureFromFileInMemoryEx(device, file, len(file), 0, 0, 0, *options)
    assert sampled(device, volume, (0, 0, 0.75)) == [7, 6, 5]


@pytest.mark.parametrize("pool", POOLS)
def test_part_of_a_file_lands_in_part_of_a_surface(device, pool):
    texture = load(device, image_file(np.full((4, 4, 4), 9)), Pool=pool)
    surface, expected = texture.GetSurfaceLevel(0), np.full((4, 4, 4), 9)
    D3DXLoadSurfaceFromFileInMemory(surface, None, (1, 2, 4, 4), PNG, len(PNG), RECT(5, 0, 8, 2), D3DX_FILTER_NONE, 0)
    expected[2:, 1:] = RGBA[:2, 5:]
    assert np.array_equal(Image.open(io.BytesIO(D3DXSaveSurfaceToFileInMemory(D3DXIFF_PNG, surface))), expected)


def test_a_rectangle_may_cut_through_compressed_blocks(device):
    surface = load(device, image_file(np.full((8, 8, 3), 255)), format=D3DFMT_DXT1).GetSurfaceLevel(0)
    D3DXLoadSurfaceFromMemory(
        surface, None, (3, 3, 6, 5), b"\0", D3DFMT_L8, 1, None, (0, 0, 1, 1), D3DX_FILTER_POINT, 0
    )
    copy = device.CreateOffscreenPlainSurface(5, 3, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM)
    D3DXLoadSurfaceFromSurface(copy, None, None, surface, None, (2, 2, 7, 5), D3DX_FILTER_NONE, 0)
    assert (locked_bytes(copy)[..., 0] // 255).tolist() == [[1] * 5, [1, 0, 0, 0, 1], [1, 0, 0, 0, 1]]


def test_memory_with_a_pitch_and_a_palette(device):
    surface = device.CreateOffscreenPlainSurface(1, 2, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM)
    palette = [PALETTEENTRY(index, 0, 0, 255) for index in range(256)]
    D3DXLoadSurfaceFromMemory(surface, None, None, bytes([1, 2, 0, 3, 4]), D3DFMT_P8, 3, palette, (1, 0, 2, 2), 1, 0)
    assert locked_bytes(surface)[:, 0, 2].tolist() == [2, 4]


@pytest.mark.parametrize(
    "destination, source, pitch, filter, cause",
    [
        (None, (0, 0, 2, 3), 8, 1, "holds 16 bytes.*reach 24"),
        (None, None, 8, 1, "pSrcRect is None"),
        ((0, 0, 3, 2), (0, 0, 2, 2), 8, 1, "pDestRect.*2x2"),
        (None, (0, 0, 2, 2), 8, 7, "Filter is 0x7"),
    ],
)
def test_bad_arguments_name_their_cause(device, destination, source, pitch, filter, cause):
    surface = device.CreateOffscreenPlainSurface(2, 2, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM)
    with pytest.raises(D3DError, match=f"D3DXLoadSurfaceFromMemory: .*{cause}") as caught:
        D3DXLoadSurfaceFromMemory(surface, None, destination, bytes(16), D3DFMT_A8R8G8B8, pitch, None, source, filter)
    assert caught.value.hresult == D3DERR_INVALIDCALL


def test_volumes_load_from_memory_volumes_and_files(device, tmp_path):
    first, second = (D3DXCreateVolumeTexture(device, 2, 1, 2, 1, 0, D3DFMT_L8, D3DPOOL_MANAGED) for _ in range(2))
    source, copy = first.GetVolumeLevel(0), second.GetVolumeLevel(0)
    D3DXLoadVolumeFromMemory(source, None, None, b"\1\2-\3\4", D3DFMT_L8, 2, 3, None, (0, 0, 2, 1, 0, 2), 1, 0)
    D3DXLoadVolumeFromVolume(copy, None, None, source, None, (1, 0, 2, 1, 0, 2), D3DX_FILTER_POINT, 0)
    assert (saved(first), saved(second)) == (b"\1\2\3\4", b"\2\2\4\4")
    D3DXSaveVolumeToFile(tmp_path / "slice.dds", D3DXIFF_DDS, source, None, (0, 0, 2, 1, 0, 1))
    D3DXLoadVolumeFromFile(copy, None, (0, 0, 2, 1, 1, 2), tmp_path / "SLICE.DDS", None, D3DX_DEFAULT, 0)
    assert saved(second) == b"\2\2\1\2"


@pytest.mark.parametrize(
    "kind, channels, tolerance",
    [("BMP", 4, 0), ("DIB", 4, 0), ("TGA", 4, 0), ("PNG", 4, 0), ("DDS", 4, 0), ("PPM", 3, 0), ("PFM", 3, 0)]
    + [("HDR", 3, 1), ("JPG", 3, 8)],
)
def test_what_is_saved_loads_again(device, tmp_path, kind, channels, tolerance):
    picture = np.indices((8, 16)).sum(axis=0)[..., None] * [2, 1, 3, 4] + 50
    D3DXSaveTextureToFileW(f"{tmp_path}\\out", globals()[f"D3DXIFF_{kind}"], load(device, image_file(picture)), None)
    assert D3DXGetImageInfoFromFileA(tmp_path / "out").ImageFileFormat == globals()[f"D3DXIFF_{kind}"]
    again = rgba_of(load(device, (tmp_path / "out").read_bytes()))
    assert np.abs(again - picture)[..., :channels].max() <= tolerance


@pytest.mark.parametrize("samples", [D3DMULTISAMPLE_NONE, D3DMULTISAMPLE_4_SAMPLES])
def test_a_render_target_can_be_saved(device, samples):
    target = device.CreateRenderTarget(8, 8, D3DFMT_X8R8G8B8, samples, 0, False)
    device.ColorFill(target, None, 0x102030)
    image = Image.open(io.BytesIO(D3DXSaveSurfaceToFileInMemory(D3DXIFF_BMP, target, None, (1, 1, 4, 3))))
    assert (image.size, image.getpixel((0, 0))) == ((3, 2), (0x10, 0x20, 0x30))


def test_a_file_can_be_loaded_into_the_back_buffer(device, tmp_path):
    (tmp_path / "a.png").write_bytes(PNG)
    D3DXLoadSurfaceFromFile(device.GetRenderTarget(0), None, None, tmp_path / "a.png", None, D3DX_FILTER_POINT, 0)
    assert np.array_equal(target_rgb(device)[::8, ::8], RGBA[..., :3])


def test_filtering_starts_from_the_given_level_and_reaches_the_next_draw(device):
    file = dds_file(4, 4, bytes([10] * 64 + [20] * 8 + [40] * 8 + [0] * 4), levels=3)
    texture = D3DXCreateTextureFromFileInMemory(device, file)
    assert sampled(device, texture, (0, 0, 0), level=2) == [0] * 3
    D3DXFilterTexture(texture, None, 1, D3DX_DEFAULT)
    assert sampled(device, texture, (0, 0, 0), level=2) == [30] * 3
    D3DXFilterTexture(texture, None, D3DX_DEFAULT, D3DX_DEFAULT)
    assert set(saved(texture)) == {10}


def test_fills_are_given_texel_centres_and_sizes(device):
    def filled(fill, texture, function):
        fill(texture, function, 7)
        return np.frombuffer(saved(texture), "f4").reshape(-1, 4).tolist()

    options = 0, D3DFMT_A32B32G32R32F, D3DPOOL_SCRATCH
    flat = filled(D3DXFillTexture, D3DXCreateTexture(device, 2, 1, 0, *options), lambda at, size, n: (*at, size.x, n))
    assert flat == [[0.25, 0.5, 0.5, 7], [0.75, 0.5, 0.5, 7], [0.5, 0.5, 1, 7]]
    volume = D3DXCreateVolumeTexture(device, 1, 1, 2, 1, *options)
    deep = filled(D3DXFillVolumeTexture, volume, lambda at, size, _: D3DXVECTOR4(at, size.z))
    assert deep == [[0.5, 0.5, 0.25, 0.5], [0.5, 0.5, 0.75, 0.5]]


def test_a_filled_cube_returns_the_direction_that_it_is_sampled_in(device):
    cube = D3DXCreateCubeTexture(device, 2, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
    D3DXFillCubeTexture(cube, lambda at, size, _: (*(x / 2 + 0.5 for x in at), 1))
    for axis in range(3):
        for sign in (1, -1):
            direction = np.roll([sign, 0.5, -0.5], axis)
            assert sampled(device, cube, direction) == pytest.approx(direction * 127.5 + 127.5, abs=1)


def test_normals_lean_away_from_higher_ground(device):
    slope = load(device, grey(*[[0, 51, 102, 153]] * 2))
    normals = D3DXCreateTexture(device, 4, 2, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
    D3DXComputeNormalMap(normals, slope, None, D3DX_NORMALMAP_MIRROR, D3DX_CHANNEL_RED, 5)
    assert rgba_of(normals)[0, 1].tolist() == pytest.approx([37, 128, 218, 255], abs=1)
    D3DXComputeNormalMap(normals, slope, None, D3DX_NORMALMAP_INVERTSIGN | D3DX_NORMALMAP_COMPUTE_OCCLUSION, 16, 5)
    assert rgba_of(normals)[0, 1].tolist() == pytest.approx([218, 128, 37, 255 - 255 * 3 / 73**0.5], abs=1)


def test_no_reference_is_left_behind(device):
    before = device.AddRef()
    for pool in POOLS:
        texture = load(device, PNG, levels=0, Pool=pool)
        D3DXFilterTexture(texture, None, 0, D3DX_DEFAULT)
        assert texture.Release() == 0
    assert device.AddRef() == before + 1


def test_requirements_may_be_given_by_reference(device):
    width, height = ctypes.byref(UINT(6)), ctypes.pointer(UINT(9))
    assert D3DXCheckTextureRequirements(device, width, height, 1, 0, D3DFMT_DXT1, 1) == (8, 12, 1, D3DFMT_DXT1)
