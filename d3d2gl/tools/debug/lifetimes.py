"""Where each object came from, and which ones the program still holds."""

import weakref
from collections.abc import Iterator
from typing import Any

from d3d2gl import IDirect3DDevice9, IUnknown
from d3d2gl.api.names import *
from d3d2gl.observer import Call
from d3d2gl.tools.debug.places import Place, current_place
from d3d2gl.tools.debug.reports import Mistake

#: These count on their texture or their device, or lie outside the device.
_NOT_FOLLOWED = {"GetSurfaceLevel", "GetCubeMapSurface", "GetVolumeLevel", "GetDevice", "GetDirect3D"}


def _references(interface: Any) -> int:
    try:
        interface.AddRef()
        return int(interface.Release())
    except D3DError:  # It is destroyed, or another thread's.
        return 0


def _leak(interface: Any, place: Place, count: int) -> Mistake:
    name, references = type(interface).__name__, f"{count} reference{'s' * (count > 1)}"
    origin = f"that {place.through} made here" if place.through else "from this line"
    if isinstance(interface, IDirect3DDevice9):
        fix = "Release it, and everything that it created"
    else:
        fix = "Release what the call returned" if place.through else "call Release once for it, and once for each Get*"
    return Mistake("alive-at-exit", f"an {name} {origin} is alive at exit, with {references}", fix)


class Lifetimes:
    def __init__(self) -> None:
        self.origins: weakref.WeakKeyDictionary[Any, Place] = weakref.WeakKeyDictionary()

    def add(self, interface: Any) -> None:
        if interface not in self.origins:
            self.origins[interface] = current_place()

    def after_call(self, call: Call, result: Any) -> None:
        if call.name == "Release" and not result:
            self.origins.pop(call.target, None)
        elif call.name not in _NOT_FOLLOWED:
            returned = result[0] if call.name == "GetStreamSource" else result
            if isinstance(returned, IUnknown):
                self.add(returned)

    def leaks(self) -> Iterator[tuple[Place, Mistake]]:
        """Objects that the garbage collector has taken are no leak. A device is named only if nothing holds it."""
        held = [(each, place, count) for each, place in list(self.origins.items()) if (count := _references(each))]
        children = [entry for entry in held if not isinstance(entry[0], IDirect3DDevice9)]
        for interface, place, count in children or held:
            yield place, _leak(interface, place, count)
