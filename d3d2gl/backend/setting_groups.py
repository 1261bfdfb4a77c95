"""Render states that become OpenGL settings together, such as all those of blending."""

from collections.abc import Callable

from d3d2gl.backend.calls import Call
from d3d2gl.backend.context import Context, Setting

Values = tuple[int, ...]
_KEPT_COMBINATIONS = 256


class _Combination:
    __slots__ = ("settings", "ways")

    def __init__(self, settings: list[Setting]) -> None:
        self.settings = settings
        #: By the states' next values: their combination, the settings that differ by slot, and the calls for those.
        self.ways: dict[Values, tuple[_Combination, dict[object, Setting], list[Call]]] = {}


class SettingGroup:
    """A frame goes back and forth between a few combinations of values, so the way from each to the next is kept."""

    def __init__(
        self,
        context: Context,
        read: Callable[[dict[int, int]], Values],
        translate: Callable[[Values], list[Setting]],
        reason: str,
    ) -> None:
        self._context, self._calls, self._render = context, context.calls, context.state.render
        self._in_force = context.in_force
        self._read, self._translate, self._reason = read, translate, reason
        self.forget()

    def forget(self) -> None:
        """For when someone else has changed the settings, or ``translate`` would give others."""
        self._known: dict[Values, _Combination] = {}
        self._present = _Combination([])

    def update(self) -> None:
        read = self._read  # Called as a method, it would be slower.
        values = read(self._render)
        way = self._present.ways.get(values)
        if way is None:
            self._find_way(values)
        else:
            self._present, changes, calls = way
            if calls:
                self._in_force |= changes
                self._calls.waiting += calls
                self._calls.change = self._calls.change or self._reason

    def _find_way(self, values: Values) -> None:
        settings = self._translate(values)
        if len(self._known) >= _KEPT_COMBINATIONS:
            self.forget()
        old, new = self._present, self._known.setdefault(values, _Combination(settings))
        self._context.apply(settings, self._reason)
        self._present = new
        if old.settings:
            changes = {setting[0]: setting for setting in settings if setting not in old.settings}
            old.ways[values] = new, changes, [self._context.call_for(setting) for setting in changes.values()]
