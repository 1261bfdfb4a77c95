"""Lowers statements, and inlines calls."""

from __future__ import annotations

import contextlib
from abc import abstractmethod

from d3d2gl.hlsl import checked
from d3d2gl.hlsl.builder import Builder
from d3d2gl.hlsl.folding import negated
from d3d2gl.hlsl.ir import Components, Operand, Unset, Value, is_flag
from d3d2gl.hlsl.lowering.expressions import ExpressionLowering
from d3d2gl.hlsl.lowering.flow import Region
from d3d2gl.hlsl.operations import Op
from d3d2gl.hlsl.types import BOOL
from d3d2gl.hlsl.uniforms import Uniforms
from d3d2gl.source.files import Place, SourceError

_MAX_SKIPS = 8
"""How many early exits in one block get a branch around the rest."""


class StatementLowering(ExpressionLowering):
    def __init__(self, builder: Builder, uniforms: Uniforms) -> None:
        super().__init__(builder, uniforms)
        self._calls: set[checked.Function] = set()

    @abstractmethod
    def loop(self, node: checked.Loop) -> None: ...

    def run(self, function: checked.Function, arguments: list[Components | None], place: Place) -> Components:
        if fault := function.fault():
            raise fault
        if function in self._calls:
            raise SourceError(place, f"{function.name} calls itself; HLSL has no recursion")
        unset = {}
        for variable, values in zip((*function.parameters, function.result), (*arguments, None), strict=True):
            if values is None and variable.is_output:
                values = unset[variable] = self.unset(variable)
            self.values[variable] = values or (0.0,) * variable.type.size
        lasting = [
            variable
            for variable in self.written_by(function.effects)
            if variable.is_output or variable not in function.parameters
        ]
        self._calls.add(function)
        with self.region(Region("return", lasting)):
            self.execute(function.body)
            if self.is_reachable and function.may_lack_result:
                raise SourceError(function.place, f"not every path through {function.name} returns a value")
        self._calls.remove(function)
        for variable, values in unset.items():
            if values and isinstance(values[0], Value) and values[0] in self.values[variable]:
                raise SourceError(
                    variable.place, f"{function.name} does not set all of its out parameter '{variable.name}'"
                )
        return self.values[function.result]

    def unset(self, variable: checked.Variable) -> Components:
        """In a shader, it is a mistake for the result to depend on these."""
        is_shader = self.builder.target.profiles
        return (Value(Op.UNSET, (), Unset(variable.name, variable.place)) if is_shader else 0.0,) * variable.type.size

    def execute(self, node: checked.Statement | None) -> None:
        if node is None:
            return
        self.builder.place = node.place
        self.builder.spend()
        match node:
            case checked.Evaluate():
                self.evaluate(node.expression)
            case checked.Declare(variable=variable) if variable.initializer:
                self.values[variable] = values = self.evaluate(variable.initializer)
                self.computed(node.place, variable.name, variable.type, values)
            case checked.Declare(variable=variable):
                self.builder.spend(variable.type.size // 256)
                self.values[variable] = self.unset(variable)
            case checked.Block():
                self._block(node)
            case checked.If():
                self._if(node)
            case checked.Jump():
                self.jump(node.keyword)
            case checked.Loop():
                self.loop(node)
            case checked.Switch():
                with self.region(Region("break", self.written_by(node.effects))):
                    self.execute(node.body)

    def _block(self, node: checked.Block) -> None:
        first_exit, skips = len(self.exits), 0
        with contextlib.ExitStack() as branches:
            for statement in node.statements:
                if not self.is_reachable:
                    break
                if len(self.exits) > first_exit and skips < _MAX_SKIPS:
                    branches.enter_context(self.unless_left(first_exit))
                    first_exit, skips = len(self.exits), skips + 1
                self.execute(statement)
                self.combine_exits(first_exit)

    def _if(self, node: checked.If) -> None:
        test, sides = node.condition, [node.if_true, node.if_false]
        is_negated = isinstance(test, checked.Operation) and test.name == "!"
        if isinstance(test, checked.Operation) and is_negated:
            test, sides = test.operands[0], sides[::-1]
        condition: Operand = self.evaluate(test)[0]
        shown = self.builder.choose(condition, 0.0, 1.0) if is_negated else condition
        self.computed(node.place, "if", BOOL, (shown,))
        if not isinstance(condition, Value):
            self.execute(sides[0] if condition else sides[1])
            return
        if condition.op is Op.CMP and is_flag(condition.operands[0]) and condition.operands[1:] == (0.0, 1.0):
            condition = negated(condition.operands[0])
        elif node.hint != "flatten":
            condition = self.uniforms.as_flag(condition) or condition
        assert isinstance(condition, Value)
        lowerings = [lambda: self.execute(sides[0]), lambda: self.execute(sides[1])]
        self.branch(condition, lowerings, self.written_by(node.effects), node.hint)
