"""Swap chains: back buffers, the front buffer, and the way from one to the other."""

from __future__ import annotations

import time
import weakref
from collections import deque
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

import numpy as np

from d3d2gl import observer
from d3d2gl.api import arguments
from d3d2gl.api.aliases import Hwnd, Null, Struct
from d3d2gl.api.bounds import Box
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.backend import presenter, transfers
from d3d2gl.backend.context import destroy_abandoned
from d3d2gl.backend.textures import Image, Texture
from d3d2gl.frontend import images, present_parameters
from d3d2gl.frontend.canvases import Canvases
from d3d2gl.frontend.subresource import Subresource, rectangle, rectangle_or_whole
from d3d2gl.frontend.surfaces import IDirect3DSurface9
from d3d2gl.frontend.unknown import DeviceChild
from d3d2gl.window import display
from d3d2gl.window.embedding import ForeignWindow, as_given, window_argument
from d3d2gl.window.host import HostWindow

if TYPE_CHECKING:
    from d3d2gl.frontend.device.base import DeviceBase

LINEAR_RAMP = np.tile(np.arange(256, dtype="<u2") * 257, 3).tobytes()
_BLANK_LINES = 20
_OVERRIDES_KEPT = 64


def back_buffer_size(parameters: D3DPRESENT_PARAMETERS) -> dict[str, int]:
    return {"BackBufferWidth": parameters.BackBufferWidth, "BackBufferHeight": parameters.BackBufferHeight}


def new_back_buffers(device: DeviceBase, p: D3DPRESENT_PARAMETERS) -> list[Subresource]:
    size, multisampling = back_buffer_size(p), (p.MultiSampleType, p.MultiSampleQuality)
    lockable = bool(p.Flags & D3DPRESENTFLAG_LOCKABLE_BACKBUFFER)
    return [
        images.new_target(device, size, p.BackBufferFormat, D3DUSAGE_RENDERTARGET, *multisampling, lockable)
        for _ in range(p.BackBufferCount)
    ]


class IDirect3DSwapChain9(DeviceChild):
    def __init__(self, device: DeviceBase, *, implicit: bool) -> None:
        super().__init__(device, implicit=implicit)
        self._back_buffers: list[IDirect3DSurface9] = []
        self._full_screen_window: HostWindow | None = None
        self._gamma_ramp = LINEAR_RAMP
        self._canvases_are_own = implicit
        self._canvases: Canvases = Canvases() if implicit else device._swap_chain._canvases
        #: Toolkits' windows that were named only as an override. Each has a surface that is worth keeping.
        self._overrides: deque[HostWindow] = deque(maxlen=_OVERRIDES_KEPT)

    def _rebuild(self, parameters: D3DPRESENT_PARAMETERS, back_buffers: list[Subresource]) -> None:
        self._drop_buffers()
        self._parameters = parameters
        self._back_buffers = [IDirect3DSurface9(self._device, buffer, self) for buffer in back_buffers]
        self._front: Image | None = self._like_back_buffer()
        self._gamma_corrected: Image | None = None
        #: The window that the front buffer fills, and with which part of it.
        self._filled: tuple[weakref.ref[HostWindow], Box] | None = None
        self._set_full_screen(None if parameters.Windowed else parameters.hDeviceWindow)

    def _like_back_buffer(self) -> Image:
        back: Texture = self._back_buffers[0]._storage.texture
        return Texture(back.context, back.format, back.size, is_target=True).image()

    def _set_full_screen(self, window: HostWindow | None) -> None:
        if self._full_screen_window and self._full_screen_window is not window:
            self._full_screen_window.leave_fullscreen()
        self._full_screen_window = window
        if window:
            mode = self.GetDisplayMode()
            window.enter_fullscreen(mode.Width, mode.Height, mode.RefreshRate)

    def Present(
        self,
        pSourceRect: Struct | Null = None,
        pDestRect: Struct | Null = None,
        hDestWindowOverride: Hwnd | None = None,
        pDirtyRegion: Struct | Null = None,
        dwFlags: int = 0,
    ) -> int:
        """Trailing ``NULL`` arguments may be left out."""
        device, back = self._device, self._back_buffers[0]
        window = self._destination(hDestWindowOverride)
        texels = back._storage.texels
        source = texels.whole.intersection(rectangle_or_whole(texels, pSourceRect, "pSourceRect"))
        target = None if arguments.optional(pDestRect) is None else rectangle(pDestRect, "pDestRect")
        for each in list(observer.observers):
            each.presenting(device, back)
        with window.showing() if window else nullcontext() as drawable:
            frame, source = self._next_picture(window if drawable else None, source, target)
            interval = present_parameters.SWAP_INTERVALS[self._parameters.PresentationInterval]
            presenter.show(device._context, frame, source, drawable, interval)
        destroy_abandoned()
        return D3D_OK

    def _destination(self, hDestWindowOverride: Any) -> HostWindow | None:
        override = window_argument(hDestWindowOverride, "hDestWindowOverride")
        if isinstance(override, ForeignWindow) and override not in self._overrides:
            self._overrides.append(override)
        return override or self._parameters.hDeviceWindow

    def _next_picture(self, window: HostWindow | None, source: Box, target: Box | None) -> tuple[Image, Box]:
        """Flips, and returns what must fill the window."""
        filled, self._filled = self._filled, None
        if not window:
            return self._flip(), source
        if window not in self._canvases:
            if target is None or target == Box(0, 0, *window.client_size):
                self._filled = weakref.ref(window), source
                return self._as_on_screen(self._flip()), source
            if filled and filled[0]() is window and self._front:
                self._canvases.paint(window, self._as_on_screen(self._front), filled[1], None)
        canvas = self._canvases.paint(window, self._as_on_screen(self._flip()), source, target)
        return canvas, canvas.texels.whole

    def _flip(self) -> Image:
        """Makes back buffer 0 the front buffer, and moves the others up."""
        assert self._front
        queue = [surface._storage for surface in self._back_buffers]
        if self._parameters.SwapEffect == D3DSWAPEFFECT_FLIP:
            self._front, *queue = *queue, self._front
        else:  # The back buffer keeps the frame, which some applications count on even with DISCARD.
            transfers.stretch(queue[0], queue[0].texels.whole, self._front, queue[0].texels.whole, smooth=False)
            queue.append(queue.pop(0))
        for surface, image in zip(self._back_buffers, queue, strict=True):
            surface._storage = surface._subresource.image = image
        self._device._read_targets()
        self._front.texture.upload()
        return self._front

    def _as_on_screen(self, front: Image) -> Image:
        if self._parameters.Windowed or self._gamma_ramp == LINEAR_RAMP:  # Windows has gamma in full screen only.
            return front
        self._gamma_corrected = self._gamma_corrected or self._like_back_buffer()
        self._device._renderer.passes.apply_gamma(front, self._gamma_corrected, self._gamma_ramp)
        return self._gamma_corrected

    def GetFrontBufferData(self, pDestSurface: IDirect3DSurface9) -> int:
        """Copies the last presented frame. In a surface of the desktop's size, it lies where the window does."""
        target = self._device._own(pDestSurface, IDirect3DSurface9, "pDestSurface")._subresource
        texels = target.image.texels
        assert self._front
        frame = self._front.texels.whole
        code = texels.format.code
        if target.pool not in (D3DPOOL_SYSTEMMEM, D3DPOOL_SCRATCH) or code not in (D3DFMT_A8R8G8B8, D3DFMT_X8R8G8B8):
            raise invalid_call("pDestSurface must be a D3DFMT_A8R8G8B8 surface in D3DPOOL_SYSTEMMEM")
        if code != D3DFMT_A8R8G8B8:  # DXVK and Wine take it.
            observer.tolerate("front-buffer-format", "GetFrontBufferData: pDestSurface should be D3DFMT_A8R8G8B8")
        left = top = 0
        if texels.whole != frame:
            if (texels.width, texels.height) in (display.desktop_mode()[:2], display.desktop_pixels()):
                left, top = self._parameters.hDeviceWindow.origin if self._parameters.hDeviceWindow else (0, 0)
            elif frame.intersection(texels.whole) != frame:
                raise invalid_call(
                    f"pDestSurface must have the size of the desktop, or at least {frame.width}x{frame.height}"
                )
        seen = Box(left, top, left + frame.width, top + frame.height).intersection(texels.whole)
        texels.memory[...] = np.tile(np.array([0, 0, 0, 255], np.uint8), texels.width)
        if not seen.is_empty:
            rows, columns = slice(seen.top - top, seen.bottom - top), slice(seen.left - left, seen.right - left)
            rgba = transfers.read_rgba(self._front)[0, rows, columns]
            rgba[..., 3] = 1
            transfers.write_rgba(target.image, seen, rgba)
        target.written(texels.whole)
        return D3D_OK

    def GetBackBuffer(self, iBackBuffer: int, Type: int = D3DBACKBUFFER_TYPE_MONO) -> IDirect3DSurface9:
        """Returns the surface."""
        index = arguments.unsigned(iBackBuffer, "iBackBuffer")
        arguments.dword(Type, "Type")  # Direct3D 9 has no stereo, and ignores it.
        if index >= len(self._back_buffers):
            raise invalid_call(f"iBackBuffer is {index}; it must be below BackBufferCount, {len(self._back_buffers)}")
        return self._back_buffers[index]._referenced()

    def GetRasterStatus(self) -> D3DRASTER_STATUS:
        """Returns the status. OpenGL cannot see the beam, so this one sweeps by the clock."""
        mode = self.GetDisplayMode()
        line = int(time.perf_counter() * mode.RefreshRate % 1 * (mode.Height + _BLANK_LINES))
        return D3DRASTER_STATUS(line >= mode.Height, line if line < mode.Height else 0)

    def GetDisplayMode(self) -> D3DDISPLAYMODE:
        """Returns the mode."""
        p, desktop = self._parameters, display.desktop_mode()
        if p.Windowed:
            return D3DDISPLAYMODE(*desktop, D3DFMT_X8R8G8B8)
        screen_format = present_parameters.WITHOUT_ALPHA.get(p.BackBufferFormat, p.BackBufferFormat)
        return D3DDISPLAYMODE(
            p.BackBufferWidth, p.BackBufferHeight, p.FullScreen_RefreshRateInHz or desktop[2], screen_format
        )

    def GetPresentParameters(self) -> D3DPRESENT_PARAMETERS:
        """Returns a copy of them."""
        copy = present_parameters.copy_of(self._parameters)
        copy.hDeviceWindow = as_given(copy.hDeviceWindow)
        return copy

    def _drop_buffers(self) -> None:
        for surface in self._back_buffers:
            surface._unbind()
        self._back_buffers, self._front, self._gamma_corrected = [], None, None
        if self._canvases_are_own:
            self._canvases.clear()

    def _destroy(self) -> None:
        self._set_full_screen(None)
        self._drop_buffers()
        super()._destroy()
