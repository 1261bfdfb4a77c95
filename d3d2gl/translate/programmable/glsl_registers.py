"""Spells operands in GLSL, and from the registers that were asked for, declares and connects them."""

import math

from d3d2gl.api.arguments import bits_to_float
from d3d2gl.api.names import *
from d3d2gl.bytecode.form import XYZW, Bank, Destination, Register, Shader, Source
from d3d2gl.bytecode.listing import float_text, signed
from d3d2gl.translate.needs import Needs
from d3d2gl.translate.programmable.glsl_tables import DIVISORS, SOURCE_MODIFIERS

_OUTPUT_SEMANTICS = {
    Bank.ATTRIBUTE_OUT: "color{}",
    Bank.TEXCOORD_OUT: "texcoord{}",
    Bank.COLOR_OUT: "color{}",
    Bank.DEPTH_OUT: "depth{}",
}
_RASTER_SEMANTICS = ("position0", "fog0", "psize0")
_CONSTANT_READERS = {Bank.FLOAT: "constant", Bank.INT: "int_constant", Bank.BOOL: "bool_constant"}


def select(vector: str, letters: str) -> str:
    return vector if letters == XYZW else f"{vector}.{letters}"


def _float_literal(bits: int) -> str:
    return float_text(bits) if math.isfinite(bits_to_float(bits)) else f"uintBitsToFloat(0x{bits:08X}u)"


class Registers:
    def __init__(self, shader: Shader) -> None:
        self._shader = shader
        self._profile = shader.profile
        instructions = shader.instructions
        self._defined = {i.destination.register: i.values for i in instructions if i.destination and i.values}
        self._indexed = {operand.register.bank for i in instructions for operand in i.operands() if operand.index}
        self._variables: dict[str, str] = {}
        self._written: dict[Register, set[str]] = {}
        # Dictionaries serve as ordered sets, so that the same shader always gives the same text.
        self.inputs: dict[str, None] = {}
        self.outputs: dict[str, None] = {"color0" if shader.is_pixel else "position0": None}
        self.constants_read: set[Register] = set()
        self.helpers: set[str] = set()
        self.needs = Needs()

    @property
    def has_relative_constants(self) -> bool:
        return Bank.FLOAT in self._indexed

    def variable(self, name: str, kind: str = "vec4") -> str:
        """A global that starts at zero."""
        self._variables[name] = f"{kind} {name} = {kind}(0);"
        return name

    def helper(self, name: str) -> str:
        """A function of shaders/bytecode.glsl."""
        self.helpers.add(name)
        return name

    def input(self, semantic: str) -> str:
        self.inputs[semantic] = None
        return f"in_{semantic}"

    def output(self, semantic: str) -> str:
        self.outputs[semantic] = None
        return f"out_{semantic}"

    def read(self, source: Source, components: str = XYZW) -> str:
        """These components of a source, after its swizzle and modifier."""
        vector = self.name(source.register, source.index)
        if source.modifier in DIVISORS:
            divisor = source.swizzle[DIVISORS[source.modifier]]
            divided = f"{self.helper('d3d_divide')}({select(vector, source.swizzle)}, {vector}.{divisor})"
            return select(divided, components)
        letters = "".join(source.swizzle[XYZW.index(component)] for component in components)
        return SOURCE_MODIFIERS[source.modifier].format(select(vector, letters))

    def condition(self, source: Source, components: str = "x") -> str:
        """A boolean constant, or these components of the predicate."""
        value = self.name(source.register)
        is_negated = source.modifier == D3DSPSM_NOT
        if source.register.bank is Bank.PREDICATE:
            value = self.read(Source(source.register, source.swizzle), components)
            if len(components) > 1:
                value = f"bvec{len(components)}({value})"
                return f"not({value})" if is_negated else value
            value = f"bool({value})"
        return f"!{value}" if is_negated else value

    def write(self, target: Destination, mask: str) -> str:
        self._written.setdefault(target.register, set()).update(mask)
        return select(self.name(target.register, target.index), mask)

    def name(self, register: Register, index: Source | None = None) -> str:
        """The whole of a register."""
        bank, number = register
        if index:
            return self._relative(register, index)
        if bank in _CONSTANT_READERS:
            return self._constant(register)
        if bank is Bank.TEXTURE and self._profile.version >= (1, 4):
            return self.input(f"texcoord{number}")
        if bank is Bank.INPUT and not self._profile.has_semantics(bank):
            return self.input(f"color{number}")
        if bank is Bank.RASTER_OUT:
            return self.output(_RASTER_SEMANTICS[number])
        if bank in _OUTPUT_SEMANTICS:
            return self.output(_OUTPUT_SEMANTICS[bank].format(number))
        if bank is Bank.MISC and number == D3DSMO_POSITION:
            self.needs.position = True
            return "pixel_position()"
        if bank is Bank.MISC:
            self.needs.face = True
            return "vec4(pixel_face())"
        if bank in self._indexed:
            return self._element(bank, str(number))
        return self.variable(str(register), "int" if bank is Bank.LOOP else "vec4")

    def _constant(self, register: Register) -> str:
        if register in self._defined:
            return str(register)
        self.constants_read.add(register)
        self.needs.floats |= register.bank is Bank.FLOAT
        self.needs.ints |= register.bank is Bank.INT
        self.needs.bools |= register.bank is Bank.BOOL
        if self._profile.is_ps_1:
            return self.variable(str(register))
        return f"{_CONSTANT_READERS[register.bank]}({register.number})"

    def _relative(self, register: Register, index: Source) -> str:
        number = self.name(index.register) if index.register.bank is Bank.LOOP else f"int({self.read(index, 'x')})"
        if register.number:
            number += f" + {register.number}"
        if register.bank is Bank.FLOAT:
            self.needs.floats = True
            return f"{'defined_or_constant' if self._defined_floats() else 'constant'}({number})"
        return self._element(register.bank, f"clamp({number}, 0, {self._profile.register_counts[register.bank] - 1})")

    def _element(self, bank: Bank, number: str) -> str:
        self._variables[bank.prefix] = f"vec4 {bank.prefix}[{self._profile.register_counts[bank]}];"
        return f"{bank.prefix}[{number}]"

    def _defined_floats(self) -> list[Register]:
        return [register for register in self._defined if register.bank is Bank.FLOAT]

    def load_inputs(self) -> list[str]:
        """Statements that fill the registers that hold inputs. Call it when the instructions have been written."""
        if self._profile.is_ps_1:
            numbers = sorted(register.number for register in self.constants_read)
            return [f"c{number} = clamp(constant({number}), -1.0, 1.0);" for number in numbers]
        lines = [
            f"for (int i = 0; i < {bank.prefix}.length(); ++i) {self._element(bank, 'i')} = vec4(0);"
            for bank in (Bank.INPUT, Bank.OUTPUT)
            if bank in self._indexed
        ]
        loaded = set()
        for target, declaration in self._shader.declarations(Bank.INPUT):
            if declaration.semantic:
                mask = target.mask if target.register in loaded and target.mask else XYZW
                loaded.add(target.register)
                value = select(self.input(str(declaration.semantic)), mask)
                lines.append(f"{select(self.name(target.register), mask)} = {value};")
        return lines

    def store_outputs(self) -> list[str]:
        """Statements that hand on the registers that hold outputs. Call it when the instructions have been written."""
        if self._profile.is_ps_1:
            return [f"{self.output('color0')} = clamp({self.variable('r0')}, 0.0, 1.0);"]
        lines = []
        for target, declaration in self._shader.declarations(Bank.OUTPUT):
            written = XYZW if Bank.OUTPUT in self._indexed else self._written.get(target.register, "")
            if mask := "".join(letter for letter in target.mask if letter in written):
                semantic, value = str(declaration.semantic), self.name(target.register)
                if semantic == "psize0":
                    lines.append(f"{self.output(semantic)}.x = {value}.{mask[0]};")
                else:
                    lines.append(f"{select(self.output(semantic), mask)} = {select(value, mask)};")
        return lines

    def declarations(self) -> list[str]:
        """The globals that the statements need. Call it last."""
        lines = [self._definition(register, values) for register, values in self._defined.items()]
        lines += self._variables.values()
        if self.has_relative_constants and (floats := self._defined_floats()):
            self.needs.floats = True
            lines += ["", "vec4 defined_or_constant(int i) {", "vec4 value = constant(i);"]
            lines += [f"value = i == {register.number} ? {register} : value;" for register in floats]
            lines += ["return value;", "}"]
        return lines

    def _definition(self, register: Register, values: tuple[int, ...]) -> str:
        if register.bank is Bank.BOOL:
            return f"const bool {register} = {'true' if values[0] else 'false'};"
        if register.bank is Bank.INT:
            return f"const ivec4 {register} = ivec4({', '.join(str(signed(bits)) for bits in values)});"
        value = f"vec4({', '.join(map(_float_literal, values))})"
        value = f"clamp({value}, -1.0, 1.0)" if self._profile.is_ps_1 else value
        # Strict compilers do not take NaN or infinity, which are made from bits, for constant expressions.
        return f"#define {register} {value}" if "BitsToFloat" in value else f"const vec4 {register} = {value};"
