"""Applications whose device shares its thread with another user of OpenGL. The argument is "headless" or "window"."""

import ctypes
import os
import sys

from window.screen_kit import *

SIDE = 64


def new_device(kind):
    window = Window(SIDE, SIDE) if kind == "window" else None
    return create_device(window, BackBufferWidth=SIDE, BackBufferHeight=SIDE)


def assert_quarters(device):
    pixels = surface_to_array(device)
    assert [int.from_bytes(bytes(pixels[y, x, :3])) for y in (0, -1) for x in (0, -1)] == QUARTERS


class Painter:
    """Draws with moderngl in whichever context is current, and checks that it gets its own pixels back."""

    def __init__(self, context):
        self.textures = [context.texture((256, 256), 4) for _ in range(8)]  # Their names are the device's too.
        self.target, self.shade = context.framebuffer(self.textures[:1]), 0

    def paint(self):
        if self.shade:
            assert list(self.target.read((0, 0, 1, 1))) == [self.shade, 0, 255]
        self.shade += 1
        self.target.clear(self.shade / 255, 0, 1, 1)


def take_turns(kind, paint, make_current):
    """Outside a scene the neighbour does nothing to stay current. Inside one, it makes itself current."""
    device = new_device(kind)
    for _ in range(2):
        for step in (lambda: clear(device, BLACK), lambda: draw_quarters(device), device.Present):
            paint()
            step()
        assert_quarters(device)
        paint()
        clear(device, BLACK)
        draw_quarters(device, between=lambda: (surface_to_array(device), make_current(), paint()))
        paint()
        assert_quarters(device)
    device.Reset(present_parameters())
    paint()
    device.Release()
    paint()


@scenario
def moderngl_in_its_own_context(kind):
    import moderngl

    context = moderngl.create_context(standalone=True)
    take_turns(kind, Painter(context).paint, context.__enter__)
    assert moderngl.get_context() is context


@scenario
def moderngl_on_egl_after_the_device(kind):
    import moderngl

    first = new_device(kind)
    draw_quarters(first)
    context = moderngl.create_context(standalone=True, backend="egl")
    take_turns(kind, Painter(context).paint, context.__enter__)
    context.release()  # It is still current.
    assert_quarters(first)


@scenario
def an_egl_neighbour_with_two_surfaces_that_terminates_its_display(kind):
    """Offscreen renderers end so."""
    import moderngl

    from d3d2gl.wsi.library import Library, int_list

    egl, device = Library("libEGL.so.1"), new_device(kind)
    moderngl.create_context(standalone=True, backend="egl")
    display, config = egl("eglGetCurrentDisplay", ":p")(), ctypes.c_void_p()
    pbuffer_for_opengl = int_list(0x3033, 1, 0x3040, 8, 0x3038)
    egl("eglChooseConfig", "pppip")(display, pbuffer_for_opengl, ctypes.byref(config), 1, int_list(0))
    size = int_list(0x3056, 4, 0x3057, 4, 0x3038)
    surfaces = [egl("eglCreatePbufferSurface", "ppp:p")(display, config, size) for _ in range(2)]
    context = egl("eglCreateContext", "pppp:p")(display, config, None, None)
    assert egl("eglMakeCurrent", "pppp:i")(display, *surfaces, context)
    draw_quarters(device)
    device.Present()
    assert [egl("eglGetCurrentSurface", "i:p")(which) for which in (0x3059, 0x305A)] == surfaces
    assert egl("eglGetCurrentContext", ":p")() == context
    assert egl("eglTerminate", "p:i")(display)
    assert_quarters(device)


@scenario
def glfw_keeps_its_context_and_may_terminate(kind):
    import glfw
    import moderngl

    first = new_device(kind)
    glfw.init()
    handle = glfw.create_window(SIDE, SIDE, "GLFW", None, None)
    glfw.make_context_current(handle)
    painter = Painter(moderngl.create_context())

    def paint():
        assert ctypes.addressof(glfw.get_current_context().contents) == ctypes.addressof(handle.contents)
        painter.paint()
        glfw.swap_buffers(handle)

    take_turns(kind, paint, lambda: glfw.make_context_current(handle))
    glfw.terminate()
    draw_quarters(first)
    first.Present()
    assert_quarters(first)
    assert kind == "headless" or not first.GetCreationParameters().hFocusWindow.pump()
    new_device(kind).Present()


def pygame_window(flags):
    os.environ["SDL_VIDEO_WINDOW_POS"] = "300,300"
    import pygame

    pygame.display.init()
    return pygame, pygame.display.set_mode((SIDE, SIDE), getattr(pygame, flags))


@scenario
def pygame_with_opengl(kind):
    """SDL remembers its context, and never makes it current again. So it gets no turn inside a scene."""
    import moderngl

    device = new_device(kind)
    pygame, _ = pygame_window("OPENGL")
    context = moderngl.create_context()
    for colour in (GREEN, BLUE):
        draw_quarters(device)
        context.screen.clear(0, colour == GREEN, colour == BLUE)
        device.Present()
        assert_quarters(device)
        pygame.display.flip()
        expect(lambda: colours_at((310, 310)), [colour])
    pygame.quit()
    assert_quarters(device)


@scenario
def plain_pygame_opens_and_flips_inside_a_scene(kind):
    """SDL shows even a plain surface through OpenGL."""
    device, opened = new_device(kind), []

    def flip():
        surface_to_array(device)
        opened[:] = opened or pygame_window("SHOWN")
        opened[1].fill((0, 255, 0))
        opened[0].display.flip()

    draw_quarters(device, between=flip)
    assert_quarters(device)
    expect(lambda: (flip(), colours_at((310, 310)))[1], [GREEN])


@scenario
def inside_the_paint_of_a_qt_opengl_widget(kind):
    from PySide6.QtOpenGLWidgets import QOpenGLWidget
    from PySide6.QtWidgets import QApplication

    class Widget(QOpenGLWidget):
        def paintGL(self):
            functions = self.context().functions()
            draw_quarters(device)
            device.Present()
            functions.glClearColor(0, 1, 0, 1)
            assert_quarters(device)
            functions.glClear(0x4000)

    application, device, widget = QApplication([]), new_device(kind), Widget()
    widget.setGeometry(300, 300, SIDE, SIDE)
    widget.show()
    for _ in range(3):
        widget.update()
        application.processEvents()
        assert widget.grabFramebuffer().pixel(1, 1) == 0xFF00FF00
        if sys.platform == "linux":  # Wine's screen has no QOpenGLWidget, even without us.
            expect(lambda: (application.processEvents(), colours_at((310, 310)))[1], [GREEN])
        clear(device, BLACK)
        draw_quarters(device, between=lambda: (surface_to_array(device), widget.makeCurrent()))
        assert_quarters(device)


@scenario
def a_glx_context_whose_window_is_gone(kind):
    """Putting it back is an X error, which must not end the process."""
    import glfw

    glfw.init()
    handle, xlib = glfw.create_window(SIDE, SIDE, "GLFW", None, None), ctypes.CDLL("libX11.so.6")
    glfw.make_context_current(handle)
    display = ctypes.c_void_p(glfw.get_x11_display())
    xlib.XDestroyWindow(display, ctypes.c_ulong(glfw.get_x11_window(handle)))
    xlib.XSync(display, False)
    device = new_device(kind)
    draw_quarters(device)
    assert_quarters(device)


if __name__ == "__main__":
    run_scenario(globals())
