"""Writes the typed form as assembly. The assembler reads with the same tables."""

import numpy as np

from d3d2gl.api.names import *
from d3d2gl.bytecode.form import USAGE_NAMES, XYZW, Bank, Destination, Instruction, Source

SOURCE_MODIFIERS = {
    D3DSPSM_NONE: ("", ""),
    D3DSPSM_NEG: ("-", ""),
    D3DSPSM_BIAS: ("", "_bias"),
    D3DSPSM_BIASNEG: ("-", "_bias"),
    D3DSPSM_SIGN: ("", "_bx2"),
    D3DSPSM_SIGNNEG: ("-", "_bx2"),
    D3DSPSM_COMP: ("1-", ""),
    D3DSPSM_X2: ("", "_x2"),
    D3DSPSM_X2NEG: ("-", "_x2"),
    D3DSPSM_DZ: ("", "_dz"),
    D3DSPSM_DW: ("", "_dw"),
    D3DSPSM_ABS: ("", "_abs"),
    D3DSPSM_ABSNEG: ("-", "_abs"),
    D3DSPSM_NOT: ("!", ""),
}
RESULT_MODIFIERS = {D3DSPDM_SATURATE: "sat", D3DSPDM_PARTIALPRECISION: "pp", D3DSPDM_MSAMPCENTROID: "centroid"}
SHIFTS = {1: "x2", 2: "x4", 3: "x8", -1: "d2", -2: "d4", -3: "d8"}
TEXTURE_TYPES = {D3DSTT_2D: "2d", D3DSTT_CUBE: "cube", D3DSTT_VOLUME: "volume"}


def instruction_text(instruction: Instruction) -> str:
    operands = [source_text(source) for source in instruction.sources] + _values(instruction)
    if instruction.destination:
        operands.insert(0, _destination_text(instruction.destination))
    pair = "+" if instruction.coissued else ""
    predicate = f"({source_text(instruction.predicate)}) " if instruction.predicate else ""
    return f"{pair}{predicate}{_mnemonic(instruction)} {', '.join(operands)}".rstrip()


def source_text(source: Source) -> str:
    prefix, suffix = SOURCE_MODIFIERS[source.modifier]
    swizzle = source.swizzle.rstrip(source.swizzle[-1]) + source.swizzle[-1]  # The last letter repeats by itself.
    return f"{prefix}{source.register}{suffix}{_index_text(source.index)}{_components(swizzle)}"


def float_text(bits: int) -> str:
    """The shortest decimal that reads back as this single-precision number."""
    return str(np.uint32(bits).view(np.float32))


def signed(bits: int) -> int:
    return bits - (bits >> 31 << 32)


def _mnemonic(instruction: Instruction) -> str:
    parts = [instruction.opcode.name]
    if semantic := instruction.semantic:
        parts.append(f"{USAGE_NAMES[semantic.usage]}{semantic.number or ''}")
    if instruction.texture_type in TEXTURE_TYPES:
        parts.append(TEXTURE_TYPES[instruction.texture_type])
    if target := instruction.destination:
        parts += [SHIFTS[target.shift]] if target.shift else []
        parts += [name for bit, name in RESULT_MODIFIERS.items() if target.modifiers & bit]
    return "_".join(parts)


def _destination_text(target: Destination) -> str:
    return f"{target.register}{_index_text(target.index)}{_components(target.mask)}"


def _components(letters: str) -> str:
    return "" if letters in (XYZW, "") else f".{letters}"


def _index_text(index: Source | None) -> str:
    if not index:
        return ""
    return "[aL]" if index.register.bank is Bank.LOOP else f"[{source_text(index)}]"


def _values(instruction: Instruction) -> list[str]:
    if instruction.opcode.code == D3DSIO_DEFB:
        return ["true" if instruction.values[0] else "false"]
    if instruction.opcode.code == D3DSIO_DEFI:
        return [str(signed(bits)) for bits in instruction.values]
    return [float_text(bits).removesuffix(".0") for bits in instruction.values]
