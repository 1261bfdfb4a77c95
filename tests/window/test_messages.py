"""Messages as Win32 packs them, window procedures, and the key state that goes with a message."""

import ctypes
import re
from ctypes import wintypes
from pathlib import Path

import pytest

from d3d2gl import *


def delivered(window, *messages):
    for message in messages:
        window.post(message)
    window.pump()
    return [(message.message, message.wParam, message.lParam) for message in window.messages]


def press(*keys):
    return [MSG(WM_KEYDOWN, key) for key in keys] + [MSG(WM_KEYUP, key) for key in reversed(keys)]


def click(x=0, y=0):
    return MSG(WM_LBUTTONDOWN, x=x, y=y), MSG(WM_LBUTTONUP, x=x, y=y)


def test_a_keys_lparam_has_its_count_scan_code_and_flags(window):
    held = MSG(WM_KEYDOWN, VK_LEFT, repeat=True)
    assert delivered(window, *press(ord("A")), held, MSG(WM_CHAR, char="é")) == [
        (WM_KEYDOWN, 0x41, 0x001E0001),
        (WM_KEYUP, 0x41, 0xC01E0001),
        (WM_KEYDOWN, 0x25, 0x414B0001),
        (WM_CHAR, 0xE9, 1),
    ]


def test_alt_and_f10_make_system_keys(window):
    assert delivered(window, *press(VK_LMENU, VK_RETURN)) == [
        (WM_SYSKEYDOWN, VK_MENU, 0x20380001),
        (WM_SYSKEYDOWN, VK_RETURN, 0x201C0001),
        (WM_SYSKEYUP, VK_RETURN, 0xE01C0001),
        (WM_KEYUP, VK_MENU, 0xC0380001),
    ]
    for key in (VK_F10, VK_RMENU):
        assert [each[0] for each in delivered(window, *press(key))] == [WM_SYSKEYDOWN, WM_SYSKEYUP]
    assert [each[0] for each in delivered(window, *press(VK_LCONTROL, VK_LMENU))] == [WM_KEYDOWN] * 2 + [WM_KEYUP] * 2


def test_mouse_messages_carry_the_buttons_and_modifiers(window):
    messages = delivered(
        window,
        MSG(WM_KEYDOWN, VK_RSHIFT),
        MSG(WM_RBUTTONDOWN, x=3, y=4),
        MSG(WM_MOUSEMOVE, x=-2, y=300),
        MSG(WM_RBUTTONUP, x=0, y=0),
        MSG(WM_XBUTTONDOWN, VK_XBUTTON2),
        MSG(WM_MOUSEWHEEL, wheel=-120),
    )
    assert messages[1:] == [
        (WM_RBUTTONDOWN, 0x06, 0x00040003),
        (WM_MOUSEMOVE, 0x06, 0x012CFFFE),
        (WM_RBUTTONUP, 0x04, 0),
        (WM_XBUTTONDOWN, 0x00020044, 0),
        (WM_MOUSEWHEEL, 0xFF880044, 0),
    ]
    assert {message.hwnd for message in window.messages} == {window}


def test_macros():
    assert (LOWORD(0x012CFFFE), HIWORD(0x012CFFFE), GET_X_LPARAM(0x012CFFFE)) == (0xFFFE, 300, -2)
    assert (GET_WHEEL_DELTA_WPARAM(0xFF880044), GET_KEYSTATE_WPARAM(0xFF880044)) == (-120, 0x44)
    assert (MAKELPARAM(-2, 300), MAKEWORD(1, 2), HIBYTE(0x31234), LOBYTE(-1)) == (0x012CFFFE, 0x201, 0x12, 255)
    assert MAKEPOINTS(0xFFFF0002) == POINT(2, -1)


def test_a_message_made_from_parameters_has_the_named_fields():
    assert MSG(WM_KEYDOWN, wParam=VK_UP, lParam=1 << 30) == MSG(WM_KEYDOWN, VK_UP, repeat=True)
    assert MSG(WM_XBUTTONUP, wParam=XBUTTON2 << 16, lParam=0x2FFFF) == MSG(WM_XBUTTONUP, VK_XBUTTON2, x=-1, y=2)
    assert MSG(WM_SIZE, lParam=MAKELPARAM(64, 48)) == MSG(WM_SIZE, width=64, height=48)


def test_double_clicks_need_the_style_and_a_quick_second_press_nearby(window):
    def presses(window, *messages):
        return [each[0] for each in delivered(window, *messages) if each[0] != WM_LBUTTONUP]

    assert presses(window, *click(), *click()) == [WM_LBUTTONDOWN] * 2
    styled = Window(double_clicks=True)
    assert presses(styled, *click(), *click(2, 1), *click()) == [WM_LBUTTONDOWN, WM_LBUTTONDBLCLK, WM_LBUTTONDOWN]
    assert presses(styled, *click(9, 9)) == [WM_LBUTTONDOWN]
    Sleep(GetDoubleClickTime() + 1)
    assert presses(styled, *click(9, 9)) == [WM_LBUTTONDOWN]


def test_key_state_is_that_of_the_message_at_hand(window):
    for message in (MSG(WM_KEYDOWN, VK_LCONTROL), *click(), MSG(WM_KEYUP, VK_LCONTROL), *click(), *press(VK_CAPITAL)):
        window.post(message)
    assert GetKeyState(VK_CAPITAL) == 0
    window.pump()
    assert [GetKeyState(VK_CONTROL) < 0 for each in window.messages if each.message == WM_LBUTTONDOWN] == [True, False]
    assert (GetKeyState(VK_CAPITAL), GetKeyState(VK_CONTROL) & 0x8000) == (1, 0)
    delivered(window, *press(VK_CAPITAL), MSG(WM_KEYDOWN, ord("W")))
    keys = (ctypes.c_ubyte * 256)()
    GetKeyboardState(keys)
    assert (keys[VK_CAPITAL], keys[ord("W")], GetKeyState("w") & 0xFFFF) == (0, 0x81, 0xFF81)


def test_a_window_procedure_ports_as_it_is(clock):
    seen = []

    def WndProc(hwnd, msg, wParam, lParam):
        seen.append(msg)
        if msg == WM_DESTROY:
            PostQuitMessage(7)
            return 0
        if msg == WM_KEYDOWN and wParam == VK_ESCAPE:
            PostMessage(hwnd, WM_CLOSE, 0, 0)
        return DefWindowProc(hwnd, msg, wParam, lParam)

    window = Window(procedure=WndProc)
    window.post(MSG(WM_KEYDOWN, VK_ESCAPE))
    assert [window.pump(), window.pump(), window.exit_code] == [True, False, 7]
    assert seen == [WM_CREATE, WM_SIZE, WM_PAINT, WM_KEYDOWN, WM_CLOSE, WM_DESTROY]
    assert [(each.message, each.wParam) for each in window.messages] == [(WM_CLOSE, 0), (WM_DESTROY, 0), (WM_QUIT, 7)]


def test_a_procedure_can_refuse_to_close_and_is_served_by_any_loop(window):
    seen = []
    stubborn = Window(procedure=lambda hwnd, *message: seen.append(message) or 5)
    stubborn.post(MSG(WM_CLOSE))
    assert window.pump() and stubborn.is_open and seen[-1] == (WM_CLOSE, 0, 0)
    assert SendMessage(stubborn, WM_USER + 1, 2, -3) == 5 and seen[-1] == (WM_USER + 1, 2, -3)


def test_a_posted_key_is_not_pressed(window):
    PostMessage(window, WM_KEYDOWN, VK_UP, 0)
    assert window.pump() and window.messages == [MSG(WM_KEYDOWN, VK_UP)] and not GetAsyncKeyState(VK_UP)


def test_the_window_with_the_capture_gets_the_mouse(window):
    other = Window()
    assert (SetCapture(window), GetCapture()) == (None, window)
    assert delivered(other, MSG(WM_MOUSEMOVE, x=1, y=2)) == []
    ReleaseCapture()
    assert delivered(window) == [(WM_MOUSEMOVE, 0, 0x20001), (WM_CAPTURECHANGED, 0, 0)] and GetCapture() is None


def test_each_loop_sees_its_own_messages_though_another_fetched_them(clock):
    windows = first, second = Window(procedure=DefWindowProc), Window(procedure=DefWindowProc)
    first.pump(), second.pump()
    first.resize(100, 50), second.resize(100, 50)
    for expected in ((True, [MSG(WM_SIZE, width=100, height=50)]), (False, [])):
        first.pump(), second.pump()
        assert [(window.resized, window.messages) for window in windows] == [expected] * 2


@pytest.mark.parametrize("is_destroyed", [True, False])
def test_what_is_held_when_a_window_goes_is_released(clock, is_destroyed):
    launcher, keyboard = Window(), DirectInput8Create().CreateDevice(GUID_SysKeyboard)
    keyboard.SetDataFormat(c_dfDIKeyboard), keyboard.Acquire()
    launcher.post(MSG(WM_KEYDOWN, VK_RETURN)), launcher.post(MSG(WM_LBUTTONDOWN))
    assert keyboard.GetDeviceState()[DIK_RETURN]
    if is_destroyed:
        launcher.destroy()
    del launcher
    assert Window().pump()
    assert [GetAsyncKeyState(key) & 0x8000 for key in (VK_RETURN, VK_LBUTTON)] == [0, 0]
    assert not keyboard.GetDeviceState()[DIK_RETURN]


def test_full_screen_is_the_screens_size(window):
    parameters = D3DPRESENT_PARAMETERS(640, 480, D3DFMT_X8R8G8B8, SwapEffect=D3DSWAPEFFECT_DISCARD)
    device = Direct3DCreate9().CreateDevice(0, D3DDEVTYPE_HAL, window, D3DCREATE_HARDWARE_VERTEXPROCESSING, parameters)
    assert (GetSystemMetrics(SM_CXSCREEN), GetSystemMetrics(SM_CYSCREEN)) == (640, 480)
    device.Release()
    assert GetSystemMetrics(SM_CXSCREEN) == 1920


def test_metrics_and_rectangles(window):
    mode = Direct3DCreate9().GetAdapterDisplayMode(0)
    assert [GetSystemMetrics(index) for index in (SM_CXSCREEN, SM_CYSCREEN, 9999)] == [mode.Width, mode.Height, 0]
    assert GetWindowRect(window) == RECT(0, 0, 320, 200) and GetFocus() is window
    assert ScreenToClient(window, ctypes.byref(wintypes.POINT(3, 4))) == POINT(3, 4)


def test_a_short_buffer_for_the_keyboard_is_refused(window):
    with pytest.raises(D3DError, match="255 bytes"):
        GetKeyboardState(bytearray(255))


def test_the_manuals_examples_run(clock, monkeypatch):
    def pump_with_escape(window, pump=Window.pump):
        window.post(MSG(WM_KEYDOWN, VK_ESCAPE))
        return pump(window)

    monkeypatch.setattr(Window, "pump", pump_with_escape)
    page = (Path(__file__).parents[2] / "docs/input.md").read_text(encoding="utf-8")
    with_procedure, with_direct_input = re.findall(r"^```python\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    exec(with_procedure, names := {})
    assert not names["window"].is_open
    Window().post(MSG(WM_KEYUP, VK_ESCAPE))
    exec(with_direct_input, names)
    assert names["count"].value == 1
