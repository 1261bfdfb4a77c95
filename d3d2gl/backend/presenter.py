"""Shows a finished frame in a window, through that window's own context. The device's keeps all its state."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.bounds import Box
from d3d2gl.backend import transfers
from d3d2gl.backend.context import Context
from d3d2gl.backend.gl import GL, floats, ints
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.textures import Image
from d3d2gl.current_context import Drawable, entered
from d3d2gl.formats import to_bytes


def show(context: Context, frame: Image, source: Box, window: Drawable | None, interval: int) -> None:
    """Stretches a part of the frame over the window. With nothing to show, it only sends the frame's work."""
    gl, size = context.gl, window.size() if window else (0, 0)
    context.sync("present")
    if not window or 0 in size or source.is_empty:
        gl.Flush()
    elif window.screen is context.native.screen:
        drawn = _fence(gl)
        with entered(window):
            _wait(gl, drawn)
            _blit(gl, frame.attach, source, size)
            shown = _fence(gl)
            _swap(gl, window, interval)
        _wait(gl, shown)
    else:  # The device is headless or on another window system, so the pixels go through memory.
        pixels = to_bytes(transfers.read_rgba(frame)[0])
        with entered(window):
            gl = GL(window.load)
            _show_pixels(gl, np.ascontiguousarray(pixels), source, size)
            _swap(gl, window, interval)


def _swap(gl: GL, window: Drawable, interval: int) -> None:
    if window.has_alpha:  # Direct3D's windows are opaque, whatever the back buffer holds.
        gl.ColorMaski(0, False, False, False, True)
        gl.ClearBufferfv(GL_COLOR, 0, floats(0, 0, 0, 1))
        gl.ColorMaski(0, True, True, True, True)
    window.swap(interval)


def _fence(gl: GL) -> int:
    """Marks the commands so far, for another context to wait for."""
    fence: int = gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)
    gl.Flush()
    return fence


def _wait(gl: GL, fence: int) -> None:
    gl.WaitSync(fence, 0, GL_TIMEOUT_IGNORED)
    gl.DeleteSync(fence)


def _show_pixels(gl: GL, pixels: NDArray[np.uint8], source: Box, size: tuple[int, int]) -> None:
    texture, (height, width) = ints(0), pixels.shape[:2]
    gl.GenTextures(1, texture)
    gl.BindTexture(GL_TEXTURE_2D, texture[0])
    gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, None)
    gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.ctypes.data)
    _blit(gl, lambda to: gl.FramebufferTexture2D(to, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture[0], 0), source, size)
    gl.DeleteTextures(1, texture)


def _blit(gl: GL, attach: Callable[[int], None], source: Box, size: tuple[int, int]) -> None:
    (width, height), framebuffer = size, ints(0)
    gl.GenFramebuffers(1, framebuffer)  # Contexts do not share framebuffers.
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer[0])
    attach(GL_READ_FRAMEBUFFER)
    smoothing = GL_NEAREST if (source.width, source.height) == size else GL_LINEAR
    # The only place where rows are flipped.
    gl.BlitFramebuffer(*source[:4], 0, height, width, 0, GL_COLOR_BUFFER_BIT, smoothing)
    gl.DeleteFramebuffers(1, framebuffer)
