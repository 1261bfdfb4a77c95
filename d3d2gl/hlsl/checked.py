"""The checked tree: every name is resolved, every expression has a type, and every conversion is spelled out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from d3d2gl.hlsl import syntax
from d3d2gl.hlsl.operations import Op
from d3d2gl.hlsl.types import Type
from d3d2gl.source.files import Place, SourceError

if TYPE_CHECKING:
    from d3d2gl.hlsl.intrinsics import Formula
    from d3d2gl.hlsl.ir import Components


@dataclass(slots=True, eq=False)
class Variable:
    place: Place
    name: str
    type: Type
    modifiers: frozenset[str] = frozenset()
    semantic: str | None = None
    reservations: Sequence[syntax.Reservation] = ()
    annotations: Sequence[syntax.Declaration] = ()
    initializer: Expression | None = None
    is_global: bool = False
    """It outlives calls, as a static local does too."""
    serial: int = 0
    """Counts the declarations in a file."""

    @property
    def is_uniform(self) -> bool:
        return self.is_global and "static" not in self.modifiers

    @property
    def is_output(self) -> bool:
        return "out" in self.modifiers or "inout" in self.modifiers

    @property
    def is_input(self) -> bool:
        return "out" not in self.modifiers or "in" in self.modifiers


@dataclass(slots=True, eq=False)
class SideEffects:
    """What a piece of code may change outside itself. The dictionaries are ordered sets."""

    writes: dict[Variable, None] = field(default_factory=dict)
    calls: dict[Function, None] = field(default_factory=dict)
    reads_locals: bool = False
    sampler_count: int = 0
    """The length of the longest array of samplers that it indexes by a variable."""

    def reached_functions(self) -> list[Function]:
        """Not known before the end of the file, since a call may come before the function's body."""
        found, seen = list(self.calls), set(self.calls)
        for function in found:
            found += [callee for callee in function.effects.calls if callee not in seen]
            seen.update(function.effects.calls)
        return found

    def variables(self) -> list[Variable]:
        """Those that it writes, itself or through its calls."""
        by_calls = (variable for function in self.calls for variable in function.global_writes())
        return list(self.writes | dict.fromkeys(by_calls))


@dataclass(slots=True, eq=False)
class Function:
    place: Place
    name: str
    parameters: list[Variable]
    result: Variable
    """``return`` assigns to it."""
    body: Statement | None = None
    effects: SideEffects = field(default_factory=SideEffects)
    needs: set[Op] = field(default_factory=set)
    """The operations in its body that only some targets have."""
    reserved: dict[Variable, None] = field(default_factory=dict)
    """The variables with a ``register(...)`` that its body names."""
    is_static: bool = False
    may_lack_result: bool = False
    """That is an error only if its end can still be reached once the constants are known."""
    is_doubtful: bool = False
    """It has code that is wrong unless the constants remove it, such as ``&`` on variables."""
    later_feature: SourceError | None = None
    """What it uses of model 4. That is no error in a file whose Direct3D 9 shaders do not call it."""

    _global_writes: list[Variable] | None = None

    def global_writes(self) -> list[Variable]:
        if self._global_writes is None:
            self._global_writes = []  # In case it is recursive
            self._global_writes = [variable for variable in self.effects.variables() if variable.is_global]
        return self._global_writes

    def fault(self) -> SourceError | None:
        """Why it cannot be called."""
        if self.later_feature:
            return SourceError(self.later_feature.place, self.later_feature.cause)
        return None if self.body else SourceError(self.place, f"{self} is declared, but has no body")

    def __str__(self) -> str:
        return f"{self.name}({', '.join(str(parameter.type) for parameter in self.parameters)})"


# Expressions


@dataclass(slots=True, eq=False)
class Expression:
    place: Place
    type: Type


@dataclass(slots=True, eq=False)
class Constant(Expression):
    values: Components


@dataclass(slots=True, eq=False)
class Read(Expression):
    variable: Variable


@dataclass(slots=True, eq=False)
class Part(Expression):
    """Some of the operand's components: a field, a swizzle, a known element, a truncation or a repeated scalar."""

    operand: Expression
    indices: Sequence[int]


@dataclass(slots=True, eq=False)
class Element(Expression):
    """Of an array, vector or matrix, by an index that is computed."""

    operand: Expression
    index: Expression


@dataclass(slots=True, eq=False)
class Convert(Expression):
    """Changes the base type of each component."""

    operand: Expression


@dataclass(slots=True, eq=False)
class Join(Expression):
    items: list[Expression]


@dataclass(slots=True, eq=False)
class Operation(Expression):
    """An operator or an intrinsic function."""

    name: str
    formula: Formula
    operands: list[Expression]


@dataclass(slots=True, eq=False)
class Returned(Expression):
    """What an ``out`` parameter holds when its function returns."""


@dataclass(slots=True, eq=False)
class Assign(Expression):
    target: Expression
    value: Expression
    spelling: syntax.Expression | None
    """The target as the source has it."""
    value_first: bool = False
    """The target's indices are evaluated after the value."""
    yields_old_value: bool = False


@dataclass(slots=True, eq=False)
class Argument:
    value: Expression | None
    copy_back: Assign | None = None
    """From an ``out`` parameter, which is ``Returned`` there, to the argument."""


@dataclass(slots=True, eq=False)
class Call(Expression):
    function: Function
    arguments: list[Argument]


@dataclass(slots=True, eq=False)
class Series(Expression):
    """Evaluates each item, and has the value of the last."""

    items: list[Expression]


@dataclass(slots=True, eq=False)
class Combine(Expression):
    """The one sampler that stands for both objects of ``texture.Sample(sampler, ...)``."""

    sampler: Expression
    texture: Expression


@dataclass(slots=True, eq=False)
class Clip(Expression):
    """Drops the pixel if a component is negative."""

    operand: Expression


def has_side_effects(node: Expression) -> bool:
    """Any call is taken to have them."""
    match node:
        case Operation(operands=parts) | Join(items=parts):
            return any(map(has_side_effects, parts))
        case Convert() | Part():
            return has_side_effects(node.operand)
        case Element():
            return has_side_effects(node.operand) or has_side_effects(node.index)
    return not isinstance(node, (Read, Constant))


# Statements


@dataclass(slots=True, eq=False)
class Statement:
    place: Place


@dataclass(slots=True, eq=False)
class Block(Statement):
    statements: list[Statement]


@dataclass(slots=True, eq=False)
class Declare(Statement):
    variable: Variable


@dataclass(slots=True, eq=False)
class Evaluate(Statement):
    expression: Expression


@dataclass(slots=True, eq=False)
class If(Statement):
    condition: Expression
    if_true: Statement
    if_false: Statement | None
    hint: str | None
    """``branch`` or ``flatten``."""
    effects: SideEffects


@dataclass(slots=True, eq=False)
class Loop(Statement):
    condition: Expression
    step: Expression | None
    body: Statement
    tests_first: bool
    hint: str | None
    """``loop`` or ``unroll``."""
    limit: int | None
    """The ``n`` of ``[unroll(n)]``."""
    effects: SideEffects
    body_effects: SideEffects


@dataclass(slots=True, eq=False)
class Switch(Statement):
    """Its cases have become ``If`` statements, so all that is left is a block that ``break`` leaves."""

    body: Block
    effects: SideEffects


@dataclass(slots=True, eq=False)
class Jump(Statement):
    keyword: str
    """``return``, ``break`` or ``continue``."""
