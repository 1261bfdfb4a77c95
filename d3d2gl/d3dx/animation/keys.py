"""The keys of an animation set, as arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.float32]
"""A row for each key, laid out as a ``D3DXKEY_VECTOR3`` or a ``D3DXKEY_QUATERNION``: the tick, then the value."""

#: The floats in a key of scale, of rotation and of translation.
KEY_WIDTHS = (4, 5, 4)


class Animation(NamedTuple):
    """What moves one frame."""

    name: str
    channels: list[Keys]  # Scale, rotation and translation


def no_keys() -> list[Keys]:
    return [np.empty((0, width), np.float32) for width in KEY_WIDTHS]
