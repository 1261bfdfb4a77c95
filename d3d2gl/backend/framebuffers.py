"""What clears, copies and draws share: settings that let every pixel through, and the check of a framebuffer."""

from __future__ import annotations

from typing import TYPE_CHECKING

from d3d2gl.api.errors import failure
from d3d2gl.api.names import *
from d3d2gl.backend.context import Setting, color_mask, setting, switch
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.regions import Box

if TYPE_CHECKING:
    from d3d2gl.backend.textures import Texture

#: Bytes are written as they are, into sRGB storage too.
UNENCODED = switch(GL_FRAMEBUFFER_SRGB, False)
#: Clears obey these, and Direct3D's do not.
UNMASKED = (
    *(color_mask(n, 1, 1, 1, 1) for n in range(D3D_MAX_SIMULTANEOUS_RENDERTARGETS)),
    setting("DepthMask", 1),
    setting("StencilMask", 0xFF),
    switch(GL_DITHER, False),
    UNENCODED,
)
UNCLIPPED = switch(GL_SCISSOR_TEST, False)
_complete: set[object] = set()


def scissor(box: Box) -> tuple[Setting, Setting]:
    return switch(GL_SCISSOR_TEST, True), setting("Scissor", box.left, box.top, max(box.width, 0), max(box.height, 0))


def require_complete(attached: list[Texture]) -> None:
    """Checks the bound draw framebuffer. Asking waits for the driver, so each combination is asked about once."""
    context = attached[0].context
    combination = context.driver.renderer, *((texture.storage.internal, texture.samples) for texture in attached)
    if combination not in _complete:
        status = context.gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER)
        if status != GL_FRAMEBUFFER_COMPLETE:
            formats = " with ".join(texture.format.name for texture in attached)
            samples = f" at {attached[0].samples} samples" if attached[0].samples else ""
            cause = f"the OpenGL driver cannot draw to {formats}{samples} (framebuffer status {status:#x})"
            raise failure(D3DERR_DRIVERINTERNALERROR, f"{cause}; use another format or sample count")
        _complete.add(combination)
