"""The intermediate form: static single assignment over scalar floats.

Calls are inlined and aggregates are taken apart, so all that is left is values, branches and loops. The scalars that
one vector operation of the source made stay together in an ``Instruction``, which becomes one instruction again.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from d3d2gl.bytecode.form import Register
from d3d2gl.hlsl.operations import Op
from d3d2gl.source.files import Place

if TYPE_CHECKING:
    from d3d2gl.hlsl.interface import Port
    from d3d2gl.hlsl.targets import Target

_NEG = Op.NEG  # Looking a member up takes longer than the rest of ``unsigned``.


@dataclass(slots=True, eq=False)
class Home:
    """What becomes one register."""

    register: Register | None = field(default=None, kw_only=True)


@dataclass(slots=True, eq=False)
class Unset(Home):
    """A variable that has no value yet."""

    name: str
    place: Place


@dataclass(slots=True, eq=False, repr=False)
class Value:
    op: Op
    operands: tuple[Operand, ...]
    home: Home
    """A ``neg`` shares its operand's, since any instruction can negate what it reads."""
    component: int = 0
    uses: int = 0
    negation: Value | None = None

    def move_to(self, home: Home) -> None:
        self.home = home
        if self.negation:
            self.negation.home = home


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
    span: tuple[Home, Home] | None = None
    """The first and the last register that a ``load`` may read."""
    saturates: bool = False
    """Its results are clamped to [0, 1]."""

    def columns(self) -> list[Components]:
        """The first operand of each result, then the second, and so on."""
        return list(zip(*[value.operands for value in self.results], strict=True))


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


@dataclass(slots=True, eq=False, repr=False)
class Code:
    """A whole shader."""

    name: str
    place: Place
    target: Target
    block: Block
    outputs: Sequence[Port]
    clipped: Operand
    """The pixel is dropped if this is negative."""

    def results(self) -> list[Operand]:
        return [self.clipped, *(value for port in self.outputs for value in port.values)]


MAX_ROUNDS = 255
"""Of one ``rep`` instruction."""


def instructions(block: Block) -> Iterator[Instruction]:
    """All of them in order, with the variables of loops."""
    for item in block:
        if isinstance(item, Instruction):
            yield item
        elif isinstance(item, Branch):
            yield from instructions(item.if_true + item.if_false)
        else:
            yield from instructions([*item.variables, *item.body])


def operands_of(item: Instruction | Branch | Loop) -> list[Operand]:
    """All that it reads, and all that is read within it."""
    if isinstance(item, Instruction):
        return [operand for value in item.results for operand in value.operands]
    if isinstance(item, Branch):
        return [item.condition, *(operand for each in item.if_true + item.if_false for operand in operands_of(each))]
    return [
        item.count,
        item.goes_on,
        *(operand for each in (*item.variables, *item.body) for operand in operands_of(each)),
    ]


def blocks(block: Block) -> Iterator[Block]:
    """This one, and all within it."""
    yield block
    for item in block:
        if not isinstance(item, Instruction):
            for inner in (item.if_true, item.if_false) if isinstance(item, Branch) else (item.body,):
                yield from blocks(inner)


def unknown() -> Value:
    return Value(Op.UNKNOWN, (), Home())


def or_zero(operand: Operand) -> Operand:
    """A variable that only some paths assign to holds zero on the others."""
    return 0.0 if isinstance(operand, Value) and isinstance(operand.home, Unset) else operand


def opaque(payload: Any, component: int = 0) -> Opaque:
    return Opaque(Op.OBJECT, (), Home(), component, payload=payload)


def unsigned(value: Value) -> Value:
    """Without its negation, if it has one."""
    inner = value.operands[0] if value.op is _NEG else value
    assert isinstance(inner, Value)
    return inner


def origin(operand: Operand) -> object:
    """Equal for operands that one source can supply: literals, or components of one register with one sign."""
    return (operand.home, operand.op) if isinstance(operand, Value) else None


def is_flag(operand: Operand) -> bool:
    """Whether it lies in a boolean register, which only ``if`` can read."""
    return isinstance(operand, Value) and unsigned(operand).op is Op.FLAG
