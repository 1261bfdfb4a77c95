"""The rules for locking one image, whichever interface it is reached through."""

from typing import Any, NamedTuple

from d3d2gl.api import arguments
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.backend import transfers
from d3d2gl.backend.texels import Box, Texels
from d3d2gl.backend.textures import Image
from d3d2gl.frontend.resource import PrivateData

_MOST_DIRTY_REGIONS = 32


class LockedRect(NamedTuple):
    """``D3DLOCKED_RECT``, with a view in place of the pointer."""

    Pitch: int
    pBits: memoryview


class LockedBox(NamedTuple):
    """``D3DLOCKED_BOX``, with a view in place of the pointer."""

    RowPitch: int
    SlicePitch: int
    pBits: memoryview


def _within(box: Box, texels: Texels, name: str) -> Box:
    if box.is_empty or box.intersection(texels.whole) != box:
        size = "x".join(map(str, (texels.width, texels.height, texels.depth)[: 2 + (texels.depth > 1)]))
        edges = tuple(box)[: 6 if (box.front, box.back) != (0, 1) else 4]
        raise invalid_call(f"{name} is {edges}; it must be a non-empty part of the {size} image")
    return box


def rectangle(pRect: Any, name: str) -> Box:
    rect = arguments.structure(RECT, pRect, name)
    return Box(rect.left, rect.top, rect.right, rect.bottom)


def rectangle_in(texels: Texels, pRect: Any, name: str) -> Box:
    """None stands for the whole image."""
    return texels.whole if pRect is None else _within(rectangle(pRect, name), texels, name)


def box_in(texels: Texels, pBox: Any, name: str) -> Box:
    if pBox is None:
        return texels.whole
    box = arguments.structure(D3DBOX, pBox, name)
    return _within(Box(box.Left, box.Top, box.Right, box.Bottom, box.Front, box.Back), texels, name)


def require_whole_blocks(texels: Texels, box: Box, name: str) -> None:
    if texels.in_blocks(box) != box:
        pixel_format = texels.format
        blocks = f"whole {pixel_format.block_width}x{pixel_format.block_height} blocks"
        unit = "the whole surface" if pixel_format.is_planar else blocks
        raise invalid_call(f"{name} is {box[:4]}; in format {pixel_format.name} it must cover {unit}")


class DirtyRegions(list[Box]):
    """What the next ``UpdateTexture`` copies of one face, in the top level's texels."""

    def add(self, box: Box) -> None:
        if len(self) >= _MOST_DIRTY_REGIONS:
            while self:
                box = box.union(self.pop())
        if box not in self:
            self.append(box)


class Subresource:
    def __init__(self, image: Image, usage: int, pool: int, lockable: bool, dirty: DirtyRegions | None = None) -> None:
        self.image, self.usage, self.pool = image, usage, pool
        self.multisampling = D3DMULTISAMPLE_NONE, 0
        self.private_data = PrivateData()
        self.is_locked = False
        self._lockable, self._dirty_regions = lockable, dirty
        self._being_written: Box | None = None

    def surface_description(self) -> D3DSURFACE_DESC:
        texels = self.image.texels
        return D3DSURFACE_DESC(
            texels.format.code,
            D3DRTYPE_SURFACE,
            self.usage,
            self.pool,
            *self.multisampling,
            texels.width,
            texels.height,
        )

    def volume_description(self) -> D3DVOLUME_DESC:
        texels = self.image.texels
        return D3DVOLUME_DESC(
            texels.format.code, D3DRTYPE_VOLUME, self.usage, self.pool, texels.width, texels.height, texels.depth
        )

    def lock_rectangle(self, pRect: Any, Flags: Any) -> LockedRect:
        texels = self.image.texels
        return LockedRect(texels.pitch, self._lock(rectangle_in(texels, pRect, "pRect"), Flags, "pRect"))

    def lock_box(self, pBox: Any, Flags: Any) -> LockedBox:
        texels = self.image.texels
        return LockedBox(texels.pitch, texels.slice_pitch, self._lock(box_in(texels, pBox, "pBox"), Flags, "pBox"))

    def _lock(self, box: Box, Flags: Any, name: str) -> memoryview:
        flags, texels = arguments.dword(Flags, "Flags"), self.image.texels
        if not self._lockable:
            raise invalid_call(
                "this D3DPOOL_DEFAULT image is not lockable. Create it dynamic, lockable or in D3DPOOL_MANAGED, or "
                "go through a D3DPOOL_SYSTEMMEM copy with UpdateSurface, UpdateTexture or GetRenderTargetData"
            )
        if self.is_locked:
            raise invalid_call("the image is locked already; unlock it first")
        if self.pool == D3DPOOL_DEFAULT and not texels.format.is_planar:
            require_whole_blocks(texels, box, name)
        transfers.fetch(self.image)
        self.is_locked = True
        # In the default pool, the program writes to the only copy that Windows has.
        unnoticed = flags & D3DLOCK_NO_DIRTY_UPDATE and self.pool != D3DPOOL_DEFAULT
        if not (flags & D3DLOCK_READONLY or unnoticed):
            self._being_written = box
            self.written(box)
        return texels.bytes_from(box)

    def unlock(self) -> None:
        if self._being_written:  # Again, as a draw may have uploaded it half written.
            self.image.written(self._being_written)
        self.is_locked, self._being_written = False, None

    def written(self, box: Box) -> None:
        self.image.written(box)
        if self._dirty_regions is not None:
            level, top = self.image.texels.level, self.image.texture.images[0].whole
            self._dirty_regions.add(
                top if box == self.image.texels.whole else Box(*(edge << level for edge in box)).intersection(top)
            )
