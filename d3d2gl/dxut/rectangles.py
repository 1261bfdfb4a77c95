"""A ``RECT`` that cannot change, and so can be compared, remembered and shared."""

from typing import Any, NamedTuple

from d3d2gl import POINT


class Rect(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def holds(self, point: POINT) -> bool:
        return self.left <= point.x < self.right and self.top <= point.y < self.bottom

    def inset(self, across: int, down: int) -> "Rect":
        return Rect(self.left + across, self.top + down, self.right - across, self.bottom - down)

    def moved(self, across: int, down: int) -> "Rect":
        return Rect(self.left + across, self.top + down, self.right + across, self.bottom + down)

    def band(self, top: int, height: int) -> "Rect":
        return Rect(self.left, top, self.right, top + height)

    def column(self, left: int, width: int) -> "Rect":
        return Rect(left, self.top, left + width, self.bottom)


def as_rect(value: Any) -> Rect:
    """From a ``RECT`` or four numbers."""
    if type(value) is Rect:
        return value
    return Rect(*map(int, (value.left, value.top, value.right, value.bottom) if hasattr(value, "left") else value))
