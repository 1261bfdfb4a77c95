"""Tells what kind of image a file holds, by its contents, and reports what is wrong with it under its name."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from d3d2gl.api import arguments
from d3d2gl.api.errors import failure, invalid_call, wrong_type
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.files import FileName, file_name, read_file
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA
from d3d2gl.d3dx.textures.dds import open_dds
from d3d2gl.d3dx.textures.float_files import open_hdr, open_pfm
from d3d2gl.d3dx.textures.image_file import BadImage, Faces, ImageFile
from d3d2gl.d3dx.textures.names import *

__all__ = [
    "D3DXGetImageInfoFromFile",
    "D3DXGetImageInfoFromFileA",
    "D3DXGetImageInfoFromFileInMemory",
    "D3DXGetImageInfoFromFileW",
]

_T = TypeVar("_T")

_OWN_READERS = {b"DDS ": open_dds, b"#?": open_hdr, b"PF": open_pfm, b"Pf": open_pfm}
_SIGNATURES = {
    (b"BM",): D3DXIFF_BMP,
    (b"\x89PNG",): D3DXIFF_PNG,
    (b"\xff\xd8",): D3DXIFF_JPG,
    tuple(b"P%d" % kind for kind in range(1, 7)): D3DXIFF_PPM,
    tuple(header_bytes.to_bytes(4, "little") for header_bytes in (12, 40, 52, 56, 108, 124)): D3DXIFF_DIB,
}


def _pillow_format(start: bytes) -> int:
    for signatures, file_format in _SIGNATURES.items():
        if start.startswith(signatures):
            return file_format
    if len(start) >= 18 and start[1] in (0, 1) and start[2] in (1, 2, 3, 9, 10, 11):  # TGA has no signature.
        return D3DXIFF_TGA
    if not start:
        raise BadImage("the file is empty")
    raise BadImage(f"this is not a BMP, DDS, DIB, HDR, JPEG, PFM, PNG, PPM or TGA image: it starts with {start[:12]!r}")


def _open(data: memoryview) -> ImageFile:
    start = bytes(data[:18])
    for signature, reader in _OWN_READERS.items():
        if start.startswith(signature):
            return reader(data)
    from d3d2gl.d3dx.textures.pillow_files import open_with_pillow

    return open_with_pillow(data, _pillow_format(start))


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
    if arguments.dereference(pSrcInfo) is not None:
        target = arguments.writable(pSrcInfo, "pSrcInfo")
        if len(target) != ctypes.sizeof(info):
            raise wrong_type("pSrcInfo", "a D3DXIMAGE_INFO or None", pSrcInfo)
        target[:] = bytes(info)


@explained
def D3DXGetImageInfoFromFile(pSrcFile: FileName) -> D3DXIMAGE_INFO:
    return Source.from_path(pSrcFile).file.info()


@explained
def D3DXGetImageInfoFromFileInMemory(pSrcData: Any, SrcDataSize: int | None = None) -> D3DXIMAGE_INFO:
    return Source.from_memory(pSrcData, SrcDataSize).file.info()


D3DXGetImageInfoFromFileA = D3DXGetImageInfoFromFileW = D3DXGetImageInfoFromFile
