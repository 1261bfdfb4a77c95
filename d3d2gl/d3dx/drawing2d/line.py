"""``ID3DXLine``: strips of any width, stippled or smooth, drawn as triangles in screen space."""

import itertools
import math
import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from d3d2gl import IDirect3DDevice9
from d3d2gl.api import arguments
from d3d2gl.api.aliases import Numbers
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.drawing2d.device_state import DeviceUser, StateLoan, set_inputs, set_pipeline
from d3d2gl.d3dx.interfaces import Interface
from d3d2gl.d3dx.maths import algebra
from d3d2gl.d3dx.maths.values import read_matrix

__all__ = ["D3DXCreateLine", "ID3DXLine"]

Point = Sequence[float]
Segment = tuple[Point, Point]
"""Two of (x, y, z), in the target's pixels."""

_FVF = D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1
_VERTEX = struct.Struct("4fI2f")  # With an RHW of 1, so that perspective does not squeeze the pattern
_PATTERN_BITS = 32
_MOST_IN_ONE_DRAW = 0xFFFF
_FARTHEST = 1e9  # In pixels. A point beyond it, or one that is not a number, draws nothing.
# The near and far planes, and a band well outside the viewport that keeps projected points of a sane size.
_CLIP_PLANES = ((0, 0, 1, 0), (0, 0, -1, 1), (1, 0, 0, 4), (-1, 0, 0, 4), (0, 1, 0, 4), (0, -1, 0, 4))


def _points(pVertexList: Any, count: Any, dimensions: int) -> list[Point]:
    numbers, count = arguments.number_array(pVertexList, "f4", "pVertexList"), arguments.unsigned(count, "the count")
    if not 2 <= count <= len(numbers) // dimensions:
        held = len(numbers) // dimensions
        raise invalid_call(f"the count is {count} and pVertexList holds {held} {dimensions}D points; a line needs two")
    points: list[Point] = numbers[: count * dimensions].reshape(count, dimensions).tolist()
    return points


def _clipped(start: Point, end: Point) -> Segment | None:
    """What is left of a segment in clip space."""
    low, high = 0.0, 1.0
    for plane in _CLIP_PLANES:
        from_start, from_end = algebra.dot(plane, start), algebra.dot(plane, end)
        if from_start < 0 and from_end < 0:
            return None
        if from_start < 0:
            low = max(low, from_start / (from_start - from_end))
        elif from_end < 0:
            high = min(high, from_start / (from_start - from_end))
    ends = algebra.lerp(start, end, low), algebra.lerp(start, end, high)
    return ends if low < high and ends[0][3] > 1e-20 and ends[1][3] > 1e-20 else None


def _on_screen(point: Point, viewport: D3DVIEWPORT9) -> Point:
    x, y, z, w = point
    return (
        viewport.X + (1 + x / w) * viewport.Width / 2,
        viewport.Y + (1 - y / w) * viewport.Height / 2,
        viewport.MinZ + z / w * (viewport.MaxZ - viewport.MinZ),
    )


def _positive(value: Any, name: str) -> float:
    number = arguments.real(value, name)
    if not 1 / _FARTHEST < number < _FARTHEST:
        raise invalid_call(f"{name} is {number}; it must be a positive number of pixels")
    return number


class ID3DXLine(DeviceUser):
    """Each ``Draw`` is one device draw, made at once so that it keeps its place among the application's own."""

    def __init__(self, pDevice: Interface) -> None:
        super().__init__(pDevice)
        self._width = self._pattern_scale = 1.0
        self._is_smooth = self._is_gl_style = self._has_begun = False
        self._loan: StateLoan | None = None
        self._stipple = self._device.CreateTexture(_PATTERN_BITS, 1, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
        self._pattern = -1
        self.SetPattern(0xFFFFFFFF)

    def GetWidth(self) -> float:
        return self._width

    def SetWidth(self, fWidth: float) -> int:
        self._width = _positive(fWidth, "fWidth")
        return D3D_OK

    def GetPattern(self) -> int:
        return self._pattern

    def SetPattern(self, dwPattern: int) -> int:
        """One bit for each pixel along the line, lowest first."""
        pattern = arguments.dword(dwPattern, "dwPattern")
        if pattern != self._pattern:
            texels = b"".join(b"\xff\xff\xff\xff" if pattern >> bit & 1 else bytes(4) for bit in range(_PATTERN_BITS))
            self._stipple.LockRect(0, None, 0).pBits[: len(texels)] = texels
            self._stipple.UnlockRect(0)
            self._pattern = pattern
        return D3D_OK

    def GetPatternScale(self) -> float:
        return self._pattern_scale

    def SetPatternScale(self, fPatternScale: float) -> int:
        self._pattern_scale = _positive(fPatternScale, "fPatternScale")
        return D3D_OK

    def GetAntialias(self) -> bool:
        return self._is_smooth

    def SetAntialias(self, bAntialias: int) -> int:
        self._is_smooth = bool(arguments.integer(bAntialias, "bAntialias"))
        return D3D_OK

    def GetGLLines(self) -> bool:
        return self._is_gl_style

    def SetGLLines(self, bGLLines: int) -> int:
        """OpenGL measures a line's width straight up or straight across, so its ends are not square."""
        self._is_gl_style = bool(arguments.integer(bGLLines, "bGLLines"))
        return D3D_OK

    def Begin(self) -> int:
        if self._has_begun:
            raise invalid_call("the line has already begun; call End first")
        self._loan = self._loan or StateLoan(self._device, self._set_states, lambda: set_inputs(self._device, _FVF))
        self._loan.take()
        self._has_begun = True
        return D3D_OK

    def _set_states(self) -> None:
        self._device.SetFVF(_FVF)
        set_pipeline(self._device, True, D3DTADDRESS_WRAP, D3DTEXF_POINT)

    def End(self) -> int:
        if not (self._has_begun and self._loan):
            raise invalid_call("the line has not begun; call Begin first")
        self._loan.give_back()
        self._has_begun = False
        return D3D_OK

    def Draw(self, pVertexList: Numbers, dwVertexListCount: int, Color: int) -> int:
        """Points are pixels from the viewport's corner."""
        viewport = self._device.GetViewport()
        left, top, near = viewport.X, viewport.Y, viewport.MinZ
        points = [(x + left, y + top, near) for x, y in _points(pVertexList, dwVertexListCount, 2)]
        return self._draw(itertools.pairwise(points), Color)

    def DrawTransform(self, pVertexList: Numbers, dwVertexListCount: int, pTransform: Numbers, Color: int) -> int:
        """``pTransform`` takes the points to clip space."""
        matrix, viewport = read_matrix(pTransform, "pTransform"), self._device.GetViewport()
        points = [algebra.transform(x, y, z, 1.0, matrix) for x, y, z in _points(pVertexList, dwVertexListCount, 3)]
        visible = filter(None, itertools.starmap(_clipped, itertools.pairwise(points)))
        return self._draw(((_on_screen(start, viewport), _on_screen(end, viewport)) for start, end in visible), Color)

    def _cross_section(self, colour: int) -> list[tuple[float, int]]:
        """The distance from the middle and the colour of each edge of the bands that run along the line."""
        half = self._width / 2
        if not self._is_smooth:
            return [(-half, colour), (half, colour)]
        clear, core = colour & 0xFFFFFF, abs(half - 0.5)
        solid = clear | round((colour >> 24) * min(self._width, 1)) << 24
        return [(-half - 0.5, clear), (-core, solid), (core, solid), (half + 0.5, clear)]

    def _triangles(self, segments: Iterable[Segment], colour: int) -> Iterator[bytes]:
        pack, section, u0 = _VERTEX.pack, self._cross_section(colour), 0.0
        for (x0, y0, z0), (x1, y1, z1) in segments:
            length = math.hypot(x1 - x0, y1 - y0)
            if not 0 < length < _FARTHEST:
                continue
            along_x, along_y = (x1 - x0) / length, (y1 - y0) / length
            across_x, across_y = -along_y, along_x
            if self._is_gl_style and not self._is_smooth:
                across_x, across_y = (0, 1) if abs(along_x) >= abs(along_y) else (1, 0)
            # Half a pixel back, so that the first pixel is covered and the last is left to the next segment.
            x0, y0, x1, y1 = x0 - along_x / 2, y0 - along_y / 2, x1 - along_x / 2, y1 - along_y / 2
            u1 = u0 + length / (_PATTERN_BITS * self._pattern_scale)
            edges = [
                (
                    pack(x0 + across_x * side, y0 + across_y * side, z0, 1.0, shade, u0, 0.5),
                    pack(x1 + across_x * side, y1 + across_y * side, z1, 1.0, shade, u1, 0.5),
                )
                for side, shade in section
            ]
            for (start, end), (next_start, next_end) in itertools.pairwise(edges):
                yield start + end + next_start
                yield next_start + end + next_end
            u0 = u1 % 1

    def _draw(self, segments: Iterable[Segment], Color: int) -> int:
        triangles, device = list(self._triangles(segments, arguments.dword(Color, "Color"))), self._device
        is_alone = not self._has_begun
        if is_alone:
            self.Begin()
        try:
            device.SetFVF(_FVF)
            device.SetTexture(0, self._stipple)
            for first in range(0, len(triangles), _MOST_IN_ONE_DRAW):
                part = triangles[first : first + _MOST_IN_ONE_DRAW]
                device.DrawPrimitiveUP(D3DPT_TRIANGLELIST, len(part), b"".join(part), _VERTEX.size)
        finally:
            if is_alone:
                self.End()
        return D3D_OK

    def _drop_device_objects(self) -> None:
        if self._loan:
            self._loan.release()
        self._loan, self._has_begun = None, False

    def _free(self) -> None:
        self._stipple.Release()
        super()._free()


@explained
def D3DXCreateLine(pDevice: IDirect3DDevice9) -> ID3DXLine:
    """Returns the line object."""
    return ID3DXLine(pDevice)
