"""What D3DX makes of a PNG file beyond what Pillow does: 16 bits to a channel, and gamma."""

import struct
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from d3d2gl.api.bounds import Size
from d3d2gl.api.names import *
from d3d2gl.d3dx.textures.conversion import convert
from d3d2gl.d3dx.textures.image_file import Faces, ImageFile
from d3d2gl.d3dx.textures.names import D3DXIFF_PNG
from d3d2gl.d3dx.textures.picture import WIDE_RGBA, Picture
from d3d2gl.d3dx.textures.pillow_files import damage_reported, open_with_pillow

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_CHUNK, _HEADER = struct.Struct(">I4s"), struct.Struct(">2I2B2xB")
_GREY, _RGB, _GREY_ALPHA, _RGBA = 0, 2, 4, 6
_SCREEN_GAMMA = 2.2
_LEAST_CORRECTION = 0.05  # As in libpng, which D3DX uses
#: Pillow keeps 8 bits, so it decodes twice. Its mode, and the raw modes that give the high and the low bytes.
_BYTE_PLANES = {_RGB: ("RGB", "RGB;16B", "RGB;16L"), _RGBA: ("RGBA", "RGBA;16B", "RGBA;16L")}


def _chunks(data: memoryview) -> Iterator[tuple[bytes, memoryview]]:
    """Each chunk's kind and all its bytes. The last has whatever remains of the file."""
    offset = len(_SIGNATURE)
    while offset + _CHUNK.size <= len(data):
        length, kind = _CHUNK.unpack_from(data, offset)
        if kind == b"IEND" or not kind.isalpha():
            break
        yield kind, data[offset : offset + _CHUNK.size + length + 4]
        offset += _CHUNK.size + length + 4
    yield b"IEND", data[offset:]


def _wide_texels(size: Size, bodies: dict[bytes, bytearray]) -> NDArray[np.uint16]:
    """[y, x, RGBA] of a file with 16 bits to a channel."""
    *_, colour_type, interlace = _HEADER.unpack_from(bodies[b"IHDR"])

    def decoded(mode: str, raw_mode: str) -> NDArray[Any]:
        return np.asarray(Image.frombytes(mode, size[:2], bytes(bodies[b"IDAT"]), "zip", raw_mode, interlace))

    if colour_type in _BYTE_PLANES:
        mode, high, low = _BYTE_PLANES[colour_type]
        samples = decoded(mode, high).astype(np.uint16) << 8 | decoded(mode, low)
    else:  # Grey, with or without alpha, fits Pillow's 16-bit and 32-bit texels as it lies.
        samples = (decoded("LA", "LA") if colour_type == _GREY else decoded("RGBA", "RGBA")).view(">u2")
    rgba = np.full((size.height, size.width, 4), 0xFFFF, np.uint16)
    rgba[..., :3] = samples[..., : 3 if colour_type & _RGB else 1]
    if colour_type in (_GREY_ALPHA, _RGBA):
        rgba[..., 3] = samples[..., -1]
    elif len(key := bodies.get(b"tRNS", b"")) == 2 * samples.shape[2]:
        rgba[(samples == np.frombuffer(key, ">u2")).all(axis=2), 3] = 0
    return rgba


def _exponent(bodies: dict[bytes, bytearray]) -> float:
    gamma = int.from_bytes(bodies.get(b"gAMA", b"")[:4], "big") / 100_000
    if not gamma or b"sRGB" in bodies or abs(gamma * _SCREEN_GAMMA - 1) <= _LEAST_CORRECTION:
        return 1
    return 1 / (gamma * _SCREEN_GAMMA)


def _corrected(picture: Picture, exponent: float) -> Picture:
    """Raises the colours, but not alpha, to this power."""
    sample = np.dtype("<u2" if picture.format.max_channel_bits == 16 else "u1")
    largest = np.iinfo(sample).max
    table = np.rint((np.arange(largest + 1) / largest) ** exponent * largest).astype(sample)
    if picture.palette is not None:
        return replace(picture, palette=np.hstack([table[picture.palette[:, :3]], picture.palette[:, 3:]]))
    texels = picture.rows.copy().view(sample).reshape(*picture.size[::-1], -1)
    colours = texels[..., : 3 if texels.shape[3] == 4 else 1]
    colours[...] = table[colours]
    return Picture.from_texels(picture.format, texels)


def open_png(data: memoryview) -> ImageFile:
    # Pillow refuses a picture whose metadata is large or has a wrong checksum, so it is shown none.
    essentials = bytearray(data[: len(_SIGNATURE)])
    bodies: dict[bytes, bytearray] = {}
    for kind, chunk in _chunks(data):
        if kind[:1].isupper() or kind == b"tRNS":
            essentials += chunk
        if kind in (b"IHDR", b"IDAT", b"tRNS", b"gAMA", b"sRGB"):
            bodies.setdefault(kind, bytearray()).extend(chunk[_CHUNK.size : -4])
    file = open_with_pillow(memoryview(essentials), D3DXIFF_PNG)
    with damage_reported(D3DXIFF_PNG):
        _, _, bits, colour_type, _ = _HEADER.unpack_from(bodies[b"IHDR"])
    is_wide, exponent = bits == 16 and (colour_type != _GREY or b"tRNS" in bodies), _exponent(bodies)

    def read() -> Faces:
        if is_wide:
            with damage_reported(D3DXIFF_PNG):
                picture = Picture.from_texels(WIDE_RGBA, _wide_texels(file.size, bodies)[None])
        else:
            picture = file.read()[0][0]
        return [[picture if exponent == 1 else _corrected(picture, exponent)]]

    return file._replace(format=WIDE_RGBA if is_wide else file.format, read=read)


def _file(chunks: Iterable[tuple[bytes, bytes]]) -> bytes:
    return _SIGNATURE + b"".join(
        _CHUNK.pack(len(body), kind) + body + zlib.crc32(kind + body).to_bytes(4, "big") for kind, body in chunks
    )


def write_wide_png(picture: Picture) -> bytes:
    """With 16 bits to a channel, which Pillow cannot write."""
    (width, height, _), has_alpha = picture.size, picture.format.has_alpha
    samples = np.ascontiguousarray(convert(picture, WIDE_RGBA).rows).view("<u2").reshape(height, width, 4)
    rows = samples[..., : 3 + has_alpha].astype(">u2").reshape(height, -1).view(np.uint8)
    unfiltered = np.pad(rows, ((0, 0), (1, 0))).tobytes()
    header = _HEADER.pack(width, height, 16, _RGBA if has_alpha else _RGB, 0)
    return _file([(b"IHDR", header), (b"IDAT", zlib.compress(unfiltered)), (b"IEND", b"")])
