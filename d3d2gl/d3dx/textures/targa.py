"""TGA files. Pillow would widen 16-bit texels, and its releases disagree on what their top bit means."""

import struct
from typing import NamedTuple

import numpy as np

from d3d2gl.api.bounds import Size
from d3d2gl.api.names import *
from d3d2gl.d3dx.textures.image_file import BadImage, Faces, ImageFile, check_length, check_size
from d3d2gl.d3dx.textures.names import D3DXIFF_TGA
from d3d2gl.d3dx.textures.picture import Picture
from d3d2gl.formats import FORMATS, to_bytes
from d3d2gl.formats.arrays import Bytes

_HEADER = struct.Struct("<3B2HB4x2H2B")
_PALETTED, _COLOUR, _GREY, _HAS_RUNS = 1, 2, 3, 8
_RIGHT_FIRST, _TOP_FIRST = 0x10, 0x20
_LONGEST_RUN = 128
# D3DX goes by the bit count alone, whatever number of alpha bits the header declares.
_COLOURS = {15: D3DFMT_X1R5G5B5, 16: D3DFMT_A1R5G5B5, 24: D3DFMT_R8G8B8, 32: D3DFMT_A8R8G8B8}
_FORMATS = {_PALETTED: {8: D3DFMT_P8}, _COLOUR: _COLOURS, _GREY: {8: D3DFMT_L8, 16: D3DFMT_A8L8}}


class _Header(NamedTuple):
    comment_bytes: int
    has_palette: int
    kind: int
    first_entry: int
    entry_count: int
    entry_bits: int
    width: int
    height: int
    bits: int
    descriptor: int


def is_targa(data: memoryview) -> bool:
    """The format has no signature."""
    return len(data) >= _HEADER.size and data[1] in (0, 1) and data[2] & ~_HAS_RUNS in _FORMATS


def _palette(header: _Header, entries: memoryview) -> Bytes:
    if not entries or header.entry_bits not in _COLOURS:
        raise BadImage(f"the TGA palette has {header.entry_count} entries of {header.entry_bits} bits")
    texels = np.frombuffer(entries, np.uint8).reshape(1, 1, header.entry_count, -1)
    palette = np.full((256, 4), 255, np.uint8)
    given = palette[header.first_entry :][: header.entry_count]
    given[...] = to_bytes(Picture.from_texels(FORMATS[_COLOURS[header.entry_bits]], texels).floats())[
        0, 0, : len(given)
    ]
    return palette


def _without_runs(data: memoryview, count: int, texel_bytes: int) -> bytes:
    """Older writers let a run go on into the next row. Pillow refuses that, so it is given one long row to unpack."""
    from PIL import Image

    mode = ("L", "LA", "RGB", "RGBA")[texel_bytes - 1]
    try:
        return Image.frombytes(mode, (count, 1), bytes(data), "tga_rle", mode, 1, 8 * texel_bytes).tobytes()
    except (ValueError, MemoryError) as error:
        raise BadImage(f"the TGA data is cut off or damaged: {error}") from error


def open_targa(data: memoryview) -> ImageFile:
    header = _Header(*_HEADER.unpack_from(data))
    code = _FORMATS[header.kind & ~_HAS_RUNS].get(header.bits)
    if code is None:
        raise BadImage(f"a TGA image of type {header.kind} cannot have {header.bits} bits to a texel")
    format, size, has_runs = FORMATS[code], Size(header.width, header.height), header.kind & _HAS_RUNS
    check_size(size)
    palette_start, count = _HEADER.size + header.comment_bytes, size.width * size.height
    start = palette_start + header.has_palette * header.entry_count * ((header.entry_bits + 7) // 8)
    check_length(size, start + count * format.block_bytes // (_LONGEST_RUN if has_runs else 1), len(data))

    def read() -> Faces:
        content = _without_runs(data[start:], count, format.block_bytes) if has_runs else data[start:]
        texels: Bytes = np.ndarray((1, size.height, size.width, format.block_bytes), np.uint8, content)
        down, across = 1 if header.descriptor & _TOP_FIRST else -1, -1 if header.descriptor & _RIGHT_FIRST else 1
        palette = _palette(header, data[palette_start:start]) if code == D3DFMT_P8 else None
        return [[Picture.from_texels(format, texels[:, ::down, ::across], palette)]]

    return ImageFile(D3DXIFF_TGA, format, size, read)
