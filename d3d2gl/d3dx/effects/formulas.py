"""Makes preshaders of the formulas that the HLSL compiler gives for states and texture shaders."""

from typing import TYPE_CHECKING

from d3d2gl.d3dx.effects.preshader import TEXTURE_SHADER_VERSION, Preshader, Table, encode

if TYPE_CHECKING:
    from d3d2gl.hlsl.formula import Formula, Operand


def preshader_of(formula: "Formula") -> Preshader:
    program, steps = Preshader(formula.table), list[int]()

    def node(operand: "Operand") -> int:
        if operand.kind == "step":
            return steps[int(operand.value)]
        return program.node(operand.kind, float(operand.value) if operand.kind == "literal" else int(operand.value))

    for step in formula.steps:
        steps.append(program.node(step.op, *map(node, step.operands)))
    program.results = {(Table.FLOAT_RESULT, offset): node(result) for offset, result in enumerate(formula.results)}
    return program


def texture_shader_code(formula: "Formula") -> bytes:
    """What ``D3DXCreateTextureShader`` takes."""
    return encode(preshader_of(formula), TEXTURE_SHADER_VERSION)
