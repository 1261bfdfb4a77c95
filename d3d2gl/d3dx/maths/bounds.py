"""Bounding boxes and spheres, and rays against them and against a triangle."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.aliases import Numbers
from d3d2gl.api.names import D3D_OK
from d3d2gl.d3dx.maths.algebra import cross, dot, subtract
from d3d2gl.d3dx.maths.arrays import read_vectors
from d3d2gl.d3dx.maths.forms import with_outs, without_out
from d3d2gl.d3dx.maths.values import D3DXVECTOR3, read_vector3, vector3
from d3d2gl.observer import tolerate

__all__ = [
    "D3DXBoxBoundProbe", "D3DXComputeBoundingBox", "D3DXComputeBoundingSphere", "D3DXIntersectTri",
    "D3DXSphereBoundProbe",
]  # fmt: skip


def _points(first: Any, count: int, stride: int) -> NDArray[np.float32]:
    points = read_vectors(first, stride, count, 3, "pFirstPosition")
    if not len(points):
        tolerate("empty-bounds", "NumVertices is 0, so the bounds are the origin alone")
        return np.zeros((1, 3), np.float32)
    return points


@with_outs("pMin", "pMax", returns=D3D_OK)
def D3DXComputeBoundingBox(pFirstPosition: Numbers, NumVertices: int, dwStride: int) -> tuple[D3DXVECTOR3, D3DXVECTOR3]:
    """The least and the greatest corner."""
    points = _points(pFirstPosition, NumVertices, dwStride)
    return vector3(*points.min(0)), vector3(*points.max(0))


@with_outs("pCenter", "pRadius", returns=D3D_OK)
def D3DXComputeBoundingSphere(pFirstPosition: Numbers, NumVertices: int, dwStride: int) -> tuple[D3DXVECTOR3, float]:
    """The centre, which as in D3DX is the mean of the points, and the radius."""
    points = _points(pFirstPosition, NumVertices, dwStride)
    with np.errstate(all="ignore"):
        centre = points.mean(0, np.float64)
        return vector3(*centre), float(np.linalg.norm(points - centre, axis=1).max())


@without_out
def D3DXBoxBoundProbe(pMin: Numbers, pMax: Numbers, pRayPosition: Numbers, pRayDirection: Numbers) -> bool:
    corners = read_vector3(pMin, "pMin"), read_vector3(pMax, "pMax")
    ray = read_vector3(pRayPosition, "pRayPosition"), read_vector3(pRayDirection, "pRayDirection")
    enter, leave = 0.0, math.inf
    for low, high, start, step in zip(*corners, *ray, strict=True):
        if step:
            near, far = sorted(((low - start) / step, (high - start) / step))
            enter, leave = max(enter, near), min(leave, far)
        elif not low <= start <= high:
            return False
    return enter <= leave


@without_out
def D3DXSphereBoundProbe(pCenter: Numbers, Radius: float, pRayPosition: Numbers, pRayDirection: Numbers) -> bool:
    towards = subtract(read_vector3(pCenter, "pCenter"), read_vector3(pRayPosition, "pRayPosition"))
    direction = read_vector3(pRayDirection, "pRayDirection")
    outside, ahead = dot(towards, towards) - Radius * Radius, dot(towards, direction)
    return outside < 0 or (ahead > 0 and ahead * ahead > outside * dot(direction, direction))


@with_outs("pU", "pV", "pDist", returns=False)
def D3DXIntersectTri(
    p0: Numbers, p1: Numbers, p2: Numbers, pRayPos: Numbers, pRayDir: Numbers
) -> tuple[bool, float, float, float]:
    """``hit, u, v, distance``, by Möller and Trumbore's method. The distance is in lengths of ``pRayDir``."""
    origin, direction = read_vector3(p0, "p0"), read_vector3(pRayDir, "pRayDir")
    edge1, edge2 = subtract(read_vector3(p1, "p1"), origin), subtract(read_vector3(p2, "p2"), origin)
    offset = subtract(read_vector3(pRayPos, "pRayPos"), origin)
    p, q = cross(direction, edge2), cross(offset, edge1)
    if determinant := dot(edge1, p):
        u, v, distance = dot(offset, p) / determinant, dot(direction, q) / determinant, dot(edge2, q) / determinant
        if u >= 0 and v >= 0 and u + v <= 1 and distance >= 0:
            return True, u, v, distance
    return False, 0.0, 0.0, 0.0
