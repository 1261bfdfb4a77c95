"""``ID3DXAnimationController``. This checks the arguments; ``timeline`` keeps the time and ``mixer`` makes the pose."""

import math
from typing import TYPE_CHECKING, Any, TypeAlias

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, Null, Struct, Text
from d3d2gl.api.bounds import index_below
from d3d2gl.api.errors import failure, invalid_call, wrong_type
from d3d2gl.api.names import D3D_OK, E_OUTOFMEMORY
from d3d2gl.d3dx.animation.application import Double, call_back, double
from d3d2gl.d3dx.animation.definitions import *
from d3d2gl.d3dx.animation.events import EventCalls
from d3d2gl.d3dx.animation.sets import ID3DXKeyframedAnimationSet, KeyedSet
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.interfaces import Implementation
from d3d2gl.observer import tolerate

if TYPE_CHECKING:
    from d3d2gl.d3dx.animation.players import Player
    from d3d2gl.d3dx.animation.timeline import Track

__all__ = ["D3DXCreateAnimationController", "ID3DXAnimationController"]

MAX_TRACKS = 4096

AnySet: TypeAlias = ID3DXKeyframedAnimationSet | Any
"""Usually a keyframed set, but it may be a compressed one, the application's own, or None."""

_OUTPUT_SIZES = {"pMatrix": 64, "pScale": 12, "pRotation": 16, "pTranslation": 12}


def _held(animation_set: Any) -> Any:
    """With a reference added, if it counts them: the application's own need not."""
    if hasattr(animation_set, "AddRef"):
        animation_set.AddRef()
    return animation_set


def _let_go(animation_set: Any) -> None:
    if hasattr(animation_set, "Release"):
        animation_set.Release()


def _output_view(value: Any, name: str) -> memoryview | None:
    if value is None:
        return None
    view = arguments.writable(value, name)
    view = view[: _OUTPUT_SIZES[name]] if arguments.is_c_pointer(value) else view  # It may point into an array.
    if len(view) != _OUTPUT_SIZES[name]:
        raise invalid_call(f"{name} has {len(view)} bytes; it must have {_OUTPUT_SIZES[name] // 4} floats of 4 bytes")
    return view


def _priority(value: Any) -> int:
    if (priority := arguments.dword(value, "Priority")) > D3DXPRIORITY_HIGH:
        raise invalid_call(f"Priority is {priority}; it must be D3DXPRIORITY_LOW or D3DXPRIORITY_HIGH")
    return priority


def _place(track: "Track", position: float) -> None:
    if math.isfinite(position):
        track.place(position)
    else:
        tolerate("animation", f"SetTrackPosition: the position is {position}, so the track stays where it is")


class ID3DXAnimationController(EventCalls):
    def __init__(self, outputs: int, sets: int, tracks: int, events: int) -> None:
        from d3d2gl.d3dx.animation.mixer import Mixer
        from d3d2gl.d3dx.animation.timeline import Timeline

        self._max_outputs = arguments.unsigned(outputs, "MaxNumAnimationOutputs")
        self._max_sets = arguments.unsigned(sets, "MaxNumAnimationSets")
        self._max_events = arguments.unsigned(events, "MaxNumEvents")
        if (tracks := arguments.unsigned(tracks, "MaxNumTracks")) > MAX_TRACKS:
            raise failure(E_OUTOFMEMORY, f"MaxNumTracks is {tracks}; the limit is {MAX_TRACKS}")
        self._timeline, self._mixer = Timeline(tracks), Mixer({})
        self._sets: list[Any] = []
        self._application_players: dict[int, Player] = {}

    def _free(self) -> None:
        for animation_set in self._sets:
            _let_go(animation_set)
        del self._sets, self._timeline, self._mixer, self._application_players

    def GetMaxNumAnimationOutputs(self) -> int:
        return self._max_outputs

    def GetMaxNumAnimationSets(self) -> int:
        return self._max_sets

    def GetMaxNumTracks(self) -> int:
        return len(self._timeline.tracks)

    def GetMaxNumEvents(self) -> int:
        return self._max_events

    @explained
    def CloneAnimationController(
        self, MaxNumAnimationOutputs: int, MaxNumAnimationSets: int, MaxNumTracks: int, MaxNumEvents: int
    ) -> "ID3DXAnimationController":
        """Returns the clone.

        The clone shares the sets and writes the same outputs. It has tracks, events and a time of its own.
        """
        clone = ID3DXAnimationController(MaxNumAnimationOutputs, MaxNumAnimationSets, MaxNumTracks, MaxNumEvents)
        clone._timeline = self._timeline.cloned(clone.GetMaxNumTracks())
        for name, most, used in (
            ("MaxNumAnimationOutputs", clone._max_outputs, self._mixer.outputs),
            ("MaxNumAnimationSets", clone._max_sets, self._sets),
            ("MaxNumEvents", clone._max_events, clone._timeline.events()),
        ):
            if most < len(used):
                raise invalid_call(f"{name} is {most}, but the controller already has {len(used)}")
        clone._mixer.outputs.update(self._mixer.outputs)
        clone._sets, clone._application_players = list(map(_held, self._sets)), dict(self._application_players)
        return clone

    # Outputs and sets

    @explained
    def RegisterAnimationOutput(
        self,
        pName: Text,
        pMatrix: Data | Null,
        pScale: Data | Null = None,
        pRotation: Data | Null = None,
        pTranslation: Data | Null = None,
    ) -> int:
        """``AdvanceTime`` writes into these very objects. They replace any that the name had."""
        from d3d2gl.d3dx.animation.mixer import Output

        name, outputs = arguments.string(pName, "pName"), self._mixer.outputs
        if name not in outputs and len(outputs) >= self._max_outputs:
            raise invalid_call(
                f"all {len(outputs)} outputs are in use; CloneAnimationController can make one with more"
            )
        self._mixer.register(
            name, Output(*map(_output_view, (pMatrix, pScale, pRotation, pTranslation), _OUTPUT_SIZES))
        )
        return D3D_OK

    @explained
    def RegisterAnimationSet(self, pAnimSet: Implementation) -> int:
        from d3d2gl.d3dx.animation.players import ApplicationPlayer

        if pAnimSet is None:
            raise invalid_call("pAnimSet is None")
        if not hasattr(pAnimSet, "GetSRT"):
            raise wrong_type("pAnimSet", "an ID3DXAnimationSet", pAnimSet)
        if len(self._sets) >= self._max_sets:
            raise invalid_call(
                f"all {len(self._sets)} animation sets are in use; CloneAnimationController can make one with more"
            )
        if not isinstance(pAnimSet, KeyedSet):
            self._application_players[id(pAnimSet)] = ApplicationPlayer(pAnimSet)
        self._sets.append(_held(pAnimSet))
        return D3D_OK

    def _index_of(self, animation_set: Any) -> int:
        for index, registered in enumerate(self._sets):
            if registered is animation_set:
                return index
        raise invalid_call("pAnimSet is not one of this controller's; RegisterAnimationSet makes it one")

    @explained
    def UnregisterAnimationSet(self, pAnimSet: Implementation) -> int:
        """Tracks that play it are left without a set."""
        del self._sets[self._index_of(pAnimSet)]
        if all(registered is not pAnimSet for registered in self._sets):
            self._application_players.pop(id(pAnimSet), None)
            for index, track in enumerate(self._timeline.tracks):
                if track.animation_set is pAnimSet:
                    self.SetTrackAnimationSet(index, None)
        _let_go(pAnimSet)
        return D3D_OK

    def GetNumAnimationSets(self) -> int:
        return len(self._sets)

    @explained
    def GetAnimationSet(self, Index: int) -> AnySet:
        """Returns the set, with one more reference."""
        return _held(self._sets[index_below(Index, len(self._sets), "Index")])

    @explained
    def GetAnimationSetByName(self, pName: Text) -> AnySet:
        """Letter case counts only among names that differ in nothing else. ``None`` if no set has the name."""
        name, names = arguments.string(pName, "pName"), [each.GetName() or "" for each in self._sets]
        for wanted, known in ((name, names), (name.lower(), [each.lower() for each in names])):
            if wanted in known:
                return _held(self._sets[known.index(wanted)])
        tolerate(
            "animation", f"GetAnimationSetByName: no set is named {name!r}, so the result is None; there are {names}"
        )
        return None

    # Time

    def AdvanceTime(self, TimeDelta: Double, pCallbackHandler: Implementation = None) -> int:
        """As in D3DX, a callback comes in the call after the one that passed it, and a track has one in each call."""
        delta, timeline = double(TimeDelta, "TimeDelta"), self._timeline
        if not 0 <= delta < math.inf:
            raise invalid_call(f"TimeDelta is {delta}; to play backwards, give the track a negative speed")
        is_heard = pCallbackHandler is not None and arguments.optional(pCallbackHandler) is not None
        due = (
            [(i, data) for i, track in enumerate(timeline.tracks) for data in track.next_callback()] if is_heard else ()
        )
        timeline.advance(delta, is_heard)
        self._mixer.mix(timeline.tracks, timeline.priority_blend)
        for track, data in due:
            call_back(pCallbackHandler, "HandleCallback", track, data)
        return D3D_OK

    def GetTime(self) -> float:
        return self._timeline.time

    def ResetTime(self) -> int:
        """Events keep their distance from the present, and positions come back into their sets' periods."""
        self._timeline.reset()
        return D3D_OK

    # Tracks

    def _track(self, index: int) -> "Track":
        return self._timeline.tracks[index_below(index, len(self._timeline.tracks), "Track")]

    @explained
    def SetTrackAnimationSet(self, Track: int, pAnimSet: Implementation) -> int:
        track = self._track(Track)
        if pAnimSet is not track.animation_set:
            if pAnimSet is not None:
                self._index_of(pAnimSet)
            track.animation_set, track.application_player = pAnimSet, self._application_players.get(id(pAnimSet))
            track.place(track.position)
        return D3D_OK

    @explained
    def GetTrackAnimationSet(self, Track: int) -> AnySet:
        """Returns the set, with one more reference, or None."""
        return _held(self._track(Track).animation_set)

    def SetTrackPriority(self, Track: int, Priority: int) -> int:
        self._track(Track).priority = _priority(Priority)
        return D3D_OK

    def SetTrackSpeed(self, Track: int, Speed: float) -> int:
        self._track(Track).speed = arguments.real(Speed, "Speed")
        return D3D_OK

    def SetTrackWeight(self, Track: int, Weight: float) -> int:
        self._track(Track).weight = arguments.real(Weight, "Weight")
        return D3D_OK

    def SetTrackPosition(self, Track: int, Position: Double) -> int:
        _place(self._track(Track), double(Position, "Position"))
        return D3D_OK

    def SetTrackEnable(self, Track: int, Enable: int) -> int:
        self._track(Track).enabled = bool(arguments.integer(Enable, "Enable"))
        return D3D_OK

    @explained
    def SetTrackDesc(self, Track: int, pDesc: Struct) -> int:
        track, desc = self._track(Track), arguments.structure(D3DXTRACK_DESC, pDesc, "pDesc")
        track.priority = _priority(desc.Priority)
        track.weight, track.speed, track.enabled = desc.Weight, desc.Speed, bool(desc.Enable)
        if desc.Position != track.position:  # An application that only changes another field loses no callback.
            _place(track, desc.Position)
        return D3D_OK

    @explained
    def GetTrackDesc(self, Track: int) -> D3DXTRACK_DESC:
        """Returns the description."""
        track = self._track(Track)
        return D3DXTRACK_DESC(track.priority, track.weight, track.speed, track.position, track.enabled)

    def SetPriorityBlend(self, BlendWeight: float) -> int:
        self._timeline.priority_blend = arguments.real(BlendWeight, "BlendWeight")
        return D3D_OK

    def GetPriorityBlend(self) -> float:
        return self._timeline.priority_blend


@explained
def D3DXCreateAnimationController(
    MaxNumAnimationOutputs: int, MaxNumAnimationSets: int, MaxNumTracks: int, MaxNumEvents: int
) -> ID3DXAnimationController:
    """Returns the controller. Its tracks start disabled, with a weight and a speed of 0."""
    return ID3DXAnimationController(MaxNumAnimationOutputs, MaxNumAnimationSets, MaxNumTracks, MaxNumEvents)
