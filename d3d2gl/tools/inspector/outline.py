"""The frame's calls as a tree, grouped by the application's ``D3DPERF`` events."""

from typing import Any


def _label(colour: int, name: str) -> dict[str, Any]:
    return {"name": name, "colour": [colour >> 16 & 0xFF, colour >> 8 & 0xFF, colour & 0xFF]}


class Outline:
    """A node is a call's number, a marker, or an event, which has ``children``."""

    #: Deeper events are listed as markers. An application that forgets to end one goes a level down in every frame.
    DEEPEST = 64

    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self._open: list[dict[str, Any]] = []
        self._too_deep = 0

    def add(self, node: Any) -> None:
        (self._open[-1]["children"] if self._open else self.nodes).append(node)

    def mark(self, colour: int, name: str) -> None:
        self.add(_label(colour, name))

    def begin(self, colour: int, name: str) -> None:
        self.add(event := _label(colour, name))
        if len(self._open) < self.DEEPEST:
            event["children"] = []
            self._open.append(event)
        else:
            self._too_deep += 1

    def end(self) -> None:
        if self._too_deep:
            self._too_deep -= 1
        elif self._open:
            self._open.pop()

    def start_frame(self) -> None:
        """Keeps only the events that are still open."""
        self.nodes = self._open[:1]
        for depth, event in enumerate(self._open, 1):
            event["children"] = self._open[depth : depth + 1]
