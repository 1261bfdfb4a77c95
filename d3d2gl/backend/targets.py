"""The framebuffer that draws go to, and clearing it."""

import struct

from d3d2gl.api.bounds import Box
from d3d2gl.api.names import *
from d3d2gl.backend import views
from d3d2gl.backend.calls import Call
from d3d2gl.backend.context import Context
from d3d2gl.backend.draw_state import DEPTH
from d3d2gl.backend.framebuffers import Framebuffer, framebuffer_for
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.output_state import UNMASKED
from d3d2gl.backend.textures import Image, Texture
from d3d2gl.backend.transfers import Color
from d3d2gl.formats import Kind
from d3d2gl.state.dirty import DEPTH_BIAS, OUTPUT, TARGETS, TEXTURES, VIEWPORT
from d3d2gl.state.words import render_index

_SRGBWRITEENABLE, _COLORWRITEENABLE, _ZENABLE, _ZWRITEENABLE = map(
    render_index, (D3DRS_SRGBWRITEENABLE, D3DRS_COLORWRITEENABLE, D3DRS_ZENABLE, D3DRS_ZWRITEENABLE)
)
_AFTER_A_SWITCH = TEXTURES | OUTPUT | VIEWPORT
#: In pixels.
_LARGE_CLEAR = 1 << 15
_pack_color = struct.Struct("4f").pack


class Targets:
    def __init__(self, context: Context) -> None:
        self._context, self._state = context, context.state
        self._framebuffer: Framebuffer | None = None
        #: The depth surface, if it is attached.
        self.depth: Image | None = None
        #: Whether each draw must look again, in case it writes depth. A draw lowers all flags, so ``TextureUnits.bind``
        #: then raises TARGETS for the next one.
        self.keeps_depth_copy = False

    def update(self) -> Framebuffer:
        """Chooses the framebuffer, and notes that its images are about to change."""
        state, images = self._state, self._state.targets
        for texture, _ in filter(None, images):
            if state.words[_SRGBWRITEENABLE] and texture.has_srgb and not texture.is_srgb:
                views.hold_as_srgb(texture)
            if texture.needs_upload:
                texture.upload()
        framebuffer = framebuffer_for(
            self._context, images, not state.words[_COLORWRITEENABLE] & 0xF and self._has_dummy()
        )
        depth = images[DEPTH] if framebuffer.traits.has_depth else None
        if depth is not self.depth:
            state.dirty |= DEPTH_BIAS
            self.depth = depth
        # A depth surface that is only tested against keeps the copy that draws sample, until one writes.
        keeps_copy = bool(depth and depth.texture.current_twins and not self.writes_depth())
        for place in framebuffer.places:
            if keeps_copy and depth and place == DEPTH:
                depth.texture.ready_as = None  # It is attached, so draws must sample the copy.
            else:
                images[place].will_draw()  # type: ignore[union-attr]
        if framebuffer is not self._framebuffer:
            state.dirty |= _AFTER_A_SWITCH
            self._framebuffer = self._context.output.framebuffer = framebuffer
        self.keeps_depth_copy = keeps_copy
        state.dirty = state.dirty | TARGETS | TEXTURES if keeps_copy else state.dirty & ~TARGETS
        return framebuffer

    def _has_dummy(self) -> bool:
        """Dead Space, among others, draws shadow maps beside a masked 1x1 target. DXVK found that Windows allows it."""
        first, *others, depth = self._state.targets
        return bool(depth and first and first.texels.whole.volume == 1 and not any(others))

    def is_attached(self, texture: Texture) -> bool:
        assert self._framebuffer
        images = self._state.targets
        return texture in [images[place].texture for place in self._framebuffer.places]  # type: ignore[union-attr]

    def writes_depth(self) -> bool:
        return bool(self._state.words[_ZENABLE] and self._state.words[_ZWRITEENABLE])

    def clear(
        self, area: tuple[int, int, int, int], color: Color | None, depth: float | None, stencil: int | None
    ) -> None:
        state, gl = self._state, self._context.gl
        framebuffer = self.update() if state.dirty & TARGETS or not self._framebuffer else self._framebuffer
        for place, image in enumerate(state.targets[:DEPTH]) if color else ():
            if image and color and image.texture.format.kind is not Kind.NULL:
                value = _pack_color(*color[:3], 1 if image.texture.storage.spare_alpha else color[3])
                if self._context.driver.clears_textures and self._cleared_as_texture(image, area, value):
                    continue
                index = place if self._aim_at(framebuffer, place, image, area) else 0
                self._context.queue("clear", (gl.ClearBufferfv, GL_COLOR, index, value))
        if (image := state.targets[DEPTH]) and (depth is not None or stencil is not None):
            call: Call
            if depth is None:
                call = gl.ClearBufferiv, GL_STENCIL, 0, struct.pack("i", stencil)
            elif stencil is None:
                call = gl.ClearBufferfv, GL_DEPTH, 0, struct.pack("f", depth)
            else:
                call = gl.ClearBufferfi, GL_DEPTH_STENCIL, 0, depth, stencil
            image.will_draw()
            self._aim_at(framebuffer, DEPTH, image, area)
            self._context.queue("clear", call)

    def _cleared_as_texture(self, image: Image, area: tuple[int, int, int, int], value: bytes) -> bool:
        """It waits for the draws so far, so only a large part is worth it. A whole image has a quicker way still."""
        (texture, texels), (left, top, right, bottom) = image, area
        width, height = min(right, texels.width) - left, min(bottom, texels.height) - top
        is_large_part = width > 0 and _LARGE_CLEAR <= width * height < texels.width * texels.height
        if not is_large_part or texture.storage.internal != GL_RGBA8 or texture.samples:
            return False
        image.will_draw()
        box = texels.level, left, top, texels.face, width, height, 1
        self._context.queue(
            "clear", (self._context.gl.ClearTexSubImage, texture.handle, *box, GL_RGBA, GL_FLOAT, value)
        )
        return True

    def _aim_at(self, framebuffer: Framebuffer, place: int, image: Image, area: tuple[int, int, int, int]) -> bool:
        """Returns whether the draws' framebuffer will do. It ends with its smallest image, and a clear does not."""
        context, bounds = self._context, framebuffer.bounds
        is_covered = image.texels.whole == bounds or (area[2] <= bounds.right and area[3] <= bounds.bottom)
        if not (is_covered and place in framebuffer.places):
            image.will_draw()
            image.aim(Box(*area), "clear")
            return False
        context.batcher.end("clear")
        context.calls.set(GL_DRAW_FRAMEBUFFER, "clear", framebuffer.draw_binding)
        context.output.borrow_scissor(*area)
        context.output.borrow(UNMASKED)
        return True
