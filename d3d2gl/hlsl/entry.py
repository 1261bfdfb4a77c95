"""Compiles one entry point of a checked file: lowering, the passes, registers, and then bytecode."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from d3d2gl.bytecode.form import Profile
from d3d2gl.hlsl import codegen, passes
from d3d2gl.hlsl.builder import STEPS_PER_OPERATION, Builder
from d3d2gl.hlsl.checked import Expression, Function, Variable
from d3d2gl.hlsl.constant_table import Defaults, write_table
from d3d2gl.hlsl.interface import Interface, is_readable
from d3d2gl.hlsl.ir import Code, Components, Operand
from d3d2gl.hlsl.listening import listening
from d3d2gl.hlsl.lowering import Globals, ShaderLowering
from d3d2gl.hlsl.targets import Target
from d3d2gl.hlsl.types import Object, leaves
from d3d2gl.hlsl.uniforms import Storage, Uniforms
from d3d2gl.source.budget import current_budget

_ORDINARY_SHADER = 8192
"""So many of a shader's operations are free once it has compiled, so that an effect may have any number of shaders."""


@dataclass(frozen=True)
class Entry:
    function: Function
    target: Target
    arguments: dict[Variable, Expression]
    """What an effect gives the uniform parameters. Any others are set by the application, as globals are."""
    globals: Globals
    default_of: Defaults

    def lowering(self) -> ShaderLowering:
        return ShaderLowering(self.target, self.function.place, self.globals)


class Compiled(NamedTuple):
    bytecode: bytes
    storages: list[Storage]
    misfits: dict[str, str]
    """Why Windows would refuse it, by the name of each limit."""


def is_uniform(parameter: Variable) -> bool:
    return "uniform" in parameter.modifiers or any(isinstance(leaf, Object) for leaf in leaves(parameter.type))


def check(entry: Entry) -> None:
    """Finds its faults, mostly without compiling it.

    Some code is wrong only if the constants leave it in. An entry point that has any is compiled to find out.
    """
    function, interface = entry.function, Interface(entry.target)
    for variable in (function.result, *function.parameters):
        if variable is function.result or variable.is_output:
            interface.write(variable, (0.0,) * variable.type.size)
        if variable is not function.result and variable.is_input and variable not in entry.arguments:
            interface.read(variable, Builder(entry.target, variable.place))
    if not entry.target.profiles:
        return
    interface.allocate(function.place)
    # The position is nearly always there unread, since both stages share a structure.
    ports = [port for port in interface.inputs.values() if entry.target.is_pixel and port.usage != "position"]
    functions = [function, *function.effects.reached_functions()]
    if (
        not all(is_readable(port, entry.target) for port in ports)
        or any(_is_suspect(each, entry) for each in functions)
        or Uniforms(entry.target).may_conflict({variable for each in functions for variable in each.reserved})
    ):
        with listening(None):  # It is compiled again if it is used.
            compile_entry(entry)


def compile_entry(entry: Entry) -> Compiled:
    lowering = entry.lowering()
    compiled = finish(entry, lowering, lower(entry, lowering))
    current_budget().left += STEPS_PER_OPERATION * min(lowering.builder.work, _ORDINARY_SHADER)
    if compiled.misfits.keys() & {"slots", "temporaries"} and entry.target.has_static_flow and lowering.has_unrolled:
        lowering = entry.lowering()
        lowering.unrolls_short_loops = False
        return min(compiled, finish(entry, lowering, lower(entry, lowering)), key=lambda each: len(each.misfits))
    return compiled


def _is_suspect(function: Function, entry: Entry) -> bool:
    may_recurse = any(callee.result.serial >= function.result.serial for callee in function.effects.calls)
    may_lack_means = function.effects.sampler_count or function.needs - entry.target.ops
    return bool(may_recurse or may_lack_means or function.is_doubtful or function.fault() or function.may_lack_result)


def lower(entry: Entry, lowering: ShaderLowering) -> Interface:
    function, interface = entry.function, Interface(entry.target)
    arguments: list[Components | None] = []
    unwritten: set[Operand] = set()
    for parameter in function.parameters:
        if parameter in entry.arguments:
            arguments.append(lowering.evaluate(entry.arguments[parameter]))
        elif is_uniform(parameter):
            arguments.append(lowering.uniforms.components(parameter))
        elif parameter.is_input:
            arguments.append(values := interface.read(parameter, lowering.builder))
            lowering.computed(parameter.place, parameter.name, parameter.type, values)
        else:
            arguments.append(values := lowering.unset(parameter))
            unwritten.update(values)
    interface.write(function.result, lowering.run(function, arguments, function.place))
    for parameter in function.parameters:
        if parameter.is_output:
            interface.write(parameter, lowering.read(parameter))
    for key, port in interface.outputs.items():
        if key != (interface.main_output, 0):  # It may leave out the others.
            port.values = tuple(0.0 if value in unwritten else value for value in port.values)
    return interface


def finish(entry: Entry, lowering: ShaderLowering, interface: Interface, pinned: Iterable[Storage] = ()) -> Compiled:
    """``pinned`` has the places that uniforms must keep from an earlier compilation."""
    function, uniforms = entry.function, lowering.uniforms
    (clipped,) = lowering.read(lowering.clipped)
    code = Code(function.name, function.place, entry.target, lowering.code(), [*interface.outputs.values()], clipped)
    passes.optimise(code)
    interface.allocate(function.place)
    parameters = [parameter for parameter in function.parameters if parameter not in entry.arguments]
    taken = uniforms.allocate(entry.globals.reserving + parameters, pinned)
    read = {slot.register for each in uniforms.used() for slot in each.slots if slot.register}
    generated = codegen.generate(code, read, taken, kept_copies=6)
    if generated.misfits.keys() & {"temporaries", "constants", "version"}:
        # Spare both kinds of register. Literals may now take those that are reserved, but not read.
        passes.run_pass(passes.shorten_lives, code)
        generated = min(
            generated, codegen.generate(code, read, set(), kept_copies=0), key=lambda each: len(each.misfits)
        )

    def table(profile: Profile) -> bytes:
        return write_table(uniforms.used(), profile.token, entry.target.name, entry.default_of)

    data = codegen.bytecode(generated, interface, uniforms, table, function.place)
    return Compiled(data, uniforms.used(), generated.misfits)
