"""The syntax tree: what the source says, before any name or type has been looked up."""

from __future__ import annotations

from dataclasses import dataclass

from d3d2gl.source.files import Place


@dataclass(slots=True, eq=False)
class Node:
    place: Place


class Expression(Node):
    __slots__ = ()


class Statement(Node):
    __slots__ = ()


@dataclass(slots=True, eq=False)
class TypeName(Node):
    name: str
    modifiers: frozenset[str]
    """All the words before it, such as ``static``, ``const`` and ``out``."""
    arguments: list[TypeName | Expression]
    """As in ``vector<float, 3>``."""
    definition: StructDefinition | None
    packs_rows: bool | None
    """What ``#pragma pack_matrix`` last said."""


# Expressions


@dataclass(slots=True, eq=False)
class Literal(Expression):
    value: float
    base: str


@dataclass(slots=True, eq=False)
class String(Expression):
    value: str


@dataclass(slots=True, eq=False)
class Name(Expression):
    name: str


@dataclass(slots=True, eq=False)
class Unary(Expression):
    operator: str
    operand: Expression


@dataclass(slots=True, eq=False)
class Increment(Expression):
    operator: str
    """``+`` or ``-``."""
    target: Expression
    is_postfix: bool


@dataclass(slots=True, eq=False)
class Binary(Expression):
    operator: str
    """The comma too."""
    left: Expression
    right: Expression


@dataclass(slots=True, eq=False)
class Assignment(Expression):
    operator: str
    """What precedes the ``=``, if anything."""
    target: Expression
    value: Expression


@dataclass(slots=True, eq=False)
class Conditional(Expression):
    condition: Expression
    if_true: Expression
    if_false: Expression


@dataclass(slots=True, eq=False)
class Cast(Expression):
    type: TypeName
    dimensions: list[Expression | None]
    operand: Expression


@dataclass(slots=True, eq=False)
class Constructor(Expression):
    type: TypeName
    arguments: list[Expression]


@dataclass(slots=True, eq=False)
class Call(Expression):
    name: str
    arguments: list[Expression]
    receiver: Expression | None = None
    """The object whose method is called."""


@dataclass(slots=True, eq=False)
class Member(Expression):
    """A field or a swizzle."""

    operand: Expression
    name: str


@dataclass(slots=True, eq=False)
class Index(Expression):
    operand: Expression
    index: Expression


@dataclass(slots=True, eq=False)
class InitializerList(Expression):
    items: list[Expression]


# Declarations


@dataclass(slots=True, eq=False)
class Reservation(Node):
    """``register(vs, c4)``."""

    profile: str | None
    bank: str
    number: int


@dataclass(slots=True, eq=False)
class Declarator(Node):
    name: str
    dimensions: list[Expression | None]
    """None stands for ``[]``."""
    semantic: str | None
    reservations: list[Reservation]
    annotations: list[Declaration]
    initializer: Expression | None


@dataclass(slots=True, eq=False)
class Declaration(Statement):
    """Of variables, fields or a parameter or, with the modifier ``typedef``, of types."""

    type: TypeName
    declarators: list[Declarator]


@dataclass(slots=True, eq=False)
class Function(Node):
    name: str
    result: TypeName
    parameters: list[Declaration]
    semantic: str | None
    body: Block | None


@dataclass(slots=True, eq=False)
class StructDefinition(Node):
    base: str | None
    fields: list[Declaration]
    methods: list[Function]


@dataclass(slots=True, eq=False)
class Namespace(Node):
    name: str
    items: list[Item]


# Statements

Attributes = dict[str, list[Expression]]
"""Such as ``[unroll(4)]``, by their names in lower case."""


@dataclass(slots=True, eq=False)
class Block(Statement):
    statements: list[Statement]


@dataclass(slots=True, eq=False)
class Evaluate(Statement):
    expression: Expression


@dataclass(slots=True, eq=False)
class If(Statement):
    attributes: Attributes
    condition: Expression
    if_true: Statement
    if_false: Statement | None


@dataclass(slots=True, eq=False)
class Loop(Statement):
    """``for``, ``while`` or ``do``."""

    attributes: Attributes
    start: Statement | None
    condition: Expression | None
    step: Expression | None
    body: Statement
    tests_first: bool = True


@dataclass(slots=True, eq=False)
class Case(Node):
    labels: list[Expression | None]
    """None stands for ``default``."""
    statements: list[Statement]


@dataclass(slots=True, eq=False)
class Switch(Statement):
    attributes: Attributes
    selector: Expression
    cases: list[Case]


@dataclass(slots=True, eq=False)
class Jump(Statement):
    keyword: str
    """``return``, ``break``, ``continue`` or ``discard``."""
    value: Expression | None = None


# Effects


@dataclass(slots=True, eq=False)
class State(Node):
    name: str
    index: Expression | None
    value: Expression


@dataclass(slots=True, eq=False)
class StateBlock(Expression):
    """``sampler_state { ... }``."""

    states: list[State]


@dataclass(slots=True, eq=False)
class Reference(Expression):
    """A state's value in angle brackets."""

    target: Expression


@dataclass(slots=True, eq=False)
class Compile(Expression):
    profile: str
    function: str
    arguments: list[Expression]


@dataclass(slots=True, eq=False)
class Assembly(Expression):
    text: str
    """Preprocessed, with its line breaks. Its first line is that of ``place``."""


@dataclass(slots=True, eq=False)
class Pass(Node):
    name: str | None
    annotations: list[Declaration]
    states: list[State]


@dataclass(slots=True, eq=False)
class Technique(Node):
    name: str | None
    annotations: list[Declaration]
    passes: list[Pass]


Item = Declaration | Function | Namespace | Technique
"""What a file is made of."""
