"""Render targets, the depth surface, and clearing them."""

from typing import Any

from d3d2gl.api import arguments
from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.api.names import *
from d3d2gl.backend.output_state import drawn_area
from d3d2gl.backend.texels import Box
from d3d2gl.frontend.bindings import bind
from d3d2gl.frontend.device.base import DeviceBase, index_below
from d3d2gl.frontend.surfaces import IDirect3DSurface9
from d3d2gl.observer import tolerate
from d3d2gl.translate.pixel_key import writes_srgb
from d3d2gl.translate.uniforms import color_values


def _to_srgb(linear: float) -> float:
    return 12.92 * linear if linear <= 0.0031308 else float(1.055 * linear ** (1 / 2.4) - 0.055)


class Targets(DeviceBase):
    def SetRenderTarget(self, RenderTargetIndex: int, pRenderTarget: IDirect3DSurface9 | None) -> int:
        """Target 0 also resets the viewport and the scissor rectangle to its whole size."""
        index = index_below(RenderTargetIndex, D3D_MAX_SIMULTANEOUS_RENDERTARGETS, "RenderTargetIndex")
        surface = (self._own_or_none if index else self._own)(pRenderTarget, IDirect3DSurface9, "pRenderTarget")
        if surface and not surface._usage & D3DUSAGE_RENDERTARGET:
            raise invalid_call(
                "pRenderTarget must come from CreateRenderTarget, or a texture with D3DUSAGE_RENDERTARGET"
            )
        self._set_render_target(index, surface)
        return D3D_OK

    def GetRenderTarget(self, RenderTargetIndex: int) -> IDirect3DSurface9:
        index = index_below(RenderTargetIndex, D3D_MAX_SIMULTANEOUS_RENDERTARGETS, "RenderTargetIndex")
        surface = self._bound.targets[index]
        if surface is None:
            raise failure(D3DERR_NOTFOUND, f"render target {index} is not set")
        return surface._referenced()

    def SetDepthStencilSurface(self, pNewZStencil: IDirect3DSurface9 | None) -> int:
        surface = self._own_or_none(pNewZStencil, IDirect3DSurface9, "pNewZStencil")
        if surface and not surface._usage & D3DUSAGE_DEPTHSTENCIL:
            raise invalid_call(
                "pNewZStencil must come from CreateDepthStencilSurface, or a texture with D3DUSAGE_DEPTHSTENCIL"
            )
        bind(self._bound.depth_stencil, 0, surface)
        self._read_targets()
        return D3D_OK

    def GetDepthStencilSurface(self) -> IDirect3DSurface9:
        surface = self._bound.depth_stencil[0]
        if surface is None:
            raise failure(D3DERR_NOTFOUND, "no depth surface is set")
        return surface._referenced()

    def Clear(self, Count: int, pRects: Any, Flags: int, Color: int, Z: float = 1.0, Stencil: int = 0) -> int:
        """Stays within the viewport and the scissor rectangle, but ignores the write masks."""
        flags, state = arguments.dword(Flags, "Flags"), self._state
        red, green, blue, alpha = color_values(arguments.dword(Color, "Color"))
        depth, stencil = arguments.real(Z, "Z"), arguments.dword(Stencil, "Stencil") & 0xFF
        if flags & (D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL) and state.depth_stencil is None:
            raise invalid_call(
                "Flags asks to clear depth or stencil, but there is no depth surface; set EnableAutoDepthStencil"
            )
        if flags & D3DCLEAR_STENCIL and state.depth_stencil and not state.depth_stencil.texture.format.stencil_bits:
            tolerate("no-stencil", "Flags has D3DCLEAR_STENCIL, but the depth format has no stencil. It is ignored.")
        if writes_srgb(state):
            red, green, blue = map(_to_srgb, (red, green, blue))
        self._renderer.pipeline.targets.clear(
            self._boxes_to_clear(arguments.unsigned(Count, "Count"), pRects),
            (red, green, blue, alpha) if flags & D3DCLEAR_TARGET else None,
            min(max(depth, 0.0), 1.0) if flags & D3DCLEAR_ZBUFFER else None,
            stencil if flags & D3DCLEAR_STENCIL else None,
        )
        return D3D_OK

    def _boxes_to_clear(self, count: int, pRects: Any) -> list[Box]:
        area = drawn_area(self._state)
        boxes = [area]
        if arguments.optional(pRects) is not None:
            rects = arguments.structures(D3DRECT, pRects, "pRects", at_most=count)[:count]
            if len(rects) < count:
                raise invalid_call(f"Count is {count}, but pRects holds {len(rects)} rectangles")
            boxes = [Box(rect.x1, rect.y1, rect.x2, rect.y2).intersection(area) for rect in rects]
        return [box for box in boxes if not box.is_empty]
