"""What the debug layer says, and the rule that it says it once."""

import warnings
from collections.abc import Callable, Iterable
from typing import NamedTuple

from d3d2gl.tools.debug.places import Place


class Mistake(NamedTuple):
    kind: str
    cause: str
    fix: str = ""

    def __str__(self) -> str:
        return f"{self.kind}: {self.cause}." + f" Fix: {self.fix}." * bool(self.fix)


class DebugWarning(UserWarning):
    """A likely mistake in a Direct3D application. The message starts with its kind, such as ``no-light``."""


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def warn(place: Place, mistake: Mistake) -> None:
    warnings.warn_explicit(str(mistake), DebugWarning, place.file, place.line)


class Reports:
    def __init__(self, deliver: Callable[[Place, Mistake], None]) -> None:
        self._deliver = deliver
        self._closed: set[tuple[str, str, int]] = set()
        self._suspected: dict[tuple[str, str, int], tuple[Place, Mistake]] = {}

    def report(self, place: Place, mistake: Mistake) -> None:
        key = mistake.kind, place.file, place.line
        if key not in self._closed:
            self._closed.add(key)
            self._deliver(place, mistake)

    def suspect(self, place: Place, mistake: Mistake) -> None:
        """Reports it at the end of the frame, unless the rest of the frame explains it."""
        self._suspected.setdefault((mistake.kind, place.file, place.line), (place, mistake))

    def acquit(self, place: Place, kind: str) -> None:
        """This place will never get this kind of warning."""
        self._closed.add((kind, place.file, place.line))

    def drop_suspicions(self, kind: str) -> None:
        self._suspected = {key: value for key, value in self._suspected.items() if key[0] != kind}

    def end_frame(self) -> None:
        suspected, self._suspected = self._suspected, {}
        for place, mistake in suspected.values():
            self.report(place, mistake)
