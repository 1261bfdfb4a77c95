"""Arithmetic on plain sequences of floats. For so few numbers Python is faster than a call into numpy."""

import math
import operator
from collections.abc import Sequence

Floats = Sequence[float]

IDENTITY: Floats = (1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0)


def divide(a: float, b: float) -> float:
    """As C divides: by zero gives an infinity or NaN, as when a minimised window has no height."""
    return a / b if b else a * math.copysign(math.inf, b)


def add(a: Floats, b: Floats) -> Floats:
    return tuple(map(operator.add, a, b))


def subtract(a: Floats, b: Floats) -> Floats:
    return tuple(map(operator.sub, a, b))


def scale(a: Floats, factor: float) -> Floats:
    return [x * factor for x in a]


def dot(a: Floats, b: Floats) -> float:
    return float(sum(map(operator.mul, a, b)))


def square(a: Floats) -> float:
    return dot(a, a)


def cross(a: Floats, b: Floats) -> Floats:
    (ax, ay, az), (bx, by, bz) = a, b
    return ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx


def normalize(a: Floats) -> Floats:
    """A zero vector stays zero."""
    length = math.hypot(*a)
    return [x / length for x in a] if length else a


def lerp(a: Floats, b: Floats, s: float) -> Floats:
    return [x + s * (y - x) for x, y in zip(a, b, strict=True)]


def blend(weights: Floats, *vectors: Floats) -> Floats:
    return [dot(weights, components) for components in zip(*vectors, strict=True)]


def transform(x: float, y: float, z: float, w: float, m: Floats) -> Floats:
    """The row vector times the matrix."""
    m11, m12, m13, m14, m21, m22, m23, m24, m31, m32, m33, m34, m41, m42, m43, m44 = m
    return (
        x * m11 + y * m21 + z * m31 + w * m41,
        x * m12 + y * m22 + z * m32 + w * m42,
        x * m13 + y * m23 + z * m33 + w * m43,
        x * m14 + y * m24 + z * m34 + w * m44,
    )


def transform_point(x: float, y: float, z: float, m: Floats) -> Floats:
    """The point times the matrix, projected back to w = 1."""
    x, y, z, w = transform(x, y, z, 1.0, m)
    reciprocal = divide(1.0, w)
    return x * reciprocal, y * reciprocal, z * reciprocal


def transpose(m: Floats) -> Floats:
    return (*m[0::4], *m[1::4], *m[2::4], *m[3::4])


def adjugate(m: Floats, inverted: bool = False) -> tuple[Floats, float]:
    """The adjugate and the determinant, by Laplace's expansion over the 2x2 minors of the top and bottom halves.

    If ``inverted``, the adjugate is divided by a determinant that is not zero, which makes it the inverse.
    """
    a1, a2, a3, a4, b1, b2, b3, b4, c1, c2, c3, c4, d1, d2, d3, d4 = m
    t12, t13, t14 = a1 * b2 - a2 * b1, a1 * b3 - a3 * b1, a1 * b4 - a4 * b1
    t23, t24, t34 = a2 * b3 - a3 * b2, a2 * b4 - a4 * b2, a3 * b4 - a4 * b3
    u12, u13, u14 = c1 * d2 - c2 * d1, c1 * d3 - c3 * d1, c1 * d4 - c4 * d1
    u23, u24, u34 = c2 * d3 - c3 * d2, c2 * d4 - c4 * d2, c3 * d4 - c4 * d3
    determinant = t12 * u34 - t13 * u24 + t14 * u23 + t23 * u14 - t24 * u13 + t34 * u12
    k = 1 / determinant if inverted and determinant else 1.0
    return (
        k * (b2 * u34 - b3 * u24 + b4 * u23), k * (a3 * u24 - a2 * u34 - a4 * u23),
        k * (d2 * t34 - d3 * t24 + d4 * t23), k * (c3 * t24 - c2 * t34 - c4 * t23),
        k * (b3 * u14 - b1 * u34 - b4 * u13), k * (a1 * u34 - a3 * u14 + a4 * u13),
        k * (d3 * t14 - d1 * t34 - d4 * t13), k * (c1 * t34 - c3 * t14 + c4 * t13),
        k * (b1 * u24 - b2 * u14 + b4 * u12), k * (a2 * u14 - a1 * u24 - a4 * u12),
        k * (d1 * t24 - d2 * t14 + d4 * t12), k * (c2 * t14 - c1 * t24 - c4 * t12),
        k * (b2 * u13 - b1 * u23 - b3 * u12), k * (a1 * u23 - a2 * u13 + a3 * u12),
        k * (d2 * t13 - d1 * t23 - d3 * t12), k * (c1 * t23 - c2 * t13 + c3 * t12),
    ), determinant  # fmt: skip


def concatenate(first: Floats, second: Floats) -> Floats:
    """The quaternion that turns by ``first`` and then by ``second``: D3DX's order, the reverse of Hamilton's."""
    (x1, y1, z1, w1), (x2, y2, z2, w2) = first, second
    return (
        w2 * x1 + x2 * w1 + y2 * z1 - z2 * y1,
        w2 * y1 - x2 * z1 + y2 * w1 + z2 * x1,
        w2 * z1 + x2 * y1 - y2 * x1 + z2 * w1,
        w2 * w1 - x2 * x1 - y2 * y1 - z2 * z1,
    )
