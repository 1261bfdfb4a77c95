"""The range of an index, and sizes and boxes of texels."""

from typing import NamedTuple

from d3d2gl.api import arguments
from d3d2gl.api.errors import invalid_call


def index_below(value: object, count: int, name: str) -> int:
    """An argument that picks one of ``count`` things."""
    index = value if type(value) is int else arguments.integer(value, name)
    if not 0 <= index < count:
        raise invalid_call(
            f"{name} is {index}; " + (f"it must be from 0 to {count - 1}" if count else "there are none")
        )
    return index


class Size(NamedTuple):
    width: int
    height: int
    depth: int = 1

    def __str__(self) -> str:
        return "x".join(map(str, self if self.depth > 1 else self[:2]))

    def at_level(self, level: int) -> "Size":
        return Size(*(max(side >> level, 1) for side in self))

    @property
    def full_level_count(self) -> int:
        return max(self).bit_length()


class Box(NamedTuple):
    """Part of an image, with the fields of a ``D3DBOX``."""

    left: int
    top: int
    right: int
    bottom: int
    front: int = 0
    back: int = 1

    @classmethod
    def whole(cls, size: Size) -> "Box":
        return cls(0, 0, size.width, size.height, 0, size.depth)

    @property
    def size(self) -> Size:
        return Size(self.right - self.left, self.bottom - self.top, self.back - self.front)

    @property
    def slices(self) -> tuple[slice, slice, slice]:
        """The index of this box in a [z, y, x] array."""
        return slice(self.front, self.back), slice(self.top, self.bottom), slice(self.left, self.right)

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

    def inside(self, outer: "Box") -> "Box":
        """The same box, measured from the corner of ``outer``."""
        x, y, z = outer.left, outer.top, outer.front
        return Box(self.left - x, self.top - y, self.right - x, self.bottom - y, self.front - z, self.back - z)

    def without(self, hole: "Box") -> list["Box"]:
        """What is left of a flat box around a rectangle."""
        cut = self.intersection(hole)
        if cut.is_empty:
            return [self]
        above, below = self._replace(bottom=cut.top), self._replace(top=cut.bottom)
        beside = cut._replace(left=self.left, right=cut.left), cut._replace(left=cut.right, right=self.right)
        return [part for part in (above, below, *beside) if not part.is_empty]
