"""A surface's contents through the frame: all of them now and then, and in between only what each call wrote."""

from collections.abc import Callable
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl import surface_to_array
from d3d2gl.api.names import *
from d3d2gl.formats import FORMATS, Kind
from d3d2gl.tools.inspector.pool import Pool

Mask = NDArray[np.bool_]
#: Given how many pixels a call changed, the pixels that it wrote, or None if there are no more.
Coverage = Callable[[int], Mask | None]

#: Past this, a change keeps its exact outline but only its mean value, so that a browser can still load the page.
PICTURE_BUDGET = 128 << 20
# To show any moment, the page replays at most so many changes, of at most so many times the target's area.
_CHANGES_BETWEEN_WHOLE_PICTURES, _AREAS_BETWEEN_WHOLE_PICTURES = 600, 16


class Plane(StrEnum):
    """What a picture shows of a surface."""

    COLOUR = "colour"
    DEPTH = "depth"
    STENCIL = "stencil"


def planes_of(surface: Any) -> list[Plane]:
    description = surface.GetDesc()
    pixel_format = FORMATS[description.Format]
    if description.Usage & D3DUSAGE_DEPTHSTENCIL:
        return [Plane.DEPTH, Plane.STENCIL] if pixel_format.stencil_bits else [Plane.DEPTH]
    return [Plane.COLOUR] if description.Usage & D3DUSAGE_RENDERTARGET and pixel_format.kind is not Kind.NULL else []


def read_plane(surface: Any, plane: Plane) -> NDArray[Any]:
    """Rows of pixels of one or four channels: bytes where those hold the format, and otherwise floats."""
    if plane is not Plane.COLOUR:
        return surface_to_array(surface, **{plane.value: True})[..., None]
    code = surface.GetDesc().Format
    pixels = surface_to_array(surface, floats=FORMATS[code].max_channel_bits > 8)
    return np.ascontiguousarray(pixels[..., :1] if code in (D3DFMT_R16F, D3DFMT_R32F) else pixels)


def _differences(new: NDArray[Any], old: NDArray[Any]) -> Mask:
    """By their bits, so that a NaN equals itself."""
    word = np.uint32 if new[0, 0].nbytes >= 4 else np.uint8
    differs = new.view(word) != old.view(word)
    return np.asarray(differs[..., 0] if differs.shape[2] == 1 else differs.any(axis=2))


class TargetHistory:
    def __init__(self, surface: Any, plane: Plane, number: int, name: str, pool: Pool) -> None:
        description = surface.GetDesc()
        self.number, self.plane, self._pool = number, plane, pool
        self.values = read_plane(surface, plane)
        self._changes = self._area = 0
        self.description = {
            "name": name,
            "plane": plane,
            "width": description.Width,
            "height": description.Height,
            "format": D3DFMT.name_of(description.Format),
            "floats": self.values.dtype != np.uint8,
            "channels": self.values.shape[2],
            "start": self.whole_picture(),
        }

    def whole_picture(self) -> int:
        return self._pool.add_patch(self.values, np.ones(self.values.shape[:2], bool))

    def change(self, surface: Any, coverage: Coverage | None) -> dict[str, Any] | None:
        """What has been written to the surface since the last look."""
        before, self.values = self.values, read_plane(surface, self.plane)
        mask = _differences(self.values, before)
        changed = int(np.count_nonzero(mask))
        if coverage and (covered := coverage(changed)) is not None:
            height, width = np.minimum(mask.shape, covered.shape)
            mask[:height, :width] |= covered[:height, :width]
        rows = np.flatnonzero(mask.any(axis=1))
        if not len(rows):
            return None
        top, bottom = int(rows[0]), int(rows[-1]) + 1
        columns = np.flatnonzero(mask[top:bottom].any(axis=0))
        left, right = int(columns[0]), int(columns[-1]) + 1
        change = {"target": self.number, "box": [left, top, right - left, bottom - top], "changed": changed}
        return change | self._pictures(self.values[top:bottom, left:right], mask[top:bottom, left:right])

    def _pictures(self, patch: NDArray[Any], mask: Mask) -> dict[str, Any]:
        found = {"pixels": int(np.count_nonzero(mask))}
        if patch.dtype != np.uint8 and (nans := int(np.count_nonzero(np.isnan(patch).any(axis=2) & mask))):
            found["nans"] = nans
        if is_rough := self._pool.picture_bytes > PICTURE_BUDGET:
            with np.errstate(all="ignore"):
                patch = np.broadcast_to(patch[mask].mean(axis=0).astype(patch.dtype), patch.shape)
            found["rough"] = True
        found["patch"] = self._pool.add_patch(patch, mask)
        self._changes, self._area = self._changes + 1, self._area + mask.size
        area = self.values[..., 0].size
        is_large = not is_rough and (found["pixels"] == area or self._area > _AREAS_BETWEEN_WHOLE_PICTURES * area)
        if is_large or self._changes >= _CHANGES_BETWEEN_WHOLE_PICTURES:
            self._changes = self._area = 0
            found["whole"] = found["patch"] if found["pixels"] == area and not is_rough else self.whole_picture()
        return found
