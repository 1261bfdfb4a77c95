"""A stopwatch that floats over the desktop, written for Windows on comtypes, which releases its pointers.

Run it with `python -m d3d2gl run --win32 overlay.py`. The mouse passes through it, and it ends after a minute.
"""

import math
from ctypes import (
    HRESULT,
    POINTER,
    WINFUNCTYPE,
    Structure,
    WinError,
    byref,
    c_char_p,
    c_float,
    c_int,
    c_void_p,
    oledll,
    windll,
)
from ctypes.wintypes import BOOL, DWORD, HANDLE, HWND, LPARAM, MSG, RECT, UINT, WPARAM

from comtypes import GUID, STDMETHOD, IUnknown

WM_DESTROY, WM_TIMER, WS_POPUP, SW_SHOWNOACTIVATE = 0x2, 0x113, 0x80000000, 4
WS_EX_TOPMOST, WS_EX_TRANSPARENT, WS_EX_LAYERED = 0x8, 0x20, 0x80000
D3DFMT_A8R8G8B8, D3DCLEAR_TARGET, DT_CENTER = 21, 1, 1
SIDE = 240
WNDPROC = WINFUNCTYPE(LPARAM, HWND, UINT, WPARAM, LPARAM)


class WNDCLASS(Structure):
    _fields_ = [
        ("style", UINT), ("lpfnWndProc", WNDPROC), ("extra", c_int * 2), ("handles", HANDLE * 4),
        ("lpszMenuName", c_char_p), ("lpszClassName", c_char_p),
    ]  # fmt: skip


class D3DPRESENT_PARAMETERS(Structure):
    _fields_ = [
        ("Size", UINT * 2), ("BackBufferFormat", UINT), ("Counts", UINT * 3), ("SwapEffect", UINT),
        ("hDeviceWindow", HWND), ("Windowed", BOOL), ("Others", UINT * 5),
    ]  # fmt: skip


def unused(count):
    """Slots that a whole binding would name."""
    return [STDMETHOD(HRESULT, "unused")] * count


class IDirect3DDevice9(IUnknown):
    _iid_ = GUID("{D0223B96-BF7A-43FD-92BD-A43B0D82B9EB}")
    _methods_ = [
        *unused(14),
        STDMETHOD(HRESULT, "Present", [POINTER(RECT), POINTER(RECT), HWND, c_void_p]),
        *unused(23),
        STDMETHOD(HRESULT, "BeginScene"),
        STDMETHOD(HRESULT, "EndScene"),
        STDMETHOD(HRESULT, "Clear", [DWORD, c_void_p, DWORD, DWORD, c_float, DWORD]),
    ]


class IDirect3D9(IUnknown):
    _iid_ = GUID("{81BDCBCA-64D4-426D-AE8D-AD0147F4275C}")
    _methods_ = [
        *unused(13),
        STDMETHOD(HRESULT, "CreateDevice", [UINT, UINT, HWND, DWORD, c_void_p, POINTER(POINTER(IDirect3DDevice9))]),
    ]


class ID3DXLine(IUnknown):
    _iid_ = GUID("{D379BA7F-9042-4AC4-9F5E-58192A4C6BD8}")
    _methods_ = [
        *unused(2),
        STDMETHOD(HRESULT, "Draw", [c_void_p, DWORD, DWORD]),
        *unused(5),
        STDMETHOD(HRESULT, "SetWidth", [c_float]),
        *unused(1),
        STDMETHOD(HRESULT, "SetAntialias", [BOOL]),
    ]


class ID3DXFont(IUnknown):
    _iid_ = GUID("{D79DBB70-5F21-4D36-BBC2-FF525C213CDC}")
    _methods_ = [*unused(11), STDMETHOD(c_int, "DrawTextA", [c_void_p, c_char_p, c_int, POINTER(RECT), DWORD, DWORD])]


class Stopwatch:
    def __init__(self, window):
        windll.d3d9.Direct3DCreate9.restype = POINTER(IDirect3D9)
        d3d = windll.d3d9.Direct3DCreate9(32)
        self.device, self.line, self.font = POINTER(IDirect3DDevice9)(), POINTER(ID3DXLine)(), POINTER(ID3DXFont)()
        parameters = D3DPRESENT_PARAMETERS(BackBufferFormat=D3DFMT_A8R8G8B8, SwapEffect=1, Windowed=True)
        d3d.CreateDevice(0, 1, window, 0x40, byref(parameters), byref(self.device))
        oledll.d3dx9_43.D3DXCreateLine(self.device, byref(self.line))
        oledll.d3dx9_43.D3DXCreateFontA(self.device, 36, 0, 700, 1, 0, 0, 0, 0, 0, b"Arial", byref(self.font))
        self.line.SetAntialias(True)
        self.start = windll.kernel32.GetTickCount()

    def ray(self, seconds, inner, outer, width, colour):
        angle = seconds * math.tau / 60
        ends = [SIDE / 2 + radius * part for radius in (inner, outer) for part in (math.sin(angle), -math.cos(angle))]
        self.line.SetWidth(width)
        self.line.Draw((c_float * 4)(*ends), 2, colour)

    def draw(self):
        seconds = (windll.kernel32.GetTickCount() - self.start) / 1000
        self.device.Clear(0, None, D3DCLEAR_TARGET, 0, 1.0, 0)  # Where alpha stays zero, the desktop shows.
        self.device.BeginScene()
        for mark in range(60):
            self.ray(mark, *((100, 112, 2) if mark % 5 else (88, 112, 5)), 0xFF40C0FF)
        self.ray(seconds, -12, 84, 4, 0xFFFF5040)
        self.font.DrawTextA(None, b"%.1f" % seconds, -1, RECT(0, 144, SIDE, SIDE), DT_CENTER, 0xFFFFFFFF)
        self.device.EndScene()
        self.device.Present(None, None, None, None)
        return seconds


@WNDPROC
def procedure(hwnd, message, wParam, lParam):
    if message == WM_TIMER and stopwatch.draw() >= 60:
        user32.DestroyWindow(hwnd)
    elif message == WM_DESTROY:
        user32.PostQuitMessage(0)
    return user32.DefWindowProcA(HWND(hwnd), message, WPARAM(wParam), LPARAM(lParam))


user32 = windll.user32
if not user32.RegisterClassA(byref(WNDCLASS(lpfnWndProc=procedure, lpszClassName=b"Stopwatch"))):
    raise WinError()
style, place = WS_EX_TOPMOST | WS_EX_TRANSPARENT | WS_EX_LAYERED, (user32.GetSystemMetrics(0) - SIDE - 40, 40)
window = user32.CreateWindowExA(style, b"Stopwatch", b"Stopwatch", DWORD(WS_POPUP), *place, SIDE, SIDE, *[None] * 4)
oledll.dwmapi.DwmExtendFrameIntoClientArea(window, byref(RECT(-1, -1, -1, -1)))
stopwatch = Stopwatch(window)
user32.ShowWindow(window, SW_SHOWNOACTIVATE)
user32.SetTimer(window, 1, 33, None)

message = MSG()
while user32.GetMessageA(byref(message), None, 0, 0) > 0:
    user32.DispatchMessageA(byref(message))
