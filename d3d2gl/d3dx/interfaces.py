"""Checks and holds the Direct3D objects that D3DX is given."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeAlias

from d3d2gl.api.aliases import Data
from d3d2gl.api.arguments import optional
from d3d2gl.api.errors import invalid_call, wrong_type

if TYPE_CHECKING:
    from uuid import UUID

    Guid: TypeAlias = Data | UUID
else:  # uuid is slow to import.
    Guid = Data

Interface = Any
"""Inside, D3DX knows Direct3D's objects only by their public methods, so an application's wrapper does as well."""
Implementation: TypeAlias = object
"""An interface that the application implements: any object with its methods, or None where C allows ``NULL``."""

_TELLING_METHODS = {
    "IDirect3DDevice9": ("CreateTexture",),
    "IDirect3DBaseTexture9": ("GetLevelCount",),
    "IDirect3DTexture9": ("GetSurfaceLevel",),
    "IDirect3DCubeTexture9": ("GetCubeMapSurface",),
    "IDirect3DVolumeTexture9": ("GetVolumeLevel",),
    "IDirect3DSurface9": ("GetContainer", "LockRect"),
    "IDirect3DVolume9": ("GetContainer", "LockBox"),
}


def expect(interface: str, value: object, name: str) -> Interface:
    """The argument, if it is an object of this interface."""
    if optional(value) is None:
        raise invalid_call(f"{name} is None; it must be an {interface}")
    if not all(hasattr(value, method) for method in _TELLING_METHODS[interface]):
        raise wrong_type(name, f"an {interface}", value)
    return value


@contextmanager
def released(interface: Interface) -> Iterator[Interface]:
    """Gives back, at the end of the block, the reference that came with the object."""
    try:
        yield interface
    finally:
        interface.Release()
