"""Checks each instruction's operands against its version and the shader's declarations."""

from collections.abc import Iterator

from d3d2gl.api.names import *
from d3d2gl.bytecode.form import (
    Bank,
    BytecodeError,
    Destination,
    Instruction,
    Profile,
    Register,
    Semantic,
    Shader,
    Source,
)
from d3d2gl.bytecode.listing import instruction_text, source_text
from d3d2gl.bytecode.opcodes import MATRIX_ROWS, OPERAND_BANKS

_PS_1_MODIFIERS = {D3DSPSM_BIAS, D3DSPSM_BIASNEG, D3DSPSM_SIGN, D3DSPSM_SIGNNEG, D3DSPSM_COMP}
_PS_1_4_MODIFIERS = {D3DSPSM_X2, D3DSPSM_X2NEG, D3DSPSM_DZ, D3DSPSM_DW}

# The instructions that finish a texture matrix, with the one that computes each earlier row, and how many those are.
_EARLIER_ROWS = {
    **dict.fromkeys(("texm3x2tex", "texm3x2depth"), ("texm3x2pad", 1)),
    **dict.fromkeys(("texm3x3", "texm3x3tex", "texm3x3spec", "texm3x3vspec"), ("texm3x3pad", 2)),
}


def check_instructions(shader: Shader) -> None:
    """Raises ``BytecodeError`` for the first instruction that breaks a rule."""
    checker = _Checker(shader)
    for position, instruction in enumerate(shader.instructions):
        earlier = shader.instructions[max(position - 2, 0) : position]
        for fault in checker.faults(instruction, earlier):
            raise BytecodeError(instruction.offset, f"{fault}, in `{instruction_text(instruction)}`")


def _source_modifiers(profile: Profile) -> set[int]:
    modifiers = {D3DSPSM_NONE, D3DSPSM_NEG}
    if profile.is_ps_1:
        return modifiers | _PS_1_MODIFIERS | (_PS_1_4_MODIFIERS if profile.version == (1, 4) else set())
    return modifiers | ({D3DSPSM_ABS, D3DSPSM_ABSNEG} if profile.version > (2, 0) else set())


class _Checker:
    """Its methods yield what is wrong, in words."""

    def __init__(self, shader: Shader) -> None:
        self._profile = profile = shader.profile
        self._modifiers = _source_modifiers(profile)
        self._need_declaring = {Bank.SAMPLER, Bank.MISC, *filter(profile.has_semantics, Bank)}
        self._declared = {target.register for bank in self._need_declaring for target, _ in shader.declarations(bank)}

    def faults(self, instruction: Instruction, earlier: tuple[Instruction, ...]) -> Iterator[str]:
        opcode = instruction.opcode
        for letter, operand in zip(opcode.operands, instruction.operands(), strict=True):
            yield from self._operand(letter, operand)
        if opcode.code == D3DSIO_DCL:
            yield from self._declaration(instruction)
        if opcode.code in MATRIX_ROWS and not instruction.sources[1].index:
            bank, first = instruction.sources[1].register
            for row in range(1, MATRIX_ROWS[opcode.code]):
                yield from self._operand("f", Source(Register(bank, first + row)))
        if opcode.name in _EARLIER_ROWS:
            yield from _texture_matrix(instruction, earlier)
        if instruction.predicate:
            yield from self._operand("p", instruction.predicate)
            if opcode.operands[:1] not in ("D", "A", "P", "K"):
                yield f"{opcode.name} cannot have a predicate"
        if instruction.coissued:
            yield from self._pair(instruction, earlier[-1] if earlier else None)

    def _register(self, register: Register) -> Iterator[str]:
        if register.number >= self._profile.register_counts.get(register.bank, 0):
            yield f"{self._profile.name} has no register {register}"

    def _operand(self, letter: str, operand: Source | Destination) -> Iterator[str]:
        register = operand.register
        yield from self._register(register)
        is_read_only = letter == "D" and register.bank is Bank.TEXTURE and self._profile.version >= (1, 4)
        if register.bank not in OPERAND_BANKS[letter] or is_read_only:
            yield f"{register} cannot be {'this source' if letter.islower() else 'the destination'}"
        if operand.index:
            yield from self._index(letter, register, operand.index)
        elif register.bank in self._need_declaring and register not in self._declared:
            yield f"{register} has no dcl"
        if isinstance(operand, Source):
            if operand.modifier not in ((D3DSPSM_NONE, D3DSPSM_NOT) if letter in "bp" else self._modifiers):
                yield f"{self._profile.name} does not allow the modifier of {source_text(operand)}"
        elif not operand.mask and letter not in "XCIB":
            yield "the write mask is empty"
        elif operand.shift and not self._profile.is_ps_1:
            yield f"{self._profile.name} cannot scale a result"

    def _index(self, letter: str, register: Register, index: Source) -> Iterator[str]:
        yield from self._register(index.register)
        if index.register.bank not in (Bank.ADDRESS, Bank.LOOP):
            yield f"{index.register} cannot be an index; only a0 and aL can"
        is_indexable = register.bank is Bank.FLOAT or (
            register.bank in (Bank.INPUT, Bank.OUTPUT) and self._profile.version >= (3, 0)
        )
        if not is_indexable or letter not in "Df":
            yield f"{register} cannot be indexed here"

    def _declaration(self, instruction: Instruction) -> Iterator[str]:
        assert instruction.destination
        is_sampler = instruction.destination.register.bank is Bank.SAMPLER
        if is_sampler and instruction.texture_type not in (D3DSTT_2D, D3DSTT_CUBE, D3DSTT_VOLUME):
            yield "a sampler must be declared as 2d, cube or volume"
        if self._profile.is_pixel and instruction.semantic == Semantic(D3DDECLUSAGE_POSITION, 0):
            yield "a pixel shader cannot read position0; vPos holds the pixel's position"

    def _pair(self, second: Instruction, first: Instruction | None) -> Iterator[str]:
        if not self._profile.is_ps_1:
            yield f"{self._profile.name} cannot co-issue instructions"
        elif not first or first.coissued or not all(i.opcode.operands.startswith("D") for i in (first, second)):
            yield "only two arithmetic instructions can be co-issued"


def _texture_matrix(last: Instruction, earlier: tuple[Instruction, ...]) -> Iterator[str]:
    assert last.destination
    pad, count = _EARLIER_ROWS[last.opcode.name]
    stage = last.destination.register.number
    found = [(row.opcode.name, row.destination and row.destination.register.number) for row in earlier[-count:]]
    if found != [(pad, number) for number in range(stage - count, stage)]:
        yield f"{count} {pad} on the preceding texture {'stages' if count > 1 else 'stage'} must come just before"
