"""Decides which draws that write no pixel are mistakes.

Most are not: things lie behind walls, face away, or are out of view. So a line is only reported if nothing that it
drew has ever shown. If a draw like it has shown, the camera and the tests are sound and it may yet come into view,
so the verdict waits for the end of the run.
"""

import weakref
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from d3d2gl.api.names import *
from d3d2gl.tools.debug.diagnosis import PROGRESS, diagnose
from d3d2gl.tools.debug.draws import Draw
from d3d2gl.tools.debug.objects import surface_key
from d3d2gl.tools.debug.places import Place, Stack
from d3d2gl.tools.debug.probes import samples_passing
from d3d2gl.tools.debug.reports import Mistake, Reports

#: How many frames a line has to show something, since things slide and fade in.
PATIENCE = 180

_ANY_DRAW, _ANY_STENCIL_WRITE, _NOTHING = "any draw", "any stencil write", "nothing"
_OUT_OF_SIGHT = {"behind-camera", "off-screen", "no-pixels", "culled"}
_ON_FAILURE = D3DRS_STENCILFAIL, D3DRS_STENCILZFAIL, D3DRS_CCW_STENCILFAIL, D3DRS_CCW_STENCILZFAIL
_ON_SUCCESS = D3DRS_STENCILPASS, D3DRS_CCW_STENCILPASS


class _Line(NamedTuple):
    """Draws that are judged together."""

    #: Applications often draw everything through a few functions of their own.
    stack: Stack
    traits: frozenset[str]


def _writes_stencil(draw: Draw, states: tuple[int, ...]) -> bool:
    return bool(draw.state(D3DRS_STENCILENABLE)) and any(draw.state(state) != D3DSTENCILOP_KEEP for state in states)


def _space(draw: Draw) -> str:
    is_3d = not draw.layout.pretransformed and (draw.vertex_shader or draw.has_perspective)
    return "3D" if is_3d else "2D"


def _traits(draw: Draw) -> frozenset[str]:
    """What the draw proves sound if it shows."""
    space = _space(draw)
    depth = ("depth", f"{space} depth") if draw.tests_depth else ()
    alpha = (f"{space} alpha",) if draw.state(D3DRS_ALPHATESTENABLE) else ()
    return frozenset({_ANY_DRAW, space, *depth, *alpha})


def _is_flat(draw: Draw) -> bool:
    positions = draw.floats("position0", 4, draw.sample) if draw.layout.pretransformed else None
    return positions is not None and not np.ptp(positions[:, 2:], axis=0).any()


def _may_be_faded_out(draw: Draw) -> bool:
    """The alpha test then only spares blending the pixels that would not show."""
    return bool(draw.state(D3DRS_ALPHABLENDENABLE)) and draw.state(D3DRS_ALPHAREF) <= 1


def is_hopeless(draw: Draw, kind: str) -> bool:
    """Whether a draw that fails for this reason would fail from any camera and in any scene."""
    return kind == "zero-matrix" or (kind == "culled" and _is_flat(draw))


def _alibi(draw: Draw, kind: str) -> str:
    """The trait of another draw that would make this failure ordinary."""
    space = _space(draw)
    if is_hopeless(draw, kind):
        return _NOTHING
    if kind == "stencil-test":
        return _ANY_STENCIL_WRITE
    if kind == "depth-test":  # The world may hide a flare, but a display at z = 0 passes whatever is wrong.
        return "3D depth" if space == "3D" else "depth"
    if kind == "alpha-test":
        return _ANY_DRAW if _may_be_faded_out(draw) else f"{space} alpha"
    return _ANY_DRAW if space == "2D" or kind == "clipped" else space


def _is_idiom(draw: Draw, kind: str) -> bool:
    """Correct applications draw what stands behind a wall, what has faded out, and through masks that are empty."""
    if kind == "depth-test":
        return _space(draw) == "3D" and draw.state(D3DRS_ZFUNC) in (D3DCMP_LESS, D3DCMP_LESSEQUAL)
    return kind == "stencil-test" or (kind == "alpha-test" and _may_be_faded_out(draw))


class _Outline(NamedTuple):
    """Where a 3D draw's vertices lie."""

    world: bytes = b""
    corners: frozenset[bytes] = frozenset()
    buffers: frozenset[weakref.ref[Any]] = frozenset()

    def adjoins(self, other: "_Outline") -> bool:
        """As the sides of a box or the subsets of a mesh do. A copy does not."""
        if self.world != other.world or self.corners == other.corners:
            return False
        return not (self.corners.isdisjoint(other.corners) and self.buffers.isdisjoint(other.buffers))


def _outline(draw: Draw) -> _Outline:
    positions = draw.floats("position0", 3, draw.sample) if _space(draw) == "3D" else None
    if positions is None:
        return _Outline()
    return _Outline(
        draw.matrix(D3DTS_WORLD).tobytes(),
        frozenset(map(bytes, np.where(positions == 0, np.float32(0), positions))),  # -0 is 0.
        frozenset(weakref.ref(stream.buffer) for stream in draw.streams.values() if stream.buffer),
    )


def _shared_depth(first: Stack, second: Stack) -> int:
    """How many of their innermost frames are the same."""
    return next(
        (n for n, (a, b) in enumerate(zip(first, second, strict=False)) if a != b), min(len(first), len(second))
    )


@dataclass
class _Suspect:
    first_frame: int
    diagnosed_in: int
    mistake: Mistake
    alibi: str
    is_idiom: bool


class Visibility:
    """For one device."""

    def __init__(self, reports: Reports) -> None:
        self._reports = reports
        self._suspects: dict[_Line, _Suspect] = {}
        #: Lines that need no more probing, and whether they have shown.
        self._settled: dict[_Line, bool] = {}
        self._outlines: dict[_Line, _Outline] = {}
        #: The frame, the view matrix and the target of each line's first draw
        self._shots: dict[_Line, tuple[Any, ...]] = {}
        self._last_seen: dict[str, int] = {}
        #: Another warning has said why draws fail the depth test.
        self.is_depth_explained = False

    def drawing(self, draw: Draw, stack: Stack, frame: int, can_probe: bool) -> None:
        place, is_stencil_pass = stack[0], _writes_stencil(draw, _ON_FAILURE)
        line = _Line(stack, frozenset({_ANY_DRAW}) if place.is_2d_helper else _traits(draw))
        if draw.writes_colour and not is_stencil_pass:
            # What cannot be probed, or is not the application's to get wrong, is taken to show.
            if not can_probe or place.is_2d_helper or self._shows(draw, line, frame):
                self._last_seen.update(dict.fromkeys(line.traits, frame))
        suspect = self._suspects.get(line)
        fails_stencil = suspect and suspect.mistake.kind == "stencil-test"
        if is_stencil_pass or (_writes_stencil(draw, _ON_SUCCESS) and not fails_stencil):
            self._last_seen[_ANY_STENCIL_WRITE] = frame

    def _shows(self, draw: Draw, line: _Line, frame: int) -> bool:
        if line in self._settled:
            return self._settled[line]
        if line not in self._outlines:
            self._outlines[line] = _outline(draw)
            self._shots[line] = frame, draw.matrix(D3DTS_VIEW).tobytes(), surface_key(draw.bounding_surface)
        if not samples_passing(draw):
            self._note_failure(draw, line, frame)
            return False
        self._settled[line] = True
        self._suspects.pop(line, None)
        return True

    def _note_failure(self, draw: Draw, line: _Line, frame: int) -> None:
        suspect = self._suspects.get(line)
        if suspect and (suspect.diagnosed_in == frame or frame - suspect.first_frame >= PATIENCE):
            return
        mistake = diagnose(draw)
        if suspect is None or PROGRESS.index(mistake.kind) > PROGRESS.index(suspect.mistake.kind):
            first_frame, kind = suspect.first_frame if suspect else frame, mistake.kind
            self._suspects[line] = _Suspect(first_frame, frame, mistake, _alibi(draw, kind), _is_idiom(draw, kind))
        else:
            suspect.diagnosed_in = frame

    def _has_alibi(self, suspect: _Suspect) -> bool:
        def seen(trait: str) -> bool:
            return self._last_seen.get(trait, -1) >= suspect.first_frame

        if suspect.alibi == _ANY_STENCIL_WRITE:  # A mask may be empty, but then something else should show.
            return _ANY_STENCIL_WRITE in self._last_seen and seen(_ANY_DRAW)
        return seen(suspect.alibi)

    def _parts_of_visible_objects(self) -> set[_Line]:
        """The lines that are joined, directly or through others, to one that has shown."""
        parts = {line for line, has_shown in self._settled.items() if has_shown}
        pending = list(parts)
        while pending:
            outline = self._outlines[pending.pop()]
            for line in self._suspects.keys() - parts:
                if self._outlines[line].adjoins(outline):
                    parts.add(line)
                    pending.append(line)
        return parts

    def _place_to_blame(self, line: _Line) -> Place | None:
        """A function that shows for other callers is sound, so the blame goes outwards, to where the stacks part.

        That line is sound too if it shows something else, or draws at another time or from another camera.
        """
        shown = [other for other, has_shown in self._settled.items() if has_shown]
        depths = {other: _shared_depth(other.stack, line.stack) for other in shown if other.traits == line.traits}
        if not (depth := max(depths.values(), default=0)):
            return line.stack[0]
        is_comparable = any(self._shots[other] == self._shots[line] for other in depths if depths[other] == depth)
        outer = line.stack[depth:]
        if not (is_comparable and outer) or any(other.stack[-len(outer) :] == outer for other in shown):
            return None
        return outer[0]

    def _convict(self, line: _Line) -> None:
        self._settled[line] = False
        place, mistake = self._place_to_blame(line), self._suspects.pop(line).mistake
        if place and not (mistake.kind == "depth-test" and self.is_depth_explained):
            self._reports.report(place, mistake)

    def end_frame(self, frame: int) -> None:
        for line, suspect in list(self._suspects.items()):
            if frame - suspect.first_frame + 1 >= PATIENCE and not self._has_alibi(suspect):
                self._convict(line)

    def end_run(self) -> None:
        parts = self._parts_of_visible_objects()
        for line, suspect in list(self._suspects.items()):
            is_far_side = line in parts and suspect.mistake.kind in _OUT_OF_SIGHT
            if not (self._has_alibi(suspect) and (suspect.is_idiom or is_far_side)):
                self._convict(line)
