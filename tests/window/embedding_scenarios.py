"""Applications that present into a toolkit's window."""

from window.screen_kit import *


def expect_shown(hwnd, device, update):
    def read():
        update()
        draw_quarters(device)
        device.Present()
        return colours_at(*corners(hwnd))

    expect(read, QUARTERS)


def tk_frames(count):
    import tkinter

    root = tkinter.Tk()
    root.geometry("+40+40")
    frames = [tkinter.Frame(root, width=80, height=60, background="") for _ in range(count)]
    for frame in frames:
        frame.pack(side="left", padx=5, pady=5)
    return root, frames


@scenario
def a_tk_frame_is_followed_through_a_resize_to_its_end():
    root, (frame,) = tk_frames(1)
    hwnd = frame.winfo_id()  # Tk has not shown anything yet.
    device = create_device(hwnd, BackBufferWidth=80, BackBufferHeight=60)
    assert device.GetCreationParameters().hFocusWindow == hwnd
    assert device.GetSwapChain(0).GetPresentParameters().hDeviceWindow == hwnd
    expect_shown(hwnd, device, root.update)

    frame.configure(width=300, height=200)
    expect(lambda: (root.update(), GetClientRect(hwnd))[1], RECT(0, 0, 300, 200))
    expect_shown(hwnd, device, root.update)
    device.Reset(present_parameters())
    assert back_buffer_size(device) == (300, 200)
    expect_shown(hwnd, device, root.update)

    root.destroy()
    device.Present()
    device.Release()


@scenario
def chains_and_overrides_mix_tk_frames_and_our_own_window():
    root, frames = tk_frames(3)
    root.update()
    own, (first, second, third) = Window(100, 100), (frame.winfo_id() for frame in frames)
    root.geometry("+350+350")
    device = create_device(None, hDeviceWindow=first)
    chain = device.CreateAdditionalSwapChain(present_parameters(hDeviceWindow=second))

    def read():
        root.update(), own.pump()
        for colour, override in ((RED, 0), (BLUE, third), (YELLOW, own)):
            clear(device, colour)
            device.Present(0, 0, override, 0)
        device.ColorFill(chain.GetBackBuffer(0), None, GREEN)
        chain.Present()
        return colours_at(*(corners(hwnd)[3] for hwnd in (first, second, third, own)))

    expect(read, QUARTERS)
    device.Release(), chain.Release()
    expect_shown(first, create_device(first), root.update)


@scenario
def asking_for_the_screen_leaves_a_tk_applications_dpi_awareness_alone():
    root, _ = tk_frames(1)
    root.update()
    mode = Direct3DCreate9(D3D_SDK_VERSION).GetAdapterDisplayMode(0)
    assert (mode.Width, mode.Height) == (root.winfo_screenwidth(), root.winfo_screenheight())
    assert sys.platform != "win32" or "glfw" not in sys.modules


@scenario
def a_pygame_window_that_is_closed_and_opened_again():
    import pygame

    devices = []
    for side in (60, 90):
        pygame.display.init()
        devices.append(create_device(hwnd := pygame.display.set_mode((side, side))))
        expect_shown(hwnd, devices[-1], pygame.event.pump)
        pygame.quit()


@scenario
def a_handle_of_no_window_is_refused():
    try:
        create_device(0x7654321)
    except D3DError as error:
        assert "no window has that handle" in error.message and "surface_to_array" in error.message
    else:
        raise AssertionError("the device was created")


if __name__ == "__main__":
    run_scenario(globals())
