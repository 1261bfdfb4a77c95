"""What is wrong with each recorded call. A draw is judged by its own state, never by its line."""

from collections import defaultdict
from typing import NamedTuple

from d3d2gl.api.names import *
from d3d2gl.tools.debug import vertices
from d3d2gl.tools.debug.diagnosis import diagnose, diagnose_colour
from d3d2gl.tools.debug.draws import Draw
from d3d2gl.tools.debug.places import Place, Stack
from d3d2gl.tools.debug.reports import Mistake
from d3d2gl.tools.debug.visibility import is_hopeless
from d3d2gl.tools.debug.watch import MAY_HIDE_A_DRAW, DeviceWatch


class Finding(NamedTuple):
    place: Place
    mistake: Mistake
    #: The recorded calls that make it. One from an earlier frame, or in a call that is not listed, has none.
    numbers: list[int]


def _has_other_purpose(draw: Draw, watch: DeviceWatch) -> bool:
    writes_depth = draw.state(D3DRS_ZENABLE) and draw.state(D3DRS_ZWRITEENABLE)
    is_depth_pass = draw.depth_surface and (writes_depth or draw.state(D3DRS_STENCILENABLE))
    is_alpha_pass = draw.written_targets and not draw.state(D3DRS_COLORWRITEENABLE) & 0x7
    return bool(watch.open_queries or is_depth_pass or is_alpha_pass)


class Findings:
    """Calls are numbered from 0, in the order of ``add_call``."""

    def __init__(self) -> None:
        #: Why a draw shows nothing, which is often no mistake
        self.causes: dict[int, Mistake] = {}
        self._stacks: list[Stack] = []
        self._certain: defaultdict[int, list[Mistake]] = defaultdict(list)
        #: True of the draw, but a mistake only if the debug layer, which has seen the other draws, says so
        self._possible: defaultdict[int, list[Mistake]] = defaultdict(list)
        self._from_layer: dict[tuple[str, str, int], Finding] = {}

    def add_call(self, stack: Stack) -> None:
        self._stacks.append(stack)

    def add_warning(self, place: Place, mistake: Mistake) -> None:
        self._from_layer[mistake.kind, *place[:2]] = Finding(place, mistake, [])

    def flag(self, number: int, mistake: Mistake) -> None:
        if mistake not in self._certain[number]:
            self._certain[number].append(mistake)

    def forget(self, number: int) -> None:
        """For a call that failed: its error says more."""
        for found in (self.causes, self._certain, self._possible):
            found.pop(number, None)

    def judge(self, number: int, draw: Draw, watch: DeviceWatch) -> None:
        self._certain[number] += watch.judge(draw, self._stacks[number][0])

    def explain(self, number: int, draw: Draw, watch: DeviceWatch, samples: int) -> None:
        """Finds out why a draw shows nothing, if it does not."""
        if any(mistake.kind in MAY_HIDE_A_DRAW for mistake in self._certain[number]):
            return
        if cause := diagnose_colour(draw) if samples else diagnose(draw):
            self.causes[number] = cause
            is_certain = is_hopeless(draw, cause.kind) or cause.kind == "transparent"
            is_certain |= cause.kind == "no-colour" and not _has_other_purpose(draw, watch)
            (self._certain if is_certain else self._possible)[number].append(cause)
        elif vertices.misses_half_pixel(draw):
            self._possible[number].append(vertices.HALF_PIXEL)

    def count_nans(self, number: int, count: int) -> None:
        if count:
            fix = "look for NaN or infinity in its constants and textures; --pixel shows the statement where it starts"
            self.flag(number, Mistake("nan", f"the call leaves NaN in {count} pixel{'s' * (count > 1)}", fix))

    def _blamed(self, number: int) -> list[tuple[Place, Mistake]]:
        """The layer blames a draw's own line, or a caller's if the line shows for others."""
        stack = self._stacks[number]
        confirmed = [
            (place, mistake)
            for mistake in self._possible.get(number, ())
            for place in stack
            if (mistake.kind, *place[:2]) in self._from_layer
        ]
        return [(stack[0], mistake) for mistake in self._certain.get(number, ())] + confirmed[:1]

    def flags(self, number: int) -> list[Mistake]:
        return [mistake for _, mistake in self._blamed(number)]

    def warnings(self) -> list[Finding]:
        """One for each line and kind: first those of the recorded calls, then the debug layer's others."""
        found: dict[tuple[str, str, int], Finding] = {}
        others = dict(self._from_layer)
        for number, stack in enumerate(self._stacks):
            for place, mistake in self._blamed(number):
                found.setdefault((mistake.kind, *place[:2]), Finding(place, mistake, [])).numbers.append(number)
                for own in stack:
                    others.pop((mistake.kind, *own[:2]), None)
        return [*found.values(), *others.values()]
