"""What applications that were written on ctypes pass."""

import ctypes
import types
from array import ArrayType
from ctypes import byref, sizeof, wintypes

import numpy as np
import pytest
from drawing import *

from d3d2gl import *
from d3d2gl.api import arguments


def test_scalar_types_have_windows_sizes():
    sizes = {1: (BYTE, CHAR), 2: (WORD, SHORT), 4: (DWORD, D3DCOLOR, FLOAT, BOOL, LONG, ULONG, UINT), 8: (LONGLONG,)}
    assert {size: {*map(ctypes.sizeof, kinds)} for size, kinds in sizes.items()} == {size: {size} for size in sizes}


@pytest.mark.parametrize("null", [None, 0, ctypes.c_void_p(), ctypes.c_char_p(), ctypes.POINTER(RECT)()])
def test_every_spelling_of_null(null):
    assert arguments.optional(null) is arguments.dereference(null) is None
    with pytest.raises(D3DError, match="pRect is None"):
        arguments.structure(RECT, null, "pRect")


@pytest.mark.parametrize("address", [1234, ctypes.c_void_p(1234)])
def test_a_bare_address_is_not_read(address):
    with pytest.raises(TypeError, match="pData must be a buffer"):
        arguments.readable(address, "pData")


@pytest.mark.parametrize("rect", [wintypes.RECT(1, 2, 3, 4), types.SimpleNamespace(left=1, top=2, right=3, bottom=4)])
def test_any_object_with_the_fields_is_the_structure(rect):
    assert arguments.structure(RECT, rect, "pRect") == RECT(1, 2, 3, 4)


def test_a_foreign_structure_may_nest_others_of_other_sizes():
    class Colour(ctypes.Structure):
        _fields_ = [(name, ctypes.c_double) for name in "rgba"]

    class Material(ctypes.Structure):
        _fields_ = [*((name, Colour) for name in ("Diffuse", "Ambient", "Specular", "Emissive")), ("Power", FLOAT)]

    material = arguments.structure(D3DMATERIAL9, ctypes.pointer(Material(Ambient=(1, 2, 3, 4), Power=5)), "pMaterial")
    assert material == D3DMATERIAL9(Ambient=(1, 2, 3, 4), Power=5)


def test_rectangles_of_another_type_are_read_as_after_a_cast():
    rects = (wintypes.RECT * 3)((1, 2, 3, 4), (5, 6, 7, 8))
    assert arguments.structures(D3DRECT, rects, "pRects", 2) == [D3DRECT(1, 2, 3, 4), D3DRECT(5, 6, 7, 8)]
    assert arguments.structures(D3DRECT, rects[1], "pRects") == [D3DRECT(5, 6, 7, 8)]


def test_a_structure_with_other_fields_is_refused():
    with pytest.raises(TypeError, match="pRect must be a RECT"):
        arguments.structure(RECT, wintypes.POINT(), "pRect")


@pytest.mark.parametrize("kind", [wintypes.DWORD, wintypes.BOOL, BOOL])
def test_an_array_of_numbers_is_read_by_value_whatever_their_size(kind):
    assert arguments.number_array((kind * 3)(1, 0, 7), "i4", "pConstantData").tolist() == [1, 0, 7]


@pytest.mark.parametrize(
    "value, expected",
    [
        ((1, 2.5), [1, 2.5]),
        ([1.0, 1e39], [1, np.inf]),
        ([D3DVECTOR(1, 2, 3), D3DVECTOR(4, 5, 6)], [1, 2, 3, 4, 5, 6]),
        ([D3DVECTOR(1, 2, 3), np.array([4, 5])], [1, 2, 3, 4, 5]),
    ],
)
def test_sequences_become_floats(value, expected):
    assert arguments.number_bytes(value, "f4", "pConstantData") == np.array(expected, "f4").tobytes()


def test_memmove_and_memset_take_views():
    memory, copy = bytearray(6), (BYTE * 3)()
    memmove(memoryview(memory)[2:], (BYTE * 4)(1, 2, 3, 4), 3)
    memset(memoryview(memory), 9, UINT(1))
    memmove(copy, memoryview(memory).toreadonly()[2:], 3)
    memmove(memoryview(memory)[6:], b"", 0)
    assert (list(memory), list(copy)) == ([9, 0, 1, 2, 3, 0], [1, 2, 3])


def test_memmove_stays_within_a_view_and_is_otherwise_as_ctypes():
    with pytest.raises(D3DError, match="size is 5, but the destination holds 4 bytes"):
        memmove(memoryview(bytearray(4)), bytes(5), 5)
    with pytest.raises(D3DError, match="the source is NULL"):
        memmove(bytearray(4), None, 4)
    target = ctypes.create_string_buffer(3)
    assert memmove(ctypes.addressof(target), b"ab", 2) == ctypes.addressof(target)
    memset(byref(target, 2), ord("c"), 1)
    assert target.raw == b"abc"


def test_ctypes_own_functions_are_left_alone():
    Direct3DCreate9(D3D_SDK_VERSION)
    with pytest.raises(ctypes.ArgumentError):
        ctypes.memmove(memoryview(bytearray(1)), b"a", 1)


def test_win32s_memory_macros():
    rects = (RECT * 3)((1, 2, 3, 4), (5, 6, 7, 8), (9, 9, 9, 9))
    CopyMemory(byref(rects[1]), rects, 2 * sizeof(RECT))  # They overlap.
    ZeroMemory(byref(rects[1]))
    FillMemory(byref(rects, 4), 4, 0xFF)
    assert list(rects) == [RECT(1, -1, 3, 4), RECT(), RECT(5, 6, 7, 8)]
    with pytest.raises(D3DError, match="size is 17, but the destination holds 16"):
        ZeroMemory(byref(rects[2]), 17)


class Corner(ctypes.Structure):
    _fields_ = [("position", D3DVECTOR), ("rhw", FLOAT), ("colour", D3DCOLOR)]


def two_triangles():
    places = (-1, -1), (999, -1), (-1, 999)
    return (Corner * 6)(*[((*place, 0), 1, colour) for colour in (0xFFFF0000, 0xFF00FF00) for place in places])


@pytest.mark.parametrize(
    "second_triangle",
    [
        lambda corners: byref(corners, 3 * sizeof(Corner)),
        lambda corners: byref(corners[3]),
        lambda corners: byref(corners[4], -sizeof(Corner)),
        lambda corners: byref(corners[3].position),
        lambda corners: ctypes.pointer(corners[3]),
        lambda corners: ctypes.cast((Corner * 3)(*corners[3:]), ctypes.c_void_p),
        lambda corners: corners[3:],
    ],
)
def test_vertices_are_read_from_where_the_pointer_leads(second_triangle):
    device = new_device()
    device.SetFVF(D3DFVF_XYZRHW | D3DFVF_DIFFUSE)
    device.BeginScene()
    device.DrawPrimitiveUP(D3DPT_TRIANGLELIST, 1, second_triangle(two_triangles()), sizeof(Corner))
    device.EndScene()
    assert surface_to_array(device)[2, 2, :3].tolist() == [0, 255, 0]


@pytest.mark.parametrize("offset", [-1, 121])
def test_an_offset_out_of_the_array_is_refused(offset):
    with pytest.raises(D3DError, match=f"offset, {offset}, leads out of the 120 bytes"):
        arguments.readable(byref(two_triangles(), offset), "pData")


def test_every_kind_of_argument_follows_an_offset():
    rects = (wintypes.RECT * 3)((1, 2, 3, 4), (5, 6, 7, 8), (9, 10, 11, 12))
    second = byref(rects, sizeof(wintypes.RECT))
    assert arguments.structure(RECT, second, "pRect") == RECT(5, 6, 7, 8)
    for pointer in (second, byref(rects[1])):
        assert arguments.structures(D3DRECT, pointer, "pRects") == [D3DRECT(5, 6, 7, 8), D3DRECT(9, 10, 11, 12)]
    arguments.fill(second, RECT(0, 0, 1, 1), "pRect")
    assert (rects[0].right, rects[1].right) == (3, 1)

    doubles = (DOUBLE * 2 * 2)((1, 2), (3, 4))
    assert arguments.number_array(byref(doubles, 8), "f4", "pData").tolist() == [2, 3, 4]
    assert arguments.string(byref(ctypes.create_string_buffer(b"abc"), 1), "pName") == "bc"
    light = D3DLIGHT9(Direction=(1, 2, 3))
    assert arguments.structure(D3DVECTOR, byref(light, D3DLIGHT9.Direction.offset), "pV") == D3DVECTOR(1, 2, 3)
    matrices = (D3DMATRIX * 3)(D3DMATRIX(1), D3DMATRIX(2), D3DMATRIX(3))
    for pointer in (byref(matrices, 64), byref(matrices[1])):
        assert arguments.matrix_bytes(pointer, "pMatrix") == bytes(D3DMATRIX(2))


def test_a_part_that_was_reached_through_a_pointer_has_only_its_own_size():
    assert len(arguments.readable(byref(ctypes.pointer(RECT()).contents), "pData")) == 16


@pytest.mark.parametrize(
    ("array", "named"),
    [
        (np.zeros(4), "float32.*not float64"),
        (np.float64(1), "float32.*not float64"),
        (np.arange(4, dtype=np.int64), "uint16.*not int64"),
        (np.zeros(2, [("position", float, 3), ("colour", "u4")]), "float32.*not float64"),
    ],
)
def test_numpys_default_types_are_not_taken_as_memory(array, named):
    readers = arguments.readable, arguments.writable, lambda value, name: arguments.leading_bytes(value, 8, name)
    for read in readers:
        with pytest.raises(TypeError, match=f"pData must be an array of {named}"):
            read(array, "pData")


@pytest.mark.parametrize("code", ["d", "l", "L"])
def test_an_array_of_8_byte_numbers_is_refused_as_memory_and_converted_as_numbers(code):
    values = ArrayType(code, [1, 2, 3])
    assert arguments.number_array(values, "u4", "pData").tolist() == [1, 2, 3]
    if values.itemsize == 8:
        with pytest.raises(TypeError, match="pData must be an array of .*32"):
            arguments.readable(values, "pData")


def test_a_released_view_is_refused():
    with memoryview(b"a") as view:
        pass
    with pytest.raises(TypeError, match="pData must be a buffer"):
        arguments.readable(view, "pData")


def test_wide_numbers_are_copied_where_nothing_can_misread_them():
    doubles, counter = np.zeros(2), np.zeros(1, np.int64)
    memcpy(doubles, np.array([1.5, 2.5]))
    QueryPerformanceFrequency(counter)
    assert (doubles.tolist(), counter[0]) == ([1.5, 2.5], 10_000_000)


def test_the_directx_bindings_spellings():
    assert (D3DCUBEMAP_FACES.FACE_NEGATIVE_Y, D3DVERTEXBLENDFLAGS.WEIGHTS2, D3DVERTEXBLENDFLAGS.WEIGHTS0) == (3, 2, 256)
    assert not hasattr(D3DVERTEXBLENDFLAGS, "WEIGHTS4")


def test_handles_and_limits():
    assert {*map(sizeof, (HWND, HDC, WPARAM, LPARAM))} == {sizeof(ctypes.c_void_p)} and sizeof(HRESULT) == 4
    limits = np.finfo(np.float32)
    assert (FLT_MAX, FLT_MIN, FLT_EPSILON) == (limits.max, limits.smallest_normal, limits.eps)
