"""Asks the driver what it can draw to, where OpenGL 3.3 leaves that open."""

from d3d2gl.backend.gl import GL, ints
from d3d2gl.backend.gl_enums import *

#: The internal formats that Direct3D's targets map to and that OpenGL 3.3 need not render to.
OPTIONAL_TARGETS = frozenset({GL_RGB8, GL_RGB5, GL_RGB565, GL_RGB5_A1, GL_RGBA4})


def refused_targets(gl: GL) -> frozenset[int]:
    """Which of those this driver does not render to. It needs a new context, and may leave an error in it."""
    framebuffer = ints(0)
    gl.GenFramebuffers(1, framebuffer)
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer[0])
    refused = frozenset(internal for internal in OPTIONAL_TARGETS if not _renders_to(gl, internal))
    gl.DeleteFramebuffers(1, framebuffer)
    return refused


def _renders_to(gl: GL, internal: int) -> bool:
    texture = ints(0)
    gl.GenTextures(1, texture)
    gl.BindTexture(GL_TEXTURE_2D, texture[0])
    gl.TexImage2D(GL_TEXTURE_2D, 0, internal, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, None)
    gl.FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture[0], 0)
    status: int = gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER)
    gl.DeleteTextures(1, texture)
    return status == GL_FRAMEBUFFER_COMPLETE
