"""The device's side of its swap chains, and the cursor."""

from typing import Any

from d3d2gl import observer
from d3d2gl.api import arguments
from d3d2gl.api.aliases import Hwnd, Null, Struct
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.backend import transfers
from d3d2gl.formats import to_bytes
from d3d2gl.frontend import present_parameters
from d3d2gl.frontend.device.base import DeviceBase
from d3d2gl.frontend.surfaces import IDirect3DSurface9
from d3d2gl.frontend.swap_chain import LINEAR_RAMP, IDirect3DSwapChain9, new_back_buffers
from d3d2gl.window.host import HostWindow


def _has_gamma_ramp(call: str, iSwapChain: Any) -> bool:
    if index := arguments.integer(iSwapChain, "iSwapChain"):
        observer.tolerate("gamma-ramp", f"{call}: iSwapChain is {index}, and only swap chain 0 has a ramp")
    return not index


class Presentation(DeviceBase):
    def _chain(self, iSwapChain: Any) -> IDirect3DSwapChain9:
        if arguments.integer(iSwapChain, "iSwapChain"):
            raise invalid_call(
                f"iSwapChain is {iSwapChain}; it must be 0. Additional swap chains have their own methods"
            )
        return self._swap_chain

    @property
    def _window(self) -> HostWindow | None:
        window: HostWindow | None = self._swap_chain._parameters.hDeviceWindow
        return window

    def Present(
        self,
        pSourceRect: Struct | Null = None,
        pDestRect: Struct | Null = None,
        hDestWindowOverride: Hwnd | None = None,
        pDirtyRegion: Struct | Null = None,
    ) -> int:
        """Trailing ``NULL`` arguments may be left out."""
        return self._swap_chain.Present(pSourceRect, pDestRect, hDestWindowOverride, pDirtyRegion)

    def CreateAdditionalSwapChain(self, pPresentationParameters: Struct) -> IDirect3DSwapChain9:
        """Returns the swap chain."""
        parameters = present_parameters.resolve(pPresentationParameters, self._creation.hFocusWindow)
        if not (parameters.Windowed and self._swap_chain._parameters.Windowed):
            raise invalid_call("additional swap chains need Windowed to be set, for them and for the device")
        back_buffers = new_back_buffers(self, parameters)
        chain = IDirect3DSwapChain9(self, implicit=False)
        chain._rebuild(parameters, back_buffers)
        return chain

    def GetSwapChain(self, iSwapChain: int) -> IDirect3DSwapChain9:
        """Returns the swap chain."""
        return self._chain(iSwapChain)._referenced()

    def GetNumberOfSwapChains(self) -> int:
        """Only the device's own counts."""
        return 1

    def GetBackBuffer(
        self, iSwapChain: int, iBackBuffer: int, Type: int = D3DBACKBUFFER_TYPE_MONO
    ) -> IDirect3DSurface9:
        """Returns the surface."""
        return self._chain(iSwapChain).GetBackBuffer(iBackBuffer, Type)

    def GetFrontBufferData(self, iSwapChain: int, pDestSurface: IDirect3DSurface9) -> int:
        return self._chain(iSwapChain).GetFrontBufferData(pDestSurface)

    def GetDisplayMode(self, iSwapChain: int) -> D3DDISPLAYMODE:
        """Returns the mode."""
        return self._chain(iSwapChain).GetDisplayMode()

    def GetRasterStatus(self, iSwapChain: int) -> D3DRASTER_STATUS:
        """Returns the status."""
        return self._chain(iSwapChain).GetRasterStatus()

    def SetDialogBoxMode(self, bEnableDialogs: int) -> int:
        """Other windows can always appear over the device's, so there is nothing to switch."""
        arguments.integer(bEnableDialogs, "bEnableDialogs")
        return D3D_OK

    def SetGammaRamp(self, iSwapChain: int, Flags: int, pRamp: D3DGAMMARAMP) -> None:
        """Takes effect in full screen, as on Windows. It returns nothing there, so it cannot fail."""
        if arguments.optional(pRamp) is None:
            observer.tolerate("gamma-ramp", "SetGammaRamp: pRamp is None, so the call does nothing")
        elif _has_gamma_ramp("SetGammaRamp", iSwapChain):
            self._swap_chain._gamma_ramp = bytes(arguments.structure(D3DGAMMARAMP, pRamp, "pRamp"))

    def GetGammaRamp(self, iSwapChain: int) -> D3DGAMMARAMP:
        """Returns the ramp."""
        exists = _has_gamma_ramp("GetGammaRamp", iSwapChain)
        return D3DGAMMARAMP.from_buffer_copy(self._swap_chain._gamma_ramp if exists else LINEAR_RAMP)

    def SetCursorProperties(self, XHotSpot: int, YHotSpot: int, pCursorBitmap: IDirect3DSurface9) -> int:
        x, y = arguments.unsigned(XHotSpot, "XHotSpot"), arguments.unsigned(YHotSpot, "YHotSpot")
        image = self._own(pCursorBitmap, IDirect3DSurface9, "pCursorBitmap")._storage
        width, height = image.texels.width, image.texels.height
        if image.texels.format.code != D3DFMT_A8R8G8B8 or width.bit_count() > 1 or height.bit_count() > 1:
            raise invalid_call("pCursorBitmap must be D3DFMT_A8R8G8B8, with sides that are powers of two")
        if x >= width or y >= height:
            raise invalid_call(f"the hot spot is ({x}, {y}); it must lie within the {width}x{height} cursor")
        self._cursor_visible = bool(self._cursor_visible)
        if self._window:
            self._window.set_cursor_image(to_bytes(transfers.read_rgba(image)[0]), x, y)
        return D3D_OK

    def SetCursorPosition(self, X: int, Y: int, Flags: int = 0) -> None:
        x, y = arguments.integer(X, "X"), arguments.integer(Y, "Y")
        if self._window:
            self._window.set_cursor_position(x, y)

    def ShowCursor(self, bShow: int) -> bool:
        """Returns whether it was visible. Before ``SetCursorProperties`` there is no cursor to show."""
        was_visible, show = bool(self._cursor_visible), bool(arguments.integer(bShow, "bShow"))
        if self._cursor_visible is not None:
            self._cursor_visible = show
            if self._window:
                self._window.show_cursor(show)
        return was_visible
