"""Shows a finished frame in a window, whose own context shares the device's textures."""

from d3d2gl.backend.context import Context
from d3d2gl.backend.gl import GL, floats, ints
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.texels import Box
from d3d2gl.backend.textures import Image
from d3d2gl.current_context import Drawable, entered


def _fence(gl: GL) -> int:
    """Marks the commands so far, for another context to wait for."""
    fence: int = gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)
    gl.Flush()
    return fence


def _wait(gl: GL, fence: int) -> None:
    gl.WaitSync(fence, 0, GL_TIMEOUT_IGNORED)
    gl.DeleteSync(fence)


def show(context: Context, frame: Image, source: Box, window: Drawable, target: Box | None, interval: int) -> None:
    gl, size = context.gl, window.size()
    context.sync("present")
    if 0 in size:
        gl.Flush()
        return
    drawn = _fence(gl)
    with entered(window):
        _wait(gl, drawn)
        _blit(gl, frame, source, size, target)
        shown = _fence(gl)
        window.swap(interval)
    _wait(gl, shown)


def _blit(gl: GL, frame: Image, source: Box, size: tuple[int, int], target: Box | None) -> None:
    (width, height), framebuffer = size, ints(0)
    left, top, right, bottom = target[:4] if target else (0, 0, width, height)
    gl.GenFramebuffers(1, framebuffer)  # Contexts do not share framebuffers.
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer[0])
    frame.attach(GL_READ_FRAMEBUFFER)
    if target:
        gl.ClearBufferfv(GL_COLOR, 0, floats(0, 0, 0, 1))
    scales = (source.width, source.height) != (right - left, bottom - top)
    # The only place where rows are flipped.
    flipped = left, height - top, right, height - bottom
    gl.BlitFramebuffer(*source[:4], *flipped, GL_COLOR_BUFFER_BIT, GL_LINEAR if scales else GL_NEAREST)
    gl.DeleteFramebuffers(1, framebuffer)
