"""Angles and the Fresnel term."""

import math
from typing import Final

from d3d2gl.d3dx.calls import pure_maths
from d3d2gl.d3dx.maths.algebra import divide

__all__ = ["D3DXFresnelTerm", "D3DXToDegree", "D3DXToRadian", "D3DX_1BYPI", "D3DX_PI"]

D3DX_PI: Final = 3.141592654
D3DX_1BYPI: Final = 0.318309886


@pure_maths
def D3DXToRadian(degree: float) -> float:
    return math.radians(degree)


@pure_maths
def D3DXToDegree(radian: float) -> float:
    return math.degrees(radian)


@pure_maths
def D3DXFresnelTerm(CosTheta: float, RefractionIndex: float) -> float:
    squared = RefractionIndex * RefractionIndex + CosTheta * CosTheta - 1
    if squared < 0:
        return 1.0  # Total internal reflection
    plus, minus = math.sqrt(squared) + CosTheta, math.sqrt(squared) - CosTheta
    return divide(minus, plus) ** 2 / 2 * (divide(CosTheta * plus - 1, CosTheta * minus + 1) ** 2 + 1)
