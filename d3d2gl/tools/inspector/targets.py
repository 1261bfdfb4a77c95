"""A render target's pictures through the frame: a whole one now and then, and between them only what changed."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl import surface_to_array
from d3d2gl.api.names import *
from d3d2gl.formats import FORMATS, to_bytes
from d3d2gl.tools.inspector.pool import Pool

#: Past this, a change keeps its exact outline but only its mean colour, so that a browser can still load the page.
PICTURE_BUDGET = 128 << 20
# To show any moment, the page replays at most so many changes, of at most so many times the target's area.
_CHANGES_BETWEEN_WHOLE_PICTURES, _AREAS_BETWEEN_WHOLE_PICTURES = 600, 32


def _as_bytes(pixels: NDArray[Any]) -> NDArray[np.uint8]:
    return pixels if pixels.dtype == np.uint8 else to_bytes(pixels)


class TargetHistory:
    def __init__(self, surface: Any, number: int, name: str, pool: Pool) -> None:
        description = surface.GetDesc()
        self.number, self._pool = number, pool
        self._has_alpha = FORMATS[description.Format].has_alpha
        # Bytes would hide a change that is small, or above 1.
        self._floats = description.Format not in (D3DFMT_A8R8G8B8, D3DFMT_X8R8G8B8)
        self._pixels = surface_to_array(surface, floats=self._floats)
        self._changes = self._area = 0
        self.description = {
            "name": name,
            "width": description.Width,
            "height": description.Height,
            "format": D3DFMT.name_of(description.Format),
            "start": self._pictures(self._pixels),
        }

    def _pictures(self, pixels: NDArray[Any], mask: NDArray[np.bool_] | None = None) -> list[int]:
        """The colours, and then the alpha as grey. Their own alpha is the mask, which a canvas keeps exactly."""
        rgba = _as_bytes(pixels)
        layers = [rgba[..., :3], rgba[..., 3]] if self._has_alpha else [rgba[..., :3]]
        if mask is not None and not mask.all():
            layers = [np.dstack([layer, np.full(mask.shape, 255, np.uint8)]) * mask[..., None] for layer in layers]
        return [self._pool.add_picture(layer) for layer in layers]

    def _differences(self, pixels: NDArray[Any]) -> NDArray[np.bool_]:
        differs = pixels.view(np.uint32) != self._pixels.view(np.uint32)
        return np.asarray(differs.any(axis=2) if self._floats else differs[..., 0])

    def change(self, surface: Any) -> dict[str, Any] | None:
        """What has happened to the surface since the last look."""
        pixels = np.ascontiguousarray(surface_to_array(surface, floats=self._floats))
        mask, self._pixels = self._differences(pixels), pixels
        rows = np.flatnonzero(mask.any(axis=1))
        if not len(rows):
            return None
        top, bottom = int(rows[0]), int(rows[-1]) + 1
        columns = np.flatnonzero(mask[top:bottom].any(axis=0))
        left, right = int(columns[0]), int(columns[-1]) + 1
        patch, mask = pixels[top:bottom, left:right], mask[top:bottom, left:right]
        change = {"target": self.number, "box": [left, top, right - left, bottom - top], "pixels": int(mask.sum())}
        if is_rough := self._pool.picture_bytes > PICTURE_BUDGET:
            patch = np.broadcast_to(_as_bytes(patch[mask]).mean(axis=0).astype(np.uint8), patch.shape)
            change["rough"] = True
        change["patch"] = self._pictures(patch, mask)
        self._changes, self._area = self._changes + 1, self._area + mask.size
        is_large = self._area > _AREAS_BETWEEN_WHOLE_PICTURES * pixels[..., 0].size and not is_rough
        if is_large or self._changes >= _CHANGES_BETWEEN_WHOLE_PICTURES:
            self._changes = self._area = 0
            change["whole"] = self._pictures(pixels)
        return change

    def last_pictures(self) -> list[int]:
        return self._pictures(self._pixels)
