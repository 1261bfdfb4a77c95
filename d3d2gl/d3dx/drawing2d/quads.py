"""A sprite's two triangles, and what a batch's transforms and flags then do to all its sprites at once."""

import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.names import D3DFVF_DIFFUSE, D3DFVF_TEX1, D3DFVF_XYZ
from d3d2gl.d3dx.drawing2d.names import *
from d3d2gl.formats.arrays import Floats

FVF = D3DFVF_XYZ | D3DFVF_DIFFUSE | D3DFVF_TEX1
VERTEX_BYTES = 24
SPRITE_BYTES = 6 * VERTEX_BYTES

DEPTH_SORTS = D3DXSPRITE_SORT_DEPTH_BACKTOFRONT | D3DXSPRITE_SORT_DEPTH_FRONTTOBACK

_pack = struct.Struct("3fI2f" * 6).pack


def quad(rect: tuple[int, ...], size: tuple[int, int], x: float, y: float, z: float, colour: int) -> bytes:
    """The vertices for this part of a texture of this size, with its top left corner at (x, y, z)."""
    (left, top, right, bottom), (width, height) = rect, size
    x1, y1, u, v, u1, v1 = (
        x + right - left,
        y + bottom - top,
        left / width,
        top / height,
        right / width,
        bottom / height,
    )
    return _pack(
        x, y, z, colour, u, v, x1, y, z, colour, u1, v, x, y1, z, colour, u, v1,
        x, y1, z, colour, u, v1, x1, y, z, colour, u1, v, x1, y1, z, colour, u1, v1,
    )  # fmt: skip


def as_array(vertices: bytes | bytearray) -> Floats:
    """[sprite, vertex, field]. The fourth field holds the bits of the colour."""
    return np.frombuffer(vertices, np.float32).reshape(-1, 6, 6)


def projected(points: Floats, matrices: Floats) -> Floats:
    """[sprite, point, xyz] times each sprite's matrix, or times one for all."""
    moved = points @ matrices[:, :3]
    moved += matrices[:, 3:]
    result: Floats = moved[..., :3] / moved[..., 3:]
    return result


def _facing_viewer(world_view: Floats) -> Floats:
    """The rotation that ``world_view`` undoes."""
    inverse = np.linalg.pinv(np.nan_to_num(world_view[:3, :3]))
    rotation: Floats = inverse / np.linalg.norm(inverse, axis=1, keepdims=True)
    return rotation


def _scales(matrices: Floats) -> Floats:
    """[sprite, xyz]: what each matrix does to the axes besides turning them. A mirror negates its most reversed one."""
    linear = matrices[:, :3, :3]
    mirrors = (np.cross(linear[:, 0], linear[:, 1]) * linear[:, 2]).sum(1, keepdims=True) < 0
    negated = mirrors & (np.arange(3) == linear.diagonal(axis1=1, axis2=2).argmin(1, keepdims=True))
    scales: Floats = np.linalg.norm(linear, axis=2) * np.where(negated, np.float32(-1), np.float32(1))
    return scales


def as_billboards(corners: Floats, positions: Floats, matrices: Floats, world_view: Floats) -> Floats:
    """Each matrix places its sprite's position and scales the sprite about that, but does not turn it."""
    offsets: Floats = (corners - positions) * _scales(matrices)[:, None]
    turned: Floats = offsets @ _facing_viewer(world_view)
    return projected(positions, matrices) + turned


def is_squeezed(matrices: Floats) -> bool:
    """Whether any of these shrinks a sprite on the screen more along one axis than along the other."""
    entries = matrices[:, :2, :2].reshape(-1, 4).T
    a, b, c, d = entries.ravel().tolist() if len(matrices) == 1 else entries  # Numbers are quicker than arrays of one.
    mean, spread = ((a + d) ** 2 + (b - c) ** 2) ** 0.5 / 2, ((a - d) ** 2 + (b + c) ** 2) ** 0.5 / 2
    most, least = mean + spread, abs(mean - spread)
    return bool(np.count_nonzero((least < 0.99) & (most > 1.01 * least)))


def depth_keys(places: Floats, world_view: Floats, flags: int) -> NDArray[Any]:
    """What sorts the sprites at these places into drawing order. Depth grows along ``world_view``'s z."""
    depths = places @ world_view[:3, 2] if flags & D3DXSPRITE_OBJECTSPACE else places[:, 2]
    # D3DX sorts the other way round in screen space and for billboards, and applications have come to count on it.
    is_reversed = not flags & D3DXSPRITE_OBJECTSPACE or bool(flags & D3DXSPRITE_BILLBOARD)
    return -depths if bool(flags & D3DXSPRITE_SORT_DEPTH_BACKTOFRONT) != is_reversed else depths
