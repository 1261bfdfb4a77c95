"""Shows a finished frame in a window, whose own context shares the device's textures."""

from d3d2gl.backend.context import Context
from d3d2gl.backend.gl import GL, floats, ints
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.texels import Box
from d3d2gl.backend.textures import Image
from d3d2gl.current_context import Drawable, NativeContext, make_current


def _hand_over(gl: GL, receiver: NativeContext) -> None:
    """Enters another context, whose commands wait for this one's."""
    fence = gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)
    gl.Flush()
    make_current(receiver)
    gl.WaitSync(fence, 0, GL_TIMEOUT_IGNORED)
    gl.DeleteSync(fence)


def show(context: Context, frame: Image, source: Box, window: Drawable, target: Box | None, interval: int) -> None:
    gl, framebuffer = context.gl, ints(0)
    width, height = window.size()
    left, top, right, bottom = target[:4] if target else (0, 0, width, height)
    context.sync("present")
    _hand_over(gl, window)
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
    window.swap(interval)
    _hand_over(gl, context.native)
