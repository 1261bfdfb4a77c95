"""The observer that records one frame."""

import os
import weakref
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import Any

from d3d2gl import IDirect3DBaseTexture9, IDirect3DSurface9, IDirect3DVolume9
from d3d2gl.observer import Call, Observer
from d3d2gl.tools.debug import DebugLayer
from d3d2gl.tools.debug.draws import BAD_CALL, DRAW_CALLS, Draw
from d3d2gl.tools.debug.objects import SurfaceKey, container, surface_key
from d3d2gl.tools.debug.places import Place, current_place, current_stack
from d3d2gl.tools.debug.probes import SampleCount, queries_paused
from d3d2gl.tools.debug.reports import Mistake
from d3d2gl.tools.debug.tolerated import tolerated_mistake
from d3d2gl.tools.inspector.findings import Findings
from d3d2gl.tools.inspector.outline import Outline
from d3d2gl.tools.inspector.pixel import examine_pixel
from d3d2gl.tools.inspector.pool import Pool
from d3d2gl.tools.inspector.relevance import unused_rows
from d3d2gl.tools.inspector.shaders import ShaderReader
from d3d2gl.tools.inspector.states import StateReader
from d3d2gl.tools.inspector.targets import Plane, TargetHistory
from d3d2gl.tools.inspector.textures import TextureReader
from d3d2gl.tools.inspector.vertices import blend_of, describe_vertices
from d3d2gl.tools.inspector.wording import Names, describe_place
from d3d2gl.tools.inspector.writes import (
    DRAWS_AND_CLEAR,
    Footprint,
    Output,
    Writes,
    draw_writes,
    outputs_of,
    transfer_writes,
    written_resource,
)

_RECOLOURS_TEXTURES = {"SetPaletteEntries", "SetCurrentTexturePalette"}


@dataclass
class _OpenCall:
    """A listed call that has yet to return."""

    number: int
    writes: Writes
    cleanup: ExitStack = field(default_factory=ExitStack)
    count: SampleCount | None = None


class Recorder(Observer):
    """Add ``layer`` as an observer too, before this one. Frames count from 1, and each ``Present`` ends one."""

    watches_calls = watches_events = True

    def __init__(self, frame: int, pixels: Sequence[tuple[int, int]] = ()) -> None:
        """Each draw is examined at each of the ``pixels``."""
        self.frame, self._frames_to_skip, self.pixels = frame, frame - 1, list(dict.fromkeys(pixels))
        self.is_complete = False
        self.events: list[dict[str, Any]] = []
        self.findings = Findings()
        self.layer = DebugLayer(self.findings.add_warning)
        self._pool, self._outline, self._names = Pool(), Outline(), Names(self.layer.lifetimes)
        self._textures, self._shaders = TextureReader(self._pool, self._names.of), ShaderReader(self._pool)
        self._states: weakref.WeakKeyDictionary[Any, StateReader] = weakref.WeakKeyDictionary()
        self._targets: dict[tuple[SurfaceKey, Plane], TargetHistory] = {}
        self._open_calls: dict[int, _OpenCall] = {}
        #: The last call is listed as failed. Under ``--win32``, the report of its ``HRESULT`` follows.
        self._has_just_failed = False

    @property
    def _is_recording(self) -> bool:
        return not (self._frames_to_skip or self.is_complete)

    def before_call(self, call: Call) -> None:
        if not self._is_recording:
            return
        outputs, self._has_just_failed = [], False
        with suppress(*BAD_CALL):
            outputs = [output for output in outputs_of(call) if self._history(output)]
        if call.name not in DRAWS_AND_CLEAR and (not outputs or call.name == "LockRect"):
            return
        number = self._add_event(call.name, self._names.of_arguments(call), outputs)
        self._open_calls[id(call)] = opened = _OpenCall(number, dict.fromkeys(outputs))
        if call.name in DRAW_CALLS:
            self.events[number]["draw"] = True
            with suppress(*BAD_CALL):
                self._describe_draw(Draw(call), opened)
        if "samples" in self.events[number]:  # The draw has proved valid.
            # A trial writes no depth or stencil, so it misses where the draw hides itself. The real one is counted.
            opened.count = SampleCount(call.target, opened.cleanup)

    def after_call(self, call: Call, result: Any) -> None:
        if not self._is_recording:
            return
        for device, states in self._states.items():
            if call.target is device or call.name == "Apply":
                states.after_call(call)
        if call.name in _RECOLOURS_TEXTURES:
            self._textures.forget()
        if (written := written_resource(call)) is not None:
            self._textures.changed(_texture_of(written))
        if opened := self._open_calls.pop(id(call), None):
            if call.name not in DRAW_CALLS:
                with suppress(*BAD_CALL):  # An iterator of rectangles is used up by now.
                    opened.writes = transfer_writes(call, list(opened.writes))
            with opened.cleanup:
                if opened.count:
                    self.events[opened.number]["samples"] = opened.count.finish()
                self._record_changes(opened)

    def call_failed(self, call: Call, error: Exception) -> None:
        if opened := self._open_calls.pop(id(call), None):
            opened.cleanup.close()
            self.findings.forget(number := opened.number)
        elif self._is_recording and not current_place().through:  # D3DX catches or rewords its own.
            number = self._add_event(call.name, self._names.of_arguments(call), [])
        else:
            return
        self.events[number]["error"], self._has_just_failed = f"{type(error).__name__}: {error}", True

    def presenting(self, device: Any, back_buffer: Any) -> None:
        if self._frames_to_skip:
            self._frames_to_skip -= 1
            self._outline.start_frame()
        elif not self.is_complete:
            output = Output(back_buffer, Plane.COLOUR)
            number = self._add_event("Present", [], [output])
            self.events[number]["final"] = self._history(output).whole_picture()
            if mistake := self.layer.watch(device).back_buffer.mistake:
                self.findings.flag(number, mistake)
            self.is_complete = True

    def tolerated(self, kind: str, message: str) -> None:
        if not (self._is_recording and (mistake := tolerated_mistake(kind, message))):
            return
        if kind == "failed-call" and not self._has_just_failed:  # It is D3DX's, or never reached the device.
            self.events[self._add_event(message.partition(":")[0], [], [])]["error"] = message
        if kind == "failed-call" or self._open_calls:
            self.findings.flag(len(self.events) - 1, mistake)
        self._has_just_failed = False

    def event_began(self, colour: int, name: str) -> None:
        if not self.is_complete:
            self._outline.begin(colour, name)

    def event_ended(self) -> None:
        self._outline.end()

    def marker_set(self, colour: int, name: str) -> None:
        if not self.is_complete:
            self._outline.mark(colour, name)

    def _history(self, output: Output) -> TargetHistory:
        surface, plane = output
        if (key := (surface_key(surface), plane)) not in self._targets:
            name = self._names.of_plane(surface, plane)
            self._targets[key] = TargetHistory(surface, plane, len(self._targets), name, self._pool)
        return self._targets[key]

    def _add_event(self, name: str, shown_arguments: list[list[str]], outputs: list[Output]) -> int:
        places = current_stack()
        self.findings.add_call(places)
        self._outline.add(len(self.events))
        self.events.append(
            {
                "name": name,
                "arguments": self._pool.add(shown_arguments),
                "stack": self._pool.add([self._pool.add(describe_place(place)) for place in places if place.line]),
                "targets": [self._history(output).number for output in outputs],
            }
        )
        return len(self.events) - 1

    def _describe_draw(self, draw: Draw, opened: _OpenCall) -> None:
        event, watch = self.events[opened.number], self.layer.watch(draw.device)
        if draw.device not in self._states:
            self._states[draw.device] = StateReader(watch, self._pool)
        event |= self._states[draw.device].read(draw.device)
        event["textures"] = self._textures.read(draw)
        event["shaders"] = self._shaders.texts(draw)
        if active := draw.effect_pass:
            event["effect"] = self._pool.add([os.path.basename(active.origin), active.technique, active.pass_name])
        if draw.reflections:
            event["constants"] = self._shaders.constants(draw)
        self.findings.judge(opened.number, draw, watch)
        if watch.is_recording:  # A trial's states would go into the application's block.
            return
        with queries_paused(draw.device):
            footprint = Footprint(draw, opened.cleanup)
            opened.writes = draw_writes(draw, list(opened.writes), footprint)
            event["samples"] = footprint.samples
            if examined := [found for x, y in self.pixels if (found := examine_pixel(draw, x, y, self._shaders))]:
                event["pixels"] = examined
            with suppress(*BAD_CALL):  # It may run past its data, and still draw.
                blend, rows = blend_of(draw), self._states[draw.device].row_names(event["states"])
                event["unused"] = self._pool.add(unused_rows(draw, blend, rows))
                event["vertices"] = describe_vertices(draw, blend, self._pool, bool(examined))
            self.findings.explain(opened.number, draw, watch, footprint.samples)

    def _record_changes(self, opened: _OpenCall) -> None:
        changes = self.events[opened.number]["changes"] = []
        for output, coverage in opened.writes.items():
            history = self._history(output)
            if change := history.change(output.surface, coverage):
                changes.append(change)
                self.findings.count_nans(opened.number, change.get("nans", 0))
                if output.plane is not Plane.STENCIL:
                    self._textures.drawn(_texture_of(output.surface), opened.number, history.number)

    def warnings(self) -> list[tuple[Place, Mistake]]:
        self.layer.close()
        return [(warning.place, warning.mistake) for warning in self.findings.warnings()]

    def recording(self) -> dict[str, Any]:
        """All that the page shows. It makes no call on a device."""
        self.layer.close()
        for number, event in enumerate(self.events):
            if flags := self.findings.flags(number):
                event["flags"] = [self._pool.add(mistake._asdict()) for mistake in flags]
            if why := self.findings.causes.get(number):
                event["why"] = self._pool.add(why._asdict())
        warnings = [
            mistake._asdict() | {"place": self._pool.add(describe_place(place)), "events": numbers}
            for place, mistake, numbers in self.findings.warnings()
        ]
        return {
            "frame": self.frame,
            "complete": self.is_complete,
            "pixels": self.pixels,
            "events": self.events,
            "outline": self._outline.nodes,
            "targets": [history.description for history in self._targets.values()],
            "warnings": warnings,
            "pool": self._pool.items,
        }


def _texture_of(written: Any) -> Any:
    """The texture that a surface or a volume is part of. Anything else stands for itself."""
    if isinstance(written, IDirect3DVolume9):
        return container(written, IDirect3DBaseTexture9)
    return surface_key(written).owner() if isinstance(written, IDirect3DSurface9) else written
