"""Matrix algebra, and the matrices that place objects in the world."""

import math
import struct
from collections.abc import Callable

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Numbers
from d3d2gl.api.arguments import optional
from d3d2gl.api.names import D3D_OK, D3DMATRIX
from d3d2gl.d3dx.maths import algebra
from d3d2gl.d3dx.maths.algebra import IDENTITY, Floats
from d3d2gl.d3dx.maths.forms import store, with_out, with_outs, without_out
from d3d2gl.d3dx.maths.halves import read_floats
from d3d2gl.d3dx.maths.planes import D3DXPlaneNormalize
from d3d2gl.d3dx.maths.quaternions import D3DXQuaternionRotationMatrix
from d3d2gl.d3dx.maths.values import (
    D3DXMATRIX,
    D3DXQUATERNION,
    D3DXVECTOR3,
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


def _sparse(pattern: str) -> Callable[..., bytes]:
    """Packs the entries marked ``f``; the others are 0. It is quicker than ``matrix``, for the commonest factors."""
    return struct.Struct(pattern.replace(".", "4x")).pack


_from_bytes = D3DXMATRIX.from_buffer_copy
_translation, _scaling = _sparse("f... .f.. ..f. ffff"), _sparse("f... .f.. ..f. ...f")
_about_x, _about_y, _about_z = map(_sparse, ("f... .ff. .ff. ...f", "f.f. .f.. f.f. ...f", "ff.. ff.. ..f. ...f"))


def as_matrix(value: Numbers, name: str) -> D3DXMATRIX:
    """The caller's own matrix if it is a ``D3DXMATRIX``."""
    own = value if type(value) is D3DXMATRIX else arguments.dereference(value)
    return own if type(own) is D3DXMATRIX else matrix(*read_matrix(value, name))


@with_out
def D3DXMatrixIdentity() -> D3DXMATRIX:
    return matrix(*IDENTITY)


@without_out
def D3DXMatrixIsIdentity(pM: Numbers) -> bool:
    return tuple(read_matrix(pM, "pM")) == IDENTITY


@with_out
def D3DXMatrixMultiply(pM1: Numbers, pM2: Numbers) -> D3DXMATRIX:
    return as_matrix(pM1, "pM1") * as_matrix(pM2, "pM2")


@with_out
def D3DXMatrixTranspose(pM: Numbers) -> D3DXMATRIX:
    return matrix(*algebra.transpose(read_matrix(pM, "pM")))


@with_out
def D3DXMatrixMultiplyTranspose(pM1: Numbers, pM2: Numbers) -> D3DXMATRIX:
    return D3DXMatrixTranspose(D3DXMatrixMultiply(pM1, pM2))


@without_out
def D3DXMatrixDeterminant(pM: Numbers) -> float:
    return float(algebra.adjugate(read_matrix(pM, "pM"))[1])


@with_out
def D3DXMatrixInverse(pM: Numbers | Null, pDeterminant: Numbers | Null = None) -> D3DXMATRIX | None:
    """``None`` if there is no inverse. ``pDeterminant`` is a ``c_float`` to fill, and may come first, as in C."""
    if pM is None or pDeterminant is not None and not _holds_a_matrix(pM):
        pM, pDeterminant = pDeterminant, pM
    elif pDeterminant is not None and isinstance(pDeterminant, D3DMATRIX):
        raise TypeError("D3DXMatrixInverse: both arguments are matrices; C's form is (pOut, pDeterminant, pM)")
    inverse, determinant = algebra.adjugate(read_matrix(pM, "pM"), True)
    if pDeterminant is not None:
        store(pDeterminant, determinant, "pDeterminant")
    return matrix(*inverse) if determinant else None


def _holds_a_matrix(value: object) -> bool:
    return optional(value) is not None and len(read_floats(value, "pM")) >= 16


def _largest_first(sizes: Floats) -> list[int]:
    return sorted(range(3), key=lambda axis: -abs(sizes[axis]))


@with_outs("pOutScale", "pOutRotation", "pOutTranslation", first=True, returns=D3D_OK)
def D3DXMatrixDecompose(pM: Numbers) -> tuple[D3DXVECTOR3, D3DXQUATERNION, D3DXVECTOR3]:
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


@with_out
def D3DXMatrixTranslation(x: float, y: float, z: float) -> D3DXMATRIX:
    return _from_bytes(_translation(1.0, 1.0, 1.0, x, y, z, 1.0))


@with_out
def D3DXMatrixScaling(sx: float, sy: float, sz: float) -> D3DXMATRIX:
    return _from_bytes(_scaling(sx, sy, sz, 1.0))


@with_out
def D3DXMatrixRotationX(Angle: float) -> D3DXMATRIX:
    s, c = math.sin(Angle), math.cos(Angle)
    return _from_bytes(_about_x(1.0, c, s, -s, c, 1.0))


@with_out
def D3DXMatrixRotationY(Angle: float) -> D3DXMATRIX:
    s, c = math.sin(Angle), math.cos(Angle)
    return _from_bytes(_about_y(c, -s, 1.0, s, c, 1.0))


@with_out
def D3DXMatrixRotationZ(Angle: float) -> D3DXMATRIX:
    s, c = math.sin(Angle), math.cos(Angle)
    return _from_bytes(_about_z(c, s, -s, c, 1.0, 1.0))


@with_out
def D3DXMatrixRotationQuaternion(pQ: Numbers) -> D3DXMATRIX:
    x, y, z, w = read_quaternion(pQ, "pQ")
    return matrix(
        1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0.0,
        2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0.0,
        2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0.0,
        0.0, 0.0, 0.0, 1.0,
    )  # fmt: skip


@with_out
def D3DXMatrixRotationAxis(pV: Numbers, Angle: float) -> D3DXMATRIX:
    x, y, z = algebra.normalize(read_vector3(pV, "pV"))
    s, c = math.sin(Angle), math.cos(Angle)
    t = 1 - c
    return matrix(
        t * x * x + c, t * x * y + s * z, t * x * z - s * y, 0.0,
        t * x * y - s * z, t * y * y + c, t * y * z + s * x, 0.0,
        t * x * z + s * y, t * y * z - s * x, t * z * z + c, 0.0,
        0.0, 0.0, 0.0, 1.0,
    )  # fmt: skip


@with_out
def D3DXMatrixRotationYawPitchRoll(Yaw: float, Pitch: float, Roll: float) -> D3DXMATRIX:
    sy, sp, sr = math.sin(Yaw), math.sin(Pitch), math.sin(Roll)
    cy, cp, cr = math.cos(Yaw), math.cos(Pitch), math.cos(Roll)
    return matrix(
        cr * cy + sr * sp * sy, sr * cp, sr * sp * cy - cr * sy, 0.0,
        cr * sp * sy - sr * cy, cr * cp, sr * sy + cr * sp * cy, 0.0,
        cp * sy, -sp, cp * cy, 0.0,
        0.0, 0.0, 0.0, 1.0,
    )  # fmt: skip


def _about(centre: Numbers | Null, linear: D3DXMATRIX, name: str) -> D3DXMATRIX:
    if optional(centre) is None:
        return linear
    x, y, z = read_vector3(centre, name)
    return D3DXMatrixTranslation(-x, -y, -z) * linear * D3DXMatrixTranslation(x, y, z)


@with_out
def D3DXMatrixTransformation(
    pScalingCenter: Numbers | Null = None,
    pScalingRotation: Numbers | Null = None,
    pScaling: Numbers | Null = None,
    pRotationCenter: Numbers | Null = None,
    pRotation: Numbers | Null = None,
    pTranslation: Numbers | Null = None,
) -> D3DXMATRIX:
    result = D3DXMatrixIdentity()
    if optional(pScalingCenter) is not None:  # Even if it is not needed: this is where a misplaced pOut lands.
        read_vector3(pScalingCenter, "pScalingCenter")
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


@with_out
def D3DXMatrixAffineTransformation(
    Scaling: float,
    pRotationCenter: Numbers | Null = None,
    pRotation: Numbers | Null = None,
    pTranslation: Numbers | Null = None,
) -> D3DXMATRIX:
    return D3DXMatrixTransformation(None, None, (Scaling,) * 3, pRotationCenter, pRotation, pTranslation)


@with_out
def D3DXMatrixTransformation2D(
    pScalingCenter: Numbers | Null,
    ScalingRotation: float,
    pScaling: Numbers | Null,
    pRotationCenter: Numbers | Null,
    Rotation: float,
    pTranslation: Numbers | Null = None,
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


@with_out
def D3DXMatrixAffineTransformation2D(
    Scaling: float, pRotationCenter: Numbers | Null, Rotation: float, pTranslation: Numbers | Null = None
) -> D3DXMATRIX:
    return D3DXMatrixTransformation2D(None, 0.0, (Scaling, Scaling), pRotationCenter, Rotation, pTranslation)


@with_out
def D3DXMatrixReflect(pPlane: Numbers) -> D3DXMATRIX:
    mirror = D3DXPlaneNormalize(read_plane(pPlane, "pPlane"))
    normal = (*mirror[:3], 0.0)
    return matrix(*algebra.subtract(IDENTITY, [2 * p * n for p in mirror for n in normal]))


@with_out
def D3DXMatrixShadow(pLight: Numbers, pPlane: Numbers) -> D3DXMATRIX:
    light, ground = read_vector4(pLight, "pLight"), D3DXPlaneNormalize(read_plane(pPlane, "pPlane"))[:]
    diagonal = algebra.scale(IDENTITY, algebra.dot(ground, light))
    return matrix(*algebra.subtract(diagonal, [p * x for p in ground for x in light]))
