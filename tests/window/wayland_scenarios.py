"""Applications that run on a headless sway, with one 800x600 output."""

import io
import subprocess
from concurrent.futures import ThreadPoolExecutor

from PIL import Image
from window.screen_kit import *


def sway(command):
    subprocess.run(["swaymsg", command], check=True, capture_output=True)


def colours_on_screen(*points):
    screen = Image.open(io.BytesIO(subprocess.check_output(["grim", "-t", "ppm", "-"])))
    return [int.from_bytes(bytes(screen.getpixel(point))) for point in points]


def expect_quarters(window, device, left, top, right, bottom):
    def read():
        window.pump()
        draw_quarters(device)
        device.Present()
        return colours_on_screen(*((x, y) for y in (top, bottom - 1) for x in (left, right - 1)))

    expect(read, QUARTERS)


@scenario
def the_picture_follows_the_size_that_the_compositor_gives():
    window = Window(200, 100)
    device = create_device(window)
    expect_quarters(window, device, 0, 0, 800, 600)
    assert window.client_size == (800, 600)
    sway("floating enable; resize set 300 200; move position 50 40")
    expect_quarters(window, device, 50, 40, 350, 240)
    sway("kill")
    expect(window.pump, False)
    device.Present()


@scenario
def present_goes_on_while_the_window_is_hidden():
    window = Window(200, 100)
    device = create_device(window, PresentationInterval=D3DPRESENT_INTERVAL_TWO)
    expect_quarters(window, device, 0, 0, 800, 600)
    sway("workspace elsewhere")
    for _ in range(5):
        window.pump()
        device.Present()
    sway("workspace 1")
    expect_quarters(window, device, 0, 0, 800, 600)


@scenario
def full_screen_on_a_scaled_output_with_a_cursor_that_is_put_back():
    sway("output * scale 2; for_window [title=.*] floating enable")
    window = Window(200, 100)
    mode = {"BackBufferWidth": 320, "BackBufferHeight": 240, "BackBufferFormat": D3DFMT_X8R8G8B8}
    device = create_device(window, Windowed=False, **mode)
    expect_quarters(window, device, 0, 0, 800, 600)
    ShowCursor(False), SetCursorPos(160, 120)
    assert GetCursorPos() == POINT(160, 120) and window.client_size == (320, 240)


@scenario
def an_overlay_shows_what_lies_beneath_and_can_be_hidden():
    sway('for_window [title=Overlay] "floating enable, move position 0 0"')
    below, overlay = Window(200, 100), Window(50, 50, "Overlay", position=(9, 9), topmost=True, visible=False)
    devices = {create_device(below): 0x0000FF, create_device(overlay, BackBufferFormat=D3DFMT_A8R8G8B8): 0x80800000}

    def read():
        for device, colour in devices.items():
            below.pump(), clear(device, colour), device.Present()
        return colours_on_screen((5, 5))

    for visible, transparent, colour in (
        (0, 0, BLUE),
        (1, 0, 0x800000),
        (1, 1, 0x80007F),
        (0, 1, BLUE),
        (1, 1, 0x80007F),
    ):
        overlay.visible, overlay.transparent = visible, transparent
        expect(read, [colour])


@scenario
def another_thread_shows_the_window_and_presents_before_the_next_pump():
    window = Window(200, 100, visible=False)
    device = create_device(window, D3DCREATE_MULTITHREADED)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(lambda: (ShowWindow(window, SW_SHOW), device.Present())).result()
    expect_quarters(window, device, 0, 0, 800, 600)


@scenario
def a_scaled_output_has_the_windows_units():
    sway("output * scale 2; for_window [title=.*] floating enable")
    assert GetSystemMetrics(SM_CXSCREEN) == 400
    SetProcessDPIAware()
    window = Window(200, 100)
    device = create_device(window)
    expect_quarters(window, device, 300, 250, 500, 350)
    sizes = GetSystemMetrics(SM_CXSCREEN), window.client_size, back_buffer_size(device)
    assert sizes == (800, (200, 100), (200, 100)), sizes


if __name__ == "__main__":
    run_scenario(globals())
