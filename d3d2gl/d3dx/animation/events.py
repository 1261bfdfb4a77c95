"""The calls of ``ID3DXAnimationController`` that key events, find them and take them back."""

import math
from typing import TYPE_CHECKING, Any

from d3d2gl.api import arguments
from d3d2gl.api.bounds import index_below
from d3d2gl.api.errors import failure
from d3d2gl.api.names import D3D_OK, D3DERR_INVALIDCALL, E_FAIL
from d3d2gl.d3dx.animation.application import Double, double
from d3d2gl.d3dx.animation.definitions import *
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.unknown import Unknown
from d3d2gl.observer import tolerate

if TYPE_CHECKING:
    from d3d2gl.d3dx.animation.timeline import Event, Timeline

_NO_TRACK = -1  # That of an event that changes the priority blend
# For each D3DXEVENT_TYPE:
_KEY_CALLS = ("KeyTrackSpeed", "KeyTrackWeight", "KeyTrackPosition", "KeyTrackEnable", "KeyPriorityBlend")
_EVENT_FIELDS = ("Speed", "Weight", "Position", "Enable", "Weight")


def _handle(value: Any) -> int:
    return 0 if value is None else arguments.dword(value, "hEvent")


class EventCalls(Unknown):
    """The calls that return a handle give 0 for none, and do not raise."""

    _timeline: "Timeline"
    _max_events: int

    def _key(self, kind: int, track: int, target: float, start: Double, duration: Double, transition: int) -> int:
        from d3d2gl.d3dx.animation.timeline import Event

        start, duration = double(start, "StartTime"), double(duration, "Duration")
        event = Event(kind, track, target, start, max(duration, 0.0), arguments.dword(transition, "Transition"))
        if track >= len(self._timeline.tracks):
            fault = f"there is no track {track}"
        elif not math.isfinite(target + start + duration) or event.transition > D3DXTRANSITION_EASEINEASEOUT:
            fault = "a number is not finite, or the transition is unknown"
        elif len(self._timeline.upcoming) + len(self._timeline.running) >= self._max_events:
            fault = f"all {self._max_events} events are in use"
        else:
            return self._timeline.add(event)
        tolerate("animation", f"{_KEY_CALLS[kind]}: {fault}, so no event is keyed")
        return 0

    def KeyTrackSpeed(self, Track: int, NewSpeed: float, StartTime: Double, Duration: Double, Transition: int) -> int:
        track, speed = arguments.dword(Track, "Track"), arguments.real(NewSpeed, "NewSpeed")
        return self._key(D3DXEVENT_TRACKSPEED, track, speed, StartTime, Duration, Transition)

    def KeyTrackWeight(self, Track: int, NewWeight: float, StartTime: Double, Duration: Double, Transition: int) -> int:
        track, weight = arguments.dword(Track, "Track"), arguments.real(NewWeight, "NewWeight")
        return self._key(D3DXEVENT_TRACKWEIGHT, track, weight, StartTime, Duration, Transition)

    def KeyTrackPosition(self, Track: int, NewPosition: Double, StartTime: Double) -> int:
        track, position = arguments.dword(Track, "Track"), double(NewPosition, "NewPosition")
        return self._key(D3DXEVENT_TRACKPOSITION, track, position, StartTime, 0.0, D3DXTRANSITION_LINEAR)

    def KeyTrackEnable(self, Track: int, NewEnable: int, StartTime: Double) -> int:
        track, enable = arguments.dword(Track, "Track"), bool(arguments.integer(NewEnable, "NewEnable"))
        return self._key(D3DXEVENT_TRACKENABLE, track, enable, StartTime, 0.0, D3DXTRANSITION_LINEAR)

    def KeyPriorityBlend(self, NewBlendWeight: float, StartTime: Double, Duration: Double, Transition: int) -> int:
        weight = arguments.real(NewBlendWeight, "NewBlendWeight")
        return self._key(D3DXEVENT_PRIORITYBLEND, _NO_TRACK, weight, StartTime, Duration, Transition)

    def _event(self, handle: Any, hresult: int = D3DERR_INVALIDCALL) -> "Event":
        handle = _handle(handle)
        for event in self._timeline.events():
            if event.handle == handle:
                return event
        raise failure(hresult, f"the event {handle} is over, has been unkeyed or never existed")

    def ValidateEvent(self, hEvent: int) -> int:
        self._event(hEvent, E_FAIL)
        return D3D_OK

    @explained
    def GetEventDesc(self, hEvent: int) -> D3DXEVENT_DESC:
        """Returns the description."""
        event = self._event(hEvent)
        desc = D3DXEVENT_DESC(event.kind, max(event.track, 0), event.start, event.duration, event.transition)
        setattr(desc, _EVENT_FIELDS[event.kind], event.target)
        return desc

    def UnkeyEvent(self, hEvent: int) -> int:
        self._timeline.remove([self._event(hEvent)])
        return D3D_OK

    def _unkey_all(self, track: int) -> int:
        self._timeline.remove([event for event in self._timeline.events() if event.track == track])
        return D3D_OK

    def UnkeyAllTrackEvents(self, Track: int) -> int:
        return self._unkey_all(index_below(Track, len(self._timeline.tracks), "Track"))

    def UnkeyAllPriorityBlends(self) -> int:
        return self._unkey_all(_NO_TRACK)

    def _current(self, track: int, kind: int) -> int:
        return event.handle if (event := self._timeline.running.get((track, kind))) else 0

    def GetCurrentTrackEvent(self, Track: int, EventType: int) -> int:
        return self._current(arguments.dword(Track, "Track"), arguments.dword(EventType, "EventType"))

    def GetCurrentPriorityBlend(self) -> int:
        return self._current(_NO_TRACK, D3DXEVENT_PRIORITYBLEND)

    def _upcoming(self, track: int, after: Any) -> int:
        running = [event.handle for event in self._timeline.running.values() if event.track == track]
        handles = [0, *(event.handle for event in self._timeline.upcoming if event.track == track), 0]
        after = 0 if _handle(after) in running else _handle(after)
        return handles[handles.index(after) + 1] if after in handles else 0

    def GetUpcomingTrackEvent(self, Track: int, hEvent: int | None = None) -> int:
        return self._upcoming(arguments.dword(Track, "Track"), hEvent)

    def GetUpcomingPriorityBlend(self, hEvent: int | None = None) -> int:
        return self._upcoming(_NO_TRACK, hEvent)
