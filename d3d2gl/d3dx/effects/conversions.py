"""D3DX's conversions between an application's numbers and a parameter's."""

import math
import struct
from array import array
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.d3dx.shaders.names import D3DXPT_BOOL, D3DXPT_FLOAT
from d3d2gl.d3dx.shaders.types import Type

_LOWEST = -(1 << 31)
_COLOUR_SHIFTS = 16, 8, 0, 24


def whole(number: float) -> int:
    """As a signed 32-bit integer. A fraction is cut off, and what is out of range is what x86 makes of it."""
    if not _LOWEST <= number < 1 << 32:
        return _LOWEST
    return (int(number) - _LOWEST & 0xFFFFFFFF) + _LOWEST


def colour_of(rgba: Sequence[float], precision: str = "f") -> int:
    """The ``D3DCOLOR`` of three or four numbers."""
    scaled = array(precision, (0 if math.isnan(number) else min(max(number, 0), 1) * 255 for number in rgba))
    channels = (int(number + 0.5) for number in scaled)  # Single precision makes 0.7 178.5, and so 179.
    return sum(channel << shift for channel, shift in zip(channels, _COLOUR_SHIFTS, strict=False))


def channels_of(colour: int) -> list[float]:
    return [(colour >> shift & 255) / 255 for shift in _COLOUR_SHIFTS]


def number_bytes(base: int, number: float) -> bytes:
    """One number as a ``D3DXPT_*``. A float must fit single precision."""
    if base == D3DXPT_FLOAT:
        return struct.pack("<f", number)
    return struct.pack("<i", number != 0 if base == D3DXPT_BOOL else whole(number))


def packed(base: int, numbers: Sequence[float]) -> bytes:
    if base == D3DXPT_FLOAT:
        return converted(base, np.array(numbers, "f8")).tobytes()
    return b"".join(number_bytes(base, number) for number in numbers)


def converted(base: int, numbers: NDArray[Any]) -> NDArray[Any]:
    """A copy of the numbers as a ``D3DXPT_*``."""
    if base == D3DXPT_FLOAT and numbers.dtype == np.float32:
        return numbers.copy()
    with np.errstate(all="ignore"):
        return (numbers != 0 if base == D3DXPT_BOOL else numbers).astype("f4" if base == D3DXPT_FLOAT else "i4")


def gatherer(sources: Sequence[int], offset: int, size: int) -> Callable[[bytes], bytes]:
    """A function that picks numbers by their positions from ``size`` bytes at ``offset``. -1 picks a zero."""
    part = slice(offset, offset + size)
    if size + 4 <= 256:
        # With the value as its table, translate gathers bytes several times faster than numpy or struct can.
        translate = bytes((4 * source + byte) % 256 for source in sources for byte in range(4)).translate
        padding = bytes(256 - size)
        return lambda data: translate(data[part] + padding)
    positions = np.array(sources, np.intp)
    return lambda data: np.frombuffer(data[part] + bytes(4), "u4").take(positions).tobytes()


@cache
def matrix_cropper(rows: int, columns: int, transposed: bool) -> Callable[[bytes], bytes]:
    """A function from a 4x4 matrix to the floats of a matrix parameter."""
    cells = ((row, column) for row in range(rows) for column in range(columns))
    return gatherer([4 * column + row if transposed else 4 * row + column for row, column in cells], 0, 64)


def as_array(kind: Type, data: bytes) -> NDArray[Any]:
    """A numeric value by element, row and column."""
    return np.frombuffer(data, "f4" if kind.base == D3DXPT_FLOAT else "i4").reshape(-1, kind.rows, kind.columns)


def cropped(kind: Type, grids: NDArray[Any]) -> bytes:
    """The value that vectors or 4x4 matrices give to a type that may be smaller."""
    return converted(kind.base, grids[:, : kind.rows, : kind.columns]).tobytes()


def padded(kind: Type, data: bytes, rows: int) -> NDArray[np.float32]:
    """Each element as ``rows`` rows of four floats, with zeros for what it lacks."""
    values = as_array(kind, data)
    grids = np.zeros((len(values), rows, 4), np.float32)
    grids[:, : kind.rows, : kind.columns] = values
    return grids
