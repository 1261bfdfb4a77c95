"""Makes preshaders of the formulas that the HLSL compiler gives for states and texture shaders."""

from typing import TYPE_CHECKING

from d3d2gl.d3dx.effects.preshader import TEXTURE_SHADER_VERSION, Preshader, Table, encode

if TYPE_CHECKING:
    from d3d2gl.hlsl.formula import Formula, Operand


def preshader_of(formula: "Formula") -> tuple[Preshader, list[int]]:
    """The preshader, and the nodes of its results."""
    graph, terms = Preshader(formula.table), list[int]()

    def node(operand: "Operand") -> int:
        if operand.kind == "term":
            return terms[int(operand.value)]
        return graph.node(operand.kind, float(operand.value) if operand.kind == "literal" else int(operand.value))

    for term in formula.terms:
        terms.append(graph.node(term.op, *map(node, term.operands)))
    graph.results = {(Table.FLOAT_RESULT, offset): node(result) for offset, result in enumerate(formula.results)}
    return graph, list(graph.results.values())


def texture_shader_code(formula: "Formula") -> bytes:
    """What ``D3DXCreateTextureShader`` takes."""
    return encode(preshader_of(formula)[0], TEXTURE_SHADER_VERSION)
