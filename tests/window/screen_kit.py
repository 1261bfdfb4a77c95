"""What the applications that run on a real screen share. Each scenario has a process of its own."""

import struct
import sys
import time

from PIL import ImageGrab

from d3d2gl import *

RED, GREEN, BLUE, YELLOW, BLACK = 0xFF0000, 0x00FF00, 0x0000FF, 0xFFFF00, 0x000000
QUARTERS = [RED, GREEN, BLUE, YELLOW]


def scenario(function):
    function.is_scenario = True
    return function


def run_scenario(namespace):
    name, *arguments = sys.argv[1:]
    namespace[name](*arguments)


def colours_at(*points):
    """As 0xRRGGBB."""
    screen = ImageGrab.grab()
    return [int.from_bytes(bytes(screen.getpixel(point)[:3])) for point in points]


def corners(hwnd):
    """The client area's very corner pixels, so that a stale size shows."""
    origin, size = ClientToScreen(hwnd, (0, 0)), GetClientRect(hwnd)
    return [(origin.x + x, origin.y + y) for y in (0, size.bottom - 1) for x in (0, size.right - 1)]


def expect(read, expected):
    """The window system works in its own time."""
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
    return seen


def present_parameters(**fields):
    return D3DPRESENT_PARAMETERS(**{"Windowed": True, "SwapEffect": D3DSWAPEFFECT_DISCARD} | fields)


def create_device(window, flags=0, **fields):
    flags |= D3DCREATE_HARDWARE_VERTEXPROCESSING
    return Direct3DCreate9(D3D_SDK_VERSION).CreateDevice(0, D3DDEVTYPE_HAL, window, flags, present_parameters(**fields))


def back_buffer_size(device):
    return surface_to_array(device.GetBackBuffer(0, 0, D3DBACKBUFFER_TYPE_MONO)).shape[1::-1]


def clear(device, colour):
    device.Clear(0, None, D3DCLEAR_TARGET, colour, 1.0, 0)


def draw_quarters(device, between=lambda: None):
    viewport = device.GetViewport()
    width, height = viewport.Width / 2, viewport.Height / 2
    device.BeginScene()
    device.SetFVF(D3DFVF_XYZRHW | D3DFVF_DIFFUSE)
    for n, colour in enumerate(QUARTERS):
        corners = [((n % 2 + u) * width - 0.5, (n // 2 + v) * height - 0.5) for v in (0, 1) for u in (0, 1)]
        quad = b"".join(struct.pack("4fI", *corner, 0, 1, colour) for corner in corners)
        device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, quad, 20)
        between()
    device.EndScene()
