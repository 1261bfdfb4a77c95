"""Reads and writes PPM files and their grey kin. Pillow would cut 16-bit colour to 8 bits."""

import codecs
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.bounds import Size
from d3d2gl.api.names import D3DFMT_L8, D3DFMT_L16, D3DFMT_R8G8B8
from d3d2gl.d3dx.textures.conversion import convert
from d3d2gl.d3dx.textures.image_file import BadImage, Faces, ImageFile, check_length, check_size
from d3d2gl.d3dx.textures.names import D3DXIFF_PPM
from d3d2gl.d3dx.textures.picture import WIDE_RGBA, Picture
from d3d2gl.formats import FORMATS, Kind

#: An editor may put a byte order mark before the two kinds that are text.
SIGNATURES = b"P2", b"P3", b"P5", b"P6", codecs.BOM_UTF8 + b"P2", codecs.BOM_UTF8 + b"P3"

_MAX_HEADER_BYTES = 1 << 16
_COMMENT = rb"#[^\r\n]*+"
_HEADER = re.compile(rb"P([2356])" + rb"(?:\s|%s)++(\d{1,9})" % _COMMENT * 3 + rb"(?:%s)?\s" % _COMMENT)
_NOT_A_NUMBER = re.compile(rb"[^\d\s].*", re.DOTALL)


def _text_samples(text: memoryview, count: int) -> NDArray[Any]:
    numbers = _NOT_A_NUMBER.sub(b"", re.sub(_COMMENT, b"", text)).strip()
    samples = np.fromstring(numbers, np.float32, sep=" ")
    if len(samples) < count:
        raise BadImage(f"the PPM data is cut off or damaged after {len(samples)} of its {count} numbers")
    return samples[:count]


def _scaled(samples: NDArray[Any], white: int, wanted: int) -> NDArray[Any]:
    if (brightest := samples.max()) > white:
        raise BadImage(f"the PPM data holds {brightest:g}, but the header gives {white} for white")
    return samples if white == wanted else (samples.astype(np.uint32) * wanted + white // 2) // white


def open_netpbm(data: memoryview) -> ImageFile:
    header = _HEADER.match(data[:_MAX_HEADER_BYTES], 0 if bytes(data[:1]) == b"P" else len(codecs.BOM_UTF8))
    if not header or not 0 < (white := int(header[4])) <= 0xFFFF:
        raise BadImage("its PPM header does not give a width, a height and a value from 1 to 65535 for white")
    size, is_colour, is_text = Size(int(header[2]), int(header[3])), header[1] in b"36", header[1] in b"23"
    check_size(size)
    count, start, sample_bytes = size.width * size.height * (3 if is_colour else 1), header.end(), 1 + (white > 0xFF)
    length = count * sample_bytes
    check_length(size, start + (2 * count - 1 if is_text else length), len(data))
    if bytes(data[start - 1 : start + 1]) == b"\r\n" and len(data) == start + length + 1:
        start += 1  # The header was written as a line of Windows text.
    narrow, wide = (FORMATS[D3DFMT_R8G8B8], WIDE_RGBA) if is_colour else (FORMATS[D3DFMT_L8], FORMATS[D3DFMT_L16])
    format = wide if sample_bytes == 2 else narrow

    def read() -> Faces:
        body = data[start:]
        samples = _text_samples(body, count) if is_text else np.frombuffer(body, f">u{sample_bytes}", count)
        texels = _scaled(samples, white, 256**sample_bytes - 1).astype(f"<u{sample_bytes}").reshape(*size[::-1], -1)
        if format is WIDE_RGBA:
            return [[Picture.from_texels(format, np.insert(texels, 3, 0xFFFF, axis=3))]]
        return [[Picture.from_texels(format, texels[..., ::-1])]]

    return ImageFile(D3DXIFF_PPM, format, size, read)


def write_ppm(picture: Picture) -> bytes:
    (width, height, _), format = picture.size, picture.format
    if format.kind in (Kind.UNORM, Kind.LUMINANCE) and format.max_channel_bits > 8:
        rgba = np.ascontiguousarray(convert(picture, WIDE_RGBA).rows).view("<u2").reshape(height, width, 4)
        return b"P6\n%d %d\n65535\n" % (width, height) + rgba[..., :3].astype(">u2").tobytes()
    bgr = convert(picture, FORMATS[D3DFMT_R8G8B8]).rows.reshape(height, width, 3)
    return b"P6\n%d %d\n255\n" % (width, height) + bgr[..., ::-1].tobytes()
