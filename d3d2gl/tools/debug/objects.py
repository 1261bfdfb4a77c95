"""Looking at a device's objects without holding them."""

import weakref
from contextlib import suppress
from typing import Any, NamedTuple

from d3d2gl import IDirect3DBaseTexture9
from d3d2gl.api.names import *

#: Which argument each copy or fill writes to
COPY_DESTINATIONS = {"StretchRect": 2, "ColorFill": 0, "UpdateSurface": 2, "UpdateTexture": 1, "GetRenderTargetData": 1}


def borrowed(interface: Any) -> Any:
    """Gives back the reference that a getter added. What is bound lives on by its binding."""
    if interface is not None:
        interface.Release()
    return interface


def depth_surface(device: Any) -> Any:
    with suppress(D3DError):
        return borrowed(device.GetDepthStencilSurface())


def render_targets(device: Any) -> dict[int, Any]:
    """Those that are set, by their index."""
    targets = {}
    for index in range(D3D_MAX_SIMULTANEOUS_RENDERTARGETS):
        with suppress(D3DError):
            targets[index] = borrowed(device.GetRenderTarget(index))
    return targets


def container(surface: Any, interface: type) -> Any:
    with suppress(D3DError):
        return borrowed(surface.GetContainer(interface))


class SurfaceKey(NamedTuple):
    """Tells surfaces apart. The objects will not do: a texture makes new ones for its parts."""

    owner: weakref.ref[Any]
    face: int | None = None
    level: int = 0


_keys: weakref.WeakKeyDictionary[Any, SurfaceKey] = weakref.WeakKeyDictionary()


def surface_key(surface: Any) -> SurfaceKey:
    if surface not in _keys:
        _keys[surface] = _find_key(surface)
    return _keys[surface]


def _find_key(surface: Any) -> SurfaceKey:
    texture = container(surface, IDirect3DBaseTexture9)
    if texture is None:
        return SurfaceKey(weakref.ref(surface))
    levels = range(texture.GetLevelCount())
    if texture.GetType() == D3DRTYPE_TEXTURE:
        level = next(n for n in levels if borrowed(texture.GetSurfaceLevel(n)) is surface)
        return SurfaceKey(weakref.ref(texture), None, level)
    parts = ((face, n) for n in levels for face in range(6) if borrowed(texture.GetCubeMapSurface(face, n)) is surface)
    return SurfaceKey(weakref.ref(texture), *next(parts))
