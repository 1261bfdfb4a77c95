"""Reads and writes the two files of floats that Pillow does not: Radiance HDR and PFM."""

import re

import numpy as np

from d3d2gl.api.bounds import Size
from d3d2gl.d3dx.textures.image_file import BadImage, Faces, ImageFile, check_length, check_size
from d3d2gl.d3dx.textures.names import D3DXIFF_HDR, D3DXIFF_PFM
from d3d2gl.d3dx.textures.picture import FLOAT_RGBA, Picture
from d3d2gl.formats.arrays import Floats

_MAX_HEADER_BYTES = 1 << 16
_PFM_HEADER = re.compile(rb"P([Ff])\s+(\d{1,9})\s+(\d{1,9})\s+(-?)[\d.eE+-]+(?:\r\n|\s)")
_HDR_RESOLUTION = re.compile(rb"\n\r?\n([-+])Y (\d{1,9}) ([-+])X (\d{1,9})\r?\n")
_LONGEST_RUN = 127


def _opaque(rgb: Floats) -> Faces:
    rgba = np.ones((1, *rgb.shape[:2], 4), np.float32)
    rgba[0, ..., :3] = rgb
    return [[Picture.from_floats(rgba)]]


def open_pfm(data: memoryview) -> ImageFile:
    header = _PFM_HEADER.match(data[:_MAX_HEADER_BYTES])
    if not header:
        raise BadImage("its PFM header does not give a width, a height and a scale")
    size, channels = Size(int(header[2]), int(header[3])), 3 if header[1] == b"F" else 1
    check_size(size)
    check_length(size, header.end() + size.width * size.height * channels * 4, len(data))
    values = np.ndarray((size.height, size.width, channels), "<f4" if header[4] else ">f4", data, header.end())
    return ImageFile(D3DXIFF_PFM, FLOAT_RGBA, size, lambda: _opaque(values[::-1]))


def write_pfm(rgba: Floats) -> bytes:
    return b"PF\n%d %d\n-1.0\n" % rgba.shape[1::-1] + rgba[::-1, :, :3].astype("<f4").tobytes()


def _scanline(data: bytes, offset: int, width: int) -> tuple[bytes, int]:
    """One row as RGBE texels, and where the next starts. A row is either flat or four run-length coded planes."""
    if not 8 <= width < 0x8000 or data[offset : offset + 4] != bytes([2, 2, width >> 8, width & 0xFF]):
        return data[offset : offset + 4 * width], offset + 4 * width
    planes, offset = bytearray(), offset + 4
    while len(planes) < 4 * width and offset + 1 < len(data):
        count = data[offset]
        if count > 128:
            planes += data[offset + 1 : offset + 2] * (count - 128)
            offset += 2
        else:
            planes += data[offset + 1 : offset + 1 + count]
            offset += 1 + count
    if len(planes) != 4 * width:
        return b"", offset
    return np.frombuffer(planes, np.uint8).reshape(4, width).T.tobytes(), offset


def open_hdr(data: memoryview) -> ImageFile:
    header = _HDR_RESOLUTION.search(data[:_MAX_HEADER_BYTES])
    if not header:
        raise BadImage("its Radiance header does not end in a size such as '-Y 512 +X 1024'")
    if b"FORMAT=32-bit_rle_xyze" in bytes(data[: header.start()]):
        raise BadImage("its colours are XYZE; only RGBE is supported")
    size = Size(int(header[4]), int(header[2]))
    check_size(size)
    check_length(size, header.end() + size.height * max(size.width * 8 // _LONGEST_RUN, 4), len(data))

    def read() -> Faces:
        content, offset, rows = bytes(data), header.end(), bytearray()
        for y in range(size.height):
            row, offset = _scanline(content, offset, size.width)
            if len(row) != 4 * size.width:
                raise BadImage(f"row {y} of {size.height} is cut off or damaged")
            rows += row
        rgbe = np.frombuffer(rows, np.uint8).reshape(size.height, size.width, 4)
        rgbe = rgbe[:: 1 if header[1] == b"-" else -1, :: 1 if header[3] == b"+" else -1]
        exponents = rgbe[..., 3:].astype(np.int32)
        return _opaque(np.ldexp(rgbe[..., :3].astype(np.float32), exponents - 136) * (exponents > 0))

    return ImageFile(D3DXIFF_HDR, FLOAT_RGBA, size, read)


def write_hdr(rgba: Floats) -> bytes:
    rgb = np.nan_to_num(rgba[..., :3]).clip(0, 1e38)
    brightest = rgb.max(axis=2, keepdims=True)
    exponents = np.frexp(brightest)[1]
    rgbe = np.concatenate([np.ldexp(rgb, 8 - exponents), exponents + 128], axis=2) * (brightest > 1e-32)
    header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n" % rgba.shape[:2]
    return header + bytes(rgbe.astype(np.uint8).tobytes())
