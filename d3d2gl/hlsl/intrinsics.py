"""The intrinsic functions: a signature and a formula for each.

In a signature, each capital stands for one type, which its arguments are converted to:

    T  floats of any shape     N  numbers of any shape and base    V  a vector of floats    W  a vector of numbers
    M  a matrix, cut square    B, I  bools or ints in the shape of the arguments            S  one of their components

A formula returns the result, followed by the ``out`` parameters. ``mul``, ``transpose`` and ``clip`` fit no such
signature, and are in ``checking/calls.py``.
"""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

from d3d2gl.hlsl import operators
from d3d2gl.hlsl.ir import Value
from d3d2gl.hlsl.lanes import Lanes
from d3d2gl.hlsl.operations import Op
from d3d2gl.hlsl.uniforms import slot_of

Formula = operators.Formula

_NEEDS = {"ddx": Op.DSX, "ddy": Op.DSY, "fwidth": Op.DSX, "noise": Op.NOISE}
_FLOAT_MAX = 3.4028234663852886e38
# Abramowitz and Stegun, 4.4.45 and 4.4.47.
_ARC_COSINE = (-0.0187293, 0.0742610, -0.2121144, 1.5707288)
_ARC_TANGENT = (0.0208351, -0.0851330, 0.1801410, -0.3302995, 0.9998660)
_COSINE = tuple((-1) ** n / math.factorial(2 * n) for n in range(8, -1, -1))


class Intrinsic(NamedTuple):
    result: str
    parameters: list[str]
    formula: Formula
    needs: Op | None
    """An operation that only some targets have."""


def _exact(function: Callable[..., float], formula: Formula) -> Formula:
    """Constants are not approximated, as in ``static const float PI = acos(-1)``."""

    def either(first: Lanes, *rest: Lanes) -> Lanes:
        is_constant = first.is_constant and all(each.is_constant for each in rest)
        return first.calculated(function, *rest) if is_constant else formula(first, *rest)

    return either


def _sine_and_cosine(x: Lanes) -> tuple[Lanes, Lanes]:
    if x.has(Op.SIN) or x.is_constant:
        return x.op(Op.SIN), x.op(Op.COS)
    if not x.has(Op.SINCOS):
        sine, cosine = (_principal(angle) for angle in (x - math.pi / 2, x))
        return (sine * sine).polynomial(_COSINE), (cosine * cosine).polynomial(_COSINE)
    pairs = [
        x.builder.whole(Op.SINCOS, (angle,), 2) if isinstance(angle, Value) else (math.cos(angle), math.sin(angle))
        for angle in _principal(x).items
    ]
    return x.of(sine for _, sine in pairs), x.of(cosine for cosine, _ in pairs)


def _principal(angle: Lanes) -> Lanes:
    """From -pi to pi, which is all that the instruction takes."""
    return (angle * (1 / math.tau) + 0.5).op(Op.FRC) * math.tau - math.pi


def _acos(x: Lanes) -> Lanes:
    angle = abs(x).polynomial(_ARC_COSINE) * (1 - abs(x)).sqrt()
    return x.by_sign(angle, math.pi - angle)


def _atan2(y: Lanes, x: Lanes) -> Lanes:
    ratio = abs(y).op(Op.MIN, abs(x)) / abs(y).op(Op.MAX, abs(x))
    angle = (ratio * ratio).polynomial(_ARC_TANGENT) * ratio
    angle = (abs(x) - abs(y)).by_sign(angle, math.pi / 2 - angle)
    return x.by_sign(angle, math.pi - angle).with_sign_of(y)


def _exp(x: Lanes) -> Lanes:
    return (x * math.log2(math.e)).op(Op.EXP)


def _tanh(x: Lanes) -> Lanes:
    decay = _exp(abs(x) * -2.0)
    return ((1 - decay) / (1 + decay)).with_sign_of(x)


def _pow(x: Lanes, y: Lanes) -> Lanes:
    """Microsoft's compiler multiplies a whole power out if that takes no more slots, and so keeps the sign."""
    power = y.items[0]
    if x.is_constant and y.is_constant:
        return x.calculated(_constant_power, y)
    if not isinstance(power, Value) and power.is_integer() and len(set(y.items)) == 1:
        digits = f"{abs(int(power)):b}"
        slots_each = 21 if x.builder.target.is_vertex and not x.has(Op.POW) else 3
        if len(digits) + digits.count("1") - 2 + (power < 0) <= slots_each * len(x):
            result = x.of((1.0,) * len(x))
            for digit in digits:
                result = result * result * (x if digit == "1" else 1.0)
            return result.op(Op.RCP) if power < 0 else result
    has_zero = 0.0 in x.items
    return x.op(Op.POW, y) if x.has(Op.POW) and (len(x) == 1 or has_zero) else (x.op(Op.LOG) * y).op(Op.EXP)


def _constant_power(x: float, y: float) -> float:
    return math.pow(x if y.is_integer() else abs(x), y) if x or y >= 0 else math.inf


def _normalize(v: Lanes) -> Lanes:
    if len(v) == 3 and v.has(Op.NRM) and not v.is_constant:
        return v.of(v.builder.whole(Op.NRM, v.items, 3))
    return v * v.dot(v).op(Op.RSQ)


def _length(v: Lanes) -> Lanes:
    return abs(v) if len(v) == 1 else v.dot(v).sqrt()


def _cross(a: Lanes, b: Lanes) -> Lanes:
    return a[1, 2, 0] * b[2, 0, 1] - a[2, 0, 1] * b[1, 2, 0]


def _determinant(m: Lanes) -> Lanes:
    size = math.isqrt(len(m))
    if size == 1:
        return m
    if size == 3:
        return m[0, 1, 2].dot(_cross(m[3, 4, 5], m[6, 7, 8]))
    minors = [_determinant(m[[i for i in range(size, len(m)) if i % size != column]]) for column in range(size)]
    return m[range(size)].dot(m.of(()).join(*(-minor if n % 2 else minor for n, minor in enumerate(minors))))


def _refract(incident: Lanes, normal: Lanes, ratio: Lanes) -> Lanes:
    cosine = incident.dot(normal)
    square = 1 - ratio * ratio * (1 - cosine * cosine)
    return square.by_sign(ratio * incident - (ratio * cosine + square.sqrt()) * normal, 0.0)


def _smoothstep(low: Lanes, high: Lanes, x: Lanes) -> Lanes:
    t = ((x - low) / (high - low)).saturated()
    return t * t * (t * -2.0 + 3.0)


def _lit(n_dot_l: Lanes, n_dot_h: Lanes, power: Lanes) -> Lanes:
    specular = (n_dot_l.op(Op.MIN, n_dot_h) > 0).select(_pow(n_dot_h, power), 0.0)
    return power.of((1.0,)).join(n_dot_l.op(Op.MAX, 0.0), specular, 1.0)


def _frexp(x: Lanes) -> Lanes:
    exponent = x.differs(0.0).select(x.op(Op.LOG).floor() + 1, 0.0)
    return (x * (-exponent).op(Op.EXP)).join(exponent)


def _is_nan(x: Lanes) -> Lanes:
    return 1 - (x >= 0).op(Op.MAX, x <= 0)


def _noise(x: Lanes) -> Lanes:
    return x.of(x.builder.whole(Op.NOISE, x.items, 1))


def _sample(op: Op, kind: str, sampler: Lanes, *vectors: Lanes) -> Lanes:
    slot_of(sampler.items[0], sampler.builder.place).sample_as(kind, sampler.builder.place)
    return sampler.of(sampler.builder.whole(op, sampler.join(*vectors).items, 4))


def _texture_rows() -> list[tuple[str, Formula]]:
    rows: list[tuple[str, Formula]] = []
    for kind, point in ("1D", "float"), ("2D", "float2"), ("3D", "float3"), ("CUBE", "float3"):
        for suffix, op, parameters in (
            ("", Op.TEXLD, point),
            ("", Op.TEXLDD, f"{point}, {point}, {point}"),
            ("grad", Op.TEXLDD, f"{point}, {point}, {point}"),
            ("bias", Op.TEXLDB, "float4"),
            ("lod", Op.TEXLDL, "float4"),
            ("proj", Op.TEXLDP, "float4"),
        ):
            rows.append(
                (f"float4 tex{kind}{suffix}(sampler{kind}, {parameters})", functools.partial(_sample, op, kind))
            )
    return rows


_TABLE: list[tuple[str, Formula]] = [
    ("N abs(N)", abs),
    ("T acos(T)", _exact(math.acos, _acos)),
    ("bool all(N)", lambda x: x.differs(0.0).reduced(Op.MUL)),
    ("bool any(N)", lambda x: abs(x).reduced(Op.MAX).differs(0.0)),
    ("T asin(T)", _exact(math.asin, lambda x: math.pi / 2 - _acos(x))),
    ("T atan(T)", _exact(math.atan, lambda x: _atan2(x, x.of((1.0,))))),
    ("T atan2(T, T)", _exact(math.atan2, _atan2)),
    ("T ceil(T)", lambda x: x + (-x).op(Op.FRC)),
    ("N clamp(N, N, N)", lambda x, low, high: x.op(Op.MAX, low).op(Op.MIN, high)),
    ("T cos(T)", lambda x: _sine_and_cosine(x)[1]),
    ("T cosh(T)", lambda x: (_exp(x) + _exp(-x)) * 0.5),
    ("float3 cross(float3, float3)", _cross),
    ("int4 D3DCOLORtoUBYTE4(float4)", lambda x: (x[2, 1, 0, 3] * 255.001953).truncated()),
    ("T ddx(T)", lambda x: x.op(Op.DSX)),
    ("T ddy(T)", lambda x: x.op(Op.DSY)),
    ("T degrees(T)", lambda x: x * (180 / math.pi)),
    ("S determinant(M)", _determinant),
    ("S distance(V, V)", lambda a, b: _length(a - b)),
    ("S dot(W, W)", Lanes.dot),
    ("float4 dst(float4, float4)", lambda a, b: a.of((1.0,)).join(a[1] * b[1], a[2], b[3])),
    ("T exp(T)", _exp),
    ("T exp2(T)", lambda x: x.op(Op.EXP)),
    ("V faceforward(V, V, V)", lambda normal, incident, reference: incident.dot(reference).by_sign(-normal, normal)),
    ("T floor(T)", Lanes.floor),
    ("T fmod(T, T)", operators.remainder),
    ("T frac(T)", lambda x: x.op(Op.FRC)),
    ("T frexp(T, out T)", _frexp),
    ("T fwidth(T)", lambda x: abs(x.op(Op.DSX)) + abs(x.op(Op.DSY))),
    ("B isfinite(T)", lambda x: abs(x) <= _FLOAT_MAX * (1 - 2**-23)),
    ("B isinf(T)", lambda x: abs(x) >= _FLOAT_MAX),  # The reciprocal of zero is the largest float.
    ("B isnan(T)", _is_nan),
    ("T ldexp(T, T)", lambda x, exponent: x * exponent.op(Op.EXP)),
    ("S length(V)", _length),
    ("T lerp(T, T, T)", lambda a, b, share: (b - a) * share + a),
    ("float4 lit(float, float, float)", _lit),
    ("T log(T)", lambda x: x.op(Op.LOG) * math.log(2)),
    ("T log10(T)", _exact(math.log10, lambda x: x.op(Op.LOG) * math.log10(2))),
    ("T log2(T)", lambda x: x.op(Op.LOG)),
    ("N mad(N, N, N)", lambda a, b, c: a * b + c),
    ("N max(N, N)", lambda a, b: a.op(Op.MAX, b)),
    ("N min(N, N)", lambda a, b: a.op(Op.MIN, b)),
    ("T modf(T, out T)", lambda x: (x - x.truncated()).join(x.truncated())),
    ("S noise(V)", _noise),
    ("V normalize(V)", _normalize),
    ("T pow(T, T)", _pow),
    ("T radians(T)", lambda x: x * (math.pi / 180)),
    ("T rcp(T)", lambda x: x.op(Op.RCP)),
    ("V reflect(V, V)", lambda incident, normal: normal * (incident.dot(normal) * -2.0) + incident),
    ("V refract(V, V, float)", _refract),
    ("T round(T)", lambda x: (x + 0.5).floor()),
    ("T rsqrt(T)", lambda x: x.op(Op.RSQ)),
    ("T saturate(T)", Lanes.saturated),
    ("I sign(N)", lambda x: (x > 0) - (x < 0)),
    ("T sin(T)", lambda x: _sine_and_cosine(x)[0]),
    ("void sincos(T, out T, out T)", lambda x: Lanes.join(*_sine_and_cosine(x))),
    ("T sinh(T)", lambda x: (_exp(x) - _exp(-x)) * 0.5),
    ("T smoothstep(T, T, T)", _smoothstep),
    ("T sqrt(T)", Lanes.sqrt),
    ("T step(T, T)", lambda edge, x: x >= edge),
    ("T tan(T)", lambda x: Lanes.__truediv__(*_sine_and_cosine(x))),
    ("T tanh(T)", _tanh),
    ("T trunc(T)", Lanes.truncated),
    *_texture_rows(),
]


LATER_INTRINSICS = frozenset(
    """abort asdouble asfloat asint asuint countbits ddx_coarse ddx_fine ddy_coarse ddy_fine errorf f16tof32 f32tof16
    firstbithigh firstbitlow fma printf reversebits GetRenderTargetSampleCount GetRenderTargetSamplePosition
    EvaluateAttributeCentroid EvaluateAttributeAtSample EvaluateAttributeSnapped AllMemoryBarrier DeviceMemoryBarrier
    GroupMemoryBarrier GroupMemoryBarrierWithGroupSync InterlockedAdd""".split()
)
"""Those of models 4 and 5."""


def _by_name() -> dict[str, list[Intrinsic]]:
    found: dict[str, list[Intrinsic]] = {}
    for signature, formula in _TABLE:
        heading, parameters = signature.removesuffix(")").split("(")
        result, name = heading.split()
        needs = formula.args[0] if isinstance(formula, functools.partial) else _NEEDS.get(name)
        found.setdefault(name, []).append(Intrinsic(result, parameters.split(", "), formula, needs))
    return found


INTRINSICS = _by_name()
