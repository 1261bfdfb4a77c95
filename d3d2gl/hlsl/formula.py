"""Code for the processor: an effect's state expressions and its texture shaders, as straight lines of scalar terms."""

from typing import NamedTuple

from d3d2gl.hlsl import ir, passes
from d3d2gl.hlsl.constant_table import Defaults, write_table
from d3d2gl.hlsl.interface import Port
from d3d2gl.hlsl.ir import Components, Value
from d3d2gl.hlsl.lowering import ShaderLowering
from d3d2gl.hlsl.uniforms import Slot
from d3d2gl.source.files import SourceError

TEXTURE_SHADER_INPUTS = ("position", "psize")
_VERSION = 0x46580200
_OPS = frozenset("rcp frc exp log rsq sin cos add mul min max cmp noise".split())


class Operand(NamedTuple):
    kind: str
    """``literal``, ``constant``, ``input`` or ``term``."""
    value: float
    """The number itself, four times a register's number plus a component, or the index of an earlier term."""


class Term(NamedTuple):
    op: str
    """``neg``, or one of ``_OPS``. ``exp`` and ``log`` have base 2, and ``cmp`` is ``a >= 0 ? b : c``."""
    operands: tuple[Operand, ...]


class Formula(NamedTuple):
    table: bytes
    """A constant table, with float registers only."""
    terms: list[Term]
    results: list[Operand]


def formula_of(lowering: ShaderLowering, results: Components, default_of: Defaults) -> Formula:
    passes.mark_used(results)
    lowering.uniforms.allocate(())
    writer = _Writer(lowering)
    for instruction in passes.instructions(passes.without_unused(lowering.code())):
        for value in instruction.results:
            writer.compute(value, instruction)
    operands = [writer.operand(result) for result in results]
    return Formula(write_table(lowering.uniforms.used(), _VERSION, "tx_1_0", default_of), writer.terms, operands)


class _Writer:
    def __init__(self, lowering: ShaderLowering) -> None:
        self.terms: list[Term] = []
        self._place = lowering.builder.place
        self._computed: dict[Value, Operand] = {}

    def _term(self, op: str, *operands: Operand) -> Operand:
        self.terms.append(Term(op, operands))
        return Operand("term", len(self.terms) - 1)

    def compute(self, value: Value, instruction: ir.Instruction) -> None:
        if value.op != "dot" and value.op not in _OPS:
            raise SourceError(instruction.place, "only a vertex or pixel shader can sample or take derivatives")
        operands = [self.operand(each) for each in value.operands]
        if value.op == "dot":
            result = self._term("mul", *operands[:2])
            for start in range(2, len(operands), 2):
                result = self._term("add", result, self._term("mul", *operands[start : start + 2]))
        else:
            result = self._term(value.op, *operands)
        self._computed[value] = result

    def operand(self, value: ir.Operand) -> Operand:
        if not isinstance(value, Value):
            return Operand("literal", value)
        if value.op == "neg" and value not in self._computed:
            self._computed[value] = self._term("neg", self.operand(value.operands[0]))
        if value in self._computed:
            return self._computed[value]
        home = value.home
        if isinstance(home, Slot) and home.register and not home.texture_kind:
            return Operand("constant", 4 * home.register.number + value.component)
        if not isinstance(home, Port):
            raise SourceError(self._place, "a number is needed here, not an object")
        if home.usage not in TEXTURE_SHADER_INPUTS or home.number:
            raise SourceError(home.place, f"a texture shader's inputs are POSITION and PSIZE, not {home}")
        return Operand("input", 4 * TEXTURE_SHADER_INPUTS.index(home.usage) + value.component)
