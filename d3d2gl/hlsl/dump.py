"""Writes the intermediate form as text, with a line for each instruction: ``%3 %4 = mul (%1 %2), 0.5``."""

from collections.abc import Iterator, Sequence

from d3d2gl.bytecode.form import XYZW, Bank
from d3d2gl.hlsl.interface import Port
from d3d2gl.hlsl.ir import Block, Branch, Code, Home, Instruction, Operand, Value
from d3d2gl.hlsl.operations import Form, Op
from d3d2gl.hlsl.uniforms import Slot


def dump(code: Code) -> str:
    writer = _Writer()
    lines = list(writer.block(code.block, "    "))
    lines += [] if code.clipped == 0.0 else [f"    clip {writer.operand(code.clipped)}"]
    lines += [f"    {port} = {writer.vector(port.values)}" for port in code.outputs]
    return "\n".join([f"{code.target.name} {code.name}", *lines, ""])


class _Writer:
    def __init__(self) -> None:
        self._numbers: dict[Value, int] = {}

    def block(self, block: Block, indent: str) -> Iterator[str]:
        inner = indent + "    "
        for item in block:
            if isinstance(item, Instruction):
                yield f"{indent + self._instruction(item):76} // line {item.place.line}"
                continue
            if isinstance(item, Branch):
                yield f"{indent}if {self.operand(item.condition)}"
                yield from self.block(item.if_true, inner)
                yield from [f"{indent}else", *self.block(item.if_false, inner)] if item.if_false else []
            else:
                yield f"{indent}repeat {self.operand(item.count)} while {self.operand(item.goes_on)}"
                yield from self.block([*item.variables, *item.body], inner)
            yield f"{indent}end"

    def _instruction(self, instruction: Instruction) -> str:
        results, op = instruction.results, instruction.op
        names = [self.operand(value) + f".{XYZW[value.component]}" * (op.form is Form.WHOLE) for value in results]
        if op is Op.DOT:
            operands = "; ".join(f"{self.vector(v.operands[::2])}, {self.vector(v.operands[1::2])}" for v in results)
        else:
            operands = ", ".join(map(self.vector, instruction.columns()))
        base = f"{_name(instruction.span[0])} + " if instruction.span else ""
        return f"{' '.join(names)} = {op}{'_sat' * instruction.saturates} {base}{operands}"

    def vector(self, operands: Sequence[Operand]) -> str:
        words = [self.operand(operand) for operand in operands]
        return words[0] if len(set(words)) == 1 else f"({' '.join(words)})"

    def operand(self, operand: Operand) -> str:
        if not isinstance(operand, Value):
            return f"{operand:.7g}"
        if operand.op is Op.NEG:
            return f"-{self.operand(operand.operands[0])}"
        if isinstance(home := operand.home, Instruction):
            return f"%{self._numbers.setdefault(operand, len(self._numbers))}"
        has_components = not isinstance(home, Slot) or home.storage.bank is Bank.FLOAT
        return _name(home) + f".{XYZW[operand.component % 4]}" * has_components


def _name(home: Home) -> str:
    if isinstance(home, Slot):
        return home.storage.name + f"[{home.offset}]" * (len(home.storage.slots) > 1)
    return str(home) if isinstance(home, Port) else "unset"
