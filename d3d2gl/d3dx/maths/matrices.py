"""Matrix algebra, and the matrices that place objects in the world."""

import ctypes
import math
from typing import Any

from d3d2gl.api import arguments
from d3d2gl.api.arguments import optional
from d3d2gl.api.names import D3DMATRIX, memcpy
from d3d2gl.d3dx.calls import pure_maths
from d3d2gl.d3dx.maths import algebra
from d3d2gl.d3dx.maths.algebra import IDENTITY, Floats
from d3d2gl.d3dx.maths.planes import D3DXPlaneNormalize
from d3d2gl.d3dx.maths.quaternions import D3DXQuaternionRotationMatrix
from d3d2gl.d3dx.maths.values import (
    D3DXMATRIX,
    D3DXQUATERNION,
    D3DXVECTOR3,
    Like,
    matrix,
    read_matrix,
    read_plane,
    read_quaternion,
    read_vector2,
    read_vector3,
    read_vector4,
    vector3,
)

__all__ = [
    "D3DXMatrixAffineTransformation", "D3DXMatrixAffineTransformation2D", "D3DXMatrixDecompose",
    "D3DXMatrixDeterminant", "D3DXMatrixIdentity", "D3DXMatrixInverse", "D3DXMatrixIsIdentity", "D3DXMatrixMultiply",
    "D3DXMatrixMultiplyTranspose", "D3DXMatrixReflect", "D3DXMatrixRotationAxis", "D3DXMatrixRotationQuaternion",
    "D3DXMatrixRotationX", "D3DXMatrixRotationY", "D3DXMatrixRotationYawPitchRoll", "D3DXMatrixRotationZ",
    "D3DXMatrixScaling", "D3DXMatrixShadow", "D3DXMatrixTransformation", "D3DXMatrixTransformation2D",
    "D3DXMatrixTranslation", "D3DXMatrixTranspose",
]  # fmt: skip

_LOST_AXIS = 1e-4


def as_matrix(value: Like, name: str) -> D3DXMATRIX:
    """The caller's own matrix if it is a ``D3DXMATRIX``."""
    return value if isinstance(value, D3DXMATRIX) else matrix(*read_matrix(value, name))


@pure_maths
def D3DXMatrixIdentity() -> D3DXMATRIX:
    return matrix(*IDENTITY)


@pure_maths
def D3DXMatrixIsIdentity(pM: Like) -> bool:
    return tuple(read_matrix(pM, "pM")) == IDENTITY


@pure_maths
def D3DXMatrixMultiply(pM1: Like, pM2: Like) -> D3DXMATRIX:
    return as_matrix(pM1, "pM1") * as_matrix(pM2, "pM2")


@pure_maths
def D3DXMatrixTranspose(pM: Like) -> D3DXMATRIX:
    return matrix(*algebra.transpose(read_matrix(pM, "pM")))


@pure_maths
def D3DXMatrixMultiplyTranspose(pM1: Like, pM2: Like) -> D3DXMATRIX:
    return D3DXMatrixTranspose(D3DXMatrixMultiply(pM1, pM2))


@pure_maths
def D3DXMatrixDeterminant(pM: Like) -> float:
    return float(algebra.adjugate(read_matrix(pM, "pM"))[1])


@pure_maths
def D3DXMatrixInverse(pM: Like, pDeterminant: Any = None) -> D3DXMATRIX | None:
    """``None`` if there is no inverse. ``pDeterminant`` is a ``c_float`` or a buffer of one float."""
    if optional(pM) is None or isinstance(arguments.dereference(pDeterminant), D3DMATRIX):  # C's order: (NULL, &m)
        pM, pDeterminant = pDeterminant, pM
    adjugate, determinant = algebra.adjugate(read_matrix(pM, "pM"))
    if optional(pDeterminant) is not None:
        memcpy(arguments.writable(pDeterminant, "pDeterminant"), ctypes.c_float(determinant))
    return matrix(*algebra.scale(adjugate, 1 / determinant)) if determinant else None


def _largest_first(sizes: Floats) -> list[int]:
    return sorted(range(3), key=lambda axis: -abs(sizes[axis]))


@pure_maths
def D3DXMatrixDecompose(pM: Like) -> tuple[D3DXVECTOR3, D3DXQUATERNION, D3DXVECTOR3]:
    """The scale, the rotation and the translation. A mirroring negates the largest scale.

    An axis that is scaled to nothing gets a direction across the others. D3DX's choice of it can count as a mirroring.
    """
    m = read_matrix(pM, "pM")
    axes, units = [m[0:3], m[4:7], m[8:11]], (IDENTITY[0:3], IDENTITY[4:7], IDENTITY[8:11])
    scales = [math.hypot(*axis) for axis in axes]
    first, second, third = _largest_first(scales)
    lost = _LOST_AXIS * min(scales[first], 1.0)
    if scales[first] <= lost:
        axes[first] = units[first]
    if scales[second] <= lost:
        axes[second] = algebra.cross(axes[first], units[_largest_first(axes[first])[2]])
    if scales[third] <= lost:
        axes[third] = algebra.cross(axes[first], axes[second])
    if algebra.dot(algebra.cross(axes[0], axes[1]), axes[2]) < 0:
        scales[first], axes[first] = -scales[first], algebra.scale(axes[first], -1.0)
    x, y, z = map(algebra.normalize, axes)
    return vector3(*scales), D3DXQuaternionRotationMatrix((*x, 0, *y, 0, *z, 0, 0, 0, 0, 1)), vector3(*m[12:15])


@pure_maths
def D3DXMatrixTranslation(x: float, y: float, z: float) -> D3DXMATRIX:
    return matrix(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, x, y, z, 1.0)


@pure_maths
def D3DXMatrixScaling(sx: float, sy: float, sz: float) -> D3DXMATRIX:
    return matrix(sx, 0.0, 0.0, 0.0, 0.0, sy, 0.0, 0.0, 0.0, 0.0, sz, 0.0, 0.0, 0.0, 0.0, 1.0)


@pure_maths
def D3DXMatrixRotationX(Angle: float) -> D3DXMATRIX:
    s, c = math.sin(Angle), math.cos(Angle)
    return matrix(1.0, 0.0, 0.0, 0.0, 0.0, c, s, 0.0, 0.0, -s, c, 0.0, 0.0, 0.0, 0.0, 1.0)


@pure_maths
def D3DXMatrixRotationY(Angle: float) -> D3DXMATRIX:
    s, c = math.sin(Angle), math.cos(Angle)
    return matrix(c, 0.0, -s, 0.0, 0.0, 1.0, 0.0, 0.0, s, 0.0, c, 0.0, 0.0, 0.0, 0.0, 1.0)


@pure_maths
def D3DXMatrixRotationZ(Angle: float) -> D3DXMATRIX:
    s, c = math.sin(Angle), math.cos(Angle)
    return matrix(c, s, 0.0, 0.0, -s, c, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0)


@pure_maths
def D3DXMatrixRotationQuaternion(pQ: Like) -> D3DXMATRIX:
    x, y, z, w = read_quaternion(pQ, "pQ")
    return matrix(
        1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0.0,
        2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0.0,
        2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0.0,
        0.0, 0.0, 0.0, 1.0,
    )  # fmt: skip


@pure_maths
def D3DXMatrixRotationAxis(pV: Like, Angle: float) -> D3DXMATRIX:
    x, y, z = algebra.normalize(read_vector3(pV, "pV"))
    s, c = math.sin(Angle), math.cos(Angle)
    t = 1 - c
    return matrix(
        t * x * x + c, t * x * y + s * z, t * x * z - s * y, 0.0,
        t * x * y - s * z, t * y * y + c, t * y * z + s * x, 0.0,
        t * x * z + s * y, t * y * z - s * x, t * z * z + c, 0.0,
        0.0, 0.0, 0.0, 1.0,
    )  # fmt: skip


@pure_maths
def D3DXMatrixRotationYawPitchRoll(Yaw: float, Pitch: float, Roll: float) -> D3DXMATRIX:
    sy, sp, sr = math.sin(Yaw), math.sin(Pitch), math.sin(Roll)
    cy, cp, cr = math.cos(Yaw), math.cos(Pitch), math.cos(Roll)
    return matrix(
        cr * cy + sr * sp * sy, sr * cp, sr * sp * cy - cr * sy, 0.0,
        cr * sp * sy - sr * cy, cr * cp, sr * sy + cr * sp * cy, 0.0,
        cp * sy, -sp, cp * cy, 0.0,
        0.0, 0.0, 0.0, 1.0,
    )  # fmt: skip


def _about(centre: Like, linear: D3DXMATRIX, name: str) -> D3DXMATRIX:
    if optional(centre) is None:
        return linear
    x, y, z = read_vector3(centre, name)
    return D3DXMatrixTranslation(-x, -y, -z) * linear * D3DXMatrixTranslation(x, y, z)


@pure_maths
def D3DXMatrixTransformation(
    pScalingCenter: Like = None,
    pScalingRotation: Like = None,
    pScaling: Like = None,
    pRotationCenter: Like = None,
    pRotation: Like = None,
    pTranslation: Like = None,
) -> D3DXMATRIX:
    result = D3DXMatrixIdentity()
    if optional(pScaling) is not None:
        result = D3DXMatrixScaling(*read_vector3(pScaling, "pScaling"))
        if optional(pScalingRotation) is not None:
            axes = D3DXMatrixRotationQuaternion(read_quaternion(pScalingRotation, "pScalingRotation"))
            result = D3DXMatrixTranspose(axes) * result * axes
        result = _about(pScalingCenter, result, "pScalingCenter")
    if optional(pRotation) is not None:
        rotation = D3DXMatrixRotationQuaternion(read_quaternion(pRotation, "pRotation"))
        result *= _about(pRotationCenter, rotation, "pRotationCenter")
    if optional(pTranslation) is not None:
        result *= D3DXMatrixTranslation(*read_vector3(pTranslation, "pTranslation"))
    return result


@pure_maths
def D3DXMatrixAffineTransformation(
    Scaling: float, pRotationCenter: Like = None, pRotation: Like = None, pTranslation: Like = None
) -> D3DXMATRIX:
    return D3DXMatrixTransformation(None, None, (Scaling,) * 3, pRotationCenter, pRotation, pTranslation)


@pure_maths
def D3DXMatrixTransformation2D(
    pScalingCenter: Like,
    ScalingRotation: float,
    pScaling: Like,
    pRotationCenter: Like,
    Rotation: float,
    pTranslation: Like = None,
) -> D3DXMATRIX:
    """Written out, because 2D games call it for every sprite."""
    px, py = (0.0, 0.0) if optional(pScalingCenter) is None else read_vector2(pScalingCenter, "pScalingCenter")
    sx, sy = (1.0, 1.0) if optional(pScaling) is None else read_vector2(pScaling, "pScaling")
    rx, ry = (0.0, 0.0) if optional(pRotationCenter) is None else read_vector2(pRotationCenter, "pRotationCenter")
    tx, ty = (0.0, 0.0) if optional(pTranslation) is None else read_vector2(pTranslation, "pTranslation")
    s, c = math.sin(ScalingRotation), math.cos(ScalingRotation)
    xx, xy, yy = sx * c * c + sy * s * s, (sx - sy) * s * c, sx * s * s + sy * c * c
    # Where the scaling leaves the origin, seen from the centre of rotation.
    ox, oy = px - px * xx - py * xy - rx, py - px * xy - py * yy - ry
    s, c = math.sin(Rotation), math.cos(Rotation)
    return matrix(
        xx * c - xy * s, xx * s + xy * c, 0.0, 0.0,
        xy * c - yy * s, xy * s + yy * c, 0.0, 0.0,
        0.0, 0.0, 1.0, 0.0,
        ox * c - oy * s + rx + tx, ox * s + oy * c + ry + ty, 0.0, 1.0,
    )  # fmt: skip


@pure_maths
def D3DXMatrixAffineTransformation2D(
    Scaling: float, pRotationCenter: Like, Rotation: float, pTranslation: Like = None
) -> D3DXMATRIX:
    return D3DXMatrixTransformation2D(None, 0.0, (Scaling, Scaling), pRotationCenter, Rotation, pTranslation)


@pure_maths
def D3DXMatrixReflect(pPlane: Like) -> D3DXMATRIX:
    mirror = D3DXPlaneNormalize(read_plane(pPlane, "pPlane"))
    normal = (*mirror[:3], 0.0)
    return matrix(*algebra.subtract(IDENTITY, [2 * p * n for p in mirror for n in normal]))


@pure_maths
def D3DXMatrixShadow(pLight: Like, pPlane: Like) -> D3DXMATRIX:
    light, ground = read_vector4(pLight, "pLight"), D3DXPlaneNormalize(read_plane(pPlane, "pPlane"))[:]
    diagonal = algebra.scale(IDENTITY, algebra.dot(ground, light))
    return matrix(*algebra.subtract(diagonal, [p * x for p in ground for x in light]))
