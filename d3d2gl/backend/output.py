"""OpenGL's output state: the rasteriser, the tests, blending, the write masks, the viewport and the scissor."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

from d3d2gl.api.names import *
from d3d2gl.backend import output_state
from d3d2gl.backend.calls import Call, CallList
from d3d2gl.backend.gl import GL
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.output_state import SCISSORTESTENABLE, Number, ProgramTraits, Settings
from d3d2gl.state import dirty, words
from d3d2gl.state.device_state import VIEWPORT_FIELDS, DeviceState

if TYPE_CHECKING:
    from d3d2gl.backend.framebuffers import Framebuffer

_CACHED_WAYS = 8192
_LARGEST_VIEWPORT = 1 << 29  # OpenGL takes it as a signed number, and then clamps it.
_OFFSET_MODES = GL_POLYGON_OFFSET_FILL, GL_POLYGON_OFFSET_LINE, GL_POLYGON_OFFSET_POINT
_AREA = "viewport or scissor"


class _Combination:
    """Settings that OpenGL has. A frame goes back and forth between a few, so the way from each to the next is kept."""

    __slots__ = ("settings", "ways")

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        #: By what is wanted next: its combination, the calls that lead there and their label, and its numbers.
        self.ways: dict[Hashable, _Way] = {}


_Way = tuple[_Combination, list[Call], str, tuple[Number, ...]]


class Output:
    # The first draw sets these.
    framebuffer: "Framebuffer"
    program: ProgramTraits
    topology: int

    def __init__(self, gl: GL, calls: CallList, state: DeviceState) -> None:
        self._gl, self._calls, self._state = gl, calls, state
        self._scissor_function = gl.Scissor
        self._words = memoryview(state.words)[words.OUTPUT]
        self.forget()

    def forget(self) -> None:
        self._present, self._way_count = _Combination(frozenset()), 0
        self._combinations: dict[Settings, _Combination] = {}
        self._wanted: dict[Hashable, tuple[Settings, tuple[Number, ...]]] = {}
        self._scissor: Call = ()
        self._viewport: Call = ()
        self._depth_range: tuple[float, float] | None = None
        self._offset: tuple[float, float] | None = None

    def updates(self) -> list[dirty.Update]:
        return [
            (dirty.OUTPUT | dirty.OUTPUT_NUMBERS, self._update_settings),
            (dirty.VIEWPORT, self._update_viewport),
            (dirty.VIEWPORT | dirty.SCISSOR, self._update_scissor),
        ]

    def _update_settings(self) -> None:
        key = self._words.tobytes(), self.framebuffer.traits, self.program, self.topology
        way = self._present.ways.get(key)
        if way is None:
            if key not in self._wanted:
                self._wanted[key] = output_state.for_draws(self._state.render, *key[1:])
            way = self._new_way(key, *self._wanted[key])
        self._present, calls, label, numbers = way
        if calls:
            self._calls += calls
            self._calls.label = label
        for number in numbers:
            self._calls.set(*number(self._gl, self._state.words))

    def borrow(self, settings: Settings) -> None:
        """Makes settings for work other than the application's draws. The next draw restores its own."""
        self._state.dirty |= dirty.OUTPUT
        way = self._present.ways.get(settings)
        if way is None:
            way = self._new_way(settings, output_state.overridden(self._present.settings, settings), ())
        self._present, calls, _, _ = way
        self._calls += calls

    def _new_way(self, key: Hashable, settings: Settings, numbers: tuple[Number, ...]) -> _Way:
        self._way_count += 1
        if self._way_count > _CACHED_WAYS:
            self._present, self._way_count = _Combination(self._present.settings), 0
            self._combinations.clear()
            self._wanted.clear()
        old, new = self._present, self._combinations.setdefault(settings, _Combination(settings))
        changes = settings - old.settings
        calls = [(getattr(self._gl, function), *arguments) for _, function, arguments in changes]
        way = old.ways[key] = new, calls, output_state.label(changes), numbers
        return way

    def set_polygon_offset(self, slope: float, units: float) -> None:
        if (slope, units) != self._offset:
            switch = self._gl.Enable if slope or units else self._gl.Disable
            self._calls += (self._gl.PolygonOffset, slope, units), *((switch, mode) for mode in _OFFSET_MODES)
            self._offset, self._calls.label = (slope, units), "rasteriser state"

    def _update_viewport(self) -> None:
        """Binds the framebuffer too."""
        x, y, width, height, near, far = VIEWPORT_FIELDS.unpack(self._state.viewport)
        if x | y | width | height > _LARGEST_VIEWPORT:
            x, y, width, height = (min(number, _LARGEST_VIEWPORT) for number in (x, y, width, height))
        if self.program.is_pretransformed:  # Its z is final.
            near, far = 0.0, 1.0
        elif not far > near:  # Windows gives an empty or reversed range this width.
            far = near + 0.001
        self._viewport_area = x, y, x + width, y + height
        self._calls.set(GL_DRAW_FRAMEBUFFER, "render target", self.framebuffer.draw_binding)
        self.set_viewport(x, y, width, height, near, far)

    def set_viewport(self, x: int, y: int, width: int, height: int, near: float, far: float) -> None:
        call = self._gl.Viewport, x, y, width, height
        if call != self._viewport:
            self._calls.append(call)
            self._viewport, self._calls.label = call, _AREA
        if (near, far) != self._depth_range:
            self._calls.append((self._gl.DepthRange, near, far))
            self._depth_range, self._calls.label = (near, far), _AREA

    def _update_scissor(self) -> None:
        """OpenGL's scissor test is always on, since wide points and lines would reach past the viewport."""
        left, top, right, bottom = self._viewport_area
        if self._state.words[SCISSORTESTENABLE]:
            x1, y1, x2, y2 = self._state.scissor
            if x1 > left:
                left = x1
            if y1 > top:
                top = y1
            if x2 < right:
                right = x2
            if y2 < bottom:
                bottom = y2
            if right < left or bottom < top:
                left = top = right = bottom = 0
        call = self._scissor_function, left, top, right - left, bottom - top
        if call != self._scissor:
            self._calls.append(call)
            self._scissor, self._calls.label = call, _AREA

    def borrow_scissor(self, left: int, top: int, right: int, bottom: int) -> None:
        """For a rectangle that is not empty."""
        self._state.dirty |= dirty.SCISSOR
        call = self._scissor_function, left, top, right - left, bottom - top
        if call != self._scissor:
            self._calls.append(call)
            self._scissor = call
