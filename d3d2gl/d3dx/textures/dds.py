"""Reads and writes DDS files, which hold Direct3D's formats, mip levels, faces and slices as they are."""

import struct
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from d3d2gl.api.bounds import Size
from d3d2gl.api.names import *
from d3d2gl.d3dx.textures.image_file import BadImage, Faces, ImageFile, check_length, check_size
from d3d2gl.d3dx.textures.masks import SAME_SIZE, Storage, channel_masks, rgba_storage
from d3d2gl.d3dx.textures.names import D3DXIFF_DDS
from d3d2gl.d3dx.textures.picture import Picture
from d3d2gl.formats import FORMATS, Kind, PixelFormat
from d3d2gl.formats.arrays import Bytes

_HEADER, _DX10_HEADER = struct.Struct("<4s7I44x10I12x"), struct.Struct("<5I")
_PALETTE_BYTES = 1024

_HAS_BASICS, _HAS_PITCH, _HAS_MIP_COUNT, _HAS_LINEAR_SIZE, _HAS_DEPTH = 0x1007, 0x8, 0x20000, 0x80000, 0x800000
_ALPHA_PIXELS, _ALPHA_ONLY, _FOURCC, _INDEXED, _RGB = 0x1, 0x2, 0x4, 0x20, 0x40
_LUMINANCE, _BUMP_LUMINANCE, _BUMP = 0x20000, 0x40000, 0x80000
_COMPLEX, _TEXTURE, _MIPMAP = 0x8, 0x1000, 0x400000
_CUBE, _ALL_FACES, _VOLUME = 0x200, 0xFC00, 0x200000
_DX10_CUBE, _DX10_VOLUME = 0x4, 4


class _Header(NamedTuple):
    magic: bytes
    header_bytes: int
    flags: int
    height: int
    width: int
    pitch: int
    depth: int
    mip_count: int
    format_bytes: int
    format_flags: int
    fourcc: int
    bit_count: int
    red: int
    green: int
    blue: int
    alpha: int
    caps: int
    caps2: int


def _swap_halves(rows: Bytes) -> Bytes:
    return rows.reshape(*rows.shape[:2], -1, 2, 8)[..., ::-1, :].reshape(rows.shape)


_BC5 = Storage(FORMATS[D3DFMT_ATI2], FORMATS[D3DFMT_ATI2], _swap_halves)  # ATI2 has green first.
_OTHER_FOURCCS = {b"BC4U": Storage.native(D3DFMT_ATI1), b"BC5U": _BC5}

# The DXGI formats that Direct3D 9 has too, with their typeless and sRGB twins.
_DXGI_FORMATS = {
    D3DFMT_A32B32G32R32F: (2,), D3DFMT_A16B16G16R16F: (10,), D3DFMT_A16B16G16R16: (11,), D3DFMT_Q16W16V16U16: (13,),
    D3DFMT_G32R32F: (16,), D3DFMT_A2B10G10R10: (24,), D3DFMT_A8B8G8R8: (27, 28, 29), D3DFMT_Q8W8V8U8: (31,),
    D3DFMT_G16R16F: (34,), D3DFMT_G16R16: (35,), D3DFMT_V16U16: (37,), D3DFMT_R32F: (41,), D3DFMT_V8U8: (51,),
    D3DFMT_R16F: (54,), D3DFMT_L16: (56,), D3DFMT_L8: (61,), D3DFMT_A8: (65,), D3DFMT_R8G8_B8G8: (69,),
    D3DFMT_G8R8_G8B8: (68,), D3DFMT_DXT1: (70, 71, 72), D3DFMT_DXT3: (73, 74, 75), D3DFMT_DXT5: (76, 77, 78),
    D3DFMT_ATI1: (79, 80), D3DFMT_R5G6B5: (85,), D3DFMT_A1R5G5B5: (86,), D3DFMT_A8R8G8B8: (87, 90, 91),
    D3DFMT_X8R8G8B8: (88, 92, 93), D3DFMT_YUY2: (107,), D3DFMT_A4R4G4B4: (115,),
}  # fmt: skip
_DXGI = {dxgi: Storage.native(code) for code, all_dxgi in _DXGI_FORMATS.items() for dxgi in all_dxgi}
_DXGI |= {82: _BC5, 83: _BC5}


def _masked_description(format: PixelFormat) -> tuple[int, int, int, int, int, int] | None:
    """The flags, bit count and four masks that stand for a format, or None if it goes by its number."""
    held = {channel.letter for channel in format.channels}
    kinds = {Kind.UNORM: _RGB, Kind.LUMINANCE: _LUMINANCE, Kind.PALETTED: _INDEXED, Kind.SIGNED: _BUMP}
    if format.kind not in kinds or format.block_bytes > 4 or format.code == D3DFMT_CxV8U8:
        return None
    flags, letters = kinds[format.kind], "LGBA" if format.kind is Kind.LUMINANCE else "RGBA"
    if format.kind is Kind.SIGNED:
        flags, letters = (_BUMP_LUMINANCE, "UVLA") if "L" in held else (_BUMP, "UVWQ" if "Q" in held else "UVWA")
    elif format.max_channel_bits == 10:  # D3DX swaps these masks, and other readers have come to expect it.
        letters = "BGRA"
    flags = _ALPHA_ONLY if format.code == D3DFMT_A8 else flags | (_ALPHA_PIXELS if "A" in held else 0)
    red, green, blue, alpha = channel_masks(format, letters)
    return flags, format.block_bytes * 8, red, green, blue, alpha


_BY_MASKS = {
    (found[0] & ~_ALPHA_PIXELS, *found[1:]): code
    for code, format in FORMATS.items()
    if (found := _masked_description(format))
}


def _masked_storage(header: _Header) -> Storage:
    flags, bits, colours = header.format_flags, header.bit_count, (header.red, header.green, header.blue)
    alpha = header.alpha if flags & (_ALPHA_PIXELS | _ALPHA_ONLY | _BUMP) else 0
    for kind in (_RGB, _BUMP, _BUMP_LUMINANCE):
        if flags & kind and (kind, bits, *colours, alpha) in _BY_MASKS:
            return Storage.native(_BY_MASKS[kind, bits, *colours, alpha])
    # Writers disagree on the masks of the remaining kinds, so these go by their size.
    if flags & _INDEXED and bits in (8, 16):
        return Storage.native(D3DFMT_P8 if bits == 8 else D3DFMT_A8P8)
    if bits in (8, 16) and (flags & _LUMINANCE or flags & _RGB and header.red and not any(colours[1:])):
        with_alpha = D3DFMT_A4L4 if alpha == 0xF0 else D3DFMT_A8L8
        return Storage.native(with_alpha if alpha else SAME_SIZE[bits])
    if bits == 8 and alpha and not flags & _RGB:
        return Storage.native(D3DFMT_A8)
    if flags & _RGB and bits in SAME_SIZE and any(colours):
        return rgba_storage(bits, (*colours, alpha))
    masks = ", ".join(f"{mask:#x}" for mask in (*colours, alpha))
    raise BadImage(f"its pixel format (flags {flags:#x}, {bits} bits, masks {masks}) is none of Direct3D 9's")


def _storage(header: _Header) -> Storage:
    if not header.format_flags & _FOURCC:
        return _masked_storage(header)
    if header.fourcc in FORMATS and FORMATS[header.fourcc].kind is not Kind.NULL:
        return Storage.native(header.fourcc)
    fourcc = header.fourcc.to_bytes(4, "little")
    if fourcc not in _OTHER_FOURCCS:
        raise BadImage(f"its pixel format, {repr(fourcc)[1:]}, is none of Direct3D 9's")
    return _OTHER_FOURCCS[fourcc]


def _apply_dx10_header(header: _Header, data: memoryview) -> tuple[_Header, Storage]:
    if len(data) < _HEADER.size + _DX10_HEADER.size:
        raise BadImage(f"the file is cut off inside its DX10 header, after {len(data)} bytes")
    dxgi, dimension, misc, _, _ = _DX10_HEADER.unpack_from(data, _HEADER.size)
    if dxgi not in _DXGI:
        raise BadImage(f"its pixel format, DXGI_FORMAT {dxgi}, came after Direct3D 9; save it as DXT1, DXT5 or RGBA")
    caps2 = _CUBE | _ALL_FACES if misc & _DX10_CUBE else _VOLUME if dimension == _DX10_VOLUME else 0
    return header._replace(caps2=caps2), _DXGI[dxgi]


def _shape(header: _Header) -> tuple[int, Size]:
    """The resource type and the size of the top level."""
    if header.caps2 & _CUBE:
        if header.caps2 & _ALL_FACES != _ALL_FACES:
            raise BadImage(f"the cube map has {(header.caps2 & _ALL_FACES).bit_count()} of its 6 faces")
        if header.width != header.height:
            raise BadImage(f"the cube map's faces are {header.width}x{header.height}, which is not square")
        return D3DRTYPE_CUBETEXTURE, Size(header.width, header.height)
    if header.caps2 & _VOLUME or header.flags & _HAS_DEPTH and header.depth > 1:
        return D3DRTYPE_VOLUMETEXTURE, Size(header.width, header.height, max(header.depth, 1))
    return D3DRTYPE_TEXTURE, Size(header.width, header.height)


def open_dds(data: memoryview) -> ImageFile:
    if len(data) < _HEADER.size:
        raise BadImage(f"the file is cut off inside its header, after {len(data)} of {_HEADER.size} bytes")
    header, start = _Header(*_HEADER.unpack_from(data)), _HEADER.size
    if header.format_flags & _FOURCC and header.fourcc == int.from_bytes(b"DX10", "little"):
        (header, storage), start = _apply_dx10_header(header, data), start + _DX10_HEADER.size
    else:
        storage = _storage(header)
    resource_type, size = _shape(header)
    check_size(size)
    stored, face_count = storage.stored_as, 6 if resource_type == D3DRTYPE_CUBETEXTURE else 1
    start += _PALETTE_BYTES if stored.kind is Kind.PALETTED else 0
    sizes = [size.at_level(level) for level in range(min(max(header.mip_count, 1), size.full_level_count))]

    def end(pitch: Callable[[int], int]) -> int:
        return start + face_count * sum(depth * stored.row_count(h) * pitch(w) for w, h, depth in sizes)

    # DirectDraw's own writers padded each row to four bytes.
    is_padded = header.pitch == stored.pitch(size.width) and end(stored.pitch) == len(data) and not stored.is_planar
    pitch = stored.pitch if is_padded else stored.row_bytes
    check_length(size, end(pitch), len(data))

    def read() -> Faces:
        content, offset = np.frombuffer(data, np.uint8), start
        palette = content[start - _PALETTE_BYTES : start].reshape(256, 4) if stored.kind is Kind.PALETTED else None
        faces: Faces = [[] for _ in range(face_count)]
        for levels in faces:
            for level in sizes:
                length = level.depth * stored.row_count(level.height) * pitch(level.width)
                rows = content[offset : offset + length].reshape(level.depth, -1, pitch(level.width))
                rows = rows[..., : stored.row_bytes(level.width)]
                levels.append(Picture(storage.format, level, storage.repaired(rows), palette))
                offset += length
        return faces

    return ImageFile(D3DXIFF_DDS, storage.format, size, read, len(sizes), resource_type)


def write_dds(faces: Faces, resource_type: int) -> bytes:
    top, level_count = faces[0][0], len(faces[0])
    format, (width, height, depth) = top.format, top.size
    is_compressed, is_volume = format.kind is Kind.COMPRESSED, resource_type == D3DRTYPE_VOLUMETEXTURE
    flags = _HAS_BASICS | (_HAS_LINEAR_SIZE if is_compressed else _HAS_PITCH) | (_HAS_DEPTH if is_volume else 0)
    caps2 = _VOLUME if is_volume else _CUBE | _ALL_FACES if resource_type == D3DRTYPE_CUBETEXTURE else 0
    caps = _TEXTURE | (_COMPLEX if caps2 else 0)
    if level_count > 1:
        flags, caps = flags | _HAS_MIP_COUNT, caps | _COMPLEX | _MIPMAP
    masked = _masked_description(format)
    pixel_format = (masked[0], 0, *masked[1:]) if masked else (_FOURCC, format.code, 0, 0, 0, 0, 0)
    pitch = format.row_bytes(width) * (format.row_count(height) if is_compressed else 1)
    extent = height, width, pitch, depth if is_volume else 0, level_count
    parts = [_HEADER.pack(b"DDS ", _HEADER.size - 4, flags, *extent, 32, *pixel_format, caps, caps2)]
    if format.kind is Kind.PALETTED:
        parts.append(b"\xff" * _PALETTE_BYTES if top.palette is None else top.palette.tobytes())
    return b"".join(parts + [level.rows.tobytes() for levels in faces for level in levels])
