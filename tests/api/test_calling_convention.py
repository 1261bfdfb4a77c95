"""Macros, and every form that an argument may take."""

import array
import ctypes
from ctypes import byref, pointer

import pytest
from drawing import *

MATRIX = np.arange(16, dtype="f4")


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (D3DCOLOR_ARGB(1, 2, 3, 0x104), 0x01020304),
        (D3DCOLOR_RGBA(1, 2, 3, 4), 0x04010203),
        (D3DCOLOR_XRGB(*np.array([200, 2, 3], "u1")), 0xFFC80203),
        (D3DCOLOR_COLORVALUE(1, 0.5, 0, 0.25), 0x3FFF7F00),
        (D3DCOLOR_AYUV(1, 2, 3, 4), 0x01020304),
        (D3DCOLOR_XYUV(2, 3, 4), 0xFF020304),
        (D3DFVF_TEXCOORDSIZE1(0), 0x00030000),
        (D3DFVF_TEXCOORDSIZE2(5), 0),
        (D3DFVF_TEXCOORDSIZE3(1), 0x00040000),
        (D3DFVF_TEXCOORDSIZE4(7), 0x80000000),
        (D3DTS_WORLDMATRIX(3), 259),
        (D3DVS_VERSION(2, 1), 0xFFFE0201),
        (D3DPS_VERSION(1, 4), 0xFFFF0104),
        (D3DSHADER_VERSION_MAJOR(0xFFFF0104), 1),
        (D3DSHADER_VERSION_MINOR(0xFFFF0104), 4),
        (D3DSHADER_COMMENT(3), 0x0003FFFE),
        (MAKEFOURCC("D", "X", "T", "1"), 0x31545844),
        (MAKE_D3DHRESULT(2156), 0x8876086C),
        (bytes(D3DDECL_END()), bytes([255, 0, 0, 0, 17, 0, 0, 0])),
        ([SUCCEEDED(code) for code in (D3D_OK, S_FALSE, D3DOK_NOAUTOGEN, E_FAIL, -1)], [True] * 3 + [False] * 2),
        ([FAILED(code) for code in (S_FALSE, D3DERR_INVALIDCALL)], [False, True]),
    ],
)
def test_macros(value, expected):
    assert value == expected


def test_memcpy_copies_from_any_buffer_and_checks_both_sizes():
    target = bytearray(6)
    memcpy(target, np.array([[1, 9], [2, 9], [3, 9]], "u2")[:, 0], 4)
    assert target == bytes([1, 0, 2, 0, 0, 0])
    with refused("memcpy", "source holds 2"):
        memcpy(target, b"ab", 3)
    with refused("memcpy", "destination holds 6"):
        memcpy(target, bytes(7), 7)


def test_dotted_constants():
    assert (D3DRS.ZENABLE, D3DFORMAT.A8R8G8B8, D3DPT.TRIANGLELIST, D3DFVF.XYZ, D3DCLEAR.TARGET) == (7, 21, 4, 2, 1)
    with pytest.raises(AttributeError, match="ZENABLED"):
        _ = D3DRS.ZENABLED


def test_a_matrix_has_two_views_of_its_numbers():
    matrix = D3DMATRIX(*MATRIX)
    matrix.m[3][0], matrix._12 = 50, 60
    assert (matrix._41, matrix.m[0][1], matrix._23) == (50, 60, 6)


@pytest.mark.parametrize(
    "matrix",
    [
        D3DMATRIX(*MATRIX), byref(D3DMATRIX(*MATRIX)), pointer(D3DMATRIX(*MATRIX)), list(range(16)),
        MATRIX.reshape(4, 4).tolist(), MATRIX.astype(float).reshape(4, 4), np.asfortranarray(MATRIX.reshape(4, 4)),
        (ctypes.c_float * 16)(*MATRIX), array.array("d", MATRIX), MATRIX.tobytes(),
    ],
    ids=lambda matrix: type(matrix).__name__,
)  # fmt: skip
def test_matrix_forms(device, matrix):
    device.SetTransform(D3DTS_VIEW, matrix)
    assert bytes(device.GetTransform(D3DTS_VIEW)) == MATRIX.tobytes()


class Vertex(ctypes.Structure):
    _fields_ = [("position", ctypes.c_float * 4), ("color", ctypes.c_uint32)]


@pytest.mark.parametrize(
    "convert",
    [
        bytes,
        bytearray,
        memoryview,
        lambda data: array.array("I", data),
        lambda data: np.frombuffer(data, fvf_dtype(COLORED)),
        lambda data: np.frombuffer(data, fvf_dtype(COLORED)).repeat(2)[::2],
        (Vertex * 4).from_buffer_copy,
        lambda data: byref((Vertex * 4).from_buffer_copy(data)),
        lambda data: pointer((Vertex * 4).from_buffer_copy(data)),
        lambda data: ctypes.cast((Vertex * 4).from_buffer_copy(data), ctypes.POINTER(Vertex)),
    ],
)
def test_data_forms(device, convert):
    device.SetFVF(COLORED)
    device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, convert(pack(colored_quad(GREEN))), 20)
    assert colors(device) == {GREEN}


@pytest.mark.parametrize("number", [ctypes.c_uint32, ctypes.c_int, np.uint32, np.int64])
def test_scalar_forms(device, number):
    device.SetRenderState(number(D3DRS_CULLMODE), number(D3DCULL_NONE))
    device.SetSamplerState(number(1), number(D3DSAMP_ADDRESSU), number(D3DTADDRESS_CLAMP))
    device.SetTextureStageState(number(1), number(D3DTSS_TEXCOORDINDEX), number(3))
    device.SetTexture(number(0), None)
    device.SetTransform(number(D3DTS_WORLD), MATRIX)
    device.SetFVF(number(COLORED))
    buffer = device.CreateVertexBuffer(number(80), number(0), number(0), number(D3DPOOL_MANAGED))
    buffer.Lock(number(0), number(80), number(0))[:] = pack(colored_quad(GREEN))
    buffer.Unlock()
    device.SetStreamSource(number(0), buffer, number(0), number(20))
    device.SetIndices(index_buffer(device, range(4)))
    device.DrawPrimitive(*map(number, (D3DPT_TRIANGLELIST, 0, 1)))
    device.DrawIndexedPrimitive(*map(number, (D3DPT_TRIANGLELIST, 0, 0, 4, 1, 1)))
    assert colors(device) == {GREEN}
    assert device.GetSamplerState(1, D3DSAMP_ADDRESSU) == device.GetTextureStageState(1, D3DTSS_TEXCOORDINDEX) == 3


@pytest.mark.parametrize(
    ("value", "bits"),
    [
        (1.0, 0x3F800000),
        (1, 1),
        (True, 1),
        (-1, 0xFFFFFFFF),
        (np.float32(-2), 0xC0000000),
        (ctypes.c_float(0.5), 0x3F000000),
    ],
)
def test_a_float_state_is_stored_as_its_bits(device, value, bits):
    device.SetRenderState(D3DRS_FOGSTART, value)
    device.SetSamplerState(0, D3DSAMP_MIPMAPLODBIAS, value)
    device.SetTextureStageState(0, D3DTSS_BUMPENVMAT00, value)
    assert device.GetRenderState(D3DRS_FOGSTART) == bits
    assert device.GetSamplerState(0, D3DSAMP_MIPMAPLODBIAS) == bits
    assert device.GetTextureStageState(0, D3DTSS_BUMPENVMAT00) == bits


@pytest.mark.parametrize("rect", [(1, 2, 3, 4), RECT(1, 2, 3, 4), byref(RECT(1, 2, 3, 4)), pointer(RECT(1, 2, 3, 4))])
def test_structure_forms(device, rect):
    device.SetScissorRect(rect)
    assert device.GetScissorRect() == RECT(1, 2, 3, 4)


def test_a_structure_is_copied_on_the_way_in_and_out(device):
    material = D3DMATERIAL9(Power=3)
    device.SetMaterial(material)
    material.Power = device.GetMaterial().Power = 9
    assert device.GetMaterial().Power == 3


@pytest.mark.parametrize(
    ("method", "arguments", "advice"),
    [
        ("GetRenderState", (D3DRS_ZENABLE, byref(ctypes.c_uint32())), "GetRenderState(State)"),
        ("GetViewport", (D3DVIEWPORT9(),), "GetViewport()"),
        ("GetDeviceCaps", (pointer(D3DCAPS9()),), "GetDeviceCaps()"),
        ("GetBackBuffer", (0, 0, 0, byref(ctypes.c_void_p())), "GetBackBuffer(iSwapChain, iBackBuffer, Type)"),
        ("CreateVertexBuffer", (80, 0, 0, 0, byref(ctypes.c_void_p()), None), "(Length, Usage, FVF, Pool)"),
        ("CreateVertexBuffer", (80, 0, 0, 0, byref(ctypes.c_void_p())), "(Length, Usage, FVF, Pool)"),
    ],
)
def test_an_out_parameter_passed_the_c_way_shows_the_right_call(device, method, arguments, advice):
    with pytest.raises(TypeError, match="returned") as caught:
        getattr(device, method)(*arguments)
    assert advice in str(caught.value)


def test_locks_passed_the_c_way_show_the_right_call(device):
    with pytest.raises(TypeError, match=r"Lock\(OffsetToLock, SizeToLock, Flags\)"):
        vertex_buffer(device, [0]).Lock(0, 0, byref(ctypes.c_void_p()), 0)
    with pytest.raises(TypeError, match=r"LockRect\(Level, pRect, Flags\)"):
        new_texture(device, [[RED]]).LockRect(0, byref(D3DLOCKED_RECT()), None, 0)


@pytest.mark.parametrize(
    ("method", "arguments", "culprit"),
    [
        ("SetRenderState", (D3DRS_ZENABLE, "on"), "Value"),
        ("SetRenderState", ("ZENABLE", 1), "State"),
        ("SetTexture", (0, "wall.png"), "pTexture"),
        ("SetTransform", (D3DTS_VIEW, "identity"), "pMatrix"),
        ("SetViewport", ((0, 0, 4, 4),), "pViewport"),
        ("DrawPrimitiveUP", (D3DPT_POINTLIST, 1, [1.0, 2.0], 20), "pVertexStreamZeroData"),
        ("CreateTexture", (4.5, 4, 1, 0, D3DFMT_A8, 0), "Width"),
    ],
)
def test_a_wrong_type_names_the_call_and_the_argument(device, method, arguments, culprit):
    device.SetFVF(COLORED)
    with pytest.raises(TypeError, match=f"{method}: {culprit} must be"):
        getattr(device, method)(*arguments)


def test_success_without_outputs_is_d3d_ok(device):
    assert [device.BeginScene(), device.SetFVF(COLORED), device.EndScene(), device.Present()] == [D3D_OK] * 4


def test_a_float_in_a_tuple_of_whole_numbers_is_named(device):
    with pytest.raises(TypeError, match="pRect.right must be an integer, not float"):
        device.SetScissorRect((0, 0, 640 / 2, 20))
