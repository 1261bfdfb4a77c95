"""What the layer knows of one device, and the checks that each of its draws goes through."""

import weakref
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from d3d2gl.api import arguments
from d3d2gl.api.names import *
from d3d2gl.observer import Call
from d3d2gl.state.tables import ACTIVE_LIGHT_COUNT
from d3d2gl.tools.debug import depth, lighting, parameters, shaders, vertices
from d3d2gl.tools.debug.back_buffer import BackBufferUse
from d3d2gl.tools.debug.draws import BAD_CALL, Draw
from d3d2gl.tools.debug.instancing import check_instancing
from d3d2gl.tools.debug.places import Place, Stack
from d3d2gl.tools.debug.reports import Mistake, Reports
from d3d2gl.tools.debug.visibility import Visibility

# Reading vertices and lights is slow, so a line gets that in its first frames, and then now and again.
_FIRST_FRAMES, _THEN_EVERY = 3, 16
MAY_HIDE_A_DRAW = {"stride", "wide-dword", "index-size", "rhw", "unset-matrix", "unset-parameter", "uncommitted"}
_OUTSIDE_SCENE = Mistake(
    "outside-scene",
    "the draw is outside a scene, which Windows may refuse",
    "put it between BeginScene and EndScene",
)


class DeviceWatch:
    """It holds nothing of the device's, so that the garbage collector works as it would unwatched."""

    def __init__(self, reports: Reports, knows_past: bool) -> None:
        self._reports = reports
        self.frame = 0
        self.visibility, self._depth = Visibility(reports), depth.DepthClears(knows_past)
        self.back_buffer, self._set_constants = BackBufferUse(reports), parameters.SetConstants(knows_past)
        self.open_queries: weakref.WeakSet[Any] = weakref.WeakSet()
        self.open_locks: weakref.WeakKeyDictionary[Any, int] = weakref.WeakKeyDictionary()
        self._declarations: weakref.WeakSet[Any] = weakref.WeakSet()
        self._light_numbers = set() if knows_past else set(range(ACTIVE_LIGHT_COUNT))
        self._is_outside_scene, self.is_recording, self._has_had_light = knows_past, False, False
        self._may_have_light = False
        self._first_frames: dict[Stack, int] = {}
        self._explained: set[Stack] = set()
        self._said_of_depth: set[Mistake] = set()

    @property
    def can_probe(self) -> bool:
        """A probe would count in the application's query, or its states would go into the application's block."""
        return not (self.open_queries or self.is_recording)

    def lights(self, device: Any) -> dict[int, D3DLIGHT9]:
        """The enabled ones."""
        lights = {}
        for number in sorted(self._light_numbers):
            with suppress(D3DError):
                if device.GetLightEnable(number):
                    lights[number] = device.GetLight(number)
        return lights

    def after_device_call(self, call: Call) -> None:
        self.back_buffer.after_call(call)
        match call.name, call.arguments:
            case name, _ if name in parameters.CONSTANT_SETTERS:
                self._set_constants.after_call(call)
            case "BeginScene" | "EndScene", _:
                self._is_outside_scene = call.name == "EndScene"
            case "BeginStateBlock" | "EndStateBlock", _:
                self.is_recording = call.name == "BeginStateBlock"
            case "Reset", _:
                self._is_outside_scene, self.is_recording, self._has_had_light = True, False, False
                self._first_frames.clear()
                self._set_constants = parameters.SetConstants(knows_past=True)
            case "Clear", (_, _, flags, *_):
                self._depth.cleared(call.target, arguments.dword(flags, "Flags"), self.frame)
            case "StretchRect", (_, _, target, *_) if target.GetDesc().Usage & D3DUSAGE_DEPTHSTENCIL:
                self._depth.filled(target)
            case "SetVertexDeclaration", (declaration,) if declaration:
                self._declarations.add(declaration)
            case "LightEnable", (number, enable):
                self._light_numbers.add(arguments.dword(number, "LightIndex"))
                self._may_have_light |= bool(arguments.integer(enable, "bEnable"))

    def judge(self, draw: Draw, place: Place, *, thoroughly: bool = True) -> list[Mistake]:
        """The mistakes in this one draw, whatever other draws do."""
        mistakes = []
        with suppress(*BAD_CALL):
            for mistake in self._checks(draw, thoroughly and not place.is_2d_helper):
                mistakes += [mistake] if mistake else []
        return mistakes

    def _checks(self, draw: Draw, thoroughly: bool) -> Iterator[Mistake | None]:
        yield _OUTSIDE_SCENE if self._is_outside_scene else None
        yield depth.check_fit(draw) or self._depth.check(draw, self.frame)
        yield self._check_locks(draw) if self.open_locks else None
        if not thoroughly:
            return
        yield (uncommitted := parameters.check_commit(draw))
        yield (no_matrix := parameters.check_matrices(draw))
        yield check_instancing(draw)
        yield shaders.check_vertex_inputs(draw)
        is_fvf = draw.declaration not in self._declarations
        too_wide = vertices.check_index_size(draw) or vertices.check_dword_size(draw)
        if misread := too_wide or vertices.check_stride(draw, is_fvf):
            yield misread
            return  # The rest would read garbage.
        yield vertices.check_rhw(draw)
        if draw.writes_colour:
            yield vertices.check_streams(draw)
            yield shaders.check_pixel_inputs(draw)
            yield None if self.is_recording else shaders.check_textures(draw)
            if not (self.is_recording or uncommitted or no_matrix):
                yield parameters.check_values(draw, self._set_constants)
            yield shaders.check_sampler_types(draw)
            yield vertices.check_coordinates(draw)
            yield lighting.check_lighting(draw, list(self.lights(draw.device).values()))

    def before_draw(self, call: Call, stack: Stack) -> None:
        """Reports the draw's mistakes, but for those that the rest of the application may explain."""
        place, mistakes = stack[0], []
        with suppress(*BAD_CALL):
            self.back_buffer.drawing(call.target)
            draw = Draw(call)
            self._note_lights(draw.device)
            age = self.frame - self._first_frames.setdefault(stack, self.frame)
            is_due = age < _FIRST_FRAMES or not age % _THEN_EVERY
            mistakes = self.judge(draw, place, thoroughly=is_due)
            kinds = {mistake.kind for mistake in mistakes}
            self.visibility.is_depth_explained |= depth.NOT_CLEARED in kinds
            if kinds & MAY_HIDE_A_DRAW:
                self._explained.add(stack)
            elif is_due and draw.writes_colour and not place.is_2d_helper:
                self._check_half_pixel(draw, place)
            self.visibility.drawing(draw, stack, self.frame, self.can_probe and stack not in self._explained)
        for mistake in mistakes:
            self._report(place, mistake)

    def _report(self, place: Place, mistake: Mistake) -> None:
        if mistake.kind == lighting.NO_LIGHT:
            if not self._has_had_light:
                self._reports.suspect(place, mistake)
        elif mistake not in self._said_of_depth:
            if mistake.kind.startswith("depth-"):  # Every draw has it, and one warning is enough.
                self._said_of_depth.add(mistake)
            self._reports.report(place, mistake)

    def _note_lights(self, device: Any) -> None:
        """An application that draws with lights may draw without them too: an ambient pass, a dark room."""
        if self._may_have_light and not self._has_had_light and self.lights(device):
            self._has_had_light = True
            self._reports.drop_suspicions(lighting.NO_LIGHT)

    def _check_locks(self, draw: Draw) -> Mistake | None:
        buffers = {f"the vertex buffer of stream {number}": each.buffer for number, each in draw.streams.items()}
        for name, buffer in (buffers | {"the index buffer": draw.index_buffer}).items():
            if buffer and buffer in self.open_locks:
                cause = f"{name} is still locked, so on Windows the draw fails or reads old data"
                return Mistake("locked-buffer", cause, "call Unlock, once for each Lock, before drawing")
        return None

    def _check_half_pixel(self, draw: Draw, place: Place) -> None:
        """Among sprites that move freely, one may lie on whole coordinates by chance."""
        misses = vertices.misses_half_pixel(draw)
        if misses:
            self._reports.suspect(place, vertices.HALF_PIXEL)
        elif misses is not None:
            self._reports.acquit(place, vertices.HALF_PIXEL.kind)
