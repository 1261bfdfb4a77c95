"""Functions of planes."""

import math

from d3d2gl.api.aliases import Numbers
from d3d2gl.d3dx.maths import algebra
from d3d2gl.d3dx.maths.forms import with_out, without_out
from d3d2gl.d3dx.maths.values import (
    D3DXPLANE,
    D3DXVECTOR3,
    plane,
    read_matrix,
    read_plane,
    read_vector3,
    read_vector4,
    vector3,
)

__all__ = [
    "D3DXPlaneDot", "D3DXPlaneDotCoord", "D3DXPlaneDotNormal", "D3DXPlaneFromPointNormal", "D3DXPlaneFromPoints",
    "D3DXPlaneIntersectLine", "D3DXPlaneNormalize", "D3DXPlaneScale", "D3DXPlaneTransform",
]  # fmt: skip


@without_out
def D3DXPlaneDot(pP: Numbers, pV: Numbers) -> float:
    return algebra.dot(read_plane(pP, "pP"), read_vector4(pV, "pV"))


@without_out
def D3DXPlaneDotCoord(pP: Numbers, pV: Numbers) -> float:
    return algebra.dot(read_plane(pP, "pP"), (*read_vector3(pV, "pV"), 1.0))


@without_out
def D3DXPlaneDotNormal(pP: Numbers, pV: Numbers) -> float:
    return algebra.dot(read_plane(pP, "pP")[:3], read_vector3(pV, "pV"))


@with_out
def D3DXPlaneScale(pP: Numbers, s: float) -> D3DXPLANE:
    return plane(*algebra.scale(read_plane(pP, "pP"), s))


@with_out
def D3DXPlaneNormalize(pP: Numbers) -> D3DXPLANE:
    values = read_plane(pP, "pP")
    length = math.hypot(*values[:3])
    return plane(*algebra.scale(values, 1 / length if length else 0.0))


@with_out
def D3DXPlaneFromPointNormal(pPoint: Numbers, pNormal: Numbers) -> D3DXPLANE:
    normal = read_vector3(pNormal, "pNormal")
    return plane(*normal, -algebra.dot(read_vector3(pPoint, "pPoint"), normal))


@with_out
def D3DXPlaneFromPoints(pV1: Numbers, pV2: Numbers, pV3: Numbers) -> D3DXPLANE:
    origin, second, third = read_vector3(pV1, "pV1"), read_vector3(pV2, "pV2"), read_vector3(pV3, "pV3")
    normal = algebra.normalize(algebra.cross(algebra.subtract(second, origin), algebra.subtract(third, origin)))
    return plane(*normal, -algebra.dot(origin, normal))


@with_out
def D3DXPlaneIntersectLine(pP: Numbers, pV1: Numbers, pV2: Numbers) -> D3DXVECTOR3 | None:
    """``None`` if the line is parallel to the plane."""
    *normal, offset = read_plane(pP, "pP")
    start, end = read_vector3(pV1, "pV1"), read_vector3(pV2, "pV2")
    approach = algebra.dot(normal, algebra.subtract(start, end))
    if not approach:
        return None
    return vector3(*algebra.lerp(start, end, (algebra.dot(normal, start) + offset) / approach))


@with_out
def D3DXPlaneTransform(pP: Numbers, pM: Numbers) -> D3DXPLANE:
    """``pM`` is the inverse transpose of the matrix that moves the points."""
    a, b, c, d = read_plane(pP, "pP")
    return plane(*algebra.transform(a, b, c, d, read_matrix(pM, "pM")))
