"""Effect parameters and shader constants that a draw reads, but that lack the application's value."""

from collections import defaultdict

from d3d2gl.api import arguments
from d3d2gl.d3dx.effects.activity import ActivePass
from d3d2gl.observer import Call
from d3d2gl.tools.debug.draws import Draw
from d3d2gl.tools.debug.influence import missed_constants
from d3d2gl.tools.debug.reflection import MATRIX_CLASSES, RegisterRange
from d3d2gl.tools.debug.reports import Mistake, listed

#: The stage and the kind of register of each setter
CONSTANT_SETTERS = {
    f"Set{stage.title()}ShaderConstant{kind}": (stage, kind) for stage in ("vertex", "pixel") for kind in "FIB"
}
_MOST_REGISTERS = 8192


def _bits(first: int, count: int) -> int:
    return (1 << min(count, _MOST_REGISTERS)) - 1 << min(first, _MOST_REGISTERS)


class SetConstants:
    """Which registers of one device have ever been set. Before the layer came, any may have been."""

    def __init__(self, knows_past: bool) -> None:
        self._masks: defaultdict[tuple[str, str], int] = defaultdict(lambda: 0 if knows_past else -1)

    def after_call(self, call: Call) -> None:
        first, _, count = call.arguments
        bits = _bits(arguments.dword(first, "StartRegister"), arguments.dword(count, "the count"))
        self._masks[CONSTANT_SETTERS[call.name]] |= bits

    def has_any(self, registers: RegisterRange) -> bool:
        return bool(self._masks[registers.stage, registers.kind] & _bits(registers.first, registers.length))


def check_commit(draw: Draw) -> Mistake | None:
    if not (draw.effect_pass and (names := draw.effect_pass.uncommitted)):
        return None
    return Mistake(
        "uncommitted",
        f"{listed(names)} changed after BeginPass, but the device still has the old value{'s' * (len(names) > 1)}",
        "call CommitChanges between setting a parameter and drawing",
    )


def _is_switched_off(draw: Draw, name: str) -> bool:
    shaders = draw.reflections.values()
    skips = [shader.skips(draw.device, each) for shader in shaders for each in shader.constants if each.name == name]
    return bool(skips) and all(skips)


def _never_set(draw: Draw, active: ActivePass, *, matrices: bool) -> list[str]:
    """These may reach a shader only through a preshader or a state."""
    return [
        name
        for name in active.never_set
        if (active.effect.GetParameterDesc(name).Class in MATRIX_CLASSES) == matrices
        and not _is_switched_off(draw, name)
    ]


def check_matrices(draw: Draw) -> Mistake | None:
    if draw.effect_pass and (names := _never_set(draw, draw.effect_pass, matrices=True)):
        cause = f"the pass uses {listed(names)}, which the application has never set, so all is zero there"
        return Mistake("unset-matrix", cause, f'call SetMatrix("{names[0]}", matrix) on the effect')
    if draw.effect_pass and draw.effect_pass.uncommitted:
        return None  # The value is on its way.
    for shader in draw.reflections.values():
        matrices = (each for each in shader.constants if each.type.kind in MATRIX_CLASSES)
        empty = (each for each in matrices if not shader.range_of(each).read(draw.device).any())
        if zeros := [each.name for each in empty if not shader.skips(draw.device, each)]:
            return Mistake(
                "unset-matrix",
                f"the {shader.stage} shader reads {listed(zeros)}, which is all zeros, as if it was never set",
                f'call SetMatrix for "{zeros[0]}" before drawing, and check the matrix that it gets',
            )
    return None


def _check_effect(draw: Draw, active: ActivePass) -> Mistake | None:
    if not (names := _never_set(draw, active, matrices=False)):
        return None
    shaders = draw.reflections.values()
    homes = {name: [each for shader in shaders for each in shader.ranges.get(name, ())] for name in names}
    missed = missed_constants(draw, {name: ranges for name, ranges in homes.items() if ranges})
    if not (names := [name for name in names if name in missed or not homes[name]]):
        return None
    cause = f"the pass uses {listed(names)}, which the application has never set, so it reads 0"
    return Mistake("unset-parameter", cause, f'set "{names[0]}" on the effect, or give it a default in the source')


def check_values(draw: Draw, were_set: SetConstants) -> Mistake | None:
    """It tries the draw out, so no state block may be recording."""
    if draw.effect_pass:
        return _check_effect(draw, draw.effect_pass)
    for shader in draw.reflections.values():
        unset = {
            name: ranges
            for name, ranges in shader.ranges.items()
            if not any(were_set.has_any(each) or each.read(draw.device).any() for each in ranges)
        }
        if names := missed_constants(draw, unset):
            if any(each.default and any(each.default) for each in shader.constants if each.name in names):
                fix = "call SetDefaults on the constant table, since a default in the source is not applied by itself"
            elif shader.constants:
                fix = f'set "{names[0]}" through the constant table, if only to 0'
            else:
                fix = f"call Set{shader.stage.title()}ShaderConstantF"
            cause = f"the {shader.stage} shader uses {listed(names)}, which the application has never set"
            return Mistake("unset-parameter", f"{cause}, so it reads 0", fix)
    return None
