"""The ``D3DPERF_*`` markers, with which an application names the parts of its frame for a tool."""

from d3d2gl import observer
from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Text

__all__ = [
    "D3DPERF_BeginEvent", "D3DPERF_EndEvent", "D3DPERF_GetStatus", "D3DPERF_QueryRepeatFrame", "D3DPERF_SetMarker",
    "D3DPERF_SetOptions", "D3DPERF_SetRegion",
]  # fmt: skip

_NO_PROFILING = 1


class _Events:
    level: int = 0
    options: int = 0


_events = _Events()


def _watchers() -> list[observer.Observer]:
    return [] if _events.options & _NO_PROFILING else [each for each in observer.observers if each.watches_events]


def _label(col: int, wszName: Text | Null) -> tuple[int, str]:
    name = "" if arguments.optional(wszName) is None else arguments.string(wszName, "wszName")
    return arguments.dword(col, "col"), name


def D3DPERF_BeginEvent(col: int, wszName: Text | Null) -> int:
    """Returns how many events this one lies within."""
    label = _label(col, wszName)
    for watcher in _watchers():
        watcher.event_began(*label)
    _events.level += 1
    return _events.level - 1


def D3DPERF_EndEvent() -> int:
    """Returns what the event's ``D3DPERF_BeginEvent`` did, or -1 if no event is open."""
    if not _events.level:
        observer.tolerate("unmatched-event", "D3DPERF_EndEvent has no D3DPERF_BeginEvent to end, so it does nothing")
        return -1
    for watcher in _watchers():
        watcher.event_ended()
    _events.level -= 1
    return _events.level


def D3DPERF_SetMarker(col: int, wszName: Text | Null) -> None:
    label = _label(col, wszName)
    for watcher in _watchers():
        watcher.marker_set(*label)


def D3DPERF_SetRegion(col: int, wszName: Text | Null) -> None:
    """A region is a run of frames. The inspector has one frame, and shows the region's start as a marker."""
    D3DPERF_SetMarker(col, wszName)


def D3DPERF_GetStatus() -> int:
    """1 while a tool takes the events, and otherwise 0."""
    return int(bool(_watchers()))


def D3DPERF_QueryRepeatFrame() -> int:
    """Always FALSE, as under PIX: no tool needs a frame twice."""
    return 0


def D3DPERF_SetOptions(dwOptions: int) -> None:
    """1 keeps the application's events and markers from tools."""
    _events.options = arguments.dword(dwOptions, "dwOptions")
