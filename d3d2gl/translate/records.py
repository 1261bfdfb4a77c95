"""A draw's record: the numbers that change from one object to the next.

Under fixed function they are the world matrix and the material, and under a vertex shader its float constants. The
records of a burst lie one after another in a uniform buffer, and a draw binds the part that starts with its own. Its
instances read the records that follow, so draws that differ in nothing else can become one.
"""

from typing import NamedTuple

from d3d2gl.state.device_state import HARDWARE_VERTEX_CONSTANTS
from d3d2gl.translate.keys import VertexKey

#: The largest uniform block that every driver has, in bytes.
BLOCK_SIZE = 16384
# In vec4s
_WORLD, _WORLD_AND_MATERIAL, _LARGEST_REPEATED = 4, 9, 64
_MOST_INSTANCES = 64


class Record(NamedTuple):
    size: int  # in vec4s, with the padding that lets the next one be bound
    capacity: int  # how many one draw takes


def vertex_record(key: VertexKey, alignment: int) -> Record | None:
    """For a driver that binds uniform buffers at multiples of this many bytes."""
    if key.fixed:
        size = 0 if key.fixed.pretransformed else _WORLD_AND_MATERIAL if key.fixed.lighting else _WORLD
    else:
        size = key.constant_count
    if not 0 < size <= HARDWARE_VERTEX_CONSTANTS:  # Software processing's many constants lie in a buffer texture.
        return None
    size += -size % max(alignment // 16, 1)
    repeats = size <= _LARGEST_REPEATED and not key.stream_instancing
    return Record(size, min(BLOCK_SIZE // 16 // size, _MOST_INSTANCES) if repeats else 1)
