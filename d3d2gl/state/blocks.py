"""The values in a state block: which ones the predefined blocks hold, and copying them from and to the device.

The objects in a block are the front end's business, since they count references.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from d3d2gl.api.names import *
from d3d2gl.state import dirty, tables
from d3d2gl.state.device_state import DEFAULT_LIGHT, DeviceState

_MEMBERSHIP = {D3DSBT_VERTEXSTATE: tables.VERTEX, D3DSBT_PIXELSTATE: tables.PIXEL, D3DSBT_ALL: tables.BOTH}
BLOCK_TYPES = _MEMBERSHIP.keys()

#: The states of which there is just one, by their attributes, with the dirty flags that each raises.
_SINGLE_STATES = {
    "viewport": dirty.VIEWPORT,
    "scissor": dirty.SCISSOR,
    "palette": dirty.TEXTURES,
    "npatch_segments": 0,
}
_LIGHT_DIRTY = defaultdict[int, int](lambda: dirty.LIGHTS | dirty.PROGRAM)
_PLANE_DIRTY = dict.fromkeys(range(D3DMAXUSERCLIPPLANES), dirty.CLIP_PLANES)
_FREQUENCY_DIRTY = dict.fromkeys(range(tables.STREAM_COUNT), dirty.PROGRAM)
_RUN = re.compile(b"\1+")


def _tables(state: DeviceState) -> Iterator[tuple[dict[int, Any], Mapping[int, int]]]:
    """Each table of values but the samplers', with the dirty flags of its entries."""
    yield state.render, tables.RENDER_DIRTY
    yield state.transforms, tables.TRANSFORMS
    yield state.lights, _LIGHT_DIRTY
    yield state.clip_planes, _PLANE_DIRTY
    yield state.frequencies, _FREQUENCY_DIRTY
    yield from ((stage, tables.STAGE_DIRTY) for stage in state.stages.values())


class Block:
    """A recording, as lists of just what it holds. So a small block is quick, and raises only its own flags."""

    def __init__(self, recorded: DeviceState, device: DeviceState) -> None:
        self._device = device
        pairs = zip(_tables(recorded), _tables(device), strict=True)
        self._tables = [(held, table, flags) for (held, flags), (table, _) in pairs if held]
        self._samplers = [(held, device.samplers[number]) for number, held in recorded.samplers.items() if held]
        self._singles = {name: getattr(recorded, name) for name in _SINGLE_STATES if hasattr(recorded, name)}
        self._light_enabled = recorded.light_enabled
        #: For each run of constants: its bytes in the block and in the device, and its dirty flag.
        self._runs: list[tuple[bytearray, memoryview, int]] = []
        for own, bank in zip(recorded.banks, device.banks, strict=True):
            for run in _RUN.finditer(own.held):
                where = slice(run.start() * bank.item_size, run.end() * bank.item_size)
                self._runs.append((bytearray(own.data[where]), bank.data[where], bank.dirty_flag))

    def capture(self) -> None:
        device = self._device
        for held, table, _ in self._tables:
            if held != table:
                for key in held:
                    held[key] = table.get(key, held[key])  # A light need not exist.
        for held, table in self._samplers:
            if held != table:
                for key in held:
                    held[key] = table[key]
        for name in self._singles:
            self._singles[name] = getattr(device, name)
        for index in self._light_enabled:
            self._light_enabled[index] = index in device.lit
        for own, theirs, _ in self._runs:
            own[:] = theirs

    def apply(self) -> None:
        device = self._device
        for held, table, flags in self._tables:
            if held != table:
                for key, value in held.items():
                    if table.get(key) != value:
                        device.dirty |= flags[key]
                        table[key] = value
        for held, table in self._samplers:
            if held != table:
                for key, value in held.items():
                    if table[key] != value:
                        device.dirty |= tables.sampler_dirty(table, key, value)
                        table[key] = value
        for own, theirs, flag in self._runs:
            if own != theirs:
                device.dirty |= flag
                theirs[:] = own
        if self._singles or self._light_enabled:
            self._apply_the_rest()

    def _apply_the_rest(self) -> None:
        device = self._device
        for name, value in self._singles.items():
            if getattr(device, name) != value:
                device.dirty |= _SINGLE_STATES[name]
                setattr(device, name, value)
        for index, enabled in self._light_enabled.items():
            device.lights.setdefault(index, DEFAULT_LIGHT)
            if device.light_enabled.get(index) is not enabled:
                device.enable_light(index, enabled)


def predefined_recording(device: DeviceState, block_type: int) -> DeviceState:
    """Holds the states of this ``D3DSTATEBLOCKTYPE``. Their values are yet to be captured."""
    block, wanted, everything = device.new_recording(), _MEMBERSHIP[block_type], block_type == D3DSBT_ALL

    def members(table: dict[int, tables.Entry]) -> dict[int, int]:
        return {state: 0 for state, entry in table.items() if everything or entry.blocks & wanted}

    block.render.update(members(tables.HELD_RENDER_STATES))
    for states, table in ((block.stages, tables.STAGE_STATES), (block.samplers, tables.HELD_SAMPLER_STATES)):
        held = members(table)
        for unit in states.values():
            unit.update(held)
    for bank in block.banks if everything else block.vertex_banks if wanted & tables.VERTEX else block.pixel_banks:
        bank.held[:] = b"\1" * bank.count
    if wanted & tables.VERTEX:
        block.lights.update(device.lights)
        block.light_enabled.update(dict.fromkeys(device.lights, False))
        block.frequencies.update(device.frequencies)
        block.npatch_segments = device.npatch_segments
    if everything:
        block.transforms.update(device.transforms)
        block.clip_planes.update(device.clip_planes)
        for name in _SINGLE_STATES:
            setattr(block, name, getattr(device, name))
    return block
