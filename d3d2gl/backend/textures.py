"""Textures and surfaces. Each image has a copy in memory and one in OpenGL, made and updated only when needed.

Work is marked as done only after it is, so that a ``KeyboardInterrupt`` at any point makes the next use do it again.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.bounds import Box, Size
from d3d2gl.api.names import *
from d3d2gl.backend import texture_formats
from d3d2gl.backend.buffers import MOST_QUEUED_BYTES
from d3d2gl.backend.calls import Call
from d3d2gl.backend.context import SCRATCH_UNIT, Context
from d3d2gl.backend.framebuffers import framebuffer_of
from d3d2gl.backend.gl import floats, ints
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.objects import Handle
from d3d2gl.backend.output_state import UNMASKED, color_mask, overridden
from d3d2gl.backend.texels import Texels
from d3d2gl.formats import Kind, PixelFormat, decode, to_bytes
from d3d2gl.formats.yuv import decode_to_bgra
from d3d2gl.state import dirty
from d3d2gl.translate.keys import CUBE, FLAT, SHADOW, VOLUME
from d3d2gl.translate.program_state import TEXTURE_TRAITS

_TARGETS = {FLAT: GL_TEXTURE_2D, CUBE: GL_TEXTURE_CUBE_MAP, VOLUME: GL_TEXTURE_3D}
_NO_PALETTE = bytes((0, 0, 0, 255)) * 256
#: With this many changed boxes, copying a part of an image uploads all of them.
_MOST_BOXES_LEFT_STALE = 24
_serials = count(1)


#: All that samplers take from a texture: its kind, its swizzle and its most detailed level.
Sampling = tuple[str, str, int]


@functools.cache
def _readiness(sampling: Sampling, is_srgb: bool) -> object:
    return object()


class Texture:
    def __init__(
        self,
        context: Context,
        pixel_format: PixelFormat,
        size: tuple[int, int, int],
        dimension: str = FLAT,
        levels: int = 1,
        *,
        samples: int = 0,
        is_target: bool = False,
        generates_mips: bool = False,
        is_srgb: bool = False,
    ) -> None:
        self.context, self.format, self.size, self.dimension = context, pixel_format, size, dimension
        self.samples, self.is_target, self.generates_mips = samples, is_target, generates_mips
        self.levels = Size(*size).full_level_count if generates_mips else levels
        faces = range(6 if dimension == CUBE else 1)
        self.images = [Texels(pixel_format, size, face, level) for face in faces for level in range(self.levels)]
        #: Whether OpenGL holds it as sRGB. The bytes are the same either way; see ``views``.
        self.is_srgb = is_srgb
        # OpenGL compresses no volumes, and need not make mip levels of compressed textures.
        may_compress = dimension != VOLUME and not generates_mips
        self.storage = texture_formats.storage_for(pixel_format, context.driver, may_compress, is_srgb)
        self.target = _TARGETS[dimension]
        self.is_depth = pixel_format.kind is Kind.DEPTH
        self.kind = SHADOW if self.is_depth and pixel_format.code not in texture_formats.READABLE_DEPTH else dimension
        self.has_srgb = texture_formats.has_srgb(pixel_format)
        gathered = texture_formats.gathered_channel(pixel_format) if dimension == FLAT else ""
        #: All that shader keys take from a texture.
        self.traits = TEXTURE_TRAITS.index((self.kind, gathered))
        #: Right once it is prepared.
        self.sampling: Sampling = self.kind, self.storage.swizzle, 0
        self.lod = 0
        self.mip_filter = D3DTEXF_LINEAR
        self.handle: Handle | None = None
        #: Whether ``prepare``, and of that ``upload``, may have anything to do.
        self.stale = self.needs_upload = True
        #: While a draw can sample it with no more ado, an object that all such textures of its kind share.
        self.ready_as: object = None
        #: The call that binds its handle.
        self.binding: Call = ()
        #: Copies to sample in its place, by whether they are sRGB, and which of them are up to date.
        self.twins: dict[bool, Texture] = {}
        self.current_twins: set[bool] = set()
        #: Where a multisampled one is resolved, if it cannot be on the way to its destination.
        self.resolved: Image | None = None
        #: Whether it was drawn to since ``await_draws``.
        self.has_unawaited_draws = False
        self._is_allocated = False
        self._base_level = 0
        self._mips_stale = False
        self._is_paletted, self._palette = pixel_format.kind is Kind.PALETTED, b""
        if not is_target:
            self.reload()

    def image(self, face: int = 0, level: int = 0) -> Image:
        return Image(self, self.images[face * self.levels + level])

    def changed(self, mips_too: bool = False) -> None:
        self.stale, self.needs_upload, self.ready_as = True, True, None
        self._mips_stale |= mips_too and self.generates_mips
        if self.current_twins:
            self.current_twins.clear()
        self.context.state.dirty |= dirty.TEXTURES | dirty.TARGETS if self.is_target else dirty.TEXTURES

    def outdate_twins(self) -> None:
        if self.current_twins:
            self.context.state.dirty |= dirty.TEXTURES
            self.current_twins.clear()

    def reload(self) -> None:
        """Has everything uploaded again."""
        self.changed(mips_too=True)
        for texels in self.given_images():
            texels.stale.add(texels.whole)

    def given_images(self) -> list[Texels]:
        """All but the generated levels."""
        return self.images[:: self.levels if self.generates_mips else 1]

    def evict(self) -> None:
        """Gives up OpenGL's copy, which must not be the newer one."""
        self.reload()
        self._is_allocated, self.handle, self.twins = False, None, {}

    def adopt(self, other: Texture) -> None:
        """Takes over the OpenGL side of a texture that differs only in ``is_srgb``."""
        self.changed(mips_too=True)
        self.twins, self.resolved, self.binding = {}, None, other.binding
        for own, theirs in zip(self.images, other.images, strict=True):
            own.serial = theirs.serial
        opengl_side = other.is_srgb, other.storage, other.handle, other._is_allocated, 0
        self.is_srgb, self.storage, self.handle, self._is_allocated, self._base_level = opengl_side

    @property
    def byte_count(self) -> int:
        return sum(texels.slice_pitch * texels.depth for texels in self.images) * max(self.samples, 1)

    def await_draws(self, reason: str) -> None:
        """Precedes a read that llvmpipe may make on the calling thread.

        Its ``lp_setup_is_resource_referenced`` stops at the first waiting scene that uses the texture. If that one
        only samples it, a later one that draws to it is not waited for.
        """
        if self.is_target and self.context.driver.is_llvmpipe:
            self.context.queue(reason, (self.context.gl.Finish,))
        self.has_unawaited_draws = False

    def bind_for_editing(self, reason: str) -> None:
        self.context.bind_texture(SCRATCH_UNIT, self.target, self.handle, reason)

    def face_target(self, texels: Texels) -> int:
        return GL_TEXTURE_CUBE_MAP_POSITIVE_X + texels.face if self.dimension == CUBE else self.target

    def upload(self) -> None:
        self._require_storage()
        for texels in self.images:
            if texels.stale:
                for box in texels.stale:
                    self._upload(texels, box)
                texels.stale.clear()
        self.needs_upload = self._is_paletted  # The palette may change behind its back.

    def upload_part(self, texels: Texels, wanted: Box) -> None:
        """Uploads at least this rectangle, and leaves the rest for later if that saves much."""
        self._require_storage()
        if not texels.stale:
            return
        if len(texels.stale) >= _MOST_BOXES_LEFT_STALE or 2 * wanted.volume > texels.whole.volume:
            self.upload()
            return
        wanted = texels.in_blocks(wanted.grown(1).intersection(texels.whole))  # A filter reads past the edge.
        parts = [part for box in texels.stale if not (part := box.intersection(wanted)).is_empty]
        for part in parts:
            self._upload(texels, part)
        if parts:
            texels.stale = texels.stale.without(wanted)

    def _require_storage(self) -> None:
        if not self._is_allocated:
            self._allocate()
        if self._is_paletted and self._palette != self.palette():
            self.reload()
            self._palette = self.palette()

    def prepare(self) -> None:
        """Makes it ready to be sampled."""
        self.upload()
        if self._mips_stale:
            self._generate_mips()
        if self._base_level != self.lod:
            self.bind_for_editing("texture")
            self.context.queue("texture", (self.context.gl.TexParameteri, self.target, GL_TEXTURE_BASE_LEVEL, self.lod))
            self._base_level = self.lod
        self.sampling = self.kind, self.storage.swizzle, self.lod
        self.stale = self.needs_upload

    def declare_ready(self) -> None:
        """It must be prepared, and no target of the draws."""
        if not self.stale:
            self.ready_as = _readiness(self.sampling, self.is_srgb)

    def palette(self) -> bytes:
        state = self.context.state
        return state.palettes.get(state.palette, _NO_PALETTE)

    def decode(self, texels: Texels, box: Box) -> NDArray[np.float32]:
        """Slices of rows of RGBA, from memory."""
        palette = np.frombuffer(self.palette(), np.uint8).reshape(256, 4)
        return np.stack([decode(self.format, rows, box.width, box.height, palette) for rows in texels.rows(box)])

    def _allocate(self) -> None:
        context, gl, storage = self.context, self.context.gl, self.storage
        context.sync("texture upload")
        self._base_level = 0
        for texels in self.images:
            texels.serial = next(_serials)
        self.handle = context.objects.generate("Renderbuffers" if self.samples else "Textures")
        self.binding = gl.BindTexture, self.target, self.handle.name
        if self.samples:
            gl.BindRenderbuffer(GL_RENDERBUFFER, self.handle)
            gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, self.samples, storage.internal, *self.size[:2])
        else:
            self.bind_for_editing("texture upload")
            context.sync("texture upload")
            gl.TexParameteri(self.target, GL_TEXTURE_MAX_LEVEL, self.levels - 1)
            gl.TexParameteriv(
                self.target, GL_TEXTURE_SWIZZLE_RGBA, ints(*(texture_formats.SWIZZLES[c] for c in storage.swizzle))
            )
            for texels in self.images:
                self._allocate_image(texels)
        try:
            context.check_memory(self.byte_count, f"a {self.size[0]}x{self.size[1]} {self.format.name} surface")
        except D3DError:
            self.handle = None
            raise
        for texels in self.images if self.is_target else ():  # New memory may hold anything.
            if self.is_depth:
                Image(self, texels).aim(texels.whole, "texture upload")
                context.queue("texture upload", (gl.ClearBufferfi, GL_DEPTH_STENCIL, 0, 0.0, 0))
            else:
                Image(self, texels).clear(texels.whole, (0, 0, 0, 0), "texture upload")
        self._is_allocated = True

    def _allocate_image(self, texels: Texels) -> None:
        gl, storage = self.context.gl, self.storage
        internal = texture_formats.internal_format(storage, self.context.driver)
        head = self.face_target(texels), texels.level, internal, texels.width, texels.height
        if storage.compressed:
            gl.CompressedTexImage2D(*head, 0, texels.slice_pitch, None)
        elif self.dimension == VOLUME:
            gl.TexImage3D(*head, texels.depth, 0, storage.layout, storage.type, None)
        else:
            gl.TexImage2D(*head, 0, storage.layout, storage.type, None)

    def _in_opengls_form(self, texels: Texels, box: Box) -> NDArray[Any]:
        if not self.storage.converted:
            return texels.rows(box)
        if self.format.kind is Kind.YUV:
            slices = [
                decode_to_bgra(self.format, rows, texels.height, box[:4])
                for rows in texels.memory[box.front : box.back]
            ]
            return np.ascontiguousarray(slices[0] if len(slices) == 1 else slices)
        rgba = self.decode(texels, box)
        return to_bytes(rgba) if self.storage.type == GL_UNSIGNED_BYTE else rgba

    def _upload(self, texels: Texels, box: Box) -> None:
        gl, storage, box = self.context.gl, self.storage, texels.in_blocks(box)
        data = self._in_opengls_form(texels, box)
        context, calls, is_small = self.context, self.context.calls, data.nbytes <= MOST_QUEUED_BYTES
        self.bind_for_editing("texture upload")
        # From a buffer, an upload does not wait for Mesa's thread. Much data is not worth copying there.
        pixels = calls.put(calls.uploads, data.tobytes(), 16) * 16 if is_small else np.ascontiguousarray(data).ctypes
        left, top, right, bottom, front, back = box
        head, size = (self.face_target(texels), texels.level, left, top), (right - left, bottom - top)
        call: Call
        if storage.compressed:
            call = gl.CompressedTexSubImage2D, *head, *size, storage.internal, data.nbytes, pixels
        elif self.dimension == VOLUME:
            call = gl.TexSubImage3D, *head, front, *size, back - front, storage.layout, storage.type, pixels
        else:
            call = gl.TexSubImage2D, *head, *size, storage.layout, storage.type, pixels
        if is_small:
            bind = gl.BindBuffer, GL_PIXEL_UNPACK_BUFFER
            context.queue("texture upload", (*bind, calls.uploads.handle.name), call, (*bind, 0))
        else:
            context.queue("texture upload", call)
            context.sync("texture upload")  # The application may write there again.
        self.context.counters.bytes_uploaded += data.nbytes
        if storage.spare_alpha and self.is_target:
            Image(self, texels).clear(box, (1, 1, 1, 1), "texture upload", channels=D3DCOLORWRITEENABLE_ALPHA)

    def _generate_mips(self) -> None:
        is_point = self.mip_filter == D3DTEXF_POINT
        # OpenGL would filter sRGB storage in linear light, and the levels must not depend on how they are sampled.
        if self.is_srgb or (is_point and self.format.code in texture_formats.RENDERABLE):
            for larger, smaller in zip(self.images, self.images[1:], strict=False):
                if smaller.level:
                    blit(Image(self, larger), larger.whole, Image(self, smaller), smaller.whole, not is_point)
        else:
            self.bind_for_editing("mip generation")
            self.context.queue("mip generation", (self.context.gl.GenerateMipmap, self.target))
        self.context.state.dirty |= dirty.TARGETS  # If it is still a target, the next draw outdates the levels again.
        self._mips_stale = False


class Image(NamedTuple):
    """What a surface or a volume is: one level and face of a texture."""

    texture: Texture
    texels: Texels

    def written(self, box: Box) -> None:
        """Notes a change in memory."""
        self.texture.changed(mips_too=True)
        self.texels.stale.add(box)

    def will_draw(self) -> None:
        """Precedes a change in OpenGL."""
        texture = self.texture
        if texture.needs_upload:
            texture.upload()
        self.texels.drawn_to = texture.has_unawaited_draws = True
        if texture.ready_as:
            texture.context.state.dirty |= dirty.TEXTURES
            texture.ready_as = None
        if texture.current_twins:
            texture.outdate_twins()
        if texture.generates_mips and not self.texels.level:
            texture.changed(mips_too=True)

    def attach(self, framebuffer_target: int, attachment: int = GL_COLOR_ATTACHMENT0) -> None:
        texture, gl = self.texture, self.texture.context.gl
        if texture.is_depth:
            attachment = GL_DEPTH_STENCIL_ATTACHMENT if texture.format.stencil_bits else GL_DEPTH_ATTACHMENT
        if texture.samples:
            gl.FramebufferRenderbuffer(framebuffer_target, attachment, GL_RENDERBUFFER, texture.handle)
        else:
            face = texture.face_target(self.texels)
            gl.FramebufferTexture2D(framebuffer_target, attachment, face, texture.handle, self.texels.level)

    def aim(self, box: Box, reason: str, channels: int = 0xF) -> None:
        """Has the next clear or blit go to a rectangle of it."""
        context = self.texture.context
        framebuffer = framebuffer_of(self)
        context.batcher.end(reason)
        context.state.dirty |= dirty.VIEWPORT
        context.calls.set(GL_DRAW_FRAMEBUFFER, reason, framebuffer.draw_binding)
        context.output.borrow_scissor(*box[:4])
        context.output.borrow(UNMASKED if channels == 0xF else overridden(UNMASKED, [color_mask(0, channels)]))

    def clear(self, box: Box, color: Sequence[float], reason: str, channels: int = 0xF) -> None:
        """Fills a rectangle of OpenGL's copy."""
        context, alpha = self.texture.context, 1 if self.texture.storage.spare_alpha else color[3]
        self.aim(box, reason, channels)
        context.queue(reason, (context.gl.ClearBufferfv, GL_COLOR, 0, floats(*color[:3], alpha)))


def blit(source: Image, source_box: Box, target: Image, target_box: Box, smooth: bool = False) -> None:
    """One ``glBlitFramebuffer``, between images that OpenGL can blit."""
    context, pixel_format = source.texture.context, source.texture.format
    source.texture.upload_part(source.texels, source_box)
    source.texture.await_draws("copy")
    target.will_draw()
    reading = framebuffer_of(source).read_binding
    target.aim(target.texels.whole, "copy")
    context.calls.set(GL_READ_FRAMEBUFFER, "copy", reading)
    mask = GL_DEPTH_BUFFER_BIT if source.texture.is_depth else GL_COLOR_BUFFER_BIT
    mask |= GL_STENCIL_BUFFER_BIT if pixel_format.stencil_bits else 0
    smoothing = GL_LINEAR if smooth else GL_NEAREST
    context.queue("copy", (context.gl.BlitFramebuffer, *source_box[:4], *target_box[:4], mask, smoothing))
