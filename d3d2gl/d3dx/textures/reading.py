"""Opens an image file, and reports what is wrong with it under its name. The readers are imported on first use."""

import ctypes
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, FileName
from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.files import file_name, read_file
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA
from d3d2gl.d3dx.textures.image_file import BadImage, Faces, ImageFile
from d3d2gl.d3dx.textures.names import *

__all__ = [
    "D3DXGetImageInfoFromFile",
    "D3DXGetImageInfoFromFileA",
    "D3DXGetImageInfoFromFileInMemory",
    "D3DXGetImageInfoFromFileW",
]

_T = TypeVar("_T")


def _blaming(name: str, step: Callable[[], _T]) -> _T:
    try:
        return step()
    except BadImage as error:
        raise failure(D3DXERR_INVALIDDATA, f"{name}: {error}") from None


class Source(NamedTuple):
    """An opened image file, with the name to call it by."""

    name: str
    file: ImageFile

    @classmethod
    def from_bytes(cls, name: str, data: memoryview) -> "Source":
        from d3d2gl.d3dx.textures.signatures import open_image

        return cls(name, _blaming(name, lambda: open_image(data)))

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
    """Returns the description."""
    return Source.from_path(pSrcFile).file.info()


@explained
def D3DXGetImageInfoFromFileInMemory(pSrcData: Data, SrcDataSize: int | None = None) -> D3DXIMAGE_INFO:
    """Returns the description."""
    return Source.from_memory(pSrcData, SrcDataSize).file.info()


D3DXGetImageInfoFromFileA = D3DXGetImageInfoFromFileW = D3DXGetImageInfoFromFile
