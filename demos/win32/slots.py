"""A lit teapot, written for Windows' own DLLs with nothing but ctypes. It calls methods by their slot numbers.

Run it with `python -m d3d2gl run --win32 slots.py`. Space switches to wireframe, and Escape ends it.
"""

from ctypes import (
    HRESULT,
    POINTER,
    WINFUNCTYPE,
    Structure,
    WinError,
    byref,
    c_float,
    c_int,
    c_void_p,
    cast,
    oledll,
    windll,
)
from ctypes.wintypes import BOOL, DWORD, HANDLE, HWND, LPARAM, LPCWSTR, MSG, UINT, ULONG, WPARAM

WM_DESTROY, WM_QUIT, WM_KEYDOWN, VK_ESCAPE, VK_SPACE = 0x2, 0x12, 0x100, 0x1B, 0x20
WS_OVERLAPPEDWINDOW, WS_VISIBLE, CW_USEDEFAULT, PM_REMOVE = 0xCF0000, 0x10000000, -0x80000000, 1
D3DTS_VIEW, D3DTS_PROJECTION, D3DTS_WORLD, D3DRS_FILLMODE, D3DRS_SPECULARENABLE = 2, 3, 256, 8, 29
WIREFRAME, SOLID, D3DLIGHT_DIRECTIONAL, D3DFMT_D16, TARGET_AND_DEPTH = 2, 3, 3, 80, 3

WNDPROC = WINFUNCTYPE(LPARAM, HWND, UINT, WPARAM, LPARAM)
Vector, Colour, Matrix = c_float * 3, c_float * 4, c_float * 16


class WNDCLASS(Structure):
    _fields_ = [
        ("style", UINT), ("lpfnWndProc", WNDPROC), ("cbClsExtra", c_int), ("cbWndExtra", c_int), ("hInstance", HANDLE),
        ("hIcon", HANDLE), ("hCursor", HANDLE), ("hbrBackground", HANDLE), ("lpszMenuName", LPCWSTR),
        ("lpszClassName", LPCWSTR),
    ]  # fmt: skip


class D3DPRESENT_PARAMETERS(Structure):
    _fields_ = [
        ("BackBuffer", UINT * 6), ("SwapEffect", UINT), ("hDeviceWindow", HWND), ("Windowed", BOOL),
        ("EnableAutoDepthStencil", BOOL), ("AutoDepthStencilFormat", UINT), ("Others", UINT * 3),
    ]  # fmt: skip


class D3DLIGHT9(Structure):
    _fields_ = [
        ("Type", UINT), ("Diffuse", Colour), ("Specular", Colour), ("Ambient", Colour), ("Position", Vector),
        ("Direction", Vector), ("Others", c_float * 7),
    ]  # fmt: skip


class D3DMATERIAL9(Structure):
    _fields_ = [*((name, Colour) for name in ("Diffuse", "Ambient", "Specular", "Emissive")), ("Power", c_float)]


def method(slot, *argtypes, restype=HRESULT):
    prototype = WINFUNCTYPE(restype, c_void_p, *argtypes)
    return lambda this, *values: prototype(cast(this, POINTER(POINTER(c_void_p)))[0][slot])(this, *values)


Release = method(2, restype=ULONG)
CreateDevice = method(16, UINT, UINT, HWND, DWORD, c_void_p, c_void_p)
Present = method(17, c_void_p, c_void_p, HWND, c_void_p)
BeginScene, EndScene = method(41), method(42)
Clear = method(43, DWORD, c_void_p, DWORD, DWORD, c_float, DWORD)
SetTransform, SetMaterial = method(44, UINT, c_void_p), method(49, c_void_p)
SetLight, LightEnable = method(51, DWORD, c_void_p), method(53, DWORD, BOOL)
SetRenderState = method(57, UINT, DWORD)
DrawSubset = method(3, DWORD)

user32, d3d9, d3dx9 = windll.user32, windll.d3d9, windll.d3dx9_43
user32.DefWindowProcW.argtypes, user32.DefWindowProcW.restype = (HWND, UINT, WPARAM, LPARAM), LPARAM
d3d9.Direct3DCreate9.restype = c_void_p
fill_mode = SOLID


@WNDPROC
def procedure(hwnd, message, wParam, lParam):
    global fill_mode
    if message == WM_KEYDOWN and wParam == VK_SPACE:
        fill_mode = SOLID + WIREFRAME - fill_mode
    elif message == WM_KEYDOWN and wParam == VK_ESCAPE:
        user32.DestroyWindow(hwnd)
    elif message == WM_DESTROY:
        user32.PostQuitMessage(0)
    return user32.DefWindowProcW(hwnd, message, wParam, lParam)


def pump():
    message = MSG()
    while user32.PeekMessageW(byref(message), None, 0, 0, PM_REMOVE):
        if message.message == WM_QUIT:
            return False
        user32.TranslateMessage(byref(message))
        user32.DispatchMessageW(byref(message))
    return True


if not user32.RegisterClassW(byref(WNDCLASS(lpfnWndProc=procedure, lpszClassName="Teapot"))):
    raise WinError()
place = CW_USEDEFAULT, CW_USEDEFAULT, 640, 480
window = user32.CreateWindowExW(0, "Teapot", "Teapot", WS_OVERLAPPEDWINDOW | WS_VISIBLE, *place, None, None, None, None)

d3d, device, teapot, matrix = c_void_p(d3d9.Direct3DCreate9(32)), c_void_p(), c_void_p(), Matrix()
parameters = D3DPRESENT_PARAMETERS(
    SwapEffect=1, Windowed=True, EnableAutoDepthStencil=True, AutoDepthStencilFormat=D3DFMT_D16
)
CreateDevice(d3d, 0, 1, window, 0x40, byref(parameters), byref(device))
oledll.d3dx9_43.D3DXCreateTeapot(device, byref(teapot), None)

d3dx9.D3DXMatrixLookAtLH(matrix, Vector(0, 1.6, -4), Vector(0, 0, 0), Vector(0, 1, 0))
SetTransform(device, D3DTS_VIEW, matrix)
d3dx9.D3DXMatrixPerspectiveFovLH(matrix, *map(c_float, (0.7, 4 / 3, 1, 20)))
SetTransform(device, D3DTS_PROJECTION, matrix)
white, copper = Colour(1, 1, 1, 1), Colour(0.9, 0.45, 0.2, 1)
sun = D3DLIGHT9(D3DLIGHT_DIRECTIONAL, white, white, Colour(0.2, 0.2, 0.3), Direction=Vector(0.6, -0.6, 0.5))
SetLight(device, 0, byref(sun))
LightEnable(device, 0, True)
SetMaterial(device, byref(D3DMATERIAL9(copper, copper, white, Power=30)))
SetRenderState(device, D3DRS_SPECULARENABLE, True)

start = windll.winmm.timeGetTime()
while pump():
    Clear(device, 0, None, TARGET_AND_DEPTH, 0xFF101424, 1.0, 0)
    BeginScene(device)
    d3dx9.D3DXMatrixRotationY(matrix, c_float((windll.winmm.timeGetTime() - start) / 1000))
    SetTransform(device, D3DTS_WORLD, matrix)
    SetRenderState(device, D3DRS_FILLMODE, fill_mode)
    DrawSubset(teapot, 0)
    EndScene(device)
    Present(device, None, None, None, None)

for interface in (teapot, device, d3d):
    Release(interface)
