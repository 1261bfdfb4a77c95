"""The intermediate form: static single assignment over scalar floats.

Calls are inlined and aggregates are taken apart, so all that is left is values, branches and loops. The scalars that
one vector operation of the source made stay together in an ``Instruction``, which becomes one instruction again.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from d3d2gl.bytecode.form import Register
from d3d2gl.hlsl.operations import Op
from d3d2gl.source.files import Place


@dataclass(slots=True, eq=False)
class Home:
    """What becomes one register."""

    register: Register | None = field(default=None, kw_only=True)


@dataclass(slots=True, eq=False, repr=False)
class Value:
    op: Op
    operands: tuple[Operand, ...]
    home: Home
    """A ``neg`` shares its operand's, since any instruction can negate what it reads."""
    component: int = 0
    uses: int = 0
    negation: Value | None = None


@dataclass(slots=True, eq=False, repr=False)
class Opaque(Value):
    """A string, a texture or a shader: it can be copied, but not computed with."""

    payload: Any = None


Operand = Value | float
Components = tuple[Operand, ...]


@dataclass(slots=True, eq=False, repr=False)
class Instruction(Home):
    op: Op
    results: list[Value]
    """Up to four."""
    within: Branch | Loop | None
    place: Place
    is_whole: bool = False
    """The results have the same operands and fixed components, as a texel's have. Otherwise each stands alone."""
    span: tuple[Home, Home] | None = None
    """The first and the last register that a ``load`` may read."""


@dataclass(slots=True, eq=False, repr=False)
class Branch:
    """Only saves work. A ``cmp`` after it chooses between the results, so running both sides is always right too."""

    condition: Value
    hint: str | None
    within: Branch | Loop | None
    if_true: Block = field(default_factory=list)
    if_false: Block = field(default_factory=list)


@dataclass(slots=True, eq=False, repr=False)
class Loop:
    """Runs its body ``count`` times, or until ``goes_on`` is zero when a round starts.

    A count above ``MAX_ROUNDS`` stands for the square of that.
    """

    count: Operand
    within: Branch | Loop | None
    place: Place
    goes_on: Operand = 1.0
    variables: list[Instruction] = field(default_factory=list)
    """Their results are ``carried``, and keep their values after the loop."""
    body: Block = field(default_factory=list)


Block = list[Instruction | Branch | Loop]

MAX_ROUNDS = 255
"""Of one ``rep`` instruction."""


def unknown() -> Value:
    return Value(Op.UNKNOWN, (), Home())


def opaque(payload: Any, component: int = 0) -> Opaque:
    return Opaque(Op.OBJECT, (), Home(), component, payload=payload)


def unsigned(value: Value) -> Value:
    """Without its negation, if it has one."""
    inner = value.operands[0] if value.op is Op.NEG else value
    assert isinstance(inner, Value)
    return inner


def is_flag(operand: Operand) -> bool:
    """Whether it lies in a boolean register, which only ``if`` can read."""
    return isinstance(operand, Value) and unsigned(operand).op is Op.FLAG
