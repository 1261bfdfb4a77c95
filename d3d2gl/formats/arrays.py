"""Names for the arrays that the conversions pass around."""

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Floats = NDArray[np.float32]


def pad_to_blocks(rgba: Floats, block_width: int, block_height: int) -> Floats:
    """The picture with its last column and row repeated until it is a whole number of blocks."""
    below, right = -rgba.shape[0] % block_height, -rgba.shape[1] % block_width
    return np.pad(rgba, ((0, below), (0, right), (0, 0)), "edge") if below or right else rgba


def saturate(values: Floats, lowest: float = 0.0) -> Floats:
    """Clamps to the range of a fixed-point channel. NaN becomes 0."""
    clamped: Floats = np.clip(values, lowest, 1.0)
    clamped[np.isnan(clamped)] = 0
    return clamped


def to_bytes(values: Floats) -> Bytes:
    """The nearest 8-bit value of each number in [0, 1]."""
    return (saturate(values) * 255 + 0.5).astype(np.uint8)
