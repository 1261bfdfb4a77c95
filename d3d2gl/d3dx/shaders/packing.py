"""Lays numbers out in a variable's registers. The layout is worked out once, and then it is one gather."""

import bisect
import ctypes
from collections.abc import Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.variables import Variable

_UNUSED = -1
# An integer register drives a loop, as count, start and step.
_INT_PADDING = np.array([0, 0, 1, 0])


class Given(Enum):
    """How the application's numbers are arranged."""

    PACKED = auto()
    VECTORS = auto()
    MATRICES = auto()
    TRANSPOSED = auto()


def untyped_numbers(data: Any) -> NDArray[Any] | None:
    """Python's numbers and numpy's default types are no C types, so they count by value. None for any other data."""
    if isinstance(data, (int, float, np.number, np.bool_)):
        data = [data]
    if isinstance(data, (list, tuple)):
        is_untyped = not (data and isinstance(data[0], ctypes.Structure))
    else:
        is_untyped = isinstance(data, np.ndarray) and data.dtype.name in ("float64", "int64", "bool")
    return arguments.number_array(data, "f8", "pData") if is_untyped else None


class _Register(NamedTuple):
    sources: list[int]
    """Where its components lie among the numbers."""
    base: int
    """The ``D3DXPT_*`` that they have in HLSL."""
    numbers_needed: int
    """D3DX sets a scalar, vector or matrix either whole or not at all."""


class Packing:
    def __init__(self, variable: Variable, given: Given) -> None:
        self.variable = variable
        registers = list(_registers(variable, given))
        sources = np.array([register.sources for register in registers], np.intp).reshape(-1, variable.register_width)
        self._is_used = sources != _UNUSED
        if given is Given.TRANSPOSED:
            sources = sources // 16 * 16 + sources % 4 * 4 + sources % 16 // 4
        self._sources = np.where(self._is_used, sources, 0)
        self._bases = np.array([register.base for register in registers]).reshape(-1, 1)
        self._numbers_needed = [register.numbers_needed for register in registers]
        self._is_float = variable.register_set == D3DXRS_FLOAT4 and bool((self._bases == D3DXPT_FLOAT).all())
        self._is_full = bool(self._is_used.all())

    def sources(self, count: int) -> list[int]:
        """Where each component of the registers lies among so many numbers. It is -1 for padding."""
        reached = bisect.bisect_right(self._numbers_needed, count)
        return np.where(self._is_used, self._sources, _UNUSED)[:reached].ravel().tolist()

    def registers(self, numbers: NDArray[Any], is_raw: bool = False) -> NDArray[Any]:
        """As many registers as the numbers reach. ``is_raw`` takes each as the bits of its variable's own type."""
        count = bisect.bisect_right(self._numbers_needed, len(numbers))
        values = numbers[self._sources[:count]]
        if self._is_float:
            values = values.view("f4") if is_raw else values.astype("f4", copy=False)
            return values if self._is_full else np.where(self._is_used[:count], values, np.float32(0))
        bases = self._bases[:count]
        with np.errstate(invalid="ignore"):
            if is_raw:
                values = np.where(bases == D3DXPT_FLOAT, values.view("f4"), values)
            values = np.where(bases == D3DXPT_INT, np.trunc(values.astype("f8")), values)
            values = np.where(bases == D3DXPT_BOOL, values != 0, values)
            if self.variable.register_set == D3DXRS_BOOL:
                return np.asarray(values != 0, "i4")
            if self.variable.register_set == D3DXRS_INT4:
                return np.where(self._is_used[:count], values, _INT_PADDING).astype("i4")
            return np.where(self._is_used[:count], values, 0).astype("f4")


def _registers(variable: Variable, given: Given) -> Iterator[_Register]:
    start = 0
    for leaf in variable.leaves():
        kind, rows, columns = leaf.type.kind, leaf.type.rows, leaf.type.columns
        # Vectors and matrices have four numbers to a row, but D3DX feeds scalars and structures with no gaps.
        is_packed = given is Given.PACKED or kind == D3DXPC_SCALAR or variable.type.kind == D3DXPC_STRUCT
        row_step = columns if is_packed else 4
        takes_whole_matrix = not is_packed and given is not Given.VECTORS and kind != D3DXPC_VECTOR
        end = start + (16 if takes_whole_matrix else rows * row_step)
        grid = [[start + row * row_step + column for column in range(columns)] for row in range(rows)]
        if kind == D3DXPC_MATRIX_COLUMNS:
            grid = [list(column) for column in zip(*grid, strict=True)]
        if leaf.register_set == D3DXRS_BOOL:
            grid = [[source] for vector in grid for source in vector]
        for vector in grid[: leaf.register_count]:
            yield _Register(vector + [_UNUSED] * (leaf.register_width - len(vector)), leaf.type.base, end)
        start = end
