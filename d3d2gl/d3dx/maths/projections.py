"""Views, projections, and the way between an object's space and the screen."""

import math

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Numbers, Struct
from d3d2gl.api.names import D3DVIEWPORT9
from d3d2gl.d3dx.maths import algebra
from d3d2gl.d3dx.maths.algebra import Floats, divide
from d3d2gl.d3dx.maths.forms import with_out
from d3d2gl.d3dx.maths.values import D3DXMATRIX, D3DXVECTOR3, matrix, read_matrix, read_vector3, vector3

__all__ = [
    "D3DXMatrixLookAtLH", "D3DXMatrixLookAtRH", "D3DXMatrixOrthoLH", "D3DXMatrixOrthoOffCenterLH",
    "D3DXMatrixOrthoOffCenterRH", "D3DXMatrixOrthoRH", "D3DXMatrixPerspectiveFovLH", "D3DXMatrixPerspectiveFovRH",
    "D3DXMatrixPerspectiveLH", "D3DXMatrixPerspectiveOffCenterLH", "D3DXMatrixPerspectiveOffCenterRH",
    "D3DXMatrixPerspectiveRH", "D3DXVec3Project", "D3DXVec3Unproject",
]  # fmt: skip

# The sign of z in front of the eye.
_LEFT_HANDED, _RIGHT_HANDED = 1.0, -1.0


def _look_at(eye: Floats, target: Floats, up: Floats, hand: float) -> D3DXMATRIX:
    z = algebra.normalize(algebra.scale(algebra.subtract(target, eye), hand))
    x = algebra.normalize(algebra.cross(up, z))
    y = algebra.cross(z, x)
    return matrix(
        x[0], y[0], z[0], 0.0,
        x[1], y[1], z[1], 0.0,
        x[2], y[2], z[2], 0.0,
        -algebra.dot(x, eye), -algebra.dot(y, eye), -algebra.dot(z, eye), 1.0,
    )  # fmt: skip


def _orthographic(
    left: float, right: float, bottom: float, top: float, near: float, far: float, hand: float
) -> D3DXMATRIX:
    return matrix(
        divide(2, right - left), 0.0, 0.0, 0.0,
        0.0, divide(2, top - bottom), 0.0, 0.0,
        0.0, 0.0, divide(hand, far - near), 0.0,
        divide(left + right, left - right), divide(bottom + top, bottom - top), divide(near, near - far), 1.0,
    )  # fmt: skip


def _perspective(zoom: Floats, shift: Floats, near: float, far: float, hand: float) -> D3DXMATRIX:
    depth = divide(far, far - near)
    return matrix(
        zoom[0], 0.0, 0.0, 0.0,
        0.0, zoom[1], 0.0, 0.0,
        hand * shift[0], hand * shift[1], hand * depth, hand,
        0.0, 0.0, -near * depth, 0.0,
    )  # fmt: skip


def _frustum(left: float, right: float, bottom: float, top: float, near: float, far: float, hand: float) -> D3DXMATRIX:
    zoom = divide(2 * near, right - left), divide(2 * near, top - bottom)
    shift = divide(left + right, left - right), divide(bottom + top, bottom - top)
    return _perspective(zoom, shift, near, far, hand)


def _field_of_view(angle: float, aspect: float, near: float, far: float, hand: float) -> D3DXMATRIX:
    zoom = divide(1, math.tan(angle / 2))
    return _perspective((divide(zoom, aspect), zoom), (0.0, 0.0), near, far, hand)


@with_out
def D3DXMatrixLookAtLH(pEye: Numbers, pAt: Numbers, pUp: Numbers) -> D3DXMATRIX:
    return _look_at(read_vector3(pEye, "pEye"), read_vector3(pAt, "pAt"), read_vector3(pUp, "pUp"), _LEFT_HANDED)


@with_out
def D3DXMatrixLookAtRH(pEye: Numbers, pAt: Numbers, pUp: Numbers) -> D3DXMATRIX:
    return _look_at(read_vector3(pEye, "pEye"), read_vector3(pAt, "pAt"), read_vector3(pUp, "pUp"), _RIGHT_HANDED)


@with_out
def D3DXMatrixOrthoLH(w: float, h: float, zn: float, zf: float) -> D3DXMATRIX:
    return _orthographic(-w / 2, w / 2, -h / 2, h / 2, zn, zf, _LEFT_HANDED)


@with_out
def D3DXMatrixOrthoRH(w: float, h: float, zn: float, zf: float) -> D3DXMATRIX:
    return _orthographic(-w / 2, w / 2, -h / 2, h / 2, zn, zf, _RIGHT_HANDED)


@with_out
def D3DXMatrixOrthoOffCenterLH(
    left: float, right: float, bottom: float, top: float, zn: float, zf: float
) -> D3DXMATRIX:
    return _orthographic(left, right, bottom, top, zn, zf, _LEFT_HANDED)


@with_out
def D3DXMatrixOrthoOffCenterRH(
    left: float, right: float, bottom: float, top: float, zn: float, zf: float
) -> D3DXMATRIX:
    return _orthographic(left, right, bottom, top, zn, zf, _RIGHT_HANDED)


@with_out
def D3DXMatrixPerspectiveLH(w: float, h: float, zn: float, zf: float) -> D3DXMATRIX:
    return _frustum(-w / 2, w / 2, -h / 2, h / 2, zn, zf, _LEFT_HANDED)


@with_out
def D3DXMatrixPerspectiveRH(w: float, h: float, zn: float, zf: float) -> D3DXMATRIX:
    return _frustum(-w / 2, w / 2, -h / 2, h / 2, zn, zf, _RIGHT_HANDED)


@with_out
def D3DXMatrixPerspectiveOffCenterLH(
    left: float, right: float, bottom: float, top: float, zn: float, zf: float
) -> D3DXMATRIX:
    return _frustum(left, right, bottom, top, zn, zf, _LEFT_HANDED)


@with_out
def D3DXMatrixPerspectiveOffCenterRH(
    left: float, right: float, bottom: float, top: float, zn: float, zf: float
) -> D3DXMATRIX:
    return _frustum(left, right, bottom, top, zn, zf, _RIGHT_HANDED)


@with_out
def D3DXMatrixPerspectiveFovLH(fovy: float, Aspect: float, zn: float, zf: float) -> D3DXMATRIX:
    return _field_of_view(fovy, Aspect, zn, zf, _LEFT_HANDED)


@with_out
def D3DXMatrixPerspectiveFovRH(fovy: float, Aspect: float, zn: float, zf: float) -> D3DXMATRIX:
    return _field_of_view(fovy, Aspect, zn, zf, _RIGHT_HANDED)


def to_screen(
    viewport: Struct | Null, projection: Numbers | Null, view: Numbers | Null, world: Numbers | Null
) -> Floats:
    """The matrix from an object's space to the screen, in double precision. Any of the four may be ``NULL``."""
    named = ("pWorld", world), ("pView", view), ("pProjection", projection)
    stages = [read_matrix(value, name) for name, value in named if arguments.optional(value) is not None]
    if arguments.optional(viewport) is not None:
        box = arguments.structure(D3DVIEWPORT9, viewport, "pViewport")
        x, y, depth = box.Width / 2, box.Height / 2, box.MaxZ - box.MinZ
        stages.append((x, 0, 0, 0, 0, -y, 0, 0, 0, 0, depth, 0, box.X + x, box.Y + y, box.MinZ, 1))
    product = algebra.IDENTITY
    for stage in stages:
        rows = zip(product[0::4], product[1::4], product[2::4], product[3::4], strict=True)
        product = [value for row in rows for value in algebra.transform(*row, stage)]
    return product


def from_screen(
    viewport: Struct | Null, projection: Numbers | Null, view: Numbers | Null, world: Numbers | Null
) -> Floats:
    """The adjugate stands in for the inverse, since the division by w cancels the determinant."""
    return algebra.adjugate(to_screen(viewport, projection, view, world))[0]


@with_out
def D3DXVec3Project(
    pV: Numbers,
    pViewport: Struct | Null,
    pProjection: Numbers | Null,
    pView: Numbers | Null,
    pWorld: Numbers | Null = None,
) -> D3DXVECTOR3:
    x, y, z = read_vector3(pV, "pV")
    return vector3(*algebra.transform_point(x, y, z, to_screen(pViewport, pProjection, pView, pWorld)))


@with_out
def D3DXVec3Unproject(
    pV: Numbers,
    pViewport: Struct | Null,
    pProjection: Numbers | Null,
    pView: Numbers | Null,
    pWorld: Numbers | Null = None,
) -> D3DXVECTOR3:
    x, y, z = read_vector3(pV, "pV")
    return vector3(*algebra.transform_point(x, y, z, from_screen(pViewport, pProjection, pView, pWorld)))
