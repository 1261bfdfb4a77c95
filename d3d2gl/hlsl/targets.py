"""The profiles that can be compiled for, and what each can do."""

from dataclasses import dataclass

from d3d2gl.bytecode.form import Profile
from d3d2gl.bytecode.profiles import PROFILES
from d3d2gl.hlsl.operations import Op

_PROFILES = {profile.name: profile for profile in PROFILES}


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

    @property
    def is_pixel(self) -> bool:
        return self.name.startswith("ps")

    @property
    def is_model_3(self) -> bool:
        return bool(self.profiles) and self.profiles[0].version >= (3, 0)


def _target(name: str, profiles: str, ops: str) -> Target:
    versions, words = tuple(_PROFILES[profile] for profile in profiles.split()), ops.split()
    return Target(name, versions, frozenset(op for op in Op if op in words), "rep" in words, "if" in words)


_VS_2 = "load abs pow nrm sincos rep"
_VS_3 = f"{_VS_2} if sat texldl"
_PS_2 = "abs pow nrm sincos sat texkill texld texldp texldb"
_PS_2_A = f"{_PS_2} dsx dsy texldd"
_PS_3 = f"{_PS_2_A} rep if texldl"

TARGETS = {
    name: _target(name, profiles, ops)
    for names, profiles, ops in (
        ("vs_1_0 vs_1_1", "vs_1_1 vs_2_0 vs_2_x vs_2_sw", "load"),
        ("vs_2_0", "vs_2_0 vs_2_x vs_2_sw", _VS_2),
        ("vs_2_a vs_2_x", "vs_2_x vs_2_sw", _VS_2),
        ("vs_2_sw", "vs_2_sw", f"{_VS_2} if"),
        ("vs_3_0", "vs_3_0 vs_3_sw", _VS_3),
        ("vs_3_sw", "vs_3_sw", _VS_3),
        ("ps_1_0 ps_1_1 ps_1_2 ps_1_3 ps_1_4 ps_2_0", "ps_2_0 ps_2_x ps_2_sw", _PS_2),
        ("ps_2_b", "ps_2_x ps_2_sw", _PS_2),
        ("ps_2_a ps_2_x", "ps_2_x ps_2_sw", _PS_2_A),
        ("ps_2_sw", "ps_2_sw", f"{_PS_2_A} rep if"),
        ("ps_3_0", "ps_3_0 ps_3_sw", _PS_3),
        ("ps_3_sw", "ps_3_sw", _PS_3),
    )
    for name in names.split()
}

CPU = _target("tx_1_0", "", "sin cos noise")
"""For constants, state expressions and texture shaders. It has no flow control."""


def find_target(name: str) -> Target | None:
    return TARGETS.get(name.lower().replace(".", "_"))
