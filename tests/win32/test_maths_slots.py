"""D3DX's maths, called as C calls it."""

import ctypes
import math
import random
from ctypes import byref, c_float, c_uint16, sizeof

import numpy as np
from c_calls import *

from d3d2gl import d3dx
from d3d2gl.d3dx import D3DXMATRIX, D3DXPLANE, D3DXVECTOR3
from d3d2gl.win32.com.signatures import table

from d3d2gl import *  # isort: skip

ORDER, COUNT, STRIDE = 3, 2, 20
MATHS = ("D3DXColor", "D3DXFresnel", "D3DXFloat", "D3DXMatrix", "D3DXPlane", "D3DXQuaternion", "D3DXVec", "D3DXSH")
BY_HAND = ("D3DXFloat16To32Array", "D3DXFloat32To16Array", "D3DXMatrixInverse", "D3DXSHProjectCubeMap")
GUARD = 12345.0


def sample(parameter, draw):
    if parameter.kind == "uint":
        return {"Order": ORDER, "Count": COUNT}.get(parameter.name, STRIDE)
    if parameter.length:
        return floats(*(draw() for _ in range(36)))
    if parameter.kind == "D3DVIEWPORT9":
        return D3DVIEWPORT9(1, 2, 30, 40, 0, 1)
    if parameter.kind == "float":
        return c_float(draw()).value
    kind = getattr(d3dx, parameter.kind)
    return kind(*(draw() for _ in range(sizeof(kind) // 4)))


@once
def test_each_function_gives_what_its_python_form_gives():
    """The table's rows are alike, and so one argument in the wrong place or of the wrong size shows here."""
    generator = random.Random(1)
    for row in table()["d3dx9"]:
        if not row.name.startswith(MATHS) or row.name in BY_HAND:
            continue
        given = [
            floats(*[GUARD] * 40) if each.direction == "out" else sample(each, lambda: generator.uniform(0.1, 0.9))
            for each in row.parameters
        ]
        pairs = list(zip(row.parameters, given, strict=True))
        inputs = [type(value).from_buffer_copy(value) if each.direction else value for each, value in pairs]
        inputs = [value for each, value in zip(row.parameters, inputs, strict=True) if each.direction != "out"]
        expected = getattr(d3dx, row.name)(*inputs)
        result = getattr(d3dx9, row.name)(*(byref(value) if each.direction else value for each, value in pairs))
        outs = [list(value) for each, value in pairs if each.direction in ("out", "fill")]
        for out, wanted in zip(outs, expected if len(outs) > 1 else [expected], strict=bool(outs)):
            wanted = np.ravel(list(wanted) if np.iterable(wanted) else wanted).astype("f4").tolist()
            assert out[: len(wanted)] == wanted and set(out[len(wanted) :]) <= {GUARD}, row.name
        if row.result == "first":
            assert result.value == ctypes.addressof(given[0]), row.name
        elif row.result == "float":
            assert result == c_float(expected).value, row.name


@once
def test_an_out_may_be_an_input_too():
    matrix = D3DXMATRIX()
    d3dx9.D3DXMatrixTranslation(byref(matrix), 1.0, 2.0, 3.0)
    d3dx9.D3DXMatrixMultiply(byref(matrix), byref(matrix), byref(matrix))
    assert list(matrix)[12:] == [2, 4, 6, 1]


@once
def test_no_answer_is_null():
    matrix, inverse, determinant = D3DXMATRIX(), D3DXMATRIX(), c_float(9)
    assert not d3dx9.D3DXMatrixInverse(byref(inverse), byref(determinant), byref(matrix)) and determinant.value == 9
    d3dx9.D3DXMatrixScaling(byref(matrix), 2.0, 4.0, 1.0)
    assert d3dx9.D3DXMatrixInverse(byref(inverse), byref(determinant), byref(matrix))
    assert (inverse._11, inverse._22, determinant.value) == (0.5, 0.25, 8)
    assert d3dx9.D3DXMatrixInverse(byref(inverse), None, byref(matrix))
    line = byref(D3DXVECTOR3(0, 1, 0)), byref(D3DXVECTOR3(1, 1, 0))
    assert not d3dx9.D3DXPlaneIntersectLine(byref(D3DXVECTOR3()), byref(D3DXPLANE(0, 1, 0, 0)), *line)


@once
def test_halves():
    halves, back = (c_uint16 * 3)(), floats(0, 0, 7)
    d3dx9.D3DXFloat32To16Array(halves, floats(1, -2, 5), 2)
    d3dx9.D3DXFloat16To32Array(back, halves, 2)
    assert (list(halves), list(back)) == ([0x3C00, 0xC000, 0], [1, -2, 7])


@once
def test_a_white_cube_has_only_the_first_harmonic():
    device, red = new_device(), floats(*[0] * 4)
    cube = made("IDirect3DCubeTexture9", device.CreateCubeTexture, 4, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, OUT, None)
    for face in range(6):
        ctypes.memset(got(D3DLOCKED_RECT, cube.LockRect, face, 0, OUT, None, 0).pBits, 255, 64)
        cube.UnlockRect(face, 0)
    d3dx9.D3DXSHProjectCubeMap(2, cube, red, None, None)
    assert np.allclose(red, [2 * math.sqrt(math.pi), 0, 0, 0], atol=1e-4)


@once
def test_the_matrix_stack():
    stack, python_stack = made("ID3DXMatrixStack", d3dx9.D3DXCreateMatrixStack, 0), d3dx.D3DXCreateMatrixStack(0)
    matrix, axis = d3dx.D3DXMatrixTranslation(1, 2, 3), D3DXVECTOR3(1, 2, 2)
    steps = [("LoadMatrix", matrix), ("Push",), ("LoadIdentity",), ("Pop",)]
    for suffix in ("", "Local"):
        steps += [(f"MultMatrix{suffix}", matrix), (f"RotateAxis{suffix}", axis, 0.5)]
        steps += [(name + suffix, 0.5, 2.0, 3.0) for name in ("RotateYawPitchRoll", "Scale", "Translate")]
    for name, *values in steps:
        getattr(stack, name)(*(each if isinstance(each, float) else byref(each) for each in values))
        getattr(python_stack, name)(*values)
        assert D3DXMATRIX.from_address(stack.GetTop().value) == python_stack.GetTop(), name


def test_every_row_is_called():
    assert_covers(globals(), "ID3DXMatrixStack", "d3dx9", functions=lambda name: name.startswith(MATHS))
