"""The value types, and the calling convention of the maths functions."""

import copy
import ctypes
import math
import struct

import numpy as np
import pytest

from d3d2gl import *
from d3d2gl.d3dx import *


def test_constructors():
    assert tuple(D3DXVECTOR3()) == (0, 0, 0)
    for source in ([1, 2, 3], (1, 2, 3), np.arange(1.0, 4), D3DVECTOR(1, 2, 3), struct.pack("3f", 1, 2, 3)):
        assert tuple(D3DXVECTOR3(source)) == (1, 2, 3)
    assert tuple(D3DXVECTOR3(ctypes.c_float(1), y=2, z=3)) == (1, 2, 3)
    assert tuple(D3DXVECTOR4(D3DXVECTOR3(1, 2, 3), 4)) == (1, 2, 3, 4)
    assert D3DXMATRIX(np.identity(4)) == D3DXMATRIX(np.identity(4).tolist()) == D3DXMatrixIdentity()
    with pytest.raises(TypeError, match="takes 3 numbers, not 2"):
        D3DXVECTOR3(1, 2)


@pytest.mark.parametrize(
    "kind", [D3DXVECTOR2, D3DXVECTOR3, D3DXVECTOR4, D3DXQUATERNION, D3DXPLANE, D3DXCOLOR, D3DXMATRIX]
)
def test_operators_work_component_by_component(kind):
    x = np.arange(1.0, len(kind()) + 1)
    a, b = kind(x), kind(x * x)
    results = a + b, a - b, -a, +a, a * 2, 2.0 * a, np.float32(2) * a, a * ctypes.c_float(2), a / 4, tuple(x * 3) - a
    wanted = x + x * x, x - x * x, -x, x, 2 * x, 2 * x, 2 * x, 2 * x, x / 4, 2 * x
    assert {type(result) for result in results} == {kind}
    assert [np.frombuffer(result, "f4").tolist() for result in results] == [values.tolist() for values in wanted]
    assert a == copy.copy(a) != b
    assert bytes(a) == x.astype("f4").tobytes()


def test_augmented_assignment_leaves_other_names_alone():
    position = start = D3DXVECTOR3(1, 2, 3)
    position += (1, 1, 1)
    assert (position, start) == ((2, 3, 4), (1, 2, 3))


def test_zeros_of_either_sign_are_equal():
    assert -D3DXVECTOR2() == D3DXVECTOR2()


def test_matrix_elements_by_every_name():
    m = D3DXMATRIX(*range(16))
    m[3, 0], m[1], m.m[2][2] = 50, 60, 70
    assert (m._41, m._12, m(2, 2), m[1, 2], m[7]) == (50, 60, 70, 6, 7)


def test_matrix_product_is_row_times_column():
    a, b = np.arange(16.0).reshape(4, 4), np.arange(16.0).reshape(4, 4) ** 2
    for product in (D3DXMATRIX(a) * D3DXMATRIX(b), D3DXMATRIX(a) @ b, a @ D3DXMATRIX(b), D3DXMatrixMultiply(a, b)):
        assert product == D3DXMATRIX(a @ b)


def test_colours_convert_both_ways():
    assert D3DXCOLOR(0x80FF3300) == (1, 0.2, 0, 128 / 255)
    assert int(D3DXCOLOR(2, -1, 0.5, math.nan)) == 0x00FF0080
    assert int(D3DXCOLOR(0.7, 0.9, 0, 0)) == D3DCOLOR_ARGB(0, 179, 230, 0)  # In single precision, 178.5 and 229.5
    assert all(D3DXCOLOR(level * 0x01010101) == level * 0x01010101 for level in range(256))
    assert struct.pack("<I", D3DXCOLOR(1, 0, 0, 1)) == b"\0\0\xff\xff"


def test_values_fill_the_fields_of_direct3d_structures():
    light = D3DLIGHT9()
    light.Direction, light.Ambient = D3DXVECTOR3(1, 2, 3), D3DXCOLOR(0xFFFFFFFF) * 0.5
    assert (light.Direction.z, light.Ambient.g) == (3, 0.5)
    assert D3DXVECTOR3(1, 1, 1) + light.Direction == (2, 3, 4)


def test_the_device_takes_matrices_and_colours(device):
    device.SetTransform(D3DTS_WORLD, D3DXMatrixTranslation(1, 2, 3))
    device.SetRenderState(D3DRS_AMBIENT, D3DXCOLOR(1, 0, 0, 1))
    assert D3DXMatrixTranslation(1, 2, 3) == device.GetTransform(D3DTS_WORLD)
    assert device.GetRenderState(D3DRS_AMBIENT) == 0xFFFF0000


def test_ctypes_scalars_and_pointers_are_inputs():
    assert D3DXMatrixRotationY(ctypes.c_float(0.5)) == D3DXMatrixRotationY(0.5)
    assert D3DXVec3Length(ctypes.byref(D3DXVECTOR3(2, 3, 6))) == 7


def test_an_out_parameter_is_answered_with_the_call_to_write():
    with pytest.raises(TypeError, match="D3DXMatrixLookAtLH takes 3 arguments, or C's 4, not 5"):
        D3DXMatrixLookAtLH(*[D3DXVECTOR3()] * 5)


def test_wrong_arguments_are_named():
    with pytest.raises(TypeError, match="D3DXMatrixTranslation: y must be a number, not str"):
        D3DXMatrixTranslation(1, "2", 3)
    with pytest.raises(TypeError, match="D3DXVec3Cross: pV2 must be numbers"):
        D3DXVec3Cross((1, 2, 3), "abc")
    with pytest.raises(D3DError, match="D3DXVec3Dot: pV1 holds 2 numbers; a D3DXVECTOR3 has 3"):
        D3DXVec3Dot((1, 2), (1, 2, 3))


def test_division_by_zero_is_infinite_as_in_c():
    assert D3DXMatrixPerspectiveFovLH(1, 0, 1, 100)._11 == math.inf
    assert D3DXVECTOR2(1, -1) / 0 == (math.inf, -math.inf)
    assert D3DXMatrixScaling(1e300, 1, 1)._11 == math.inf


def test_a_star_import_gives_only_public_names():
    from d3d2gl import d3dx

    assert {"D3DXVECTOR3", "D3DX_PI", "ID3DXMesh", "D3DXERR_INVALIDDATA"} <= set(d3dx.__all__)
    assert all(name[0].isupper() for name in d3dx.__all__)
    assert {"Like", "Final", "Unknown", "TYPE_CHECKING"}.isdisjoint(d3dx.__all__)


def test_a_constructor_takes_the_first_floats_of_a_longer_value():
    assert D3DXVECTOR3(D3DXVECTOR4(1, 2, 3, 4)) == D3DXVECTOR3(D3DXPLANE(1, 2, 3, 4)) == (1, 2, 3)
    assert D3DXVECTOR3(D3DXMatrixTranslation(4, 5, 6).m[3]) == (4, 5, 6)
    with pytest.raises(D3DError, match="holds 4 numbers"):
        D3DXVECTOR3([1, 2, 3, 4])
    with pytest.raises(D3DError, match="the left operand holds 3 numbers; a D3DXMATRIX has 16"):
        D3DXVECTOR3(1, 2, 3) * D3DXMatrixIdentity()


def test_a_slice_of_a_vector_fills_a_numpy_vertex():
    vertices = np.zeros(1, fvf_dtype(D3DFVF_XYZ | D3DFVF_DIFFUSE))
    vertices[0] = D3DXVECTOR3(1, 2, 3)[:], D3DXCOLOR(1, 0, 0, 1)
    assert (vertices["position"].tolist(), vertices["diffuse"].tolist()) == ([[1, 2, 3]], [0xFFFF0000])
