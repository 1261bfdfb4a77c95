"""The values in a state block: which ones the predefined blocks hold, and copying them from and to the device.

The objects in a block are the front end's business, since they count references.
"""

import re
from array import array
from collections.abc import Iterator, Mapping
from itertools import groupby

from d3d2gl.api.names import *
from d3d2gl.state import dirty, tables, words
from d3d2gl.state.device_state import DeviceState

_MEMBERSHIP = {D3DSBT_VERTEXSTATE: tables.VERTEX, D3DSBT_PIXELSTATE: tables.PIXEL, D3DSBT_ALL: tables.BOTH}
BLOCK_TYPES = _MEMBERSHIP.keys()

#: The states of which there is just one, by their attributes, with the dirty flags that each raises.
_SINGLE_STATES = {
    "viewport": dirty.VIEWPORT,
    "scissor": dirty.SCISSOR,
    "palette": dirty.TEXTURES,
    "npatch_segments": 0,
}
_PLANE_DIRTY = dict.fromkeys(range(D3DMAXUSERCLIPPLANES), dirty.CLIP_PLANES)
_RUN = re.compile(b"\1+")

#: Neighbouring values: their bytes in the block and in the device, and their dirty flags.
_Run = tuple[bytearray, memoryview, int]


def _word_runs(recorded: DeviceState, device: DeviceState) -> Iterator[_Run]:
    memory = memoryview(device.words)
    held = [index for index, value in enumerate(recorded.words) if value >= 0 and index not in words.DERIVED]
    for (_, flags), places in groupby(enumerate(held), lambda each: (each[1] - each[0], words.FLAGS[each[1]])):
        run = [index for _, index in places]
        where = slice(run[0], run[-1] + 1)
        yield bytearray(array("I", recorded.words[where].tolist())), memory[where].cast("B"), flags


def _bank_runs(recorded: DeviceState, device: DeviceState) -> Iterator[_Run]:
    for own, bank in zip(recorded.banks, device.banks, strict=True):
        for run in _RUN.finditer(own.held):
            where = slice(run.start() * bank.item_size, run.end() * bank.item_size)
            yield bytearray(own.data[where]), bank.data[where], bank.dirty_flag


class Block:
    """A recording, as lists of just what it holds. So a small block is quick, and raises only its own flags."""

    def __init__(self, recorded: DeviceState, device: DeviceState) -> None:
        self._device = device
        self._runs = [*_word_runs(recorded, device), *_bank_runs(recorded, device)]
        pairs: list[tuple[dict[int, bytes], dict[int, bytes], Mapping[int, int]]] = [
            (recorded.transforms, device.transforms, tables.TRANSFORMS),
            (recorded.clip_planes, device.clip_planes, _PLANE_DIRTY),
        ]
        self._tables = [pair for pair in pairs if pair[0]]
        self._singles = {name: getattr(recorded, name) for name in _SINGLE_STATES if hasattr(recorded, name)}
        self._lights, self._light_enabled = recorded.lights, recorded.light_enabled
        self._has_more = bool(self._tables or self._singles or self._lights or self._light_enabled)

    def capture(self) -> None:
        for own, theirs, _ in self._runs:
            if own != theirs:
                own[:] = theirs
        if self._has_more:
            self._capture_the_rest()

    def apply(self) -> None:
        for own, theirs, flags in self._runs:
            if own != theirs:
                self._device.dirty |= flags
                theirs[:] = own
        if self._has_more:
            self._apply_the_rest()

    def _capture_the_rest(self) -> None:
        device = self._device
        for held, table, _ in self._tables:
            if held != table:
                held.update({key: table[key] for key in held})
        for name in self._singles:
            self._singles[name] = getattr(device, name)
        for index, light in self._lights.items():
            self._lights[index] = device.lights.get(index, light)  # A light need not exist.
        for index in self._light_enabled:
            self._light_enabled[index] = index in device.lit

    def _apply_the_rest(self) -> None:
        device = self._device
        for held, table, flags in self._tables:
            if held != table:
                for key, value in held.items():
                    if table[key] != value:
                        device.dirty |= flags[key]
                        table[key] = value
        for name, value in self._singles.items():
            if getattr(device, name) != value:
                device.dirty |= _SINGLE_STATES[name]
                setattr(device, name, value)
        if not self._lights.items() <= device.lights.items():
            device.lights.update(self._lights)
            device.sort_lights()
        for index, enabled in self._light_enabled.items():
            if device.light_enabled.get(index) is not enabled:
                device.enable_light(index, enabled)


def predefined_recording(device: DeviceState, block_type: int) -> DeviceState:
    """Holds the states of this ``D3DSTATEBLOCKTYPE``. Their values are yet to be captured."""
    block = DeviceState(device.vertex_floats.count, is_recording=True)
    wanted, everything = _MEMBERSHIP[block_type], block_type == D3DSBT_ALL
    for table, places in (
        (tables.HELD_RENDER_STATES, [words.RENDER]),
        (tables.STAGE_STATES, list(words.STAGES.values())),
        (tables.HELD_SAMPLER_STATES, list(words.SAMPLERS.values())),
    ):
        for state, entry in table.items():
            for slots in places if everything or entry.blocks & wanted else ():
                block.words[slots[state][0]] = 0
    for bank in block.banks if everything else block.vertex_banks if wanted & tables.VERTEX else block.pixel_banks:
        bank.held[:] = b"\1" * bank.count
    if wanted & tables.VERTEX:
        block.lights.update(device.lights)
        block.light_enabled.update(dict.fromkeys(device.lights, False))
        for index in (words.INSTANCE_COUNT, *words.FREQUENCIES):
            block.words[index] = 0
        block.npatch_segments = device.npatch_segments
    if everything:
        block.transforms.update(device.transforms)
        block.clip_planes.update(device.clip_planes)
        for name in _SINGLE_STATES:
            setattr(block, name, getattr(device, name))
    return block
