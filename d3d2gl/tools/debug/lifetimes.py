"""Where each object came from, and which ones the application still holds."""

import gc
import weakref
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from d3d2gl import IDirect3DDevice9, IUnknown
from d3d2gl.api.names import *
from d3d2gl.d3dx.unknown import Unknown
from d3d2gl.observer import Call
from d3d2gl.tools.debug.places import Place, current_place, library_frames
from d3d2gl.tools.debug.reports import Mistake

#: These count on their texture or their device, or lie outside the device.
_NOT_FOLLOWED = {"GetSurfaceLevel", "GetCubeMapSurface", "GetVolumeLevel", "GetDevice", "GetDirect3D"}


class Origin(NamedTuple):
    place: Place
    #: False for what the application only got, such as the back buffer
    is_created: bool
    #: Among the objects of its type from that place, counted from 1
    number: int


def _references(interface: Any) -> int:
    try:
        interface.AddRef()
        return int(interface.Release())
    except D3DError:  # It is destroyed, or another thread's.
        return 0


def _parts(helper: Unknown) -> Iterator[Any]:
    """The interfaces that a font, a mesh or an effect holds."""
    seen, pending = {id(helper)}, gc.get_referents(helper)
    while pending:
        if id(item := pending.pop()) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, (IUnknown, Unknown)):
            yield item
        elif isinstance(item, (dict, list, tuple, set)) or type(item).__module__.startswith("d3d2gl.d3dx."):
            pending += gc.get_referents(item)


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
        self.origins: weakref.WeakKeyDictionary[Any, Origin] = weakref.WeakKeyDictionary()
        self._counts: Counter[tuple[Place, type]] = Counter()
        #: ``Release`` is optional, so only an application that uses it can have forgotten it.
        self._application_releases = False

    def add(self, interface: Any, is_created: bool = True) -> None:
        if interface not in self.origins:
            key = current_place(), type(interface)
            self._counts[key] += 1
            self.origins[interface] = Origin(key[0], is_created, self._counts[key])

    def has_siblings(self, interface: Any) -> bool:
        """Whether its place has made others of its type."""
        return self._counts[self.origins[interface].place, type(interface)] > 1

    def after_call(self, call: Call, result: Any) -> None:
        if call.name == "Release":
            self._after_release(call.target, result)
        elif call.name == "AddRef":
            self._add_helpers()
        elif call.name not in _NOT_FOLLOWED:
            returned = result[0] if call.name == "GetStreamSource" else result
            if isinstance(returned, IUnknown) and returned not in self.origins:
                self._add_helpers()
                self.add(returned, call.name.startswith("Create"))

    def _add_helpers(self) -> None:
        """D3DX's objects are not observed, but each takes hold of something of the device's when it is made."""
        for frame in library_frames():
            if frame.f_globals["__name__"].startswith("d3d2gl.d3dx."):
                if isinstance(helper := frame.f_locals.get("self"), Unknown):
                    self.add(helper)

    def _after_release(self, interface: Any, count: int) -> None:
        origin = self.origins.get(interface)
        if not self._application_releases and origin and origin.is_created:
            through = current_place().through
            is_final = not count or (isinstance(interface, IDirect3DDevice9) and not through)
            self._application_releases = through.endswith(".Release") or (is_final and not through)

    def leaks(self) -> Iterator[tuple[Place, Mistake]]:
        """Objects that the garbage collector has taken are no leak.

        What D3DX made for a helper goes unnamed while the helper is alive, and so does a device that something holds.
        """
        origins = dict(self.origins) if self._application_releases else {}
        held = {each: count for each in origins if (count := _references(each))}
        parts = {id(part) for helper in held if isinstance(helper, Unknown) for part in _parts(helper)}
        own = [each for each in held if not (id(each) in parts and origins[each].place.through)]
        for interface in [each for each in own if not isinstance(each, IDirect3DDevice9)] or own:
            place = origins[interface].place
            yield place, _leak(interface, place, held[interface])
