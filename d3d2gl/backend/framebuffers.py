"""One framebuffer for each set of images that is drawn to together. It goes when any of them does."""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from typing import TYPE_CHECKING

from d3d2gl.api.errors import failure
from d3d2gl.api.names import *
from d3d2gl.backend.draw_state import DEPTH
from d3d2gl.backend.gl import ints
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.output_state import target_traits
from d3d2gl.formats import Kind
from d3d2gl.state import dirty

if TYPE_CHECKING:
    from d3d2gl.backend.context import Context
    from d3d2gl.backend.textures import Image, Texture

_CACHED_FRAMEBUFFERS = 1024
_complete: set[object] = set()


def fits(image: Image, first_target: Image) -> bool:
    """Whether an image can be drawn to together with the first target."""
    large_enough = image.texels.width >= first_target.texels.width and image.texels.height >= first_target.texels.height
    return large_enough and image.texture.samples == first_target.texture.samples


def _attachable(images: Sequence[Image | None], skips_first: bool) -> dict[int, Image]:
    """By their places among the targets."""
    found = {n: image for n, image in enumerate(images) if image and image.texture.format.kind is not Kind.NULL}
    if skips_first:
        found.pop(0, None)
    if not found and images[0]:
        return {0: images[0]}  # OpenGL needs an attachment, even if it is D3DFMT_NULL.
    # What does not match the first target is left out, so that the draw still reaches that one.
    return {n: image for n, image in found.items() if fits(image, found[min(found)])}


class Framebuffer:
    """It holds no image, so that it keeps none alive."""

    def __init__(self, context: Context, attached: dict[int, Image]) -> None:
        gl, first, depth = context.gl, attached[min(attached)], attached.get(DEPTH)
        colors = [attached.get(n) for n in range(max(attached.keys() - {DEPTH}, default=-1) + 1)]
        #: The places of the targets that it has, and the size to which it draws.
        self.places, self.bounds = list(attached), first.texels.whole
        self.traits = target_traits(
            tuple((0x7 if image.texture.storage.spare_alpha else 0xF) if image else 0 for image in colors),
            depth is not None,
            bool(depth and depth.texture.format.stencil_bits),
            first.texture.samples > 0,
        )
        self.watchers: list[object] = []
        context.sync("render target")
        handle = context.objects.generate("Framebuffers")
        self.draw_binding = gl.BindFramebuffer, GL_DRAW_FRAMEBUFFER, handle
        self.read_binding = gl.BindFramebuffer, GL_READ_FRAMEBUFFER, handle
        context.state.dirty |= dirty.VIEWPORT
        # Read and draw buffers can only be set through their own bindings.
        context.calls.set(GL_DRAW_FRAMEBUFFER, "render target", self.draw_binding)
        context.calls.set(GL_READ_FRAMEBUFFER, "render target", self.read_binding)
        context.sync("render target")
        for place, image in attached.items():
            image.attach(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0 + place)
        buffers = [GL_COLOR_ATTACHMENT0 + n if image else GL_NONE for n, image in enumerate(colors)] or [GL_NONE]
        gl.DrawBuffers(len(buffers), ints(*buffers))
        gl.ReadBuffer(buffers[0])
        _require_complete([image.texture for image in attached.values()])


def framebuffer_for(context: Context, images: Sequence[Image | None], skips_first: bool = False) -> Framebuffer:
    """``images`` are the four colour targets and the depth surface. OpenGL must have their storage."""
    cache, key = context.framebuffers, (skips_first, *[image and image.texels.serial for image in images])
    framebuffer = cache.get(key)
    if framebuffer is None:
        if len(cache) >= _CACHED_FRAMEBUFFERS:
            cache.clear()
        framebuffer = Framebuffer(context, _attachable(images, skips_first))
        for image in filter(None, images):
            framebuffer.watchers.append(weakref.ref(image.texture.handle, lambda _: cache.pop(key, None)))
        cache[key] = framebuffer
    return framebuffer


def framebuffer_of(image: Image) -> Framebuffer:
    images = (None, None, None, None, image) if image.texture.is_depth else (image, None, None, None, None)
    return framebuffer_for(image.texture.context, images)


def _require_complete(attached: list[Texture]) -> None:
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
