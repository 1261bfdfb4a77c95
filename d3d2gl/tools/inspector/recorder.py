"""The observer that records one frame."""

import ctypes
import inspect
import itertools
import linecache
import numbers
import os
import weakref
from contextlib import suppress
from typing import Any

from d3d2gl import (
    IDirect3DBaseTexture9,
    IDirect3DSurface9,
    IDirect3DSwapChain9,
    IDirect3DTexture9,
    IDirect3DVolume9,
    IUnknown,
)
from d3d2gl.api import arguments
from d3d2gl.api.names import *
from d3d2gl.observer import Call, Observer
from d3d2gl.tools.debug import DebugLayer
from d3d2gl.tools.debug.diagnosis import diagnose
from d3d2gl.tools.debug.draws import BAD_CALL, DRAW_CALLS, Draw
from d3d2gl.tools.debug.objects import SurfaceKey, borrowed, container, render_targets, surface_key
from d3d2gl.tools.debug.places import Place, callers
from d3d2gl.tools.debug.probes import samples_passing
from d3d2gl.tools.debug.reports import Mistake
from d3d2gl.tools.debug.state_values import names_in
from d3d2gl.tools.inspector.inputs import TextureReader, shader_texts, vertex_table
from d3d2gl.tools.inspector.pool import Pool
from d3d2gl.tools.inspector.states import StateReader
from d3d2gl.tools.inspector.targets import TargetHistory

_SHOWN_CALLERS, _LONGEST_LINE = 8, 400
#: Which argument each call writes to
_COPIES = {"StretchRect": 2, "ColorFill": 0, "UpdateSurface": 2, "UpdateTexture": 1, "GetRenderTargetData": 1}
#: ``LockRect`` only gives the picture that its unlock is compared with.
_WRITES_TO_ITSELF = {"LockRect", "UnlockRect", "UnlockBox", "AddDirtyRect", "AddDirtyBox"}
_DRAWING = {*DRAW_CALLS, "Clear"}
_RECOLOURS_TEXTURES = {"SetPaletteEntries", "SetCurrentTexturePalette"}
_NAMED_ARGUMENTS = {"PrimitiveType": D3DPT, "IndexDataFormat": D3DFMT, "Filter": D3DTEXF}


def _written(call: Call) -> Any:
    """The surface or texture that a copy or an unlock changes."""
    if call.name in _COPIES:
        return call.arguments[_COPIES[call.name]]
    return call.target if call.name in _WRITES_TO_ITSELF else None


def _surfaces_of(call: Call) -> list[Any]:
    """The render targets that the call can change."""
    if call.name in _DRAWING:
        return [surface for surface in render_targets(call.target) if surface.GetDesc().Format != D3DFMT_NULL]
    written = _written(call)
    if isinstance(written, IDirect3DTexture9):
        written = borrowed(written.GetSurfaceLevel(0))
    is_target = isinstance(written, IDirect3DSurface9) and written.GetDesc().Usage & D3DUSAGE_RENDERTARGET
    return [written] if is_target else []


def _is_listed(call: Call, targets: list[Any]) -> bool:
    return call.name in _DRAWING or (bool(targets) and call.name != "LockRect")


class Recorder(Observer):
    """Add ``layer`` as an observer too, before this one. Frames count from 1, and each ``Present`` ends one."""

    watches_calls = True

    def __init__(self, frame: int) -> None:
        self.frame, self._frames_to_skip = frame, frame - 1
        self.is_complete = False
        self.warnings: list[tuple[Place, Mistake]] = []
        self.layer = DebugLayer(lambda place, mistake: self.warnings.append((place, mistake)))
        self.events: list[dict[str, Any]] = []
        self._pool = Pool()
        self._targets: dict[SurfaceKey, TargetHistory] = {}
        self._textures = TextureReader(self._pool, self._name_of)
        self._states: weakref.WeakKeyDictionary[Any, StateReader] = weakref.WeakKeyDictionary()
        self._first_event_at: dict[tuple[str, int], int] = {}

    @property
    def _is_recording(self) -> bool:
        return not (self._frames_to_skip or self.is_complete)

    def before_call(self, call: Call) -> None:
        if not self._is_recording:
            return
        with suppress(*BAD_CALL):
            histories = [self._history(surface) for surface in _surfaces_of(call)]
            if _is_listed(call, histories):
                event = self._add_event(call.name, self._arguments(call), histories)
                event["failed"] = True  # Until after_call says otherwise
                if call.name in DRAW_CALLS:
                    event["draw"] = True
                    self._describe_draw(event, Draw(call))

    def after_call(self, call: Call, result: Any) -> None:
        if not self._is_recording:
            return
        for device, states in self._states.items():
            if call.target is device or call.name == "Apply":
                states.after_call(call)
        if call.name in _RECOLOURS_TEXTURES:
            self._textures.forget()
        if (written := _written(call)) is not None:
            self._note_writing(written)
        surfaces = _surfaces_of(call)
        if _is_listed(call, surfaces):
            event = self.events[-1]
            event.pop("failed", None)
            if event.get("samples") != 0:
                event["changes"] = [
                    change for surface in surfaces if (change := self._history(surface).change(surface))
                ]
            for surface in surfaces:
                self._note_writing(surface)
            if call.name in _DRAWING:
                with suppress(D3DError):  # It may be a shadow map.
                    self._note_writing(borrowed(call.target.GetDepthStencilSurface()))

    def presenting(self, device: Any, back_buffer: Any) -> None:
        if self._frames_to_skip:
            self._frames_to_skip -= 1
        elif not self.is_complete:
            history = self._history(back_buffer)
            self._add_event("Present", [], [history])["final"] = history.last_pictures()
            self.is_complete = True

    def _note_writing(self, written: Any) -> None:
        if isinstance(written, IDirect3DVolume9):
            written = container(written, IDirect3DBaseTexture9)
        self._textures.changed(surface_key(written).owner() if isinstance(written, IDirect3DSurface9) else written)

    def _place(self, place: Place) -> int:
        text = linecache.getline(place.file, place.line).strip()[:_LONGEST_LINE]
        return self._pool.add(place._asdict() | {"short": os.path.basename(place.file), "text": text})

    def _add_event(self, name: str, shown_arguments: list[list[str]], targets: list[TargetHistory]) -> dict[str, Any]:
        places = list(itertools.islice(callers(), _SHOWN_CALLERS))
        if places:
            self._first_event_at.setdefault(places[0][:2], len(self.events))
        event = {
            "name": name,
            "arguments": self._pool.add(shown_arguments),
            "stack": self._pool.add(list(map(self._place, places))),
            "targets": [history.number for history in targets],
        }
        self.events.append(event)
        return event

    def _describe_draw(self, event: dict[str, Any], draw: Draw) -> None:
        pool, watch = self._pool, self.layer.watch(draw.device)
        if draw.device not in self._states:
            self._states[draw.device] = StateReader(watch, pool)
        event["states"] = self._states[draw.device].read(draw.device)
        event["textures"] = self._textures.read(draw)
        event["shaders"] = shader_texts(draw, pool)
        event["vertices"] = vertex_table(draw, pool, watch.can_probe)
        if watch.can_probe:
            event["samples"] = samples_passing(draw)
            if not event["samples"]:
                event["why"] = pool.add(diagnose(draw)._asdict())

    def _name_of(self, resource: Any) -> str:
        kind = type(resource).__name__.removeprefix("IDirect3D").removesuffix("9")
        origin = self.layer.lifetimes.origins.get(resource)
        return f"{kind} from {os.path.basename(origin.file)}:{origin.line}" if origin else kind

    def _surface_name(self, surface: Any) -> str:
        if container(surface, IDirect3DSwapChain9):
            return "Back buffer"
        owner, face, level = surface_key(surface)
        return self._name_of(owner()) + f", face {face}" * (face is not None) + f", level {level}" * bool(level)

    def _history(self, surface: Any) -> TargetHistory:
        key = surface_key(surface)
        if key not in self._targets:
            self._targets[key] = TargetHistory(surface, len(self._targets), self._surface_name(surface), self._pool)
        return self._targets[key]

    def _arguments(self, call: Call) -> list[list[str]]:
        names = inspect.signature(getattr(call.target, call.name)).parameters
        return [
            [name, self._argument_text(call, name, value)] for name, value in zip(names, call.arguments, strict=False)
        ]

    def _argument_text(self, call: Call, name: str, value: Any) -> str:
        with suppress(*BAD_CALL):
            value = arguments.dereference(value)
            if name in _NAMED_ARGUMENTS:
                return names_in(_NAMED_ARGUMENTS[name]).get(arguments.dword(value, name), str(value))
            if name.lower() == "color":
                return f"0x{arguments.dword(value, name):08X}"
            if (call.name, name) == ("Clear", "Flags"):
                flags = arguments.dword(value, name)
                return " | ".join(text for flag, text in sorted(names_in(D3DCLEAR).items()) if flags & flag) or "0"
            if isinstance(value, IUnknown):
                return self._surface_name(value) if isinstance(value, IDirect3DSurface9) else self._name_of(value)
        if isinstance(value, ctypes.Structure) and name.endswith(("Rect", "Rects", "Point")):
            value = tuple(getattr(value, field) for field, *_ in value._fields_)
        is_plain = value is None or isinstance(value, (numbers.Real, tuple, list, ctypes._SimpleCData))
        return str(value)[:_LONGEST_LINE] if is_plain else type(value).__name__

    def recording(self) -> dict[str, Any]:
        """All that the page shows. It makes no call on a device."""
        self.layer.close()
        warnings = [
            mistake._asdict() | {"place": self._place(place), "event": self._first_event_at.get(place[:2])}
            for place, mistake in self.warnings
        ]
        return {
            "frame": self.frame,
            "complete": self.is_complete,
            "events": self.events,
            "targets": [history.description for history in self._targets.values()],
            "warnings": warnings,
            "pool": self._pool.items,
        }
