"""Functions of 2D, 3D and 4D vectors."""

import math
from collections.abc import Callable

from d3d2gl.api.aliases import Numbers
from d3d2gl.d3dx.maths import algebra
from d3d2gl.d3dx.maths.algebra import Floats
from d3d2gl.d3dx.maths.forms import with_out, without_out
from d3d2gl.d3dx.maths.values import (
    D3DXVECTOR2,
    D3DXVECTOR3,
    D3DXVECTOR4,
    read_matrix,
    read_vector2,
    read_vector3,
    read_vector4,
    vector2,
    vector3,
    vector4,
)

__all__ = [
    "D3DXVec2Add", "D3DXVec2BaryCentric", "D3DXVec2CCW", "D3DXVec2CatmullRom", "D3DXVec2Dot", "D3DXVec2Hermite",
    "D3DXVec2Length", "D3DXVec2LengthSq", "D3DXVec2Lerp", "D3DXVec2Maximize", "D3DXVec2Minimize", "D3DXVec2Normalize",
    "D3DXVec2Scale", "D3DXVec2Subtract", "D3DXVec2Transform", "D3DXVec2TransformCoord", "D3DXVec2TransformNormal",
    "D3DXVec3Add", "D3DXVec3BaryCentric", "D3DXVec3CatmullRom", "D3DXVec3Cross", "D3DXVec3Dot", "D3DXVec3Hermite",
    "D3DXVec3Length", "D3DXVec3LengthSq", "D3DXVec3Lerp", "D3DXVec3Maximize", "D3DXVec3Minimize", "D3DXVec3Normalize",
    "D3DXVec3Scale", "D3DXVec3Subtract", "D3DXVec3Transform", "D3DXVec3TransformCoord", "D3DXVec3TransformNormal",
    "D3DXVec4Add", "D3DXVec4BaryCentric", "D3DXVec4CatmullRom", "D3DXVec4Cross", "D3DXVec4Dot", "D3DXVec4Hermite",
    "D3DXVec4Length", "D3DXVec4LengthSq", "D3DXVec4Lerp", "D3DXVec4Maximize", "D3DXVec4Minimize", "D3DXVec4Normalize",
    "D3DXVec4Scale", "D3DXVec4Subtract", "D3DXVec4Transform",
]  # fmt: skip


def _hermite(s: float) -> Floats:
    return (2 * s - 3) * s * s + 1, ((s - 2) * s + 1) * s, (3 - 2 * s) * s * s, (s - 1) * s * s


def _catmull_rom(s: float) -> Floats:
    return ((2 - s) * s - 1) * s / 2, (3 * s - 5) * s * s / 2 + 1, ((4 - 3 * s) * s + 1) * s / 2, (s - 1) * s * s / 2


def _each(read: Callable[[Numbers, str], Floats], **values: Numbers) -> list[Floats]:
    return [read(value, name) for name, value in values.items()]


@without_out
def D3DXVec2Length(pV: Numbers) -> float:
    return math.hypot(*read_vector2(pV, "pV"))


@without_out
def D3DXVec2LengthSq(pV: Numbers) -> float:
    return algebra.square(read_vector2(pV, "pV"))


@without_out
def D3DXVec2Dot(pV1: Numbers, pV2: Numbers) -> float:
    return algebra.dot(read_vector2(pV1, "pV1"), read_vector2(pV2, "pV2"))


@with_out
def D3DXVec2Add(pV1: Numbers, pV2: Numbers) -> D3DXVECTOR2:
    return vector2(*algebra.add(read_vector2(pV1, "pV1"), read_vector2(pV2, "pV2")))


@with_out
def D3DXVec2Subtract(pV1: Numbers, pV2: Numbers) -> D3DXVECTOR2:
    return vector2(*algebra.subtract(read_vector2(pV1, "pV1"), read_vector2(pV2, "pV2")))


@with_out
def D3DXVec2Minimize(pV1: Numbers, pV2: Numbers) -> D3DXVECTOR2:
    return vector2(*map(min, read_vector2(pV1, "pV1"), read_vector2(pV2, "pV2")))


@with_out
def D3DXVec2Maximize(pV1: Numbers, pV2: Numbers) -> D3DXVECTOR2:
    return vector2(*map(max, read_vector2(pV1, "pV1"), read_vector2(pV2, "pV2")))


@with_out
def D3DXVec2Scale(pV: Numbers, s: float) -> D3DXVECTOR2:
    return vector2(*algebra.scale(read_vector2(pV, "pV"), s))


@with_out
def D3DXVec2Lerp(pV1: Numbers, pV2: Numbers, s: float) -> D3DXVECTOR2:
    return vector2(*algebra.lerp(read_vector2(pV1, "pV1"), read_vector2(pV2, "pV2"), s))


@with_out
def D3DXVec2Normalize(pV: Numbers) -> D3DXVECTOR2:
    return vector2(*algebra.normalize(read_vector2(pV, "pV")))


@with_out
def D3DXVec2Hermite(pV1: Numbers, pT1: Numbers, pV2: Numbers, pT2: Numbers, s: float) -> D3DXVECTOR2:
    return vector2(*algebra.blend(_hermite(s), *_each(read_vector2, pV1=pV1, pT1=pT1, pV2=pV2, pT2=pT2)))


@with_out
def D3DXVec2CatmullRom(pV0: Numbers, pV1: Numbers, pV2: Numbers, pV3: Numbers, s: float) -> D3DXVECTOR2:
    return vector2(*algebra.blend(_catmull_rom(s), *_each(read_vector2, pV0=pV0, pV1=pV1, pV2=pV2, pV3=pV3)))


@with_out
def D3DXVec2BaryCentric(pV1: Numbers, pV2: Numbers, pV3: Numbers, f: float, g: float) -> D3DXVECTOR2:
    return vector2(*algebra.blend((1 - f - g, f, g), *_each(read_vector2, pV1=pV1, pV2=pV2, pV3=pV3)))


@without_out
def D3DXVec2CCW(pV1: Numbers, pV2: Numbers) -> float:
    (x1, y1), (x2, y2) = read_vector2(pV1, "pV1"), read_vector2(pV2, "pV2")
    return float(x1 * y2 - y1 * x2)


@with_out
def D3DXVec2Transform(pV: Numbers, pM: Numbers) -> D3DXVECTOR4:
    x, y = read_vector2(pV, "pV")
    return vector4(*algebra.transform(x, y, 0.0, 1.0, read_matrix(pM, "pM")))


@with_out
def D3DXVec2TransformCoord(pV: Numbers, pM: Numbers) -> D3DXVECTOR2:
    x, y = read_vector2(pV, "pV")
    return vector2(*algebra.transform_point(x, y, 0.0, read_matrix(pM, "pM"))[:2])


@with_out
def D3DXVec2TransformNormal(pV: Numbers, pM: Numbers) -> D3DXVECTOR2:
    x, y = read_vector2(pV, "pV")
    return vector2(*algebra.transform(x, y, 0.0, 0.0, read_matrix(pM, "pM"))[:2])


@without_out
def D3DXVec3Length(pV: Numbers) -> float:
    return math.hypot(*read_vector3(pV, "pV"))


@without_out
def D3DXVec3LengthSq(pV: Numbers) -> float:
    return algebra.square(read_vector3(pV, "pV"))


@without_out
def D3DXVec3Dot(pV1: Numbers, pV2: Numbers) -> float:
    return algebra.dot(read_vector3(pV1, "pV1"), read_vector3(pV2, "pV2"))


@with_out
def D3DXVec3Add(pV1: Numbers, pV2: Numbers) -> D3DXVECTOR3:
    return vector3(*algebra.add(read_vector3(pV1, "pV1"), read_vector3(pV2, "pV2")))


@with_out
def D3DXVec3Subtract(pV1: Numbers, pV2: Numbers) -> D3DXVECTOR3:
    return vector3(*algebra.subtract(read_vector3(pV1, "pV1"), read_vector3(pV2, "pV2")))


@with_out
def D3DXVec3Minimize(pV1: Numbers, pV2: Numbers) -> D3DXVECTOR3:
    return vector3(*map(min, read_vector3(pV1, "pV1"), read_vector3(pV2, "pV2")))


@with_out
def D3DXVec3Maximize(pV1: Numbers, pV2: Numbers) -> D3DXVECTOR3:
    return vector3(*map(max, read_vector3(pV1, "pV1"), read_vector3(pV2, "pV2")))


@with_out
def D3DXVec3Scale(pV: Numbers, s: float) -> D3DXVECTOR3:
    return vector3(*algebra.scale(read_vector3(pV, "pV"), s))


@with_out
def D3DXVec3Lerp(pV1: Numbers, pV2: Numbers, s: float) -> D3DXVECTOR3:
    return vector3(*algebra.lerp(read_vector3(pV1, "pV1"), read_vector3(pV2, "pV2"), s))


@with_out
def D3DXVec3Normalize(pV: Numbers) -> D3DXVECTOR3:
    return vector3(*algebra.normalize(read_vector3(pV, "pV")))


@with_out
def D3DXVec3Hermite(pV1: Numbers, pT1: Numbers, pV2: Numbers, pT2: Numbers, s: float) -> D3DXVECTOR3:
    return vector3(*algebra.blend(_hermite(s), *_each(read_vector3, pV1=pV1, pT1=pT1, pV2=pV2, pT2=pT2)))


@with_out
def D3DXVec3CatmullRom(pV0: Numbers, pV1: Numbers, pV2: Numbers, pV3: Numbers, s: float) -> D3DXVECTOR3:
    return vector3(*algebra.blend(_catmull_rom(s), *_each(read_vector3, pV0=pV0, pV1=pV1, pV2=pV2, pV3=pV3)))


@with_out
def D3DXVec3BaryCentric(pV1: Numbers, pV2: Numbers, pV3: Numbers, f: float, g: float) -> D3DXVECTOR3:
    return vector3(*algebra.blend((1 - f - g, f, g), *_each(read_vector3, pV1=pV1, pV2=pV2, pV3=pV3)))


@with_out
def D3DXVec3Cross(pV1: Numbers, pV2: Numbers) -> D3DXVECTOR3:
    return vector3(*algebra.cross(read_vector3(pV1, "pV1"), read_vector3(pV2, "pV2")))


@with_out
def D3DXVec3Transform(pV: Numbers, pM: Numbers) -> D3DXVECTOR4:
    x, y, z = read_vector3(pV, "pV")
    return vector4(*algebra.transform(x, y, z, 1.0, read_matrix(pM, "pM")))


@with_out
def D3DXVec3TransformCoord(pV: Numbers, pM: Numbers) -> D3DXVECTOR3:
    x, y, z = read_vector3(pV, "pV")
    return vector3(*algebra.transform_point(x, y, z, read_matrix(pM, "pM")))


@with_out
def D3DXVec3TransformNormal(pV: Numbers, pM: Numbers) -> D3DXVECTOR3:
    x, y, z = read_vector3(pV, "pV")
    return vector3(*algebra.transform(x, y, z, 0.0, read_matrix(pM, "pM"))[:3])


@without_out
def D3DXVec4Length(pV: Numbers) -> float:
    return math.hypot(*read_vector4(pV, "pV"))


@without_out
def D3DXVec4LengthSq(pV: Numbers) -> float:
    return algebra.square(read_vector4(pV, "pV"))


@without_out
def D3DXVec4Dot(pV1: Numbers, pV2: Numbers) -> float:
    return algebra.dot(read_vector4(pV1, "pV1"), read_vector4(pV2, "pV2"))


@with_out
def D3DXVec4Add(pV1: Numbers, pV2: Numbers) -> D3DXVECTOR4:
    return vector4(*algebra.add(read_vector4(pV1, "pV1"), read_vector4(pV2, "pV2")))


@with_out
def D3DXVec4Subtract(pV1: Numbers, pV2: Numbers) -> D3DXVECTOR4:
    return vector4(*algebra.subtract(read_vector4(pV1, "pV1"), read_vector4(pV2, "pV2")))


@with_out
def D3DXVec4Minimize(pV1: Numbers, pV2: Numbers) -> D3DXVECTOR4:
    return vector4(*map(min, read_vector4(pV1, "pV1"), read_vector4(pV2, "pV2")))


@with_out
def D3DXVec4Maximize(pV1: Numbers, pV2: Numbers) -> D3DXVECTOR4:
    return vector4(*map(max, read_vector4(pV1, "pV1"), read_vector4(pV2, "pV2")))


@with_out
def D3DXVec4Scale(pV: Numbers, s: float) -> D3DXVECTOR4:
    return vector4(*algebra.scale(read_vector4(pV, "pV"), s))


@with_out
def D3DXVec4Lerp(pV1: Numbers, pV2: Numbers, s: float) -> D3DXVECTOR4:
    return vector4(*algebra.lerp(read_vector4(pV1, "pV1"), read_vector4(pV2, "pV2"), s))


@with_out
def D3DXVec4Normalize(pV: Numbers) -> D3DXVECTOR4:
    return vector4(*algebra.normalize(read_vector4(pV, "pV")))


@with_out
def D3DXVec4Hermite(pV1: Numbers, pT1: Numbers, pV2: Numbers, pT2: Numbers, s: float) -> D3DXVECTOR4:
    return vector4(*algebra.blend(_hermite(s), *_each(read_vector4, pV1=pV1, pT1=pT1, pV2=pV2, pT2=pT2)))


@with_out
def D3DXVec4CatmullRom(pV0: Numbers, pV1: Numbers, pV2: Numbers, pV3: Numbers, s: float) -> D3DXVECTOR4:
    return vector4(*algebra.blend(_catmull_rom(s), *_each(read_vector4, pV0=pV0, pV1=pV1, pV2=pV2, pV3=pV3)))


@with_out
def D3DXVec4BaryCentric(pV1: Numbers, pV2: Numbers, pV3: Numbers, f: float, g: float) -> D3DXVECTOR4:
    return vector4(*algebra.blend((1 - f - g, f, g), *_each(read_vector4, pV1=pV1, pV2=pV2, pV3=pV3)))


@with_out
def D3DXVec4Cross(pV1: Numbers, pV2: Numbers, pV3: Numbers) -> D3DXVECTOR4:
    """The cofactors of the first row of a matrix whose other rows are the three vectors."""
    first, second, third = _each(read_vector4, pV1=pV1, pV2=pV2, pV3=pV3)
    adjugate, _determinant = algebra.adjugate((0.0, 0.0, 0.0, 0.0, *first, *second, *third))
    return vector4(*adjugate[::4])


@with_out
def D3DXVec4Transform(pV: Numbers, pM: Numbers) -> D3DXVECTOR4:
    x, y, z, w = read_vector4(pV, "pV")
    return vector4(*algebra.transform(x, y, z, w, read_matrix(pM, "pM")))
