"""What a draw reads: its vertices and its textures."""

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
from d3d2gl.tools.debug.probes import clip_positions, on_screen
from d3d2gl.tools.debug.state_values import names_in
from d3d2gl.tools.inspector.pool import Pool
from d3d2gl.tools.inspector.states import sampler_name, vector_text
from d3d2gl.tools.pictures import shrunk
from d3d2gl.translate.layout import Element

#: A draw shows its first vertices, and fewer once the page holds much text.
_SHOWN_VERTICES, _FEWER_VERTICES, _TEXT_BUDGET = 96, 6, 2 << 20
_THUMBNAIL_SIDE = 256
_PACKED_TYPES = D3DDECLTYPE_D3DCOLOR, D3DDECLTYPE_UDEC3, D3DDECLTYPE_DEC3N


def _column(draw: Draw, element: Element, numbers: NDArray[np.int64]) -> list[str]:
    if element.stream not in draw.streams:
        return ["not set"] * len(numbers)
    rows = draw.values(element, numbers).tolist()
    return [f"0x{row[0]:08X}" if element.type in _PACKED_TYPES else vector_text(row) for row in rows]


def _screen_column(draw: Draw, numbers: NDArray[np.int64]) -> list[str]:
    clip = clip_positions(draw, numbers)
    points = zip(on_screen(draw, clip).tolist(), clip[:, 3].tolist(), strict=True)
    return ["behind the camera" if w <= 0 else f"{x:.1f}, {y:.1f}, {z:.4f}" for (x, y, z), w in points]


def _format_text(draw: Draw) -> str:
    fvf = draw.device.GetFVF()
    streams = (f"stream {number}: stride {each.stride}, offset {each.offset}" for number, each in draw.streams.items())
    return "; ".join([f"FVF 0x{fvf:X}" if fvf else "Declaration", *streams])


def vertex_table(draw: Draw, pool: Pool, can_probe: bool) -> dict[str, Any]:
    """Its columns are pooled one by one: a mesh that is drawn again differs only in where it lands."""
    numbers = draw.numbers[: _SHOWN_VERTICES if pool.text_bytes < _TEXT_BUDGET else _FEWER_VERTICES]
    columns = [("vertex", "", list(map(str, numbers)))]
    if can_probe and not draw.layout.pretransformed:
        columns.append(("on screen", "x, y, depth", _screen_column(draw, numbers)))
    for element in draw.layout.elements:
        columns.append((element.semantic, names_in(D3DDECLTYPE)[element.type], _column(draw, element, numbers)))
    return {"format": pool.add(_format_text(draw)), "total": len(draw.numbers), "columns": list(map(pool.add, columns))}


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
