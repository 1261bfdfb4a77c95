"""The pictures that controls are made of. Each is computed at its exact size, in greys, and tinted when it is drawn."""

import functools
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from d3d2gl import D3DLOCK_READONLY, IDirect3DTexture9

Field = NDArray[np.floating]
#: From each pixel's offset from the centre, and the half width and half height: its brightness and its opacity.
Painter = Callable[[Field, Field, float, float], tuple[Field | float, Field]]

#: One white texel, stretched.
FLAT = "flat"
_CORNER = 4.0


def _cover(distance: Field) -> Field:
    """How much of each pixel lies inside, given how far its centre lies outside."""
    return np.asarray(0.5 - distance).clip(0, 1)


def _box(x: Field, y: Field, across: float, down: float, corner: float) -> Field:
    corner = min(corner, across, down)
    x, y = abs(x) - across + corner, abs(y) - down + corner
    return np.asarray(np.hypot(x.clip(0), y.clip(0)) + np.maximum(x, y).clip(max=0) - corner)


def _stroke(x: Field, y: Field, *points: tuple[float, float]) -> Field:
    """The distance from a line through the points."""
    distances = []
    for (x0, y0), (x1, y1) in zip(points, points[1:], strict=False):
        along = np.clip(((x - x0) * (x1 - x0) + (y - y0) * (y1 - y0)) / ((x1 - x0) ** 2 + (y1 - y0) ** 2), 0, 1)
        distances.append(np.hypot(x - x0 - along * (x1 - x0), y - y0 - along * (y1 - y0)))
    return np.asarray(np.min(distances, axis=0))


def _framed(corner: float, inside: float, edge: float) -> Painter:
    def paint(x: Field, y: Field, across: float, down: float) -> tuple[Field, Field]:
        distance = _box(x, y, across, down, corner)
        return edge + (inside - edge) * _cover(distance + 1), _cover(distance)

    return paint


def _ring(x: Field, y: Field, across: float, down: float) -> tuple[float, Field]:
    distance = _box(x, y, across, down, _CORNER)
    return 1, _cover(distance) - _cover(distance + 1.5)


def _tick(x: Field, y: Field, across: float, down: float) -> tuple[float, Field]:
    mark = _stroke(x / down, y / down, (-0.48, 0.04), (-0.14, 0.38), (0.5, -0.36)) * down
    return 1, _cover(_box(x, y, across, down, 3)) * (1 - _cover(mark - down / 7))


def _dot(x: Field, y: Field, across: float, down: float) -> tuple[float, Field]:
    return 1, _cover(np.hypot(x, y) - down) - _cover(np.hypot(x, y) - down * 0.4)


def _chevron(sign: int) -> Painter:
    return lambda x, y, across, down: (1, _cover(_stroke(x, y * sign, (-3.5, -1.5), (0, 2), (3.5, -1.5)) - 0.75))


_PAINTERS: dict[str, Painter] = {
    FLAT: lambda x, y, across, down: (1, np.ones_like(x)),
    "face": _framed(_CORNER, 0.68, 1),
    "field": _framed(_CORNER, 1, 0.66),
    "patch": _framed(3, 1, 1),
    "box": _framed(3, 0.26, 1),
    "circle": _framed(np.inf, 0.26, 1),
    "knob": _framed(np.inf, 1, 0.4),
    "ring": _ring,
    "tick": _tick,
    "dot": _dot,
    "up": _chevron(-1),
    "down": _chevron(1),
}


def _packed(grey: Field | float, alpha: Field) -> bytes:
    """In ``D3DFMT_A8R8G8B8``."""
    return bytes((np.dstack(np.broadcast_arrays(grey, grey, grey, alpha)) * 255 + 0.5).astype(np.uint8))


@functools.lru_cache(64)
def texels(shape: str, width: int, height: int) -> bytes:
    x, y = np.meshgrid(*(np.arange(side, dtype=np.float32) + (1 - side) / 2 for side in (width, height)))
    return _packed(*_PAINTERS[shape](x, y, width / 2, height / 2))


def glyph(page: IDirect3DTexture9, left: int, top: int, has_shadow: bool, width: int, height: int) -> bytes:
    """From a font's texture. The shadow falls on the clear border that a glyph has there."""
    lock = page.LockRect(0, None, D3DLOCK_READONLY)
    ink = np.ndarray((height, width), "u1", lock.pBits, top * lock.Pitch + 4 * left + 3, (lock.Pitch, 4)) / 255
    page.UnlockRect(0)
    alpha = ink + (1 - ink) * np.pad(ink, (1, 0))[:-1, :-1] * has_shadow
    return _packed(ink / alpha.clip(1e-6), alpha)
