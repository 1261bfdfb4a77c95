"""The rules for locking one image, whichever interface it is reached through."""

from typing import Any, NamedTuple

from d3d2gl.api import arguments
from d3d2gl.api.bounds import Box
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.backend import transfers
from d3d2gl.backend.regions import Regions
from d3d2gl.backend.texels import Texels
from d3d2gl.backend.textures import Image
from d3d2gl.frontend.resource import PrivateData
from d3d2gl.observer import tolerate


class LockedRect(NamedTuple):
    """``D3DLOCKED_RECT``, with a view in place of the pointer."""

    Pitch: int
    pBits: memoryview


class LockedBox(NamedTuple):
    """``D3DLOCKED_BOX``, with a view in place of the pointer."""

    RowPitch: int
    SlicePitch: int
    pBits: memoryview


def is_inside(box: Box, texels: Texels) -> bool:
    """Whether a box, which may be empty but not reversed, lies in the image."""
    left, top, right, bottom, front, back = box
    fits_flat = 0 <= left <= right <= texels.width and 0 <= top <= bottom <= texels.height
    return fits_flat and 0 <= front <= back <= texels.depth


def _misfit(box: Box, texels: Texels, name: str) -> str:
    size = "x".join(map(str, (texels.width, texels.height, texels.depth)[: 2 + (texels.depth > 1)]))
    edges = tuple(box)[: 6 if (box.front, box.back) != (0, 1) else 4]
    return f"{name} is {edges}; it must be a non-empty part of the {size} image"


def require_part(box: Box, texels: Texels, name: str, may_be_empty: bool = False) -> Box:
    if not is_inside(box, texels) or (box.is_empty and not may_be_empty):
        raise invalid_call(_misfit(box, texels, name))
    return box


def cut_to(texels: Texels, box: Box, call: str, name: str) -> Box:
    """For calls that take what lies inside the image, which may be nothing."""
    if box.is_empty or not is_inside(box, texels):
        tolerate("rectangle", f"{call}: {_misfit(box, texels, name)}, so only what lies inside counts")
    return box.intersection(texels.whole)


def rectangle(pRect: Any, name: str) -> Box:
    rect = arguments.structure(RECT, pRect, name)
    return Box(rect.left, rect.top, rect.right, rect.bottom)


def rectangle_or_whole(texels: Texels, pRect: Any, name: str) -> Box:
    return texels.whole if arguments.optional(pRect) is None else rectangle(pRect, name)


def box_or_whole(texels: Texels, pBox: Any, name: str) -> Box:
    if arguments.optional(pBox) is None:
        return texels.whole
    box = arguments.structure(D3DBOX, pBox, name)
    return Box(box.Left, box.Top, box.Right, box.Bottom, box.Front, box.Back)


def require_whole_blocks(texels: Texels, box: Box, name: str) -> None:
    if texels.cuts_blocks(box):
        pixel_format = texels.format
        blocks = f"whole {pixel_format.block_width}x{pixel_format.block_height} blocks"
        unit = "the whole surface" if pixel_format.is_planar else blocks
        raise invalid_call(f"{name} is {box[:4]}; in format {pixel_format.name} it must cover {unit}")


class Subresource:
    def __init__(self, image: Image, usage: int, pool: int, lockable: bool, dirty: Regions | None = None) -> None:
        """A texture's level has ``dirty``: what ``UpdateTexture`` copies of its face, in the top level's texels."""
        self.image, self.usage, self.pool = image, usage, pool
        self.multisampling = D3DMULTISAMPLE_NONE, 0
        self.private_data = PrivateData()
        self.is_locked = False
        self._lockable, self._dirty_regions = lockable or image.texels.format.hides_blocks, dirty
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
        box = rectangle_or_whole(texels, pRect, "pRect")
        if box is texels.whole or (is_inside(box, texels) and not box.is_empty):
            return LockedRect(texels.lock_pitches[0], self._lock(box, Flags, "pRect"))
        return LockedRect(texels.lock_pitches[0], self._lock_misfit(box, Flags))

    def lock_box(self, pBox: Any, Flags: Any) -> LockedBox:
        texels = self.image.texels
        box = require_part(box_or_whole(texels, pBox, "pBox"), texels, "pBox")
        return LockedBox(*texels.lock_pitches, self._lock(box, Flags, "pBox"))

    def _lock_misfit(self, box: Box, Flags: Any) -> memoryview:
        """By DXVK's tests, Windows checks a rectangle only in two cases. Otherwise it just points to its corner."""
        texels = self.image.texels
        if self.pool == D3DPOOL_DEFAULT and texels.format.block_width > 1:
            require_part(box, texels, "pRect")
        if self.pool == D3DPOOL_SYSTEMMEM and self._dirty_regions is None:
            require_part(box, texels, "pRect", may_be_empty=True)
        reached = texels.whole._replace(left=box.left, top=box.top)
        starts_inside = is_inside(reached, texels) and not reached.is_empty
        self._lock(texels.whole._replace(top=box.top) if starts_inside else texels.whole, Flags, "pRect")
        outcome = "pBits runs from its corner to the image's end" if starts_inside else "what is written is dropped"
        tolerate("rectangle", f"LockRect: {_misfit(box, texels, 'pRect')}, so {outcome}")
        return (
            texels.bytes_from(reached)
            if starts_inside
            else memoryview(bytearray(max(texels.slice_pitch, texels.lock_pitches[1])))
        )

    def _lock(self, box: Box, Flags: Any, name: str) -> memoryview:
        flags, texels = arguments.dword(Flags, "Flags"), self.image.texels
        if not self._lockable:
            raise invalid_call(
                "this D3DPOOL_DEFAULT image is not lockable. Create it dynamic, lockable or in D3DPOOL_MANAGED, or "
                "go through a D3DPOOL_SYSTEMMEM copy with UpdateSurface, UpdateTexture or GetRenderTargetData"
            )
        if self.is_locked:
            raise invalid_call("the image is locked already; unlock it first")
        is_scattered = texels.format.is_planar or texels.format.hides_blocks
        if self.pool == D3DPOOL_DEFAULT and not is_scattered:
            require_whole_blocks(texels, box, name)
        transfers.fetch(self.image)
        view = texels.bytes_from(box)
        # In the default pool, the application writes to the only copy that Windows has.
        unnoticed = flags & D3DLOCK_NO_DIRTY_UPDATE and self.pool != D3DPOOL_DEFAULT
        if not (flags & D3DLOCK_READONLY or unnoticed):
            self._being_written = texels.whole if is_scattered else box
            self.written(self._being_written)
        self.is_locked = True
        return view

    def unlock(self) -> None:
        if self._being_written and self._being_written not in self.image.texels.stale[-1:]:  # A draw has uploaded it.
            self.image.written(self._being_written)
        self.is_locked, self._being_written = False, None

    def written(self, box: Box) -> None:
        self.image.written(box)
        if self._dirty_regions is not None and self.pool == D3DPOOL_SYSTEMMEM:
            level, top = self.image.texels.level, self.image.texture.images[0].whole
            self._dirty_regions.add(
                top if box == self.image.texels.whole else Box(*(edge << level for edge in box)).intersection(top)
            )
