"""Tells what kind of image a file holds, by its contents, and reports what is wrong with it under its name."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from d3d2gl.api import arguments
from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.files import FileName, file_name, read_file
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA
from d3d2gl.d3dx.textures.bitmaps import open_bitmap
from d3d2gl.d3dx.textures.dds import open_dds
from d3d2gl.d3dx.textures.float_files import open_hdr, open_pfm
from d3d2gl.d3dx.textures.image_file import BadImage, Faces, ImageFile
from d3d2gl.d3dx.textures.names import *
from d3d2gl.d3dx.textures.targa import is_targa, open_targa

__all__ = [
    "D3DXGetImageInfoFromFile",
    "D3DXGetImageInfoFromFileA",
    "D3DXGetImageInfoFromFileInMemory",
    "D3DXGetImageInfoFromFileW",
]

_T = TypeVar("_T")

_DIB_SIGNATURES = tuple(header_bytes.to_bytes(4, "little") for header_bytes in (12, 40, 52, 56, 64, 108, 124))
_OWN_READERS = {
    (b"DDS ",): open_dds,
    (b"#?",): open_hdr,
    (b"PF", b"Pf"): open_pfm,
    (b"BM", *_DIB_SIGNATURES): open_bitmap,
}
_READ_BY_PILLOW = {(b"\xff\xd8",): D3DXIFF_JPG, tuple(b"P%d" % kind for kind in range(1, 7)): D3DXIFF_PPM}


def _open(data: memoryview) -> ImageFile:
    """Pillow is imported only for the files that need it."""
    start = bytes(data[:12])
    for signatures, reader in _OWN_READERS.items():
        if start.startswith(signatures):
            return reader(data)
    if start.startswith(b"\x89PNG"):
        from d3d2gl.d3dx.textures.png import open_png

        return open_png(data)
    for signatures, file_format in _READ_BY_PILLOW.items():
        if start.startswith(signatures):
            from d3d2gl.d3dx.textures.pillow_files import open_with_pillow

            return open_with_pillow(data, file_format)
    if is_targa(data):
        return open_targa(data)
    if not start:
        raise BadImage("the file is empty")
    raise BadImage(f"this is not a BMP, DDS, DIB, HDR, JPEG, PFM, PNG, PPM or TGA image: it starts with {start!r}")


def _blaming(name: str, step: Callable[[], _T]) -> _T:
    try:
        return step()
    except BadImage as error:
        raise failure(D3DXERR_INVALIDDATA, f"{name}: {error}") from None


@dataclass(frozen=True)
class Source:
    """An opened image file, with the name to call it by."""

    name: str
    file: ImageFile

    @classmethod
    def from_bytes(cls, name: str, data: memoryview) -> "Source":
        return cls(name, _blaming(name, lambda: _open(data)))

    @classmethod
    def from_path(cls, path: FileName) -> "Source":
        return cls.from_bytes(file_name(path), memoryview(read_file(path)))

    @classmethod
    def from_memory(cls, pSrcData: Any, SrcDataSize: int | None) -> "Source":
        data = arguments.readable(pSrcData, "pSrcData")
        length = len(data) if SrcDataSize is None else arguments.unsigned(SrcDataSize, "SrcDataSize")
        if not 0 < length <= len(data):
            raise invalid_call(f"SrcDataSize is {length}, and pSrcData holds {len(data)} bytes")
        return cls.from_bytes("the file in memory", data[:length])

    def faces(self) -> Faces:
        return _blaming(self.name, self.file.read)


def fill_info(pSrcInfo: Any, info: D3DXIMAGE_INFO) -> None:
    target = arguments.dereference(pSrcInfo)
    if isinstance(target, bytearray) and len(target) == ctypes.sizeof(info):
        target = D3DXIMAGE_INFO.from_buffer(target)
    if target is not None:
        arguments.fill(target, info, "pSrcInfo")


@explained
def D3DXGetImageInfoFromFile(pSrcFile: FileName) -> D3DXIMAGE_INFO:
    return Source.from_path(pSrcFile).file.info()


@explained
def D3DXGetImageInfoFromFileInMemory(pSrcData: Any, SrcDataSize: int | None = None) -> D3DXIMAGE_INFO:
    return Source.from_memory(pSrcData, SrcDataSize).file.info()


D3DXGetImageInfoFromFileA = D3DXGetImageInfoFromFileW = D3DXGetImageInfoFromFile
