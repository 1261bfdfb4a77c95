"""What programs that were written on ctypes pass."""

import ctypes
import types
from ctypes import memmove, wintypes

import numpy as np
import pytest

from d3d2gl import *
from d3d2gl.api import arguments
from d3d2gl.api.c_memory import let_ctypes_copy_views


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
    assert arguments.structures(D3DRECT, ctypes.byref(rects[1]), "pRects") == [D3DRECT(5, 6, 7, 8)]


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
    let_ctypes_copy_views()
    memory, copy = bytearray(6), (BYTE * 3)()
    memmove(memoryview(memory)[2:], (BYTE * 4)(1, 2, 3, 4), 3)
    ctypes.memset(memoryview(memory), 9, UINT(1).value)
    memmove(copy, memoryview(memory).toreadonly()[2:], 3)
    memmove(memoryview(memory)[6:], b"", 0)
    assert (list(memory), list(copy)) == ([9, 0, 1, 2, 3, 0], [1, 2, 3])


def test_memmove_stays_within_a_view_and_is_otherwise_unchanged():
    let_ctypes_copy_views()
    with pytest.raises(D3DError, match="the count is 5, but the destination holds 4 bytes"):
        memmove(memoryview(bytearray(4)), bytes(5), 5)
    target = ctypes.create_string_buffer(2)
    assert memmove(ctypes.addressof(target), b"ab", 2) == ctypes.addressof(target)
    assert target.raw == b"ab"
