"""D3DX keeps the calling convention in every part."""

import ctypes
import inspect

import pytest

from d3d2gl import *
from d3d2gl import d3dx
from d3d2gl.d3dx import *
from d3d2gl.d3dx import groups
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.maths.forms import without_out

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


def test_dotted_constants():
    assert (D3DXFONT.CENTER, D3DXMESH.MANAGED, D3DX.DEFAULT) == (DT_CENTER, D3DXMESH_MANAGED, D3DX_DEFAULT)
    assert D3DXIMAGE_FILEFORMAT.name_of(D3DXIFF.PNG) == "D3DXIFF_PNG"
    with pytest.raises(AttributeError, match="D3DXMESH has no member CENTER"):
        _ = D3DXMESH.CENTER


def test_every_constant_is_in_a_group():
    prefixes = tuple(getattr(groups, name).prefix for name in groups.__all__)
    constants = [name for name in d3dx.__all__ if name.startswith("D3DX") and type(getattr(d3dx, name)) is int]
    assert [name for name in constants if not name.startswith(prefixes)] == []


@pytest.mark.parametrize("error", [TypeError("mine"), ValueError("mine")])
def test_a_function_with_a_callback_runs_once_and_passes_its_error_on(error):
    calls = []

    @explained
    def D3DXCallBack(pAllocator, pData, Scale: float):
        pAllocator(pData, Scale)

    def allocator(*values):
        calls.append(values)
        raise error

    with pytest.raises(type(error)) as raised:
        D3DXCallBack(allocator, 0, Scale=FLOAT(2))
    assert raised.value is error
    assert calls == [(None, 2.0)]


def test_maths_reads_its_arguments_after_a_failure():
    @without_out
    def D3DXScale(pOffset, Scale: float):
        return 2 * Scale + (0 if pOffset is None else pOffset[0])

    assert D3DXScale(0, FLOAT(3)) == 6
    with pytest.raises(TypeError, match="D3DXScale: Scale must be a number"):
        D3DXScale(None, None)
