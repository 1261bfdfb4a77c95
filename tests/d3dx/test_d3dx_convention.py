"""D3DX keeps the calling convention in every part."""

import ctypes
import inspect

import pytest

from d3d2gl import *
from d3d2gl import d3dx
from d3d2gl.d3dx import *

OUT = ctypes.byref(ctypes.c_void_p())
MAKERS = [name for name in d3dx.__all__ if name.startswith(("D3DXCreate", "D3DXGet")) or "ToFileInMemory" in name]


@pytest.mark.parametrize("name", MAKERS)
def test_a_function_given_its_out_parameter_shows_how_to_call_it(name):
    function = getattr(d3dx, name)
    inputs = [None] * len(inspect.signature(function).parameters)
    with pytest.raises(TypeError, match=rf"write result = {function.__name__}\("):
        function(*inputs, OUT)


def test_a_method_given_its_out_parameter_shows_how_to_call_it(device):
    font = D3DXCreateFontIndirect(device, D3DXFONT_DESC(Height=12))
    for method in (D3DXCreateSprite(device).GetTransform, font.GetDevice, font.GetDescW, font.GetTextMetrics):
        with pytest.raises(TypeError, match=rf"write result = {method.__name__}\(\)"):
            method(OUT)


def test_a_bad_image_is_reported_under_the_name_of_the_call(device):
    with pytest.raises(D3DError, match="^D3DXCreateTextureFromFileInMemory: the file in memory: this is not"):
        D3DXCreateTextureFromFileInMemory(device, b"GIF89a")


def test_a_buffer_has_a_limit():
    assert D3DXCreateBuffer(3).GetBufferPointer() == bytes(3)
    with pytest.raises(D3DError, match="the limit is 1073741824 bytes") as raised:
        D3DXCreateBuffer(2**30 + 1)
    assert raised.value.hresult == E_OUTOFMEMORY
