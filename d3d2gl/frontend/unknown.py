"""Reference counts, as in COM."""

from __future__ import annotations

import types
from threading import get_ident
from typing import TYPE_CHECKING, Any, Self, cast

from d3d2gl.api.aliases import Guid
from d3d2gl.api.counting import Counted
from d3d2gl.frontend.gate import Gate, checks_gate, closed_gate, guarded

if TYPE_CHECKING:
    from d3d2gl.frontend.device import IDirect3DDevice9
    from d3d2gl.frontend.device.base import DeviceBase

RELEASED = closed_gate("the object was destroyed by its last Release")


class Interface:
    """Every capitalised method of a subclass is Direct3D's, and is put behind the gate."""

    _gate: Gate

    def __init_subclass__(cls) -> None:
        for name, method in list(vars(cls).items()):
            if name[0].isupper() and isinstance(method, types.FunctionType) and not hasattr(method, "checks_gate"):
                setattr(cls, name, guarded(method))


class IUnknown(Interface, Counted):
    _count = 0

    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._count = 1

    def QueryInterface(self, riid: Guid) -> Self:
        """``riid`` is an ``IID_*`` or an interface's class."""
        return self._as_interface(riid)

    @checks_gate
    def AddRef(self) -> int:
        if self._gate.thread != get_ident():
            return self._gate.enter(IUnknown.AddRef, self)
        return self._add_reference()

    def Release(self) -> int:
        return self._drop_reference()

    def _destroy(self) -> None:
        self._gate = RELEASED


class DeviceChild(IUnknown):
    """Holds its device while the application holds it. The device and its state hold it by binding."""

    def __init__(self, device: DeviceBase, storage: Any = None, *, implicit: bool = False) -> None:
        """An ``implicit`` object starts out held by the device alone."""
        self._device = device
        super().__init__(device._gate)
        self._storage = storage
        self._count, self._bindings = 0, int(implicit)
        if not implicit:
            self._add_reference()

    def GetDevice(self) -> IDirect3DDevice9:
        """Returns the device, with a reference added."""
        return cast("IDirect3DDevice9", self._device._referenced())

    def _add_reference(self) -> int:
        if not self._count:
            self._device._add_reference()
        return super()._add_reference()

    def _drop_reference(self) -> int:
        if self._count:  # One Release too many of something that is still bound is harmless on Windows too.
            self._count -= 1
            if not self._count:
                self._destroy_if_unbound()
                self._device._drop_reference()
        return self._count

    def _bind(self) -> None:
        self._bindings += 1

    def _unbind(self) -> None:
        self._bindings -= 1
        if not self._count:
            self._destroy_if_unbound()

    def _destroy_if_unbound(self) -> None:
        """The application holds it no longer."""
        device = self._device
        if not (self._bindings or device._bound.holds(self) or device._binding.holds(self)):
            self._destroy()

    def _destroy(self) -> None:
        super()._destroy()
        self._storage = None

    def __del__(self) -> None:
        if self._count:
            self._device._collected_children.append(None)
