"""Programs that test_real_windows.py runs, each in a process of its own on an empty 800x600 screen."""

import gc
import struct
import sys
import threading
import time

from d3d2gl import *

RED, GREEN, BLUE, YELLOW, BLACK = 0xFF0000, 0x00FF00, 0x0000FF, 0xFFFF00, 0x000000
QUARTERS = [RED, GREEN, BLUE, YELLOW]
SCENARIOS = {}


def scenario(function):
    SCENARIOS[function.__name__] = function
    return function


def expect(read, expected):
    """The X server works in its own time."""
    deadline = time.monotonic() + 10
    while (actual := read()) != expected:
        assert time.monotonic() < deadline, f"{actual} is not {expected}"
        time.sleep(0.01)


def expect_messages(window, *expected):
    kinds, seen = {message.message for message in expected}, []

    def read():
        window.pump()
        seen.extend(message for message in window.messages if message.message in kinds)
        return seen

    expect(read, list(expected))


def open_window(title="Test", left=0, size=(200, 100), **options):
    window = Window(*size, title, **options)
    x.xdotool("windowmove", x.find(window), left, 0)
    expect(lambda: window.pump() and window.origin, (left, 0))
    return window


def present_parameters(**fields):
    return D3DPRESENT_PARAMETERS(**{"Windowed": True, "SwapEffect": D3DSWAPEFFECT_DISCARD} | fields)


def create_device(window, flags=0, **fields):
    flags |= D3DCREATE_HARDWARE_VERTEXPROCESSING
    return Direct3DCreate9(D3D_SDK_VERSION).CreateDevice(0, D3DDEVTYPE_HAL, window, flags, present_parameters(**fields))


def back_buffer_size(device):
    return surface_to_array(device.GetBackBuffer(0, 0, D3DBACKBUFFER_TYPE_MONO)).shape[1::-1]


def clear(device, colour):
    device.Clear(0, None, D3DCLEAR_TARGET, colour, 1.0, 0)


def draw_quarters(device):
    viewport = device.GetViewport()
    width, height = viewport.Width / 2, viewport.Height / 2
    device.BeginScene()
    device.SetFVF(D3DFVF_XYZRHW | D3DFVF_DIFFUSE)
    for n, colour in enumerate(QUARTERS):
        corners = [((n % 2 + u) * width - 0.5, (n // 2 + v) * height - 0.5) for v in (0, 1) for u in (0, 1)]
        quad = b"".join(struct.pack("4fI", *corner, 0, 1, colour) for corner in corners)
        device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, quad, 20)
    device.EndScene()


def expect_quarters(window, device, width, height):
    """In the screen's very corner pixels of the window, so that a stale size shows."""

    def read():
        window.pump()
        draw_quarters(device)
        device.Present()
        return x.colours_at((0, 0), (width - 1, 0), (0, height - 1), (width - 1, height - 1))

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
    expect(lambda: x.colours_at((0, 0)), [BLACK])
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
    expect(lambda: kept.pump() and x.colours_at((0, 0)), [BLACK])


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
    expect(lambda: x.colours_at((10, 10), (310, 10)), [GREEN, BLUE])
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
    expect(lambda: x.colours_at((10, 10), (260, 10), (510, 10)), [RED, GREEN, BLUE])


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
    expect(lambda: x.colours_at((400, 300)), [0xEF2040])

    device.SetGammaRamp(0, 0, D3DGAMMARAMP(rising, rising, rising))
    device.Reset(present_parameters())
    assert surface_to_array(device).shape == (100, 200, 4)
    expect(lambda: window.pump() and window.client_size, (200, 100))
    expect_quarters(window, device, 200, 100)
    assert x.colours_at((400, 300)) == [BLACK]


@scenario
def render_thread_presents_while_the_main_thread_pumps():
    window = open_window()
    device = create_device(window, D3DCREATE_MULTITHREADED)
    thread = threading.Thread(target=lambda: (clear(device, YELLOW), device.Present()))
    thread.start()
    expect(lambda: window.pump() and x.colours_at((10, 10)), [YELLOW])
    thread.join()
    expect_quarters(window, device, 200, 100)


if __name__ == "__main__":
    import x_server as x

    SCENARIOS[sys.argv[1]]()
