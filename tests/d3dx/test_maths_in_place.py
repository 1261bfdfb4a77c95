"""Given C's out parameters, every maths function writes to them."""

import array
import ctypes
import inspect
import threading

import numpy as np
import pytest

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.d3dx import maths

GENERAL = D3DXMatrixRotationYawPitchRoll(0.3, 0.4, 0.5) * D3DXMatrixScaling(2, 2, 2) * D3DXMatrixTranslation(1, 2, 3)
OUTS_FIRST = {"D3DXMatrixDecompose", "D3DXQuaternionSquadSetup"}
FUNCTIONS = [name for name in dir(maths) if inspect.isfunction(getattr(maths, name)) and "Create" not in name]


def sample(function, parameter, position):
    """A value of the right shape, which differs from parameter to parameter."""
    name, numbers = parameter.name, np.cos(np.arange(36.0) + position).astype("f4")
    if name in ("Order", "n", "NumVertices") or name.endswith("Stride"):
        return 16 if name.endswith("Stride") else 3
    if parameter.annotation is float:
        return 0.25 + position / 8
    if name in ("pM", "pM1", "pM2", "pMatrix", "pProjection", "pView", "pWorld"):
        return GENERAL * D3DXMatrixRotationX(position)
    if name == "pViewport":
        return D3DVIEWPORT9(0, 0, 64, 48, 0, 1)
    if "Array" in function or name == "pFirstPosition" or "SH" in function and name in "pA pB pF pG pIn".split():
        return numbers
    if "Vec2" in function or "2D" in function:
        return numbers[:2]
    is_four = (
        name in "pQ pQ0 pQ1 pQ2 pQ3 pA pB pC pC1 pC2 pP pPlane pLight pRotation pScalingRotation Top Bottom".split()
    )
    return numbers[: 4 if is_four or "Vec4" in function or function == "D3DXPlaneDot" else 3]


def blank(result):
    if isinstance(result, float):
        return ctypes.c_float()
    return np.zeros_like(result) if isinstance(result, np.ndarray) else type(result)()


def bits(value):
    return bytes(ctypes.c_float(value) if isinstance(value, float) else value)


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if name != "D3DXMatrixInverse"])
def test_both_forms_agree(name):
    function = getattr(maths, name)
    inputs = [sample(name, each, i) for i, each in enumerate(inspect.signature(function).parameters.values())]
    result = function(*inputs)
    if isinstance(result, (float, bool)):
        with pytest.raises(TypeError, match=f"{name} takes {len(inputs)} arguments, not"):
            function(ctypes.c_float(), *inputs)
    elif isinstance(result, tuple):
        wanted = [each for each in result if not isinstance(each, bool)]
        outs = [blank(each) for each in wanted]
        returned = function(*outs, *inputs) if name in OUTS_FIRST else function(*inputs, *outs)
        assert list(map(bits, outs)) == list(map(bits, wanted))
        assert returned is (result[0] if name == "D3DXIntersectTri" else None if "Quaternion" in name else D3D_OK)
    else:
        out = blank(result)
        stride = [ctypes.sizeof(result._type_)] if isinstance(result, ctypes.Array) else []
        assert function(out, *stride, *inputs) is out
        assert bits(out) == bits(result) != bits(blank(result))


def test_an_input_may_be_the_output():
    m, v = D3DXMatrixTranslation(1, 2, 3), D3DXVECTOR3(1, 0, 0)
    D3DXMatrixMultiply(m, m, m)
    D3DXVec3Cross(v, v, (0, 1, 0))
    assert (m, v) == (D3DXMatrixTranslation(2, 4, 6), (0, 0, 1))


@pytest.mark.parametrize(
    "out",
    [
        D3DVECTOR(), [0, 0, 0], np.zeros(3, "f4"), np.zeros(3), np.zeros((3, 2), "f4")[:, 0], array.array("d", [0] * 3),
        (ctypes.c_float * 3)(), (ctypes.c_double * 3)(),
    ],
    ids=lambda out: type(out).__name__,
)  # fmt: skip
def test_whatever_does_for_an_input_and_can_change_does_for_the_output(out):
    assert D3DXVec3Scale(out, (1, 2, 3), 2) is out
    assert D3DXVECTOR3(out) == (2, 4, 6)


def test_pointers_fields_and_elements_are_written_through():
    light, bones, v4 = D3DLIGHT9(), (D3DXMATRIX * 3)(), D3DXVECTOR4(0, 0, 5, 7)
    D3DXVec3Normalize(light.Direction, (0, 2, 0))
    D3DXMatrixIdentity(bones[1])
    D3DXMatrixScaling(ctypes.pointer(bones), 2, 2, 2)
    D3DXMatrixMultiply(ctypes.byref(bones, 128), ctypes.byref(bones[0]), bones[0])
    D3DXVec3Normalize(ctypes.byref(v4), ctypes.byref(v4))  # C's (D3DXVECTOR3*)&v4
    assert (light.Direction.y, [bone._11 for bone in bones], v4) == (1, [2, 1, 4], (0, 0, 1, 7))


def test_inverse_in_cs_order():
    out, determinant, m = D3DXMatrixIdentity(), ctypes.c_float(), D3DXMatrixScaling(2, 4, 8)
    assert D3DXMatrixInverse(out, None, D3DXMatrixScaling(1, 0, 1)) is None
    assert D3DXMatrixIsIdentity(out)
    assert D3DXMatrixInverse(out, ctypes.byref(determinant), np.reshape(m[:], (4, 4))) is out
    assert (out, determinant.value) == (D3DXMatrixScaling(0.5, 0.25, 0.125), 64)
    assert D3DXMatrixInverse(None, determinant, out) == m
    assert determinant.value == 1 / 64
    with pytest.raises(TypeError, match="both arguments are matrices"):
        D3DXMatrixInverse(out, m)


def test_results_that_are_not_wanted_may_be_null_or_left_out():
    red, angle = [0.0] * 36, ctypes.c_float()
    assert D3DXSHEvalDirectionalLight(2, (0, 0, 1), 1, 1, 1, red) == D3D_OK
    assert red == [*D3DXSHEvalDirectionalLight(2, (0, 0, 1), 1, 1, 1)[0], *[0] * 32]
    D3DXQuaternionToAxisAngle((1, 0, 0, 0), None, angle)
    assert angle.value == pytest.approx(D3DX_PI)


@pytest.mark.parametrize(
    ("out", "error", "cause"),
    [
        ((0, 0, 0), TypeError, "D3DXVec3Add: pOut must be a writable"),
        (bytes(12), TypeError, "D3DXVec3Add: pOut must be a writable"),
        (np.zeros(3, int), TypeError, "pOut must be a writable array of floats"),
        (D3DXVECTOR2(), D3DError, "D3DXVec3Add: pOut holds 2 numbers; the result has 3"),
    ],
)
def test_an_output_that_cannot_take_the_result_is_refused(out, error, cause):
    with pytest.raises(error, match=cause):
        D3DXVec3Add(out, (1, 2, 3), (1, 2, 3))


def test_an_array_form_refuses_doubles_for_its_output():
    with pytest.raises(TypeError, match="pOut must be an array of float32"):
        D3DXVec3TransformCoordArray(np.zeros((2, 3)), 12, np.ones((2, 3)), 12, GENERAL, 2)


def test_threads_multiply_side_by_side():
    results = {}

    def work(step):
        m = D3DXMatrixIdentity()
        for _ in range(5000):
            m *= D3DXMatrixTranslation(step, 0, 0)
        results[step] = m._41

    threads = [threading.Thread(target=work, args=(step,)) for step in (1, 2, 3)]
    for action in (threading.Thread.start, threading.Thread.join):
        list(map(action, threads))
    assert results == {1: 5000, 2: 10000, 3: 15000}
