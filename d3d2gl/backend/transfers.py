"""Moving pixels: reading back, copying, stretching and filling."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.bounds import Box
from d3d2gl.api.names import *
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.texels import Texels
from d3d2gl.backend.texture_formats import RENDERABLE
from d3d2gl.backend.textures import Image, Texture, blit
from d3d2gl.formats import FORMATS, Kind, PixelFormat, encode
from d3d2gl.state import dirty

Color = tuple[float, float, float, float]


def _scratch(like: Image, pixel_format: PixelFormat, box: Box) -> Image:
    is_srgb = like.texture.is_srgb and pixel_format is like.texture.format
    size = box.width, box.height, 1
    return Texture(like.texture.context, pixel_format, size, is_target=True, is_srgb=is_srgb).image()


def _resolved(image: Image) -> Image:
    texture, whole = image.texture, image.texels.whole
    if not texture.samples:
        return image
    texture.resolved = texture.resolved or _scratch(image, texture.format, whole)
    blit(image, whole, texture.resolved, whole)
    return texture.resolved


def _download(image: Image, memory: NDArray[Any], layout: int, component_type: int) -> None:
    """OpenGL pads rows to four bytes, as ``Texels`` does, so it can write in place."""
    texture, texels = image = _resolved(image)
    texture.upload()
    texture.await_draws("read back")
    texture.bind_for_editing("read back")
    texture.context.sync("read back")
    texture.context.gl.GetTexImage(
        texture.face_target(texels), texels.level, layout, component_type, memory.ctypes.data
    )
    texture.context.counters.bytes_read_back += memory.nbytes


def _download_texels(image: Image, target: Texels) -> None:
    storage = image.texture.storage
    if storage.converted:
        rgba = np.empty((target.height, target.width, 4), np.float32)
        _download(image, rgba, GL_RGBA, GL_FLOAT)
        target.store(target.whole, encode(target.format, rgba))
    else:
        _download(image, target.memory, storage.layout, storage.type)


def fetch(image: Image) -> None:
    """Brings the copy in memory up to date."""
    texture, texels = image
    if texels.drawn_to:
        _download_texels(image, texels)
        texture.context.state.dirty |= dirty.TARGETS  # If it is still a target, the next draw marks it again.
        texels.drawn_to = False


def read_rgba_bytes(image: Image) -> NDArray[np.uint8]:
    """Rows of an A8R8G8B8 or X8R8G8B8 image. What was drawn skips the copy in memory, whose order is slow to get."""
    texels = image.texels
    if texels.drawn_to:
        pixels = np.empty((texels.depth * texels.height, texels.width, 4), np.uint8)
        _download(image, pixels, GL_RGBA, GL_UNSIGNED_BYTE)
    else:
        bgra = texels.memory.reshape(-1, texels.width, 4)
        pixels = bgra.copy()
        pixels[..., 0], pixels[..., 2] = bgra[..., 2], bgra[..., 0]
    if not texels.format.has_alpha:
        pixels[..., 3] = 255
    return pixels


def read_depth(image: Image) -> NDArray[np.float32]:
    """Rows of depth values."""
    depth = np.empty((image.texels.height, image.texels.width), np.float32)
    _download(image, depth, GL_DEPTH_COMPONENT, GL_FLOAT)
    return depth


def read_stencil(image: Image) -> NDArray[np.uint8]:
    """Rows of stencil values; zeros if the format has none."""
    packed = np.zeros((image.texels.height, image.texels.width), np.uint32)
    if image.texture.format.stencil_bits:
        _download(image, packed, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8)
    return packed.astype(np.uint8)


def read_rgba(image: Image) -> NDArray[np.float32]:
    """Slices of rows of what a sampler would read. Depth is given as grey."""
    texture, texels = image
    if not texture.is_depth:
        fetch(image)
        return texture.decode(texels, texels.whole)
    depth = read_depth(image)
    return np.stack([depth, depth, depth, np.ones_like(depth)], axis=2)[None]


def copy(source: Image, box: Box, target: Image, left: int, top: int) -> None:
    """Copies whole blocks between images with the same block size, through memory."""
    target_box = box.moved_to(left, top)
    covers = target_box == target.texels.whole
    if not covers:
        fetch(target)
    if covers and box == source.texels.whole and source.texels.drawn_to:
        _download_texels(source, target.texels)
    else:
        fetch(source)
        target.texels.rows(target_box)[...] = source.texels.rows(box)
    target.written(target_box.intersection(target.texels.whole))
    target.texels.drawn_to = False


def write_rgba(target: Image, box: Box, rgba: NDArray[np.float32]) -> None:
    """Encodes rows of RGBA into a box of whole blocks."""
    fetch(target)
    target.texels.store(box, encode(target.texture.format, rgba))
    target.written(box)


def _blittable(image: Image, box: Box, target_format: PixelFormat) -> tuple[Image, Box]:
    """The rectangle, or a decoded copy of it if a blit cannot read its format, or would not spread its luminance."""
    texture, texels = image
    is_renderable = texture.format.code in RENDERABLE and texture.format.kind is not Kind.LUMINANCE
    if (
        is_renderable
        or texture.format is target_format
        or (texture.storage.converted and texture.storage.internal == GL_RGBA8)
    ):
        return image, box
    fetch(image)
    part = texels.in_blocks(box)
    is_wide = texture.format.max_channel_bits > 8 or texture.format.kind is Kind.SIGNED
    decoded = _scratch(image, FORMATS[D3DFMT_A32B32G32R32F if is_wide else D3DFMT_A8B8G8R8], part)
    write_rgba(decoded, decoded.texels.whole, texture.decode(texels, part)[0])
    return decoded, box.moved_to(box.left - part.left, box.top - part.top)


def stretch(source: Image, source_box: Box, target: Image, target_box: Box, smooth: bool) -> None:
    """Scales and converts. The target's format must be renderable."""
    source, source_box = _blittable(source, source_box, target.texture.format)
    origin, destination = source.texture, target.texture
    same_format = origin.format is destination.format
    # OpenGL takes multisampled images only where nothing else changes.
    unchanged = same_format and origin.is_srgb == destination.is_srgb and source_box == target_box
    if not (unchanged and destination.samples in (0, origin.samples)):
        source = _resolved(source)
    if destination.samples and not unchanged:
        staged = _scratch(target, destination.format, target.texels.whole)
        stretch(source, source_box, staged, target_box, smooth)
        blit(staged, target_box, target, target_box)
        return
    scales = (source_box.width, source_box.height) != (target_box.width, target_box.height)
    blit(source, source_box, target, target_box, smooth and scales)
    if not (same_format and origin.is_target):
        # A blit reads missing colours as 0, and Direct3D as 1.
        ones = sum(1 << n for n, channel in enumerate(origin.storage.swizzle) if channel == "1" and not same_format)
        ones |= D3DCOLORWRITEENABLE_ALPHA * destination.storage.spare_alpha
        if ones:
            target.clear(target_box, (1, 1, 1, 1), "copy", ones)


def fill(image: Image, box: Box, color: Color, in_memory: bool = False) -> None:
    if image.texture.is_target and not in_memory:
        image.will_draw()
        image.clear(box, color, "fill")
    else:
        write_rgba(image, box, np.broadcast_to(np.array(color, np.float32), (box.height, box.width, 4)))


def resolve_depth(depth: Image | None, texture: Texture | None) -> bool:
    """AMD's RESZ: copies the depth surface, multisampled or not, into a texture. Returns whether the two match."""
    if not (depth and texture and texture.is_depth and texture is not depth.texture):
        return False
    if texture.size != depth.texture.size or texture.storage.internal != depth.texture.storage.internal:
        return False
    blit(depth, depth.texels.whole, texture.image(), depth.texels.whole)
    return True
