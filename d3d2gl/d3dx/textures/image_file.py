"""What every reader of an image file returns, and the limit that they all keep."""

import math
from collections.abc import Callable
from typing import NamedTuple

from d3d2gl.api.bounds import Size
from d3d2gl.api.names import D3DRTYPE_TEXTURE
from d3d2gl.d3dx.textures.names import D3DXIMAGE_INFO
from d3d2gl.d3dx.textures.picture import Picture
from d3d2gl.formats import PixelFormat

MAX_TEXELS = 16384 * 16384
MAX_SIDE = 65536

Faces = list[list[Picture]]
"""The mip levels of each face. Only a cube has more than one face."""


class BadImage(Exception):
    """Why a file cannot be read. The caller adds the file's name."""


class ImageFile(NamedTuple):
    """A file whose header has been checked. ``read`` decodes the rest."""

    file_format: int
    format: PixelFormat
    size: Size
    read: Callable[[], Faces]
    level_count: int = 1
    resource_type: int = D3DRTYPE_TEXTURE

    def info(self) -> D3DXIMAGE_INFO:
        return D3DXIMAGE_INFO(*self.size, self.level_count, self.format.code, self.resource_type, self.file_format)


def check_size(size: Size) -> None:
    if min(size) < 1:
        raise BadImage(f"the header gives a size of {size.width}x{size.height}, which holds no texels")
    if max(size) > MAX_SIDE or math.prod(size) > MAX_TEXELS:
        raise BadImage(f"the header gives a size of {size}; the limit is {MAX_SIDE} a side and {MAX_TEXELS} texels")


def check_length(size: Size, needed: int, present: int) -> None:
    if needed > present:
        raise BadImage(f"the file is cut off: its {size} image needs at least {needed} bytes, and it has {present}")
