"""Turns the intermediate form into bytecode.

code -> ``steps`` -> ``components`` and ``coalescing`` place the values -> ``selection`` -> ``lines`` -> ``legal``
-> ``allocation`` -> tokens, and ``fit`` counts them
"""

import functools
import struct
from collections.abc import Callable, Iterator
from typing import NamedTuple

from d3d2gl.api.names import *
from d3d2gl.bytecode.encoder import encode
from d3d2gl.bytecode.form import XYZW, Bank, Destination, Instruction, Opcode, Profile, Register, Source
from d3d2gl.bytecode.opcodes import opcodes_of
from d3d2gl.hlsl.codegen.allocation import allocate_temporaries
from d3d2gl.hlsl.codegen.coalescing import coalesce
from d3d2gl.hlsl.codegen.components import choose_components
from d3d2gl.hlsl.codegen.fit import misfits
from d3d2gl.hlsl.codegen.legal import legalised
from d3d2gl.hlsl.codegen.lines import Line, Read
from d3d2gl.hlsl.codegen.literals import Literals
from d3d2gl.hlsl.codegen.selection import Selector
from d3d2gl.hlsl.codegen.steps import steps_of
from d3d2gl.hlsl.codegen.swizzles import IDENTITY, swizzle_for
from d3d2gl.hlsl.interface import Interface
from d3d2gl.hlsl.ir import Code
from d3d2gl.hlsl.uniforms import Uniforms
from d3d2gl.source.files import Place, SourceError

_TEXTURE_TYPES = {"1D": D3DSTT_2D, "2D": D3DSTT_2D, "3D": D3DSTT_VOLUME, "CUBE": D3DSTT_CUBE}
_MAX_COMMENT_BYTES = 4 * (D3DSI_COMMENTSIZE_MASK >> D3DSI_COMMENTSIZE_SHIFT)
_FACE = Register(Bank.MISC, D3DSMO_FACE)
_BANK_NAMES = {
    Bank.INPUT: "inputs",
    Bank.OUTPUT: "outputs",
    Bank.SAMPLER: "samplers",
    Bank.INT: "integer constants",
    Bank.BOOL: "boolean constants",
    Bank.FLOAT: "constants",
    Bank.TEMP: "temporaries",
}


class Generated(NamedTuple):
    lines: list[Line]
    literals: Literals
    profile: Profile
    misfits: dict[str, str]
    """Why Windows would refuse it, by the name of each limit."""


def generate(code: Code, uniforms: set[Register], reserved: set[Register], kept_copies: int) -> Generated:
    """The inputs, outputs and uniforms have their registers already. Literals avoid the ``reserved`` ones too."""
    target, steps = code.target, steps_of(code)
    _check_length(len(steps) // 2, code.place)  # Before time is spent on it
    choose_components(steps, target.has_any_swizzle)
    selector, literals = Selector(coalesce(steps)), Literals(uniforms | reserved)
    lines = legalised([line for step in steps for line in selector.lines(step)], target, literals, kept_copies)
    _check_length(len(lines), code.place)
    allocate_temporaries(lines, target.limits)
    registers = {read.register for line in lines for read in line.sources} | {
        line.target for line in lines if line.target
    }
    profile = _first_that_fits(target.profiles, lines, registers, code.place)
    return Generated(lines, literals, profile, misfits(lines, registers | uniforms, profile, target))


def _check_length(count: int, place: Place) -> None:
    if count > D3DMAX30SHADERINSTRUCTIONS:
        raise SourceError(place, f"the shader has more than {D3DMAX30SHADERINSTRUCTIONS} instructions")


def bytecode(
    generated: Generated, interface: Interface, uniforms: Uniforms, table: Callable[[Profile], bytes], place: Place
) -> bytes:
    lines, literals, profile, _ = generated
    opcodes, has_any_swizzle = _opcodes(profile), uniforms.target.has_any_swizzle
    instructions = [
        *_definitions(literals, opcodes),
        *_declarations(interface, uniforms, lines, opcodes["dcl"]),
        *(_instruction(line, opcodes[line.name], has_any_swizzle) for line in lines),
    ]
    tokens = [token for instruction in instructions for token in encode(instruction, profile)]
    if len(comment := b"CTAB" + table(profile)) > _MAX_COMMENT_BYTES:
        raise SourceError(place, f"the constant table takes more than {_MAX_COMMENT_BYTES} bytes")
    heading = struct.pack("<2I", profile.token, D3DSIO_COMMENT | len(comment) // 4 << D3DSI_COMMENTSIZE_SHIFT)
    return heading + comment + struct.pack(f"<{len(tokens) + 1}I", *tokens, D3DSIO_END)


@functools.cache
def _opcodes(profile: Profile) -> dict[str, Opcode]:
    opcodes = {opcode.name: opcode for opcode in opcodes_of(profile).values()}
    # Code for vs_1_1 may end up in a later version, where the y of expp is no longer the fraction.
    return opcodes | ({"mova": opcodes["mov"]} if profile.version < (2, 0) else {"expp": opcodes["frc"]})


def _first_that_fits(
    profiles: tuple[Profile, ...], lines: list[Line], registers: set[Register], place: Place
) -> Profile:
    names = {line.name for line in lines}
    for profile in profiles:
        lacking = [each for each in registers if each.number >= profile.register_counts.get(each.bank, 0)]
        if not lacking and names <= _opcodes(profile).keys():
            return profile
    register = max(lacking, key=lambda each: (each.bank.code, each.number))
    limit = f"{profile.register_counts.get(register.bank, 0)} {_BANK_NAMES[register.bank]}"
    raise SourceError(place, f"the shader needs {register}, but {profiles[0].name} has only {limit}")


def _instruction(line: Line, opcode: Opcode, has_any_swizzle: bool) -> Instruction:
    if line.name == "texkill":  # Its operand is encoded as a destination.
        return Instruction(opcode, Destination(line.sources[0].register))
    mask = "".join([XYZW[lane] for lane in sorted(line.lanes)])
    destination = Destination(line.target, mask, D3DSPDM_SATURATE * line.saturates) if line.target else None
    return Instruction(opcode, destination, tuple([_source(read, has_any_swizzle) for read in line.sources]))


def _source(read: Read, has_any_swizzle: bool) -> Source:
    swizzle = swizzle_for(tuple(read.components.items()), has_any_swizzle)
    assert swizzle
    if read.register == _FACE:  # It has one component, and takes no swizzle.
        swizzle = IDENTITY
    index = _source(read.index, True) if read.index else None
    return Source(read.register, "".join([XYZW[component] for component in swizzle]), read.modifier, index)


def _definitions(literals: Literals, opcodes: dict[str, Opcode]) -> Iterator[Instruction]:
    for register, contents in literals.contents.items():
        values = tuple(contents.get(component, 0) for component in range(4))
        yield Instruction(opcodes["defi" if register.bank is Bank.INT else "def"], Destination(register), values=values)


def _declarations(interface: Interface, uniforms: Uniforms, lines: list[Line], dcl: Opcode) -> Iterator[Instruction]:
    sizes: dict[Register, int] = {}
    for line in lines:
        for read in line.sources:
            if read.register.bank in (Bank.INPUT, Bank.TEXTURE, Bank.MISC):
                sizes[read.register] = max(sizes.get(read.register, 0), 1 + max(read.components.values()))
    for port in interface.used_inputs():
        assert port.register
        mask = XYZW[: sizes.get(port.register, 1)] if uniforms.target.is_pixel and port.usage != "vface" else XYZW
        modifiers = D3DSPDM_MSAMPCENTROID if port.is_centroid and uniforms.target.is_pixel else D3DSPDM_NONE
        yield Instruction(dcl, Destination(port.register, mask, modifiers), semantic=port.semantic)
    for storage in uniforms.used():
        for slot in storage.slots:
            if slot.texture_kind and slot.register and slot.is_read:
                yield Instruction(dcl, Destination(slot.register), texture_type=_TEXTURE_TYPES[slot.texture_kind])
    for port in interface.outputs.values():
        if port.register and port.semantic:
            yield Instruction(dcl, Destination(port.register, XYZW[: len(port.values)]), semantic=port.semantic)
