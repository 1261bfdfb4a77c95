"""The image files that Pillow reads and writes. This module is imported when the first one is met."""

import io
import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from PIL import BmpImagePlugin, Image, JpegImagePlugin, PngImagePlugin, PpmImagePlugin, TgaImagePlugin
from PIL import ImageFile as PillowFile

from d3d2gl.api.bounds import Size
from d3d2gl.api.names import *
from d3d2gl.d3dx.textures.conversion import convert
from d3d2gl.d3dx.textures.image_file import BadImage, Faces, ImageFile, check_length, check_size
from d3d2gl.d3dx.textures.names import *
from d3d2gl.d3dx.textures.picture import Picture
from d3d2gl.formats import FORMATS, Kind
from d3d2gl.formats.arrays import Bytes


class _Codec(NamedTuple):
    name: str
    reader: type[PillowFile.ImageFile]
    texels_per_byte: int
    """The most that the format's compression can reach."""
    holds_alpha: bool


_CODECS = {
    D3DXIFF_BMP: _Codec("BMP", BmpImagePlugin.BmpImageFile, 8192, True),
    D3DXIFF_DIB: _Codec("DIB", BmpImagePlugin.DibImageFile, 8192, True),
    D3DXIFF_JPG: _Codec("JPEG", JpegImagePlugin.JpegImageFile, 1024, False),
    D3DXIFF_PNG: _Codec("PNG", PngImagePlugin.PngImageFile, 8 * 1032, True),
    D3DXIFF_PPM: _Codec("PPM", PpmImagePlugin.PpmImageFile, 8, False),
    D3DXIFF_TGA: _Codec("TGA", TgaImagePlugin.TgaImageFile, 64, True),
}
# Pillow's mode for each format, and its name for the order of the bytes.
_MODES = {
    D3DFMT_A8R8G8B8: ("RGBA", "BGRA"),
    D3DFMT_X8R8G8B8: ("RGBA", "BGRA"),
    D3DFMT_R8G8B8: ("RGB", "BGR"),
    D3DFMT_A8L8: ("LA", "LA"),
    D3DFMT_L8: ("L", "L"),
    D3DFMT_P8: ("P", "P"),
}
_BITMAPS = (D3DXIFF_BMP, D3DXIFF_DIB)


@contextmanager
def damage_reported(file_format: int) -> Iterator[None]:
    try:
        yield
    except (OSError, SyntaxError, ValueError, EOFError, LookupError, TypeError, struct.error, zlib.error) as error:
        name = _CODECS[file_format].name
        raise BadImage(f"the {name} data is cut off, damaged or of an unsupported kind: {error}") from error


def _format_of(image: Image.Image, file_format: int) -> int:
    if image.mode == "P" or file_format in _BITMAPS and image.mode in ("1", "L"):
        return D3DFMT_P8
    if image.mode.startswith("I"):
        return D3DFMT_L16
    has_alpha = image.has_transparency_data
    if image.mode in ("1", "L", "LA"):
        return D3DFMT_A8L8 if has_alpha else D3DFMT_L8
    if has_alpha:
        return D3DFMT_A8R8G8B8
    return D3DFMT_X8R8G8B8 if file_format in (D3DXIFF_JPG, D3DXIFF_PNG) else D3DFMT_R8G8B8


def _palette_of(image: Image.Image) -> Bytes:
    """What each of the 256 indices looks like, whichever way the file gives its transparency."""
    indices = image.crop((0, 0, 256, 1))
    indices.frombytes(bytes(range(256)))
    return np.array(indices.convert("RGBA"), np.uint8).reshape(256, 4)


def _picture(image: Image.Image, code: int) -> Picture:
    if code == D3DFMT_L16:
        return Picture.from_texels(FORMATS[code], np.asarray(image).astype("<u2")[None])
    if code == D3DFMT_P8:
        image = image if image.mode == "P" else image.convert("L")
        return Picture.from_texels(FORMATS[code], np.asarray(image)[None], _palette_of(image))
    mode, byte_order = _MODES[code]
    texels = np.frombuffer((image if image.mode == mode else image.convert(mode)).tobytes("raw", byte_order), np.uint8)
    return Picture.from_texels(FORMATS[code], texels.reshape(1, image.height, image.width, -1))


def open_with_pillow(data: memoryview, file_format: int) -> ImageFile:
    codec = _CODECS[file_format]
    with damage_reported(file_format):
        image = codec.reader(io.BytesIO(data))
    size = Size(*image.size)
    check_size(size)
    is_raw = all(tile[0] == "raw" for tile in image.tile)
    check_length(size, size.width * size.height // (8 if is_raw else codec.texels_per_byte), len(data))
    code = _format_of(image, file_format)

    def read() -> Faces:
        with damage_reported(file_format):
            image.load()
            return [[_picture(image, code)]]

    return ImageFile(file_format, FORMATS[code], size, read)


def _image(picture: Picture, code: int) -> Image.Image:
    mode, byte_order = ("I;16", "I;16") if code == D3DFMT_L16 else _MODES[code]
    return Image.frombytes(mode, picture.size[:2], convert(picture, FORMATS[code]).rows.tobytes(), "raw", byte_order)


def write_with_pillow(picture: Picture, file_format: int) -> bytes:
    codec, format, stream = _CODECS[file_format], picture.format, io.BytesIO()
    code: int = D3DFMT_R8G8B8
    if format.has_alpha and codec.holds_alpha:
        code = D3DFMT_A8R8G8B8
    elif format.kind is Kind.LUMINANCE:
        code = D3DFMT_L16 if format.code == D3DFMT_L16 and file_format == D3DXIFF_PNG else D3DFMT_L8
    _image(picture, code).save(stream, codec.name, **({"quality": 90} if file_format == D3DXIFF_JPG else {}))
    return stream.getvalue()


def palette_for(picture: Picture, colour_key: int) -> Bytes:
    """256 colours that suit the picture."""
    keyed = convert(picture, FORMATS[D3DFMT_A8R8G8B8], colour_key=colour_key)
    return _palette_of(_image(keyed, D3DFMT_A8R8G8B8).quantize(256))
