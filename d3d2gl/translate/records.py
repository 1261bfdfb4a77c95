"""A draw's record: the numbers that change from one object to the next.

Under fixed function they are the world matrix and the material, and under a vertex shader its float constants. They
lie in one uniform array, so one call sets them. Where it has room for several, draws that differ in nothing else
become instances.
"""

from typing import NamedTuple

from d3d2gl.translate.keys import VertexKey

#: In vec4s.
WORLD_SIZE, WORLD_AND_MATERIAL_SIZE = 4, 9
# Room, in vec4s, that the vertex stage's other uniforms may take.
_BESIDE_OBJECTS, _BESIDE_CONSTANTS = 140, 48
#: Drivers copy the whole array for every draw, instanced or not.
_MOST_INSTANCES, _LONGEST_ARRAY = 64, 576
_LARGEST_REPEATED_RECORD = 32


class Record(NamedTuple):
    size: int  # in vec4s
    capacity: int = 1  # how many one draw takes
    in_table: bool = False  # too long for uniforms, so it is read from a buffer texture


def vertex_record(key: VertexKey, uniform_room: int) -> Record:
    """For a driver with room for this many vertex uniform vec4s."""
    if key.fixed:
        size = 0 if key.fixed.pretransformed else WORLD_AND_MATERIAL_SIZE if key.fixed.lighting else WORLD_SIZE
        room = uniform_room - _BESIDE_OBJECTS
    else:
        size, room = key.constant_count, uniform_room - _BESIDE_CONSTANTS
    if not 0 < size <= _LARGEST_REPEATED_RECORD or key.stream_instancing:
        return Record(size, in_table=size > min(room, 256))
    return Record(size, min(min(room, _LONGEST_ARRAY) // size, _MOST_INSTANCES))
