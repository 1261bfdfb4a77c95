"""Reads assembly into the typed form. As in D3DX, letter case does not matter and lines need not end statements."""

import math
import re
from collections.abc import Iterator
from dataclasses import replace

from d3d2gl.api import arguments
from d3d2gl.api.names import *
from d3d2gl.bytecode import listing
from d3d2gl.bytecode.form import (
    USAGE_NAMES,
    XYZW,
    Bank,
    Destination,
    Instruction,
    Opcode,
    Profile,
    Register,
    Semantic,
    Source,
)
from d3d2gl.bytecode.opcodes import OPCODES, VALUE_COUNTS, opcodes_of
from d3d2gl.bytecode.profiles import PROFILES
from d3d2gl.source.expressions import integer_literal, product
from d3d2gl.source.files import Place
from d3d2gl.source.lexer import Token, TokenStream

_PROFILES = {profile.name: profile for profile in PROFILES}
_PROFILES |= {"vs_2_a": _PROFILES["vs_2_x"], "ps_2_a": _PROFILES["ps_2_x"], "ps_2_b": _PROFILES["ps_2_x"]}
_NAMED_REGISTERS = {name.lower(): Register(bank, n) for bank in Bank for n, name in enumerate(bank.names)}
_BANKS = {bank.prefix.lower(): bank for bank in Bank if bank.prefix}
_SOURCE_MODIFIERS = {spelling: modifier for modifier, spelling in listing.SOURCE_MODIFIERS.items()}
_SOURCE_MODIFIERS |= {("", "_db"): D3DSPSM_DZ, ("", "_da"): D3DSPSM_DW}
_RESULT_MODIFIERS = {name: bit for bit, name in listing.RESULT_MODIFIERS.items()}
_SHIFTS = {name: shift for shift, name in listing.SHIFTS.items()}
_TEXTURE_TYPES = {name: kind for kind, name in listing.TEXTURE_TYPES.items()}
_SPECIAL_FLOATS = {"inf": math.inf, "nan": math.nan, "1.#inf": math.inf, "1.#qnan": math.nan, "1.#ind": math.nan}
_COLOUR_LETTERS = str.maketrans("rgba", XYZW)
_NUMBERED = re.compile(r"([a-z]+)([0-9]{0,9})")
_FLOAT = re.compile(r"((?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]+)?)f?")


class Parser:
    def __init__(self, tokens: list[Token], start: Place) -> None:
        self._stream = TokenStream([token.respelled(token.text.lower()) for token in tokens], start)
        self.profile = self._version()
        self._opcodes = {opcode.name: opcode for opcode in opcodes_of(self.profile).values()}

    def instructions(self) -> Iterator[tuple[Instruction, Place]]:
        while self._stream.peek():
            yield self._instruction()

    def _version(self) -> Profile:
        text = self._stream.take("the version, such as vs_2_0,")
        if (name := text.replace(".", "_")) not in _PROFILES:
            raise self._stream.error(f"the shader must start with a version from vs_1_1 to ps_3_0, not '{text}'")
        return _PROFILES[name]

    def _instruction(self) -> tuple[Instruction, Place]:
        stream = self._stream
        coissued, predicate = stream.accept("+"), None
        if stream.accept("("):
            predicate = self._source()
            stream.expect(")")
        opcode, suffixes = self._opcode(stream.take("an instruction"))
        place = stream.place
        kinds = opcode.operands + "#" * VALUE_COUNTS.get(opcode.code, 0)
        wrong_count = f"{opcode.name} takes {len(kinds)} operand{'s' * (len(kinds) != 1)} in {self.profile.name}"
        destination, sources, values = None, [], []
        for position, kind in enumerate(kinds):
            if position and not stream.accept(","):
                raise stream.error(f"{wrong_count}, with commas between")
            if kind == "#":
                values.append(self._value(opcode))
            elif kind.isupper():
                destination = self._destination()
            else:
                sources.append(self._source())
        if stream.accept(","):
            raise stream.error(wrong_count)
        instruction = Instruction(opcode, destination, tuple(sources), predicate, coissued, tuple(values))
        for suffix in suffixes:
            instruction = self._with_suffix(instruction, suffix)
        self._check_declaration(instruction)
        return instruction, place

    def _opcode(self, text: str) -> tuple[Opcode, list[str]]:
        parts = text.split("_")
        names = {"_".join(parts[:length]): parts[length:] for length in (2, 1)}  # if_gt comes before if
        for name, suffixes in names.items():
            if name in self._opcodes:
                return self._opcodes[name], suffixes
            if any(opcode.name == name for opcode in OPCODES):
                raise self._stream.error(f"{self.profile.name} has no instruction {name}")
        raise self._stream.error(f"'{text}' is not an instruction")

    def _with_suffix(self, instruction: Instruction, suffix: str) -> Instruction:
        if target := instruction.destination:
            if suffix in _RESULT_MODIFIERS:
                modifiers = target.modifiers | _RESULT_MODIFIERS[suffix]
                return replace(instruction, destination=replace(target, modifiers=modifiers))
            if suffix in _SHIFTS and not target.shift:
                return replace(instruction, destination=replace(target, shift=_SHIFTS[suffix]))
            if instruction.opcode.code == D3DSIO_DCL and not (instruction.semantic or instruction.texture_type):
                if suffix in _TEXTURE_TYPES and target.register.bank is Bank.SAMPLER:
                    return replace(instruction, texture_type=_TEXTURE_TYPES[suffix])
                match = _NUMBERED.fullmatch(suffix)
                if match and match[1] in USAGE_NAMES and int(match[2] or 0) <= MAXD3DDECLUSAGEINDEX:
                    return replace(instruction, semantic=Semantic(USAGE_NAMES.index(match[1]), int(match[2] or 0)))
        raise self._stream.error(f"_{suffix} is not a modifier that this {instruction.opcode.name} can have")

    def _check_declaration(self, instruction: Instruction) -> None:
        """The tokens cannot tell a missing usage from position, so this is checked here."""
        if instruction.opcode.code == D3DSIO_DCL and instruction.destination:
            register = instruction.destination.register
            if self.profile.has_semantics(register.bank) != bool(instruction.semantic):
                rule = "takes no usage" if instruction.semantic else "needs a usage, as in dcl_texcoord0"
                raise self._stream.error(f"in {self.profile.name}, the dcl of {register} {rule}")

    def _value(self, opcode: Opcode) -> int:
        stream = self._stream
        sign = -1 if stream.accept("-") else 1
        stream.accept("+")
        text = stream.take("a value")
        if opcode.code == D3DSIO_DEF:
            if match := _FLOAT.fullmatch(text):
                return arguments.state_value(sign * float(match[1]), "a value")
            if (special := text.rstrip("0")) in _SPECIAL_FLOATS:
                return arguments.state_value(math.copysign(_SPECIAL_FLOATS[special], sign), "a value")
            raise stream.error(f"expected a number, not '{text}'")
        if opcode.code == D3DSIO_DEFB:
            if text not in ("true", "false", "1", "0"):
                raise stream.error(f"expected true or false, not '{text}'")
            return int(text in ("true", "1"))
        if (number := integer_literal(text)) is None or number >= 2**32:
            raise stream.error(f"expected a whole number of 32 bits, not '{text}'")
        return sign * number % 2**32

    def _destination(self) -> Destination:
        register, index, letters, suffix = self._operand()
        if suffix:
            raise self._stream.error(f"a destination cannot have the modifier {suffix}")
        if letters != "".join(letter for letter in XYZW if letter in letters):
            raise self._stream.error(f"the write mask .{letters} must name each component once, in order")
        return Destination(register, letters, index=index)

    def _source(self) -> Source:
        prefix = ""
        while self._stream.peek() in ("1", "-", "!") and len(prefix) < 2:
            prefix += self._stream.take("a modifier")
        register, index, letters, suffix = self._operand()
        if (prefix, suffix) not in _SOURCE_MODIFIERS:
            raise self._stream.error(f"{prefix}{register}{suffix} is not a source modifier")
        return Source(register, letters.ljust(4, letters[-1]), _SOURCE_MODIFIERS[prefix, suffix], index)

    def _operand(self) -> tuple[Register, Source | None, str, str]:
        """A register, its index, its components, and a modifier, which may follow any of those."""
        stream = self._stream
        name, suffix = _split_modifier(stream.take("a register"))
        register, index = self._register(name)
        if stream.peek().startswith("_"):
            suffix += stream.take("a modifier")
        letters = XYZW
        if stream.accept("."):
            text, last_suffix = _split_modifier(stream.take("a swizzle"))
            letters, suffix = text.translate(_COLOUR_LETTERS), suffix + last_suffix
            if not re.fullmatch("[xyzw]{1,4}", letters):
                raise stream.error(f".{text} is not a choice of up to four from xyzw or rgba")
        return register, index, letters, suffix

    def _register(self, name: str) -> tuple[Register, Source | None]:
        stream = self._stream
        register, index = _NAMED_REGISTERS.get(name), None
        if not register:
            match = _NUMBERED.fullmatch(name)
            if not match or match[1] not in _BANKS or not (match[2] or stream.peek() == "["):
                raise stream.error(f"'{name}' is not a register")
            offset, index = self._brackets() if stream.accept("[") else (0, None)
            register = Register(_BANKS[match[1]], int(match[2] or 0) + offset)
        # Some banks share a code, so a register of the wrong version could pass for another in the tokens.
        for used in (register, index.register) if index else (register,):
            if not 0 <= used.number < self.profile.register_counts.get(used.bank, 0):
                raise stream.error(f"{self.profile.name} has no register {used}")
        if index and self.profile.version < (2, 0) and index.swizzle != "xxxx":
            raise stream.error(f"{self.profile.name} can index only by a0.x")
        return register, index

    def _brackets(self) -> tuple[int, Source | None]:
        """A sum of constant terms and at most one index register."""
        stream = self._stream
        offset, index, sign = 0, None, "+"
        while sign in ("+", "-"):
            if stream.peek() not in ("a0", "al"):
                offset += product(stream) * (1 if sign == "+" else -1)
            elif index or sign == "-":
                raise stream.error("an index can only add one a0 component or aL")
            elif stream.take("an index") == "al":
                index = Source(Register(Bank.LOOP, 0))
            else:
                stream.expect(".")
                if (letter := stream.take("a component").translate(_COLOUR_LETTERS)) not in tuple(XYZW):
                    raise stream.error("an index is one component of a0, such as a0.x")
                index = Source(Register(Bank.ADDRESS, 0), 4 * letter)
            sign = stream.take("']'")
        if sign != "]":
            raise stream.error(f"expected ']', not '{sign}'")
        return offset, index


def _split_modifier(text: str) -> tuple[str, str]:
    name, underscore, modifier = text.partition("_")
    return (name, underscore + modifier) if ("", underscore + modifier) in _SOURCE_MODIFIERS else (text, "")
