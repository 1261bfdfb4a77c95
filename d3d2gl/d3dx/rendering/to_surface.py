"""``ID3DXRenderToSurface``."""

import contextlib

from d3d2gl import IDirect3DDevice9, IDirect3DSurface9
from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.api.struct_base import Dword, Long, Struct, c_layout
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.interfaces import Interface, expect
from d3d2gl.d3dx.rendering.offscreen import Offscreen, read_mip_filter

__all__ = ["D3DXCreateRenderToSurface", "D3DXRTS_DESC", "ID3DXRenderToSurface"]


@c_layout
class D3DXRTS_DESC(Struct):
    Width: Dword
    Height: Dword
    Format: Dword
    DepthStencil: Long
    DepthStencilFormat: Dword


class ID3DXRenderToSurface(Offscreen[D3DXRTS_DESC]):
    """Draws a scene into any surface, with a depth surface of its own, and then puts the application's targets back."""

    def __init__(self, pDevice: Interface, desc: D3DXRTS_DESC) -> None:
        super().__init__(pDevice, desc, (desc.Width, desc.Height))

    @explained
    def BeginScene(self, pSurface: IDirect3DSurface9, pViewport: Struct | Null = None) -> int:
        if self._loan:
            raise invalid_call("a scene is open already; call EndScene first")
        desc, (width, height) = expect("IDirect3DSurface9", pSurface, "pSurface").GetDesc(), self._size
        if (desc.Width, desc.Height) != self._size:
            raise invalid_call(f"pSurface is {desc.Width}x{desc.Height}, and this object draws {width}x{height}")
        viewport = None if pViewport is None else arguments.structure(D3DVIEWPORT9, pViewport, "pViewport")
        if viewport and (viewport.X + viewport.Width > width or viewport.Y + viewport.Height > height):
            raise invalid_call(f"{viewport} reaches past the surface's {width}x{height}")
        with contextlib.ExitStack() as undo:
            undo.callback(self._give_back)
            self._borrow()
            self._begin(pSurface, self._size, viewport)
            undo.pop_all()
        return D3D_OK

    @explained
    def EndScene(self, MipFilter: int = 0) -> int:
        if not self._loan:
            raise invalid_call("no scene is open; call BeginScene first")
        mip_filter = read_mip_filter(MipFilter)
        try:
            self._end(mip_filter)
        finally:
            self._give_back()
        return D3D_OK


@explained
def D3DXCreateRenderToSurface(
    pDevice: IDirect3DDevice9,
    Width: int,
    Height: int,
    Format: int,
    DepthStencil: int = False,
    DepthStencilFormat: int = 0,
) -> ID3DXRenderToSurface:
    """Returns the new object."""
    depth = arguments.dword(DepthStencil, "DepthStencil"), arguments.dword(DepthStencilFormat, "DepthStencilFormat")
    size = arguments.dword(Width, "Width"), arguments.dword(Height, "Height")
    return ID3DXRenderToSurface(pDevice, D3DXRTS_DESC(*size, arguments.dword(Format, "Format"), *depth))
