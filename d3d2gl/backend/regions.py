"""Sets of boxes of texels."""

from d3d2gl.api.bounds import Box

#: So many boxes are always kept apart. ``UpdateTexture`` must not copy what lies between a few dirty rectangles.
_ALWAYS_APART = 32
#: What handling one more box costs, in texels copied.
_COST_OF_A_BOX = 16384


class Regions(list[Box]):
    """The changed parts of an image. Many become one box only once that is cheaper to copy."""

    __slots__ = "_bounds", "_cost"

    def __init__(self, *boxes: Box) -> None:
        for box in boxes:
            self.add(box)

    def add(self, box: Box) -> None:
        if box.is_empty or box in self[-_ALWAYS_APART:]:
            return
        if not self:
            self._bounds, self._cost = box, 0
        elif (bounds := box.union(self._bounds)) == self[0]:
            return
        else:
            self._bounds = bounds
        self._cost += box.volume + _COST_OF_A_BOX
        if box == self._bounds or (len(self) >= _ALWAYS_APART and self._cost >= self._bounds.volume):
            self[:], self._cost = [self._bounds], self._bounds.volume
        else:
            self.append(box)

    def without(self, hole: Box) -> "Regions":
        return Regions(*(part for box in self for part in box.without(hole)))
