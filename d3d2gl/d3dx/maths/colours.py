"""Functions of colours. A ``D3DCOLOR`` does for any of their inputs."""

import operator

from d3d2gl.d3dx.maths import algebra
from d3d2gl.d3dx.maths.forms import with_out
from d3d2gl.d3dx.maths.values import D3DXCOLOR, Colour, colour, read_colour

__all__ = [
    "D3DXColorAdd", "D3DXColorAdjustContrast", "D3DXColorAdjustSaturation", "D3DXColorLerp", "D3DXColorModulate",
    "D3DXColorNegative", "D3DXColorScale", "D3DXColorSubtract",
]  # fmt: skip

_LUMINANCE = (0.2125, 0.7154, 0.0721)


@with_out
def D3DXColorAdd(pC1: Colour, pC2: Colour) -> D3DXCOLOR:
    return colour(*algebra.add(read_colour(pC1, "pC1"), read_colour(pC2, "pC2")))


@with_out
def D3DXColorSubtract(pC1: Colour, pC2: Colour) -> D3DXCOLOR:
    return colour(*algebra.subtract(read_colour(pC1, "pC1"), read_colour(pC2, "pC2")))


@with_out
def D3DXColorModulate(pC1: Colour, pC2: Colour) -> D3DXCOLOR:
    return colour(*map(operator.mul, read_colour(pC1, "pC1"), read_colour(pC2, "pC2")))


@with_out
def D3DXColorScale(pC: Colour, s: float) -> D3DXCOLOR:
    return colour(*algebra.scale(read_colour(pC, "pC"), s))


@with_out
def D3DXColorLerp(pC1: Colour, pC2: Colour, s: float) -> D3DXCOLOR:
    return colour(*algebra.lerp(read_colour(pC1, "pC1"), read_colour(pC2, "pC2"), s))


@with_out
def D3DXColorNegative(pC: Colour) -> D3DXCOLOR:
    red, green, blue, alpha = read_colour(pC, "pC")
    return colour(1 - red, 1 - green, 1 - blue, alpha)


@with_out
def D3DXColorAdjustContrast(pC: Colour, c: float) -> D3DXCOLOR:
    *rgb, alpha = read_colour(pC, "pC")
    return colour(*algebra.lerp((0.5, 0.5, 0.5), rgb, c), alpha)


@with_out
def D3DXColorAdjustSaturation(pC: Colour, s: float) -> D3DXCOLOR:
    *rgb, alpha = read_colour(pC, "pC")
    return colour(*algebra.lerp([algebra.dot(rgb, _LUMINANCE)] * 3, rgb, s), alpha)
