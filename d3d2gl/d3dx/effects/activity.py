"""Tells tools what effects are doing on a device. It only looks, so effects pay nothing for it."""

from typing import Any, NamedTuple

from d3d2gl.d3dx.effects.effect import ID3DXEffect, living_effects
from d3d2gl.d3dx.effects.setters import TEXTURE
from d3d2gl.d3dx.shaders.names import D3DXPC_OBJECT


class ActivePass(NamedTuple):
    effect: ID3DXEffect
    origin: str
    """The effect's file, or "memory"."""
    technique: str
    """Its name, or its number if it has none. So with ``pass_name``."""
    pass_name: str
    uncommitted: list[str]
    """Parameters that the pass uses and that were set after ``BeginPass`` or the last ``CommitChanges``."""
    never_set: list[str]
    """Numeric parameters that the pass uses, which have no default and which the application has not set."""
    textures: dict[int, str]
    """The name of the texture parameter that the pass sets in each slot."""


def active_pass(device: Any) -> ActivePass | None:
    """The pass that is between ``BeginPass`` and ``EndPass`` on this device."""
    return next((_describe(each) for each in list(living_effects) if each._device is device and each._plan), None)


def _describe(effect: ID3DXEffect) -> ActivePass:
    plan, handle = effect._plan, effect._pass
    assert plan and handle
    number, technique = next((n, each) for n, each in enumerate(effect._techniques) if handle in each.passes)
    changed = effect._changed | effect._shared_changes(take=False)
    positions = sorted({parameter.bit.bit_length() - 1 for parameter in plan.parameters})
    used = [effect._held[position] for position in positions]
    textures = (each for each in plan.commands if each.setter is TEXTURE and each.feed.parameters)
    return ActivePass(
        effect,
        effect._description.origin,
        technique.name or str(number),
        handle.name or str(technique.passes.index(handle)),
        [parameter.name for parameter in used if parameter.bit & changed],
        [each.name for each in used if each.type.kind != D3DXPC_OBJECT and each.cell.was_never_set],
        {each.place[0]: each.feed.parameters[0].path for each in textures},
    )
