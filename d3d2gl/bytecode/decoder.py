"""Reads tokens into the typed form."""

import re

from d3d2gl.api.names import *
from d3d2gl.bytecode import tokens
from d3d2gl.bytecode.flow import check_flow
from d3d2gl.bytecode.form import (
    USAGE_NAMES,
    XYZW,
    Bank,
    BytecodeError,
    Destination,
    Instruction,
    Opcode,
    Profile,
    Register,
    Semantic,
    Shader,
    Source,
)
from d3d2gl.bytecode.opcodes import OPCODES, VALUE_COUNTS, opcodes_of
from d3d2gl.bytecode.profiles import PROFILES
from d3d2gl.bytecode.validation import check_instructions

# Declarations and definitions take no instruction slot, so they come on top of the largest shader.
MAX_STATEMENTS = 2 * D3DMAX30SHADERINSTRUCTIONS

_EFFECT_TOKEN = 0xFEFF0901
_PROFILES = {profile.token: profile for profile in PROFILES}
_SWIZZLES = ["".join(XYZW[bits >> shift & 3] for shift in (0, 2, 4, 6)) for bits in range(256)]
_MASKS = ["".join(letter for n, letter in enumerate(XYZW) if bits >> n & 1) for bits in range(16)]


def decode(data: bytes | memoryview) -> Shader:
    """The shader at the start of ``data``. Raises ``BytecodeError`` unless it is valid for its version."""
    shader = parse(data)
    check_instructions(shader)
    check_flow(shader)
    return shader


def parse(data: bytes | memoryview) -> Shader:
    """Like ``decode``, but asks only that the tokens make up instructions."""
    return _Reader(memoryview(data).cast("B") if len(data) else memoryview(b"")).shader()


class _Reader:
    def __init__(self, data: memoryview) -> None:
        self._data = data
        self._offset = 0
        self._profile = self._version()
        # Some codes name one bank in one version and another in the next; the version's own wins.
        self._banks = {bank.code: bank for bank in (*Bank, *self._profile.register_counts)}

    def shader(self) -> Shader:
        instructions: list[Instruction] = []
        comments: list[bytes] = []
        while (token := self._token()) != D3DSIO_END:
            if len(instructions) + len(comments) == MAX_STATEMENTS:
                raise self._error(f"the shader has more than {MAX_STATEMENTS} statements; is its END token missing?")
            if token & tokens.PARAMETER:
                raise self._error(f"0x{token:08X} is a parameter, where an instruction or END should be")
            if token & D3DSI_OPCODE_MASK == D3DSIO_COMMENT:
                comments.append(self._comment(token))
            else:
                instructions.append(self._instruction(token))
        return Shader(self._profile, tuple(instructions), tuple(comments), bytes(self._data[: self._offset]))

    def _error(self, cause: str) -> BytecodeError:
        """An error in the token that was read last."""
        return BytecodeError(self._offset - 4, cause)

    def _token(self) -> int:
        self._offset += 4
        if self._offset > len(self._data):
            raise self._error("the bytecode is cut off before its END token")
        return int.from_bytes(self._data[self._offset - 4 : self._offset], "little")

    def _parameter(self) -> int:
        token = self._token()
        if not token & tokens.PARAMETER:
            raise self._error(f"0x{token:08X} is not a parameter: the instruction has too few operands")
        return token

    def _version(self) -> Profile:
        token = self._token()
        if token == int.from_bytes(b"DXBC", "little"):
            raise self._error("this is a shader for Direct3D 10 or later; compile it for vs_3_0, ps_3_0 or below")
        if token == _EFFECT_TOKEN:
            raise self._error("this is a compiled effect; give it to D3DXCreateEffect")
        if token not in _PROFILES and re.fullmatch(rb"(\xef\xbb\xbf)?[\s -~]+", self._data[:8]):
            raise self._error("this is text; give HLSL to D3DXCompileShader, or assembly to D3DXAssembleShader")
        if token not in _PROFILES:
            raise self._error(f"0x{token:08X} is not the version token of a shader from model 1 to 3")
        return _PROFILES[token]

    def _comment(self, token: int) -> bytes:
        size = 4 * ((token & D3DSI_COMMENTSIZE_MASK) >> D3DSI_COMMENTSIZE_SHIFT)
        if self._offset + size > len(self._data):
            raise self._error(f"the bytecode is cut off within a comment of {size} bytes")
        self._offset += size
        return bytes(self._data[self._offset - size : self._offset])

    def _opcode(self, token: int) -> Opcode:
        code = token & D3DSI_OPCODE_MASK
        control = (token & D3DSP_OPCODESPECIFICCONTROL_MASK) >> D3DSP_OPCODESPECIFICCONTROL_SHIFT
        if opcode := opcodes_of(self._profile).get((code, control)):
            return opcode
        for other in OPCODES:
            if (other.code, other.control) == (code, control):
                raise self._error(f"{self._profile.name} has no instruction {other.name}")
        raise self._error(f"0x{token:08X} is not an instruction")

    def _instruction(self, token: int) -> Instruction:
        offset = self._offset - 4
        opcode = self._opcode(token)
        if opcode.code == D3DSIO_DCL:
            if token & (D3DSI_COISSUE | D3DSHADER_INSTRUCTION_PREDICATED):
                raise self._error("dcl cannot be co-issued or have a predicate")
            instruction = self._declaration(opcode, offset)
        else:
            destination = self._destination() if opcode.has_destination else None
            predicate = self._source() if token & D3DSHADER_INSTRUCTION_PREDICATED else None
            sources = tuple(self._source() for letter in opcode.operands if letter.islower())
            values = tuple(self._token() for _ in range(VALUE_COUNTS.get(opcode.code, 0)))
            coissued = bool(token & D3DSI_COISSUE)
            instruction = Instruction(opcode, destination, sources, predicate, coissued, values, offset=offset)
        stated, length = (token & D3DSI_INSTLENGTH_MASK) >> D3DSI_INSTLENGTH_SHIFT, (self._offset - offset) // 4 - 1
        if self._profile.version >= (2, 0) and stated != length:
            raise BytecodeError(offset, f"{opcode.name} states a length of {stated} tokens, but has {length}")
        return instruction

    def _declaration(self, opcode: Opcode, offset: int) -> Instruction:
        token = self._parameter()
        target = self._destination()
        if target.register.bank is Bank.SAMPLER:
            return Instruction(opcode, target, texture_type=token & D3DSP_TEXTURETYPE_MASK, offset=offset)
        if not self._profile.has_semantics(target.register.bank):
            return Instruction(opcode, target, offset=offset)
        usage = token & 0x1F
        if usage >= len(USAGE_NAMES):
            raise BytecodeError(offset + 4, f"{usage} is not a D3DDECLUSAGE")
        number = (token & D3DSP_DCL_USAGEINDEX_MASK) >> D3DSP_DCL_USAGEINDEX_SHIFT
        return Instruction(opcode, target, semantic=Semantic(usage, number), offset=offset)

    def _register(self, token: int) -> Register:
        code = (token & D3DSP_REGTYPE_MASK) >> D3DSP_REGTYPE_SHIFT
        code |= (token & D3DSP_REGTYPE_MASK2) >> D3DSP_REGTYPE_SHIFT2
        number = token & D3DSP_REGNUM_MASK
        if code in tokens.FLOAT_BANK_CODES:
            return Register(Bank.FLOAT, number + tokens.FLOAT_BANK_SIZE * tokens.FLOAT_BANK_CODES.index(code))
        if code not in self._banks:
            raise self._error(f"{code} is not a register type")
        return Register(self._banks[code], number)

    def _index(self, token: int) -> Source | None:
        if not token & D3DSHADER_ADDRESSMODE_MASK:
            return None
        if self._profile.version < (2, 0):
            return Source(Register(Bank.ADDRESS, 0), "xxxx")  # Model 1 has no token for it.
        token = self._parameter()
        register = self._register(token)
        return Source(register, XYZW if register.bank is Bank.LOOP else 4 * XYZW[token >> D3DSP_SWIZZLE_SHIFT & 3])

    def _source(self) -> Source:
        token = self._parameter()
        modifier = token & D3DSP_SRCMOD_MASK
        if modifier > D3DSPSM_NOT:
            raise self._error(f"{modifier >> D3DSP_SRCMOD_SHIFT} is not a source modifier")
        swizzle = _SWIZZLES[(token & D3DSP_SWIZZLE_MASK) >> D3DSP_SWIZZLE_SHIFT]
        return Source(self._register(token), swizzle, modifier, self._index(token))

    def _destination(self) -> Destination:
        token = self._parameter()
        modifiers = token & D3DSP_DSTMOD_MASK
        if modifiers & ~(D3DSPDM_SATURATE | D3DSPDM_PARTIALPRECISION | D3DSPDM_MSAMPCENTROID):
            raise self._error(f"{modifiers >> D3DSP_DSTMOD_SHIFT} is not a result modifier")
        nibble = (token & D3DSP_DSTSHIFT_MASK) >> D3DSP_DSTSHIFT_SHIFT
        shift = nibble - 16 if nibble > 7 else nibble
        if abs(shift) > 3:
            raise self._error(f"the result is shifted by {shift} bits; _d8 and _x8 are the limits")
        mask = _MASKS[(token & D3DSP_WRITEMASK_ALL) // D3DSP_WRITEMASK_0]
        return Destination(self._register(token), mask, modifiers, shift, self._index(token))
