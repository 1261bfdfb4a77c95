"""A controller's clock: its tracks, and the events that change them as time passes."""

import bisect
import copy
import itertools
import math
import operator
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from d3d2gl.d3dx.animation.definitions import *
from d3d2gl.d3dx.animation.players import Player

#: Callbacks are delivered one a call. If they come faster than that for this many calls, the oldest are dropped.
MAX_BACKLOG = 1024
_START = operator.attrgetter("start")


@dataclass(eq=False, slots=True)
class Track:
    animation_set: Any = None
    application_player: Player | None = None  # If the set is the application's own
    priority: int = D3DXPRIORITY_LOW
    weight: float = 0.0
    speed: float = 0.0
    position: float = 0.0
    enabled: bool = False
    just_placed: bool = True  # A callback at the very position is still to come.
    backlog: deque[Iterator[Any]] = field(default_factory=lambda: deque(maxlen=MAX_BACKLOG))

    @property
    def player(self) -> Player:
        return self.application_player or self.animation_set._player

    def place(self, position: float) -> None:
        self.position, self.just_placed = position, True
        self.backlog.clear()

    def move(self, distance: float, with_callbacks: bool) -> None:
        end = self.position + distance
        if end == self.position or not math.isfinite(end):
            return
        if with_callbacks and self.animation_set is not None and self.player.has_callbacks:
            passed = self.player.passed(self.position, end, self.just_placed)
            for first in itertools.islice(passed, 1):
                self.backlog.append(itertools.chain([first], passed))
        self.position, self.just_placed = end, False

    def next_callback(self) -> list[Any]:
        """The data of the oldest callback that has been passed, if there is one."""
        while self.backlog:
            for data in self.backlog[0]:
                return [data]
            self.backlog.popleft()
        return []


@dataclass(eq=False, slots=True)
class Event:
    kind: int
    track: int
    target: float
    start: float
    duration: float
    transition: int
    handle: int = 0
    origin: float = 0.0  # The value when it started

    def _progress(self, time: float) -> float:
        return min((time - self.start) / self.duration, 1.0) if self.duration else 1.0

    def value(self, time: float) -> float:
        u = self._progress(time)
        share = u * u * (3 - 2 * u) if self.transition == D3DXTRANSITION_EASEINEASEOUT else u
        return self.origin + share * (self.target - self.origin) if u < 1 else self.target

    def integral(self, time: float) -> float:
        """Of the value, from the start. D3DX moves a track by exactly this while its speed changes."""
        u = self._progress(time)
        area = u**3 * (1 - u / 2) if self.transition == D3DXTRANSITION_EASEINEASEOUT else u * u / 2
        during = self.duration * (self.origin * u + (self.target - self.origin) * area)
        return during + self.target * max(time - self.start - self.duration, 0.0)


class Timeline:
    def __init__(self, track_count: int) -> None:
        self.tracks = [Track() for _ in range(track_count)]
        self.time = self.priority_blend = 0.0
        self.upcoming: list[Event] = []  # In the order in which they start
        self.running: dict[tuple[int, int], Event] = {}  # By track and kind
        self._last_handle = 0
        self._longest = 0.0  # Of any event so far. It bounds the search for those that are running at a time.

    def events(self) -> list[Event]:
        return [*self.running.values(), *self.upcoming]

    def add(self, event: Event) -> int:
        """As in D3DX, an event of its kind that would be running at its start is unkeyed now, not then."""
        key = event.track, event.kind
        first = bisect.bisect_left(self.upcoming, event.start - self._longest, key=_START)
        last = bisect.bisect_right(self.upcoming, event.start, key=_START)
        earlier = [each for each in self.upcoming[first:last] if (each.track, each.kind) == key]
        earlier += [self.running[key]] if key in self.running else []
        if overtaken := [each for each in earlier if event.start < each.start + each.duration]:
            self.remove(overtaken)
        self._longest = max(self._longest, event.duration)
        event.handle = self._last_handle = self._last_handle % 0xFFFFFFFF + 1
        bisect.insort_right(self.upcoming, event, key=_START)
        return event.handle

    def remove(self, unwanted: list[Event]) -> None:
        gone = set(unwanted)
        self.upcoming = [event for event in self.upcoming if event not in gone]
        self.running = {key: event for key, event in self.running.items() if event not in gone}

    def cloned(self, track_count: int) -> "Timeline":
        """D3DX's clone starts with a priority blend of 0."""
        twin = Timeline(track_count)
        twin.time, twin._last_handle, twin._longest = self.time, self._last_handle, self._longest
        for index, track in enumerate(self.tracks[:track_count]):
            twin.tracks[index] = copy.copy(track)
            twin.tracks[index].backlog = deque(maxlen=MAX_BACKLOG)
        twin.upcoming = [copy.copy(event) for event in self.upcoming if event.track < track_count]
        twin.running = {key: copy.copy(event) for key, event in self.running.items() if event.track < track_count}
        return twin

    def reset(self) -> None:
        for event in self.events():
            event.start -= self.time
        self.time = 0.0
        for track in self.tracks:
            if track.animation_set is not None:
                track.position = float(track.animation_set.GetPeriodicPosition(track.position))

    def advance(self, delta: float, with_callbacks: bool) -> None:
        """The step is cut at each event, so the result does not depend on the frame rate."""
        end = self.time + delta
        while self.upcoming and self.upcoming[0].start <= end:
            event = self.upcoming.pop(0)
            if (step := event.start - self.time) > 0:
                self._run(step, event.start, with_callbacks)
                delta = end - event.start
            self._begin(event)
        self._run(delta, end, with_callbacks)

    def _run(self, step: float, end: float, with_callbacks: bool) -> None:
        for index, track in enumerate(self.tracks):
            if track.enabled:
                if self.running and (ramp := self.running.get((index, D3DXEVENT_TRACKSPEED))):
                    track.move(ramp.integral(end) - ramp.integral(self.time), with_callbacks)
                else:
                    track.move(track.speed * step, with_callbacks)
        self.time = end
        if self.running:
            for event in list(self.running.values()):
                self._apply(event)

    def _variable(self, event: Event) -> tuple[Any, str]:
        if event.kind == D3DXEVENT_PRIORITYBLEND:
            return self, "priority_blend"
        return self.tracks[event.track], "speed" if event.kind == D3DXEVENT_TRACKSPEED else "weight"

    def _begin(self, event: Event) -> None:
        """An event takes over from a running one of its kind."""
        if event.kind == D3DXEVENT_TRACKPOSITION:
            track = self.tracks[event.track]
            track.position, track.just_placed = event.target, True
        elif event.kind == D3DXEVENT_TRACKENABLE:
            self.tracks[event.track].enabled = bool(event.target)
        else:
            event.origin = getattr(*self._variable(event))
            self.running[event.track, event.kind] = event
            self._apply(event)

    def _apply(self, event: Event) -> None:
        setattr(*self._variable(event), event.value(self.time))
        if self.time >= event.start + event.duration:
            del self.running[event.track, event.kind]
