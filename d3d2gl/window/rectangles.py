"""Win32's calls on rectangles. As in C, they write to their first argument."""

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Integer, Struct
from d3d2gl.api.arguments import integer
from d3d2gl.api.structs import POINT, RECT

__all__ = [
    "CopyRect",
    "EqualRect",
    "InflateRect",
    "IntersectRect",
    "IsRectEmpty",
    "OffsetRect",
    "PtInRect",
    "SetRect",
    "SetRectEmpty",
    "UnionRect",
]


def _sides(value: Struct, name: str) -> tuple[int, int, int, int]:
    rect = arguments.structure(RECT, value, name)
    return rect.left, rect.top, rect.right, rect.bottom


def SetRect(lprc: Struct, xLeft: Integer, yTop: Integer, xRight: Integer, yBottom: Integer) -> bool:
    sides = map(integer, (xLeft, yTop, xRight, yBottom), ("xLeft", "yTop", "xRight", "yBottom"))
    arguments.fill(lprc, RECT(*sides), "lprc")
    return True


def SetRectEmpty(lprc: Struct) -> bool:
    return SetRect(lprc, 0, 0, 0, 0)


def CopyRect(lprcDst: Struct, lprcSrc: Struct) -> bool:
    return SetRect(lprcDst, *_sides(lprcSrc, "lprcSrc"))


def OffsetRect(lprc: Struct, dx: Integer, dy: Integer) -> bool:
    (left, top, right, bottom), x, y = _sides(lprc, "lprc"), integer(dx, "dx"), integer(dy, "dy")
    return SetRect(lprc, left + x, top + y, right + x, bottom + y)


def InflateRect(lprc: Struct, dx: Integer, dy: Integer) -> bool:
    (left, top, right, bottom), x, y = _sides(lprc, "lprc"), integer(dx, "dx"), integer(dy, "dy")
    return SetRect(lprc, left - x, top - y, right + x, bottom + y)


def IntersectRect(lprcDst: Struct, lprcSrc1: Struct, lprcSrc2: Struct) -> bool:
    """Whether they overlap. If not, the result is all zeros."""
    a, b = _sides(lprcSrc1, "lprcSrc1"), _sides(lprcSrc2, "lprcSrc2")
    overlap = max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])
    CopyRect(lprcDst, RECT() if IsRectEmpty(overlap) else overlap)
    return not IsRectEmpty(overlap)


def UnionRect(lprcDst: Struct, lprcSrc1: Struct, lprcSrc2: Struct) -> bool:
    """Whether the result has an area. An empty rectangle adds nothing to it."""
    filled = [each for each in (_sides(lprcSrc1, "lprcSrc1"), _sides(lprcSrc2, "lprcSrc2")) if not IsRectEmpty(each)]
    lefts, tops, rights, bottoms = zip(*filled or [(0, 0, 0, 0)], strict=True)
    SetRect(lprcDst, min(lefts), min(tops), max(rights), max(bottoms))
    return bool(filled)


def IsRectEmpty(lprc: Struct) -> bool:
    left, top, right, bottom = _sides(lprc, "lprc")
    return right <= left or bottom <= top


def EqualRect(lprc1: Struct, lprc2: Struct) -> bool:
    return _sides(lprc1, "lprc1") == _sides(lprc2, "lprc2")


def PtInRect(lprc: Struct, pt: Struct) -> bool:
    """The right and bottom sides are outside."""
    (left, top, right, bottom), point = _sides(lprc, "lprc"), arguments.structure(POINT, pt, "pt")
    return left <= point.x < right and top <= point.y < bottom
