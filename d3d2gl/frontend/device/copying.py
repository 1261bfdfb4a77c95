"""Copying between surfaces and textures, by the rules of their pools."""

from typing import Any

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Struct
from d3d2gl.api.bounds import Box
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.backend import transfers
from d3d2gl.backend.texture_formats import RENDERABLE
from d3d2gl.formats import Kind
from d3d2gl.frontend import format_support
from d3d2gl.frontend.device.base import DeviceBase
from d3d2gl.frontend.subresource import Subresource, cut_to, rectangle_or_whole, require_part, require_whole_blocks
from d3d2gl.frontend.surfaces import IDirect3DSurface9
from d3d2gl.frontend.textures import IDirect3DBaseTexture9
from d3d2gl.observer import tolerate
from d3d2gl.translate.uniforms import color_values


def _require_pool(resource: IDirect3DSurface9 | IDirect3DBaseTexture9, pool: int, name: str) -> None:
    if resource._pool != pool:
        raise invalid_call(f"{name} is in {D3DPOOL.name_of(resource._pool)}; it must be in {D3DPOOL.name_of(pool)}")


def _require_same_format(source: Subresource, target: Subresource) -> None:
    names = source.image.texels.format.name, target.image.texels.format.name
    if names[0] != names[1]:
        raise invalid_call(f"the source is {names[0]} and the destination {names[1]}; their formats must be the same")


def _require_plain_pixels(subresource: Subresource, name: str) -> None:
    if subresource.image.texture.samples:
        raise invalid_call(f"{name} is multisampled; go through a surface that is not, with StretchRect")
    if subresource.image.texture.is_depth:
        raise invalid_call(f"{name} is a depth surface; it must hold colours")


def _part(subresource: Subresource, pRect: Any, name: str, may_be_empty: bool = False) -> Box:
    texels = subresource.image.texels
    return require_part(rectangle_or_whole(texels, pRect, name), texels, name, may_be_empty)


def _first_source_level(sizes: list[Box], top: Box) -> int:
    """The level that has the destination's size. Gallium Nine found that Windows accepts any other pair too."""
    if top in sizes:
        return sizes.index(top)
    size = f"{top.width}x{top.height}"
    tolerate("texture-size", f"UpdateTexture: no level of pSourceTexture is {size}, so only the overlap is copied")
    return next((level for level, box in enumerate(sizes) if box.union(top) == top), len(sizes) - 1)


def _is_offscreen_plain(surface: IDirect3DSurface9) -> bool:
    return not surface._texture and not surface._usage & format_support.TARGET_USAGES


class Copying(DeviceBase):
    def _surface(self, value: Any, pool: int, name: str) -> IDirect3DSurface9:
        surface = self._own(value, IDirect3DSurface9, name)
        _require_pool(surface, pool, name)
        if surface._subresource.is_locked:
            raise invalid_call(f"{name} is locked; call UnlockRect first")
        return surface

    def GetRenderTargetData(self, pRenderTarget: IDirect3DSurface9, pDestSurface: IDirect3DSurface9) -> int:
        source = self._surface(pRenderTarget, D3DPOOL_DEFAULT, "pRenderTarget")._subresource
        target = self._surface(pDestSurface, D3DPOOL_SYSTEMMEM, "pDestSurface")._subresource
        _require_plain_pixels(source, "pRenderTarget")
        _require_same_format(source, target)
        whole = source.image.texels.whole
        if whole != target.image.texels.whole:
            raise invalid_call(f"pDestSurface must have pRenderTarget's size, {whole.width}x{whole.height}")
        transfers.copy(source.image, whole, target.image, 0, 0)
        target.written(whole)
        return D3D_OK

    def UpdateSurface(
        self,
        pSourceSurface: IDirect3DSurface9,
        pSourceRect: Struct | Null,
        pDestinationSurface: IDirect3DSurface9,
        pDestPoint: Struct | Null = None,
    ) -> int:
        """Tuples do for the rectangle and the point."""
        source = self._surface(pSourceSurface, D3DPOOL_SYSTEMMEM, "pSourceSurface")._subresource
        target = self._surface(pDestinationSurface, D3DPOOL_DEFAULT, "pDestinationSurface")._subresource
        _require_plain_pixels(target, "pDestinationSurface")
        _require_same_format(source, target)
        box = _part(source, pSourceRect, "pSourceRect")
        point = (
            POINT() if arguments.optional(pDestPoint) is None else arguments.structure(POINT, pDestPoint, "pDestPoint")
        )
        placed, name = box.moved_to(point.x, point.y), "the rectangle at pDestPoint"
        require_whole_blocks(source.image.texels, box, "pSourceRect")
        require_whole_blocks(target.image.texels, require_part(placed, target.image.texels, name), name)
        transfers.copy(source.image, box, target.image, point.x, point.y)
        return D3D_OK

    def UpdateTexture(self, pSourceTexture: IDirect3DBaseTexture9, pDestinationTexture: IDirect3DBaseTexture9) -> int:
        """Copies the source's dirty regions, from the level that has the destination's size down."""
        source = self._own(pSourceTexture, IDirect3DBaseTexture9, "pSourceTexture")
        target = self._own(pDestinationTexture, IDirect3DBaseTexture9, "pDestinationTexture")
        _require_pool(source, D3DPOOL_SYSTEMMEM, "pSourceTexture")
        _require_pool(target, D3DPOOL_DEFAULT, "pDestinationTexture")
        if source._type != target._type:
            raise invalid_call("the textures must be of the same type: both 2D, both cubes or both volumes")
        _require_same_format(source._faces[0][0], target._faces[0][0])
        sizes = [level.image.texels.whole for level in source._faces[0]]
        first = _first_source_level(sizes, target._storage.images[0].whole)
        for regions, source_face, target_face in zip(source._dirty_regions, source._faces, target._faces, strict=True):
            for origin, destination in zip(source_face[first:], target_face, strict=False):
                texels, bounds = origin.image.texels, destination.image.texels.whole
                for region in regions:
                    box = texels.in_blocks(region.reduced(texels.level).fitted(texels.whole)).intersection(bounds)
                    if not box.is_empty:
                        transfers.copy(origin.image, box, destination.image, box.left, box.top)
            regions.clear()
        return D3D_OK

    def StretchRect(
        self,
        pSourceSurface: IDirect3DSurface9,
        pSourceRect: Struct | Null,
        pDestSurface: IDirect3DSurface9,
        pDestRect: Struct | Null = None,
        Filter: int = D3DTEXF_NONE,
    ) -> int:
        """Tuples do for the rectangles."""
        source = self._surface(pSourceSurface, D3DPOOL_DEFAULT, "pSourceSurface")
        target = self._surface(pDestSurface, D3DPOOL_DEFAULT, "pDestSurface")
        source_box = _part(source._subresource, pSourceRect, "pSourceRect", may_be_empty=True)
        target_box = _part(target._subresource, pDestRect, "pDestRect", may_be_empty=True)
        filter_type = arguments.dword(Filter, "Filter")
        if filter_type > D3DTEXF_LINEAR:
            raise invalid_call(f"Filter is {D3DTEXF.name_of(filter_type)}; it must be D3DTEXF_NONE, _POINT or _LINEAR")
        if source_box.is_empty or target_box.is_empty:
            tolerate("rectangle", "StretchRect: pSourceRect or pDestRect is empty, so nothing is copied")
            return D3D_OK
        if source is target and not source_box.intersection(target_box).is_empty:
            raise invalid_call("pSourceRect and pDestRect overlap in one surface; go through a second surface")
        if source._storage.texture.is_depth or target._storage.texture.is_depth:
            self._check_depth_copy(source, source_box, target, target_box)
        else:
            _check_color_copy(source, source_box, target, target_box)
        if target._storage.texture.is_depth or target._storage.texels.format.code in RENDERABLE:
            smooth = filter_type == D3DTEXF_LINEAR
            transfers.stretch(source._storage, source_box, target._storage, target_box, smooth)
        else:
            require_whole_blocks(source._storage.texels, source_box, "pSourceRect")
            require_whole_blocks(target._storage.texels, target_box, "pDestRect")
            transfers.copy(source._storage, source_box, target._storage, target_box.left, target_box.top)
        return D3D_OK

    def _check_depth_copy(
        self, source: IDirect3DSurface9, source_box: Box, target: IDirect3DSurface9, target_box: Box
    ) -> None:
        _require_same_format(source._subresource, target._subresource)
        if not source_box == target_box == source._storage.texels.whole == target._storage.texels.whole:
            raise invalid_call("depth surfaces must be of the same size, and be copied whole")
        if self._in_scene:
            raise invalid_call("depth surfaces cannot be copied within a scene; call EndScene first")

    def ColorFill(self, pSurface: IDirect3DSurface9, pRect: Struct | Null, color: int) -> int:
        """A tuple of four numbers does for the ``RECT``."""
        surface, rgba = (
            self._own(pSurface, IDirect3DSurface9, "pSurface"),
            color_values(arguments.dword(color, "color")),
        )
        _require_pool(surface, D3DPOOL_DEFAULT, "pSurface")
        image, is_locked = surface._subresource.image, surface._subresource.is_locked
        if image.texture.is_depth or not (surface._usage & D3DUSAGE_RENDERTARGET or _is_offscreen_plain(surface)):
            raise invalid_call("pSurface must be a render target or an offscreen plain surface, and hold colours")
        box = cut_to(image.texels, rectangle_or_whole(image.texels, pRect, "pRect"), "ColorFill", "pRect")
        if is_locked:
            tolerate("locked", "ColorFill: pSurface is locked, so the fill mixes with what is written through the lock")
        if not box.is_empty and image.texels.format.kind is not Kind.NULL:
            require_whole_blocks(image.texels, box, "pRect")
            transfers.fill(image, box, rgba, in_memory=is_locked)
        return D3D_OK


def _check_color_copy(source: IDirect3DSurface9, source_box: Box, target: IDirect3DSurface9, target_box: Box) -> None:
    source_format, target_format = source._storage.texels.format, target._storage.texels.format
    if not target._usage & D3DUSAGE_RENDERTARGET:
        if not _is_offscreen_plain(target):
            raise invalid_call("pDestSurface must be a render target or an offscreen plain surface")
        scales = (source_box.width, source_box.height) != (target_box.width, target_box.height)
        if scales and target_format.code not in RENDERABLE:
            raise invalid_call(f"{target_format.name} cannot be stretched to; the rectangles must be of the same size")
        if scales or not _is_offscreen_plain(source):  # DXVK found that it works, against the documentation.
            tolerate("stretch", "StretchRect: a plain surface should only get an unscaled copy of another; it works")
    if not format_support.can_convert(source_format.code, target_format.code):
        raise invalid_call(
            f"{source_format.name} cannot be converted to {target_format.name}; see CheckDeviceFormatConversion"
        )
