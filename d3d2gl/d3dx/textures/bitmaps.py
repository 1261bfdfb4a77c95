"""BMP and DIB files. Pillow reads those with a palette; it would widen 16-bit texels and drop alpha in the others."""

import struct
from typing import NamedTuple

import numpy as np

from d3d2gl.api.bounds import Size
from d3d2gl.api.names import *
from d3d2gl.d3dx.textures.image_file import BadImage, ImageFile, check_length, check_size
from d3d2gl.d3dx.textures.masks import Storage, rgba_storage
from d3d2gl.d3dx.textures.names import D3DXIFF_BMP, D3DXIFF_DIB
from d3d2gl.d3dx.textures.picture import Picture
from d3d2gl.formats.arrays import Bytes

_FILE_HEADER, _INFO_HEADER = struct.Struct("<10xI"), struct.Struct("<Iii2xHI12xI4x")
_PLAIN, _MASKED, _MASKED_WITH_ALPHA = 0, 3, 6
_PLAIN_FORMATS = {16: D3DFMT_X1R5G5B5, 24: D3DFMT_R8G8B8, 32: D3DFMT_X8R8G8B8}


class _Header(NamedTuple):
    length: int
    width: int
    height: int  # Negative if the top row comes first
    bits: int
    compression: int
    colours: int

    @property
    def mask_count(self) -> int:
        """The masks lie at the same place whether they are part of the header or follow it."""
        has_alpha = self.compression == _MASKED_WITH_ALPHA or self.length >= _INFO_HEADER.size + 16
        return 0 if self.compression == _PLAIN else 3 + has_alpha

    @property
    def end(self) -> int:
        """Where the texels start if nothing lies between them and the palette."""
        colours = self.colours or (1 << self.bits if self.bits <= 8 else 0)
        return max(self.length, _INFO_HEADER.size + 4 * self.mask_count) + 4 * colours

    @property
    def pitch(self) -> int:
        return (self.width * self.bits + 31) // 32 * 4

    @property
    def texel_bytes(self) -> int:
        """Some writers do not pad the last row."""
        return (abs(self.height) - 1) * self.pitch + (self.width * self.bits + 7) // 8


def _texel_start(header: _Header, dib: memoryview, stated: int) -> int:
    """D3DX loads files whose stated offset is wrong, so it is believed only where it can be right."""
    masks = dib[_INFO_HEADER.size :][: 12 if header.mask_count else 0]
    counts_masks_twice = masks and stated == header.end + len(masks) and dib[header.end : stated] != masks
    is_possible = header.length <= stated <= len(dib) - header.texel_bytes
    return stated if is_possible and not counts_masks_twice else header.end


def _storage(header: _Header, dib: memoryview, rows: Bytes) -> Storage:
    if header.mask_count:
        masks = struct.unpack_from(f"<{header.mask_count}I", dib, _INFO_HEADER.size)
        if any(masks[:3]):
            return rgba_storage(header.bits, (*masks, 0)[:4])
    # D3DX takes the spare byte as alpha if any texel uses it.
    return Storage.native(
        D3DFMT_A8R8G8B8 if header.bits == 32 and rows[..., 3::4].any() else _PLAIN_FORMATS[header.bits]
    )


def _through_pillow(data: memoryview, file_format: int) -> ImageFile:
    from d3d2gl.d3dx.textures.pillow_files import open_with_pillow

    return open_with_pillow(data, file_format)


def open_bitmap(data: memoryview) -> ImageFile:
    file_format, dib = (D3DXIFF_BMP, data[_FILE_HEADER.size :]) if bytes(data[:2]) == b"BM" else (D3DXIFF_DIB, data)
    header = _Header(*_INFO_HEADER.unpack_from(dib)) if len(dib) >= _INFO_HEADER.size else None
    if (
        not header
        or header.length < _INFO_HEADER.size
        or header.compression not in (_PLAIN, _MASKED, _MASKED_WITH_ALPHA)
    ):
        return _through_pillow(data, file_format)
    size, start = Size(header.width, abs(header.height)), header.end
    check_size(size)
    if file_format == D3DXIFF_BMP:
        start = _texel_start(header, dib, _FILE_HEADER.unpack_from(data)[0] - _FILE_HEADER.size)
    check_length(size, len(data) - len(dib) + start + header.texel_bytes, len(data))
    if header.bits <= 8:
        opened = _through_pillow(dib, D3DXIFF_DIB) if start == header.end else _through_pillow(data, file_format)
        return opened._replace(file_format=file_format)
    if header.bits not in _PLAIN_FORMATS or len(dib) < _INFO_HEADER.size + 4 * header.mask_count:
        raise BadImage(f"the bitmap's header is damaged: it gives {header.bits} bits to a texel")
    shape = 1, size.height, size.width * header.bits // 8
    rows: Bytes = np.ndarray(shape, np.uint8, dib, start, (0, header.pitch, 1))[:, :: -1 if header.height > 0 else 1]
    storage = _storage(header, dib, rows)
    return ImageFile(
        file_format, storage.format, size, lambda: [[Picture(storage.format, size, storage.repaired(rows))]]
    )
