"""The readers of image files. None of this needs a device."""

import io
import random
import struct
import tracemalloc
import zlib

import numpy as np
import pytest
from d3dx_pictures import ARGB_MASKS, CUBE, VOLUME, dds_file, fourcc, image_file, noise
from PIL import Image

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.d3dx.textures.dds import write_dds
from d3d2gl.d3dx.textures.netpbm import write_ppm
from d3d2gl.d3dx.textures.picture import Picture, Size
from d3d2gl.d3dx.textures.reading import Source
from d3d2gl.formats import FORMATS, Kind

RGBA = noise(7, 5)
HDR_HEADER = b"#?RADIANCE\n# comment\nFORMAT=32-bit_rle_rgbe\n\n"
HDR_RUNS = HDR_HEADER + b"-Y 1 +X 8\n" + bytes([2, 2, 0, 8, 136, 128, 2, 64, 32, 134, 0, 136, 0, 136, 130])


def floats(data):
    return Source.from_memory(data, None).faces()[0][0].floats()[0]


def texels(data):
    return np.rint(floats(data) * 255).astype(int)


def tga_file(width, height, kind, bits, descriptor, data):
    return struct.pack("<3B9x2H2B", 0, 0, kind, width, height, bits, descriptor) + bytes(data)


@pytest.mark.parametrize(
    "kind, mode, options, format",
    [
        ("BMP", "RGB", {}, D3DFMT_R8G8B8),
        ("BMP", "RGBA", {}, D3DFMT_A8R8G8B8),
        ("BMP", "P", {}, D3DFMT_P8),
        ("BMP", "L", {}, D3DFMT_P8),
        ("BMP", "1", {}, D3DFMT_P8),
        ("DIB", "RGB", {}, D3DFMT_R8G8B8),
        ("DIB", "RGBA", {}, D3DFMT_A8R8G8B8),
        ("TGA", "RGBA", {"rle": True}, D3DFMT_A8R8G8B8),
        ("TGA", "RGB", {"orientation": 1}, D3DFMT_R8G8B8),
        ("TGA", "LA", {}, D3DFMT_A8L8),
        ("TGA", "P", {}, D3DFMT_P8),
        ("PNG", "RGB", {}, D3DFMT_X8R8G8B8),
        ("PNG", "RGB", {"transparency": tuple(RGBA[0, 0, :3].tolist())}, D3DFMT_A8R8G8B8),
        ("PNG", "P", {"transparency": bytes(range(200))}, D3DFMT_P8),
        ("PNG", "L", {"transparency": 7}, D3DFMT_A8L8),
        ("PNG", "1", {}, D3DFMT_L8),
        ("JPEG", "CMYK", {}, D3DFMT_X8R8G8B8),
        ("JPEG", "L", {"progressive": True}, D3DFMT_L8),
        ("PPM", "RGB", {}, D3DFMT_R8G8B8),
    ],
)
def test_ordinary_files_read_as_they_were_written(kind, mode, options, format):
    image = Image.fromarray(RGBA if "A" in mode else RGBA[..., :3]).convert(mode)
    data = image_file(image, kind, **options)
    info = D3DXGetImageInfoFromFileInMemory(data, len(data))
    assert (info.Width, info.Height, info.Depth, info.MipLevels, info.Format) == (7, 5, 1, 1, format)
    assert info.ImageFileFormat == globals()["D3DXIFF_" + kind.replace("JPEG", "JPG")]
    expected = Image.open(io.BytesIO(data)) if kind in ("PNG", "JPEG") else image
    assert np.array_equal(texels(data), expected.convert("RGBA"))


def test_a_bitmap_whose_spare_bytes_are_all_zero_is_opaque():
    assert (texels(image_file(RGBA * [1, 1, 1, 0], "BMP"))[..., 3] == 255).all()


def test_a_16_bit_height_map_keeps_its_precision():
    heights = np.array([[1, 300, 65535]], np.uint16)
    assert np.rint(floats(image_file(Image.fromarray(heights)))[..., 0] * 65535).tolist() == heights.tolist()


@pytest.mark.parametrize("bits, alpha_bits, alpha", [(15, 0, 255), (16, 0, 0), (16, 1, 0)])
def test_the_top_bit_of_a_16_bit_tga_is_alpha_whatever_its_header_declares(bits, alpha_bits, alpha):
    data = tga_file(2, 1, 2, bits, alpha_bits, struct.pack("<2H", 0xFC00, 0x001F))
    assert texels(data).tolist() == [[[255, 0, 0, 255], [0, 0, 255, alpha]]]


def test_a_tga_may_have_a_comment_a_palette_that_starts_late_and_run_from_the_right():
    header = struct.pack("<3B2HB4x2H2B", 2, 1, 1, 5, 2, 32, 2, 1, 8, 0x10)
    assert texels(header + b"hi" + bytes([1, 2, 3, 4, 5, 6, 7, 8, 5, 6])).tolist() == [[[7, 6, 5, 8], [3, 2, 1, 4]]]


def bitmap(bits, data, masks=(), header_bytes=40, gap=b"", offset=None, height=1, colours=0):
    header = struct.pack("<IiiHHI12xI4x", header_bytes, 2, height, 1, bits, 3 if masks else 0, colours)
    header = (header + struct.pack(f"<{len(masks)}I", *masks)).ljust(header_bytes, b"\0") + gap
    return b"BM" + struct.pack("<8xI", 14 + len(header) if offset is None else offset) + header + bytes(data)


RGB565, RED_BLUE_565 = (0xF800, 0x07E0, 0x001F), struct.pack("<2H", 0xF800, 0x001F)
RED_BLUE, RED_CLEAR = [[255, 0, 0, 255], [0, 0, 255, 255]], [[255, 0, 0, 255], [0, 0, 255, 0]]


@pytest.mark.parametrize(
    "data, format, expected",
    [
        (bitmap(16, [0, 0x7C, 0x1F, 0x80]), D3DFMT_X1R5G5B5, RED_BLUE),
        (bitmap(16, RED_BLUE_565, RGB565), D3DFMT_R5G6B5, RED_BLUE),
        (bitmap(16, [0, 0xFC, 0x1F, 0], (0x7C00, 0x3E0, 0x1F, 0x8000), 56), D3DFMT_A1R5G5B5, RED_CLEAR),
        (bitmap(16, [0x34, 0x12] * 2, (0xF00, 0xF0, 0xF, 0xF000), 124), D3DFMT_A4R4G4B4, [[34, 51, 68, 17]] * 2),
        (bitmap(32, [1, 2, 3, 4] * 2, (0xFF << 24, 0xFF0000, 0xFF00, 0xFF), 108), D3DFMT_A8R8G8B8, [[4, 3, 2, 1]] * 2),
        (bitmap(24, [0, 0, 255, 255, 0, 0, 0, 0] + [9] * 6, height=-2), D3DFMT_R8G8B8, RED_BLUE),
    ],
)  # fmt: skip
def test_a_bitmap_keeps_the_format_that_its_masks_give(data, format, expected):
    assert D3DXGetImageInfoFromFileInMemory(data).Format == format
    assert texels(data)[0].tolist() == expected


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(bitmap(16, RED_BLUE_565, RGB565, 52, offset=78), id="masks counted twice"),
        pytest.param(bitmap(16, RED_BLUE_565 + bytes(40), RGB565, 52, offset=78), id="the same, with a trailer"),
        pytest.param(bitmap(16, RED_BLUE_565, RGB565, 124, struct.pack("<3I", *RGB565)), id="masks written twice"),
        pytest.param(bitmap(16, RED_BLUE_565, RGB565, gap=bytes(30)), id="a gap"),
        pytest.param(bitmap(16, RED_BLUE_565, RGB565, offset=0), id="no offset"),
        pytest.param(
            bitmap(8, [0, 1], gap=b"\0\0\xff\0\xff\0\0\0", offset=1078, colours=2), id="a full palette counted"
        ),
    ],
)
def test_a_bitmaps_offset_is_believed_only_where_it_can_be_right(data):
    assert texels(data)[0].tolist() == RED_BLUE


def png_file(width, bits, colour_type, row, interlace=0, **chunks):
    header = struct.pack(">2I5B", width, 1, bits, colour_type, 0, 0, interlace)
    parts = {"IHDR": header, **chunks, "IDAT": zlib.compress(row), "IEND": b""}
    bodies = (kind.encode() + body for kind, body in parts.items())
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body)) for body in bodies
    )


@pytest.mark.parametrize("interlace", [0, 1])
@pytest.mark.parametrize(
    "colour_type, texel, chunks, expected",
    [
        (2, [258, 772, 65534], {}, [258, 772, 65534, 65535]),
        (2, [258, 772, 5], {"tRNS": struct.pack(">3H", 258, 772, 5)}, [258, 772, 5, 0]),
        (6, [258, 772, 5, 40001], {}, [258, 772, 5, 40001]),
        (4, [258, 772], {}, [258, 258, 258, 772]),
        (0, [258], {"tRNS": struct.pack(">H", 258)}, [258, 258, 258, 0]),
    ],
)
def test_a_png_keeps_its_16_bits(colour_type, texel, chunks, expected, interlace):
    samples = np.array(texel, ">u2").tobytes()
    # Interlaced, each texel is a pass of its own. Otherwise the second is a zero difference from the first.
    rows = (b"\0" + samples) * 2 if interlace else b"\1" + samples + bytes(len(samples))
    data = png_file(2, 16, colour_type, rows, interlace, **chunks)
    assert D3DXGetImageInfoFromFileInMemory(data).Format == D3DFMT_A16B16G16R16
    assert np.rint(floats(data) * 65535).tolist() == [[expected] * 2]


@pytest.mark.parametrize(
    "chunks, exponent",
    [
        ({"gAMA": struct.pack(">I", 100_000)}, 1 / 2.2),
        ({"gAMA": struct.pack(">I", 55_556)}, 1.8 / 2.2),
        ({"gAMA": struct.pack(">I", 45_000)}, 1),
        ({"gAMA": bytes(4)}, 1),
        ({"gAMA": struct.pack(">I", 100_000), "sRGB": b"\0"}, 1),
    ],
)
@pytest.mark.parametrize(
    "bits, colour_type, texel, palette",
    [
        (8, 6, [51, 51, 51, 102], {}),
        (8, 4, [51, 102], {}),
        (16, 4, [51, 51, 102, 102], {}),
        (8, 3, [0], {"PLTE": bytes([51] * 3), "tRNS": bytes([102])}),
    ],
)
def test_a_pngs_gamma_changes_its_colours_unless_it_is_srgb(chunks, exponent, bits, colour_type, texel, palette):
    data = png_file(1, bits, colour_type, bytes([0, *texel]), **chunks, **palette)
    assert texels(data)[0, 0].tolist() == [round(255 * 0.2**exponent)] * 3 + [102]


def test_tga_runs_may_cross_rows():
    data = tga_file(2, 2, 10, 24, 0x20, [0x82, 0, 0, 255, 0x00, 255, 0, 0])
    assert texels(data)[..., 0].tolist() == [[255, 255], [255, 0]]


def test_radiance_files():
    assert floats(HDR_RUNS)[0, :3, :3].tolist() == [[2, 1, 0], [2, 0.5, 0], [2, 0, 0]]
    flat = HDR_HEADER + b"+Y 2 +X 1\n" + bytes([128, 0, 0, 128, 9, 9, 9, 0])
    assert floats(flat)[:, 0].tolist() == [[0, 0, 0, 1], [0.5, 0, 0, 1]]


def test_pfm_files_run_from_the_bottom_up_in_either_byte_order():
    assert floats(b"PF\n1 2\n-1.0\n" + struct.pack("<6f", 1, 2, 3, 4, 5, 6))[0, 0].tolist() == [4, 5, 6, 1]
    assert floats(b"Pf 1 1 1\n" + struct.pack(">f", 2.5))[0, 0].tolist() == [2.5, 2.5, 2.5, 1]


def dx10(dxgi, misc=0):
    return struct.pack("<5I", dxgi, 3, misc, 1, 0)


@pytest.mark.parametrize(
    "pixel_format, data, format, expected",
    [
        ((0x40, 0, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000), [1, 2, 3, 4], D3DFMT_X8R8G8B8, [3, 2, 1, 255]),
        ((0x40, 0, 24, 0xFF, 0xFF00, 0xFF0000, 0), [1, 2, 3], D3DFMT_X8R8G8B8, [1, 2, 3, 255]),
        ((0x41, 0, 16, 0xF000, 0xF00, 0xF0, 0xF), [0x34, 0x12], D3DFMT_A8R8G8B8, [17, 34, 51, 68]),
        ((0x41, 0, 32, 0x3FF00000, 0xFFC00, 0x3FF, 3 << 30), [255, 3, 0, 0], D3DFMT_A2B10G10R10, [255, 0, 0, 0]),
        ((0x40, 0, 8, 0xFF, 0, 0, 0), [9], D3DFMT_L8, [9, 9, 9, 255]),
        ((0x20000, 0, 8, 0xFF, 0xFF, 0xFF, 0), [9], D3DFMT_L8, [9, 9, 9, 255]),
        ((0x20001, 0, 8, 0xFF, 0, 0, 0xFF00), [9, 5], D3DFMT_A8L8, [9, 9, 9, 5]),
        ((0x2, 0, 8, 0, 0, 0, 0xFF), [9], D3DFMT_A8, [0, 0, 0, 9]),
        ((0x20, 0, 8, 0, 0, 0, 0), [0] * 4 + [1, 2, 3, 4] + [0] * 1016 + [1], D3DFMT_P8, [1, 2, 3, 4]),
        (fourcc(b"DX10"), dx10(29) + bytes([1, 2, 3, 4]), D3DFMT_A8B8G8R8, [1, 2, 3, 4]),
        (fourcc(b"BC5U"), [7, 7] + [0] * 6 + [9, 9] + [0] * 6, D3DFMT_ATI2, [7, 9, 255, 255]),
        (fourcc(114), struct.pack("<f", 0.2), D3DFMT_R32F, [51, 255, 255, 255]),
    ],
)
def test_dds_pixel_formats_as_writers_spell_them(pixel_format, data, format, expected):
    file = dds_file(1, 1, data, pixel_format)
    assert D3DXGetImageInfoFromFileInMemory(file).Format == format
    assert texels(file)[0, 0].tolist() == expected


def test_dds_rows_may_be_padded():
    file = dds_file(2, 2, [1, 2, 0, 0, 3, 4, 0, 0], (0x20000, 0, 8, 0xFF, 0, 0, 0), pitch=4)
    assert texels(file)[..., 0].tolist() == [[1, 2], [3, 4]]


def test_a_mip_count_past_one_texel_is_cut_short():
    assert D3DXGetImageInfoFromFileInMemory(dds_file(2, 2, bytes(20), levels=9)).MipLevels == 2


@pytest.mark.parametrize(
    "format", [format for format in FORMATS.values() if format.kind is not Kind.NULL], ids=lambda format: format.name
)
def test_every_format_survives_a_dds_file(format):
    rows = noise(format.row_bytes(6), format.row_count(4), 1).reshape(1, format.row_count(4), -1)
    file = write_dds([[Picture(format, Size(6, 4), rows)]], D3DRTYPE_TEXTURE)
    read = Source.from_memory(file, None).faces()[0][0]
    assert read.format is format
    assert np.array_equal(read.rows, rows)


@pytest.mark.parametrize(
    "data, cause",
    [
        (b"GIF89a" + bytes(30), "not a BMP.*GIF89a"),
        (b"DDS " + bytes(30), "cut off inside its header"),
        (dds_file(4, 4, bytes(63)), "cut off.*192 bytes.*191"),
        (dds_file(4, 4, bytes(64), levels=3), "cut off"),
        (dds_file(0, 4, b""), "no texels"),
        (dds_file(16384, 16384, b""), "cut off"),
        (dds_file(1 << 20, 1, b""), "the limit is"),
        (dds_file(1, 1, bytes(24), caps2=0x600), "1 of its 6 faces"),
        (dds_file(4, 4, dx10(98) + bytes(16), fourcc(b"DX10")), "DXGI_FORMAT 98"),
        (dds_file(4, 4, bytes(16), fourcc(b"ETC1")), "ETC1"),
        (image_file(noise(64, 64))[:900], "PNG data is cut off"),
        (image_file(noise(64, 64, 3), "JPEG")[:900], "JPEG data is cut off"),
        (image_file(noise(64, 64, 3), "BMP")[:900], "cut off"),
        (tga_file(16000, 16000, 10, 32, 0, bytes(100)), "cut off"),
        (HDR_HEADER + b"-Y 16000 +X 16000\n", "cut off"),
        (HDR_RUNS[:-2], "row 0"),
        (b"PF\n9000 9000\n-1\n", "cut off"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_name_and_cause_before_much_is_allocated(tmp_path, data, cause):
    (tmp_path / "bad.img").write_bytes(data)
    tracemalloc.start()
    with pytest.raises(D3DError, match=rf"bad\.img: .*{cause}") as caught:
        Source.from_path(tmp_path / "bad.img").faces()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert caught.value.hresult == D3DXERR_INVALIDDATA
    assert peak < 20e6


FUZZ_SEEDS = [
    dds_file(4, 4, bytes(84 * 6), ARGB_MASKS, levels=3, caps2=CUBE),
    dds_file(5, 3, bytes(200), fourcc(b"DXT5"), levels=2, depth=2, caps2=VOLUME),
    dds_file(3, 3, bytes(1100), (0x20, 0, 8, 0, 0, 0, 0)),
    dds_file(3, 3, bytes(90), (0x40, 0, 24, 0xFF, 0xFF00, 0xFF0000, 0)),
    dds_file(4, 4, dx10(83) + bytes(99), fourcc(b"DX10")),
    dds_file(3, 3, bytes(60), fourcc(b"YV12"), levels=2),
    HDR_RUNS,
    b"PF\n1 2\n-1.0\n" + bytes(24),
    *(image_file(RGBA, kind) for kind in ("BMP", "TGA", "PNG", "DIB")),
    *(image_file(Image.fromarray(RGBA[..., :3]).quantize(5), kind) for kind in ("BMP", "TGA", "PNG")),
    *(image_file(RGBA[..., :3], kind) for kind in ("JPEG", "PPM")),
    image_file(RGBA, "TGA", rle=True),
    bitmap(16, bytes(40), RGB565, 56),
    bitmap(32, bytes(40), (1, 2, 4)),
    png_file(2, 16, 2, bytes(13), gAMA=b"\0\1\0\0", tRNS=bytes(6)),
]


def mutated(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        place = chance.randrange(min(len(data), 150))
        if chance.random() < 0.5:
            data[place] = chance.choice([0, 1, 2, 3, 8, 16, 32, 48, 255, chance.randrange(256)])
        else:
            value = chance.choice([0, 1, 7, 0xFFFF, 0xFFFFFFFF, 1 << chance.randrange(32), *FORMATS])
            data[place & ~3 : (place & ~3) + 4] = value.to_bytes(4, "little")
    return data[: chance.randint(1, len(data))] if chance.random() < 0.15 else data


@pytest.mark.parametrize("seed", range(len(FUZZ_SEEDS)))
def test_a_damaged_file_is_read_or_refused(seed):
    chance, outcomes = random.Random(seed), set()
    for _ in range(300):
        try:
            source = Source.from_memory(mutated(FUZZ_SEEDS[seed], chance), None)
            for level, picture in enumerate(source.faces()[-1]):
                assert picture.floats().shape == (*source.file.size.at_level(level)[::-1], 4)
            outcomes.add(D3D_OK)
        except D3DError as error:
            outcomes.add(error.hresult)
    assert outcomes == {D3D_OK, D3DXERR_INVALIDDATA}


@pytest.mark.parametrize("before", [b"IDAT", b"IEND"])
@pytest.mark.parametrize("kind, damage", [(b"iCCP", 0), (b"zTXt", 0), (b"tEXt", 1)])
def test_large_or_damaged_metadata_does_not_stop_a_png(before, kind, damage):
    stream, body = io.BytesIO(), b"name\0\0" + zlib.compress(bytes(3_000_000))
    Image.fromarray(RGBA).save(stream, "PNG")
    clean, chunk = stream.getvalue(), struct.pack(">I4s", len(body), kind) + body
    place = clean.index(before) - 4
    data = clean[:place] + chunk + struct.pack(">I", zlib.crc32(chunk[4:]) ^ damage) + clean[place:]
    assert np.array_equal(texels(data), RGBA)


WIDE_SAMPLES = np.array([[[0, 1, 258], [65535, 65534, 32768]]])


@pytest.mark.parametrize(
    "data",
    [
        b"P6 2 1 65535\n" + WIDE_SAMPLES.astype(">u2").tobytes(),
        b"P6\r\n2 1\r\n65535\r\n" + WIDE_SAMPLES.astype(">u2").tobytes(),
        b"P6\n# 7 7\n2 1\n65535# white\n" + WIDE_SAMPLES.astype(">u2").tobytes() + b"junk",
        b"\xef\xbb\xbfP3\r\n2 1\r\n65535\r\n0 1 258 # 9\r\n65535 65534 32768\r\n\0\x1a junk",
    ],
    ids=["binary", "Windows lines", "comments", "text from an editor"],
)
def test_a_ppm_keeps_16_bits_of_colour(data):
    assert D3DXGetImageInfoFromFileInMemory(data).Format == D3DFMT_A16B16G16R16
    assert np.array_equal(np.rint(floats(data) * 65535), np.insert(WIDE_SAMPLES, 3, 65535, axis=2))
    saved = write_ppm(Source.from_memory(data, None).faces()[0][0])
    assert saved == b"P6\n2 1\n65535\n" + WIDE_SAMPLES.astype(">u2").tobytes()


@pytest.mark.parametrize(
    "data, format, greys",
    [
        (b"P2 3 1 15 0 5 15", D3DFMT_L8, [0, 1 / 3, 1]),
        (b"P5 2 1 255\r\n\xff", D3DFMT_L8, [10 / 255, 1]),
        (b"P5 2 1 1023\n\x01\x55\x03\xff", D3DFMT_L16, [1 / 3, 1]),
        (b"P6 1 1 3\n\1\1\1", D3DFMT_R8G8B8, [1 / 3]),
        (b"P1 2 1 10", D3DFMT_L8, [0, 1]),
    ],
)
def test_a_ppms_header_says_what_is_white(data, format, greys):
    assert D3DXGetImageInfoFromFileInMemory(data).Format == format
    assert floats(data)[0, :, 1] == pytest.approx(greys)


@pytest.mark.parametrize(
    "data, cause",
    [
        (b"P6 1 1 0\n\0\0\0", "from 1 to 65535"),
        (b"P6 " + b"# #" * 9999, "does not give a width"),
        (b"P6 9000 9000 255\n\0", "cut off"),
        (b"P3 1 1 255\n1 2 -3", "after 2 of its 3"),
        (b"P3 1 1 255\n      ", "after 0 of its 3"),
        (b"P3 1 1 255\n1 2 256", "holds 256"),
        (b"P3 1 1 255\n1 2 " + b"9" * 99, "holds inf"),
    ],
    ids=range(7),
)
def test_a_damaged_ppm_is_refused_with_the_cause(data, cause):
    with pytest.raises(D3DError, match=cause):
        floats(data)
