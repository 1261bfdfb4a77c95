"""The maths that ../shared/assets/math.json leaves out, against arithmetic and numpy."""

import ctypes
import math

import numpy as np
import pytest
from pytest import approx

from d3d2gl import *
from d3d2gl import d3dx
from d3d2gl.d3dx import *

GENERAL = np.random.default_rng(1).uniform(-2, 2, (4, 4)).astype("f4")
CAMERA = (
    (10, 20, 200, 100, 0.25, 0.75),
    D3DXMatrixPerspectiveFovLH(math.pi / 2, 2, 1, 3),
    D3DXMatrixTranslation(0, 0, 1),
)


def same(got, wanted):
    return list(got) == approx(list(np.ravel(list(wanted))), abs=1e-4)


@pytest.mark.parametrize("size", [2, 3, 4])
def test_vector_arithmetic(size):
    a, b = np.array([3.0, -4, 12, 1][:size]), np.array([1.0, 5, -2, 7][:size])

    def call(name, *values):
        return getattr(d3dx, f"D3DXVec{size}{name}")(*values)

    assert [call("Length", a), call("LengthSq", a), call("Dot", a, b)] == approx([math.hypot(*a), a @ a, a @ b])
    for name, wanted in {"Add": a + b, "Subtract": a - b, "Minimize": np.fmin(a, b), "Maximize": np.fmax(a, b)}.items():
        assert same(call(name, a, b), wanted)
    assert same(call("Scale", a, 3), 3 * a)
    assert same(call("Lerp", a, b, 0.25), 0.75 * a + 0.25 * b)
    assert same(call("Normalize", 0 * a), 0 * a)


def test_cross_products():
    assert D3DXVec3Cross((1, 2, 3), (4, 5, 6)) == (-3, 6, -3)
    assert D3DXVec2CCW((1, 2), (3, 4)) == -2


def test_inverse_and_determinant():
    determinant = ctypes.c_float()
    assert same(D3DXMatrixInverse(GENERAL, ctypes.byref(determinant)), np.linalg.inv(GENERAL))
    assert [determinant.value, D3DXMatrixDeterminant(GENERAL)] == approx([np.linalg.det(GENERAL)] * 2, rel=1e-5)
    assert D3DXMatrixInverse(None, D3DXMATRIX(GENERAL)) == D3DXMatrixInverse(GENERAL)
    assert D3DXMatrixInverse(D3DXMatrixScaling(1, 0, 1)) is None
    assert D3DXMatrixIsIdentity(np.identity(4)) and not D3DXMatrixIsIdentity(GENERAL)


@pytest.mark.parametrize("scale", [(1, 2, 3), (1, -2, 3)])
@pytest.mark.parametrize("axis", [(1, 0.1, 0), (0.1, 1, 0), (0, 0.1, 1)])
@pytest.mark.parametrize("angle", [0.4, math.pi])
def test_decomposed_matrices_compose_again(scale, axis, angle):
    m = D3DXMatrixScaling(*scale) * D3DXMatrixRotationAxis(axis, angle) * D3DXMatrixTranslation(4, 5, 6)
    scaling, rotation, translation = D3DXMatrixDecompose(m)
    assert same(D3DXMatrixTransformation(None, None, scaling, None, rotation, translation), m)


def test_null_parts_of_a_transformation_do_nothing():
    assert D3DXMatrixIsIdentity(D3DXMatrixTransformation(*[None] * 6))
    assert D3DXMatrixTransformation2D(None, 0, None, None, 0, (3, 4)) == D3DXMatrixTranslation(3, 4, 0)
    assert same(D3DXMatrixAffineTransformation2D(1, None, 0.5, None), D3DXMatrixRotationZ(0.5))


def test_quaternions():
    a, b = D3DXQuaternionRotationAxis((1, 0, 0), 0.5), D3DXQuaternionRotationAxis((0, 2, 0), 1)
    assert same(D3DXMatrixRotationQuaternion(a * b), D3DXMatrixRotationX(0.5) * D3DXMatrixRotationY(1))
    q = D3DXQUATERNION(1, 2, 2, 4)
    assert (D3DXQuaternionLength(q), D3DXQuaternionLengthSq(q), D3DXQuaternionDot(q, (1, 1, 1, 1))) == (5, 25, 9)
    assert D3DXQuaternionConjugate(q) == (-1, -2, -2, 4)
    assert same(q * D3DXQuaternionInverse(q), D3DXQuaternionIdentity())
    assert D3DXQuaternionIsIdentity(D3DXQuaternionExp(D3DXQuaternionLn((0, 0, 0, 1))))
    assert D3DXQuaternionSlerp(a, a, 0.3) == D3DXQuaternionBaryCentric(a, b, b, 0, 0) == a


def test_planes():
    plane = D3DXPLANE(1, 2, 3, 4)
    dots = D3DXPlaneDot(plane, (1, 1, 1, 2)), D3DXPlaneDotCoord(plane, (1, 1, 1)), D3DXPlaneDotNormal(plane, (1, 1, 1))
    assert dots == (14, 10, 6)
    assert D3DXPlaneScale(plane, 2) == (2, 4, 6, 8)
    assert D3DXPlaneIntersectLine((0, 1, 0, 0), (0, 1, 0), (5, 1, 0)) is None


def test_colours():
    a, b = (0.5, 0.25, 1, 0.75), 0xFFFF0000
    assert D3DXColorAdd(a, b) == (1.5, 0.25, 1, 1.75)
    assert D3DXColorSubtract(a, b) == (-0.5, 0.25, 1, -0.25)
    assert D3DXColorModulate(a, b) == (0.5, 0, 0, 0.75)
    assert D3DXColorScale(a, 2) == (1, 0.5, 2, 1.5)
    assert D3DXColorLerp(a, b, 0.5) == (0.75, 0.125, 0.5, 0.875)
    assert D3DXColorNegative(a) == (0.5, 0.75, 0, 0.75)


def test_scalars():
    assert [D3DXToRadian(180), D3DXToDegree(D3DX_PI / 2)] == approx([math.pi, 90])
    assert D3DXFresnelTerm(1, 1.5) == approx(((1.5 - 1) / (1.5 + 1)) ** 2)
    assert D3DXFresnelTerm(0.5, 1.5) == approx(0.0891867)  # Wine's answer
    halves = D3DXFloat32To16Array([1, -2, 0.5], 2)
    assert halves.tobytes() == b"\x00\x3c\x00\xc0"
    assert D3DXFloat16To32Array(halves.tobytes(), 2).tolist() == [1, -2]


def test_project_and_unproject():
    # The top right corner of the near plane, after a world matrix that doubles.
    world, corner, on_screen = D3DXMatrixScaling(2, 2, 2), (1, 0.5, 0), (210, 20, 0.25)
    assert same(D3DXVec3Project(corner, *CAMERA, world), on_screen)
    assert same(D3DXVec3Unproject(on_screen, *CAMERA, world), corner)
    assert same(D3DXVec3Project((0, 0, 2), *CAMERA, None), (110, 70, 0.75))


@pytest.mark.parametrize("name", [name for name in d3dx.__all__ if name.endswith("Array") and "Float" not in name])
def test_array_forms_agree_with_the_single_ones(name):
    width = 4 if "Plane" in name else int(name[7])
    extra = (*CAMERA, GENERAL) if "roject" in name else (GENERAL,)
    source, target = np.random.default_rng(2).uniform(1, 2, (3, 5)).astype("f4"), np.full((3, 6), 9, "f4")
    wanted = [getattr(d3dx, name.removesuffix("Array"))(row[:width], *extra) for row in source]
    function, size = getattr(d3dx, name), len(wanted[0])
    assert function(target, 24, source, 20, *extra, 3) is target
    assert (target[:, size:] == 9).all()
    for results in (target[:, :size], function(source, 20, *extra, 3), function(4 * size, source, 20, *extra, 3)):
        np.testing.assert_allclose([list(row) for row in results], [list(row) for row in wanted], 1e-4, 1e-4)


def test_array_forms_work_in_place_and_on_lists():
    points = np.arange(6, dtype="f4")
    D3DXVec3TransformCoordArray(points, 12, points, 12, D3DXMatrixScaling(2, 2, 2), 2)
    assert points.tolist() == [0, 2, 4, 6, 8, 10]
    assert D3DXVec2TransformCoordArray([D3DXVECTOR2(1, 2)] * 2, 8, D3DXMatrixTranslation(1, 1, 1), 2)[1] == (2, 3)
    with pytest.raises(D3DError, match="pV holds 24 bytes; 3 vectors, 12 bytes apart, need 36"):
        D3DXVec3TransformCoordArray(points, 12, GENERAL, 3)


def test_bounds():
    vertices = np.array([(0, 0, 0, 99), (0, 0, 0, 99), (3, -6, 6, 99)], "f4").tobytes()[:-4]
    assert D3DXComputeBoundingBox(vertices, 3, 16) == ((0, -6, 0), (3, 0, 6))
    assert D3DXComputeBoundingSphere(vertices, 3, 16) == ((1, -2, 2), 6)


@pytest.mark.parametrize(
    ("start", "direction", "hits"),
    [((0, 0, -5), (0, 0, 2), True), ((0, 0, -5), (0, 0, -1), False), ((0, 2, -5), (0, 0, 1), False),
     ((0, 0.5, 0), (0, 1, 0), True), ((5, 5, 5), (-1, -1, -1), True), ((5, 5, 5), (-1, -1, -9), False)],
)  # fmt: skip
def test_probes(start, direction, hits):
    assert D3DXBoxBoundProbe((-1, -1, -1), (1, 1, 1), start, direction) is hits
    assert D3DXSphereBoundProbe((0, 0, 0), 1, start, direction) is hits


def test_ray_and_triangle():
    triangle = (0, 0, 0), (4, 0, 0), (0, 2, 0)
    assert D3DXIntersectTri(*triangle, (1, 1, -6), (0, 0, 2)) == (True, 0.25, 0.5, 3)
    for start, direction in (((1, 1, -6), (0, 0, -1)), ((3, 1, -6), (0, 0, 1)), ((1, 1, -6), (1, 0, 0))):
        assert not D3DXIntersectTri(*triangle, start, direction)[0]


@pytest.mark.parametrize(
    ("method", "values", "function"),
    [("Translate", (1, 2, 3), D3DXMatrixTranslation), ("Scale", (1, 2, 3), D3DXMatrixScaling),
     ("RotateAxis", ((1, 2, 3), 1), D3DXMatrixRotationAxis), ("MultMatrix", (GENERAL.T,), D3DXMATRIX),
     ("RotateYawPitchRoll", (1, 2, 3), D3DXMatrixRotationYawPitchRoll)],
)  # fmt: skip
def test_matrix_stack(method, values, function):
    stack, factor = D3DXCreateMatrixStack(0), np.reshape(list(function(*values)), (4, 4))
    stack.LoadMatrix(GENERAL)
    stack.Push()
    getattr(stack, method)(*values)
    assert same(stack.GetTop(), GENERAL @ factor)
    stack.Pop()
    getattr(stack, method + "Local")(*values)
    assert same(stack.GetTop(), factor @ GENERAL)
    stack.Pop()
    stack.LoadIdentity()
    assert D3DXMatrixIsIdentity(stack.GetTop())


def test_an_object_refuses_calls_after_its_last_release():
    buffer = D3DXCreateBuffer(8)
    buffer.GetBufferPointer()[:2] = b"ab"
    assert (bytes(buffer), buffer.AddRef(), buffer.Release(), buffer.Release()) == (b"ab" + bytes(6), 2, 1, 0)
    with pytest.raises(D3DError, match="GetBufferSize: this ID3DXBuffer has had its last Release"):
        buffer.GetBufferSize()
