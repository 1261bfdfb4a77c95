"""Counts what a shader takes, against what Windows allows its profile."""

import itertools

from d3d2gl.bytecode.form import Bank, Profile, Register
from d3d2gl.hlsl.codegen.allocation import DependentReads
from d3d2gl.hlsl.codegen.lines import Line
from d3d2gl.hlsl.targets import Limits, Target

_SLOTS = {"sincos": 8, "endrep": 2, "dsx": 2, "dsy": 2}
_SLOTS |= dict.fromkeys("nrm pow rep if if_ne break_eq texldd".split(), 3)
_VS_1_SLOTS = {"exp": 10, "log": 10}


def misfits(lines: list[Line], registers: set[Register], profile: Profile, target: Target) -> dict[str, str]:
    """What is wrong, in words, by the name of each limit that is exceeded."""
    costs = _VS_1_SLOTS if profile.version < (2, 0) else _SLOTS
    slots = sum(costs.get(line.name, 1) for line in lines)
    texture_slots = sum(line.name.startswith("tex") for line in lines)
    dependent = DependentReads()
    for line in lines if texture_slots > target.limits.orders_of_dependent_reads else ():
        dependent.add(line)
    counts = {register.bank: register.number + 1 for register in sorted(registers, key=lambda each: each.number)}
    used = Limits(
        temporaries=counts.get(Bank.TEMP, 0),
        slots=slots,
        arithmetic_slots=slots - texture_slots,
        texture_slots=texture_slots,
        constants=counts.get(Bank.FLOAT, 0),
        orders_of_dependent_reads=dependent.highest,
        levels_of_loops=max(itertools.accumulate((line.name == "rep") - (line.name == "endrep") for line in lines)),
    )
    found = {
        name: f"{count} {name.replace('_', ' ')}, where {most} is the limit"
        for name, count, most in zip(Limits._fields, used, target.limits, strict=True)
        if count > most
    }
    if profile is not target.profiles[0]:
        found["version"] = f"the registers or the flow control of {profile.name}, which it is written as"
    return found
