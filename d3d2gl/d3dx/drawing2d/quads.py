"""Turns queued sprites into triangles, all at once."""

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.names import D3DFVF_DIFFUSE, D3DFVF_TEX1, D3DFVF_XYZ
from d3d2gl.d3dx.drawing2d.names import *
from d3d2gl.formats.arrays import Floats

Records = NDArray[np.void]

SPRITE = np.dtype(
    [("rect", "4i4"), ("centre", "3f4"), ("position", "3f4"), ("colour", "u4"), ("texture", "u4"), ("transform", "u4")]
)
"""One ``Draw``. The last two fields index the batch's textures and matrices."""

FVF = D3DFVF_XYZ | D3DFVF_DIFFUSE | D3DFVF_TEX1
VERTEX_BYTES = 24

_RIGHT = np.array([0, 1, 0, 1], np.float32)[:, None]
_BOTTOM = np.array([0, 0, 1, 1], np.float32)[:, None]
_TRIANGLES = [0, 1, 2, 2, 1, 3]


def _projected(points: Floats, matrices: Floats) -> Floats:
    """[xyz, ..., sprite] points times each sprite's [row, column, sprite] matrix."""
    rows = matrices[:, :, None] if points.ndim == 3 else matrices
    moved = points[0] * rows[0] + points[1] * rows[1] + points[2] * rows[2] + rows[3]
    result: Floats = moved[:3] / moved[3]
    return result


def _facing_viewer(world_view: Floats) -> Floats:
    """The rotation that ``world_view`` undoes."""
    inverse = np.linalg.pinv(np.nan_to_num(world_view[:3, :3]))
    rotation: Floats = inverse / np.linalg.norm(inverse, axis=1, keepdims=True)
    return rotation


def _scales(matrices: Floats) -> Floats:
    """[xyz, sprite]: what each matrix does to the axes besides turning them. A mirror negates its most reversed one."""
    linear = matrices[:3, :3]
    mirrors = (np.cross(linear[0], linear[1], axis=0) * linear[2]).sum(axis=0) < 0
    negated = mirrors & (np.arange(3)[:, None] == linear.diagonal().argmin(axis=1))
    scales: Floats = np.linalg.norm(linear, axis=1) * np.where(negated, np.float32(-1), np.float32(1))
    return scales


def is_squeezed(transforms: Floats) -> bool:
    """Whether any of these shrinks a sprite on the screen more along one axis than along the other."""
    a, b, c, d = transforms[:, :2, :2].reshape(-1, 4).T
    mean, spread = np.hypot(a + d, b - c) / 2, np.hypot(a - d, b + c) / 2
    most, least = mean + spread, abs(mean - spread)
    return bool(((least < 0.99) & (most > 1.01 * least)).any())


def _order(sprites: Records, depths: Floats, flags: int) -> NDArray[np.intp] | slice:
    keys = [sprites["texture"]] if flags & D3DXSPRITE_SORT_TEXTURE else []
    if flags & (D3DXSPRITE_SORT_DEPTH_BACKTOFRONT | D3DXSPRITE_SORT_DEPTH_FRONTTOBACK):
        # D3DX sorts the other way round in screen space and for billboards, and applications have come to count on it.
        is_reversed = not flags & D3DXSPRITE_OBJECTSPACE or bool(flags & D3DXSPRITE_BILLBOARD)
        keys.append(-depths if bool(flags & D3DXSPRITE_SORT_DEPTH_BACKTOFRONT) != is_reversed else depths)
    return np.lexsort(keys) if keys else slice(None)


def triangles(
    sprites: Records, texture_sizes: Floats, transforms: Floats, world_view: Floats, flags: int
) -> tuple[Floats, NDArray[np.uint32]]:
    """Six vertices for each sprite and the index of its texture, in drawing order.

    ``world_view`` is left-handed: depth grows along its z.
    """
    matrices = (transforms if len(transforms) == 1 else transforms[sprites["transform"]]).transpose(1, 2, 0)
    left, top, right, bottom = sprites["rect"].T.astype(np.float32)
    x, y = _RIGHT * (right - left), _BOTTOM * (bottom - top)
    positions = sprites["position"].T
    offsets = np.stack([x, y, np.zeros_like(x)]) - sprites["centre"].T[:, None]
    anchors = _projected(positions, matrices)
    if flags & D3DXSPRITE_BILLBOARD:
        turned = np.tensordot(_facing_viewer(world_view).T, offsets * _scales(matrices)[:, None], axes=1)
        corners = anchors[:, None] + turned
    else:
        corners = _projected(offsets + positions[:, None], matrices)
    width, height = texture_sizes[sprites["texture"]].T
    fields = np.empty((6, 4, len(sprites)), np.float32)
    fields[:3], fields[4], fields[5] = corners, (left + x) / width, (top + y) / height
    fields.view(np.uint32)[3] = sprites["colour"]
    order = _order(sprites, world_view[:3, 2] @ anchors if flags & D3DXSPRITE_OBJECTSPACE else anchors[2], flags)
    return np.ascontiguousarray(fields.T[order]).take(_TRIANGLES, axis=1), sprites["texture"][order]
