"""Moving pixels: reading back, copying, stretching and filling."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.names import *
from d3d2gl.backend.context import color_mask, setting, switch
from d3d2gl.backend.gl import floats
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.texels import Box, Texels
from d3d2gl.backend.texture_formats import RENDERABLE
from d3d2gl.backend.textures import UNMASKED, Image, Texture, blit
from d3d2gl.formats import FORMATS, Kind, PixelFormat, encode
from d3d2gl.state import dirty

Color = tuple[float, float, float, float]


def scissor(box: Box) -> tuple[Any, ...]:
    return switch(GL_SCISSOR_TEST, True), setting("Scissor", box.left, box.top, max(box.width, 0), max(box.height, 0))


def _scratch(like: Image, pixel_format: PixelFormat, box: Box) -> Image:
    return Texture(like.texture.context, pixel_format, (box.width, box.height, 1), is_target=True).image()


def _resolved(image: Image) -> Image:
    if not image.texture.samples:
        return image
    copy = _scratch(image, image.texture.format, image.texels.whole)
    blit(image, image.texels.whole, copy, image.texels.whole)
    return copy


def _download(image: Image, memory: NDArray[Any], layout: int, component_type: int) -> None:
    """OpenGL pads rows to four bytes, as ``Texels`` does, so it can write in place."""
    texture, texels = image = _resolved(image)
    texture.upload()
    texture.bind_for_editing("read back")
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
        texels.drawn_to = False
        texture.context.state.dirty |= dirty.TARGETS  # If it is still a target, the next draw marks it again.


def read_rgba(image: Image) -> NDArray[np.float32]:
    """Slices of rows of what a sampler would read. Depth is given as grey."""
    texture, texels = image
    if not texture.is_depth:
        fetch(image)
        return texture.decode(texels, texels.whole)
    depth = np.empty((1, texels.height, texels.width, 1), np.float32)
    _download(image, depth, GL_DEPTH_COMPONENT, GL_FLOAT)
    return np.concatenate([depth, depth, depth, np.ones_like(depth)], axis=3)


def copy(source: Image, box: Box, target: Image, left: int, top: int) -> None:
    """Copies whole blocks between images with the same block size, through memory."""
    target_box = box._replace(left=left, top=top, right=left + box.width, bottom=top + box.height)
    covers = target_box == target.texels.whole
    if covers:
        target.texels.drawn_to = False
    fetch(target)
    if covers and box == source.texels.whole and source.texels.drawn_to:
        _download_texels(source, target.texels)
    else:
        fetch(source)
        target.texels.rows(target_box)[...] = source.texels.rows(box)
    target.written(target_box.intersection(target.texels.whole))


def write_rgba(target: Image, box: Box, rgba: NDArray[np.float32]) -> None:
    """Encodes rows of RGBA into a box of whole blocks."""
    fetch(target)
    target.texels.store(box, encode(target.texture.format, rgba))
    target.written(box)


def _blittable(image: Image, target_format: PixelFormat) -> Image:
    """The image, or a decoded copy if a blit cannot read its format, or would not spread its luminance."""
    own_format = image.texture.format
    if own_format is target_format or (own_format.code in RENDERABLE and own_format.kind is not Kind.LUMINANCE):
        return image
    wide = own_format.max_channel_bits > 8 or own_format.kind is Kind.SIGNED
    decoded = _scratch(image, FORMATS[D3DFMT_A32B32G32R32F if wide else D3DFMT_A8B8G8R8], image.texels.whole)
    write_rgba(decoded, decoded.texels.whole, read_rgba(image)[0])
    return decoded


def stretch(source: Image, source_box: Box, target: Image, target_box: Box, smooth: bool) -> None:
    """Scales and converts. The target's format must be renderable."""
    source = _blittable(source, target.texture.format)
    same_format, samples = source.texture.format is target.texture.format, target.texture.samples
    # OpenGL takes multisampled images only where nothing else changes.
    unchanged = same_format and source_box == target_box
    if not (unchanged and samples in (0, source.texture.samples)):
        source = _resolved(source)
    if samples and not unchanged:
        staged = _scratch(target, target.texture.format, target.texels.whole)
        stretch(source, source_box, staged, target_box, smooth)
        source, source_box, same_format = staged, target_box, True
    scales = (source_box.width, source_box.height) != (target_box.width, target_box.height)
    blit(source, source_box, target, target_box, smooth and scales)
    missing = [int(channel == "1") for channel in source.texture.storage.swizzle]
    if any(missing) and not same_format:  # A blit reads missing colours as 0, and Direct3D as 1.
        fill(target, target_box, (1, 1, 1, 1), missing)


def fill(image: Image, box: Box, color: Color, channels: list[int] | None = None) -> None:
    texture = image.texture
    if not texture.is_target and not channels:
        write_rgba(image, box, np.broadcast_to(np.array(color, np.float32), (box.height, box.width, 4)))
        return
    image.will_draw()
    image.bind(GL_DRAW_FRAMEBUFFER, "fill")
    mask = [color_mask(0, *channels)] if channels else []
    texture.context.borrow((*scissor(box), *UNMASKED, *mask), "fill")
    texture.context.gl.ClearBufferfv(GL_COLOR, 0, floats(*color))


def snapshot(texture: Texture) -> Texture:
    """A copy to sample while the texture itself is drawn to, which OpenGL leaves undefined."""
    twin = Texture(texture.context, texture.format, texture.size, texture.shape, texture.levels, is_target=True)
    for original, duplicate in zip(texture.images, twin.images, strict=True):
        blit(Image(texture, original), original.whole, Image(twin, duplicate), duplicate.whole)
    return twin
