"""What preshaders can compute: each operation as Python for one value, and as numpy for a texture's worth."""

from collections.abc import Callable
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Operation(NamedTuple):
    code: int
    """Its number in a file."""
    operands: int
    """0 if it takes any number of them."""
    python: str
    """It may raise where the result is not finite. ``on_arrays`` then gives the result."""
    on_arrays: Callable[..., Any]


@cache
def _noise_tables(dimensions: int) -> tuple[NDArray[Any], NDArray[Any]]:
    random = np.random.RandomState(dimensions)  # Its sequence is the same in every numpy.
    gradients = random.uniform(-1, 1, (dimensions, 256))
    lengths = np.linalg.norm(gradients, axis=0) if dimensions > 1 else 1
    return np.tile(random.permutation(256), 2), gradients / lengths


def noise(*position: Any) -> Any:
    """Perlin's gradient noise: between -1 and 1, and 0 at whole coordinates."""
    shuffle, gradients = _noise_tables(len(position))
    cells = [np.floor(np.nan_to_num(each) % 256).astype(int) for each in position]
    within = [each - np.floor(each) for each in position]
    eased = [t * t * (3 - 2 * t) for t in within]
    total = 0
    for corner in product((0, 1), repeat=len(position)):
        hashed, weight = 0, 1
        for cell, step, share in zip(cells, corner, eased, strict=True):
            hashed, weight = shuffle[hashed + (cell + step & 255)], weight * (share if step else 1 - share)
        slopes = (gradient[hashed] * (t - step) for gradient, t, step in zip(gradients, within, corner, strict=True))
        total = total + weight * sum(slopes)
    return total


def _wrapped(index: Any, column: tuple[Any, ...]) -> Any:
    """D3DX's tables repeat, at the next power of two."""
    return index % (1 << (len(column) - 1).bit_length())


def pick(index: float, *column: float) -> float:
    """A register by its index, or 0 if there is none."""
    position = _wrapped(round(index), column)
    return column[position] if position < len(column) else 0.0


def _pick_each(index: Any, *column: Any) -> Any:
    index = _wrapped(np.rint(index), column)
    return sum(np.where(index == position, value, 0.0) for position, value in enumerate(column))


OPERATIONS = {
    "neg": Operation(0x101, 1, "-{0}", np.negative),
    "rcp": Operation(0x103, 1, "1.0 / {0}", lambda a: np.divide(1.0, a)),
    "frc": Operation(0x104, 1, "{0} - floor({0})", lambda a: a - np.floor(a)),
    "exp": Operation(0x105, 1, "2.0 ** {0}", np.exp2),
    "log": Operation(0x106, 1, "log2(abs({0}))", lambda a: np.log2(np.abs(a))),
    "rsq": Operation(0x107, 1, "1.0 / sqrt(abs({0}))", lambda a: 1 / np.sqrt(np.abs(a))),
    "sin": Operation(0x108, 1, "sin({0})", np.sin),
    "cos": Operation(0x109, 1, "cos({0})", np.cos),
    "asin": Operation(0x10A, 1, "asin({0})", np.arcsin),
    "acos": Operation(0x10B, 1, "acos({0})", np.arccos),
    "atan": Operation(0x10C, 1, "atan({0})", np.arctan),
    "min": Operation(0x200, 2, "{1} if {1} < {0} or {0} != {0} else {0}", np.fmin),
    "max": Operation(0x201, 2, "{1} if {1} > {0} or {0} != {0} else {0}", np.fmax),
    "lt": Operation(0x202, 2, "1.0 if {0} < {1} else 0.0", lambda a, b: np.where(a < b, 1.0, 0.0)),
    "ge": Operation(0x203, 2, "1.0 if {0} >= {1} else 0.0", lambda a, b: np.where(a >= b, 1.0, 0.0)),
    "add": Operation(0x204, 2, "{0} + {1}", np.add),
    "mul": Operation(0x205, 2, "{0} * {1}", np.multiply),
    "atan2": Operation(0x206, 2, "atan2({0}, {1})", np.arctan2),
    "div": Operation(0x208, 2, "{0} / {1}", np.divide),
    "cmp": Operation(0x300, 3, "{1} if {0} >= 0.0 else {2}", lambda a, b, c: np.where(a >= 0, b, c)),
    "movc": Operation(0x301, 3, "{1} if {0} else {2}", lambda a, b, c: np.where(a != 0, b, c)),
    "noise": Operation(0x502, 0, "float(noise({all}))", noise),
    "pick": Operation(0, 0, "pick({all})", _pick_each),  # Files have it as an operand's index.
}
