"""Windows, input and clocks where there is no display."""

import os
import subprocess
import sys
import time

import pytest

from d3d2gl import *
from d3d2gl.window import display


def test_messages_arrive_once_and_in_order(window):
    messages = [MSG(WM_KEYDOWN, VK_UP), MSG(WM_CHAR, char="é")]
    for message in messages:
        window.post(message)
    assert window.pump() and window.messages == messages
    assert window.pump() and window.messages == []


def test_key_state_has_a_down_bit_and_a_struck_bit(window):
    window.post(MSG(WM_KEYDOWN, ord("W")))
    assert [GetAsyncKeyState("w") & 0xFFFF, GetAsyncKeyState(ord("W")) & 0xFFFF] == [0x8001, 0x8000]
    assert GetAsyncKeyState("W") < 0
    window.post(MSG(WM_KEYUP, ord("W")))
    window.post(MSG(WM_LBUTTONDOWN, VK_LBUTTON))
    window.post(MSG(WM_LBUTTONUP, VK_LBUTTON))
    assert [GetAsyncKeyState(key) for key in ("W", VK_LBUTTON, VK_LBUTTON)] == [0, 1, 0]


def test_shift_is_down_while_either_side_is(window):
    for message in (MSG(WM_KEYDOWN, VK_LSHIFT), MSG(WM_KEYDOWN, VK_RSHIFT), MSG(WM_KEYUP, VK_LSHIFT)):
        window.post(message)
    assert [GetAsyncKeyState(key) < 0 for key in (VK_SHIFT, VK_LSHIFT, VK_RSHIFT)] == [True, False, True]
    window.pump()
    assert {message.key for message in window.messages} == {VK_SHIFT}


def test_letters_follow_the_layout_and_digits_their_place():
    import glfw

    from d3d2gl.window.glfw_input import virtual_key

    french_a, french_6, russian_q, minus = (
        (glfw.KEY_Q, "a"),
        (glfw.KEY_6, "-"),
        (glfw.KEY_Q, "й"),
        (glfw.KEY_KP_SUBTRACT, "-"),
    )
    assert [virtual_key(*key) for key in (french_a, french_6, russian_q, minus)] == [*b"A6Q", VK_SUBTRACT]


def test_resize_is_reported_once(window):
    window.resize(100, 50)
    assert window.pump() and window.resized and window.messages == [MSG(WM_SIZE, width=100, height=50)]
    assert GetClientRect(window) == RECT(0, 0, 100, 50)
    assert window.pump() and not window.resized


def test_full_screen_gives_the_size_back(window):
    window.enter_fullscreen(800, 600, 0)
    assert (window.client_size, window.windowed_size) == ((800, 600), (320, 200))
    window.leave_fullscreen()
    assert window.client_size == (320, 200)


def test_quitting_ends_one_loop_and_closing_ends_all(window):
    PostQuitMessage(3)
    assert [window.pump(), window.pump(), window.exit_code] == [False, True, 3]
    window.post(MSG(WM_CLOSE))
    assert [window.pump(), window.pump(), window.is_open] == [False, False, False]


def test_cursor(window):
    SetCursorPos(12, 34)
    assert GetCursorPos() == POINT(12, 34) and window.mouse_position == (12, 34)
    assert [ShowCursor(show) for show in (False, False, True, True)] == [-1, -2, -1, 0]


def test_zero_sized_back_buffer_takes_the_client_size(window):
    parameters = D3DPRESENT_PARAMETERS(Windowed=True, SwapEffect=D3DSWAPEFFECT_DISCARD, hDeviceWindow=window)
    device = Direct3DCreate9(D3D_SDK_VERSION).CreateDevice(
        0, D3DDEVTYPE_HAL, None, D3DCREATE_HARDWARE_VERTEXPROCESSING, parameters
    )
    description = device.GetRenderTarget(0).GetDesc()
    assert (description.Width, description.Height) == (320, 200)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Window(0, 10), D3DError, "0x10"),
        (lambda: Window(10, 10**6), D3DError, "16384"),
        (lambda: Window("Title", 10), TypeError, "width"),
        (lambda: Window(10, 10, None), TypeError, "title"),
        (lambda: GetClientRect(0), TypeError, "GetClientRect: hWnd"),
        (lambda: GetAsyncKeyState("Escape"), TypeError, "vKey"),
        (lambda: Sleep(-1), D3DError, "negative"),
    ],
)
def test_bad_arguments_are_named(clock, call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_frame_clock_does_not_drift(clock):
    for _ in range(600):
        clock.next_frame()
    assert timeGetTime() == GetTickCount() == 10_000
    assert QueryPerformanceCounter() == 10 * QueryPerformanceFrequency()


def test_frame_lasts_a_sixtieth_or_as_long_as_the_application_waits(clock):
    Sleep(5)
    clock.next_frame()
    assert timeGetTime() == 16
    Sleep(3_600_000)
    while timeGetTime() < 3_600_050:
        pass
    clock.next_frame()
    assert timeGetTime() == 3_600_050


def test_real_clock_counts_milliseconds(monkeypatch):
    monkeypatch.setattr(time, "perf_counter_ns", lambda: 2_500_000_000)
    assert timeGetTime() == 2500
    assert QueryPerformanceCounter() / QueryPerformanceFrequency() == 2.5


def test_virtual_monitor_has_the_usual_modes(clock):
    assert {(640, 480, 60), (1024, 768, 60), display.desktop_mode()} <= set(display.display_modes())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_without_a_display_glfw_stays_unloaded_and_the_error_says_to_go_headless():
    program = """if True:
        import sys
        from d3d2gl import *
        Direct3DCreate9(D3D_SDK_VERSION).GetAdapterDisplayMode(0)
        try:
            Window()
        finally:
            print("glfw" in sys.modules)
    """
    environment = {name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")}
    result = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True, text=True)
    assert result.stdout == "False\n"
    assert "D3DError: there is no display" in result.stderr and "run --headless" in result.stderr
