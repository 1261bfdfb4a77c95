"""Win32's calls in C's own form."""

import ctypes
from ctypes import byref, wintypes

import pytest

from d3d2gl import *


def test_rectangles_and_points_are_filled_in(window):
    window.position, rect, point = (10, 20), wintypes.RECT(), POINT()
    assert GetClientRect(window, byref(rect)) and (rect.left, rect.right, rect.bottom) == (0, 320, 200)
    assert GetWindowRect(window, rect) and (rect.left, rect.right, rect.bottom) == (10, 330, 220)
    SetCursorPos(15, 27)
    assert GetCursorPos(ctypes.pointer(point)) and point == POINT(15, 27)


def test_counters_are_filled_in_and_succeed_at_time_zero(clock):
    count, frequency = LARGE_INTEGER(5), wintypes.LARGE_INTEGER()
    assert QueryPerformanceCounter(byref(count)) and count.QuadPart == 0
    Sleep(250)
    assert QueryPerformanceCounter(count) and QueryPerformanceFrequency(byref(frequency))
    assert count.QuadPart / frequency.value == 0.25


def test_a_message_in_windows_order(window):
    message = MSG(window, WM_LBUTTONDOWN, MK_LBUTTON, MAKELPARAM(3, 4), 99)
    assert (message.hwnd, message.wParam, message.time) == (window, MK_LBUTTON, 99)
    assert message == MSG(WM_LBUTTONDOWN, x=3, y=4)
    assert MSG(None, WM_KEYDOWN, VK_ESCAPE, 0) == MSG(0, WM_KEYDOWN, VK_ESCAPE) == MSG(WM_KEYDOWN, VK_ESCAPE)
    assert (MSG().message, MSG(hwnd=window, message=WM_CLOSE).hwnd) == (0, window)
    with pytest.raises(TypeError, match="hwnd must be a Window or None"):
        MSG(1234, WM_KEYDOWN, VK_ESCAPE, 0)


def test_a_window_goes_into_the_applications_own_structure_as_a_number(window):
    class Target(ctypes.Structure):
        _fields_ = [("window", HWND)]

    handle = Target(int(window)).window
    SetWindowText(HWND(handle), "Found")
    assert window.title == "Found" and GetClientRect(handle) == RECT(0, 0, 320, 200)
    parameters = D3DPRESENT_PARAMETERS(Windowed=True, SwapEffect=D3DSWAPEFFECT_DISCARD)
    device = Direct3DCreate9().CreateDevice(0, D3DDEVTYPE_HAL, handle, D3DCREATE_HARDWARE_VERTEXPROCESSING, parameters)
    assert device.GetViewport().Width == 320 and device.GetCreationParameters().hFocusWindow is window


def test_rectangles_are_changed_in_place():
    rect = RECT()
    assert SetRect(byref(rect), 1, 2, 5, 8) and OffsetRect(rect, 10, -1) and InflateRect(rect, 1, 2)
    assert EqualRect(rect, (10, -1, 16, 9))
    assert [PtInRect(rect, point) for point in ((10, -1), (15, 8), (16, 8), (15, 9))] == [True, True, False, False]
    assert IntersectRect(rect, rect, (0, 0, 12, 99)) and rect == RECT(10, 0, 12, 9)
    assert UnionRect(rect, rect, (20, 20, 30, 30)) and rect == RECT(10, 0, 30, 30)
    assert UnionRect(rect, (-9, -9, -9, 0), rect) and rect == RECT(10, 0, 30, 30)
    assert not IntersectRect(rect, rect, (30, 0, 40, 9)) and rect == RECT() and IsRectEmpty(rect)
    assert not UnionRect(rect, (1, 1, 1, 1), (2, 2, 0, 0))


def test_the_virtual_clipboard_is_shared(window):
    assert window.clipboard == ""
    window.clipboard = "é漢"
    assert Window().clipboard == "é漢"
