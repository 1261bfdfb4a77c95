"""Render targets, the depth surface, and clearing them."""

from threading import get_ident

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Integer, Null, Real, Struct
from d3d2gl.api.bounds import index_below
from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.api.names import *
from d3d2gl.backend.draw_state import DEPTH
from d3d2gl.backend.output_state import drawn_area
from d3d2gl.frontend.device.base import DeviceBase
from d3d2gl.frontend.gate import checks_gate
from d3d2gl.frontend.surfaces import IDirect3DSurface9
from d3d2gl.observer import tolerate
from d3d2gl.state.words import render_index
from d3d2gl.translate.uniforms import color_values

_SRGBWRITEENABLE = render_index(D3DRS_SRGBWRITEENABLE)


def _to_srgb(linear: float) -> float:
    return 12.92 * linear if linear <= 0.0031308 else float(1.055 * linear ** (1 / 2.4) - 0.055)


def _rectangles(count: int, pRects: object) -> list[D3DRECT]:
    if type(pRects) is D3DRECT and count == 1:
        return [pRects]
    rects = arguments.structures(D3DRECT, pRects, "pRects", at_most=count)[:count]
    if len(rects) < count:
        raise invalid_call(f"Count is {count}, but pRects holds {len(rects)} rectangles")
    return rects


def _cut(rect: D3DRECT, left: int, top: int, right: int, bottom: int) -> tuple[int, int, int, int]:
    x1, y1, x2, y2 = rect.x1, rect.y1, rect.x2, rect.y2
    return (
        x1 if x1 > left else left,
        y1 if y1 > top else top,
        x2 if x2 < right else right,
        y2 if y2 < bottom else bottom,
    )


class Targets(DeviceBase):
    @checks_gate
    def SetRenderTarget(self, RenderTargetIndex: Integer, pRenderTarget: IDirect3DSurface9 | Null) -> int:
        """Target 0 also resets the viewport and the scissor rectangle to its whole size."""
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(Targets.SetRenderTarget, self, RenderTargetIndex, pRenderTarget)
        index, surface = RenderTargetIndex, pRenderTarget
        if type(index) is not int or index or type(surface) is not IDirect3DSurface9 or surface._gate is not self._gate:
            index = index_below(index, D3D_MAX_SIMULTANEOUS_RENDERTARGETS, "RenderTargetIndex")
            surface = (self._own_or_none if index else self._own)(surface, IDirect3DSurface9, "pRenderTarget")
        if surface and not surface._usage & D3DUSAGE_RENDERTARGET:
            raise invalid_call(
                "pRenderTarget must come from CreateRenderTarget, or a texture with D3DUSAGE_RENDERTARGET"
            )
        self._set_target(index, surface)
        return D3D_OK

    def GetRenderTarget(self, RenderTargetIndex: Integer) -> IDirect3DSurface9:
        """Returns the surface, with a reference added."""
        index = index_below(RenderTargetIndex, D3D_MAX_SIMULTANEOUS_RENDERTARGETS, "RenderTargetIndex")
        surface = self._bound.targets[index]
        if surface is None:
            raise failure(D3DERR_NOTFOUND, f"render target {index} is not set")
        return surface._referenced()

    @checks_gate
    def SetDepthStencilSurface(self, pNewZStencil: IDirect3DSurface9 | Null) -> int:
        if self._gate.is_narrow and self._gate.thread != get_ident():
            return self._gate.enter(Targets.SetDepthStencilSurface, self, pNewZStencil)
        if pNewZStencil is not self._bound.targets[DEPTH]:
            surface = self._own_or_none(pNewZStencil, IDirect3DSurface9, "pNewZStencil")
            if surface and not surface._usage & D3DUSAGE_DEPTHSTENCIL:
                raise invalid_call(
                    "pNewZStencil must come from CreateDepthStencilSurface, or a texture with D3DUSAGE_DEPTHSTENCIL"
                )
            self._set_target(DEPTH, surface)
        return D3D_OK

    def GetDepthStencilSurface(self) -> IDirect3DSurface9:
        """Returns the surface, with a reference added."""
        surface = self._bound.targets[DEPTH]
        if surface is None:
            raise failure(D3DERR_NOTFOUND, "no depth surface is set")
        return surface._referenced()

    def Clear(
        self, Count: Integer, pRects: Struct | Null, Flags: Integer, Color: Integer, Z: Real = 1.0, Stencil: Integer = 0
    ) -> int:
        """Stays within the viewport and the scissor rectangle, but ignores the write masks."""
        flags, count, state = arguments.dword(Flags, "Flags"), arguments.unsigned(Count, "Count"), self._state
        color, stencil = color_values(arguments.dword(Color, "Color")), arguments.dword(Stencil, "Stencil") & 0xFF
        z = Z if type(Z) is float and 0.0 <= Z <= 1.0 else min(max(arguments.real(Z, "Z"), 0.0), 1.0)
        target, depth = state.targets[0], state.targets[DEPTH]
        if flags & (D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL) and depth is None:
            raise invalid_call(
                "Flags asks to clear depth or stencil, but there is no depth surface; set EnableAutoDepthStencil"
            )
        if flags & D3DCLEAR_STENCIL and depth and not depth.texture.format.stencil_bits:
            tolerate("no-stencil", "Flags has D3DCLEAR_STENCIL, but the depth format has no stencil. It is ignored.")
        if state.words[_SRGBWRITEENABLE] and target and target.texture.has_srgb:
            color = _to_srgb(color[0]), _to_srgb(color[1]), _to_srgb(color[2]), color[3]
        areas = [drawn_area(state)]
        if pRects is not None and arguments.optional(pRects) is not None:
            areas = [_cut(rect, *areas[0]) for rect in _rectangles(count, pRects)]
        for area in areas:
            if area[0] < area[2] and area[1] < area[3]:
                self._renderer.targets.clear(
                    area,
                    color if flags & D3DCLEAR_TARGET else None,
                    z if flags & D3DCLEAR_ZBUFFER else None,
                    stencil if flags & D3DCLEAR_STENCIL else None,
                )
        return D3D_OK
