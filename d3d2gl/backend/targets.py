"""The framebuffer that draws go to, and clearing it."""

from d3d2gl.api.names import *
from d3d2gl.backend import views
from d3d2gl.backend.context import Context, bind_framebuffer
from d3d2gl.backend.framebuffers import UNMASKED, require_complete, scissor
from d3d2gl.backend.gl import floats, ints
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.regions import Box
from d3d2gl.backend.textures import Image, Texture
from d3d2gl.backend.transfers import Color
from d3d2gl.formats import Kind


def fits(image: Image, first_target: Image) -> bool:
    """Whether an image can be drawn to together with the first target."""
    large_enough = image.texels.width >= first_target.texels.width and image.texels.height >= first_target.texels.height
    return large_enough and image.texture.samples == first_target.texture.samples


class Targets:
    def __init__(self, context: Context) -> None:
        self._context = context
        self.binding = bind_framebuffer(GL_DRAW_FRAMEBUFFER, context.objects.generate("Framebuffers"))
        self.colors: list[Image | None] = []
        self.depth: Image | None = None
        self.bounds = Box(0, 0, 0, 0)
        self.samples = 0
        self.textures: list[Texture] = []
        #: Whether the only colour target is 1x1, and whether it is left out for being masked.
        self.has_dummy = self._skips_dummy = False
        self._attached: object = None

    def update(self) -> None:
        """Attaches the device's targets, and notes that they are about to change."""
        state = self._context.state
        images, depth = state.targets, state.depth_stencil
        colors = [image if image and image.texture.format.kind is not Kind.NULL else None for image in images]
        # Dead Space, among others, draws shadow maps beside a masked 1x1 target. DXVK found that Windows allows it.
        self.has_dummy = bool(depth and colors[0] and colors[0].texels.whole.volume == 1 and not any(images[1:]))
        self._skips_dummy = self.has_dummy and not state.render[D3DRS_COLORWRITEENABLE] & 0xF
        if self._skips_dummy:
            colors[0] = None
        first = next(filter(None, colors), None)
        if first:
            # What does not match the first target is left out, so that the draw still reaches that one.
            colors = [image if image and fits(image, first) else None for image in colors]
            depth = depth if depth and fits(depth, first) else None
        elif not depth:
            colors[0] = images[0]  # OpenGL needs an attachment, even if it is D3DFMT_NULL.
        attached = [image for image in (*colors, depth) if image]
        for texture, _ in attached:
            if state.render[D3DRS_SRGBWRITEENABLE] and texture.has_srgb and not texture.is_srgb:
                views.hold_as_srgb(texture)
        for image in attached:
            image.will_draw()
        wanted = colors, depth, [image.texture.handle for image in attached]
        if wanted != self._attached:
            self._attached, self.colors, self.depth = None, colors, depth
            self.textures = [image.texture for image in attached]
            self.bounds, self.samples = attached[0].texels.whole, attached[0].texture.samples
            self._attach()
            self._attached = wanted

    def follow_write_mask(self) -> None:
        """For when ``has_dummy``."""
        if self._skips_dummy == bool(self._context.state.render[D3DRS_COLORWRITEENABLE] & 0xF):
            self.update()

    def writes_depth(self) -> bool:
        render = self._context.state.render
        return bool(render[D3DRS_ZENABLE] and render[D3DRS_ZWRITEENABLE])

    def _attach(self) -> None:
        context, gl = self._context, self._context.gl
        context.borrow([self.binding, bind_framebuffer(GL_READ_FRAMEBUFFER, self.binding[2][1])], "render target")
        gl.FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, 0)
        if self.depth:
            self.depth.attach(GL_DRAW_FRAMEBUFFER)
        for index, image in enumerate(self.colors):
            if image:
                image.attach(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + index)
            else:
                gl.FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + index, GL_RENDERBUFFER, 0)
        buffers = [GL_COLOR_ATTACHMENT0 + index if image else GL_NONE for index, image in enumerate(self.colors)]
        gl.DrawBuffers(len(buffers), ints(*buffers))
        gl.ReadBuffer(GL_NONE)
        require_complete(self.textures)

    def clear(self, boxes: list[Box], color: Color | None, depth: float | None, stencil: int | None) -> None:
        gl, state = self._context.gl, self._context.state
        self.update()
        for box in boxes:
            for index, image in enumerate(state.targets):
                if color and image and image.texture.format.kind is not Kind.NULL:
                    is_attached = self._aim_at(image, box)
                    alpha = 1 if image.texture.storage.spare_alpha else color[3]
                    gl.ClearBufferfv(GL_COLOR, index if is_attached else 0, floats(*color[:3], alpha))
            if state.depth_stencil and (depth is not None or stencil is not None):
                self._aim_at(state.depth_stencil, box)
                if depth is None:
                    gl.ClearBufferiv(GL_STENCIL, 0, ints(stencil or 0))
                elif stencil is None:
                    gl.ClearBufferfv(GL_DEPTH, 0, floats(depth))
                else:
                    gl.ClearBufferfi(GL_DEPTH_STENCIL, 0, depth, stencil)

    def _aim_at(self, image: Image, box: Box) -> bool:
        """Returns whether the draws' framebuffer will do. It ends with its smallest image, and a clear does not."""
        box = box.intersection(image.texels.whole)
        will_do = image in (*self.colors, self.depth) and box.intersection(self.bounds) == box
        if will_do:
            self._context.apply([self.binding], "clear")
        else:
            image.will_draw()
            image.bind(GL_DRAW_FRAMEBUFFER, "clear")
        self._context.borrow((*scissor(box), *UNMASKED), "clear")
        return will_do
