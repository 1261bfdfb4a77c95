"""Where each ``DWORD`` of the state lies in one array.

States that matter to the same thing lie side by side. So the bytes of a slice are a ready key for a cache, and a state
block copies whole runs.
"""

from array import array
from collections.abc import Iterable, Iterator, Mapping

from d3d2gl.api.names import *
from d3d2gl.state import dirty, tables

#: A word's index, and the dirty flags that a new value raises.
Slot = tuple[int, int]

#: By index.
FLAGS: list[int] = []
RENDER: dict[int, Slot] = {}
STAGES: dict[int, dict[int, Slot]] = {stage: {} for stage in range(tables.STAGE_COUNT)}
SAMPLERS: dict[int, dict[int, Slot]] = {sampler: {} for sampler in tables.SAMPLERS}


def _reserve(flags: int) -> int:
    FLAGS.append(flags)
    return len(FLAGS) - 1


def _place(slots: Iterable[dict[int, Slot]], table: dict[int, tables.Entry], kind: int) -> None:
    """Places the states that raise just this kind of the flags ``OUTPUT`` and ``PROGRAM``."""
    rows = [(e.dirty, e.blocks, s) for s, e in table.items() if e.dirty & (dirty.OUTPUT | dirty.PROGRAM) == kind]
    for each in slots:
        each.update({state: (_reserve(flags), flags) for flags, _, state in sorted(rows)})


_place([RENDER], tables.HELD_RENDER_STATES, 0)
_place(STAGES.values(), tables.STAGE_STATES, 0)
#: Stream 0's frequency is kept in two parts, since its count is a number of instances and shapes no program.
INSTANCE_COUNT = _reserve(0)
COUNT_BITS = D3DSTREAMSOURCE_INDEXEDDATA - 1

_output_start = len(FLAGS)
_place([RENDER], tables.HELD_RENDER_STATES, dirty.OUTPUT)
_program_start = len(FLAGS)
_place([RENDER], tables.HELD_RENDER_STATES, dirty.OUTPUT | dirty.PROGRAM)
OUTPUT = slice(_output_start, len(FLAGS))

_place([RENDER], tables.HELD_RENDER_STATES, dirty.PROGRAM)
_place(STAGES.values(), tables.STAGE_STATES, dirty.PROGRAM)
FREQUENCIES = [_reserve(dirty.PROGRAM) for _ in range(tables.STREAM_COUNT)]
# What programs depend on that is no state of Direct3D's, and so in no state block
TEXTURE_TRAITS = {sampler: _reserve(dirty.PROGRAM) for sampler in tables.SAMPLERS}
LIGHT_TYPES = _reserve(dirty.PROGRAM)  # of the lights that shine, as digits to base 4
SOFTWARE_VERTEX_PROCESSING = _reserve(dirty.PROGRAM)
IS_MULTISAMPLED = _reserve(dirty.PROGRAM)
HAS_DEPTH = _reserve(dirty.PROGRAM)
BIASES_VERTICES = _reserve(dirty.PROGRAM)  # Polygon offset cannot add a constant to this depth buffer.
DERIVED = range(FREQUENCIES[-1] + 1, len(FLAGS))
FINGERPRINT = slice(_program_start, len(FLAGS))

for _slots in SAMPLERS.values():
    _slots.update({state: (_reserve(dirty.SAMPLER_STATE), dirty.SAMPLER_STATE) for state in tables.HELD_SAMPLER_STATES})
SAMPLER_WORDS = {n: slice(min(slots.values())[0], max(slots.values())[0] + 1) for n, slots in SAMPLERS.items()}
FINGERPRINT_WITH_SAMPLERS = slice(_program_start, len(FLAGS))


def _defaults() -> "array[int]":
    values = array("I", bytes(4 * len(FLAGS)))
    sampler_defaults = tables.defaults(tables.HELD_SAMPLER_STATES)
    for slots, defaults in (
        (RENDER, tables.defaults(tables.HELD_RENDER_STATES)),
        *((slots, tables.stage_defaults(stage)) for stage, slots in STAGES.items()),
        *((slots, sampler_defaults) for slots in SAMPLERS.values()),
    ):
        for state, (index, _) in slots.items():
            values[index] = defaults[state]
    for index in (INSTANCE_COUNT, *FREQUENCIES[1:]):
        values[index] = 1
    return values


DEFAULTS = _defaults()


def render_index(state: int) -> int:
    return RENDER[state][0]


class States(Mapping[int, int]):
    """The render states, or a stage's or a sampler's, by Direct3D's numbers. It is for code that seldom runs."""

    def __init__(self, words: "array[int]", slots: dict[int, Slot]) -> None:
        self._words, self._slots = words, slots

    def __getitem__(self, state: int) -> int:
        return self._words[self._slots[state][0]]

    def __iter__(self) -> Iterator[int]:
        return iter(self._slots)

    def __len__(self) -> int:
        return len(self._slots)
