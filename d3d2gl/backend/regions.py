"""Boxes of texels, and sets of them."""

from collections.abc import Iterator
from typing import NamedTuple

#: So many boxes are always kept apart. ``UpdateTexture`` must not copy what lies between a few dirty rectangles.
_ALWAYS_APART = 32
#: What handling one more box costs, in texels copied.
_COST_OF_A_BOX = 16384


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int
    front: int = 0
    back: int = 1

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def volume(self) -> int:
        return (self.right - self.left) * (self.bottom - self.top) * (self.back - self.front)

    @property
    def is_empty(self) -> bool:
        return self.left >= self.right or self.top >= self.bottom or self.front >= self.back

    def union(self, other: "Box") -> "Box":
        left, top, right, bottom, front, back = other
        return Box(
            min(self.left, left), min(self.top, top), max(self.right, right), max(self.bottom, bottom),
            min(self.front, front), max(self.back, back),
        )  # fmt: skip

    def intersection(self, other: "Box") -> "Box":
        if self == other:  # As it is for most clears, viewports and copies
            return self
        left, top, right, bottom, front, back = other
        return Box(
            max(self.left, left), max(self.top, top), min(self.right, right), min(self.bottom, bottom),
            max(self.front, front), min(self.back, back),
        )  # fmt: skip

    def reduced(self, levels: int) -> "Box":
        """What it touches, this many mip levels down."""
        starts = True, True, False, False, True, False
        return Box(*(edge >> levels if start else -(-edge >> levels) for edge, start in zip(self, starts, strict=True)))

    def fitted(self, whole: "Box") -> "Box":
        """Cut to an image, but never to nothing: an odd size loses its last texel in the next level."""
        cut = self.intersection(whole)
        return cut._replace(
            left=min(cut.left, cut.right - 1), top=min(cut.top, cut.bottom - 1), front=min(cut.front, cut.back - 1)
        )

    def grown(self, margin: int) -> "Box":
        left, top, right, bottom, front, back = self
        return Box(left - margin, top - margin, right + margin, bottom + margin, front, back)

    def moved_to(self, left: int, top: int) -> "Box":
        return Box(left, top, left + self.width, top + self.height, self.front, self.back)

    def without(self, hole: "Box") -> list["Box"]:
        """What is left of a flat box around a rectangle."""
        cut = self.intersection(hole)
        if cut.is_empty:
            return [self]
        above, below = self._replace(bottom=cut.top), self._replace(top=cut.bottom)
        beside = cut._replace(left=self.left, right=cut.left), cut._replace(left=cut.right, right=self.right)
        return [part for part in (above, below, *beside) if not part.is_empty]


class Regions:
    """The changed parts of an image. Many become one box only once that is cheaper to copy."""

    __slots__ = "_bounds", "_boxes", "_cost"

    def __init__(self, *boxes: Box) -> None:
        self._boxes: dict[Box, None] = {}
        self._bounds: Box | None = None
        self._cost = 0
        for box in boxes:
            self.add(box)

    def __iter__(self) -> Iterator[Box]:
        return iter(self._boxes)

    def __len__(self) -> int:
        return len(self._boxes)

    def add(self, box: Box) -> None:
        bounds = box.union(self._bounds) if self._bounds else box
        if box.is_empty or box in self._boxes or bounds in self._boxes:
            return
        self._bounds = bounds
        self._cost += box.volume + _COST_OF_A_BOX
        if box == bounds or (len(self._boxes) >= _ALWAYS_APART and self._cost >= bounds.volume):
            self._boxes, self._cost = {bounds: None}, bounds.volume
        else:
            self._boxes[box] = None

    def clear(self) -> None:
        self._boxes, self._bounds, self._cost = {}, None, 0

    def without(self, hole: Box) -> "Regions":
        return Regions(*(part for box in self for part in box.without(hole)))
