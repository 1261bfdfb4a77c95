"""Angles, half floats and the Fresnel term."""

import math
from typing import Any, Final

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.errors import invalid_call
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.maths.algebra import divide

__all__ = [
    "D3DXFloat16To32Array", "D3DXFloat32To16Array", "D3DXFresnelTerm", "D3DXToDegree", "D3DXToRadian", "D3DX_1BYPI",
    "D3DX_PI",
]  # fmt: skip

D3DX_PI: Final = 3.141592654
D3DX_1BYPI: Final = 0.318309886


@explained
def D3DXToRadian(degree: float) -> float:
    return math.radians(degree)


@explained
def D3DXToDegree(radian: float) -> float:
    return math.degrees(radian)


@explained
def D3DXFresnelTerm(CosTheta: float, RefractionIndex: float) -> float:
    squared = RefractionIndex * RefractionIndex + CosTheta * CosTheta - 1
    if squared < 0:
        return 1.0  # Total internal reflection
    plus, minus = math.sqrt(squared) + CosTheta, math.sqrt(squared) - CosTheta
    return divide(minus, plus) ** 2 / 2 * (divide(CosTheta * plus - 1, CosTheta * minus + 1) ** 2 + 1)


def _first(values: NDArray[Any], n: int) -> NDArray[Any]:
    if arguments.unsigned(n, "n") > len(values):
        raise invalid_call(f"n is {n}, but pIn holds {len(values)} numbers")
    return values[: arguments.unsigned(n, "n")]


@explained
def D3DXFloat32To16Array(pIn: Any, n: int) -> NDArray[np.float16]:
    with np.errstate(over="ignore"):
        return _first(arguments.number_array(pIn, "f4", "pIn"), n).astype(np.float16)


@explained
def D3DXFloat16To32Array(pIn: Any, n: int) -> NDArray[np.float32]:
    """``pIn`` is a buffer of half floats."""
    data = arguments.readable(pIn, "pIn")
    with np.errstate(invalid="ignore"):  # Some halves are signalling NaNs.
        return _first(np.frombuffer(data, np.float16, len(data) // 2), n).astype(np.float32)
