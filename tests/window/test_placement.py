"""Showing, moving and sizing, on a virtual desktop. The real screens' part is in ``screen_scenarios.py``."""

import ctypes

import pytest

from d3d2gl import *


def test_a_window_starts_where_it_is_told(clock):
    window = Window(100, 50, position=(30, 40), borderless=True, topmost=True)
    assert GetWindowRect(window) == RECT(30, 40, 130, 90) and ClientToScreen(window, (1, 2)) == POINT(31, 42)
    assert (window.borderless, window.topmost, window.transparent, window.click_through) == (True, True, False, False)


def test_moving_and_sizing_send_their_messages(window):
    assert MoveWindow(window, 10, 20, 300, 100, True)
    window.pump()
    assert window.messages == [MSG(WM_MOVE, x=10, y=20), MSG(WM_SIZE, width=300, height=100)]
    SetWindowPos(window, None, 5, 6, 0, 0, SWP_NOSIZE)
    SetWindowPos(window, HWND_TOP, 0, 0, -3, 70, SWP_NOMOVE)
    assert GetWindowRect(window) == RECT(5, 6, 6, 76)


@pytest.mark.parametrize("topmost", [HWND_TOPMOST, ctypes.c_void_p(-1), 0xFFFFFFFF])
def test_topmost_is_set_and_cleared_unless_the_order_is_to_stay(window, topmost):
    keep = SWP_NOMOVE | SWP_NOSIZE
    steps = [(topmost, SWP_NOZORDER, False), (topmost, 0, True), (HWND_TOP, 0, True), (HWND_NOTOPMOST, 0, False)]
    for after, flags, expected in steps:
        SetWindowPos(window, after, 0, 0, 0, 0, keep | flags)
        assert window.topmost is expected


def test_showing_a_hidden_window_activates_it(window):
    hidden = Window(visible=False)
    assert GetFocus() is window and not IsWindowVisible(hidden)
    assert ShowWindow(hidden, SW_SHOWNA) is False and GetFocus() is window
    assert ShowWindow(hidden, SW_SHOW) is True and GetFocus() is hidden
    window.pump()
    assert MSG(WM_KILLFOCUS) in window.messages
    SetWindowPos(hidden, None, 0, 0, 0, 0, SWP_HIDEWINDOW | SWP_NOMOVE | SWP_NOSIZE)
    assert IsWindow(hidden) and not IsWindowVisible(hidden) and GetFocus() is None


def test_maximising_minimising_and_restoring(window):
    steps = [(SW_MAXIMIZE, SIZE_MAXIMIZED, MAKELPARAM(1920, 1080)), (SW_MINIMIZE, SIZE_MINIMIZED, 0)]
    for command, state, size in [*steps, (SW_SHOWNORMAL, SIZE_RESTORED, MAKELPARAM(320, 200))]:
        ShowWindow(window, command)
        window.pump()
        assert [(each.wParam, each.lParam) for each in window.messages] == [(state, size)]
        assert (IsZoomed(window), IsIconic(window)) == (state == SIZE_MAXIMIZED, state == SIZE_MINIMIZED)


@pytest.mark.parametrize(("focus", "field", "is_named"), [(0, None, True), (None, 0, True), (None, None, False)])
def test_a_handle_of_zero_makes_a_headless_device_and_is_named(monkeypatch, focus, field, is_named):
    kinds = []
    monkeypatch.setattr("d3d2gl.observer.tolerate", lambda kind, message: kinds.append(kind))
    parameters = D3DPRESENT_PARAMETERS(Windowed=True, SwapEffect=D3DSWAPEFFECT_DISCARD, hDeviceWindow=field)
    device = Direct3DCreate9().CreateDevice(0, D3DDEVTYPE_HAL, focus, D3DCREATE_HARDWARE_VERTEXPROCESSING, parameters)
    assert device.GetViewport().Width == 640 and kinds == ["zero-handle"] * is_named
