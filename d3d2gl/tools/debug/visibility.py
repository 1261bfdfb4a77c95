"""Decides which draws that write no pixel are mistakes.

Most are not: things lie behind walls, face away, or are out of view. So a line is only reported if nothing that it
drew has ever shown, and if no draw like it has shown since it began, which would prove the camera or the test sound.
"""

from dataclasses import dataclass

import numpy as np

from d3d2gl.api.names import *
from d3d2gl.tools.debug.diagnosis import PROGRESS, diagnose
from d3d2gl.tools.debug.draws import Draw
from d3d2gl.tools.debug.places import Place
from d3d2gl.tools.debug.probes import samples_passing
from d3d2gl.tools.debug.reports import Mistake, Reports

#: How many frames a line has to show something, since things slide and fade in.
PATIENCE = 180

_ANY_DRAW, _ANY_STENCIL_WRITE, _NOTHING = "any draw", "any stencil write", "nothing"
_ON_FAILURE = D3DRS_STENCILFAIL, D3DRS_STENCILZFAIL, D3DRS_CCW_STENCILFAIL, D3DRS_CCW_STENCILZFAIL
_ON_SUCCESS = D3DRS_STENCILPASS, D3DRS_CCW_STENCILPASS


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


def _alibi(draw: Draw, kind: str) -> str:
    """The trait of another draw that would make this failure ordinary."""
    space = _space(draw)
    if kind == "zero-matrix" or (kind == "culled" and _is_flat(draw)):
        return _NOTHING  # No camera will ever see it.
    if kind == "stencil-test":
        return _ANY_STENCIL_WRITE
    if kind == "depth-test":  # The world may hide a flare, but a display at z = 0 passes whatever is wrong.
        return "3D depth" if space == "3D" else "depth"
    if kind == "alpha-test":  # With blending, it may be faded out.
        return _ANY_DRAW if draw.state(D3DRS_ALPHABLENDENABLE) else f"{space} alpha"
    return _ANY_DRAW if space == "2D" or kind == "clipped" else space


@dataclass
class _Suspect:
    place: Place
    first_frame: int
    diagnosed_in: int
    mistake: Mistake
    alibi: str


class Visibility:
    """For one device."""

    def __init__(self, reports: Reports) -> None:
        self._reports = reports
        self._suspects: dict[tuple[Place, frozenset[str]], _Suspect] = {}
        #: Lines that need no more probing, and whether they have shown.
        self._settled: dict[tuple[Place, frozenset[str]], bool] = {}
        self._last_seen: dict[str, int] = {}

    def drawing(self, draw: Draw, place: Place, frame: int, can_probe: bool) -> None:
        is_stencil_pass = _writes_stencil(draw, _ON_FAILURE)
        if is_stencil_pass or _writes_stencil(draw, _ON_SUCCESS):
            self._last_seen[_ANY_STENCIL_WRITE] = frame
        if is_stencil_pass or not draw.writes_colour:
            return
        traits = frozenset({_ANY_DRAW}) if place.is_2d_helper else _traits(draw)
        key = place, traits
        # What cannot be probed, or is not the program's to get wrong, is taken to show.
        shows = self._settled.get(key) if can_probe and not place.is_2d_helper else True
        if shows is None and samples_passing(draw):
            shows = self._settled[key] = True
            self._suspects.pop(key, None)
        if shows:
            self._last_seen.update(dict.fromkeys(traits, frame))
        elif shows is None:
            self._note_failure(draw, key, frame)

    def _note_failure(self, draw: Draw, key: tuple[Place, frozenset[str]], frame: int) -> None:
        suspect = self._suspects.get(key)
        if suspect and suspect.diagnosed_in == frame:
            return
        mistake = diagnose(draw)
        if suspect is None:
            self._suspects[key] = _Suspect(key[0], frame, frame, mistake, _alibi(draw, mistake.kind))
            return
        suspect.diagnosed_in = frame
        if PROGRESS.index(mistake.kind) > PROGRESS.index(suspect.mistake.kind):
            suspect.mistake, suspect.alibi = mistake, _alibi(draw, mistake.kind)

    def _has_alibi(self, suspect: _Suspect) -> bool:
        def seen(trait: str) -> bool:
            return self._last_seen.get(trait, -1) >= suspect.first_frame

        if suspect.alibi == _ANY_STENCIL_WRITE:  # A mask may be empty, but then something else should show.
            return _ANY_STENCIL_WRITE in self._last_seen and seen(_ANY_DRAW)
        return seen(suspect.alibi)

    def judge(self, frame: int | None = None) -> None:
        """At the end of a frame, or with None at the end of the program."""
        for key, suspect in list(self._suspects.items()):
            is_excused = self._has_alibi(suspect)
            if is_excused or frame is None or frame - suspect.first_frame + 1 >= PATIENCE:
                del self._suspects[key]
                self._settled[key] = False
                if not is_excused:
                    self._reports.report(suspect.place, suspect.mistake)
