"""Checks expressions."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence

from d3d2gl.hlsl import operators, syntax
from d3d2gl.hlsl.checked import (
    Assign,
    Constant,
    Convert,
    Element,
    Expression,
    Join,
    Operation,
    Part,
    Read,
    Series,
    Variable,
    has_side_effects,
)
from d3d2gl.hlsl.checking.conversions import Conversions, part
from d3d2gl.hlsl.checking.modifiers import check_modifiers
from d3d2gl.hlsl.checking.scopes import LaterFeature
from d3d2gl.hlsl.ir import opaque
from d3d2gl.hlsl.lanes import Lanes
from d3d2gl.hlsl.types import BOOL, INT, NULL, SAMPLER, STRING, Array, Numeric, Object, Struct, Type, numeric, vector
from d3d2gl.source.files import Place, SourceError

_MATRIX_SWIZZLES = ((re.compile(r"(?:_m[0-3][0-3]){1,4}"), 0), (re.compile(r"(?:_[1-4][1-4]){1,4}"), 1))


class ExpressionChecker(Conversions, ABC):
    @abstractmethod
    def call(self, node: syntax.Call) -> Expression: ...

    @abstractmethod
    def resolve_type(self, name: syntax.TypeName, dimensions: Sequence[syntax.Expression | None] = ()) -> Type: ...

    def expression(self, node: syntax.Expression) -> Expression:
        match node:
            case syntax.Name():
                return self._name(node)
            case syntax.Literal():
                return Constant(node.place, numeric(node.base), (node.value,))
            case syntax.Binary(operator=","):
                items = [self.expression(node.left), self.expression(node.right)]
                return Series(node.place, items[1].type, items)
            case syntax.Binary():
                return self.binary(node.place, node.operator, self.expression(node.left), self.expression(node.right))
            case syntax.Member():
                return self._member(node, self.expression(node.operand))
            case syntax.Call():
                return self.call(node)
            case syntax.Assignment():
                return self._assignment(node, self.expression(node.target), self.expression(node.value))
            case syntax.Constructor():
                return self._constructor(node)
            case syntax.Unary():
                return self._unary(node, self.expression(node.operand))
            case syntax.Index():
                return self._index(node, self.expression(node.operand), self.expression(node.index))
            case syntax.Conditional():
                return self._conditional(node)
            case syntax.Cast():
                check_modifiers(node.type, "cast")
                kind = self.resolve_type(node.type, node.dimensions)
                return self.convert(self.expression(node.operand), kind, is_cast=True)
            case syntax.Increment():
                step = self._update(node, self.expression(node.target), Constant(node.place, INT, (1.0,)))
                step.yields_old_value, step.value_first = node.is_postfix, True
                return step
            case syntax.Reference():
                return self.expression(node.target)
            case syntax.InitializerList():
                raise SourceError(node.place, "a list in braces can only initialise a variable")
        return Constant(node.place, _object_type(node), (opaque(node),))

    def condition(self, node: syntax.Expression) -> Expression:
        value = self.expression(node)
        if self.number(value, "a condition").size > 1:
            raise SourceError(node.place, f"a condition must be a scalar, not {value.type}; use any() or all()")
        return self.convert(value, BOOL)

    def _name(self, node: syntax.Name) -> Expression:
        meaning = self.find(node.name)
        if isinstance(meaning, Variable):
            self.note_read(meaning)
            return Read(node.place, meaning.type, meaning)
        if isinstance(meaning, Expression):
            return meaning
        if node.name == "NULL":
            return Constant(node.place, NULL, (opaque(None),))
        if meaning or self.is_type_name(node.name):
            raise SourceError(node.place, f"'{node.name}' is a type, where a value is needed")
        raise self.unknown_name(node.place, "undeclared identifier", node.name)

    @abstractmethod
    def is_type_name(self, name: str) -> bool: ...

    def _unary(self, node: syntax.Unary, operand: Expression) -> Expression:
        kind = self.number(operand, f"'{node.operator}'")
        if node.operator == "~" and not kind.is_integer:
            raise SourceError(node.place, f"'~' needs a whole number, not {kind}")
        if node.operator == "~" and not isinstance(operand, Constant):
            self.note_doubt()
        if node.operator == "!" or kind.base == "bool":
            kind = kind.with_base("bool" if node.operator == "!" else "int")
        return Operation(node.place, kind, node.operator, operators.UNARY[node.operator], [self.convert(operand, kind)])

    def binary(self, place: Place, symbol: str, left: Expression, right: Expression) -> Expression:
        kind = self.common_type((left, right), place, f"'{symbol}'")
        if symbol in operators.LOGICAL:
            result = kind = kind.with_base("bool")
            formula = operators.LOGICAL[symbol]
        elif symbol in operators.COMPARISONS:
            result, formula = kind.with_base("bool"), operators.COMPARISONS[symbol]
        else:
            result = kind = kind.with_base("int") if kind.base == "bool" else kind
            table = operators.WHOLE_ARITHMETIC | operators.BITWISE if kind.is_integer else operators.ARITHMETIC
            if symbol not in table:
                raise SourceError(place, f"'{symbol}' needs whole numbers, not {kind}")
            formula = table[symbol]
            if symbol in operators.BITWISE and not (isinstance(left, Constant) and isinstance(right, Constant)):
                self.note_doubt()
        return Operation(place, result, symbol, formula, [self.convert(left, kind), self.convert(right, kind)])

    def _conditional(self, node: syntax.Conditional) -> Expression:
        """Both sides are evaluated, and a vector of conditions chooses each component."""
        test, *sides = (self.expression(each) for each in (node.condition, node.if_true, node.if_false))
        test_type = self.number(test, "the condition of '?:'").with_base("bool")
        kind = sides[0].type
        if isinstance(kind, Numeric):
            kind = self.common_type(sides, node.place, "'?:'")
            if test_type.size > 1:
                if kind.size == 1:
                    kind = vector(kind.base, test_type.size) if test_type.rows == 1 else test_type.with_base(kind.base)
                if (kind.rows, kind.columns) != (test_type.rows, test_type.columns):
                    raise SourceError(node.place, f"'?:' cannot choose {kind} by {test.type}")
        elif test_type.size > 1 or not kind.size:
            raise SourceError(node.place, f"'?:' cannot choose {kind} by {test.type}")
        operands = [self.convert(test, test_type), *(self.convert(side, kind, "'?:'") for side in sides)]
        return Operation(node.place, kind, "?:", Lanes.select, operands)

    def _constructor(self, node: syntax.Constructor) -> Expression:
        kind = self.resolve_type(node.type)
        if not isinstance(kind, Numeric):
            raise SourceError(node.place, f"{kind} has no constructor; only scalars, vectors and matrices have")
        return self.join(node.place, [self.expression(argument) for argument in node.arguments], kind)

    def _member(self, node: syntax.Member, operand: Expression) -> Expression:
        kind = operand.type
        if isinstance(kind, Struct):
            if not (member := kind.by_name.get(node.name)):
                raise self.unknown_name(node.place, f"{kind} has no member", node.name, kind.by_name)
            return part(operand, member.type, range(member.offset, member.offset + member.type.size), node.place)
        if isinstance(kind, Array) and node.name == "Length":
            return Constant(node.place, INT, (float(kind.length),))
        if not isinstance(kind, Numeric) or not (indices := _swizzle(kind, node.name)):
            raise SourceError(node.place, f"{kind} has no member or swizzle '{node.name}'")
        return part(operand, vector(kind.base, len(indices)), indices, node.place)

    def _index(self, node: syntax.Index, operand: Expression, index: Expression) -> Expression:
        kind = operand.type
        if isinstance(kind, Array):
            element = kind.element
        elif isinstance(kind, Numeric) and kind.shape != "scalar":
            element = numeric(kind.base, "vector", 1, kind.columns) if kind.shape == "matrix" else numeric(kind.base)
        elif isinstance(kind, Object) and (kind.is_texture or kind.is_later):
            raise LaterFeature(node.place, f"indexing {kind}")
        else:
            raise SourceError(node.place, f"{kind} cannot be indexed")
        if self.number(index, "an index").size > 1:
            raise SourceError(index.place, f"an index must be a scalar, not {index.type}")
        if not isinstance(index, Constant) or index.type != INT:
            if isinstance(element, Object) and element.is_sampler:
                self.note_sampler_array(kind.size)
            if not self.number(index, "an index").is_integer:
                index = Operation(index.place, INT, "[]", operators.whole_index, [index])
            return Element(node.place, element, operand, self.convert(index, INT))
        assert isinstance(number := index.values[0], float)
        if not 0 <= (start := int(number) * element.size) < max(kind.size, 1):
            if not isinstance(kind, Array):
                raise SourceError(index.place, f"the index {number:.0f} is outside {kind}")
            self.note_doubt()  # One source may serve several lengths, with a test that keeps this from being reached.
            return Element(node.place, element, operand, index)
        return part(operand, element, range(start, start + element.size), node.place)

    def _assignment(self, node: syntax.Assignment, target: Expression, value: Expression) -> Expression:
        if node.operator:
            return self._update(node, target, value)
        if isinstance(target, Join) and isinstance(node.target, syntax.Constructor):  # float4(a, b) = ...
            targets = list(zip(target.items, node.target.arguments, strict=True))
            return self.distribute(self.convert(value, target.type), targets, target.type, 0)
        return self.assign(node.place, target, value, node.target)

    def _update(self, node: syntax.Assignment | syntax.Increment, target: Expression, value: Expression) -> Assign:
        """In Microsoft's compiler ``a += b`` is ``a = a + b``, with ``b`` evaluated before ``a`` is read."""
        if isinstance(target.type, Numeric) and target.type.base == "bool" and node.operator not in operators.BITWISE:
            symbol = node.operator + (node.operator if isinstance(node, syntax.Increment) else "=")
            raise SourceError(node.place, f"'{symbol}' cannot be used on {target.type}")
        if has_side_effects(value):
            holder, first = self._held(value)
            result = self.binary(node.place, node.operator, target, holder)
            result = Series(node.place, result.type, [first, result])
        else:
            result = self.binary(node.place, node.operator, target, value)
        return self.assign(node.place, target, result, node.target)

    def _held(self, value: Expression) -> tuple[Expression, Expression]:
        """A nameless variable, and the assignment that puts the value there."""
        holder = Read(value.place, value.type, self.numbered(Variable(value.place, "", value.type)))
        return holder, Assign(value.place, value.type, holder, value, None)

    def distribute(
        self,
        value: Expression,
        targets: Sequence[tuple[Expression, syntax.Expression]],
        result: Type,
        start: int,
        share: Type | None = None,
    ) -> Expression:
        """Hands a value's components out to several targets, from ``start`` on, and yields its first ones.

        Each target gets a ``share``, or else as much as it holds.
        """
        place = value.place
        holder, *steps = self._held(value)
        for target, spelling in targets:
            kind = share or self.number(target, "a constructor").with_base(self.number(value, "a constructor").base)
            steps.append(self.assign(place, target, part(holder, kind, range(start, start + kind.size)), spelling))
            start += kind.size
        return Series(place, result, [*steps, part(holder, result, range(result.size))])

    def assign(self, place: Place, target: Expression, value: Expression, spelling: syntax.Expression | None) -> Assign:
        if fault := why_not_writable(target):
            raise SourceError(target.place, fault)
        if isinstance(root := root_of(target), Read):  # Or else it is an assignment, which has noted its own.
            self.note_write(root.variable)
        return Assign(place, target.type, target, self.convert(value, target.type), spelling)


def root_of(value: Expression) -> Expression:
    """What a chain of members, swizzles, elements and casts starts from."""
    return root_of(value.operand) if isinstance(value, (Part, Element, Convert)) else value


def why_not_writable(target: Expression) -> str | None:
    if isinstance(target, Part) and len(set(target.indices)) < len(target.indices):
        return "a swizzle that repeats a component cannot be assigned to"
    if isinstance(target, Assign) and not target.yields_old_value:
        return None
    if isinstance(target, (Part, Element, Convert)):
        return why_not_writable(target.operand)
    if not isinstance(target, Read):
        return "this is not a variable, so it cannot be assigned to"
    if "const" in target.variable.modifiers:
        return f"'{target.variable.name}' is const, so it cannot be assigned to"
    return None


def _swizzle(kind: Numeric, text: str) -> list[int] | None:
    if kind.shape != "matrix":
        letters = next((each for each in ("xyzw", "rgba") if set(text) <= set(each[: kind.size])), None)
        return [letters.index(letter) for letter in text] if letters and len(text) <= 4 else None
    for pattern, first in _MATRIX_SWIZZLES:
        if pattern.fullmatch(text):
            cells = [(int(row) - first, int(column) - first) for row, column in re.findall(r"(\d)(\d)", text)]
            if all(row < kind.rows and column < kind.columns for row, column in cells):
                return [row * kind.columns + column for row, column in cells]
    return None


def _object_type(node: syntax.Expression) -> Object:
    if isinstance(node, syntax.Compile):
        return Object("pixelshader" if node.profile.lower().startswith("ps") else "vertexshader")
    if isinstance(node, syntax.Assembly):
        return Object("pixelshader" if node.text.lstrip().lower().startswith("ps") else "vertexshader")
    return STRING if isinstance(node, syntax.String) else SAMPLER
