"""What a call costs through --win32, beyond the same call made directly. Times are microseconds.

Usage: python benchmarks/win32.py

The application's arguments are ready, as are its function pointers in the column "slot".
"""

import timeit
from ctypes import POINTER, byref, c_float, c_uint32, c_void_p, cast

from common import fastest, new_device

from d3d2gl import *
from d3d2gl import d3dx
from d3d2gl.win32 import comtypes, libraries
from d3d2gl.win32.com import objects
from d3d2gl.win32.com.signatures import table
from d3d2gl.win32.errors import HRESULT
from d3d2gl.win32.prototypes import WINFUNCTYPE

CALLS = 500
device = new_device()
texture = device.CreateTexture(4, 4, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
buffer = device.CreateVertexBuffer(60, 0, D3DFVF_XYZRHW, D3DPOOL_MANAGED)
source = "float4x4 World; technique T { pass { } }"
effect = d3dx.D3DXCreateEffect(device, source, len(source))[0]
world, matrix, floats = effect.GetParameterByName(None, "World"), d3dx.D3DXMatrixIdentity(), (c_float * 16)()
device.SetStreamSource(0, buffer, 0, 16)
device.SetFVF(D3DFVF_XYZRHW)
device.BeginScene()


def pointer(target):
    return c_void_p(objects.hand_over(target))


pointer(effect)
handle = c_void_p(objects.owner_of(effect).handle_for(world))
UINT, MATRIX = c_uint32, POINTER(D3DMATRIX)
#: The object, the method, its types in C, and its arguments in C and in Python
METHODS = [
    (device, "SetRenderState", [UINT, UINT], [D3DRS_ZENABLE, 1], [D3DRS_ZENABLE, 1]),
    (device, "SetTexture", [UINT, c_void_p], [0, pointer(texture)], [0, texture]),
    (device, "SetTransform", [UINT, MATRIX], [D3DTS_WORLD, byref(matrix)], [D3DTS_WORLD, matrix]),
    (device, "SetVertexShaderConstantF", [UINT, POINTER(c_float), UINT], [0, floats, 4], [0, bytes(floats), 4]),
    (device, "GetRenderState", [UINT, POINTER(UINT)], [D3DRS_ZENABLE, byref(UINT())], [D3DRS_ZENABLE]),
    (device, "DrawPrimitive", [UINT] * 3, [D3DPT_TRIANGLELIST, 0, 1], [D3DPT_TRIANGLELIST, 0, 1]),
    (buffer, "Lock", [UINT, UINT, POINTER(c_void_p), UINT], [0, 0, byref(c_void_p()), 0], [0, 0, 0]),
    (effect, "SetMatrix", [c_void_p, MATRIX], [handle, byref(matrix)], [world, matrix]),
]


def report(name, *calls):
    """Each call is a function and its arguments. The first is the direct one."""
    timers = []
    for function, *values in calls:
        names = {f"v{at}": value for at, value in enumerate(values)}
        timer = timeit.Timer(f"function({', '.join(names)})", globals={"function": function, **names})
        timers.append(lambda timer=timer: timer.timeit(CALLS))
    direct, *others = (seconds / CALLS * 1e6 for seconds in fastest(*timers, seconds=3))
    print(f"{name:26}{direct:8.2f}", *(f"{each - direct:+9.2f}" for each in others))


print(f"{'':26}{'direct':>8}{'slot':>10}{'STDMETHOD':>10}{'COMMETHOD':>10}{'prototype':>10}")
for target, name, types, in_c, in_python in METHODS:
    slot = [each.name for each in table()[type(target).__name__]].index(name)
    this = pointer(target)
    by_slot = WINFUNCTYPE(c_uint32, c_void_p, *types)(cast(this, POINTER(POINTER(c_void_p)))[0][slot])
    calls = [(getattr(target, name), *in_python), (by_slot, this, *in_c)]
    flagged = [(["in"], each, None) for each in types]
    for declared in comtypes.STDMETHOD(HRESULT, name, types), comtypes.COMMETHOD([], HRESULT, name, *flagged):

        class Interface(comtypes.IUnknown):
            _methods_ = [comtypes.STDMETHOD(None, "unused")] * (slot - 3) + [declared]

        calls.append((getattr(comtypes.pointer_type(Interface)(pointer(target).value), name), *in_c))
        target.AddRef()
    report(name, *calls, (WINFUNCTYPE(HRESULT, *types)(slot, name), this, *in_c))

print(f"{'':34}{'windll':>10}")
dll, out = libraries.Library("d3dx9_43"), byref(D3DMATRIX())
report("D3DXMatrixRotationY", (d3dx.D3DXMatrixRotationY, 0.5), (dll.D3DXMatrixRotationY, out, c_float(0.5)))
pair = byref(matrix), byref(matrix)
report("D3DXMatrixMultiply", (d3dx.D3DXMatrixMultiply, matrix, matrix), (dll.D3DXMatrixMultiply, out, *pair))
