"""The profiles that can be compiled for, and what each can do."""

from dataclasses import dataclass
from typing import NamedTuple

from d3d2gl.bytecode.form import Profile
from d3d2gl.bytecode.profiles import PROFILES
from d3d2gl.hlsl.operations import Op

_PROFILES = {profile.name: profile for profile in PROFILES}
_ANY = 1 << 30


class Limits(NamedTuple):
    """What Windows holds a shader to. d3d2gl's devices run one that exceeds them."""

    temporaries: int = _ANY
    slots: int = _ANY
    arithmetic_slots: int = _ANY
    texture_slots: int = _ANY
    constants: int = _ANY
    orders_of_dependent_reads: int = _ANY
    levels_of_loops: int = _ANY


@dataclass(frozen=True)
class Target:
    name: str
    profiles: tuple[Profile, ...]
    """The version that is asked for, then those to fall back on if registers or flow control run short."""
    ops: frozenset[Op]
    """What it has beyond the operations that every target has."""
    has_static_flow: bool
    """``rep``, and ``if`` on a boolean register."""
    has_branches: bool
    """``if`` on a computed value."""
    has_any_swizzle: bool
    limits: Limits

    @property
    def is_pixel(self) -> bool:
        return self.name.startswith("ps")

    @property
    def is_vertex(self) -> bool:
        return self.name.startswith("vs")

    @property
    def is_model_3(self) -> bool:
        return bool(self.profiles) and self.profiles[0].version >= (3, 0)


def _target(name: str, profiles: str, features: str, limits: Limits) -> Target:
    versions, words = tuple(_PROFILES[profile] for profile in profiles.split()), features.split()
    ops = frozenset(op for op in Op if op in words)
    return Target(name, versions, ops, "rep" in words, "if" in words, "swizzles" in words, limits)


_VS_1 = "swizzles load"
_VS_2 = f"{_VS_1} abs pow nrm sincos rep"
_VS_3 = f"{_VS_2} if sat texldl"
_PS_2 = "abs pow nrm sincos sat lrp texkill texld texldp texldb"
_PS_2_A = f"{_PS_2} swizzles dsx dsy texldd"
_PS_3 = f"{_PS_2_A} rep if texldl"
_PS_2_LIMITS = Limits(12, arithmetic_slots=64, texture_slots=32, orders_of_dependent_reads=3)

TARGETS = {
    name: _target(name, profiles, features, limits)
    for names, profiles, features, limits in (
        ("vs_1_0 vs_1_1", "vs_1_1 vs_2_0 vs_2_x vs_2_sw", _VS_1, Limits(12, 128, constants=256)),
        ("vs_2_0", "vs_2_0 vs_2_x vs_2_sw", _VS_2, Limits(12, 256, constants=256, levels_of_loops=1)),
        ("vs_2_a vs_2_x", "vs_2_x vs_2_sw", _VS_2, Limits(13, 256, constants=256)),
        ("vs_2_sw", "vs_2_sw", f"{_VS_2} if", Limits(32)),
        ("vs_3_0", "vs_3_0 vs_3_sw", _VS_3, Limits(32, constants=256)),
        ("vs_3_sw", "vs_3_sw", _VS_3, Limits(32)),
        ("ps_1_0 ps_1_1 ps_1_2 ps_1_3 ps_1_4 ps_2_0", "ps_2_0 ps_2_x ps_2_sw", _PS_2, _PS_2_LIMITS),
        ("ps_2_b", "ps_2_x ps_2_sw", _PS_2, Limits(32, 512, orders_of_dependent_reads=3, levels_of_loops=0)),
        ("ps_2_a ps_2_x", "ps_2_x ps_2_sw", _PS_2_A, Limits(22, 512, levels_of_loops=0)),
        ("ps_2_sw", "ps_2_sw", f"{_PS_2_A} rep if", Limits(32)),
        ("ps_3_0", "ps_3_0 ps_3_sw", _PS_3, Limits(32)),
        ("ps_3_sw", "ps_3_sw", _PS_3, Limits(32)),
    )
    for name in names.split()
}

CPU = _target("tx_1_0", "", "sin cos noise", Limits())
"""For constants, state expressions and texture shaders. It has no flow control."""


def find_target(name: str) -> Target | None:
    return TARGETS.get(name.lower().replace(".", "_"))
