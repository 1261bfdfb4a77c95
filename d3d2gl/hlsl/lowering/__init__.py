"""Turns the checked tree into the intermediate form, by running it on values that may not be known yet.

Each module's class extends the one before: ``flow``, ``expressions``, ``statements`` and ``loops``. The classes here
differ in what a global variable holds at first.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from d3d2gl.bytecode.form import Bank
from d3d2gl.hlsl import ir
from d3d2gl.hlsl.builder import Builder
from d3d2gl.hlsl.checked import Expression, Variable
from d3d2gl.hlsl.ir import Components, Opaque, Value
from d3d2gl.hlsl.lowering.loops import LoopLowering
from d3d2gl.hlsl.targets import CPU, Target
from d3d2gl.hlsl.types import Numeric, component_types
from d3d2gl.hlsl.uniforms import Uniforms
from d3d2gl.source.files import Place


class Globals(NamedTuple):
    """A file's global variables."""

    reserving: list[Variable]
    """The uniforms with a ``register(...)``."""
    eager_statics: list[Variable]
    """Those whose initialisers have side effects, and so must run even if nothing reads them."""
    literals: Mapping[Variable, Components]
    """The values of uniforms that are to be compiled as constants."""


class Evaluator(LoopLowering):
    """Evaluates initialisers when they are first needed. ``given`` has the values of other variables, or None."""

    def __init__(self, uniforms: Uniforms, place: Place, given: Callable[[Variable], Components | None]) -> None:
        super().__init__(Builder(uniforms.target, place), uniforms)
        self._given = given

    def first_value(self, variable: Variable) -> Components:
        if (values := self._given(variable)) is not None:
            return values
        if variable.initializer:
            return self.evaluate(variable.initializer)
        return tuple(0.0 if isinstance(kind, Numeric) else ir.opaque(None) for kind in component_types(variable.type))


class ShaderLowering(LoopLowering):
    """Statics are initialised in a prologue, so that their values are there on every path."""

    def __init__(self, target: Target, place: Place, variables: Globals) -> None:
        super().__init__(Builder(target, place), Uniforms(target))
        self._literals = variables.literals
        self.prologue = Evaluator(self.uniforms, place, self._uniform)
        for variable in variables.eager_statics:
            self.prologue.read(variable)

    def _uniform(self, variable: Variable) -> Components | None:
        if not variable.is_uniform or variable in self._literals:
            return self._literals.get(variable)
        self.builder.spend(variable.type.size // 4)
        values = self.uniforms.components(variable)
        if self.uniforms.reservations(variable).keys() != {Bank.BOOL}:
            return values
        # The application will set only the register that it named, so arithmetic must start from there too.
        flags = [self.uniforms.as_flag(value) for value in values]
        choose = self.prologue.builder.choose
        return tuple(choose(flag, 1.0, 0.0) if flag else value for flag, value in zip(flags, values, strict=True))

    def first_value(self, variable: Variable) -> Components:
        if variable.is_global:
            return self.prologue.read(variable)
        # The compiler's own variables have no serial. One of the source's is being read in its own initialiser.
        return self.unset(variable) if variable.serial else super().first_value(variable)

    def code(self) -> ir.Block:
        return self.prologue.builder.block + self.builder.block


def constant_value(expression: Expression) -> Components | None:
    """Its components, if it depends on nothing but ``const`` variables."""

    def given(variable: Variable) -> Components | None:
        is_known = not variable.name or ("const" in variable.modifiers and variable.initializer)
        return None if is_known else (ir.unknown(),) * variable.type.size

    return known(Evaluator(Uniforms(CPU), expression.place, given).evaluate(expression))


def known(values: Components) -> Components | None:
    return None if any(isinstance(value, Value) and not isinstance(value, Opaque) for value in values) else values
