"""Applications that drive our own windows on an empty 800x600 X screen."""

import gc
import threading

from window.screen_kit import *

from d3d2gl import *


def open_window(title="Test", left=0, size=(200, 100), **options):
    window = Window(*size, title, **options)
    x.xdotool("windowmove", x.find(window), left, 0)
    expect(lambda: window.pump() and window.origin, (left, 0))
    return window


def expect_quarters(window, device, width, height):
    """In the screen's very corner pixels of the window, so that a stale size shows."""

    def read():
        window.pump()
        draw_quarters(device)
        device.Present()
        return colours_at((0, 0), (width - 1, 0), (0, height - 1), (width - 1, height - 1))

    expect(read, QUARTERS)


@scenario
def picture_is_upright_through_a_key_press_a_resize_and_a_reset():
    window = open_window()
    device = create_device(window)
    assert back_buffer_size(device) == (200, 100)
    expect_quarters(window, device, 200, 100)

    x.xdotool("key", "space")
    expect_messages(window, MSG(WM_KEYDOWN, VK_SPACE), MSG(WM_CHAR, char=" "), MSG(WM_KEYUP, VK_SPACE))

    x.xdotool("windowsize", x.find(window), 500, 300)
    expect_messages(window, MSG(WM_SIZE, width=500, height=300))
    expect_quarters(window, device, 500, 300)
    assert back_buffer_size(device) == (200, 100)

    device.Reset(present_parameters())
    assert back_buffer_size(device) == (500, 300)
    expect_quarters(window, device, 500, 300)


@scenario
def keyboard_and_mouse():
    window = open_window(left=50)
    x.xdotool("keydown", "Left")
    expect(lambda: GetAsyncKeyState(VK_LEFT) & 0x8000, 0x8000)  # With no message loop
    x.xdotool("keyup", "Left")
    expect(lambda: GetAsyncKeyState(VK_LEFT), 0)
    window.pump()

    x.xdotool("key", "shift+a", "Return")
    presses = [MSG(WM_KEYDOWN, key) for key in (VK_SHIFT, ord("A"), VK_RETURN)]
    expect_messages(window, *presses[:2], MSG(WM_CHAR, char="A"), presses[2], MSG(WM_CHAR, char="\r"))

    x.xdotool("mousemove", 80, 40, "click", 3, "click", 4)
    expect_messages(window, MSG(WM_RBUTTONDOWN, VK_RBUTTON, x=30, y=40), MSG(WM_MOUSEWHEEL, x=30, y=40, wheel=120))
    assert GetCursorPos() == POINT(80, 40)
    assert ScreenToClient(window, GetCursorPos()) == POINT(30, 40)
    SetCursorPos(100, 20)
    expect(lambda: x.xdotool("getmouselocation").split()[:2], ["x:100", "y:20"])


@scenario
def a_recentred_cursor_reports_equal_steps():
    window = open_window()
    ShowCursor(False)
    for _ in range(3):
        SetCursorPos(100, 50)
        window.pump()
        x.xdotool("mousemove_relative", 5, 0)
        expect(GetCursorPos, POINT(105, 50))


@scenario
def the_keypad_follows_num_lock():
    window, four, num_lock = open_window(), 83, 77  # Key codes, since xdotool would set Num Lock to suit a name
    x.xdotool("keydown", four, "key", num_lock, "keyup", four, "key", four)
    left = [MSG(WM_KEYUP, key) for key in (VK_NUMLOCK, VK_LEFT, VK_NUMPAD4)]
    assert [HIWORD(each.lParam) & 0x1FF for each in expect_messages(window, *left)[1:]] == [DIK_NUMPAD4] * 2


@scenario
def high_dpi_enlarges_the_window_and_keeps_its_units():
    x.set_dpi(144)
    window = open_window(size=(201, 100))
    device = create_device(window)
    assert window.client_size == back_buffer_size(device) == (201, 100)
    expect_quarters(window, device, 301, 150)
    x.xdotool("mousemove", 151, 91)
    expect(lambda: window.pump() and window.mouse_position, (100, 60))
    assert open_window("Sharp", dpi_aware=True).client_size == (300, 150)


@scenario
def a_scaled_screen_has_the_windows_units():
    x.set_dpi(144)
    mode = Direct3DCreate9(D3D_SDK_VERSION).GetAdapterDisplayMode(0)
    assert (mode.Width, mode.Height) == (GetSystemMetrics(SM_CXSCREEN), GetSystemMetrics(SM_CYSCREEN)) == (533, 400)
    window = Window(100, 60, "Placed", position=(41, 20))
    assert x.geometry(window) == (62, 30, 150, 90) and GetWindowRect(window) == RECT(41, 20, 141, 80)
    x.xdotool("mousemove", 122, 60)
    expect(GetCursorPos, POINT(81, 40))
    MoveWindow(window, 0, 0, mode.Width, mode.Height, True)
    expect(lambda: x.geometry(window), (0, 0, 800, 600))
    whole = Window(mode.Width, mode.Height, "Whole")
    assert x.geometry(whole) == (0, 0, 800, 600) and whole.client_size == (533, 400)

    SetProcessDPIAware()
    assert GetSystemMetrics(SM_CXSCREEN) == 800 and window.client_size == (800, 600)
    sharp = Window(100, 60, "Sharp", position=(41, 20))
    assert x.geometry(sharp) == (41, 20, 100, 60) and sharp.client_size == (100, 60)


@scenario
def mouse_look_does_not_drift_on_a_scaled_screen():
    x.set_dpi(144)
    window = open_window()
    for centre in (100, 101):  # The second lies between two pixels.
        for pixels, units in ((1, 1), (-1, -1), (2, 1), (-2, -1), (6, 4), (-6, -4)):
            SetCursorPos(centre, 51)
            window.pump()
            assert GetCursorPos() == POINT(centre, 51)
            x.xdotool("mousemove_relative", "--", pixels, 0)
            expect(GetCursorPos, POINT(centre + units, 51))


@scenario
def a_transparent_window_keeps_the_back_buffers_alpha():
    window = Window(50, 40, "Overlay", position=(30, 20), transparent=True)
    device = create_device(window, BackBufferFormat=D3DFMT_A8R8G8B8)

    def shown():
        clear(device, 0x40102030)
        device.Present()
        return x.first_pixel(x.find(window))

    expect(shown, 0x40102030)
    window.transparent = False
    expect(lambda: (shown(), colours_at((30, 20)))[1], [0x102030])
    assert x.depth(window) == 24
    window.transparent = True
    expect(shown, 0x40102030)
    assert x.geometry(window) == (30, 20, 50, 40)
    device.Reset(present_parameters(BackBufferFormat=D3DFMT_X8R8G8B8))
    expect(shown, 0xFF102030)


@scenario
def clicks_pass_through_an_overlay():
    below, overlay = open_window("Below"), Window(200, 100, "Overlay", position=(0, 0), click_through=True)
    x.xdotool("mousemove", 20, 30, "click", 1)
    expect_messages(below, MSG(WM_LBUTTONUP, x=20, y=30))
    assert GetFocus() is below
    x.xdotool("mousemove", 300, 200)
    expect(lambda: overlay.pump() and GetCursorPos(), POINT(300, 200))
    overlay.click_through = False
    overlay.pump()
    x.xdotool("mousemove", 21, 30, "click", 1)
    expect_messages(overlay, MSG(WM_LBUTTONUP, x=21, y=30))


@scenario
def placing_under_a_window_manager():
    with x.window_manager():
        window = Window(200, 100, "Framed", position=(50, 60), visible=False)
        device = create_device(window)
        device.Present()
        assert not ShowWindow(window, SW_SHOWNORMAL) and IsWindowVisible(window)
        expect(lambda: window.pump() and (window.position, GetWindowRect(window).top < 60), ((50, 60), True))
        MoveWindow(window, 100, 120, 300, 200, True)
        expect(lambda: window.pump() and GetWindowRect(window), RECT(100, 120, 400, 320))
        for command, state in ((SW_MAXIMIZE, SIZE_MAXIMIZED), (SW_RESTORE, 0), (SW_MINIMIZE, SIZE_MINIMIZED)):
            ShowWindow(window, command)
            expect(lambda: window.pump() and window.size_state, state)

        overlay = Window(80, 40, "Overlay", position=(10, 10), borderless=True)
        SetWindowPos(overlay, HWND_TOPMOST, 0, 0, 0, 0, SWP_NOMOVE | SWP_NOSIZE)
        ShowWindow(overlay, SW_HIDE), time.sleep(0.1), ShowWindow(overlay, SW_SHOW)
        later = Window(200, 100, "Later", position=(0, 0), borderless=True)
        devices = {create_device(overlay): RED, create_device(later): GREEN}

        def read():
            for each, colour in devices.items():
                clear(each, colour), each.Present()
            return later.pump() and colours_at((10, 10), (9, 9))

        expect(read, [RED, GREEN])
        assert GetWindowRect(overlay) == RECT(10, 10, 90, 50)


@scenario
def presentation_interval_is_the_swap_interval():
    from d3d2gl.wsi import egl

    window, intervals, set_interval = open_window(), [], egl._swap_interval
    egl._swap_interval = lambda display, interval: set_interval(display, interval) and intervals.append(interval)
    device = create_device(window)
    device.Present()
    for interval in (D3DPRESENT_INTERVAL_IMMEDIATE, D3DPRESENT_INTERVAL_ONE):
        device.Reset(present_parameters(PresentationInterval=interval))
        device.Present()
    assert intervals == [1, 0, 1], intervals


@scenario
def closing_ends_the_loop_and_the_device_lives_on():
    window = open_window()
    device = create_device(window)
    expect_quarters(window, device, 200, 100)
    x.click_close_button(window)
    expect(window.pump, False)
    assert MSG(WM_CLOSE) in window.messages
    expect(lambda: colours_at((0, 0)), [BLACK])
    device.Present()
    clear(device, GREEN)
    assert surface_to_array(device.GetRenderTarget(0))[0, 0, :3].tolist() == [0, 255, 0]


@scenario
def dropped_window_disappears():
    kept, dropped = open_window("Kept", left=300), open_window("Dropped")
    device = create_device(dropped)
    expect_quarters(dropped, device, 200, 100)
    del dropped, device
    gc.collect()
    expect(lambda: kept.pump() and colours_at((0, 0)), [BLACK])


@scenario
def windowed_and_headless_devices_work_together():
    first = create_device(None, BackBufferWidth=8, BackBufferHeight=8)
    clear(first, RED)
    windows = open_window("Left"), open_window("Right", left=300)
    left, right = map(create_device, windows)
    last = create_device(None, BackBufferWidth=8, BackBufferHeight=8)
    for device, colour in ((left, GREEN), (last, YELLOW), (right, BLUE)):
        clear(device, colour)
    left.Present()
    right.Present()
    expect(lambda: colours_at((10, 10), (310, 10)), [GREEN, BLUE])
    headless = [surface_to_array(device.GetRenderTarget(0))[0, 0, :3].tolist() for device in (first, last)]
    assert headless == [[255, 0, 0], [255, 255, 0]], headless


@scenario
def additional_swap_chain_and_window_override():
    main, second, third = open_window("Main"), open_window("Second", left=250), open_window("Third", left=500)
    device = create_device(main)
    chain = device.CreateAdditionalSwapChain(present_parameters(hDeviceWindow=second))
    clear(device, BLUE)
    device.Present(None, None, third)
    clear(device, RED)
    device.Present()
    device.SetRenderTarget(0, chain.GetBackBuffer(0, D3DBACKBUFFER_TYPE_MONO))
    clear(device, GREEN)
    chain.Present()
    expect(lambda: colours_at((10, 10), (260, 10), (510, 10)), [RED, GREEN, BLUE])


@scenario
def full_screen_with_a_gamma_ramp_and_back():
    window = open_window()
    mode = Direct3DCreate9(D3D_SDK_VERSION).GetAdapterDisplayMode(0)
    assert (mode.Width, mode.Height) == (800, 600)
    device = create_device(
        window, Windowed=False, BackBufferWidth=640, BackBufferHeight=480, BackBufferFormat=D3DFMT_X8R8G8B8
    )
    assert window.client_size == (640, 480)
    expect_quarters(window, device, 800, 600)

    rising = tuple(257 * level for level in range(256))
    device.SetGammaRamp(0, 0, D3DGAMMARAMP(rising[::-1], rising, (0x4040,) * 256))
    clear(device, 0x102030)
    device.Present()
    expect(lambda: colours_at((400, 300)), [0xEF2040])

    device.SetGammaRamp(0, 0, D3DGAMMARAMP(rising, rising, rising))
    device.Reset(present_parameters())
    assert surface_to_array(device).shape == (100, 200, 4)
    expect(lambda: window.pump() and window.client_size, (200, 100))
    expect_quarters(window, device, 200, 100)
    assert colours_at((400, 300)) == [BLACK]


@scenario
def render_thread_presents_while_the_main_thread_pumps():
    window = open_window()
    device = create_device(window, D3DCREATE_MULTITHREADED)
    thread = threading.Thread(target=lambda: (clear(device, YELLOW), device.Present()))
    thread.start()
    expect(lambda: window.pump() and colours_at((10, 10)), [YELLOW])
    thread.join()
    expect_quarters(window, device, 200, 100)


@scenario
def another_thread_never_calls_glfw():
    """macOS would abort."""
    window, strangers = open_window(), []
    import glfw

    def watch(frame, event, argument):
        if event == "call" and frame.f_code.co_filename == glfw.__file__:
            strangers.append(frame.f_code.co_name)

    def play():
        mode = {"BackBufferWidth": 640, "BackBufferHeight": 480, "BackBufferFormat": D3DFMT_X8R8G8B8}
        device = create_device(window)
        device.GetDisplayMode(0), GetCursorPos(), GetWindowRect(window), ShowCursor(False), SetWindowText(window, "New")
        device.Reset(present_parameters(Windowed=False, **mode))
        while not done.wait(0.01):
            clear(device, GREEN)
            device.Present()
        device.Release()

    threading.setprofile(watch)
    done, thread = threading.Event(), threading.Thread(target=play, daemon=True)
    thread.start()
    expect(lambda: window.pump() and colours_at((799, 599)), [GREEN])
    done.set()
    thread.join()
    expect(lambda: window.pump() and window.client_size, (200, 100))
    assert not strangers, strangers


@scenario
def presenting_a_part_keeps_the_rest():
    window = open_window()
    device = create_device(window, SwapEffect=D3DSWAPEFFECT_COPY)
    expect_quarters(window, device, 200, 100)
    for colour, rectangle in ((0xFFFFFF, (10, 10, 20, 20)), (0x808080, (190, -50, 900, 10))):
        clear(device, colour)
        device.Present(None, rectangle)
    expect(lambda: colours_at((15, 15), (199, 0), (0, 0), (199, 99)), [0xFFFFFF, 0x808080, RED, YELLOW])
    expect_quarters(window, device, 200, 100)


@scenario
def a_headless_device_presents_to_a_window_too():
    window, device = open_window(), create_device(None)
    draw_quarters(device)
    device.Present(None, None, window)
    expect(lambda: colours_at(*corners(window)), QUARTERS)


@scenario
def a_toolkits_window_with_alpha_is_opaque():
    open_window(left=300)  # It picks and starts GLFW.
    import glfw

    glfw.window_hint(glfw.TRANSPARENT_FRAMEBUFFER, True)
    hwnd = glfw.get_x11_window(glfw.create_window(8, 8, "Clear", None, None))
    device = create_device(hwnd, BackBufferFormat=D3DFMT_A8R8G8B8)
    clear(device, 0x20102030)
    device.Present()
    expect(lambda: x.first_pixel(hwnd), 0xFF102030)


@scenario
def the_clipboard_and_opacity():
    window = open_window()
    assert window.clipboard == ""
    window.clipboard, window.opacity = "é漢", 0.25
    assert open_window("Other").clipboard == "é漢"
    assert x.cardinal(window, "_NET_WM_WINDOW_OPACITY") == 0xFFFFFFFF // 4


@scenario
def system_keys_double_clicks_and_activation():
    window = open_window(left=50, double_clicks=True)
    x.xdotool("mousemove", 80, 40, "keydown", "Control_L", "click", "--repeat", 2, "--delay", 20, 1)
    x.xdotool("keyup", "Control_L", "key", "alt+Return")
    messages = expect_messages(
        window, MSG(WM_LBUTTONDBLCLK, x=30, y=40), *(MSG(WM_SYSKEYDOWN, key) for key in (18, 13))
    )
    assert (messages[0].wParam, messages[0].lParam) == (MK_LBUTTON | MK_CONTROL, MAKELPARAM(30, 40))
    x.xdotool("click", 5)
    assert expect_messages(window, MSG(WM_MOUSEWHEEL, x=30, y=40, wheel=-120))[0].lParam == MAKELPARAM(80, 40)
    assert GetFocus() is window and GetWindowRect(window) == RECT(50, 0, 250, 100)
    other = open_window("Other", left=300)
    assert expect_messages(window, MSG(WM_ACTIVATE))[0].wParam == WA_INACTIVE and GetFocus() is other


@scenario
def direct_input_follows_the_mouse_past_the_edges():
    window, direct_input, travel = open_window(), DirectInput8Create(), [0, 0]
    keyboard, mouse = direct_input.CreateDevice(GUID_SysKeyboard), direct_input.CreateDevice(GUID_SysMouse)
    keyboard.SetDataFormat(c_dfDIKeyboard), mouse.SetDataFormat(c_dfDIMouse), keyboard.Acquire()
    x.xdotool("mousemove", 100, 50, "keydown", "KP_Enter")
    expect(lambda: keyboard.GetDeviceState()[DIK_NUMPADENTER], 0x80)

    def read():
        state = mouse.GetDeviceState()
        travel[:] = travel[0] + state.lX, travel[1] + state.lY
        return travel

    for level, steps in ((DISCL_NONEXCLUSIVE, 4), (DISCL_EXCLUSIVE, 12)):
        mouse.SetCooperativeLevel(window, DISCL_FOREGROUND | level), mouse.Acquire(), SetCursorPos(100, 50)
        travel[:] = 0, 0
        for step in range(1, steps + 1):
            x.xdotool("mousemove_relative", "--", 80, -5)
            expect(read, [80 * step, -5 * step])
        if level == DISCL_EXCLUSIVE:
            assert window.mouse_position == (199, 0), window.mouse_position
            x.xdotool("mousemove", 10, 10, "mousemove_relative", 1, 1)  # Raw motion has only what a mouse reports.
            expect(read, [80 * steps + 1, -5 * steps + 1])
        mouse.Unacquire()


if __name__ == "__main__":
    import x_server as x

    run_scenario(globals())
