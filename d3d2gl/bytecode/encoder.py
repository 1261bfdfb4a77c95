"""Writes the typed form as tokens."""

from collections.abc import Iterator

from d3d2gl.api.names import *
from d3d2gl.bytecode import tokens
from d3d2gl.bytecode.form import XYZW, Bank, Destination, Instruction, Profile, Register, Source


def encode(instruction: Instruction, profile: Profile) -> list[int]:
    """The tokens of one instruction. Whether its version allows it is for ``decode`` to say."""
    opcode = instruction.opcode
    parameters = list(_parameters(instruction, profile))
    token = opcode.code | opcode.control << D3DSP_OPCODESPECIFICCONTROL_SHIFT
    if profile.version >= (2, 0):
        token |= len(parameters) << D3DSI_INSTLENGTH_SHIFT
    if instruction.predicate:
        token |= D3DSHADER_INSTRUCTION_PREDICATED
    if instruction.coissued:
        token |= D3DSI_COISSUE
    return [token, *parameters]


def _parameters(instruction: Instruction, profile: Profile) -> Iterator[int]:
    if instruction.opcode.code == D3DSIO_DCL:
        usage, number = instruction.semantic or (0, 0)
        yield tokens.PARAMETER | instruction.texture_type | usage | number << D3DSP_DCL_USAGEINDEX_SHIFT
    for operand in filter(None, (instruction.destination, instruction.predicate, *instruction.sources)):
        token = _source(operand) if isinstance(operand, Source) else _destination(operand)
        yield token | (D3DSHADER_ADDRMODE_RELATIVE if operand.index else 0)
        if operand.index and profile.version >= (2, 0):
            yield _source(operand.index)
    yield from instruction.values


def _register(register: Register) -> int:
    page, number = divmod(register.number, tokens.FLOAT_BANK_SIZE)
    code = tokens.FLOAT_BANK_CODES[page] if register.bank is Bank.FLOAT else register.bank.code
    low, high = code << D3DSP_REGTYPE_SHIFT & D3DSP_REGTYPE_MASK, code << D3DSP_REGTYPE_SHIFT2 & D3DSP_REGTYPE_MASK2
    return tokens.PARAMETER | low | high | number


def _source(source: Source) -> int:
    swizzle = sum(XYZW.index(letter) << 2 * place for place, letter in enumerate(source.swizzle))
    return _register(source.register) | swizzle << D3DSP_SWIZZLE_SHIFT | source.modifier


def _destination(target: Destination) -> int:
    mask = sum(D3DSP_WRITEMASK_0 << XYZW.index(letter) for letter in target.mask)
    shift = target.shift << D3DSP_DSTSHIFT_SHIFT & D3DSP_DSTSHIFT_MASK
    return _register(target.register) | mask | target.modifiers | shift
