"""What a controller needs of an animation set: its pose at a position, and the callbacks between two positions."""

import bisect
import math
from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.errors import D3DError
from d3d2gl.d3dx.animation.application import call_back
from d3d2gl.d3dx.animation.definitions import *
from d3d2gl.d3dx.animation.keys import Animation
from d3d2gl.d3dx.animation.poses import AT_REST, CONJUGATE, ROTATION, Pose
from d3d2gl.d3dx.maths.values import read_quaternion, read_vector3
from d3d2gl.d3dx.meshes.geometry import unit

Selection = NDArray[np.int64]

#: D3DX goes from key to key as their signs say, even the long way round. Keys whose dot product is below this are
#: within 74 degrees, though: their exporter has flipped a sign, and D3DX shows a twitch that nobody wants.
_FLIPPED = -0.8


class Player(Protocol):
    names: list[str | None]
    has_callbacks: bool

    def select(self, animations: list[int]) -> Selection:
        """Prepares for poses of these animations. -1 stands for one that is at rest."""

    def pose(self, position: float, selection: Selection) -> Pose: ...

    def passed(self, start: float, end: float, with_start: bool) -> Iterator[Any]:
        """The data of the callbacks on the way, in the order in which they are met."""


class Curves:
    """Every channel of a set as straight pieces in one table, so that one search and one product give a whole pose."""

    def __init__(self, animations: list[Animation]) -> None:
        channels, ticks, values = self._sorted_keys(animations)
        distinct, ranks = np.unique(ticks, return_inverse=True)
        self._ticks: list[float] = distinct.tolist()
        self._count, self._stride = len(animations) + 1, len(distinct) + 1

        following = np.roll(values, -1, 0)
        following[(channels % 3 == ROTATION) & ((values * following).sum(1) < _FLIPPED)] *= -1
        spans = np.roll(ticks, -1) - ticks
        slopes = (following - values) / np.where((np.roll(channels, -1) == channels) & (spans > 0), spans, np.inf)[
            :, None
        ]
        pieces = np.stack([values - slopes * ticks[:, None], slopes], 2)

        # A level piece leads up to each channel's first key.
        firsts = np.flatnonzero(np.diff(channels, prepend=-1))
        self._pieces = np.insert(pieces, firsts, values[firsts, :, None] * [1, 0], 0)
        self._ends = np.insert(channels * self._stride + ranks + 1, firsts, channels[firsts] * self._stride)[1:]

    @staticmethod
    def _sorted_keys(animations: list[Animation]) -> tuple[Selection, NDArray[np.float64], NDArray[np.float64]]:
        """Each key's channel, tick and four floats. An absent channel is at rest, as is an added last animation."""
        arrays = [keys for animation in animations for keys in animation.channels] + [np.empty((0, 4))] * 3
        counts = [len(keys) or 1 for keys in arrays]
        channels = np.repeat(np.arange(len(arrays)), counts)
        rows = np.insert(AT_REST, 0, 0, 1)[channels % 3]
        for keys, end in zip(arrays, np.cumsum(counts).tolist(), strict=True):
            rows[end - len(keys) : end, : keys.shape[1]] = keys
        rows[~np.isfinite(rows)] = 0
        rows = rows[np.lexsort((rows[:, 0], channels))]
        rotations = unit(rows[channels % 3 == ROTATION, 1:]) * CONJUGATE
        rotations[~rotations.any(1), 3] = 1
        rows[channels % 3 == ROTATION, 1:] = rotations
        return channels, rows[:, 0], rows[:, 1:]

    @property
    def last_tick(self) -> float:
        return self._ticks[-1]

    def select(self, animations: list[int]) -> Selection:
        rows = np.array(animations, np.int64) % self._count
        selection: Selection = (3 * rows + np.arange(3)[:, None]).ravel() * self._stride
        return selection

    def at(self, tick: float, selection: Selection) -> Pose:
        current = self._ends.searchsorted(selection + bisect.bisect_right(self._ticks, tick), "right")
        pose: Pose = self._pieces.take(current, 0).reshape(-1, 2).dot((1.0, tick)).reshape(3, -1, 4)
        return pose


class KeyPlayer:
    """Plays keys. It never changes: a set that is edited makes a new one."""

    def __init__(
        self, animations: list[Animation], ticks_per_second: float, playback: int, callbacks: list[tuple[float, Any]]
    ) -> None:
        self.names: list[str | None] = [animation.name for animation in animations]
        self.curves = Curves(animations)
        self.select, self._rate = self.curves.select, ticks_per_second
        callbacks = [(tick, data) for tick, data in callbacks if math.isfinite(tick)]
        last_tick = max([self.curves.last_tick, *(tick for tick, _data in callbacks)])
        self._duration = last_tick / ticks_per_second or 1.0  # D3DX gives a pose a second.
        self.period = self._duration * (2 if playback == D3DXPLAY_PINGPONG else 1)
        self._repeats = playback != D3DXPLAY_ONCE
        self._turns_back = playback == D3DXPLAY_PINGPONG

        timed = [(tick / ticks_per_second, data) for tick, data in callbacks]
        if self._turns_back:
            timed += [(self.period - time, data) for time, data in timed if 0 < time < self._duration]
        if self._repeats:
            timed = [(time if 0 <= time <= self.period else time % self.period, data) for time, data in timed]
        timed.sort(key=lambda callback: callback[0])
        self._times, self._data = [time for time, _data in timed], [data for _time, data in timed]
        self.has_callbacks = bool(timed)

    def periodic(self, position: float) -> float:
        return position % self.period if self._repeats else min(max(position, 0.0), self.period)

    def tick(self, periodic_position: float) -> float:
        is_returning = self._turns_back and periodic_position > self._duration
        return (self.period - periodic_position if is_returning else periodic_position) * self._rate

    def pose(self, position: float, selection: Selection) -> Pose:
        return self.curves.at(self.tick(self.periodic(position)), selection)

    # Callbacks are numbered along the endless timeline, so rounding can neither lose one nor repeat it.

    def _count_to(self, position: float, including: bool) -> int:
        cycles, rest = divmod(position, self.period) if self._repeats else (0, position)
        search = bisect.bisect_right if including else bisect.bisect_left
        return int(cycles) * len(self._times) + search(self._times, rest)

    def nearest_callback(self, position: float, backward: bool, with_start: bool) -> tuple[float, Any] | None:
        if not self.has_callbacks or not math.isfinite(position):
            return None
        cycles, index = divmod(self._count_to(position, with_start == backward) - backward, len(self._times))
        return (self._times[index] + cycles * self.period, self._data[index]) if self._repeats or not cycles else None

    def passed(self, start: float, end: float, with_start: bool) -> Iterator[Any]:
        if end >= start:
            numbers = range(self._count_to(start, not with_start), self._count_to(end, True))
        else:
            numbers = range(self._count_to(start, with_start) - 1, self._count_to(end, False) - 1, -1)
        return (self._data[number % len(self._data)] for number in numbers)


class ApplicationPlayer:
    """Plays the application's own ``ID3DXAnimationSet`` through its methods."""

    def __init__(self, animation_set: Any) -> None:
        self._set = animation_set
        count = call_back(animation_set, "GetNumAnimations")
        names = (call_back(animation_set, "GetAnimationNameByIndex", index) for index in range(count))
        self.names = [arguments.optional_string(name, "an animation's name") for name in names]
        self.has_callbacks = hasattr(animation_set, "GetCallback")

    def select(self, animations: list[int]) -> Selection:
        return np.array(animations, np.int64)

    def pose(self, position: float, selection: Selection) -> Pose:
        periodic = call_back(self._set, "GetPeriodicPosition", position)
        pose = np.repeat(AT_REST[:, None], len(selection), 1)
        for row in np.flatnonzero(selection >= 0).tolist():
            scale, rotation, translation = call_back(self._set, "GetSRT", periodic, int(selection[row]))
            pose[::2, row, :3] = read_vector3(scale, "the scale"), read_vector3(translation, "the translation")
            if any(quaternion := read_quaternion(rotation, "the rotation")):
                pose[ROTATION, row] = quaternion
        return pose

    def passed(self, start: float, end: float, with_start: bool) -> Iterator[Any]:
        direction = D3DXCALLBACK_SEARCH_BEHIND_INITIAL_POSITION if end < start else 0
        while True:
            flags = direction | (0 if with_start else D3DXCALLBACK_SEARCH_EXCLUDING_INITIAL_POSITION)
            try:
                found = call_back(self._set, "GetCallback", start, flags)
            except D3DError:  # This is how a set says that it has no more.
                return
            if (
                not found
                or not min(start, end) <= found[0] <= max(start, end)
                or (found[0] == start and not with_start)
            ):
                return
            start, with_start = found[0], False
            yield found[1]
