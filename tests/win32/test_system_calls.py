"""user32 and its kin, on a desktop in memory."""

import re
import sys
import threading
from pathlib import Path

import pytest
from c_calls import Com, d3d9, got, made

import d3d2gl
from d3d2gl import D3DDEVICE_CREATION_PARAMETERS, D3DPRESENT_PARAMETERS, D3DSWAPEFFECT_DISCARD, MAKELPARAM
from d3d2gl.win32 import errors, handles, imports
from d3d2gl.win32.system import decoration, exports, queues
from d3d2gl.window import desktop
from d3d2gl.window.codes import *

if sys.platform == "win32":
    pytest.skip("Windows has its own", allow_module_level=True)

ctypes, wintypes = (imports.replacements()[name] for name in ("ctypes", "ctypes.wintypes"))
byref, c_int, RECT = ctypes.byref, ctypes.c_int, wintypes.RECT
user32, kernel32, gdi32, dwmapi = (getattr(ctypes.windll, name) for name in ("user32", "kernel32", "gdi32", "dwmapi"))
WNDPROC = ctypes.WINFUNCTYPE(wintypes.LPARAM, wintypes.HWND, wintypes.UINT, wintypes.WPARAM, wintypes.LPARAM)
OVERLAPPED, POPUP, VISIBLE, WM_TIMER, WM_NCCREATE, WM_NCDESTROY = 0xCF0000, 0x80000000, 0x10000000, 0x113, 0x81, 0x82


def struct(*types):
    return type("Declared", (ctypes.Structure,), {"_fields_": [(f"f{at}", each) for at, each in enumerate(types)]})


def window_class(procedure, name, handle=wintypes.HANDLE, style=0):
    text = ctypes.c_char_p if isinstance(name, bytes) else ctypes.c_wchar_p
    return struct(wintypes.UINT, WNDPROC, c_int, c_int, *[handle] * 4, text, text)(style, WNDPROC(procedure), f9=name)


class Application:
    def __init__(self):
        self.log, self.handlers = [], {}
        assert user32.RegisterClassW(byref(window_class(self.procedure, "Test")))  # Which it does not keep

    def procedure(self, hwnd, message, wParam, lParam):
        self.log.append((message, wParam, lParam))
        if message in self.handlers:
            return self.handlers[message](hwnd, wParam, lParam) or 0
        return user32.DefWindowProcW(hwnd, message, wParam, lParam)

    def create(self, style=OVERLAPPED | VISIBLE, extended=0, name="Test", parameter=None):
        hwnd = user32.CreateWindowExW(extended, name, "Title", style, 10, 20, 300, 200, None, None, None, parameter)
        self.window = handles.windows.get(hwnd)
        return hwnd

    def codes(self):
        codes, self.log = [each[0] for each in self.log], []
        return codes


def fetched(*filters, flags=1):
    message = wintypes.MSG()
    return message if user32.PeekMessageW(byref(message), *(filters or (None, 0, 0)), flags) else None


def drain():
    codes = []
    while message := fetched():
        codes.append(message.message)
        user32.TranslateMessage(byref(message))
        user32.DispatchMessageW(byref(message))
    return codes


@pytest.fixture
def app(monkeypatch):
    monkeypatch.setattr(sys, "unraisablehook", sys.unraisablehook)
    errors.keep_exits_from_callbacks()
    with desktop.virtual_desktop():
        application = Application()
        yield application
        application.handlers.clear()
        for hwnd in list(queues.top_windows):
            user32.DestroyWindow(hwnd)
    user32.UnregisterClassW("Test", None)
    queues.queues.clear()


def test_a_windows_life(app):
    app.handlers[WM_CREATE] = lambda hwnd, _, creation: (
        app.log.append(ctypes.c_void_p.from_address(creation).value) or 0
    )
    hwnd = app.create(OVERLAPPED, parameter=77)
    assert app.log.pop() == 77 and app.codes() == [WM_NCCREATE, WM_CREATE]
    assert not drain() and not app.log and not user32.IsWindowVisible(hwnd)
    assert not user32.ShowWindow(hwnd, SW_SHOW) and app.window.visible
    assert [each for each in app.log if each[0] == WM_SIZE] == [(WM_SIZE, SIZE_RESTORED, MAKELPARAM(300, 200))]
    assert drain() == [WM_PAINT] and user32.GetForegroundWindow() == user32.FindWindowW("test", None) == hwnd
    app.codes()
    app.handlers[WM_DESTROY] = lambda *_: user32.PostQuitMessage(3)
    app.window.post(d3d2gl.MSG(message=WM_CLOSE))
    assert fetched(flags=0).wParam == 3 and user32.GetMessageW(byref(message := wintypes.MSG()), hwnd, 0, 0) == 0
    assert (message.message, app.codes()) == (WM_QUIT, [WM_CLOSE, WM_DESTROY, WM_NCDESTROY]) and not fetched()
    assert not (app.window.is_open or user32.IsWindow(hwnd) or user32.ShowWindow(hwnd, SW_SHOW))
    assert "Invalid window handle" in str(ctypes.WinError()) and user32.GetMessageW(byref(message), hwnd, 0, 0) == -1


def test_a_procedure_may_refuse_to_be_made_or_closed(app):
    app.handlers[WM_CLOSE] = lambda *_: 0
    hwnd = app.create()
    user32.SendMessageW(hwnd, WM_SYSCOMMAND, 0xF060, 0)
    assert app.codes()[-1] == WM_CLOSE and user32.IsWindow(hwnd)
    app.handlers[WM_CREATE] = lambda *_: -1
    assert not app.create() and list(queues.top_windows) == [hwnd]


def test_classes(app):
    assert not user32.RegisterClassW(byref(window_class(app.procedure, "TEST"))) and kernel32.GetLastError() == 1410
    assert not app.create(name="Unknown") and kernel32.GetLastError() == 1407
    extended = struct(
        wintypes.UINT, wintypes.UINT, WNDPROC, c_int, c_int, *[wintypes.HANDLE] * 5, wintypes.LPCWSTR, wintypes.HANDLE
    )
    atom = user32.RegisterClassExW(byref(extended(f2=WNDPROC(app.procedure), f10="Extended")))
    assert app.create(name=wintypes.LPCWSTR(atom)) == user32.FindWindowA(b"Extended", b"title") and app.log
    assert user32.UnregisterClassW(atom, None) and not user32.UnregisterClassW("Extended", None)
    assert not user32.FindWindowW(None, "Another")
    assert user32.SendMessageW(app.create(name="STATIC"), WM_NCHITTEST, 0, 0) == 1
    with pytest.raises(OSError, match="child windows"):
        app.create(0x40000000)


def test_structures_that_were_declared_for_32_bits(app):
    assert user32.RegisterClassA(ctypes.pointer(window_class(app.procedure, b"Old", c_int, style=8)))
    hwnd = user32.CreateWindowExA(0, "Old", b"Caf\xe9", OVERLAPPED, 0, 0, 50, 50, c_int(0), 0, 0, 0)
    window, guarded = handles.windows[hwnd], struct(struct(*[c_int] * 5, wintypes.POINT), c_int * 8)()
    assert window.title == "Café" and user32.UnregisterClassA(b"Old", 0)
    window.post(d3d2gl.MSG(message=WM_CHAR, char="€"))
    assert user32.PeekMessageA(byref(guarded.f0), 0, 0, 0, 1) and not any(guarded.f1)
    user32.DispatchMessageA(byref(guarded.f0))
    assert (guarded.f0.f0, app.log[-1]) == (hwnd, (WM_CHAR, 0x80, 1))
    for message in (WM_LBUTTONDOWN, WM_LBUTTONUP, WM_LBUTTONDOWN):
        window.post(d3d2gl.MSG(message=message))
    assert drain()[-1] == WM_LBUTTONDBLCLK


def test_input(app):
    hwnd, point, keys = app.create(), wintypes.POINT(), (ctypes.c_ubyte * 256)()
    for message in (WM_KEYDOWN, WM_KEYUP):
        app.window.post(d3d2gl.MSG(message=message, key=VK_SHIFT))
    app.window.post(d3d2gl.MSG(message=WM_MOUSEMOVE, x=5, y=-6))
    assert fetched().wParam == VK_SHIFT and user32.GetKeyState(VK_SHIFT) < 0
    assert user32.GetKeyboardState(keys) and keys[VK_SHIFT] & 0x80 and user32.GetAsyncKeyState(VK_SHIFT) == 1
    assert fetched().message == WM_KEYUP and user32.GetKeyState(VK_SHIFT) >= 0
    moved = fetched()
    assert (moved.hWnd, moved.lParam, moved.pt.x, moved.pt.y) == (hwnd, MAKELPARAM(5, -6), 15, 14)
    user32.SetCursorPos(40, 50), user32.GetCursorPos(byref(point)), user32.ScreenToClient(hwnd, byref(point))
    assert (point.x, point.y) == (30, 30) and user32.ClientToScreen(hwnd, byref(point)) and point.y == 50
    assert (user32.SetCapture(hwnd), user32.GetCapture(), user32.ReleaseCapture(), user32.GetCapture()) == (
        0,
        hwnd,
        1,
        0,
    )
    assert (user32.ShowCursor(False), user32.ShowCursor(True)) == (-1, 0)


def test_messages_are_filtered_and_keep_their_order(app):
    first, second = app.create(OVERLAPPED), app.create(OVERLAPPED)
    for hwnd, message in [(first, WM_USER), (second, WM_USER + 1), (first, WM_USER + 2), (None, WM_USER + 3)]:
        assert user32.PostMessageW(hwnd, message, 0, -1)
    assert fetched(second, 0, 0).message == WM_USER + 1 and not fetched(second, 0, 0)
    assert fetched(None, WM_USER + 1, WM_USER + 2, flags=0).lParam == -1
    assert drain() == [WM_USER, WM_USER + 2, WM_USER + 3] and not user32.PostMessageW(12345, WM_USER, 0, 0)


def test_painting_goes_on_until_the_window_is_valid(app):
    app.handlers[WM_PAINT] = lambda *_: 0
    hwnd, paint = app.create(), struct(wintypes.HDC, c_int, RECT, c_int * 10)()
    assert fetched().message == fetched().message == WM_PAINT
    assert user32.BeginPaint(hwnd, byref(paint)) == paint.f0 and paint.f2.right == 300 and not fetched()
    user32.EndPaint(hwnd, byref(paint)), user32.InvalidateRect(hwnd, None, False), user32.UpdateWindow(hwnd)
    assert app.codes()[-1] == WM_PAINT and fetched() and user32.ValidateRect(hwnd, None) and not fetched()
    assert user32.GetMessageW(byref(message := wintypes.MSG()), None, 0, 0) and message.message == WM_PAINT  # Headless


def test_timers_and_clocks(app):
    hwnd, message, ticks, count = app.create(OVERLAPPED), wintypes.MSG(), [], ctypes.c_int64()
    procedure = ctypes.WINFUNCTYPE(None, wintypes.HWND, wintypes.UINT, wintypes.WPARAM, wintypes.DWORD)(
        lambda *values: ticks.append(values[3])
    )
    assert user32.SetTimer(hwnd, 7, 300, None) == 7 and (other := user32.SetTimer(None, 0, 500, procedure))
    assert not fetched()
    times = []
    for _ in range(3):
        user32.GetMessageW(byref(message), None, 0, 0), user32.DispatchMessageW(byref(message))
        times.append(ctypes.windll.winmm.timeGetTime())
    assert (times, ticks, app.log[-2:]) == ([300, 500, 600], [500], [(WM_TIMER, 7, 0)] * 2)
    assert user32.KillTimer(None, other) and user32.DestroyWindow(hwnd)
    kernel32.Sleep(1400)
    assert not fetched() and kernel32.GetTickCount() == kernel32.GetTickCount64() == 2000
    kernel32.QueryPerformanceFrequency(byref(count))
    assert got(ctypes.c_int64, kernel32.QueryPerformanceCounter) == 2 * count.value


def test_places_and_sizes(app):
    hwnd, rect = app.create(), RECT(0, 0, 64, 48)
    assert user32.AdjustWindowRect(byref(rect), OVERLAPPED, False)
    user32.MoveWindow(hwnd, -5, 7, rect.right - rect.left, rect.bottom - rect.top, True)
    assert (WM_SIZE, 0, MAKELPARAM(64, 48)) in app.log
    assert bytes(got(RECT, user32.GetWindowRect, hwnd)) == bytes(RECT(-5, 7, 59, 55))
    user32.SetWindowPos(hwnd, wintypes.HWND(-1), 0, 0, 0, 0, SWP_NOSIZE | SWP_NOMOVE)
    assert bytes(got(RECT, user32.GetClientRect, hwnd)) == bytes(rect) and user32.GetWindowLongW(hwnd, -20) == 8
    assert got(RECT, user32.GetWindowRect, user32.GetDesktopWindow()).right == user32.GetSystemMetrics(0) == 1920
    assert gdi32.GetDeviceCaps(user32.GetDC(None), 10) == 1080 and user32.PtInRect(byref(rect), wintypes.POINT(63, 0))
    monitor = got(struct(wintypes.DWORD, RECT, RECT, wintypes.DWORD), user32.GetMonitorInfoW, 1)
    assert monitor.f1.bottom == monitor.f2.bottom == 1080


def test_styles_and_overlays(app):
    hwnd = app.create(POPUP, extended=0x80028)
    window = app.window
    assert (window.borderless, window.topmost, window.click_through, window.resizable) == (True, True, True, False)
    assert dwmapi.DwmExtendFrameIntoClientArea(hwnd, byref(RECT(0, 0, 20, 0))) == 0 and not window.transparent
    assert dwmapi.DwmExtendFrameIntoClientArea(hwnd, byref(RECT(-1, -1, -1, -1))) == 0 and window.transparent
    assert got(c_int, dwmapi.DwmIsCompositionEnabled) and dwmapi.DwmExtendFrameIntoClientArea(1, byref(RECT())) < 0
    assert user32.SetLayeredWindowAttributes(hwnd, 0, 51, 2) and window.opacity == pytest.approx(0.2)
    assert user32.SetWindowLongW(hwnd, -16, OVERLAPPED) == POPUP - 2**32
    user32.SetWindowLongW(hwnd, -20, user32.GetWindowLongW(hwnd, -20) & ~0x20)
    assert (window.borderless, window.topmost, window.click_through, window.resizable) == (False, True, False, True)
    app.create(0, extended=0x20)
    assert not (app.window.borderless or app.window.click_through)


def test_a_window_takes_another_procedure_and_keeps_its_users_data(app):
    hwnd = app.create()
    user32.SetWindowLongPtrW(hwnd, -21, 1 << 40)
    old = user32.SetWindowLongPtrW(hwnd, -4, WNDPROC(lambda *values: user32.CallWindowProcW(old, *values) + 5))
    assert user32.SendMessageW(hwnd, WM_NCHITTEST, 0, 0) == 6 and user32.GetWindowLongPtrW(hwnd, -21) == 1 << 40


def test_texts(app, capsys):
    hwnd, wide, narrow = app.create(), ctypes.create_unicode_buffer("x" * 6), ctypes.create_string_buffer(20)
    user32.SetWindowTextW(hwnd, wintypes.LPCWSTR("Größe"))
    assert (user32.GetWindowTextW(hwnd, wide, 4), wide[:5]) == (3, "Grö\0x")
    assert (
        user32.GetWindowTextA(hwnd, narrow, 20) == user32.GetWindowTextLengthA(hwnd) and narrow.value == b"Gr\xf6\xdfe"
    )
    assert [user32.MessageBoxA(None, b"Delete?", None, buttons) for buttons in (0x10, 1, 4)] == [1, 2, 7]
    assert capsys.readouterr().err == "Error: Delete?\n" * 3


def test_a_device_knows_its_window_by_the_handle(app):
    hwnd, d3d = app.create(), Com("IDirect3D9", d3d9.Direct3DCreate9(32))
    parameters = D3DPRESENT_PARAMETERS(SwapEffect=D3DSWAPEFFECT_DISCARD, Windowed=True, hDeviceWindow=hwnd)
    device = made("IDirect3DDevice9", d3d.CreateDevice, 0, 1, wintypes.HWND(hwnd), 0x40, byref(parameters))
    assert (parameters.BackBufferWidth, parameters.hDeviceWindow) == (300, hwnd)
    assert got(D3DDEVICE_CREATION_PARAMETERS, device.GetCreationParameters).hFocusWindow == hwnd
    parameters.Windowed, parameters.BackBufferWidth, parameters.BackBufferHeight = False, 640, 480
    device.Reset(byref(parameters))
    user32.MoveWindow(hwnd, 0, 0, 640, 480, False)
    assert app.window.is_fullscreen and user32.MoveWindow(hwnd, 0, 0, 90, 60, False)
    device.Reset(byref(D3DPRESENT_PARAMETERS(SwapEffect=D3DSWAPEFFECT_DISCARD, Windowed=True, hDeviceWindow=hwnd)))
    assert app.window.client_size == (90, 60)
    user32.DestroyWindow(hwnd)
    device.Present(None, None, wintypes.HWND(hwnd), None)
    parameters.hDeviceWindow = screen = user32.GetDesktopWindow()
    made("IDirect3DDevice9", d3d.CreateDevice, 0, 1, wintypes.HWND(screen), 0x40, byref(parameters))


def test_each_thread_has_its_own_messages(app):
    made_it, codes = threading.Event(), []

    def loop():
        codes.append(app.create(OVERLAPPED))
        made_it.set()
        while user32.GetMessageW(byref(message := wintypes.MSG()), None, 0, 0):
            codes.append(message.message)

    (thread := threading.Thread(target=loop, daemon=True)).start()
    made_it.wait(10)
    user32.PostMessageW(codes[0], WM_USER, 0, 0)
    assert not fetched() and user32.PostThreadMessageW(user32.GetWindowThreadProcessId(codes[0], None), WM_QUIT, 0, 0)
    thread.join(10)
    assert codes[1:] == [WM_USER] and not thread.is_alive()


@pytest.mark.parametrize("kind", [SystemExit, KeyboardInterrupt])
def test_an_exit_leaves_the_procedure_and_ends_a_wait(app, kind):
    def leave(*_):
        raise kind(4)

    app.create(OVERLAPPED)
    app.handlers[WM_DESTROY] = leave
    app.window.post(d3d2gl.MSG(message=WM_CLOSE))
    user32.SetTimer(None, 0, 100, None)  # So that a failure cannot hang
    with pytest.raises(kind, match="4"):
        user32.GetMessageW(byref(wintypes.MSG()), None, 0, 0)


def test_memory():
    data = ctypes.create_string_buffer(b"abcdef")
    ctypes.cdll.msvcrt.memcpy(ctypes.addressof(data) + 1, b"XY", 2)
    kernel32.RtlZeroMemory(byref(data, 4), 1)
    assert data.raw == b"aXYd\0f\0"


def test_the_manual_lists_every_function():
    page = (Path(__file__).parents[2] / "docs" / "win32.md").read_text("utf-8")
    real, decorating = (set(re.findall(r"`(\w+)`", part)) for part in page.split("only decorate")[-2:])
    names = {name[:-1] if name[-1] in "AW" and (dll, name[:-1] + "A") in exports else name for dll, name in exports}
    idle = {name.rstrip("*") for each in decoration.CALLS.values() for name in each.split()}
    assert not idle - decorating and not names - idle - real
    assert user32.LoadCursorW(None, 32512) and ctypes.windll.winmm.timeBeginPeriod(1) == 0


def test_creation_tells_the_procedure_what_was_asked_for(app):
    creation = struct(*[ctypes.c_void_p] * 4, *[c_int] * 5, *[wintypes.LPCWSTR] * 2, wintypes.DWORD)
    told = []

    def note(hwnd, wParam, lParam):
        told.extend(getattr(creation.from_address(lParam), f"f{at}") for at in range(4, 12))

    app.handlers[WM_CREATE] = note
    app.create(OVERLAPPED, extended=8)
    assert told == [200, 300, 20, 10, OVERLAPPED, "Title", "Test", 8]


def test_a_new_size_is_painted_and_a_peek_leaves_a_timer_due(app):
    hwnd = app.create()
    drain()
    app.window.resize(50, 50)
    assert drain() == [WM_PAINT]
    user32.SetTimer(hwnd, 1, 0, None)
    assert not fetched() and user32.WaitMessage() and kernel32.GetTickCount() == 10
    assert fetched(flags=0).message == fetched().message == WM_TIMER and not fetched()


def test_size_states(app):
    hwnd = app.create(OVERLAPPED | VISIBLE | 0x1000000)
    assert (user32.IsZoomed(hwnd), user32.IsIconic(hwnd)) == (1, 0) and user32.GetWindowLongW(hwnd, -16) & VISIBLE
    user32.SendMessageW(hwnd, WM_SYSCOMMAND, 0xF020, 0)
    assert (user32.IsZoomed(hwnd), user32.IsIconic(hwnd)) == (0, 1)
    assert not user32.GetWindowLongW(hwnd, -99) and kernel32.GetLastError() == 1413


def test_the_focus_moves(app):
    first, second = app.create(), app.create()
    assert user32.SetFocus(first) == second and user32.GetFocus() == first
    assert user32.SetForegroundWindow(second) and user32.GetActiveWindow() == second


def test_rectangles_and_the_work_area(app):
    rect = RECT()
    (
        user32.SetRect(byref(rect), 1, 2, 3, 4),
        user32.OffsetRect(byref(rect), 10, 20),
        user32.InflateRect(byref(rect), 1, 2),
    )
    assert bytes(rect) == bytes(RECT(10, 20, 14, 26))
    assert user32.SystemParametersInfoW(0x30, 0, byref(rect), 0) and bytes(rect) == bytes(RECT(0, 0, 1920, 1080))
    with pytest.raises(OSError, match="SystemParametersInfo"):
        user32.SystemParametersInfoW(0x14, 0, None, 0)


def test_awareness_of_scale_and_other_ways_to_transparency(app):
    assert user32.SetProcessDpiAwarenessContext(-1) and ctypes.windll.shcore.SetProcessDpiAwareness(0) == 0
    assert not d3d2gl.IsProcessDPIAware() and user32.SetProcessDpiAwarenessContext(-4) and d3d2gl.IsProcessDPIAware()
    hwnd = app.create(POPUP)
    assert user32.SetLayeredWindowAttributes(hwnd, 0, 0, 1) and (app.window.transparent, app.window.opacity) == (
        True,
        1,
    )
    dwmapi.DwmEnableBlurBehindWindow(hwnd, (c_int * 6)(1, 0))
    assert not app.window.transparent


def test_a_context_gives_back_the_font_that_it_had():
    context = gdi32.CreateCompatibleDC(None)
    first = gdi32.CreateFontIndirectA(byref(struct(c_int * 7, ctypes.c_char * 32)(f1=b"Courier")))
    second = gdi32.CreateFontW(-12, *[0] * 12, "Arial")
    gdi32.SelectObject(context, first)
    assert handles.gdi_objects[context].font.lfFaceName == "Courier" and gdi32.SelectObject(context, second) == first
    assert [gdi32.DeleteObject(each) for each in (first, second, context, first)] == [1, 1, 1, 0]


def test_a_missing_function_is_not_dropped_in_a_window_procedure(app):
    hwnd = app.create()
    app.handlers[WM_USER] = lambda *_: user32.CreateMenu()
    with pytest.raises(OSError, match="user32's CreateMenu"):
        user32.SendMessageW(hwnd, WM_USER, 0, 0)


def test_redrawing_and_waiting_with_a_limit(app):
    hwnd = app.create()
    drain(), app.codes()
    assert user32.RedrawWindow(hwnd, None, None, 0x101) and app.codes() == [WM_PAINT]
    start = kernel32.GetTickCount()
    assert user32.MsgWaitForMultipleObjects(0, None, False, 5, 0x4FF) == 258 and kernel32.GetTickCount() >= start + 5
    user32.RedrawWindow(hwnd, None, None, 1)
    assert user32.MsgWaitForMultipleObjectsEx(0, None, -1, 0x4FF, 0) == 0 and not app.codes()
    user32.RedrawWindow(hwnd, None, None, 8)
    assert not drain()


def test_a_placement_brings_the_window_back(app):
    hwnd, placement, rect = app.create(POPUP | VISIBLE), (c_int * 11)(44), (c_int * 4)()
    assert user32.GetWindowPlacement(hwnd, placement) and placement[2] == 1 and placement[7:] == [10, 20, 310, 220]
    user32.MoveWindow(hwnd, 0, 0, 640, 480, True)
    user32.SetWindowPlacement(hwnd, placement)
    user32.GetClientRect(hwnd, rect)
    assert user32.MapWindowPoints(hwnd, None, rect, 2) == MAKELPARAM(10, 20) and rect[:] == [10, 20, 310, 220]


def test_windows_are_found_in_turn(app):
    first, second, name = app.create(), app.create(), ctypes.create_string_buffer(9)
    assert [user32.FindWindowExW(None, after, "Test", None) for after in (None, first, second)] == [first, second, 0]
    assert user32.GetClassNameA(first, name, 9) == 4 and name.value == b"Test"


def test_the_display_settings_lie_where_devmode_has_them(app):
    mode = (wintypes.DWORD * 39)()
    assert user32.EnumDisplaySettingsA(None, -1, mode) and mode[26:31] == [32, 1920, 1080, 0, 60]
    assert not user32.EnumDisplaySettingsA(None, 999, mode) and user32.GetDpiForWindow(app.create()) == 96


def test_rectangles_meet_and_join():
    first, second, result = (c_int * 4)(0, 0, 4, 4), (c_int * 4)(2, 3, 6, 7), (c_int * 4)()
    assert user32.IsRectEmpty(result) and user32.IntersectRect(result, first, second) and result[:] == [2, 3, 4, 4]
    assert user32.UnionRect(result, first, second) and result[:] == [0, 0, 6, 7] and not user32.EqualRect(result, first)
    assert user32.CopyRect(result, first) and user32.EqualRect(result, first)


def test_the_systems_texts():
    text, allocated = ctypes.create_unicode_buffer(99), ctypes.c_char_p()
    assert kernel32.FormatMessageW(0x1000, None, 1400, 0, text, 99, None) and text.value == "Invalid window handle.\r\n"
    assert kernel32.FormatMessageA(0x1100, None, 1400, 0, byref(allocated), 0, None) == len(allocated.value) == 24
    assert kernel32.GetSystemDirectoryW(None, 0) == kernel32.GetSystemDirectoryW(text, 99) + 1
    assert kernel32.LoadLibraryExW(text.value + "\\d3d9.dll", None, 0) == kernel32.GetModuleHandleW("d3d9")
    ctypes.windll.ntdll.RtlFillMemory(filled := ctypes.create_string_buffer(4), 3, 65)
    assert filled.value == b"AAA"


def test_a_window_keeps_a_python_object_by_its_address(app):
    own, hwnd, kept = ctypes.WinDLL("user32"), app.create(), object()
    own.SetWindowLongPtrW.argtypes = wintypes.HWND, c_int, ctypes.py_object
    for given in (kept, ctypes.py_object(kept)):
        own.SetWindowLongPtrW(hwnd, -21, given)
        assert user32.GetWindowLongPtrW(hwnd, -21) == id(kept)
    own.GetWindowLongPtrW.restype = ctypes.py_object
    assert own.GetWindowLongPtrW(hwnd, -21) is kept


def test_a_guid_is_read_from_text():
    guid, ole32 = (ctypes.c_ubyte * 16)(), ctypes.windll.ole32
    assert ole32.IIDFromString("{03020100-0504-0706-0809-0A0B0C0D0E0F}", guid) == 0 and list(guid) == [*range(16)]
    assert ole32.CLSIDFromString("{0302}", guid) < 0
