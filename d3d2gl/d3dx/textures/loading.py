"""``D3DXLoadSurfaceFrom*`` and ``D3DXLoadVolumeFrom*``."""

from typing import TYPE_CHECKING, Any

import numpy as np

from d3d2gl import IDirect3DSurface9, IDirect3DVolume9
from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, FileName, Null, Struct
from d3d2gl.api.bounds import Box, Size
from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.api.names import D3D_OK, D3DBOX, E_FAIL, RECT
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.interfaces import Interface, expect
from d3d2gl.d3dx.textures.filters import read_filter
from d3d2gl.d3dx.textures.image_file import MAX_SIDE
from d3d2gl.d3dx.textures.names import D3DX_FILTER_NONE, D3DX_FILTER_POINT
from d3d2gl.d3dx.textures.picture import Picture, copy_picture, strided_rows
from d3d2gl.d3dx.textures.reading import Source, fill_info
from d3d2gl.d3dx.textures.transfer import Level, pixel_format, read_box, read_palette
from d3d2gl.observer import tolerate


class _Destination:
    """The first three arguments of every function here, and its filter and colour key."""

    def __init__(self, kind: type[RECT | D3DBOX], target: Any, palette: Any, box: Any, filter: Any, key: Any) -> None:
        self._kind = kind
        self._noun, self._region = ("Surface", "Rect") if kind is RECT else ("Volume", "Box")
        self._level = Level(expect(f"IDirect3D{self._noun}9", target, f"pDest{self._noun}"))
        self._palette = read_palette(palette, "pDestPalette")
        self._box = read_box(kind, box, self._level.size, f"pDest{self._region}")
        self._flags, self._colour_key = read_filter(filter, "Filter"), arguments.dword(key, "ColorKey")

    def _source_box(self, box: Any, size: Size) -> Box:
        return read_box(self._kind, box, size, f"pSrc{self._region}")

    def _load(self, picture: Picture | None) -> int:
        """None is what an empty part of the source gives."""
        if picture is None and self._kind is D3DBOX:
            raise invalid_call("pSrcBox is empty")
        if self._box.is_empty:
            return D3D_OK
        if picture is None:
            if self._flags & 0xFF not in (D3DX_FILTER_NONE, D3DX_FILTER_POINT):
                raise failure(E_FAIL, "pSrcRect is empty, so there is nothing to filter")
            tolerate("empty-source", "pSrcRect is empty, so the destination becomes transparent black")
            picture = Picture.from_floats(np.zeros((1, 1, 1, 4), np.float32))
        self._level.load(picture, self._box, self._flags, self._colour_key, self._palette)
        return D3D_OK

    def from_file(self, source: Source, box: Any, pSrcInfo: Any) -> int:
        size = source.file.size._replace(depth=1) if self._kind is RECT else source.file.size
        fill_info(pSrcInfo, source.file.info())
        part = self._source_box(box, size)
        return self._load(None if part.is_empty else source.faces()[0][0].crop(part))

    def from_level(self, source: Interface, palette: Any, box: Any) -> int:
        level = Level(expect(f"IDirect3D{self._noun}9", source, f"pSrc{self._noun}"))
        part = self._source_box(box, level.size)
        return self._load(None if part.is_empty else level.read(part, read_palette(palette, "pSrcPalette")))

    def from_memory(self, memory: Any, code: int, row_pitch: int, slice_pitch: int, palette: Any, region: Any) -> int:
        data, format = (
            arguments.readable(memory, "pSrcMemory"),
            pixel_format(arguments.dword(code, "SrcFormat"), "SrcFormat"),
        )
        if arguments.dereference(region) is None:
            raise invalid_call(f"pSrc{self._region} is None; it gives the size of the source, so it cannot be left out")
        box = self._source_box(region, Size(MAX_SIDE, MAX_SIDE, MAX_SIDE))
        if box.is_empty:
            return self._load(None)
        size = Size(
            box.right + -box.right % format.block_width, box.bottom + -box.bottom % format.block_height, box.back
        )
        row_bytes = row_pitch if format.is_planar else format.row_bytes(size.width)
        needed = (size.depth - 1) * slice_pitch + (format.row_count(size.height) - 1) * row_pitch + row_bytes
        if needed > len(data):
            raise invalid_call(f"pSrcMemory holds {len(data)} bytes; pSrc{self._region} and the pitch reach {needed}")
        if row_pitch < format.row_bytes(box.size.width) and format.row_count(size.height) > 1:
            overlap = f"the pitch is {row_pitch}, less than a row of {box.size.width} {format.name} texels"
            if format.is_planar:
                raise invalid_call(overlap)
            tolerate("short-pitch", f"D3DXLoad{self._noun}FromMemory: {overlap}, so the rows that it reads overlap")
        rows = strided_rows(data, format, size, row_pitch, slice_pitch)
        if format.is_planar:
            return self._load(copy_picture(format, size, rows, None).crop(box))
        return self._load(Picture(format, size, rows, read_palette(palette, "pSrcPalette")).crop(box))


@explained
def D3DXLoadSurfaceFromFile(
    pDestSurface: IDirect3DSurface9, pDestPalette: Struct | Null, pDestRect: Struct | Null, pSrcFile: FileName,
    pSrcRect: Struct | Null, Filter: int, ColorKey: int = 0, pSrcInfo: Data | Null = None,
) -> int:  # fmt: skip
    destination = _Destination(RECT, pDestSurface, pDestPalette, pDestRect, Filter, ColorKey)
    return destination.from_file(Source.from_path(pSrcFile), pSrcRect, pSrcInfo)


@explained
def D3DXLoadSurfaceFromFileInMemory(
    pDestSurface: IDirect3DSurface9, pDestPalette: Struct | Null, pDestRect: Struct | Null, pSrcData: Data,
    SrcDataSize: int, pSrcRect: Struct | Null, Filter: int, ColorKey: int = 0, pSrcInfo: Data | Null = None,
) -> int:  # fmt: skip
    destination = _Destination(RECT, pDestSurface, pDestPalette, pDestRect, Filter, ColorKey)
    return destination.from_file(Source.from_memory(pSrcData, SrcDataSize), pSrcRect, pSrcInfo)


@explained
def D3DXLoadSurfaceFromMemory(
    pDestSurface: IDirect3DSurface9, pDestPalette: Struct | Null, pDestRect: Struct | Null, pSrcMemory: Data,
    SrcFormat: int, SrcPitch: int, pSrcPalette: Struct | Null, pSrcRect: Struct | Null, Filter: int, ColorKey: int = 0,
) -> int:  # fmt: skip
    destination = _Destination(RECT, pDestSurface, pDestPalette, pDestRect, Filter, ColorKey)
    pitch = arguments.dword(SrcPitch, "SrcPitch")
    return destination.from_memory(pSrcMemory, SrcFormat, pitch, 0, pSrcPalette, pSrcRect)


@explained
def D3DXLoadSurfaceFromSurface(
    pDestSurface: IDirect3DSurface9, pDestPalette: Struct | Null, pDestRect: Struct | Null,
    pSrcSurface: IDirect3DSurface9, pSrcPalette: Struct | Null, pSrcRect: Struct | Null, Filter: int, ColorKey: int = 0,
) -> int:  # fmt: skip
    destination = _Destination(RECT, pDestSurface, pDestPalette, pDestRect, Filter, ColorKey)
    return destination.from_level(pSrcSurface, pSrcPalette, pSrcRect)


@explained
def D3DXLoadVolumeFromFile(
    pDestVolume: IDirect3DVolume9, pDestPalette: Struct | Null, pDestBox: Struct | Null, pSrcFile: FileName,
    pSrcBox: Struct | Null, Filter: int, ColorKey: int = 0, pSrcInfo: Data | Null = None,
) -> int:  # fmt: skip
    destination = _Destination(D3DBOX, pDestVolume, pDestPalette, pDestBox, Filter, ColorKey)
    return destination.from_file(Source.from_path(pSrcFile), pSrcBox, pSrcInfo)


@explained
def D3DXLoadVolumeFromFileInMemory(
    pDestVolume: IDirect3DVolume9, pDestPalette: Struct | Null, pDestBox: Struct | Null, pSrcData: Data,
    SrcDataSize: int, pSrcBox: Struct | Null, Filter: int, ColorKey: int = 0, pSrcInfo: Data | Null = None,
) -> int:  # fmt: skip
    destination = _Destination(D3DBOX, pDestVolume, pDestPalette, pDestBox, Filter, ColorKey)
    return destination.from_file(Source.from_memory(pSrcData, SrcDataSize), pSrcBox, pSrcInfo)


@explained
def D3DXLoadVolumeFromMemory(
    pDestVolume: IDirect3DVolume9, pDestPalette: Struct | Null, pDestBox: Struct | Null, pSrcMemory: Data,
    SrcFormat: int, SrcRowPitch: int, SrcSlicePitch: int, pSrcPalette: Struct | Null, pSrcBox: Struct | Null,
    Filter: int, ColorKey: int = 0,
) -> int:  # fmt: skip
    destination = _Destination(D3DBOX, pDestVolume, pDestPalette, pDestBox, Filter, ColorKey)
    row_pitch, slice_pitch = (
        arguments.dword(SrcRowPitch, "SrcRowPitch"),
        arguments.dword(SrcSlicePitch, "SrcSlicePitch"),
    )
    return destination.from_memory(pSrcMemory, SrcFormat, row_pitch, slice_pitch, pSrcPalette, pSrcBox)


@explained
def D3DXLoadVolumeFromVolume(
    pDestVolume: IDirect3DVolume9, pDestPalette: Struct | Null, pDestBox: Struct | Null, pSrcVolume: IDirect3DVolume9,
    pSrcPalette: Struct | Null, pSrcBox: Struct | Null, Filter: int, ColorKey: int = 0,
) -> int:  # fmt: skip
    destination = _Destination(D3DBOX, pDestVolume, pDestPalette, pDestBox, Filter, ColorKey)
    return destination.from_level(pSrcVolume, pSrcPalette, pSrcBox)


D3DXLoadSurfaceFromFileA = D3DXLoadSurfaceFromFileW = D3DXLoadSurfaceFromFile
D3DXLoadVolumeFromFileA = D3DXLoadVolumeFromFileW = D3DXLoadVolumeFromFile

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith("D3DX")]
