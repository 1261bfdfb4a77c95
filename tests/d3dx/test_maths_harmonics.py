"""Spherical harmonics, against the textbook's functions and sums over the sphere."""

import math

import numpy as np
import pytest
from numpy.polynomial import Legendre
from numpy.testing import assert_allclose

from d3d2gl import *
from d3d2gl import d3dx
from d3d2gl.d3dx import *

ORDERS = range(D3DXSH_MINORDER, D3DXSH_MAXORDER + 1)
WAY, COLOUR = np.array([2, -3, 6]) / 7, (1.0, 0.5, 2.0)
F, G = np.random.default_rng(0).uniform(-1, 1, (2, 36)).astype("f4")


def textbook(order, directions):
    x, y, z = np.transpose(directions)
    rows = []
    for band in range(order):
        for m in range(-band, band + 1):
            k = abs(m)
            scale = math.sqrt((2 * band + 1) / (4 * math.pi) * math.factorial(band - k) / math.factorial(band + k))
            legendre = (-1) ** k * (1 - z * z) ** (k / 2) * Legendre.basis(band).deriv(k)(z)
            wave = (np.sin if m < 0 else np.cos)(k * np.arctan2(y, x)) * (math.sqrt(2) if m else 1)
            rows.append(scale * legendre * wave)
    return np.array(rows)


def cap(angle=math.pi):
    """Directions within an angle of WAY, and the solid angle that each stands for."""
    nodes, weights = np.polynomial.legendre.leggauss(12)
    half = (1 - math.cos(angle)) / 2
    z, turn = (grid.ravel() for grid in np.meshgrid(1 - half + half * nodes, np.arange(24) * math.pi / 12))
    side = np.array([3, 6, 2]) / 7
    local = np.c_[np.sqrt(1 - z * z) * np.cos(turn), np.sqrt(1 - z * z) * np.sin(turn), z]
    return local @ [side, np.cross(WAY, side), WAY], np.tile(weights, 24) * half * math.pi / 12


def check(got, wanted):
    assert_allclose(got, wanted, rtol=1e-5, atol=1e-5, equal_nan=False)


@pytest.mark.parametrize("order", ORDERS)
def test_the_basis_and_linear_operations(order):
    f, g = F[: order**2], G[: order**2]
    check(D3DXSHEvalDirection(order, WAY), textbook(order, WAY))
    check(D3DXSHAdd(order, F, G), f + g)
    check(D3DXSHDot(order, F, G), f @ g)
    check(D3DXSHScale(order, F, 3), 3 * f)


@pytest.mark.parametrize("order", ORDERS)
def test_a_product_is_projected_back(order):
    directions, weights = cap()
    basis = textbook(order, directions)
    product = (F[: order**2] @ basis) * (G[: order**2] @ basis)
    check(getattr(d3dx, f"D3DXSHMultiply{order}")(F, G), basis @ (weights * product))


@pytest.mark.parametrize("order", ORDERS)
def test_a_rotated_function_has_its_values_in_the_rotated_directions(order):
    directions, turn = cap()[0], D3DXMatrixRotationYawPitchRoll(1, 2, 3) * D3DXMatrixTranslation(4, 5, 6)
    for m, rotated in ((turn, D3DXSHRotate(order, turn, F)), (D3DXMatrixRotationZ(2), D3DXSHRotateZ(order, 2, F))):
        turned = directions @ np.reshape(list(m), (4, 4))[:3, :3]
        assert_allclose(rotated @ textbook(order, turned), F[: order**2] @ textbook(order, directions), atol=1e-4)


@pytest.mark.parametrize("order", ORDERS)
def test_a_white_surface_under_a_directional_light_has_its_colour(order):
    directions, weights = cap(math.pi / 2)
    light = np.array(D3DXSHEvalDirectionalLight(order, WAY, *COLOUR))
    check(light @ textbook(order, directions) @ (weights * (directions @ WAY)) / math.pi, COLOUR)
    check(light / light[:, :1], [textbook(order, WAY) / textbook(1, WAY)] * 3)
    check(D3DXSHEvalConeLight(order, WAY, 0, *COLOUR), light)


@pytest.mark.parametrize("order", ORDERS)
def test_cones_and_spheres_light_a_cap_evenly(order):
    def lit(angle):
        directions, weights = cap(angle)
        return np.outer(COLOUR, textbook(order, directions) @ weights)

    check(D3DXSHEvalConeLight(order, WAY, 0.6, *COLOUR), lit(0.6) / math.sin(0.6) ** 2)
    check(D3DXSHEvalConeLight(order, WAY, 3.0, *COLOUR), lit(3.0))
    check(D3DXSHEvalSphericalLight(order, 6 * WAY, 3, *COLOUR), lit(math.pi / 6))
    check(D3DXSHEvalSphericalLight(order, 2 * WAY, 3, *COLOUR), lit(math.pi / 2))


def test_a_hemisphere_light_runs_evenly_from_bottom_to_top():
    """It is half as bright again, which makes a white sky over black ground light a white surface fully."""
    top, bottom, directions = np.array([1, 0.5, 0.25, 1]), np.array([0.1, 0.2, 0.4, 1]), cap()[0]
    wanted = bottom[:3, None] + np.outer((top - bottom)[:3], (1 + directions @ WAY) / 2)
    check(np.array(D3DXSHEvalHemisphereLight(4, WAY, top, bottom)) @ textbook(4, directions), 1.5 * wanted)


@pytest.mark.parametrize(
    ("function", "values", "cause"),
    [(D3DXSHEvalDirection, (1, WAY), "Order is 1"), (D3DXSHRotateZ, (7, 1.0, F), "Order is 7"),
     (D3DXSHMultiply3, (F[:8], G), "pF holds 8 numbers; order 3 needs 9"),
     (D3DXSHEvalConeLight, (2, WAY, 3.2, *COLOUR), "from 0 to pi"),
     (D3DXSHEvalConeLight, (2, WAY, -0.1, *COLOUR), "from 0 to pi"),
     (D3DXSHEvalSphericalLight, (2, WAY, -0.5, *COLOUR), "must not be negative")],
)  # fmt: skip
def test_bad_arguments_are_named(function, values, cause):
    with pytest.raises(D3DError, match=cause):
        function(*values)


def test_a_cube_map_of_a_function_projects_to_its_coefficients(device):
    wanted = np.array([F[:9], G[:9], F[9:18]])
    cube = device.CreateCubeTexture(12, 1, 0, D3DFMT_A32B32G32R32F, D3DPOOL_MANAGED)
    D3DXFillCubeTexture(cube, lambda at, *_: (*wanted @ D3DXSHEvalDirection(3, D3DXVec3Normalize(at)), 1), None)
    assert_allclose(D3DXSHProjectCubeMap(3, cube), wanted, atol=0.005)
