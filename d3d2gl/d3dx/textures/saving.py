"""``D3DXSave*ToFile`` and ``D3DXSave*ToFileInMemory``."""

import struct
from typing import TYPE_CHECKING, Any

import numpy as np

from d3d2gl import IDirect3DBaseTexture9, IDirect3DSurface9, IDirect3DVolume9
from d3d2gl.api import arguments
from d3d2gl.api.aliases import FileName, Null, Struct
from d3d2gl.api.bounds import Box, Size
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import D3D_OK, D3DBOX, D3DRTYPE_TEXTURE, D3DRTYPE_VOLUMETEXTURE, RECT
from d3d2gl.d3dx.buffer import ID3DXBuffer
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.files import write_file
from d3d2gl.d3dx.interfaces import expect
from d3d2gl.d3dx.textures.conversion import convert
from d3d2gl.d3dx.textures.image_file import Faces
from d3d2gl.d3dx.textures.names import (
    D3DXIFF_BMP,
    D3DXIFF_DDS,
    D3DXIFF_DIB,
    D3DXIFF_HDR,
    D3DXIFF_PFM,
    D3DXIFF_PNG,
    D3DXIFF_PPM,
)
from d3d2gl.d3dx.textures.picture import Picture
from d3d2gl.d3dx.textures.transfer import Level, Levels, read_box, read_palette
from d3d2gl.formats import Kind
from d3d2gl.observer import tolerate


def _file_format(DestFormat: Any) -> int:
    file_format = arguments.dword(DestFormat, "DestFormat")
    if file_format > D3DXIFF_PFM:
        raise invalid_call(f"DestFormat is {file_format}, which is not a D3DXIMAGE_FILEFORMAT")
    return file_format


def _file(faces: Faces, resource_type: int, file_format: int) -> ID3DXBuffer:
    """Only DDS holds more than the first slice of the first picture."""
    if file_format == D3DXIFF_DDS:
        from d3d2gl.d3dx.textures.dds import write_dds

        return ID3DXBuffer(write_dds(faces, resource_type))
    picture = faces[0][0].crop(Box.whole(faces[0][0].size._replace(depth=1)))
    if file_format in (D3DXIFF_HDR, D3DXIFF_PFM):
        from d3d2gl.d3dx.textures.float_files import write_hdr, write_pfm

        return ID3DXBuffer((write_hdr if file_format == D3DXIFF_HDR else write_pfm)(picture.floats()[0]))
    if file_format == D3DXIFF_PPM:
        from d3d2gl.d3dx.textures.netpbm import write_ppm

        return ID3DXBuffer(write_ppm(picture))
    if file_format == D3DXIFF_PNG and picture.format.kind is Kind.UNORM and picture.format.max_channel_bits > 8:
        from d3d2gl.d3dx.textures.png import write_wide_png

        return ID3DXBuffer(write_wide_png(picture))
    from d3d2gl.d3dx.textures.pillow_files import write_with_pillow

    return ID3DXBuffer(write_with_pillow(picture, file_format))


def _file_of_nothing(level: Level, size: Size, resource_type: int, file_format: int) -> ID3DXBuffer:
    """A bitmap or a DDS file is a header alone, as in D3DX. Other kinds have no bytes."""
    tolerate("empty-source", f"the part to save is {size}, so the file holds no texels")
    if file_format in (D3DXIFF_BMP, D3DXIFF_DIB):
        return ID3DXBuffer(struct.pack("<2sI4xIIiiHH26x", b"BM", 56, 54, 40, size.width, size.height, 1, 32))
    if file_format == D3DXIFF_DDS:
        return _file([[Picture(level.format, size, np.empty((0, 0, 0), np.uint8))]], resource_type, file_format)
    return ID3DXBuffer()


def _level_file(level: Level, box: Box, palette: Any, resource_type: int, file_format: int) -> ID3DXBuffer:
    if box.is_empty:
        return _file_of_nothing(level, box.size, resource_type, file_format)
    picture = level.read(box, read_palette(palette, "pSrcPalette"))
    # A box that cuts blocks, or a read-back, comes in another format.
    return _file([[convert(picture, level.format)]], resource_type, file_format)


@explained
def D3DXSaveSurfaceToFileInMemory(
    DestFormat: int, pSrcSurface: IDirect3DSurface9, pSrcPalette: Struct | Null = None, pSrcRect: Struct | Null = None
) -> ID3DXBuffer:
    """Returns the file's bytes, in a buffer."""
    level = Level(expect("IDirect3DSurface9", pSrcSurface, "pSrcSurface"))
    box = read_box(RECT, pSrcRect, level.size, "pSrcRect")
    return _level_file(level, box, pSrcPalette, D3DRTYPE_TEXTURE, _file_format(DestFormat))


@explained
def D3DXSaveVolumeToFileInMemory(
    DestFormat: int, pSrcVolume: IDirect3DVolume9, pSrcPalette: Struct | Null = None, pSrcBox: Struct | Null = None
) -> ID3DXBuffer:
    """Returns the file's bytes, in a buffer."""
    level = Level(expect("IDirect3DVolume9", pSrcVolume, "pSrcVolume"))
    box = read_box(D3DBOX, pSrcBox, level.size, "pSrcBox")
    return _level_file(level, box, pSrcPalette, D3DRTYPE_VOLUMETEXTURE, _file_format(DestFormat))


@explained
def D3DXSaveTextureToFileInMemory(
    DestFormat: int, pSrcTexture: IDirect3DBaseTexture9, pSrcPalette: Struct | Null = None
) -> ID3DXBuffer:
    """Returns the file's bytes, in a buffer."""
    levels = Levels(expect("IDirect3DBaseTexture9", pSrcTexture, "pSrcTexture"))
    file_format, palette = _file_format(DestFormat), read_palette(pSrcPalette, "pSrcPalette")
    faces, count = (levels.faces, levels.count) if file_format == D3DXIFF_DDS else (range(1), 1)
    pictures = [[convert(levels.read(face, n, palette), levels.format) for n in range(count)] for face in faces]
    return _file(pictures, levels.kind, file_format)


@explained
def D3DXSaveSurfaceToFile(
    pDestFile: FileName,
    DestFormat: int,
    pSrcSurface: IDirect3DSurface9,
    pSrcPalette: Struct | Null = None,
    pSrcRect: Struct | Null = None,
) -> int:
    write_file(pDestFile, D3DXSaveSurfaceToFileInMemory(DestFormat, pSrcSurface, pSrcPalette, pSrcRect))
    return D3D_OK


@explained
def D3DXSaveVolumeToFile(
    pDestFile: FileName,
    DestFormat: int,
    pSrcVolume: IDirect3DVolume9,
    pSrcPalette: Struct | Null = None,
    pSrcBox: Struct | Null = None,
) -> int:
    write_file(pDestFile, D3DXSaveVolumeToFileInMemory(DestFormat, pSrcVolume, pSrcPalette, pSrcBox))
    return D3D_OK


@explained
def D3DXSaveTextureToFile(
    pDestFile: FileName, DestFormat: int, pSrcTexture: IDirect3DBaseTexture9, pSrcPalette: Struct | Null = None
) -> int:
    write_file(pDestFile, D3DXSaveTextureToFileInMemory(DestFormat, pSrcTexture, pSrcPalette))
    return D3D_OK


D3DXSaveSurfaceToFileA = D3DXSaveSurfaceToFileW = D3DXSaveSurfaceToFile
D3DXSaveVolumeToFileA = D3DXSaveVolumeToFileW = D3DXSaveVolumeToFile
D3DXSaveTextureToFileA = D3DXSaveTextureToFileW = D3DXSaveTextureToFile

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith("D3DXSave")]
