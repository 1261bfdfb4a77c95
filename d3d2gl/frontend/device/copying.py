"""Copying between surfaces and textures, by the rules of their pools."""

from typing import Any

from d3d2gl.api import arguments
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.backend import transfers
from d3d2gl.backend.texels import Box
from d3d2gl.backend.texture_formats import RENDERABLE
from d3d2gl.formats import Kind
from d3d2gl.frontend import format_support
from d3d2gl.frontend.device.base import DeviceBase
from d3d2gl.frontend.subresource import Subresource, rectangle_in, require_whole_blocks
from d3d2gl.frontend.surfaces import IDirect3DSurface9
from d3d2gl.frontend.textures import IDirect3DBaseTexture9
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
        pSourceRect: Any,
        pDestinationSurface: IDirect3DSurface9,
        pDestPoint: Any = None,
    ) -> int:
        source = self._surface(pSourceSurface, D3DPOOL_SYSTEMMEM, "pSourceSurface")._subresource
        target = self._surface(pDestinationSurface, D3DPOOL_DEFAULT, "pDestinationSurface")._subresource
        _require_plain_pixels(target, "pDestinationSurface")
        _require_same_format(source, target)
        box = rectangle_in(source.image.texels, pSourceRect, "pSourceRect")
        point = POINT() if pDestPoint is None else arguments.structure(POINT, pDestPoint, "pDestPoint")
        placed, name = (point.x, point.y, point.x + box.width, point.y + box.height), "the rectangle at pDestPoint"
        require_whole_blocks(source.image.texels, box, "pSourceRect")
        require_whole_blocks(target.image.texels, rectangle_in(target.image.texels, placed, name), name)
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
        sizes, top = [level.image.texels.whole for level in source._faces[0]], target._storage.images[0].whole
        if top not in sizes:
            raise invalid_call(f"no level of pSourceTexture has the destination's size, {top.width}x{top.height}")
        for regions, source_face, target_face in zip(source._dirty_regions, source._faces, target._faces, strict=True):
            for origin, destination in zip(source_face[sizes.index(top) :], target_face, strict=False):
                texels = origin.image.texels
                for region in regions:
                    box = texels.in_blocks(region.reduced(texels.level).fitted(texels.whole))
                    transfers.copy(origin.image, box, destination.image, box.left, box.top)
            regions.clear()
        return D3D_OK

    def StretchRect(
        self,
        pSourceSurface: IDirect3DSurface9,
        pSourceRect: Any,
        pDestSurface: IDirect3DSurface9,
        pDestRect: Any = None,
        Filter: int = D3DTEXF_NONE,
    ) -> int:
        source = self._surface(pSourceSurface, D3DPOOL_DEFAULT, "pSourceSurface")
        target = self._surface(pDestSurface, D3DPOOL_DEFAULT, "pDestSurface")
        source_box = rectangle_in(source._storage.texels, pSourceRect, "pSourceRect")
        target_box = rectangle_in(target._storage.texels, pDestRect, "pDestRect")
        filter_type = arguments.dword(Filter, "Filter")
        if filter_type > D3DTEXF_LINEAR:
            raise invalid_call(f"Filter is {D3DTEXF.name_of(filter_type)}; it must be D3DTEXF_NONE, _POINT or _LINEAR")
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

    def ColorFill(self, pSurface: IDirect3DSurface9, pRect: Any, color: int) -> int:
        surface = self._surface(pSurface, D3DPOOL_DEFAULT, "pSurface")
        if not (surface._usage & D3DUSAGE_RENDERTARGET or _is_offscreen_plain(surface)):
            raise invalid_call("pSurface must be a render target or an offscreen plain surface")
        box, rgba = rectangle_in(surface._storage.texels, pRect, "pRect"), color_values(arguments.dword(color, "color"))
        require_whole_blocks(surface._storage.texels, box, "pRect")
        if surface._storage.texels.format.kind is not Kind.NULL:
            transfers.fill(surface._storage, box, rgba)
        return D3D_OK


def _check_color_copy(source: IDirect3DSurface9, source_box: Box, target: IDirect3DSurface9, target_box: Box) -> None:
    source_format, target_format = source._storage.texels.format, target._storage.texels.format
    if not target._usage & D3DUSAGE_RENDERTARGET:
        if not (_is_offscreen_plain(source) and _is_offscreen_plain(target)):
            raise invalid_call("pDestSurface must be a render target, unless both are offscreen plain surfaces")
        if (source_box.width, source_box.height) != (target_box.width, target_box.height):
            raise invalid_call("only a render target can be stretched to; the rectangles must be of the same size")
    if not format_support.can_convert(source_format.code, target_format.code):
        raise invalid_call(
            f"{source_format.name} cannot be converted to {target_format.name}; see CheckDeviceFormatConversion"
        )
