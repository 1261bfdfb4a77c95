"""Calls --win32's Direct3D as C does: by slot, with arguments that say their own types."""

import ctypes
import functools
from ctypes import CFUNCTYPE, POINTER, byref, c_float, c_int32, c_uint32, c_void_p, cast

from d3d2gl import *
from d3d2gl.win32 import libraries
from d3d2gl.win32.com.signatures import table

_RESULTS = {"HRESULT": c_uint32, "uint": c_uint32, "TRUE": c_uint32, "int": c_int32, "float": c_float, "void": None}
_called = set()


def _call(address, signature, values, expected):
    _called.add(id(signature))
    values = [c_float(each) if isinstance(each, float) else each for each in values]
    result = CFUNCTYPE(_RESULTS.get(signature.result, c_void_p))(address)(*values)
    if signature.result == "HRESULT":
        assert result == expected, f"{signature.name} gave {result:#x}"
    return result if signature.result in _RESULTS else c_void_p(result)


class Com:
    """An interface pointer. A call asserts that its ``HRESULT`` is ``gives``."""

    def __init__(self, interface, pointer=None):
        self.interface, self._as_parameter_ = interface, pointer or c_void_p()
        self.out = byref(self._as_parameter_)

    @property
    def address(self):
        return self._as_parameter_.value

    def __getattr__(self, name):
        slots = {each.name: (slot, each) for slot, each in enumerate(table()[self.interface])}
        if name not in slots:
            raise AttributeError(name)
        slot, signature = slots[name]
        address = cast(self._as_parameter_, POINTER(POINTER(c_void_p)))[0][slot]
        return lambda *values, gives=0: _call(address, signature, (self, *values), gives)


class _Dll:
    def __init__(self, name):
        self._name, self._signatures = name, {each.name: each for each in table()[name]}

    def __getattr__(self, name):
        if name not in self._signatures:
            raise AttributeError(name)
        address = cast(libraries.find_function(self._name, name), c_void_p).value
        return lambda *values, gives=0: _call(address, self._signatures[name], values, gives)


d3d9, d3dx9 = _Dll("d3d9"), _Dll("d3dx9")
OUT = object()


def made(interface, call, *values):
    """The object that a call writes where ``OUT`` stands, or else to its last argument."""
    result = Com(interface)
    values = values if any(each is OUT for each in values) else (*values, OUT)
    call(*(result.out if each is OUT else each for each in values))
    assert result.address
    return result


def got(ctype, call, *values):
    """The same for a number or a structure."""
    result = ctype()
    values = values if any(each is OUT for each in values) else (*values, OUT)
    call(*(byref(result) if each is OUT else each for each in values))
    return result.value if isinstance(result, ctypes._SimpleCData) else result


def floats(*values):
    return (c_float * len(values))(*values)


def dwords(*values):
    return (c_uint32 * len(values))(*values)


def contents(buffer):
    return ctypes.string_at(buffer.GetBufferPointer(), buffer.GetBufferSize())


def references(interface):
    interface.AddRef()
    return interface.Release()


def present_parameters(side=16):
    return D3DPRESENT_PARAMETERS(
        side, side, D3DFMT_A8R8G8B8, SwapEffect=D3DSWAPEFFECT_COPY, Windowed=True, EnableAutoDepthStencil=True,
        AutoDepthStencilFormat=D3DFMT_D24S8,
    )  # fmt: skip


def new_device(flags=D3DCREATE_HARDWARE_VERTEXPROCESSING):
    d3d = Com("IDirect3D9", d3d9.Direct3DCreate9(D3D_SDK_VERSION))
    device = made("IDirect3DDevice9", d3d.CreateDevice, 0, D3DDEVTYPE_HAL, None, flags, byref(present_parameters()))
    d3d.Release()
    return device


def texels(surface):
    """Rows of ``D3DCOLOR``s."""
    size = got(D3DSURFACE_DESC, surface.GetDesc)
    locked = got(D3DLOCKED_RECT, surface.LockRect, OUT, None, D3DLOCK_READONLY)
    rows = [list((c_uint32 * size.Width).from_address(locked.pBits + y * locked.Pitch)) for y in range(size.Height)]
    surface.UnlockRect()
    return rows


def plain_surface(device, side=16, pool=D3DPOOL_SYSTEMMEM):
    return made("IDirect3DSurface9", device.CreateOffscreenPlainSurface, side, side, D3DFMT_A8R8G8B8, pool, OUT, None)


def picture(device, target=None):
    target = target or made("IDirect3DSurface9", device.GetRenderTarget, 0)
    copy = plain_surface(device, got(D3DSURFACE_DESC, target.GetDesc).Width)
    device.GetRenderTargetData(target, copy)
    rows = texels(copy)
    copy.Release()
    target.Release()
    return rows


def implemented(*methods):
    """A COM object of the application's own, with these C functions in its slots."""
    slots = (c_void_p * len(methods))(*(cast(each, c_void_p) for each in methods))
    pointer = ctypes.pointer(ctypes.pointer(slots))
    pointer.methods = methods
    return pointer


def once(test):
    """A test that ``assert_covers`` need not run again."""
    run = functools.cache(test)
    return functools.wraps(test)(lambda: run())


def assert_covers(tests, *sections, functions=lambda name: True):
    """Runs a module's tests, and sees that they call every row of these sections."""
    for name, test in list(tests.items()):
        if name.startswith("test_") and hasattr(test, "__wrapped__"):
            test()
    rows = [(name, each) for name in sections for each in table()[name] if name[0] == "I" or functions(each.name)]
    missed = [f"{name}.{each.name}" for name, each in rows if id(each) not in _called]
    assert not missed, missed
