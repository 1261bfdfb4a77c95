"""Which states the predefined state blocks hold, and how a block's states are copied."""

import numpy as np

from d3d2gl.api.names import *
from d3d2gl.state import dirty, tables
from d3d2gl.state.device_state import DEFAULT_LIGHT, DeviceState, rebind

_MEMBERSHIP = {D3DSBT_VERTEXSTATE: tables.VERTEX, D3DSBT_PIXELSTATE: tables.PIXEL, D3DSBT_ALL: tables.BOTH}
BLOCK_TYPES = _MEMBERSHIP.keys()


def predefined_block(device: DeviceState, block_type: int) -> DeviceState:
    """A block of this ``D3DSTATEBLOCKTYPE``, captured."""
    block, wanted, everything = device.empty_copy(), _MEMBERSHIP[block_type], block_type == D3DSBT_ALL

    def members(table: dict[int, tables.Entry]) -> dict[int, int]:
        return {state: 0 for state, entry in table.items() if everything or entry.blocks & wanted}

    block.render.update(members(tables.RENDER_STATES))
    for states, table in ((block.stages, tables.STAGE_STATES), (block.samplers, tables.SAMPLER_STATES)):
        held = members(table)
        for unit in states.values():
            unit.update(held)
    for stage_name, membership in (("vertex", tables.VERTEX), ("pixel", tables.PIXEL)):
        if wanted & membership:
            block.objects[f"{stage_name}_shader"] = None
            for name, bank in block.constants.items():
                if name.startswith(stage_name):
                    bank.held[:] = b"\1" * bank.count
    if wanted & tables.VERTEX:
        block.lights.update(device.lights)
        block.light_enabled.update(dict.fromkeys(device.lights, False))
        block.frequencies.update(device.frequencies)
        block.objects["declaration"] = None
        block.values["npatch_segments"] = 0.0
    if everything:
        for own, complete in zip(block.plain_tables, device.plain_tables, strict=True):
            own.update(complete)
        for own, complete in zip(block.binding_tables, device.binding_tables, strict=True):
            own.update(dict.fromkeys(complete))
    capture(block, device)
    return block


def _copy(source: DeviceState, target: DeviceState, block: DeviceState) -> None:
    """Copies the states that ``block``, which is one of the two, holds."""
    for held, old, new in zip(block.plain_tables, target.plain_tables, source.plain_tables, strict=True):
        if held:
            old.update(new if held is new else {key: new[key] for key in held if key in new})
    for held, old, new in zip(block.binding_tables, target.binding_tables, source.binding_tables, strict=True):
        for slot in held:
            # Windows does not apply a null declaration.
            if old[slot] is not new[slot] and (new[slot] or slot != "declaration" or target is block):
                rebind(old[slot], new[slot])
                old[slot] = new[slot]
    for name, bank in block.constants.items():
        if 0 not in bank.held:
            target.constants[name].data[:] = source.constants[name].data
        elif 1 in bank.held:
            where = np.frombuffer(bank.held, bool)[:, None]
            np.copyto(target.constants[name].array(), source.constants[name].array(), where=where)


def capture(block: DeviceState, device: DeviceState) -> None:
    _copy(device, block, block)
    for index in block.light_enabled:  # A light that was never switched has no entry to copy, and is off.
        block.light_enabled[index] = index in device.lit


def apply(block: DeviceState, device: DeviceState) -> None:
    _copy(block, device, block)
    device.render_as_given.update(block.render)
    for index, enabled in block.light_enabled.items():
        device.lights.setdefault(index, DEFAULT_LIGHT)
        device.enable_light(index, enabled)
    device.dirty |= dirty.EVERYTHING & ~dirty.TARGETS
