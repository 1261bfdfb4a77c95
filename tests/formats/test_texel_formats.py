import struct

import numpy as np
import pytest
from PIL import Image

from d3d2gl.formats import FORMATS, Kind, decode, encode

BY_NAME = {format.name: format for format in FORMATS.values()}


def texels(name, data, width=1, height=1, palette=None):
    format = BY_NAME[name]
    return decode(format, np.frombuffer(data, np.uint8).reshape(format.row_count(height), -1), width, height, palette)


def gradient(width, height):
    y, x = np.mgrid[:height, :width]
    along = (x + y) / (width + height)
    return np.stack([along, 1 - along, 0.2 + along / 2, 1 - along / 3], axis=-1).astype(np.float32)


@pytest.mark.parametrize(
    "name, data, expected",
    [
        ("A8R8G8B8", bytes([51, 102, 153, 204]), (0.6, 0.4, 0.2, 0.8)),
        ("X8B8G8R8", bytes([51, 102, 153, 255]), (0.2, 0.4, 0.6, 1)),
        ("R8G8B8", bytes([51, 102, 153]), (0.6, 0.4, 0.2, 1)),
        ("R5G6B5", struct.pack("<H", 3 << 11 | 21 << 5 | 31), (3 / 31, 1 / 3, 1, 1)),
        ("A1R5G5B5", struct.pack("<H", 31 << 10 | 1), (1, 0, 1 / 31, 0)),
        ("A4R4G4B4", struct.pack("<H", 0x369C), (0.4, 0.6, 0.8, 0.2)),
        ("A8R3G3B2", bytes([0b001_010_01, 51]), (1 / 7, 2 / 7, 1 / 3, 0.2)),
        ("A2R10G10B10", struct.pack("<I", 1 << 30 | 1023 << 20 | 341), (1, 0, 1 / 3, 1 / 3)),
        ("G16R16", struct.pack("<2H", 0x3333, 0x6666), (0.2, 0.4, 1, 1)),
        ("A8", bytes([51]), (0, 0, 0, 0.2)),
        ("A4L4", bytes([0x36]), (0.4, 0.4, 0.4, 0.2)),
        ("L16", struct.pack("<H", 0x3333), (0.2, 0.2, 0.2, 1)),
        ("V8U8", struct.pack("<2b", -127, 64), (-1, 64 / 127, 1, 1)),
        ("L6V5U5", struct.pack("<H", 21 << 10 | 5 << 5 | 31), (-1 / 16, 1 / 3, 1 / 3, 1)),
        ("X8L8V8U8", bytes([127, 255, 204, 255]), (1, -1 / 127, 0.8, 1)),
        ("A2W10V10U10", struct.pack("<I", 2 << 30 | 513 << 20 | 511), (1, 0, -1, 2 / 3)),
        ("Q16W16V16U16", struct.pack("<4h", 32767, 0, -32767, -1), (1, 0, -1, -1 / 32767)),
        ("CxV8U8", struct.pack("<2b", 100, 0), (100 / 127, 0, (1 - (100 / 127) ** 2) ** 0.5, 1)),
        ("G16R16F", struct.pack("<2e", -2.5, 100), (-2.5, 100, 1, 1)),
        ("R32F", struct.pack("<f", 7.25), (7.25, 1, 1, 1)),
        ("D16_LOCKABLE", struct.pack("<H", 0x3333), (0.2,) * 4),
        ("D32_LOCKABLE", struct.pack("<I", 0xFFFFFFFF), (1,) * 4),
        ("D32F_LOCKABLE", struct.pack("<f", 0.25), (0.25,) * 4),
    ],
)
def test_a_texel_reads_and_writes_as_its_name_says(name, data, expected):
    assert texels(name, data)[0, 0] == pytest.approx(expected, abs=1e-6)
    assert encode(BY_NAME[name], np.array([[expected]], np.float32)).tobytes() == data


def test_the_lowest_signed_code_is_minus_one():
    assert texels("V8U8", b"\x80\x81")[0, 0, :2].tolist() == [-1, -1]


def test_values_out_of_range_are_clamped():
    rgba = np.array([[[-3, 7, np.nan, np.inf]]], np.float32)
    assert encode(BY_NAME["A8B8G8R8"], rgba).tolist() == [[0, 255, 0, 255]]


@pytest.mark.parametrize(
    "name, row_bytes, row_count, pitch",
    [("R8G8B8", 15, 6, 16), ("DXT1", 16, 2, 16), ("ATI2", 32, 2, 32), ("UYVY", 12, 6, 12), ("NV12", 6, 9, 8)],
)
def test_sizes_of_five_by_six_texels(name, row_bytes, row_count, pitch):
    format = BY_NAME[name]
    assert (format.row_bytes(5), format.row_count(6), format.pitch(5)) == (row_bytes, row_count, pitch)


@pytest.mark.parametrize(
    "name, expected", [("D15S1", (2, 15, 1)), ("D24X4S4", (4, 24, 4)), ("D24FS8", (4, 24, 8)), ("DF16", (2, 16, 0))]
)
def test_depth_formats_know_their_bits(name, expected):
    format = BY_NAME[name]
    assert (format.block_bytes, format.depth_bits, format.stencil_bits) == expected


@pytest.mark.parametrize("format", FORMATS.values(), ids=lambda format: format.name)
def test_a_decoded_picture_survives_another_round(format):
    palette = np.random.default_rng(1).integers(0, 256, (256, 4), np.uint8)
    rows = encode(format, gradient(37, 21), palette)
    assert rows.shape == (format.row_count(21), format.row_bytes(37))
    once = decode(format, rows, 37, 21, palette)
    twice = decode(format, encode(format, once, palette), 37, 21, palette)
    assert np.abs(once - twice).max() <= {Kind.COMPRESSED: 0.04, Kind.YUV: 0.01}.get(format.kind, 1e-6)


@pytest.mark.parametrize("name", ["R8G8B8", "L8", "R5G6B5", "DXT1", "YUY2", "A16B16G16R16F"])
def test_padding_after_a_row_is_ignored(name):
    format = BY_NAME[name]
    rows = encode(format, gradient(301, 250))
    padded = np.pad(rows, ((0, 0), (0, 5)), constant_values=0x55)
    assert np.array_equal(decode(format, padded, 301, 250), decode(format, rows, 301, 250))


def test_palettes():
    palette = np.zeros((256, 4), np.uint8)
    palette[7] = 255, 51, 0, 102
    assert texels("P8", b"\7", palette=palette)[0, 0] == pytest.approx((1, 0.2, 0, 0.4))
    assert texels("A8P8", b"\7\xcc", palette=palette)[0, 0] == pytest.approx((1, 0.2, 0, 0.8))
    assert encode(BY_NAME["P8"], np.array([[[0.9, 0.3, 0, 0.5]]], np.float32), palette).tolist() == [[7]]


@pytest.mark.parametrize(
    "name, data, width, height",
    [
        ("UYVY", bytes([90, 81, 240, 81]), 2, 1),
        ("YUY2", bytes([81, 90, 81, 240]), 2, 1),
        ("NV12", bytes([81, 81, 0, 0, 81, 81, 0, 0, 90, 240, 0, 0]), 2, 2),
        ("YV12", bytes([81, 81, 0, 0, 81, 81, 0, 0, 240, 0, 90, 0]), 2, 2),
        ("R8G8_B8G8", bytes([0, 255, 0, 0]), 2, 1),
        ("G8R8_G8B8", bytes([255, 0, 0, 0]), 2, 1),
    ],
)
def test_red_in_each_shared_colour_layout(name, data, width, height):
    assert np.abs(texels(name, data, width, height) - (1, 0, 0, 1)).max() < 0.01


@pytest.mark.parametrize(
    "name, pillow_arguments, mode, order",
    [
        ("DXT1", (1, "DXT1"), "RGBA", [0, 1, 2, 3]),
        ("DXT3", (2, "DXT3"), "RGBA", [0, 1, 2, 3]),
        ("DXT5", (3, "DXT5"), "RGBA", [0, 1, 2, 3]),
        ("ATI1", (4, "BC4"), "L", [0]),
        ("ATI2", (5, "BC5"), "RGB", [1, 0]),
    ],
)
def test_random_blocks_decode_as_pillow_decodes_them(name, pillow_arguments, mode, order):
    data = np.random.default_rng(2).bytes(16 * 8 * BY_NAME[name].block_bytes)
    theirs = np.atleast_3d(Image.frombytes(mode, (64, 32), data, "bcn", pillow_arguments))[..., : len(order)]
    assert np.abs(texels(name, data, 64, 32)[..., order] * 255 - theirs).max() < 1.7


@pytest.mark.parametrize("name, channels", [("DXT1", 3), ("DXT3", 4), ("DXT5", 4), ("ATI1", 1), ("ATI2", 2)])
def test_compression_stays_close(name, channels):
    picture = gradient(30, 18)
    result = texels(name, encode(BY_NAME[name], picture).tobytes(), 30, 18)
    assert np.abs(result - picture)[..., :channels].max() < 0.04


def test_dxt1_keeps_two_colours_and_holes_exactly():
    choices = np.array([[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 0, 0]], np.float32)
    picture = choices[np.random.default_rng(3).integers(0, 3, (16, 16))]
    assert np.array_equal(texels("DXT1", encode(BY_NAME["DXT1"], picture).tobytes(), 16, 16), picture)
