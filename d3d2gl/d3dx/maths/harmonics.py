"""Spherical harmonics. A function of order n has n * n coefficients, that of Y(l, m) at l * l + l + m."""

import functools
import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Numbers
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import D3D_OK
from d3d2gl.d3dx.maths import algebra
from d3d2gl.d3dx.maths.algebra import Floats
from d3d2gl.d3dx.maths.forms import with_out, with_outs, without_out
from d3d2gl.d3dx.maths.matrices import D3DXMatrixRotationZ
from d3d2gl.d3dx.maths.values import Colour, read_colour, read_matrix, read_vector3

D3DXSH_MINORDER = 2
D3DXSH_MAXORDER = 6

Coefficients = NDArray[np.float32]
Spectrum = tuple[Coefficients, Coefficients, Coefficients]
"""Red, green and blue."""
with_spectrum = with_outs("pROut", "pGOut", "pBOut", returns=D3D_OK)

# What each band of a directional light adds to the radiance of a white surface that faces it.
_DIFFUSE_SHARES = (1 / 4, 1 / 2, 5 / 16, 0, -3 / 32, 0)
_NARROWEST_CONE = 1e-4
_quietly = np.errstate(all="ignore")  # As in C, an overflow gives an infinity and no warning.


def read_order(value: Any) -> int:
    order = arguments.unsigned(value, "Order")
    if not D3DXSH_MINORDER <= order <= D3DXSH_MAXORDER:
        raise invalid_call(f"Order is {order}; it must be from {D3DXSH_MINORDER} to {D3DXSH_MAXORDER}")
    return order


def basis(order: int, x: Any, y: Any, z: Any) -> NDArray[np.float64]:
    """Each basis function at a direction, or at arrays of them, by the recurrences of Legendre's functions.

    As in D3DX they are polynomials of z times powers of x + iy, which settles what a vector that is not unit gives.
    """
    values = np.empty((order * order, *np.shape(z)))
    cosine, sine, first = 1.0, 0.0, 1.0
    for m in range(order):
        before, legendre = 0.0, first
        for band in range(m, order):
            scale = math.sqrt((2 * band + 1) / (2 * math.pi if m else 4 * math.pi) / math.perm(band + m, 2 * m))
            values[band * band + band - m] = scale * legendre * sine
            values[band * band + band + m] = scale * legendre * cosine
            before, legendre = legendre, ((2 * band + 1) * z * legendre - (band + m) * before) / (band + 1 - m)
        cosine, sine, first = x * cosine - y * sine, x * sine + y * cosine, -(2 * m + 1) * first
    return values


@functools.cache
def _quadrature(order: int) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Directions, their weights and the basis at them. Sums over these integrate a product of three functions."""
    count = 3 * order // 2
    heights, weights = np.polynomial.legendre.leggauss(count)
    z, angles = np.meshgrid(heights, np.arange(2 * count) * math.pi / count)
    directions = np.reshape([np.sqrt(1 - z * z) * np.cos(angles), np.sqrt(1 - z * z) * np.sin(angles), z], (3, -1))
    return directions, np.tile(weights, 2 * count) * math.pi / count, basis(order, *directions)


def _coefficients(order: int, value: Any, name: str) -> Coefficients:
    values: Coefficients = arguments.number_array(value, "f4", name)
    if len(values) < order * order:
        raise invalid_call(f"{name} holds {len(values)} numbers; order {order} needs {order * order}")
    return values[: order * order]


def _pair(order: Any, first: Any, second: Any) -> tuple[Coefficients, Coefficients]:
    """Sums and dot products take any order in D3DX."""
    order = arguments.unsigned(order, "Order")
    return _coefficients(order, first, "pA"), _coefficients(order, second, "pB")


@with_out
@_quietly
def D3DXSHEvalDirection(Order: int, pDir: Numbers) -> Coefficients:
    return basis(read_order(Order), *read_vector3(pDir, "pDir")).astype(np.float32)


@with_out
@_quietly
def D3DXSHAdd(Order: int, pA: Numbers, pB: Numbers) -> Coefficients:
    first, second = _pair(Order, pA, pB)
    return first + second


@without_out
@_quietly
def D3DXSHDot(Order: int, pA: Numbers, pB: Numbers) -> float:
    return float(np.dot(*_pair(Order, pA, pB)))


@with_out
@_quietly
def D3DXSHScale(Order: int, pIn: Numbers, Scale: float) -> Coefficients:
    return _coefficients(arguments.unsigned(Order, "Order"), pIn, "pIn") * arguments.real(Scale, "Scale")


def _product(order: int, first: Any, second: Any) -> Coefficients:
    _directions, weights, functions = _quadrature(order)
    samples = (_coefficients(order, first, "pF") @ functions) * (_coefficients(order, second, "pG") @ functions)
    return np.asarray(functions @ (weights * samples), np.float32)


@with_out
@_quietly
def D3DXSHMultiply2(pF: Numbers, pG: Numbers) -> Coefficients:
    return _product(2, pF, pG)


@with_out
@_quietly
def D3DXSHMultiply3(pF: Numbers, pG: Numbers) -> Coefficients:
    return _product(3, pF, pG)


@with_out
@_quietly
def D3DXSHMultiply4(pF: Numbers, pG: Numbers) -> Coefficients:
    return _product(4, pF, pG)


@with_out
@_quietly
def D3DXSHMultiply5(pF: Numbers, pG: Numbers) -> Coefficients:
    return _product(5, pF, pG)


@with_out
@_quietly
def D3DXSHMultiply6(pF: Numbers, pG: Numbers) -> Coefficients:
    return _product(6, pF, pG)


@with_out
@_quietly
def D3DXSHRotate(Order: int, pMatrix: Numbers, pIn: Numbers) -> Coefficients:
    """What came from a direction comes from that direction times the matrix."""
    order = read_order(Order)
    directions, weights, functions = _quadrature(order)
    turned = np.reshape(read_matrix(pMatrix, "pMatrix"), (4, 4))[:3, :3].T @ directions
    samples = _coefficients(order, pIn, "pIn") @ functions
    return np.asarray(basis(order, *turned) @ (weights * samples), np.float32)


@with_out
@_quietly
def D3DXSHRotateZ(Order: int, Angle: float, pIn: Numbers) -> Coefficients:
    return D3DXSHRotate(Order, D3DXMatrixRotationZ(Angle), pIn)


def _light(direction: Floats, bands: Any) -> Spectrum:
    """A light that is symmetric about a direction, from a row of red, green and blue for each band."""
    order = len(bands)
    factors = np.repeat(bands, 2 * np.arange(order) + 1, 0).T
    red, green, blue = np.ascontiguousarray(factors * basis(order, *direction), np.float32)
    return red, green, blue


def _colour(*intensities: float) -> list[float]:
    return [arguments.real(value, f"{name}Intensity") for name, value in zip("RGB", intensities, strict=True)]


def _cap(order: int, angle: float) -> NDArray[Any]:
    """The bands of a light that is 1 within an angle of its direction: the integrals of Legendre's polynomials."""
    legendre = np.r_[1, np.polynomial.legendre.legvander(math.cos(angle), order)[0]]
    return np.asarray(2 * math.pi * (legendre[:-2] - legendre[2:]) / (2 * np.arange(order) + 1))


@with_spectrum
@_quietly
def D3DXSHEvalDirectionalLight(
    Order: int, pDir: Numbers, RIntensity: float, GIntensity: float, BIntensity: float
) -> Spectrum:
    order = read_order(Order)
    bands = np.full(order, math.pi / sum(_DIFFUSE_SHARES[:order]))
    return _light(read_vector3(pDir, "pDir"), np.outer(bands, _colour(RIntensity, GIntensity, BIntensity)))


@with_spectrum
@_quietly
def D3DXSHEvalSphericalLight(
    Order: int, pPos: Numbers, Radius: float, RIntensity: float, GIntensity: float, BIntensity: float
) -> Spectrum:
    """A sphere that holds the origin lights half the sky."""
    if Radius < 0:
        raise invalid_call(f"Radius is {Radius}; it must not be negative")
    position = read_vector3(pPos, "pPos")
    distance = math.hypot(*position)
    bands = _cap(read_order(Order), math.asin(Radius / distance) if distance > Radius else math.pi / 2)
    return _light(algebra.normalize(position), np.outer(bands, _colour(RIntensity, GIntensity, BIntensity)))


@with_spectrum
@_quietly
def D3DXSHEvalConeLight(
    Order: int, pDir: Numbers, Radius: float, RIntensity: float, GIntensity: float, BIntensity: float
) -> Spectrum:
    if Radius < 0 or Radius > math.pi * 1.00001:
        raise invalid_call(f"Radius is {Radius}; it must be an angle from 0 to pi")
    if Radius < _NARROWEST_CONE:
        return D3DXSHEvalDirectionalLight(Order, pDir, RIntensity, GIntensity, BIntensity)
    bands = _cap(read_order(Order), Radius) / math.sin(min(Radius, math.pi / 2)) ** 2
    return _light(read_vector3(pDir, "pDir"), np.outer(bands, _colour(RIntensity, GIntensity, BIntensity)))


@with_spectrum
@_quietly
def D3DXSHEvalHemisphereLight(Order: int, pDir: Numbers, Top: Colour, Bottom: Colour) -> Spectrum:
    top, bottom = np.array([read_colour(Top, "Top"), read_colour(Bottom, "Bottom")])[:, :3]
    bands = np.zeros((read_order(Order), 3))
    bands[:2] = 3 * math.pi * (top + bottom), math.pi * (top - bottom)
    return _light(read_vector3(pDir, "pDir"), bands)


if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith("D3DXSH")]
