"""Surfaces and volumes: single images, on their own or as parts of a texture."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING, TypeVar, overload

from d3d2gl.api.aliases import Guid, Null, Struct
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.frontend.resource import HasPrivateData, IDirect3DResource9
from d3d2gl.frontend.subresource import LockedBox, LockedRect, Subresource
from d3d2gl.frontend.unknown import DeviceChild, IUnknown
from d3d2gl.state.device_state import VIEWPORT_FIELDS

if TYPE_CHECKING:
    from d3d2gl.frontend.device.base import DeviceBase

_Container = TypeVar("_Container", bound=IUnknown)


class _Image(HasPrivateData):
    """A part of a texture has no counts of its own: it forwards to the texture."""

    _subresource: Subresource
    _texture: DeviceChild | None = None

    def _attach(self, subresource: Subresource, container: IUnknown, texture: DeviceChild | None) -> None:
        self._subresource, self._texture = subresource, texture
        self._container = weakref.ref(container)  # A swap chain holds its buffers, and a cycle would make it linger.
        self._private_data = subresource.private_data

    @overload
    def GetContainer(self, riid: type[_Container]) -> _Container: ...
    @overload
    def GetContainer(self, riid: Guid) -> IUnknown: ...
    def GetContainer(self, riid: Guid) -> IUnknown:
        """The texture, swap chain or device that the image belongs to, if it has the interface ``riid``."""
        container = self._container()
        return (container if container and container._gate is self._gate else self._device)._as_interface(riid)

    def _add_reference(self) -> int:
        return self._texture._add_reference() if self._texture else super()._add_reference()

    def _drop_reference(self) -> int:
        return self._texture._drop_reference() if self._texture else super()._drop_reference()

    def _bind(self) -> None:
        (self._texture or self)._bindings += 1

    def _unbind(self) -> None:
        DeviceChild._unbind(self._texture or self)

    def _unlock(self) -> int:
        if not self._subresource.is_locked and not (self._texture and isinstance(self, IDirect3DSurface9)):
            raise invalid_call("the image is not locked")
        self._subresource.unlock()
        return D3D_OK

    def _destroy(self) -> None:
        super()._destroy()
        del self._subresource


class IDirect3DSurface9(_Image, IDirect3DResource9):
    _type = D3DRTYPE_SURFACE

    def __init__(
        self,
        device: DeviceBase,
        subresource: Subresource,
        container: IUnknown | None = None,
        texture: DeviceChild | None = None,
    ) -> None:
        super().__init__(device, subresource.image, subresource.usage, subresource.pool, implicit=bool(container))
        self._attach(subresource, container or device, texture)
        #: The viewport and the scissor rectangle that it gives as the first target.
        size = subresource.image.texels.width, subresource.image.texels.height
        self._viewport, self._scissor = VIEWPORT_FIELDS.pack(0, 0, *size, 0, 1), (0, 0, *size)

    def GetDesc(self) -> D3DSURFACE_DESC:
        """Returns the description."""
        return self._subresource.surface_description()

    def LockRect(self, pRect: Struct | Null = None, Flags: int = 0) -> LockedRect:
        """Returns ``Pitch``, and ``pBits``: a writable view of the bytes."""
        return self._subresource.lock_rectangle(pRect, Flags)

    def UnlockRect(self) -> int:
        return self._unlock()

    def GetDC(self) -> int:
        """Fails: there is no GDI."""
        raise invalid_call("there is no GDI here. Draw with Pillow, and copy the pixels in through LockRect")

    def ReleaseDC(self, hdc: object) -> int:
        """Fails: there is no GDI."""
        raise invalid_call("hdc did not come from GetDC")

    def _upload(self) -> None:
        self._subresource.image.texture.prepare()


class IDirect3DVolume9(_Image):
    def __init__(self, device: DeviceBase, subresource: Subresource, texture: DeviceChild) -> None:
        super().__init__(device, subresource.image, implicit=True)
        self._attach(subresource, texture, texture)

    def GetDesc(self) -> D3DVOLUME_DESC:
        """Returns the description."""
        return self._subresource.volume_description()

    def LockBox(self, pBox: Struct | Null = None, Flags: int = 0) -> LockedBox:
        """Returns ``RowPitch``, ``SlicePitch``, and ``pBits``: a writable view of the bytes."""
        return self._subresource.lock_box(pBox, Flags)

    def UnlockBox(self) -> int:
        return self._unlock()
