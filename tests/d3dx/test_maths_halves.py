"""Half floats and the types that are made of them."""

import ctypes
import struct

import numpy as np
import pytest

from d3d2gl import *
from d3d2gl.d3dx import *


def test_every_half_has_the_value_of_its_bits_and_converts_back():
    bits = np.arange(1 << 16)
    exponent, fraction = bits >> 10 & 31, bits & 1023
    wanted = (1 - 2 * (bits >> 15)) * np.where(
        exponent, (1024 + fraction) * 2.0 ** (exponent - 25), fraction * 2.0**-24
    )
    floats = D3DXFloat16To32Array(bits.astype("u2"), len(bits))
    assert (floats == wanted).all()
    assert (D3DXFloat32To16Array(floats, len(bits)).view("u2") == bits).all()


def test_ties_go_to_even_and_what_is_too_large_saturates():
    values = [2049, 2051, 65519, 65520, 1e9, np.inf, -np.inf, np.nan]
    wanted = [2048, 2052, 65504, 65536, 131008, 131008, -131008, 131008]
    assert D3DXFloat16To32Array(D3DXFloat32To16Array(values, 8), 8).tolist() == wanted
    with pytest.raises(D3DError, match="n is 9, but pIn holds 8 numbers"):
        D3DXFloat32To16Array(values, 9)


def test_the_limits_are_those_of_the_format():
    info = np.finfo("f2")
    assert (D3DX_16F_MAX, D3DX_16F_MIN) == pytest.approx((float(info.max), float(info.smallest_normal)))
    assert (D3DX_16F_MANT_DIG, D3DX_16F_DIG, D3DX_16F_RADIX) == (info.nmant + 1, info.precision, 2)


def test_a_half_does_for_a_number():
    half = D3DXFLOAT16(1.5)
    assert (bytes(half), half.value, float(half), repr(half)) == (b"\0\x3e", 0x3E00, 1.5, "D3DXFLOAT16(1.5)")
    assert half == D3DXFLOAT16(half) == 1.5 and half != D3DXFLOAT16() == 0 and half != "1.5"
    assert D3DXMatrixTranslation(half, 0, 0)._41 == D3DXVECTOR2(half, 0).x == 1.5
    assert D3DXFloat16To32Array([half, 2], 2).tolist() == [1.5, 2]


@pytest.mark.parametrize(
    ("half", "full"), [(D3DXVECTOR2_16F, D3DXVECTOR2), (D3DXVECTOR3_16F, D3DXVECTOR3), (D3DXVECTOR4_16F, D3DXVECTOR4)]
)
def test_half_vectors_convert_both_ways(half, full):
    values = (1.5, -2, 0.25, 8)[: len(full())]
    vector = half(*values)
    assert bytes(vector) == struct.pack(f"<{len(values)}e", *values) and ctypes.sizeof(half) == 2 * len(values)
    assert vector == half(full(*values)) == half(vector) == values and vector != half() and vector != (1.5,)
    assert full(vector) == full((D3DXFLOAT16 * 4)(*map(D3DXFLOAT16, values))) == values
    vector.y, vector[0] = 0.1, D3DXFLOAT16(3)
    assert (vector.x, vector.y) == (3, float(np.float16(0.1)))
    with pytest.raises(TypeError, match="numbers, not 5"):
        half(1, 2, 3, 4, 5)


def test_a_half_vector_of_four_takes_three_and_one():
    assert D3DXVECTOR4_16F(D3DXVECTOR3_16F(1, 2, 3), D3DXFLOAT16(4)) == (1, 2, 3, 4)
