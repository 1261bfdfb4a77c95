"""Points a device at another surface for a while, whether or not that surface can be a render target."""

import contextlib
import itertools
from collections.abc import Callable
from typing import Any, Generic, NamedTuple, TypeVar

from d3d2gl.api.errors import D3DError
from d3d2gl.api.names import *
from d3d2gl.api.struct_base import Struct
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.drawing2d.device_state import DeviceUser
from d3d2gl.d3dx.interfaces import Interface, released
from d3d2gl.d3dx.textures.filters import read_filter
from d3d2gl.d3dx.textures.loading import D3DXLoadSurfaceFromSurface
from d3d2gl.d3dx.textures.names import *
from d3d2gl.d3dx.textures.requirements import closest_format
from d3d2gl.d3dx.textures.transfer import pixel_format
from d3d2gl.observer import tolerate

_Desc = TypeVar("_Desc", bound=Struct)


class _Scene(NamedTuple):
    destination: Interface
    target: Interface
    area: RECT | None
    """The part to copy, if it is not the whole."""
    is_own: bool
    """False if the application had begun the device's scene already."""


def read_mip_filter(value: int) -> int:
    return read_filter(value, "MipFilter", D3DX_FILTER_BOX)


def _if_any(getter: Callable[..., Interface], *values: Any) -> Interface:
    try:
        return getter(*values)
    except D3DError as error:
        if error.hresult not in (D3DERR_NOTFOUND, E_NOINTERFACE):
            raise
        return None


def _levels_from(surface: Interface, held: contextlib.ExitStack) -> list[Interface]:
    """The surface and the smaller levels that follow it in its texture."""
    if not (texture := _if_any(surface.GetContainer, IID_IDirect3DBaseTexture9)):
        return [surface]
    held.callback(texture.Release)
    is_cube = texture.GetType() == D3DRTYPE_CUBETEXTURE
    for face in range(6 if is_cube else 1):
        levels = [
            held.enter_context(released(texture.GetCubeMapSurface(face, n) if is_cube else texture.GetSurfaceLevel(n)))
            for n in range(texture.GetLevelCount())
        ]
        if surface in levels:
            return levels[levels.index(surface) :]
    return [surface]


class Offscreen(DeviceUser, Generic[_Desc]):
    """``_borrow``, then any number of ``_begin`` and ``_end``, then ``_give_back``."""

    def __init__(self, device: Interface, desc: _Desc, size: tuple[int, int]) -> None:
        super().__init__(device)
        self._desc, self._size, self._format = desc, size, desc.Format
        self._depth_format = desc.DepthStencilFormat if desc.DepthStencil else None
        self._made: dict[Any, Interface] = {}
        self._loan: contextlib.ExitStack | None = None
        self._scene: _Scene | None = None

    @explained
    def GetDesc(self) -> _Desc:
        """Returns the description."""
        return type(self._desc).from_buffer_copy(self._desc)

    def _drop_device_objects(self) -> None:
        self._give_back()
        while self._made:
            self._made.popitem()[1].Release()

    def _kept(self, key: Any, make: Callable[[], Interface]) -> Interface:
        if key not in self._made:
            self._made[key] = make()
        return self._made[key]

    def _nearest_format(self, code: int, usage: int, kind: int = D3DRTYPE_SURFACE) -> int:
        name = "DepthStencilFormat" if usage == D3DUSAGE_DEPTHSTENCIL else "Format"
        return closest_format(self._device, pixel_format(code, name), usage, kind).code

    def _stand_in(self, size: tuple[int, int]) -> Interface:
        def make() -> Interface:
            code = self._nearest_format(self._format, D3DUSAGE_RENDERTARGET)
            return self._device.CreateRenderTarget(*size, code, D3DMULTISAMPLE_NONE, 0, False)

        return self._kept(("target", size), make)

    def _depth_for(self, target: Interface, depth_format: int) -> Interface:
        desc = target.GetDesc()
        samples = desc.MultiSampleType, desc.MultiSampleQuality

        def make() -> Interface:
            code = self._nearest_format(depth_format, D3DUSAGE_DEPTHSTENCIL)
            return self._device.CreateDepthStencilSurface(*self._size, code, *samples, False)

        return self._kept(("depth", samples), make)

    def _borrow(self) -> None:
        """Remembers the application's targets. The stack puts them back in reverse, and so the viewport last."""
        device = self._device
        self._loan = loan = contextlib.ExitStack()
        loan.callback(device.SetViewport, device.GetViewport())
        loan.callback(device.SetScissorRect, device.GetScissorRect())
        if depth := _if_any(device.GetDepthStencilSurface):
            loan.callback(depth.Release)
        loan.callback(device.SetDepthStencilSurface, depth)
        for index in range(D3D_MAX_SIMULTANEOUS_RENDERTARGETS):
            if target := _if_any(device.GetRenderTarget, index):
                loan.callback(target.Release)
                if index:
                    device.SetRenderTarget(index, None)
            loan.callback(device.SetRenderTarget, index, target)

    def _give_back(self) -> None:
        """A scene that is still open is dropped."""
        loan, self._loan = self._loan, None
        with loan or contextlib.nullcontext():
            if self._scene:
                self._close(self._scene).Release()

    def _begin(
        self, surface: Interface, size: tuple[int, int], viewport: D3DVIEWPORT9 | None = None, has_depth: bool = True
    ) -> None:
        """Begins a scene of this size, which ``_end`` delivers to the surface."""
        device, desc, area = self._device, surface.GetDesc(), None
        is_direct = desc.Usage & D3DUSAGE_RENDERTARGET and (desc.Width, desc.Height) == size
        target = surface if is_direct else self._stand_in(size)
        depth_format = self._depth_format if has_depth else None
        device.SetRenderTarget(0, target)
        device.SetDepthStencilSurface(None if depth_format is None else self._depth_for(target, depth_format))
        if viewport:
            device.SetViewport(viewport)
            area = RECT(viewport.X, viewport.Y, viewport.X + viewport.Width, viewport.Y + viewport.Height)
        try:
            device.BeginScene()
            is_own = True
        except D3DError:
            tolerate("nested-scene", f"{type(self).__name__} begins a scene inside the device's own, which stays open")
            is_own = False
        surface.AddRef()
        self._scene = _Scene(surface, target, area, is_own)

    def _close(self, scene: _Scene) -> Interface:
        self._scene = None
        if scene.is_own:
            with contextlib.suppress(D3DError):  # The application may have ended it on the device.
                self._device.EndScene()
        return scene.destination

    def _end(self, mip_filter: int) -> None:
        """Ends the scene, if one is open, and makes the levels below its surface anew."""
        if not (scene := self._scene):
            return
        with contextlib.ExitStack() as held:
            surface = held.enter_context(released(self._close(scene)))
            if scene.target is not surface:
                D3DXLoadSurfaceFromSurface(surface, None, scene.area, scene.target, None, scene.area, D3DX_FILTER_BOX)
            if mip_filter == D3DX_FILTER_NONE:
                return
            for larger, smaller in itertools.pairwise(_levels_from(surface, held)):
                if mip_filter in (D3DX_FILTER_BOX, D3DX_FILTER_LINEAR) and scene.target is surface:
                    self._device.StretchRect(larger, None, smaller, None, D3DTEXF_LINEAR)
                else:
                    D3DXLoadSurfaceFromSurface(smaller, None, None, larger, None, None, mip_filter)
