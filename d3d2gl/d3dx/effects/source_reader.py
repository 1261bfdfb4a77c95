"""Describes an effect from its checked HLSL. Every fault is found now, but shaders are compiled when first used."""

from collections.abc import Sequence
from typing import Any

from d3d2gl.d3dx.effects.conversions import packed
from d3d2gl.d3dx.effects.description import Description, Pass, Technique, Variable
from d3d2gl.d3dx.effects.names import D3DX_PARAMETER_ANNOTATION, D3DX_PARAMETER_SHARED
from d3d2gl.d3dx.effects.source_states import StateReader, described
from d3d2gl.d3dx.shaders.sources import source_errors
from d3d2gl.d3dx.shaders.types import Type
from d3d2gl.hlsl import Unit, checked, syntax
from d3d2gl.hlsl.jobs import run_job
from d3d2gl.source.files import Place


def read_source(unit: Unit, origin: str) -> Description:
    with source_errors():
        return run_job(Place(unit.files[0], 0), lambda: _Reader(unit).description(origin))


class _Reader:
    def __init__(self, unit: Unit) -> None:
        self._unit, self._states = unit, StateReader(unit)

    def description(self, origin: str) -> Description:
        unit = self._unit
        techniques = tuple(
            Technique(each.name, self._annotations(each), tuple(map(self._pass, each.passes)))
            for each in unit.techniques
        )
        # The techniques come first, since they may add parameters.
        parameters = self._variables(unit.parameters, 0) + self._variables(list(self._states.indexed_statics), 0)
        return Description(origin, parameters, techniques)

    def _pass(self, node: syntax.Pass) -> Pass:
        return Pass(node.name, self._annotations(node), self._states.assignments(node.states))

    def _annotations(self, owner: syntax.Technique | syntax.Pass | checked.Variable) -> tuple[Variable, ...]:
        return self._variables(self._unit.annotations(owner.annotations), D3DX_PARAMETER_ANNOTATION)

    def _variables(self, variables: Sequence[checked.Variable], flags: int) -> tuple[Variable, ...]:
        return tuple(self._variable(each, kind, flags) for each in variables if (kind := described(each.type)))

    def _variable(self, variable: checked.Variable, kind: Type, flags: int) -> Variable:
        default: Any = self._unit.default(variable)
        data, objects = bytearray(kind.size), {}
        for offset, leaf in kind.leaves() if default else ():
            if leaf.is_numeric:
                data[offset : offset + leaf.size] = packed(leaf.base, default[offset // 4 : (offset + leaf.size) // 4])
            elif (value := self._states.object(default[offset // 4], leaf.base)) is not None:
                objects[offset] = value
        flags |= D3DX_PARAMETER_SHARED * ("shared" in variable.modifiers)
        annotations = self._annotations(variable) if variable.annotations else ()
        return Variable(variable.name, variable.semantic, kind, bytes(data), objects, flags, annotations, bool(default))
