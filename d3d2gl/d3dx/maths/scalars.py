"""Angles and the Fresnel term."""

import math

from d3d2gl.d3dx.maths.algebra import divide
from d3d2gl.d3dx.maths.forms import without_out

__all__ = ["D3DXFresnelTerm", "D3DXToDegree", "D3DXToRadian", "D3DX_1BYPI", "D3DX_PI"]

D3DX_PI = 3.141592654
D3DX_1BYPI = 0.318309886


@without_out
def D3DXToRadian(degree: float) -> float:
    return math.radians(degree)


@without_out
def D3DXToDegree(radian: float) -> float:
    return math.degrees(radian)


@without_out
def D3DXFresnelTerm(CosTheta: float, RefractionIndex: float) -> float:
    squared = RefractionIndex * RefractionIndex + CosTheta * CosTheta - 1
    if squared < 0:
        return 1.0  # Total internal reflection
    plus, minus = math.sqrt(squared) + CosTheta, math.sqrt(squared) - CosTheta
    return divide(minus, plus) ** 2 / 2 * (divide(CosTheta * plus - 1, CosTheta * minus + 1) ** 2 + 1)
