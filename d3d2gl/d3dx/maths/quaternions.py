"""Functions of quaternions."""

import math

from d3d2gl.api.aliases import Numbers
from d3d2gl.d3dx.maths import algebra
from d3d2gl.d3dx.maths.algebra import Floats
from d3d2gl.d3dx.maths.forms import with_out, with_outs, without_out
from d3d2gl.d3dx.maths.values import (
    D3DXQUATERNION,
    D3DXVECTOR3,
    Colour,
    quaternion,
    read_matrix,
    read_quaternion,
    read_vector3,
    vector3,
)

__all__ = [
    "D3DXQuaternionBaryCentric", "D3DXQuaternionConjugate", "D3DXQuaternionDot", "D3DXQuaternionExp",
    "D3DXQuaternionIdentity", "D3DXQuaternionInverse", "D3DXQuaternionIsIdentity", "D3DXQuaternionLength",
    "D3DXQuaternionLengthSq", "D3DXQuaternionLn", "D3DXQuaternionMultiply", "D3DXQuaternionNormalize",
    "D3DXQuaternionRotationAxis", "D3DXQuaternionRotationMatrix", "D3DXQuaternionRotationYawPitchRoll",
    "D3DXQuaternionSlerp", "D3DXQuaternionSquad", "D3DXQuaternionSquadSetup", "D3DXQuaternionToAxisAngle",
]  # fmt: skip

# Between quaternions whose dot product is above this, the arc is as good as a line and its sine nearly zero.
_NEARLY_EQUAL = 0.99999


def _half_angle(w: float) -> float:
    return math.acos(max(min(w, 1.0), -1.0))


def _nearer_form(q: Floats, neighbour: Floats) -> Floats:
    """``q`` and ``-q`` are one rotation; this is the one with the shorter way to the neighbour."""
    return algebra.scale(q, -1.0) if algebra.dot(q, neighbour) < 0 else q


@with_out
def D3DXQuaternionIdentity() -> D3DXQUATERNION:
    return quaternion(0.0, 0.0, 0.0, 1.0)


@without_out
def D3DXQuaternionIsIdentity(pQ: Numbers) -> bool:
    return tuple(read_quaternion(pQ, "pQ")) == (0, 0, 0, 1)


@without_out
def D3DXQuaternionLength(pQ: Numbers) -> float:
    return math.hypot(*read_quaternion(pQ, "pQ"))


@without_out
def D3DXQuaternionLengthSq(pQ: Numbers) -> float:
    return algebra.square(read_quaternion(pQ, "pQ"))


@without_out
def D3DXQuaternionDot(pQ1: Numbers, pQ2: Numbers) -> float:
    return algebra.dot(read_quaternion(pQ1, "pQ1"), read_quaternion(pQ2, "pQ2"))


@with_out
def D3DXQuaternionConjugate(pQ: Numbers) -> D3DXQUATERNION:
    x, y, z, w = read_quaternion(pQ, "pQ")
    return quaternion(-x, -y, -z, w)


@with_out
def D3DXQuaternionInverse(pQ: Numbers) -> D3DXQUATERNION:
    """That of zero is zero."""
    squared = D3DXQuaternionLengthSq(pQ)
    return D3DXQuaternionConjugate(pQ) * (1 / squared if squared else 0.0)


@with_out
def D3DXQuaternionNormalize(pQ: Numbers) -> D3DXQUATERNION:
    return quaternion(*algebra.normalize(read_quaternion(pQ, "pQ")))


@with_out
def D3DXQuaternionMultiply(pQ1: Numbers, pQ2: Numbers) -> D3DXQUATERNION:
    return quaternion(*algebra.concatenate(read_quaternion(pQ1, "pQ1"), read_quaternion(pQ2, "pQ2")))


@with_out
def D3DXQuaternionLn(pQ: Numbers) -> D3DXQUATERNION:
    *axis, w = read_quaternion(pQ, "pQ")
    factor = math.acos(w) / math.sqrt(1 - w * w) if abs(w) < 1 else 1.0
    return quaternion(*algebra.scale(axis, factor), 0.0)


@with_out
def D3DXQuaternionExp(pQ: Numbers) -> D3DXQUATERNION:
    axis = read_quaternion(pQ, "pQ")[:3]
    length = math.hypot(*axis)
    angle = length if length < math.inf else math.nan
    return quaternion(*algebra.scale(algebra.normalize(axis), math.sin(angle)), math.cos(angle))


@with_outs("pAxis", "pAngle", returns=None)
def D3DXQuaternionToAxisAngle(pQ: Numbers) -> tuple[D3DXVECTOR3, float]:
    """As in D3DX, the axis is not normalised."""
    x, y, z, w = read_quaternion(pQ, "pQ")
    return vector3(x, y, z), 2 * _half_angle(w)


@with_out
def D3DXQuaternionRotationAxis(pV: Numbers, Angle: float) -> D3DXQUATERNION:
    axis = algebra.normalize(read_vector3(pV, "pV"))
    return quaternion(*algebra.scale(axis, math.sin(Angle / 2)), math.cos(Angle / 2))


@with_out
def D3DXQuaternionRotationYawPitchRoll(Yaw: float, Pitch: float, Roll: float) -> D3DXQUATERNION:
    roll = (0.0, 0.0, math.sin(Roll / 2), math.cos(Roll / 2))
    pitch = (math.sin(Pitch / 2), 0.0, 0.0, math.cos(Pitch / 2))
    yaw = (0.0, math.sin(Yaw / 2), 0.0, math.cos(Yaw / 2))
    return quaternion(*algebra.concatenate(algebra.concatenate(roll, pitch), yaw))


@with_out
def D3DXQuaternionRotationMatrix(pM: Numbers) -> D3DXQUATERNION:
    m11, m12, m13, _, m21, m22, m23, _, m31, m32, m33, *_ = read_matrix(pM, "pM")
    # Row i is the quaternion times four times its component i. A large component keeps the precision.
    multiples = (
        (1 + m11 - m22 - m33, m12 + m21, m13 + m31, m23 - m32),
        (m12 + m21, 1 - m11 + m22 - m33, m23 + m32, m31 - m13),
        (m13 + m31, m23 + m32, 1 - m11 - m22 + m33, m12 - m21),
        (m23 - m32, m31 - m13, m12 - m21, 1 + m11 + m22 + m33),
    )
    best = 3 if m11 + m22 + m33 > 0 else max(range(3), key=lambda i: multiples[i][i])
    return quaternion(*algebra.scale(multiples[best], 0.5 / math.sqrt(multiples[best][best])))


@with_out
def D3DXQuaternionSlerp(pQ1: Numbers, pQ2: Numbers, t: float) -> D3DXQUATERNION:
    start = read_quaternion(pQ1, "pQ1")
    end = _nearer_form(read_quaternion(pQ2, "pQ2"), start)
    cosine = algebra.dot(start, end)
    if cosine > _NEARLY_EQUAL:
        return quaternion(*algebra.lerp(start, end, t))
    arc = math.acos(cosine)
    weights = math.sin((1 - t) * arc) / math.sin(arc), math.sin(t * arc) / math.sin(arc)
    return quaternion(*algebra.blend(weights, start, end))


@with_out
def D3DXQuaternionBaryCentric(pQ1: Numbers, pQ2: Numbers, pQ3: Numbers, f: float, g: float) -> D3DXQUATERNION:
    ends = D3DXQuaternionSlerp(pQ1, pQ2, f + g), D3DXQuaternionSlerp(pQ1, read_quaternion(pQ3, "pQ3"), f + g)
    return D3DXQuaternionSlerp(*ends, g / (f + g) if f + g else 0.0)


@with_out
def D3DXQuaternionSquad(pQ1: Numbers, pA: Numbers, pB: Numbers, pC: Colour, t: float) -> D3DXQUATERNION:
    a, b, c = read_quaternion(pA, "pA"), read_quaternion(pB, "pB"), read_quaternion(pC, "pC")
    return D3DXQuaternionSlerp(D3DXQuaternionSlerp(pQ1, c, t), D3DXQuaternionSlerp(a, b, t), 2 * t * (1 - t))


def _control_point(before: Floats, key: Floats, after: Floats) -> D3DXQUATERNION:
    inverse = D3DXQuaternionInverse(key)
    tangent = (D3DXQuaternionLn(inverse * before) + D3DXQuaternionLn(inverse * after)) * -0.25
    return D3DXQuaternionMultiply(key, D3DXQuaternionExp(tangent))


@with_outs("pAOut", "pBOut", "pCOut", first=True, returns=None)
def D3DXQuaternionSquadSetup(
    pQ0: Numbers, pQ1: Numbers, pQ2: Numbers, pQ3: Numbers
) -> tuple[D3DXQUATERNION, D3DXQUATERNION, D3DXQUATERNION]:
    q1 = read_quaternion(pQ1, "pQ1")
    q0 = _nearer_form(read_quaternion(pQ0, "pQ0"), q1)
    q2 = _nearer_form(read_quaternion(pQ2, "pQ2"), q1)
    q3 = _nearer_form(read_quaternion(pQ3, "pQ3"), q2)
    return _control_point(q0, q1, q2), _control_point(q1, q2, q3), quaternion(*q2)
