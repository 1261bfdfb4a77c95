"""Matrix algebra, and the matrices that place objects in the world."""

import ctypes
import math
from typing import Any

from d3d2gl.api import arguments
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import D3DMATRIX, memcpy
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.maths import algebra
from d3d2gl.d3dx.maths.algebra import IDENTITY
from d3d2gl.d3dx.maths.planes import D3DXPlaneNormalize
from d3d2gl.d3dx.maths.quaternions import D3DXQuaternionRotationMatrix
from d3d2gl.d3dx.maths.values import (
    D3DXMATRIX,
    D3DXQUATERNION,
    D3DXVECTOR3,
    Like,
    matrix,
    read_matrix,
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


def as_matrix(value: Like, name: str) -> D3DXMATRIX:
    """The caller's own matrix if it is a ``D3DXMATRIX``."""
    return value if isinstance(value, D3DXMATRIX) else matrix(*read_matrix(value, name))


@explained
def D3DXMatrixIdentity() -> D3DXMATRIX:
    return matrix(*IDENTITY)


@explained
def D3DXMatrixIsIdentity(pM: Like) -> bool:
    return tuple(read_matrix(pM, "pM")) == IDENTITY


@explained
def D3DXMatrixMultiply(pM1: Like, pM2: Like) -> D3DXMATRIX:
    return as_matrix(pM1, "pM1") * as_matrix(pM2, "pM2")


@explained
def D3DXMatrixTranspose(pM: Like) -> D3DXMATRIX:
    return matrix(*algebra.transpose(read_matrix(pM, "pM")))


@explained
def D3DXMatrixMultiplyTranspose(pM1: Like, pM2: Like) -> D3DXMATRIX:
    return D3DXMatrixTranspose(D3DXMatrixMultiply(pM1, pM2))


@explained
def D3DXMatrixDeterminant(pM: Like) -> float:
    return float(algebra.adjugate(read_matrix(pM, "pM"))[1])


@explained
def D3DXMatrixInverse(pM: Like, pDeterminant: Any = None) -> D3DXMATRIX | None:
    """``None`` if there is no inverse. ``pDeterminant`` is a ``c_float`` or a buffer of one float."""
    if isinstance(arguments.dereference(pDeterminant), D3DMATRIX):  # C's order: (NULL, &m)
        pM, pDeterminant = pDeterminant, pM
    adjugate, determinant = algebra.adjugate(read_matrix(pM, "pM"))
    if pDeterminant is not None:
        memcpy(arguments.writable(pDeterminant, "pDeterminant"), ctypes.c_float(determinant))
    return matrix(*algebra.scale(adjugate, 1 / determinant)) if determinant else None


@explained
def D3DXMatrixDecompose(pM: Like) -> tuple[D3DXVECTOR3, D3DXQUATERNION, D3DXVECTOR3]:
    """The scale, the rotation and the translation. A mirroring shows as a negative scale along x."""
    m = read_matrix(pM, "pM")
    rows = m[0:3], m[4:7], m[8:11]
    scales = [math.hypot(*row) for row in rows]
    if not all(scales):
        raise invalid_call("pM scales an axis to nothing, so its rotation is unknown")
    if algebra.dot(algebra.cross(rows[0], rows[1]), rows[2]) < 0:
        scales[0] = -scales[0]
    x, y, z = (algebra.scale(row, 1 / size) for row, size in zip(rows, scales, strict=True))
    return vector3(*scales), D3DXQuaternionRotationMatrix((*x, 0, *y, 0, *z, 0, 0, 0, 0, 1)), vector3(*m[12:15])


@explained
def D3DXMatrixTranslation(x: float, y: float, z: float) -> D3DXMATRIX:
    return matrix(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, x, y, z, 1.0)


@explained
def D3DXMatrixScaling(sx: float, sy: float, sz: float) -> D3DXMATRIX:
    return matrix(sx, 0.0, 0.0, 0.0, 0.0, sy, 0.0, 0.0, 0.0, 0.0, sz, 0.0, 0.0, 0.0, 0.0, 1.0)


@explained
def D3DXMatrixRotationX(Angle: float) -> D3DXMATRIX:
    s, c = math.sin(Angle), math.cos(Angle)
    return matrix(1.0, 0.0, 0.0, 0.0, 0.0, c, s, 0.0, 0.0, -s, c, 0.0, 0.0, 0.0, 0.0, 1.0)


@explained
def D3DXMatrixRotationY(Angle: float) -> D3DXMATRIX:
    s, c = math.sin(Angle), math.cos(Angle)
    return matrix(c, 0.0, -s, 0.0, 0.0, 1.0, 0.0, 0.0, s, 0.0, c, 0.0, 0.0, 0.0, 0.0, 1.0)


@explained
def D3DXMatrixRotationZ(Angle: float) -> D3DXMATRIX:
    s, c = math.sin(Angle), math.cos(Angle)
    return matrix(c, s, 0.0, 0.0, -s, c, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0)


@explained
def D3DXMatrixRotationQuaternion(pQ: Like) -> D3DXMATRIX:
    x, y, z, w = read_quaternion(pQ, "pQ")
    return matrix(
        1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0.0,
        2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0.0,
        2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0.0,
        0.0, 0.0, 0.0, 1.0,
    )  # fmt: skip


@explained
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


@explained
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
    if centre is None:
        return linear
    x, y, z = read_vector3(centre, name)
    return D3DXMatrixTranslation(-x, -y, -z) * linear * D3DXMatrixTranslation(x, y, z)


@explained
def D3DXMatrixTransformation(
    pScalingCenter: Like = None,
    pScalingRotation: Like = None,
    pScaling: Like = None,
    pRotationCenter: Like = None,
    pRotation: Like = None,
    pTranslation: Like = None,
) -> D3DXMATRIX:
    result = D3DXMatrixIdentity()
    if pScaling is not None:
        result = D3DXMatrixScaling(*read_vector3(pScaling, "pScaling"))
        if pScalingRotation is not None:
            axes = D3DXMatrixRotationQuaternion(read_quaternion(pScalingRotation, "pScalingRotation"))
            result = D3DXMatrixTranspose(axes) * result * axes
        result = _about(pScalingCenter, result, "pScalingCenter")
    if pRotation is not None:
        rotation = D3DXMatrixRotationQuaternion(read_quaternion(pRotation, "pRotation"))
        result *= _about(pRotationCenter, rotation, "pRotationCenter")
    if pTranslation is not None:
        result *= D3DXMatrixTranslation(*read_vector3(pTranslation, "pTranslation"))
    return result


@explained
def D3DXMatrixAffineTransformation(
    Scaling: float, pRotationCenter: Like = None, pRotation: Like = None, pTranslation: Like = None
) -> D3DXMATRIX:
    return D3DXMatrixTransformation(None, None, (Scaling,) * 3, pRotationCenter, pRotation, pTranslation)


@explained
def D3DXMatrixTransformation2D(
    pScalingCenter: Like,
    ScalingRotation: float,
    pScaling: Like,
    pRotationCenter: Like,
    Rotation: float,
    pTranslation: Like = None,
) -> D3DXMATRIX:
    """Written out, because 2D games call it for every sprite."""
    px, py = (0.0, 0.0) if pScalingCenter is None else read_vector2(pScalingCenter, "pScalingCenter")
    sx, sy = (1.0, 1.0) if pScaling is None else read_vector2(pScaling, "pScaling")
    rx, ry = (0.0, 0.0) if pRotationCenter is None else read_vector2(pRotationCenter, "pRotationCenter")
    tx, ty = (0.0, 0.0) if pTranslation is None else read_vector2(pTranslation, "pTranslation")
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


@explained
def D3DXMatrixAffineTransformation2D(
    Scaling: float, pRotationCenter: Like, Rotation: float, pTranslation: Like = None
) -> D3DXMATRIX:
    return D3DXMatrixTransformation2D(None, 0.0, (Scaling, Scaling), pRotationCenter, Rotation, pTranslation)


@explained
def D3DXMatrixReflect(pPlane: Like) -> D3DXMATRIX:
    mirror = D3DXPlaneNormalize(pPlane)
    normal = (*mirror[:3], 0.0)
    return matrix(*algebra.subtract(IDENTITY, [2 * p * n for p in mirror for n in normal]))


@explained
def D3DXMatrixShadow(pLight: Like, pPlane: Like) -> D3DXMATRIX:
    light, ground = read_vector4(pLight, "pLight"), D3DXPlaneNormalize(pPlane)[:]
    diagonal = algebra.scale(IDENTITY, algebra.dot(ground, light))
    return matrix(*algebra.subtract(diagonal, [p * x for p in ground for x in light]))
