"""Sets of boxes of texels."""

from collections.abc import Iterator

from d3d2gl.api.bounds import Box

#: So many boxes are always kept apart. ``UpdateTexture`` must not copy what lies between a few dirty rectangles.
_ALWAYS_APART = 32
#: What handling one more box costs, in texels copied.
_COST_OF_A_BOX = 16384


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
