"""Seeing a texture in another way than OpenGL holds it: as sRGB or not, or as it was before a draw to it.

Direct3D makes sRGB a matter of the sampler and of a render state, and OpenGL 3.3 one of the storage. A texture moves to
sRGB storage the first time that it is read or drawn to as sRGB, and stays there. Clears, copies and plain draws leave
its bytes unconverted; a plain read takes a twin, which is copied again only after a change. Without sRGB, none of
this happens.
"""

from d3d2gl.backend import transfers
from d3d2gl.backend.textures import Image, Texture, blit


def _like(texture: Texture, is_srgb: bool) -> Texture:
    return Texture(
        texture.context, texture.format, texture.size, texture.dimension, texture.levels, samples=texture.samples,
        is_target=texture.is_target, generates_mips=texture.generates_mips, is_srgb=is_srgb,
    )  # fmt: skip


def _copy_target(source: Texture, target: Texture) -> None:
    for original, duplicate in zip(source.given_images(), target.given_images(), strict=True):
        transfers.stretch(Image(source, original), original.whole, Image(target, duplicate), original.whole, False)


def _copy_samples(source: Texture, target: Texture) -> bool:
    """Before OpenGL 4.4, a driver may refuse this between formats. The samples must then be resolved on the way."""
    whole = source.images[0].whole
    blit(source.image(), whole, target.image(), whole)
    source.context.sync("copy")
    return not source.context.gl.GetError()


def hold_as_srgb(texture: Texture) -> None:
    replacement = _like(texture, is_srgb=True)
    if not texture.is_target:
        texture.evict()
    elif texture.handle and not (texture.samples and _copy_samples(texture, replacement)):
        _copy_target(texture, replacement)
    texture.adopt(replacement)


def twin(texture: Texture, is_srgb: bool) -> Texture:
    """An up-to-date copy, ready to be sampled."""
    copy = texture.twins.get(is_srgb) or texture.twins.setdefault(is_srgb, _like(texture, is_srgb))
    if is_srgb not in texture.current_twins:
        copy.lod, copy.mip_filter = texture.lod, texture.mip_filter
        if texture.is_target:
            _copy_target(texture, copy)
        else:
            for original, duplicate in zip(texture.given_images(), copy.given_images(), strict=True):
                transfers.copy(Image(texture, original), original.whole, Image(copy, duplicate), 0, 0)
        texture.current_twins.add(is_srgb)
    if copy.stale:
        copy.prepare()
    return copy
