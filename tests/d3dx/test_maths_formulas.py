"""Each function of matrices, quaternions, planes and curves, against the formula in Microsoft's reference, in numpy."""

import ctypes
import itertools
import math

import numpy as np
import pytest
from numpy.linalg import inv, norm
from numpy.testing import assert_allclose

from d3d2gl import d3dx
from d3d2gl.d3dx import *


@pytest.fixture(params=range(3))
def draw(request):
    rng = np.random.default_rng(request.param)
    return lambda *shape: rng.uniform(-2, 2, shape).astype("f4").astype(float) if shape else rng.uniform(0.2, 0.9)


def check(got, wanted):
    assert_allclose(list(got), np.ravel(wanted), rtol=2e-5, atol=2e-5, equal_nan=False)


def unit(v):
    return v / norm(v)


def affine(linear=None, offset=(0, 0, 0)):
    m = np.eye(4)
    m[:3, :3], m[3, :3] = np.eye(3) if linear is None else linear, offset
    return m


def turn(axis, angle):
    """Rodrigues' formula, for row vectors."""
    k = unit(np.array(axis, float))
    return affine(
        np.cos(angle) * np.eye(3) + np.sin(angle) * np.cross(k, np.eye(3)) + (1 - np.cos(angle)) * np.outer(k, k)
    )


def quaternion(axis, angle):
    return np.r_[unit(np.array(axis, float)) * np.sin(angle / 2), np.cos(angle / 2)]


def hamilton(a, b):
    return np.r_[a[3] * b[:3] + b[3] * a[:3] + np.cross(a[:3], b[:3]), a[3] * b[3] - a[:3] @ b[:3]]


def ln(q):
    return np.r_[unit(q[:3]) * np.arccos(q[3]), 0]


def exp(q):
    return quaternion(q[:3], 2 * norm(q[:3]))


def conjugate(q):
    return q * (-1, -1, -1, 1)


def nearer(q, neighbour):
    return q if norm(q + neighbour) >= norm(q - neighbour) else -q


def slerp(a, b, t):
    return hamilton(a, exp(t * ln(hamilton(conjugate(a), nearer(b, a)))))


X, Y, Z = np.eye(3)


@pytest.mark.parametrize("size", [2, 3, 4])
def test_curves(draw, size):
    def call(name, *values):
        return getattr(d3dx, f"D3DXVec{size}{name}")(*values)

    (a, b, c, d), s, g = draw(4, size), draw(), draw()
    powers = s ** np.arange(3, -1, -1)
    check(
        call("Hermite", a, b, c, d, s),
        powers @ np.array([[2, 1, -2, 1], [-3, -2, 3, -1], [0, 1, 0, 0], [1, 0, 0, 0]]) @ [a, b, c, d],
    )
    spline = np.array([[-1, 3, -3, 1], [2, -5, 4, -1], [-1, 0, 1, 0], [0, 2, 0, 0]]) / 2
    check(call("CatmullRom", a, b, c, d, s), powers @ spline @ [a, b, c, d])
    check(call("BaryCentric", a, b, c, s, g), a + s * (b - a) + g * (c - a))
    check(call("Normalize", a), unit(a))


@pytest.mark.parametrize("size", [2, 3, 4])
def test_vectors_times_matrices(draw, size):
    v, m = draw(size), draw(4, 4)
    point = np.r_[v, (0, 0, 0, 1)[size:]] @ m
    check(getattr(d3dx, f"D3DXVec{size}Transform")(v, m), point)
    if size < 4:
        check(getattr(d3dx, f"D3DXVec{size}TransformCoord")(v, m), point[:size] / point[3])
        check(getattr(d3dx, f"D3DXVec{size}TransformNormal")(v, m), v @ m[:size, :size])


def test_cross_products(draw):
    a, b, c = draw(3, 4)
    check(D3DXVec4Cross(a, b, c), [np.linalg.det([axis, a, b, c]) for axis in np.eye(4)])
    check(D3DXVec3Cross(a[:3], b[:3]), np.cross(a[:3], b[:3]))
    check([D3DXVec2CCW(a[:2], b[:2])], np.linalg.det([a[:2], b[:2]]))


def test_products_and_transposes(draw):
    a, b = draw(2, 4, 4)
    check(D3DXMatrixMultiply(a, b), a @ b)
    check(D3DXMatrixMultiplyTranspose(a, b), (a @ b).T)
    check(D3DXMatrixTranspose(a), a.T)
    check(D3DXMatrixIdentity(), np.eye(4))


def test_matrices_that_place_things(draw):
    v, (yaw, pitch, roll) = draw(3), draw(3)
    check(D3DXMatrixTranslation(*v), affine(offset=v))
    check(D3DXMatrixScaling(*v), affine(np.diag(v)))
    for function, axis in ((D3DXMatrixRotationX, X), (D3DXMatrixRotationY, Y), (D3DXMatrixRotationZ, Z)):
        check(function(yaw), turn(axis, yaw))
    check(D3DXMatrixRotationAxis(v, yaw), turn(v, yaw))
    check(D3DXMatrixRotationQuaternion(quaternion(v, yaw)), turn(v, yaw))
    check(D3DXMatrixRotationYawPitchRoll(yaw, pitch, roll), turn(Z, roll) @ turn(X, pitch) @ turn(Y, yaw))


def composed(scaling_centre, scaling_turn, scaling, centre, rotation, offset):
    at, about = affine(offset=scaling_centre), affine(offset=centre)
    scale = inv(at) @ inv(scaling_turn) @ affine(np.diag(scaling)) @ scaling_turn @ at
    return scale @ inv(about) @ rotation @ about @ affine(offset=offset)


def test_transformations(draw):
    (at, scale, centre, offset, axis1, axis2), (angle1, angle2, factor) = draw(6, 3), draw(3)
    q1, q2, turn2 = quaternion(axis1, angle1), quaternion(axis2, angle2), turn(axis2, angle2)
    wanted = composed(at, turn(axis1, angle1), scale, centre, turn2, offset)
    check(D3DXMatrixTransformation(at, q1, scale, centre, q2, offset), wanted)
    wanted = composed(0 * at, np.eye(4), [factor] * 3, centre, turn2, offset)
    check(D3DXMatrixAffineTransformation(factor, centre, q2, offset), wanted)


@pytest.mark.parametrize("null", [None, 0])
def test_flat_transformations_with_each_part_left_out(draw, null):
    given, (angle1, angle2, factor) = draw(4, 2), draw(3)
    for present in itertools.product((True, False), repeat=4):
        at, scale, centre, offset = (v if has else null for v, has in zip(given, present, strict=True))
        defaults = (0, 0, 0), (1, 1, 1), (0, 0, 0), (0, 0, 0)
        full = [np.r_[v, z[2]] if has else z for v, has, z in zip(given, present, defaults, strict=True)]
        wanted = composed(full[0], turn(Z, angle1), full[1], full[2], turn(Z, angle2), full[3])
        check(D3DXMatrixTransformation2D(at, angle1, scale, centre, angle2, offset), wanted)
        wanted = composed((0, 0, 0), np.eye(4), (factor, factor, 1), full[2], turn(Z, angle2), full[3])
        check(D3DXMatrixAffineTransformation2D(factor, centre, angle2, offset), wanted)


def test_zero_does_for_null(draw):
    m, v, determinant = D3DXMATRIX(draw(4, 4)), draw(3), ctypes.c_float()
    assert D3DXMatrixInverse(0, m) == D3DXMatrixInverse(m, 0) == D3DXMatrixInverse(determinant, m)
    assert determinant.value == pytest.approx(D3DXMatrixDeterminant(m))
    check(D3DXMatrixTransformation(0, 0, v, 0, quaternion(Y, 1), 0), affine(np.diag(v)) @ turn(Y, 1))
    check(D3DXVec3Project(v, 0, 0, 0, m), list(D3DXVec3TransformCoord(v, m)))
    check(D3DXVec3TransformCoordArray(0, 12, v, 12, m, 1)[0], list(D3DXVec3TransformCoord(v, m)))


@pytest.mark.parametrize(
    ("scale", "wanted"),
    [((1, 2, 3), (1, 2, 3)), ((-1, 2, 3), (1, 2, -3)), ((1, 3, -2), (1, -3, 2)), ((-1, -2, 3), (1, 2, 3)),
     ((2, 2, -2), (-2, 2, 2)), ((1e-6, 2e-6, 3e-6), (1e-6, 2e-6, 3e-6))],
)  # fmt: skip
def test_a_mirror_negates_the_largest_scale(scale, wanted):
    rotation = turn((0, 0, 1), math.pi / 2) if len({*map(abs, scale)}) == 1 else turn((1, 2, 3), 1)
    m = affine(np.diag(scale)) @ rotation @ affine(offset=(4, 5, 6))
    scaling, q, offset = D3DXMatrixDecompose(m)
    assert_allclose(list(scaling), wanted, rtol=1e-5)
    assert_allclose(
        list(D3DXMatrixTransformation(None, None, scaling, None, q, offset)), m.ravel(), 1e-4, 1e-6 * max(scale)
    )


@pytest.mark.parametrize("scale", list(itertools.product((0, 2), (0, 3), (0, 1))))
@pytest.mark.parametrize("rotation", [np.eye(4), turn((1, 2, 3), 1)])
def test_a_flattened_matrix_decomposes_into_a_true_rotation(scale, rotation):
    m = affine(np.diag(scale)) @ rotation
    scaling, q, offset = D3DXMatrixDecompose(m)
    check([D3DXQuaternionLength(q), *np.abs(list(scaling))], [1, *scale])
    check(D3DXMatrixTransformation(None, None, scaling, None, q, offset), m)


def test_reflections_and_shadows(draw):
    plane, light = draw(2, 4)
    p = plane / norm(plane[:3])
    check(D3DXMatrixReflect(plane), np.eye(4) - 2 * np.outer(p, [*p[:3], 0]))
    check(D3DXMatrixShadow(light, plane), (p @ light) * np.eye(4) - np.outer(p, light))


@pytest.mark.parametrize(("hand", "sign"), [("LH", 1), ("RH", -1)])
def test_views_and_projections(draw, hand, sign):
    def call(name, *values):
        return getattr(d3dx, f"D3DXMatrix{name}{hand}")(*values)

    eye, at, up = draw(3, 3)
    z = unit(sign * (at - eye))
    x = unit(np.cross(up, z))
    check(call("LookAt", eye, at, up), inv(affine([x, np.cross(z, x), z], eye)))

    (left, right, bottom, top), w, h, zn, zf = draw(4), 3 * draw(), draw(), draw(), 9 + draw()

    def box(left, right, bottom, top):
        return inv(
            affine(
                np.diag([(right - left) / 2, (top - bottom) / 2, sign * (zf - zn)]),
                ((left + right) / 2, (bottom + top) / 2, sign * zn),
            )
        )

    def frustum(left, right, bottom, top):
        shift = sign * (left + right) / (left - right), sign * (top + bottom) / (bottom - top)
        zoom = 2 * zn / (right - left), 2 * zn / (top - bottom)
        return [
            [zoom[0], 0, 0, 0],
            [0, zoom[1], 0, 0],
            [*shift, sign * zf / (zf - zn), sign],
            [0, 0, zn * zf / (zn - zf), 0],
        ]

    for name, formula in (("Ortho", box), ("Perspective", frustum)):
        check(call(name, w, h, zn, zf), formula(-w / 2, w / 2, -h / 2, h / 2))
        check(call(name + "OffCenter", left, right, bottom, top, zn, zf), formula(left, right, bottom, top))
    check(call("PerspectiveFov", 2 * math.atan(h / 2 / zn), w / h, zn, zf), frustum(-w / 2, w / 2, -h / 2, h / 2))


def test_the_way_to_the_screen_and_back(draw):
    v, (projection, view, world), viewport = draw(3), draw(3, 4, 4), (10, 20, 300, 100, 0.25, 0.875)
    x, y, z, w = np.r_[v, 1] @ world @ view @ projection
    on_screen = 10 + 150 * (1 + x / w), 20 + 50 * (1 - y / w), 0.25 + 0.625 * z / w
    check(D3DXVec3Project(v, viewport, projection, view, world), on_screen)
    check(D3DXVec3Unproject(tuple(on_screen), viewport, projection, view, world), v)


def test_quaternion_algebra(draw):
    a, b = draw(2, 4)
    check(D3DXQuaternionMultiply(a, b), hamilton(b, a))
    check(D3DXQuaternionInverse(a), conjugate(a) / (a @ a))
    check(D3DXQuaternionNormalize(a), unit(a))
    check(D3DXQuaternionLn(unit(a)), ln(unit(a)))
    check(D3DXQuaternionLn((1, 2, 3, 1)), (1, 2, 3, 0))
    check(D3DXQuaternionExp(a), exp(a))
    check(D3DXQuaternionInverse(0 * a), 0 * a)
    assert not D3DXQuaternionIsIdentity((0, 0, 0, -1))


def test_quaternions_as_rotations(draw):
    axis, (yaw, pitch, roll) = draw(3), draw(3)
    check(D3DXQuaternionRotationAxis(axis, yaw), quaternion(axis, yaw))
    wanted = hamilton(quaternion(Y, yaw), hamilton(quaternion(X, pitch), quaternion(Z, roll)))
    check(D3DXQuaternionRotationYawPitchRoll(yaw, pitch, roll), wanted)
    got_axis, angle = D3DXQuaternionToAxisAngle(quaternion(axis, 4.0))
    check([*got_axis, angle], [*unit(axis) * math.sin(2), 4])
    assert [D3DXQuaternionToAxisAngle((0, 0, 0, w))[1] for w in (1.001, -1.001)] == [0, 2 * math.pi]


@pytest.mark.parametrize("axis", [(3, 1, -2), (-1, 3, 2), (1, -2, 3), X, Y, Z])
@pytest.mark.parametrize("angle", [1, -2, 2.2, -3, math.pi])
def test_a_rotation_matrix_gives_its_quaternion(axis, angle):
    """With a positive trace w is positive, and otherwise the largest of x, y and z is."""
    q = quaternion(axis, angle)
    check(D3DXQuaternionRotationMatrix(turn(axis, angle)), q if math.cos(angle) > -0.5 else q * np.sign(angle))


def test_quaternion_interpolation(draw):
    (q0, q1, q2, q3), t, g = map(unit, draw(4, 4)), draw(), draw()
    for end in (q2, -q2, unit(q1 + q2 / 1000), unit(q1 + q2 / 10)):
        check(D3DXQuaternionSlerp(q1, end, t), slerp(q1, end, t))
    check(D3DXQuaternionSquad(q0, q1, q2, q3, t), slerp(slerp(q0, q3, t), slerp(q1, q2, t), 2 * t * (1 - t)))
    check(D3DXQuaternionBaryCentric(q0, q1, q2, t, g), slerp(slerp(q0, q1, t + g), slerp(q0, q2, t + g), g / (t + g)))

    def control(before, key, after):
        logs = ln(hamilton(before, conjugate(key))) + ln(hamilton(after, conjugate(key)))
        return hamilton(exp(-logs / 4), key)

    p0, p2 = nearer(q0, q1), nearer(q2, q1)
    wanted = [control(p0, q1, p2), control(q1, p2, nearer(q3, p2)), p2]
    check(itertools.chain(*D3DXQuaternionSquadSetup(q0, q1, q2, q3)), wanted)


def test_planes(draw):
    plane, (a, b, c), m = draw(4), draw(3, 3), draw(4, 4)
    normal = unit(np.cross(b - a, c - a))
    check(D3DXPlaneFromPoints(a, b, c), [*normal, -normal @ a])
    check(D3DXPlaneFromPointNormal(a, b), [*b, -a @ b])
    check(D3DXPlaneNormalize(plane), plane / norm(plane[:3]))
    check(D3DXPlaneNormalize((0, 0, 0, 5)), (0, 0, 0, 0))
    check(D3DXPlaneTransform(plane, m), plane @ m)
    check(D3DXPlaneIntersectLine(plane, a, b), a - (b - a) * (plane @ [*a, 1]) / (plane[:3] @ (b - a)))


def test_colour_adjustments(draw):
    colour, s = draw(4), draw()
    grey = colour[:3] @ (0.2125, 0.7154, 0.0721)
    check(D3DXColorAdjustContrast(colour, s), [*0.5 + s * (colour[:3] - 0.5), colour[3]])
    check(D3DXColorAdjustSaturation(colour, s), [*grey + s * (colour[:3] - grey), colour[3]])
    check(D3DXColorNegative(colour), [*1 - colour[:3], colour[3]])


def test_the_fresnel_term_is_the_mean_of_both_polarisations(draw):
    incident, index = draw(), 1 + draw()
    refracted = math.asin(math.sin(incident) / index)
    ratios = [f(incident - refracted) / f(incident + refracted) for f in (math.sin, math.tan)]
    check([D3DXFresnelTerm(math.cos(incident), index)], np.mean(np.square(ratios)))
    assert D3DXFresnelTerm(0.1, 0.5) == 1
    assert [D3DX_PI, D3DX_1BYPI] == pytest.approx([math.pi, 1 / math.pi])


def test_rays_against_equations(draw):
    for triangle, (start, direction), (radius, *_) in zip(
        draw(60, 3, 3), draw(60, 2, 3), abs(draw(60, 1)), strict=True
    ):
        a, b, c = triangle
        u, v, distance = np.linalg.solve(np.c_[b - a, c - a, -direction], start - a)
        hits = min(u, v, 1 - u - v, distance) >= 0
        check(D3DXIntersectTri(a, b, c, start, direction), np.multiply([1, u, v, distance], hits))
        nearest = start + direction * max((a - start) @ direction / (direction @ direction), 0)
        assert D3DXSphereBoundProbe(a, radius, start, direction) == (norm(nearest - a) < radius)
        low, high = triangle.min(0), triangle.max(0)
        crossings = np.r_[0, (low - start) / direction, (high - start) / direction]
        points = start + crossings[crossings >= 0, None] * direction
        inside = ((low - 1e-9 <= points) & (points <= high + 1e-9)).all(1).any()
        assert D3DXBoxBoundProbe(low, high, start, direction) == inside


def test_strides_may_overlap_and_bounds_may_be_empty(tolerated):
    moved = D3DXVec3TransformCoordArray((1, 2, 3, 4, 5), 8, D3DXMatrixTranslation(10, 20, 0), 2)
    assert list(moved) == [(11, 22, 3), (13, 24, 5)]
    assert D3DXComputeBoundingSphere(b"", 0, 12) == ((0, 0, 0), 0)
    assert D3DXComputeBoundingBox(bytes(12), 0, 12) == ((0, 0, 0), (0, 0, 0))
    assert len(tolerated) == 3


def test_the_lost_axes_of_a_flat_matrix_are_those_that_microsoft_chooses():
    """The first is an answer of D3DX itself. The second follows from DirectXMath's published form of the method."""
    assert D3DXMatrixDecompose(D3DXMatrixScaling(2, 0, 1))[:2] == ((-2, 0, 1), (0, 0, 1, 0))
    assert D3DXMatrixDecompose(D3DXMatrixScaling(2, 0, 0))[:2] == ((2, 0, 0), (1, 0, 0, 0))
