"""Turns the numbers of a state into its setter's argument, as D3DX does.

The numbers come column after column, as ``Assignment`` describes, and fit the base of their type.
"""

import struct
from collections.abc import Sequence

from d3d2gl.api.names import D3DMATRIX
from d3d2gl.d3dx.effects.conversions import channels_of, colour_of, whole
from d3d2gl.d3dx.shaders.names import D3DXPT_INT
from d3d2gl.d3dx.shaders.types import Type

_pack_matrix = struct.Struct("<16f").pack


def dword(kind: Type, numbers: Sequence[float], precision: str = "f") -> int:
    """Whatever the state, a vector is a colour."""
    return colour_of(numbers, precision) if kind.rows == 4 else whole(numbers[0]) & 0xFFFFFFFF


def real(_kind: Type, numbers: Sequence[float]) -> float:
    return float(numbers[0])


def real_bits(_kind: Type, numbers: Sequence[float]) -> int:
    """A state manager gets a float state as the DWORD that it is in C."""
    return int.from_bytes(struct.pack("<f", numbers[0]), "little")


def matrix(_kind: Type, numbers: Sequence[float]) -> D3DMATRIX:
    return D3DMATRIX.from_buffer_copy(_pack_matrix(*numbers[::4], *numbers[1::4], *numbers[2::4], *numbers[3::4]))


def floats(_kind: Type, numbers: Sequence[float]) -> bytes:
    return struct.pack(f"<{len(numbers)}f", *numbers)


def colour(kind: Type, numbers: Sequence[float]) -> bytes:
    """A single int is a ``D3DCOLOR``."""
    is_packed = kind.base == D3DXPT_INT and kind.rows == 1
    return floats(kind, channels_of(whole(numbers[0])) if is_packed else [*numbers, 0, 0, 0][:4])


def integers(_kind: Type, numbers: Sequence[float]) -> bytes:
    return struct.pack(f"<{len(numbers)}i", *map(whole, numbers))


def booleans(_kind: Type, numbers: Sequence[float]) -> bytes:
    return struct.pack(f"<{len(numbers)}i", *(whole(number) != 0 for number in numbers))
