"""Turns the intermediate form into bytecode: ``schedule`` allocates registers, ``selection`` picks instructions."""

import struct
from collections.abc import Callable, Iterator

from d3d2gl.api import arguments
from d3d2gl.api.names import *
from d3d2gl.bytecode.encoder import encode
from d3d2gl.bytecode.form import XYZW, Bank, Destination, Instruction, Opcode, Profile, Register
from d3d2gl.bytecode.opcodes import opcodes_of
from d3d2gl.hlsl import ir
from d3d2gl.hlsl.codegen.literals import Literals
from d3d2gl.hlsl.codegen.schedule import Step, allocate_temporaries, steps
from d3d2gl.hlsl.codegen.selection import Line, Selector
from d3d2gl.hlsl.interface import Interface
from d3d2gl.hlsl.uniforms import Uniforms
from d3d2gl.source.files import Place, SourceError

_TEXTURE_TYPES = {"1D": D3DSTT_2D, "2D": D3DSTT_2D, "3D": D3DSTT_VOLUME, "CUBE": D3DSTT_CUBE}
_MAX_COMMENT_BYTES = 4 * (D3DSI_COMMENTSIZE_MASK >> D3DSI_COMMENTSIZE_SHIFT)
_BANK_NAMES = {
    Bank.INPUT: "inputs",
    Bank.OUTPUT: "outputs",
    Bank.SAMPLER: "samplers",
    Bank.INT: "integer constants",
    Bank.BOOL: "boolean constants",
    Bank.FLOAT: "constants",
    Bank.TEMP: "temporaries",
}


def generate(
    block: ir.Block,
    clipped: ir.Operand,
    interface: Interface,
    uniforms: Uniforms,
    taken: set[Register],
    table: Callable[[Profile], bytes],
    place: Place,
) -> bytes:
    """The inputs, outputs and uniforms have their registers already; ``taken`` has those of the uniforms."""
    outputs = interface.outputs.values()
    code = [*steps(block), Step("end", [clipped, *(value for port in outputs for value in port.values)])]
    literals = Literals(taken)
    selector = Selector(uniforms.target, literals, allocate_temporaries(code))
    for step in code[:-1]:
        selector.step(step)
    if isinstance(clipped, ir.Value) or clipped < 0:
        selector.kill(clipped)
    for port in outputs:
        selector.output(port)
    if len(selector.lines) > D3DMAX30SHADERINSTRUCTIONS:
        raise SourceError(place, f"the shader has more than {D3DMAX30SHADERINSTRUCTIONS} instructions")
    profile = _first_that_fits(uniforms.target.profiles, selector.lines, place)
    opcodes = _opcodes(profile)
    instructions = [
        *_definitions(literals, opcodes),
        *_declarations(interface, uniforms, opcodes["dcl"]),
        *(Instruction(opcodes[name], destination, sources) for name, destination, sources in selector.lines),
    ]
    tokens = [token for instruction in instructions for token in encode(instruction, profile)]
    if len(comment := b"CTAB" + table(profile)) > _MAX_COMMENT_BYTES:
        raise SourceError(place, f"the constant table takes more than {_MAX_COMMENT_BYTES} bytes")
    heading = struct.pack("<2I", profile.token, D3DSIO_COMMENT | len(comment) // 4 << D3DSI_COMMENTSIZE_SHIFT)
    return heading + comment + struct.pack(f"<{len(tokens) + 1}I", *tokens, D3DSIO_END)


def _opcodes(profile: Profile) -> dict[str, Opcode]:
    opcodes = {opcode.name: opcode for opcode in opcodes_of(profile).values()}
    return {"mova": opcodes["mov"]} | opcodes


def _first_that_fits(profiles: tuple[Profile, ...], lines: list[Line], place: Place) -> Profile:
    names = {line.name for line in lines}
    registers = {operand.register for line in lines for operand in (line.destination, *line.sources) if operand}
    for profile in profiles:
        lacking = [each for each in registers if each.number >= profile.register_counts.get(each.bank, 0)]
        if not lacking and names <= _opcodes(profile).keys():
            return profile
    register = max(lacking, key=lambda each: (each.bank.code, each.number))
    limit = f"{profile.register_counts.get(register.bank, 0)} {_BANK_NAMES[register.bank]}"
    raise SourceError(place, f"the shader needs {register}, but {profiles[0].name} has only {limit}")


def _definitions(literals: Literals, opcodes: dict[str, Opcode]) -> Iterator[Instruction]:
    for register, numbers in literals.contents.items():
        is_whole = register.bank is Bank.INT
        bits = [int(each) if is_whole else arguments.state_value(float(each), "a literal") for each in numbers]
        yield Instruction(opcodes["defi" if is_whole else "def"], Destination(register), values=(*bits, 0, 0, 0)[:4])


def _declarations(interface: Interface, uniforms: Uniforms, dcl: Opcode) -> Iterator[Instruction]:
    for port in interface.used_inputs():
        assert port.register
        used = max(value.component for value in port.values if isinstance(value, ir.Value) and value.uses)
        mask = XYZW[: used + 1] if uniforms.target.is_pixel and port.usage != "vface" else XYZW
        modifiers = D3DSPDM_MSAMPCENTROID if port.is_centroid and uniforms.target.is_pixel else D3DSPDM_NONE
        yield Instruction(dcl, Destination(port.register, mask, modifiers), semantic=port.semantic)
    for storage in uniforms.used():
        for slot in storage.slots:
            if slot.texture_kind and slot.register and slot.is_read:
                yield Instruction(dcl, Destination(slot.register), texture_type=_TEXTURE_TYPES[slot.texture_kind])
    for port in interface.outputs.values():
        if port.register and port.semantic:
            yield Instruction(dcl, Destination(port.register, XYZW[: len(port.values)]), semantic=port.semantic)
