"""The textures that a draw has, as it saw them."""

import weakref
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl import surface_to_array
from d3d2gl.api.names import *
from d3d2gl.state.tables import PIXEL_SAMPLERS, VERTEX_SAMPLERS
from d3d2gl.tools.debug.draws import Draw
from d3d2gl.tools.debug.objects import borrowed
from d3d2gl.tools.inspector.pool import Pool
from d3d2gl.tools.inspector.states import sampler_name
from d3d2gl.tools.pictures import shrunk

_THUMBNAIL_SIDE = 256


def _thumbnail(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    return shrunk(pixels, -(-max(pixels.shape[:2]) // _THUMBNAIL_SIDE))


class TextureReader:
    def __init__(self, pool: Pool, name_of: Callable[[Any], str]) -> None:
        self._pool, self._name_of = pool, name_of
        self._known: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()
        self._drawn_by: weakref.WeakKeyDictionary[Any, list[int]] = weakref.WeakKeyDictionary()

    def drawn(self, texture: Any, call_number: int, target_number: int) -> None:
        self.changed(texture)
        self._drawn_by[texture] = [call_number, target_number]

    def changed(self, texture: Any) -> None:
        self._known.pop(texture, None)

    def forget(self) -> None:
        self._known.clear()

    def read(self, draw: Draw) -> int:
        bound = {sampler: draw.texture(sampler) for sampler in (*PIXEL_SAMPLERS, *VERTEX_SAMPLERS)}
        names = {number: name for shader in draw.reflections.values() for number, name in shader.sampler_names.items()}
        return self._pool.add(
            [
                {
                    "sampler": sampler_name(sampler) + (f", {names[sampler]}" if sampler in names else ""),
                    "unused": sampler in PIXEL_SAMPLERS and sampler not in draw.pixel_inputs.samplers,
                    "texture": self._described(texture),
                }
                for sampler, texture in bound.items()
                if texture
            ]
        )

    def _described(self, texture: Any) -> int:
        if texture not in self._known:
            size, levels = texture.GetLevelDesc(0), texture.GetLevelCount()
            is_cube = texture.GetType() == D3DRTYPE_CUBETEXTURE
            faces = [borrowed(texture.GetCubeMapSurface(face, 0)) for face in range(6)] if is_cube else [texture]
            pixels = np.hstack([_thumbnail(surface_to_array(face)) for face in faces])
            layers = [pixels[..., :3]] if (pixels[..., 3] == 255).all() else [pixels[..., :3], pixels[..., 3]]
            sides = "×".join(str(getattr(size, side)) for side in ("Width", "Height", "Depth") if hasattr(size, side))
            facts = sides + " cube" * is_cube, D3DFMT.name_of(size.Format), f"{levels} level{'s' * (levels > 1)}"
            pictures = list(map(self._pool.add_picture, layers))
            described: dict[str, Any] = {
                "name": self._name_of(texture),
                "facts": ", ".join(facts),
                "pictures": pictures,
            }
            if size.Usage & (D3DUSAGE_RENDERTARGET | D3DUSAGE_DEPTHSTENCIL):
                described["drawnBy"] = self._drawn_by.get(texture)
            self._known[texture] = self._pool.add(described)
        return self._known[texture]
