"""Checks statements, functions and whole files."""

import itertools
from typing import Self

from d3d2gl.hlsl import syntax
from d3d2gl.hlsl.checked import (
    Block,
    Clip,
    Constant,
    Declare,
    Evaluate,
    Expression,
    Function,
    If,
    Jump,
    Loop,
    Read,
    Statement,
    Switch,
    Variable,
)
from d3d2gl.hlsl.checking.conversions import part
from d3d2gl.hlsl.checking.declarations import DeclarationChecker
from d3d2gl.hlsl.checking.expressions import root_of
from d3d2gl.hlsl.checking.modifiers import check_modifiers
from d3d2gl.hlsl.checking.scopes import LaterFeature
from d3d2gl.hlsl.operations import Op
from d3d2gl.hlsl.types import BOOL, FLOAT, INT, VOID, Struct
from d3d2gl.source.files import SourceError

MAX_ERRORS = 20

_ATTRIBUTES = {
    syntax.If: ("branch", "flatten"),
    syntax.Loop: ("unroll", "loop", "fastopt", "allow_uav_condition"),
    syntax.Switch: ("branch", "flatten", "forcecase", "call"),
}


class Checker(DeclarationChecker):
    def __init__(self, packs_rows: bool) -> None:
        super().__init__(packs_rows)
        self.techniques: list[syntax.Technique] = []
        self._errors: list[SourceError] = []
        self._jumps: tuple[str, ...] = ()
        """Which of ``break`` and ``continue`` are allowed here."""

    def check_file(self, items: list[syntax.Item]) -> Self:
        """Raises the first error of each function together. An error outside a function ends the checking."""
        try:
            self._items(items)
            for member in self.undefined_members.values():
                raise SourceError(member.place, f"'{member.name}' needs a value, here or outside its structure")
        except SourceError as error:
            self._errors.append(error)
        if self._errors:
            self._errors[0].others = self._errors[1:]
            raise self._errors[0]
        return self

    def _items(self, items: list[syntax.Item]) -> None:
        for item in items:
            match item:
                case syntax.Declaration():
                    self.declare(item)
                case syntax.Function():
                    self._define(item, self._owner_of(item))
                case syntax.Namespace():
                    with self.within(f"{self.namespace}{item.name}::"):
                        self._items(item.items)
                case syntax.Technique():
                    self.techniques.append(item)
                    for notes in (item.annotations, *(each.annotations for each in item.passes)):
                        self.annotations(notes)

    def _owner_of(self, node: syntax.Function) -> Struct | None:
        owner = self.find(node.name.rpartition("::")[0])
        return owner if isinstance(owner, Struct) and "static" not in node.result.modifiers else None

    def define_methods(self, owner: Struct, methods: list[syntax.Function]) -> None:
        for method in methods:
            self.methods[owner].pop(method.name, None)  # It hides an inherited one.
        with self.within(f"{self.namespace}{owner.name}::"):
            for has_body in (False, True):  # A method may call a later one.
                for method in methods:
                    self._define(method, None if "static" in method.result.modifiers else owner, has_body)

    def _define(self, node: syntax.Function, owner: Struct | None, with_body: bool = True) -> None:
        check_modifiers(node.result, "function")
        if self.at_top_level and not owner and isinstance(self.declared_here(node.name), Variable):
            raise SourceError(node.place, f"'{node.name}' is already the name of a variable")
        if self.is_type_name(node.name) and node.name[-1].isdigit():
            raise SourceError(node.place, f"'{node.name}' is already the name of a type")
        result = self.numbered(Variable(node.place, "return", self.resolve_type(node.result), semantic=node.semantic))
        if result.type == VOID and node.semantic:
            raise SourceError(node.place, "a void function cannot have a semantic")
        if owner:
            overloads = self.methods[owner].setdefault(node.name.rpartition("::")[2], [])
        else:
            overloads = self.functions.setdefault(self.namespace + node.name, [])
        with self.scope():
            parameters = [self._this(node, owner)] if owner else []
            with self.scope():
                parameters += [self.parameter(parameter) for parameter in node.parameters]
                _check_defaults(parameters)
                body = node.body if with_body else None
                function = _merged(overloads, Function(node.place, node.name, parameters, result), body is not None)
                if body:
                    function.is_static = "static" in node.result.modifiers
                    scope, colons, _ = node.name.rpartition("::")  # Outside its structure, it sees the static members.
                    with self.within(self.namespace + scope + colons):
                        self._body(function, body)

    def _this(self, node: syntax.Function, owner: Struct) -> Variable:
        this = self.numbered(Variable(node.place, "this", owner, frozenset({"inout"})))
        self.bind("this", this)
        for member in owner.fields:
            indices = range(member.offset, member.offset + member.type.size)
            self.bind(member.name, part(Read(node.place, owner, this), member.type, indices))
        return this

    def _body(self, function: Function, body: syntax.Block) -> None:
        outer = self.function, self._jumps
        self.function, self._jumps = function, ()
        try:
            with self.side_effects() as function.effects:
                # Its outermost variables share the parameters' scope.
                function.body = Block(body.place, [self._statement(each) for each in body.statements])
            function.may_lack_result = function.result.type != VOID and None in _ways_out(function.body)
        except LaterFeature as error:
            function.later_feature = error
        except SourceError as error:
            if len(self._errors) + 1 >= MAX_ERRORS:
                raise
            self._errors.append(error)
        self.function, self._jumps = outer

    def _statement(self, node: syntax.Statement) -> Statement:
        match node:
            case syntax.Evaluate():
                return Evaluate(node.place, self.expression(node.expression))
            case syntax.Declaration():
                return self._declaration(node)
            case syntax.Block():
                with self.scope():
                    return Block(node.place, [self._statement(each) for each in node.statements])
            case syntax.If():
                return self._if(node)
            case syntax.Loop():
                return self._loop(node)
            case syntax.Switch():
                return self._switch(node)
        assert isinstance(node, syntax.Jump)
        return self._jump(node)

    def _declaration(self, node: syntax.Declaration, starts_loop: bool = False) -> Statement:
        statements: list[Statement] = []
        statements += [Declare(each.place, each) for each in self.declare(node, starts_loop) if not each.is_global]
        return statements[0] if len(statements) == 1 else Block(node.place, statements)

    def _hint(self, node: syntax.If | syntax.Loop | syntax.Switch) -> str | None:
        known = _ATTRIBUTES[type(node)]
        for name in node.attributes.keys() - known:
            self.warn(node.place, f"the attribute [{name}] means nothing here")
        hints = [name for name in known[:2] if name in node.attributes]
        if len(hints) > 1:
            raise SourceError(node.place, f"[{hints[0]}] and [{hints[1]}] exclude each other")
        return hints[0] if hints else None

    def _if(self, node: syntax.If) -> Statement:
        condition = self.condition(node.condition)
        with self.side_effects() as effects:
            if_true = self._statement(node.if_true)
            if_false = self._statement(node.if_false) if node.if_false else None
        return If(node.place, condition, if_true, if_false, self._hint(node), effects)

    def _loop(self, node: syntax.Loop) -> Statement:
        start = []
        if isinstance(node.start, syntax.Declaration):
            start = [self._declaration(node.start, starts_loop=True)]
        elif node.start:
            start = [self._statement(node.start)]
        limits = [self.whole_number(each, "the count of [unroll]") for each in node.attributes.get("unroll", ())]
        outer, self._jumps = self._jumps, ("break", "continue")
        with self.side_effects() as effects:
            condition = self.condition(node.condition) if node.condition else Constant(node.place, BOOL, (1.0,))
            step = self.expression(node.step) if node.step else None
            with self.side_effects() as body_effects:
                body = self._statement(node.body)
        self._jumps = outer
        limit = limits[0] if limits and limits[0] > 0 else None
        loop = Loop(node.place, condition, step, body, node.tests_first, self._hint(node), limit, effects, body_effects)
        return Block(node.place, [*start, loop])

    def _switch(self, node: syntax.Switch) -> Statement:
        value = self.convert(self.expression(node.selector), INT, "a switch")
        selector = self.numbered(Variable(node.place, "switch", INT, initializer=value))
        tests: dict[float | None, Expression] = {}
        labels = [[self._label(case, label, selector, tests) for label in case.labels] for case in node.cases]
        outer, self._jumps = self._jumps, ("break", *self._jumps)
        arms: list[Statement] = []
        default: list[Statement] = []
        with self.scope(), self.side_effects() as effects:
            for case, keys in zip(node.cases, labels, strict=True):
                with self.side_effects() as arm_effects:
                    arm = Block(case.place, [self._statement(each) for each in case.statements])
                if None in _ways_out(arm) and case is not node.cases[-1]:
                    raise SourceError(case.place, "a case that has statements must end in break or return")
                arm.statements.append(Jump(case.place, "break"))
                if None in keys:
                    default = [arm]
                    continue
                test = tests[keys[0]]
                for key in keys[1:]:
                    test = self.binary(case.place, "||", test, tests[key])
                arms.append(If(case.place, test, arm, None, self._hint(node), arm_effects))
        self._jumps = outer
        return Switch(node.place, Block(node.place, [Declare(node.place, selector), *arms, *default]), effects)

    def _label(
        self,
        case: syntax.Case,
        label: syntax.Expression | None,
        selector: Variable,
        tests: dict[float | None, Expression],
    ) -> float | None:
        """Adds the label's test to ``tests``, and returns its key there."""
        key = float(self.whole_number(label, "a case")) if label else None
        if key in tests:
            raise SourceError(case.place, "the switch already has this case")
        number = Constant(case.place, INT, (key or 0.0,))
        tests[key] = self.binary(case.place, "==", Read(case.place, INT, selector), number)
        return key

    def _jump(self, node: syntax.Jump) -> Statement:
        assert self.function
        place, name, result = node.place, self.function.name, self.function.result
        if node.keyword == "discard":
            self.note_need(Op.TEXKILL)
            return Evaluate(place, Clip(place, VOID, Constant(place, FLOAT, (-1.0,))))
        if node.keyword not in ("return", *self._jumps):
            raise SourceError(place, f"'{node.keyword}' is outside any loop")
        jump = Jump(place, node.keyword)
        if node.keyword != "return" or (not node.value and result.type == VOID):
            return jump
        if not node.value:
            raise SourceError(place, f"{name} must return {result.type}")
        value = self.convert(self.expression(node.value), result.type, f"the result of {name}")
        copy = self.assign(place, Read(place, result.type, result), value, syntax.Name(place, "return"))
        return Block(place, [Evaluate(place, copy), jump])


def _check_defaults(parameters: list[Variable]) -> None:
    """An entry point's uniforms may have defaults anywhere, since ``compile`` counts only those."""
    plain = [each for each in parameters if "uniform" not in each.modifiers and not each.semantic]
    for earlier, later in itertools.pairwise(plain):
        if earlier.initializer and not later.initializer:
            raise SourceError(later.place, f"'{later.name}' needs a default, since '{earlier.name}' before it has one")


def _merged(overloads: list[Function], new: Function, has_body: bool) -> Function:
    """Adds a function to its overloads. If it has been declared before, calls have that record, so it stays."""
    kinds = [parameter.type for parameter in new.parameters]
    earlier = next((each for each in overloads if [parameter.type for parameter in each.parameters] == kinds), None)
    if not earlier:
        overloads.append(new)
        return new
    if earlier.result.type != new.result.type:
        raise SourceError(new.place, f"{new} was declared before to return {earlier.result.type}")
    if has_body:
        if earlier.body:
            raise SourceError(new.place, f"{new} is defined twice")
        for old, parameter in zip(earlier.parameters, new.parameters, strict=True):
            parameter.initializer = parameter.initializer or old.initializer
        new.result.semantic = new.result.semantic or earlier.result.semantic
        earlier.place, earlier.parameters, earlier.result = new.place, new.parameters, new.result
    return earlier


def _ways_out(statement: Statement | None) -> set[str | None]:
    """The jumps by which it may be left, and None if its end can be reached."""
    match statement:
        case Jump():
            return {statement.keyword}
        case Evaluate(expression=Clip(operand=Constant(values=(-1.0,)))):
            return {"return"}
        case If(condition=Constant(values=(value,))):
            return _ways_out(statement.if_true if value else statement.if_false)
        case If():
            return _ways_out(statement.if_true) | _ways_out(statement.if_false)
        case Block():
            ways: set[str | None] = {None}
            for each in statement.statements:
                ways = ways - {None} | _ways_out(each) if None in ways else ways
            return ways
        case Switch():
            return {None if way == "break" else way for way in _ways_out(statement.body)}
        case Loop():
            ways = _ways_out(statement.body)
            is_tested = statement.tests_first or ways & {None, "continue"}
            ends = "break" in ways or (is_tested and not isinstance(root_of(statement.condition), Constant))
            return ways & {"return"} | ({None} if ends else set())
    return {None}
